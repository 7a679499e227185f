"""What one bot does more and less than the others at its table."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from workbench.estimates.frames import Frames
from workbench.estimates.measures import Estimate, Measure, estimate, estimate_differences
from workbench.estimates.standard import part_points
from workbench.estimates.wording import figure
from workbench.messages import _

TAKES, POINTS = "takes", "points"
_MARKED, _DISTINCT = 0.5, 1.3  # standard deviations from game to game: worth telling, and making another way to play


@dataclass(frozen=True)
class Habit:
    """How often a player takes something in a game, or its points from a score part."""

    own: Estimate
    usual: Estimate
    change: Estimate
    scale: float

    @property
    def size(self) -> float:
        return (self.change.value or 0) / self.scale

    @property
    def told(self) -> str:
        name, own, usual = self.own.subject, figure(self.own.value), figure(self.usual.value)
        if self.own.metric == POINTS and self.size > 0:
            return _("more points from “{name}” ({own} against {usual})", name=name, own=own, usual=usual)
        if self.own.metric == POINTS:
            return _("fewer points from “{name}” ({own} against {usual})", name=name, own=own, usual=usual)
        if self.size > 0:
            return _("“{name}” more often ({own} against {usual} a game)", name=name, own=own, usual=usual)
        return _("“{name}” less often ({own} against {usual} a game)", name=name, own=own, usual=usual)


def habits(own: Frames, usual: Frames, labels: Mapping[str, Sequence[str]]) -> dict[tuple[str, str], Habit]:
    """Of the players named "one" in each. `labels` gives what each action's text counts as."""
    names = sorted({name for each in labels.values() for name in each})
    links = pl.LazyFrame(
        [(text, names.index(it)) for text, each in labels.items() for it in each], ["action", "label"], orient="row"
    ).cast({"action": pl.String, "label": pl.Int32})
    before, after = (_measures(frames, names, links) for frames in (usual, own))
    found = zip(estimate(after), estimate(before), estimate_differences(before, after), strict=True)
    return {
        mine.key: Habit(
            mine, theirs, change, max(math.sqrt(mine.sample.variance + theirs.sample.variance) / math.sqrt(2), 0.3)
        )
        for mine, theirs, change in found
        if mine.sample and theirs.sample
    }


def marked(found: Mapping[tuple[str, str], Habit]) -> list[Habit]:
    """The largest first."""
    sure = (it for it in found.values() if abs(it.size) >= _MARKED and it.change.surely_outside(0, 0, among=len(found)))
    return sorted(sure, key=lambda habit: -abs(habit.size))


def is_unusual(found: Mapping[tuple[str, str], Habit]) -> bool:
    return any(abs(habit.size) >= _DISTINCT for habit in marked(found))


def are_alike(one: Mapping[tuple[str, str], Habit], other: Mapping[tuple[str, str], Habit]) -> bool:
    return all(abs(one[key].size - other[key].size) < _DISTINCT for key in one.keys() & other.keys())


def _measures(frames: Frames, names: Sequence[str], links: pl.LazyFrame) -> list[Measure]:
    points = (part_points(frames, part).alias(f"points {i}") for i, part in enumerate(frames.parts))
    players = (
        frames.players.lazy()
        .filter(bot="one")
        .select("game", "seat", *points)
        .unique("game", keep="first", maintain_order=True)
    )
    taken = (
        frames.events.lazy().select("game", pl.col("action").cast(pl.String), seat="player").join(links, on="action")
    )
    counts = taken.group_by("game", "seat").agg(
        (pl.col("label") == i).sum().alias(f"takes {i}") for i in range(len(names))
    )
    table = players.join(counts, on=["game", "seat"], how="left", maintain_order="left").fill_null(0)
    measures = [Measure(TAKES, name, table, pl.col(f"takes {i}")) for i, name in enumerate(names)]
    return measures + [Measure(POINTS, part, table, pl.col(f"points {i}")) for i, part in enumerate(frames.parts)]
