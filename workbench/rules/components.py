"""The parts of a game's state. Each is a window on one flat run of cells, which is what makes a state cheap to copy.

Methods of components serve both speeds, so they keep to the compiled subset. Those marked `@primitive` are the
exception: the compiler has its own version of each.
"""

from __future__ import annotations

import array as arrays
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

from workbench.rules.fields import Declaration
from workbench.rules.records import defining_scope

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def primitive(function: F) -> F:
    function.__dict__["primitive"] = True
    return function


@primitive
def place_among_members(member: Any) -> Any:
    """What an enum's member means as an index. An IntEnum is its own number."""
    return member if isinstance(member, int) else list(member.__class__).index(member)


class Component:
    _scope: ClassVar[dict[str, Any]]
    # The engine fills these in, and turns each declared field into a property over the cells.
    _cells: arrays.array[int]
    _blank: arrays.array[int]
    _at: int
    _shape: Any
    _children: dict[object, Any]
    _live: Any  # the lists, dicts and sets that are in use this turn

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._scope = defining_scope(cls)


class Struct(Component):
    """A group of fields that change during play, such as a player or a unit."""

    @primitive
    def reset(self) -> None:
        """Put every field back to how it was before `setup`."""
        end = self._at + self._shape.size
        self._cells[self._at : end] = self._blank[self._at : end]
        self._live.forget(self._at, end)

    @primitive
    def copy_from(self, other: Self) -> None:
        """Take over the values of all of another's fields."""
        if getattr(other, "_shape", None) != self._shape or self._shape.holds_zones or self._shape.holds_collections:
            raise TypeError("copy_from needs a struct of the same class, with no zone, list, dict or set inside")
        size = self._shape.size
        self._cells[self._at : self._at + size] = other._cells[other._at : other._at + size]


class Container(Component, Generic[T]):
    """Items of one type, after the cells named in `_header`."""

    _header: ClassVar[tuple[str, ...]]

    @staticmethod
    def _first_cells(declared: Declaration, sizes: Sequence[int]) -> list[int]:
        """The header before setup."""
        return list(sizes)

    @staticmethod
    def _room(header: Sequence[int]) -> int:
        """How many items such a header needs."""
        return header[0]

    @primitive
    def _item(self, index: int) -> Any:
        raise NotImplementedError  # the engine supplies one that fits the type of item

    @primitive
    def _set_item(self, index: int, value: Any) -> None:
        raise NotImplementedError

    @primitive
    def _word(self, index: int) -> int:
        """Of the header."""
        return self._cells[self._at + index]

    @primitive
    def _set_word(self, index: int, word: int) -> None:
        self._cells[self._at + index] = word

    @primitive
    def _move(self, to: int, start: int, count: int) -> None:
        first, stride = self._at + len(self._header), self._shape.stride
        moved = self._cells[first + start * stride : first + (start + count) * stride]
        self._cells[first + to * stride : first + (to + count) * stride] = moved
        if self._shape.holds_collections:  # only a roster, which moves its structs down
            self._live.forget(first + to * stride, first + start * stride, count * stride)


class Replaceable(Container[T]):
    """Assigning to the field replaces what it holds: see replacing.py."""

    if TYPE_CHECKING:

        def __set__(self, owner: object, items: Iterable[Any]) -> None: ...
        def __iter__(self) -> Iterator[T]: ...

    def copy(self) -> list[T]:
        return list(self)


def one_place(index: T) -> T:
    if isinstance(index, slice):
        raise TypeError("a slice of an array or a zone cannot be changed. Assign the whole, as in `self.row = [...]`")
    return index


