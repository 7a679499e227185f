"""Table parameters: cards, decks and the like, kept in a spreadsheet and changed like any other parameter."""

from __future__ import annotations

import functools
import inspect
import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, get_args, get_origin

from workbench.errors import RulesError, WorkbenchError, brief, notify, suggest
from workbench.interrupts import uninterrupted
from workbench.messages import _
from workbench.rules.cells import Cell, Line, folded, tidy
from workbench.rules.columns import Column, columns_of, is_nothing
from workbench.rules.headings import Headings
from workbench.rules.parameters import Parameter
from workbench.rules.records import Record, show

if TYPE_CHECKING:
    import polars as pl

    from workbench.rules.sheets import Sheet

MOST_ROWS = 5000
_MOST_SHOWN = 100
_NOT_IN_A_FILE = "{} (rows count from 0)"
Row = TypeVar("Row", bound=Record)


@dataclass(frozen=True)
class Mistake:
    """What is wrong in one cell, as a sentence. Given `word` and `known`, the nearest valid wording is added."""

    column: str
    problem: str
    _rest: KW_ONLY
    word: str | None = None
    known: Iterable[str] = field(default=(), compare=False)

    def __str__(self) -> str:
        return self.problem if self.word is None else f"{self.problem} {suggest(self.word, self.known)}"


class SheetError(WorkbenchError):
    """All the mistakes in a table. `cells` holds each one's row as the sheet numbers it, column and sentence."""

    parameter: str = ""
    cells: Sequence[tuple[int, str, str]] = ()


class _Rows(tuple[Any, ...]):
    """The rows as the rules get them, which remember where they came from."""

    parameter = ""
    source = "The table"
    numbers: Sequence[int] = ()


def check_rows(rows: Sequence[Row], mistakes: Callable[[Row], Iterable[Mistake]]) -> None:
    """For `Params.check`: refuses a table if `mistakes(row)` finds any, naming the file and row of each."""
    origin = rows if isinstance(rows, _Rows) else _Rows()
    numbered = zip(origin.numbers or range(len(rows)), rows, strict=True)
    _refuse(origin.parameter, origin.source, [(number, each) for number, row in numbered for each in mistakes(row)])


def _refuse(parameter: str, source: str, mistakes: list[tuple[int, Mistake]]) -> None:
    if not mistakes:
        return
    cells = [(number, mistake.column, str(mistake)) for number, mistake in mistakes[:_MOST_SHOWN]]
    lines = [
        _("row {number}, column {column}: {text}", number=number, column=column, text=text)
        for number, column, text in cells
    ]
    if len(mistakes) > len(cells):
        lines.append(_("and {count} more", count=len(mistakes) - len(cells)) + ".")
    heading = (
        f"{source}, "
        if len(lines) == 1
        else _("{source} has {count:,} mistakes:", source=source, count=len(mistakes)) + "\n  "
    )
    error = SheetError(heading + "\n  ".join(lines))
    error.parameter, error.cells = parameter, cells
    raise error


