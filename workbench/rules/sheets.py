"""Reads a spreadsheet as people save it, into numbered rows of text under known headings. It knows no game."""

from __future__ import annotations

import csv
import io
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from workbench.errors import WorkbenchError, brief, listing, notify, suggest
from workbench.files import decoded, read_at_most
from workbench.messages import _
from workbench.rules import workbooks
from workbench.rules.cells import MOST_COLUMNS, MOST_LINES, Cell, Line, Origin, cell_in_file, folded
from workbench.rules.headings import HEADER_WITHIN, Headings
from workbench.rules.stray_rows import Row, entries

MOST_BYTES = 100_000_000  # a workbook may hold pictures
MOST_TEXT_BYTES = 5_000_000
_SEPARATORS = ",;\t|"
_FAULTS = {
    Origin.UNSAVED_FORMULA: _(
        "The file holds no value for this formula. Open it in a spreadsheet, recalculate and save."
    ),
    Origin.MERGED_ACROSS: _("The cell is merged with the one to its left. Unmerge them, and give each its own value."),
}


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[tuple[int, dict[str, str]]]
    faults: Mapping[int, Mapping[str, str]] = field(default_factory=dict)  # by row and column, why a cell is unreadable
    spills: Mapping[int, str] = field(default_factory=dict)  # by row, the first cell past the last heading
    decimal_comma: bool = False  # whether it may come from a place that writes 1.000 for a thousand
    is_file: bool = False


class Found(NamedTuple):
    name: str
    lines: Sequence[Line]
    decimal_comma: bool = False


def read_sheet(
    path: Path, headings: Headings, *, subject: str = "", tab: str | None = None, encoding: str | None = None
) -> Sheet:
    name, lines, decimal_comma = find_lines(path, headings, subject=subject, tab=tab, encoding=encoding)
    return arrange(name, lines, headings, decimal_comma=decimal_comma, is_file=True)


def find_lines(path: Path, headings: Headings, *, subject: str, tab: str | None, encoding: str | None) -> Found:
    """Reads the `tab` given, or else one named after the `subject`, or else the one that fits the headings best."""
    data, name = read_at_most(path, MOST_BYTES), path.name
    if data.startswith(workbooks.SIGNATURES):
        tabs = workbooks.tabs_of(name, data)
        chosen = _choose(name, tabs, headings, subject) if tab is None else _named(name, tabs, tab)
        name = _("{name}, sheet {title}", name=name, title=chosen.title) if tabs[1:] else name
        return Found(name, chosen.lines(name))
    if len(data) > MOST_TEXT_BYTES:
        raise WorkbenchError(
            _(
                "{name} is too large: the limit is {most_text_bytes:,} bytes.",
                name=name,
                most_text_bytes=MOST_TEXT_BYTES,
            )
        )
    advice = _("save it as CSV UTF-8, or name its encoding, as in {call}(..., encoding='cp949')", call=headings.call)
    return _from_text(name, decoded(name, data, encoding, advice).rstrip("\x1a"), headings)


def arrange(
    name: str, lines: Sequence[Line], headings: Headings, *, decimal_comma: bool = False, is_file: bool = False
) -> Sheet:
    """Finds the header among lines that are not blank, and files the cells below it by column."""
    if not lines:
        raise WorkbenchError(
            _(
                "{name} is empty. It needs a row of headings: {required}.",
                name=name,
                required=listing(headings.required),
            )
        )
    header = headings.header_of(lines)
    if any(header.texts[MOST_COLUMNS:]):
        raise WorkbenchError(
            _("{name} has too many columns: the limit is {most_columns}.", name=name, most_columns=MOST_COLUMNS)
        )
    downwards = headings.named_by(
        [next((cell.text for cell in line.cells if cell.text), "") for line in lines[:MOST_COLUMNS]]
    )
    if is_file and len(downwards) > len(header.columns) == 1:
        raise WorkbenchError(
            _(
                "{name} has its headings down the side. They go along the top: copy the table, and paste it "
                "transposed.",
                name=name,
            )
        )
    where, texts = (
        _("{name}, row {number}", name=name, number=header.number) if is_file else name,
        header.texts[:MOST_COLUMNS],
    )
    places, body, rows = headings.places(where, texts), lines[header.end :], []
    headings.notify_of_unread(where, texts, places, body)
    for line in body:
        own = [cell.text for cell in line.cells]
        if len(places) > 1 and headings.named_by(own) >= places.keys():  # the header again, maybe in another order
            places = headings.places(_("{name}, row {number}", name=name, number=line.number), own)
        elif any(line.at(place).is_filled for place in places.values()):
            cells = {column: line.at(place) for column, place in places.items()}
            first = next((cell.text for cell in line.cells if cell.is_filled), "")
            rows.append(Row(line.number, cells, first, next(filter(None, own[len(header.texts) :]), ""), headings))
    rows = entries(name, rows, headings) if is_file else rows
    return Sheet(
        name,
        [(row.number, {column: cell.text for column, cell in row.cells.items()}) for row in rows],
        {row.number: faults for row in rows if (faults := _faults(row.cells))},
        {row.number: row.spill for row in rows if row.spill},
        decimal_comma,
        is_file,
    )


