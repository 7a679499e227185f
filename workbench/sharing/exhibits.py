"""Everything in a playtest but its matches: text, and runs, analyses, charts, boards and tables."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from workbench.errors import WorkbenchError, brief, listing
from workbench.estimates.frames import PLAYER_COLUMNS
from workbench.estimates.wording import counted
from workbench.messages import AS_WRITTEN, languages, speaking, spoken
from workbench.play.game import Game
from workbench.play.notes import MOST_NOTES, Note, NoteBook, checked_note, checked_text
from workbench.players.stored_bots import bot_files, files_named_in
from workbench.seeds import whole_number
from workbench.sharing import prose
from workbench.sharing.archive import Members
from workbench.sharing.figures import cleaned
from workbench.sharing.recording import note_record, plain
from workbench.sharing.rulebooks import record_of
from workbench.sharing.schema import ExhibitRecord, NoteRecord, TextRecord, Translation, limit, require
from workbench.sharing.telling import Telling, telling_of

MOST_LETTERS = 200_000
_RUN_COLUMNS = {"games": ("game", "seed", "turns", "decisions", "finished", "ending"), "players": PLAYER_COLUMNS}
_TABLES_OF = {"run": ("summary", "games", "players"), "analysis": ("summary",), "table": ("summary",)}


class Text:
    """One of `playtest.items`."""

    kind = "text"

    def __init__(self, markdown: str, is_caption: bool = False) -> None:
        checked_text("Markdown", markdown, MOST_LETTERS)
        self.markdown = markdown
        self._is_caption = is_caption  # it came with a chart, board or table, and is left out along with that
        self._members = Members()

    @property
    def title(self) -> str:
        """Its first heading."""
        return prose.rendered(self.markdown)[0]

    def __repr__(self) -> str:
        return f"<text: {brief(self.markdown.strip())}>"

    @property
    def _identity(self) -> str:
        return self.markdown

    def _to_record(self, written: object) -> TextRecord:
        record: TextRecord = {"kind": "text", "markdown": self.markdown}
        return {**record, "caption": True} if self._is_caption else record


class Exhibit:
    """Sentences, figures and tables under a title, with what it takes to work them out again."""

    def __init__(
        self,
        record: ExhibitRecord,
        members: Members,
        games: Sequence[Game] = (),
        undrawn: Mapping[str, Telling] | None = None,
    ) -> None:
        """`undrawn` has its pictures in other languages, which wait until they are needed."""
        self.record, self.games, self._undrawn = record, games, dict(undrawn or {})
        figures = [
            *record["figures"],
            *(it for each in record.get("translations", {}).values() for it in each["figures"]),
        ]
        pictures = [name for figure in figures for name in (figure["light"], figure["dark"]) if name]
        pictures += [name for figure in figures for name in figure.get("narrow", ())]
        specs = [figure["spec"] for figure in figures if figure["spec"]]
        self._members = Members({name: members[name] for name in (*pictures, *specs, *record["tables"].values())})
        self.bot_files = {name: members[name] for name in files_named_in(self.bots).values() if name in members}
        self._members.update(self.bot_files)  # they are read only to verify or replay
        for name in pictures:
            cleaned(members[name])
        for name in _TABLES_OF.get(record["kind"], ()):
            require(name in record["tables"], f"A {record['kind']} has no table {name!r}")
        require(all(name.endswith(".parquet") for name in record["tables"].values()), "A table is not Parquet")
        for name, needed in _RUN_COLUMNS.items() if record["kind"] == "run" else ():
            columns = members.outline(record["tables"][name])[1]
            require(all(column in columns for column in needed), f"A run's {name} need the columns {listing(needed)}")
        limit("An item has {} notes", len(record.get("notes", ())), MOST_NOTES)
        self._given_note: Note | None = None  # by `playtest.add`
        self.book = NoteBook(map(self._read_note, record.get("notes", ())), record.get("removed_notes", ()))

    @property
    def kind(self) -> str:
        return self.record["kind"]

    @property
    def title(self) -> str:
        return self.record["title"]

    @property
    def findings(self) -> list[str]:
        """The sentences of an analysis."""
        return list(self.record["sentences"])

    @property
    def notes(self) -> list[Note]:
        return list(self.book.notes)

    def translation(self) -> Translation:
        """In the language now spoken. What it lacks reads as it was recorded."""
        self._draw(spoken())
        return self.record.get("translations", {}).get(spoken(), {"texts": {}, "figures": []})

    def _draw(self, language: str) -> None:
        if telling := self._undrawn.get(language):
            self.record["translations"][language]["figures"] = telling.figures(self._members)
            del self._undrawn[language]

    def annotate(self, text: str, author: str | None = None, *, finding: int | None = None) -> Note:
        """Pin a note to this item, or to one of its `findings` by number."""
        if finding is not None and not self.findings:
            raise WorkbenchError(f"This {self.kind} has no findings. Leave out `finding`, for a note on all of it.")
        last = len(self.findings) - 1
        about = () if finding is None else (self.findings[whole_number("finding", finding, 0, last)],)
        return self.book.pin(checked_note(text, about, author, (), ()))

    def edit_note(self, note: Note | str, text: str) -> Note:
        old = self._find_note(note)
        return self.book.pin(checked_note(text, old.line, old.author, (), ()), instead_of=old)

    def remove_note(self, note: Note | str) -> None:
        self.book.remove(self._find_note(note))

    def __repr__(self) -> str:
        return f"<{self.kind}: {brief(self._subject[1])}, {counted(len(self.notes), 'note')}>"

    def _find_note(self, note: Note | str) -> Note:
        for known in self.notes:
            if note in (known, known.id):
                return known
        raise WorkbenchError(f"{brief(note)} is not among this item's notes. It may have been edited or removed.")

    def _finding_of(self, note: Note) -> int | None:
        """A note whose finding is no longer made is a note on the whole item."""
        return next((number for number, it in enumerate(self.findings) if (it,) == note.line), None)

    def _read_note(self, record: NoteRecord) -> Note:
        step, count = record["step"], len(self.findings)
        require(0 <= step <= count, f"A note is on finding {step} of {count}")
        note = checked_note(record["text"], tuple(self.findings[:step][-1:]), record["author"], (), ())
        return dataclasses.replace(note, id=record["id"], replaces=tuple(record["replaces"]))

    @property
    def _own_title(self) -> str:
        return self.title

    def _retitle(self, title: str) -> None:
        self.record = {**self.record, "title": title}

    @property
    def _is_designers_own(self) -> bool:
        return self.kind in ("chart", "board", "table")

    @property
    def _subject(self) -> tuple[str, str]:
        """What it is of, whatever its numbers."""
        return self.kind, self.title or "".join(it["description"] for it in self.record["figures"] if it["spec"])

    @property
    def bots(self) -> object:
        return _bots_part(self.record["recipe"])

    def table(self, name: str) -> pl.DataFrame:
        return self._members.table(self.record["tables"][name])

    @property
    def _identity(self) -> str:
        """The same result, worked out on two machines, may be drawn and packed differently."""
        record = self.record
        if record["recipe"] is not None:
            return json.dumps([record["rules"], record["recipe"]], sort_keys=True)
        figures = [figure["spec"] or figure["light"] for figure in record["figures"]]
        return json.dumps([record["sentences"], figures, record["tables"]], sort_keys=True)

    def _to_record(self, written: object) -> ExhibitRecord:
        for language in list(self._undrawn):
            self._draw(language)
        record = self.record.copy()
        record["notes"], record["removed_notes"] = list(map(note_record, self.notes)), sorted(self.book.removed)
        for note, written_note in zip(self.notes, record["notes"], strict=True):
            written_note["step"] = 0 if (finding := self._finding_of(note)) is None else finding + 1
        return record


def _bots_part(recipe: Mapping[str, Any] | None) -> object:
    """The part of a run's or an analysis's recipe in which its bots lie."""
    return recipe and recipe.get("options", recipe.get("bots"))


def exhibit_of(thing: object, title: str, events: bool) -> Exhibit:
    members = Members()
    tables, games, recipe = _data_of(thing, events, members)
    with speaking(AS_WRITTEN):
        written = telling_of(thing, tables.get("summary"))
        record: ExhibitRecord = {
            "kind": written.kind,
            "title": title or str(written.title),
            "sentences": list(map(str, written.sentences)),
            "method": str(written.method),
            "figures": written.figures(members),
            "tables": {name: members.put_table(frame) for name, frame in tables.items()},
            "rules": [record_of(game) for game in games if game],
            "recipe": plain(recipe),
        }
    undrawn = {}
    for language in languages():
        with speaking(language):
            telling = telling_of(thing, tables.get("summary"))
        if telling.pictures != written.pictures:
            undrawn[language] = telling
        if (texts := telling.phrasebook(written)) or language in undrawn:
            record.setdefault("translations", {})[language] = {"texts": texts, "figures": []}
    return Exhibit(record, members, games, undrawn)


def _data_of(
    thing: object, events: bool, members: Members
) -> tuple[dict[str, pl.DataFrame], Sequence[Game], Mapping[str, Any] | None]:
    """Its tables, games and recipe. Any learned bots are put among the members."""
    from workbench.analysis.result import Result
    from workbench.runs.run import Run

    if isinstance(thing, Run):
        tables = {"summary": thing.summary(), "games": thing.games, "players": thing.players}
        if events and thing.frames.has_events:
            tables["events"] = thing.events
        members.update(bot_files(_bots_part(thing.recipe), thing.bot_files))
        return tables, [thing.game] if thing.game else [], thing.recipe
    if isinstance(thing, Result):
        members.update(bot_files(_bots_part(thing.recipe)))
        return {"summary": thing.frame}, thing.games, thing.recipe
    return {"summary": thing} if isinstance(thing, pl.DataFrame) else {}, [], None
