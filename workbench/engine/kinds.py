"""The types of value that rules can store, and how each lies in 64-bit words. Both speeds use the same words."""

from __future__ import annotations

import collections.abc
import dataclasses
import functools
import hashlib
import inspect
import operator
import struct
import types
import typing
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, ClassVar

from workbench.engine.problems import FieldErrors
from workbench.errors import RulesError, brief
from workbench.rules.base import SEAT_MARK
from workbench.rules.components import Component, scope_of
from workbench.rules.fields import Declaration
from workbench.rules.records import Action, Event, Record, field_names

LOWEST, HIGHEST = -(1 << 63), (1 << 63) - 1
_TEXTS = {0: ""}


@functools.cache
def text_code(text: str) -> int:
    """A text is held as a digest, so that every process gives it the same number."""
    code = int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=7).digest()) if text else 0
    _TEXTS[code] = text
    return code


def text_of(code: int) -> str:
    return _TEXTS[code]


def float_word(number: float) -> int:
    word: int = struct.unpack("q", struct.pack("d", number))[0]
    return word


@dataclass(frozen=True)
class Kind:
    @property
    def width(self) -> int:
        return sum(part.width for part in self.parts)

    @property
    def parts(self) -> tuple[Kind, ...]:
        return ()

    @property
    def storable(self) -> bool:
        """Whether its words mean the same in any process, so that it may be part of a state."""
        return all(part.storable for part in self.parts)

    @functools.cached_property
    def tag(self) -> int:
        """What tells it apart in a union, among options and in the log."""
        return zlib.crc32(str(self).encode()) >> 1 or 1

    def encode(self, value: Any) -> list[int]:
        raise NotImplementedError

    def decode(self, words: Sequence[int], at: int) -> Any:
        raise NotImplementedError

    def blank(self) -> list[int]:
        return [word for part in self.parts for word in part.blank()]

    def mismatch(self, value: Any) -> TypeError:
        if value is None:
            return TypeError(f"got None, but {_a(str(self))} is declared. To allow None, declare `{self} | None`")
        return TypeError(f"{brief(value)} is {_a(type(value).__name__)}, but {_a(str(self))} is declared")


def _a(name: str) -> str:
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"


@dataclass(frozen=True)
class Scalar(Kind):
    @property
    def width(self) -> int:
        return 1

    def blank(self) -> list[int]:
        return [0]


@dataclass(frozen=True)
class IntKind(Scalar):
    seat: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        return "int"

    def encode(self, value: Any) -> list[int]:
        try:
            number = operator.index(value)
        except TypeError:
            advice = "; use // to divide, or round()" if isinstance(value, float) else ""
            raise TypeError(f"{self.mismatch(value)}{advice}") from None
        if not LOWEST <= number <= HIGHEST:
            raise OverflowError(f"{brief(number)} does not fit in 64 bits")
        return [int(number)]

    def decode(self, words: Sequence[int], at: int) -> int:
        return words[at]


@dataclass(frozen=True)
class BoolKind(Scalar):
    def __str__(self) -> str:
        return "bool"

    def encode(self, value: Any) -> list[int]:
        if not isinstance(value, bool):
            raise self.mismatch(value)
        return [int(value)]

    def decode(self, words: Sequence[int], at: int) -> bool:
        return words[at] != 0


@dataclass(frozen=True)
class FloatKind(Scalar):
    def __str__(self) -> str:
        return "float"

    def encode(self, value: Any) -> list[int]:
        if not isinstance(value, int | float):
            raise self.mismatch(value)
        return [float_word(value)]

    def decode(self, words: Sequence[int], at: int) -> float:
        number: float = struct.unpack("d", struct.pack("q", words[at]))[0]
        return number


@dataclass(frozen=True)
class TextKind(Scalar):
    def __str__(self) -> str:
        return "str"

    def encode(self, value: Any) -> list[int]:
        if not isinstance(value, str):
            raise self.mismatch(value)
        return [text_code(str(value))]

    def decode(self, words: Sequence[int], at: int) -> str:
        return text_of(words[at])


