"""Each design of card, tile or token, with the number of copies that the rules need and the grounds for it."""

from __future__ import annotations

import functools
import operator
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from workbench.engine.components import Form, annotation_of, members_of
from workbench.messages import _
from workbench.picture import Card
from workbench.rules.records import Record, field_values, show
from workbench.sharing.paper.holders import (
    CARD,
    CARD_NAMES,
    CardSheet,
    Family,
    families_of,
    rows_for,
    sheets_of,
    value_for,
)
from workbench.sharing.paper.sampling import Deal, Sample
from workbench.sharing.paper.tallies import Series, Tally, go_together, rises

_DEALS, _VARIED_DEALS = 8, 100


class Basis(Enum):
    RULES = auto()
    SHEET = auto()  # a column says so, and play does not show whether the rules heed it
    DEALS = auto()  # the most in any of many setups
    PLAY = auto()  # the most in sample games
    SPARE = auto()  # it never came into play
    GIVEN = auto()


class Quantity(NamedTuple):
    copies: int
    basis: Basis
    why: str

    @property
    def is_sure(self) -> bool:
        return self.basis in (Basis.RULES, Basis.GIVEN)


@dataclass(eq=False)
class Design:
    family: Family | None  # None for a row of a sheet that no field holds
    value: Any  # as the rules hold it, if that is known
    sheet: CardSheet | None = None
    at: int = 0  # its row
    quantity: Quantity = field(init=False)
    supply: Tally | None = None

    @property
    def row(self) -> Record | None:
        return self.sheet.rows[self.at] if self.sheet else None

    @property
    def shape(self) -> str:
        return self.family.shape if self.family else CARD

    @property
    def name(self) -> str:
        return self.sheet.name_of(self.at) if self.sheet else show(self.value)


def designs_of(sample: Sample, tallies: Sequence[Tally]) -> list[Design]:
    sheets, supplies = sheets_of(sample.description), [it for it in tallies if it.part.owner is None]
    designs = [it for family in families_of(sample.description) for it in _Census(sample, family, sheets, supplies)]
    for sheet in sheets:
        if not any(design.sheet is sheet for design in designs) and _is_of_cards(sheet, sample, designs):
            designs += _rows_alone(sheet, sample, supplies)
    return designs


