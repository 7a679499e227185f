"""Which cells hold dice, kept so that a whole slide is worked out at once and not step by step.

A *lane* is a row, column or diagonal, travelled one way. Each lane is a number with a bit for each of its empty cells,
in the order of travel.
"""

from workbench.rules import DIAGONAL, ORTHOGONAL, Array, Cell, Grid, Struct, array, grid

WAYS = ORTHOGONAL + DIAGONAL  # a way is a place in this table
_SIDE = 12  # of the largest board
_EMPTY = -1


def _lay_out_lanes() -> tuple[tuple[int, int], ...]:
    """For each cell and way: its lane, and its bit in that lane."""
    lanes: dict[tuple[int, int], int] = {}
    places = []
    for y in range(_SIDE):
        for x in range(_SIDE):
            for way, (dx, dy) in enumerate(WAYS):
                along = x if dx else y
                lane = lanes.setdefault((way, x * dy - y * dx), len(lanes))
                places.append((lane, along if (dx or dy) > 0 else _SIDE - 1 - along))
    return tuple(places)


def _measure(gaps: int) -> int:
    """How far 0 to 6 steps carry a die along a lane with these gaps ahead, as one hexadecimal digit each."""
    distances = [0, *(bit + 1 for bit in range(_SIDE) if gaps >> bit & 1)][:7]
    return sum(distance << 4 * steps for steps, distance in enumerate(distances))


_DISTANCES = tuple(_measure(gaps) for gaps in range(1 << _SIDE - 1))
_PLACES = _lay_out_lanes()
_LANES = 1 + max(lane for lane, _ in _PLACES)


class Board(Struct):
    ways: int  # how many of WAYS dice may take
    dice: Grid[int] = grid("board_size", "board_size", _EMPTY)  # each die's place in the rules' list of them
    gaps: Array[int] = array(_LANES)

    def lay_out(self, ways: int) -> None:
        self.ways = ways
        for cell in self.dice.cells():
            self._flip(cell)

    def holds_die(self, cell: Cell) -> bool:
        return self.dice.inside(cell) and self.dice[cell] != _EMPTY

    def put(self, die: int, cell: Cell) -> None:
        self.dice[cell] = die
        self._flip(cell)

    def lift(self, cell: Cell) -> int:
        die, self.dice[cell] = self.dice[cell], _EMPTY
        self._flip(cell)
        return die

    def dice_beside(self, cell: Cell, dx: int, dy: int) -> int:
        """How many dice follow `cell` without a gap, counting no more than two."""
        if not self.holds_die(cell.step(dx, dy)):
            return 0
        return 2 if self.holds_die(cell.step(2 * dx, 2 * dy)) else 1

    def room(self, cell: Cell, way: int) -> int:
        """How many empty cells there are between here and the wall."""
        return self._gaps_ahead(cell, way).bit_count()

    def advance(self, cell: Cell, way: int, steps: int) -> Cell:
        """The cell that is so many empty cells ahead. There must be `room`."""
        distance = _DISTANCES[self._gaps_ahead(cell, way)] >> 4 * steps & 15
        dx, dy = WAYS[way]
        return cell.step(distance * dx, distance * dy)

    def _gaps_ahead(self, cell: Cell, way: int) -> int:
        lane, bit = _place(cell, way)
        return self.gaps[lane] >> bit + 1

    def _flip(self, cell: Cell) -> None:
        for way in range(self.ways):
            lane, bit = _place(cell, way)
            self.gaps[lane] ^= 1 << bit


def _place(cell: Cell, way: int) -> tuple[int, int]:
    return _PLACES[(cell.y * _SIDE + cell.x) * len(WAYS) + way]
