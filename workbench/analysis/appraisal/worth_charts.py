"""The charts of an appraisal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import altair as alt

from workbench.analysis.appraisal.things import CARDS
from workbench.analysis.appraisal.worth import Standing, Valuation
from workbench.analysis.appraisal.worth_wording import standing_of
from workbench.estimates.display import Chart
from workbench.estimates.marks import WIDTH, data, heading, interval_chart, layer, number_axis, plain, series_styles
from workbench.estimates.redrawing import redrawable
from workbench.messages import _, joined, quoted

_MOST_ROWS, _MOST_LABELS, _MOST_GROUPS = 20, 6, 3


def worth_charts(found: Sequence[Valuation], cost: str | None) -> list[Chart]:
    groups: dict[str, list[Valuation]] = {}
    for each in sorted(found, key=lambda each: -(each.worth.value or 0)):
        groups.setdefault(each.thing.group, []).append(each)
    charts = []
    if cost and (priced := [each for each in groups.get(CARDS, []) if each.cost is not None]):
        charts.append(_against_cost(priced, cost))
    for group in sorted(groups, key=lambda group: group != CARDS)[:_MOST_GROUPS]:
        ranked, title = groups[group], _("cards") if group == CARDS else quoted(group)
        ends = ranked if len(ranked) <= _MOST_ROWS else [*ranked[: _MOST_ROWS // 2], *ranked[-_MOST_ROWS // 2 :]]
        some = _("The best and worst of {count:,}.", count=len(ranked)) if len(ends) < len(ranked) else ""
        worths, taken = [it.worth for it in ends], [replace(it.demand.taken, subject=it.thing.name) for it in ends]
        charts.append(
            interval_chart(
                {"": worths}, _("Worth: {things}", things=title), joined([_unit(ranked[0]), some]), signed=True
            )
        )
        note = joined([_("Share of the turns that offer it."), some])
        charts.append(interval_chart({"": taken}, _("Taken: {things}", things=title), note))
    return charts


def _unit(valuation: Valuation) -> str:
    if valuation.worth.share:
        return _("Chance to win with it, less that without.")
    return _("Points with it, less those without.")


@redrawable
def _against_cost(priced: Sequence[Valuation], cost: str) -> Chart:
    named = sorted(priced, key=lambda each: (-each.severity, -abs((each.worth.value or 0) - each.usual)))[:_MOST_LABELS]
    standings = list(dict.fromkeys(map(standing_of, sorted(priced, key=lambda it: list(Standing).index(it.standing)))))
    rows = [
        {"series": standing_of(it), "name": it.thing.name, "label": it.thing.name if it in named else ""}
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
        title=heading(_("Worth against cost"), _unit(priced[0])),
        description=plain(
            _(
                "Worth against cost, for {count} cards. Furthest out: {name}.",
                count=len(priced),
                name=named[0].thing.name,
            )
        ),
        width=WIDTH + 40,
        height=220,
    )
