"""A view in words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from workbench.engine.components import Fields
from workbench.engine.glossary import Glossary
from workbench.messages import AS_WRITTEN, _, speaking, worded
from workbench.picture.sight import Sight
from workbench.rules.records import Record, field_values

_MOST_LETTERS = 1_500
_UNTRANSLATED = Glossary()


def written(value: object) -> str:
    with speaking(AS_WRITTEN):
        return str(_told(value, _UNTRANSLATED))


def _told(value: object, words: Glossary) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, Mapping):
        return ", ".join(f"{words.name(str(key))} {_told(item, words)}" for key, item in value.items())
    if isinstance(value, Record) and isinstance(value, Iterable) and type(value).__str__ is Record.__str__:
        return _told(list(value), words)  # such as a set of cards that is kept as bits
    if isinstance(value, set | frozenset):
        return ", ".join(sorted(_told(item, words) for item in value)) or _("none")
    if isinstance(value, list | tuple):
        nested = any(isinstance(item, list | tuple | Mapping) for item in value)
        return ("; " if nested else ", ").join(_told(item, words) for item in value) or _("none")
    return _told(vars(value), words) if isinstance(value, Fields) else words.now(value)


told = worded(_told)


@worded
def narrowed(every: Sequence[object], left: Sequence[object], words: Glossary) -> str:
    """What is known of a card that is one of those `left`, field by field: "red", or "not 1, 2"."""

    def fields(cards: Sequence[object]) -> list[list[object]]:
        rows = (field_values(card) if isinstance(card, Record) else (card,) for card in cards)
        return [list(dict.fromkeys(column)) for column in zip(*rows, strict=True)]

    lines = []
    for had, has in zip(fields(every), fields(left), strict=False):
        if gone := sorted((value for value in had if value not in has), key=written):
            lines.append(told(has, words) if len(has) <= len(gone) else _("not {values}", values=told(gone, words)))
    return "\n".join(lines)


def _spoken(value: object) -> object:
    """With a pile of unseen cards, or an empty row, as a number."""
    if isinstance(value, Mapping):
        return {key: _spoken(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        is_blank = len(value) > 2 and all(item is None for item in value)
        return [_("{count} blank", count=len(value))] if is_blank else list(map(_spoken, value))
    return value


@worded
def describe(sight: Sight) -> str:
    words = sight.observation.description.words if sight.observation else _UNTRANSLATED
    opening = _("The game is over.") if sight.player is None else _("Seat {seat} to play.", seat=sight.player)
    fields = {key: _told(_spoken(value), words) for key, value in sight.view.items() if key not in ("player", "over")}
    parts = (f"{words.name(key)}: {text}." for key, text in fields.items() if text)
    text = " ".join((opening, *(part[0].upper() + part[1:] for part in parts)))
    return text if len(text) <= _MOST_LETTERS else text[:_MOST_LETTERS] + "…"
