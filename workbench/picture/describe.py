"""A view in words."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum

from workbench.engine.components import Fields
from workbench.engine.glossary import Glossary
from workbench.messages import AS_WRITTEN, Message, _, speaking, spoken, worded
from workbench.picture.sight import Sight
from workbench.rules.records import Record, field_values

_MOST_LETTERS = 1_500
_UNTRANSLATED = Glossary()


def written(value: object) -> str:
    with speaking(AS_WRITTEN):
        return str(_told(value, _UNTRANSLATED))


def _told(value: object, words: Glossary, counts_blanks: bool = False) -> str:
    """With `counts_blanks`, a pile of unseen cards or an empty row is a number."""
    if type(value) is int or type(value) is str:
        return _word(value, words, spoken())
    if value is None:
        return "–"
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, int | str | Enum):
        return words.now(value)
    if isinstance(value, list | tuple):
        if counts_blanks and len(value) > 2 and all(item is None for item in value):
            return _("{count} blank", count=len(value))
        between = "; " if any(isinstance(item, list | tuple | Mapping) for item in value) else ", "
        return between.join([_told(item, words, counts_blanks) for item in value]) or _("none")
    if isinstance(value, Mapping):
        return ", ".join(f"{_label(key, words)} {_told(item, words, counts_blanks)}" for key, item in value.items())
    if isinstance(value, Record) and isinstance(value, Iterable) and type(value).__str__ is Record.__str__:
        return _told(list(value), words)  # such as a set of cards that is kept as bits
    if isinstance(value, set | frozenset):
        return ", ".join(sorted(_told(item, words) for item in value)) or _("none")
    return _told(vars(value), words) if isinstance(value, Fields) else words.now(value)


@functools.lru_cache(maxsize=8192)
def _word(value: int | str, words: Glossary, language: str) -> str:
    """A replay describes the same few at every step."""
    return words.now(value)


def _label(key: object, words: Glossary) -> str:
    return _told(key.replace("_", " ") if type(key) is str else key, words)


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


def describe(sight: Sight) -> str:
    """A report asks for it several times in each language."""
    words = sight.observation.description.words if sight.observation else _UNTRANSLATED
    in_language = functools.cache(lambda _: _described(sight, words))
    return Message(lambda: in_language(AS_WRITTEN if words.reads_as_written else spoken()))


def _described(sight: Sight, words: Glossary) -> str:
    text = _("The game is over.") if sight.player is None else _("Seat {seat} to play.", seat=sight.player)
    for key, value in sight.view.items():
        if key not in ("player", "over") and (field := _told(value, words, counts_blanks=True)):
            part = f"{_label(key, words)}: {field}."
            if len(text := f"{text} {part[0].upper()}{part[1:]}") > _MOST_LETTERS:
                return text[:_MOST_LETTERS] + "…"
    return text
