"""Dice, tokens, pawns and tiles. Each bears its colour's symbol, unless `symbol` names another or is ""."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

from workbench.picture.basics import Round
from workbench.picture.piece import Colour, Count, Label, Size, SymbolName
from workbench.picture.shapes import Disc, Polygon, Rect, Shape, Style, Words
from workbench.picture.symbols import badge, chosen, outline
from workbench.picture.text import block
from workbench.picture.theme import edge, lettering

SHADOW = Style("on_paper", opacity=0.22)

# Places on a three by three face, in reading order.
_PIPS = {1: (4,), 2: (2, 6), 3: (2, 4, 6), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}
_PAWN = ((0.11, -0.18), (0.2, 0.1), (0.36, 0.38), (0.36, 0.5), (-0.36, 0.5), (-0.36, 0.38), (-0.2, 0.1), (-0.11, -0.18))


@dataclass(frozen=True)
class Die(Round):
    """Pips for 1 to 6, a numeral for any other face, and a question mark for None."""

    pips: Count | None
    _: KW_ONLY
    size: Size = 36
    colour: Colour = "paper"
    symbol: SymbolName | None = None

    def shapes(self) -> Iterator[Shape]:
        x, y, size, ink = self.x, self.y, self.size, lettering(self.colour)
        yield Rect(self.area.moved(size * 0.03, size * 0.06), size * 0.2, SHADOW)
        yield Rect(self.area, size * 0.2, Style(self.colour, edge(self.colour), 1.2))
        if self.pips in _PIPS:
            for place in _PIPS[self.pips]:
                yield Disc(x + (place % 3 - 1) * size / 4, y + (place // 3 - 1) * size / 4, size * 0.088, Style(ink))
        else:
            face = "?" if self.pips is None else str(self.pips)
            yield from block(Words(x, y, face, size * 0.55, ink, bold=True), size * 0.85)
        yield from badge(chosen(self.symbol, self.colour), x - size * 0.46, y - size * 0.46, size * 0.33)


@dataclass(frozen=True)
class Token(Round):
    """A stone, coin or marker. With `text`, its symbol moves to a badge."""

    colour: Colour = "paper"
    _: KW_ONLY
    size: Size = 24
    text: Label = ""
    symbol: SymbolName | None = None

    def shapes(self) -> Iterator[Shape]:
        x, y, size, ink = self.x, self.y, self.size, lettering(self.colour)
        symbol = chosen(self.symbol, self.colour)
        yield Disc(x, y, size / 2, Style(self.colour, edge(self.colour), 1 + size / 80))
        if self.text:
            yield from block(Words(x, y, str(self.text), size * 0.56, ink, bold=True), size * 0.82)
            yield from badge(symbol, x - size * 0.4, y - size * 0.4, size * 0.42)
        elif symbol:
            yield outline(symbol, x, y, size * 0.58, ink)


@dataclass(frozen=True)
class Pawn(Round):
    colour: Colour = "paper"
    _: KW_ONLY
    size: Size = 30
    symbol: SymbolName | None = None

    def shapes(self) -> Iterator[Shape]:
        x, y, size = self.x, self.y, self.size
        paint = Style(self.colour, edge(self.colour), 1.2)
        yield Polygon(tuple((x + dx * size, y + dy * size) for dx, dy in _PAWN), paint)
        yield Disc(x, y - size * 0.28, size * 0.21, paint)
        if symbol := chosen(self.symbol, self.colour):
            yield outline(symbol, x, y + size * 0.27, size * 0.33, lettering(self.colour))


@dataclass(frozen=True)
class Tile(Round):
    """A square of the board, with a symbol above a label."""

    colour: Colour = "paper"
    label: Label = ""
    _: KW_ONLY
    size: Size = 64
    symbol: SymbolName | None = None

    def shapes(self) -> Iterator[Shape]:
        x, y, size, ink = self.x, self.y, self.size, lettering(self.colour)
        symbol = chosen(self.symbol, self.colour)
        yield Rect(self.area.moved(1, 2), size * 0.14, SHADOW)
        yield Rect(self.area, size * 0.14, Style(self.colour, edge(self.colour), 1.2))
        if symbol:
            yield outline(symbol, x, y - (size * 0.12 if self.label else 0), size * 0.42, ink)
        label = Words(x, y + (size * 0.29 if symbol else 0), str(self.label), max(size * 0.19, 10), ink, bold=True)
        yield from block(label, size * 0.9, 0 if symbol else size * 0.9)
