from enum import Enum

from workbench.rules import Record


class Colour(Enum):
    RED = "red"
    YELLOW = "yellow"
    GREEN = "green"
    BLUE = "blue"
    WHITE = "white"


class Card(Record, text="{colour} {number}"):
    colour: Colour
    number: int


TOP = 5
DECK = [Card(colour, number) for colour in Colour for number in (1, 1, 1, 2, 2, 3, 3, 4, 4, TOP)]
