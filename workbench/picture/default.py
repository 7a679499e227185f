"""The picture of a game that has none, laid out from its view alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from workbench.picture.basics import Panel, Text
from workbench.picture.boards import Grid
from workbench.picture.cards import STANDARD_CARD, Card, Pile, PlayingCard
from workbench.picture.counters import Die, Token
from workbench.picture.describe import label, phrase
from workbench.picture.piece import Piece
from workbench.picture.scene import Scene
from workbench.picture.sight import Sight
from workbench.picture.text import LEADING, text_width, wrap
from workbench.picture.theme import seat_colour

_WIDTH, _MARGIN, _GAP = 640, 12, 10
_MOST_SHOWN = 60  # items of one list; the rest are counted
_MOST_HEIGHT = 9_000
_STANDING = {"X": ("blue", "cross"), "O": ("red", "ring")}


class _Block(NamedTuple):
    """Something measured, which can then be drawn with its top left corner anywhere."""

    width: float
    height: float
    draw: Callable[[float, float], Iterable[Piece]]


def _flow(blocks: Sequence[_Block], width: float, gap: float) -> _Block:
    """Blocks in rows, as words in a paragraph."""
    placed, x, y, bottom, right = [], 0.0, 0.0, 0.0, 0.0
    for block in blocks:
        if x and x + block.width > width + 0.5:
            x, y = 0, bottom + min(gap, _GAP)
        if y + block.height > _MOST_HEIGHT:
            block = _words("… and more than fits here", width)
        placed.append((block, x, y))
        right, bottom = max(right, x + block.width), max(bottom, y + block.height)
        x += block.width + gap
        if bottom > _MOST_HEIGHT:
            break
    return _Block(right, bottom, lambda x, y: [p for each, dx, dy in placed for p in each.draw(x + dx, y + dy)])


def _words(text: str, width: float, size: float = 14, colour: str = "ink", bold: bool = False) -> _Block:
    lines = wrap(text if len(text) <= 600 else text[:600] + "…", width, size, bold) or [""]
    return _Block(
        max(text_width(line, size, bold) for line in lines),
        len(lines) * size * LEADING,
        lambda x, y: [Text(x, y + size * LEADING / 2, "\n".join(lines), size=size, colour=colour, bold=bold)],
    )


def _captioned(caption: str, body: _Block, width: float) -> _Block:
    head = _words(caption, width, 11, "muted")
    drop = head.height + 4
    return _Block(
        max(head.width, body.width), drop + body.height, lambda x, y: [*head.draw(x, y), *body.draw(x, y + drop)]
    )


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def _is_grid(value: object) -> bool:
    return (
        isinstance(value, list | tuple)
        and 0 < len(value) <= 100
        and all(_is_list(row) and 0 < len(row) == len(value[0]) <= 100 for row in value)
    )


class _Layout:
    def __init__(self, sight: Sight) -> None:
        self.sight = sight
        self.cells: set[str] = set()
        self.cards: dict[str, list[tuple[int | None, str]]] = defaultdict(list)  # face: (owner, spot)
        self.owner: int | None = None

    def value(self, name: str, value: object, kind: str, width: float) -> _Block:
        if isinstance(value, Mapping):
            parts = [self.named(str(key), item, "", width) for key, item in list(value.items())[:_MOST_SHOWN]]
            return _flow(parts, width, 18) if parts else _words("none", width, colour="muted")
        if not isinstance(value, list | tuple):
            if kind == "zone" or (isinstance(value, str) and STANDARD_CARD.fullmatch(value)):
                return self.card(name, value)
            if type(value) is int and 1 <= value <= 6 and {"die", "dice", "roll"} & set(name.split("_")):
                return _Block(36, 38, lambda x, y: [Die(x + 18, y + 18, value)])
            return _words(phrase(value), width, 18 if isinstance(value, int | float) else 14, bold=True)
        if kind == "grid" and _is_grid(value):
            return self.grid(name, value, width)
        if not value:
            return _words("empty", width, colour="muted")
        if any(map(_is_list, value)):
            rows = enumerate(value[:_MOST_SHOWN])
            return _flow([_captioned(str(n), self.value(name, row, kind, width), width) for n, row in rows], width, 18)
        if kind == "zone" and len(value) > 5 and all(item is None for item in value):
            return _Block(44, 60, lambda x, y: [Pile(x + 20, y + 28, len(value), width=40)])
        if kind == "zone" or any(isinstance(item, Mapping) for item in value):
            items = [self.card(name, item) for item in value[:_MOST_SHOWN]]
        elif "dice" in name or all(isinstance(item, str) and STANDARD_CARD.fullmatch(item) for item in value):
            items = [self.value(name, item, "", width) for item in value[:_MOST_SHOWN]]
        else:
            return _words(phrase(value), width, bold=True)
        if len(value) > _MOST_SHOWN:
            items.append(_words(f"and {len(value) - _MOST_SHOWN} more", width, colour="muted"))
        return _flow(items, width, 4)

    def named(self, name: str, value: object, kind: str, width: float) -> _Block:
        count = f" ({len(value)})" if kind == "zone" and isinstance(value, list | tuple) and len(value) > 5 else ""
        return _captioned(label(name) + count, self.value(name, value, kind, width), width)

    def card(self, zone: str, card: object) -> _Block:
        fields = dict(card) if isinstance(card, Mapping) else {"": card}
        face = phrase(fields.pop(next(iter(fields), ""), ""))[:200]
        spot = ""
        if card is not None:
            owner = "" if self.owner is None else f" {self.owner}"
            copies = len(self.cards[face])
            spot = f"{zone[:200]}{owner}: {face}" + (f" ({copies + 1})" if copies else "")
            self.cards[face].append((self.owner, spot))
        if fields:
            text = "\n".join(f"{label(key)} {phrase(item)}" for key, item in fields.items())[:400]
            return _Block(84, 100, lambda x, y: [Card(x + 42, y + 50, face, text, width=84, height=100, spot=spot)])
        longest = max((text_width(word, 12, bold=True) for word in face.split()), default=0)
        width = 40 if card is None else min(max(40, longest / 0.88 + 4), 96)
        shown = None if card is None else face
        return _Block(
            width, 56, lambda x, y: [PlayingCard(x + width / 2, y + 28, shown, width=width, height=56, spot=spot)]
        )

    def grid(self, name: str, rows: Sequence[Sequence[object]], width: float) -> _Block:
        height, columns = len(rows), len(rows[0])
        cell = max(min(64, (width - 22) / columns, 400 / height), 2)
        prefix = f"{name[:200]} {len(self.cells)} " if self.cells else ""
        shape = Grid(0, 0, columns, height, spot=prefix)
        self.cells.update(spot for spot, _ in shape.spots())

        def draw(x: float, y: float) -> Iterable[Piece]:
            grid = Grid(x + 20, y + 2, columns, height, cell=cell, spot=prefix)
            yield grid
            for row, items in enumerate(reversed(rows)):
                for column, item in enumerate(items):
                    if item is not None and item is not False and item != "":
                        yield self.counter(*grid.at(column, row), item, cell * 0.76)

        return _Block(columns * cell + 22, height * cell + 22, draw)

    def counter(self, x: float, y: float, item: object, size: float) -> Piece:
        if isinstance(item, str) and item.upper() in _STANDING:
            colour, symbol = _STANDING[item.upper()]
            return Token(x, y, colour, size=size, symbol=symbol)
        colour = seat_colour(item) if type(item) is int and 0 <= item < self.sight.seats else "paper"
        return Token(x, y, colour, size=size, text=phrase(item)[:40], symbol="")

    def panel(self, title: str, entries: list[tuple[str, object, str]], width: float, seat: int | None) -> _Block:
        self.owner = seat
        body = _flow([self.named(*entry, width - 24) for entry in entries], width - 24, 22)
        top, active = 32 if title else 10, seat is not None and seat == self.sight.player
        colour, note = None if seat is None else seat_colour(seat), "to play" if active else ""
        height = top + body.height + (12 if entries else 0)

        def draw(x: float, y: float) -> Iterable[Piece]:
            spot = "" if seat is None else f"seat {seat}"
            yield Panel(x, y, width, height, title, colour=colour, note=note, active=active, spot=spot)
            yield from body.draw(x + 12, y + top)

        return _Block(width, height, draw)

    def spots_named(self, action: str) -> list[str]:
        """The cells that an action's text names, or else a card that it ends with: the player's own if they have it."""
        words = action.split()
        if cells := [part for word in words[1:] for part in word.split("-") if part in self.cells]:
            return cells
        for start in range(1, len(words)):
            holders = self.cards.get(" ".join(words[start:]), [])
            for owner in self.sight.player, None:
                if spots := [spot for holder, spot in holders if holder == owner]:
                    return spots[:1] if owner is not None or len(spots) == 1 else []
        return []


def _kind(sight: Sight, key: str, value: object) -> str:
    if key in sight.hints:
        return sight.hints[key]
    if not isinstance(value, list | tuple):
        return "value"
    if len(value) == sight.seats > 1 and not (_is_grid(value) and key in ("board", "grid")):
        return "per_seat_zone" if all(map(_is_list, value)) else "per_seat"
    return "grid" if _is_grid(value) else "list"


def default_picture(sight: Sight) -> Scene:
    shared: list[tuple[str, object, str]] = []
    own: list[list[tuple[str, object, str]]] = [[] for _ in range(sight.seats)]
    for key, value in sight.view.items():
        kind = _kind(sight, key, value)
        if kind.startswith("per_seat") and _is_list(value) and len(value) == sight.seats:
            for entries, item in zip(own, value, strict=True):
                entries.append((key, item, "zone" if kind == "per_seat_zone" else ""))
        elif key not in ("player", "over", "under_way"):
            shared.append((key, value, kind))

    layout, full = _Layout(sight), _WIDTH - 2 * _MARGIN
    blocks = [layout.panel("Game over" if sight.view.get("over") else "", shared, full, None)] if shared else []
    if isinstance(under_way := sight.view.get("under_way"), Mapping) and under_way:
        blocks.append(layout.panel("This turn", [(key, item, "") for key, item in under_way.items()], full, None))
    across = min(sight.seats, 2 if any(_is_list(item) for _, item, _ in own[0]) or sight.seats == 4 else 3)
    width = (full - _GAP * (across - 1)) / across
    blocks += [layout.panel(f"Seat {seat}", entries, width, seat) for seat, entries in enumerate(own)]

    page = _flow(blocks, full, _GAP)
    scene = Scene(_WIDTH, page.height + 2 * _MARGIN)
    for piece in page.draw(_MARGIN, _MARGIN):
        scene.add(piece)
    for action in sight.actions:
        if (spots := layout.spots_named(action)) and all(spot in scene.spots for spot in spots):
            scene.tie(action, *spots)
    moved = [spot for spot in layout.spots_named(sight.last_action or "") if spot in layout.cells & scene.spots.keys()]
    scene.mark(*moved, arrow=True)
    return scene
