"""How the game's own picture draws each card. Two cards are put in the same place, and what differs is the card."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from workbench.picture import Box, Card, Circle, Image, Polygon, Scene, Text, Tile, Token
from workbench.picture.cards import PlayingCard
from workbench.picture.excerpts import inside, overlap, size_of
from workbench.picture.piece import Piece
from workbench.picture.shapes import Area
from workbench.rules.records import field_names, field_values
from workbench.sharing.paper.designs import Design
from workbench.sharing.paper.holders import CARD_NAMES, Family
from workbench.sharing.paper.sampling import Moment, Sample

_FRAMES = (Card, PlayingCard, Tile, Token, Image, Box, Circle, Polygon)
_LEAST_SIDE, _MOST_SIDE = 18, 330
_MOMENTS_TRIED = 12


class Likeness(NamedTuple):
    area: Area
    pieces: tuple[Piece, ...]  # the frame, and then what lies on it


def likenesses_of(designs: Sequence[Design], sample: Sample) -> dict[Design, Likeness]:
    if not sample.has_picture:
        return {}
    found = _titled(designs, (scenes[0] for scenes in sample.scenes), sample)
    for family in dict.fromkeys(design.family for design in designs if design.family):
        members = [it for it in designs if it.family is family and it.value is not None]
        if any(design not in found for design in members):
            drawn = _substituted(family, members, sample) if family.kind else _clicked(members, sample)
            found = _told_apart(drawn) | found
    later = (scenes[at] for at in range(1, len(sample.scenes[0])) for scenes in sample.scenes)
    return _titled(designs, later, sample) | found


def _titled(designs: Sequence[Design], scenes: Iterable[Scene], sample: Sample) -> dict[Design, Likeness]:
    """The first card that bears each name, before play has changed its numbers."""
    times = Counter(design.name for design in designs)
    named = {name: it for it in designs if times[it.name] == 1 for name in (it.name, sample.words(it.name))}
    found: dict[Design, Likeness] = {}
    for piece in (piece for scene in scenes for piece in scene.pieces):
        if isinstance(piece, Card) and piece.title in named:
            found.setdefault(named[str(piece.title)], Likeness(piece.area, (piece,)))
    return found


def _substituted(family: Family, designs: Sequence[Design], sample: Sample) -> dict[Design, Likeness]:
    def drawn(design: Design, moment: Moment) -> Scene | None:
        try:
            return sample.scene(family.all_as(design.value, moment.cells), moment)
        except (TypeError, ValueError):  # a value that was made from a row may not fit the zone
            return None

    moments = [sample.plays[0][min(1, len(sample.plays[0]) - 1)], *(it for game in sample.drawn for it in game)]
    for moment in moments[:_MOMENTS_TRIED] if len(designs) > 1 else ():
        tried = list(filter(None, (drawn(designs[at], moment) for at in (0, len(designs) // 2, -1))))
        for area in _frames(tried)[:1]:
            scenes = {design: drawn(design, moment) for design in designs}
            return {it: likeness for it, scene in scenes.items() if scene and (likeness := _within(scene, area))}
    return {}


def _frames(scenes: Sequence[Scene]) -> list[Area]:
    """The places that look like one card and hold something that differs, with the likeliest first."""
    if len(scenes) < 2:
        return []
    same = set(scenes[0].pieces).intersection(*(scene.pieces for scene in scenes[1:]))
    pieces = scenes[0].pieces
    differing = [piece for piece in pieces if piece not in same]
    shaped = [
        (at, piece)
        for at, piece in enumerate(pieces)
        if type(piece) in _FRAMES
        and _LEAST_SIDE <= min(piece.area[2:]) <= max(piece.area[2:]) <= min(_MOST_SIDE, 1.8 * min(piece.area[2:]))
        and any(inside(other.area, piece.area) for other in differing)
        and all(_within(scene, piece.area) for scene in scenes)
    ]
    frames = []
    for at, piece in shaped:
        inner = [other for later, other in shaped if later > at and inside(other.area, piece.area)]
        is_tray = any(type(it) in (Card, PlayingCard, Tile) for it in inner) or any(
            type(one) is type(other) is not Polygon and not overlap(one.area, other.area) and type(one) is not Circle
            for one in inner
            for other in inner
        )
        is_covered = any(
            later > at and overlap(other.area.grown(-2), piece.area) and not inside(other.area, piece.area)
            for later, other in shaped
        )
        if not (is_tray or is_covered):
            frames.append(piece)
    return [it.area for it in sorted(frames, key=lambda it: (not isinstance(it, Card), -size_of(it.area)))]


def _within(scene: Scene, area: Area) -> Likeness | None:
    pieces = [piece for piece in scene.pieces if inside(piece.area, area)]
    filling = [at for at, piece in enumerate(pieces) if type(piece) in _FRAMES and inside(area, piece.area)]
    whole = [at for at in filling if isinstance(pieces[at], Card | PlayingCard | Tile)]
    return Likeness(area, tuple(pieces[whole[-1] if whole else filling[0] :])) if filling else None


def _clicked(designs: Sequence[Design], sample: Sample) -> dict[Design, Likeness]:
    """For cards that are in no zone: what one clicks to play each."""
    wanted, found = {design.value: design for design in designs}, dict[Design, Likeness]()
    for moment in (moment for play in sample.plays for moment in play):
        naming = {
            str(action): wanted[value]
            for action in moment.options
            for field, value in zip(field_names(type(action)), field_values(action), strict=True)
            if value in wanted and (type(value) is not int or CARD_NAMES.search(field))
        }
        if naming:
            scene = sample.offering(moment)
            for action, spots in scene.ties:
                design = naming.get(action)
                if design and design not in found and (likeness := _within(scene, scene.spots[spots[0]])):
                    found[design] = likeness
            wanted = {value: design for value, design in wanted.items() if design not in naming.values()}
    return found


def _told_apart(likenesses: dict[Design, Likeness]) -> dict[Design, Likeness]:
    """A figure that is the same on every card, such as "×5", is about the pile and not the card."""
    texts = Counter(text for it in likenesses.values() for text in {p.text for p in it.pieces if isinstance(p, Text)})
    of_pile = {text for text, times in texts.items() if times == len(likenesses) and any(map(str.isdigit, str(text)))}
    return {
        design: it._replace(pieces=tuple(p for p in it.pieces if not (isinstance(p, Text) and p.text in of_pile)))
        for design, it in likenesses.items()
    }
