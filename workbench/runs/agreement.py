"""Holds a replayed game against its record, and machine code against plain Python."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from workbench import cache
from workbench.errors import RulesError, brief
from workbench.estimates.frames import Frame
from workbench.play.match import Match
from workbench.players.machine_code import native_for
from workbench.runs.batches import Batch, frames_of
from workbench.runs.plan import Plan
from workbench.runs.worker import replayed

# The guard's budget is counted in interpreted decisions and not in seconds, so that its verdict repeats.
_STEPS_A_DECISION = 110_000  # the compiled steps that pay for one
_FOR_NEW_RULES = 500  # which their compiling pays for
_FOR_COMPARING = 150  # one game with its record


def difference(match: Match, tables: Mapping[str, Frame], number: int) -> str:
    """How a match departs from the record of that game, if it does."""

    def rows(table: str, *columns: str) -> pl.DataFrame:
        return tables[table].lazy().filter(pl.col("game") == number).select(columns).collect()

    game, players = rows("games", "decisions", "finished"), rows("players", "seat", "score", "win")
    pairs: dict[str, tuple[list[Any], list[Any]]] = {
        "the scores": (players["score"].to_list(), match.scores),
        "the winners": (players.filter(pl.col("win") > 0)["seat"].to_list(), match.winners if match.over else []),
        "the number of decisions and whether it ended": ([*sum(game.rows(), ())], [len(match.history), match.over]),
    }
    if "events" in tables and "action" in tables["events"].lazy().collect_schema():
        actions = rows("events", "action")["action"].drop_nulls().to_list()
        for step, (stored, played) in enumerate(zip(actions, match.history, strict=False), 1):
            if stored != played:
                return f"action {step} was recorded as {brief(stored)}, and is {brief(played)} in the replay"
    for what, (was, now) in pairs.items():
        if len(was) != len(now) or not all(map(are_same, was, now)):
            return f"{what} were recorded as {brief(was)}, and are {brief(now)} in the replay"
    return ""


def are_same(one: object, other: object) -> bool:
    return one == other or (one != one and other != other)  # NaN


def guarded(plan: Plan, batches: Iterable[Batch]) -> Iterator[Batch]:
    """Passes the batches on, and plays the first few games again interpreted as soon as the run has paid for them."""
    budget, is_tried, unmarked = 0.0, False, ""
    waiting: list[tuple[int, list[int], Batch]] = []
    for batch in batches:
        if 0 in batch.samples and (native := native_for(plan.variant)):
            mark = _mark_of_agreement(native.translation.text)
            if not cache.fetch(mark):
                budget, unmarked = budget + _FOR_NEW_RULES + _FOR_COMPARING, mark
        budget += batch.steps / _STEPS_A_DECISION
        waiting += [(number, moves, batch) for number, moves in batch.samples.items()]
        while waiting and (cost := len(waiting[0][1]) + _FOR_COMPARING) <= budget:
            _compare_speeds(plan, *waiting.pop(0))
            budget, is_tried = budget - cost, True
        yield batch
    if is_tried and unmarked:
        cache.keep(unmarked, b"agreed")


@functools.lru_cache(maxsize=4)  # an analysis makes hundreds of runs of one build
def _mark_of_agreement(build: str) -> str:
    """It lies beside the build, so that only the run which compiled the rules pays for their first replay."""
    return f"agreed-{hashlib.sha256(build.encode()).hexdigest()}"


def _compare_speeds(plan: Plan, number: int, moves: list[int], batch: Batch) -> None:
    match = None
    try:
        match = replayed(plan, number, moves)
        problem = difference(match, frames_of(plan, batch), number)
    except RulesError as error:
        match, problem = error.match, f"in the replay, {str(error).rstrip('.')}"
    if problem:
        found = RulesError(
            f"Game {number} of the run (its seed is {plan.seed_of(number)}) went one way compiled, and another when "
            f"replayed in plain Python: {problem}. Look for state outside the fields, such as a list that a cached "
            "function returns; wb.check(game) helps to find it. compiled=False plays in plain Python alone."
        )
        found.match = match
        raise found
