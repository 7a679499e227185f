"""The tabs of an xlsx, ods or xls workbook, as lines of cells.

The library that reads xlsx and ods gives values alone, so formulas and merged cells are looked up in the file's XML.
"""

from __future__ import annotations

import contextlib
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from xml.etree import ElementTree

from workbench.errors import WorkbenchError
from workbench.interrupts import uninterrupted
from workbench.messages import _
from workbench.rules.cells import (
    FORMULA_ERROR,
    MOST_COLUMNS,
    MOST_LINES,
    Cell,
    Line,
    Origin,
    cell_in_file,
    column_letters,
)

_ZIP, _OLDER_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SIGNATURES = (_ZIP, _OLDER_EXCEL)
_MOST_UNPACKED = 50_000_000  # for one tab, and for all that is not a tab
_MOST_CELLS = 2_000_000
_MOST_LAID_OUT = 5_000_000  # a tab is laid out whole, so one stray cell far away would fill the memory
_TOP_ROWS = 200

_XLSX_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>(\s*<(?:\w+:)?f\b)?')
_XLSX_VALUE = re.compile(rb"[^<]*(?:</(?:\w+:)?f>\s*)?<(?:\w+:)?(?:is>|v\b[^<>]*>[^<])")  # from inside a formula
_XLSX_MERGE = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="([A-Z]{1,3})(\d{1,9}):([A-Z]{1,3})(\d{1,9})"')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
_TABLE, _OFFICE, _TEXT = (_ODS % space for space in ("table", "office", "text"))

Place = tuple[int, int]  # row and column, from 0


@dataclass
class _Grid:
    texts: dict[Place, str] = field(default_factory=dict)
    formulas: dict[Place, bool] = field(default_factory=dict)  # whether its value is saved
    merges: list[tuple[range, range]] = field(default_factory=list)


@dataclass(frozen=True)
class Tab:
    title: str
    is_hidden: bool
    rows: int
    columns: int
    grid: Callable[[int], _Grid] | None  # of so many rows; None if it is too large to look at

    def top(self) -> list[Line]:
        """Enough to find the headings in."""
        return _lines(self.grid(_TOP_ROWS), _TOP_ROWS) if self.grid else []

    def lines(self, name: str) -> list[Line]:
        rows, columns = self.rows, self.columns
        if not self.grid or rows > MOST_LINES or columns > MOST_COLUMNS or rows * columns > _MOST_CELLS:
            raise _too_large(name, rows, columns)
        return _lines(self.grid(MOST_LINES), rows)


def tabs_of(name: str, data: bytes) -> list[Tab]:
    with _reading(name):
        if data.startswith(_OLDER_EXCEL):
            return list(_xls_tabs(data))
        with zipfile.ZipFile(io.BytesIO(data)) as book:
            if any(part.endswith(".iwa") for part in book.namelist()):
                raise WorkbenchError(
                    _("{name} is in Numbers' own format. Use File > Export To > Excel or CSV.", name=name)
                )
            return list(_ods_tabs(name, data, book) if "content.xml" in book.namelist() else _xlsx_tabs(name, book))


@contextlib.contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except WorkbenchError:
        raise
    except Exception:  # a damaged file raises errors of a dozen families
        problem = "is damaged, locked with a password or in another format"
        raise WorkbenchError(f"{name} {problem}. Save it as xlsx or CSV.") from None


def _too_large(name: str, rows: int, columns: int) -> WorkbenchError:
    reach = f"reaches row {rows:,} and column {column_letters(columns - 1)}" if rows else "is too large"
    return WorkbenchError(
        f"{name} {reach}: the limit is {MOST_LINES:,} rows, {MOST_COLUMNS} columns and {_MOST_CELLS:,} cells. "
        "Delete the stray cells."
    )


