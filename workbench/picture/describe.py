"""A view in words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from workbench.engine.components import Fields
from workbench.picture.sight import Sight
from workbench.rules.records import Record, field_values, show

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
    if isinstance(value, set | frozenset):
        return ", ".join(sorted(map(phrase, value))) or "none"
    if isinstance(value, list | tuple):
        nested = any(isinstance(item, list | tuple | Mapping) for item in value)
        return ("; " if nested else ", ").join(map(phrase, value)) or "none"
    return phrase(vars(value)) if isinstance(value, Fields) else show(value)


def narrowed(every: Sequence[object], left: Sequence[object]) -> str:
    """What is known of a card that is one of those `left`, field by field: "red", or "not 1, 2"."""

    def fields(cards: Sequence[object]) -> list[list[object]]:
        rows = (field_values(card) if isinstance(card, Record) else (card,) for card in cards)
        return [list(dict.fromkeys(column)) for column in zip(*rows, strict=True)]

    told = []
    for had, has in zip(fields(every), fields(left), strict=False):
        if gone := [value for value in had if value not in has]:
            told.append(phrase(has) if len(has) <= len(gone) else f"not {phrase(sorted(gone, key=phrase))}")
    return "\n".join(told)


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
