"""The work on a table as it is kept on disk, and how it or a playtest comes back as branches."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from workbench.engine.blueprint import Variant
from workbench.errors import WorkbenchError, brief
from workbench.messages import _, ngettext
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.play.notes import MOST_LETTERS, Note, NoteBook, checked_note
from workbench.play.steps import PERSON, Chosen
from workbench.sharing.playtest import Playtest
from workbench.ui.keeping import stored_values, with_values
from workbench.ui.table.branches import Branch, Branches, at
from workbench.ui.table.viewer import Viewer


class KeptNote(msgspec.Struct):
    id: str
    step: int
    text: str
    author: str | None
    marks: Sequence[Any]
    arrows: Sequence[Any]
    replaces: tuple[str, ...]
    writer: int | None


class KeptMatch(msgspec.Struct):
    values: int  # the number of its parameters, in `TableWork.values`
    seed: int
    position: dict[str, Any] | None
    resampled: bool
    moves: list[tuple[str, int, str]]  # action, seat and who chose


class KeptLine(msgspec.Struct):
    match: KeptMatch
    old: KeptMatch | None
    title: str
    forked_at: int | None
    notes: list[KeptNote]  # but for those on an earlier line
    removed: list[str]


class TableWork(msgspec.Struct):
    values: list[dict[str, Any]]
    lines: list[KeptLine]
    current: int
    sitters: list[str]
    names: dict[int, str]
    passing: bool

    @property
    def summary(self) -> str:
        lines, notes = len(self.lines), len({(line.match.seed, note.id) for line in self.lines for note in line.notes})
        steps = max(len(line.match.moves) for line in self.lines)
        size = (
            ngettext("a game of {count:,} step", "a game of {count:,} steps", steps)
            if lines == 1
            else _("{lines:,} branches", lines=lines)
        )
        return ngettext("{size} and {count:,} note", "{size} and {count:,} notes", notes, size=size) if notes else size


class Scribe:
    """Writes a table's work down. It is asked at each move, so it remembers the lines that have not changed."""

    def __init__(self, branches: Branches) -> None:
        self._branches = branches
        self._opening = {branch: (branch.match.step, set(branch.match.book.notes)) for branch in branches.all}
        self._moves: dict[Match, list[tuple[str, int, str]]] = {}

    @property
    def has_work(self) -> bool:
        """Moves that the bots made by themselves as the table opened are none."""
        if self._branches.all != list(self._opening):
            return True
        for branch, (step, notes) in self._opening.items():
            match = branch.match
            by_hand = any(each.decision and each.decision.by == PERSON for each in match.steps[step + 1 :])
            if by_hand or (match.step > step and match.over) or set(match.book.notes) != notes:
                return True
        return False

    def work(self, viewer: Viewer, sitters: list[str]) -> TableWork:
        games: dict[Variant, Game] = {}
        known, self._moves = self._moves, {}
        written: set[tuple[int, str]] = set()

        def kept(match: Match) -> KeptMatch:
            games.setdefault(match.variant, match.game)
            decisions = (step.decision for step in match.steps if step.decision)
            self._moves[match] = moves = known.get(match) or [(str(it.action), it.player, it.by) for it in decisions]
            number = list(games).index(match.variant)
            return KeptMatch(number, match.seed, match.start_position, match.is_resampled, moves)

        def line(branch: Branch) -> KeptLine:
            match, book = kept(branch.match), branch.match.book
            notes = [n for n in book.along([move[0] for move in match.moves]) if (id(book), n.id) not in written]
            written.update((id(book), note.id) for note in notes)
            records = [
                KeptNote(n.id, n.step, n.text, n.author, n.marks, n.arrows, n.replaces, viewer.writers.get(n.id))
                for n in notes
            ]
            old = kept(branch.old) if branch.old else None
            return KeptLine(match, old, branch.title, branch.forked_at, records, sorted(book.removed))

        lines = list(map(line, self._branches.all))
        values = [stored_values(game, game.loaded.values) for game in games.values()]
        current = self._branches.all.index(self._branches.current)
        return TableWork(values, lines, current, sitters, viewer.names, viewer.passing)


