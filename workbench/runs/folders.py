"""A run on disk: run.json, its learned bots, and for each frame a folder of Parquet files, named by their games."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import shutil
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn

import polars as pl

from workbench.engine.blueprint import Variant
from workbench.engine.fingerprint import were_edited
from workbench.errors import WorkbenchError, brief
from workbench.files import read_at_most, replacing, write_whole
from workbench.play.game import Game, checked_game, load
from workbench.players.bot import Bot
from workbench.players.stored_bots import BotNotAtHand, bot_files, files_named_in, read_bot, restored
from workbench.runs.batches import Batch, frames_of, joined
from workbench.runs.plan import Plan, make_plan
from workbench.runs.run import TABLES, Run, describe, planned_run
from workbench.runs.seating import with_rotation_read

FORMAT = 2
_FORMAT_WITHOUT_LEARNING = 1  # is written where it will do, so that every release can read the folder
RECIPE = "run.json"
_SECONDS, _ROWS = 5, 1_000_000  # a file is written when either is reached
_GAMES_TRIED = 50  # on opening, time allowing, where the fingerprint cannot tell whether these are the rules
_FRAMES = "wb.Run.open(folder), without a game, reads their frames."


def write_run(folder: str | os.PathLike[str], plan: Plan, games: int, batches: Iterable[Batch]) -> Run:
    """However it is stopped, the folder holds games 0 to some n, whole."""
    path = _claim(_as_path(folder), _recipe(plan, games))
    waiting: list[Batch] = []
    written, steps, rows, due = 0, 0, 0, 0.0
    try:
        _write_bots(path, plan)
        for batch in batches:
            waiting.append(batch)
            steps, rows = steps + batch.steps, rows + sum(table.height for table in batch.tables.values())
            if rows >= _ROWS or time.monotonic() > due:
                written += _write(path, plan, waiting)
                waiting, rows, due = [], 0, time.monotonic() + _SECONDS
    finally:
        written += _write(path, plan, waiting)
        if not written:  # so that the same folder can be used once the fault is mended
            shutil.rmtree(path / "bots", ignore_errors=True)
            (path / RECIPE).unlink()
    run = planned_run(plan, _scan(path), games)
    run.cost = steps
    return run


def open_run(folder: str | os.PathLike[str], game: Game | None) -> Run:
    path, is_given = _as_path(folder), game is not None
    try:
        stored = json.loads((path / RECIPE).read_text(encoding="utf-8"))
        if stored["format"] > FORMAT:
            raise WorkbenchError(f"{path} was written by a newer release. Upgrade tabletop-workbench to open it.")
        tables, options = _scan(path), dict[str, Any](with_rotation_read(stored["options"]))
        played = tables["games"].select(pl.len()).collect().item()
        bare = Run(tables, title=stored["title"], description=stored["description"], seed=options["seed"])
        fingerprint, params, defaults = str(stored["fingerprint"]), {**stored["params"]}, {**stored.get("defaults", {})}
        if game is None and stored["id"]:
            with contextlib.suppress(WorkbenchError):
                game = load(stored["id"].removesuffix(".py"), **params)
        # A function's games are stored move by move, so only its name is needed.
        options["bots"] = [{"kind": _absent, "name": bot} if isinstance(bot, str) else bot for bot in options["bots"]]
    except (OSError, ValueError, LookupError, TypeError, AttributeError, pl.exceptions.PolarsError) as error:
        raise WorkbenchError(f"{path} is not a folder that simulate(out=...) wrote, or is damaged: {error}") from None
    if game is None:
        return bare
    blueprint = checked_game(game).variant.blueprint
    edited = were_edited(fingerprint, blueprint.fingerprint)
    if edited and not is_given:
        return bare
    if edited or not params.keys() <= blueprint.parameters.keys():
        raise WorkbenchError(f"The games in {path} had other rules than these, so they cannot be replayed. {_FRAMES}")
    game = Game(Variant(blueprint, {}), game.path) if game.changes.keys() - {*params, *defaults} else game
    now = _as_stored(game.params)
    if other := {name: value for name, value in (defaults | params).items() if now.get(name, value) != value}:
        game = game.replace(**other)
    try:
        options["bots"] = _read_bots(path, options["bots"])
    except BotNotAtHand as error:
        bare._replayer = functools.partial(_cannot_replay, f"The games in {path} cannot be replayed. {error}")
        return bare
    run = planned_run(make_plan(game, **options), tables, played)
    if edited is None and is_given:  # the fingerprint cannot tell whether these are the rules, so the games decide
        due = time.monotonic() + _SECONDS
        for number in range(min(played, _GAMES_TRIED)):
            try:
                if number < 2 or time.monotonic() < due:
                    run.replay(number)
            except WorkbenchError as error:
                raise WorkbenchError(f"The games in {path} cannot be replayed. {error} {_FRAMES}") from None
    return run


def _write_bots(path: Path, plan: Plan) -> None:
    for name, content in bot_files(plan.options()["bots"]).items():
        with contextlib.suppress(OSError):  # the write then says what is wrong
            (path / name).parent.mkdir(exist_ok=True)
        write_whole(path / name, content)


def _read_bots(path: Path, stored: list[Any]) -> list[Bot]:
    files = {}
    for name in files_named_in(stored).values():
        from workbench.bots.learned.model_file import MOST_BYTES

        with contextlib.suppress(WorkbenchError):  # this computer may have the bot anyway
            files[name] = read_at_most(path / name, MOST_BYTES)
    with restored(stored, files):
        return list(map(read_bot, stored))


def _cannot_replay(why: str, number: int) -> NoReturn:
    raise WorkbenchError(why)


def _absent(*_: object) -> str:
    raise NotImplementedError("a bot's function is not stored with its games")


def _as_path(folder: object) -> Path:
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise WorkbenchError(f"Expected the path of a folder, but got {brief(folder)}.")
    return Path(folder).expanduser().absolute()


def _as_stored(params: Mapping[str, Any]) -> dict[str, Any]:
    plain = {name: value.to_dicts() if hasattr(value, "to_dicts") else value for name, value in params.items()}
    return dict(json.loads(json.dumps(plain, default=str)))


def _recipe(plan: Plan, games: int) -> dict[str, Any]:
    values, changes = _as_stored(plan.game.params), plan.game.changes
    is_newer = any(player.model for player in plan.bots) or isinstance(plan.options()["rotate"], str)
    return {
        "format": FORMAT if is_newer else _FORMAT_WITHOUT_LEARNING,
        "title": plan.game.title,
        "description": describe(plan),
        "games": games,
        "id": plan.game.id,
        "fingerprint": plan.variant.blueprint.fingerprint,
        "params": {name: value for name, value in values.items() if name in changes},
        "defaults": {name: value for name, value in values.items() if name not in changes},  # which may be edited
        "options": plan.options(),
    }


def _claim(path: Path, recipe: dict[str, Any]) -> Path:
    """Creating run.json is what takes the folder, so of two runs that start together only one gets it."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        if any(not entry.name.startswith(".") for entry in path.iterdir()):
            raise FileExistsError
        with (path / RECIPE).open("x", encoding="utf-8") as file:
            json.dump(recipe, file, ensure_ascii=False, indent=2)
    except FileExistsError:
        advice = " wb.Run.open(folder) reads the games that are there." if (path / RECIPE).exists() else ""
        raise WorkbenchError(
            f"{path} is in use, and is never overwritten. Give a new or empty folder.{advice}"
        ) from None
    except (OSError, ValueError) as error:
        raise WorkbenchError(f"Cannot write to {path}: {getattr(error, 'strerror', None) or error}.") from None
    return path


def _write(path: Path, plan: Plan, batches: list[Batch]) -> int:
    if not batches:
        return 0
    whole = joined(batches)
    name = f"{whole.first:011}-{whole.first + whole.count - 1:011}.parquet"
    frames = frames_of(plan, whole)
    try:
        for table in sorted(frames, key=lambda table: table == "games"):  # the games' file says that the rest is there
            (path / table).mkdir(exist_ok=True)
            with replacing(path / table / name) as file:
                frames[table].collect().write_parquet(file)
    except (OSError, pl.exceptions.ComputeError) as error:
        raise WorkbenchError(f"Cannot write to {path}: {error}. Its first {whole.first:,} games are whole.") from None
    return whole.count


def _scan(path: Path) -> dict[str, pl.LazyFrame]:
    names = sorted(file.name for file in (path / "games").glob("*.parquet"))
    if not names:
        raise WorkbenchError(f"{path} holds no finished games.")
    tables = {}
    for table in (*TABLES, "moves"):
        if (path / table).is_dir():
            files = [path / table / name for name in names]
            tables[table] = pl.scan_parquet(files, glob=False, hive_partitioning=False)
    return tables
