"""The fixed partnerships in a set of games: those that the rules declare, or else those that the results show."""

from __future__ import annotations

from dataclasses import dataclass

import polars as pl

from workbench.messages import _, keyed, series

_LEAST_EACH_WAY = 5  # wins together, and losses together
_LEAST_GAMES_SCORED_ALIKE = 20


@dataclass(frozen=True)
class Team:
    seats: tuple[int, ...]
    shares_score: bool

    @property
    def name(self) -> str:
        return keyed(_("seats {seats}", seats=series(map(str, self.seats), None)))


def declared_teams(players: pl.LazyFrame, seats: int) -> list[Team]:
    """None at all if any seat's team differs from one game to another. A whole table is not a team."""
    shares = (pl.col("score") == pl.col("team_score")).all()
    places = players.group_by("team", "seat").agg(shares_score=shares).collect()
    if places.height != seats:
        return []
    teams = places.drop_nulls("team").group_by("team").agg(pl.col("seat").sort(), pl.col("shares_score").all())
    found = [Team(tuple(members), shares_score) for _, members, shares_score in teams.rows()]
    return sorted((team for team in found if 1 < len(team.seats) < seats), key=lambda team: team.seats)


def inferred_teams(players: pl.LazyFrame, seats: int) -> list[Team]:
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
