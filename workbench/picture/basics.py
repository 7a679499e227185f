"""Text, boxes, lines, images and panels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from workbench.errors import WorkbenchError
from workbench.picture.artwork import Artwork, artwork_of
from workbench.picture.piece import Colour, Coordinate, Ink, Label, Length, Piece, Size, Source, SymbolName, one_of
from workbench.picture.shapes import Area, Bitmap, Disc, Rect, Shape, Stroke, Style, Words, arrow
from workbench.picture.shapes import Polygon as Closed
from workbench.picture.symbols import outline
from workbench.picture.text import LEADING, block, fit, text_width
from workbench.picture.theme import edge, lettering, symbol_of


@dataclass(frozen=True)
class Text(Piece):
    """Text whose first line is level with `y`. With a `width` it wraps and shrinks to fit `lines` lines."""

    x: Coordinate
    y: Coordinate
    text: Label
    _: KW_ONLY
    size: Size = 13
    colour: Ink = "ink"
    on: Colour | None = None
    align: Annotated[str, one_of(("left", "centre", "right"))] = "left"
    bold: bool = False
    width: Size | None = None
    lines: Size = 1

    def _fitted(self) -> tuple[list[str], float]:
        if self.width is None:
            return str(self.text).splitlines(), self.size
        return fit(str(self.text), self.width, self.lines * self.size * LEADING, self.size, self.bold)

    @property
    def area(self) -> Area:
        lines, size = self._fitted()
        width = max((text_width(line, size, self.bold) for line in lines), default=0)
        left = self.x - width * {"left": 0, "centre": 0.5, "right": 1}[self.align]
        return Area(left, self.y - size * LEADING / 2, width, len(lines) * size * LEADING)

    def shapes(self) -> Iterator[Shape]:
        lines, size = self._fitted()
        colour = lettering(self.on) if self.on else self.colour
        for number, line in enumerate(lines):
            yield Words(self.x, self.y + number * size * LEADING, line, size, colour, self.align, self.bold)


@dataclass(frozen=True)
class Region(Piece):
    """A rectangle from its top left corner. It draws nothing itself, which makes it an invisible spot."""

    left: Coordinate
    top: Coordinate
    width: Length
    height: Length

    @property
    def area(self) -> Area:
        return Area(self.left, self.top, self.width, self.height)

    def shapes(self) -> Iterator[Shape]:
        yield from ()


@dataclass(frozen=True)
class Box(Region):
    _: KW_ONLY
    fill: Colour | None = "panel"
    stroke: Colour | None = None
    weight: Length = 1
    radius: Length = 6
    dashed: bool = False

    def shapes(self) -> Iterator[Shape]:
        yield Rect(self.area, self.radius, Style(self.fill, self.stroke, self.weight, self.dashed))


@dataclass(frozen=True)
class Image(Region):
    """The image in a file. It is shown whole ("contain"), cut to fill the area ("cover"), or stretched to it."""

    image_field = "source"

    source: Source
    _: KW_ONLY
    fit: Annotated[str, one_of(("contain", "cover", "stretch"))] = "contain"

    def __post_init__(self) -> None:
        size = Region(self.left, self.top, self.width, self.height).area[2:]
        object.__setattr__(self, "source", artwork_of(self.source, *size, crop=self.fit == "cover"))
        super().__post_init__()

    @property
    def artwork(self) -> Artwork:
        assert isinstance(self.source, Artwork)
        return self.source

    def shapes(self) -> Iterator[Shape]:
        area, artwork = self.area, self.artwork
        if self.fit == "contain":
            scale = min(area.width / artwork.width, area.height / artwork.height)
            area = Area.around(*area.centre, artwork.width * scale, artwork.height * scale)
        yield Bitmap(area, artwork)


@dataclass(frozen=True)
class Panel(Region):
    """A player's area, or any titled one. The heading takes the top 28 units."""

    title: Label = ""
    _: KW_ONLY
    colour: Colour | None = None
    note: Label = ""
    active: bool = False

    def shapes(self) -> Iterator[Shape]:
        yield Rect(self.area, 9, Style("panel", "accent", 2.5) if self.active else Style("panel", "faint"))
        left, right, y = self.left + 10, self.left + self.width - 10, self.top + 16
        if self.colour:
            yield Disc(left + 8, y, 8.5, Style(self.colour, edge(self.colour)))
            if symbol := symbol_of(self.colour):
                yield outline(symbol, left + 8, y, 10.5, lettering(self.colour))
            left += 23
        title, note = str(self.title), str(self.note)
        room = max(right - left - text_width(title, 13, bold=True) - 8, (right - left) * 0.45)
        yield from block(Words(right, y, note, 12, "muted", "right"), room)
        room = right - left - min(room, text_width(note, 12)) - 4
        yield from block(Words(left, y, title, 13, "accent" if self.active else "ink", "left", True), room)


