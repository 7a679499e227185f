"""What a designer's words pick out among a game's options: a kind of action, a card, or one option."""

from __future__ import annotations

import functools
import random
from collections.abc import Iterator, Sequence
from typing import Any

from workbench.bots.tastes import ORDINARY, Bound, Pattern, Taste
from workbench.engine import header
from workbench.engine.blueprint import Variant
from workbench.engine.description import description_of
from workbench.engine.interpreter import Interpreter, opening
from workbench.engine.kinds import (
    HIGHEST,
    CollectionKind,
    EnumKind,
    Kind,
    RecordKind,
    TupleKind,
    UnionKind,
    record_kind,
)
from workbench.errors import WorkbenchError, suggest
from workbench.messages import _
from workbench.rules.records import Action, Record, field_values, kind_of_action, show

_DECISIONS_SEARCHED = 5_000  # of random play, for an option that is known only by its text


def of_kind(kind: RecordKind) -> Pattern:
    return _equal(0, [kind.tag])


def exactly(action: Action) -> Pattern:
    return _equal(0, _words(action))


def naming(kind: RecordKind, values: Sequence[Any]) -> tuple[Pattern, ...]:
    """The actions of one class that hold any of these values, in whichever field."""
    found = []
    for part, word, guards in _places(kind.fields, 1, of_kind(kind)):
        found += [guards + _equal(word, part.encode(value)) for value in values if _holds(part, value)]
    return tuple(found)


def rank_of_action(tastes: Sequence[Taste], action: Action) -> int:
    """As `tastes.rank_of` ranks it in a kernel."""
    words = _words(action) if tastes else []
    fitting = (rank for rank, pattern in tastes if all(low <= words[word] <= high for word, low, high in pattern))
    return next(fitting, ORDINARY)


@functools.lru_cache(maxsize=64)
def card_values(variant: Variant) -> dict[str, tuple[Any, ...]]:
    """By name, each form in which an action can hold a card: itself, its row of a sheet, or its name."""
    found: dict[str, dict[Any, None]] = {}
    for card in description_of(variant).cards:
        if type(card.value) not in (int, float):  # a bare number in an action could mean anything
            forms = (card.value, card.row, card.name)
            found.setdefault(card.name, {}).update(dict.fromkeys(form for form in forms if form is not None))
    for kind in variant.blueprint.actions.values():
        for part, *_where in _places(kind.fields, 1, ()):
            for member in part.cls if isinstance(part, EnumKind) else ():
                found.setdefault(show(member), {})[member] = None
    return {name: tuple(values) for name, values in found.items()}


@functools.lru_cache(maxsize=1024)
def patterns_for(variant: Variant, text: str, verb: str) -> tuple[Pattern, ...]:
    """For a kind such as "buy", a card such as "Wolf", both as in "buy Wolf", or an option such as "bid 7"."""
    kinds = {kind_of_action(kind.cls): kind for kind in variant.blueprint.actions.values()}  # type: ignore[arg-type]
    if text in kinds:
        return (of_kind(kinds[text]),)
    cards, found = card_values(variant), list[Pattern]()
    for name, kind in kinds.items():
        found += naming(kind, cards.get(text) or cards.get(text.removeprefix(f"{name} "), ()))
    if found:
        return tuple(found)
    seen = {}
    for action in _options_in_random_play(variant):
        if action not in seen:
            seen[action] = str(action)
            if seen[action] == text:
                return (exactly(action),)
            name = text.removeprefix(f"{kind_of_action(type(action))} ")
            if named := [it for it in field_values(action) if isinstance(it, str | Record) and show(it) == name]:
                holders = kinds.values() if name == text else [record_kind(type(action))]
                return tuple(pattern for kind in holders for pattern in naming(kind, named))
    known = dict.fromkeys([*kinds, *cards, *seen.values()])
    problem = _("No action of {title} names the card {text!r}", title=variant.blueprint.title, text=text)
    if text not in cards:
        problem = _(
            "{title} has no kind of action, card or usual option {text!r}", title=variant.blueprint.title, text=text
        )
    raise WorkbenchError(
        _(
            "{problem}, so a bot cannot {verb} it. {advice}",
            problem=problem,
            verb=verb,
            advice=suggest(text, [it for it in known if it != text]),
        )
    )


def _options_in_random_play(variant: Variant) -> Iterator[Action]:
    machine, chance = Interpreter(variant), random.Random(0)
    for step in range(_DECISIONS_SEARCHED):
        if step == 0 or machine.cells[header.OVER]:
            machine.begin(opening(variant.blank, step))
        if machine.options:
            yield from machine.options
            machine.apply(chance.randrange(len(machine.options)))


def _words(action: Action) -> list[int]:
    kind = record_kind(type(action))
    return [kind.tag, *kind.encode(action)]


def _equal(first: int, words: Sequence[int]) -> Pattern:
    return tuple(Bound(first + place, word, word) for place, word in enumerate(words))


def _holds(kind: Kind, value: Any) -> bool:
    if isinstance(kind, UnionKind | CollectionKind):
        return False
    try:
        return type(kind.decode(kind.encode(value), 0)) is type(value)
    except (TypeError, OverflowError):
        return False


def _places(kind: Kind, word: int, guards: Pattern) -> Iterator[tuple[Kind, int, Pattern]]:
    """Each value that can lie within one of this kind, with its first word and what must hold for it to be there."""
    yield kind, word, guards
    if isinstance(kind, UnionKind):
        for member in kind.members:
            yield from _places(member, word + 1, guards + _equal(word, [member.tag]))
    elif isinstance(kind, CollectionKind):
        for place in range(kind.capacity):
            is_there = Bound(word + kind.LENGTH, place + 1, HIGHEST)
            yield from _places(kind.item, word + kind.FIRST + place * kind.item.width, (*guards, is_there))
    elif isinstance(kind, RecordKind | TupleKind):
        for part in kind.parts:
            yield from _places(part, word, guards)
            word += part.width
