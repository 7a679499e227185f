"""Finds the partnerships in a set of games. Rules do not declare them: they name several winners."""

from __future__ import annotations

from dataclasses import dataclass

import polars as pl

_LEAST_EACH_WAY = 5  # wins together, and losses together
_LEAST_GAMES_SCORED_ALIKE = 20


@dataclass(frozen=True)
class Team:
    seats: tuple[int, ...]
    shares_score: bool

    def __str__(self) -> str:
        return f"seats {', '.join(map(str, self.seats[:-1]))} and {self.seats[-1]}"


def teams_of(players: pl.LazyFrame, seats: int) -> list[Team]:
    """Seats that fared alike in every finished game, too often for chance. A whole table is not a team."""
    if seats < 3:
        return []
    win, score = pl.col("win"), pl.col("score")
    never_alone = players.group_by("seat").agg(win.max()).filter(win < 1).collect()["seat"].to_list()
    if len(never_alone) < 2:
        return []
    records = (
        players.filter(pl.col("seat").is_in(never_alone))
        .group_by("seat")
        .agg(
            wins=pl.struct("game", "win").hash().bitwise_xor(),
            scores=pl.struct("game", "score").hash().bitwise_xor(),
            both_ways=((win > 0).sum() >= _LEAST_EACH_WAY) & ((win == 0).sum() >= _LEAST_EACH_WAY),
            telling=(pl.len() >= _LEAST_GAMES_SCORED_ALIKE) & (score.min() < score.max()),
        )
    )
    groups = (
        records.group_by("wins")
        .agg(pl.col("seat").sort(), pl.col("both_ways", "telling").all(), shares_score=pl.n_unique("scores") == 1)
        .filter(pl.col("seat").list.len().is_between(2, seats - 1))
        .filter(pl.col("both_ways") | (pl.col("shares_score") & pl.col("telling")))
        .select("seat", "shares_score")
    )
    return [Team(tuple(members), shares_score) for members, shares_score in sorted(groups.collect().rows())]
