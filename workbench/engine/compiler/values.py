"""Values as the translator sees them: a kind and its words. Adds the kinds that exist only in running code."""

from __future__ import annotations

import ast
import functools
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from workbench.engine.compiler.ir import Word
from workbench.engine.kinds import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    CollectionKind,
    EnumKind,
    Kind,
    Scalar,
    TableKind,
    TupleKind,
    UnionKind,
    union_of,
)
from workbench.engine.layout import Shape
from workbench.rules.base import Rules


class Unsupported(Exception):
    """Python outside the compiled subset. The message says how to rewrite it."""


class Missing(Unsupported):
    """Python raises here too. So if other kinds of value are possible as well, this one is a fault at run time."""


@dataclass(frozen=True)
class NeverKind(Kind):
    """The kind of what has had no value so far, such as the items of an empty list."""

    def __str__(self) -> str:
        return "nothing"


@dataclass(frozen=True)
class ListKind(Scalar):
    """The offset of (length, capacity, offset of the items) in the machine's heap."""

    item: Kind
    flavour: str = "list"  # as for TableKind
    sites: frozenset[Hashable] = field(default=frozenset(), compare=False)  # where such lists are made

    def __str__(self) -> str:
        return f"{self.flavour} of {self.item}"


@dataclass(frozen=True)
class Cached:
    """Among a list's sites, it says that the list may be a cached function's answer."""

    function: Any


# Marks on a set's site: its order is no longer known, or the same of a set that is passed for this parameter.
STIRRED, GIVEN_STIRRED = "stirred", "given stirred"


@dataclass(frozen=True)
class RefKind(Kind):
    """The offset of a component. That of the rules themselves is 0, and needs no word."""

    shape: Shape

    def __str__(self) -> str:
        shape = self.shape
        item = RefKind(shape.item) if isinstance(shape.item, Shape) else shape.item
        return f"{shape}" + (f"[{item}]" if item else "")

    @functools.cached_property
    def tag(self) -> int:
        return zlib.crc32(f"{self}{self.shape.stride}{self.shape.constants}".encode()) >> 1

    @property
    def width(self) -> int:
        return 0 if issubclass(self.shape.cls, Rules) else 1


@dataclass(frozen=True)
class MarkKind(Kind):
    """Something there is only one of: the parameters, or the raw cells."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class RangeKind(Kind):
    width = 3

    def __str__(self) -> str:
        return "range"


@dataclass(frozen=True, eq=False)
class StaticKind(Kind):
    """An object known while translating: a class, a function, or one of the descriptions below."""

    thing: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StaticKind) and other.thing is self.thing

    def __hash__(self) -> int:
        return id(self.thing)

    def __str__(self) -> str:
        return str(
            getattr(self.thing, "__name__", "generator" if isinstance(self.thing, Lazy) else type(self.thing).__name__)
        )


NEVER, RANGE, PARAMS, CELLS = NeverKind(), RangeKind(), MarkKind("parameters"), MarkKind("cells")


@dataclass(frozen=True)
class Value:
    kind: Kind
    words: tuple[Word, ...] = ()

    @property
    def word(self) -> Word:
        return self.words[0] if self.words else 0

    @property
    def thing(self) -> Any:
        return self.kind.thing if isinstance(self.kind, StaticKind) else None

    @property
    def flavour(self) -> str | None:
        return flavour_of(self.kind)

    @property
    def is_split(self) -> bool:
        """Whether it is one of several kinds of thing, and which is known only at run time."""
        return isinstance(self.kind, UnionKind) or isinstance(self.thing, Choice)

    @property
    def is_constant(self) -> bool:
        return not any(isinstance(word, str) and word.startswith("%") for word in self.words)

    def parts(self) -> list[Value]:
        """The items of a tuple, or the fields of a record."""
        found, at = [], 0
        for kind in self.kind.parts:
            found.append(Value(kind, self.words[at : at + kind.width]))
            at += kind.width
        return found


NOTHING = Value(NONE)
Consumer = Callable[[Value], object]


@dataclass(eq=False)
class Lazy:
    """A generator. Its code is laid out where it is consumed, around the consumer's."""

    run: Callable[[Consumer], object]
    loop_depth: int
    used: bool = False
    is_sliceable: bool = False


@dataclass(eq=False)
class Closure:
    """A lambda or an inner function. Its code is laid out wherever it is called."""

    tree: ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef
    scope: Any
    defaults: dict[str, Value]


@dataclass(eq=False)
class Bound:
    function: Any
    receiver: Value


@dataclass(eq=False)
class Choice:
    """One of several things that cannot be held in words, picked at run time."""

    selector: Word
    options: list[Value]


