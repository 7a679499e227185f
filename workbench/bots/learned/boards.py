"""Patterns on a board: what stands together, and what stands around the place of a move."""

from __future__ import annotations

from workbench.bots.learned.features import HALF, ONE, Features, add, add_value, digest_of, from_viewer, is_there, whose
from workbench.bots.learned.schema import BITS, SEAT, Board, Field, Schema
from workbench.engine.kernels import Words
from workbench.rules.chance import mix

BORDER = 2
_EDGE, _LINE, _OPEN = 1, 1 << 40, 2 << 40
_SHARED = 48  # the weight of one terrain among all that a seat has


def square_at(board: Board, x: int, y: int) -> int:
    return (y + BORDER) * (board.width + 2 * BORDER) + x + BORDER


def square_of(board: Board, field: Field, cells: Words, bits: int) -> int:
    """Where a field lies; or for a word of a CellSet, where the lowest of these bits does."""
    if field.cell_at:
        x, y = cells[field.cell_at] + board.origin, cells[field.cell_at + 1] + board.origin
        return square_at(board, x % board.width, y % board.height)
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
    if field.cell_at and not content:
        content = 1
    while content:
        is_set = field.value.parts[0].sort == BITS
        board.squares[square_of(board, field, cells, content)] ^= layer if is_set else mix(layer ^ content)
        content = content & content - 1 if is_set else 0


def add_piece(features: Features, schema: Schema, field: Field, cells: Words, family: int) -> None:
    """A seat's piece, and the terrain that it has. Terrain with no piece on it tells nothing."""
    piece, is_owned = family, False
    for number in range(field.value.count):
        part = field.value.parts[number]
        if is_there(part, cells, field.at):
            word = digest_of(cells, field.at + part.offset, part.width)
            piece = mix(piece ^ (from_viewer(features, word) if part.sort == SEAT else word) ^ part.name)
            is_owned = is_owned or part.sort == SEAT
    if is_owned:
        _add_ground(features, schema, field, cells, piece)


def _add_ground(features: Features, schema: Schema, field: Field, cells: Words, context: int) -> None:
    add(features, context, HALF)
    for number in range(field.ground_count):
        ground = schema.fields[field.ground[number]]
        add_value(features, ground.value, ground.value.count, cells, ground.at, context ^ ground.family, _SHARED)


def _is_open(field: Field, cells: Words) -> bool:
    """Whether no piece stands on a place, or next to it."""
    taken = digest_of(cells, field.at, field.width)
    for number in range(field.neighbour_count):
        taken |= digest_of(cells, field.neighbours[number], field.width)
    return taken == 0


def add_blocks(features: Features, board: Board) -> None:
    """Each two by two block that has something on it."""
    squares, up = board.squares, board.width + 2 * BORDER
    for y in range(board.height - 1):
        for x in range(board.width - 1):
            at = square_at(board, x, y)
            block = _pattern(squares[at], squares[at + 1], squares[at + up], squares[at + up + 1])
            if block:
                add(features, board.name ^ block ^ at << 48, HALF)


def add_lines(features: Features, board: Board) -> None:
    """Each empty square that would lengthen a straight run of two or three like things, by where it lies."""
    squares, up = board.squares, board.width + 2 * BORDER
    for y in range(board.height):
        for x in range(board.width):
            at = square_at(board, x, y)
            for way in range(0 if squares[at] else 4):
                step = 1 if way == 0 else up + way - 2
                for side in range(2):
                    ahead = step if side else -step
                    thing = squares[at + ahead]
                    if thing != 0 and thing != _EDGE and squares[at + 2 * ahead] == thing:
                        beyond = squares[at + 3 * ahead] == thing
                        if beyond or squares[at - ahead] == thing:
                            add(features, board.name ^ thing ^ _LINE ^ at << 48, ONE)
                            add(features, board.name ^ thing ^ _LINE ^ y + 1, ONE)
                        elif not (squares[at - ahead] and squares[at + 3 * ahead]):
                            add(features, board.name ^ thing ^ _LINE ^ (way + 1) << 8 ^ y + 1, HALF)


def add_surroundings(features: Features, board: Board, at: int, context: int) -> None:
    """The four lines through a square and its four corners, wherever on the board it is."""
    squares, up = board.squares, board.width + 2 * BORDER
    if board.is_placeless:
        near = (squares[at - 1] != 0) + (squares[at + 1] != 0) + (squares[at - up] != 0) + (squares[at + up] != 0)
        add(features, context ^ near, ONE)
        return
    for way in range(4):
        step = 1 if way == 0 else up + way - 2
        line = _pattern(squares[at - 2 * step], squares[at - step], squares[at + step], squares[at + 2 * step])
        add(features, context ^ line ^ way << 56, ONE)
        across, along = 1 if way & 1 else -1, up if way & 2 else -up
        corner = _pattern(squares[at], squares[at + across], squares[at + along], squares[at + across + along])
        add(features, context ^ corner ^ (way + 4) << 56, ONE)


def add_vicinity(features: Features, schema: Schema, cells: Words, key: int, context: int) -> None:
    """What lies at and beside a corner, edge, route or named place, wherever on the board it is, and the open sites."""
    table, items, mask = schema.vicinities.table, schema.vicinities.items, schema.vicinities.mask
    slot = key >> 8 & mask
    while table[3 * slot] and table[3 * slot] != key:
        slot = slot + 1 & mask
    for at in range(table[3 * slot + 1], table[3 * slot + 2], 2):
        field = schema.fields[items[at]]
        name = whose(features, context ^ items[at + 1] ^ field.family, field.owner)
        add_value(features, field.value, field.value.count, cells, field.at, name, HALF)
        if field.neighbour_count and _is_open(field, cells):
            _add_ground(features, schema, field, cells, mix(name ^ _OPEN))


def _pattern(first: int, second: int, third: int, fourth: int) -> int:
    low = (1 << 52) - 1
    return (first & low) + 7 * (second & low) + 61 * (third & low) + 509 * (fourth & low)
