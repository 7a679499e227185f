"""Reads a spreadsheet as people save it, into numbered rows of text under known headings. It knows no game."""

from __future__ import annotations

import csv
import difflib
import io
import itertools
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import WorkbenchError, brief, listing
from workbench.files import read_at_most

MOST_BYTES = 5_000_000
MOST_LINES = 50_000
MOST_COLUMNS = 200
_MOST_UNPACKED = 30_000_000
_MOST_CELLS = 2_000_000
_HEADER_WITHIN = 30  # rows that are not blank
_SEPARATORS = ",;\t|"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u200e\u200f")) | {0xA0: " ", 0x202F: " ", 0x3000: " "}

Line = tuple[int, list[str]]  # a row's number in the spreadsheet, and its cells


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[tuple[int, dict[str, str]]]
    spills: dict[int, str]  # by row, the first cell past the last heading
    decimal_comma: bool = False  # whether it may come from a place that writes 1.000 for a thousand


@dataclass(frozen=True)
class Headings:
    """The columns sought. `known` maps each folded heading to its column."""

    known: Mapping[str, str]
    required: Sequence[str]

    def found_in(self, cells: Iterable[str]) -> set[str]:
        return {self.known[key] for key in map(folded, cells) if key in self.known}

    def header_of(self, lines: Sequence[Line]) -> tuple[int, int]:
        """How many columns the likeliest header names, and its place among the lines."""
        counts = [len(self.found_in(cells[:MOST_COLUMNS])) for _, cells in lines[:_HEADER_WITHIN]] or [0]
        return max(counts), counts.index(max(counts))


def tidy(text: str) -> str:
    """A cell as it looks: without stray spaces, invisible marks or a formula's wrapping, and with Hangul composed."""
    text = unicodedata.normalize("NFC", text).translate(_INVISIBLE).replace("\r\n", "\n").replace("\r", "\n").strip()
    return text[2:-1].strip() if re.fullmatch(r'="[^"]*"', text) else text


def folded(text: str) -> str:
    """What `Hand Size `, `hand_size` and `handSize` have in common."""
    return re.sub(r"[\s_\-.:*]+", "", unicodedata.normalize("NFKC", tidy(text[:200]))).casefold()


def read_sheet(path: Path, headings: Headings, tab: str) -> Sheet:
    """`tab` is the worksheet to prefer, where a workbook has several with these headings."""
    data = read_at_most(path, MOST_BYTES)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _from_workbook(path.name, data, headings, tab)
    return _from_text(path.name, _decoded(path.name, data), headings)


def arrange(name: str, lines: Sequence[Line], headings: Headings, *, decimal_comma: bool = False) -> Sheet:
    """Finds the header among lines that are not blank, and files the cells below it by column."""
    if not lines:
        raise WorkbenchError(f"{name} is empty. It needs a row of headings: {listing(headings.required)}.")
    _, place = headings.header_of(lines)
    number, header = lines[place]
    if len(header) > MOST_COLUMNS and any(map(str.strip, header[MOST_COLUMNS:])):
        raise WorkbenchError(f"{name} has too many columns: the limit is {MOST_COLUMNS}.")
    columns = _columns(f"{name}, row {number}" if number >= 0 else name, header[:MOST_COLUMNS], headings)
    rows, spills = [], {}
    for number, cells in lines[place + 1 :]:
        row = {column: tidy(cells[at]) if at < len(cells) else "" for column, at in columns.items()}
        repeats_header = len(row) > 1 and all(headings.known.get(folded(row[column])) == column for column in row)
        if any(row.values()) and not repeats_header:
            rows.append((number, row))
            if spill := next(filter(None, map(tidy, cells[len(header) :])), None):
                spills[number] = spill
    return Sheet(name, rows, spills, decimal_comma)


def _columns(where: str, header: list[str], headings: Headings) -> dict[str, int]:
    columns: dict[str, int] = {}
    others = {folded(cell): tidy(cell) for cell in header if folded(cell) not in headings.known and tidy(cell)}
    keys = list(map(folded, header))
    for at, key in enumerate(keys):
        column = headings.known.get(key)
        if column is None or (key != folded(column) and folded(column) in keys):
            continue  # an extra column, also when it has another heading for one that is there by its own name
        if columns.setdefault(column, at) != at:
            raise WorkbenchError(f"{where}: two columns are headed {column!r}. Rename or remove one.")
    problems = []
    for column in dict.fromkeys(headings.known.values()):
        if column not in columns:
            # An optional column with a misspelt heading must not pass for an extra one, and be read as blank.
            key = folded(column)
            near = difflib.get_close_matches(key, others, n=1, cutoff=0.75)
            near += [other for other, cell in others.items() if key in re.findall(r"[^\W_]+", cell.casefold())]
            if near:
                problems.append(f"There is no column {column!r}. If {brief(others[near[0]])} is meant, rename it.")
            elif column in headings.required:
                problems.append(f"There is no column {column!r}.")
    if problems or not columns:
        wanted = listing(dict.fromkeys(headings.known.values()), 40)
        given = ", ".join(brief(tidy(cell), 30) for cell in header[:12] if tidy(cell))
        raise WorkbenchError(" ".join([f"{where}:", *problems, f"The columns are {wanted}; the sheet has {given}."]))
    return columns


