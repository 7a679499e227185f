"""Where a game keeps its cards, and the rows of its sheets that those stand for."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from workbench.engine.components import Cells, Component, Form, annotation_of, members_of
from workbench.engine.description import Description
from workbench.engine.kinds import CollectionKind, Kind
from workbench.rules.cells import folded
from workbench.rules.records import Record, field_names, field_values, show, words_of
from workbench.rules.tables import Table

CARD, TILE, TOKEN = "card", "tile", "token"
CARD_NAMES = re.compile(r"(^|_)(cards?|hands?|decks?|tiles?)$|카드|손패|덱|타일")
_TILE_NAMES = re.compile(r"\btiles?\b|타일")
_TOKEN_NAMES = re.compile(r"\b(token|marker|chip|bag|cube|stone|gem|coin|disc|meeple)s?\b|토큰|마커|칩|주머니|큐브")
_NAME_COLUMNS = ("name", "title", "cardname", "card", "이름", "카드이름", "카드")
_COUNT_COLUMNS = (
    *("count", "copies", "quantity", "qty", "numcopies", "ncopies", "indeck", "pile", "pilesize", "supply", "stock"),
    *("장수", "매수", "수량", "개수"),
)


@dataclass(frozen=True, eq=False)
class CardSheet:
    table: Table
    rows: Sequence[Record]

    @cached_property
    def label(self) -> str | None:
        """The column that tells its rows apart."""
        named = [it.name for it in self.table.columns if folded(it.name) in _NAME_COLUMNS]
        texts = [it.name for it in self.table.columns if it.type is str]
        columns = [*self.table.key[:1], *named, *texts]
        return next((it for it in columns if len({getattr(row, it) for row in self.rows}) == len(self.rows)), None)

    @cached_property
    def names(self) -> dict[str, int]:
        """Each row's number, by its label."""
        return {show(getattr(row, self.label)): at for at, row in enumerate(self.rows)} if self.label else {}

    @cached_property
    def count_column(self) -> str | None:
        counts = {folded(it.name): it.name for it in self.table.columns if it.type is int}
        return next((counts[name] for name in _COUNT_COLUMNS if name in counts), None)

    def name_of(self, at: int) -> str:
        return show(getattr(self.rows[at], self.label) if self.label else self.rows[at])

    def count_of(self, at: int) -> int | None:
        return getattr(self.rows[at], self.count_column) if self.count_column else None


def sheets_of(description: Description) -> list[CardSheet]:
    tables = (it for it in description.parameters.values() if isinstance(it, Table))
    return [CardSheet(table, getattr(description.variant.params, table.name)) for table in tables]


@dataclass(frozen=True, eq=False)
class Family:
    """The cards of one type, and the fields that hold them."""

    holders: Sequence[Component]
    kind: Kind | None  # None if they are in plain lists, sets or arrays, and not in zones
    shape: str
    slots: Sequence[Component] = ()  # boards and rows outside the zones, on which setup may lay some

    @cached_property
    def name(self) -> str:
        """As the code has it: the class, or else the field."""
        cls = getattr(members_of(self.kind)[-1], "cls", None) if self.kind else None
        return words_of(cls.__name__) if cls else self.holders[0].name

    def count(self, cells: Cells) -> Counter[Any]:
        if self.kind is None:
            return Counter(it for holder in self.holders for it in holder.read(cells, None) or () if it is not None)
        stored: Counter[tuple[int, ...]] = Counter()  # decoding every card at every step would take seconds
        for zone in self.holders:
            first, stride = zone.at + zone.shape.first, zone.shape.stride
            end = first + cells[zone.at] * stride
            stored.update(zip(*(cells[first + word : end : stride] for word in range(self.kind.width)), strict=True))
        counts: Counter[Any] = Counter()
        for words, count in stored.items():
            counts[self._decoded.get(words) or self._decoded.setdefault(words, self.kind.decode(words, 0))] += count
        counts.pop(None, None)
        return counts

    def dealt(self, cells: Cells) -> Counter[Any]:
        """Later on, a card in a slot may be in a zone as well."""
        rows = (part.read(cells, None) for part in self.slots)
        laid = (it for row in rows for it in (row.values() if isinstance(row, Mapping) else row))
        return self.count(cells) + Counter(filter(self.takes, laid))

    def all_as(self, card: Any, cells: Cells) -> Cells:
        """The state with this card in the place of every other."""
        assert self.kind is not None
        changed, words = cells[:], self.kind.encode(card)
        for zone in self.holders:
            for place in range(cells[zone.at]):
                for offset, word in enumerate(words):
                    changed[zone.at + zone.shape.first + place * zone.shape.stride + offset] = word
        return changed

    def takes(self, value: object) -> bool:
        types = map(annotation_of, members_of(self.kind)) if self.kind else [_item_type(self.holders[0])]
        return value is not None and type(value) in types

    @cached_property
    def _decoded(self) -> dict[tuple[int, ...], Any]:
        return {}


