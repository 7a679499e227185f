"""`wb.export`: pictures, pages to print, and frames as Parquet or as CSV that is safe in a spreadsheet."""

from __future__ import annotations

import functools
import json
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl

from workbench.errors import WorkbenchError, brief
from workbench.estimates import display
from workbench.files import FileName, checked_path, write_together, write_whole
from workbench.languages import speaking
from workbench.messages import _
from workbench.picture import Scene, svg
from workbench.picture.theme import palette
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.play.notes import with_notes
from workbench.rules.cells import FORMULA_SIGN
from workbench.runs.parts import TABLES
from workbench.runs.run import Run
from workbench.sharing.figures import cleaned, is_chart, spec_of
from workbench.sharing.paper.typesetting import paper_named
from workbench.sharing.playtest import Playtest
from workbench.sharing.saved import SavedMatch
from workbench.tracebacks import short_traceback

SPREADSHEET_ROWS = 1_048_575
# Where a spreadsheet may start a cell: at the start, or after another country's separator.
_FORMULA = rf"(^\s*|[;\t\r\n]\"?)('*{FORMULA_SIGN})"


@short_traceback
def export(
    thing: object,
    path: FileName,
    *,
    theme: str = "light",
    scale: float = 2,
    language: str | None = None,
    paper: str = "A4",
    card_size: str | tuple[float, float] = "poker",
    backs: bool | FileName = False,
    since: Game | None = None,
    counts: Mapping[str, int] | None = None,
    seat: int | None = None,
) -> list[Path]:
    """Write a picture (.png, .svg), data (.csv, .parquet) or pages (.pdf, .html), and return the files written.

    A picture is of a match, a scene, a chart, a run or an analysis. Data is of a frame, an analysis or a run, which
    makes a file for each of its frames: "dice.csv" gives dice-games.csv, dice-players.csv and dice-events.csv.
    A PDF of a game is a print-and-play kit. Pages of a playtest, or of anything that one can hold, are its report.

    paper: "A4" or "Letter".
    card_size: a name such as "poker", "bridge", "mini" or "tarot", or a width and a height in millimetres.
    backs: True, or the path of an image, gives the cards backs, for printing on both sides.
    since: an older version of the game. Only the cards that changed are printed.
    counts: your own number of copies for any component, by its name.
    seat: a report shows only what that seat saw.
    """
    file = checked_path(path, ".png", ".svg", ".csv", ".parquet", ".pdf", ".html", ".htm")
    is_kit, is_pages = isinstance(thing, Game), file.suffix.lower() in (".pdf", ".html", ".htm")
    if is_kit and file.suffix.lower() != ".pdf":
        raise WorkbenchError(_('A game exports as a kit to print, under a name such as "kit.pdf".'))
    if not is_kit and (card_size, backs, since, counts) != ("poker", False, None, None):
        raise WorkbenchError(_("card_size, backs, since and counts are for the kit of a game. Leave them out here."))
    if seat is not None and (is_kit or not is_pages):
        raise WorkbenchError(_("seat is for a report. For a picture, export match.scene(seat)."))
    with speaking(language):
        if isinstance(thing, Game):
            from workbench.sharing.paper.kit import kit_pdf

            return [write_whole(file, kit_pdf(thing, paper_named(paper), card_size, backs, since, counts))]
        if is_pages:
            return [_as_playtest(thing, file).export(file, seat=seat, paper=paper)]
        return _picture_or_data(thing, file, theme, scale)


def _as_playtest(thing: object, file: Path) -> Playtest:
    if isinstance(thing, Playtest):
        return thing
    (playtest := Playtest(file.stem)).add(thing)
    return playtest


def _picture_or_data(thing: object, file: Path, theme: str, scale: float) -> list[Path]:
    if file.suffix.lower() in (".csv", ".parquet"):
        frames = _frames(thing, file)
        write_together({path: functools.partial(_write_frame, frame, path) for path, frame in frames.items()})
        return list(frames)
    palette(theme)
    if isinstance(thing, Match):
        thing = with_notes(thing.scene(), [note for note in thing.notes if note.step == len(thing.history)])
    elif isinstance(thing, SavedMatch):
        thing = thing.scene()
    if isinstance(thing, Scene):
        return [thing.save(file, theme=theme, scale=scale)]
    chart: Any = thing.chart() if hasattr(type(thing), "chart") else thing  # type: ignore[attr-defined]
    if not is_chart(chart):
        raise WorkbenchError(f"A picture is of a match, a scene, a chart, a run or an analysis, not {brief(thing)}.")
    drawing = cleaned(display.to_svg(spec_of(chart), dark=theme == "dark"))
    if file.suffix.lower() == ".svg":
        return [write_whole(file, drawing.markup.encode())]
    return [write_whole(file, svg.png(drawing.markup, drawing.width * drawing.height, scale))]


def _frames(thing: object, file: Path) -> dict[Path, pl.LazyFrame]:
    if isinstance(thing, Run):
        return {file.with_stem(f"{file.stem}-{name}"): thing.scan(name) for name in TABLES if name in thing.tables}
    frame = thing if isinstance(thing, pl.DataFrame | pl.LazyFrame) else getattr(thing, "frame", None)
    if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
        raise WorkbenchError(f"Data is of a run, an analysis or a frame such as match.events, not {brief(thing)}.")
    return {file: frame.lazy()}


def _write_frame(frame: pl.LazyFrame, path: Path, file: BinaryIO) -> None:
    try:
        if path.suffix.lower() == ".csv":
            _write_csv(frame, file, path)
        else:
            frame.sink_parquet(file)
    except pl.exceptions.PolarsError as error:
        raise WorkbenchError(f"Cannot write {path}: {str(error).splitlines()[0]}. Nothing was changed.") from None


def _write_csv(frame: pl.LazyFrame, file: BinaryIO, path: Path) -> None:
    if (rows := frame.select(pl.len()).collect().item()) > SPREADSHEET_ROWS:
        warnings.warn(
            f"{path} has {rows:,} rows, and a spreadsheet shows the first {SPREADSHEET_ROWS:,}.", stacklevel=7
        )
    schema = frame.collect_schema()
    headings = pl.select(_as_text(pl.lit(pl.Series(schema.names(), dtype=pl.String)))).to_series()
    columns = [_cells(pl.nth(n), kind).alias(headings[n]) for n, kind in enumerate(schema.dtypes())]
    # The byte-order mark is how Excel knows UTF-8, and so Korean.
    frame.select(columns).sink_csv(file, include_bom=True, line_terminator="\r\n")


def _cells(column: pl.Expr, kind: pl.DataType) -> pl.Expr:
    if kind.is_nested():
        as_json = pl.struct(value=column).struct.json_encode().str.slice(len(json.dumps("value")) + 2).str.head(-1)
        return pl.when(column.is_not_null()).then(_as_text(as_json))
    if kind.is_float():  # "-inf" would be read as a formula
        return pl.when(column == float("-inf")).then(pl.lit("'-inf")).otherwise(column.cast(pl.String))
    return _as_text(column.cast(pl.String)) if kind in (pl.String, pl.Categorical, pl.Enum) else column


def _as_text(text: pl.Expr) -> pl.Expr:
    """An apostrophe keeps a spreadsheet from reading text as a formula."""
    return text.str.replace_all(_FORMULA, "${1}'${2}").str.replace(r"^(\s+)'", "'${1}")
