"""Laying things out in rows, for the default picture."""

from __future__ import annotations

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


def flow(blocks: Sequence[Block], width: float, gap: float) -> Block:
    """Blocks in rows, as words in a paragraph."""
    placed, x, y, bottom, right = [], 0.0, 0.0, 0.0, 0.0
    for block in blocks:
        if x and x + block.width > width + 0.5:
            x, y = 0, bottom + min(gap, 10)
        if too_tall := y + block.height > _MOST_HEIGHT:
            block = words(_("… and more than fits here"), width)
        placed.append((block, x, y))
        right, bottom = max(right, x + block.width), max(bottom, y + block.height)
        x += block.width + gap
        if too_tall:
            break
    return Block(right, bottom, lambda x, y: [piece for each, dx, dy in placed for piece in each.draw(x + dx, y + dy)])


def words(text: str, width: float, size: float = 14, colour: str = "ink", bold: bool = False) -> Block:
    lines = wrap(text if len(text) <= _MOST_LETTERS else text[:_MOST_LETTERS] + "…", width, size, bold) or [""]
    return Block(
        max(text_width(line, size, bold) for line in lines),
        len(lines) * size * LEADING,
        lambda x, y: [Text(x, y + size * LEADING / 2, "\n".join(lines), size=size, colour=colour, bold=bold)],
    )


def captioned(caption: str, body: Block, width: float) -> Block:
    head = words(caption, width, 11, "muted")
    drop = head.height + 4
    return Block(
        max(head.width, body.width), drop + body.height, lambda x, y: [*head.draw(x, y), *body.draw(x, y + drop)]
    )
