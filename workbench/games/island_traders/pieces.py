from enum import Enum

from workbench.rules import Record, Seat


class Good(Enum):
    TIMBER = "timber"
    CLAY = "clay"
    GRAIN = "grain"
    IRON = "iron"


class Land(Record, text="{good} {number}"):
    good: Good
    number: int


class Building(Record, text="seat {owner} size {size}"):
    owner: Seat
    size: int  # both its points and what it gathers


VILLAGE, TOWN = 1, 2
ROAD_COST = {Good.TIMBER: 1, Good.CLAY: 1}
VILLAGE_COST = {Good.TIMBER: 1, Good.CLAY: 1, Good.GRAIN: 2}
TOWN_COST = {Good.GRAIN: 2, Good.IRON: 3}
