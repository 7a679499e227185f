"""What compiled play needs: the kernels, which serve every game, and the game's own compiled rules."""

from __future__ import annotations

import contextlib
import os
from concurrent.futures import Future, wait
from typing import TypeVar

from workbench.bots.choosing import think
from workbench.bots.run_loop import play_games
from workbench.bots.simulator import note_payoffs
from workbench.engine import compiler
from workbench.engine.blueprint import Variant
from workbench.engine.compiler import Kernels, NativeGame
from workbench.messages import _

T = TypeVar("T")
KERNELS = Kernels(play_games, think, note_payoffs)
PATIENCE = 0.05  # seconds between looks for an interrupt, which a plain wait hides on Windows
_LOADING = 0.5  # seconds that loading from disk may take before it looks like a compile


def native_for(variant: Variant) -> NativeGame | None:
    """Waits for any compile. None if the rules must be interpreted."""
    KERNELS.load()
    if game := compiler.native_game(variant):
        await_kernels(KERNELS, _("the bots"))
    return game


def await_kernels(kernels: Kernels, what: str) -> None:
    loading = kernels.load()
    with contextlib.nullcontext() if wait([loading], _LOADING).done else compiler.compiling(what):
        awaited(loading)


def await_learned_play() -> None:
    from workbench.bots.learned import responding

    await_kernels(responding.KERNELS, _("the learned bot"))


def is_ready(variant: Variant, start: bool = True) -> bool:
    """Whether `native_for` would answer at once. If not, `start` begins the compiling in the background."""
    if not (start or KERNELS.ready):
        return False
    if start:
        compiler.compile_in_background(variant)
    return KERNELS.load().done() and compiler.is_compiled(variant)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def awaited(future: Future[T]) -> T:
    while True:
        with contextlib.suppress(TimeoutError):
            return future.result(PATIENCE)
