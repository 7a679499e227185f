"""A picture as data: pieces, the spots among them, and the clicks that play each action."""

from __future__ import annotations

import base64
import copy
import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from workbench.engine.glossary import Glossary
from workbench.engine.observation import Option
from workbench.errors import WorkbenchError, brief, suggest
from workbench.files import write_whole
from workbench.messages import _, listening
from workbench.picture import svg
from workbench.picture.artwork import MOST_BYTES, Artwork
from workbench.picture.counters import Die
from workbench.picture.marks import Mark, Pointer
from workbench.picture.piece import Coordinate, Piece, checker, number
from workbench.picture.shapes import Area, Point, Shape
from workbench.rules.records import Action, Record

P = TypeVar("P", bound=Piece)
Spot = str | Record  # a spot's name, or a value such as a Cell that reads as one
Place = Spot | Sequence[float]  # or x and y

MOST_PIECES = 20_000
MOST_SHAPES = 100_000
MOST_SPOTS = 50_000
MOST_DESCRIPTION = 20_000
_side, _coordinate = checker(Annotated[float, number(1, 10_000)]), checker(Coordinate)


class Scene:
    """A board to look at. Units are CSS pixels from the top left; later pieces lie on earlier ones."""

    def __init__(self, width: float, height: float, description: str = "") -> None:
        try:
            self.width, self.height = _side(width), _side(height)
        except ValueError as error:
            raise WorkbenchError(f"A Scene cannot measure {brief(width)} by {brief(height)}. {error}") from None
        self.description = description
        self.pieces: list[Piece] = []
        self.marks: list[Piece] = []
        self.spots: dict[str, Area] = {}
        self.images: dict[str, Artwork] = {}
        self.ties: list[tuple[str, tuple[str, ...]]] = []
        self.seat_colours: dict[int, str] = {}  # where they are not those of `seat_colour`
        self._words, self._heard = Glossary(), list[str]()

    @property
    def description(self) -> str:
        """What the picture shows, for a reader who cannot see it."""
        return self._description

    @description.setter
    def description(self, text: str) -> None:
        if not isinstance(text, str) or len(text) > MOST_DESCRIPTION:
            raise WorkbenchError(f"A description is a text of at most {MOST_DESCRIPTION:,} letters, not {brief(text)}.")
        self._description = text

    def add(self, piece: P) -> P:
        """Lay a piece on top, and hand it back."""
        if type(piece) is not Piece.kinds.get(type(piece).__name__):
            raise WorkbenchError(f"A Scene holds the pieces of workbench.picture, such as Die, not {brief(piece)}.")
        spots = piece.spot_areas
        if len(self.pieces) + len(self.marks) >= MOST_PIECES or len(self.spots) + len(spots) > MOST_SPOTS:
            raise WorkbenchError(f"A Scene holds at most {MOST_PIECES:,} pieces and {MOST_SPOTS:,} spots.")
        if (artwork := piece.artwork) and artwork.name not in self.images:
            if sum(len(it.content) for it in (artwork, *self.images.values())) > MOST_BYTES:
                raise WorkbenchError(
                    f"A Scene holds at most {MOST_BYTES:,} bytes of images. Use fewer or smaller ones."
                )
            self.images[artwork.name] = artwork
        (self.marks if isinstance(piece, Mark | Pointer) else self.pieces).append(piece)
        for name, area in spots.items():
            self.spots.pop(name, None)  # the order of spots says which lies on top
            self.spots[name] = area
        return piece

    def at(self, spot: Spot) -> Point:
        """The centre of a spot."""
        return self._area(spot).centre

    def tie(self, action: str | Option | Action, *spots: Spot) -> None:
        """Clicking these spots in order plays `action`, whenever it is legal."""
        if not (isinstance(action, str | Option | Action) and spots and all(isinstance(it, Spot) for it in spots)):
            raise WorkbenchError(
                f"tie takes an action's text and one or more spot names, not {brief((action, *spots))}."
            )
        for spot in spots:
            self._area(spot)
        self.ties.append((str(action), tuple(map(str, spots))))

    def mark(self, *spots: Place, arrow: bool = False) -> None:
        """Show where the last move happened, if asked with an arrow from each spot to the next."""
        areas = [self._area(spot) for spot in spots]
        for area in areas:
            self.add(Mark(*area, "last"))
        for start, end in pairwise(areas if arrow else ()):
            self.add(Pointer(start.centre, end.centre, "last"))

    def annotated(self, marks: Iterable[Place] = (), arrows: Iterable[Sequence[Place]] = ()) -> Scene:
        """A copy with a note's rings and arrows."""
        scene = self.copy()
        for place in marks:
            scene.add(Mark(*self._area(place), "note"))
        for ends in arrows:
            if not isinstance(ends, list | tuple) or len(ends) != 2:
                raise WorkbenchError(f"An arrow is a pair of places, such as ('b1', 'b3'), not {brief(ends)}.")
            scene.add(Pointer(self._area(ends[0]).centre, self._area(ends[1]).centre, "note"))
        return scene

    def copy(self) -> Scene:
        scene = copy.copy(self)
        scene.pieces, scene.marks, scene.ties = list(self.pieces), list(self.marks), list(self.ties)
        scene.spots, scene.images = dict(self.spots), dict(self.images)
        return scene

    def hearing(self, texts: Iterable[str], words: Glossary | None = None) -> Scene:
        """Tells it of the messages and phrases that its texts were made from, and of its game's translations."""
        self._words, self._heard = words or self._words, [*self._heard, *texts]
        return self

    def translator(self) -> Callable[[str], str]:
        """Puts one of its texts into the language that is then spoken."""
        sources = {str(text): text for text in self._heard}
        return lambda text: self._words(sources.get(text, text))

    def texts(self, pieces: Iterable[Piece]) -> list[str]:
        """Its description and the texts on some of its pieces, as messages."""
        words, found = self.translator(), [self.description]

        def note(text: str) -> str:
            found.append(text)
            return text

        for piece in pieces:
            piece.reworded(note)
        return list(map(words, found))

    def reworded(self, words: Callable[[str], str] | None = None) -> Scene:
        """A copy in the language now spoken, or with each text put through `words`."""
        scene, words = self.copy(), words or self.translator()
        with listening() as heard:
            scene.pieces = [piece.reworded(words) for piece in self.pieces]
            scene.description = str(words(self.description))[:MOST_DESCRIPTION]
        return scene.hearing(heard)

    def _area(self, place: object) -> Area:
        if isinstance(place, Spot):
            if (place := str(place)) not in self.spots:
                raise WorkbenchError(
                    _(
                        "The picture has no spot {place}. {advice}",
                        place=brief(place),
                        advice=suggest(place, self.spots),
                    )
                )
            return self.spots[place]
        try:
            if isinstance(place, list | tuple) and len(place) == 2:
                return Area.around(_coordinate(place[0]), _coordinate(place[1]), 28, 28)
        except ValueError:
            pass
        raise WorkbenchError(f"A place is a spot's name or a pair of numbers (x, y), not {brief(place)}.")

    def stack(self) -> list[Piece]:
        """Everything, from the bottom up. The last move's arrow passes under dice, where it would hide pips."""
        dice = next((index for index, piece in enumerate(self.pieces) if isinstance(piece, Die)), len(self.pieces))
        under = [mark for mark in self.marks if isinstance(mark, Pointer) and mark.meaning == "last"]
        over = [mark for mark in self.marks if not isinstance(mark, Pointer) or mark.meaning != "last"]
        return [*self.pieces[:dice], *under, *self.pieces[dice:], *over]

    def layers(self) -> Iterator[tuple[Shape, ...]]:
        """The shapes of each piece, from the bottom up."""
        room = MOST_SHAPES
        for piece in self.stack():
            shapes = tuple(islice(piece.shapes(), room + 1))
            if (room := room - len(shapes)) < 0:
                raise WorkbenchError(f"This picture is too detailed to draw: it has over {MOST_SHAPES:,} shapes.")
            yield shapes

    def to_json(self) -> dict[str, Any]:
        return {
            "size": [self.width, self.height],
            "description": self.description,
            "pieces": [piece.to_json() for piece in (*self.pieces, *self.marks)],
            "ties": [[action, *spots] for action, spots in self.ties],
            **({"images": {name: it.base64 for name, it in self.images.items()}} if self.images else {}),
        }

    @classmethod
    def from_json(cls, data: object) -> Scene:
        """The scene that `to_json` wrote. Anything else is refused."""
        match data:
            case {"size": [width, height], "description": text, "pieces": [*pieces], "ties": [*ties], **rest} if (
                rest.keys() <= {"images"} and all(isinstance(tie, list) and tie for tie in ties)
            ):
                scene, images = cls(width, height, text), _read_images(rest.get("images", {}))
                for piece in pieces:
                    scene.add(Piece.from_json(piece, images))
                for tie in ties:
                    scene.tie(*tie)
                return scene
        raise WorkbenchError(f"A saved scene has a size, a description, pieces and ties; this is {brief(data)}.")

    def to_svg(self, theme: str = "auto") -> str:
        """The picture in the "light" or "dark" theme, or with "auto" in whichever the reader uses."""
        return svg.document(self.width, self.height, self.description, self.layers(), theme)

    def to_png(self, theme: str = "light", *, scale: float = 2) -> bytes:
        return svg.png(self.to_svg("light" if theme == "auto" else theme), self.width * self.height, scale)

    def save(self, path: str | PathLike[str], *, theme: str = "light", scale: float = 2) -> Path:
        """Write a .png or .svg file."""
        if not isinstance(path, str | PathLike) or (file := Path(path)).suffix.lower() not in (".png", ".svg"):
            raise WorkbenchError(
                _("A board is saved under a name that ends in .png or .svg, not {path}.", path=brief(path))
            )
        content = self.to_png(theme, scale=scale) if file.suffix.lower() == ".png" else self.to_svg(theme).encode()
        return write_whole(file, content)

    def _repr_mimebundle_(self, **_options: object) -> dict[str, str]:
        # An untrusted notebook shows no SVG output and no inline <svg>, but it does show this <img>.
        source = "data:image/svg+xml;base64," + base64.b64encode(self.to_svg().encode()).decode()
        alt = html.escape(svg.printable(self.description))
        image = f'<img src="{source}" alt="{alt}" width="{self.width:.0f}" style="max-width:100%;height:auto">'
        return {"text/html": image, "text/plain": svg.printable(self.description) or repr(self)}

    def __eq__(self, other: object) -> bool:
        unheard = {"_words": None, "_heard": None}
        return isinstance(other, Scene) and vars(self) | unheard == vars(other) | unheard

    def __repr__(self) -> str:
        return f"<Scene {self.width:g} by {self.height:g}, {len(self.pieces)} pieces>"


def _read_images(stored: object) -> dict[str, Artwork]:
    try:
        return {name: Artwork(content) for name, content in msgspec.convert(stored, dict[str, bytes]).items()}
    except msgspec.ValidationError:
        raise WorkbenchError(f"A saved scene has its images by name, in base64, not as {brief(stored)}.") from None
