"""What the author of a game imports. docs/writing-a-game.md is the reference."""

from workbench.errors import WorkbenchError
from workbench.rules.absence import seats_out
from workbench.rules.base import Rules, Seat
from workbench.rules.boards import DIAGONAL, ORTHOGONAL, Cell, CellSet, Grid, Track
from workbench.rules.cards import JOKER, PlayingCard, Suit, playing_cards
from workbench.rules.components import Array, Roster, Struct
from workbench.rules.fields import (
    SeenBy,
    array,
    bounded,
    clues,
    derived,
    grid,
    hand,
    hexes,
    mosaic,
    per_seat,
    pile,
    secret,
    track,
    under_way,
    up_to,
    zone,
)
from workbench.rules.hex_boards import HEX_WAYS, Corner, Corners, Edge, Edges, Hexes
from workbench.rules.knowledge import Clues
from workbench.rules.mosaics import Mosaic
from workbench.rules.networks import Places, Route, Routes, network
from workbench.rules.parameters import param
from workbench.rules.phrases import phrase
from workbench.rules.records import Action, Event, Record, Score
from workbench.rules.sides import roles, teams
from workbench.rules.stack import LOOP_LIMIT, StackRules
from workbench.rules.tables import Mistake, check_rows, sheet
from workbench.rules.turns import Phase, Priority, Step, TurnStructure
from workbench.rules.zones import Secret, Zone

__all__ = [
    "DIAGONAL",
    "HEX_WAYS",
    "JOKER",
    "LOOP_LIMIT",
    "ORTHOGONAL",
    "Action",
    "Array",
    "Cell",
    "CellSet",
    "Clues",
    "Corner",
    "Corners",
    "Edge",
    "Edges",
    "Event",
    "Grid",
    "Hexes",
    "Mistake",
    "Mosaic",
    "Phase",
    "Places",
    "PlayingCard",
    "Priority",
    "Record",
    "Roster",
    "Route",
    "Routes",
    "Rules",
    "Score",
    "Seat",
    "Secret",
    "SeenBy",
    "StackRules",
    "Step",
    "Struct",
    "Suit",
    "Track",
    "TurnStructure",
    "WorkbenchError",
    "Zone",
    "array",
    "bounded",
    "check_rows",
    "clues",
    "derived",
    "grid",
    "hand",
    "hexes",
    "mosaic",
    "network",
    "param",
    "per_seat",
    "phrase",
    "pile",
    "playing_cards",
    "roles",
    "seats_out",
    "secret",
    "sheet",
    "teams",
    "track",
    "under_way",
    "up_to",
    "zone",
]
