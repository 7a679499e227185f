"""Parts of a scene, cut out and pushed together."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from workbench.picture.boards import Grid
from workbench.picture.marks import Pointer
from workbench.picture.piece import Piece
from workbench.picture.scene import Scene
from workbench.picture.shapes import Area

P = TypeVar("P", bound=Piece)
_MARGIN = 10
_BACKDROP = 0.8  # of a scene. A piece that covers more lies behind everything, and joins nothing


def extent(piece: Piece) -> Area:
    """With the labels that a grid has outside its area."""
    area = piece.area
    if isinstance(piece, Grid) and piece.labels:
        return Area(area.left - 20, area.top - 2, area.width + 22, area.height + 22)
    return area


def size_of(area: Area) -> float:
    return area.width * area.height


def union(areas: Iterable[Area]) -> Area:
    corners = (((it.left, it.top), (it.left + it.width, it.top + it.height)) for it in areas)
    return Area.holding([corner for pair in corners for corner in pair])


def overlap(one: Area, other: Area) -> bool:
    whole = union((one, other))
    return whole.width < one.width + other.width and whole.height < one.height + other.height


def inside(inner: Area, outer: Area, slack: float = 1.5) -> bool:
    room = outer.grown(slack)
    return room.holds(inner.left, inner.top) and room.holds(inner.left + inner.width, inner.top + inner.height)


def merged(areas: Iterable[Area]) -> list[Area]:
    """With those that overlap made into one."""
    done: list[Area] = []
    for area in areas:
        while touching := [other for other in done if overlap(area, other)]:
            done, area = [other for other in done if other not in touching], union((area, *touching))
        done.append(area)
    return done


def moved(piece: P, right: float, down: float) -> P:
    fields: dict[str, Any] = {field.name: getattr(piece, field.name) for field in dataclasses.fields(piece)}
    changes: dict[str, Any] = {name: fields[name] + right for name in ("x", "left") if name in fields}
    changes |= {name: fields[name] + down for name in ("y", "top") if name in fields}
    changes |= {name: (fields[name][0] + right, fields[name][1] + down) for name in ("start", "end") if name in fields}
    if "points" in fields:
        changes["points"] = [(x + right, y + down) for x, y in fields["points"]]
    return dataclasses.replace(piece, **changes)


def surroundings(scenes: Sequence[Scene], areas: Iterable[Area]) -> list[Area]:
    """The areas, each grown to the whole of the board, panel or row that it is part of."""
    most = _BACKDROP * min(scene.width * scene.height for scene in scenes)
    given = list(areas)
    extents = {extent(piece).grown(1) for scene in scenes for piece in scene.pieces}
    if any(size_of(it) > most and overlap(it, area) for it in extents for area in given):
        return [Area(0, 0, max(scene.width for scene in scenes), max(scene.height for scene in scenes))]
    groups = merged([*sorted(extents, key=lambda it: (-size_of(it), it)), *given])
    return [group for group in groups if any(overlap(group, area) for area in given)]


def excerpt(scene: Scene, areas: Sequence[Area], top: float = 0) -> Scene:
    """What lies in the areas, without the empty bands between them, and with `top` units free above."""
    across, width = _closing([(it.left, it.width) for it in areas])
    down, height = _closing([(it.top, it.height) for it in areas])
    cut = Scene(width, height + top, scene.description)
    for piece in (*scene.pieces, *scene.marks):
        ends = [piece.start, piece.end] if isinstance(piece, Pointer) else [piece.area.centre]
        if all(any(area.holds(*end) for area in areas) for end in ends):
            shifted = [(across(x), down(y) + top) for x, y in ends]
            if isinstance(piece, Pointer):
                cut.add(Pointer(shifted[0], shifted[1], piece.meaning))
            else:
                cut.add(moved(piece, shifted[0][0] - ends[0][0], shifted[0][1] - ends[0][1]))
    return cut


def _closing(spans: Sequence[tuple[float, float]]) -> tuple[Callable[[float], float], float]:
    """Where each coordinate goes when the gaps between the spans are closed, and the length that is left."""
    bands = sorted(merged(Area(start - _MARGIN, 0, length + 2 * _MARGIN, 1) for start, length in spans))

    def closed(at: float) -> float:
        return sum(min(max(at - band.left, 0), band.width) for band in bands)

    return closed, sum(band.width for band in bands)