def _decoded(name: str, data: bytes) -> str:
    if data.startswith((b"\xff\xfe\0\0", b"\0\0\xfe\xff")):
        encodings = ["utf-32"]
    elif data.startswith((b"\xff\xfe", b"\xfe\xff")):
        encodings = ["utf-16"]
    elif data[:1000].count(0) > len(data[:1000]) / 20:
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    else:
        encodings = ["utf-8-sig", *_legacy_encoding(data)]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.rstrip("\x1a")
    raise WorkbenchError(f"{name} is not text in an encoding that can be told for sure. Save it as CSV UTF-8 or xlsx.")


def _legacy_encoding(data: bytes) -> Iterator[str]:
    """Korean or Western Windows. Some bytes are valid in both, but only rare syllables look like Western text."""
    pairs = re.findall(rb"[\x80-\xff].?", data[:200_000], re.DOTALL)
    everyday = sum(len(pair) == 2 and 0xA1 <= pair[0] <= 0xC8 and pair[1] >= 0xA1 for pair in pairs)
    if everyday >= 0.6 * len(pairs):
        yield "cp949"
    if not re.search(rb"[\x80-\xff]{4}", data) and not re.search(rb"[\xc2-\xc3][\x80-\xbf]", data):
        yield "cp1252"


def _from_text(name: str, text: str, headings: Headings) -> Sheet:
    separators = _SEPARATORS
    if declared := re.match(r'"?sep=([^\r\n"])"?[,;\t ]*(\r\n|\r|\n)', text, re.IGNORECASE):
        separators, text = declared[1], text[declared.end() :]  # Excel hides this line, so it has no number

    def columns_found(separator: str) -> int:
        try:
            return headings.header_of(list(itertools.islice(_lines(name, text, separator, False), _HEADER_WITHIN)))[0]
        except WorkbenchError:
            return 0

    separator = max(separators, key=lambda each: (columns_found(each), text[:2000].count(each)))
    return arrange(name, list(_lines(name, text, separator, True)), headings, decimal_comma=separator == ";")


def _lines(name: str, text: str, separator: str, strict: bool) -> Iterator[Line]:
    number = 0
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, cells in enumerate(rows, 1):
            if any(map(str.strip, cells)):
                if number > MOST_LINES:
                    raise WorkbenchError(f"{name} has too many rows: the limit is {MOST_LINES:,}.")
                yield number, cells
    except (csv.Error, ValueError):
        raise WorkbenchError(
            f'{name}, row {number + 1}: a cell is far too long, or a quotation mark (") is not closed where its cell '
            'ends. Inside a quoted cell, write "" for one.'
        ) from None


def _from_workbook(name: str, data: bytes, headings: Headings, tab: str) -> Sheet:
    import fastexcel

    data = _checked_workbook(name, data)
    tabs: dict[str, list[Line]] = {}
    try:
        book = fastexcel.read_excel(data)
        for title in book.sheet_names:
            cells = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string").to_polars()
            rows = enumerate(cells.fill_null("").iter_rows(), 1)
            tabs[title] = [(number, list(row)) for number, row in rows if any(map(str.strip, row))]
    except fastexcel.FastExcelError:
        raise _not_a_workbook(name) from None
    if not tabs:
        raise _not_a_workbook(name)
    found = {title: headings.header_of(lines) for title, lines in tabs.items()}
    fitting = [
        title
        for title, (count, place) in found.items()
        if count and headings.found_in(tabs[title][place][1]) >= set(headings.required)
    ]
    named = [title for title in tabs if folded(title) == folded(tab)]
    if len(fitting) > 1 and not named:
        raise WorkbenchError(f"{name} has several sheets of {tab}: {listing(fitting)}. Name the one to use {tab!r}.")
    title = (named or fitting or [max(found, key=lambda title: found[title][0])])[0]
    return arrange(f"{name}, sheet {title}" if len(tabs) > 1 else name, tabs[title], headings)


def _checked_workbook(name: str, data: bytes) -> bytes:
    """A copy in which a failed formula is its text, such as #REF!, where the reader would see an empty cell."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as book:
            wanted = [part for part in book.infolist() if part.filename.endswith((".xml", ".rels"))]
            if sum(part.file_size for part in wanted) > _MOST_UNPACKED:
                raise WorkbenchError(f"{name} is too large: the limit is {_MOST_UNPACKED:,} bytes unpacked.")
            parts = {part.filename: book.read(part) for part in wanted}
    except WorkbenchError:
        raise
    except Exception:  # a damaged zip raises errors of half a dozen families
        raise _not_a_workbook(name) from None
    if "xl/workbook.xml" not in parts:
        raise _not_a_workbook(name)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as book:
        for part, xml in parts.items():
            if "worksheets/" in part:
                _check_extent(name, xml)
                xml = re.sub(rb'(<(?:\w+:)?c\s[^<>]*?\bt=)"e"', rb'\1"str"', xml)
            book.writestr(part, xml)
    return copy.getvalue()


def _check_extent(name: str, xml: bytes) -> None:
    """The reader lays a sheet out whole, so one stray cell far away would fill the memory."""
    filled = re.findall(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>', xml)
    rows = max((int(row) for _, row in filled), default=0)
    letters = max((letters for letters, _ in filled), key=lambda letters: (len(letters), letters), default=b"")
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    if rows > MOST_LINES or columns > MOST_COLUMNS or rows * columns > _MOST_CELLS:
        raise WorkbenchError(
            f"{name} reaches row {rows:,} and column {letters.decode()}: the limit is {MOST_LINES:,} rows, "
            f"{MOST_COLUMNS} columns and {_MOST_CELLS:,} cells. Delete the stray cells."
        )


def _not_a_workbook(name: str) -> WorkbenchError:
    return WorkbenchError(f"{name} is damaged, locked with a password or in another format. Save it as xlsx or CSV.")
