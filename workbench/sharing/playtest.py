"""A playtest: text, annotated matches, runs, analyses and charts, in order, in one file."""

from __future__ import annotations

import contextlib
import copy
import importlib.metadata
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.errors import WorkbenchError, brief
from workbench.files import FileName, checked_path, write_whole
from workbench.play.match import Match
from workbench.play.notes import MOST_NOTES, NoteBook, checked_text
from workbench.players.stored_bots import learned_in
from workbench.sharing import archive
from workbench.sharing.archive import CONTENTS, Members, Unreadable
from workbench.sharing.exhibits import Exhibit, Text, exhibit_of
from workbench.sharing.recording import record_match
from workbench.sharing.rulebooks import Source
from workbench.sharing.saved import SavedMatch, shared_steps
from workbench.sharing.schema import (
    FORMAT,
    VERSION,
    VERSION_WITHOUT_LEARNING,
    Contents,
    ExhibitRecord,
    MatchRecord,
    TextRecord,
    TooLarge,
    conforming,
    limit,
)
from workbench.sharing.viewpoint import Item

if TYPE_CHECKING:
    from workbench.runs.run import Run
    from workbench.sharing.verifying import Verification

MOST_ITEMS = 2_000
MOST_TITLE = 500


class Playtest:
    """What a designer shows to others. It opens, and makes its report, without the rules."""

    def __init__(self, title: str = "Playtest") -> None:
        self.title = title
        self._items: list[Item] = []

    @property
    def title(self) -> str:
        return self._title

    @title.setter
    def title(self, title: str) -> None:
        self._title = checked_text("A title", title, MOST_TITLE) or "Playtest"

    @property
    def matches(self) -> list[SavedMatch]:
        return [item for item in self._items if isinstance(item, SavedMatch)]

    @property
    def runs(self) -> list[Run]:
        from workbench.sharing.runs import saved_run

        return [saved_run(item) for item in self._items if isinstance(item, Exhibit) and item.record["kind"] == "run"]

    def add(self, *things: object, title: str = "", events: bool = True) -> None:
        """Append Markdown text, matches, tables (every branch), runs, analyses, altair charts, scenes or frames.

        Each is taken as it stands now. A match that is here already only brings its notes up to date. `title`
        heads the first thing that is not text, and `events=False` leaves out a run's events.
        """
        title, items = checked_text("A title", title, MOST_TITLE), list[Item]()
        for thing in things:
            items += _items_of(thing, title, events)
            title = title if isinstance(thing, str) else ""
        for item, older in itertools.product(items, self.matches):
            if isinstance(item, SavedMatch):
                item._join_tree_of(older)
        known = {match._identity for match in self.matches}
        fresh = []
        for item in items:
            if not isinstance(item, SavedMatch) or item._identity not in known:
                fresh.append(item)
                known.add(item._identity)
        with _advice_if_too_large():
            self._take([*self._items, *fresh], items, NoteBook.update)

    def merge(self, other: Playtest | FileName) -> Playtest:
        """Take in another copy's notes, and whatever else only it has, and return this playtest.

        No note is taken out of this copy, unless the other edited it, and none that was removed here comes back.
        """
        theirs = other if isinstance(other, Playtest) else Playtest.open(other)
        theirs._catch_up()
        items, arrivals = list(self._items), [_copied(it) if isinstance(it, SavedMatch) else it for it in theirs._items]
        keys, wanted = _keys(items), _keys(arrivals)
        shared, place = set(wanted), 0
        for key, item in zip(wanted, arrivals, strict=True):
            if key in keys:
                place = max(place, keys.index(key) + 1)
                continue
            while place < len(keys) and keys[place] not in shared:  # what was added here at that point goes first
                place += 1
            items.insert(place, item)
            keys.insert(place, key)
            place += 1
        with _advice_if_too_large():
            self._take(items, arrivals, NoteBook.merge)
        return self

    def verify(self, *rules: Source, effort: float = 10) -> Verification:
        """Play every match, run and analysis again. The result is true if they all give the saved numbers.

        `effort` is the most learning that it will do in all, for analyses whose bots adapted to each version.
        """
        from workbench.sharing.verifying import verify

        return verify([item for item in self._items if not isinstance(item, Text)], rules, effort)

    def save(self, path: FileName) -> Path:
        """Write the .playtest file. If that fails or is cut off, any old file stays as it was."""
        file = checked_path(path)
        if file.suffix.lower() != ".playtest":
            hint = " For a report, use playtest.export()." if file.suffix.lower() in (".html", ".htm") else ""
            raise WorkbenchError(f"Cannot write {file}: give a name that ends in .playtest.{hint}")
        self._catch_up()
        with _advice_if_too_large():
            archive.write(file, self._packed())
        return file

    def export(self, path: FileName, *, seat: int | None = None) -> Path:
        """Write one HTML file that needs no Python and no network. With `seat`, it holds only what that seat saw."""
        from workbench.sharing.report import report_html

        file = checked_path(path, ".html", ".htm")
        self._catch_up()
        return write_whole(file, report_html(self.title, self._items, seat).encode(errors="replace"))

    @classmethod
    def open(cls, path: FileName) -> Playtest:
        """Read a .playtest file. It needs no rules, and runs nothing that is in the file."""
        file = checked_path(path)
        try:
            members = archive.read(file)
            contents = conforming(members.json(CONTENTS), Contents, CONTENTS)
            limit("It has {} items", len(contents["items"]), MOST_ITEMS)
            playtest = cls(contents["title"])
            items = [_read(record, f"Item {n}", members) for n, record in enumerate(contents["items"], 1)]
            playtest._take(items, items, NoteBook.update)
        except Unreadable:
            raise
        except WorkbenchError as error:
            raise Unreadable(
                f"{file} is {'too large' if isinstance(error, TooLarge) else 'damaged'}. {error}"
            ) from None
        return playtest

    def __repr__(self) -> str:
        kinds: Counter[str] = Counter(item._to_record(set())["kind"] for item in self._items)
        kinds["note"] = len({(match._start, note.id) for match in self.matches for note in match.notes})
        plurals = {"match": "matches", "analysis": "analyses"}
        counts = [f"{n} {kind if n == 1 else plurals.get(kind, kind + 's')}" for kind, n in kinds.items() if n]
        return f"<Playtest {brief(self.title)}: {', '.join(counts) or 'empty'}>"

    def _repr_html_(self) -> str:
        from workbench.sharing.report import cell_html

        return cell_html(self.title, self._items)

    def _take(self, items: list[Item], arrivals: Sequence[Item], join: Callable[[NoteBook, NoteBook], None]) -> None:
        """Hold `items` from now on, with the notes of `arrivals`. Past a limit, nothing changes."""
        matches = [item for item in arrivals if isinstance(item, SavedMatch)]
        books = {match._start: match.book for match in self.matches}
        drafts = {match._start: books.setdefault(match._start, NoteBook()).copy() for match in matches}
        for match in matches:
            join(drafts[match._start], match.book)
        limit("It has {} items", len(items), MOST_ITEMS)
        limit("A match has {} notes", max((len(draft.notes) for draft in drafts.values()), default=0), MOST_NOTES)
        _members_of(items).check_limits()
        for start, draft in drafts.items():  # in place, since a resumed match holds the same book
            books[start].notes, books[start].removed = draft.notes, draft.removed
        for match in matches:
            match.book = books[match._start]
        self._items = items

    def _catch_up(self) -> None:
        """A note pinned to a resumed match may be on a line of play that is not here yet."""
        for saved in self.matches:
            if saved._resumed is not None:
                known = [match.history for match in self.matches if match.book is saved.book]
                for line in _set_aside(saved._resumed, saved.book, known):
                    self._items.insert(self._items.index(saved) + 1, branch := _saved(line, ""))
                    branch.book = saved.book
                    branch._join_tree_of(saved)

    def _packed(self) -> Members:
        written: set[tuple[str, str]] = set()
        contents: Contents = {
            "format": FORMAT,
            "version": VERSION if any(map(_needs_version_2, self._items)) else VERSION_WITHOUT_LEARNING,
            "written_by": f"tabletop-workbench {importlib.metadata.version('tabletop-workbench')}",
            "title": self.title,
            "items": [dict(item._to_record(written)) for item in self._items],
        }
        members = _members_of(self._items)
        members[CONTENTS] = archive.to_json(contents, indent=1)
        members.check_limits()
        return members


