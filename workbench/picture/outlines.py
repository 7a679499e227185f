"""What a piece covers once it is drawn, and whether its lettering has room to grow."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from workbench.picture.piece import Piece
from workbench.picture.shapes import Area, Bitmap, Disc, Polygon, Rect, Shape, Words
from workbench.picture.text import text_width

_INK = 0.86  # the height that a line of letters covers, as a share of their size


class Outline:
    """Equal pieces share one, so it is compared by identity."""

    def __init__(self, piece: Piece, shapes: Sequence[Shape]) -> None:
        self.piece = piece
        self.words = [shape for shape in shapes if isinstance(shape, Words) and shape.text.strip()]
        self.surfaces = [area_of(shape) for shape in shapes if isinstance(shape, Rect | Disc | Polygon)]
        self.area = union([*(area_of(it) for it in shapes if not isinstance(it, Words)), *map(area_of, self.words)])
        self.least_size = min((words.size for words in self.words), default=float("inf"))


class Label(NamedTuple):
    owner: Outline
    words: Words
    area: Area  # once it has grown


def area_of(shape: Shape) -> Area:
    if isinstance(shape, Words):
        width = text_width(shape.text, shape.size, shape.bold)
        left = shape.x - width * {"left": 0, "centre": 0.5, "right": 1}[shape.align]
        return Area(left, shape.y - shape.size * _INK / 2, width, shape.size * _INK)
    if isinstance(shape, Disc):
        return Area.around(shape.x, shape.y, 2 * shape.radius, 2 * shape.radius)
    return shape.area if isinstance(shape, Rect | Bitmap) else Area.holding(shape.points)


def union(areas: Iterable[Area]) -> Area:
    corners = [point for it in areas for point in ((it.left, it.top), (it.left + it.width, it.top + it.height))]
    return Area.holding(corners or [(0, 0)])


def encloses(outer: Area, inner: Area, slack: float = 1) -> bool:
    return (
        outer.left - slack <= inner.left
        and outer.top - slack <= inner.top
        and inner.left + inner.width <= outer.left + outer.width + slack
        and inner.top + inner.height <= outer.top + outer.height + slack
    )


def overlap(one: Area, other: Area) -> bool:
    return (
        one.left < other.left + other.width
        and other.left < one.left + one.width
        and one.top < other.top + other.height
        and other.top < one.top + one.height
    )


def labels(outlines: Sequence[Outline], size: float) -> list[Label]:
    """Every line of text, as it would lie if none were smaller than `size`."""
    return [
        Label(outline, words, area_of(words._replace(size=max(words.size, size))))
        for outline in outlines
        for words in outline.words
    ]


def has_room(outlines: Sequence[Outline], size: float) -> bool:
    """Whether all lettering can grow to `size` and stay on what it is written on, clear of all else."""
    grown = labels(outlines, size)
    surfaces = [area for outline in outlines for area in outline.surfaces]
    for label in (label for label in grown if label.words.size < size):
        was = area_of(label.words)
        if any(other is not label and collide(label, other) for other in grown):
            return False
        for surface in (surface for surface in surfaces if overlap(surface, label.area)):
            if not overlap(surface, was.grown(1)) or (encloses(surface, was) and not encloses(surface, label.area)):
                return False
    return True


def collide(one: Label, other: Label) -> bool:
    """Lettering that the designer has already covered or stacked does not count."""
    return overlap(one.area, other.area) and not overlap(area_of(one.words), area_of(other.words))
