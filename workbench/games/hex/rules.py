from workbench.rules import Action, Cell, Grid, Rules, Seat, WorkbenchError, grid, param

from .picture import draw

# Each row lies half a cell to the right of the one below, so a cell touches six others.
NEIGHBOURS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


class Place(Action, text="place {cell}"):
    cell: Cell


class Swap(Action): ...


class Hex(Rules):
    """Take turns to place a stone. Seat 0 wins by joining the bottom to the top, and seat 1 the left to the right."""

    class Params:
        size: int = param(7, 3, 11, "Cells along each side")
        swap: bool = param(False, doc="Whether the second player may take over the first stone")

    picture = staticmethod(draw)

    board: Grid[Seat | None] = grid("size", "size")
    player: Seat

    async def turn(self) -> None:
        free = [cell for cell in self.board.cells() if self.board[cell] is None]
        may_swap = self.params.swap and self.player == 1 and len(free) == self.params.size**2 - 1
        move = await self.choose(self.player, (Place(cell) for cell in free), Swap() if may_swap else None)
        if isinstance(move, Place):
            self.board[move.cell] = self.player
            if self.joins_sides(move.cell):
                self.end(self.player, reason="sides joined")
        else:
            first = next(cell for cell in self.board.cells() if self.board[cell] is not None)
            self.board[first] = None
            self.board[first.y, first.x] = self.player  # mirrored, because the seats keep their sides
        self.player = self.next_seat(self.player)

    def joins_sides(self, start: Cell) -> bool:
        """Whether the chain through a stone touches both of its owner's sides."""
        owner, size = self.board[start], self.board.width
        seen = [False] * size**2
        seen[start.y * size + start.x] = True
        waiting, lowest, highest = [start], size, 0
        while waiting:
            cell = waiting.pop()
            along = cell.y if owner == 0 else cell.x
            lowest, highest = min(lowest, along), max(highest, along)
            for dx, dy in NEIGHBOURS:
                near = cell.step(dx, dy)
                if self.board.inside(near) and self.board[near] == owner and not seen[near.y * size + near.x]:
                    seen[near.y * size + near.x] = True
                    waiting.append(near)
        return lowest == 0 and highest == size - 1

    def loaded(self) -> None:
        stones = [cell for cell in self.board.cells() if self.board[cell] is not None]
        if strange := [cell for cell in stones if self.board[cell] not in (0, 1)]:
            raise WorkbenchError(f"In the position, {strange[0]} must hold 0, 1 or None.")
        if any(self.joins_sides(cell) for cell in stones):
            raise WorkbenchError("In the position, a chain already joins two sides. Give an earlier one.")
