"""A run on disk: run.json, its learned bots, and for each frame a folder of Parquet files, named by their games."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from workbench.engine.blueprint import Variant
from workbench.engine.fingerprint import were_edited
from workbench.errors import WorkbenchError, brief
from workbench.files import draft_of, drafts_in, read_at_most, remove_abandoned_drafts, write_whole
from workbench.messages import as_written
from workbench.play.game import Game, checked_game, load
from workbench.players.bot import Bot
from workbench.players.stored_bots import BotNotAtHand, bot_files, files_named_in, read_bot, restored
from workbench.runs.batches import Batch
from workbench.runs.parts import FOLDERS, finished_parts, scan_parts, write_part
from workbench.runs.plan import Plan, describe, make_plan
from workbench.runs.repeats import Line
from workbench.runs.seating import with_rotation_read

FORMAT = 2
_FORMAT_WITHOUT_LEARNING = 1  # is written where it will do, so that every release can read the folder
RECIPE = "run.json"
FRAMES_ALONE = "wb.Run.open(folder), without a game, reads their frames."
_SECONDS, _ROWS = 5, 1_000_000  # a file is written when either is reached
_LITTER = ("thumbs.db", "desktop.ini")  # which Windows leaves in a folder that looks empty


@dataclass(frozen=True)
class StoredRun:
    path: Path
    tables: dict[str, pl.LazyFrame]
    title: str
    description: str
    seed: int
    plan: Plan | None = None  # if the games can be played again
    obstacle: str = ""  # why they cannot be, although the rules are at hand
    rules_in_doubt: bool = False  # the fingerprint cannot tell whether the given rules are the ones that played


def write_run(
    folder: str | os.PathLike[str], plan: Plan, games: int, batches: Iterable[Batch]
) -> tuple[dict[str, pl.LazyFrame], int, list[Line]]:
    """Returns the frames, steps and lines. However it is stopped, the folder holds games 0 to some n, whole."""
    path = _as_path(folder)
    waiting: list[Batch] = []
    steps, rows, due, lines = 0, 0, 0.0, []
    with _claimed(path, _recipe(plan, games)):
        _write_bots(path, plan)
        try:
            for batch in batches:
                waiting.append(batch)
                lines += batch.lines
                steps, rows = steps + batch.steps, rows + sum(table.height for table in batch.tables.values())
                if rows >= _ROWS or time.monotonic() > due:
                    ready, waiting, rows = waiting, [], 0
                    write_part(path, plan, ready)
                    due = time.monotonic() + _SECONDS
        finally:
            write_part(path, plan, waiting)
    return scan_parts(path), steps, lines


def read_run(folder: str | os.PathLike[str], game: Game | None) -> StoredRun:
    path, is_given = _as_path(folder), game is not None
    try:
        stored = json.loads((path / RECIPE).read_bytes())
        if stored["format"] > FORMAT:
            raise WorkbenchError(f"{path} was written by a newer release. Upgrade tabletop-workbench to open it.")
        options = dict[str, Any](with_rotation_read(stored["options"]))
        bare = StoredRun(path, scan_parts(path), stored["title"], stored["description"], options["seed"])
        fingerprint, params, defaults = str(stored["fingerprint"]), {**stored["params"]}, {**stored.get("defaults", {})}
        if game is None and stored["id"]:
            with contextlib.suppress(WorkbenchError):
                game = load(stored["id"].removesuffix(".py"), **params)
        # A function's games are stored move by move, so only its name is needed.
        has_functions = any(isinstance(bot, str) for bot in options["bots"])
        options["bots"] = [{"kind": _absent, "name": bot} if isinstance(bot, str) else bot for bot in options["bots"]]
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise WorkbenchError(
            f"{path} is not a folder that simulate(out=...) wrote, or its {RECIPE} is damaged: {reason}."
        ) from None
    remove_abandoned_drafts(path)
    if game is None:
        return bare
    blueprint = checked_game(game).variant.blueprint
    edited = were_edited(fingerprint, blueprint.fingerprint)
    try:
        if edited or not params.keys() <= blueprint.parameters.keys():
            raise WorkbenchError("They had other rules than these.")
        game = _with_stored_values(game, defaults | params)
    except WorkbenchError as error:
        if not is_given:
            return bare
        raise WorkbenchError(f"The games in {path} cannot be replayed. {error} {FRAMES_ALONE}") from None
    if has_functions and "moves" not in bare.tables:
        return replace(bare, obstacle="A function played them, and the folder of their moves is missing.")
    try:
        options["bots"] = _read_bots(path, options["bots"])
    except BotNotAtHand as error:
        return replace(bare, obstacle=str(error))
    return replace(bare, plan=make_plan(game, **options), rules_in_doubt=edited is None and is_given)


def _with_stored_values(game: Game, values: Mapping[str, Any]) -> Game:
    """The first release stored only the changed values, so any other is the default."""
    game = Game(Variant(game.variant.blueprint, {}), game.path) if game.changes.keys() - values.keys() else game
    now = _as_stored(game.params)
    other = {name: value for name, value in values.items() if now.get(name, value) != value}
    return game.replace(**other) if other else game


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


def _absent(*_: object) -> str:
    raise NotImplementedError("a bot's function is not stored with its games")


def _as_path(folder: object) -> Path:
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder) or "\0" in str(folder):
        raise WorkbenchError(f"Expected the path of a folder, but got {brief(folder)}.")
    path = Path(folder).expanduser().absolute()
    return path.parent if path.name == RECIPE and path.is_file() else path


def _as_stored(params: Mapping[str, Any]) -> dict[str, Any]:
    plain = {name: value.to_dicts() if hasattr(value, "to_dicts") else value for name, value in params.items()}
    return dict(json.loads(json.dumps(plain, default=str)))


def _recipe(plan: Plan, games: int) -> dict[str, Any]:
    values, changes = _as_stored(plan.game.params), plan.game.changes
    is_newer = any(player.model for player in plan.bots) or isinstance(plan.options()["rotate"], str)
    return {
        "format": FORMAT if is_newer else _FORMAT_WITHOUT_LEARNING,
        "title": plan.game.title,
        "description": as_written(describe(plan)),
        "games": games,
        "id": plan.game.id,
        "fingerprint": plan.variant.blueprint.fingerprint,
        "params": {name: value for name, value in values.items() if name in changes},
        "defaults": {name: value for name, value in values.items() if name not in changes},  # which may be edited
        "options": plan.options(),
    }


@contextlib.contextmanager
def _claimed(path: Path, recipe: dict[str, Any]) -> Iterator[None]:
    """Creating run.json takes the folder, so of two runs that start together only one gets it.

    A draft beside it shows that its run is still going. A run that ends with no game gives the folder up.
    """
    with draft_of(path / RECIPE) as sign, contextlib.ExitStack() as stack:
        try:
            path.mkdir(parents=True, exist_ok=True)
            sign.touch()
            if drafts_in(path) == [sign.name] and _is_left_without_games(path):
                _give_up_if_empty(path)
            if _entries(path):
                raise FileExistsError
            with (path / RECIPE).open("x", encoding="utf-8") as file:
                stack.callback(_give_up_if_empty, path)
                json.dump(recipe, file, ensure_ascii=False, indent=2)
        except FileExistsError:
            advice = " wb.Run.open(folder) reads the games that are there." if finished_parts(path) else ""
            raise WorkbenchError(
                f"{path} is in use, and is never overwritten. Give a new or empty folder.{advice}"
            ) from None
        except (OSError, ValueError) as error:
            raise WorkbenchError(f"Cannot write to {path}: {getattr(error, 'strerror', None) or error}.") from None
        yield


def _entries(path: Path) -> set[str]:
    return {name for name in os.listdir(path) if not name.startswith(".") and name.lower() not in _LITTER}


def _is_left_without_games(path: Path) -> bool:
    """As by a run that was killed before its first game was written, and holding nothing else."""
    with contextlib.suppress(OSError, ValueError, TypeError):
        is_ours = {"format", "fingerprint", "options"} <= set(json.loads((path / RECIPE).read_bytes()))
        others = [file for name in _entries(path) - {RECIPE, "bots"} for file in (path / name).iterdir()]
        first_part = all(file.name.startswith((".", "0" * 11)) for file in others)
        return is_ours and first_part and _entries(path) <= {RECIPE, "bots", *FOLDERS} and not finished_parts(path)
    return False


def _give_up_if_empty(path: Path) -> None:
    if not finished_parts(path):
        for name in ("bots", *FOLDERS):
            shutil.rmtree(path / name, ignore_errors=True)
        (path / RECIPE).unlink(missing_ok=True)