@dataclass(eq=False)
class Lookup:
    """A dict written out with functions as its values. It can only be read."""

    keys: Value  # a tuple, as are its values
    values: Value


@dataclass(eq=False)
class Super:
    after: type
    receiver: Value


def static(thing: Any) -> Value:
    return Value(StaticKind(thing))


def integer(word: Word) -> Value:
    return Value(INT, (word,))


def boolean(word: Word) -> Value:
    return Value(BOOL, (word,))


def tuple_of(values: Iterable[Value]) -> Value:
    items = list(values)
    return Value(TupleKind(tuple(item.kind for item in items)), tuple(word for item in items for word in item.words))


def contains(kind: Kind, test: Callable[[Kind], bool]) -> bool:
    return test(kind) or any(contains(part, test) for part in kind.parts)


def kinds_in(kind: Kind) -> Iterator[Kind]:
    """Itself and all that it holds, to any depth."""
    yield kind
    for part in (kind.item,) if isinstance(kind, ListKind | TableKind | CollectionKind) else kind.parts:
        yield from kinds_in(part)


def is_static(kind: Kind) -> bool:
    return contains(kind, lambda part: isinstance(part, StaticKind))


LOCAL = (Lazy, Closure, Bound, Choice, Lookup, Super)


def needs_inlining(kind: Kind) -> bool:
    """Whether it refers to the variables of the function being translated, so cannot be passed to another."""
    return contains(kind, lambda part: isinstance(part, StaticKind) and isinstance(part.thing, LOCAL))


def holds_lists(kind: Kind) -> bool:
    return contains(kind, lambda part: isinstance(part, ListKind))


def lists_in(kind: Kind) -> Iterator[ListKind]:
    return (found for found in kinds_in(kind) if isinstance(found, ListKind))


def sites_in(kind: Kind) -> list[frozenset[Hashable]]:
    return [found.sites for found in lists_in(kind)]


def with_sites(kind: Kind, sites: Iterator[frozenset[Hashable]]) -> Kind:
    """The same kind, with each list in it (in the order of `lists_in`) said to be made at the next of `sites`."""
    if isinstance(kind, ListKind):
        own = next(sites)
        return ListKind(with_sites(kind.item, sites), kind.flavour, own)
    if isinstance(kind, TupleKind | UnionKind):
        return type(kind)(tuple(with_sites(part, sites) for part in kind.parts))
    return kind


def is_whole(kind: Kind) -> bool:
    return kind in (INT, BOOL) or (isinstance(kind, EnumKind) and issubclass(kind.cls, int))


def is_number(kind: Kind) -> bool:
    return kind == FLOAT or is_whole(kind)


def flavour_of(kind: Kind) -> str | None:
    """The built-in collection that Python sees."""
    return "tuple" if isinstance(kind, TupleKind) else "range" if kind == RANGE else getattr(kind, "flavour", None)


def members_of(kind: Kind) -> tuple[Kind, ...]:
    return kind.members if isinstance(kind, UnionKind) else () if kind == NEVER else (kind,)


def family_of(kind: Kind) -> object:
    """Kinds of one family widen into one; others sit side by side in a union, as an int and a float do."""
    flavour = flavour_of(kind)
    return flavour if flavour == "tuple" else (type(kind), flavour) if flavour else kind


def join(kinds: Iterable[Kind], constant: bool = False) -> Kind:
    """The narrowest kind that holds any of these. With `constant`, tuples of unequal lengths become a table."""
    families: dict[object, Kind] = {}
    for kind in kinds:
        for member in members_of(kind):
            known = families.get(family_of(member))
            families[family_of(member)] = member if known is None else _widened(known, member, constant)
    return union_of(families.values()) if families else NEVER


def _widened(one: Kind, other: Kind, constant: bool) -> Kind:
    if one == other and not holds_lists(one):
        return one
    if isinstance(one, TupleKind) and isinstance(other, TupleKind) and len(one.items) == len(other.items):
        return TupleKind(tuple(join(pair, constant) for pair in zip(one.items, other.items, strict=True)))
    if TupleKind(()) in (one, other) and TableKind in (type(one), type(other)):
        return one if isinstance(one, TableKind) else other
    both, flavour = (one, other), str(flavour_of(one))
    items = [item for kind in both for item in ([kind.item] if isinstance(kind, ListKind | TableKind) else kind.parts)]
    if constant or (isinstance(one, TableKind) and flavour != "tuple"):
        return TableKind(join(items, constant=True), flavour)
    return ListKind(join(items), flavour, frozenset().union(*(getattr(kind, "sites", ()) for kind in both)))