@dataclass(frozen=True, eq=False, repr=False)
class Table(Parameter):
    """Its value is a polars frame with just the row class's columns. `length` bounds the number of rows."""

    key: tuple[str, ...] = ()
    headings: Mapping[str, str | None] = field(default_factory=dict)
    tab: str | None = None
    encoding: str | None = None
    folder: Path = Path()

    @property  # type: ignore[misc]
    def default(self) -> Any:
        """Follows the file, so that loading the rules again after an edit to their sheet uses the edit."""
        source, last = vars(self)["_source"], vars(self).get("_last")
        if self.type is int:  # not yet declared
            return source
        stamp = None
        if isinstance(source, str | os.PathLike):
            source = self.folder / Path(source).expanduser()
            if source.is_file():
                stamp = source.stat().st_mtime_ns, source.stat().st_size
        if last is None or (stamp and stamp != last[0]):
            last = vars(self)["_last"] = stamp, self.clean(replace(self, default=source, type=int))
        return last[1]

    @default.setter
    def default(self, source: Any) -> None:
        vars(self)["_source"] = source

    @functools.cached_property
    def columns(self) -> tuple[Column, ...]:
        return columns_of(self.type)

    def declared(self, name: str, annotation: Any) -> Self:
        row = get_args(annotation)[0] if get_origin(annotation) is tuple else self.type
        if not (isinstance(row, type) and issubclass(row, Record) and row._names):
            raise RulesError(f"Declare the table as `{name}: tuple[Row, ...] = sheet(...)`, where Row is a Record.")
        _check_columns(name, row, [*self.key, *self.headings.values()], RulesError)
        return replace(self, default=vars(self)["_source"], name=name, type=row)

    def clean(self, value: Any) -> pl.DataFrame:
        with uninterrupted():
            import polars as pl

        # Only frames that never leave the package carry their rows: `game.params` hands out copies.
        if isinstance(value, pl.DataFrame) and getattr(value, "_cleaned_by", None) is self:
            return value
        rows = self._rows(self._sheet(value))
        cells = {column.name: [column.stored(getattr(row, column.name)) for row in rows] for column in self.columns}
        frame = pl.DataFrame(cells, schema={column.name: column.type for column in self.columns})
        vars(frame).update(_cleaned_by=self, _rows=rows)
        return frame

    def for_rules(self, value: Any) -> tuple[Any, ...]:
        rows: _Rows = vars(self.clean(value))["_rows"]
        return rows

    def row_numbers(self, value: Any) -> Sequence[int]:
        """The numbers by which mistakes name the rows."""
        rows: _Rows = vars(self.clean(value))["_rows"]
        return rows.numbers

    def same(self, one: Any, other: Any) -> bool:
        return one is other or bool(one.equals(other))

    def from_text(self, text: str) -> pl.DataFrame:
        return self.clean(text.strip().strip("'\""))

    def _sheet(self, value: Any) -> Sheet:
        import polars as pl

        from workbench.rules.sheets import Sheet, arrange, read_sheet  # a game with no sheet starts sooner without

        if isinstance(value, Sheet):
            return value
        options = value if isinstance(value, Table) else Table(value)
        value, headings = vars(options)["_source"], self._headings(options.headings)
        if isinstance(value, str | os.PathLike):
            path = Path(value).expanduser()
            return read_sheet(path, headings, subject=self.name, tab=options.tab, encoding=options.encoding)
        if isinstance(value, pl.DataFrame | pl.LazyFrame):
            value = value.head(MOST_ROWS + 1).lazy().collect()
            header, rows = value.columns, value.rows()
        elif isinstance(value, list | tuple) and all(isinstance(row, Mapping | Record) for row in value):
            given = [row if isinstance(row, Mapping) else vars(row) for row in value[: MOST_ROWS + 1]]
            header = list(dict.fromkeys(name for row in given for name in row)) or list(self.type._names)
            rows = [tuple(map(row.get, header)) for row in given]
        else:
            raise self._refusal(value, "the path of a CSV file or a workbook, a polars frame, or a list of dicts")
        lines = [
            Line(number, [Cell(tidy(_as_text(it))) for it in row]) for number, row in enumerate([header, *rows], -1)
        ]
        return arrange(_NOT_IN_A_FILE.format(self.name), lines, headings)

    def _headings(self, more: Mapping[str, str | None]) -> Headings:
        _check_columns(self.name, self.type, more.values(), WorkbenchError)
        names = [*((name, name) for name in self.type._names), *self.headings.items(), *more.items()]
        known = {folded(heading): column for heading, column in names}
        texts = [column for column in self.columns if column.type is str and not column.choices]
        label = min(texts, key=lambda column: not column.required, default=None)
        required = [column.name for column in self.columns if column.required]
        return Headings(list(self.type._names), known, required, label.name if label else None)

    def _rows(self, sheet: Sheet) -> _Rows:
        assert self.length is not None
        fewest, most = self.length
        if not fewest <= len(sheet.rows) <= most:
            amount = "many" if len(sheet.rows) > most else "few"
            raise WorkbenchError(f"{sheet.name} has too {amount} rows: {self.name} takes {fewest} to {most:,}.")
        records, mistakes = [], []
        first_with: dict[tuple[Any, ...], int] = {}
        for number, cells in self._spelt_out(sheet) if sheet.is_file else sheet.rows:
            values, found = self._values(cells, sheet.faults.get(number, {}), sheet.decimal_comma)
            if number in sheet.spills:
                advice = _("Put a text that holds the separator in quotation marks, or give the column a heading.")
                found = [
                    Mistake(
                        list(cells)[-1],
                        _(
                            "{spills} is past the last column. {advice}",
                            spills=brief(sheet.spills[number]),
                            advice=advice,
                        ),
                    )
                ]
            else:
                values = self._without_refused_dashes(values)
                found += self._own_mistakes(values)
            if self.key and all(column in values for column in self.key):
                key = tuple(show(values[column]).casefold() for column in self.key)
                if (first := first_with.setdefault(key, number)) != number:
                    words = " with ".join(brief(cells.get(column, "")) for column in self.key)
                    found.append(
                        Mistake(
                            self.key[-1],
                            _("{words} is in row {first} already. Change or remove one.", words=words, first=first),
                        )
                    )
            mistakes += [(number, mistake) for mistake in found]
            if not found:
                records.append(self.type(**values))
        _refuse(self.name, sheet.name, mistakes)
        rows = _Rows(records)
        rows.parameter, rows.source, rows.numbers = self.name, sheet.name, [number for number, _ in sheet.rows]
        return rows

    def _spelt_out(self, sheet: Sheet) -> list[tuple[int, dict[str, str]]]:
        """A file's rows, with what people abbreviate written plainly."""
        plain = {}
        for column in self.columns:
            texts = [(number, cells.get(column.name, "")) for number, cells in sheet.rows]
            plain[column.name] = column.shorthand({text for _, text in texts})
            doubts = (
                _("row {number}, column {name}: {it}", number=number, name=column.name, it=it)
                for number, text in texts
                if (it := column.doubt(text))
            )
            if doubt := next(doubts, None):
                notify(f"{sheet.name}, {doubt}")
            if column.looks_grouped([text for _, text in texts]):
                notify(
                    f"{sheet.name}, column {column.name}: the empty cells were read as the default. If they were "
                    "merged, or stand for the value above them, fill them in."
                )
        return [(number, {it: plain[it].get(text, text) for it, text in cells.items()}) for number, cells in sheet.rows]

    def _values(
        self, cells: Mapping[str, str], faults: Mapping[str, str], decimal_comma: bool
    ) -> tuple[dict[str, Any], list[Mistake]]:
        values, mistakes = {}, [Mistake(*fault) for fault in faults.items()]
        for column in (column for column in self.columns if column.name not in faults):
            try:
                values[column.name] = column.read(cells.get(column.name, ""), decimal_comma)
            except WorkbenchError as error:
                mistakes.append(Mistake(column.name, str(error)))
        return values, mistakes

    def _without_refused_dashes(self, values: dict[str, Any]) -> dict[str, Any]:
        """In a column of free text a dash is a text, unless the row class will not have it as one."""
        texts = (column for column in self.columns if column.type is str and not (column.required or column.choices))
        dashes = {column.name: column.default for column in texts if is_nothing(values.get(column.name) or "")}
        refused = {mistake.column for mistake in self._own_mistakes(values)} if dashes else set()
        return values | {column: dashes[column] for column in refused & dashes.keys()}

    def _own_mistakes(self, values: dict[str, Any]) -> list[Mistake]:
        """What the row class finds. Beside unreadable cells, only what is wrong whatever those turn out to be."""
        if not callable(getattr(self.type, "mistakes", None)):
            return []
        unread = {column.name: column.stand_ins for column in self.columns if column.name not in values}
        guesses = itertools.islice(itertools.product(*unread.values()), 24)
        try:
            first, *others = (self._ask({**values, **dict(zip(unread, guess, strict=True))}) for guess in guesses)
        except RulesError:
            if unread:
                return []
            raise
        return [each for each in first if each.column not in unread and all(each in other for other in others)]

    def _ask(self, values: dict[str, Any]) -> list[Mistake]:
        try:
            found = list(self.type(**values).mistakes() or ())
        except Exception as error:
            raise RulesError(f"{self.type.__name__}.mistakes failed on {brief(values, 200)}: {error!r}") from error
        if not all(isinstance(each, Mistake) for each in found):
            raise RulesError(f"{self.type.__name__}.mistakes must yield Mistake(column, problem).")
        return found


