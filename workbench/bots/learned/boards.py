"""Patterns on a grid: what stands together, and what stands around the square of a move."""

from __future__ import annotations

from workbench.bots.learned.features import HALF, ONE, Features, add, digest_of
from workbench.bots.learned.schema import BITS, Board, Field, Schema
from workbench.engine.kernels import Words
from workbench.rules.chance import mix

BORDER = 2
_EDGE = 1


def square_at(board: Board, x: int, y: int) -> int:
    return (y + BORDER) * (board.width + 2 * BORDER) + x + BORDER


def square_of(board: Board, field: Field, bits: int) -> int:
    """Where a field lies; or for a word of a CellSet, where the lowest of these bits does."""
    index, width = field.square, board.width
    if field.value.parts[0].sort == BITS:
        width += 1
        while not bits & 1:
            index, bits = index + 1, bits >> 1
    return square_at(board, index % width, index // width)


def clear_boards(schema: Schema) -> None:
    for number in range(schema.board_count):
        board = schema.boards[number]
        for square in range((board.width + 2 * BORDER) * (board.height + 2 * BORDER)):
            board.squares[square] = _EDGE
        for y in range(board.height):
            for x in range(board.width):
                board.squares[square_at(board, x, y)] = 0


def lay_on(board: Board, field: Field, cells: Words) -> None:
    """Owners are not counted from the viewer here: on a board, each seat tends to have its own direction."""
    content, layer = digest_of(cells, field.at, field.width), field.family ^ (field.owner + 1) << 56
    while content:
        is_set = field.value.parts[0].sort == BITS
        board.squares[square_of(board, field, content)] ^= layer if is_set else mix(layer ^ content)
        content = content & content - 1 if is_set else 0


def add_blocks(features: Features, board: Board) -> None:
    """Each two by two block that has something on it."""
    squares, up = board.squares, board.width + 2 * BORDER
    for y in range(board.height - 1):
        for x in range(board.width - 1):
            at = square_at(board, x, y)
            block = _pattern(squares[at], squares[at + 1], squares[at + up], squares[at + up + 1])
            if block:
                add(features, board.name ^ block ^ at << 48, HALF)


def add_surroundings(features: Features, board: Board, at: int, context: int) -> None:
    """The four lines through a square and its four corners, wherever on the board it is."""
    squares, up = board.squares, board.width + 2 * BORDER
    for way in range(4):
        step = 1 if way == 0 else up + way - 2
        line = _pattern(squares[at - 2 * step], squares[at - step], squares[at + step], squares[at + 2 * step])
        add(features, context ^ line ^ way << 56, ONE)
        across, along = 1 if way & 1 else -1, up if way & 2 else -up
        corner = _pattern(squares[at], squares[at + across], squares[at + along], squares[at + across + along])
        add(features, context ^ corner ^ (way + 4) << 56, ONE)


def _pattern(first: int, second: int, third: int, fourth: int) -> int:
    low = (1 << 52) - 1
    return (first & low) + 7 * (second & low) + 61 * (third & low) + 509 * (fourth & low)
