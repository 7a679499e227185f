"""Any scene, laid out again for a phone so that all its lettering can be read.

A group of pieces is kept as it is if it can be read at the width that there is, perhaps with larger letters. Otherwise
it is cut along its widest gaps (an XY-cut), and the parts flow down the screen as words do.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from workbench.picture.basics import Box, Button, Panel, Text
from workbench.picture.cards import Card, Pile, PlayingCard
from workbench.picture.flowchart import Flowchart
from workbench.picture.marks import Mark, Pointer
from workbench.picture.outlines import Label, Outline, collide, encloses, has_room, labels, overlap, union
from workbench.picture.piece import Piece
from workbench.picture.scene import MOST_SHAPES, Scene
from workbench.picture.shapes import Area, Bitmap, Disc, Point, Rect, Shape, Words

WIDTH = 380  # what a screen of 390 pixels leaves for a board
LEAST_SIZE = 11
_MARGIN, _GAP, _PADDING, _HEADING = 3, 5, 7, 26
_UNNOTICED = 1.07  # lettering may always grow by this much
_ON_A_CARD = 1.15  # and by this much among a card's symbols, if there is room
_AT_A_TABLE = 1.35
_MOST_COMPARED = 600  # lines of text that are checked against each other

Group = tuple[Outline, ...]


class Placed(NamedTuple):
    """A piece, scaled and then moved."""

    piece: Piece
    right: float = 0
    down: float = 0
    scale: float = 1
    least_size: float = 0  # in the piece's own units, if any of its lettering is smaller
    omitted: frozenset[int] = frozenset()  # lines of its text, by number, for which there is no room at that size

    def point(self, x: float, y: float) -> Point:
        return x * self.scale + self.right, y * self.scale + self.down

    def area(self, area: Area) -> Area:
        return Area(*self.point(area.left, area.top), area.width * self.scale, area.height * self.scale)

    def shapes(self) -> Iterator[Shape]:
        for shape in relettered(list(self.piece.shapes()), self.least_size, self.omitted):
            changes: dict[str, Any] = {
                name: getattr(shape, name) * self.scale for name in ("size", "radius") if name in shape._fields
            }
            if isinstance(shape, Words | Disc):
                changes["x"], changes["y"] = self.point(shape.x, shape.y)
            elif isinstance(shape, Rect | Bitmap):
                changes["area"] = self.area(shape.area)
            else:
                changes["points"] = tuple(self.point(*point) for point in shape.points)
            yield shape._replace(**changes)


class Layout(NamedTuple):
    width: float
    height: float
    placed: dict[Outline, Placed]

    def moved(self, right: float, down: float) -> dict[Outline, Placed]:
        return {key: Placed(it[0], it[1] + right, it[2] + down, *it[3:]) for key, it in self.placed.items()}


def relettered(shapes: Sequence[Shape], least_size: float, omitted: frozenset[int]) -> Iterator[Shape]:
    number = -1
    for shape in shapes:
        if not isinstance(shape, Words):
            yield shape
        elif not shape.text.strip() or (number := number + 1) not in omitted:
            yield shape._replace(size=max(shape.size, least_size))


class Reflow:
    """One for all the steps of a replay, which have most of their groups in common."""

    def __init__(self) -> None:
        self._outlines: dict[Piece, Outline | None] = {}
        self._layouts: dict[tuple[Group, float, float], Layout] = {}

    def is_legible(self, scene: Scene) -> bool:
        least = min((outline.least_size for outline in self._group(scene)), default=math.inf)
        return least * min(WIDTH / scene.width, 1) >= LEAST_SIZE

    def __call__(self, scene: Scene) -> tuple[int, list[Placed]]:
        """The height, and the pieces from the bottom up."""
        if not (group := self._group(scene)):
            return 2 * _MARGIN, []
        layout = _stacked([self._layout(part, WIDTH - 2 * _MARGIN) for part in _with_charts_last(group) if part])
        placed = layout.moved((WIDTH - layout.width) / 2, _MARGIN)
        pieces = [
            _remarked(piece, placed) if isinstance(piece, Mark | Pointer) else placed[outline]
            for piece in scene.stack()
            if (outline := self._outline(piece))
        ]
        return math.ceil(layout.height) + 2 * _MARGIN, pieces

    def _outline(self, piece: Piece) -> Outline | None:
        if piece not in self._outlines:
            shapes = list(islice(piece.shapes(), MOST_SHAPES))
            drawn = [shape for shape in shapes if not isinstance(shape, Words) or shape.text.strip()]
            self._outlines[piece] = Outline(piece, drawn) if drawn else None
        return self._outlines[piece]

    def _group(self, scene: Scene) -> Group:
        return tuple(dict.fromkeys(filter(None, map(self._outline, scene.pieces))))

    def _layout(self, group: Group, width: float, scale: float = 1) -> Layout:
        """`scale` is the one to use if there is room, unless the lettering needs more."""
        if (key := (group, width, scale)) not in self._layouts:
            self._layouts[key] = self._laid_out(group, width, scale)
        return self._layouts[key]

    def _laid_out(self, group: Group, width: float, scale: float) -> Layout:
        fitting, wanted = width / max(_area(group).width, 1), _scale_for(group)
        if wanted <= fitting:
            return _whole(group, min(fitting, max(wanted, scale)))
        if _can_grow(group, fitting):
            return _whole(group, fitting)
        first = group[0].piece
        if len(group) == 1 and isinstance(first, Text):
            return self._wrapped(group[0], first, width)
        if isinstance(first, Box | Panel) and encloses(first.area, _area(group), 4):
            return self._framed(group, first, width)
        rows = _cut(group, across=False)
        if len(rows) > 1 and not _is_lattice(group):
            return _stacked([self._layout(row, width) for row in rows])
        columns = _cut(group, across=True) if len(rows) == 1 else []
        if len(columns := columns if len(columns) != 1 else _fanned(group)) > 1:
            return self._flowed(columns, width)
        return _whole(group, fitting, crowded=True)

    def _flowed(self, columns: Sequence[Group], width: float) -> Layout:
        """Things of one height, such as the cards of a hand, stay of one size."""
        heights = [round(_area(column).height / 6) for column in columns]
        scales = dict.fromkeys(heights, 0.9)
        for height, column in zip(heights, columns, strict=True):
            scales[height] = max(scales[height], _scale_for(column))
        lines: list[list[Layout]] = [[]]
        for height, column in zip(heights, columns, strict=True):
            layout = self._layout(column, width, scales[height])
            if lines[-1] and sum(other.width + _GAP for other in lines[-1]) + layout.width > width:
                lines.append([])
            lines[-1].append(layout)
        return _stacked(list(map(_side_by_side, lines)))

    def _framed(self, group: Group, frame: Box | Panel, width: float) -> Layout:
        """A panel or box takes the shape of what is in it."""
        inside = self._layout(group[1:], width - 2 * _PADDING) if group[1:] else Layout(0, 0, {})
        top = _HEADING + 2 if isinstance(frame, Panel) else _PADDING
        height = min(top + inside.height + _PADDING, 20_000)
        resized = dataclasses.replace(frame, left=0, top=0, width=width, height=height)
        placed = inside.moved((width - inside.width) / 2, top)
        return Layout(width, height, {group[0]: Placed(resized, least_size=LEAST_SIZE), **placed})

    def _wrapped(self, outline: Outline, text: Text, width: float) -> Layout:
        size = min(max(text.size, LEAST_SIZE), 20)
        wrapped = self._outline(dataclasses.replace(text, size=size, width=width, lines=1000)) or outline
        layout = _whole((wrapped,), min(1, width / max(wrapped.area.width, 1)))
        return layout._replace(placed={outline: layout.placed[wrapped]})


def _area(group: Group) -> Area:
    return union(outline.area for outline in group)


def _scale_for(group: Group) -> float:
    """The least at which it can be read."""
    least = min(outline.least_size for outline in group)
    return math.ceil(LEAST_SIZE / least / _UNNOTICED * 50) / 50


def _can_grow(group: Group, scale: float) -> bool:
    size = LEAST_SIZE / scale
    cards = [outline.least_size for outline in group if isinstance(outline.piece, Card | PlayingCard)]
    most = _ON_A_CARD * min(cards, default=math.inf)
    if any(isinstance(outline.piece, Panel | Pile | Button) for outline in group):  # then it is no map, and can be cut
        most = min(most, _AT_A_TABLE * min(outline.least_size for outline in group))
    return size <= most and sum(len(outline.words) for outline in group) <= _MOST_COMPARED and has_room(group, size)


def _with_charts_last(group: Group) -> tuple[Group, Group]:
    """A flowchart beside the table would otherwise come between its rows."""
    charts = [outline.area for outline in group if isinstance(outline.piece, Flowchart)]
    bands = charts + [it.area for it in group if any(overlap(it.area, chart) for chart in charts)]
    aside = tuple(it for it in group if any(encloses(band, it.area) for band in bands))
    return tuple(it for it in group if it not in aside), aside


def _whole(group: Group, scale: float, crowded: bool = False) -> Layout:
    """In one piece. Where it is `crowded`, a line of text that would lie on an earlier one is left out."""
    scale = max(math.floor(scale * 100 + 1e-6), 1) / 100
    size = math.ceil(LEAST_SIZE / scale * 10) / 10
    grown = labels(group, size)
    kept: list[Label] = []
    for label in grown if crowded else ():
        if len(kept) < _MOST_COMPARED and not any(collide(label, other) for other in kept):
            kept.append(label)
    shown = {(label.owner, label.words) for label in kept}
    area = union([_area(group), *(label.area for label in (kept if crowded else grown))])
    if area.width * scale > WIDTH and area.width < 1.5 * _area(group).width and scale > 0.05:
        return _whole(group, scale - 0.01, crowded=True)  # lettering at the edge has grown out of the screen

    def place(outline: Outline) -> Placed:
        omitted = frozenset(n for n, words in enumerate(outline.words) if crowded and (outline, words) not in shown)
        least = size if outline.least_size < size else 0
        return Placed(outline.piece, -area.left * scale, -area.top * scale, scale, least, omitted)

    return Layout(area.width * scale, area.height * scale, {outline: place(outline) for outline in group})


def _bands(group: Group, across: bool) -> list[tuple[float, list[Outline]]]:
    """The runs of pieces between gaps, each with the gap before it."""
    start, extent = (0, 2) if across else (1, 3)
    bands: list[tuple[float, list[Outline]]] = []
    reach = -math.inf
    for outline in sorted(group, key=lambda outline: outline.area[start]):
        if (gap := outline.area[start] - reach) > 0:
            bands.append((gap, []))
        bands[-1][1].append(outline)
        reach = max(reach, outline.area[start] + outline.area[extent])
    return bands


def _cut(group: Group, across: bool) -> list[Group]:
    """Only at the wider gaps, so that a label stays with its thing for as long as it can."""
    bands = _bands(group, across)
    widest = max((gap for gap, _ in bands[1:]), default=0)
    parts: list[set[Outline]] = []
    for gap, band in bands:
        if gap >= min(widest / 2, widest - 2):
            parts.append(set())
        parts[-1].update(band)
    return [tuple(outline for outline in group if outline in part) for part in parts]


def _is_lattice(group: Group) -> bool:
    """Squares in rows and columns are a board, which must keep its shape."""
    rows, columns = (_bands(group, across) for across in (False, True))
    heights = sorted(_area(tuple(row)).height for _, row in rows)
    is_even = heights[len(heights) // 3] > 0.85 * heights[-1]
    is_cards = any(isinstance(outline.piece, Card) for outline in group)
    return min(len(rows), len(columns)) >= 3 and is_even and not is_cards


def _fanned(group: Group) -> list[Group]:
    """Cards that overlap in a row, each with what lies on it. Anything else that has no gap cannot be parted."""
    cards: list[list[Outline]] = []
    for outline in group:
        if isinstance(outline.piece, Card | PlayingCard):
            cards.append([outline])
        elif under := next((card for card in reversed(cards) if encloses(card[0].area, outline.area, 8)), None):
            under.append(outline)
        else:
            return []
    return sorted(map(tuple, cards), key=lambda card: card[0].area.left)


def _stacked(layouts: Sequence[Layout]) -> Layout:
    width, down, placed = max(layout.width for layout in layouts), 0.0, dict[Outline, Placed]()
    for layout in layouts:
        placed |= layout.moved((width - layout.width) / 2, down)
        down += layout.height + _GAP
    return Layout(width, down - _GAP, placed)


def _side_by_side(layouts: Sequence[Layout]) -> Layout:
    height, right, placed = max(layout.height for layout in layouts), 0.0, dict[Outline, Placed]()
    for layout in layouts:
        placed |= layout.moved(right, (height - layout.height) / 2)
        right += layout.width + _GAP
    return Layout(right - _GAP, height, placed)


def _remarked(mark: Mark | Pointer, placed: dict[Outline, Placed]) -> Placed:
    """A ring or an arrow follows the pieces that it points at."""

    def carried(area: Area) -> Area:
        x, y = area.centre

        def remoteness(outline: Outline) -> tuple[bool, float, float]:
            left, top, width, height = outline.area
            distance = math.hypot(max(left - x, 0, x - left - width), max(top - y, 0, y - top - height))
            is_stretched = placed[outline].piece is not outline.piece
            is_exact = is_stretched and area.width * area.height > width * height / 2
            return is_stretched and not is_exact, distance, 0 if is_exact else width * height

        nearest = min(placed, key=remoteness)
        place = placed[nearest]
        return place.area(area if place.piece is nearest.piece else place.piece.area)

    if isinstance(mark, Mark):
        return Placed(Mark(*carried(mark.area), mark.meaning))
    start, end = (carried(Area(*point, 0, 0)).centre for point in (mark.start, mark.end))
    return Placed(Pointer(start, end, mark.meaning))
