"""Grids, sets of cells and tracks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

from workbench.errors import WorkbenchError
from workbench.rules.components import Array, Container, T
from workbench.rules.drawn import AlsoDrawn
from workbench.rules.paths import Board
from workbench.rules.records import Record

ORTHOGONAL = ((0, 1), (1, 0), (0, -1), (-1, 0))
DIAGONAL = ((1, 1), (1, -1), (-1, -1), (-1, 1))
_AXES = ((1, 0), (0, 1), (1, 1), (-1, 1))
_ALL_WAYS = ORTHOGONAL + DIAGONAL
BITS_A_WORD = 62


class Cell(Record):
    """A square of a grid, named as in chess: a1 is Cell(0, 0), at the bottom left."""

    x: int
    y: int

    def __str__(self) -> str:
        return f"{chr(ord('a') + self.x)}{self.y + 1}" if 0 <= self.x < 26 else f"({self.x}, {self.y})"

    @classmethod
    def parse(cls, text: str) -> Cell:
        if named := re.fullmatch(r"([a-z])(-?[0-9]{1,4})", text.strip().lower()):
            return cls(ord(named[1]) - ord("a"), int(named[2]) - 1)
        if paired := re.fullmatch(r"\((-?[0-9]{1,4}), *(-?[0-9]{1,4})\)", text.strip()):
            return cls(int(paired[1]), int(paired[2]))
        raise WorkbenchError(f"{text!r} is not a cell. Write a column letter and a row number, such as 'b1'.")

    def __iter__(self) -> Iterator[int]:
        yield self.x
        yield self.y

    def step(self, dx: int, dy: int) -> Cell:
        return Cell(self.x + dx, self.y + dy)


class _Squares(Container[T]):
    _header: ClassVar[tuple[str, ...]] = ("width", "height")
    width: int
    height: int

    @staticmethod
    def _room(header: Sequence[int]) -> int:
        return header[0] * header[1]

    def inside(self, cell: Cell) -> bool:
        return 0 <= cell.x < self.width and 0 <= cell.y < self.height

    def cells(self) -> Iterator[Cell]:
        """Every cell, row by row from a1."""
        for y in range(self.height):
            for x in range(self.width):
                yield Cell(x, y)

    def ray(self, start: Cell, dx: int, dy: int) -> Iterator[Cell]:
        """The cells after `start` in one direction, up to the edge."""
        cell = start.step(dx, dy)
        while self.inside(cell):
            yield cell
            cell = cell.step(dx, dy)

    def neighbours(self, cell: Cell, diagonal: bool = False) -> Iterator[Cell]:
        for way in range(8 if diagonal else 4):
            dx, dy = _ALL_WAYS[way]
            if self.inside(cell.step(dx, dy)):
                yield cell.step(dx, dy)

    def _checked(self, where: Cell | tuple[int, int]) -> Cell:
        if isinstance(where, int):
            raise TypeError("a grid takes a cell or both numbers at once, as in `grid[x, y]`")
        cell = where if isinstance(where, Cell) else Cell(where[0], where[1])
        if not self.inside(cell):
            raise IndexError(f"({cell.x}, {cell.y}) is outside the {self.width} by {self.height} grid")
        return cell


class Grid(_Squares[T], Board[Cell, T], metaclass=AlsoDrawn):
    """An item on each cell: `grid[cell]` or `grid[x, y]`."""

    _axes: ClassVar[tuple[tuple[int, int], ...]] = _AXES

    def places(self) -> Iterator[Cell]:
        return self.cells()

    def _slot(self, cell: Cell) -> int:
        return cell.y * self.width + cell.x

    def _slots(self) -> int:
        return self.width * self.height

    def __getitem__(self, where: Cell | tuple[int, int]) -> T:
        cell = self._checked(where)
        item: T = self._item(cell.y * self.width + cell.x)
        return item

    def __setitem__(self, where: Cell | tuple[int, int], value: T) -> None:
        cell = self._checked(where)
        self._set_item(cell.y * self.width + cell.x, value)

    def __iter__(self) -> Iterator[T]:
        for index in range(self.width * self.height):
            yield self._item(index)

    def __repr__(self) -> str:
        return repr([[self[cell] for cell in self.cells() if cell.y == y] for y in reversed(range(self.height))])

    def fill(self, value: T) -> None:
        for index in range(self.width * self.height):
            self._set_item(index, value)

    def longest_line(self, cell: Cell) -> int:
        """The length of the longest straight line of equal items through `cell`: across, up or diagonal."""
        return max(1 + self._equals(cell, dx, dy) + self._equals(cell, -dx, -dy) for dx, dy in self._axes)

    def _equals(self, start: Cell, dx: int, dy: int) -> int:
        count, item = 0, self[start]
        for cell in self.ray(start, dx, dy):
            if self[cell] != item:
                break
            count += 1
        return count


class CellSet(_Squares[int]):
    """Some of a grid's cells, kept as bits. A spare column of zeros stops lines from wrapping round the edge."""

    def __contains__(self, cell: Cell) -> bool:
        if not self.inside(cell):
            return False
        word, bit = self._locate(cell)
        return bool(self._item(word) >> bit & 1)

    def __iter__(self) -> Iterator[Cell]:
        for word in range(self._words()):
            bits = self._item(word)
            while bits:
                y, x = divmod(word * BITS_A_WORD + (bits & -bits).bit_length() - 1, self.width + 1)
                yield Cell(x, y)
                bits &= bits - 1

    def __len__(self) -> int:
        return sum(self._item(word).bit_count() for word in range(self._words()))

    def __repr__(self) -> str:
        return f"{{{', '.join(map(str, self))}}}"

    def add(self, cell: Cell) -> None:
        word, bit = self._locate(self._checked(cell))
        self._set_item(word, self._item(word) | 1 << bit)

    def discard(self, cell: Cell) -> None:
        word, bit = self._locate(self._checked(cell))
        self._set_item(word, self._item(word) & ~(1 << bit))

    def clear(self) -> None:
        for word in range(self._words()):
            self._set_item(word, 0)

    def has_line(self, length: int) -> bool:
        """Whether `length` of the cells lie in a straight line: across, up or diagonal."""
        if self._words() > 1:
            return any(
                all(cell.step(dx * step, dy * step) in self for step in range(1, length))
                for cell in self
                for dx, dy in _AXES
            )
        across = up = rising = falling = self._item(0)
        for _ in range(length - 1):
            across &= across >> 1
            up &= up >> self.width + 1
            rising &= rising >> self.width + 2
            falling &= falling >> self.width
        return bool(across | up | rising | falling)

    def _words(self) -> int:
        return ((self.width + 1) * self.height + BITS_A_WORD - 1) // BITS_A_WORD

    def _locate(self, cell: Cell) -> tuple[int, int]:
        place = cell.y * (self.width + 1) + cell.x
        return (0, place) if self._words() == 1 else divmod(place, BITS_A_WORD)


class Track(Array[T], metaclass=AlsoDrawn):
    """Places in a row or a ring, with an item on each."""

    _header = ("_size", "_ring")
    _ring: int

    def ahead(self, place: int, steps: int) -> int:
        """Where `steps` lead (backwards if negative): round a ring, or no farther than a row's end."""
        return (place + steps) % self._size if self._ring else max(0, min(self._size - 1, place + steps))
