from workbench.rules import Action, Cell, Grid, Rules, Seat, WorkbenchError, grid

from .picture import draw


class Mark(Action, text="mark {cell}"):
    cell: Cell


class TicTacToe(Rules):
    """Take turns to mark a square. Three of your marks in a line win."""

    title = "Tic-tac-toe"
    picture = staticmethod(draw)

    board: Grid[Seat | None] = grid(3, 3)
    player: Seat

    async def turn(self) -> None:
        free = [cell for cell in self.board.cells() if self.board[cell] is None]
        mark = await self.choose(self.player, (Mark(cell) for cell in free))
        self.board[mark.cell] = self.player
        if self.board.longest_line(mark.cell) == 3:
            self.end(self.player, reason="three in a line")
        if len(free) == 1:
            self.end(reason="board full")
        self.player = self.next_seat(self.player)

    def loaded(self) -> None:
        marked = [cell for cell in self.board.cells() if self.board[cell] is not None]
        if strange := [cell for cell in marked if self.board[cell] not in (0, 1)]:
            raise WorkbenchError(f"In the position, {strange[0]} must hold 0, 1 or None.")
        if len(marked) == 9 or any(self.board.longest_line(cell) == 3 for cell in marked):
            raise WorkbenchError("In the position, the board is full or has a line of three. Give an earlier one.")
