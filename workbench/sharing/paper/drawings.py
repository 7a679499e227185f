"""Shapes as SVG for paper: on no table, and cut to an area."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from workbench.picture import svg
from workbench.picture.counters import SHADOW
from workbench.picture.piece import Piece
from workbench.picture.shapes import FONT, Area, Bitmap, Polygon, Rect, Shape, Stroke, Words
from workbench.picture.symbols import outline
from workbench.picture.theme import PALETTES
from workbench.rules.cards import PlayingCard, Suit

COLOURS = {**PALETTES["light"], "table": "#ffffff", "panel": "#ffffff"}
_SUITS = {
    Suit.SPADES: ("spade", "on_paper"),
    Suit.HEARTS: ("heart", "red"),
    Suit.DIAMONDS: ("diamond", "red"),
    Suit.CLUBS: ("club", "on_paper"),
}


def paint(colour: str) -> str:
    return COLOURS.get(colour, colour)


def shapes_of(pieces: Iterable[Piece]) -> Iterator[Shape]:
    return (it for piece in pieces for it in piece.shapes() if not (isinstance(it, Rect) and it.style == SHADOW))


def drawing(area: Area, shapes: Iterable[Shape]) -> str:
    """It is moved to the origin, so that one thing drawn in two places gives the same markup."""
    shapes = [_moved(shape, -area.left, -area.top) for shape in shapes]
    images = svg.image_definitions(dict.fromkeys(it.artwork for it in shapes if isinstance(it, Bitmap)))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {area.width:.1f} {area.height:.1f}" '
        f'font-family="{FONT}" fill="none" text-anchor="middle" stroke-linejoin="round">'
        f"<defs>{images}</defs>{svg.fragment(shapes, COLOURS)}</svg>"
    )


def _moved(shape: Shape, right: float, down: float) -> Shape:
    if isinstance(shape, Rect | Bitmap):
        return shape._replace(area=shape.area.moved(right, down))
    if isinstance(shape, Polygon | Stroke):
        return shape._replace(points=tuple((x + right, y + down) for x, y in shape.points))
    return shape._replace(x=shape.x + right, y=shape.y + down)


def symbol(name: str, colour: str) -> str:
    return drawing(Area(0, 0, 100, 100), [outline(name, 50, 50, 90, colour)])


def playing_card(card: PlayingCard) -> str:
    """With an index in each corner of the top, and one below, so that it reads in a hand that is fanned either way."""
    suit, colour = _SUITS[card.suit] if card.rank else ("star", "purple")
    rank = str(card)[0].replace("T", "10") if card.rank else "JK"
    shapes: list[Shape] = [Words(315, 330, rank, 230, colour, bold=True), outline(suit, 315, 570, 220, colour)]
    for x, y, down in (85, 85, 95), (545, 85, 95), (85, 795, -95), (545, 795, -95):
        shapes += [
            Words(x, y, rank, 90 if len(rank) == 1 else 76, colour, bold=True),
            outline(suit, x, y + down, 72, colour),
        ]
    return drawing(Area(0, 0, 630, 880), shapes)
