"""The picture of a game that has none, laid out from its view alone."""

from __future__ import annotations

import dataclasses
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from workbench.picture.basics import Box, Panel, Text
from workbench.picture.blocks import Block, captioned, centred, flow, words
from workbench.picture.boards import Grid
from workbench.picture.cards import STANDARD_CARD, Card, Pile, PlayingCard
from workbench.picture.counters import Die, Pawn, Token
from workbench.picture.describe import label, phrase
from workbench.picture.guessing import DrawnCard, cells_named, spots_meant
from workbench.picture.piece import Piece
from workbench.picture.scene import Scene
from workbench.picture.sight import Sight
from workbench.picture.text import text_width
from workbench.picture.theme import PIECE_COLOURS, seat_colour

_WIDTH, _MARGIN, _GAP = 640, 12, 10
_FULL = _WIDTH - 2 * _MARGIN
_MOST_SHOWN = 60  # items of one list; the rest are counted
_MOST_SIDE = 40  # of a grid whose cells could still be read
_NOUGHTS_AND_CROSSES = {"X": ("blue", "cross"), "O": ("red", "ring")}
_SUIT_COLOURS = ("green", "orange", "purple", "teal", "pink", "yellow", "blue", "red")
_CELL = re.compile(r"[a-z]\d\d?")


class _Entry(NamedTuple):
    name: str
    path: str  # as in Sight.hints
    value: object


def _items(value: object) -> Sequence[object]:
    return value if isinstance(value, list | tuple) else ()


