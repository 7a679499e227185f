"""The tuner's charts, drawn one by one, and the example game behind each of their bars."""

from __future__ import annotations

import functools
import importlib.metadata
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from workbench import cache
from workbench.analysis.naming import phrase
from workbench.errors import WorkbenchError
from workbench.estimates import charts
from workbench.estimates.custom import Metrics, custom_measures
from workbench.estimates.display import describe, plain_spec, to_html, to_spec
from workbench.estimates.frames import Frames
from workbench.estimates.marks import plain
from workbench.estimates.standard import standard_measures
from workbench.estimates.summary import best_game
from workbench.estimates.wording import figure, game_count
from workbench.messages import _, ngettext
from workbench.picture.theme import palette

Bar = dict[str, Any]  # its `series` and `text`, and either a `subject` or the edges `from` and `to`


@dataclass(frozen=True)
class Drawing:
    key: str
    games: int
    spec: str = ""  # Vega-Lite, as JSON. The page draws it, faster than the kernel could and without holding it up
    text: str = ""
    bars: list[Bar] = field(default_factory=list)
    problem: str = ""
    dark: dict[str, Any] = field(default_factory=dict)  # what the page puts in the spec for its dark theme

    @functools.cached_property
    def picture(self) -> str:
        """For the saved notebook."""
        return to_html(json.loads(self.spec)) if self.spec else ""


def vega_script() -> str:
    """The chart libraries as one module. Making it takes seconds, so it is kept with the compiled games."""
    import vl_convert

    name = f"vega-{importlib.metadata.version('vl-convert-python')}"
    script = cache.fetch(name) or cache.keep(name, vl_convert.javascript_bundle("export default vegaEmbed;").encode())
    return script.decode()


def drawings(runs: Mapping[str, Frames], label: str, metrics: Metrics) -> Iterator[Drawing]:
    """`label` is the run whose games the bars of a spread lead to. A metric that fails spoils only its own chart."""
    mine = runs[label]
    shown = runs if len(runs) > 1 else mine
    for key, make in charts.chart_makers(shown, metrics).items():
        try:
            chart = plain_spec(make(shown))
            spec = {**to_spec(chart), "background": palette("light")["panel"]}
            dark = {"config": to_spec(chart, dark=True)["config"], "background": palette("dark")["panel"]}
            _drop_legends(spec)
            bars = _add_bars(key, spec, label, {plain(it): it for it in runs})
            yield Drawing(key, mine.count, json.dumps(spec), describe(spec), bars, dark=dark)
        except WorkbenchError as error:
            yield Drawing(key, mine.count, problem=str(error))


def _drop_legends(spec: dict[str, Any]) -> None:
    """The row of variants above the charts is the legend of them all."""
    for layer in spec.get("layer", ()):
        for channel in layer["encoding"].keys() & {"color", "shape"}:
            layer["encoding"][channel]["legend"] = None


def _add_bars(key: str, spec: dict[str, Any], label: str, labels: Mapping[str, str]) -> list[Bar]:
    """Lays a clear, generous target over each bar. The page finds it by its description, which is its number."""
    if "layer" not in spec:
        return []
    rows = spec["data"].get("values") or spec["datasets"][spec["data"]["name"]]
    first = spec["layer"][0]["encoding"]
    if "subject" in rows[0]:
        place = {channel: first[channel] for channel in ("y", "yOffset") if channel in first}
        place |= {"x": {"value": 0}, "x2": {"value": spec["width"] + 44}}
        bars = [{"subject": row["subject"], "text": f"{row['subject']}: {row['figure']}"} for row in rows]
    else:
        rows = [row for row in rows if row["share"] and row["series"] in ("", plain(label))]
        place = {"x": {**first["x"], "field": "from"}, "x2": {"field": "to"}}
        bars = [{"from": row["from"], "to": row["to"], "text": _bin_text(key, row)} for row in rows]
    targets = [{**row, "target": f"bar {number}"} for number, row in enumerate(rows)]
    encoding = {**place, "description": {"field": "target"}}
    spec["layer"].append({"data": {"values": targets}, "mark": {"type": "rect", "opacity": 0}, "encoding": encoding})
    return [{**bar, "series": labels.get(row["series"], label)} for bar, row in zip(bars, rows, strict=True)]


def _bin_text(key: str, row: Mapping[str, Any]) -> str:
    low, high = row["from"], row["to"]
    if low % 1 == high % 1 == 0.5:  # a bin of whole numbers
        low, high = low + 0.5, high - 0.5
    span = f"{low:,.10g}" if low == high else _("{low} to {high}", low=f"{low:,.10g}", high=f"{high:,.10g}")
    unit = _("score") if key == "score" else _("turns")
    return f"{unit} {span}: {figure(row['share'], share=True)}"


def example_behind(key: str, bar: Bar, frames: Frames, metrics: Metrics) -> tuple[int, str]:
    """The number of a game that shows what a bar measures, and a phrase that says how."""
    if "subject" not in bar:
        rows = frames.finished_players if key == "score" else frames.finished_games
        inside = rows.filter(pl.col(key).is_between(bar["from"], bar["to"], closed="left"))
        game, value = inside.select("game", key).head(1).collect().row(0)
        return game, _("a player scores {score}", score=figure(value)) if key == "score" else ngettext(
            "it lasts {count:,} turn", "it lasts {count:,} turns", value
        )
    is_own = key in metrics
    measures = custom_measures(frames, {key: metrics[key]}) if is_own else standard_measures(frames)
    for measure in measures:
        if (measure.metric, plain(measure.subject)) == (key if is_own else key.strip(), bar["subject"]):
            size = (measure.value.cast(pl.Float64) / measure.weight).abs()
            if (game := best_game(measure.table.filter(size.is_finite(), size > 0), size)) is not None:
                if measure.metric == "win":
                    return game, _("{subject} wins", subject=measure.subject)
                return game, _("the extreme of {measure}", measure=phrase(*measure.key))
    raise WorkbenchError(_("There is no example: that is zero in all {games}.", games=game_count(frames.count)))
