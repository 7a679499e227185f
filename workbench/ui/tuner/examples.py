"""The example games under the tuner's charts."""

from __future__ import annotations

from workbench.estimates.wording import counted
from workbench.play.match import Match
from workbench.ui.controls import box
from workbench.ui.table import Table, table
from workbench.ui.tuner.showing import from_defaults


class Examples:
    """One table is on show. An earlier one that has notes or branches waits beneath it, so that no work is lost."""

    def __init__(self) -> None:
        self.widget = box([], "wb-example")
        self._pile: list[tuple[Table, str]] = []

    @property
    def table(self) -> Table | None:
        return self._pile[-1][0] if self._pile else None

    @property
    def caption(self) -> str:
        if not self._pile:
            return ""
        *beneath, (_, caption) = self._pile
        hint = f". Close it to get back to {counted(len(beneath), 'game')} that you worked on."
        return caption + hint * bool(beneath)

    def open(self, match: Match, caption: str) -> None:
        opened = table(match)
        if self.table and len(lines := self.table.branches) == 1 and not lines[0].notes:
            self._pile.pop()[0].close()
        self._pile.append((opened, f"{caption} ({from_defaults(match.game)})"))
        self.widget.children = [opened.widget]

    def close(self) -> None:
        """The table on show."""
        if self._pile:
            closing, _ = self._pile.pop()
            self.widget.children = [self.table.widget] if self.table else []
            closing.close()
