"""What makes a table's work last: the copy on disk, and a playtest saved by mouse. Requests are `do_` methods."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from workbench.files import checked_path
from workbench.messages import _
from workbench.play.match import Match
from workbench.play.steps import PERSON
from workbench.sharing.playtest import Playtest
from workbench.ui.background import BackgroundTask, Delivery
from workbench.ui.keeping import Keeper
from workbench.ui.table.branches import at
from workbench.ui.table.state import TableState, explain
from workbench.ui.table.work import Scribe, TableWork, restore

_SUFFIX = ".playtest"


@dataclass(frozen=True, slots=True)
class _Snapshot:
    """What a playtest reads of a table, held still while it is saved in the background."""

    branches: list[Match]
    names: list[str | None]


class Safekeeping:
    def __init__(self, table: TableState, keeper: Keeper[TableWork]) -> None:
        self.work: TableWork | None = None  # as it last stood, if there is any
        self.on_work: Callable[[], None] = lambda: None
        self.saver = BackgroundTask(table.changing)
        self._table, self._keeper, self._scribe = table, keeper, Scribe(table.branches)
        self._file = (re.sub(r"\W+", "-", table.match.game.title.lower()).strip("-") or "table") + _SUFFIX
        self._problem = ""  # with the last saving
        self._kept: object = None
        self._saved: tuple[object, str] = None, ""  # the lines that were saved, and a sentence that says so

    @property
    def is_behind(self) -> bool:
        return self._kept != self._everything()

    @property
    def is_saved(self) -> bool:
        """Whether a playtest has it all."""
        return self._saved[0] == self._lines()

    def shown(self) -> dict[str, Any]:
        saving = {"file": self._file, "busy": self.saver.busy, "done": self._saved[1] if self.is_saved else ""}
        return {"kept": self._keeper.shown(), "saving": {**saving, "problem": self._problem}}

    def keep(self) -> None:
        if self.is_behind:
            table, self._kept = self._table, self._everything()
            sitters = [str(table.sitter(seat) or PERSON) for seat in range(table.match.game.seats)]
            self.work = self._scribe.work(table.viewer, sitters) if self._scribe.has_work else None
            self._keeper.keep(self.work, self.work.summary if self.work else "")
            self.on_work()

    def restore(self, work: TableWork) -> list[str]:
        table, viewer = self._table, self._table.viewer
        misfits = restore(work, table.branches, viewer)
        viewer.names = work.names | {seat: name for seat, name in viewer.names.items() if name}
        viewer.passing |= work.passing
        table.resume(work.sitters)
        self.keep()
        return misfits

    def do_bring_back(self, offer: str) -> None:
        self._keeper.bring_back(offer, self.restore)

    def do_discard(self, offer: str) -> None:
        self._keeper.discard(offer)

    def do_put_off(self) -> None:
        self._keeper.put_off()

    def do_dismiss_remarks(self) -> None:
        self._keeper.remarks = []

    def do_save_playtest(self, file: str) -> None:
        lines = [at(branch.match, branch.match.step) for branch in self._table.branches.all]
        self._problem = ""
        self.saver.start(self._save(file.strip(), _Snapshot(lines, self._table.viewer.names_for(lines)), self._lines()))

    def _save(self, file: str, table: _Snapshot, as_they_were: object) -> Iterator[Delivery]:
        """A playtest that is there already is added to, since it may hold what this table does not."""
        try:
            path = checked_path(file)
            path = path if path.suffix.lower() == _SUFFIX else Path(f"{path}{_SUFFIX}")
            existed = path.exists()
            playtest = Playtest.open(path) if existed else Playtest(table.branches[0].game.title)
            playtest.add(table)
            playtest.save(path)
        except Exception as error:
            yield partial(setattr, self, "_problem", explain(error))
        else:
            said = _("Added to {path}.", path=path) if existed else _("Saved as {path}.", path=path)
            yield partial(self._was_saved, path, as_they_were, said)

    def _was_saved(self, path: Path, lines: object, said: str) -> None:
        self._file, self._saved = str(path), (lines, said)

    def _lines(self) -> object:
        matches = [branch.match for branch in self._table.branches.all]
        notes = [[note.id for note in book.notes] for book in dict.fromkeys(it.book for it in matches)]
        return matches, notes, self._table.viewer.names

    def _everything(self) -> object:
        table = self._table
        return self._lines(), table.branches.current, table.seated, table.viewer.passing
