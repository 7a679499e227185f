"""The charts of a tournament."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import altair as alt

from workbench.estimates.display import Chart
from workbench.estimates.marks import WIDTH, data, heading, interval_chart, layer, plain
from workbench.estimates.measures import Estimate
from workbench.estimates.redrawing import redrawable
from workbench.estimates.wording import figure
from workbench.messages import _


def league_charts(ratings: Sequence[Estimate], cells: Mapping[tuple[str, str], Estimate]) -> list[Chart]:
    chart = interval_chart({"": ratings}, _("Ratings"), _("0 is the average."), signed=True)
    return [chart, _matrix(ratings, cells)]


@redrawable
def _matrix(ratings: Sequence[Estimate], cells: Mapping[tuple[str, str], Estimate]) -> Chart:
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
    return alt.LayerChart(
        data=data(rows),
        layer=[layer("rect").encode(x, y, heat), layer("text", color="#222").encode(x, y, text=alt.Text("figure:N"))],
        title=heading(_("Each against each"), _("What the row's bot gets among the column's.")),
        description=plain(_("How each of {count} bots does against each other.", count=len(names))),
        width=max(WIDTH, 34 * len(names)),
        height=26 * len(names),
    )
