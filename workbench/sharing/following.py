"""Keeps up with the notes of a table or match that was added to a playtest and is still in use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from workbench.play.match import Match
from workbench.play.notes import NoteBook
from workbench.sharing.items import lies_on, lines_to, live_matches
from workbench.sharing.saved import SavedMatch


@dataclass
class News:
    """What has happened to the notes of one tree of play."""

    live: NoteBook
    changes: NoteBook
    branches: list[Match]

    def missing_lines(self, known: list[list[str]]) -> list[Match]:
        """Those that the new notes need, beyond the known histories."""
        lines = []
        for branch in self.branches:
            if any(not lies_on(note, known) for note in self.changes.along(branch.history)):
                lines.append(branch)
                known.append(branch.history)
        return lines + lines_to(self.changes.notes, self.branches[0], known)


@dataclass
class Follower:
    source: object  # a table, a match or a list of matches
    kin: dict[NoteBook, SavedMatch] = field(default_factory=dict)  # for each live book, an item of its tree
    _taken: dict[NoteBook, set[str]] = field(default_factory=dict)  # the ids of its notes, when last looked at

    def took(self, live: NoteBook, saved: SavedMatch) -> None:
        self.kin.setdefault(live, saved)
        self._taken[live] = {note.id for note in live.notes}

    def news(self) -> Iterator[News]:
        """Only changes count, so that a note which was edited or removed in the playtest stays so."""
        matches: Sequence[Match] = live_matches(self.source)
        for live in dict.fromkeys(match.book for match in matches):
            taken = self._taken.get(live, set())
            changes = NoteBook([note for note in live.notes if note.id not in taken], live.removed & taken)
            if changes.notes or changes.removed:
                yield News(live, changes, [match for match in matches if match.book is live])
