"""Playing cards, cards with rules text, and piles."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

from workbench.picture.artwork import Artwork, artwork_of
from workbench.picture.counters import SHADOW
from workbench.picture.piece import Colour, Coordinate, Count, Label, Piece, Size, Source, SymbolName
from workbench.picture.shapes import Area, Bitmap, Disc, Rect, Shape, Style, Words
from workbench.picture.symbols import chosen, outline
from workbench.picture.text import block
from workbench.picture.theme import edge, lettering

STANDARD_CARD = re.compile(r"(10|[2-9TJQKA])([SHDC])|JK")
_SUITS = {"S": ("spade", "on_paper"), "H": ("heart", "red"), "D": ("diamond", "red"), "C": ("club", "on_paper")}
_PAPER = Style("paper", "line")


def spread(count: int, left: float, right: float, width: float, *, gap: float = 4) -> list[float]:
    """The centres of `count` things of one `width` in a row, overlapping evenly if they would pass `right`."""
    step = min(width + gap, (right - left - width) / max(count - 1, 1))
    return [left + width / 2 + step * index for index in range(count)]


def _corner(area: Area) -> float:
    return min(area.width * 0.11, 7)


def _back(area: Area, emblem: bool = True) -> Iterator[Shape]:
    yield Rect(area, _corner(area), Style("back", "back_edge"))
    yield Rect(area.grown(-min(area.width * 0.1, 6)), 2, Style(None, "on_back", 0.8, opacity=0.55))
    if emblem:
        yield outline("sun", *area.centre, min(area.width, area.height) * 0.4, "on_back")


@dataclass(frozen=True)
class _Upright(Piece):
    x: Coordinate
    y: Coordinate
    _: KW_ONLY
    width: Size = 44
    height: Size | None = None

    @property
    def area(self) -> Area:
        return Area.around(self.x, self.y, self.width, self.height or self.width * 1.4)


@dataclass(frozen=True)
class PlayingCard(_Upright):
    """A card such as "7H", "TD" or "JK". Any other short text shows as it is, and None is face down."""

    card: Label | None
    _: KW_ONLY
    colour: Colour | None = None  # of the bands on a card that is not a standard one

    def shapes(self) -> Iterator[Shape]:
        area, width = self.area, self.width
        if self.card is None:
            yield from _back(area)
            return
        yield Rect(area, _corner(area), _PAPER)
        if not (found := STANDARD_CARD.fullmatch(str(self.card))):
            face = Words(self.x, self.y, str(self.card), width * 0.5, "on_paper", bold=True)
            yield from block(face if len(face.text) < 4 else face._replace(size=12), width * 0.88, area.height * 0.7)
            for rise in (-0.5, 0.5) if self.colour else ():
                band = Area.around(self.x, self.y + rise * (area.height - 11), max(width - 6, 0), 5)
                yield Rect(band, 2, Style(self.colour))
            return
        rank, (suit, colour) = found[1] or "JK", _SUITS.get(found[2], ("star", "purple"))
        rank = rank.replace("T", "10")
        # The corner alone names the card, so a fanned hand can be read.
        x, size = area.left + width * 0.23, width * (0.36 if len(rank) == 1 else 0.31)
        yield Words(x, area.top + width * 0.24, rank, size, colour, bold=True)
        yield outline(suit, x, area.top + width * 0.56, width * 0.26, colour)
        yield outline(suit, area.left + width * 0.65, area.top + area.height - width * 0.38, width * 0.5, colour)


@dataclass(frozen=True)
class Card(_Upright):
    """A card with a title, art, rules text and corner numbers. A title of None is face down."""

    image_field = "art"

    title: Label | None
    text: Label = ""
    _: KW_ONLY
    width: Size = 92
    colour: Colour = "grey"
    symbol: SymbolName | None = None
    cost: Label = ""
    attack: Label = ""
    health: Label = ""
    status: Label = ""
    art: Source | None = None

    def __post_init__(self) -> None:
        source = self.art
        object.__setattr__(self, "art", None)
        super().__post_init__()
        if source not in (None, "") and self.title is not None:  # a face-down card must not carry its face along
            object.__setattr__(self, "art", artwork_of(source, *self._window[2:], crop=True))

    @property
    def artwork(self) -> Artwork | None:
        return self.art if isinstance(self.art, Artwork) else None

    @property
    def _window(self) -> Area:
        """For the art: all that lies between the title and the corner numbers, or half of it if there is text."""
        left, top, width, height = self.area
        band = min(28, height * 0.4)
        room = height - band - 8 - 17 * bool(self.attack or self.health or chosen(self.symbol, self.colour))
        return Area(left + 4, top + band + 4, max(width - 8, 1), max(room / 2 if self.text else room, 1))

    def shapes(self) -> Iterator[Shape]:
        area = self.area
        if self.title is None:
            yield from _back(area)
            return
        left, top, width, height = area
        ink, bottom, band = lettering(self.colour), top + height, min(28, height * 0.4)
        yield Rect(area.moved(1, 2), _corner(area), SHADOW)
        yield Rect(area, _corner(area), _PAPER)
        yield Rect(Area(left + 2, top + 2, max(width - 4, 0), band), _corner(area) * 0.75, Style(self.colour))
        indent = 19 if self.cost else 0
        if self.cost:
            yield Disc(left + 13, top + 2 + band / 2, 8.5, Style("paper", edge(self.colour)))
            yield from block(Words(left + 13, top + 2 + band / 2, str(self.cost), 12, "on_paper", bold=True), 15)
        title = Words(self.x + indent / 2, top + 2 + band / 2, str(self.title), 11, ink, bold=True)
        yield from block(title, width - indent - 9, band)
        if self.artwork:
            yield Bitmap(self._window, self.artwork)
            top += self._window.height + 1
        symbol = chosen(self.symbol, self.colour)
        if self.attack or self.health or symbol:
            bottom -= 19
            yield from self._footer(bottom + 9, symbol)
        if self.status:
            bottom -= 15
            yield Rect(Area(left + 4, bottom, max(width - 8, 0), 14), 4, Style("black"))
            yield from block(Words(self.x, bottom + 7, str(self.status), 10, "on_black", bold=True), width - 12)
        if (room := bottom - top - band - 5) >= 9:
            text = Words(self.x, top + band + 4 + room / 2, str(self.text), 11, "on_paper")
            yield from block(text, width - 8, room)

    def _footer(self, y: float, symbol: str) -> Iterator[Shape]:
        left, right = self.x - self.width / 2, self.x + self.width / 2
        if self.attack:
            yield outline("sword", left + 9, y, 12, "on_paper")
            yield Words(left + 15, y, str(self.attack), 13, "on_paper", "left", True)
        if self.health:
            yield outline("heart", right - 10, y, 11, "red")
            yield Words(right - 18, y, str(self.health), 13, "on_paper", "right", True)
        if symbol:
            yield outline(symbol, self.x, y, 10, "grey")


@dataclass(frozen=True)
class Pile(_Upright):
    """A face-down pile that shows its count. An empty one is a dashed place."""

    count: Count
    label: Label = ""

    def shapes(self) -> Iterator[Shape]:
        area = self.area
        if self.count:
            for depth in range(min(self.count - 1, 2), 0, -1):
                yield Rect(area.moved(depth * 1.6, depth * 1.6), _corner(area), _PAPER)
            yield from _back(area, emblem=False)
            count = Words(self.x, self.y, str(self.count), min(self.width * 0.4, 22), "on_back", bold=True)
            yield from block(count, self.width * 0.75)
        else:
            yield Rect(area, _corner(area), Style(None, "line", dashed=True))
        yield from block(Words(self.x, area.top + area.height + 12, str(self.label), 11, "muted"), self.width + 24)
