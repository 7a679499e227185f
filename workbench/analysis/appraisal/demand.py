"""How often and when a table of bots takes each thing that it is offered."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from workbench.analysis.appraisal.things import CARDS, Catalogue, Thing
from workbench.estimates.measures import Estimate, Measure, estimate
from workbench.runs.experiments import Fork, Laboratory

CLEARLY_DEARER = 0.2  # of the range of the costs
_MOST_THINGS = 500
_PLAYER = ("thing", "game", "seat")


@dataclass(frozen=True)
class Demand:
    """An offer counts only where the seat could also have chosen something else."""

    thing: Thing
    offered: float  # the share of all players who are offered it at all
    taken: Estimate  # of the turns in which it is on offer
    ever: Estimate  # of the players who are offered it
    at_once: Estimate  # likewise, in the first turn that they are
    over_dearer: Estimate  # the first time that they choose between it and a clearly dearer card
    turn: float | None  # on average, when a player first takes it
    first_offers: list[Fork]
    first_takes: list[Fork]


def demands(laboratory: Laboratory, catalogue: Catalogue, kinds: Collection[str] = ()) -> list[Demand]:
    """Unless `kinds` of action are named, each card goes by the kind through which players first meet the cards."""
    named = [catalogue.things_in(action) for action in laboratory.actions]
    things = sorted({thing for found in named for thing in found if not kinds or thing.kind in kinds})
    numbers = {thing: number for number, thing in enumerate(things)}
    links = [(action, numbers[it]) for action, found in enumerate(named) for it in found if it in numbers]
    if not links:
        return []
    costs = [catalogue.costs.get(thing.name) if thing.group == CARDS else None for thing in things]
    players = _by_player(laboratory.offers, links, costs, dearer_by(catalogue.costs.values()))
    offered = dict(players["thing"].value_counts().iter_rows())
    kept = sorted(
        _principal(players, things), key=lambda number: (things[number].group != CARDS, -offered[number], number)
    )
    rows = players.partition_by("thing", as_dict=True)
    return [_demand(things[number], rows[number,], laboratory.payoffs.size) for number in sorted(kept[:_MOST_THINGS])]


def dearer_by(costs: Collection[float]) -> float:
    return CLEARLY_DEARER * (max(costs) - min(costs)) if costs else 0.0


def _by_player(
    offers: pl.DataFrame, links: list[tuple[int, int]], costs: list[float | None], margin: float
) -> pl.DataFrame:
    """A row for each thing and each player who was offered it."""
    decision, taken, step, turn = ("game", "step"), pl.col("taken"), pl.col("step"), pl.col("turn")
    cost = pl.lit(pl.Series(costs, dtype=pl.Float64)).gather(pl.col("thing"))
    is_dearer = pl.col("cost").max().over(decision) > pl.col("cost") + margin
    lost_to_dearer = pl.col("cost").filter(taken).max().over(decision) > pl.col("cost") + margin
    return (
        offers.lazy()
        .with_columns(options=pl.len().over(decision))
        .join(pl.LazyFrame(links, {"action": pl.Int32, "thing": pl.Int32}, orient="row"), on="action")
        .group_by("thing", *decision)
        .agg(pl.first("seat", "turn"), taken=pl.any("chosen"), is_open=pl.len() < pl.first("options"))
        .with_columns(cost=cost)
        .with_columns(is_contest=(is_dearer & (taken | lost_to_dearer.fill_null(False))).fill_null(False))
        .filter("is_open")
        .sort(*decision)
        .group_by(_PLAYER)
        .agg(
            first_offer=step.first(),
            first_take=step.filter(taken).first(),
            turn=turn.filter(taken).first(),
            at_once=(taken & (turn == turn.first())).any(),
            over_dearer=taken.filter("is_contest").first(),
            turns_offered=turn.n_unique(),
            turns_taken=turn.filter(taken).n_unique(),
        )
        .sort(_PLAYER)
        .collect()
    )


def _principal(players: pl.DataFrame, things: list[Thing]) -> list[int]:
    name = pl.lit(pl.Series([f"{thing.group}\0{thing.name}" for thing in things])).gather(pl.col("thing"))
    met_first = players.filter(pl.col("first_offer") == pl.col("first_offer").min().over(name, "game", "seat"))
    meetings = Counter[str]()
    for number, count in met_first["thing"].value_counts().iter_rows():
        meetings[things[number].kind] += count * (things[number].group == CARDS)
    best: dict[tuple[str, str], int] = {}
    for number in sorted(players["thing"].unique(), key=lambda number: (-meetings[things[number].kind], number)):
        best.setdefault((things[number].group, things[number].name), number)
    return list(best.values())


def _demand(thing: Thing, players: pl.DataFrame, everyone: int) -> Demand:
    games = players.lazy().group_by("game", maintain_order=True)
    table = games.agg(
        pl.sum("turns_offered", "turns_taken", "at_once", "over_dearer"),
        players=pl.len(),
        takers=pl.count("first_take"),
        contests=pl.count("over_dearer"),
    )
    ratios = {
        "taken": ("turns_taken", "turns_offered"),
        "ever_taken": ("takers", "players"),
        "taken_at_once": ("at_once", "players"),
        "taken_over_dearer": ("over_dearer", "contests"),
    }
    taken, ever, at_once, over_dearer = estimate(
        [Measure(name, thing.name, table, pl.col(hits), pl.col(of), share=True) for name, (hits, of) in ratios.items()]
    )
    offers, takes = (
        [Fork(*row) for row in players.select("game", step, "seat").drop_nulls().iter_rows()]
        for step in ("first_offer", "first_take")
    )
    turn = players.select(pl.mean("turn")).item()
    return Demand(thing, players.height / everyone, taken, ever, at_once, over_dearer, turn, offers, takes)