@dataclass(frozen=True)
class Button(Region):
    text: Label

    def shapes(self) -> Iterator[Shape]:
        yield Rect(self.area, 7, Style("panel", "line"))
        yield from block(Words(*self.area.centre, str(self.text), 13, "ink", bold=True), self.width - 10, self.height)


@dataclass(frozen=True)
class Meter(Region):
    """A bar filled to `value` out of `most`, for life or a resource. Write the number beside it."""

    value: Coordinate
    most: Length
    _: KW_ONLY
    colour: Colour = "accent"

    def shapes(self) -> Iterator[Shape]:
        yield Rect(self.area, self.height / 2, Style("faint"))
        if self.value > 0 and self.most:
            filled = self.area._replace(width=self.width * min(self.value / self.most, 1))
            yield Rect(filled, self.height / 2, Style(self.colour))


@dataclass(frozen=True)
class Round(Piece):
    """The base of pieces that are as wide as they are high, and placed by their centre."""

    x: Coordinate
    y: Coordinate

    @property
    def area(self) -> Area:
        size: float = getattr(self, "size", 0)
        return Area.around(self.x, self.y, size, size)


@dataclass(frozen=True)
class Circle(Round):
    size: Size
    _: KW_ONLY
    fill: Colour | None = "panel"
    stroke: Colour | None = None
    weight: Length = 1
    dashed: bool = False

    def shapes(self) -> Iterator[Shape]:
        yield Disc(self.x, self.y, self.size / 2, Style(self.fill, self.stroke, self.weight, self.dashed))


@dataclass(frozen=True)
class Symbol(Round):
    name: SymbolName
    _: KW_ONLY
    size: Size = 20
    colour: Colour = "ink"

    def shapes(self) -> Iterator[Shape]:
        if self.name:
            yield outline(self.name, self.x, self.y, self.size, self.colour)


@dataclass(frozen=True)
class Line(Piece):
    points: Sequence[tuple[Coordinate, Coordinate]]
    _: KW_ONLY
    colour: Colour = "line"
    weight: Length = 2
    dashed: bool = False
    arrow: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.points) < 2:
            raise WorkbenchError("A Line needs at least two points, as in Line([(0, 0), (50, 20)]).")

    @property
    def area(self) -> Area:
        return Area.holding(self.points).grown(self.weight + 3)

    def shapes(self) -> Iterator[Shape]:
        if self.arrow:
            yield from arrow(self.points, self.colour, self.weight, self.dashed)
        else:
            yield Stroke(tuple(self.points), Style(None, self.colour, self.weight, self.dashed))


@dataclass(frozen=True)
class Polygon(Piece):
    points: Sequence[tuple[Coordinate, Coordinate]]
    _: KW_ONLY
    fill: Colour | None = "panel"
    stroke: Colour | None = None
    weight: Length = 1
    dashed: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.points) < 3:
            raise WorkbenchError("A Polygon needs at least three points, as in Polygon([(0, 0), (50, 0), (25, 40)]).")

    @property
    def area(self) -> Area:
        return Area.holding(self.points)

    def shapes(self) -> Iterator[Shape]:
        yield Closed(tuple(self.points), Style(self.fill, self.stroke, self.weight, self.dashed))