def _lines(grid: _Grid, height: int) -> list[Line]:
    cells = {place: cell_in_file(text) for place, text in grid.texts.items()}
    for place, is_saved in grid.formulas.items():
        cells[place] = (
            Cell(cells.get(place, Cell()).text, Origin.FORMULA) if is_saved else Cell("", Origin.UNSAVED_FORMULA)
        )
    filled = {row for (row, _), cell in cells.items() if cell.is_filled and row < height}
    for rows, columns in grid.merges:
        first = cells.get((rows[0], columns[0]), Cell())
        below = first if first.origin is Origin.UNSAVED_FORMULA else Cell(first.text, Origin.MERGED_DOWN)
        for row in filled.intersection(rows[:height]) if first.is_filled else ():
            cells |= {(row, column): Cell("", Origin.MERGED_ACROSS) for column in columns[1:MOST_COLUMNS]}
            cells[row, columns[0]] = first if row == rows[0] else below
    width = min(MOST_COLUMNS, 1 + max((column for _, column in cells), default=0))
    return [Line(row + 1, [cells.get((row, column), Cell()) for column in range(width)]) for row in sorted(filled)]


def _texts(name: str, data: bytes, title: str, height: int) -> dict[Place, str]:
    with uninterrupted():
        import fastexcel

    with _reading(name):
        tab = fastexcel.read_excel(data).load_sheet(title, header_row=None, skip_rows=0, n_rows=height, dtypes="string")
        columns = zip(tab.selected_columns, tab.to_polars(), strict=True)
        return {(row, it.absolute_index): text for it, texts in columns for row, text in enumerate(texts) if text}


def _check_unpacked(name: str, parts: Iterable[zipfile.ZipInfo]) -> None:
    if sum(part.file_size for part in parts) > _MOST_UNPACKED:
        raise WorkbenchError(f"{name} is too large: the limit is {_MOST_UNPACKED:,} bytes of text, unpacked.")


def _xlsx_tabs(name: str, book: zipfile.ZipFile) -> Iterator[Tab]:
    parts = [it for it in book.infolist() if it.filename.endswith((".xml", ".rels"))]
    parts = [it for it in parts if PurePosixPath(it.filename).parent.name in ("", "_rels", "xl")]
    _check_unpacked(name, parts)
    shared = {part.filename: book.read(part) for part in parts}
    links = {it.get("Id"): it.get("Target", "") for it in ElementTree.fromstring(shared["xl/_rels/workbook.xml.rels"])}
    for entry in ElementTree.fromstring(shared["xl/workbook.xml"]).iterfind(".//{*}sheet"):
        link = links[next(value for key, value in entry.items() if key.endswith("}id"))]
        part = book.getinfo(link[1:] if link.startswith("/") else f"xl/{link}")
        if "chartsheets/" in part.filename:
            continue
        xml = book.read(part) if part.file_size <= _MOST_UNPACKED else b""
        places = _XLSX_CELL.findall(xml)
        rows = max((int(row) for _, row, _ in places), default=0)
        columns = 1 + max(map(_column_at, {letters for letters, _, _ in places}), default=0)
        title, is_hidden = entry.attrib["name"], entry.get("state", "visible") != "visible"
        grid = partial(_xlsx_grid, name, title, shared, part.filename, xml)
        yield Tab(title, is_hidden, rows, columns, grid if xml and rows * columns <= _MOST_LAID_OUT else None)


def _xlsx_grid(name: str, title: str, shared: dict[str, bytes], part: str, xml: bytes, height: int) -> _Grid:
    copy = io.BytesIO()  # in which a failed formula is its text, such as #REF!, where the reader would see nothing
    with zipfile.ZipFile(copy, "w") as book:
        for each, content in {**shared, part: re.sub(rb'(<(?:\w+:)?c\s[^<>]*?\bt=)"e"', rb'\1"str"', xml)}.items():
            book.writestr(each, content)
    grid = _Grid(_texts(name, copy.getvalue(), title, height))
    for cell in _XLSX_CELL.finditer(xml):
        if cell[3] and int(cell[2]) <= height:
            is_saved = b't="str"' in cell[0] or bool(_XLSX_VALUE.match(xml, cell.end()))
            grid.formulas[int(cell[2]) - 1, _column_at(cell[1])] = is_saved
    # A script that writes formulas may put 0 for every value, and ask the spreadsheet to work them out.
    if b'fullCalcOnLoad="1"' in shared["xl/workbook.xml"] and set(map(grid.texts.get, grid.formulas)) == {"0"}:
        grid.formulas = dict.fromkeys(grid.formulas, False)
    for left, top, right, bottom in _XLSX_MERGE.findall(xml):
        rows, columns = range(int(top) - 1, int(bottom)), range(_column_at(left), _column_at(right) + 1)
        grid.merges += [(rows, columns)] if rows and columns else []
    return grid


