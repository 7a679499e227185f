"""What a playtest records of a game, and how it finds those rules again. It never loads a file that it names."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from workbench.engine.blueprint import blueprint_of
from workbench.engine.fingerprint import were_edited
from workbench.errors import WorkbenchError, brief, listing
from workbench.files import FileName
from workbench.play.game import Game, load
from workbench.play.loading import find_rules, game_ids
from workbench.rules import Rules
from workbench.rules.tables import Table
from workbench.sharing.archive import to_json
from workbench.sharing.schema import RulesRecord, require

Source = FileName | type[Rules] | Game
"""Whatever `wb.load` takes."""


class RulesNotAtHand(WorkbenchError):
    pass


def record_of(game: Game) -> RulesRecord:
    blueprint = game.loaded.blueprint
    params = {
        name: value.to_dicts() if isinstance(value, pl.DataFrame) else value for name, value in game.params.items()
    }
    return {
        "id": game.id,
        "name": blueprint.rules.__name__,
        "title": game.title,
        "fingerprint": blueprint.fingerprint,
        "seats": game.seats,
        "params": json.loads(to_json(params)),
        "changed": [name for name in params if name in game.changes],
    }


def was_edited(record: RulesRecord, game: Game) -> bool | None:
    """None if only playing again can tell."""
    return were_edited(record["fingerprint"], game.variant.blueprint.fingerprint)


def game_for(record: RulesRecord, given: Sequence[Game] = (), *, insist: bool = False) -> Game:
    """The recorded parameters on the rules as they are now. `insist` takes the rules given, whatever their name."""
    fitting = [game for game in given if insist or _is_named(game.loaded.blueprint.rules, record)]
    fitting.sort(key=lambda game: was_edited(record, game) is not False)
    if not fitting and not insist and len(given) == 1 and was_edited(record, given[0]) is False:
        fitting = list(given)  # the class has been renamed
    game = fitting[0] if fitting else load(_rules_at_hand(record))
    if gone := [name for name in record["changed"] if name not in game.parameters]:
        raise WorkbenchError(f"It was played with {listing(gone)} changed, which {game.title} no longer has.")
    params = {name: value for name, value in record["params"].items() if name in game.parameters}
    for name, value in params.items():  # a table also takes a path, which a file must not choose
        require(
            isinstance(value, list) or not isinstance(game.parameters[name], Table), f"{name} is not a list of rows"
        )
    return game.replace(**params)


def setting(name: str, value: Any) -> str:
    """Such as "flush = 4"."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return f"{name} = a table of {len(value):,} rows"
    return f"{name} = {', '.join(map(str, value)) or 'none' if isinstance(value, list) else value}"


def changes(record: RulesRecord) -> list[str]:
    return [setting(name, value) for name, value in record["params"].items() if name in record["changed"]]


def _rules_at_hand(record: RulesRecord) -> type[Rules]:
    if record["id"] in game_ids():
        return find_rules(record["id"])
    # Of one cell or file that was run again, only the latest counts. Two games may still share a name.
    latest = {_home(rules): rules for rules in _descendants(Rules) if _is_named(rules, record)}
    if defined := list(latest.values()):
        return next((rules for rules in reversed(defined) if _is_unchanged(rules, record)), defined[-1])
    raise RulesNotAtHand(
        f"The rules of {brief(record['title'])} are not at hand. Run the cell that defines {brief(record['name'])}, "
        "or pass the game, as in resume('my_game.py') or verify(game)."
    )


def _home(rules: type[Rules]) -> tuple[str, str]:
    return getattr(sys.modules.get(rules.__module__), "__file__", None) or rules.__module__, rules.__qualname__


def _is_unchanged(rules: type[Rules], record: RulesRecord) -> bool:
    try:
        return blueprint_of(rules).fingerprint == record["fingerprint"]
    except WorkbenchError:
        return False


def _is_named(rules: type[Rules], record: RulesRecord) -> bool:
    return rules.__name__ == record["name"]


def _descendants(base: type[Rules]) -> Iterator[type[Rules]]:
    for rules in base.__subclasses__():
        if "__setattr__" not in vars(rules):  # else it is the engine's own window onto a class
            yield rules
            yield from _descendants(rules)
