"""An analysis's arguments as plain JSON, so that a stored result can be checked by running it again."""

from __future__ import annotations

import importlib
import inspect
import json
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from workbench.analysis.result import Recipe, Result
from workbench.analysis.teaching import NO_LESSON
from workbench.errors import WorkbenchError, brief
from workbench.play.game import Game
from workbench.players.bot import Bot, as_bot
from workbench.players.stored_bots import read_bot
from workbench.runs.seating import with_rotation_read

_ANALYSES = ("compare", "sweep", "sensitivity", "balance", "diagnose", "appraise", "strategies", "tournament")
_METHODS = {"diagnose": 2}  # any other is still at its first
BOT_OPTIONS = ("bots", "second", "stronger")
_NEVER_STORED = {"metrics", "workers", "executor", "progress"}


def make_recipe(analysis: str, **options: object) -> Recipe | None:
    """None if an option holds a designer's own code."""
    try:
        text = json.dumps({name: _written(value) for name, value in options.items()}, allow_nan=False)
    except (TypeError, ValueError):
        return None
    method = {"method": _METHODS[analysis]} if analysis in _METHODS else {}
    return {"analysis": analysis, "options": json.loads(text), **method}


def is_outdated(recipe: Recipe) -> bool:
    """Whether its analysis now works otherwise, so that the old figures cannot come out again."""
    return bool(recipe.get("method", 1) != _METHODS.get(str(recipe.get("analysis")), 1))


def reproduce(recipe: Recipe, games: Sequence[Game]) -> Result:
    """Run an analysis again on `result.games`."""
    options = options_of(recipe, games)
    result: Result = _analysis(recipe)(*games, **options)
    return result


def options_of(recipe: Recipe, games: Sequence[Game]) -> dict[str, Any]:
    """The analysis's keyword arguments. The recipe may come from a stranger's file."""
    try:
        if recipe["analysis"] not in _ANALYSES or _NEVER_STORED & set(recipe["options"]):
            raise ValueError
        options = {name: _read(value) for name, value in recipe["options"].items()}
        inspect.signature(_analysis(recipe)).bind(*games, **options)
        if _names_a_file(games[0], options.get("values") or options.get("vary")):
            raise ValueError
        bots = {name: _read_bots(options[name]) for name in BOT_OPTIONS if options.get(name) is not None}
    except (TypeError, ValueError, KeyError, AttributeError, RecursionError):
        raise WorkbenchError(f"This is not the recipe of an analysis: {brief(recipe)}.") from None
    return {**with_rotation_read(options), "bots": NO_LESSON, **bots}


def _analysis(recipe: Recipe) -> Any:
    return getattr(importlib.import_module("workbench"), recipe["analysis"])


def _read_bots(stored: object) -> Bot | list[Bot]:
    if isinstance(stored, list | tuple):
        return [read_bot(each, may_adapt=True) for each in stored]
    return read_bot(stored, may_adapt=True)


def _names_a_file(game: Game, tried: object) -> bool:
    """A table parameter reads a text as a path, so in a recipe its rows must be spelt out."""
    return isinstance(tried, Mapping) and not all(
        isinstance(table, list)
        for name, tables in tried.items()
        if isinstance(game.params.get(name), pl.DataFrame)
        for table in (tables.values() if isinstance(tables, Mapping) else tables)
    )


def _written(value: object) -> object:
    """JSON has no tuples, bots, tables or keys but text, so those are tagged."""
    match value:
        case Bot():
            return {"bot": value.recipe} if value.recipe else value
        case pl.DataFrame():
            return [_written(row) for row in value.to_dicts()]
        case Mapping():
            return {"pairs": [[_written(key), _written(item)] for key, item in value.items()]}
        case tuple():
            return {"tuple": list(map(_written, value))}
        case list():
            return list(map(_written, value))
    return value


def _read(value: Any) -> Any:
    match value:
        case {"bot": dict(options)}:
            return as_bot(options)
        case {"pairs": pairs}:
            return {_read(key): _read(item) for key, item in pairs}
        case {"tuple": items}:
            return tuple(map(_read, items))
        case list():
            return list(map(_read, value))
    return value
