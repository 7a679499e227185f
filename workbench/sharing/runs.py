"""A run in a playtest: read back from its frames, or played again from its recipe."""

from __future__ import annotations

import contextlib
import functools
from typing import Any

import polars as pl

from workbench.errors import WorkbenchError, listing
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.players.stored_bots import read_bot, restored
from workbench.runs.collecting import collect, match_from
from workbench.runs.parts import TABLES
from workbench.runs.plan import make_plan
from workbench.runs.run import Run, replay_of
from workbench.runs.seating import with_rotation_read
from workbench.runs.simulation import simulate
from workbench.sharing.exhibits import Exhibit
from workbench.sharing.rulebooks import game_for, was_edited
from workbench.sharing.schema import require

# All that a file may ask of `simulate`. Above all, it may not name a folder to write to.
_OPTIONS = {"games", "bots", "seed", "bot_seed", "rotate", "max_decisions", "events", "standings"}
_GAMES_TRIED = 5  # where a fingerprint cannot tell whether these are the rules


def saved_run(item: Exhibit) -> Run:
    """Its `game` is None unless the very rules that made it are at hand."""
    record, game = item.record, None
    tables = {name: item.table(name) for name in TABLES if name in record["tables"]}
    for rules in record["rules"][:1]:
        with contextlib.suppress(WorkbenchError, LookupError, TypeError, ValueError, pl.exceptions.PolarsError):
            edited = was_edited(rules, found := game_for(rules, item.games))
            for number in tables["games"]["game"].head(_GAMES_TRIED) if edited is None else ():
                Run(tables, replayer=functools.partial(_replay, item)).replay(number)
            game = None if edited else found
    run = Run(
        tables,
        title=record["rules"][0]["title"] if record["rules"] else record["title"],
        description=record["method"].partition(", ")[2].removesuffix("."),  # what follows the count of games
        game=game,
        seed=(record["recipe"] or {}).get("seed"),
        recipe=record["recipe"] and with_rotation_read(record["recipe"]),
        replayer=functools.partial(_replay, item),
    )
    run.bot_files = item.bot_files
    return run


def played_again(item: Exhibit, game: Game) -> Run:
    recipe = item.record["recipe"] or {}
    if "matches" in recipe:
        return collect([match_from(match, game) for match in recipe["matches"]])
    games = item._members.outline(item.record["tables"]["games"])[0]
    require(recipe.get("games") == games, f"Its recipe is not for the {games:,} games that it holds")
    return simulate(game, games, **_options(item))


def _replay(item: Exhibit, number: int) -> Match:
    recipe, rules = item.record["recipe"], item.record["rules"]
    if recipe is None or not rules:
        raise WorkbenchError("These games rested on code that a file cannot hold, so they cannot be replayed.")
    game = game_for(rules[0], item.games)
    if "matches" in recipe:
        return match_from(recipe["matches"][number], game)
    return replay_of(make_plan(game, **_options(item)), number)


def _options(item: Exhibit) -> dict[str, Any]:
    recipe = item.record["recipe"] or {}
    require(_OPTIONS.issuperset(recipe), f"A run's recipe cannot have {listing(sorted(recipe.keys() - _OPTIONS))}")
    stored = recipe.get("bots", "greedy")
    with restored(item.bots, item.bot_files):
        bots = list(map(read_bot, stored)) if isinstance(stored, list) else read_bot(stored)
    return {**{name: value for name, value in with_rotation_read(recipe).items() if name != "games"}, "bots": bots}
