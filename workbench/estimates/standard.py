"""What is measured in every game, whatever its rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count, takewhile

import polars as pl

from workbench.estimates.frames import Frames
from workbench.estimates.measures import Estimate, Measure
from workbench.estimates.wording import seat_name
from workbench.messages import _, keyed

METRICS = (
    "win",
    "score",
    "points",
    "point_share",
    "margin",
    "tie",
    "turns",
    "decisions",
    "ending",
    "unfinished",
)


def outcomes(frames: Frames) -> pl.LazyFrame:
    """For each finished game, the `margin` of the best score over the next, and whether it was a `tie`.

    A team counts once. Where there was only one, there is no margin.
    """
    scores, winners = pl.col("score"), pl.col("win") > 0
    if frames.declares_teams:
        margin: pl.Expr = pl.when(pl.len() > 1, scores.null_count() == 0).then(scores.max() - scores.top_k(2).min())
        return frames.sides.group_by("game", maintain_order=True).agg(margin=margin, tie=winners.sum() > 1)
    scores = scores.filter(frames.once_a_team(scoring=True)) if frames.teams else scores
    margin, tie = scores.max() - scores.top_k(2).min(), (winners & frames.once_a_team()).sum() > 1
    return frames.per_game(margin=_if_known(scores, margin), tie=_if_known(winners, tie))


def _if_known(column: pl.Expr, figure: pl.Expr) -> pl.Expr:
    return pl.when(column.null_count() == 0).then(figure)


def known_sum(column: pl.Expr) -> pl.Expr:
    """Over a game's players. It is unknown if one of theirs is."""
    return _if_known(column, column.sum())


def standard_measures(frames: Frames, beside: Sequence[Frames] = ()) -> list[Measure]:
    """In the order of METRICS. A team, score part or ending that only the runs `beside` have counts as 0 here."""
    runs = [frames, *beside]
    parts = list(dict.fromkeys(part for run in runs for part in run.parts))
    endings = sorted({ending for run in runs for ending in run.endings})
    measures = [*by_seat(frames), *by_bot(frames), *by_team(frames, beside), *by_role(frames)]
    measures += [*by_table(frames, parts), *by_game(frames, endings)]
    return sorted(measures, key=lambda measure: METRICS.index(measure.metric))


def by_seat(frames: Frames) -> list[Measure]:
    measures = []
    for seat in frames.seats:
        table = frames.scored_players.filter(pl.col("seat") == seat)
        measures.append(Measure("win", seat_name(seat), table, pl.col("win"), share=True))
        measures.append(Measure("score", seat_name(seat), table, pl.col("score")))
    return measures


def seat_wins(estimates: Iterable[Estimate]) -> list[Estimate]:
    """The seats' own win shares, without those of bots, teams and roles."""
    by_key = {each.key: each for each in estimates}
    return [by_key[key] for key in takewhile(by_key.__contains__, (("win", seat_name(seat)) for seat in count()))]


def by_bot(frames: Frames) -> list[Measure]:
    """For each seat that a bot held, so that the fair win share is the same as a seat's."""
    if len(frames.bots) < 2:
        return []
    measures = []
    for bot in frames.bots:
        table = (
            frames.finished_players.filter(pl.col("bot").cast(pl.String) == bot)
            .group_by("game", maintain_order=True)
            .agg(pl.col("win", "score").cast(pl.Float64).sum(), seats=pl.len())
        )
        measures.append(Measure("win", bot, table, pl.col("win"), pl.col("seats"), share=True))
        measures.append(Measure("score", bot, table, pl.col("score"), pl.col("seats")))
    return measures


def by_team(frames: Frames, beside: Sequence[Frames] = ()) -> list[Measure]:
    """Out of all finished games, since a team that has no seat left at the end has lost."""
    if not frames.declares_teams:
        return []
    measures = []
    for team in sorted({team for run in (frames, *beside) for team in run.labels("team")}):
        wins = pl.col("win").filter(pl.col("side") == team).sum()
        table = frames.sides.group_by("game", maintain_order=True).agg(wins)
        measures.append(Measure("win", keyed(_("team {team}", team=team)), table, pl.col("win"), share=True))
    return measures


def by_role(frames: Frames) -> list[Measure]:
    """For each seat that ended in the role. Its team's win is its own, whole."""
    measures = []
    for role in frames.labels("role"):
        rows = frames.with_whole_wins.filter(pl.col("role") == role)
        table = rows.group_by("game", maintain_order=True).agg(pl.sum("win"), seats=pl.len())
        measures.append(
            Measure("win", keyed(_("role {role}", role=role)), table, pl.col("win"), pl.col("seats"), share=True)
        )
    return measures


def by_table(frames: Frames, parts: Sequence[str]) -> list[Measure]:
    """What takes all of a game's players to work out."""
    points = [part_points(frames, part) for part in parts]
    table = frames.per_game(
        *(known_sum(each).alias(f"points {i}") for i, each in enumerate(points)),
        *(known_sum(each.abs()).alias(f"size {i}") for i, each in enumerate(points)),
        seats=pl.len(),
    )
    measures = [Measure("points", part, table, pl.col(f"points {i}"), pl.col("seats")) for i, part in enumerate(parts)]
    if len(parts) > 1:
        total = pl.sum_horizontal((pl.col(f"size {i}").cast(pl.Float64) for i in range(len(parts))), ignore_nulls=False)
        measures += [
            Measure("point_share", part, table, pl.col(f"size {i}"), total, share=True) for i, part in enumerate(parts)
        ]
    if len(frames.seats) > 1:
        results = outcomes(frames)
        measures.append(Measure("margin", "game", results, pl.col("margin")))
        measures.append(Measure("tie", "game", results, pl.col("tie"), share=True))
    return measures


def by_game(frames: Frames, endings: Sequence[str]) -> list[Measure]:
    table, finished = frames.games.lazy(), pl.col("finished")
    ending = pl.col("ending").cast(pl.String)
    return [
        Measure("turns", "game", table, pl.when(finished).then("turns")),
        Measure("decisions", "game", table, pl.when(finished).then("decisions")),
        *(Measure("ending", name, table, finished & ending.eq_missing(name), share=True) for name in endings),
        Measure("unfinished", "game", table, ~finished, share=True),
    ]


def part_points(frames: Frames, part: str) -> pl.Expr:
    """A player's points from a score part. By position, since polars reads names such as `*` as patterns."""
    if part not in frames.parts:
        return pl.col("win") * 0.0
    points = pl.nth(frames.players.collect_schema().names().index(part)).cast(pl.Float64)
    return points if frames.is_typed else points.fill_null(0.0)
