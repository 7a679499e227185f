"""Frames of made-up games whose true figures are known."""

import numpy as np
import polars as pl

from workbench.estimates.frames import Frames


def frames_of(scores, *, parts=None, finished=None, bots=None, turns=None, events=None):
    """From a games-by-seats table of scores. The highest wins, and ties share."""
    scores = np.asarray(scores)
    count, seats = scores.shape
    finished = np.ones(count, bool) if finished is None else np.asarray(finished)
    turns = np.full(count, 10) if turns is None else np.asarray(turns)
    best = scores == scores.max(axis=1, keepdims=True)
    win = np.where(finished[:, None], best / best.sum(axis=1, keepdims=True), np.nan)
    games = pl.DataFrame(
        {
            "game": np.arange(count),
            "seed": np.arange(count),
            "turns": turns,
            "decisions": turns * 2,
            "finished": finished,
        }
    ).with_columns(ending=pl.when("finished").then(pl.lit("last round")))
    players = pl.DataFrame(
        {
            "game": np.repeat(np.arange(count), seats),
            "seat": np.tile(np.arange(seats), count),
            "bot": pl.Series(bots or ["greedy"] * seats).gather(np.tile(np.arange(seats), count)),
            "score": scores.ravel(),
            "win": pl.Series(win.ravel()).fill_nan(None),
            **{name: np.ravel(points) for name, points in (parts or {}).items()},
        }
    )
    return Frames(games, players, events)


def card_game(games, seed=0, flush=4, seats=4):
    rng = np.random.default_rng(seed)
    parts = {
        "pair": rng.poisson(3, (games, seats)),
        "flush": flush * rng.binomial(1, 0.2, (games, seats)),
        "벌점": -rng.poisson(0.6, (games, seats)),
    }
    return frames_of(sum(parts.values()), parts=parts, turns=30 + flush + rng.poisson(20, games))


def row(frame, metric, subject="game"):
    return frame.filter(metric=metric, subject=subject).row(0, named=True)
