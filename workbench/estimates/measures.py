"""From one row a game to estimates and paired differences. The game is always the unit of sampling."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean, variance

import polars as pl

from workbench.estimates.intervals import ALPHA, Sample, student_t

Key = tuple[str, str]
"""A metric and its subject."""

_MOST_CELLS = 1_000_000  # games times measures, in one pass

ESTIMATES = pl.Schema(
    {"metric": pl.String, "subject": pl.String, "estimate": pl.Float64, "low": pl.Float64, "high": pl.Float64}
)


@dataclass(frozen=True, eq=False)
class Measure:
    """The quantity sum(value) / sum(weight), over a table with a `game` column and one row a game.

    A game whose value is null or whose weight is 0 does not count. Measures that share a table
    object are worked out in one pass over it.
    """

    metric: str
    subject: str
    table: pl.LazyFrame
    value: pl.Expr
    weight: pl.Expr = field(default_factory=lambda: pl.lit(1.0))
    share: bool = False
    """Whether it must lie between 0 and 1."""

    @property
    def key(self) -> Key:
        return self.metric, self.subject

    def columns(self, name: str) -> list[pl.Expr]:
        value = self.value.cast(pl.Float64)
        counts = value.is_finite() & (self.weight > 0)
        return [
            pl.when(counts).then(value).otherwise(0.0).alias(f"{name} value"),
            pl.when(counts).then(self.weight.cast(pl.Float64)).otherwise(0.0).alias(f"{name} weight"),
        ]


@dataclass(frozen=True)
class Estimate:
    """A measure worked out. `sample` is None when no game counted."""

    metric: str
    subject: str
    share: bool
    sample: Sample | None

    @property
    def key(self) -> Key:
        return self.metric, self.subject

    @property
    def value(self) -> float | None:
        return self.sample.mean if self.sample else None

    @property
    def games(self) -> int:
        return self.sample.evidence if self.sample else 0

    @property
    def bounds(self) -> tuple[float, float] | tuple[None, None]:
        return (self.sample and self.sample.interval()) or (None, None)

    def surely_outside(self, low: float = -math.inf, high: float = math.inf, *, among: int = 1) -> bool:
        return self.sample is not None and self.sample.surely_outside(low, high, among=among)


def to_frame(estimates: Iterable[Estimate]) -> pl.DataFrame:
    rows = [(each.metric, each.subject, each.value, *each.bounds) for each in estimates]
    return pl.DataFrame(rows, schema=ESTIMATES, orient="row")


def estimate(measures: Sequence[Measure]) -> list[Estimate]:
    """Work out each measure."""
    samples: dict[Measure, Sample | None] = {}
    for table, group in _passes(measures):
        row = (
            table.select(column for i, measure in enumerate(group) for column in measure.columns(f"{i}"))
            .select(column for i in range(len(group)) for column in _moments(f"{i}", [f"{i}"]))
            .collect()
            .row(0, named=True)
        )
        for i, measure in enumerate(group):
            samples[measure] = _sample(row, f"{i}", measure.share)
    return [Estimate(measure.metric, measure.subject, measure.share, samples[measure]) for measure in measures]


def estimate_share(metric: str, subject: str, hits: int, games: int) -> Estimate:
    """From a count of the games in which something happened."""
    mean = hits / games
    variance = mean * (1 - mean) * games / max(games - 1, 1)
    return Estimate(metric, subject, True, Sample(games, mean, variance, extremes=(0.0, 1.0), limits=(0.0, 1.0)))


def pooled(lessons: Sequence[Estimate]) -> Estimate:
    """The average over bots that were taught apart. Any spread among them beyond chance widens its interval."""
    samples = [each.sample for each in lessons if each.sample]
    if len(samples) < 2:
        return lessons[0]
    count, means = len(samples), [each.mean for each in samples]
    by_chance, games = fmean(each.variance / each.games for each in samples), sum(each.games for each in samples)
    habits = student_t(count - 1, ALPHA) * math.sqrt(max(variance(means) - by_chance, 0) / count)
    extremes = min(each.extremes[0] for each in samples), max(each.extremes[1] for each in samples)
    floor, ceiling = samples[0].limits
    limits = (max(floor, 0) if extremes[0] >= 0 else floor), ceiling
    sample = Sample(games, fmean(means), by_chance / count * games, extremes, limits, habits=habits)
    return replace(lessons[0], sample=sample)


def estimate_differences(before: Sequence[Measure], after: Sequence[Measure]) -> list[Estimate]:
    """After minus before for each measure that both have, with games of the same number as pairs."""
    later = {measure.key: measure for measure in after}
    pairs = [(measure, later[measure.key]) for measure in before if measure.key in later]
    groups: dict[tuple[int, int], list[tuple[Measure, Measure]]] = {}
    for a, b in pairs:
        groups.setdefault((id(a.table), id(b.table)), []).append((a, b))
    samples: dict[Measure, Sample | None] = {}
    for group in groups.values():
        first, second = (
            group[0][side].table.select(
                pl.col("game").cast(pl.Int64),
                *(column for i, pair in enumerate(group) for column in pair[side].columns(f"{i} {side}")),
            )
            for side in (0, 1)
        )
        row = (
            first.join(second, on="game", how="full", coalesce=True, maintain_order="left_right")
            .fill_null(0.0)
            .select(column for i in range(len(group)) for column in _moments(f"{i}", [f"{i} 0", f"{i} 1"]))
            .collect()
            .row(0, named=True)
        )
        for i, (a, b) in enumerate(group):
            samples[a] = _difference(row, f"{i}", a.share and b.share)
    return [Estimate(a.metric, a.subject, a.share and b.share, samples[a]) for a, b in pairs]


def _passes(measures: Sequence[Measure]) -> Iterator[tuple[pl.LazyFrame, list[Measure]]]:
    """Each table with its measures, as many at a time as memory allows."""
    for table in {id(measure.table): measure.table for measure in measures}.values():
        group = [measure for measure in measures if measure.table is table]
        if len(group) <= 2:
            yield table, group
            continue
        whole = table.collect()
        size = max(1, _MOST_CELLS // max(1, whole.height))
        for start in range(0, len(group), size):
            yield whole.lazy(), group[start : start + size]


def _moments(name: str, sides: list[str]) -> list[pl.Expr]:
    """Summarise one ratio, or the second minus the first, as one number a game (the delta method)."""
    weights = [pl.col(f"{side} weight") for side in sides]
    counts = pl.any_horizontal(weight > 0 for weight in weights)
    games = counts.sum()
    ratios, pulls = [], []
    for side, weight in zip(sides, weights, strict=True):
        value = pl.col(f"{side} value")
        ratios.append(value.sum() / weight.sum())
        pulls.append((value - ratios[-1] * weight) * games / weight.sum())
    mean, pull = (ratios[0], pulls[0]) if len(sides) == 1 else (ratios[1] - ratios[0], pulls[1] - pulls[0])
    pull = pull.filter(counts)
    return [
        games.alias(f"{name} games"),
        pl.min_horizontal((weight > 0).sum() for weight in weights).alias(f"{name} support"),
        mean.alias(f"{name} mean"),
        pull.var().fill_null(0.0).alias(f"{name} variance"),
        pull.min().alias(f"{name} below"),
        pull.max().alias(f"{name} above"),
    ]


def _read(row: Mapping[str, float], name: str) -> tuple[int, float, float, tuple[float, float]]:
    mean = _settled(row[f"{name} mean"])
    extremes = _settled(mean + row[f"{name} below"]), _settled(mean + row[f"{name} above"])
    variance = _settled(row[f"{name} variance"]) if not math.isclose(*extremes, rel_tol=1e-11) else 0.0
    return int(row[f"{name} games"]), mean, variance, extremes


def _settled(number: float) -> float:
    """Without the last digits, which depend on the order in which threads happened to add things up."""
    return 0.0 if abs(number) < 1e-13 else float(f"{number:.13g}")


def _sample(row: Mapping[str, float], name: str, share: bool) -> Sample | None:
    if not row[f"{name} support"]:
        return None
    games, mean, variance, extremes = _read(row, name)
    if share:
        return Sample(games, mean, variance, extremes=(0.0, 1.0), limits=(0.0, 1.0))
    return Sample(games, mean, variance, extremes)


def _difference(row: Mapping[str, float], name: str, share: bool) -> Sample | None:
    if not (support := int(row[f"{name} support"])):
        return None
    games, mean, variance, extremes = _read(row, name)
    if share:
        reach = games / support  # where few games count on one side, each of them weighs that much more
        return Sample(games, mean, variance, (-reach, reach), limits=(-1.0, 1.0), support=support)
    return Sample(games, mean, variance, extremes, support=support)
