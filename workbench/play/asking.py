"""Puts one decision of a match to a bot, at whichever speed is to hand. Both give the same answer."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from workbench.bots import choosing, mind
from workbench.bots.thinker import Thinker
from workbench.engine.compiler.kernels import Fault, words
from workbench.errors import RulesError
from workbench.play.machine_code import KERNELS, awaited, is_ready, native_for
from workbench.play.match import Match


def think_about(match: Match, settings: Sequence[int], seed: int, onlooker: int | None = None) -> tuple[int, mind.Mind]:
    """The option chosen, and the mind as the bot left it. Only a search waits for a compile."""
    variant, seat = match._variant, -1 if onlooker is None else onlooker
    fault = ""
    kind = settings[mind.KIND]
    fast = kind == mind.MCTS or (kind == mind.GREEDY and is_ready(variant, start=False))
    if native := native_for(variant) if fast else None:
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
        answer = pool.submit(KERNELS.call, choosing.think, thinker.mind, 0, seed, seat)
        try:
            return awaited(answer)
        finally:
            thinker.mind.halt[0] = 1
