"""Played games, kept compact, and the frames that users get from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from workbench.engine.blueprint import Blueprint
from workbench.engine.kinds import INT
from workbench.play.traces import widened
from workbench.runs.plan import Plan
from workbench.runs.repeats import Line
from workbench.seeds import SEED_LIMIT

GAMES_SCHEMA = {
    **dict.fromkeys(("game", "seed", "turns", "decisions"), pl.Int64()),
    "finished": pl.Boolean(),
    "ending": pl.String(),
}


@dataclass(frozen=True)
class Batch:
    """Games `first` to `first + count - 1`. Each column is as narrow as its values allow."""

    first: int
    count: int
    steps: int  # actions played, in the games and in the bots' thoughts
    seconds: float
    tables: dict[str, pl.DataFrame]  # games and players; if recorded, events (as recording.ROW), standings and moves
    records: pl.DataFrame = field(default_factory=pl.DataFrame)  # what the events' `record` column points into
    recorder: str = ""  # a later batch of the same recorder has the same records, and perhaps more
    samples: dict[int, list[int]] = field(default_factory=dict)  # the moves of a compiled run's first few games
    lines: list[Line] = field(default_factory=list)  # how the run's first games went

    @property
    def pace(self) -> float:
        """Games a second, on the one thread that played it."""
        return self.count / max(self.seconds, 1e-6)


def joined(batches: Sequence[Batch]) -> Batch:
    """Consecutive batches as one, which cannot be joined again: its records are no one recorder's."""
    if len(batches) == 1:
        return batches[0]
    longest = {batch.recorder: batch.records for batch in sorted(batches, key=lambda batch: batch.records.height)}
    offsets, total = {}, 0
    for recorder, records in longest.items():
        offsets[recorder], total = total, total + records.height

    def part(batch: Batch, name: str) -> pl.DataFrame:
        if name == "events" and offsets[batch.recorder]:
            moved = batch.tables[name]["record"].cast(pl.UInt32) + offsets[batch.recorder]
            return batch.tables[name].with_columns(moved.shrink_dtype())
        return batch.tables[name]

    tables = {name: _stacked([part(batch, name) for batch in batches]) for name in batches[0].tables}
    count, steps = sum(batch.count for batch in batches), sum(batch.steps for batch in batches)
    seconds, records = sum(batch.seconds for batch in batches), pl.concat(longest.values())
    return Batch(batches[0].first, count, steps, seconds, tables, records, "+".join(longest))


def _stacked(frames: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames, how="vertical_relaxed", rechunk=False)


def score_schema(blueprint: Blueprint) -> dict[str, pl.DataType]:
    kinds = {"score": blueprint.whole_scores, **{name: kind == INT for name, kind in blueprint.score_parts.items()}}
    return {name: pl.Int64() if whole else pl.Float64() for name, whole in kinds.items()}


def label_schema(blueprint: Blueprint) -> dict[str, pl.DataType]:
    """The last columns of `players`, for rules that declare teams or roles."""
    labels: dict[str, pl.DataType] = {"team": pl.String(), "role": pl.String()} if blueprint.has_labels else {}
    return labels | ({"team_score": score_schema(blueprint)["score"]} if blueprint.teams else {})


def frames_of(plan: Plan, batch: Batch) -> dict[str, pl.LazyFrame]:
    """Lazy, so that a query pays only for the columns that it reads."""
    tables = {name: table.lazy() for name, table in batch.tables.items()}
    game, seat = pl.col("game").cast(pl.Int64), pl.col("seat").cast(pl.Int64)
    score, *parts = (pl.col(name).cast(dtype) for name, dtype in score_schema(plan.variant.blueprint).items())
    labels = pl.lit(pl.Series([str(player) for player in plan.bots]))
    seated = pl.lit(pl.Series(plan.seatings.ravel())).gather(game % len(plan.seatings) * len(plan.bots) + seat)
    bot = labels.gather(seated if plan.rotate else seat).alias("bot")
    sharers = pl.col("win")  # 0 for a seat that lost
    win = pl.when(sharers == 0).then(0.0).otherwise(1.0 / sharers.cast(pl.Float64)).alias("win")
    seed = ((game + plan.first_seed) % SEED_LIMIT).alias("seed")
    blueprint = plan.variant.blueprint
    names = {"team": blueprint.teams, "role": blueprint.roles}  # by number, and -1 for none
    for name, dtype in label_schema(blueprint).items():
        column = (
            pl.lit(pl.Series([*names[name], None], dtype=dtype)).gather(pl.col(name)) if name in names else pl.col(name)
        )
        parts.append(column.cast(dtype).alias(name))
    lengths = pl.col("turns", "decisions").cast(pl.Int64)
    frames = {
        "games": tables["games"].select(game, seed, lengths, "finished", "ending"),
        "players": tables["players"].select(game, seat, bot, score, win, *parts),
    }
    if "events" in tables:
        frames["events"] = widened(tables["events"], batch.records)
    if "standings" in tables:
        frames["standings"] = tables["standings"].select(game, pl.col("turn").cast(pl.Int64), seat, score)
    if "moves" in tables:
        frames["moves"] = tables["moves"]
    return frames
