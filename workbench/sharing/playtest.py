"""A playtest: text, annotated matches, runs, analyses and charts, in order, in one file."""

from __future__ import annotations

import hashlib
import importlib.metadata
import itertools
import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from workbench.errors import WorkbenchError, brief, suggest
from workbench.files import FileName, checked_path, write_whole
from workbench.languages import speaking
from workbench.play.match import Match
from workbench.play.notes import NoteBook, checked_text
from workbench.players.stored_bots import learned_in
from workbench.seeds import whole_number
from workbench.sharing import archive
from workbench.sharing.archive import CONTENTS, Members, Unreadable
from workbench.sharing.exhibits import Exhibit, Text
from workbench.sharing.holdings import MOST_ITEMS, Holdings, advice_if_too_large, members_of
from workbench.sharing.items import (
    Item,
    flattened,
    is_table,
    item_of,
    keys_of,
    lies_on,
    live_matches,
    matches_in,
    names_at,
    note_ids,
    saved_match,
    with_undone_lines,
)
from workbench.sharing.merging import Base, Edits
from workbench.sharing.placing import Placer
from workbench.sharing.rulebooks import Source
from workbench.sharing.saved import SavedMatch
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
from workbench.sharing.viewpoint import Viewpoint

if TYPE_CHECKING:
    from workbench.runs.run import Run
    from workbench.sharing.verifying import Verification

MOST_TITLE = 500
_EDITS: tuple[Literal["removed_items", "replaced_items", "later_notes"], ...]
_EDITS = ("removed_items", "replaced_items", "later_notes")


