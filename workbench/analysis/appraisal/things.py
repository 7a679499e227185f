"""The things that a game's options name: its cards, and such others as a bid or a starting place."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from workbench.bots.tastes import Pattern, Taste
from workbench.engine.description import Card, Description
from workbench.engine.kinds import FLOAT, INT, RecordKind, record_kind
from workbench.errors import WorkbenchError, brief, suggest
from workbench.messages import _, keyed
from workbench.players.patterns import card_values, exactly, naming
from workbench.rules.records import Action, Record, field_names, field_values, kind_of_action, show

CARDS = ""  # the group of all the cards. Other things are grouped by their kind of action
_USUAL_COSTS = ("cost", "price", "mana", "비용", "가격", "코스트")


@dataclass(frozen=True, order=True)
class Thing:
    """As one kind of action names it, since to buy a card and to discard it are different choices."""

    group: str
    name: str
    kind: str
    text: str = field(compare=False)  # as `avoid=` takes it
    patterns: tuple[Pattern, ...] = field(compare=False)
    is_named: bool = field(default=True, compare=False)  # rather than numbered, as a bid or a cell is

    def ranked(self, rank: int) -> tuple[Taste, ...]:
        return tuple((rank, pattern) for pattern in self.patterns)


class Catalogue:
    def __init__(self, description: Description, cost: str | None = None) -> None:
        self.words = description.words
        self._values = dict(card_values(description.variant))
        self.cards = {card.name: card for card in description.cards if card.name in self._values}
        self._names = {(type(it), it): name for name in self.cards for it in self._values[name]}
        self._things: dict[tuple[str, str], Thing] = {}
        self.cost = _cost_column(description, cost)
        self.costs = {name: it for name, card in self.cards.items() if (it := self._cost_of(card)) is not None}
        owned = [zone for zone in description.zones if zone.owner is not None and not zone.declaration.redraw]
        held = ({name for zone in owned for it, _ in zone.cards(cells) for name in self._cards_in(it)}
                for cells in description.deals)  # fmt: skip
        self.basic = {name for name in set.intersection(*held) if self.costs.get(name) == 0}
        """Free cards that the seats always start with. Nobody expects those to pay their way."""

    def things_in(self, action: Action) -> list[Thing]:
        """Its cards; or else the names among its fields; or else, if it has but one field, the option itself."""
        kind, record, values = kind_of_action(type(action)), record_kind(type(action)), field_values(action)
        for value in values:
            if _is_a_design(value) and show(value) not in self.cards and not any(self._cards_in(value)):
                self._take_in(Card(show(value), value, 0))
        named = {name: (CARDS, self._values[name]) for name in self._cards_in(values)}
        named = named or {show(it): (kind, (it,)) for it in values if isinstance(it, Enum | str) and it != ""}
        if not named:
            text = self.words.key(str(action), action)
            return [Thing(self.words.key(kind), text, kind, text, (exactly(action),), False)] * (len(values) == 1)
        for name, (group, forms) in named.items():
            if (kind, name) not in self._things:
                thing = self.words.key(name, next((form for form in forms if show(form) == name), name))
                text = keyed(_("{kind} {thing}", kind=self.words(kind), thing=thing))
                self._things[kind, name] = Thing(
                    self.words.key(group), thing if group == CARDS else text, kind, text, naming(record, forms)
                )
        return [self._things[kind, name] for name in named]

    def _take_in(self, card: Card) -> None:
        """One that lies in no zone and no sheet, such as a constant of the rules."""
        self.cards[card.name], self._values[card.name] = card, (card.value,)
        self._names[type(card.value), card.value] = card.name
        if (cost := self._cost_of(card)) is not None:
            self.costs[card.name] = cost

    def _cost_of(self, card: Card) -> float | None:
        return numbers_on(card).get(self.cost or "")

    def _cards_in(self, value: Any) -> Iterator[str]:
        if name := self._names.get((type(value), value)):
            yield name
        elif isinstance(value, Record | tuple):
            for part in field_values(value) if isinstance(value, Record) else value:
                yield from self._cards_in(part)


def numbers_on(card: Card) -> dict[str, float]:
    """The numeric columns of its row, or fields of its own."""
    found: dict[str, Any] = {}
    for record in (card.value, card.row):
        if isinstance(record, Record):
            found |= dict(zip(field_names(type(record)), field_values(record), strict=True))
    return {name: value for name, value in found.items() if type(value) in (int, float)}


def _is_a_design(value: object) -> bool:
    """A record with a name. One of bare numbers is more likely a place."""
    return isinstance(value, Record) and any(isinstance(part, str) for part in field_values(value))


def _cost_column(description: Description, wanted: str | None) -> str | None:
    held = (kind for action in description.actions for kind in action.kind.parts if isinstance(kind, RecordKind))
    fields = [name for kind in held for name, part in kind.named.items() if part in (INT, FLOAT)]
    columns = list(dict.fromkeys([*(name for card in description.cards for name in numbers_on(card)), *fields]))
    if wanted is not None and wanted not in columns:
        raise WorkbenchError(
            _(
                "The cards have no number called {wanted}. {advice}",
                wanted=brief(wanted),
                advice=suggest(wanted, columns),
            )
        )
    return wanted or next((column for column in columns if column.lower() in _USUAL_COSTS), None)