@contextlib.contextmanager
def _advice_if_too_large() -> Iterator[None]:
    try:
        yield
    except TooLarge as error:
        advice = "Start another playtest, or add a run with events=False."
        raise WorkbenchError(f"This playtest would be too large. {error} {advice}") from None


def _needs_version_2(item: object) -> bool:
    if not isinstance(item, Exhibit):
        return isinstance(item, SavedMatch) and item._has_own_looks
    recipe = item.record["recipe"] or {}
    options = recipe["options"] if isinstance(recipe.get("options"), dict) else recipe
    return bool(learned_in(item.bots)) or isinstance(options.get("rotate"), str)


def _members_of(items: Sequence[Item]) -> Members:
    return Members({name: content for item in items for name, content in item._members.items()})


def _items_of(thing: Any, title: str, events: bool) -> Sequence[Item]:
    if isinstance(thing, str):
        return [Text(thing)]
    if isinstance(thing, SavedMatch):
        return [_copied(thing, title)]
    matches = thing.branches if hasattr(type(thing), "branches") else thing  # a table, which this layer cannot import
    matches = matches if isinstance(matches, list | tuple) else [matches]
    if all(isinstance(match, Match) for match in matches):
        return list(_lines(matches, title))
    if isinstance(thing, list | tuple):
        return [item for n, it in enumerate(thing) for item in _items_of(it, "" if n else title, events)]
    return [exhibit_of(thing, title, events)]


