"""The declared parts of one game's state, each with its type, owner, visibility and form, and how to read them."""

from __future__ import annotations

import functools
import operator
from array import array
from collections.abc import Iterator
from enum import StrEnum
from types import GenericAlias, MappingProxyType, SimpleNamespace
from typing import Any, TypeAlias

from workbench.engine.kinds import CollectionKind, Kind, TupleKind, UnionKind
from workbench.engine.layout import Place, Shape
from workbench.engine.windows import bind
from workbench.rules.base import Seat
from workbench.rules.boards import Cell, CellSet, Grid, Track
from workbench.rules.components import Array, Container, Roster, room_for
from workbench.rules.fields import Declaration, SeenBy
from workbench.rules.hex_boards import Corners, Edges, Hexes
from workbench.rules.knowledge import Clues
from workbench.rules.mosaics import Mosaic
from workbench.rules.networks import Places, Routes
from workbench.rules.paths import Board, slots_of
from workbench.rules.zones import ALL_SEATS, Secret, Zone

Cells: TypeAlias = "array[int]"


class Form(StrEnum):
    VALUE = "value"
    STRUCT = "struct"
    ARRAY = "array"
    ROSTER = "roster"
    TRACK = "track"
    GRID = "grid"
    CELL_SET = "cell set"
    HEXES = "hexes"
    CORNERS = "corners"
    EDGES = "edges"
    PLACES = "places"
    ROUTES = "routes"
    MOSAIC = "mosaic"
    ZONE = "zone"
    SECRET = "secret"
    CLUES = "clues"


_FORMS = {  # the most specific first
    Secret: Form.SECRET,
    Zone: Form.ZONE,
    Clues: Form.CLUES,
    Hexes: Form.HEXES,
    Corners: Form.CORNERS,
    Edges: Form.EDGES,
    Places: Form.PLACES,
    Routes: Form.ROUTES,
    Mosaic: Form.MOSAIC,
    Grid: Form.GRID,
    CellSet: Form.CELL_SET,
    Track: Form.TRACK,
    Roster: Form.ROSTER,
    Array: Form.ARRAY,
}


class Fields(SimpleNamespace):
    """A struct's fields, or the rules' own, by attribute or by name."""

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]


