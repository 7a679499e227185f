"""The few kinds of chart that everything is drawn with. They take figures already worked out.

A designer's words only ever travel as data or titles, never as field names or expressions. Marks, axes and scales
are plain dicts: altair checks and copies its own classes so often that they would make the tuner lag.
"""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from workbench.estimates.display import PALETTE, Chart, use_offline_renderer
from workbench.estimates.measures import Estimate
from workbench.estimates.redrawing import redrawable, redrawn
from workbench.estimates.wording import figure, with_range
from workbench.interrupts import uninterrupted
from workbench.messages import _, joined, shown
from workbench.picture.text import wrap

with uninterrupted():  # every chart of ours starts here
    import altair as alt

use_offline_renderer()

WIDTH = 230
"""Of one plot. Two fit side by side in a 700 px cell, and one on a phone."""

SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right", "triangle-left")
DASHES = ([1, 0], [6, 3], [2, 2], [8, 3, 2, 3], [12, 3], [4, 6], [1, 4], [10, 2, 2, 2, 2, 2])
_NOTHING = _("No finished games to show")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def plain(text: object) -> str:
    """In the reader's language, and without the characters that an SVG file cannot hold."""
    return _UNPRINTABLE.sub(" ", str(shown(text)))


def heading(title: str, note: str = "", width: int = WIDTH) -> alt.TitleParams:
    return alt.TitleParams(
        wrap(plain(title), width + 40, 14, bold=True),
        subtitle=wrap(plain(note), width + 40, 11.5),
        frame="group",
        anchor="start",
    )


def data(rows: Sequence[Mapping[str, object]]) -> dict[str, Any]:
    return {"values": [{key: plain(v) if isinstance(v, str) else v for key, v in row.items()} for row in rows]}


def layer(mark: str, rows: Sequence[Mapping[str, object]] = (), **style: object) -> alt.Chart:
    """Without `rows`, it draws the data of the chart that holds it."""
    definition: Any = {"type": mark, **style}
    return alt.Chart(data(rows) if rows else alt.Undefined, mark=definition)


def series_styles(labels: Sequence[str], *, dashes: bool = False) -> dict[str, Any]:
    """Encodings that tell the values of the field `series` apart by colour and by shape."""
    if len(labels) < 2:
        return {}
    domain = [plain(label) for label in labels]
    legend = {"title": None, "orient": "bottom", "columns": 2, "labelLimit": 150}
    legend |= {"symbolOpacity": 1, "symbolStrokeWidth": 0}
    styles = {
        "color": alt.Color("series:N", scale={"domain": domain, "range": list(PALETTE)}, legend=legend),
        "shape": alt.Shape("series:N", scale={"domain": domain, "range": list(SHAPES)}, legend=legend),
    }
    if dashes:
        styles["strokeDash"] = alt.StrokeDash("series:N", scale={"domain": domain, "range": list(DASHES)}, legend=None)
    return styles


def number_axis(share: bool, ticks: int = 5) -> dict[str, Any]:
    return {"format": "~%" if share else ",~r", "tickCount": ticks, "labelFlush": False}


@redrawable
def interval_chart(
    series: Mapping[str, Sequence[Estimate]],
    title: str,
    note: str = "",
    *,
    guides: Sequence[float] = (),
    signed: bool = False,
    width: int = WIDTH,
    if_empty: str = _NOTHING,
) -> Chart:
    """A row for each subject: a bar to the estimate, a line over its interval, and the figure beside it."""
    found = [(label, each) for label, estimates in series.items() for each in estimates if each.value is not None]
    if not found:
        return empty_chart(title, width, if_empty)
    share = all(each.share for _, each in found)
    rows = [
        {
            "series": label,
            "subject": each.subject,
            "estimate": each.value,
            "low": each.bounds[0],
            "high": each.bounds[1],
            "figure": figure(each.value, share, signed=signed),
        }
        for label, each in found
    ]
    subjects = list(dict.fromkeys(plain(each.subject) for _, each in found))
    place: dict[str, Any] = {
        "y": alt.Y(
            "subject:N",
            title=None,
            scale={"domain": subjects, "paddingInner": 0.25, "paddingOuter": 0.15},
            axis={
                "ticks": False,
                "domain": False,
                "labelPadding": 8,
                "labelLimit": 160,
                "labels": subjects != ["game"],
            },
        )
    }
    if len(series) > 1:
        place["yOffset"] = alt.YOffset("series:N", scale={"domain": [plain(label) for label in series]})
    styles = series_styles(list(series))
    colour = {"color": styles["color"]} if styles else {}
    x = alt.X("estimate:Q", title=None, axis=number_axis(share), stack=None)
    layers = [
        layer("bar", opacity=0.3).encode(x=x, **place, **colour),
        layer("rule", strokeWidth=1.5).encode(x=alt.X("low:Q"), x2=alt.X2("high:Q"), **place),
        layer("point", filled=True, size=60, opacity=1).encode(x=x, **place, **styles),
        layer("text", align="left", x=width + 8).encode(text=alt.Text("figure:N"), **place),
    ]
    if lines := [{"estimate": guide} for guide in guides if math.isfinite(guide)]:
        layers.insert(1, layer("rule", lines, strokeDash=[4, 3], opacity=0.7).encode(x=x))
    words = "; ".join(joined([label, each.subject, with_range(each, signed=signed)]) for label, each in found)
    return alt.LayerChart(
        data=data(rows),
        layer=layers,
        title=heading(title, note, width),
        description=f"{plain(title)}: {plain(words)}.",
        width=width,
        height=len(subjects) * (8 + 18 * len(series)),
    )


