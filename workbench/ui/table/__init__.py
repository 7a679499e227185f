"""The table: a match to play, rewind, question and annotate in a notebook."""

from workbench.ui.table.widget import Table, table

__all__ = ["Table", "table"]
