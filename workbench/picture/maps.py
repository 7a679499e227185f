"""Draws the boards of the rules: squares, hexes, networks and mosaics. Boards of one shape lie over each other."""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from workbench.engine.components import Component, Form
from workbench.interrupts import uninterrupted
from workbench.messages import _
from workbench.picture.basics import Box, Circle, Line, Polygon, Region, Text
from workbench.picture.blocks import Block, words
from workbench.picture.boards import Grid
from workbench.picture.colour_words import colour_named
from workbench.picture.looks import Figure, Look, colour_of, counter, figures, is_ground, look_of, on_square
from workbench.picture.piece import Piece
from workbench.picture.shapes import Area, Point
from workbench.rules.boards import ORTHOGONAL, Cell
from workbench.rules.hex_boards import HEX_WAYS, Corner, corners_of, edges_of
from workbench.rules.networks import Network
from workbench.rules.records import Record, field_values

_TALLEST, _MOST_PLACES = 440, 1600
_HALF = math.sqrt(3) / 2  # of the width of a hex whose sides are 1


class Map(NamedTuple):
    """What is to be drawn on one board. Each place gets the spot `prefix` plus its name."""

    layers: Sequence[tuple[Component, Mapping[Any, Any]]]
    standing: Mapping[Any, list[Figure]]  # read only when the block is drawn, by when all have been placed
    prefix: str = ""

    def looks(self, place: Any, *forms: Form) -> list[Look]:
        found = (
            look_of(part.places.get(place, part), items.get(place)) for part, items in self.layers if part.form in forms
        )
        return list(filter(None, found))

    def spot(self, place: Any, point: Point, size: float) -> Region:
        return Region(*Area.around(*point, size, size), spot=f"{self.prefix}{place}")


def by_shape(parts: Iterable[Component]) -> list[list[Component]]:
    """Boards that are drawn as one come together. Anything else is alone."""
    groups: dict[object, list[Component]] = {}
    for part in parts:
        groups.setdefault(_shape_of(part) if part.is_board else part, []).append(part)
    return list(groups.values())


def _shape_of(part: Component) -> object:
    if part.form in (Form.HEXES, Form.CORNERS, Form.EDGES):
        return part.size, part.declaration.outline, part.owner
    if part.form is Form.MOSAIC:
        return part.form, part.declaration.outline, part.owner
    return (part.declaration.network, part.owner) if part.declaration.network else part


def board_block(board: Map, width: float) -> Block:
    part = board.layers[0][0]
    if len(part.places) > _MOST_PLACES:
        return words(_("{count:,} places: too many to draw", count=len(part.places)), width, colour="muted")
    if part.form is Form.GRID:
        return squares(part.size, board, width)
    if part.form is Form.MOSAIC:
        return _mosaic(board, width)
    return _network(part.declaration.network, board, width) if part.declaration.network else _hexes(board, width)


def squares(size: Sequence[int], board: Map, width: float) -> Block:
    columns, rows = size
    if max(size) > 100 or columns * rows > _MOST_PLACES:
        return words(
            _("{columns} by {rows} cells: too many to draw", columns=columns, rows=rows), width, colour="muted"
        )
    side = max(min(64, (width - 22) / columns, 400 / rows), 4)

    def draw(left: float, top: float) -> Iterable[Piece]:
        yield (grid := Grid(left + 20, top + 2, columns, rows, cell=side, spot=board.prefix))
        for cell in (Cell(x, y) for y in range(rows) for x in range(columns)):
            look = next(iter(board.looks(cell, Form.GRID)), None)
            yield from on_square(*grid.at(cell.x, cell.y), look, side, board.standing.get(cell, []))

    return Block(columns * side + 22, rows * side + 22, draw)


def _fitted(points: Sequence[Point], width: float, most: float, margin: float, draw: Callable[..., Any]) -> Block:
    """Scales points to fit, by at most `most`. `draw` is given where each point then lies, and the scale."""
    left, top, across, down = Area.holding(points)
    scale = max(min(most, (width - 2 * margin) / (across or 1), (_TALLEST - 2 * margin) / (down or 1)), 1e-9)

    def placed(x: float, y: float) -> Any:
        return draw(
            lambda point: (x + margin + (point[0] - left) * scale, y + margin + (point[1] - top) * scale), scale
        )

    return Block(across * scale + 2 * margin, down * scale + 2 * margin, placed)


