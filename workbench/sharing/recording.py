"""Writes down a match as it was shown, from every viewpoint, so that it can be read without its rules."""

from __future__ import annotations

import itertools
import json
from collections.abc import Iterable
from typing import Any, cast

from tqdm import tqdm

from workbench.engine.known import known_scores
from workbench.errors import WorkbenchError, notify
from workbench.messages import AS_WRITTEN, _, as_written, shown, speaking, translations
from workbench.picture import Scene, Text
from workbench.picture.piece import Piece
from workbench.play.log import Line, lines_of
from workbench.play.match import Match
from workbench.play.notes import Note
from workbench.progress import is_watched
from workbench.sharing.archive import Members, to_json
from workbench.sharing.rulebooks import record_of
from workbench.sharing.schema import (
    LogRecord,
    MatchRecord,
    Member,
    NoteRecord,
    Phrasebook,
    Replay,
    Standing,
    StepRecord,
    View,
)
from workbench.sharing.unseen import CardWatch

MOST_STEPS = 10_000
_MOST_AT_ONCE = 500  # boards; a match with more is drawn when they are needed
_TRIED = 12  # steps of such a match that are drawn at once, to find a picture that fails
_MOST_REMEMBERED = 50_000
_DRAWING = _("Drawing")


def record_match(match: Match, title: str) -> MatchRecord:
    """Without its notes, which go on changing, and without its replay, which a `Recorder` makes."""
    if (steps := len(match.history)) > MOST_STEPS:
        raise WorkbenchError(
            _(
                "This match has {steps:,} steps, and a playtest holds up to {most_steps:,}. Add "
                "match.at({most_steps}).",
                steps=steps,
                most_steps=MOST_STEPS,
            )
        )
    return {
        "kind": "match",
        "title": title,
        "rules": {**record_of(match.game), "fingerprint": match.variant.blueprint.fingerprint},
        "seed": match.seed,
        "position": plain(match.start_position),
        "resampled": match.is_resampled,
        "actions": match.history,
        "chosen_by": [action.by for action in match.played],
        "winners": match.winners,
        "ending": match.ending,
        "last_view": plain(match.view(None)),
        "diverged_at": match.diverged_at,
        "divergence": as_written(match.divergence) if match.diverged_at is not None else "",
        "replay": "",
        "notes": [],
        "removed_notes": [],
    }


def note_record(note: Note) -> NoteRecord:
    return {
        "id": note.id,
        "step": note.step,
        "text": note.text,
        "author": note.author,
        "marks": list(note.marks),
        "arrows": list(note.arrows),
        "replaces": list(note.replaces),
    }


def plain(value: object) -> Any:
    """As it reads back from a file: tuples are lists, and keys are text."""
    return json.loads(to_json(value))


def log_of(moment: Match, seat: int | None) -> list[LogRecord]:
    """The lines of the latest step."""
    lines = (line._asdict().items() for line in _lines(moment, seat))
    return [cast(LogRecord, {name: as_written(it) for name, it in line if it is not None}) for line in lines]


def _lines(moment: Match, seat: int | None) -> list[Line]:
    return [line for line in lines_of(moment.steps[-1], seat, moment.description.words) if line.text]


def scores_of(moment: Match, seat: int | None) -> list[Standing | None]:
    return [{"total": known[0], "parts": known[1]} if known else None for known in known_scores(moment.machine, seat)]


class _Numbers(dict[Piece, int]):
    """Most pieces come as the very same object again, which is quicker to look up than its fields."""

    def __init__(self) -> None:
        self._by_id: dict[int, tuple[int, Piece]] = {}  # holding the piece keeps its id from being used again

    def of(self, pieces: list[Piece]) -> list[int]:
        known = self._by_id
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        return [(known.get(id(piece)) or self._number(piece))[0] for piece in pieces]

    def _number(self, piece: Piece) -> tuple[int, Piece]:
        return self._by_id.setdefault(id(piece), (self.setdefault(piece, len(self)), piece))


