"""The Parquet files of a run's folder. Each frame has one for each range of games, and is named after that range."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path

import polars as pl

from workbench.errors import WorkbenchError, notify
from workbench.files import remove_abandoned_drafts, replacing
from workbench.runs.batches import Batch, frames_of, joined
from workbench.runs.plan import Plan

TABLES = ("games", "players", "events", "standings")
FOLDERS = (*TABLES, "moves")
_PART = re.compile(r"(\d{11})-(\d{11})\.parquet")  # not what a file manager or a sync program puts beside it


def write_part(path: Path, plan: Plan, batches: list[Batch]) -> None:
    if not batches:
        return
    whole = joined(batches)
    name = f"{whole.first:011}-{whole.first + whole.count - 1:011}.parquet"
    frames = frames_of(plan, whole)
    order = sorted(frames, key=lambda table: table == "games")  # the games' file says that the rest is there
    try:
        for table in order:
            (path / table).mkdir(exist_ok=True)
            with replacing(path / table / name) as file:
                frames[table].collect().write_parquet(file)
    except (OSError, WorkbenchError, pl.exceptions.ComputeError) as error:
        reason = str(error).removesuffix(" Nothing was changed.").rstrip(".")
        problem = reason if isinstance(error, WorkbenchError) else f"Cannot write to {path}: {reason}"
        kept = f"The first {whole.first:,} games are whole." if whole.first else "The folder can be used again."
        raise WorkbenchError(f"{problem}. {kept}") from None
    finally:
        for table in () if (path / "games" / name).exists() else order:
            with contextlib.suppress(OSError):
                (path / table / name).unlink()


def finished_parts(path: Path) -> dict[str, range]:
    """By name and in order, with the games in each."""
    found = filter(None, (_PART.fullmatch(file.name) for file in sorted((path / "games").glob("*.parquet"))))
    return {part[0]: range(int(part[1]), int(part[2]) + 1) for part in found}


def scan_parts(path: Path) -> dict[str, pl.LazyFrame]:
    parts, tables, expected = finished_parts(path), {}, 0
    if not parts:
        raise WorkbenchError(f"{path} holds no finished games.")
    for name, games in parts.items():
        if games.start < expected:
            raise WorkbenchError(
                f"{path} holds game {games.start:,} twice, the second time in games/{name}. "
                "It may have files from two runs: give each run a folder of its own."
            )
        if games.start > expected:
            notify(f"{path} has no file in games/ for games {expected:,} to {games.start - 1:,}. They are left out.")
        expected = games.stop
    for table in FOLDERS:
        if table == "players" or (path / table).is_dir():
            remove_abandoned_drafts(path / table)
            for name, games in parts.items():
                _check_whole(path / table / name, games)
            tables[table] = _scan([path / table / name for name in parts])
    return tables


def _scan(files: list[Path]) -> pl.LazyFrame:
    return pl.scan_parquet(files, glob=False, hive_partitioning=False)


def _check_whole(file: Path, games: range) -> None:
    """Parquet keeps its index at its end, so reading that alone finds a file that was cut short."""
    try:
        if "game" in _scan([file]).collect_schema():
            return
    except (OSError, pl.exceptions.PolarsError):
        pass
    raise WorkbenchError(
        f"{file} is {'cut short or damaged' if file.exists() else 'missing'}. Copy it again, or delete "
        f"games/{file.name} to read the run without games {games.start:,} to {games.stop - 1:,}."
    )
