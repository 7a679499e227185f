"""The one family of errors that a user can cause."""

from __future__ import annotations

import difflib
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from workbench.messages import _, shown, worded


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
    names = list(map(str, known))
    folded = {name.casefold(): name for name in names}
    if close := difflib.get_close_matches(str(word)[:200].casefold(), folded, n=1):
        return _("Did you mean {name!r}?", name=folded[close[0]])
    return _("Choose from {names}.", names=listing(names, most)) if names else _("There are none.")


@worded
def _listed(names: Sequence[object], most: int) -> str:
    items = [repr(shown(name)) for name in names]
    first = ", ".join(items[:most])
    return _("{first} and {count} more", first=first, count=len(items) - most) if len(items) > most else first


def listing(names: Iterable[object], most: int = 12) -> str:
    return _listed(list(names), most)


def together(problems: Iterable[str], most: int = 30) -> str:
    """One problem as it is, or several as a list."""
    found = list(dict.fromkeys(problems))
    lines = [f"- {problem}" for problem in found[:most]] + ["- " + _("and {count} more", count=len(found) - most)] * (
        len(found) > most
    )
    return found[0] if len(found) == 1 else "\n".join([_("{count} problems:", count=len(found)), *lines])


def brief(value: object, most: int = 60) -> str:
    """A repr short enough for a message, whatever was passed in."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # an enormous integer, or very deep nesting
        text = f"a huge {type(value).__name__}"
    return text if len(text) <= most else text[: most - 1] + "…"
