"""The charts of one run, or of several side by side. Polars adds up first, so any number of games draws."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from weakref import WeakKeyDictionary

import polars as pl

from workbench.errors import WorkbenchError
from workbench.estimates.custom import Metric, Metrics, check_metrics, custom_measures
from workbench.estimates.display import PALETTE, Chart
from workbench.estimates.frames import Frames, distinct
from workbench.estimates.marks import WIDTH, empty_chart, grid, histogram_chart, interval_chart
from workbench.estimates.measures import Estimate, Measure, estimate
from workbench.estimates.standard import by_bot, by_role, by_seat, by_table, by_team
from workbench.estimates.wording import figure, game_count
from workbench.messages import _, joined
from workbench.messages import series as series_of

Runs = Frames | Mapping[str, Frames]
"""One run, or several by label."""

MOST_RUNS = len(PALETTE)
BY_BOT = " win"  # its metric, after a space that sets it apart from "win" and from a designer's names
BY_TEAM, BY_ROLE = "  win", "   win"
_MOST_BINS = 24
_known: WeakKeyDictionary[Frames, dict[object, list[Estimate]]] = WeakKeyDictionary()


def overview(runs: Runs, metrics: Metrics | None = None, *, title: str = "", note: str = "", columns: int = 2) -> Chart:
    """All of `run_charts` as one chart, under a line that says how many games they rest on."""
    return grid(list(run_charts(runs, metrics).values()), title, joined([note, caption(runs)]), columns)


def run_charts(runs: Runs, metrics: Metrics | None = None, *, width: int = WIDTH) -> dict[str, Chart]:
    return {name: make(runs, width=width) for name, make in chart_makers(runs, metrics).items()}


def chart_makers(runs: Runs, metrics: Metrics | None) -> dict[str, Callable[..., Chart]]:
    """By name, those that apply of "win", the BY_ ones, "points", "score" and "turns"; then each metric's."""
    shown = _labelled(runs).values()
    makers: dict[str, Callable[..., Chart]] = {"win": win_chart}
    if any(len(run.bots) > 1 for run in shown):
        makers[BY_BOT] = bot_chart
    if any(run.declares_teams for run in shown):
        makers[BY_TEAM] = partial(label_chart, by_team, _("Wins by team"), _("Share of games, with 95% intervals."))
    if any(run.labels("role") for run in shown):
        makers[BY_ROLE] = partial(
            label_chart, by_role, _("Wins by role"), _("Of one seat that ended in it, with 95% intervals.")
        )
    if any(run.parts for run in shown):
        makers["points"] = points_chart
    if any(run.has_scores for run in shown):
        makers["score"] = score_chart
    makers["turns"] = length_chart
    if all(run.is_typed for run in shown):  # a score sheet may not say
        known = {
            "win": any(run.seats for run in shown),
            "turns": any(distinct(it.games, pl.col("turns")) for it in shown),
        }
        makers = {name: make for name, make in makers.items() if known.get(name, True)} or makers
    return makers | {name: partial(metric_chart, name, metric) for name, metric in check_metrics(metrics).items()}


def caption(runs: Runs) -> str:
    """How many games there are, and how many of them never finished."""
    sentences = []
    for label, run in _labelled(runs).items():
        games = game_count(run.count)
        if run.unfinished:
            games = _(
                "{games}, of which {unfinished:,} never finished and are left out",
                games=games,
                unfinished=run.unfinished,
            )
        sentences.append(joined([joined([label, games], ": "), "."], ""))
    return joined(sentences)


def win_chart(runs: Runs, *, width: int = WIDTH) -> Chart:
    series = {label: _estimates(run, "win", by_seat) for label, run in _labelled(runs).items()}
    return _wins(series, runs, _("Win share by seat"), width)


def bot_chart(runs: Runs, *, width: int = WIDTH) -> Chart:
    series = {label: _estimates(run, "win", by_bot) for label, run in _labelled(runs).items()}
    is_shared = any(len(run.bots) < len(run.seats) for run in _labelled(runs).values())
    return _wins(series, runs, _("Win share by player"), width, _("Of one seat that it held.") if is_shared else "")


def label_chart(
    measures: Callable[..., list[Measure]], title: str, note: str, runs: Runs, *, width: int = WIDTH
) -> Chart:
    series = {label: _estimates(run, "win", measures) for label, run in _labelled(runs).items()}
    return interval_chart(series, title, note, width=width)


def metric_chart(name: str, metric: Metric, runs: Runs, *, width: int = WIDTH) -> Chart:
    series = {label: estimate(custom_measures(run, {name: metric})) for label, run in _labelled(runs).items()}
    is_nil = all(each.value == 0 for estimates in series.values() for each in estimates)
    note = _("Zero throughout: check the names in it.") if is_nil else _("Average, with its 95% interval.")
    return interval_chart(series, name, note, width=width)


