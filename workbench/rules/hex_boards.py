"""Boards of hexes, with their corners and edges.

A hex is a Cell. Each row lies half a hex to the right of the one below, so a hex touches six others. A corner's `x`
counts half hexes from the left, and its `y` counts the zigzag lines between the rows.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar

from workbench.rules.boards import Cell, Grid
from workbench.rules.components import T
from workbench.rules.fields import Declaration, Outline
from workbench.rules.paths import Board, Links
from workbench.rules.records import Record

HEX_WAYS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
_AROUND = ((0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1))  # a hex's corners, from its lower left one


class Corner(Record, text="{x}.{y}"):
    """Where three hexes meet."""

    x: int
    y: int


class Edge(Record, text="{start}-{end}"):
    """The side of a hex. `start` is the lesser of its corners."""

    start: Corner
    end: Corner


def edge_between(one: Corner, other: Corner) -> Edge:
    return Edge(one, other) if one < other else Edge(other, one)


def corners_of(cell: Cell) -> Iterator[Corner]:
    for dx, dy in _AROUND:
        yield Corner(2 * cell.x + cell.y + dx, cell.y + dy)


def edges_of(cell: Cell) -> Iterator[Edge]:
    last = Corner(2 * cell.x + cell.y, cell.y + 1)
    for corner in corners_of(cell):
        yield edge_between(last, corner)
        last = corner


def cells_at(corner: Corner) -> Iterator[Cell]:
    for y in range(corner.y - 1, corner.y + 1):
        for x in range((corner.x - y - 1) // 2, (corner.x - y) // 2 + 1):
            yield Cell(x, y)


def edges_at(corner: Corner) -> Iterator[Edge]:
    yield Edge(Corner(corner.x - 1, corner.y), corner)
    yield Edge(corner, Corner(corner.x + 1, corner.y))
    yield edge_between(corner, Corner(corner.x, corner.y + (-1 if (corner.x - corner.y) % 2 else 1)))


def hexes_beside(cell: Cell) -> Iterator[Cell]:
    for dx, dy in HEX_WAYS:
        yield cell.step(dx, dy)


class _Outlined:
    """The cells of a slanted `width` by `height` grid that lie within an outline."""

    width: int
    height: int
    _outline: int

    def _columns(self, y: int) -> tuple[int, int]:
        """The first of a row's hexes, and the one after its last."""
        if not 0 <= y < self.height:
            return 0, 0
        if self._outline == Outline.HEXAGON:
            return max(0, self.width // 2 - y), min(self.width, 3 * (self.width // 2) - y + 1)
        if self._outline == Outline.RHOMBUS:
            return 0, self.width
        return (self.height - 1) // 2 - y // 2, self.width - y // 2

    def _has(self, cell: Cell) -> bool:
        first, end = self._columns(cell.y)
        return first <= cell.x < end

    def _spans(self, y: int, left: int, right: int) -> bool:
        """Whether a row of hexes has the corners from one `x` to another."""
        first, end = self._columns(y)
        return first < end and 2 * first + y <= left and right <= 2 * end + y

    def _has_edge(self, edge: Edge) -> bool:
        x, y = edge.start.x, edge.start.y
        if edge.end == Corner(x + 1, y):
            return self._spans(y, x, x + 1) or self._spans(y - 1, x, x + 1)
        return edge.end == Corner(x, y + 1) and (x - y) % 2 == 0 and self._spans(y, x, x)

    def hexes(self) -> Iterator[Cell]:
        for y in range(self.height):
            first, end = self._columns(y)
            for x in range(first, end):
                yield Cell(x, y)

    def _row(self) -> int:
        """The most corners on a zigzag line."""
        return 2 * self.width + self.height


def _header_for(declared: Declaration, sizes: Sequence[int]) -> list[int]:
    if declared.outline is Outline.HEXAGON:
        width = height = max(2 * sizes[0] - 1, 0)
    else:
        width, height = sizes[0] + max(sizes[1] - 1, 0) // 2 * (declared.outline is Outline.RECTANGLE), sizes[1]
    return [width, height, declared.outline or 0]


class Hexes(_Outlined, Grid[T]):
    """An item on each hex: `land[cell]`."""

    _header: ClassVar[tuple[str, ...]] = ("width", "height", "_outline")
    _axes: ClassVar[tuple[tuple[int, int], ...]] = HEX_WAYS[:3]
    _first_cells = staticmethod(_header_for)

    def inside(self, cell: Cell) -> bool:
        return self._has(cell)

    def cells(self) -> Iterator[Cell]:
        return self.hexes()

    def __iter__(self) -> Iterator[T]:
        for cell in self.cells():
            yield self[cell]

    def neighbours(self, cell: Cell, diagonal: bool = False) -> Iterator[Cell]:
        for near in hexes_beside(cell):
            if self._has(near):
                yield near

    def corners(self, cell: Cell) -> Iterator[Corner]:
        return corners_of(cell)

    def edges(self, cell: Cell) -> Iterator[Edge]:
        return edges_of(cell)

    def at(self, place: Corner | Edge) -> Iterator[Cell]:
        """The hexes that touch a corner, or that lie on either side of an edge."""
        for cell in cells_at(place if isinstance(place, Corner) else place.start):
            if self._has(cell) and (isinstance(place, Corner) or place.end in corners_of(cell)):
                yield cell


class Corners(_Outlined, Board[Corner, T]):
    """An item on each corner of a board of hexes."""

    _header = Hexes._header
    _first_cells = staticmethod(_header_for)

    @staticmethod
    def _room(header: Sequence[int]) -> int:
        return (2 * header[0] + header[1]) * (header[1] + 1)

    def inside(self, corner: Corner) -> bool:
        return self._spans(corner.y, corner.x, corner.x) or self._spans(corner.y - 1, corner.x, corner.x)

    def places(self) -> Iterator[Corner]:
        for y in range(self.height + 1):
            for x in range(self._row()):
                if self.inside(Corner(x, y)):
                    yield Corner(x, y)

    def neighbours(self, corner: Corner) -> Iterator[Corner]:
        for edge in edges_at(corner):
            if self._has_edge(edge):
                yield edge.end if edge.start == corner else edge.start

    def _slot(self, corner: Corner) -> int:
        return corner.y * self._row() + corner.x

    def _slots(self) -> int:
        return self._row() * (self.height + 1)


class Edges(_Outlined, Links[Corner, Edge, T]):
    """An item on each edge of a board of hexes."""

    _header = Hexes._header
    _first_cells = staticmethod(_header_for)

    @staticmethod
    def _room(header: Sequence[int]) -> int:
        return 2 * Corners._room(header)

    def inside(self, edge: Edge) -> bool:
        return self._has_edge(edge)

    def places(self) -> Iterator[Edge]:
        for y in range(self.height + 1):
            for x in range(self._row()):
                for end in (Corner(x + 1, y), Corner(x, y + 1)):
                    if self._has_edge(Edge(Corner(x, y), end)):
                        yield Edge(Corner(x, y), end)

    def ends(self, edge: Edge) -> tuple[Corner, Corner]:
        return edge.start, edge.end

    def at(self, corner: Corner) -> Iterator[Edge]:
        for edge in edges_at(corner):
            if self.inside(edge):
                yield edge

    def _slot(self, edge: Edge) -> int:
        return 2 * (edge.start.y * self._row() + edge.start.x) + edge.end.y - edge.start.y

    def _slots(self) -> int:
        return 2 * self._row() * (self.height + 1)
