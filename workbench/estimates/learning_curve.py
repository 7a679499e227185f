"""The chart of how a bot improved as it learned."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import altair as alt

from workbench.estimates.display import Chart
from workbench.estimates.intervals import Sample, student_t
from workbench.estimates.marks import data, empty_chart, heading, layer, line_layers, number_axis
from workbench.estimates.wording import counted

if TYPE_CHECKING:
    from workbench.bots.learned.model import Lesson, Milestone

_WIDTH = 420
_MOST_UNFINISHED = 0.25  # the share of games that may be stopped for their length


def learning_curve(lesson: Lesson) -> Chart:
    title = f"How the bot learned {lesson.title}"
    if not lesson.milestones:
        return empty_chart(title, _WIDTH, "No games to show").properties(title=heading(title, verdict(lesson), _WIDTH))
    rows = [
        {"x": stop.games_learned, "y": stop.mean, **dict(zip(("low", "high"), _interval(stop, lesson), strict=True))}
        for stop in lesson.milestones
    ]
    beside = " against its final self" if lesson.par is not None else ""
    x = alt.X("x:Q", title="Games played against itself", axis={"format": "~s", "tickCount": 5})
    y = alt.Y(
        "y:Q",
        title=("Average score" if lesson.in_points else "Share of wins") + beside,
        axis=number_axis(not lesson.in_points),
        scale={"zero": not lesson.in_points},
    )
    band = layer("area", opacity=0.18).encode(x, alt.Y("low:Q"), alt.Y2("high:Q"))
    layers = [band, *line_layers(x, y, [])]
    if lesson.par is not None:
        layers.append(layer("rule", [{"y": lesson.par}], strokeDash=[4, 4]).encode(y="y:Q"))
    chart: Chart = alt.layer(*layers, data=data(rows))
    note = f"{verdict(lesson)} Each point is {counted(lesson.milestones[0].games, 'game')}, with its 95% interval."
    return chart.properties(width=_WIDTH, height=200, title=heading(title, note, _WIDTH))


def verdict(lesson: Lesson) -> str:
    """Whether the last stretch of the lesson still made a difference."""
    if lesson.unfinished > _MOST_UNFINISHED:
        return f"{lesson.unfinished:.0%} of its games never ended, so its progress cannot be told. Try a turn limit."
    if len(lesson.milestones) < 2:
        return "The lesson was too short to show whether it was still improving."
    before, last = lesson.milestones[-2:]
    gain = (last.mean if lesson.par is None else lesson.par) - before.mean
    variance = before.variance + (last.variance if lesson.par is None else 0)
    doubt = student_t(before.games - 1, 0.05) * math.sqrt(variance / before.games)
    if gain > doubt:
        return "It was still improving at the end, so a higher effort should give a stronger bot."
    margin = (
        f"{gain + doubt:.2g} points of score" if lesson.in_points else f"{100 * (gain + doubt):.0f} percentage points"
    )
    most = f": at most {margin}" if gain + doubt > 0 else ""
    return f"Its last stretch of learning brought no clear gain{most}."


def _interval(stop: Milestone, lesson: Lesson) -> tuple[float, float]:
    spread = 2 * math.sqrt(stop.variance)
    ends = (stop.mean - spread, stop.mean + spread) if lesson.in_points else (0.0, 1.0)
    limits = (-math.inf, math.inf) if lesson.in_points else ends
    return Sample(stop.games, stop.mean, stop.variance, ends, limits).interval() or (stop.mean, stop.mean)
