"""A match as a playtest holds it: whole without its rules, and playable again with them."""

from __future__ import annotations

import contextlib
import copy
import json
import warnings
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from workbench.engine.fingerprint import were_edited
from workbench.errors import WorkbenchError, brief
from workbench.estimates.wording import counted
from workbench.messages import spoken
from workbench.picture import Scene
from workbench.picture.artwork import Artwork
from workbench.picture.piece import Piece, has_own_colour
from workbench.picture.scene import MOST_DESCRIPTION
from workbench.play.game import Game, load
from workbench.play.match import Match
from workbench.play.notes import MOST_NOTES, Annotated, Note, NoteBook, checked_note, with_notes
from workbench.play.steps import Chosen
from workbench.seeds import checked_seed, whole_number
from workbench.sharing.archive import Members
from workbench.sharing.recording import MOST_STEPS, Recorder, log_of, note_record, plain, scores_of
from workbench.sharing.rulebooks import Source, game_for, was_edited
from workbench.sharing.schema import (
    LogRecord,
    MatchRecord,
    NoteRecord,
    Replay,
    StepRecord,
    View,
    conforming,
    limit,
    require,
)


class SavedMatch(Annotated):
    """One of `playtest.matches`. Its notes can be added to, edited and removed; its play cannot change."""

    kind = "match"

    def __init__(self, record: MatchRecord, source: Members | Recorder, game: Game | None = None) -> None:
        self._record, self._game = record, game
        self._reworded: dict[tuple[str, int], Piece] = {}  # by language and number
        self._members, self._recorder = Members(), source if isinstance(source, Recorder) else None
        if isinstance(source, Members):
            self._read_replay(source)
        elif not source.is_deferred:
            self._finish()
        self._resumed: Match | None = None
        self._given_note: Note | None = None  # by `playtest.add`
        self.book = NoteBook(map(self._read_note, record["notes"]), record["removed_notes"])

    def _finish(self) -> None:
        """Draws whatever has yet to be drawn, as a file needs."""
        if self._recorder:
            self._record = {**self._record, "replay": self._recorder.replay(members := Members())}
            self._read_replay(members)
            self._recorder = None

    def _read_replay(self, members: Members) -> None:
        record = self._record
        self._members = Members({record["replay"]: members[record["replay"]]})
        self._replay = conforming(members.json(record["replay"]), Replay, "The replay")
        files = self._replay.get("images", {})
        self._members.update({file: members[file] for file in files.values()})
        read = {file: Artwork(members[file]) for file in set(files.values())}
        images = {name: read[file] for name, file in files.items()}
        self._pieces = [Piece.from_json(piece, images) for piece in self._replay["pieces"]]
        self._check()

    @property
    def _has_own_looks(self) -> bool:
        """Whether its boards have images or colours of the designer's own."""
        return any(piece.artwork or has_own_colour(piece) for piece in self._pieces)

    @property
    def title(self) -> str:
        return self._record["title"] or self._record["rules"]["title"]

    @property
    def _own_title(self) -> str:
        return self._record["title"]

    def _retitle(self, title: str) -> None:
        self._record = {**self._record, "title": title}

    @property
    def names(self) -> list[str | None]:
        """What the table called each seat, or None."""
        return self._by_seat(self._record.get("names", []))

    def _rename(self, names: Sequence[str | None]) -> None:
        """A list without any name leaves those that it has."""
        if any(fitted := self._by_seat(names)):
            self._record = {**self._record, "names": fitted}

    def _by_seat(self, names: Sequence[str | None]) -> list[str | None]:
        return [names[seat] if seat < len(names) else None for seat in range(self._record["rules"]["seats"])]

    @property
    def seed(self) -> int:
        return self._record["seed"]

    @property
    def params(self) -> Mapping[str, Any]:
        """As they were played. A table is a tuple of rows."""
        values = copy.deepcopy(self._record["rules"]["params"])
        return MappingProxyType({name: tuple(it) if isinstance(it, list) else it for name, it in values.items()})

    @property
    def history(self) -> list[str]:
        return list(self._record["actions"])

    @property
    def over(self) -> bool:
        return self.shown_steps(None)[-1]["player"] is None

    @property
    def winners(self) -> list[int]:
        return list(self._record["winners"])

    @property
    def scores(self) -> list[float]:
        return [standing["total"] for standing in self.shown_steps(None)[-1]["scores"] if standing]

    def words(self, text: str) -> str:
        """One of its recorded texts in the language now spoken, if that was recorded with it."""
        books = self._recorder.translations if self._recorder else self._replay.get("translations", {})
        return books.get(spoken(), {}).get(text, text)

    def scene(self, seat: int | None = None, *, step: int | None = None) -> Scene:
        """The picture as `seat` saw it at a step, by default the last, with the marks and arrows of its notes."""
        last = len(self.history)
        number = last if step is None else whole_number("step", step, 0, last)
        return with_notes(self.scene_at(number, seat), [note for note in self.notes if note.step == number])

    def resume(self, rules: Source | None = None) -> Match:
        """This match, live again under its own parameters. Notes pinned to it from now on reach the playtest too."""
        match = self._replayed(game_for(self._record["rules"], self._given(rules), insist=True))
        if difference := self._difference(match):
            match.diverged_at, match.divergence = difference
            warnings.warn(f"{self.title} no longer plays as it was saved. {difference[1]}", stacklevel=2)
        match.book, self._resumed = self.book, match.at(len(match.history))
        return match

    def __repr__(self) -> str:
        size = f"{counted(len(self.history), 'step')}, {counted(len(self.notes), 'note')}"
        return f"<{self.title}, saved: seed {self.seed}, {size}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**self.scene()._repr_mimebundle_(**options), "text/plain": repr(self)}

    @property
    def played(self) -> list[Chosen]:
        return list(map(Chosen, self._record["actions"], self._record["chosen_by"]))

    @property
    def _start(self) -> str:
        """Matches with one start are lines of one tree, and share their notes."""
        return self._start_under(self._tree)

    @property
    def _tree(self) -> str:
        return self._record.get("branch_of", self._record["rules"]["fingerprint"])

    def _start_under(self, fingerprint: str) -> str:
        record, rules = self._record, self._record["rules"]
        origin = record["replay"] if record["resampled"] else record["position"]
        return json.dumps([rules["name"], fingerprint, rules["params"], record["seed"], origin], sort_keys=True)

    def _join_tree_of(self, older: SavedMatch) -> None:
        """Where fingerprints cannot tell, a new line joins an older one that its rules still play as it was saved."""
        unsure = self._game and were_edited(older._tree, self._tree) is None and "branch_of" not in self._record
        if self._game and unsure and self._start_under(older._tree) == older._start:
            with contextlib.suppress(WorkbenchError):
                if not older._difference(older._replayed(self._game)):
                    self._record = {**self._record, "branch_of": older._tree}

    @property
    def _identity(self) -> str:
        return json.dumps([self._start, self._record["actions"]])

    def _view(self, seat: int | None) -> View:
        last = self._record["rules"]["seats"] - 1
        seat = None if seat is None else whole_number("seat", seat, 0, last)
        return self._recorder.view(seat) if self._recorder else self._replay["views"][0 if seat is None else 1 + seat]

    def shown_steps(self, seat: int | None) -> list[StepRecord]:
        return self._view(seat)["steps"]

    def scene_at(self, step: int, seat: int | None = None) -> Scene:
        shown = self.shown_steps(seat)[step]
        scene = Scene(shown["size"][0], shown["size"][1], self.words(shown["description"])[:MOST_DESCRIPTION])
        pieces = self._recorder.pieces if self._recorder else self._pieces
        for number in shown["pieces"]:
            scene.add(self._reworded.get((spoken(), number)) or self._reword(pieces, number))
        return scene

    def _reword(self, pieces: Sequence[Piece], number: int) -> Piece:
        return self._reworded.setdefault((spoken(), number), pieces[number].reworded(self.words))

    def _given(self, rules: Source | None) -> list[Game]:
        return [load(rules)] if rules is not None else [self._game] if self._game else []

    def _replayed(self, game: Game) -> Match:
        try:
            require(not self._record["resampled"], "It was resampled, so it has no start to replay")
            match = game.new(self.seed, position=self._record["position"])
            match.apply_all(self.played)
        except WorkbenchError as error:
            raise WorkbenchError(
                f"Cannot resume {brief(self.title)}. {error} Its boards and notes still show."
            ) from None
        return match

    def _difference(self, match: Match) -> tuple[int, str] | None:
        """The first step at which a replay departs from what was saved, and how."""
        same_rules = was_edited(self._record["rules"], match.game) is False

        def told(log: list[LogRecord]) -> list[str]:
            """The same rules may word their events otherwise."""
            return [line["text"] for line in log if line["is_action"] or not same_rules]

        for number, (saved, moment) in enumerate(zip(self.shown_steps(None), match.moments(), strict=True)):
            pairs: dict[str, tuple[object, object]] = {
                "log": (told(saved["log"]), told(log_of(moment, None))),
                "seat to play": (saved["player"], moment.player),
                "score": (saved["scores"], scores_of(moment, None)),
            }
            if number == len(self._record["actions"]):
                pairs["list of winners"] = self.winners, match.winners
                pairs["position"] = self._record["last_view"], plain(match.view(None))
            for name, (was, now) in pairs.items():
                if was != now:
                    return number, f"At step {number} the {name} differs{_detail(was, now)}."
        return None

    def _to_record(self, written: set[tuple[str, str]]) -> MatchRecord:
        """A note on the part that several lines share is written with the first of them."""
        start = self._start
        notes = [note for note in self.notes if (start, note.id) not in written]
        written.update((start, note.id) for note in notes)
        return {**self._record, "notes": list(map(note_record, notes)), "removed_notes": sorted(self.book.removed)}

    def _read_note(self, record: NoteRecord) -> Note:
        actions = self._record["actions"]
        require(0 <= record["step"] <= len(actions), f"A note is on step {record['step']} of {len(actions)}")
        note = checked_note(
            record["text"], tuple(actions[: record["step"]]), record["author"], record["marks"], record["arrows"]
        )
        return Note(**{**vars(note), "id": record["id"], "replaces": tuple(record["replaces"])})

    def _check(self) -> None:
        record, views = self._record, self._replay["views"]
        steps, seats = len(record["actions"]), record["rules"]["seats"]
        checked_seed(record["seed"])
        limit("A match has {} steps", steps, MOST_STEPS)
        limit("A match has {} notes", len(record["notes"]), MOST_NOTES)
        require(len(record["chosen_by"]) == steps, "A match does not say who chose each action")
        in_order = 0 < seats == len(views) - 1 and [view["seat"] for view in views] == [None, *range(seats)]
        require(in_order, "A replay does not have a view for each seat")
        for view in views:
            require(len(view["steps"]) == steps + 1, "A replay does not have a board for each step")
            for step in view["steps"]:
                known = not step["pieces"] or 0 <= min(step["pieces"]) <= max(step["pieces"]) < len(self._pieces)
                require(known and len(step["size"]) == 2, "A board lacks its size or a piece")
                require(len(step["scores"]) == seats, "A step does not have a score for each seat")
                Scene(step["size"][0], step["size"][1], step["description"])


def _detail(was: Any, now: Any) -> str:
    """Narrowed down to the first part that differs."""
    where = ""
    while True:
        if isinstance(was, dict) and isinstance(now, dict):
            key = next(key for key in (*was, *now) if (key in was, was.get(key)) != (key in now, now.get(key)))
            was, now, where = was.get(key), now.get(key), f"{where} {key}"
        elif isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
            was, now = next(pair for pair in zip(was, now, strict=True) if pair[0] != pair[1])
        else:
            return f"{where and f' in{where}'}: it was {brief(was)}, and is now {brief(now)}"


def shared_steps(one: Sequence[str], other: Sequence[str]) -> int:
    """For how many actions two histories agree."""
    return next(
        (n for n, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), min(len(one), len(other))
    )
