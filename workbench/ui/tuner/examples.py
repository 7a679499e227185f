"""The example games under the tuner's charts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from workbench.messages import _, ngettext
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.ui.controls import box
from workbench.ui.keeping import with_values
from workbench.ui.table.widget import Table, inner_table
from workbench.ui.table.work import TableWork
from workbench.ui.tuner.showing import from_defaults


class _Example(NamedTuple):
    table: Table
    caption: str


class Examples:
    """One table is on show. An earlier one that was worked on waits beneath it, so that no work is lost."""

    def __init__(self, on_work: Callable[[], None]) -> None:
        self.widget = box([], "wb-example")
        self.asking = False  # whether to close a table whose work would be lost
        self._on_work = on_work
        self._pile: list[_Example] = []

    @property
    def table(self) -> Table | None:
        return self._pile[-1].table if self._pile else None

    @property
    def work(self) -> list[tuple[str, TableWork]]:
        return [(caption, work) for each, caption in list(self._pile) if (work := each._safekeeping.work)]

    def shown(self) -> dict[str, Any]:
        if not self._pile:
            return {"example": "", "closing": ""}
        *beneath, (top, caption) = self._pile
        hint = ngettext(
            "{caption}. Close it to get back to {count} game that you worked on.",
            "{caption}. Close it to get back to {count} games that you worked on.",
            len(beneath),
            caption=caption,
        )
        work = self.asking and top._safekeeping.work
        question = (
            _("Closing discards {summary}. “Save playtest” on the table would keep that.", summary=work.summary)
            if work
            else ""
        )
        return {"example": hint if beneath else caption, "closing": question}

    def open(self, match: Match, caption: str) -> None:
        self._lay(inner_table(match), f"{caption} ({from_defaults(match.game)})")

    def restore(self, game: Game, caption: str, work: TableWork) -> list[str]:
        if (caption, work) in self.work:
            return []
        first = work.lines[0].match
        opened = inner_table(with_values(game, work.values[first.values]).new(first.seed))
        self._lay(opened, caption)
        misfits: list[str] = []
        with opened._table.changing():
            misfits += opened._safekeeping.restore(work)
        return [*misfits, *filter(None, [opened._table.error])]

    def close(self, *, sure: bool) -> None:
        """The table on show. Unless `sure`, one with work that is in no playtest only asks."""
        if self.table:
            self.table._cell_ran()
            self.asking = not sure and bool(self.table._safekeeping.work) and not self.table._safekeeping.is_saved
            if not self.asking:
                closing = self._pile.pop().table
                self.widget.children = [self.table.widget] if self.table else []
                closing.close()

    def _lay(self, opened: Table, caption: str) -> None:
        if self.table:
            self.table._cell_ran()
            if not self.table._safekeeping.work:
                self._pile.pop().table.close()
        opened._safekeeping.on_work, self.asking = self._on_work, False
        self._pile.append(_Example(opened, caption))
        self.widget.children = [opened.widget]