def _corner_point(corner: Corner) -> Point:
    return _HALF * corner.x, -1.5 * corner.y - 0.5 * ((corner.x - corner.y) % 2 == 0)


def _middle(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def _on_tile(outline: Sequence[Point], looks: list[Look], here: list[Figure], side: float) -> Iterator[Piece]:
    """The first word is the ground. `side` is about the tile's width."""
    (x, y), ground = _middle(outline), next(filter(is_ground, looks), None)
    tokens = [look for look in looks if look is not ground]
    yield Polygon(outline, fill=f"{ground.colour or 'paper'}_tint" if ground else "board", stroke="line")
    if ground:
        low = side * 0.26 * bool(tokens or here)
        yield Text(x, y + low, ground.text, size=min(12, side * 0.24), align="centre", width=max(side * 0.86, 1))
    size = side * (0.4 if ground else 0.66) / max(len(tokens) + bool(here), 1) ** 0.5
    across = [x + (place - (len(tokens) + bool(here) - 1) / 2) * size for place in range(len(tokens) + 1)]
    for look, at in zip(tokens, across, strict=False):
        yield counter(at, y - side * 0.07 * bool(ground), look, max(size, 1))
    yield from figures(across[-1], y - side * 0.07 * bool(ground), here, max(size / 0.76, 3), alone=True)


def _hexes(board: Map, width: float) -> Block:
    part, forms = board.layers[0][0], {part.form for part, _ in board.layers}
    cells = list(part.geometry.hexes())
    corners = {corner: _corner_point(corner) for cell in cells for corner in corners_of(cell)}

    def draw(at: Callable[[Point], Point], scale: float) -> Iterator[Piece]:
        for cell in cells:
            outline, side = [at(corners[corner]) for corner in corners_of(cell)], 2 * _HALF * scale
            yield from _on_tile(outline, board.looks(cell, Form.HEXES), board.standing.get(cell, []), side)
            yield board.spot(cell, _middle(outline), scale * (1.35 if forms == {Form.HEXES} else 0.95))
        for edge in dict.fromkeys(edge for cell in cells for edge in edges_of(cell)) if Form.EDGES in forms else ():
            ends = [at(corners[end]) for end in (edge.start, edge.end)]
            for look in board.looks(edge, Form.EDGES):
                yield Line(ends, colour=look.colour or "grey", weight=max(scale * 0.17, 2))
            yield board.spot(edge, _middle(ends), scale * 0.48)
        for corner, point in corners.items() if Form.CORNERS in forms else ():
            looks = board.looks(corner, Form.CORNERS)
            yield from (counter(*at(point), look, max(scale * 0.5, 4)) for look in looks[-1:])
            yield from figures(*at(point), board.standing.get(corner, []), max(scale * 0.6, 4), alone=True)
            yield board.spot(corner, at(point), scale * 0.48)

    return _fitted(list(corners.values()) or [(0, 0)], width, 50, 14, draw)


def _mosaic(board: Map, width: float) -> Block:
    part, tiles = board.layers[0]
    is_hexes = part.declaration.outline is not None
    beside = (cell.step(*way) for cell in tiles for way in (HEX_WAYS if is_hexes else ORTHOGONAL))
    cells = dict.fromkeys([*(cell for _, items in board.layers for cell in items), *beside]) or {Cell(0, 0): None}
    square = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
    outlines = {
        cell: [_corner_point(corner) for corner in corners_of(cell)]
        if is_hexes
        else [(cell.x + dx, dy - cell.y) for dx, dy in square]
        for cell in cells
    }

    def draw(at: Callable[[Point], Point], scale: float) -> Iterator[Piece]:
        side = scale * (2 * _HALF if is_hexes else 1)
        for cell, corners in outlines.items():
            outline, here = list(map(at, corners)), board.standing.get(cell, [])
            looks, (x, y) = board.looks(cell, Form.MOSAIC), _middle(outline)
            if cell not in tiles:
                yield Polygon(outline, fill=None, stroke="faint")
            elif sides := sides_of(tiles[cell], len(outline)):
                yield from sided_tile(outline, sides)
                yield from (counter(x, y, look, max(side * 0.45, 1)) for look in looks if look.owner is not None)
                yield from figures(x, y, here, max(side * 0.7, 3), alone=True)
            else:
                yield from _on_tile(outline, looks, here, side)
            yield board.spot(cell, (x, y), side * 0.8)

    return _fitted(
        [point for outline in outlines.values() for point in outline], width, 34 if is_hexes else 56, 2, draw
    )


def sides_of(tile: object, count: int) -> list[Enum]:
    """The members of one enum that a tile has for each of its sides, if it has just so many."""
    parts = field_values(tile) if isinstance(tile, Record) else (tile,)
    members = [
        each for part in parts for each in (part if isinstance(part, tuple) else (part,)) if isinstance(each, Enum)
    ]
    kinds = [kind for kind, number in Counter(map(type, members)).items() if number == count]
    return [member for member in members if kinds and type(member) is kinds[0]]


def sided_tile(outline: Sequence[Point], sides: Sequence[Enum]) -> Iterator[Piece]:
    """A square's outline starts at its top left, and a hex's at its lower left."""
    middle, first = _middle(outline), 2 * (len(outline) == 6)
    for number, side in enumerate(sides):
        ends = [outline[(first + number + step) % len(outline)] for step in (0, 1)]
        yield Polygon([middle, *ends], fill=colour_of(side) or "paper")
        x, y = _middle([middle, *ends])
        if (size := min(math.dist(*ends) * 0.26, 12)) >= 6:
            yield Text(x, y, side.name[0].upper(), size=size, on=colour_of(side) or "paper", align="centre")
    yield Polygon(outline, fill=None, stroke="ink")


@functools.lru_cache(maxsize=16)
def _points_of(graph: Network) -> dict[str, Point]:
    if graph.points:
        return dict(zip(graph.names, graph.points, strict=True))
    with uninterrupted():
        import networkx

    joined = networkx.Graph()
    joined.add_weighted_edges_from((route.start, route.end, math.sqrt(1 + route.length)) for route in graph.routes)
    known = dict(networkx.shortest_path_length(joined, weight="weight"))
    apart = 0.8 * max(length for lengths in known.values() for length in lengths.values())  # for separate islands
    lengths = {one: {other: known[one].get(other, apart) for other in joined} for one in joined}
    return {name: (float(x), float(y)) for name, (x, y) in networkx.kamada_kawai_layout(joined, lengths).items()}


def _network(graph: Network, board: Map, width: float) -> Block:
    points = _points_of(graph)
    size = 28 if len(points) <= 20 else 20

    def draw(at: Callable[[Point], Point], scale: float) -> Iterator[Piece]:
        beside = Counter(frozenset((route.start, route.end)) for route in graph.routes)
        drawn = Counter[frozenset[str]]()
        for route in graph.routes:
            pair = frozenset((route.start, route.end))
            (x0, y0), (x1, y1) = (at(points[name]) for name in sorted(pair))
            aside = 20 * (drawn[pair] - (beside[pair] - 1) / 2) / (math.hypot(x1 - x0, y1 - y0) or 1)
            drawn[pair] += 1
            x, y = (x0 + x1) / 2 - aside * (y1 - y0), (y0 + y1) / 2 + aside * (x1 - x0)
            look = next(iter(board.looks(route, Form.ROUTES)), None)
            paint = colour_named(route.label)
            colour = look.colour or "grey" if look else paint or "line"
            yield Line(
                [(x0, y0), (x, y), (x1, y1)], colour=colour, weight=6 if look else 2, dashed=bool(paint and not look)
            )
            if look:
                yield counter(x, y, look, 18)
            elif any(other.length != 1 for other in graph.routes):
                yield Box(x - 9, y - 9, 18, 18, fill="panel", stroke=paint or "line", radius=4)
                yield Text(x, y, str(route.length), size=11, align="centre")
            yield board.spot(route, (x, y), 20)
        for name, point in points.items():
            (x, y), looks = at(point), board.looks(name, Form.PLACES)
            yield Circle(x, y, size, fill="board", stroke="line", weight=1.5)
            for number, look in enumerate(looks):
                yield counter(x + size * (number - (len(looks) - 1) / 2), y, look, size)
            yield from figures(x + size * 0.7, y - size * 0.5, board.standing.get(name, []), size, alone=True)
            yield Text(x, y + size / 2 + 9, name[:40], size=11, bold=True, align="centre", width=76)
            yield board.spot(name, (x, y), size + 4)

    nearest = min((math.dist(points[route.start], points[route.end]) for route in graph.routes), default=1)
    return _fitted(list(points.values()), width, 130 / (nearest or 1), 40, draw)
