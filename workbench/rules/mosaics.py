"""Boards that grow as tiles are laid."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar

from workbench.rules.boards import ORTHOGONAL, Cell
from workbench.rules.components import T
from workbench.rules.fields import Declaration
from workbench.rules.hex_boards import HEX_WAYS
from workbench.rules.paths import Board

_COUNTS = ("_size", "_capacity", "_is_hexes")
_LINES, _BITS = 16, 62


class Mosaic(Board[Cell, T]):
    """Tiles on cells in any direction from `Cell(0, 0)`. `table[cell] = tile` lays one, or changes the one there.

    Each item is stored as (cell, tile), in the order of laying. The header ends with an index: a word for each column
    and each row, with a bit for each slot in it. Far lines share a word and far slots a bit, so a match is checked.
    """

    _header: ClassVar[tuple[str, ...]] = (*_COUNTS, *(f"_line_{number}" for number in range(2 * _LINES)))
    _size: int
    _capacity: int
    _is_hexes: int

    @staticmethod
    def _first_cells(declared: Declaration, sizes: Sequence[int]) -> list[int]:
        return [0, sizes[0], int(declared.outline is not None), *[0] * (2 * _LINES)]

    @staticmethod
    def _room(header: Sequence[int]) -> int:
        return header[1]

    def __len__(self) -> int:
        return self._size

    def __contains__(self, cell: Cell) -> bool:
        return self._slot(cell) >= 0

    def __getitem__(self, cell: Cell) -> T:
        slot = self._slot(cell)
        if slot < 0:
            raise IndexError(f"no tile lies on {cell}")
        tile: T = self._item(slot)[1]
        return tile

    def __setitem__(self, cell: Cell, tile: T) -> None:
        slot = self._slot(cell)
        if slot < 0 and self._size == self._capacity:
            raise IndexError(f"the mosaic is full: it was declared to hold {self._capacity}")
        self._set_item(self._size if slot < 0 else slot, (cell, tile))
        if slot < 0:
            self._enter(self._size)
            self._size += 1

    def get(self, cell: Cell) -> T | None:
        slot = self._slot(cell)
        return None if slot < 0 else self._item(slot)[1]

    def pop(self, cell: Cell) -> T:
        """Take a tile off."""
        tile, slot = self[cell], self._slot(cell)
        self._move(slot, slot + 1, self._size - 1 - slot)
        self._keep(self._size - 1)
        return tile

    def clear(self) -> None:
        self._keep(0)

    def inside(self, cell: Cell) -> bool:
        return self._slot(cell) >= 0

    def places(self) -> Iterator[Cell]:
        for slot in range(self._size):
            yield self._item(slot)[0]

    def items(self) -> Iterator[tuple[Cell, T]]:
        for slot in range(self._size):
            yield self._item(slot)

    def around(self, cell: Cell) -> Iterator[Cell]:
        """The cells beside one, with a tile or not: clockwise from the top for squares, and as `HEX_WAYS` for hexes."""
        for way in range(6 if self._is_hexes else 4):
            dx, dy = HEX_WAYS[way] if self._is_hexes else ORTHOGONAL[way]
            yield cell.step(dx, dy)

    def neighbours(self, cell: Cell) -> Iterator[Cell]:
        for near in self.around(cell):
            if near in self:
                yield near

    def frontier(self) -> list[Cell]:
        """The free cells beside a tile, or `Cell(0, 0)` while there is none."""
        free = [] if self._size else [Cell(0, 0)]
        for slot, cell in enumerate(self.places()):
            for near in self.around(cell):
                if near not in self and not any(0 <= self._slot(it) < slot for it in self.around(near)):
                    free.append(near)
        return free

    def _slot(self, cell: Cell) -> int:
        bits = self._word(_column(cell)) & self._word(_row(cell)) if isinstance(cell, Cell) else 0
        slot = _lowest(bits)
        while bits and self._item(slot)[0] != cell:
            slot += _BITS
            if slot >= self._size:
                bits &= bits - 1
                slot = _lowest(bits)
        return slot if bits else -1

    def _enter(self, slot: int) -> None:
        cell = self._item(slot)[0]
        for line in (_column(cell), _row(cell)):
            self._set_word(line, self._word(line) | 1 << slot % _BITS)

    def _keep(self, size: int) -> None:
        """Only the first so many items."""
        self._size = size
        for line in range(2 * _LINES):
            self._set_word(len(_COUNTS) + line, 0)
        for slot in range(size):
            self._enter(slot)

    def _slots(self) -> int:
        return self._size


def _column(cell: Cell) -> int:
    return len(_COUNTS) + cell.x % _LINES


def _row(cell: Cell) -> int:
    return len(_COUNTS) + _LINES + cell.y % _LINES


def _lowest(bits: int) -> int:
    return ((bits & -bits) - 1).bit_count()
