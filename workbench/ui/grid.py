"""An editable grid for a table parameter. Its cells are text, and are read exactly as a spreadsheet's are."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import traitlets

from workbench.rules.cells import tidy
from workbench.rules.records import show
from workbench.rules.sheets import Sheet
from workbench.rules.tables import SheetError, Table
from workbench.ui.front import Scripted, script
from workbench.ui.inputs import Input


class _GridWidget(Scripted):
    _esm = script("controls/grid.js")
    name = traitlets.Unicode().tag(sync=True)
    columns: Any = traitlets.List().tag(sync=True)
    value: Any = traitlets.List().tag(sync=True)  # each row is its number, then its cells
    mistakes: Any = traitlets.List().tag(sync=True)


class GridInput(Input):
    def __init__(self, declared: Table, edited: Callable[[], None]) -> None:
        super().__init__(declared, edited)
        self._table = declared
        columns = [
            {
                "name": column.name,
                "numeric": column.type in (int, float),
                "choices": ["true", "false"] if column.type is bool else list(map(str, column.choices)),
            }
            for column in declared.columns
        ]
        self.widget = self._watched(_GridWidget(name=declared.name, columns=columns))

    def read(self) -> Sheet:
        names = [column.name for column in self._table.columns]
        rows = [(number, dict(zip(names, map(tidy, cells), strict=True))) for number, *cells in self.widget.value]
        return Sheet(self._table.name, [row for row in rows if any(row[1].values())])

    def write(self, value: Any) -> None:
        numbered = zip(self._table.row_numbers(value), value.iter_rows(), strict=True)
        self.widget.value = [
            [number, *("" if cell is None else show(cell) for cell in row)] for number, row in numbered
        ]

    def mark(self, error: Exception | None) -> None:
        """Outline the cells that `error` names."""
        ours = isinstance(error, SheetError) and error.parameter == self._table.name
        self.widget.mistakes = [list(cell) for cell in error.cells] if ours and isinstance(error, SheetError) else []
