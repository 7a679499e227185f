"""What the items of a playtest have in common: the keys that tell them across copies, and how things become items."""

from __future__ import annotations

import copy
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from workbench.play.match import Match
from workbench.play.notes import Note, NoteBook
from workbench.sharing.exhibits import Exhibit, Text, exhibit_of
from workbench.sharing.recording import Recorder, record_match
from workbench.sharing.saved import SavedMatch, shared_steps

Item = Text | SavedMatch | Exhibit


def keys_of(items: Sequence[Item]) -> list[str]:
    """The same text may stand twice in a playtest, so repeats are numbered."""
    seen: Counter[str] = Counter()
    keys = []
    for item in items:
        seen[name := f"{type(item).__name__} {item._identity}"] += 1
        keys.append(hashlib.sha256(f"{seen[name]} {name}".encode(errors="replace")).hexdigest()[:16])
    return keys


def matches_in(items: Iterable[Item]) -> list[SavedMatch]:
    return [item for item in items if isinstance(item, SavedMatch)]


def notes_on(item: Item) -> list[Note]:
    return [] if isinstance(item, Text) else item.notes


def note_ids(items: Iterable[Item]) -> set[str]:
    return {note.id for item in items for note in notes_on(item)}


def copied(item: Item) -> Item:
    twin = copy.copy(item)
    if not isinstance(twin, Text):
        twin.book = NoteBook(twin.notes, twin.book.removed)
    if isinstance(twin, SavedMatch):
        twin._resumed = None
    return twin


def is_table(thing: object) -> bool:
    return hasattr(type(thing), "branches")  # this layer cannot import the class


def live_matches(thing: Any) -> Sequence[Match]:
    """The lines of a table, a match or a list of matches. Anything else has none."""
    matches = thing.branches if is_table(thing) else thing if isinstance(thing, list | tuple) else [thing]
    return matches if all(isinstance(match, Match) for match in matches) else []


def names_at(thing: Any) -> Sequence[str | None]:
    return thing.names if is_table(thing) else ()


def flattened(things: Iterable[object]) -> Iterator[object]:
    """A list of matches stays together, since they may be the branches of one tree."""
    for thing in things:
        yield from flattened(thing) if isinstance(thing, list | tuple) and not live_matches(thing) else [thing]


def item_of(thing: object, title: str, events: bool) -> Item:
    if isinstance(thing, str):
        return Text(thing)
    if not isinstance(thing, Item):
        return exhibit_of(thing, title, events)
    twin = copied(thing)
    if title and not isinstance(twin, Text):
        twin._retitle(title)
    return twin


def saved_match(match: Match, title: str = "", names: Sequence[str | None] = ()) -> SavedMatch:
    saved = SavedMatch(record_match(match, title), Recorder(match), match.game)
    saved.book = NoteBook(match.notes, match.book.removed)
    saved._rename(names)
    return saved


def with_undone_lines(matches: Sequence[Match]) -> list[Match]:
    """The matches, and then each undone line of play that still has a note on it."""
    lines = list(matches)
    for match in matches:
        lines += lines_to(match.book.notes, match, [line.history for line in lines if line.book is match.book])
    return lines


def lines_to(notes: Iterable[Note], match: Match, known: list[list[str]]) -> list[Match]:
    """The lines of the match's tree that lead to those notes which no known history passes."""
    lines = []
    for note in sorted(notes, key=lambda note: -note.step):
        if not lies_on(note, known):
            line = match.at(shared_steps(match.history, note.line))
            line.apply_all(note.line[line.step :])
            line.book = match.book
            lines.append(line)
            known.append(line.history)
    return lines


def lies_on(note: Note, histories: Iterable[list[str]]) -> bool:
    return any(tuple(history[: note.step]) == note.line for history in histories)


def continues(longer: Item, shorter: Item) -> bool:
    if not (isinstance(longer, SavedMatch) and isinstance(shorter, SavedMatch)):
        return False
    return longer._start == shorter._start and longer.history[: len(shorter.history)] == shorter.history
