"""`wb.check`: plays many games and looks for what rules commonly get wrong."""

from __future__ import annotations

import os

from workbench.checking.faults import Fault, Sightings, waivers_of
from workbench.checking.many_games import Runs
from workbench.checking.report import CheckReport
from workbench.checking.walk import Walker
from workbench.errors import WorkbenchError, brief
from workbench.play.game import Game, load
from workbench.rules import Rules
from workbench.seeds import SEED_LIMIT, checked_seed, whole_number
from workbench.tracebacks import short_traceback

MOST_GAMES = 100_000
DECISIONS_A_GAME = 2  # that are examined closely, for each game asked for


@short_traceback
def check(
    game: Game | str | os.PathLike[str] | type[Rules], games: int = 1000, seed: int | None = 0, *, compiled: bool = True
) -> CheckReport:
    """Play about `games` games, and report each fault with a match that shows it. docs/checking.md lists them.

    With `compiled=False` it plays a tenth as many, all in plain Python.
    """
    if not isinstance(compiled, bool):
        raise WorkbenchError(f"compiled cannot be {brief(compiled)}: it takes True or False.")
    game, games, seed = load(game), whole_number("games", games, 1, MOST_GAMES), checked_seed(seed)
    waivers, sightings = waivers_of(game.variant.blueprint.rules), Sightings()
    walker, runs = Walker(game, sightings), Runs(game, seed, compiled, sightings)
    while walker.decisions < DECISIONS_A_GAME * games and walker.games < games:
        walker.walk((seed + walker.games) % SEED_LIMIT)
        if sightings.has(Fault.CRASH, Fault.NO_ACTION):  # it may be an endless loop, which takes seconds each time
            break
    else:
        runs.play(games)
    walker.conclude()
    method = f"{walker.decisions:,} decisions were examined one by one. {runs.method} Seed {seed}."
    return CheckReport(game, sightings.worst_first(), waivers, runs.counts, method, seed)