@dataclass(frozen=True)
class NoneKind(Kind):
    tag = 0

    def __str__(self) -> str:
        return "None"

    def encode(self, value: Any) -> list[int]:
        if value is not None:
            raise self.mismatch(value)
        return []

    def decode(self, words: Sequence[int], at: int) -> None:
        return None


@dataclass(frozen=True)
class EnumKind(Scalar):
    """An IntEnum is held as its value, any other enum as its place among the members."""

    cls: type[Enum]

    def __str__(self) -> str:
        return self.cls.__name__

    @functools.cached_property
    def members(self) -> dict[int, Enum]:
        numeric = issubclass(self.cls, int)
        return {member.value if numeric else place: member for place, member in enumerate(self.cls)}

    @functools.cached_property
    def _words(self) -> dict[Enum, int]:
        return {member: word for word, member in self.members.items()}

    def encode(self, value: Any) -> list[int]:
        if type(value) is not self.cls:
            raise self.mismatch(value)
        return [self._words[value]]

    def decode(self, words: Sequence[int], at: int) -> Enum:
        return self.members[words[at]]

    def blank(self) -> list[int]:
        return [next(iter(self.members))]


@dataclass(frozen=True)
class TupleKind(Kind):
    items: tuple[Kind, ...]

    def __str__(self) -> str:
        return f"tuple[{', '.join(map(str, self.items))}]"

    @property
    def parts(self) -> tuple[Kind, ...]:
        return self.items

    @functools.cached_property
    def offsets(self) -> tuple[int, ...]:
        return tuple(sum(item.width for item in self.items[:place]) for place in range(len(self.items)))

    def encode(self, value: Any) -> list[int]:
        if not isinstance(value, tuple) or len(value) != len(self.items):
            raise self.mismatch(value)
        return [word for item, part in zip(self.items, value, strict=True) for word in item.encode(part)]

    def decode(self, words: Sequence[int], at: int) -> tuple[Any, ...]:
        return tuple([item.decode(words, at + offset) for item, offset in zip(self.items, self.offsets, strict=True)])


@dataclass(frozen=True)
class RecordKind(Kind):
    cls: type[Record]
    fields: TupleKind = field(compare=False)
    _known: dict[tuple[int, ...], Record] = field(default_factory=dict, compare=False, repr=False)

    def __str__(self) -> str:
        return self.cls.__name__

    @property
    def parts(self) -> tuple[Kind, ...]:
        return self.fields.items

    @functools.cached_property
    def width(self) -> int:
        return self.fields.width

    @functools.cached_property
    def named(self) -> dict[str, Kind]:
        return dict(zip(field_names(self.cls), self.parts, strict=True))

    def encode(self, value: Any) -> list[int]:
        if type(value) is not self.cls:
            if type(value).__name__ == self.cls.__name__:
                raise TypeError(f"{self} was defined again after the rules were. Run the cell with the rules again")
            raise self.mismatch(value)
        words = []
        for name, kind in self.named.items():
            try:
                words += kind.encode(getattr(value, name))
            except (TypeError, OverflowError) as error:
                raise type(error)(f"{self}.{name}: {error}") from None
        return words

    def decode(self, words: Sequence[int], at: int) -> Record:
        key = tuple(words[at : at + self.width])
        if (record := self._known.get(key)) is None:
            record = self.cls(*self.fields.decode(key, 0))
            if len(self._known) < 10_000:
                self._known[key] = record
        return record


