"""Finds a sheet's headings, and which column each one stands for."""

from __future__ import annotations

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.errors import WorkbenchError, brief, listing, notify
from workbench.messages import _
from workbench.rules.cells import MOST_COLUMNS, Line, Origin, column_letters, folded

HEADER_WITHIN = 30  # rows that are not blank


@dataclass(frozen=True)
class Header:
    texts: Sequence[str]
    columns: frozenset[str]  # those sought that it names
    number: int = 0  # its row in the spreadsheet
    end: int = 0  # how many lines there are down to it


@dataclass(frozen=True)
class Headings:
    """The columns sought."""

    columns: Sequence[str]
    known: Mapping[str, str | None]  # from each folded heading to its column, or to None for one to pass over
    required: Sequence[str]
    label: str | None = None  # the column whose text says what a row is, as a name does
    call: str = "sheet"  # the function to which, as messages say, `headings=`, `tab=` and `encoding=` can be given

    def named_by(self, texts: Sequence[str]) -> frozenset[str]:
        return frozenset(filter(None, (self.known.get(folded(text)) for text in texts[:MOST_COLUMNS] if text)))

    def header_of(self, lines: Sequence[Line]) -> Header:
        """The first row that names the most columns, or that row and its neighbour if together they name more."""
        rows = [[cell.text for cell in line.cells] for line in lines[:HEADER_WITHIN]]
        found = [Header(row, self.named_by(row), lines[at].number, at + 1) for at, row in enumerate(rows)]
        best = max(found, key=lambda header: len(header.columns), default=Header([], frozenset()))
        found = [best]
        for upper in (best.end - 1, best.end - 2):
            if 0 <= upper < len(lines) - 1 and (texts := self._joined(lines[upper], lines[upper + 1])):
                found.append(Header(texts, self.named_by(texts), lines[upper].number, upper + 2))
        return max(found, key=lambda header: len(header.columns))

    def _joined(self, upper: Line, lower: Line) -> list[str] | None:
        """Two rows as one header, as with `Attack` over `min` and `max`. None if they do not look like one."""
        if lower.number != upper.number + 1:
            return None
        texts, group, interlock = [], "", False
        for place in range(min(MOST_COLUMNS, max(len(upper.cells), len(lower.cells)))):
            above, below = upper.at(place).text, lower.at(place)
            group = above or group
            both = (f"{group} {below.text}", f"{below.text} {group}") if group and below.text else ()
            if whole := next((text for text in both if folded(text) in self.known), None):
                texts.append(whole)
                interlock = True
            elif not below.text or below.origin is Origin.MERGED_DOWN or re.fullmatch(r"[(\[].*[)\]]", below.text):
                texts.append(above)
                interlock |= folded(above) in self.known
            elif folded(below.text) not in self.known and (folded(above) in self.known or below.number is not None):
                return None  # a value under its heading
            else:
                texts.append(below.text)
                interlock |= folded(above) in self.known and folded(below.text) in self.known
        return texts if interlock else None

    def places(self, where: str, header: Sequence[str]) -> dict[str, int]:
        """Where each column is. A header that lacks a required one is refused."""
        places: dict[str, int] = {}
        keys = list(map(folded, header))
        for at, key in enumerate(keys):
            column = self.known.get(key)
            if column is None or (key != folded(column) and self._has_own_name(column, keys)):
                continue  # an extra column, also when it has another heading for one that is there by its own name
            if places.setdefault(column, at) != at:
                raise WorkbenchError(
                    _("{where}: two columns are headed {column!r}. Rename or remove one.", where=where, column=column)
                )
        others = {key: text for key, text in zip(keys, header, strict=True) if text and key not in self.known}
        problems = []
        for column in (column for column in self.columns if column not in places):
            # An optional column with a misspelt heading must not pass for an extra one, and be read as blank.
            key = folded(column)
            near = difflib.get_close_matches(key, others, n=1, cutoff=0.75)
            near += [other for other, text in others.items() if key in re.findall(r"[^\W_]+", text.casefold())]
            if near:
                problems.append(
                    _(
                        "There is no column {column!r}. If {others} is meant, rename it.",
                        column=column,
                        others=brief(others[near[0]]),
                    )
                )
            elif column in self.required:
                problems.append(_("There is no column {column!r}.", column=column))
        if problems or not places:
            given = ", ".join(brief(text, 30) for text in [*filter(None, header)][:12])
            columns = _(
                "The columns are {columns}; the sheet has {given}.", columns=listing(self.columns, 40), given=given
            )
            lacking = [column for column in self.columns if column not in places]
            advice = [self._advice("...", lacking[0])] if others and lacking else []
            raise WorkbenchError(" ".join([f"{where}:", *problems, columns, *advice]))
        return places

    def notify_of_unread(
        self, where: str, header: Sequence[str], places: Mapping[str, int], body: Sequence[Line]
    ) -> None:
        """Where a column is missing and another is not read, the two may be the same."""
        if missing := [column for column in self.columns if column not in places]:
            filled = {at for line in body for at, cell in enumerate(line.cells[: len(header)]) if cell.is_filled}
            unread = [at for at in sorted(filled) if folded(header[at]) not in self.known]
            names = [brief(header[at], 30) if header[at] else f"column {column_letters(at)}" for at in unread]
            if unread:
                advice = self._advice(names[0] if header[unread[0]] else "...", missing[0])
                notify(
                    f"{where}: no column is headed {listing(missing)}, so every row has the default, while "
                    f"{', '.join(names[:12])} {'is' if len(names) == 1 else 'are'} not read. {advice}"
                )

    def _has_own_name(self, column: str, keys: Sequence[str]) -> bool:
        return folded(column) in keys and self.known.get(folded(column)) == column

    def _advice(self, heading: str, column: str) -> str:
        mapped = f"{self.call}(..., headings={{{heading}: {column!r}}})"
        return f"{mapped} reads a column under another heading, and None in place of {column!r} passes it over."
