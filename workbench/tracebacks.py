"""Keeps the workbench's own frames out of the traceback of an error that a user can mend."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import ParamSpec, TypeVar

from workbench.errors import RulesError, WorkbenchError

P = ParamSpec("P")
R = TypeVar("R")
LOADED = "workbench._loaded_"  # how the names of modules run from a file start
_MOST_FRAMES = 8


def is_authors(frame: FrameType) -> bool:
    module = str(frame.f_globals.get("__name__", ""))
    package = module.partition(".")[0]
    if package == "workbench":
        return module.startswith(("workbench.games", LOADED))
    return package not in sys.stdlib_module_names and not frame.f_code.co_filename.startswith("<string>")


def authors_part(whole: TracebackType | None, most: int = _MOST_FRAMES) -> TracebackType | None:
    """The innermost of the author's own frames."""
    entries = []
    while whole:
        entries += [whole] * is_authors(whole.tb_frame)
        whole = whole.tb_next
    part = None
    for entry in reversed(entries[-most:]):
        part = TracebackType(part, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return part


def caused_by(error: RulesError, cause: BaseException | None, lines: TracebackType | None) -> RulesError:
    """The error, with a traceback that ends at the author's line. The cause keeps only that line."""
    error.__cause__ = cause and cause.with_traceback(authors_part(cause.__traceback__, 1))
    return error.with_traceback(authors_part(lines))


def short_traceback(function: Callable[P, R]) -> Callable[P, R]:
    """For what users call. Any other error is a fault of ours, and keeps every frame."""

    @functools.wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> R:
        try:
            return function(*arguments, **options)
        except WorkbenchError as error:
            error.__traceback__, error.__suppress_context__ = authors_part(error.__traceback__), True
            raise

    return call
