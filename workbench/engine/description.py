"""A game as its rules declare it. Everything above the engine learns a game's structure from here."""

from __future__ import annotations

import functools
import html
import operator
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from types import MappingProxyType
from typing import Any

from workbench.engine import clues, header
from workbench.engine.blueprint import Variant
from workbench.engine.components import Cells, Component, Form, annotation_of, members_of
from workbench.engine.glossary import Glossary
from workbench.engine.hiding import FIRST_CARD
from workbench.engine.interpreter import Interpreter, Stage, opening
from workbench.engine.kinds import Kind, RecordKind
from workbench.errors import WorkbenchError, brief, suggest
from workbench.rules.parameters import Parameter
from workbench.rules.records import Record, Wording, field_values, show, wording_of
from workbench.rules.tables import Table

_DEALS = 8  # a setup may use only some of the cards
_MOST_SETUP_DECISIONS = 500


@dataclass(frozen=True)
class Schema:
    """A class of action or event."""

    kind: RecordKind

    @property
    def type(self) -> type[Record]:
        return self.kind.cls

    @property
    def wording(self) -> Wording:
        return wording_of(self.kind.cls)

    @property
    def name(self) -> str:
        """As traces have it."""
        return self.wording.name

    @property
    def fields(self) -> dict[str, Any]:
        return {name: annotation_of(kind) for name, kind in self.kind.named.items()}

    @property
    def is_secret(self) -> bool:
        return self.wording.secret is not None

    def __repr__(self) -> str:
        return f"{self.kind}({', '.join(f'{name}: {kind}' for name, kind in self.kind.named.items())})"


@dataclass(frozen=True)
class Card:
    """One design of card, tile or token."""

    name: str
    value: Any  # as the rules hold it; None for a row of a sheet that is in no zone at the start
    count: int  # the copies in zones as the first turn starts
    row: Record | None = None  # of the sheet that has this name as its key


@functools.lru_cache(maxsize=64)
def description_of(variant: Variant) -> Description:
    return Description(variant)


