"""`wb.simulate`: many games by bots."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from workbench.engine.blueprint import Blueprint
from workbench.errors import WorkbenchError
from workbench.messages import _
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.players.bot import Bot, Strategy
from workbench.players.learning import usual_bot
from workbench.players.lessons import Supervision
from workbench.progress import progress_bar
from workbench.runs.agreement import guarded
from workbench.runs.batches import Batch
from workbench.runs.cluster import Cluster, checked_executor
from workbench.runs.dispatch import play_batches
from workbench.runs.folders import write_run
from workbench.runs.plan import DECISION_CAP, MOST_GAMES, make_plan, start_at
from workbench.runs.repeats import repetition
from workbench.runs.run import Run, planned_run, run_of
from workbench.runs.seating import Rotate
from workbench.seeds import whole_number
from workbench.tracebacks import short_traceback

Bots = str | Bot | Strategy | Sequence[str | Bot | Strategy]

MOST_BYTES = 10**9  # of compact results in memory
_ENOUGH_TO_JUDGE = 200  # games


@short_traceback
def simulate(
    game: Game | Match,
    games: int = 1000,
    bots: Bots | None = None,
    seed: int | None = None,
    *,
    workers: int | None = None,
    events: bool = True,
    compiled: bool = True,
    rotate: Rotate = False,
    max_decisions: int = DECISION_CAP,
    standings: bool = False,
    bot_seed: int = 0,
    progress: bool = True,
    executor: Any = None,
    out: str | os.PathLike[str] | None = None,
    viewpoint: int | None = None,
) -> Run:
    """Play `games` games. Game i depends on the seed and i alone, never on where or how fast it was played.

    game: a game, or a match to play many endings of.
    bots: a name, a `wb.bot(...)`, a function (view, actions, rng) -> action, or a list of those by seat. By
        default, "greedy".
    workers: threads; by default one for each core.
    events: whether to record `run.events`.
    compiled: False plays the same games in plain Python.
    rotate: gives every bot each seat and each neighbour equally often; "seats" keeps the neighbours.
    max_decisions: a game that gets this long is stopped, and reported as unfinished.
    standings: whether to record `run.standings`, the scores after each turn.
    bot_seed: changes the bots' own randomness, and leaves the games' chance as it is.
    executor: a Dask client, to play on its cluster.
    out: a new or empty folder, to write the games to as they finish, in place of keeping them in memory.
    viewpoint: for a match, the seat to choose. What it has not seen is then dealt afresh for each ending.
    """
    start = start_at(game, viewpoint) if isinstance(game, Match) else None
    if start and (executor is not None or out is not None):
        raise WorkbenchError(
            "A match's endings are played on this computer and kept in memory: drop executor= and out=."
        )
    if viewpoint is not None and not start:
        raise WorkbenchError("viewpoint= is for playing on from a match, as in wb.simulate(match, viewpoint=0).")
    game = Game(game.variant, game.game.path) if isinstance(game, Match) else game
    options = {"events": events, "compiled": compiled, "standings": standings}
    games = whole_number("games", games, 1, MOST_GAMES)
    workers = None if workers is None else whole_number("workers", workers, 1, 1024)
    executor = None if executor is None else checked_executor(executor)
    plan = make_plan(
        game,
        bots="greedy" if bots is None else bots,
        seed=seed,
        bot_seed=bot_seed,
        rotate=rotate,
        max_decisions=max_decisions,
        supervision=Supervision(workers, bool(progress)),
        **options,
    )
    plan = dataclasses.replace(plan, start=start)
    plan.variant.blueprint.reach.forget_answers()  # machine code starts afresh, and a cached list may have been edited
    crew = None if executor is None else functools.partial(Cluster, plan, executor, workers)
    blind = [player for player in plan.bots if player.is_blind(plan.variant.blueprint)]
    for player in blind[:1]:
        player.warn_if_blind(plan.variant.blueprint)
    if bots is None and not blind and compiled and usual_bot(game).learns:
        _suggest_learning(plan.variant.blueprint)

    with contextlib.closing(play_batches(plan, 0, games, workers=workers, crew=crew)) as played:
        batches = guarded(plan, progress_bar(played, games) if progress else played)
        if out is None:
            return run_of(plan, list(within_memory(batches, games)))
        tables, steps, lines = write_run(out, plan, games, batches)
    run = planned_run(plan, tables, games)
    run.cost, run.repetition = steps, repetition(lines)
    return run


@functools.lru_cache(maxsize=64)  # so that it is said once
def _suggest_learning(blueprint: Blueprint) -> None:
    advice = _('so the greedy bot only chases the score. bots="learned" plays it better, after a minute of learning.')
    print(_("{title} has no `evaluate`, {advice}", title=blueprint.title, advice=advice), file=sys.stderr)


def within_memory(batches: Iterable[Batch], games: int) -> Iterator[Batch]:
    """Refuses as soon as the games so far show that all of them will not fit."""
    played, size, records = 0, 0.0, {}
    for batch in batches:
        played += batch.count
        size += sum(table.estimated_size() for table in batch.tables.values())
        records[batch.recorder] = batch.records.estimated_size()
        whole = size * games / played + sum(records.values())
        if whole > MOST_BYTES and (played >= _ENOUGH_TO_JUDGE or whole > 10 * MOST_BYTES):
            fewer = f"about {float(f'{games * MOST_BYTES / whole / 1.5:.1g}'):,.0f} games or fewer"
            raise WorkbenchError(
                f"{games:,} games would take about {whole / 1e9:,.1f} GB of memory, and the limit is "
                f"{MOST_BYTES / 1e9:g} GB. {'Pass events=False, p' if 'events' in batch.tables else 'P'}lay {fewer}, "
                'or pass out="a-folder" to write them to disk.'
            )
        yield batch
