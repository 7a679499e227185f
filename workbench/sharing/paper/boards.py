"""A game's boards, empty of play, and the pieces that play puts on them."""

from __future__ import annotations

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.engine.components import Component, Form
from workbench.picture import Box, Circle, Die, Image, Line, Pawn, Polygon, Scene, Symbol, Text, Tile, Token
from workbench.picture.basics import Region
from workbench.picture.blocks import Block
from workbench.picture.boards import Grid, Ring, Track
from workbench.picture.cards import Card, PlayingCard
from workbench.picture.default import implied_board
from workbench.picture.drawers import Drawer
from workbench.picture.excerpts import extent, inside, merged, moved, overlap, size_of, union
from workbench.picture.looks import look_of, on_square
from workbench.picture.maps import by_shape
from workbench.picture.piece import Piece
from workbench.picture.shapes import Area
from workbench.sharing.paper import drawings
from workbench.sharing.paper.sampling import Moment, Sample

PIECE, TILE_SIDE, _PLACE = 16, 40, 24  # millimetres: of a die or pawn, of a tile, and of a place with nothing on it
_GROUND = (Grid, Track, Ring, Image, Box, Circle, Polygon, Line, Text, Symbol, Tile, Token)
_LEAST_PLACES = 6
_ASIDE = 24  # units
_WIDTH = 600


@dataclass(frozen=True)
class Board:
    area: Area
    markup: str
    scale: float  # the fewest millimetres to a unit at which it holds its pieces
    is_to_scale: bool  # whether that is set by cards or tiles, which have a size of their own
    is_random: bool


class Table:
    """Pictures of sample play, and where the boards lie in them."""

    def __init__(
        self,
        scenes: Sequence[Sequence[Scene]],
        areas: Sequence[Area],
        moments: Sequence[Sequence[Moment]],
        is_plain: bool = False,
    ):
        self.scenes, self.areas, self.moments, self.is_plain = scenes, areas, moments, is_plain
        self.every = [scene for game in scenes for scene in game]

    @cached_property
    def fixed(self) -> set[Piece]:
        return _lasting_in(self.every)

    @cached_property
    def ground(self) -> set[Piece]:
        """What no game changes, even if setup lays it out afresh."""
        lasting = (piece for pieces in self.lasting for piece in pieces)
        return {it for it in lasting if not isinstance(it, Token) or it.colour == "paper"}

    @cached_property
    def lasting(self) -> list[set[Piece]]:
        return list(map(_lasting_in, self.scenes))

    def is_on_board(self, piece: Piece) -> bool:
        return any(area.grown(4).holds(*piece.area.centre) for area in self.areas)

    def boards(self, card_size: tuple[float, float], has_tiles: bool) -> Iterator[Board]:
        for area in self.areas:
            pieces = list(self._empty(area, has_tiles))
            is_random = any(it not in self.fixed and self._is_laid_out(it) for it in pieces)
            whole = union([area, *map(extent, pieces)]).grown(3)
            markup = drawings.drawing(whole, drawings.shapes_of(pieces))
            yield Board(whole, markup, *self._scale(area, pieces, card_size, has_tiles), is_random)

    def _empty(self, area: Area, has_tiles: bool) -> Iterator[Piece]:
        """As the first picture has it, without what is moved about."""
        first, lasting = self.scenes[0][0], self.lasting[0]
        places = {it for it in first.spots.values() if inside(it, area)}
        for piece in first.pieces:
            if type(piece) not in _GROUND or not inside(piece.area, area, 24):
                continue
            is_place = piece.area in self._slots and (
                piece.area in places or not isinstance(piece, Circle | Line | Text)
            )
            if isinstance(piece, Tile) and has_tiles:
                yield Box(*piece.area, fill="panel", stroke="line", dashed=True)
            elif isinstance(piece, Token):
                yield from [piece] * (piece in lasting and piece.colour == "paper")
            elif isinstance(piece, Text | Symbol | Circle | Line | Image) and piece not in self.fixed:
                yield from [piece] * (self._is_laid_out(piece) or (is_place and isinstance(piece, Circle)))
            elif (piece in self.fixed or is_place or self._is_laid_out(piece)) and (
                overlap(piece.area, area) or isinstance(piece, Text | Line)
            ):
                yield piece

    def _is_laid_out(self, piece: Piece) -> bool:
        """Terrain differs from one game to the next, but no game changes it. A piece that sat still is no terrain."""
        if piece not in self.lasting[0]:
            return False
        counts = [sum(type(it) is type(piece) for it in kept) for kept in self._varying]
        return 2 * min(counts) >= max(counts) and not any(piece in left for left in self._left)

    @cached_property
    def _slots(self) -> set[Area]:
        return _in_all_places(self.every)

    @cached_property
    def _varying(self) -> list[set[Piece]]:
        return [pieces - self.fixed for pieces in self.lasting]

    @cached_property
    def _left(self) -> list[set[Piece]]:
        return [set(game[0].pieces) - kept for game, kept in zip(self.scenes, self.lasting, strict=True)]

    def _scale(
        self, area: Area, ground: Sequence[Piece], card_size: tuple[float, float], has_tiles: bool
    ) -> tuple[float, bool]:
        on_it = {piece for scene in self.every for piece in scene.pieces if inside(piece.area, area, 6)}
        needs: list[tuple[tuple[type, ...], tuple[float, float]]] = [((Card, PlayingCard), card_size)]
        needs += [((Tile,), (TILE_SIDE, TILE_SIDE))] * has_tiles + [((Die, Pawn, Token), (PIECE, PIECE))]
        for kinds, (width, height) in needs:
            if areas := [piece.area for piece in on_it if type(piece) in kinds]:
                return statistics.median(max(width / it.width, height / it.height) for it in areas), width != PIECE
        cells = [piece.cell for piece in ground if isinstance(piece, Grid | Track)]
        cells += [min(piece.area[2:]) for piece in ground if isinstance(piece, Box | Circle | Polygon | Tile)]
        return _PLACE / max(statistics.median(cells or [40]), 8), False


