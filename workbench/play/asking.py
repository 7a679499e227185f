"""Puts one decision of a match to a bot, at whichever speed is to hand. Both give the same answer."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from workbench.bots import choosing, mind
from workbench.bots.thinker import Thinker
from workbench.engine.blueprint import Variant
from workbench.engine.compiler.kernels import Fault, Kernel, words
from workbench.errors import RulesError
from workbench.play.match import Match

if TYPE_CHECKING:
    from workbench.engine.compiler.native import NativeGame

THINK = Kernel(choosing.think)


def native_for(variant: Variant, kernel: Kernel) -> NativeGame | None:
    """The compiled rules, with the kernel ready too; or None if they must be interpreted. An interrupt gets through."""
    try:
        from workbench.engine.compiler.native import native_game
    except ImportError:
        return None
    loading = threading.Thread(target=kernel.load, name="workbench-kernel", daemon=True)
    if not kernel.ready:
        loading.start()
    native = native_game(variant)
    while native and loading.is_alive():
        loading.join(0.1)
    return native


def think_about(match: Match, settings: Sequence[int], seed: int, onlooker: int | None = None) -> tuple[int, mind.Mind]:
    """The option chosen, and the mind as the bot left it. Only a search waits for a compile."""
    variant, seat = match._variant, -1 if onlooker is None else onlooker
    fault = ""
    if native := native_for(variant, THINK) if settings[mind.KIND] == mind.MCTS else None:
        thinker = Thinker(variant, [settings], native, words(1))
        thinker.machines[mind.TABLE].begin(match._checkpoint)
        with contextlib.suppress(Fault):
            return _think_natively(thinker, seed, seat), thinker.mind
        fault = thinker.fault()
    try:
        answer = think_interpreted(match, settings, seed, seat)  # after a fault, this gives it a traceback
        if fault:
            raise RulesError(fault)
    except RulesError as error:
        error.match = match
        error.add_note("A bot met this while looking ahead from error.match.")
        raise
    return answer


def think_interpreted(match: Match, settings: Sequence[int], seed: int, seat: int = -1) -> tuple[int, mind.Mind]:
    thinker = Thinker(match._variant, [settings], None, words(1))
    thinker.machines[mind.TABLE].restore(match._checkpoint)
    return choosing.think(thinker.mind, 0, seed, seat), thinker.mind


def _think_natively(thinker: Thinker, seed: int, seat: int) -> int:
    """In a thread, because machine code does not notice an interrupt."""
    with ThreadPoolExecutor(1, "workbench-bot") as pool:
        answer = pool.submit(THINK, thinker.mind, 0, seed, seat)
        try:
            while True:
                with contextlib.suppress(TimeoutError):
                    return answer.result(0.1)
        finally:
            thinker.mind.halt[0] = 1
