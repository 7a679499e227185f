"""The estimates of one run, the differences between two, and games that show them."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from workbench.estimates.custom import Metrics, custom_measures
from workbench.estimates.frames import Frames
from workbench.estimates.measures import Estimate, Measure, estimate, estimate_differences, to_frame
from workbench.estimates.standard import outcomes, part_points, standard_measures


def all_measures(frames: Frames, metrics: Metrics | None = None, beside: Sequence[Frames] = ()) -> list[Measure]:
    return standard_measures(frames, beside) + custom_measures(frames, metrics)


def summarise(frames: Frames, metrics: Metrics | None = None) -> pl.DataFrame:
    """Rows of metric, subject, estimate, low and high (95%)."""
    return to_frame(estimate(all_measures(frames, metrics)))


def differences(a: Frames, b: Frames, metrics: Metrics | None = None) -> pl.DataFrame:
    """Estimates of b minus a over the games that both have played, with `flagged`."""
    a, b = a.shared_with(b), b.shared_with(a)
    changes = estimate_differences(all_measures(a, metrics, [b]), all_measures(b, metrics, [a]))
    return to_frame(changes).with_columns(flagged=pl.Series(flag_changes(changes), dtype=pl.Boolean))


def flag_changes(changes: Sequence[Estimate]) -> list[bool]:
    """Which differences are more than chance, allowing for how many were looked at."""
    return [change.surely_outside(0, 0, among=len(changes)) for change in changes]


def examples(frames: Frames) -> dict[str, int]:
    """Games worth replaying, by what they show: "longest", "closest", "seat 0 wins", "most flush" and so on."""
    games, players = frames.finished_games, frames.finished_players
    picks = {"longest": (games, pl.col("turns")), "shortest": (games, -pl.col("turns").cast(pl.Int64))}
    if len(frames.seats) > 1:
        margins = outcomes(frames).cast({"margin": pl.Float64}).collect().lazy()
        picks |= {"closest": (margins, -pl.col("margin")), "most one-sided": (margins, pl.col("margin"))}
    picks["highest score"] = players, pl.col("score")
    picks["lowest score"] = players, -pl.col("score").cast(pl.Float64)
    for seat in frames.seats:
        picks[f"seat {seat} wins"] = players.filter(pl.col("seat") == seat, pl.col("win") > 0), pl.col("win")
    for team in frames.labels("team"):
        picks[f"team {team} wins"] = frames.sides.filter(pl.col("side") == team, pl.col("win") > 0), pl.col("win")
    for part in frames.parts:
        size = part_points(frames, part).abs()
        picks[f"most {part}"] = players.filter(size > 0), size
    picks["unfinished"] = frames.games.lazy().filter(~pl.col("finished")), pl.col("decisions")
    found = {name: best_game(rows, by) for name, (rows, by) in picks.items()}
    return {name: game for name, game in found.items() if game is not None}


def best_game(rows: pl.LazyFrame, by: pl.Expr) -> int | None:
    """The first game in which `by` is at its highest, if there are any rows."""
    game: int | None = rows.filter(by == by.max()).select(pl.col("game").min()).collect().item()
    return game