class Playtest:
    """What a designer shows to others. It opens, and makes its report, without the rules."""

    def __init__(self, title: str = "Playtest") -> None:
        self.title = title
        self._held, self._placer = Holdings(), Placer()
        self._bases: dict[str, Base] = {}  # by the file's real path
        self._is_opened = False

    @property
    def title(self) -> str:
        return self._title

    @title.setter
    def title(self, title: str) -> None:
        self._title = checked_text("A title", title, MOST_TITLE) or "Playtest"

    @property
    def items(self) -> list[Item]:
        """Everything in it, in reading order."""
        self._held.catch_up()
        return list(self._held.items)

    @property
    def matches(self) -> list[SavedMatch]:
        return matches_in(self.items)

    @property
    def runs(self) -> list[Run]:
        from workbench.sharing.runs import saved_run

        return [
            saved_run(item) for item in self._held.items if isinstance(item, Exhibit) and item.record["kind"] == "run"
        ]

    def add(self, *things: object, title: str = "", note: str = "", events: bool = True) -> None:
        """Append Markdown text, matches, tables (every branch), runs, analyses, examples, charts, scenes or frames.

        Each is taken as it stands now, but notes that a match or table gets later are saved too. What is here already
        is brought up to date in its place. `title` heads the first thing that is not text, and `note` is pinned to it.
        `events=False` leaves out a run's events.
        """
        title, arrivals, growing = checked_text("A title", title, MOST_TITLE), list[Item](), list[Item]()
        recorded: list[tuple[object, Match, SavedMatch]] = []
        for thing in flattened(things):
            lines = with_undone_lines(live_matches(thing))
            saved = [saved_match(line, "" if number else title, names_at(thing)) for number, line in enumerate(lines)]
            recorded += [(thing, *pair) for pair in zip(lines, saved, strict=True)]
            arrivals += saved or [item_of(thing, title, events)]
            growing += saved if is_table(thing) else []
            title = title if isinstance(arrivals[-1], Text) else ""
        if note != "":
            if (first := next((it for it in arrivals if not isinstance(it, Text)), None)) is None:
                raise WorkbenchError("A note needs something to be pinned to, as in playtest.add(chart, note=...).")
            first._given_note = first.annotate(note)
        _mark_captions(arrivals)
        self._held.catch_up()
        for match, older in itertools.product(matches_in(arrivals), matches_in(self._held.items)):
            match._join_tree_of(older)
        lines_here = {match._identity: match for match in reversed(matches_in(arrivals))}
        distinct = [it for it in arrivals if not isinstance(it, SavedMatch) or lines_here[it._identity] is it]
        items, olds = self._placer.place(self._held.items, distinct, growing)
        pairs = [(old, new) for old, new in zip(olds, distinct, strict=True) if old is not None]
        # An unchanged match stays the same object, since the caller may hold it.
        kept: dict[Item, Item] = {
            new: old for old, new in pairs if isinstance(old, SavedMatch) and old._identity == new._identity
        }
        items, before = [kept.get(item, item) for item in items], keys_of(self._held.items)
        with advice_if_too_large():
            self._held.take(items, arrivals, NoteBook.update)
        for old, new in pairs:
            _bring_up_to_date(kept.get(new, new), old, new)
        self._held.edits.replaced |= set(before) - set(keys_of(items))
        self._placer.remember(added := [kept.get(item, item) for item in distinct])
        self._held.offshoots.difference_update(added)
        self._held.follow(recorded)

    def edit(self, item: Item | int | str, text: str | None = None, *, title: str | None = None) -> None:
        """Give a text new Markdown, or any other item a new title. Give one of `items`, its number or its title."""
        old = self._find(item)
        if isinstance(old, Text) and text is not None and title is None:
            before = keys_of(self._held.items)
            self._held.items[self._held.items.index(old)] = new = Text(text, old._is_caption)
            self._held.edits.replaced |= set(before) - set(keys_of(self._held.items))
            self._placer.pass_on(old, new)
        elif not isinstance(old, Text) and title is not None and text is None:
            old._retitle(checked_text("A title", title, MOST_TITLE))
        else:
            raise WorkbenchError(
                f"Cannot edit this {old.kind} so. A text takes new Markdown, as in playtest.edit(0, '...'), and any "
                "other item a title, as in playtest.edit(1, title='...')."
            )

    def move(self, item: Item | int | str, to: int) -> None:
        """Make it item number `to`. As in a list, -1 is the last."""
        moved, count = self._find(item), len(self._held.items)
        place = whole_number("to", to, -count, count - 1) % count
        self._held.items.remove(moved)
        self._held.items.insert(place, moved)

    def remove(self, item: Item | int | str) -> None:
        """Take it out, with the notes that are on it alone."""
        gone, before = self._find(item), keys_of(self._held.items)
        self._held.items.remove(gone)
        self._held.edits.removed |= set(before) - set(keys_of(self._held.items))
        if isinstance(gone, SavedMatch):
            others = [match.history for match in self._held.tree_of(gone)]
            for note in gone.notes if others else ():
                if not lies_on(note, others):
                    gone.book.remove(note)
        self._held.edits.removed |= note_ids([gone]) - note_ids(self._held.items)

    def merge(self, other: Playtest | FileName) -> Playtest:
        """Take in another copy's notes, and whatever else only it has, and return this playtest.

        Nothing is taken out of this copy, unless the other edited it, and nothing that was removed here comes back.
        """
        theirs = other if isinstance(other, Playtest) else Playtest.open(other)
        theirs._held.catch_up()
        self._held.catch_up()
        self._held.merge(theirs._held)
        return self

    def verify(self, *rules: Source, effort: float = 10) -> Verification:
        """Play every match, run and analysis again. The result is true if they all give the saved numbers.

        `effort` is the most learning that it will do in all, for analyses whose bots adapted to each version.
        """
        from workbench.sharing.verifying import verify

        return verify([item for item in self._held.items if not isinstance(item, Text)], rules, effort)

    def save(self, path: FileName) -> Path:
        """Write the .playtest file. If that fails or is cut off, any old file stays as it was.

        What someone else has saved to the file in the meantime is merged into this playtest first.
        """
        file = checked_path(path)
        if file.suffix.lower() != ".playtest":
            hint = " For a report, use playtest.export()." if file.suffix.lower() in (".html", ".htm", ".pdf") else ""
            raise WorkbenchError(f"Cannot write {file}: give a name that ends in .playtest.{hint}")
        self._held.catch_up()
        if os.path.isfile(file):
            self._merge_with_file(file)
        if self._is_opened:
            self._held.edits.later_notes |= note_ids(self._held.items).difference(
                *(it.notes for it in self._bases.values())
            )
        with advice_if_too_large():
            archive.write(file, members := self._packed())
        self._note_base(file, members)
        return file

    def export(
        self, path: FileName, *, seat: int | None = None, language: str | None = None, paper: str = "A4"
    ) -> Path:
        """Write one HTML file that needs no Python and no network, or a PDF on "A4" or "Letter" paper.

        With `seat`, its boards and logs are what that seat saw, and the words of yours that it holds are listed.
        """
        from workbench.sharing.paper.report import report_pdf
        from workbench.sharing.paper.typesetting import paper_named
        from workbench.sharing.report import report_html

        file, size = checked_path(path, ".html", ".htm", ".pdf"), paper_named(paper)
        with speaking(language):
            viewpoint = Viewpoint(self.items, seat)
            if file.suffix.lower() == ".pdf":
                write_whole(file, report_pdf(self.title, viewpoint, size))
            else:
                write_whole(file, report_html(self.title, viewpoint).encode(errors="replace"))
        if seat is not None:
            print(viewpoint.review(file.name), file=sys.stderr)
        return file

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
            playtest._held.take(items, items, NoteBook.update)
            playtest._held.edits, playtest._is_opened = Edits(*(set(contents.get(key, ())) for key in _EDITS)), True
            playtest._note_base(file, members)
        except Unreadable:
            raise
        except WorkbenchError as error:
            raise Unreadable(
                f"{file} is {'too large' if isinstance(error, TooLarge) else 'damaged'}. {error}"
            ) from None
        return playtest

    def __repr__(self) -> str:
        kinds: Counter[str] = Counter(item.kind for item in self.items)
        kinds["note"] = len({(match._start, note.id) for match in self.matches for note in match.notes})
        kinds["note"] += sum(len(item.notes) for item in self._held.items if isinstance(item, Exhibit))
        plurals = {"match": "matches", "analysis": "analyses"}
        counts = [f"{n} {kind if n == 1 else plurals.get(kind, kind + 's')}" for kind, n in kinds.items() if n]
        return f"<Playtest {brief(self.title)}: {', '.join(counts) or 'empty'}>"

    def _repr_html_(self) -> str:
        from workbench.sharing.report import cell_html

        return cell_html(self.title, self.items)

    def _find(self, item: object) -> Item:
        items = self.items
        if isinstance(item, str):
            found = [it for it in items if it.title == item.strip() or (isinstance(it, Text) and it.markdown == item)]
            if len(found) != 1:
                hint = "Give its number." if found else suggest(item, filter(None, (it.title for it in items)))
                raise WorkbenchError(f"The playtest has {len(found) or 'no'} items called {brief(item)}. {hint}")
            return found[0]
        if isinstance(item, Item) and item in items:
            return item
        if not items or not isinstance(item, int):
            raise WorkbenchError(f"{brief(item)} is not one of playtest.items, nor the number or the title of one.")
        return items[whole_number("item", item, -len(items), len(items) - 1)]

    def _merge_with_file(self, file: Path) -> None:
        """A playtest that was not read from the file replaces it, but for the notes that its readers have added."""
        base = self._bases.get(os.path.realpath(file))
        try:
            members = archive.read(file)
            if _digest(members) == base.digest if base else not members.json(CONTENTS).get("later_notes"):
                return
            theirs = Playtest.open(file)
        except WorkbenchError as error:
            if base:
                advice = "It has changed since this playtest read it, so it was left alone. Save under another name."
                raise WorkbenchError(f"{error} {advice}") from None
            return
        if base is None:
            theirs._held.keep_only_later_notes()
        before = note_ids(self._held.items), keys_of(self._held.items)
        self._held.merge(theirs._held, base)
        self.title = theirs.title if base and self.title == base.title else self.title
        if before != (note_ids(self._held.items), keys_of(self._held.items)):
            print(f"{file.name} had notes or changes that were not in this playtest. They are now.", file=sys.stderr)

    def _note_base(self, file: Path, members: Members) -> None:
        self._bases[os.path.realpath(file)] = Base.of(_digest(members), self.title, self._held.items, self._held.edits)

    def _packed(self) -> Members:
        written: set[tuple[str, str]] = set()
        for match in matches_in(self._held.items):
            match._finish()
        contents: Contents = {
            "format": FORMAT,
            "version": VERSION if any(map(_needs_version_2, self._held.items)) else VERSION_WITHOUT_LEARNING,
            "written_by": f"tabletop-workbench {importlib.metadata.version('tabletop-workbench')}",
            "title": self.title,
            "items": [dict(item._to_record(written)) for item in self._held.items],
        }
        keys, edits = set(keys_of(self._held.items)), self._held.edits
        held = (edits.removed - keys, edits.replaced - keys, edits.later_notes & note_ids(self._held.items))
        for key, values in zip(_EDITS, held, strict=True):
            if values:
                contents[key] = sorted(values)
        members = members_of(self._held.items)
        members[CONTENTS] = archive.to_json(contents, indent=1)
        members.check_limits()
        return members