def restore(work: TableWork, branches: Branches, viewer: Viewer) -> list[str]:
    """Adds the lines to those on the table, each as far as it still plays. Says what does not."""
    branches.make_room(len(work.lines))
    fresh = branches.all[0] if len(branches.all) == 1 else None
    misfits, arrived = [], {}
    for number, line in enumerate(work.lines):
        try:
            match = _replayed(line.match, work, branches)
        except WorkbenchError as error:
            misfits.append(_("Line {number} cannot be played. {error}", number=number + 1, error=error))
            misfits += [f"Its note at step {note.step} read: {note.text}" for note in line.notes]
            continue
        if match.step < len(line.match.moves):
            misfits.append(
                f"Line {number + 1} stops at step {match.step} of {len(line.match.moves)}, where its moves no longer "
                "fit. Any later notes are pinned there."
            )
        old = None
        with contextlib.suppress(WorkbenchError):
            old = _replayed(line.old, work, branches) if line.old else None
        arrived[number] = branch = branches.graft(Branch(match, line.title, line.forked_at), old)
        _restore_notes(line, match, branch.match.book, viewer)
    if arrived:
        is_unused = fresh and not (fresh.match.step or fresh.match.notes or fresh.match.start_position)
        if fresh and is_unused and fresh not in arrived.values():
            branches.all.remove(fresh)
        branches.switch(branches.all.index(arrived.get(work.current) or next(iter(arrived.values()))))
    return misfits


def _replayed(kept: KeptMatch, work: TableWork, branches: Branches) -> Match:
    game, actions = with_values(branches.game, work.values[kept.values]), [move[0] for move in kept.moves]
    match = branches.nearest(game, kept.seed, kept.position, kept.resampled, actions)
    if match is None:
        if kept.resampled:
            raise WorkbenchError("It was resampled, so it comes back only on a table of the same twin.")
        match = game.new(kept.seed, position=kept.position)
    with contextlib.suppress(WorkbenchError):
        for action, seat, by in kept.moves[match.step :]:
            if seat != match.player:
                break
            match.apply(Chosen(action, by))
    return match


def _restore_notes(line: KeptLine, match: Match, book: NoteBook, viewer: Viewer) -> None:
    played, notes = tuple(match.played), []
    for kept in line.notes:
        moved = f"(From step {kept.step}, which no longer plays.) {kept.text}".strip()[:MOST_LETTERS]
        if kept.step <= match.step:
            note = checked_note(kept.text, played[: kept.step], kept.author, kept.marks, kept.arrows)
            notes.append(note := replace(note, id=kept.id, replaces=kept.replaces))
            book.notes = [other for other in book.notes if other.text != moved]  # its stand-in from another time
        else:
            note = book.pin(Note(moved, match.step, kept.author, line=played))
        if kept.writer is not None:
            viewer.writers[note.id] = kept.writer
    book.update(NoteBook(notes, line.removed))


def branches_of(playtest: Playtest) -> tuple[Branches, list[str]]:
    """Every match of the playtest's first game, and what had to be left out."""
    remarks: list[str] = []
    branches = None
    for match, title in _resumed(playtest, remarks):
        if branches is None:
            branches = Branches(match)
            branches.current.title = title
        else:
            branches.adopt(Branch(at(match, match.step), title))
    if branches is None:
        raise WorkbenchError(
            remarks[0] if remarks else _("The playtest {title} has no match in it.", title=brief(playtest.title))
        )
    branches.switch(0)
    return branches, remarks


def _resumed(playtest: Playtest, remarks: list[str]) -> Iterator[tuple[Match, str]]:
    first: Match | None = None
    for number, saved in enumerate(playtest.matches):
        try:
            match = saved.resume()
        except WorkbenchError as error:
            remarks.append(str(error))
            continue
        first = first or match
        if match.variant.blueprint.fingerprint == first.variant.blueprint.fingerprint:
            yield match, "" if saved.title == match.game.title else saved.title
        else:
            remarks.append(f"{brief(saved.title)} has other rules. To see it: wb.table(playtest.matches[{number}]).")
