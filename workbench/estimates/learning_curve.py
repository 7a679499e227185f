"""The chart of how a bot improved as it learned."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import altair as alt

from workbench.estimates.display import Chart
from workbench.estimates.intervals import Sample, student_t
from workbench.estimates.marks import data, empty_chart, heading, layer, line_layers, number_axis
from workbench.estimates.redrawing import redrawable
from workbench.messages import _, joined

if TYPE_CHECKING:
    from workbench.bots.learned.model import Lesson, Milestone

_WIDTH = 420
_MOST_UNFINISHED = 0.25  # the share of games that may be stopped for their length


@redrawable
def learning_curve(lesson: Lesson) -> Chart:
    title = _("How the bot learned {title}", title=lesson.title)
    if not lesson.milestones:
        return empty_chart(title, _WIDTH, _("No games to show")).properties(
            title=heading(title, verdict(lesson), _WIDTH)
        )
    rows = [
        {"x": stop.games_learned, "y": stop.mean, **dict(zip(("low", "high"), _interval(stop, lesson), strict=True))}
        for stop in lesson.milestones
    ]
    measure = _("Average score") if lesson.in_points else _("Share of wins")
    if lesson.par is not None:
        measure = _("{measure} against its final self", measure=measure)
    x = alt.X("x:Q", title=str(_("Games played against itself")), axis={"format": "~s", "tickCount": 5})
    y = alt.Y(
        "y:Q",
        title=str(measure),
        axis=number_axis(not lesson.in_points),
        scale={"zero": not lesson.in_points},
    )
    band = layer("area", opacity=0.18).encode(x, alt.Y("low:Q"), alt.Y2("high:Q"))
    layers = [band, *line_layers(x, y, [])]
    if lesson.par is not None:
        layers.append(layer("rule", [{"y": lesson.par}], strokeDash=[4, 4]).encode(y="y:Q"))
    chart: Chart = alt.layer(*layers, data=data(rows))
    games = lesson.milestones[0].games
    note = joined([verdict(lesson), _("Each point is {games:,} games, with its 95% interval.", games=games)])
    return chart.properties(width=_WIDTH, height=200, title=heading(title, note, _WIDTH))


def verdict(lesson: Lesson) -> str:
    """Whether the last stretch of the lesson still made a difference."""
    if lesson.unfinished > _MOST_UNFINISHED:
        return _(
            "{unfinished:.0%} of its games never ended, so its progress cannot be told. Try a turn limit.",
            unfinished=lesson.unfinished,
        )
    if len(lesson.milestones) < 2:
        return _("The lesson was too short to show whether it was still improving.")
    before, last = lesson.milestones[-2:]
    gain = (last.mean if lesson.par is None else lesson.par) - before.mean
    variance = before.variance + (last.variance if lesson.par is None else 0)
    doubt = student_t(before.games - 1, 0.05) * math.sqrt(variance / before.games)
    if gain > doubt:
        return _("It was still improving at the end, so a higher effort should give a stronger bot.")
    if (most := gain + doubt) <= 0:
        return _("Its last stretch of learning brought no clear gain.")
    margin = (
        _("{points:.2g} points of score", points=most)
        if lesson.in_points
        else _("{points} percentage points", points=f"{100 * most:.0f}")
    )
    return _("Its last stretch of learning brought no clear gain: at most {margin}.", margin=margin)


def _interval(stop: Milestone, lesson: Lesson) -> tuple[float, float]:
    spread = 2 * math.sqrt(stop.variance)
    ends = (stop.mean - spread, stop.mean + spread) if lesson.in_points else (0.0, 1.0)
    limits = (-math.inf, math.inf) if lesson.in_points else ends
    return Sample(stop.games, stop.mean, stop.variance, ends, limits).interval() or (stop.mean, stop.mean)
