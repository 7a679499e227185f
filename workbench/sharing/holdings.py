"""The items of a playtest, kept within its limits and up to date with live matches and other copies."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence

from workbench.errors import WorkbenchError, notify
from workbench.play.match import Match
from workbench.play.notes import MOST_NOTES, NoteBook
from workbench.sharing import merging
from workbench.sharing.archive import Members
from workbench.sharing.exhibits import Exhibit, Text
from workbench.sharing.following import Follower
from workbench.sharing.items import (
    Item,
    continues,
    copied,
    lines_to,
    matches_in,
    note_ids,
    saved_match,
)
from workbench.sharing.merging import Base, Edits, by_key
from workbench.sharing.saved import SavedMatch
from workbench.sharing.schema import (
    TooLarge,
    limit,
)

MOST_ITEMS = 2_000


class Holdings:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.edits = Edits()
        self.offshoots: set[Item] = set()  # lines that are here only for the sake of a note
        self._followers: list[Follower] = []

    def take(self, items: list[Item], arrivals: Sequence[Item], join: Callable[[NoteBook, NoteBook], None]) -> None:
        """Hold `items` from now on, with the notes of `arrivals`. Past a limit, nothing changes."""
        matches = matches_in(arrivals)
        books = {match._start: match.book for match in matches_in(self.items)}
        drafts = {match._start: books.setdefault(match._start, NoteBook()).copy() for match in matches}
        for match in matches:
            join(drafts[match._start], match.book)
        limit("It has {} items", len(items), MOST_ITEMS)
        limit("A match has {} notes", max((len(draft.notes) for draft in drafts.values()), default=0), MOST_NOTES)
        members_of(items).check_limits()
        for start, draft in drafts.items():  # in place, since a resumed match holds the same book
            books[start].notes, books[start].removed = draft.notes, draft.removed
        for match in matches:
            match.book = books[match._start]
        self.items = items

    def tree_of(self, match: SavedMatch) -> list[SavedMatch]:
        return [other for other in matches_in(self.items) if other.book is match.book]

    def follow(self, recorded: Sequence[tuple[object, Match, SavedMatch]]) -> None:
        followers = {id(follower.source): follower for follower in self._followers}
        for source, line, saved in recorded:
            follower = followers.setdefault(id(source), Follower(source))
            follower.kin.pop(line.book, None)
            follower.took(line.book, saved)
        self._followers = list(followers.values())

    def catch_up(self) -> None:
        """Takes in the notes that were pinned to a live match since, with any line of play that they need."""
        for follower in self._followers:
            held = [saved for saved in follower.kin.values() if self.tree_of(saved)]
            for news in follower.news() if held else ():
                kin = follower.kin.get(news.live)
                if kin is None or kin in held:
                    with _told_if_lost():
                        lines = news.missing_lines([it.history for it in self.tree_of(kin)] if kin else [])
                        grafted = [self._graft(line, kin or held[-1]) for line in lines]
                        (kin := kin or grafted[0]).book.update(news.changes)
                        follower.took(news.live, kin)
        for saved in matches_in(self.items):
            if saved._resumed is not None:
                with _told_if_lost():
                    for line in lines_to(saved.book.notes, saved._resumed, [it.history for it in self.tree_of(saved)]):
                        self._graft(line, saved)

    def _graft(self, line: Match, kin: SavedMatch) -> SavedMatch:
        """Adds a line after those of its kin. An earlier offshoot that it continues gives way to it."""
        branch, tree, items = saved_match(line, names=kin.names), self.tree_of(kin), list(self.items)
        branch._join_tree_of(kin)
        if branch._start == kin._start:
            branch.book = NoteBook()  # the tree has its notes, or is about to get them
        outgrown = [old for old in tree if old in self.offshoots and continues(branch, old) and not old._own_title]
        items.insert(items.index(tree[-1]) + 1, branch)
        replaced = {key for key, item in by_key(items).items() if item in outgrown}
        self.take([item for item in items if item not in outgrown], [branch], NoteBook.merge)
        self.edits.replaced |= replaced
        self.offshoots.add(branch)
        return branch

    def merge(self, theirs: Holdings, base: Base | None = None) -> None:
        """With the `base` from which both copies come, their removals, moves and titles count as well."""
        mine, their_items = by_key(self.items), theirs.items
        edits, arrived = self.edits, by_key(list(map(copied, their_items)))
        dropped = theirs.edits.removed - base.removed if base else set()
        outdated = (theirs.edits.replaced - edits.replaced - arrived.keys()) | (dropped - arrived.keys())
        unwanted = (edits.removed | edits.replaced) - mine.keys()
        known = note_ids(self.items).union(edits.removed, *(it.book.removed for it in matches_in(self.items)))
        wanted = merging.without(arrived, unwanted, known)
        merged = merging.woven(mine, wanted)
        if base and not merging.was_reordered(mine, base):
            merged = merging.in_their_order(merged, wanted)
        staying = merging.without(mine, outdated, note_ids(their_items) | dropped)

        def join(book: NoteBook, other: NoteBook) -> None:
            if base:
                book.removed |= (gone := {note.id for note in book.notes} & other.removed)
                book.notes = [note for note in book.notes if note.id not in gone]
            book.merge(other)

        with advice_if_too_large():
            items = [item for key, item in merged.items() if key in staying or key not in mine]
            self.take(items, list(wanted.values()), join)
        for key in mine.keys() & arrived.keys():
            own, other = mine[key], arrived[key]
            if isinstance(own, Exhibit) and isinstance(other, Exhibit):
                join(own.book, other.book)
            if isinstance(own, SavedMatch) and isinstance(other, SavedMatch):
                own._rename([ours or given for ours, given in zip(own.names, other.names, strict=False)])
            if base and not (isinstance(own, Text) or isinstance(other, Text)):
                own._retitle(other._own_title if own._own_title == base.titles.get(key) else own._own_title)
        edits.removed |= dropped
        edits.replaced |= theirs.edits.replaced
        edits.later_notes |= theirs.edits.later_notes

    def keep_only_later_notes(self) -> None:
        later, kept = self.edits.later_notes, list[Item]()
        for item in self.items:
            if not isinstance(item, Text):
                item.book.notes = [note for note in item.book.notes if note.id in later]
                is_needed = isinstance(item, Exhibit) or not note_ids([item]) <= note_ids(kept)
                kept += [item] if item.notes and is_needed else []
        self.items, self.edits = kept, Edits(later_notes=later)


@contextlib.contextmanager
def advice_if_too_large() -> Iterator[None]:
    try:
        yield
    except TooLarge as error:
        advice = "Start another playtest, or add a run with events=False."
        raise WorkbenchError(f"This playtest would be too large. {error} {advice}") from None


def members_of(items: Sequence[Item]) -> Members:
    return Members({name: content for item in items for name, content in item._members.items()})


@contextlib.contextmanager
def _told_if_lost() -> Iterator[None]:
    """One line that cannot be recorded must not keep all else from being saved."""
    try:
        yield
    except WorkbenchError as error:
        notify(f"A note is not in the playtest, because its line of play could not be added. {error}")
