"""Everything in a playtest but its matches: text, and runs, analyses, charts, boards and tables."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import polars as pl

from workbench.errors import WorkbenchError, brief, listing
from workbench.estimates.frames import PLAYER_COLUMNS
from workbench.estimates.wording import counted
from workbench.picture import Scene
from workbench.play.game import Game
from workbench.play.notes import MOST_NOTES, Note, NoteBook, checked_note, checked_text
from workbench.players.stored_bots import bot_files, files_named_in
from workbench.seeds import whole_number
from workbench.sharing import prose
from workbench.sharing.archive import Members
from workbench.sharing.figures import board_figure, chart_figure, cleaned, is_chart, panels_of, spec_of
from workbench.sharing.recording import note_record, plain
from workbench.sharing.rulebooks import record_of
from workbench.sharing.schema import ExhibitRecord, Figure, NoteRecord, TextRecord, limit, require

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

    def __init__(self, record: ExhibitRecord, members: Members, games: Sequence[Game] = ()) -> None:
        self.record, self.games = record, games
        pictures = [name for figure in record["figures"] for name in (figure["light"], figure["dark"]) if name]
        pictures += [name for figure in record["figures"] for name in figure.get("narrow", ())]
        specs = [figure["spec"] for figure in record["figures"] if figure["spec"]]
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
    if isinstance(thing, Scene):
        return _exhibit("board", title, members, figures=[board_figure(thing, members)])
    if isinstance(thing, pl.DataFrame):
        return _exhibit("table", title, members, tables={"summary": thing})
    if is_chart(thing):
        spec = spec_of(thing)
        if grid := spec.get("usermeta", {}).get("workbench_grid"):
            figures = [chart_figure(panel, members, ours=True) for panel in panels_of(spec)]
            return _exhibit("chart", title or grid["title"], members, method=grid["note"], figures=figures)
        return _exhibit("chart", title, members, figures=[chart_figure(spec, members)])

    from workbench.analysis.result import Result
    from workbench.runs.examples import Example
    from workbench.runs.run import Run

    if isinstance(thing, Example):
        figures = [board_figure(picture, members) for picture in thing.pictures]
        return _exhibit("board", title or thing.title, members, sentences=[thing.caption], figures=figures)
    if isinstance(thing, Run):
        from workbench.estimates.charts import run_charts

        tables = {"summary": thing.summary(), "games": thing.games, "players": thing.players}
        if events and thing.frames.has_events:
            tables["events"] = thing.events
        members.update(bot_files(_bots_part(thing.recipe), thing.bot_files))
        return _exhibit(
            "run",
            title or f"{counted(len(thing), 'game')} of {thing.title}",
            members,
            sentences=[thing.caveat] if thing.caveat else [],
            method=f"{thing.sentence}.",
            figures=[chart_figure(spec_of(it), members, ours=True) for it in run_charts(thing.frames).values()],
            tables=tables,
            games=[thing.game] if thing.game else [],
            recipe=thing.recipe,
        )
    if isinstance(thing, Result):
        members.update(bot_files(_bots_part(thing.recipe)))
        return _exhibit(
            "analysis",
            title or thing.title,
            members,
            sentences=thing.answers,
            method=thing.method,
            figures=[chart_figure(spec_of(it), members, ours=True) for it in thing.charts()],
            tables={"summary": thing.frame},
            games=thing.games,
            recipe=thing.recipe,
        )
    hint = " Add one of its matches: game.new()." if isinstance(thing, Game) else ""
    raise WorkbenchError(
        f"A playtest cannot hold {brief(thing)}. It takes Markdown text, a match, a table, a run, an analysis, "
        f"an example, an altair chart, a scene or a polars frame.{hint}"
    )


def _exhibit(
    kind: Literal["run", "analysis", "chart", "board", "table"],
    title: str,
    members: Members,
    *,
    sentences: Sequence[str] = (),
    method: str = "",
    figures: Sequence[Figure] = (),
    tables: Mapping[str, pl.DataFrame] | None = None,
    games: Sequence[Game] = (),
    recipe: Mapping[str, Any] | None = None,
) -> Exhibit:
    record: ExhibitRecord = {
        "kind": kind,
        "title": title,
        "sentences": list(sentences),
        "method": method,
        "figures": list(figures),
        "tables": {name: members.put_table(frame) for name, frame in (tables or {}).items()},
        "rules": [record_of(game) for game in games if game],
        "recipe": plain(recipe),
    }
    return Exhibit(record, members, games)
