"""The actions, events and score parts of Harmonious Dice, and how each reads."""

from enum import Enum

from workbench.rules import Action, Cell, Event, PlayingCard, Score, Seat


class Move(Action, text="move {start}-{end}"):
    start: Cell
    end: Cell


class Pass(Action):
    pass


class ChangeADie(Action):
    pass


class Discard(Action, secret="discard a card"):
    card: PlayingCard


class Set(Action, text="set {cell}={pips}"):
    cell: Cell
    pips: int


class Take(Action):
    pile: int


class Draw(Action):
    pile: int


class Steal(Action, text="steal from {victim}"):
    victim: Seat


class Pattern(Enum):
    RUN = "run"
    SAME_NUMBER = "same number"
    SAME_COLOUR = "same colour"
    THREE_COLOURS = "three colours"


class Combination(Enum):
    TWO_PAIR = "two pair"
    THREE_OF_A_KIND = "three of a kind"
    STRAIGHT = "straight"
    FLUSH = "flush"
    FULL_HOUSE = "full house"
    FOUR_OF_A_KIND = "four of a kind"
    STRAIGHT_FLUSH = "straight flush"


COMBINATIONS = tuple(Combination)  # by the numbers that the scorer gives them


class Line(Event, text="{pattern} from {start} to {end}"):
    pattern: Pattern
    start: Cell
    end: Cell


class Drew(Event, text="drew {card}", secret=""):
    player: Seat
    card: PlayingCard


class Took(Event, text="took {card}"):
    card: PlayingCard


class Stole(Event, text="stole {card}", secret="stole a card", seen_by=("player", "victim")):
    player: Seat
    victim: Seat
    card: PlayingCard


class Scored(Event, name="combination", text="{combination} for {points}"):
    player: Seat
    combination: Combination
    points: int


class TieRoll(Event, text="rolled {pips} to break the tie"):
    player: Seat
    pips: int


class Points(Score):
    cards: int
    home: int
    two_pair: int
    three_of_a_kind: int
    straight: int
    flush: int
    full_house: int
    four_of_a_kind: int
    straight_flush: int