class _Census:
    """Of one family."""

    def __init__(self, sample: Sample, family: Family, sheets: Sequence[CardSheet], supplies: Sequence[Tally]) -> None:
        self.sample, self.family, self.supplies = sample, family, supplies
        self.deals = sample.deals(_DEALS)
        starts = [family.dealt(deal.cells) for deal in self.deals]
        self.shuffled: Counter[Any] = Counter()
        if any(start != starts[0] for start in starts):
            self.shuffled = _always_shuffled(self.deals, family)
            if not all(start <= self.shuffled for start in starts):
                self.deals = sample.deals(_VARIED_DEALS)
                starts = [family.dealt(deal.cells) for deal in self.deals]
        self.least, self.most = (functools.reduce(it, starts) for it in (operator.and_, operator.or_))
        self.plays = [[family.count(moment.cells) for moment in play] for play in sample.plays]
        self.at_start = dict.fromkeys([*self.most, *self.shuffled])
        values = dict.fromkeys([*self.at_start, *(value for play in self.plays for held in play for value in held)])
        self.rows = rows_for(list(values), sheets)
        self.designs = self._designs(list(values))

    def __iter__(self) -> Iterator[Design]:
        designs = list(dict.fromkeys(self.designs.values()))
        forms: dict[Design, list[Any]] = {design: [] for design in designs}
        for value, design in self.designs.items():
            forms[design].append(value)
        series = {
            it: [[sum(map(held.__getitem__, forms[it])) for held in play] for play in self.plays] for it in designs
        }
        # A card that leaves the zones for the board, and comes back, is no new card.
        gains = {it: rises(each) if any(max(play) > play[0] for play in each) else {} for it, each in series.items()}
        designs += self._others(designs)
        designs.sort(key=self._place)
        _find_supplies(designs, gains, self.supplies)
        for design in designs:
            design.quantity = self._quantity(design, series.get(design, [[0]]))
        return iter(designs)

    def _designs(self, values: Sequence[Any]) -> dict[Any, Design]:
        """A card that is turned, tapped or hurt reads as another value, but is the same piece of cardboard."""
        designs: dict[Any, Design] = {}
        by_row: dict[object, Design] = {}
        grows = any(held.total() > play[0].total() for play in self.plays for held in play)
        for value in values:
            row = self.rows.get(value)
            if value not in self.at_start and row in by_row:
                designs[value] = by_row[row]
            elif value in self.at_start or row or grows:
                designs[value] = Design(self.family, value, *(row or (None, 0)))
                by_row |= {row: by_row.get(row, designs[value])} if row else {}
        return designs

    def _others(self, designs: Sequence[Design]) -> list[Design]:
        """The rest of each sheet or enum."""
        others = []
        likes = {it.sheet: it for it in sorted(designs, key=lambda it: it.at) if it.sheet}  # the last rows are distinct
        for sheet, like in likes.items():
            unseen = set(range(len(sheet.rows))) - {it.at for it in designs if it.sheet is sheet}
            others += [Design(self.family, value_for(sheet, at, like.value, like.at), sheet, at) for at in unseen]
        for cls in dict.fromkeys(type(it.value) for it in designs if isinstance(it.value, Enum) and not it.sheet):
            others += [Design(self.family, member) for member in cls if member not in self.designs]
        return others

    def _place(self, design: Design) -> tuple[Any, ...]:
        value = design.value
        suit = (not value.rank, value.suit) if hasattr(value, "suit") and hasattr(value, "rank") else ()
        parts = [*suit, *(field_values(value) if isinstance(value, Record) else [value])]
        keys = [list(type(it)).index(it) if isinstance(it, Enum) else it for it in parts]
        order = [(0, it, "") if isinstance(it, int | float) else (1, 0, show(it)) for it in keys]
        return design.sheet.table.name if design.sheet else "", design.at, type(value).__name__, order

    def _quantity(self, design: Design, series: Series) -> Quantity:
        value, games = design.value, len(self.plays)
        most, peaks = self.most[value], [max(play) for play in series]
        start, in_sheet = max(most, self.shuffled[value]), design.sheet.count_of(design.at) if design.sheet else None
        is_start_sure = self.least[value] == most or self.shuffled[value] >= most
        if design.supply:
            supply = max(design.supply.read(deal.cells) for deal in self.deals)
            if start + supply >= max(peaks):
                why = _("{start} dealt at the start, and {supply} in the supply.", start=start, supply=supply)
                why = why if start else _("In the supply.")
                return Quantity(start + supply, Basis.RULES if is_start_sure else Basis.DEALS, why)
        is_secret = all(holder.form is Form.SECRET for holder in self.family.holders)
        if max(peaks) > start or (is_secret and not is_start_sure):
            if is_secret:
                return Quantity(len(self.family.holders), Basis.RULES, _("One for each secret that could be this."))
            if in_sheet is not None and in_sheet >= max(peaks) and not start:
                return _from_sheet(design)
            why = _(
                "These come into play after setup, and the limit, if there is one, cannot be read from the rules. "
                "This is the most that any of {games} random games needed.",
                games=games,
            )
            return Quantity(max(peaks), Basis.PLAY, why)
        if start and is_start_sure:
            if self.shuffled[value] and self.shuffled != self.least:
                return Quantity(start, Basis.RULES, _("Shuffled at the start. Not all of them are dealt."))
            return Quantity(start, Basis.RULES, self._where(value))
        if in_sheet is not None and in_sheet >= start and (start or self.least != self.most):
            return _from_sheet(design)
        if start:
            why = _(
                "Setup does not use the same ones every time. This is the most in any of {deals} setups.",
                deals=len(self.deals),
            )
            return Quantity(start, Basis.DEALS, why)
        return _from_sheet(design) if in_sheet is not None else _spare(games)

    def _where(self, value: Any) -> str:
        each = {count[value] for count in self._by_seat}
        if len(each) == 1 and min(each) * self.sample.game.seats == self.most[value] and self.sample.game.seats > 1:
            return _("{each} for each player.", each=min(each))
        return _("On the table at the start.")

    @functools.cached_property
    def _by_seat(self) -> list[Counter[Any]]:
        family, seats = self.family, range(self.sample.game.seats)
        own = [Family([it for it in family.holders if it.owner == seat], family.kind, family.shape) for seat in seats]
        return [each.count(deal.cells) for deal in self.deals for each in own]