class Description:
    """Made by `game.description`."""

    def __init__(self, variant: Variant) -> None:
        self.variant, blueprint = variant, variant.blueprint
        self.title, self.seats, self.plays_for = blueprint.title, variant.seats, blueprint.rules.plays_for
        self.teams, self.roles, self.is_cooperative = blueprint.teams, blueprint.roles, blueprint.is_cooperative
        self.parameters: Mapping[str, Parameter] = MappingProxyType(blueprint.parameters)
        self.score_parts = tuple(blueprint.score_parts)
        self.actions = tuple(map(Schema, blueprint.actions.values()))
        self.events = tuple(map(Schema, blueprint.events.values()))
        self.words = Glossary(blueprint.rules)
        self.root = Component(blueprint.root, variant.blank)

    @functools.cached_property
    def components(self) -> Mapping[str, Component]:
        """By path, as in "players[0].hand"."""
        return MappingProxyType({part.path: part for part in self.root.walk() if not part.place.private})

    @functools.cached_property
    def zones(self) -> tuple[Component, ...]:
        """With the secrets, and the zones that views leave out."""
        return tuple(part for part in self.root.walk() if part.holds_cards)

    @property
    def has_secrets(self) -> bool:
        """Whether a seat may not know all that lies on the table."""
        return bool(self.variant.blueprint.pools)

    @property
    def has_secret_actions(self) -> bool:
        return any(action.is_secret for action in self.actions)

    def could_be(self, path: str, cells: Cells, seat: int | None, told: bool = False) -> tuple[tuple[Any, ...], ...]:
        """For each card that `read` gives of a zone: those that fit what the seat has seen or was told of it."""
        zones = {zone.path: zone for zone in self.zones if not zone.place.private}
        if path not in zones:
            raise WorkbenchError(f"The rules have no zone {brief(path)}. {suggest(path, zones)}")
        zone, stride = zones[path], zones[path].shape.stride
        table, hearers = self.clues_about(zone), range(self.seats) if seat is None else [seat]
        heard = functools.reduce(operator.or_, (clues.heard_by(cells, table.at, it) for it in hearers)) if table else 0
        found: list[tuple[int, tuple[Any, ...]]] = []
        for place, (card, seen) in enumerate(zone.cards(cells), 1):
            if (seat is None or seen >> seat & 1) and not told:
                found.append((-1, (card,)))
            elif table is None:
                found.append((0, ()))
            else:
                need = cells[zone.at + FIRST_CARD + place * stride - 1] & heard
                rows = enumerate(table.read(cells, None))
                truths = (
                    (clues.truth_in_row(cells, table.at + clues.FIRST_ROW + n * stride, stride - 1), it)
                    for n, it in rows
                )
                fitting = (it for truth, it in truths if not need & ~truth)
                found.append((need, tuple(sorted(fitting, key=zone.shape.card.encode))))
        if not zone.declaration.ordered:
            found.sort(key=lambda entry: entry[0])
        return tuple(cards for _, cards in found)

    def clues_about(self, zone: Component) -> Component | None:
        return next((it for it in self.components.values() if it.form is Form.CLUES and it.kind == zone.kind), None)

    def index_names(self, row: Component) -> Sequence[Enum | str]:
        """Of an array with an item for each member of an enum, or for each row of a sheet that has a key."""
        if row.form is not Form.ARRAY:
            return ()
        return row.declaration.members or [name for size in row.declaration.sizes for name in self._sheet(size)]

    def card_kind(self, kind: Kind | None) -> Kind | None:
        """The kind of card that a value of this kind can be, if any."""
        members = (kind, *members_of(kind)) if kind else ()
        return next((zone.kind for zone in self.zones if zone.kind in members), None)

    @functools.cached_property
    def cards(self) -> tuple[Card, ...]:
        """What setup lays in zones, with the rest of any enum or sheet that those come from or actions name."""
        counts: Counter[tuple[Kind | None, Any]] = Counter()
        for cells in self.deals:
            zones = (zone for zone in self.zones if zone.form is Form.ZONE and not zone.declaration.redraw)
            counts |= Counter((zone.kind, card) for zone in zones for card, _ in zone.cards(cells))
        for kind, cls in {(kind, type(card)): 0 for kind, card in counts if isinstance(card, Enum)}:
            counts.update(dict.fromkeys(((kind, member) for member in cls), 0))
        values = sorted(counts, key=lambda entry: (str(entry[0]), entry[0] and entry[0].encode(entry[1])))
        every = map(self._sheet, self.parameters)
        sheets = [rows for rows in every if self._is_named(rows) or any(_row_of(it, rows) for _, it in values)]
        rows = {name: row for each in sheets for name, row in each.items()}
        found = [Card(show(value), value, counts[kind, value], _row_of(value, rows)) for kind, value in values]
        known = {card.row for card in found}
        found += [Card(name, None, 0, row) for name, row in rows.items() if row not in known]
        order = {row: place for place, row in enumerate(rows.values())}
        return tuple(sorted(found, key=lambda card: order.get(card.row, len(order))))  # type: ignore[arg-type]

    @functools.cached_property
    def deals(self) -> tuple[Cells, ...]:
        """The state after setup, for a few seeds."""
        return tuple(map(self._after_setup, range(_DEALS)))

    def _after_setup(self, seed: int) -> Cells:
        machine = Interpreter(self.variant)
        machine.begin(opening(machine.cells, seed))
        for _ in range(_MOST_SETUP_DECISIONS):
            if machine.checkpoint.stage is not Stage.SETUP:
                return machine.checkpoint.cells
            if not machine.cells[header.OVER]:
                machine.apply(seed % len(machine.options))
        return machine.cells

    def _is_named(self, rows: Mapping[str, Record]) -> bool:
        """Whether an action has a field for a row of this sheet."""
        fields = (member for action in self.actions for kind in action.kind.parts for member in members_of(kind))
        return bool({annotation_of(kind) for kind in fields} & {type(row) for row in rows.values()})

    def _sheet(self, name: int | str) -> dict[str, Record]:
        """Its rows by their key. It is empty unless that parameter is a sheet whose key is one column."""
        if not isinstance(table := self.parameters.get(str(name)), Table) or len(table.key) != 1:
            return {}
        return {show(getattr(row, table.key[0])): row for row in getattr(self.variant.params, str(name))}

    def __repr__(self) -> str:
        counts = {"components": self.components, "kinds of action": self.actions, "kinds of event": self.events}
        return f"<{self.title}: {', '.join(f'{len(each)} {noun}' for noun, each in counts.items())}>"

    def _repr_html_(self) -> str:
        families = {part.family: part for part in self.components.values() if part.is_listed}
        rows = [("component", "form", "holds", "size", "owner", "seen by")] + [
            (
                family,
                part.form,
                str(part.kind or part.type.__name__),
                " by ".join(map(str, part.size)),
                "" if part.owner is None else "each seat",
                part.seen_by.value,
            )
            for family, part in families.items()
        ]
        table = "".join(
            "<tr>" + "".join(f'<{tag} style="text-align:left">{html.escape(cell)}</{tag}>' for cell in row) + "</tr>"
            for number, row in enumerate(rows)
            for tag in ["td" if number else "th"]
        )
        records = "".join(
            f"<p>{noun}: <code>{html.escape(', '.join(map(repr, each)))}</code></p>"
            for noun, each in (("Actions", self.actions), ("Events", self.events))
            if each
        )
        return f"<p><b>{html.escape(self.title)}</b></p><table>{table}</table>{records}"


def _row_of(card: Any, rows: Mapping[str, Record]) -> Record | None:
    """The row that the card is, or whose key it bears."""
    parts = (card, *field_values(card)) if isinstance(card, Record) else (card,)
    return next((rows[show(part)] for part in parts if type(part) is not int and show(part) in rows), None)
