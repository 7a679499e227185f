"""Draws each form of component, for the default picture, and notes the spot of each thing that can be clicked."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import Any

from workbench import rules
from workbench.engine.components import Component, Fields, Form, is_seat
from workbench.engine.observation import Observation, places_in
from workbench.messages import _, joined
from workbench.picture.basics import Box, Region
from workbench.picture.blocks import Block, captioned, centred, flow, words
from workbench.picture.cards import Card, Pile, PlayingCard
from workbench.picture.counters import Die
from workbench.picture.describe import narrowed, told, written
from workbench.picture.looks import Figure, colour_of, look_of, on_square
from workbench.picture.maps import Map, board_block, shape_of, sided_tile, sides_of, squares
from workbench.picture.piece import Piece
from workbench.picture.text import text_width
from workbench.picture.theme import seat_colour
from workbench.rules.records import Record

_MOST_SHOWN = 60  # items of one list; the rest are counted
_MOST_SPREAD = 12  # cards of a pile that are laid out; a taller one shows its top
_PLACES = {
    **dict.fromkeys((Form.GRID, Form.HEXES, Form.MOSAIC), rules.Cell),
    Form.CORNERS: rules.Corner,
    Form.EDGES: rules.Edge,
    Form.PLACES: str,
    Form.ROUTES: rules.Route,
}


class Drawer:
    def __init__(self, seen: Observation) -> None:
        self._seen, self._words = seen, seen.description.words
        self.spots: dict[tuple[Component, Any], list[str]] = defaultdict(list)  # of each card
        self.prefixes: dict[Component | None, str] = {}  # of the spots on each board
        self._copies: Counter[str] = Counter()  # by spot
        self._standing: dict[Any, list[Figure]] = defaultdict(list)  # by place
        self._drawn: set[type] = set()  # the types of place that have a board

    def fields(self, entries: Iterable[tuple[Component, Any]], width: float) -> Block:
        groups: dict[object, list[tuple[Component, Any]]] = defaultdict(list)
        for part, value in entries:
            groups[shape_of(part)].append((part, value))
        blocks = [
            captioned(joined((self._words.name(part.name) for part, _ in group), ", "), self.board(group, width), width)
            if group[0][0].is_board
            else self._named(*group[0], width)
            for group in groups.values()
        ]
        return flow(blocks, width, 22)

    def board(self, layers: Sequence[tuple[Component, Any]], width: float) -> Block:
        """Pawns and sets of cells stand on the first board that has their type of place."""
        types = {_PLACES[part.form] for part, _ in layers}
        is_first = self._drawn.isdisjoint(types)
        self._drawn |= types
        board = Map(layers, self._standing if is_first else {}, "" if is_first else f"{layers[0][0].path[:200]} ")
        self.prefixes |= {part: board.prefix for part, _ in layers}
        return board_block(board, width)

    def bare_squares(self, size: Sequence[int], width: float) -> Block:
        self._drawn.add(rules.Cell)
        return squares(size, Map((), self._standing), width)

    def _named(self, part: Component, value: Any, width: float, name: str = "") -> Block:
        count = len(value) if part.form is Form.ZONE else 0
        name = name or self._words.name("hand" if part.name == "hands" and part.holds_cards else part.name)
        return captioned(joined([name, f"({count})" * (count > 5)]), self._component(part, value, width), width)

    def _component(self, part: Component, value: Any, width: float) -> Block:
        if part.form is Form.STRUCT:
            return self.fields(((each, value[each.name]) for each in part.parts if each.is_listed), width)
        if part.holds_cards and any(clues := self._told(part, [value] if part.form is Form.SECRET else value)):
            return self._clued(part, [value] if part.form is Form.SECRET else value, clues, width)
        if part.form is Form.SECRET:
            return self._item(part, value, width)
        if part.form is Form.VALUE:
            if isinstance(value, rules.PlayingCard) or sides_of(value, 4) or (_is_die(part, value) and value):
                return self._item(part, value, width)
            self._stand(value, part.owner)
            text = (
                _("seat {seat}", seat=value) if is_seat(part.kind) and value is not None else told(value, self._words)
            )
            return words(text, width, 18 if type(value) in (int, float) and not is_seat(part.kind) else 14, bold=True)
        if part.is_board:
            return self.board([(part, value)], width)
        if not value:
            return words(_("empty"), width, colour="muted")
        if part.form is Form.CELL_SET:
            for cell in value:
                self._standing[cell].append(Figure(part.owner, False))
            return words(
                told(value, self._words) if len(value) <= _MOST_SPREAD else _("{count} cells", count=len(value)),
                width,
                bold=True,
            )
        if part.form is Form.ZONE and len(value) > 5 and all(card is None for card in value):
            return centred(44, 60, lambda x, y: Pile(x - 2, y - 2, len(value), width=40))
        return self._row(part, value[::-1] if part.declaration.top_first else value, width)

    def _told(self, part: Component, cards: Sequence[Any]) -> list[str]:
        """What clues say of each unseen card."""
        tables = (it for it in self._seen.description.root.parts if it.form is Form.CLUES and it.kind == part.kind)
        if None not in cards or len(cards) > _MOST_SHOWN or (table := next(tables, None)) is None:
            return []
        fitting = zip(cards, self._seen.could_be(part.path), strict=True)
        return [narrowed(self._seen.read(table), left, self._words) if card is None else "" for card, left in fitting]

    def _clued(self, part: Component, cards: Sequence[Any], clues: list[str], width: float) -> Block:
        def draw(card: Block, text: str) -> Block:
            note = words(text, 60, 11)
            return Block(
                max(card.width, note.width),
                card.height + 2 + note.height,
                lambda x, y: [*card.draw(x, y), *note.draw(x, y + card.height + 2)],
            )

        return flow(
            [draw(self._item(part, card, width), text) for card, text in zip(cards, clues, strict=True)], width, 4
        )

    def _row(self, part: Component, items: Sequence[Any], width: float) -> Block:
        is_tall = part.declaration.top_first and len(items) > _MOST_SPREAD
        shown = items[: 3 if is_tall else _MOST_SHOWN]
        names = list(map(self._words, self._seen.description.index_names(part)))
        numbers = [_("seat {seat}", seat=n) if part.is_per_seat else str(n) for n in range(len(shown))]

        def labelled(blocks: list[Block], labels: Sequence[str]) -> list[Block]:
            return list(map(captioned, labels, blocks, itertools.repeat(width))) or blocks

        if part.form is Form.TRACK:
            blocks = labelled(list(map(self._place, part.parts, shown)), numbers)
        elif part.form is Form.ZONE or all(_is_die(part, item) or _is_card(item) for item in items):
            blocks = labelled([self._item(part, item, width) for item in shown], names)
        elif part.kind is not None and (part.form is Form.ROSTER or len(items) > _MOST_SHOWN):
            for item in items:
                self._stand(item, part.owner)
            return words(told(items, self._words), width, bold=True)
        elif all(each.form is Form.VALUE for each in part.parts[0].parts) and part.parts[0].form is Form.STRUCT:
            blocks = labelled(list(map(self._struct, part.parts, items))[:_MOST_SHOWN], names)
            if len(items) > _MOST_SPREAD and all(any(places_in(tuple(vars(item).values()))) for item in items):
                return words(_("{count} on the board", count=len(items)), width, bold=True)
        else:
            inner = map(self._named, part.parts, shown, itertools.repeat(width), names or numbers)
            blocks = [block._replace(width=block.width + 14) for block in inner]
        if len(items) > len(shown):
            blocks.append(words(_("and {count} more", count=len(items) - len(shown)), width, colour="muted"))
        return flow(blocks, width, 4)

    def _item(self, part: Component, value: Any, width: float) -> Block:
        """A die or a card."""
        if value is None and not _is_die(part, value):
            return centred(44, 60, lambda x, y: PlayingCard(x, y, None, height=60)) if part.holds_cards else _slot()
        face = told(value, self._words)[:200]
        spot = "" if value is None else self._spot(part, value, written(value)[:200])
        if _is_die(part, value):
            return centred(38, 38, lambda x, y: Die(x, y, value, spot=spot))
        if sides := sides_of(value, 4):
            return Block(48, 48, lambda x, y: _square_tile(x, y, sides, spot))
        self._stand(value, part.owner)
        longest = max((text_width(word, 12, bold=True) for word in face.split()), default=0)
        wide = min(max(44, longest / 0.88 + 2, text_width(face, 12, bold=True) / 2.2), 110, width)
        colour = None if isinstance(value, rules.PlayingCard) else colour_of(value)
        return centred(wide, 60, lambda x, y: PlayingCard(x, y, face, width=wide, height=60, colour=colour, spot=spot))

    def _struct(self, part: Component, value: Fields) -> Block:
        """A card with a line for each field that is set."""
        fields = {each.name: value[each.name] for each in part.parts if each.is_listed}
        if not fields or value == part.blank:
            return _slot()
        owned = next(
            (each.name for each in part.parts if is_seat(each.kind) or each.name in ("owner", "주인", "소유자")), ""
        )
        owner = fields.pop(owned, part.owner)
        owner = owner if type(owner) is int and owner >= 0 else None
        number = next((str(field) for field in fields.values() if type(field) is int), "")
        for cell in places_in(tuple(fields.values())):
            self._standing[cell].append(Figure(owner, True, number[:3]))
        title = told(
            fields.pop(next((name for name, field in fields.items() if _is_name(field)), ""), ""), self._words
        )[:200]
        lines = [
            joined([self._words.name(name), "" if it is True else told(it, self._words)])
            for name, it in fields.items()
            if it
        ]
        text = joined(lines, "\n")[:400]
        paint, tall = "grey" if owner is None else seat_colour(owner), min(46 + 14 * len(lines), 140)
        wide = 84 if len(title) > 3 or len(text) > 14 else 56
        return centred(wide, tall, lambda x, y: Card(x, y, title, text, width=wide, height=tall, colour=paint))

    def _spot(self, part: Component, value: Any, face: str) -> str:
        spot = part.name[:200] + ("" if part.owner is None else f" {part.owner}") + f": {face}"
        self._copies[spot] += 1
        spot += f" ({self._copies[spot]})" * (self._copies[spot] > 1)
        self.spots[part, value].append(spot)
        return spot

    def _stand(self, value: Any, owner: int | None) -> None:
        for place in [value] if isinstance(value, str) else places_in(value) if isinstance(value, Record) else ():
            self._standing[place].append(Figure(owner, True))

    def _place(self, part: Component, item: Any) -> Block:
        def draw(left: float, top: float) -> Iterable[Piece]:
            yield Box(left, top, 40, 40, fill="board", stroke="line")
            yield from on_square(left + 20, top + 20, look_of(part, item), 38, [])

        return Block(40, 40, draw)


def _square_tile(left: float, top: float, sides: Sequence[Enum], spot: str) -> Iterator[Piece]:
    yield from sided_tile([(left, top), (left + 48, top), (left + 48, top + 48), (left, top + 48)], sides)
    yield Region(left, top, 48, 48, spot=spot)


def _slot() -> Block:
    return Block(44, 60, lambda x, y: [Box(x, y, 44, 60, fill=None, stroke="line", dashed=True)])


def _is_name(value: object) -> bool:
    return isinstance(value, Record | Enum | str)


def _is_die(part: Component, value: object) -> bool:
    is_named = not {"die", "dice", "roll", "rolls"}.isdisjoint(part.name.split("_")) or part.name.endswith(
        ("주사위", "주사위들")
    )
    return is_named and (value is None or (type(value) is int and 0 <= value <= 100))


def _is_card(value: object) -> bool:
    return value is None or (isinstance(value, Record) and not any(places_in(value)))