def _needs_version_2(item: object) -> bool:
    if not isinstance(item, Exhibit):
        return isinstance(item, SavedMatch) and item._has_own_looks
    recipe = item.record["recipe"] or {}
    options = recipe["options"] if isinstance(recipe.get("options"), dict) else recipe
    return bool(item.notes or learned_in(item.bots)) or isinstance(options.get("rotate"), str)


def _digest(members: Members) -> str:
    return hashlib.sha256(members[CONTENTS]).hexdigest()  # it names every other member by its content


def _mark_captions(items: Sequence[Item]) -> None:
    """A text that is added with nothing beside it but the designer's own charts, boards or tables is about them."""
    for at, item in enumerate(items):
        if isinstance(item, Text):
            sides = (
                next((it for it in side if not isinstance(it, Text)), None) for side in (items[at::-1], items[at:])
            )
            beside = [other for other in sides if other is not None]
            item._is_caption |= bool(beside) and all(isinstance(it, Exhibit) and it._is_designers_own for it in beside)


def _bring_up_to_date(item: Item, old: Item, new: Item) -> None:
    """`item` is whichever of the two is held. The note that a cell gives stands in for the one that it gave before."""
    if isinstance(item, Text) or isinstance(old, Text) or isinstance(new, Text):
        return
    item._retitle(new._own_title or old._own_title)
    if isinstance(item, SavedMatch) and isinstance(old, SavedMatch):
        item._resumed = old._resumed
        item._rename(new.names if isinstance(new, SavedMatch) and any(new.names) else old.names)
    else:
        old.book.update(new.book)
        item.book = old.book
    if new._given_note and new._given_note != old._given_note and old._given_note in item.book.notes:
        item.book.remove(old._given_note)
    item._given_note = new._given_note or old._given_note


def _read(record: dict[str, Any], where: str, members: Members) -> Item:
    if record.get("kind") == "text":
        return Text(conforming(record, TextRecord, where)["markdown"], record.get("caption", False))
    if record.get("kind") == "match":
        return SavedMatch(conforming(record, MatchRecord, where), members)
    return Exhibit(conforming(record, ExhibitRecord, where), members)