def _column_at(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _ods_tabs(name: str, data: bytes, book: zipfile.ZipFile) -> Iterator[Tab]:
    _check_unpacked(name, [book.getinfo("content.xml")])
    content = ElementTree.fromstring(book.read("content.xml"))
    styles = content.iterfind(f".//{{*}}table-properties[@{_TABLE}display='false']/..")
    hidden = {style.get(_ODS % "style" + "name") for style in styles}
    for table in content.iterfind(f".//{_OFFICE}spreadsheet/{_TABLE}table"):
        title, cells = table.attrib[f"{_TABLE}name"], list(_ods_cells(table))
        rows = max((rows.stop for rows, _, _ in cells), default=0)
        columns = max((columns.stop for _, columns, _ in cells), default=0)
        if rows * columns > _MOST_LAID_OUT:  # the reader lays out every tab of this kind of file
            raise _too_large(f"{name}, sheet {title}", rows, columns)
        grid = partial(_ods_grid, name, data, title, cells)
        yield Tab(title, table.get(f"{_TABLE}style-name", "") in hidden, rows, columns, grid)


def _ods_cells(table: ElementTree.Element) -> Iterator[tuple[range, range, ElementTree.Element]]:
    """Each cell that is not empty, with the rows and columns over which it is repeated."""
    rows = range(0)
    for row in table.iter(f"{_TABLE}table-row"):
        rows, columns = range(rows.stop, rows.stop + int(row.get(f"{_TABLE}number-rows-repeated", 1))), range(0)
        for cell in row:
            columns = range(columns.stop, columns.stop + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
            if len(cell) or cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula"):
                yield rows, columns, cell


def _ods_grid(
    name: str, data: bytes, title: str, cells: Sequence[tuple[range, range, ElementTree.Element]], height: int
) -> _Grid:
    grid = _Grid(_texts(name, data, title, height))
    for rows, columns, cell in cells:
        shown = [*map("".join, (paragraph.itertext() for paragraph in cell.iterfind(f"{_TEXT}p")))]
        for place in ((row, column) for row in rows[:height] for column in columns):
            if cell.get(f"{_TABLE}formula"):
                grid.formulas[place] = bool(shown) or f"{_OFFICE}value-type" in cell.attrib
            if shown and FORMULA_ERROR.fullmatch(shown[0]):  # the reader gives nothing for it, or 0
                grid.texts[place] = shown[0]
        down, across = (int(cell.get(f"{_TABLE}number-{axis}-spanned", 1)) for axis in ("rows", "columns"))
        if down * across > 1:
            grid.merges.append((range(rows.start, rows.start + down), range(columns.start, columns.start + across)))
    return grid


def _xls_tabs(data: bytes) -> Iterator[Tab]:
    """The other library does not tell this format's merged cells, nor its failed formulas from empty cells."""
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())

    def text_of(cell: xlrd.sheet.Cell) -> str:
        match cell.ctype:
            case xlrd.XL_CELL_NUMBER:
                return f"{cell.value:.9f}".rstrip("0").rstrip(".")
            case xlrd.XL_CELL_BOOLEAN:
                return "true" if cell.value else "false"
            case xlrd.XL_CELL_DATE if 0 <= cell.value < 10**6:
                return str(xlrd.xldate_as_datetime(cell.value, book.datemode))
            case xlrd.XL_CELL_ERROR:
                return str(xlrd.error_text_from_code.get(cell.value, "#ERROR!"))
        return str(cell.value)

    def grid(tab: xlrd.sheet.Sheet, places: list[Place], height: int) -> _Grid:
        merges = [(range(top, bottom), range(left, right)) for top, bottom, left, right in tab.merged_cells]
        return _Grid({place: text_of(tab.cell(*place)) for place in places if place[0] < height}, merges=merges)

    for tab in book.sheets():
        places = [(row, at) for row in range(tab.nrows) for at, value in enumerate(tab.row_values(row)) if value != ""]
        rows, columns = (1 + max((place[axis] for place in places), default=0) for axis in (0, 1))
        yield Tab(tab.name, bool(tab.visibility), rows, columns, partial(grid, tab, places))
