"""Draws each form of component, for the default picture, and notes the spot of each thing that can be clicked."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from workbench import rules
from workbench.engine.components import Component, Fields, Form, is_seat
from workbench.engine.observation import cells_in
from workbench.picture.basics import Box, Text
from workbench.picture.blocks import Block, captioned, centred, flow, words
from workbench.picture.boards import Grid
from workbench.picture.cards import Card, Pile, PlayingCard
from workbench.picture.counters import Die, Pawn, Token
from workbench.picture.describe import label, phrase
from workbench.picture.piece import Piece
from workbench.picture.text import text_width
from workbench.picture.theme import PIECE_COLOURS, seat_colour
from workbench.rules.records import Record, field_values

_MOST_SHOWN = 60  # items of one list; the rest are counted
_MOST_SPREAD = 12  # cards of a pile that are laid out; a taller one shows its top
_MOST_SIDE = 40  # of a grid whose cells could still be read
_NOUGHTS_AND_CROSSES = {"X": ("blue", "cross"), "O": ("red", "ring")}
_SUIT_COLOURS = ("green", "orange", "purple", "teal", "pink", "yellow", "blue", "red")
Items = Mapping[rules.Cell, Any]
_NOTHING: Items = {}


class Figure(NamedTuple):
    """Something that stands on a cell."""

    owner: int | None
    is_pawn: bool  # rather than a stone
    text: str = ""


class Drawer:
    def __init__(self, seats: int) -> None:
        self._seats = seats
        self.spots: dict[tuple[Component | None, Any], list[str]] = defaultdict(
            list
        )  # of each card or cell, by component
        self.boards: list[Grid] = []
        self._copies: Counter[str] = Counter()  # by spot
        self._standing: dict[rules.Cell, list[Figure]] = defaultdict(list)

    def fields(self, entries: Iterable[tuple[Component, Any]], width: float) -> Block:
        return flow([self._named(part, value, width) for part, value in entries], width, 22)

    def _named(self, part: Component, value: Any, width: float, name: str = "") -> Block:
        count = len(value) if part.form is Form.ZONE else 0
        name = name or label("hand" if part.name == "hands" and part.holds_cards else part.name)
        return captioned(name + f" ({count})" * (count > 5), self._component(part, value, width), width)

    def _component(self, part: Component, value: Any, width: float) -> Block:
        if part.form is Form.STRUCT:
            return self.fields(((each, value[each.name]) for each in part.parts if each.is_listed), width)
        if part.form is Form.SECRET:
            return self._item(part, value, width)
        if part.form is Form.VALUE:
            if isinstance(value, rules.PlayingCard) or (_is_die(part, value) and value):
                return self._item(part, value, width)
            self._stand(value, part.owner)
            text = f"seat {value}" if is_seat(part.kind) and value is not None else phrase(value)
            return words(text, width, 18 if type(value) in (int, float) and not is_seat(part.kind) else 14, bold=True)
        if not value:
            return words("empty", width, colour="muted")
        if part.form is Form.GRID:
            return self.grid(part.size, width, part, value)
        if part.form is Form.CELL_SET:
            for cell in value:
                self._standing[cell].append(Figure(part.owner, False))
            return words(phrase(value) if len(value) <= _MOST_SPREAD else f"{len(value)} cells", width, bold=True)
        if part.form is Form.ZONE and len(value) > 5 and all(card is None for card in value):
            return centred(44, 60, lambda x, y: Pile(x - 2, y - 2, len(value), width=40))
        return self._row(part, value[::-1] if part.declaration.top_first else value, width)

    def _row(self, part: Component, items: Sequence[Any], width: float) -> Block:
        is_tall = part.declaration.top_first and len(items) > _MOST_SPREAD
        shown = items[: 3 if is_tall else _MOST_SHOWN]
        if part.form is Form.TRACK:
            blocks = [captioned(str(n), self._place(part.parts[n], item), width) for n, item in enumerate(shown)]
        elif part.form is Form.ZONE or all(_is_die(part, item) or _is_card(item) for item in items):
            blocks = [self._item(part, item, width) for item in shown]
        elif part.kind is not None:
            for item in items:
                self._stand(item, part.owner)
            return words(phrase(items), width, bold=True)
        elif all(each.form is Form.VALUE for each in part.parts[0].parts) and part.parts[0].form is Form.STRUCT:
            blocks = [self._struct(each, item) for each, item in zip(part.parts, items, strict=False)]
            if len(items) > _MOST_SPREAD and all(any(cells_in(tuple(vars(item).values()))) for item in items):
                return words(f"{len(items)} on the board", width, bold=True)
            del blocks[_MOST_SHOWN:]
        else:
            inner = [self._named(part.parts[n], item, width, str(n)) for n, item in enumerate(shown)]
            blocks = [block._replace(width=block.width + 14) for block in inner]
        if len(items) > len(shown):
            blocks.append(words(f"and {len(items) - len(shown)} more", width, colour="muted"))
        return flow(blocks, width, 4)

    def _item(self, part: Component, value: Any, width: float) -> Block:
        """A die or a card."""
        if value is None and not _is_die(part, value):
            return centred(44, 60, lambda x, y: PlayingCard(x, y, None, height=60)) if part.holds_cards else _slot()
        face = phrase(value)[:200]
        spot = "" if value is None else self._spot(part, value, face)
        if _is_die(part, value):
            return centred(38, 38, lambda x, y: Die(x, y, value, spot=spot))
        self._stand(value, part.owner)
        longest = max((text_width(word, 12, bold=True) for word in face.split()), default=0)
        wide = min(max(44, longest / 0.88 + 2, text_width(face, 12, bold=True) / 2.2), 110, width)
        colour = None if isinstance(value, rules.PlayingCard) else _colour_of(value)
        return centred(wide, 60, lambda x, y: PlayingCard(x, y, face, width=wide, height=60, colour=colour, spot=spot))

    def _struct(self, part: Component, value: Fields) -> Block:
        """A card with a line for each field that is set."""
        fields = {each.name: value[each.name] for each in part.parts if each.is_listed}
        if not fields or value == part.blank:
            return _slot()
        owned = next((each.name for each in part.parts if is_seat(each.kind) or each.name == "owner"), "")
        owner = fields.pop(owned, part.owner)
        owner = owner if type(owner) is int and owner >= 0 else None
        number = next((str(field) for field in fields.values() if type(field) is int), "")
        for cell in cells_in(tuple(fields.values())):
            self._standing[cell].append(Figure(owner, True, number[:3]))
        title = phrase(fields.pop(next((name for name, field in fields.items() if _is_name(field)), ""), ""))[:200]
        told = {label(name): field for name, field in fields.items() if field}
        text = "\n".join(name + f" {phrase(field)}" * (field is not True) for name, field in told.items())[:400]
        paint, tall = "grey" if owner is None else seat_colour(owner), min(46 + 14 * len(told), 140)
        wide = 84 if len(title) > 3 or len(text) > 14 else 56
        return centred(wide, tall, lambda x, y: Card(x, y, title, text, width=wide, height=tall, colour=paint))

    def _spot(self, part: Component, value: Any, face: str) -> str:
        spot = part.name[:200] + ("" if part.owner is None else f" {part.owner}") + f": {face}"
        self._copies[spot] += 1
        spot += f" ({self._copies[spot]})" * (self._copies[spot] > 1)
        self.spots[part, value].append(spot)
        return spot

    def _stand(self, value: Any, owner: int | None) -> None:
        if isinstance(value, Record):
            for cell in cells_in(value):
                self._standing[cell].append(Figure(owner, True))

    def _place(self, part: Component, item: Any) -> Block:
        def draw(left: float, top: float) -> Iterable[Piece]:
            yield Box(left, top, 40, 40, fill="board", stroke="line")
            yield from self._content(left + 20, top + 20, part, item, 38)

        return Block(40, 40, draw)

    def grid(self, size: Sequence[int], width: float, part: Component | None = None, items: Items = _NOTHING) -> Block:
        """Pawns and sets of cells stand on the first one. With no `part`, it is there for them alone."""
        columns, rows = size
        if max(columns, rows) > _MOST_SIDE:
            return words(f"{columns} by {rows} cells: too many to draw", width, colour="muted")
        side = max(min(64, (width - 22) / columns, 400 / rows), 4)
        is_first = not self.boards
        self.boards.append(Grid(0, 0, columns, rows, spot="" if is_first or not part else f"{part.path[:200]} "))
        names = self.boards[-1]
        for y in range(rows):
            for x in range(columns):
                self.spots[part, rules.Cell(x, y)].append(names.name(x, y))

        def draw(left: float, top: float) -> Iterable[Piece]:
            yield (grid := Grid(left + 20, top + 2, columns, rows, cell=side, spot=names.spot))
            for cell in (rules.Cell(x, y) for y in range(rows) for x in range(columns)):
                here, item = self._standing.get(cell, []) if is_first else [], items.get(cell)
                if part and item is not None:
                    yield from self._content(*grid.at(cell.x, cell.y), part, item, side, low=bool(here))
                yield from _figures(*grid.at(cell.x, cell.y), here, side, alone=item is None)

        return Block(columns * side + 22, rows * side + 22, draw)

    def _content(
        self, x: float, y: float, part: Component, item: Any, side: float, low: bool = False
    ) -> Iterator[Piece]:
        """What a cell holds: a counter for a seat, a number or a letter, and a patch of ground for a word."""
        if item is None or item is False or item in ("", ()):
            return
        text, size = phrase(item)[:40], side * 0.76
        if is_seat(part.kind) and type(item) is int and 0 <= item < self._seats:
            yield Token(x, y, seat_colour(item), size=size)
        elif text.upper() in _NOUGHTS_AND_CROSSES:
            colour, symbol = _NOUGHTS_AND_CROSSES[text.upper()]
            yield Token(x, y, colour, size=size, symbol=symbol)
        elif item is True:
            yield Token(x, y, "grey", size=size, symbol="tick")
        elif len(text) <= 2 and not low:
            colour = seat_colour(item) if type(item) is int and 0 <= item <= self._seats else "paper"
            yield Token(x, y, colour, size=size, text=text, symbol="")
        else:
            tint = f"{_colour_of(item) or 'paper'}_tint"
            yield Box(x - side / 2 + 1, y - side / 2 + 1, side - 2, side - 2, fill=tint, radius=3)
            yield Text(x, y + side * 0.34 * low, text, size=min(12, side * 0.3), align="centre", width=side - 3)


def _figures(x: float, y: float, here: list[Figure], side: float, alone: bool) -> Iterator[Piece]:
    here = sorted(here, key=lambda figure: figure.is_pawn)[-3:]
    size = side * (0.76 if alone else 0.6) / max(len(here), 1) ** 0.4
    for index, (owner, is_pawn, text) in enumerate(here):
        place = x + (index - (len(here) - 1) / 2) * side / len(here) * 0.85, y - side * 0.1 * (not alone)
        colour = "grey" if owner is None else seat_colour(owner)
        if not is_pawn:
            yield Token(*place, colour, size=size * (1 if alone else 0.6))
        else:
            yield Token(*place, colour, size=size, text=text) if text else Pawn(*place, colour, size=size)


def _slot() -> Block:
    return Block(44, 60, lambda x, y: [Box(x, y, 44, 60, fill=None, stroke="line", dashed=True)])


def _is_name(value: object) -> bool:
    return isinstance(value, Record | Enum | str)


def _is_die(part: Component, value: object) -> bool:
    is_named = not {"die", "dice", "roll", "rolls"}.isdisjoint(part.name.split("_"))
    return is_named and (value is None or (type(value) is int and 0 <= value <= 100))


def _is_card(value: object) -> bool:
    return value is None or (isinstance(value, Record) and not isinstance(value, rules.Cell))


def _colour_of(value: object) -> str | None:
    """The colour that a value or one of its fields is named for, or else one for its first enum, as for a suit."""
    parts = field_values(value) if isinstance(value, Record) else (value,)
    for part in parts:
        name = part.name if isinstance(part, Enum) else part
        if isinstance(name, str) and name.lower() in PIECE_COLOURS:
            return name.lower()
    suit = next((part for part in parts if isinstance(part, Enum)), None)
    if suit is None or any(member.name.lower() in PIECE_COLOURS for member in type(suit)):
        return None
    return _SUIT_COLOURS[list(type(suit)).index(suit) % len(_SUIT_COLOURS)]
