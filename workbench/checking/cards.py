"""Follows the cards in zones: that none is lost or doubled, and that no hidden one is named in public."""

from __future__ import annotations

import functools
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.checking.faults import Fault, Sightings
from workbench.engine.blueprint import Variant
from workbench.engine.components import Component, Fields, Form
from workbench.engine.description import Description
from workbench.engine.interpreter import Stage
from workbench.engine.kinds import INT, CollectionKind, Kind, record_kind
from workbench.play.match import Match
from workbench.play.steps import Decision
from workbench.rules.records import show

BEYOND_COINCIDENCE = 1e-9


class Held(NamedTuple):
    zone: Component
    kind: Kind
    card: Any
    seen: int  # a bit for each seat that knows it
    on_top: bool


@functools.lru_cache(maxsize=8)
def _card_fields(description: Description) -> list[tuple[Component, Kind]]:
    """Each public value outside the zones that can be a card, with the card's kind."""
    outer = description.components.values()
    values = {part: 0 for each in outer for part in (each, *each.parts) if part.form is Form.VALUE}
    return [(part, kind) for part in values if not part.place.private and (kind := description.card_kind(part.kind))]


def held_cards(description: Description, cells: array[int]) -> Iterator[Held]:
    for zone in description.zones:
        for place, (card, seen) in enumerate(zone.cards(cells), 1):
            yield Held(zone, zone.shape.card, card, seen, place == cells[zone.at])


def _cards_in(description: Description, kind: Kind, value: Any) -> Iterator[tuple[Kind, Any]]:
    """What could be cards in a collection, at any depth. A dict's own numbers are more likely to be counts."""
    if card_kind := description.card_kind(kind):
        yield card_kind, value
    elif isinstance(kind, CollectionKind) and not (kind.is_dict and kind.item.parts[1] == INT):
        for item in value.values() if kind.is_dict else value:
            yield from _cards_in(description, kind.arguments[-1], item)


def _counts(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], int]]:
    """Every whole number within a value, and how many there are of each item in a row, by its path."""
    if type(value) is int:
        yield path, value
    elif isinstance(value, Fields | Mapping):
        for key, item in (value if isinstance(value, Mapping) else vars(value)).items():
            yield from _counts(item, (*path, key))
    elif isinstance(value, list | tuple | set | frozenset):
        yield (*path, len), len(value)
        for index, item in enumerate(value):
            yield from _counts(item, (*path, index))


def _numbers(description: Description, cells: array[int]) -> Counter[tuple[Any, ...]]:
    """Whatever outside the zones could be the count of a supply."""
    leaves = (part for part in description.components.values() if part.kind and not part.holds_cards)
    rows = (part for part in description.components.values() if part.form is Form.ROSTER)
    return Counter(dict(entry for part in (*leaves, *rows) for entry in _counts(part.read(cells, None), (part.path,))))


class CardCount:
    """Compares each turn's start with the first. Cards that the rules bring in later are theirs to manage.

    So are those that come from a supply, or go back to one: a number that moves against the card's count every time.
    """

    def __init__(self, sightings: Sightings) -> None:
        self._sightings, self._turn = sightings, -1
        self._first: Counter[tuple[Kind, Any]] | None = None
        self._last: tuple[array[int], Counter[tuple[Kind, Any]]] | None = None
        self._supplies: dict[tuple[object, bool], set[tuple[Any, ...]]] = {}  # by card, for gains and for losses

    def watch(self, match: Match) -> None:
        if match.turn == self._turn or match.checkpoint.stage is not Stage.TURN:
            return
        self._turn = match.turn
        description, cells = match.description, match.checkpoint.cells
        cards = held_cards(description, cells)
        # A card in a field may have been laid there, or be a mere note of one, so it counts only against a loss.
        laid: Counter[tuple[Kind | None, Any]] = Counter()
        laid.update((kind, part.read(cells, None)) for part, kind in _card_fields(description) if kind != INT)
        for part in description.components.values():
            if part.form is Form.VALUE and isinstance(part.kind, CollectionKind):
                laid.update(_cards_in(description, part.kind, part.read(cells, None)))
        held = [one for one in cards if not one.zone.declaration.redraw and not one.zone.declaration.under_way]
        counts = Counter((one.kind, one.card) for one in held)
        self._first = counts if self._first is None else self._first
        self._follow_supplies(description, cells, counts)
        for (kind, card), first in self._first.items():
            if (now := counts[kind, card]) <= first <= now + laid[kind, card]:
                continue
            if self._supplies.get(((kind, card), now > first)):
                continue
            zones = dict.fromkeys(one.zone.path for one in held if (one.kind, one.card) == (kind, card))
            text = f"The game began with {first} of the {kind} {show(card)}, and this turn with {now}"
            if now > first:
                advice = "Move cards with give or deal: append makes a new one."
                advice += " If they come from a supply, count it down."
                self._sightings.add(Fault.DOUBLED, f"{text}, in {' and '.join(zones)}. {advice}", match, kind)
            else:
                advice = "pop, remove and clear take cards out of the game."
                self._sightings.add(Fault.LOST, f"{text}. Is that meant? {advice}", match, kind)

    def _follow_supplies(self, description: Description, cells: array[int], counts: Counter[tuple[Kind, Any]]) -> None:
        (before, had), self._last = self._last or (cells, counts), (cells, counts)
        if had == counts:
            return
        was, now = _numbers(description, before), _numbers(description, cells)
        for card in had | counts:
            if gain := counts[card] - had[card]:
                moved = {path for path in {*was, *now} if (was[path] - now[path]) / gain >= 1}
                if gain < 0:  # scores and turn counters rise too, so it has to be known as the card's own
                    moved = {path for path in moved if card[1] in path or path in self._supplies.get((card, True), ())}
                self._supplies[card, gain > 0] = moved & self._supplies.get((card, gain > 0), moved)