def _in_all(scenes: Sequence[Scene]) -> set[Piece]:
    return set(scenes[0].pieces).intersection(*(scene.pieces for scene in scenes[1:]))


def _lasting_in(scenes: Sequence[Scene]) -> set[Piece]:
    """A label lasts too if it only makes way for a piece that comes to stand on it."""
    lasting, labels = _in_all(scenes), list[dict[object, list[Text]]]()
    for scene in scenes:
        labels.append(defaultdict(list))
        for piece in scene.pieces:
            if isinstance(piece, Text) and piece not in lasting:
                labels[-1][piece.text].append(piece)
    for label in (label for found in labels for alike in list(found.values()) for label in alike):
        near = ([it for it in each[label.text] if it.x == label.x and abs(it.y - label.y) <= _ASIDE] for each in labels)
        if label not in lasting and all(near):
            lasting.add(label)
    return lasting


def _in_all_places(scenes: Sequence[Scene]) -> set[Area]:
    return set.intersection(*({piece.area for piece in scene.pieces} for scene in scenes))


def own_table(sample: Sample) -> Table | None:
    """From the game's own picture."""
    if not sample.scenes:
        return None
    scenes = [scene for game in sample.scenes for scene in game]
    first, slots, fixed = scenes[0], _in_all_places(scenes), _in_all(scenes)
    areas = [piece.area for piece in first.pieces if type(piece) in (Grid, Track, Ring)]
    areas += [it.area for it in fixed if isinstance(it, Image) and size_of(it.area) > first.width * first.height / 4]
    for part in _declared(sample):
        spots = [first.spots[str(place)] for place in part.places if str(place) in first.spots]
        areas += [union(spots)] if len(spots) == len(part.places) > 0 else []
    if not any(part.form is Form.MOSAIC for part in sample.description.components.values()):
        areas += _rows_of_places([it for it in first.pieces if it.area in slots], fixed, areas)
    areas = merged(areas)
    ground = [it.area for it in first.pieces if type(it) in (Polygon, Tile, Circle, Line) and it.area in slots]
    grown = [union([area, *(it for it in ground if overlap(it, area))]) for area in areas]
    return Table(sample.scenes, sorted(merged(grown), key=lambda area: (area.top, area.left)), sample.drawn)