def families_of(description: Description) -> Iterator[Family]:
    zones: dict[Kind, list[Component]] = defaultdict(list)
    for zone in description.zones:
        is_role = zone.form is Form.SECRET and isinstance(zone.type, type) and issubclass(zone.type, Enum | Record)
        if zone.kind and not zone.declaration.derived and (is_role or not zone.declaration.redraw):
            zones[zone.kind].append(zone)
    rows = [it for it in description.components.values() if it.is_listed and it.kind and not it.is_per_seat]
    rows = [it for it in rows if it.is_board or it.form in (Form.ARRAY, Form.ROSTER, Form.TRACK)]
    for kind, holders in zones.items():
        # A record about a card, such as an effect on the stack, is no card.
        is_wrapper = any(part in zones and issubclass(getattr(part, "cls", int), Record) for part in _within(kind))
        if not (is_wrapper or all(zone.under_way for zone in holders)):
            slots = [it for it in rows if it.kind and hasattr(kind, "cls") and kind in members_of(it.kind)]
            yield Family(holders, kind, _shape_of(str(kind), holders, any(it.is_board for it in slots)), slots)
    taken = {annotation_of(member) for kind in zones for member in members_of(kind)} - {int}
    loose: dict[object, list[Component]] = defaultdict(list)
    for part in description.root.walk():
        if (item := _item_type(part)) and item not in taken and not part.declaration.derived:
            loose[item].append(part)
    for item, holders in loose.items():
        named = [part for part in holders if CARD_NAMES.search(part.name)]
        if named:
            is_own_type = isinstance(item, type) and issubclass(item, Record | Enum) and not issubclass(item, Iterable)
            yield Family(
                holders if is_own_type else named, None, _shape_of(getattr(item, "__name__", ""), named, False)
            )


def _within(kind: Kind) -> Iterator[Kind]:
    return (each for member in members_of(kind) for part in member.parts for each in members_of(part))


def _item_type(part: Component) -> Any:
    """Of a field that holds several things outside any zone."""
    if part.kind is None or part.is_per_seat:
        return None
    if part.form in (Form.ARRAY, Form.ROSTER):
        return next((it.cls for it in members_of(part.kind) if hasattr(it, "cls")), None)
    if part.form is not Form.VALUE:
        return None
    if isinstance(part.kind, CollectionKind):
        return annotation_of(part.kind.arguments[0]) if part.kind.container is not dict else None
    return cls if issubclass(cls := getattr(part.kind, "cls", int), Record) and issubclass(cls, Iterable) else None


def _shape_of(class_name: str, holders: Sequence[Component], is_laid: bool) -> str:
    for names in words_of(class_name), " ".join(part.name.replace("_", " ") for part in holders):
        if re.search(r"\b(cards?|decks?)\b|카드|덱", names):
            return CARD
        if _TILE_NAMES.search(names) or is_laid:
            return TILE
        if _TOKEN_NAMES.search(names):
            return TOKEN
    return CARD


def rows_for(values: Sequence[Any], sheets: Sequence[CardSheet]) -> dict[Any, tuple[CardSheet, int]]:
    """A card is a row, or bears its name, or holds its number."""
    found: dict[Any, tuple[CardSheet, int]] = {}
    for sheet in sheets:
        numbers = {row: at for at, row in enumerate(sheet.rows)}
        for value in (value for value in values if value not in found):
            parts = (value, *field_values(value)) if isinstance(value, Record) else (value,)
            named = (sheet.names[show(it)] for it in parts if type(it) is not int and show(it) in sheet.names)
            if (at := numbers.get(value, next(named, None))) is not None:
                found[value] = sheet, at
    return found or next(filter(None, (_rows_by_number(values, sheet) for sheet in sheets)), {})


def _rows_by_number(values: Sequence[Any], sheet: CardSheet) -> dict[Any, tuple[CardSheet, int]]:
    """Numbers that run over just the sheet's rows, or within those of a sheet of cards."""
    is_records = bool(values) and all(type(it) is type(values[0]) and isinstance(it, Record) for it in values)
    for field in field_names(type(values[0])) if is_records else [None]:
        numbers = {value: getattr(value, field) if field else value for value in values}
        if not all(type(it) is int for it in numbers.values()):
            continue
        used, every = set(numbers.values()), set(range(len(sheet.rows)))
        is_pointer = field in (None, "row", "index", "id", "design", "card") and CARD_NAMES.search(sheet.table.name)
        if used == {at for at in every if sheet.count_of(at) != 0} or (is_pointer and 0 in used and used <= every):
            return {value: (sheet, at) for value, at in numbers.items()}
    return {}


def value_for(sheet: CardSheet, at: int, like: Any, like_at: int) -> Any:
    """How the rules would hold that row, going by how they hold another. None if that cannot be told."""
    swaps: dict[Any, Any] = {like_at: at, sheet.rows[like_at]: sheet.rows[at]}
    if sheet.label:
        swaps[getattr(sheet.rows[like_at], sheet.label)] = getattr(sheet.rows[at], sheet.label)
    if like in swaps or not isinstance(like, Record):
        return swaps.get(like)
    columns = field_names(type(sheet.rows[at]))
    return like.replace(
        **{
            name: getattr(sheet.rows[at], name) if name in columns else swaps.get(value, value)
            for name, value in zip(field_names(type(like)), field_values(like), strict=True)
        }
    )