class Recorder:
    """Draws the steps of a match from a viewpoint when that is first needed. Most reports need only one."""

    def __init__(self, match: Match) -> None:
        self._match, self._numbers = match.at(match.step), _Numbers()
        self._views: dict[int | None, View] = {}
        self._seats = (None, *range(match.game.seats))
        self.pieces: list[Piece] = []
        self.translations: dict[str, Phrasebook] = {}
        self._looked_up: set[str] = set()
        self.is_deferred = len(match.steps) * len(self._seats) > _MOST_AT_ONCE and not match.is_resampled
        self._has_failed = False
        names = (match.game.title, match.ending or "", *match.description.score_parts)
        self._translate([match.divergence, *map(match.description.words.key, names)])
        for step in range(match.step, -1, -1 - match.step // _TRIED) if self.is_deferred else ():
            moment = match.at(step)
            for seat in self._seats:
                _step(moment, seat, moment.scene(seat), _Numbers())

    def view(self, seat: int | None) -> View:
        with speaking(AS_WRITTEN):
            self._draw([seat])
        return self._views[seat]

    def replay(self, members: Members) -> Member:
        with speaking(AS_WRITTEN):
            self._draw(self._seats)
        views = [self._views[seat] for seat in self._seats]
        replay: Replay = {"pieces": [piece.to_json() for piece in self.pieces], "views": views}
        if images := dict.fromkeys(piece.artwork for piece in self.pieces if piece.artwork):
            replay["images"] = {it.name: members.put("images", it.kind, it.content) for it in images}
        if self.translations:  # in one order, whichever seat was drawn first
            replay["translations"] = {name: dict(sorted(it.items())) for name, it in sorted(self.translations.items())}
        return members.put_json("replays", replay)

    def _draw(self, seats: Iterable[int | None]) -> None:
        views: list[View] = [{"seat": seat, "unseen": [], "steps": []} for seat in seats if seat not in self._views]
        if not views:
            return
        match, cards, quiet = self._match, CardWatch(self._match), not is_watched()
        for moment in tqdm(
            match.moments(), shown(_DRAWING), len(match.steps), False, unit=" steps", delay=2, disable=quiet
        ):
            if views[-1]["seat"] is not None:
                cards.look(moment)
            for view in views:
                scene, known = self._scene(moment, view["seat"]), len(self._numbers)
                view["steps"].append(_step(moment, view["seat"], scene, self._numbers))
                new = itertools.islice(reversed(self._numbers), len(self._numbers) - known)
                self._translate([*scene.texts(new), *(line.text for line in _lines(moment, view["seat"]))])
        for view in views:
            if view["seat"] is not None:
                told = {line["text"] for step in view["steps"] for line in step["log"]}
                unseen = cards.unseen(view["seat"], told | {step["description"] for step in view["steps"]})
                others = (it for name in unseen for it in translations(match.description.words(name)).values())
                view["unseen"] = sorted({*unseen, *others})
        self.pieces = list(self._numbers)
        self._views |= {view["seat"]: view for view in views}

    def _translate(self, texts: Iterable[str]) -> None:
        for text in texts:
            if (written := as_written(text)) not in self._looked_up:
                self._looked_up.add(written)
                for language, translated in translations(text).items():
                    self.translations.setdefault(language, {})[written] = translated

    def _scene(self, moment: Match, seat: int | None) -> Scene:
        try:
            return moment.scene(seat)
        except Exception as error:  # the designer's own code. By now, failing would keep the playtest from being saved
            if not self.is_deferred:
                raise
            if not self._has_failed:
                notify(f"The picture of step {moment.step} failed, so the playtest has no board there: {error}")
            self._has_failed, scene = True, Scene(320, 60, "This board could not be drawn.")
            scene.add(Text(160, 30, scene.description, align="centre"))
            return scene


def _step(moment: Match, seat: int | None, scene: Scene, numbers: _Numbers) -> StepRecord:
    return {
        "turn": moment.turn,
        "player": moment.player,
        "log": log_of(moment, seat),
        "scores": scores_of(moment, seat),
        "size": [scene.width, scene.height],
        "description": str(scene.description),
        "pieces": numbers.of([*scene.pieces, *scene.marks]),
    }
