"""Finds rules by id, path or class, and reads position files."""

from __future__ import annotations

import hashlib
import importlib
import json
import os
import pkgutil
import sys
import traceback
import types
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.engine.fresh_imports import fresh_imports
from workbench.engine.sources import remember
from workbench.errors import RulesError, WorkbenchError, brief, listing, suggest
from workbench.files import decoded, read_at_most
from workbench.garbage import importing
from workbench.messages import _
from workbench.rules import Rules
from workbench.tracebacks import LOADED, caused_by

MOST_BYTES = 5_000_000
_GAMES = "workbench.games"


def game_ids() -> list[str]:
    folders = pkgutil.iter_modules(importlib.import_module(_GAMES).__path__)
    return sorted(folder.name.replace("_", "-") for folder in folders)


def id_of(rules: type[Rules]) -> str | None:
    """The id of a game that comes with the workbench."""
    if rules.__module__.startswith(_GAMES + "."):
        name = rules.__module__.split(".")[2]
        if getattr(sys.modules[f"{_GAMES}.{name}"], "RULES", None) is rules:
            return name.replace("_", "-")
    return None


def find_rules(source: object) -> type[Rules]:
    if isinstance(source, type) and issubclass(source, Rules):
        return source
    if isinstance(source, Rules):
        raise WorkbenchError(_("Give the class itself, with no brackets: wb.load({name}).", name=type(source).__name__))
    if isinstance(source, os.PathLike) or (isinstance(source, str) and source.lower().endswith(".py")):
        return _rules_in_file(Path(source).expanduser())
    if not isinstance(source, str):
        raise WorkbenchError(
            _(
                "Cannot load {source}. Give a game's id ({game_ids}), the path of a .py file, or a class that "
                "derives from Rules.",
                source=brief(source),
                game_ids=listing(game_ids()),
            )
        )
    name = "-".join(source.lower().replace("_", " ").split())
    if name not in game_ids():
        raise WorkbenchError(
            _(
                "There is no game {source}. {advice} A file needs its .py.",
                source=brief(source),
                advice=suggest(name, game_ids()),
            )
        )
    with importing():
        rules: type[Rules] = importlib.import_module(f"{_GAMES}.{name.replace('-', '_')}").RULES
    return rules


def _read_text(path: Path) -> str:
    return decoded(path.name, read_at_most(path, MOST_BYTES)).replace("\r\n", "\n").replace("\r", "\n")


def _rules_in_file(path: Path) -> type[Rules]:
    """Runs the file afresh, along with the modules beside it that it imports, so that any edit counts."""
    text, path = _read_text(path), path.resolve()
    module = types.ModuleType(LOADED + hashlib.sha256(f"{path}{text}".encode()).hexdigest()[:16])
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    remember(str(path), text)
    try:
        with fresh_imports(path.parent, code := compile(text, str(path), "exec", dont_inherit=True)):
            exec(code, vars(module))
    except WorkbenchError:
        raise
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f", line {lines[-1]}" if lines else ""
        advice = ". A method that contains `await` starts with `async def`." if "'await' outside" in str(error) else ""
        failure = RulesError(f"{path.name}{where}: {type(error).__name__}: {error}{advice}")
        raise caused_by(failure, error, error.__traceback__) from error
    found = [value for value in vars(module).values() if isinstance(value, type) and issubclass(value, Rules)]
    own = [cls for cls in dict.fromkeys(found) if cls.__module__ == module.__name__]
    leaves = [cls for cls in own if not any(other is not cls and issubclass(other, cls) for other in own)]
    if (named := vars(module).get("RULES")) in found:
        leaves = [named]
    if len(leaves) != 1:
        names = listing(cls.__name__ for cls in leaves)
        problem = (
            f"several rules classes ({names}). Add `RULES = ...`" if leaves else "no class that derives from Rules"
        )
        raise WorkbenchError(f"{path.name} has {problem}.")
    return leaves[0]


def read_position(position: object) -> Mapping[str, Any]:
    """A position given as a mapping, as JSON text, or as the path of a JSON file."""
    if isinstance(position, str) and position.lstrip().startswith("{"):
        position = _parse_json(position, "The position")
    elif isinstance(position, str | os.PathLike):
        position = _parse_json(_read_text(Path(position).expanduser()), str(position))
    if not isinstance(position, Mapping):
        raise WorkbenchError(
            f"A position is a dict like match.position(), or a JSON file of one; got {brief(position)}."
        )
    return position


def _parse_json(text: str, name: str) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise WorkbenchError(f"{name} gives {key!r} twice. Keep one.")
            found[key] = value
        return found

    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise WorkbenchError(f"{name} is not valid JSON: {error}.") from None
