"""Tells a sheet's entries from the other rows that people keep among them: totals, banners, notes and spare rows.

A row is left out in silence only if it cannot be an entry, or is a total that adds up. Any doubt gets a notice.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.errors import brief, notify
from workbench.messages import _
from workbench.rules.cells import FORMULA_ERROR, Cell, Origin
from workbench.rules.headings import Headings

_TOTAL = re.compile(
    r"\W*((grand |sub[ -]?|deck |cards? )?totals?( (cards?|count|copies|cost|in deck))?|sum|average|avg"
    r"|summe|gesamt|totale|totaal|somme|suma|合計|合计|総計|总计|小計"
    r"|(전체|총|카드)? ?합 ?계?|[총소] ?계|계|전체|평균|총 ?(장수|매수|수량|개수|카드 ?수?|\d+ ?[장개종]))"
    r"([\s:(]+[\d,.]+ ?(cards|장|개|종)?)?\W*",
    re.IGNORECASE,
)
_TOTAL_OF = re.compile(r"\b((sub)?totals?|sum|average|avg|gesamt)\b|[합소총]계|평균|^총 |[合小総][計计]", re.IGNORECASE)
_NOTE = re.compile(r"#+ |//|※|```")
_MOST_TOTALS = 200  # that are added up, so that a sheet of nothing else is still quick


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, Cell]  # in the columns that are read
    first: str  # the text with which it starts, in any column
    spill: str  # the first cell past the last heading
    headings: Headings

    @cached_property
    def filled(self) -> dict[str, Cell]:
        return {column: cell for column, cell in self.cells.items() if cell.is_filled}

    @cached_property
    def numbers(self) -> dict[str, float]:
        return {column: number for column, cell in self.cells.items() if (number := cell.number) is not None}

    @property
    def label(self) -> Cell | None:
        return self.cells.get(self.headings.label or "")

    @cached_property
    def is_nameless(self) -> bool:
        """A formula that copies a name from an empty cell shows 0."""
        if self.label and self.label.origin is Origin.FORMULA and all(map(_shows_nothing, self.cells.values())):
            return True
        needed = [self.label] if self.label else [self.cells[column] for column in self.headings.required]
        return any(not (cell.text or cell.is_filled) for cell in needed)

    @cached_property
    def title(self) -> str:
        return self.label.text if self.label and re.match(r"\D", self.label.text) else self.first

    @cached_property
    def says_total(self) -> bool:
        return says_total(self.title)

    @cached_property
    def mentions_total(self) -> bool:
        """As "Units total" does, but also a card called "Total Eclipse"."""
        return bool(_TOTAL_OF.search(self.title[:60]))

    def has(self, origin: Origin) -> bool:
        return any(cell.origin is origin for cell in self.cells.values())


def says_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text[:60]))


def entries(name: str, rows: Sequence[Row], headings: Headings) -> list[Row]:
    needs_name = headings.label is None or headings.label in headings.required
    rows = [row for row in rows if not _is_aside(row) and not _is_idle(row, needs_name)]
    rows = _without_spare_rows(rows) if needs_name else rows
    if rows and _describes_columns(rows[0], rows[1:20]):
        notify(
            _(
                "{name}, row {number} has words over columns of numbers, and was left out as more headings.",
                name=name,
                number=rows[0].number,
            )
        )
        rows = rows[1:]
    rows = _without_totals(name, _without_leading_total(name, rows))
    _notify_of_second_table(name, rows)
    _notify_of_lone_cells(name, rows)
    for row in rows:
        if row.label and row.label.origin is Origin.MERGED_DOWN and row.filled.keys().isdisjoint(headings.required):
            notify(f"{name}, row {row.number}: its {headings.label} is merged with the row above. Both rows are read.")
            break
    return rows


def _shows_nothing(cell: Cell) -> bool:
    """As a formula or a tick box does in a row that is not in use."""
    return cell.text.lower() in ("", "false", "-") or cell.number == 0 or bool(FORMULA_ERROR.fullmatch(cell.text))


def _is_aside(row: Row) -> bool:
    """A banner that is merged across the columns, or a line marked as a note."""
    is_banner = row.has(Origin.MERGED_ACROSS) and not row.has(Origin.MERGED_DOWN)
    return len(row.filled) == 1 < len(row.cells) and (is_banner or bool(_NOTE.match(row.first)))


def _is_idle(row: Row, needs_name: bool) -> bool:
    """Only formulas, with nothing to work on."""
    formulas = all(cell.is_formula and (needs_name or _shows_nothing(cell)) for cell in row.filled.values())
    return formulas and row.is_nameless


def _without_spare_rows(rows: list[Row]) -> list[Row]:
    """CSV keeps no formulas, so those filled down show at the end as nameless rows of zeros, or all alike."""
    end = len(rows)
    while end and (rows[end - 1].is_nameless or rows[end - 1].says_total):
        end -= 1
    spare = [row for row in rows[end:] if not row.says_total]
    if not spare or not end:
        return rows
    serial = {it for it in rows[0].numbers if all(row.numbers.get(it) == at for at, row in enumerate(rows[:end], 1))}
    contents = [
        tuple(
            cell
            for it, cell in row.filled.items()
            if not (cell.is_formula or _shows_nothing(cell) or (end > 2 and it in serial))
        )
        for row in spare
    ]
    are_alike = len(spare) > 2 and len(set(contents)) == 1
    unused = {row.number for row, content in zip(spare, contents, strict=True) if are_alike or not content}
    return [row for row in rows if row.number not in unused]


def _describes_columns(row: Row, below: Sequence[Row]) -> bool:
    """Such as units, types, or the headings in another language. One word alone is more likely a slip."""
    numeric = [column for column in row.filled if below and all(column in other.numbers for other in below)]
    words = [row.cells[column].text for column in numeric]
    return len(words) > 1 and all(
        re.fullmatch(r"\D*[^\W\d]{2}\D*", it) and it.lower() not in ("none", "없음") for it in words
    )


def _without_leading_total(name: str, rows: list[Row]) -> list[Row]:
    """Some keep it under the headings, where it stays in sight."""
    if len(rows) < 3 or not (rows[0].says_total or rows[0].mentions_total or rows[0].is_nameless):
        return rows
    if not _sums_in(rows[0], rows[1:]):
        return rows
    if not (rows[0].says_total or rows[0].is_nameless):
        notify(f"{name}, row {rows[0].number}: {brief(rows[0].title)} adds up the rows below it, and was left out.")
    return rows[1:]


def _without_totals(name: str, rows: Sequence[Row]) -> list[Row]:
    kept: list[Row] = []
    section, tried = 0, 0  # where the rows since the last total begin, and how many were added up
    last = max((at for at, row in enumerate(rows) if not row.says_total), default=0)
    for at, row in enumerate(rows):
        is_suspect = row.says_total or row.mentions_total or (at == last and len(kept) > 1)
        if not kept or not is_suspect or (tried := tried + 1) > _MOST_TOTALS:
            kept.append(row)
            continue
        sums = max(_sums_in(row, kept), _sums_in(row, kept[section:]))
        has_gap = any(not cell.text and all(it.cells[key].text for it in kept) for key, cell in row.cells.items())
        is_computed = any(cell.is_formula and not kept[-1].cells[key].is_formula for key, cell in row.cells.items())
        if row.says_total:
            is_sure = row.is_nameless or (sums + has_gap + is_computed > 1 and sums > 0)
            is_likely = bool(sums) or (at > last and (has_gap or is_computed))
            is_possible = at > last or has_gap or is_computed
        elif row.mentions_total:
            is_sure, is_likely = False, bool(sums) and sums + has_gap + is_computed > 1
            is_possible = bool(sums) or is_computed or (has_gap and len(row.filled) <= 2)
        else:
            is_sure, is_likely = bool(sums) and row.is_nameless and len(kept) > 2, bool(sums) and is_computed
            is_possible = bool(sums) and sums + has_gap > 1
        where = f"{name}, row {row.number}: {brief(row.title)}"
        if is_sure or is_likely:
            section = len(kept)
            if not is_sure:
                notify(
                    _(
                        "{where} looks like a row of totals, and was left out. If it is none, move it to the top.",
                        where=where,
                    )
                )
        else:
            kept.append(row)
            if is_possible:
                notify(
                    _(
                        "{where} was read like any other row. If it holds totals, delete it or move it to another tab.",
                        where=where,
                    )
                )
    return kept


def _sums_in(row: Row, above: Sequence[Row]) -> int:
    """How many numbers the row has, if each one is the sum or the count of those above it. Otherwise 0."""
    numbers = {column: number for column, number in row.numbers.items() if number}
    for column, number in numbers.items():
        total = sum(other.numbers.get(column, 0) for other in above)
        if abs(total - number) > 1e-6 and (total or number != len(above)):
            return 0
    return len(numbers)


def _notify_of_second_table(name: str, rows: Sequence[Row]) -> None:
    """Labels with a value each, under a blank row, are often the statistics of the fuller rows above."""
    start = len(rows)
    while start and len(rows[start - 1].filled) <= 2:
        start -= 1
    below = rows[start:]
    is_apart = start > 1 and bool(below) and below[0].number > rows[start - 1].number + 1
    if is_apart and any(row.numbers for row in below) and all(len(row.filled) > 2 for row in rows[:start]):
        notify(
            f"{name}, row {below[0].number}: {brief(below[0].first)} and all below it were read like any other row. "
            "If they are totals or another table, move them to another tab. If not, delete the blank row above them."
        )


def _notify_of_lone_cells(name: str, rows: Sequence[Row]) -> None:
    """One text alone, in a table whose other rows all fill two columns, is often the title of a section."""
    lone = {
        row.number: row for row in rows if len(row.filled) == 1 and not (row.numbers or row.has(Origin.MERGED_DOWN))
    }
    others = [row for row in rows if row.number not in lone]
    always = [column for column in others[0].cells if all(row.cells[column].text for row in others)] if others else []
    if lone and len(always) > 1:
        which = ", ".join(f"{number} ({brief(row.first, 30)})" for number, row in [*lone.items()][:6])
        notify(
            _(
                "{name}, row {which}: one cell is filled and the rest are empty. If that is the title of a "
                "section or a note, start it with '# ' to have it left out. If not, fill in another cell.",
                name=name,
                which=which,
            )
        )
