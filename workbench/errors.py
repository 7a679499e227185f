"""The one family of errors that a user can cause."""

from __future__ import annotations

import difflib
import warnings
from collections.abc import Iterable
from typing import Any


class WorkbenchError(Exception):
    """Bad input or a mistake in the rules. The message names the cause and what would work."""


class RulesError(WorkbenchError):
    """The rules went wrong. If that was during play, `match` is the game up to that point."""

    match: Any = None


class Notice(UserWarning):
    """An input could be read in more than one way. The message says which was taken, and how to settle it."""


def notify(message: str) -> None:
    """Shown every time, and on one line: no line of our source would help the reader."""
    warnings.warn_explicit(message, Notice, "<workbench>", 0, module="workbench")


def suggest(word: object, known: Iterable[str], most: int = 12) -> str:
    """A sentence that offers the nearest of `known`, or else lists them."""
    names = list(known)
    folded = {name.casefold(): name for name in names}
    if close := difflib.get_close_matches(str(word)[:200].casefold(), folded, n=1):
        return f"Did you mean {folded[close[0]]!r}?"
    return f"Choose from {listing(names, most)}." if names else "There are none."


def listing(names: Iterable[object], most: int = 12) -> str:
    items = [repr(name) for name in names]
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def together(problems: Iterable[str], most: int = 30) -> str:
    """One problem as it is, or several as a list."""
    found = list(dict.fromkeys(problems))
    lines = [f"- {problem}" for problem in found[:most]] + [f"- and {len(found) - most} more"] * (len(found) > most)
    return found[0] if len(found) == 1 else "\n".join([f"{len(found)} problems:", *lines])


def brief(value: object, most: int = 60) -> str:
    """A repr short enough for a message, whatever was passed in."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # an enormous integer, or very deep nesting
        text = f"a huge {type(value).__name__}"
    return text if len(text) <= most else text[: most - 1] + "…"
