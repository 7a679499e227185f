"""Marks laid over a board: the last move, and a note's rings and arrows."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from workbench.picture.basics import Region
from workbench.picture.piece import Coordinate, Piece, one_of
from workbench.picture.shapes import Area, Polygon, Rect, Shape, Stroke, Style, arrow


@dataclass(frozen=True)
class Mark(Region):
    """Each meaning has a shape of its own, so that none rests on colour."""

    meaning: Annotated[str, one_of(("last", "note"))]

    def shapes(self) -> Iterator[Shape]:
        area, short = self.area, min(self.width, self.height)
        if self.meaning == "last":
            yield from self._corners(area.grown(1), min(short * 0.28, 14))
        else:
            for style in Style(None, "panel", 6.5), Style(None, "note", 3.5):
                yield Rect(area.grown(3), min(short / 2 + 3, 32), style)

    @staticmethod
    def _corners(area: Area, arm: float) -> Iterator[Shape]:
        for x, across in (area.left, arm), (area.left + area.width, -arm):
            for y, down in (area.top, arm), (area.top + area.height, -arm):
                yield Stroke(((x + across, y), (x, y), (x, y + down)), Style(None, "last", 3))


@dataclass(frozen=True)
class Pointer(Piece):
    """An arrow between two centres, which stops short of both so as not to hide what stands there."""

    start: tuple[Coordinate, Coordinate]
    end: tuple[Coordinate, Coordinate]
    meaning: Annotated[str, one_of(("last", "note"))]

    @property
    def area(self) -> Area:
        return Area.around(*self.end, 0, 0)

    def shapes(self) -> Iterator[Shape]:
        (x0, y0), (x1, y1) = self.start, self.end
        if not (length := math.dist(self.start, self.end)):
            return
        tail, tip = min(6 / length, 0.2), 1 - min(18 / length, 0.36)
        points = [(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for share in (tail, tip)]
        weight = 4.5 if self.meaning == "note" else 2.5
        shaft, head = arrow(points, self.meaning, weight, dashed=self.meaning == "last")
        if self.meaning == "note":
            yield Stroke(shaft.points, Style(None, "panel", weight + 2.5))
            yield Polygon(head.points, Style("panel", "panel", 2.5))
        yield from (shaft, head)