@redrawable
def histogram_chart(
    series: Mapping[str, Sequence[float]],
    edges: Sequence[float],
    title: str,
    note: str,
    unit: str,
    width: int = WIDTH,
) -> Chart:
    """The share that falls between each two edges: bars for one series, and outlines for several."""
    rows = [
        {"series": label, "from": start, "to": end, "middle": (start + end) / 2, "share": share}
        for label, shares in series.items()
        for start, end, share in zip(edges, edges[1:], shares, strict=False)
    ]
    scale = {"domain": [edges[0], edges[-1]], "nice": False, "zero": False}
    axis = {**number_axis(share=False), "tickMinStep": min(edges[1] - edges[0], 1), "grid": False}
    y = alt.Y("share:Q", title=None, axis=number_axis(share=True, ticks=4), stack=None, scale={"nice": 4})
    if len(series) == 1:
        bars = layer("rect", xOffset=0.5, x2Offset=-0.5)
        x = alt.X("from:Q", title=plain(unit), scale=scale, axis=axis)
        layers = [bars.encode(x, y, alt.X2("to:Q"), alt.Y2Datum(0))]
    else:
        layers = line_layers(alt.X("middle:Q", title=plain(unit), scale=scale, axis=axis), y, list(series), "step")
    return alt.LayerChart(
        data=data(rows),
        layer=layers,
        title=heading(title, note, width),
        description=f"{plain(title)}. {plain(note)}",
        width=width + 30,
        height=120,
    )


def line_layers(x: alt.X, y: alt.Y, labels: Sequence[str], interpolate: str = "linear") -> list[alt.Chart]:
    styles = series_styles(labels, dashes=True)
    line = {channel: style for channel, style in styles.items() if channel != "shape"}
    point = {channel: style for channel, style in styles.items() if channel != "strokeDash"}
    return [
        layer("line", strokeWidth=1.75, interpolate=interpolate).encode(x, y, **line),
        layer("point", filled=True, size=36, opacity=1).encode(x, y, **point),
    ]


@redrawable
def empty_chart(title: str, width: int = WIDTH, reason: str = _NOTHING) -> Chart:
    chart = alt.Chart(data([{"reason": reason}]), mark="text", width=width, height=40, title=heading(title))
    return chart.encode(text="reason:N").properties(description=f"{plain(title)}: {plain(reason)}.")


@redrawable
def grid(charts: Sequence[Chart], title: str = "", note: str = "", columns: int = 2) -> Chart:
    """Charts side by side, each with its own scales and legend."""
    charts, title, note = list(map(redrawn, charts)), str(shown(title)), str(shown(note))
    apart = {"color": "independent", "shape": "independent", "strokeDash": "independent", "yOffset": "independent"}
    whole = alt.ConcatChart(
        concat=list(charts),
        columns=columns,
        spacing=26,
        resolve={"scale": apart},
        usermeta={"workbench_grid": {"title": title, "note": note}},  # lets a report lay the charts out one by one
        description=" ".join([plain(title), plain(note), *(str(chart.description) for chart in charts)]).strip(),
    )
    if title or note:
        whole.title = heading(title, note, (WIDTH + 60) * min(columns, len(charts)))
        whole.title.offset, whole.title.fontSize, whole.title.frame = 18, 16, "bounds"
    return whole
