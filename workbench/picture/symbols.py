"""Symbols as outlines, not glyphs, so that they look the same whatever fonts a reader has."""

from __future__ import annotations

import math
from collections.abc import Iterator

from workbench.picture.shapes import Disc, Point, Polygon, Shape, Style
from workbench.picture.theme import symbol_of


def _arc(x: float, y: float, radius: float, start: float, stop: float) -> list[Point]:
    """Points on a circle, with angles in degrees clockwise from the top."""
    steps = max(2, round(abs(stop - start) / 22))
    angles = (math.radians(start + (stop - start) * step / steps) for step in range(steps + 1))
    return [(x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle in angles]


def _star(points: int, inner: float) -> list[Point]:
    spokes = ((math.pi * spoke / points, inner if spoke % 2 else 1.08) for spoke in range(2 * points))
    return [(reach * math.sin(angle), -reach * math.cos(angle)) for angle, reach in spokes]


def _mirrored(*right: Point) -> list[Point]:
    """A whole outline from its right half, listed from the top."""
    return [*right, *((-x, y) for x, y in reversed(right) if x)]


_PLUS = _mirrored((0.3, -0.95), (0.3, -0.3), (0.95, -0.3), (0.95, 0.3), (0.3, 0.3), (0.3, 0.95))
_STEM = ((0.1, 0.4), (0.3, 1.0))

SYMBOLS: dict[str, list[Point]] = {
    "triangle": _mirrored((0, -0.98), (0.95, 0.7)),
    "square": _mirrored((0.72, -0.72), (0.72, 0.72)),
    "diamond": _mirrored((0, -1), (0.78, 0), (0, 1)),
    "hexagon": _star(6, 0.935)[::2],
    "star": _star(5, 0.48),
    "sun": _star(10, 0.66),
    "circle": _arc(0, 0, 0.85, 0, 360),
    "ring": _arc(0, 0, 0.95, 0, 360) + _arc(0, 0, 0.56, 360, 0),
    "plus": _PLUS,
    "cross": [((x - y) * 0.78, (x + y) * 0.78) for x, y in _PLUS],
    "drop": [(0, -1.05), *_arc(0, 0.3, 0.68, 60, 300)],
    "moon": _arc(0, 0, 0.95, 100, 350) + _arc(0.4, -0.4, 0.78, 312, 138),
    "bolt": [(0.35, -1), (0.12, -0.2), (0.7, -0.2), (-0.35, 1), (-0.12, 0.2), (-0.7, 0.2)],
    "heart": _mirrored(*_arc(0.47, -0.4, 0.5, -70, 130), (0, 0.95)),
    "spade": _mirrored((0, -1), *_arc(0.45, 0.2, 0.44, 45, 235), *_STEM),
    "club": _mirrored(*_arc(0, -0.53, 0.43, 0, 145), *_arc(0.5, 0.2, 0.43, -35, 245), *_STEM),
    "crown": _mirrored((0, -0.85), (0.42, 0), (1, -0.6), (0.75, 0.75)),
    "shield": _mirrored((0, -1), (0.82, -0.68), (0.78, 0.12), (0.5, 0.62), (0, 1)),
    "sword": _mirrored((0, -1.1), (0.22, -0.8), (0.22, 0.3), (0.55, 0.3), (0.55, 0.55), (0.13, 0.55), (0.13, 1.05)),
    "flask": _mirrored((0.38, -1), (0.38, -0.8), (0.24, -0.8), (0.24, -0.3), (0.88, 0.75), (0.74, 0.95)),
    "house": _mirrored((0, -0.95), (1, 0), (0.68, 0), (0.68, 0.85), (0.2, 0.85), (0.2, 0.25)),
    "key": [
        *_arc(-0.5, 0, 0.5, 110, 430),
        *[(1, -0.17), (1, 0.6), (0.7, 0.6), (0.7, 0.17), (0.55, 0.17), (0.55, 0.5), (0.3, 0.5), (0.3, 0.17)],
    ],
    "tick": [(-0.95, 0.1), (-0.6, -0.25), (-0.28, 0.1), (0.62, -0.8), (0.97, -0.45), (-0.28, 0.8)],
}


def outline(name: str, x: float, y: float, size: float, colour: str) -> Polygon:
    return Polygon(tuple((x + dx * size / 2, y + dy * size / 2) for dx, dy in SYMBOLS[name]), Style(colour))


def chosen(symbol: str | None, colour: str) -> str:
    """The symbol that a piece bears: its colour's own unless it names one."""
    return symbol_of(colour) if symbol is None else symbol


def badge(name: str, x: float, y: float, size: float) -> Iterator[Shape]:
    """A symbol on a small disc, for pieces whose face is taken."""
    if name:
        yield Disc(x, y, size / 2, Style("paper", "on_paper", 0.8))
        yield outline(name, x, y, size * 0.66, "on_paper")