def _faults(cells: Mapping[str, Cell]) -> dict[str, str]:
    return {column: _FAULTS[cell.origin] for column, cell in cells.items() if cell.origin in _FAULTS}


def _named(name: str, tabs: Sequence[workbooks.Tab], title: str) -> workbooks.Tab:
    found = [tab for tab in tabs if tab.title == title] or [tab for tab in tabs if folded(tab.title) == folded(title)]
    if not found:
        raise WorkbenchError(
            _(
                "{name} has no sheet {title}. {advice}",
                name=name,
                title=brief(title),
                advice=suggest(title, [tab.title for tab in tabs]),
            )
        )
    return found[0]


class _Fit(NamedTuple):
    """How well a tab suits, with what weighs most first."""

    is_named: bool
    is_usable: bool
    is_shown: bool
    columns: int


def _fit(tab: workbooks.Tab, headings: Headings, subject: str) -> _Fit:
    header = headings.header_of(top := tab.top())
    found = header.columns if top[header.end :] else frozenset()
    is_named = folded(tab.title) == folded(subject) and (bool(header.columns) or not tab.grid)
    is_usable = bool(found) and found >= set(headings.required)
    return _Fit(is_named, is_usable, bool(found) and not tab.is_hidden, len(found))


def _choose(name: str, tabs: Sequence[workbooks.Tab], headings: Headings, subject: str) -> workbooks.Tab:
    if not tabs:
        raise WorkbenchError(f"{name} has no sheet of cells.")
    if len(tabs) == 1:
        return tabs[0]
    fits = {tab.title: _fit(tab, headings, subject) for tab in tabs}
    chosen = max(tabs, key=lambda tab: fits[tab.title])
    best, unseen = fits.pop(chosen.title), [tab for tab in tabs if not tab.grid]
    if best.is_named:
        return chosen
    if not best.is_usable:
        return [*unseen, chosen][0]  # whichever it is, reading it says what is wrong
    advice = f"Name the one to use {subject!r}, or give {headings.call}(..., tab={chosen.title!r})."
    if tied := [title for title, fit in fits.items() if fit == best]:
        raise WorkbenchError(f"{name} has several sheets of {subject}: {listing([chosen.title, *tied])}. {advice}")
    rivals = [
        title
        for title, fit in fits.items()
        if fit.columns > best.columns
        or (fit.is_shown and fit.columns > 1 and (fit.is_usable or fit.columns == best.columns))
    ]
    if rivals := rivals + [tab.title for tab in unseen if best.columns < len(headings.columns)]:
        notify(f"{name}: the sheet {chosen.title!r} was read, and not {listing(rivals)}. {advice}")
    return chosen


def _from_text(name: str, text: str, headings: Headings) -> Found:
    separators = _SEPARATORS
    if declared := re.match(r'"?sep=([^\r\n"])"?[,;\t ]*(\r\n|\r|\n)', text, re.IGNORECASE):
        separators, text = declared[1], text[declared.end() :]  # Excel hides this line, so it has no number

    def columns_found(separator: str) -> int:
        try:
            top = itertools.islice(_lines(name, text, separator, False), HEADER_WITHIN)
            return len(headings.header_of(list(top)).columns)
        except WorkbenchError:
            return 0

    separator = max(separators, key=lambda each: (columns_found(each), text[:2000].count(each)))
    return Found(name, list(_lines(name, text, separator, True)), decimal_comma=separator == ";")


def _lines(name: str, text: str, separator: str, strict: bool) -> Iterator[Line]:
    number = 0
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, cells in enumerate(rows, 1):
            if any(map(str.strip, cells)):
                if number > MOST_LINES:
                    raise WorkbenchError(
                        _("{name} has too many rows: the limit is {most_lines:,}.", name=name, most_lines=MOST_LINES)
                    )
                yield Line(number, list(map(cell_in_file, cells)))
    except (csv.Error, ValueError):
        raise WorkbenchError(
            _(
                '{name}, row {number}: a cell is far too long, or a quotation mark (") is not closed where its '
                'cell ends. Inside a quoted cell, write "" for one.',
                name=name,
                number=number + 1,
            )
        ) from None