@dataclass
class _Suspect:
    coincidence: float = 1.0
    cleared: bool = False
    values: set[Any] = field(default_factory=set)
    example: tuple[Match, str] | None = None


class Giveaways:
    """Finds a public field, action or event whose value is, every time, a card that has just been hidden or lies on
    top of a hidden zone. One such value may be a lucky guess, so it weighs the chance that all of them were.
    """

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._suspects: dict[tuple[Fault, str], _Suspect] = defaultdict(_Suspect)
        self._cells, self._held = variant.blank, list[Held]()

    def watch(self, match: Match) -> None:
        if not match.description.has_secrets or match.over:
            return
        if len(match.steps) == 1:
            self._cells, self._held = self._variant.blank, []
        held = list(held_cards(match.description, match.machine.cells))
        had = Counter((one.zone.at, one.card) for one in self._held)
        arrived = Counter((one.zone.at, one.card) for one in held) - had
        telling = [one for one in held if one.on_top or arrived[one.zone.at, one.card]]
        for fault, name, kind, value, seats in self._public_values(match):
            if not (suspect := self._suspects[fault, name]).cleared:
                hidden = [one for one in telling if one.kind == kind and seats & ~one.seen]
                self._weigh(suspect, value, hidden, [one for one in held if one.kind == kind], match)
        self._cells, self._held = match.machine.cells[:], held

    def report(self, sightings: Sightings) -> None:
        for (fault, name), suspect in self._suspects.items():
            sure = suspect.coincidence < BEYOND_COINCIDENCE and len(suspect.values) > 1
            if sure and suspect.example and not suspect.cleared:
                match, where = suspect.example
                hide = "Keep it in a zone or a Secret" if fault is Fault.SECRET_IN_VIEW else "Give it a secret= text"
                sightings.add(
                    fault, f"{name} shows {where}. {hide}, or reveal the card if all may know it.", match, name
                )

    def _weigh(self, suspect: _Suspect, value: Any, hidden: list[Held], every: list[Held], match: Match) -> None:
        found = next((one for one in hidden if one.card == value), None)
        if found is None:
            suspect.cleared = True
            return
        cards = found.zone.declaration.redraw or [one.card for one in every]
        suspect.coincidence *= min(1.0, len(hidden) * cards.count(value) / len(cards))
        suspect.values.add(value)
        where = f"{show(value)}, which lies hidden in {found.zone.path}"
        suspect.example = suspect.example or (match.at(len(match.steps) - 1), where)

    def _public_values(self, match: Match) -> Iterator[tuple[Fault, str, Kind, Any, int]]:
        """The values of a card's type that this step made public, and a bit for each seat that was shown one."""
        seats, step = range(self._variant.seats), match.steps[-1]
        for part, card_kind in _card_fields(match.description):
            value = part.read(match.machine.cells, None)
            if value is not None and value != part.read(self._cells, None):
                yield Fault.SECRET_IN_VIEW, f"The field `{part.family}`", card_kind, value, (1 << len(seats)) - 1
        for entry in filter(None, (step.decision, *step.happenings)):
            record = entry.action if isinstance(entry, Decision) else entry.event
            for name, content in record_kind(type(record)).named.items():
                if (kind := match.description.card_kind(content)) and (value := getattr(record, name)) is not None:
                    named = re.compile(rf"(?<!\w){re.escape(show(value))}(?!\w)")
                    if told := sum(1 << seat for seat in seats if named.search(entry.text_for(seat))):
                        yield Fault.SECRET_IN_LOG, f"The text of {type(record).__name__}.{name}", kind, value, told