def _check_columns(name: str, row: type[Record], columns: Iterable[str | None], error: type[WorkbenchError]) -> None:
    for column in columns:
        if column is not None and column not in row._names:
            raise error(
                _(
                    "The table {name} has no column {column}. {advice}",
                    name=name,
                    column=brief(column),
                    advice=suggest(column, row._names),
                )
            )


def _as_text(value: object) -> str:
    if value is None or (isinstance(value, float) and value != value):
        return ""
    return brief(value) if isinstance(value, int) and abs(value) > 1e30 else show(value)


def sheet(
    default: Any,
    doc: str = "",
    *,
    key: str | Iterable[str] = (),
    headings: Mapping[str, str | None] | None = None,
    tab: str | None = None,
    encoding: str | None = None,
    length: tuple[int, int] = (1, MOST_ROWS),
    group: str = "",
) -> Any:
    """Declare a table inside `Params`, as in `cards: tuple[Card, ...] = sheet("cards.csv")`.

    `default` is a file beside the rules, or rows. The columns are the fields of the row class. No two rows may agree
    on the `key` columns; `length` bounds the number of rows. `headings` maps other headings to columns, or to None for
    one to pass over. `tab` names a workbook's sheet, and `encoding` that of a CSV file that is not Unicode.

    It is also a value that says how to read a file: `wb.load(Game, cards=sheet("new.csv", encoding="cp949"))`.
    """
    if not isinstance(headings or {}, Mapping) or not all(isinstance(heading, str) for heading in headings or {}):
        raise WorkbenchError(f"headings takes a dict such as {{'Qty': 'count'}}, not {brief(headings)}.")
    for option, text in {"tab": tab, "encoding": encoding}.items():
        if not isinstance(text, str | None):
            raise WorkbenchError(f"{option} takes a name, not {brief(text)}.")
    frame = inspect.currentframe()
    declared_in = frame and frame.f_back and frame.f_back.f_globals.get("__file__")
    return Table(
        default,
        doc=doc,
        length=(length[0], min(length[1], MOST_ROWS)),
        group=group,
        key=(key,) if isinstance(key, str) else tuple(key),
        headings=dict(headings or {}),
        tab=tab,
        encoding=encoding,
        folder=Path(declared_in).parent if declared_in else Path.cwd(),
    )