def points_chart(runs: Runs, *, width: int = WIDTH) -> Chart:
    labelled = _by_player(runs)
    parts = tuple(dict.fromkeys(part for run in labelled.values() for part in run.parts))
    series = {label: _estimates(run, "points", by_table, parts) for label, run in labelled.items()}
    return interval_chart(series, _("Where points come from"), _("Points a player, with 95% intervals."), width=width)


def score_chart(runs: Runs, *, width: int = WIDTH) -> Chart:
    values = {label: run.scored_players.select(value="score") for label, run in _by_player(runs).items()}
    return spread_chart(values, _("Score spread"), _("Share of players."), _("final score"), width)


def length_chart(runs: Runs, *, width: int = WIDTH) -> Chart:
    values = {label: run.finished_games.select(value="turns") for label, run in _labelled(runs).items()}
    return spread_chart(values, _("Game length"), _("Share of games."), _("turns"), width)


def spread_chart(values: Mapping[str, pl.LazyFrame], title: str, of: str, unit: str, width: int = WIDTH) -> Chart:
    """How the column `value` is spread, in bins that all series share."""
    value = pl.col("value").cast(pl.Float64)
    outline = [
        value.min().alias("least"),
        value.max().alias("most"),
        value.mean(),
        (value % 1 == 0).all().alias("whole"),
    ]
    outlines = {label: rows.select(outline).collect().row(0) for label, rows in values.items()}
    outlines = {label: row for label, row in outlines.items() if row[0] is not None}
    if not outlines:
        return empty_chart(title, width)
    least, most, means, whole = zip(*outlines.values(), strict=True)
    edges = _edges(min(least), max(most), all(whole), spare=int(len(values) > 1))  # so that outlines come down
    place = ((value - edges[0]) / (edges[1] - edges[0])).floor().cast(pl.Int64).clip(0, len(edges) - 2)
    series = {}
    for label, rows in values.items():
        counts = dict(rows.drop_nulls().group_by(place).len().collect().iter_rows())
        total = sum(counts.values())
        series[label] = [counts.get(i, 0) / total for i in range(len(edges) - 1)] if total else []
    averages = [
        _("{mean} ({label})", mean=figure(mean), label=label) if label else figure(mean)
        for label, mean in zip(outlines, means, strict=True)
    ]
    note = joined([of, _("Average {averages}.", averages=joined(averages, ", "))])
    return histogram_chart(series, edges, title, note, unit, width)


def _edges(least: float, most: float, whole: bool, spare: int) -> list[float]:
    """Bins of a round width. Whole numbers get the same count in each, or the bars would form a comb."""
    needed = max((most - least) / _MOST_BINS, 1 if whole or most == least else 0)
    power = 10.0 ** math.floor(math.log10(needed))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= needed)
    first, last = math.floor(least / step), math.floor(most / step)
    spare = 2 if last - first < 3 else spare  # a lone bar would fill the plot
    return [i * step - (0.5 if whole else 0) for i in range(first - spare, last + spare + 2)]


def _wins(series: Mapping[str, Sequence[Estimate]], runs: Runs, title: str, width: int, note: str = "") -> Chart:
    sizes = sorted({len(run.seats) for run in _labelled(runs).values()} - {0, 1}, reverse=True)
    dashes = _("Dashed: even.") if sizes else ""
    if len(sizes) > 1:
        dashes = _("Dashed: even {tables}.", tables=series_of(_("for {size}", size=size) for size in sizes))
    note = joined([note, _("With 95% intervals."), dashes])
    return interval_chart(series, title, note, guides=[1 / size for size in sizes], width=width)


def _estimates(run: Frames, metric: str, measures: Callable[..., list[Measure]], *details: object) -> list[Estimate]:
    """Remembered, since the tuner draws its pinned variants again after every change."""
    known, key = _known.setdefault(run, {}), (metric, measures, details)
    if key not in known:
        known[key] = estimate([measure for measure in measures(run, *details) if measure.metric == metric])
    return known[key]


def _by_player(runs: Runs) -> Mapping[str, Frames]:
    """Where different bots, or people and bots, shared the tables of a lone run: a series for each."""
    if not isinstance(runs, Frames) or not 1 < len(runs.bots) <= MOST_RUNS:
        return _labelled(runs)
    return {
        bot: Frames(runs.games, runs.players.filter(pl.col("bot").cast(pl.String) == bot), words=runs.words)
        for bot in runs.bots
    }


def _labelled(runs: Runs) -> Mapping[str, Frames]:
    if isinstance(runs, Frames):
        return {"": runs}
    if not 1 <= len(runs) <= MOST_RUNS:
        raise WorkbenchError(
            _("A chart shows 1 to {most_runs} runs side by side, not {count}.", most_runs=MOST_RUNS, count=len(runs))
        )
    return runs