class _Layout:
    def __init__(self, sight: Sight) -> None:
        self.sight = sight
        self.suits = list(dict.fromkeys(word for hint in sight.hints.values() for word in hint.lower().split()[1:]))
        self.owner: int | None = None  # of the panel being laid out
        self.cells: set[str] = set()
        self.cards: list[DrawnCard] = []  # those that the player might mean
        self.copies: Counter[str] = Counter()  # by face
        self.standing: dict[str, list[tuple[int | None, bool]]] = defaultdict(list)  # by cell: owner, and if a pawn

    def colour_of(self, text: str) -> str | None:
        """The colour that a text names, or else that of its suit."""
        for word in re.findall(r"[^\W\d_]+", text.lower()):
            if word in PIECE_COLOURS or word in self.suits:
                return word if word in PIECE_COLOURS else _SUIT_COLOURS[self.suits.index(word) % len(_SUIT_COLOURS)]
        return None

    def kind(self, path: str) -> str:
        return self.sight.hints.get(path, "").partition(" ")[0]

    def named(self, entry: _Entry, width: float) -> Block:
        count = len(_items(entry.value)) if self.kind(entry.path) == "zone" else 0
        return captioned(label(entry.name) + f" ({count})" * (count > 5), self.value(entry, width), width)

    def value(self, entry: _Entry, width: float) -> Block:
        (name, path, value), kind = entry, self.kind(entry.path)
        if isinstance(value, Mapping) and value and kind != "zone":
            fields = [_Entry(key, f"{path}.{key}", item) for key, item in value.items()]
            return flow([self.named(each, width) for each in fields[:_MOST_SHOWN]], width, 18)
        if not isinstance(value, list | tuple):
            if self.is_die(name, value) and (value or kind == "zone"):
                return centred(38, 38, lambda x, y: Die(x, y, value if isinstance(value, int) else None))
            if kind == "zone" or (isinstance(value, str) and STANDARD_CARD.fullmatch(value)):
                return self.card(name, value)
            self.stand(value, self.owner, pawn=True)
            return words(phrase(value), width, 18 if isinstance(value, int | float) else 14, bold=True)
        if not value:
            return words("empty", width, colour="muted")
        if kind == "grid" and all(0 < len(_items(row)) == len(_items(value[0])) for row in value):
            return self.grid(name, value, width)
        if kind == "zone" and len(value) > 5 and all(item is None for item in value):
            return centred(44, 60, lambda x, y: Pile(x - 2, y - 2, len(value), width=40))
        return self.row(entry, value, width)

    def row(self, entry: _Entry, items: Sequence[object], width: float) -> Block:
        name, path, kind, shown = entry.name, entry.path, self.kind(entry.path), items[:_MOST_SHOWN]
        if kind == "zone":
            blocks = [self.value(_Entry(name, path, phrase(item) if _items(item) else item), width) for item in shown]
        elif kind == "track":
            blocks = [captioned(str(place), self.place(item), width) for place, item in enumerate(shown)]
        elif all(isinstance(item, Mapping) and not any(map(_items, item.values())) for item in shown):
            blocks = [self.card(name, item) for item in shown]
        elif any(isinstance(item, list | tuple | Mapping) for item in shown):
            inner = [self.named(_Entry(str(n), f"{path}[]", item), width) for n, item in enumerate(shown)]
            blocks = [block._replace(width=block.width + 14) for block in inner]
        elif all(self.is_die(name, item) or STANDARD_CARD.fullmatch(str(item)) for item in shown):
            blocks = [self.value(_Entry(name, f"{path}[]", item), width) for item in shown]
        else:
            for item in items:
                self.stand(item, self.owner, pawn=kind != "cells")
            return words(phrase(items), width, bold=True)
        if len(items) > _MOST_SHOWN:
            blocks.append(words(f"and {len(items) - _MOST_SHOWN} more", width, colour="muted"))
        return flow(blocks, width, 4)

    @staticmethod
    def is_die(name: str, value: object) -> bool:
        named = not {"die", "dice", "roll", "rolls"}.isdisjoint(name.split("_"))
        return named and (value is None or (type(value) is int and 0 <= value <= 100))

    def stand(self, cell: object, owner: object, pawn: bool) -> None:
        if isinstance(cell, str) and _CELL.fullmatch(cell):
            self.standing[cell].append((owner if type(owner) is int else None, pawn))

    def card(self, zone: str, card: object) -> Block:
        if card is None:
            return centred(44, 60, lambda x, y: PlayingCard(x, y, None, height=60))
        fields = dict(card) if isinstance(card, Mapping) else {"": card}
        owner = next((seat for seat in map(fields.get, ("owner", "seat", "player")) if type(seat) is int), self.owner)
        for item in fields.values():
            self.stand(item, owner, pawn=True)
        face = phrase(fields.pop(next(iter(fields), ""), ""))[:200]
        self.copies[face] += 1
        place = zone[:200] + ("" if self.owner is None else f" {self.owner}")
        spot = f"{place}: {face}" + f" ({self.copies[face]})" * (self.copies[face] > 1)
        if self.owner in (None, self.sight.player):
            self.cards.append(DrawnCard(place, face, spot))
        if fields:
            text = "\n".join(f"{label(key)} {phrase(item)}" for key, item in fields.items())[:400]
            paint, tall = "grey" if owner is None else seat_colour(owner), min(54 + 14 * len(fields), 140)
            return centred(
                84, tall, lambda x, y: Card(x, y, face, text, width=84, height=tall, colour=paint, spot=spot)
            )
        longest = max((text_width(word, 12, bold=True) for word in face.split()), default=0)
        width = min(max(44, longest / 0.88 + 2, text_width(face, 12, bold=True) / 2.2), 110)
        colour = self.colour_of(face)
        return centred(
            width, 60, lambda x, y: PlayingCard(x, y, face, width=width, height=60, colour=colour, spot=spot)
        )

    def place(self, item: object) -> Block:
        def draw(left: float, top: float) -> Iterable[Piece]:
            yield Box(left, top, 40, 40, fill="board", stroke="line")
            yield from self.content(left + 20, top + 20, item, 38)

        return Block(40, 40, draw)

    def grid(self, name: str, rows: Sequence[Sequence[object]], width: float) -> Block:
        height, columns = len(rows), len(rows[0])
        if max(height, columns) > _MOST_SIDE:
            return words(f"{columns} by {height} cells: too many to draw", width, colour="muted")
        cell = max(min(64, (width - 22) / columns, 400 / height), 4)
        prefix = f"{name[:200]} {len(self.cells)} " if self.cells else ""  # the first grid is the one that actions mean
        self.cells.update(spot for spot, _ in Grid(0, 0, columns, height, spot=prefix).spots())

        def draw(left: float, top: float) -> Iterable[Piece]:
            grid = Grid(left + 20, top + 2, columns, height, cell=cell, spot=prefix)
            yield grid
            for row, items in enumerate(reversed(rows)):
                for column, item in enumerate(items):
                    here = self.standing.get(grid.name(column, row), [])
                    yield from self.content(*grid.at(column, row), item, cell, low=bool(here))
                    yield from self.figures(*grid.at(column, row), here, cell, alone=item is None)

        return Block(columns * cell + 22, height * cell + 22, draw)

    def content(self, x: float, y: float, item: object, cell: float, low: bool = False) -> Iterator[Piece]:
        """What a cell holds: a counter for a number or a letter, and a patch of ground for a word."""
        if item is None or item is False or item == "":
            return
        text = phrase(item)[:40]
        if text.upper() in _NOUGHTS_AND_CROSSES:
            colour, symbol = _NOUGHTS_AND_CROSSES[text.upper()]
            yield Token(x, y, colour, size=cell * 0.76, symbol=symbol)
        elif item is True:
            yield Token(x, y, "grey", size=cell * 0.76, symbol="tick")
        elif len(text) <= 2 and not low:
            colour = seat_colour(item) if type(item) is int and 0 <= item < self.sight.seats else "paper"
            yield Token(x, y, colour, size=cell * 0.76, text=text, symbol="")
        else:
            side = cell - 2
            yield Box(x - side / 2, y - side / 2, side, side, fill=f"{self.colour_of(text) or 'paper'}_tint", radius=3)
            yield Text(x, y + cell * 0.34 * low, text, size=min(12, cell * 0.3), align="centre", width=side - 1)

    @staticmethod
    def figures(x: float, y: float, here: list[tuple[int | None, bool]], cell: float, alone: bool) -> Iterator[Piece]:
        here = sorted(here, key=lambda figure: figure[1])[-3:]
        size = cell * (0.76 if alone else 0.6) / max(len(here), 1) ** 0.4
        for index, (owner, pawn) in enumerate(here):
            place = x + (index - (len(here) - 1) / 2) * cell / len(here) * 0.85, y - cell * 0.1 * (not alone)
            colour = "grey" if owner is None else seat_colour(owner)
            yield Pawn(*place, colour, size=size) if pawn else Token(*place, colour, size=size * (1 if alone else 0.6))

    def body(self, entries: list[_Entry], width: float, seat: int | None) -> Block:
        self.owner = seat
        return flow([self.named(entry, width - 24) for entry in entries], width - 24, 22)

    def panel(self, title: str, body: Block, width: float, seat: int | None = None, height: float = 0) -> Block:
        top, active = 32 if title else 10, seat is not None and seat == self.sight.player
        colour, spot = (None, "") if seat is None else (seat_colour(seat), f"seat {seat}")
        height = max(height, body.height)
        height += top + 12 * bool(height)

        def draw(x: float, y: float) -> Iterable[Piece]:
            yield Panel(x, y, width, height, title, colour=colour, note="to play" * active, active=active, spot=spot)
            yield from body.draw(x + 12, y + top)

        return Block(width, height, draw)