def _read(record: dict[str, Any], where: str, members: Members) -> Item:
    if record.get("kind") == "text":
        return Text(conforming(record, TextRecord, where)["markdown"])
    if record.get("kind") == "match":
        return SavedMatch(conforming(record, MatchRecord, where), members)
    return Exhibit(conforming(record, ExhibitRecord, where), members)


def _keys(items: Sequence[Item]) -> list[tuple[type, str, int]]:
    """The same text may stand twice in a playtest, so repeats are numbered."""
    seen: Counter[tuple[type, str]] = Counter()
    keys = []
    for item in items:
        seen[key := (type(item), item._identity)] += 1
        keys.append((*key, seen[key]))
    return keys


def _copied(match: SavedMatch, title: str = "") -> SavedMatch:
    twin = copy.copy(match)
    twin._record = {**match._record, "title": title or match._record["title"]}
    twin.book, twin._resumed = NoteBook(match.notes, match.book.removed), None
    return twin


def _saved(match: Match, title: str) -> SavedMatch:
    members = Members()
    saved = SavedMatch(record_match(match, title, members), members, match.game)
    saved.book = NoteBook(match.notes, match.book.removed)
    return saved


def _lines(matches: Sequence[Match], title: str) -> Iterator[SavedMatch]:
    """The matches, and then each undone line of play that still has a note on it."""
    lines = list(matches)
    for match in matches:
        lines += _set_aside(match, match.book, [line.history for line in lines if line.book is match.book])
    for number, line in enumerate(lines):
        yield _saved(line, "" if number else title)


def _set_aside(match: Match, book: NoteBook, known: list[list[str]]) -> list[Match]:
    lines = []
    for note in sorted(book.notes, key=lambda note: -note.step):
        wanted = list(note.line)
        if all(history[: note.step] != wanted for history in known):
            line = match.at(shared_steps(match.history, wanted))
            line.apply_all(note.line[len(line.history) :])
            line.book = book
            lines.append(line)
            known.append(wanted)
    return lines