@dataclass(frozen=True)
class UnionKind(Kind):
    """The member's tag, then its words, padded with zeros so that equal values have equal words."""

    members: tuple[Kind, ...]

    def __str__(self) -> str:
        return " | ".join(map(str, reversed(self.members)))

    @property
    def parts(self) -> tuple[Kind, ...]:
        return self.members

    @functools.cached_property
    def width(self) -> int:
        return 1 + max(member.width for member in self.members)

    def _padded(self, member: Kind, words: list[int]) -> list[int]:
        return [member.tag, *words] + [0] * (self.width - 1 - len(words))

    def member_for(self, value: Any) -> Kind:
        """The member that `value` belongs to. Failing that the last, whose error will say what is wrong."""
        for member in self.members:
            if type(value) is getattr(member, "cls", None) or _PLAIN.get(type(value)) == member:
                return member
        for number, takes in ((INT, int), (FLOAT, int | float)):
            if number in self.members and isinstance(value, takes):
                return number
        if isinstance(value, Record | Enum | None) and not isinstance(value, int):
            raise self.mismatch(value)
        return self.members[-1]

    def encode(self, value: Any) -> list[int]:
        member = self.member_for(value)
        return self._padded(member, member.encode(value))

    def decode(self, words: Sequence[int], at: int) -> Any:
        tag = words[at]
        for member in self.members:
            if member.tag == tag:
                return member.decode(words, at + 1)
        raise AssertionError(f"no member of {self} has the tag {tag}")

    def blank(self) -> list[int]:
        return self._padded(self.members[0], self.members[0].blank())


@dataclass(frozen=True)
class TableKind(Kind):
    """A read-only run of any length, in parameters and constants. Compiled, it is an address and a length."""

    item: Kind
    flavour: str = "tuple"  # how Python sees it, such as "list", or "dict" for (key, value) items

    def __str__(self) -> str:
        return f"tuple[{self.item}, ...]" if self.flavour == "tuple" else f"constant {self.flavour}[{self.item}]"

    @property
    def width(self) -> int:
        return 2

    @property
    def storable(self) -> bool:
        return False


@dataclass(frozen=True)
class CollectionKind(Kind):
    """A list, dict, set or tuple of any length up to a capacity: a cell that compiled code keeps for itself, the
    length, then the items, padded with zeros. A dict's items are (key, value).
    """

    container: type
    item: Kind
    capacity: int
    factory: type | None = None  # of a defaultdict
    overflow: str = field(default="", compare=False)  # what to say when it is too long

    LENGTH: ClassVar[int] = 1
    FIRST: ClassVar[int] = 2

    def __str__(self) -> str:
        inside = ", ".join(map(str, self.arguments))
        return f"{self.container.__name__}[{inside}{', ...' * (self.container is tuple)}]"

    @property
    def arguments(self) -> tuple[Kind, ...]:
        """As its annotation has them."""
        return self.item.parts[: 1 if self.container is Counter else 2] if self.is_dict else (self.item,)

    @functools.cached_property
    def width(self) -> int:
        return self.FIRST + self.capacity * self.item.width

    @property
    def is_dict(self) -> bool:
        return issubclass(self.container, dict)

    @property
    def is_set(self) -> bool:
        return self.container in (set, frozenset)

    @property
    def is_changeable(self) -> bool:
        return self.container not in (tuple, frozenset)

    @property
    def is_nested(self) -> bool:
        return holds_collections(self.item)

    def items_of(self, value: Any) -> list[Any]:
        """A set's are in the order of their words, which is the same in every process."""
        return sorted(value, key=self.item.encode) if self.is_set else list(value.items() if self.is_dict else value)

    def made_of(self, items: list[Any]) -> Any:
        if self.factory:
            return defaultdict(self.factory, items)
        return self.container(dict(items) if self.is_dict else items)

    def mismatch(self, value: Any) -> TypeError:
        given, own = type(value).__name__, self.container.__name__
        if value is None:
            return TypeError(f"got None, but {_a(str(self))} is declared. Use an empty one")
        if self.factory:
            advice = f". Write defaultdict({self.factory.__name__}, ...)"
        elif self.container is dict and isinstance(value, dict):
            advice = f". Declare the field as a {given}"
        else:
            advice = f". Write {own}(...) round it" * isinstance(value, Iterable)
        return TypeError(f"{super().mismatch(value)}{advice}")

    def encode(self, value: Any) -> list[int]:
        if type(value) is not self.container or getattr(value, "default_factory", None) is not self.factory:
            raise self.mismatch(value)
        if len(items := self.items_of(value)) > self.capacity:
            raise OverflowError(self.overflow)
        words = [0, len(items), *(word for item in items for word in self.item.encode(item))]
        return words + [0] * (self.width - len(words))

    def decode(self, words: Sequence[int], at: int) -> Any:
        first, stride = at + self.FIRST, self.item.width
        return self.made_of([self.item.decode(words, first + n * stride) for n in range(words[at + self.LENGTH])])

    def blank(self) -> list[int]:
        return [0] * self.width


