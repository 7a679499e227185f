"""Notes pinned to the steps of a match.

A note belongs to a moment: the actions that lead up to its step. A match shows the notes whose moment it has
passed through, so one that is undone waits out of sight until the same actions are played again.
"""

from __future__ import annotations

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from workbench.errors import WorkbenchError, brief
from workbench.messages import _
from workbench.rules import Cell
from workbench.seeds import whole_number

if TYPE_CHECKING:
    from workbench.picture import Scene

Place = str | tuple[float, float]  # a spot's name, or x and y
Arrow = tuple[Place, Place]

MOST_NOTES = 10_000
MOST_LETTERS = 20_000
MOST_AUTHOR = 200
MOST_PLACES = 200
_SAME: Any = object()


@dataclass(frozen=True)
class Note:
    """A remark on the state after `step` actions. An edit makes a new note, with a new `id`."""

    text: str
    step: int
    author: str | None = None
    marks: tuple[Place, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    id: str = field(default="", repr=False, compare=False)
    line: tuple[str, ...] = field(default=(), repr=False)  # the actions that lead up to it
    replaces: tuple[str, ...] = field(default=(), repr=False, compare=False)  # the ids of its earlier wordings


class NoteBook:
    """The notes on every line of play from one start. The branches of a table share one."""

    def __init__(self, notes: Iterable[Note] = (), removed: Iterable[str] = ()) -> None:
        self.notes, self.removed = list(notes), set(removed)

    def copy(self) -> NoteBook:
        return NoteBook(self.notes, self.removed)

    def along(self, history: Sequence[str]) -> list[Note]:
        line = tuple(history)
        return sorted((note for note in self.notes if line[: note.step] == note.line), key=lambda note: note.step)

    def pin(self, note: Note, instead_of: Note | None = None) -> Note:
        """The id follows from the words, so a cell that is run again, here or by a friend, makes the same note."""
        if instead_of is not None and note != instead_of:
            note = replace(note, replaces=(*instead_of.replaces, instead_of.id))
            if note not in self.notes:
                self.notes[self.notes.index(instead_of)] = note = self._named(note)
                return note
            self.remove(instead_of)
        if note in self.notes:
            return self.notes[self.notes.index(note)]
        if len(self.notes) >= MOST_NOTES:
            raise WorkbenchError(f"A match holds at most {MOST_NOTES:,} notes.")
        self.notes.append(self._named(note))
        return self.notes[-1]

    def remove(self, note: Note) -> None:
        self.notes.remove(note)
        self.removed.update((note.id, *note.replaces))

    def merge(self, other: NoteBook) -> None:
        """Take in the other's notes. An edit stands in for the wording it replaced, and rival edits both stay."""
        arrived = [note for note in other.notes if note.id not in self.removed]
        outdated = {earlier for note in (*self.notes, *arrived) for earlier in note.replaces}
        kept: dict[Note, Note] = {}
        for note in (*self.notes, *arrived):
            if note.id not in outdated:
                first = kept.setdefault(note, note)  # the same words may have been reached by other edits
                kept[note] = replace(first, replaces=tuple(dict.fromkeys((*first.replaces, *note.replaces))))
        self.notes = list(kept.values())

    def update(self, later: NoteBook) -> None:
        """Merge a later state of the same match, which has the last word on what is removed."""
        self.notes = [note for note in self.notes if note.id not in later.removed]
        self.removed = (self.removed | later.removed) - {note.id for note in later.notes}
        self.merge(later)

    def _named(self, note: Note) -> Note:
        taken = self.removed.union(*((known.id, *known.replaces) for known in self.notes), note.replaces)
        name = json.dumps([note.line, note.text, note.author, note.marks, note.arrows, note.replaces])
        while (name := hashlib.sha256(name.encode()).hexdigest()[:16]) in taken:
            continue
        return replace(note, id=name)


class Annotated:
    """The notes of a match, whether it is being played or comes from a file."""

    def __init__(self) -> None:
        self.book = NoteBook()

    @property
    def history(self) -> list[str]:
        raise NotImplementedError

    @property
    def played(self) -> Sequence[str]:
        raise NotImplementedError

    def scene_at(self, step: int) -> Scene:
        raise NotImplementedError

    @property
    def notes(self) -> list[Note]:
        """The notes on this line of play, by step."""
        return self.book.along(self.history) if self.book.notes else []

    def annotate(
        self,
        text: str = "",
        step: int | None = None,
        author: str | None = None,
        *,
        marks: Iterable[Place] = (),
        arrows: Iterable[Arrow] = (),
    ) -> Note:
        """Pin a note to a step, by default the latest. A place is a spot of the picture, such as "b1", or (x, y)."""
        return self.book.pin(self._checked(text, step, author, marks, arrows))

    def edit_note(
        self,
        note: Note | str,
        text: str = _SAME,
        *,
        step: int = _SAME,
        author: str | None = _SAME,
        marks: Iterable[Place] = _SAME,
        arrows: Iterable[Arrow] = _SAME,
    ) -> Note:
        """Change what is given of a note (or of the note with this id), and return it as it now stands."""
        old = self.find_note(note)
        given = {"text": text, "step": step, "author": author, "marks": marks, "arrows": arrows}
        parts: dict[str, Any] = {name: getattr(old, name) if new is _SAME else new for name, new in given.items()}
        return self.book.pin(self._checked(**parts), instead_of=old)

    def remove_note(self, note: Note | str) -> None:
        self.book.remove(self.find_note(note))

    def find_note(self, note: Note | str) -> Note:
        for known in self.notes:
            if note in (known, known.id):
                return known
        raise WorkbenchError(f"{brief(note)} is not among match.notes. It may have been edited, removed or undone.")

    def _checked(self, text: object, step: object, author: object, marks: object, arrows: object) -> Note:
        history = self.played
        number = len(history) if step is None else whole_number("step", step, 0, len(history))
        note = checked_note(text, tuple(history[:number]), author, marks, arrows)
        if note.marks or note.arrows:
            self.scene_at(number).annotated(note.marks, note.arrows)
        return note


def checked_note(text: object, line: tuple[str, ...], author: object, marks: object, arrows: object) -> Note:
    note = Note(
        checked_text("A note", text, MOST_LETTERS),
        len(line),
        None if author is None else checked_text("An author", author, MOST_AUTHOR) or None,
        tuple(map(_place, [marks] if isinstance(marks, str) else _items("marks", marks))),
        tuple(map(_arrow, _items("arrows", arrows))),
        line=line,
    )
    if not (note.text or note.marks or note.arrows):
        raise WorkbenchError(_("A note needs some text, a mark or an arrow."))
    return note


def checked_text(what: str, text: object, most: int) -> str:
    if not isinstance(text, str) or len(text) > most:
        raise WorkbenchError(f"{what} is a text of at most {most:,} letters, not {brief(text)}.")
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode()).strip()


