"""What compiled play needs: the kernels, which serve every game, and the game's own compiled rules."""

from __future__ import annotations

import contextlib
from concurrent.futures import Future
from typing import TYPE_CHECKING, TypeVar

from workbench.bots.choosing import think
from workbench.engine.blueprint import Variant
from workbench.engine.compiler.kernels import Kernels
from workbench.play.loop import play_games

if TYPE_CHECKING:
    from workbench.engine.compiler.native import NativeGame

T = TypeVar("T")
KERNELS = Kernels(play_games, think)
PATIENCE = 0.05  # seconds between looks for an interrupt, which a plain wait hides on Windows


def native_for(variant: Variant) -> NativeGame | None:
    """Waits for any compile. None if the rules must be interpreted."""
    try:
        from workbench.engine.compiler.native import native_game
    except ImportError:
        return None

    loading = KERNELS.load()
    if native := native_game(variant):
        awaited(loading)
    return native


def is_ready(variant: Variant) -> bool:
    """Whether `native_for` would answer at once. If not, the compiling starts in the background."""
    try:
        from workbench.engine.compiler.native import compile_in_background, is_compiled
    except ImportError:
        return False

    compile_in_background(variant)
    return KERNELS.load().done() and is_compiled(variant)


def awaited(future: Future[T]) -> T:
    while True:
        with contextlib.suppress(TimeoutError):
            return future.result(PATIENCE)
