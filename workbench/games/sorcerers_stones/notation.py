"""The pieces, actions and events of Sorcerer's Stones, and how each one reads."""

from enum import IntEnum

from workbench.rules import Action, Event, Score


class Colour(IntEnum):
    """In seat order: a seat's number is its colour's."""

    BLUE = 0
    RED = 1
    YELLOW = 2
    WHITE = 3
    BLACK = 4


class Tile(IntEnum):
    """An element tile has its colour's number."""

    BLUE = 0
    RED = 1
    YELLOW = 2
    WHITE = 3
    BLACK = 4
    ALCHEMY = 5
    CURSE = 6
    MIRACLE = 7


COLOURS = tuple(Colour)
NAMES = tuple(colour.name.lower() for colour in Colour)
RING = 12
MIRACLE_PLACES = (0, 6)
SHUFFLED_TILES = (Tile.BLUE, Tile.RED, Tile.YELLOW, Tile.WHITE, Tile.BLACK, *[Tile.ALCHEMY] * 2, *[Tile.CURSE] * 3)
TOP_CARD = 10
OFF_RING = -1


class Start(Action, text="start {place}"):
    place: int


class Play(Action, text="play {card}"):
    card: int


class Rebuild(Action): ...


class Move(Action, text="move {steps}"):
    steps: int


class Take(Action, text="take {colour}"):
    colour: Colour


class TakeSetKey(Action): ...


class Trade(Action, text="trade with {target}"):
    target: int


class NoTrade(Action): ...


class Give(Action, text="give {colour}"):
    colour: Colour


class DoneGiving(Action): ...


class Curse(Action, text="curse {target}"):
    target: int


class Destroy(Action, text="destroy {colour}"):
    colour: Colour


class DestroyLooseKey(Action): ...


class DestroySetKey(Action): ...


class CashSet(Action): ...


class KeepSets(Action): ...


class Landed(Event, text="seat {player} stops on the {tile} tile"):
    player: int
    tile: Tile
    card: int
    order: int  # 0 for the first to act this turn


class Raided(Event, text="seat {player} raids seat {target} with a budget of {budget}"):
    player: int
    target: int
    budget: int


class Gathered(Event, text="seat {player} may take {budget} from the supply"):
    player: int
    budget: int


class Traded(Event, text="seat {player} and seat {target} swap {stones} each"):
    player: int
    target: int
    stones: int


class Destroyed(Event, quiet=True):
    player: int
    target: int
    colour: Colour


class SetBroken(Event, text="a set of seat {player} breaks"):
    player: int


class Scored(Event, text="scoring {scoring}: seat {player} gets {points}"):
    player: int
    scoring: int
    points: int
    sets: int
    complete: int
    broken: int


class Cashed(Event, text="seat {player} gets {points} for a complete set"):
    player: int
    scoring: int
    points: int


class Kept(Event, quiet=True):
    player: int
    scoring: int
    complete: int


class Points(Score):
    stones: int
    set_bonus: int
