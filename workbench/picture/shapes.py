"""The six shapes that every piece comes down to. SVG and the canvas need to draw only these."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from workbench.picture.artwork import Artwork

Point = tuple[float, float]

KOREAN_FONT = "'Malgun Gothic','Apple SD Gothic Neo','Noto Sans CJK KR','Noto Sans KR',NanumGothic,sans-serif"
FONT = f"Helvetica,Arial,'Liberation Sans',{KOREAN_FONT}"
DASH = (5, 4)


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> Area:
        return cls(x - width / 2, y - height / 2, width, height)

    @classmethod
    def holding(cls, points: Sequence[Point]) -> Area:
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2

    def grown(self, margin: float) -> Area:
        across, down = max(self.width + 2 * margin, 0), max(self.height + 2 * margin, 0)
        return Area.around(*self.centre, across, down)

    def moved(self, right: float, down: float) -> Area:
        return self._replace(left=self.left + right, top=self.top + down)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.left + self.width and self.top <= y <= self.top + self.height


class Style(NamedTuple):
    fill: str | None = None
    stroke: str | None = None
    weight: float = 1
    dashed: bool = False
    opacity: float = 1


class Rect(NamedTuple):
    area: Area
    radius: float
    style: Style


class Disc(NamedTuple):
    x: float
    y: float
    radius: float
    style: Style


class Polygon(NamedTuple):
    points: tuple[Point, ...]
    style: Style


class Stroke(NamedTuple):
    points: tuple[Point, ...]
    style: Style


class Words(NamedTuple):
    """One line of text, with `y` at the middle of its capitals."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    align: str = "centre"
    bold: bool = False

    @property
    def baseline(self) -> float:
        return self.y + self.size * 0.35


class Bitmap(NamedTuple):
    """An image, stretched over an area."""

    area: Area
    artwork: Artwork


Shape = Rect | Disc | Polygon | Stroke | Words | Bitmap


def arrow(points: Sequence[Point], colour: str, weight: float, dashed: bool = False) -> tuple[Stroke, Polygon]:
    """A line through `points` with a head at the last."""
    (x0, y0), (x, y) = points[-2:]
    length = math.hypot(x - x0, y - y0) or 1
    dx, dy = (x - x0) / length, (y - y0) / length
    head = min(4 + 2.2 * weight, length)
    neck_x, neck_y, wing = x - dx * head, y - dy * head, head * 0.58
    shaft = Stroke((*points[:-1], (neck_x, neck_y)), Style(None, colour, weight, dashed))
    wings = (neck_x - dy * wing, neck_y + dx * wing), (neck_x + dy * wing, neck_y - dx * wing)
    return shaft, Polygon(((x, y), *wings), Style(colour))
