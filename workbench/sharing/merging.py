"""Two copies of a playtest as one. Notes are merged by their books, and items here."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from workbench.sharing.exhibits import Text
from workbench.sharing.items import Item, keys_of, note_ids, notes_on


@dataclass
class Edits:
    """What a copy remembers of its past, so that a merge does not undo it."""

    removed: set[str] = field(default_factory=set)  # the keys of items
    replaced: set[str] = field(default_factory=set)  # of those for which a later version stands
    later_notes: set[str] = field(default_factory=set)  # the ids of notes that were added after a file was opened


@dataclass(frozen=True)
class Base:
    """A file, as this copy last read or wrote it."""

    digest: str
    title: str
    titles: Mapping[str, str]  # of the items in order, by key
    removed: frozenset[str]
    notes: frozenset[str]

    @classmethod
    def of(cls, digest: str, title: str, items: Sequence[Item], edits: Edits) -> Base:
        titles = {key: "" if isinstance(it, Text) else it._own_title for key, it in by_key(items).items()}
        return cls(digest, title, titles, frozenset(edits.removed), frozenset(note_ids(items)))


def by_key(items: Sequence[Item]) -> dict[str, Item]:
    return dict(zip(keys_of(items), items, strict=True))


def woven(mine: Mapping[str, Item], theirs: Mapping[str, Item]) -> dict[str, Item]:
    """My items in their order, with each that only they have in its place."""
    keys, place = list(mine), 0
    for key in theirs:
        if key in mine:
            place = max(place, keys.index(key) + 1)
            continue
        while place < len(keys) and keys[place] not in theirs:  # what was added here at that point goes first
            place += 1
        keys.insert(place, key)
        place += 1
    return {key: mine[key] if key in mine else theirs[key] for key in keys}


def without(items: Mapping[str, Item], gone: Collection[str], expendable: Collection[str]) -> dict[str, Item]:
    """An item that is to go stays, if a note on it would be lost whose id is not `expendable`."""
    kept = [item for key, item in items.items() if key not in gone]

    def is_needed(item: Item) -> bool:
        notes = [note for note in notes_on(item) if note.id not in expendable]
        others = [other for other in kept if item.kind == other.kind and _shares_notes(item, other)] if notes else []
        return any(all(note not in notes_on(other) for other in others) for note in notes)

    return {key: item for key, item in items.items() if key not in gone or is_needed(item)}


def _shares_notes(one: Item, other: Item) -> bool:
    return getattr(one, "book", one) is getattr(other, "book", other)


def in_their_order(merged: Mapping[str, Item], theirs: Mapping[str, Item]) -> dict[str, Item]:
    return woven({key: merged[key] for key in theirs if key in merged}, merged)


def was_reordered(keys: Collection[str], base: Base) -> bool:
    return [key for key in keys if key in base.titles] != [key for key in base.titles if key in keys]
