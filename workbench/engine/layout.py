"""Where each declared field lies in the flat state."""

from __future__ import annotations

import functools
import inspect
import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from workbench.engine import header
from workbench.engine.kinds import (
    INT,
    NONE,
    CollectionKind,
    Kind,
    TupleKind,
    annotations_of,
    holds_collections,
    kind_of,
    stored_kind,
)
from workbench.engine.problems import Problems
from workbench.errors import RulesError
from workbench.rules.base import Rules
from workbench.rules.boards import BITS_A_WORD, Cell, CellSet, Grid, Track
from workbench.rules.components import Array, Component, Container, Roster, Struct, first_cells, header_of, room_for
from workbench.rules.fields import UNSET, Declaration, SeenBy, declaration_of
from workbench.rules.hex_boards import Corners, Edges, Hexes
from workbench.rules.knowledge import Clues
from workbench.rules.mosaics import Mosaic
from workbench.rules.networks import Places, Routes, class_for
from workbench.rules.zones import Secret, Zone

MOST_CELLS = 1_000_000
# For each kind of container, the most specific first: the functions that declare it, and an example.
_MAKERS: dict[type, tuple[tuple[str, ...], str]] = {
    Secret: (("secret",), "secret(range(1, 7))"),
    Zone: (("zone", "pile", "hand"), "zone(10), pile(52) or hand(7)"),
    Clues: (("clues",), "clues(playing_cards())"),
    Hexes: (("hexes",), "hexes(3)"),
    Corners: (("hexes",), "hexes(3)"),
    Edges: (("hexes",), "hexes(3)"),
    Places: (("network",), 'network([("Ash", "Birch")])'),
    Routes: (("network",), 'network([("Ash", "Birch")])'),
    Mosaic: (("mosaic",), "mosaic(72)"),
    Grid: (("grid",), "grid(8, 8)"),
    CellSet: (("grid",), "grid(8, 8)"),
    Track: (("track",), "track(20)"),
    Roster: (("array",), "array(10)"),
    Array: (("array", "per_seat"), "array(10) or per_seat()"),
}


@dataclass(frozen=True)
class Field:
    name: str
    offset: int
    content: Kind | Shape
    declaration: Declaration
    read_only: bool = False

    @property
    def private(self) -> bool:
        return self.name.startswith("_") or self.declaration.derived


@dataclass(frozen=True)
class Shape:
    """A component's layout. Two that compare equal can be worked on by the same compiled code."""

    cls: type[Component]
    fields: Mapping[str, Field] = field(compare=False)
    size: int = field(compare=False)
    item: Kind | Shape | None = None
    stride: int = 0
    constants: tuple[tuple[str, int], ...] = ()  # header cells whose value no parameter changes

    def __str__(self) -> str:
        return self.cls.__name__

    @functools.cached_property
    def first(self) -> int:
        """The offset of a container's first item."""
        return len(self.fields)

    @property
    def capacity(self) -> int:
        return (self.size - self.first) // self.stride if self.stride else 0

    @property
    def card(self) -> Kind:
        """What a zone holds."""
        assert isinstance(self.item, TupleKind)
        return self.item.items[0]

    @functools.cached_property
    def holds_collections(self) -> bool:
        inner = [self.item, *(entry.content for entry in self.fields.values())]
        return any(isinstance(part, CollectionKind) or getattr(part, "holds_collections", False) for part in inner)

    @functools.cached_property
    def holds_zones(self) -> bool:
        inner = [self.item, *(entry.content for entry in self.fields.values())]
        return issubclass(self.cls, Zone) or any(isinstance(part, Shape) and part.holds_zones for part in inner)


def size_of(content: Kind | Shape) -> int:
    return content.size if isinstance(content, Shape) else content.width


@dataclass(frozen=True)
class Place:
    """One field or item of the state, wherever it is nested."""

    path: str
    at: int
    content: Kind | Shape
    declaration: Declaration
    owner: int | None = None
    private: bool = False
    seatless_path: str = ""  # without the index that says whose it is

    def member(self, entry: Field) -> Place:
        path, seatless = (f"{outer}.{entry.name}".lstrip(".") for outer in (self.path, self.seatless_path))
        private = self.private or (entry.private and not entry.declaration.derived)
        return Place(path, self.at + entry.offset, entry.content, entry.declaration, self.owner, private, seatless)

    def item(self, index: int) -> Place:
        shape = self.content
        assert isinstance(shape, Shape) and shape.item is not None
        by_seat = self.declaration.maker == "per_seat"
        owner = index if by_seat else self.owner
        # Within two `per_seat`s the inner one names the owner, so the outer index has to stay.
        seatless = (
            (self.seatless_path if self.owner is None else self.path) if by_seat else f"{self.seatless_path}[{index}]"
        )
        at, inner = self.at + shape.first + index * shape.stride, self.declaration.item or Declaration()
        return Place(f"{self.path}[{index}]", at, shape.item, inner, owner, self.private, seatless)

    def is_a(self, *classes: type) -> bool:
        return isinstance(self.content, Shape) and issubclass(self.content.cls, classes)

    def members(self) -> list[Place]:
        assert isinstance(self.content, Shape)
        return [self.member(entry) for entry in self.content.fields.values() if entry.name not in header.FIELDS]

    def walk(self) -> Iterator[Place]:
        """This place and all inside it, in the order of their cells. A zone's cards are not entered."""
        yield self
        if self.is_a(Struct, Rules):
            for member in self.members():
                yield from member.walk()
        elif isinstance(self.content, Shape) and not self.is_a(Zone, CellSet, Mosaic, Clues):
            for index in range(self.content.capacity):
                yield from self.item(index).walk()