def with_notes(scene: Scene, notes: Iterable[Note]) -> Scene:
    """The scene with the notes' marks and arrows, but for any on a spot that this viewpoint does not have."""

    def shown(*places: Place) -> bool:
        return all(not isinstance(place, str) or place in scene.spots for place in places)

    for note in notes:
        marks = [place for place in note.marks if shown(place)]
        scene = scene.annotated(marks, [ends for ends in note.arrows if shown(*ends)])
    return scene


def _items(name: str, items: object) -> list[object]:
    if isinstance(items, Iterable) and not isinstance(items, str | Cell):
        found = [item for item, _ in zip(items, range(MOST_PLACES + 1), strict=False)]
        if len(found) <= MOST_PLACES:
            return found
    raise WorkbenchError(f"{name} is a list of at most {MOST_PLACES} items, not {brief(items)}.")


def _place(place: object) -> Place:
    match place:
        case str():
            return place
        case [int() | float() as x, int() | float() as y] if abs(x) <= 20_000 and abs(y) <= 20_000:
            return round(float(x), 1), round(float(y), 1)
    raise WorkbenchError(f"A place is a spot's name or a pair of numbers (x, y), not {brief(place)}.")


def _arrow(ends: object) -> Arrow:
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise WorkbenchError(f"An arrow is a pair of places, as in arrows=[('b1', 'b3')], not {brief(ends)}.")
    return _place(ends[0]), _place(ends[1])
