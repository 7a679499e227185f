"""Where cards and boards go on the page. Lengths are in millimetres, from the top left."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from workbench.errors import WorkbenchError, brief, listing
from workbench.messages import _
from workbench.sharing.paper.typesetting import Paper

T = TypeVar("T")
Size = tuple[float, float]
Mark = tuple[float, float, float, float]  # from x and y, to x and y

CARD_SIZES: dict[str, Size] = {
    "poker": (63, 88),
    "bridge": (57, 89),
    "euro": (59, 92),
    "mini": (41, 63),
    "mini euro": (44, 68),
    "tarot": (70, 120),
    "square": (70, 70),
}
_SMALLEST = 20
_SIDE, _END = 10, 7  # margins. Three poker cards leave less at the ends of a Letter page
_BOARD_MARGIN = 10
_GAP, _MARK = 1, 3  # between a cut mark and the cards, and its length
_MOST_GROWTH = 1.6


def card_size_named(size: object, paper: Paper) -> Size:
    if isinstance(size, str) and (name := " ".join(size.casefold().replace("-", " ").split())) in CARD_SIZES:
        return CARD_SIZES[name]
    widest, tallest = int(paper.width - 2 * _SIDE), int(paper.height - 2 * _END)
    match size:
        case [int() | float() as width, int() | float() as height] if (
            _SMALLEST <= width <= widest and _SMALLEST <= height <= tallest
        ):
            return width, height
    raise WorkbenchError(
        _(
            "card_size cannot be {given}. Choose from {known}, or give a width and a height in millimetres, from "
            "({least}, {least}) to ({widest}, {tallest}).",
            given=brief(size),
            known=listing(CARD_SIZES),
            least=_SMALLEST,
            widest=widest,
            tallest=tallest,
        )
    )


class Sheet(NamedTuple):
    fronts: list[Size]
    backs: list[Size]  # behind each front, once the paper is turned over its long edge
    marks: list[Mark]


def sheets(things: Sequence[T], size: Size, paper: Paper) -> Iterator[tuple[Sequence[T], Sheet]]:
    """They touch, so that one cut parts two, and the block is centred, so that it is its own mirror image."""
    width, height = size
    across, down = int((paper.width - 2 * _SIDE) // width), int((paper.height - 2 * _END) // height)
    left, top = (paper.width - across * width) / 2, (paper.height - down * height) / 2
    for first in range(0, len(things), across * down):
        some = things[first : first + across * down]
        fronts = [(left + at % across * width, top + at // across * height) for at in range(len(some))]
        xs = [left + column * width for column in range(min(len(some), across) + 1)]
        ys = [top + row * height for row in range(math.ceil(len(some) / across) + 1)]
        yield some, Sheet(fronts, [(paper.width - x - width, y) for x, y in fronts], _cut_marks(xs, ys))


def _cut_marks(xs: Sequence[float], ys: Sequence[float]) -> list[Mark]:
    marks = [(x, y + way * _GAP, x, y + way * (_GAP + _MARK)) for x in xs for y, way in ((ys[0], -1), (ys[-1], 1))]
    return marks + [
        (x + way * _GAP, y, x + way * (_GAP + _MARK), y) for y in ys for x, way in ((xs[0], -1), (xs[-1], 1))
    ]


class Spread(NamedTuple):
    """A board over `across` by `down` pages, each of which holds an equal part."""

    scale: float
    across: int
    down: int
    is_landscape: bool


def spread(size: Size, scale: float, may_grow: bool, paper: Paper) -> Spread:
    """On the fewest pages that hold it at `scale`, and then as large as those allow."""
    options = []
    for is_landscape in False, True:
        room = [side - 2 * _BOARD_MARGIN for side in (paper[::-1] if is_landscape else paper)]
        across, down = (math.ceil(length * scale / most - 0.03) or 1 for length, most in zip(size, room, strict=True))
        fitted = min(across * room[0] / size[0], down * room[1] / size[1], scale * (_MOST_GROWTH if may_grow else 1))
        options.append(Spread(fitted, across, down, is_landscape))
    return min(options, key=lambda it: (it.across * it.down, -round(it.scale, 3)))


def board_marks(left: float, top: float, width: float, height: float) -> list[Mark]:
    return _cut_marks([left, left + width], [top, top + height])