class Component:
    """A field of the state, or an item within one. `blank` is the state before setup, which holds the sizes."""

    def __init__(self, place: Place, blank: Cells, outer: Component | None = None, name: str = "") -> None:
        self.place, self._blank = place, blank
        self.name: str = name or (outer.name if outer else "")  # of the innermost field
        # The path without its indexes, which the seats' copies share.
        self.family: str = ".".join(filter(None, (outer.family if outer else "", name)))
        self.under_way: bool = place.declaration.under_way or bool(outer and outer.under_way)
        # Whether views and pictures show it.
        self.is_listed: bool = (not outer or outer.is_listed) and not (
            place.private or place.declaration.derived or place.is_a(Clues)
        )
        self.path, self.owner, self.at = place.path, place.owner, place.at
        self.form = next((form for cls, form in _FORMS.items() if place.is_a(cls)), None) or (
            Form.VALUE if isinstance(place.content, Kind) else Form.STRUCT
        )

    @property
    def declaration(self) -> Declaration:
        return self.place.declaration

    @property
    def shape(self) -> Shape:
        """How it lies in the cells, for any parameters. A plain value has none."""
        assert isinstance(self.place.content, Shape)
        return self.place.content

    @property
    def seen_by(self) -> SeenBy:
        return self.declaration.seen_by

    @property
    def is_per_seat(self) -> bool:
        return self.declaration.maker == "per_seat"

    @property
    def holds_cards(self) -> bool:
        return self.form in (Form.ZONE, Form.SECRET)

    @property
    def is_board(self) -> bool:
        """Whether it has an item on each of its places."""
        return self.place.is_a(Board)

    @functools.cached_property
    def geometry(self) -> Any:
        """A board or set of cells as it is before setup, to ask what its places and their neighbours are."""
        return bind(self.shape, self._blank, self._blank, self.at)

    @functools.cached_property
    def places(self) -> dict[Any, Component]:
        """Of a board that does not grow: the item on each."""
        return {place: self.parts[slot] for place, slot in slots_of(self.geometry).items()} if self.is_board else {}

    def has(self, place: object) -> bool:
        """Whether that is one of a board's places."""
        if self.form in (Form.CELL_SET, Form.MOSAIC):
            return isinstance(place, Cell) and (self.form is Form.MOSAIC or self.geometry.inside(place))
        return place in self.places

    @functools.cached_property
    def kind(self) -> Kind | None:
        """Of its value, cards or items. None if it is made of other components."""
        content = self.place.content
        if isinstance(content, Kind):
            return content
        if self.holds_cards or self.form is Form.CLUES:
            return content.card
        if self.form is Form.MOSAIC and isinstance(content.item, TupleKind):
            return content.item.items[1]
        return content.item if isinstance(content.item, Kind) and self.form is not Form.CELL_SET else None

    @property
    def type(self) -> Any:
        """What it holds, as the rules annotate it."""
        if self.kind is not None:
            return annotation_of(self.kind)
        if self.form is Form.CELL_SET:
            return Cell
        shape = self.shape
        return shape.item.cls if isinstance(shape.item, Shape) else shape.cls

    @functools.cached_property
    def size(self) -> tuple[int, ...]:
        """A board's width and height, the length of a row, or the most that a zone or roster holds."""
        if self.form in (Form.VALUE, Form.STRUCT):
            return ()
        first, second = self._blank[self.at], self._blank[min(self.at + 1, len(self._blank) - 1)]
        if self.form in (Form.GRID, Form.CELL_SET, Form.HEXES, Form.CORNERS, Form.EDGES):
            return first, second
        return (first,) if self.form in (Form.ARRAY, Form.TRACK, Form.PLACES, Form.ROUTES) else (second,)

    @functools.cached_property
    def parts(self) -> tuple[Component, ...]:
        """A struct's fields, or the items of an array, roster, track or board."""
        if self.form is Form.STRUCT:
            return tuple(
                Component(place, self._blank, self, name)
                for place in self.place.members()
                for name in [place.path.rpartition(".")[2]]
                if not self.shape.fields[name].read_only
            )
        if self.form in (Form.VALUE, Form.CELL_SET, Form.MOSAIC, Form.CLUES) or self.holds_cards:
            return ()
        assert issubclass(self.shape.cls, Container)
        items = map(self.place.item, range(room_for(self.shape.cls, self.size)))
        return tuple(Component(place, self._blank, self) for place in items)

    def walk(self) -> Iterator[Component]:
        """All that is inside it, but for the plain items of a row or board that is not one for each seat."""
        for part in self.parts if self.kind is None or self.is_per_seat else ():
            yield part
            yield from part.walk()

    def cards(self, cells: Cells) -> Iterator[tuple[Any, int]]:
        """Of a zone, from the bottom up: each card, and a bit for each seat that knows it."""
        shape = self.shape
        kind, first = shape.card, self.at + shape.first
        for at in range(first, first + cells[self.at] * shape.stride, shape.stride):
            yield kind.decode(cells, at), cells[at + kind.width] & ALL_SEATS

    def read(self, cells: Cells, seat: int | None) -> Any:
        """Its value as `seat` knows it, with None for each thing unseen. The seat None sees everything."""
        match self.form:
            case Form.VALUE:
                assert self.kind is not None
                return self.kind.decode(cells, self.at)
            case Form.STRUCT:
                return Fields(**{part.name: part.read(cells, seat) for part in self.parts if not part.place.private})
            case Form.ZONE | Form.SECRET:
                cards = [card if seat is None or seen >> seat & 1 else None for card, seen in self.cards(cells)]
                if not self.declaration.ordered:
                    cards.sort(key=lambda card: card is None)
                return cards[0] if self.form is Form.SECRET else tuple(cards)
            case Form.CELL_SET | Form.CLUES:
                return tuple(bind(self.shape, cells, self._blank, self.at))
            case Form.MOSAIC:
                return MappingProxyType(dict(bind(self.shape, cells, self._blank, self.at).items()))
        if self.is_board:
            return MappingProxyType({place: part.read(cells, seat) for place, part in self.places.items()})
        return tuple(part.read(cells, seat) for part in self.parts[: cells[self.at]])

    @functools.cached_property
    def blank(self) -> Any:
        """Its value before setup."""
        return self.read(self._blank, None)

    def __repr__(self) -> str:
        return f"<{self.form} {self.path}>"


def annotation_of(kind: Kind) -> Any:
    if isinstance(kind, UnionKind):
        return functools.reduce(operator.or_, map(annotation_of, reversed(kind.members)))
    if isinstance(kind, TupleKind):
        return tuple.__class_getitem__(tuple(map(annotation_of, kind.items)))
    if isinstance(kind, CollectionKind):
        return GenericAlias(kind.container, (*map(annotation_of, kind.arguments), *[...] * (kind.container is tuple)))
    if is_seat(kind):
        return Seat
    return getattr(kind, "cls", None) or type(kind.decode(kind.blank(), 0))


def members_of(kind: Kind) -> tuple[Kind, ...]:
    return kind.members if isinstance(kind, UnionKind) else (kind,)


def is_seat(kind: Kind | None) -> bool:
    """Also if it may be None."""
    return kind is not None and any(getattr(member, "seat", False) for member in members_of(kind))
