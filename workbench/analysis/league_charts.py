"""The charts of a tournament."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import altair as alt

from workbench.estimates.display import Chart
from workbench.estimates.marks import WIDTH, data, heading, interval_chart, layer, plain
from workbench.estimates.measures import Estimate
from workbench.estimates.wording import figure


def league_charts(ratings: Sequence[Estimate], cells: Mapping[tuple[str, str], Estimate]) -> list[Chart]:
    names = [plain(each.subject) for each in ratings]
    rows = [
        {"bot": one, "against": other, "estimate": each.value, "figure": figure(each.value, each.share)}
        for (one, other), each in cells.items()
        if each.value is not None
    ]
    axis = {"ticks": False, "domain": False, "labelLimit": 140}
    x = alt.X("against:N", title=None, scale={"domain": names}, axis={**axis, "labelAngle": -40})
    y = alt.Y("bot:N", title=None, scale={"domain": names}, axis=axis)
    heat = alt.Color("estimate:Q", scale={"range": ["#f6c9a8", "#f7f7f7", "#92c5de"]}, legend=None)
    matrix = alt.LayerChart(
        data=data(rows),
        layer=[layer("rect").encode(x, y, heat), layer("text", color="#222").encode(x, y, text=alt.Text("figure:N"))],
        title=heading("Each against each", "What the row's bot gets among the column's."),
        description=plain(f"How each of {len(names)} bots does against each other."),
        width=max(WIDTH, 34 * len(names)),
        height=26 * len(names),
    )
    return [interval_chart({"": ratings}, "Ratings", "0 is the average.", signed=True), matrix]
