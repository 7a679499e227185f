from enum import Enum

from workbench.rules import Record, Seat


class Terrain(Enum):
    MEADOW = "M"
    FOREST = "F"
    LAKE = "L"


class Tile(Record, text="{north}{east}{south}{west}"):
    north: Terrain
    east: Terrain
    south: Terrain
    west: Terrain

    @property
    def sides(self) -> tuple[Terrain, Terrain, Terrain, Terrain]:
        return self.north, self.east, self.south, self.west

    def turned(self, quarters: int) -> "Tile":
        """Clockwise."""
        sides = self.sides
        return Tile(sides[-quarters], sides[1 - quarters], sides[2 - quarters], sides[3 - quarters])

    @classmethod
    def parse(cls, text: str) -> "Tile":
        north, east, south, west = map(Terrain, text.strip().upper())
        return cls(north, east, south, west)


class Warden(Record, text="seat {owner} on {terrain}"):
    owner: Seat
    terrain: Terrain


_COPIES = {"FMMM": 4, "FFMM": 3, "FMFM": 2, "FFFM": 1, "LMMM": 4, "LLMM": 3, "LMLM": 2, "LLLM": 1}
_COPIES |= {"FLMM": 2, "LFMM": 2, "FMLM": 2, "FFLM": 1, "LLFM": 1, "FFLL": 2}
TILES = [Tile.parse(sides) for sides, copies in _COPIES.items() for _ in range(copies)]
FIRST_TILE = Tile.parse("FMLM")
