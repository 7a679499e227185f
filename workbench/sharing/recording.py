"""Writes down a match as it was shown, from every viewpoint, so that it can be read without its rules."""

from __future__ import annotations

import json
from typing import Any, cast

from tqdm import tqdm

from workbench.engine.known import known_scores
from workbench.errors import WorkbenchError
from workbench.picture.piece import Piece
from workbench.play.log import lines_of
from workbench.play.match import Match
from workbench.play.notes import Note
from workbench.progress import is_watched
from workbench.sharing.archive import Members, to_json
from workbench.sharing.rulebooks import record_of
from workbench.sharing.schema import LogRecord, MatchRecord, NoteRecord, Replay, Standing, StepRecord, View
from workbench.sharing.unseen import CardWatch

MOST_STEPS = 10_000
_MOST_REMEMBERED = 50_000


def record_match(match: Match, title: str, members: Members) -> MatchRecord:
    """Without its notes, which go on changing."""
    if (steps := len(match.history)) > MOST_STEPS:
        raise WorkbenchError(
            f"This match has {steps:,} steps, and a playtest holds up to {MOST_STEPS:,}. Add match.at({MOST_STEPS})."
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
        "divergence": match.divergence if match.diverged_at is not None else "",
        "replay": members.put_json("replays", _replay(match, members)),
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
    lines = (line._asdict().items() for line in lines_of(moment.steps[-1], seat) if line.text)
    return [cast(LogRecord, {name: value for name, value in line if value is not None}) for line in lines]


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


def _replay(match: Match, members: Members) -> Replay:
    views: list[View] = [{"seat": seat, "unseen": [], "steps": []} for seat in (None, *range(match.game.seats))]
    numbers = _Numbers()
    cards = CardWatch(match)
    quiet = not is_watched()
    for moment in tqdm(match.moments(), "Drawing", len(match.steps), False, unit=" steps", delay=2, disable=quiet):
        cards.look(moment)
        for view in views:
            view["steps"].append(_step(moment, view["seat"], numbers))
    for seat, view in enumerate(views[1:]):
        told = (line["text"] for step in view["steps"] for line in step["log"])
        view["unseen"] = cards.unseen(seat, {*told, *(step["description"] for step in view["steps"])})
    replay: Replay = {"pieces": [piece.to_json() for piece in numbers], "views": views}
    if images := dict.fromkeys(piece.artwork for piece in numbers if piece.artwork):
        replay["images"] = {it.name: members.put("images", it.kind, it.content) for it in images}
    return replay


def _step(moment: Match, seat: int | None, numbers: _Numbers) -> StepRecord:
    scene = moment.scene(seat)
    return {
        "turn": moment.turn,
        "player": moment.player,
        "log": log_of(moment, seat),
        "scores": scores_of(moment, seat),
        "size": [scene.width, scene.height],
        "description": scene.description,
        "pieces": numbers.of([*scene.pieces, *scene.marks]),
    }
