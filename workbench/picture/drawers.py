"""Draws each form of component, for the default picture, and notes the spot of each thing that can be clicked."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any

from workbench import rules
from workbench.engine.components import Component, Form, is_seat, members_of
from workbench.engine.kinds import RecordKind
from workbench.engine.observation import Observation, places_in
from workbench.messages import _, joined
from workbench.picture.basics import Box, Region
from workbench.picture.blocks import Block, captioned, centred, column, flow, words
from workbench.picture.cards import Card, Pile, PlayingCard
from workbench.picture.counters import Die
from workbench.picture.describe import narrowed, told, written
from workbench.picture.looks import Figure, colour_of, look_of, on_square, owner_field
from workbench.picture.maps import Map, board_block, by_shape, sided_tile, sides_of, squares
from workbench.picture.piece import Piece
from workbench.picture.shapes import Point
from workbench.picture.text import text_width
from workbench.picture.theme import seat_colour
from workbench.rules.records import Record

_MOST_SHOWN = 60  # items of one list; the rest are counted
_MOST_SPREAD = 12  # cards of a pile that are laid out; a taller one shows its top
_FEW = 5  # cards that need no count
_APART = 14  # between items that have no edge of their own
_SLOT = Block(44, 60, lambda x, y: [Box(x, y, 44, 60, fill=None, stroke="line", dashed=True)])


class Drawer:
    def __init__(self, seen: Observation) -> None:
        self._seen, self._words = seen, seen.description.words
        self.spots: dict[tuple[Component, Any], list[str]] = defaultdict(list)  # of each card
        self.prefixes: dict[Component | None, str] = {}  # of the spots on each board
        self._copies: Counter[str] = Counter()  # by spot
        self._standing: dict[Any, list[Figure]] = defaultdict(list)  # by place
        self._drawn: set[type] = set()  # the types of place that have a board

    def fields(self, parts: Iterable[Component], width: float) -> Block:
        blocks = []
        for group in by_shape(part for part in parts if part.is_listed):
            names = ("hand" if it.name == "hands" and it.holds_cards else it.name for it in group)
            blocks.append(self._named(joined(map(self._words.name, names), ", "), group, width))
        return flow(blocks, width, 22)

    def board(self, layers: Sequence[Component], width: float) -> Block:
        """Pawns and sets of cells stand on the first board that has their type of place."""
        types = {type(next(iter(part.places), rules.Cell(0, 0))) for part in layers}
        prefix = "" if self._drawn.isdisjoint(types) else f"{layers[0].path[:200]} "
        self._drawn |= types
        self.prefixes |= dict.fromkeys(layers, prefix)
        items = [(part, self._seen.read(part)) for part in layers]
        return board_block(Map(items, {} if prefix else self._standing, prefix), width)

    def bare_squares(self, size: Sequence[int], width: float) -> Block:
        self._drawn.add(rules.Cell)
        return squares(size, Map((), self._standing), width)

    def _named(self, name: str, layers: Sequence[Component], width: float) -> Block:
        if (part := layers[0]).is_board:
            return captioned(name, self.board(layers, width), width)
        if part.form is Form.STRUCT:
            return captioned(name, self.fields(part.parts, width), width)
        value = self._seen.read(part)
        if part.form is Form.ZONE and len(value) > _FEW:
            name = joined([name, f"({len(value)})"])
        if part.form is Form.VALUE:
            return captioned(name, self._value(part, value, width), width)
        items = [value] if part.form is Form.SECRET else value
        draw = self._cards if part.holds_cards else self._cells if part.form is Form.CELL_SET else self._row
        return captioned(name, draw(part, items, width) if items else words(_("empty"), width, colour="muted"), width)

    def _value(self, part: Component, value: Any, width: float) -> Block:
        if isinstance(value, rules.PlayingCard) or sides_of(value, 4) or (_is_die(part, value) and value):
            return self._item(part, value, width)
        if isinstance(value, Mapping) and value:
            blocks = [self._text(item, width) for item in value.values()]
            return _labelled(blocks, (told(key, self._words) for key in value), len(value), width, _APART)
        self._stand(value, part.owner)
        return self._text(_("seat {seat}", seat=value) if is_seat(part.kind) and value is not None else value, width)

    def _text(self, value: object, width: float) -> Block:
        return words(told(value, self._words), width, 18 if type(value) in (int, float) else 14, bold=True)

    def _cells(self, part: Component, cells: Sequence[rules.Cell], width: float) -> Block:
        for cell in cells:
            self._standing[cell].append(Figure(part.owner, False))
        return self._text(cells if len(cells) <= _MOST_SPREAD else _("{count} cells", count=len(cells)), width)

    def _cards(self, part: Component, cards: Sequence[Any], width: float) -> Block:
        """An unseen card has what clues say of it underneath."""
        notes = [""] * len(cards)
        if None in cards and len(cards) <= _MOST_SHOWN and (clues := self._seen.description.clues_about(part)):
            every, fitting = self._seen.read(clues), zip(cards, self._seen.could_be(part.path), strict=True)
            notes = [narrowed(every, left, self._words) if card is None else "" for card, left in fitting]
        if len(cards) > _FEW and not any(notes) and all(card is None for card in cards):
            return centred(44, 60, lambda x, y: Pile(x - 2, y - 2, len(cards), width=40))
        shown = list(zip(cards, notes, strict=True))[:: -1 if part.declaration.top_first else 1]
        is_tall = part.declaration.top_first and len(cards) > _MOST_SPREAD and not any(notes)
        blocks = [
            column([self._item(part, card, width), *([words(note, 60, 11)] if note else [])], 2)
            for card, note in shown[: 3 if is_tall else _MOST_SHOWN]
        ]
        return _labelled(blocks, (), len(cards), width)

    def _row(self, row: Component, items: Sequence[Any], width: float) -> Block:
        """An array, a roster or a track."""
        parts = row.parts[: min(len(items), _MOST_SHOWN)]
        names = list(map(self._words, self._seen.description.index_names(row)))
        numbers = [_("seat {seat}", seat=n) if row.is_per_seat else str(n) for n in range(len(parts))]
        if row.form is Form.TRACK:
            blocks, names = list(map(_square, parts, items)), numbers
        elif all(_is_die(row, item) or _is_card(row, item) for item in items):
            blocks = [self._item(row, item, width) for item in items[:_MOST_SHOWN]]
        elif row.kind and len(items) > _MOST_SHOWN:
            for item in items:
                self._stand(item, row.owner)
            return self._text(items, width)
        elif parts[0].form is Form.STRUCT and all(field.form is Form.VALUE for field in parts[0].parts):
            blocks = list(map(self._struct, row.parts, items))
            if len(items) > _MOST_SPREAD and all(any(places_in(tuple(vars(item).values()))) for item in items):
                return self._text(_("{count} on the board", count=len(items)), width)
        else:
            blocks = [self._named(name, [it], width) for it, name in zip(parts, names or numbers, strict=False)]
            return _labelled(blocks, (), len(items), width, _APART)
        return _labelled(blocks, names, len(items), width)

    def _item(self, part: Component, value: Any, width: float) -> Block:
        """A die, a tile or a card."""
        spot = "" if value is None else self._spot(part, value)
        if _is_die(part, value):
            return centred(38, 38, lambda x, y: Die(x, y, value, spot=spot))
        if value is None:
            return centred(44, 60, lambda x, y: PlayingCard(x, y, None, height=60)) if part.holds_cards else _SLOT
        if sides := sides_of(value, 4):
            return Block(48, 48, lambda x, y: [*sided_tile(_corners(x, y), sides), Region(x, y, 48, 48, spot=spot)])
        self._stand(value, part.owner)
        face = told(value, self._words)[:200]
        longest = max((text_width(word, 12, bold=True) for word in face.split()), default=0)
        wide = min(max(44, longest / 0.88 + 2, text_width(face, 12, bold=True) / 2.2), 110, width)
        colour = None if isinstance(value, rules.PlayingCard) else colour_of(value)
        return centred(wide, 60, lambda x, y: PlayingCard(x, y, face, width=wide, height=60, colour=colour, spot=spot))

    def _struct(self, part: Component, value: Any) -> Block:
        """A card with a line for each field that is set. Its first name or enum is the title."""
        fields = {each.name: value[each.name] for each in part.parts if each.is_listed}
        if not fields or value == part.blank:
            return _SLOT
        owner = fields.pop(owner_field({each.name: each.kind for each in part.parts}), part.owner)
        owner = owner if type(owner) is int and owner >= 0 else None
        number = next((str(field) for field in fields.values() if type(field) is int), "")
        for place in places_in(tuple(fields.values())):
            self._standing[place].append(Figure(owner, True, number[:3]))
        titled = next((name for name, field in fields.items() if isinstance(field, Record | Enum | str)), "")
        title, name = told(fields.pop(titled, ""), self._words)[:200], self._words.name
        lines = [joined([name(key), "" if it is True else told(it, self._words)]) for key, it in fields.items() if it]
        text, paint = joined(lines, "\n")[:400], "grey" if owner is None else seat_colour(owner)
        wide, tall = 84 if len(title) > 3 or len(text) > 14 else 56, min(46 + 14 * len(lines), 140)
        return centred(wide, tall, lambda x, y: Card(x, y, title, text, width=wide, height=tall, colour=paint))

    def _spot(self, part: Component, value: Any) -> str:
        spot = part.name[:200] + ("" if part.owner is None else f" {part.owner}") + f": {written(value)[:200]}"
        self._copies[spot] += 1
        spot += f" ({self._copies[spot]})" * (self._copies[spot] > 1)
        self.spots[part, value].append(spot)
        return spot

    def _stand(self, value: Any, owner: int | None) -> None:
        for place in [value] if isinstance(value, str) else places_in(value) if isinstance(value, Record) else ():
            self._standing[place].append(Figure(owner, True))


def _labelled(blocks: list[Block], labels: Iterable[str], count: int, width: float, padding: float = 0) -> Block:
    """Of `count` items in all. There may be no labels."""
    shown = blocks[:_MOST_SHOWN]
    shown = [captioned(label, block, width) for block, label in zip(shown, labels, strict=False)] or shown
    if count > len(shown):
        shown.append(words(_("and {count} more", count=count - len(shown)), width, colour="muted"))
    return flow([block._replace(width=block.width + padding) for block in shown], width, 4)


def _square(part: Component, item: Any) -> Block:
    def draw(left: float, top: float) -> Iterable[Piece]:
        yield Box(left, top, 40, 40, fill="board", stroke="line")
        yield from on_square(left + 20, top + 20, look_of(part, item), 38, [])

    return Block(40, 40, draw)


def _corners(left: float, top: float) -> list[Point]:
    return [(left, top), (left + 48, top), (left + 48, top + 48), (left, top + 48)]


def _is_die(part: Component, value: object) -> bool:
    is_named = {"die", "dice", "roll", "rolls"} & {*part.name.split("_")} or part.name.endswith(("주사위", "주사위들"))
    return bool(is_named) and (value is None or (type(value) is int and 0 <= value <= 100))


def _is_card(row: Component, value: object) -> bool:
    """An empty place counts if a record could lie there."""
    if value is None:
        return row.kind is not None and any(isinstance(kind, RecordKind) for kind in members_of(row.kind))
    return isinstance(value, Record) and not any(places_in(value))