def _rows_of_places(pieces: Sequence[Piece], fixed: set[Piece], known: Sequence[Area]) -> Iterator[Area]:
    """A board that the picture builds by hand, from many shapes of one size that lie side by side."""
    alike: dict[object, list[Piece]] = defaultdict(list)
    for piece in pieces:
        is_shape = type(piece) in (Box, Circle, Polygon, Tile) and min(piece.area[2:]) >= 20
        if (
            is_shape
            and max(piece.area[2:]) < 2 * min(piece.area[2:])
            and not any(overlap(piece.area, it) for it in known)
        ):
            alike[type(piece), round(piece.area.width), round(piece.area.height)].append(piece)
    for group in alike.values():
        is_ground = sum(piece in fixed for piece in group) > len(group) / 2 or isinstance(group[0], Polygon | Tile)
        is_clicked_grid = len(group) >= 9 and len(merged(it.area.grown(2) for it in group)) == 1
        if len({it.area for it in group}) >= _LEAST_PLACES and (is_ground or is_clicked_grid):
            for run in merged(piece.area.grown(0.35 * piece.area.width) for piece in group):
                places = [piece.area for piece in group if inside(piece.area, run)]
                yield from [union(places)] * (len(places) >= 3)


def _declared(sample: Sample) -> list[Component]:
    parts = (part for part in sample.description.components.values() if part.is_listed and not part.under_way)
    return [part for part in parts if (part.is_board or part.form is Form.TRACK) and part.form is not Form.MOSAIC]


def plain_table(sample: Sample) -> Table:
    """The boards that the rules declare, drawn as for a game with no picture, and each always in one place."""
    groups = by_shape(_declared(sample))
    sizes = [implied_board(sample.observation(moment)) for game in sample.drawn for moment in game]
    implied = tuple(map(max, zip(*filter(None, sizes), strict=True)))
    standing = [
        part
        for part in sample.description.components.values()
        if part.is_listed
        and part.kind
        and not part.is_per_seat
        and part.form in (Form.VALUE, Form.CELL_SET, Form.ARRAY)
    ]
    rosters = [
        it for it in sample.description.components.values() if it.is_listed and it.kind is None and _is_roster(it)
    ]
    standing = [it for it in standing if not any(it.path.startswith(f"{roster.path}[") for roster in rosters)]
    areas: list[Area] = []

    def drawn(moment: Moment) -> Scene:
        seen, scene, top = sample.observation(moment), Scene(10_000, 10_000), 0.0
        drawer = Drawer(seen)
        drawer.fields([it for it in (*standing, *rosters) if not it.under_way], _WIDTH)
        blocks = [drawer.bare_squares(implied, _WIDTH)] if implied else []
        for first, *others in groups:
            blocks.append(drawer.board([first, *others], _WIDTH) if first.is_board else _track(first, seen.read(first)))
        areas.clear()
        for block in blocks:
            pieces = [scene.add(piece) for piece in block.draw(0, top) if type(piece) is not Region]
            areas.extend(
                [Area(0, top, block.width, block.height)] * (len(pieces) > 1 or isinstance(pieces[0], Grid | Track))
            )
            top += round(block.height) + 60
        return scene

    scenes = [list(map(drawn, game)) for game in sample.drawn] if groups or implied else []
    return Table(scenes, areas, sample.drawn, is_plain=True)


def _track(part: Component, items: Sequence[object]) -> Block:
    track = Track(0, 0, len(items), cell=40, per_row=10)

    def draw(left: float, top: float) -> Iterator[Piece]:
        yield (placed := moved(track, left, top))
        for number, item in enumerate(items):
            yield from on_square(*placed.at(number), look_of(part.parts[number], item), 38, [])

    return Block(track.area.width, track.area.height, draw)


def _is_roster(part: Component) -> bool:
    return part.form in (Form.ARRAY, Form.ROSTER) and not part.is_per_seat
