"""What the author of a game imports. docs/writing-a-game.md is the reference."""

from workbench.errors import WorkbenchError
from workbench.rules.base import Rules, Seat
from workbench.rules.boards import DIAGONAL, ORTHOGONAL, Cell, CellSet, Grid, Track
from workbench.rules.cards import JOKER, PlayingCard, Suit, playing_cards
from workbench.rules.components import Array, Roster, Struct
from workbench.rules.fields import (
    SeenBy,
    array,
    bounded,
    derived,
    grid,
    hand,
    per_seat,
    pile,
    secret,
    track,
    under_way,
    zone,
)
from workbench.rules.parameters import param
from workbench.rules.records import Action, Event, Record, Score
from workbench.rules.tables import Mistake, check_rows, table
from workbench.rules.zones import Secret, Zone

__all__ = [
    "DIAGONAL",
    "JOKER",
    "ORTHOGONAL",
    "Action",
    "Array",
    "Cell",
    "CellSet",
    "Event",
    "Grid",
    "Mistake",
    "PlayingCard",
    "Record",
    "Roster",
    "Rules",
    "Score",
    "Seat",
    "Secret",
    "SeenBy",
    "Struct",
    "Suit",
    "Track",
    "WorkbenchError",
    "Zone",
    "array",
    "bounded",
    "check_rows",
    "derived",
    "grid",
    "hand",
    "param",
    "per_seat",
    "pile",
    "playing_cards",
    "secret",
    "table",
    "track",
    "under_way",
    "zone",
]
