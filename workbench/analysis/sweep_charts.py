"""Lines with bands for a sweep of one parameter, and heat maps for two."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import altair as alt

from workbench.analysis.naming import title_of
from workbench.estimates.display import PALETTE, Chart
from workbench.estimates.marks import (
    WIDTH,
    data,
    empty_chart,
    heading,
    layer,
    line_layers,
    number_axis,
    plain,
    series_styles,
)
from workbench.estimates.measures import Estimate, Key
from workbench.estimates.redrawing import redrawable
from workbench.estimates.wording import figure
from workbench.messages import _, joined

Axes = Mapping[str, Mapping[str, object]]
"""For each parameter, what the frame shows for each of its labels."""


@dataclass(frozen=True)
class Point:
    labels: dict[str, str]
    estimates: dict[Key, Estimate]
    changes: list[Estimate]
    """Against the first point."""

    def __str__(self) -> str:
        return ", ".join(f"{name}={label}" for name, label in self.labels.items())


Cells = Sequence[tuple[Point, Estimate]]
Channel = TypeVar("Channel", alt.X, alt.Y)

_MOST_HEAT_MAPS = 12
_HEAT = ["#f1f6fb", "#6fa8dc"]  # light at both ends, so that one dark ink reads on every cell


def sweep_charts(axes: Axes, points: Sequence[Point], keys: Sequence[Key]) -> list[Chart]:
    def cells(wanted: Sequence[Key]) -> Cells:
        found = [(point, point.estimates.get(key)) for key in wanted for point in points]
        return [(point, each) for point, each in found if each and each.value is not None]

    if len(axes) == 2:
        return [_heat_map(axes, cells([key]), _title([key])) for key in keys[:_MOST_HEAT_MAPS]]
    families = [[key for key in keys if key[0] == metric] for metric in dict.fromkeys(metric for metric, _ in keys)]
    groups = []
    for family in families:
        size = math.ceil(len(family) / math.ceil(len(family) / len(PALETTE)))  # nine lines make five and four
        groups += [family[i : i + size] for i in range(0, len(family), size)]
    return [_lines(axes, cells(group), _title(group)) for group in groups]


def _title(keys: Sequence[Key]) -> str:
    metric, subject = keys[0]
    return joined([title_of(metric), subject if len(keys) == 1 and subject != "game" else ""], ": ")


@redrawable
def _lines(axes: Axes, cells: Cells, title: str) -> Chart:
    if not cells:
        return empty_chart(title)
    ((name, values),) = axes.items()
    numeric = all(type(value) in (int, float) for value in values.values())
    rows = [
        {
            "x": values[point.labels[name]] if numeric else point.labels[name],
            "series": each.subject,
            "estimate": each.value,
            "low": each.bounds[0],
            "high": each.bounds[1],
        }
        for point, each in cells
    ]
    subjects = list(dict.fromkeys(each.subject for _, each in cells))
    styles = series_styles(subjects)
    y = alt.Y("estimate:Q", title=None, axis=number_axis(cells[0][1].share), scale=alt.Scale(nice=5))
    spread: dict[str, Any] = {"y": alt.Y("low:Q", stack=None), "y2": "high:Q"} | (
        {"color": styles["color"]} if styles else {}
    )
    if numeric:
        whole = all(type(value) is int for value in values.values())
        axis = alt.Axis(format=",~r", grid=False, tickCount=min(len(values), 8), tickMinStep=1 if whole else 0)
        x = alt.X("x:Q", title=plain(name), axis=axis, scale=alt.Scale(zero=False, nice=False, padding=8))
        layers = [layer("area", opacity=0.16).encode(x, **spread), *line_layers(x, y, subjects)]
    else:  # nothing lies between two choices, so no line joins them
        x = _labels_on(alt.X, name, list(values))
        apart: dict[str, Any] = {"xOffset": alt.XOffset("series:N")} if styles else {}
        ranges = layer("rule", strokeWidth=1.5).encode(x, **spread, **apart)
        layers = [ranges, line_layers(x, y, subjects)[1].encode(**apart)]
    return alt.LayerChart(
        data=data(rows),
        layer=layers,
        title=heading(title, _("With 95% intervals.")),
        description=_description(title, cells),
        width=WIDTH + 30,
        height=150,
    )


@redrawable
def _heat_map(axes: Axes, cells: Cells, title: str) -> Chart:
    if not cells:
        return empty_chart(title)
    across, down = axes
    share = cells[0][1].share
    rows = [
        {
            "x": point.labels[across],
            "y": point.labels[down],
            "estimate": each.value,
            "figure": figure(each.value, share),
        }
        for point, each in cells
    ]
    # The colours span at least the widest interval twice over, or pure noise would paint a vivid pattern.
    values = [each.value or 0.0 for _, each in cells]
    noise = max((each.bounds[1] or 0) - (each.bounds[0] or 0) for _, each in cells)
    middle, reach = (min(values) + max(values)) / 2, max((max(values) - min(values)) / 2, noise, 1e-9)
    width = max(WIDTH, min(40 * len(axes[across]), 560))
    roomy = width / len(axes[across]) >= 34
    colour = alt.Color(
        "estimate:Q",
        scale=alt.Scale(domain=[middle - reach, middle + reach], range=_HEAT, interpolate="rgb"),
        legend=None if roomy else alt.Legend(title=None, format="~%" if share else ",~r"),
    )
    place = _labels_on(alt.X, across, list(axes[across])), _labels_on(alt.Y, down, list(axes[down])[::-1])
    layers = [alt.Chart(mark="rect").encode(*place, colour)]
    if roomy:
        layers.append(layer("text", color="#14181d").encode(*place, text="figure:N"))
    return alt.LayerChart(
        data=data(rows),
        layer=layers,
        title=heading(
            title, _("Each figure is good to ±{noise}.", noise=figure(noise / 2, share)) if noise else "", width
        ),
        description=_description(title, cells),
        width=width,
        height=min(26 * len(axes[down]), 800),
    )


def _labels_on(channel: type[Channel], name: str, labels: Sequence[str]) -> Channel:
    across = channel is alt.X
    slanted = across and sum(len(label) + 1 for label in labels) > 40
    return channel(
        "x:N" if across else "y:N",
        title=plain(name),
        scale=alt.Scale(domain=[plain(label) for label in labels], paddingInner=0.05),
        axis=alt.Axis(labelAngle=-40 if slanted else 0, labelLimit=140, labelOverlap=len(labels) > 20),
    )


def _description(title: str, cells: Cells) -> str:
    figures = [
        _(
            "{subject} at {point}: {figure}",
            subject=each.subject,
            point=str(point),
            figure=figure(each.value, each.share),
        )
        for point, each in cells[:40]
    ]
    return f"{plain(title)}. {plain(joined([*figures, '…' * (len(cells) > 40)], '; '))}."
