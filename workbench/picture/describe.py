"""A view in words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from workbench.engine.components import Fields
from workbench.picture.sight import Sight
from workbench.rules.records import Record, show

_MOST_LETTERS = 1_500


def label(key: object) -> str:
    return str(key).replace("_", " ")


def phrase(value: object) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, Mapping):
        return ", ".join(f"{label(key)} {phrase(item)}" for key, item in value.items())
    if isinstance(value, Record) and isinstance(value, Iterable) and type(value).__str__ is Record.__str__:
        return phrase(list(value))  # such as a set of cards that is kept as bits
    if isinstance(value, list | tuple):
        nested = any(isinstance(item, list | tuple | Mapping) for item in value)
        return ("; " if nested else ", ").join(map(phrase, value)) or "none"
    return phrase(vars(value)) if isinstance(value, Fields) else show(value)


def _spoken(value: object) -> object:
    """With a pile of unseen cards, or an empty row, as a number."""
    if isinstance(value, Mapping):
        return {key: _spoken(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        is_blank = len(value) > 2 and all(item is None for item in value)
        return [f"{len(value)} blank"] if is_blank else list(map(_spoken, value))
    return value


def describe(sight: Sight) -> str:
    opening = "The game is over." if sight.player is None else f"Seat {sight.player} to play."
    told = {key: phrase(_spoken(value)) for key, value in sight.view.items() if key not in ("player", "over")}
    parts = (f"{label(key)}: {words}." for key, words in told.items() if words)
    text = " ".join((opening, *(part[0].upper() + part[1:] for part in parts)))
    return text if len(text) <= _MOST_LETTERS else text[:_MOST_LETTERS] + "…"
