"""Grids, tracks and rings. Each draws itself and says where its places are."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from workbench.picture.piece import Colour, Coordinate, Piece, Size, one_of, whole
from workbench.picture.shapes import Area, Disc, Point, Rect, Shape, Stroke, Style, Words
from workbench.picture.theme import edge

Side = Annotated[int, whole(1, 100)]
Places = Annotated[int, whole(1, 1_000)]


def _column_name(column: int) -> str:
    return (_column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("a") + column % 26)


@dataclass(frozen=True)
class Grid(Piece):
    """Cells named as in chess, with a1 at the bottom left. Each is a spot, with `spot` put before its name."""

    left: Coordinate
    top: Coordinate
    columns: Side
    rows: Side
    _: KW_ONLY
    cell: Size = 48
    style: Annotated[str, one_of(("chequered", "lines", "holes"))] = "chequered"
    colour: Colour = "board"
    labels: bool = True

    @property
    def area(self) -> Area:
        return Area(self.left, self.top, self.columns * self.cell, self.rows * self.cell)

    def at(self, column: int, row: int) -> Point:
        """The centre of a cell, counting from 0 at the bottom left."""
        return self.left + (column + 0.5) * self.cell, self.top + (self.rows - row - 0.5) * self.cell

    def name(self, column: int, row: int) -> str:
        return f"{self.spot}{_column_name(column)}{row + 1}"

    def _cells(self) -> Iterator[tuple[int, int]]:
        return ((column, row) for row in range(self.rows) for column in range(self.columns))

    def spots(self) -> Iterator[tuple[str, Area]]:
        for cell in self._cells():
            yield self.name(*cell), Area.around(*self.at(*cell), self.cell, self.cell)

    def shapes(self) -> Iterator[Shape]:
        left, top, width, height = self.area
        yield Rect(self.area.grown(2), 5, Style(self.colour, edge(self.colour), 1.5))
        if self.style == "lines":
            for x in (left + column * self.cell for column in range(1, self.columns)):
                yield Stroke(((x, top), (x, top + height)), Style(None, "line"))
            for y in (top + row * self.cell for row in range(1, self.rows)):
                yield Stroke(((left, y), (left + width, y)), Style(None, "line"))
        for column, row in self._cells():
            if self.style == "holes":
                yield Disc(*self.at(column, row), self.cell * 0.41, Style("table", edge(self.colour)))
            elif self.style == "chequered" and (column + row) % 2 == 0:
                yield Rect(Area.around(*self.at(column, row), self.cell, self.cell), 0, Style("board_alt"))
        if self.labels:
            size = min(11, self.cell * 0.7)
            for column in range(self.columns):
                yield Words(self.at(column, 0)[0], top + height + 12, _column_name(column), size, "muted")
            for row in range(self.rows):
                yield Words(left - 7, self.at(0, row)[1], str(row + 1), size, "muted", "right")


@dataclass(frozen=True)
class Track(Piece):
    """Numbered places in rows that snake back and forth. With `spot="score"`, they are spots "score 0" and on."""

    left: Coordinate
    top: Coordinate
    length: Places
    _: KW_ONLY
    cell: Size = 32
    per_row: Places = 20
    first: Annotated[int, whole(-(10**6), 10**6)] = 0

    @property
    def area(self) -> Area:
        rows = math.ceil(self.length / self.per_row)
        return Area(self.left, self.top, min(self.length, self.per_row) * self.cell, rows * self.cell)

    def at(self, number: int) -> Point:
        """The centre of the place that shows `number`, or of the nearer end if there is none."""
        row, column = divmod(min(max(number - self.first, 0), self.length - 1), self.per_row)
        column = self.per_row - 1 - column if row % 2 else column
        return self.left + (column + 0.5) * self.cell, self.top + (row + 0.5) * self.cell

    def _places(self) -> Iterator[tuple[int, Area]]:
        for number in range(self.first, self.first + self.length):
            yield number, Area.around(*self.at(number), self.cell, self.cell)

    def spots(self) -> Iterator[tuple[str, Area]]:
        return ((f"{self.spot} {number}", area) for number, area in self._places() if self.spot)

    def shapes(self) -> Iterator[Shape]:
        for number, area in self._places():
            yield Rect(area.grown(-1), 4, Style("board" if number % 5 else "board_alt", "faint"))
            yield Words(*area.centre, str(number), min(12, self.cell * 0.42), "muted")


@dataclass(frozen=True)
class Ring(Piece):
    """A circular path of `count` places, clockwise from the top. Put a Tile on each."""

    x: Coordinate
    y: Coordinate
    radius: Size
    count: Places
    _: KW_ONLY
    breadth: Size = 22

    @property
    def area(self) -> Area:
        return Area.around(self.x, self.y, 0, 0).grown(self.radius + self.breadth / 2)

    def at(self, place: float, *, inward: float = 0) -> Point:
        """The centre of a place (fractions lie between places), or a point `inward` from it."""
        angle, radius = math.tau * place / self.count, self.radius - inward
        return self.x + radius * math.sin(angle), self.y - radius * math.cos(angle)

    def shapes(self) -> Iterator[Shape]:
        yield Disc(self.x, self.y, self.radius, Style(None, "board_alt", self.breadth))
