"""Everything in a playtest but its matches: text, and runs, analyses, charts, boards and tables."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import polars as pl

from workbench.errors import WorkbenchError, brief, listing
from workbench.estimates.frames import PLAYER_COLUMNS
from workbench.estimates.wording import counted
from workbench.picture import Scene
from workbench.play.game import Game
from workbench.play.notes import checked_text
from workbench.players.stored_bots import bot_files, files_named_in
from workbench.sharing.archive import Members
from workbench.sharing.figures import board_figure, chart_figure, cleaned, is_chart, panels_of, spec_of
from workbench.sharing.recording import plain
from workbench.sharing.rulebooks import record_of
from workbench.sharing.schema import ExhibitRecord, Figure, TextRecord, require

MOST_LETTERS = 200_000
_RUN_COLUMNS = {"games": ("game", "seed", "turns", "decisions", "finished", "ending"), "players": PLAYER_COLUMNS}
_TABLES_OF = {"run": ("summary", "games", "players"), "analysis": ("summary",), "table": ("summary",)}


class Text:
    def __init__(self, markdown: str) -> None:
        checked_text("Markdown", markdown, MOST_LETTERS)
        self.markdown = markdown
        self._members = Members()

    @property
    def _identity(self) -> str:
        return self.markdown

    def _to_record(self, written: object) -> TextRecord:
        return {"kind": "text", "markdown": self.markdown}


class Exhibit:
    """Sentences, figures and tables under a title, with what it takes to work them out again."""

    def __init__(self, record: ExhibitRecord, members: Members, games: Sequence[Game] = ()) -> None:
        self.record, self.games = record, games
        pictures = [name for figure in record["figures"] for name in (figure["light"], figure["dark"]) if name]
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
            return json.dumps([record["title"], record["rules"], record["recipe"]], sort_keys=True)
        figures = [figure["spec"] or figure["light"] for figure in record["figures"]]
        return json.dumps([record["title"], record["sentences"], figures, record["tables"]], sort_keys=True)

    def _to_record(self, written: object) -> ExhibitRecord:
        return self.record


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
    from workbench.runs.run import Run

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
        f"an altair chart, a scene or a polars frame.{hint}"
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
