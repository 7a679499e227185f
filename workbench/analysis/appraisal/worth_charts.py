"""The charts of an appraisal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import altair as alt

from workbench.analysis.appraisal.things import CARDS
from workbench.analysis.appraisal.worth import Standing, Valuation
from workbench.estimates.display import Chart
from workbench.estimates.marks import WIDTH, data, heading, interval_chart, layer, number_axis, plain, series_styles

_MOST_ROWS, _MOST_LABELS, _MOST_GROUPS = 20, 6, 3


def worth_charts(found: Sequence[Valuation], cost: str | None) -> list[Chart]:
    groups: dict[str, list[Valuation]] = {}
    for each in sorted(found, key=lambda each: -(each.worth.value or 0)):
        groups.setdefault(each.thing.group, []).append(each)
    charts = []
    if cost and (priced := [each for each in groups.get(CARDS, []) if each.cost is not None]):
        charts.append(_against_cost(priced, cost))
    for group in sorted(groups, key=lambda group: group != CARDS)[:_MOST_GROUPS]:
        ranked, title = groups[group], "cards" if group == CARDS else f"“{group}”"
        shown = ranked if len(ranked) <= _MOST_ROWS else [*ranked[: _MOST_ROWS // 2], *ranked[-_MOST_ROWS // 2 :]]
        some = f" The best and worst of {len(ranked):,}." * (len(shown) < len(ranked))
        worths, taken = [it.worth for it in shown], [replace(it.demand.taken, subject=it.thing.name) for it in shown]
        charts.append(interval_chart({"": worths}, f"Worth: {title}", f"{_unit(ranked[0])}.{some}", signed=True))
        charts.append(interval_chart({"": taken}, f"Taken: {title}", f"Share of the turns that offer it.{some}"))
    return charts


def _unit(valuation: Valuation) -> str:
    return "Chance to win with it, less that without" if valuation.worth.share else "Points with it, less those without"


def _against_cost(priced: Sequence[Valuation], cost: str) -> Chart:
    named = sorted(priced, key=lambda each: (-each.severity, -abs((each.worth.value or 0) - each.usual)))[:_MOST_LABELS]
    standings = [str(standing) for standing in sorted({it.standing for it in priced}, key=list(Standing).index)]
    rows = [
        {"series": str(it.standing), "name": it.thing.name, "label": it.thing.name if it in named else ""}
        | {"cost": it.cost, "worth": it.worth.value, "low": it.worth.bounds[0], "high": it.worth.bounds[1]}
        for it in priced
    ]
    axis = {**number_axis(share=False), "grid": False}
    x = alt.X("cost:Q", title=plain(cost), axis=axis, scale={"padding": 24, "zero": False, "nice": False})
    y = alt.Y("worth:Q", title=None, axis=number_axis(priced[0].worth.share), scale={"padding": 10})
    return alt.LayerChart(
        data=data(rows),
        layer=[
            layer("rule", opacity=0.4).encode(x, alt.Y("low:Q"), alt.Y2("high:Q")),
            layer("point", filled=True, size=60, opacity=1).encode(
                x, y, tooltip=alt.Tooltip("name:N"), **series_styles(standings)
            ),
            layer("text", align="left", dx=7, limit=90).encode(x, y, text=alt.Text("label:N")),
        ],
        title=heading("Worth against cost", f"{_unit(priced[0])}."),
        description=plain(f"Worth against cost, for {len(priced)} cards. Furthest out: {named[0].thing.name}."),
        width=WIDTH + 40,
        height=220,
    )