def holds_collections(kind: Kind) -> bool:
    """Not counting those inside records."""
    return isinstance(kind, CollectionKind) or (isinstance(kind, TupleKind) and any(map(holds_collections, kind.items)))


INT, BOOL, FLOAT, TEXT, NONE = IntKind(), BoolKind(), FloatKind(), TextKind(), NoneKind()
_PLAIN: dict[Any, Kind] = {int: INT, bool: BOOL, float: FLOAT, str: TEXT, type(None): NONE, None: NONE}
_RUNS: dict[Any, str] = {list: "list", collections.abc.Sequence: "tuple", set: "set", frozenset: "frozenset"}


def union_of(kinds: Iterable[Kind]) -> Kind:
    members = {member for kind in kinds for member in (kind.members if isinstance(kind, UnionKind) else (kind,))}
    ordered = tuple(sorted(members, key=lambda member: member.tag))
    return ordered[0] if len(ordered) == 1 else UnionKind(ordered)


def kind_of(annotation: Any) -> Kind:
    """The kind for an annotation. Raises TypeError if it has none."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        return IntKind(seat=True) if SEAT_MARK in arguments else kind_of(arguments[0])
    if origin in (typing.Union, types.UnionType):
        return union_of(map(kind_of, arguments))
    if origin is typing.Literal:
        return union_of(kind_of(type(choice)) for choice in arguments)
    if origin in _RUNS or (origin is tuple and arguments[-1:] == (...,)):
        return TableKind(kind_of(arguments[0]), _RUNS.get(origin, "tuple"))
    if origin in (dict, collections.abc.Mapping):
        return TableKind(TupleKind(tuple(map(kind_of, arguments))), "dict")
    if origin is tuple:
        return TupleKind(tuple(map(kind_of, arguments)))
    if origin is None and isinstance(annotation, type | None):
        if annotation in _PLAIN:
            return _PLAIN[annotation]
        if annotation is not None and issubclass(annotation, Enum):
            return EnumKind(annotation)
        if annotation is not None and issubclass(annotation, Record) and dataclasses.is_dataclass(annotation):
            return record_kind(annotation)
    if isinstance(annotation, type) and issubclass(annotation, Component):
        raise TypeError(f"{annotation.__name__} is not a value. Write `Array[{annotation.__name__}] = per_seat()`")
    if isinstance(annotation, type) and (dataclasses.is_dataclass(annotation) or hasattr(annotation, "_fields")):
        name = annotation.__name__
        raise TypeError(
            f"{name} is not a type of value. Write `class {name}(Record):` with the same fields and no decorator, "
            f"or `class {name}(Struct):` if they change during play"
        )
    raise TypeError(
        f"{getattr(annotation, '__name__', annotation)} is not a type of value. "
        "Use int, bool, float, str, an enum, a Record, a tuple of those, or one of them `| None`"
    )


CONTAINERS = (list, dict, set, frozenset, Counter, defaultdict)
# Capacities: of a collection of plain values, of one that holds collections, of one inside another, and in a record.
_FLAT, _OUTER, _INNER, _IN_A_RECORD = 256, 32, 64, 16


def stored_kind(annotation: Any, capacities: Sequence[int] = (), outer: tuple[int, ...] = ()) -> Kind:
    """The kind of a field, in which collections have a capacity. `outer` has those of the collections round it."""
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin is tuple and arguments and arguments[-1] is not ...:
        return TupleKind(tuple(stored_kind(argument, capacities, outer) for argument in arguments))
    if not _is_collection(annotation):
        if not (kind := kind_of(annotation)).storable:
            raise TypeError(
                f"a {kind} has no fixed size. A collection cannot be None, or lie in a Record: "
                "use an empty one, or make it a field of a Struct"
            )
        return kind
    arguments = (*arguments, int) if origin is Counter else arguments[:1] if origin is tuple else arguments
    is_dict = issubclass(origin, dict)
    if len(arguments) != 1 + is_dict:
        example = "str, int" if is_dict and origin is not Counter else "int, ..." if origin is tuple else "int"
        raise TypeError(f"say what it holds, as in {origin.__name__}[{example}]")
    usual = _OUTER if _is_collection(arguments[-1]) else _INNER if outer else _FLAT
    key = arguments[0] if origin not in (list, tuple) else None
    usual = len(key) if isinstance(key, type) and issubclass(key, Enum) else usual
    capacity = capacities[0] if capacities else usual
    parts = tuple(stored_kind(argument, capacities[1:], (*outer, capacity)) for argument in arguments)
    factory = (typing.get_origin(arguments[1]) or arguments[1]) if origin is defaultdict else None
    if origin is defaultdict and factory not in (int, list):
        raise TypeError("a defaultdict field holds ints or lists. Use a dict and its setdefault")
    if origin in (set, frozenset) and holds_collections(parts[0]):
        raise TypeError("the members of a set field need a fixed size. Use a list")
    larger = ", ".join(map(str, (*outer, 4 * capacity)))
    overflow = f"a {origin.__name__} has over {capacity} items. For more, declare the field with `= up_to({larger})`"
    return CollectionKind(origin, TupleKind(parts) if is_dict else parts[0], capacity, factory, overflow)


def _is_collection(annotation: Any) -> bool:
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    return origin in CONTAINERS or (origin is tuple and arguments[-1:] in ((), (...,)))


def _told_kind(annotation: Any) -> Kind:
    """Of a field of an action or event, which has to hold its tuples in its own words."""
    if not isinstance(kind := kind_of(annotation), TableKind):
        return kind
    if kind.flavour != "tuple" or not kind.item.storable:
        raise TypeError("an action or event holds several values as one tuple, such as `tuple[int, ...]`")
    sizes = (note.sizes[0] for note in getattr(annotation, "__metadata__", ()) if isinstance(note, Declaration))
    capacity = int(next(sizes, _IN_A_RECORD))
    larger = f"Annotated[{kind}, up_to({4 * capacity})]"
    overflow = f"a tuple has over {capacity} items. For more, declare it as `{larger}`"
    return CollectionKind(tuple, kind.item, capacity, None, overflow)


def annotations_of(owner: Any, scope: dict[str, Any] | None = None) -> dict[str, Any]:
    """The resolved annotations of a function, or of a class's own body."""
    names = {**scope_of(owner), **(scope or {})}
    try:
        if not isinstance(owner, type):
            return typing.get_type_hints(owner, localns=names, include_extras=True)
        body = type(owner.__name__, (), {"__annotations__": inspect.get_annotations(owner)})
        body.__module__ = owner.__module__
        nested = {name: value for name, value in vars(owner).items() if isinstance(value, type)}
        return typing.get_type_hints(body, localns={**names, **nested, owner.__name__: owner}, include_extras=True)
    except (NameError, TypeError, SyntaxError, AttributeError) as error:
        raise RulesError(f"An annotation in {owner.__qualname__} cannot be read: {error}.") from None


def record_kind(cls: type[Record]) -> RecordKind:
    known: RecordKind | None = _RECORDS.get(cls)
    if known is not None:
        return known
    hints = {name: hint for base in reversed(cls.__mro__[:-2]) for name, hint in annotations_of(base).items()}
    items, problems = [], []
    for name in field_names(cls):
        try:
            items.append((_told_kind if issubclass(cls, Action | Event) else kind_of)(hints[name]))
        except TypeError as error:
            problems.append((cls, name, f"{cls.__name__}.{name}: {error}."))
        except RecursionError:
            raise RulesError(f"{cls.__name__}.{name}: a record cannot hold a record of its own class.") from None
    if problems:
        raise FieldErrors(*problems)
    return _RECORDS.setdefault(cls, RecordKind(cls, TupleKind(tuple(items))))


_RECORDS: dict[type[Record], RecordKind] = {}
