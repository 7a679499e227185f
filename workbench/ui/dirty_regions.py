"""Which parts of a canvas a new scene changes. A step usually moves a few pieces of a few hundred."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from workbench.picture.piece import Piece
from workbench.picture.shapes import Area, Bitmap, Disc, Rect, Shape, Words
from workbench.picture.text import text_width

_MOST_PATCHES = 80


class Layer(NamedTuple):
    piece: Piece
    shapes: list[tuple[Shape, Area]]  # each with all that it may touch
    reach: Area

    @classmethod
    def of(cls, piece: Piece) -> Layer:
        shapes = [(shape, _reach(shape)) for shape in piece.shapes()]
        corners = [(area.left + area.width * far, area.top + area.height * far) for _, area in shapes for far in (0, 1)]
        return cls(piece, shapes, Area.holding(corners or [(0, 0)]))


def _reach(shape: Shape) -> Area:
    if isinstance(shape, Words):
        width = 1.4 * text_width(shape.text, shape.size, shape.bold)  # the reader's font may be wider than ours
        left = shape.x - width * {"left": 0, "centre": 0.5, "right": 1}[shape.align]
        return Area(left, shape.y, width, 0).grown(shape.size)
    if isinstance(shape, Bitmap):
        return shape.area.grown(2)
    margin = shape.style.weight / 2 + 2
    if isinstance(shape, Disc):
        return Area(shape.x, shape.y, 0, 0).grown(shape.radius + margin)
    return (shape.area if isinstance(shape, Rect) else Area.holding(shape.points)).grown(margin)


def patches(old: Sequence[Layer], new: Sequence[Layer]) -> list[Area] | None:
    """The areas to paint afresh, or None for the whole canvas."""
    kept = {id(layer) for layer in old} & {id(layer) for layer in new}
    if [id(layer) for layer in old if id(layer) in kept] != [id(layer) for layer in new if id(layer) in kept]:
        return None  # the same pieces lie in another order
    changed = [layer.reach for layer in (*old, *new) if id(layer) not in kept]
    return changed if kept and len(changed) <= _MOST_PATCHES else None


def touches(area: Area, others: Sequence[Area]) -> bool:
    left, top, right, bottom = area.left, area.top, area.left + area.width, area.top + area.height
    return any(x < right and left < x + width and y < bottom and top < y + height for x, y, width, height in others)
