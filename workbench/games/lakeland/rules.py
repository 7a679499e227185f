from collections.abc import Iterator

from workbench.rules import (
    Action,
    Array,
    Cell,
    Event,
    Mosaic,
    Rules,
    Seat,
    WorkbenchError,
    Zone,
    bounded,
    mosaic,
    param,
    per_seat,
    pile,
    zone,
)

from .picture import draw
from .tiles import FIRST_TILE, TILES, Terrain, Tile, Warden

CLAIMABLE = (Terrain.FOREST, Terrain.LAKE)


class Lay(Action, text="lay {tile} on {cell}"):
    tile: Tile
    cell: Cell


class Claim(Action, text="claim {terrain}"):
    terrain: Terrain


class Pass(Action): ...


class Closed(Event, text="seat {player} scores {points} for a closed region"):
    player: int
    points: int


class Lakeland(Rules):
    """Lay tiles so that their sides match, and claim forests and lakes with wardens. Closing a region doubles it."""

    class Params:
        players: int = param(2, 2, 5, "Players")
        wardens: int = param(4, 1, 8, "Wardens for each player")
        closed_points: int = param(2, 1, 5, "Points a tile, for a region that is closed")
        open_points: int = param(1, 0, 5, "Points a tile, for a region that is still open at the end")

    picture = staticmethod(draw)

    stack: Zone[Tile] = pile(len(TILES))
    drawn: Zone[Tile] = zone(len(TILES))  # the last one is to be laid now
    table: Mosaic[Tile] = mosaic(len(TILES) + 1)
    wardens: Mosaic[Warden] = mosaic(len(TILES))
    spare: Array[int] = per_seat(bounded(0, 8))
    banked: Array[int] = per_seat()
    player: Seat

    def setup(self) -> None:
        self.spare.fill(self.params.wardens)
        self.table[Cell(0, 0)] = FIRST_TILE
        self.stack.extend(TILES)
        self.shuffle(self.stack)
        self.stack.deal(self.drawn)

    async def turn(self) -> None:
        seat = self.player
        lay = await self.choose(seat, self.ways_to_lay())
        self.table[lay.cell] = lay.tile
        claim = await self.choose(seat, Pass(), self.claims(lay.cell), skip_forced=True)
        if isinstance(claim, Claim):
            self.wardens[lay.cell] = Warden(seat, claim.terrain)
            self.spare[seat] -= 1
        for terrain in CLAIMABLE:
            if terrain in lay.tile.sides:
                self.score_if_closed(self.region(lay.cell, terrain), terrain)
        self.draw_tile()
        self.player = self.next_seat(seat)

    def draw_tile(self) -> None:
        """A tile that fits nowhere is set aside."""
        while self.stack:
            self.stack.deal(self.drawn)
            if any(self.ways_to_lay()):
                return
        self.end(self.leaders(), reason="no tiles left")

    def ways_to_lay(self) -> Iterator[Lay]:
        for cell in self.table.frontier():
            beside = [self.table.get(near) for near in self.table.around(cell)]
            for quarters in range(4):
                tile = self.drawn.top.turned(quarters)
                if all(it is None or it.sides[side - 2] == tile.sides[side] for side, it in enumerate(beside)):
                    yield Lay(tile, cell)

    def claims(self, cell: Cell) -> Iterator[Claim]:
        """A warden goes on the tile just laid, in a region that has none. Regions may grow together later."""
        for terrain in CLAIMABLE:
            is_there = terrain in self.table[cell].sides
            if self.spare[self.player] and is_there and not self.guarded(self.region(cell, terrain), terrain):
                yield Claim(terrain)

    def across(self, cell: Cell, terrain: Terrain) -> list[Cell]:
        """The cells beyond a tile's sides of one terrain."""
        sides = self.table[cell].sides
        return [near for side, near in enumerate(self.table.around(cell)) if sides[side] == terrain]

    def region(self, cell: Cell, terrain: Terrain) -> list[Cell]:
        """All the sides of one terrain on a tile are joined."""
        return self.table.group(cell, joined=lambda one, other: other in self.across(one, terrain))

    def guarded(self, region: list[Cell], terrain: Terrain) -> list[Cell]:
        return [cell for cell, warden in self.wardens.items() if warden.terrain == terrain and cell in region]

    def owners(self, region: list[Cell], terrain: Terrain) -> list[int]:
        """The seats with the most wardens there."""
        seats = [self.wardens[cell].owner for cell in self.guarded(region, terrain)]
        most = max(seats.count(seat) for seat in range(self.seats))
        return [seat for seat in range(self.seats) if seats.count(seat) == most > 0]

    def score_if_closed(self, region: list[Cell], terrain: Terrain) -> None:
        if all(near in self.table for cell in region for near in self.across(cell, terrain)):
            for seat in self.owners(region, terrain):
                self.banked[seat] += self.params.closed_points * len(region)
                self.log(Closed(seat, self.params.closed_points * len(region)))
            for cell in self.guarded(region, terrain):
                self.spare[self.wardens.pop(cell).owner] += 1

    def score(self, seat: int) -> int:
        """As if the game ended now. A region counts once, at the seat's first warden in it."""
        points = self.banked[seat]
        for cell, warden in self.wardens.items():
            if warden.owner == seat:
                region = self.region(cell, warden.terrain)
                first = next(it for it in self.guarded(region, warden.terrain) if self.wardens[it] == warden)
                if cell == first and seat in self.owners(region, warden.terrain):
                    points += self.params.open_points * len(region)
        return points

    def loaded(self) -> None:
        if not self.drawn or not any(self.ways_to_lay()):
            raise WorkbenchError("In the position, the last tile of `drawn` must fit somewhere.")
        if len(self.table) + len(self.stack) > len(TILES):
            raise WorkbenchError(f"In the position, the table and the stack hold over {len(TILES)} tiles.")
        for cell, warden in self.wardens.items():
            if cell not in self.table or warden.terrain not in self.table[cell].sides:
                raise WorkbenchError(f"In the position, the warden on {cell} needs a tile with its terrain.")
