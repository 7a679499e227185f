"""Laying things out in rows, for the default picture."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from workbench.messages import _
from workbench.picture.basics import Text
from workbench.picture.piece import Piece
from workbench.picture.text import LEADING, text_width, wrap

_MOST_HEIGHT = 9_000
_MOST_LETTERS = 600


class Block(NamedTuple):
    """Something measured, which can then be drawn with its top left corner anywhere."""

    width: float
    height: float
    draw: Callable[[float, float], Iterable[Piece]]


def centred(width: float, height: float, make: Callable[[float, float], Piece]) -> Block:
    return Block(width, height, lambda left, top: [make(left + width / 2, top + height / 2)])


def _joined(placed: Sequence[tuple[Block, float, float]]) -> Block:
    return Block(
        max((left + block.width for block, left, _ in placed), default=0),
        max((top + block.height for block, _, top in placed), default=0),
        lambda x, y: [piece for block, left, top in placed for piece in block.draw(x + left, y + top)],
    )


def flow(blocks: Sequence[Block], width: float, gap: float) -> Block:
    """Blocks in rows, as words in a paragraph."""
    placed: list[tuple[Block, float, float]] = []
    x = y = bottom = 0.0
    for block in blocks:
        if x and x + block.width > width + 0.5:
            x, y = 0, bottom + min(gap, 10)
        if y + block.height > _MOST_HEIGHT:
            return _joined([*placed, (words(_("… and more than fits here"), width), x, y)])
        placed.append((block, x, y))
        x, bottom = x + block.width + gap, max(bottom, y + block.height)
    return _joined(placed)


def words(text: str, width: float, size: float = 14, colour: str = "ink", bold: bool = False) -> Block:
    lines = wrap(text if len(text) <= _MOST_LETTERS else text[:_MOST_LETTERS] + "…", width, size, bold) or [""]
    return Block(
        max(text_width(line, size, bold) for line in lines),
        len(lines) * size * LEADING,
        lambda x, y: [Text(x, y + size * LEADING / 2, "\n".join(lines), size=size, colour=colour, bold=bold)],
    )


def column(blocks: Sequence[Block], gap: float) -> Block:
    tops = itertools.accumulate((block.height + gap for block in blocks), initial=0.0)
    return _joined([(block, 0, top) for block, top in zip(blocks, tops, strict=False)])


def captioned(caption: str, body: Block, width: float) -> Block:
    return column([words(caption, width, 11, "muted"), body], 4)