class Planner:
    """Lays out a rules class. `largest` has the highest value of each parameter that may give a size."""

    def __init__(self, largest: Mapping[str, int], fixed: Mapping[str, int], problems: Problems) -> None:
        self._largest, self._fixed, self._problems = largest, fixed, problems
        self._open: list[type] = []

    def rules(self, cls: type[Rules]) -> Shape:
        fields = {name: _engine_field(name, at) for name, at in header.FIELDS.items()}
        size = self._add_fields(cls, fields, header.SIZE)
        constants = (("seats", self._fixed["players"]),) if "players" in self._fixed else ()
        shape = Shape(cls, fields, size, constants=constants)
        with self._problems.at(cls):
            _check_size(cls.__name__, size)
            for member in Place("", 0, shape, Declaration()).members():
                with self._problems.at(cls, member.path):
                    _check_owners(member)
        return shape

    def _add_fields(self, cls: type, fields: dict[str, Field], size: int) -> int:
        if cls in self._open:
            raise RulesError(f"{cls.__name__} holds itself. Keep an index into an array instead.")
        self._open.append(cls)
        for name, annotation in _declared(cls, self._problems).items():
            fields[name] = Field(name, size, NONE, Declaration())  # stands in for one that is refused
            with self._problems.at(cls, name):
                fields[name] = self._field(cls, name, annotation, size)
            size += size_of(fields[name].content)
        self._open.pop()
        return size

    def _field(self, cls: type, name: str, annotation: Any, offset: int) -> Field:
        kit, where = Rules if issubclass(cls, Rules) else Struct, f"{cls.__name__}.{name}"
        value = inspect.getattr_static(cls, name, UNSET)
        if hasattr(kit, name) or inspect.isfunction(value) or name in _RESERVED:
            advice = "For each seat's score, write `scores: Array[int] = per_seat()`" * (name == "score")
            raise RulesError(f"{where}: that name is taken by a method or by the kit. {advice or 'Rename the field'}.")
        declaration = declaration_of(value)
        if declaration.under_way and kit is Struct:
            raise RulesError(f"{where}: under_way(...) is for fields of the rules themselves.")
        return Field(name, offset, self._content(annotation, declaration, where), declaration)

    def _content(self, annotation: Any, declaration: Declaration, where: str) -> Kind | Shape:
        cls = typing.get_origin(annotation) or annotation
        if isinstance(cls, type) and issubclass(cls, Container):
            return self._container(cls, typing.get_args(annotation), declaration, where)
        if cls is list and declaration.maker in ("array", "per_seat"):
            return self._container(Array, typing.get_args(annotation), declaration, where)
        if declaration.maker not in ("", "up_to"):
            fitting = _example_type(declaration)
            raise RulesError(f"{where}: {declaration.maker}(...) needs an annotation such as {fitting}.")
        if isinstance(cls, type) and issubclass(cls, Struct):
            fields: dict[str, Field] = {}
            return Shape(cls, fields, self._add_fields(cls, fields, 0))
        capacities = [self._most(size, where) for size in declaration.sizes]
        try:
            kind = stored_kind(annotation, capacities)
            _check_size(where, kind.width)
            if not isinstance(kind, CollectionKind) and (capacities or holds_collections(kind)):
                raise TypeError("up_to(...) is for a list, dict or set" if capacities else _TUPLE_OF_LISTS)
            first_words(kind, declaration)
        except (TypeError, OverflowError) as error:
            raise RulesError(f"{where}: {error}.") from None
        return kind

    def _container(self, cls: type[Any], arguments: tuple[Any, ...], declaration: Declaration, where: str) -> Shape:
        makers, example = next(entry for kind, entry in _MAKERS.items() if issubclass(cls, kind))
        if declaration.maker not in makers:
            raise RulesError(f"{where}: each {cls.__name__} needs its size declared, as in {example}.")
        if not arguments and cls is not CellSet:
            raise RulesError(f"{where}: say what it holds, as in {cls.__name__}[int].")
        sizes = [self._most(size, where) for size in declaration.sizes]
        cls = class_for(typing.cast(type, cls), declaration.network) if declaration.network else cls
        first = first_cells(cls, declaration, sizes)
        count, item = room_for(cls, first), typing.cast(Kind | Shape, INT)
        if cls is CellSet:
            count = -(-(sizes[0] + 1) * sizes[1] // BITS_A_WORD)
        elif issubclass(cls, Zone | Clues):
            if cls is Secret and not declaration.redraw:
                raise RulesError(f"{where}: secret(...) needs the values that it can take.")
            item = TupleKind((_value_kind(arguments[0], declaration.redraw, where), INT))
        elif issubclass(cls, Mosaic):
            item = TupleKind((kind_of(Cell), _value_kind(arguments[0], (), where)))
        else:
            item = self._content(arguments[0], declaration.item or Declaration(), where)
        if cls is Roster and not (isinstance(item, Shape) and issubclass(item.cls, Struct) and not item.holds_zones):
            raise RulesError(f"{where}: a Roster holds structs with no zone inside. For plain values use a Zone.")
        fields = {name: _engine_field(name, at) for at, name in enumerate(header_of(cls))}
        constants: tuple[tuple[str, int], ...] = ()
        if not issubclass(cls, Zone | Roster | Mosaic | Clues):
            least = [self._fixed.get(size, 0) if isinstance(size, str) else size for size in declaration.sizes]
            named = zip(header_of(cls), first_cells(cls, declaration, least), first, strict=False)
            constants = tuple((name, int(most)) for name, fewest, most in named if fewest == most)
        stride = max(1, size_of(item))
        _check_size(where, count * stride)
        return Shape(cls, fields, len(fields) + count * stride, item, stride, constants)

    def _most(self, size: object, where: str) -> int:
        most = self._largest.get(size) if isinstance(size, str) else size
        if not isinstance(most, int) or most < 0:
            raise RulesError(
                f"{where}: the size {size!r} must be a whole number, or the name of an int parameter or of a sheet."
            )
        return most


def first_words(kind: Kind, declared: Declaration) -> list[int]:
    """Of a value before setup. `{}` will do for any kind of dict, and for an empty set."""
    first = declared.default
    if isinstance(kind, CollectionKind) and type(first) is dict and (kind.is_dict or (kind.is_set and not first)):
        first = kind.made_of(list(first.items()))
    return kind.blank() if first is UNSET else kind.encode(first)


_TUPLE_OF_LISTS = "a tuple field cannot hold collections. Use a list of them"
_RESERVED = {"over", "under_way", "picture", *Component.__annotations__, *Rules.__annotations__}


def _engine_field(name: str, at: int) -> Field:
    return Field(name, at, INT, Declaration(), read_only=not name.startswith("_"))


def _check_owners(outer: Place) -> None:
    for place in outer.walk():
        if place.declaration.seen_by in (SeenBy.OWNER, SeenBy.OTHERS) and place.owner is None:
            raise RulesError(
                f"{place.path} has no owner. Give each seat one, as in `Array[Zone[int]] = per_seat(hand(7))`, "
                "or say `seen_by=SeenBy.NOBODY`."
            )


def _check_size(where: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise RulesError(f"{where} needs {cells:,} numbers, and a state holds at most {MOST_CELLS:,}. Shrink it.")


def _made_by(maker: str) -> str:
    """The name of the usual container for a function such as `pile`."""
    usual = next(kind for kind, (makers, _) in reversed(_MAKERS.items()) if maker in makers)
    return {CellSet: "Grid", Edges: "Hexes", Routes: "Places"}.get(usual, usual.__name__)


def _example_type(declared: Declaration | None) -> str:
    if declared is None or not declared.maker:
        return type(declared.default).__name__ if declared and declared.default is not UNSET else "int"
    if declared.maker == "up_to":
        return "list[int]"
    held = type(declared.redraw[0]).__name__ if declared.redraw else _example_type(declared.item)
    return f"{_made_by(declared.maker)}[{held}]"


def _declared(cls: type, problems: Problems) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        if issubclass(base, Component) and base not in (Component, Struct, Rules):
            hints = annotations_of(base)
            for name, value in vars(base).items():
                if isinstance(value, Declaration) and name not in hints and name not in found:
                    fitting = _example_type(value)
                    problems.add_at(base, name, f"{name} needs a type, as in `{name}: {fitting} = ...`.")
            found |= {
                name: hint for name, hint in hints.items() if typing.ClassVar not in (hint, typing.get_origin(hint))
            }
    settings = Rules.__annotations__ if issubclass(cls, Rules) else {}
    return {name: hint for name, hint in found.items() if name not in settings or name.startswith("_")}


def _value_kind(annotation: Any, examples: typing.Iterable[Any], where: str) -> Kind:
    try:
        kind = kind_of(annotation)
        if not kind.storable:
            raise TypeError(f"a {kind} has no fixed size, so it cannot be part of the state. Use a Zone")
        for example in examples:
            kind.encode(example)
    except (TypeError, OverflowError) as error:
        raise RulesError(f"{where}: {error}.") from None
    return kind
