"""Boards that grow as tiles are laid."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar

from workbench.rules.boards import ORTHOGONAL, Cell
from workbench.rules.components import T
from workbench.rules.fields import Declaration
from workbench.rules.hex_boards import HEX_WAYS
from workbench.rules.paths import Board


class Mosaic(Board[Cell, T]):
    """Tiles on cells in any direction from `Cell(0, 0)`. `table[cell] = tile` lays one, or changes the one there.

    Each item is stored as (cell, tile), in the order of laying.
    """

    _header: ClassVar[tuple[str, ...]] = ("_size", "_capacity", "_is_hexes")
    _size: int
    _capacity: int
    _is_hexes: int

    @staticmethod
    def _first_cells(declared: Declaration, sizes: Sequence[int]) -> list[int]:
        return [0, sizes[0], int(declared.outline is not None)]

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
        self._size += slot < 0

    def get(self, cell: Cell) -> T | None:
        slot = self._slot(cell)
        return None if slot < 0 else self._item(slot)[1]

    def pop(self, cell: Cell) -> T:
        """Take a tile off."""
        tile, slot = self[cell], self._slot(cell)
        self._size -= 1
        self._move(slot, slot + 1, self._size - slot)
        return tile

    def clear(self) -> None:
        self._size = 0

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
        free, met = [] if self._size else [Cell(0, 0)], set(self.places())
        for cell in self.places():
            for near in self.around(cell):
                if near not in met:
                    met.add(near)
                    free.append(near)
        return free

    def _slot(self, cell: Cell) -> int:
        for slot in range(self._size):
            if self._item(slot)[0] == cell:
                return slot
        return -1

    def _slots(self) -> int:
        return self._size