class Array(Replaceable[T]):
    """A fixed number of items. A negative index is an error: it does not wrap."""

    _header: ClassVar[tuple[str, ...]] = ("_size",)
    _size: int

    def __len__(self) -> int:
        return self._size

    @overload
    def __getitem__(self, index: int | Enum) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | Enum | slice) -> T | list[T]:
        if isinstance(index, slice):
            return list(self)[index]
        place = place_among_members(index) if isinstance(index, Enum) else index
        if not 0 <= place < self._size:
            raise IndexError(f"index {index} is outside 0 to {self._size - 1}")
        item: T = self._item(place)
        return item

    def __setitem__(self, index: int | Enum, value: T) -> None:
        place = place_among_members(index) if isinstance(index, Enum) else one_place(index)
        if not 0 <= place < self._size:
            raise IndexError(f"index {index} is outside 0 to {self._size - 1}")
        self._set_item(place, value)

    def __iter__(self) -> Iterator[T]:
        index = 0
        while index < self._size:
            yield self._item(index)
            index += 1

    def __repr__(self) -> str:
        return repr(list(self))

    def fill(self, value: T) -> None:
        for index in range(self._size):
            self._set_item(index, value)

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        self._rearrange(sorted(self, key=key, reverse=reverse))

    def reverse(self) -> None:
        self._rearrange(self[::-1])

    def _rearrange(self, items: list[T]) -> None:
        for index, item in enumerate(items):
            if isinstance(item, Component):
                raise TypeError("only an array of plain values can be reordered. Work on `list(...)` of it")
            self._set_item(index, item)

    def count(self, value: T) -> int:
        return sum(item == value for item in self)

    def index(self, value: T) -> int:
        for index in range(self._size):
            if self._item(index) == value:
                return index
        raise ValueError(f"{value} is not here")


class Roster(Array[T]):
    """Structs that come and go, in plain sight: pieces on a board, or cards in play with state of their own."""

    _header = ("_size", "_capacity")
    _capacity: int

    def add(self) -> T:
        """A fresh struct at the end, to fill in."""
        if self._size == self._capacity:
            raise IndexError(f"the roster is full: it was declared to hold {self._capacity}")
        self._size += 1
        added = self._item(self._size - 1)
        added.reset()
        return added  # type: ignore[no-any-return]

    def remove_at(self, index: int) -> None:
        """Later structs move down one place, so a variable that held one of them now holds the next."""
        if not 0 <= index < self._size:
            raise IndexError(f"index {index} is outside 0 to {self._size - 1}")
        self._size -= 1
        self._move(index, index + 1, self._size - index)

    def clear(self) -> None:
        self._size = 0


# What the engine needs of components. Their members keep underscores, so that no author's name collides with them.
READ_ITEM, WRITE_ITEM, MOVE_ITEMS = Container._item, Container._set_item, Container._move
READ_WORD, WRITE_WORD = Container._word, Container._set_word


def header_of(cls: type[Container[Any]]) -> tuple[str, ...]:
    """The names of the cells before a container's items."""
    return cls._header


def first_cells(cls: type[Container[Any]], declared: Declaration, sizes: Sequence[int]) -> list[int]:
    return cls._first_cells(declared, sizes)


def room_for(cls: type[Container[Any]], header: Sequence[int]) -> int:
    return cls._room(header)


def add_to_scope(cls: Any, names: dict[str, Any]) -> None:
    cls._scope = {**names, **scope_of(cls)}


def scope_of(owner: object) -> dict[str, Any]:
    """The local classes that were in reach where a component or record class was defined."""
    return getattr(owner, "_scope", {})


def attach(
    cls: type[Component], shape: Any, cells: arrays.array[int], blank: arrays.array[int], at: int, live: Any
) -> Any:
    """A component that is a window on the cells from `at` on."""
    window = object.__new__(cls)
    vars(window).update(_cells=cells, _blank=blank, _at=at, _shape=shape, _children={}, _live=live)
    return window


def child_of(parent: Component, cls: type[Component], shape: Any, offset: int, key: object) -> Any:
    """A component inside another. The same key always gives the same object."""
    if (child := parent._children.get(key)) is None:
        at = parent._at + offset
        child = parent._children[key] = attach(cls, shape, parent._cells, parent._blank, at, parent._live)
    return child


def write_cells(component: Component, offset: int, words: list[int]) -> None:
    for at, word in enumerate(words, component._at + offset):
        component._cells[at] = word
