"""How a field is declared: its size, who sees it, and what it starts as."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import MISSING, Field, dataclass, replace
from enum import Enum, IntEnum
from typing import Any

UNSET: Any = type("Unset", (), {"__repr__": lambda self: "UNSET", "__reduce__": lambda self: "UNSET"})()
PLAYERS = "players"


class SeenBy(Enum):
    EVERYONE = "everyone"
    OWNER = "owner"
    OTHERS = "others"
    NOBODY = "nobody"


class Outline(IntEnum):
    HEXAGON = 0
    RECTANGLE = 1
    RHOMBUS = 2


@dataclass(frozen=True)
class Declaration:
    maker: str = ""  # the function that made it, for error messages
    sizes: tuple[int | str, ...] = ()  # a text names the parameter that gives the size
    item: Declaration | None = None
    members: tuple[Enum, ...] = ()  # that index an array
    default: Any = UNSET
    bounds: tuple[int, int] | None = None
    ring: bool = False
    outline: Outline | None = None  # of a board of hexes
    network: Any = None
    seen_by: SeenBy = SeenBy.EVERYONE
    ordered: bool = True
    top_first: bool = False
    pool: str = ""
    redraw: tuple[Any, ...] = ()
    under_way: bool = False
    derived: bool = False
    out: str = ""  # of flags that take seats out of the turn order: for how long

    @property
    def has_own_pool(self) -> bool:
        """Whether each seat's copy of this zone is in a pool of its own."""
        return self.pool.startswith("own")


def declaration_of(value: object) -> Declaration:
    if isinstance(value, Field):  # from dataclasses.field
        value = value.default if value.default_factory is MISSING else value.default_factory()
        value = UNSET if value is MISSING else value
    return value if isinstance(value, Declaration) else Declaration(default=value)


def up_to(*capacities: int, first: Any = UNSET) -> Any:
    """Room for so many items in a list, dict or set, then for so many in each collection inside it."""
    return Declaration("up_to", capacities, default=first)


def array(length: int | str | type[Enum], item: Any = UNSET) -> Any:
    """`length` items (at most that many, for a Roster), or one for each member of an enum.

    A text names the parameter that gives the length, or a sheet that has so many rows.
    """
    if isinstance(length, type):
        return Declaration("array", (len(length),), declaration_of(item), tuple(length))
    return Declaration("array", (length,), declaration_of(item))


def per_seat(item: Any = UNSET) -> Any:
    """One item for each seat. That seat owns the zones inside it."""
    return Declaration("per_seat", (PLAYERS,), declaration_of(item))


def track(length: int | str, item: Any = UNSET, *, ring: bool = False) -> Any:
    """Places in a row, or in a ring."""
    return Declaration("track", (length,), declaration_of(item), ring=ring)


def grid(width: int | str, height: int | str, item: Any = UNSET) -> Any:
    """The size of a Grid or a CellSet."""
    return Declaration("grid", (width, height), declaration_of(item))


def hexes(across: int | str, rows: int | str | None = None, *, item: Any = UNSET, slanted: bool = False) -> Any:
    """The size of a Hexes, Corners or Edges: a hexagon with so many hexes a side, or so many across in each of `rows`.

    The rows make a rectangle, or if `slanted` a rhombus.
    """
    outline = Outline.RHOMBUS if slanted else Outline.HEXAGON if rows is None else Outline.RECTANGLE
    sizes = (across,) if outline is Outline.HEXAGON else (across, across if rows is None else rows)
    return Declaration("hexes", sizes, declaration_of(item), outline=outline)


def mosaic(capacity: int, *, hexes: bool = False) -> Any:
    """A board that grows to so many square tiles, or hexes."""
    return Declaration("mosaic", (capacity,), outline=Outline.RHOMBUS if hexes else None)


def zone(capacity: int, seen_by: SeenBy = SeenBy.EVERYONE, *, pool: str = "", redraw: Iterable[Any] = ()) -> Any:
    """Up to `capacity` cards or tokens in a row, face up unless `seen_by` says otherwise.

    A bot guesses what it cannot see by redealing the unseen cards of one type. `pool` narrows that: zones
    trade cards only within the same pool, and the pool "own" is a separate one for each seat. With `redraw`,
    each unseen item is drawn afresh from those values instead, as hidden dice are.
    """
    return Declaration("zone", (capacity,), seen_by=seen_by, pool=pool, redraw=tuple(redraw))


def pile(capacity: int, seen_by: SeenBy = SeenBy.NOBODY, *, pool: str = "") -> Any:
    """A stack, face down unless `seen_by` says otherwise. Positions list it from the top."""
    return Declaration("pile", (capacity,), seen_by=seen_by, pool=pool, top_first=True)


def hand(capacity: int, seen_by: SeenBy = SeenBy.OWNER, *, pool: str = "", redraw: Iterable[Any] = ()) -> Any:
    """Cards that their owner sees. The others cannot follow where in the hand a card sits."""
    return Declaration("hand", (capacity,), seen_by=seen_by, pool=pool, redraw=tuple(redraw), ordered=False)


def secret(among: Iterable[Any], seen_by: SeenBy = SeenBy.OWNER) -> Any:
    """One hidden value. A bot that cannot see it guesses evenly `among` these."""
    return Declaration("secret", (1,), seen_by=seen_by, redraw=tuple(among))


def clues(cards: Iterable[Any] | int) -> Any:
    """The cards that a `Clues` can be about; or how many different ones there can be, for setup to `extend` it."""
    known = () if isinstance(cards, int) else tuple(dict.fromkeys(cards))
    return Declaration("clues", (cards if isinstance(cards, int) else len(known),), redraw=known)


def bounded(low: int, high: int) -> Any:
    """A whole number that starts at `low`, and that a loaded position must keep from `low` to `high`."""
    return Declaration(default=low, bounds=(low, high))


def under_way(field: Any = UNSET) -> Any:
    """Something that lasts for one turn. It is reset as each turn starts, and views show it under "under_way"."""
    return replace(declaration_of(field), under_way=True)


def derived(field: Any = UNSET) -> Any:
    """Worked out from public fields, to save time. Views leave it out, and `loaded` must rebuild it."""
    return replace(declaration_of(field), derived=True)
