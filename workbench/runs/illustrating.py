"""One step of a match as two pictures, with the move marked."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from workbench.engine.observation import places_in
from workbench.messages import _
from workbench.picture import Box, Button, Card, Line, Meter, Panel, Pile, PlayingCard, Region, Scene, Text
from workbench.picture.excerpts import excerpt, merged, size_of, surroundings, union
from workbench.picture.marks import Mark, Pointer
from workbench.picture.piece import Piece
from workbench.picture.shapes import Area
from workbench.play.match import Match
from workbench.rules.records import Action, Record, field_values

_FURNITURE = (Text, Button, Panel, Box, Region, Line, Meter)  # which says what is going on, and is not moved by hand
_MOST_RINGS = 4
_CAPTION = 26  # units above each picture
_LEAST_WIDTH = 200


@dataclass(frozen=True)
class Illustration:
    match: Match
    step: int
    subject: Record | None  # the event or action; None for a part of the score
    seat: int | None  # whose score it is
    viewpoint: int | None

    @cached_property
    def scenes(self) -> tuple[Scene, Scene]:
        """Before and after. Setup has no before, so it has the same scene twice."""
        return self.match.at(max(self.step - 1, 0)).scene(self.viewpoint), self.match.at(self.step).scene(
            self.viewpoint
        )

    @cached_property
    def clutter(self) -> float:
        """How much there is to look at. A step that changes nothing in the picture shows nothing at all."""
        if self.step and not (any(self._changes) or self._figures):
            return 10**6 if self.scenes[0].pieces == self.scenes[1].pieces else 10**4
        reach = sum(math.dist(start.centre, end.centre) for start, end in pairwise(self._clicks))
        pieces = (piece for scene in self.scenes for piece in scene.pieces)
        shown = sum(any(area.holds(*piece.area.centre) for area in self._focus) for piece in pieces)
        return shown + reach / 5 + 3 * sum(map(len, self._changes)) + sum(map(size_of, self._focus)) / 10_000

    def pictures(self, whole: bool) -> list[Scene]:
        before, after = self._marked()
        areas = [_all_of(self.scenes).grown(-10)] if whole else self._focus
        captions = [(before, _("Before")), (after, _("After"))] if self.step else [(after, _("At the start"))]
        pictures = []
        for scene, caption in captions:
            pictures.append(picture := excerpt(scene, areas, _CAPTION))
            picture.width = max(picture.width, _LEAST_WIDTH)
            picture.add(Text(12, 18, caption, size=max(14, picture.width / 36), bold=True))
        return pictures

    @cached_property
    def _changes(self) -> tuple[list[Piece], list[Piece]]:
        """The things that went, and those that came. One that only slid along its row to make room is neither."""
        before, after = ([it for it in scene.pieces if type(it) not in _FURNITURE] for scene in self.scenes)
        gone, come = (
            list((Counter(before) - Counter(after)).elements()),
            list((Counter(after) - Counter(before)).elements()),
        )
        slid = Counter(map(_look, gone)) & Counter(map(_look, come))
        if slid.total() == len(gone) == len(come):
            return gone, come
        return _without(gone, slid.copy()), _without(come, slid.copy())

    @cached_property
    def _clicks(self) -> list[Area]:
        """Where the action is played in the picture before."""
        before, decision = self.scenes[0], self.match.steps[self.step].decision
        if decision is None or (told := decision.seen(self.viewpoint)).record is None:
            return []
        tied = next((spots for action, spots in before.ties if action == told.text), None)
        spots = tied or [str(place) for place in places_in(decision.action)]
        return [before.spots[spot] for spot in spots if spot in before.spots]

    @cached_property
    def _named(self) -> list[Area]:
        """The places that the event or action names, in the picture after."""
        spots = self.scenes[1].spots
        places = places_in(field_values(self.subject)) if self.subject is not None else ()
        return [spots[str(place)] for place in places if str(place) in spots]

    @cached_property
    def _figures(self) -> list[Area]:
        """Counts, meters and scores that stay in their place and change their number."""
        before, after = ({_slot(it): it for it in scene.pieces if _number(it)} for scene in self.scenes)
        changed = (it for slot, it in after.items() if slot in before and _number(before[slot]) != _number(it))
        return [piece.area.grown(2 * isinstance(piece, Text)) for piece in changed]

    @cached_property
    def _focus(self) -> list[Area]:
        """What changed, and what may be the reason for it. In doubt, that is everything."""
        before, after = self.scenes
        changed = [piece for pieces in self._changes for piece in pieces]
        is_of_cards = all(isinstance(piece, PlayingCard | Card | Pile) for piece in changed)
        is_placed = self._named or self._is_action or is_of_cards
        if not (changed and is_placed) or before.width != after.width:
            return [_all_of(self.scenes).grown(-10)]
        areas = [*(piece.area for piece in changed), *self._clicks, *self._named, *self._figures]
        areas += [area for spot, area in after.spots.items() if spot not in before.spots and self._is_box(spot)]
        seats = {self.seat, getattr(self.subject, "player", None)}
        areas += [after.spots[spot] for seat in seats if (spot := f"seat {seat}") in after.spots]
        return surroundings(self.scenes, areas)

    @property
    def _is_action(self) -> bool:
        return isinstance(self.subject, Action)

    def _is_box(self, spot: str) -> bool:
        return any(isinstance(piece, Box) and piece.spot == spot for piece in self.scenes[1].pieces)

    def _marked(self) -> tuple[Scene, Scene]:
        before, after = (scene.copy() for scene in self.scenes)
        before.marks, after.marks = [], []
        gone, come = ([it.area for it in pieces if not isinstance(it, Pile)] for pieces in self._changes)
        named = [] if self._is_action else self._named
        for area in self._clicks or _few(gone):
            before.add(Mark(*area, "note"))
        for start, end in pairwise(self._clicks):
            before.add(Pointer(start.centre, end.centre, "note"))
        for area in named or _few(come) or self._named or _few(self._figures):
            after.add(Mark(*area, "note"))
        return before, after


def _number(piece: Piece) -> object:
    if isinstance(piece, Text | Panel):
        return re.findall(r"[-−]?\d+", str(piece.text if isinstance(piece, Text) else piece.note))
    return [piece.value] if isinstance(piece, Meter) else None


def _slot(piece: Piece) -> object:
    return (piece.x, piece.y, re.sub(r"[-−]?\d+", "", str(piece.text))) if isinstance(piece, Text) else piece.area


def _all_of(scenes: tuple[Scene, Scene]) -> Area:
    return union(Area(0, 0, scene.width, scene.height) for scene in scenes)


def _look(piece: Piece) -> tuple[object, ...]:
    own = (value for name, value in vars(piece).items() if name not in ("x", "y", "left", "top", "spot", "spot_areas"))
    return type(piece), *own


def _without(pieces: list[Piece], looks: Counter[tuple[object, ...]]) -> list[Piece]:
    kept = []
    for piece in pieces:
        looks[_look(piece)] -= 1
        kept += [piece] * (looks[_look(piece)] < 0)
    return kept


def _few(areas: list[Area]) -> list[Area]:
    """Rings round many things point at none."""
    groups = merged(areas)
    return groups if len(groups) <= _MOST_RINGS else []
