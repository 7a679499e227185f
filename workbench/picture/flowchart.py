"""A flowchart of steps in columns, with one lit."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace

from workbench.errors import WorkbenchError, suggest
from workbench.picture.piece import MOST_ITEMS, Coordinate, Piece, Size
from workbench.picture.shapes import Area, Point, Rect, Shape, Style, Words, arrow
from workbench.picture.text import block

_HEADING = 20


@dataclass(frozen=True)
class Flowchart(Piece):
    """Each column lists its nodes from the top. `labels` pairs a node with the text that it shows."""

    left: Coordinate
    top: Coordinate
    columns: Sequence[Sequence[str]]
    arrows: Sequence[tuple[str, str]] = ()
    _: KW_ONLY
    lit: str | None = None
    headings: Sequence[str] = ()
    labels: Sequence[tuple[str, str]] = ()
    node_width: Size = 104
    node_height: Size = 22
    column_gap: Size = 32
    row_gap: Size = 12

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < sum(map(len, self.columns)) <= MOST_ITEMS:
            raise WorkbenchError(f"A Flowchart needs from 1 to {MOST_ITEMS:,} nodes.")
        nodes = self._nodes()
        for name in (*(end for ends in self.arrows for end in ends), *([self.lit] if self.lit else [])):
            if name not in nodes:
                raise WorkbenchError(f"The Flowchart has no node {name!r}. {suggest(name, nodes)}")

    def _nodes(self) -> dict[str, Area]:
        first = Area(self.left, self.top + (_HEADING if self.headings else 0), self.node_width, self.node_height)
        return {
            name: first.moved(column * (self.node_width + self.column_gap), row * (self.node_height + self.row_gap))
            for column, names in enumerate(self.columns)
            for row, name in enumerate(names)
        }

    @property
    def area(self) -> Area:
        nodes = self._nodes().values()
        right, bottom = max(node.left for node in nodes), max(node.top for node in nodes)
        return Area(self.left, self.top, right + self.node_width - self.left, bottom + self.node_height - self.top)

    def spots(self) -> Iterator[tuple[str, Area]]:
        return ((f"{self.spot} {name}", area) for name, area in self._nodes().items() if self.spot)

    def _route(self, start: Area, end: Area) -> list[Point]:
        (x0, y0), (x1, y1) = start.centre, end.centre
        half, lane, rise = self.node_width / 2, min(self.column_gap * 0.38, 13), self.node_height / 2
        if x0 != x1:
            side = 1 if x1 > x0 else -1
            turn = x1 - side * (half + lane)
            if abs(x1 - x0) < 1.5 * (self.node_width + self.column_gap):
                return [(x0 + side * half, y0), (turn, y0), (turn, y1), (x1 - side * half, y1)]
            below = y0 + rise + self.row_gap / 2  # pass the columns between along the gap under this row
            leave = x0 + side * half / 2
            return [(leave, y0 + rise), (leave, below), (turn, below), (turn, y1), (x1 - side * half, y1)]
        if abs(y1 - y0 - self.node_height - self.row_gap) < 0.5:
            return [(x0, y0 + rise), (x1, y1 - rise)]
        side = -1 if y1 > y0 else 1  # skips go down the left, and loops back up the right
        y0, y1 = y0 + rise / 2, y1 - rise / 2
        near, far = x0 + side * half, x0 + side * (half + lane)
        return [(near, y0), (far, y0), (far, y1), (near, y1)]

    def reworded(self, words: Callable[[str], str]) -> Piece:
        labels = {node: node for column in self.columns for node in column} | dict(self.labels)
        reworded = {node: words(label) for node, label in labels.items()}, tuple(map(words, self.headings))
        if reworded == (labels, tuple(self.headings)):
            return self
        return replace(self, labels=tuple(reworded[0].items()), headings=reworded[1])

    def shapes(self) -> Iterator[Shape]:
        nodes, labels = self._nodes(), dict(self.labels)
        for column, heading in enumerate(self.headings):
            x = self.left + column * (self.node_width + self.column_gap) + self.node_width / 2
            yield from block(Words(x, self.top + 8, heading, 11, "muted", bold=True), self.node_width + 16)
        for start, end in self.arrows:
            yield from arrow(self._route(nodes[start], nodes[end]), "line", 1.2)
        for name, area in nodes.items():
            lit = name == self.lit
            yield Rect(area.grown(1.5 * lit), 6, Style("accent") if lit else Style("panel", "line"))
            label = Words(*area.centre, labels.get(name, name), 11, "panel" if lit else "ink", bold=lit)
            yield from block(label, area.width - 6, area.height)