def _sorted_out(sight: Sight) -> tuple[list[_Entry], list[list[_Entry]]]:
    """What lies in the middle of the table, and what each seat has."""
    shared: list[_Entry] = []
    own: list[list[_Entry]] = [[] for _ in range(sight.seats)]
    for key, value in sight.view.items():
        if sight.hints.get(key) == "per_seat" and len(_items(value)) == sight.seats:
            for entries, item in zip(own, value, strict=True):
                if isinstance(item, Mapping):
                    entries += [_Entry(name, f"{key}[].{name}", part) for name, part in item.items()]
                else:
                    entries.append(_Entry("hand" if key == "hands" else key, f"{key}[]", item))
        elif key not in ("over", "under_way") and (key, value) != ("player", sight.player):
            shared.append(_Entry(key, key, value))
    return shared, own


def default_picture(sight: Sight) -> Scene:
    hints = dict(sight.hints)
    sets = [hint.split()[1:] for hint in hints.values() if hint.startswith("cells ")]
    shared, own = _sorted_out(sight)
    if sets and not any(hint.startswith("grid") for hint in hints.values()):  # sets of cells need a board to stand on
        hints[""] = "grid"
        shared.insert(0, _Entry("board", "", [[None] * int(sets[0][0])] * int(sets[0][1])))
    layout = _Layout(dataclasses.replace(sight, hints=hints))

    blocks = [layout.panel("", layout.body(shared, _FULL, None), _FULL)] if shared else []
    roomy = any(isinstance(entry.value, list | tuple) for entry in own[0])
    across = 2 if roomy or sight.seats == 4 else 3
    for first in range(0, sight.seats, across):
        seats = range(first, min(first + across, sight.seats))
        width = (_FULL - _GAP * (len(seats) - 1)) / len(seats)
        bodies = {seat: layout.body(own[seat], width, seat) for seat in seats}
        height = max(body.height for body in bodies.values())
        blocks += [layout.panel(f"Seat {seat}", body, width, seat, height) for seat, body in bodies.items()]
    if isinstance(under_way := sight.view.get("under_way"), Mapping) and under_way:
        entries = [_Entry(key, key, item) for key, item in under_way.items()]
        blocks.append(layout.panel("This turn", layout.body(entries, _FULL, None), _FULL))

    page = flow(blocks, _FULL, _GAP)
    scene = Scene(_WIDTH, page.height + 2 * _MARGIN)
    for piece in page.draw(_MARGIN, _MARGIN):
        scene.add(piece)
    for action, spots in spots_meant(sight.actions, layout.cells, layout.cards).items():
        if all(spot in scene.spots for spot in spots):
            scene.tie(action, *spots)
    scene.mark(*cells_named(sight.last_action or "", layout.cells & scene.spots.keys()), arrow=True)
    return scene
