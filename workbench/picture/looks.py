"""How a value looks on a place of a board, going by its type."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any, NamedTuple

from workbench.engine.components import Component, Fields, is_seat, members_of
from workbench.engine.kinds import INT, Kind, RecordKind
from workbench.picture.basics import Box, Text
from workbench.picture.colour_words import colour_named
from workbench.picture.counters import Pawn, Token
from workbench.picture.describe import written
from workbench.picture.piece import Piece
from workbench.picture.theme import seat_colour
from workbench.rules.records import Record, field_values
from workbench.rules.zones import MOST_SEATS

_NOUGHTS_AND_CROSSES = {"X": ("blue", "cross"), "O": ("red", "ring")}
_OWNER = {"owner", "주인", "소유자"}
_SUIT_COLOURS = ("green", "orange", "purple", "teal", "pink", "yellow", "blue", "red")


class Figure(NamedTuple):
    """Something that stands on a place."""

    owner: int | None
    is_pawn: bool  # rather than a stone
    text: str = ""


class Look(NamedTuple):
    owner: int | None
    text: str  # of all but the owner
    colour: str | None


def look_of(part: Component, item: Any) -> Look | None:
    """None if there is nothing to see. `part` is the board, or the item's own place on it."""
    if item is None or item is False or item in ("", ()):
        return None
    if type(item) is int and not is_seat(part.kind) and item == part.blank:
        return None
    if is_seat(part.kind) and type(item) is int:
        return Look(item, "", seat_colour(item)) if item >= 0 else None
    if isinstance(item, Fields):
        kinds = {field.name: field.kind for field in part.parts if field.is_listed}
    else:
        members = members_of(part.kind) if part.kind else ()
        record = next((kind for kind in members if isinstance(kind, RecordKind) and kind.cls is type(item)), None)
        kinds = dict(record.named) if record else {}
    if not (owned := owner_field(kinds)) and not isinstance(item, Fields):
        return Look(None, written(item)[:40], colour_of(item))
    owner = getattr(item, owned) if owned else None
    rest = {name: value for name in kinds if name != owned and (value := getattr(item, name))}
    text = " ".join(name if value is True else written(value) for name, value in rest.items())[:40]
    if type(owner) is not int or owner < 0:
        return Look(None, text, colour_of(tuple(rest.values()))) if text else None
    return Look(owner, text, seat_colour(owner))


def owner_field(kinds: Mapping[str, Kind | None]) -> str:
    """The field that says whose a piece is, if it has one: a `Seat`, or a number named for its owner."""
    numbers = {name for name, kind in kinds.items() if kind and INT in members_of(kind)}
    return next((name for name, kind in kinds.items() if is_seat(kind) or name in numbers & _OWNER), "")


def colour_of(value: object) -> str | None:
    """The colour that a value or one of its fields is named for, or else one for its first enum, as for a suit."""
    parts = field_values(value) if isinstance(value, Record) else value if isinstance(value, tuple) else (value,)
    for part in parts:
        if colour := _colour_in(part):
            return colour
    suit = next((part for part in parts if isinstance(part, Enum)), None)
    if suit is None or any(map(_colour_in, type(suit))):
        return None
    return _SUIT_COLOURS[list(type(suit)).index(suit) % len(_SUIT_COLOURS)]


def _colour_in(value: object) -> str | None:
    return colour_named(value.name) or colour_named(value.value) if isinstance(value, Enum) else colour_named(value)


def counter(x: float, y: float, look: Look, size: float) -> Token:
    if look.text.upper() in _NOUGHTS_AND_CROSSES and look.owner is None:
        colour, symbol = _NOUGHTS_AND_CROSSES[look.text.upper()]
        return Token(x, y, colour, size=size, symbol=symbol)
    if look.text == written(True):
        return Token(x, y, "grey", size=size, symbol="tick")
    text = look.text if len(look.text) <= 3 else look.text[0].upper()
    return Token(x, y, look.colour or "paper", size=size, text=text, symbol="" if look.owner is None else None)


def is_ground(look: Look) -> bool:
    return look.owner is None and len(look.text) > 2 and look.text != written(True)


def on_square(x: float, y: float, look: Look | None, side: float, here: list[Figure]) -> Iterator[Piece]:
    """A counter for a seat, a number or a letter, and a patch of ground for a word; then whatever stands there."""
    if look and (is_ground(look) or (here and look.owner is None)):
        tint = f"{look.colour or 'paper'}_tint"
        yield Box(x - side / 2 + 1, y - side / 2 + 1, side - 2, side - 2, fill=tint, radius=3)
        yield Text(x, y + side * 0.34 * bool(here), look.text, size=min(12, side * 0.3), align="centre", width=side - 3)
    elif look:
        is_small = look.owner is None and look.text in ("0", "1", "2", "3")  # as players are often numbered
        yield counter(x, y, look._replace(colour=seat_colour(int(look.text))) if is_small else look, side * 0.76)
    yield from figures(x, y, here, side, alone=look is None)


def figures(x: float, y: float, here: list[Figure], side: float, alone: bool) -> Iterator[Piece]:
    here = sorted(here, key=lambda figure: figure.is_pawn)[-MOST_SEATS:]  # all may start on one place
    size = side * (0.76 if alone else 0.6) / max(len(here), 1) ** 0.4
    across = max(len(here), 1) if len(here) <= 3 else math.ceil(math.sqrt(len(here)))
    step, rows = side / across * 0.85, math.ceil(len(here) / across)
    for index, (owner, is_pawn, text) in enumerate(here):
        right, down = index % across - (across - 1) / 2, index // across - (rows - 1) / 2
        place = x + right * step, y + down * step - side * 0.1 * (not alone)
        colour = "grey" if owner is None else seat_colour(owner)
        if not is_pawn:
            yield Token(*place, colour, size=size * (1 if alone else 0.6))
        else:
            yield Token(*place, colour, size=size, text=text) if text else Pawn(*place, colour, size=size)
