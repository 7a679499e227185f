from workbench.rules import Action, Array, Cell, CellSet, Rules, Seat, WorkbenchError, array, derived, grid, per_seat

from .picture import draw

COLUMNS, ROWS = 7, 6


class Drop(Action, text="drop {column}"):
    column: int  # from 0, on the left


class ConnectFour(Rules):
    """Take turns to drop a disc into a column. Four of your discs in a line win."""

    picture = staticmethod(draw)

    discs: Array[CellSet] = per_seat(grid(COLUMNS, ROWS))
    heights: Array[int] = derived(array(COLUMNS))
    player: Seat

    async def turn(self) -> None:
        drop = await self.choose(self.player, (Drop(x) for x in range(COLUMNS) if self.heights[x] < ROWS))
        mine = self.discs[self.player]
        mine.add(Cell(drop.column, self.heights[drop.column]))
        self.heights[drop.column] += 1
        if mine.has_line(4):
            self.end(self.player, reason="four in a line")
        if len(self.discs[0]) + len(self.discs[1]) == COLUMNS * ROWS:
            self.end(reason="board full")
        self.player = self.next_seat(self.player)

    def loaded(self) -> None:
        for cell in sorted([*self.discs[0], *self.discs[1]]):
            if cell.y != self.heights[cell.x]:
                raise WorkbenchError(f"In the position, {cell} is taken twice or has no disc under it.")
            self.heights[cell.x] += 1
        if min(self.heights) == ROWS or any(discs.has_line(4) for discs in self.discs):
            raise WorkbenchError("In the position, the board is full or has a line of four. Give an earlier one.")