def _always_shuffled(deals: Sequence[Deal], family: Family) -> Counter[Any]:
    """The piles that hold the same cards in every setup, each counted once however often it is shuffled."""
    lists: dict[int, Counter[Any]] = defaultdict(Counter)
    zones: dict[int, Counter[Any]] = defaultdict(Counter)
    for shuffles in zip(*(deal.chance.shuffled for deal in deals), strict=False):
        if all(family.takes(item) for pile, items in shuffles for item in items):
            first, *others = (Counter(items) for pile, items in shuffles)
            if all(other == first for other in others):
                (lists if isinstance(shuffles[0][0], list) else zones)[id(shuffles[0][0])] |= first
    return _together(list(lists.values())) | _together(list(zones.values()))  # a list may go on to fill a zone


def _together(piles: list[Counter[Any]]) -> Counter[Any]:
    """Piles that are shuffled apart and then as one are the same cards twice."""
    if len(piles) > 2 and sum(piles[:-1], Counter()) >= piles[-1] not in piles[:-1]:
        piles = piles[:-1]
    return sum(piles, Counter())


def _find_supplies(
    designs: Sequence[Design], gains: Mapping[Design, Mapping[tuple[int, int], int]], supplies: Sequence[Tally]
) -> None:
    """A supply is a number that falls just when copies of the design come into play."""
    falls = {tally: rises(tally.series, -1) for tally in supplies} if any(gains.values()) else {}
    for design in designs:
        design.supply = next((it for it in falls if go_together(gains.get(design, {}), falls[it])), None)
    found = [(design, design.supply) for design in designs if design.supply]
    # A design that sample play never took has its number in the same field as the others have theirs.
    for key_of in (_number_of, operator.attrgetter("name"), operator.attrgetter("value"), operator.attrgetter("row")):
        if found and all(supply.key == key_of(it) and supply.part is found[0][1].part for it, supply in found):
            beside = {tally.key: tally for tally in supplies if tally.part is found[0][1].part}
            for design in designs:
                design.supply = design.supply or beside.get(key_of(design))


def _number_of(design: Design) -> object:
    if design.sheet or not isinstance(design.value, Enum):
        return design.at if design.sheet else design.value
    return list(type(design.value)).index(design.value)


def _from_sheet(design: Design) -> Quantity:
    assert design.sheet is not None
    why = _("As the sheet's column {column} says. Play does not confirm it.", column=repr(design.sheet.count_column))
    return Quantity(max(design.sheet.count_of(design.at) or 0, 0), Basis.SHEET, why)


def _spare(games: int) -> Quantity:
    why = _("Not in any of {games} random games with these parameters. One is printed as a spare.", games=games)
    return Quantity(1, Basis.SPARE, why)


def _is_of_cards(sheet: CardSheet, sample: Sample, designs: Sequence[Design]) -> bool:
    """A list of decks names cards that another sheet describes."""
    if not sheet.names or sheet.names.keys() <= {design.name for design in designs}:
        return False
    fields = (it for action in sample.description.actions for kind in action.kind.parts for it in members_of(kind))
    pieces = (piece for scenes in sample.scenes for scene in scenes for piece in scene.pieces)
    titles = {piece.title for piece in pieces if isinstance(piece, Card)}
    is_drawn = any({name, sample.words(name)} & titles for name in sheet.names)
    return is_drawn or bool(CARD_NAMES.search(sheet.table.name)) or sheet.table.type in map(annotation_of, fields)


def _rows_alone(sheet: CardSheet, sample: Sample, supplies: Sequence[Tally]) -> list[Design]:
    """Cards that the rules only ever count. One is taken when an action names it."""
    designs = [Design(None, None, sheet, at) for at in range(len(sheet.rows))]
    by_kind: dict[type, dict[Design, dict[tuple[int, int], int]]] = {}
    for game, play in enumerate(sample.plays):
        for step, moment in enumerate(play):
            values = field_values(moment.action) if moment.action and step > 1 else ()
            named = [at for it, at in rows_for(values, [sheet]).values()] or [it for it in values if type(it) is int]
            for at in (at for at in named if 0 <= at < len(designs)):
                by_kind.setdefault(type(moment.action), {}).setdefault(designs[at], {})[game, step] = 1
    for gains in by_kind.values():
        if not any(design.supply for design in designs):
            _find_supplies(designs, gains, supplies)
    for design in designs:
        if design.supply:
            supply = max(design.supply.read(deal.cells) for deal in sample.deals(_DEALS))
            design.quantity = Quantity(supply, Basis.RULES, _("In the supply."))
        elif sheet.count_of(design.at) is not None:
            design.quantity = _from_sheet(design)
        else:
            why = _("The rules keep these in no zone, so their number cannot be read. One of each is printed.")
            design.quantity = Quantity(1, Basis.PLAY, why)
    return designs
