"""Keeps a widget's work on disk as it happens, and finds what earlier runs of its cell have left.

Each widget writes a file of its own, so no two can overwrite each other. A file goes only once its work is safe
in another, or when the designer discards it.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
import platformdirs

from workbench.errors import WorkbenchError
from workbench.files import read_at_most, write_whole
from workbench.messages import _
from workbench.notebook import Cell, running_cell, saved_cells
from workbench.play.game import Game
from workbench.rules.tables import Table

W = TypeVar("W", bound=msgspec.Struct)
MOST_BYTES = 200_000_000
_VERSION = 1
_opened: Counter[tuple[str, Path]] = Counter()  # widgets of one kind and game, in each run of a cell
_last_run: dict[Cell, float] = {}


class _Kept(msgspec.Struct):
    version: int
    cell: Cell
    number: int  # among the cell's widgets of this kind and game
    time: float
    summary: str
    rules: str  # their fingerprint
    work: msgspec.Raw


def work_folder() -> Path:
    return Path(os.environ.get("WORKBENCH_WORK") or platformdirs.user_data_path("tabletop-workbench") / "work")


class Keeper(Generic[W]):
    """Outside a notebook it keeps nothing, since no cell could run again."""

    def __init__(self, shape: type[W], game: Game, *, on_disk: bool = True) -> None:
        self.problem = ""  # why the latest work is not on disk
        self.remarks: list[str] = []  # on the work that was last brought back
        self._shape, self._rules = shape, game.variant.blueprint.fingerprint
        name = game.id or f"{Path(game.path or '').name} {game.variant.blueprint.rules.__name__}"
        folder = work_folder() / hashlib.sha256(f"{shape.__name__} {name}".encode(errors="replace")).hexdigest()[:16]
        self._file, self._written = folder / f"{secrets.token_hex(8)}.json", b""
        self._lock = threading.RLock()
        self._offers: dict[Path, _Kept] = {}
        self._cell: Cell | None = None
        if on_disk and (running := running_cell()):
            self._cell, run = running
            self._number = _opened[run, folder]
            _opened[run, folder] += 1
            _last_run[self._cell] = time.time()
            self._find_offers(self._cell)

    def shown(self) -> dict[str, Any]:
        """For the page. The newest offer is first."""
        offers = [
            {"id": file.stem, "time": kept.time, "summary": kept.summary, "own": self._is_own(kept)}
            for file, kept in list(self._offers.items())
        ]
        return {"offers": offers, "problem": self.problem, "remarks": self.remarks}

    def keep(self, work: W | None, summary: str) -> None:
        """None says that there is nothing worth keeping. A failure is left in `problem`, and never stops play."""
        if self._cell is None:
            return
        with self._lock:
            try:
                content = msgspec.json.encode(work, enc_hook=str) if work else b""
                if not content and self._written:
                    self._file.unlink(missing_ok=True)
                elif content != self._written:
                    record = _Kept(
                        _VERSION, self._cell, self._number, time.time(), summary, self._rules, msgspec.Raw(content)
                    )
                    self._file.parent.mkdir(parents=True, exist_ok=True)
                    write_whole(self._file, msgspec.json.encode(record, enc_hook=str))
            except (OSError, ValueError, WorkbenchError) as error:
                self.problem = _(
                    "This work is not being kept on disk, so a restart would lose it. Set WORKBENCH_WORK to a folder "
                    "that can be written to. The reason is: {error}",
                    error=error,
                )
                return
            self.problem, self._written = "", content
            for file, kept in list(self._offers.items()):
                if self._is_own(kept) and bytes(kept.work) == content:  # the cell's own code has done it all again
                    self.discard(file.stem)

    def bring_back(self, offer: str, restore: Callable[[W], Sequence[str]]) -> None:
        """`restore` takes the work in, calls `keep`, and says what no longer fits."""
        file = self._file.with_stem(offer)
        if (kept := self._offers.get(file)) is None:
            return  # a second click
        kept = _read(file) or kept  # its widget may still be on the page, and have gone on
        misfits = restore(msgspec.json.decode(kept.work, type=self._shape))
        edited = [_("The rules have been edited since, so this work now runs under the new ones.")]
        self.remarks = [*edited * (kept.rules != self._rules), *misfits]
        with self._lock:
            if misfits:
                self.remarks.append(
                    _("The whole of it stays on disk, and is offered at each run until you discard it.")
                )
            elif not self.problem:
                self.discard(offer)
            self._offers.pop(file, None)

    def discard(self, offer: str) -> None:
        with self._lock, contextlib.suppress(OSError):
            if self._offers.pop(file := self._file.with_stem(offer), None):
                file.unlink()

    def put_off(self) -> None:
        """The offers stay on disk for the cell's next run."""
        self._offers = {}

    def _is_own(self, kept: _Kept) -> bool:
        return self._cell is not None and kept.cell.id == self._cell.id

    def _find_offers(self, here: Cell) -> None:
        cells_in, contents = functools.cache(saved_cells), set()
        for file, kept in sorted(self._stored(), key=lambda pair: -pair[1].time):
            there = Path(kept.cell.notebook)
            if kept.cell.id == here.id:  # in another notebook, that is a copy unless this one was renamed or moved
                is_ours = kept.number == self._number and (kept.cell == here or here.id not in cells_in(there))
            else:
                is_ours = kept.cell.notebook == here.notebook and _is_gone(kept.cell, cells_in)
            if is_ours:
                self._offers[file] = kept
                if self._is_own(kept) and bytes(kept.work) in contents:
                    self.discard(file.stem)
                contents.add(bytes(kept.work))

    def _stored(self) -> Iterator[tuple[Path, _Kept]]:
        with contextlib.suppress(OSError):
            yield from ((file, kept) for file in self._file.parent.glob("[0-9a-f]*.json") if (kept := _read(file)))


def _read(file: Path) -> _Kept | None:
    """A file that is damaged, or from a later release, is left alone."""
    try:
        kept = msgspec.json.decode(read_at_most(file, MOST_BYTES), type=_Kept)
    except (WorkbenchError, ValueError):
        return None
    return kept if kept.version == _VERSION else None


def _is_gone(cell: Cell, cells_in: Callable[[Path], set[str]]) -> bool:
    """Whether it is in no notebook of its folder, and is not merely waiting to be saved."""
    notebook = Path(cell.notebook)
    try:
        if cell in _last_run and not (notebook.is_file() and notebook.stat().st_mtime > _last_run[cell]):
            return False
        return not any(cell.id in cells_in(file) for file in (notebook, *notebook.parent.glob("*.ipynb")))
    except OSError:
        return False


def stored_values(game: Game, values: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters as JSON can hold them."""
    return {name: it.to_dicts() if isinstance(game.parameters[name], Table) else it for name, it in values.items()}


def with_values(game: Game, stored: Mapping[str, Any]) -> Game:
    """The rules of `game` with these values and otherwise the defaults. A parameter that is gone is passed over."""
    values = {name: stored.get(name, declared.default) for name, declared in game.parameters.items()}
    return game.replace(**values)
