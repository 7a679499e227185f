"""`wb.sweep`: the metrics across the values of one or two parameters."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import polars as pl

from workbench.analysis.naming import phrase
from workbench.analysis.result import Result
from workbench.analysis.settings import MOST_VALUES, labelled_values, variant
from workbench.analysis.sweep_charts import Axes, Point, sweep_charts
from workbench.analysis.teaching import chosen
from workbench.analysis.trials import Trials
from workbench.errors import WorkbenchError, brief, suggest
from workbench.estimates.custom import Metrics
from workbench.estimates.display import Chart
from workbench.estimates.measures import ESTIMATES, Key, estimate, estimate_differences, to_frame
from workbench.estimates.standard import METRICS, seat_wins
from workbench.estimates.summary import all_measures
from workbench.estimates.wording import figure, game_count, with_range
from workbench.messages import _, capitalised, series
from workbench.play.game import Game, checked_game
from workbench.runs.plan import DECISION_CAP
from workbench.runs.simulation import Bots
from workbench.tracebacks import short_traceback


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Sweep(Result):
    """`frame` holds estimates, and a column for each parameter."""

    _axes: Axes
    _points: list[Point]

    def charts(self, metric: str | None = None, subject: str | None = None) -> list[Chart]:
        keys = list(dict.fromkeys(key for point in self._points for key in point.estimates))
        for place, wanted in enumerate((metric, subject)):
            known = dict.fromkeys(key[place] for key in keys)
            if wanted is not None and wanted not in known:
                raise WorkbenchError(
                    _(
                        "This sweep has no estimates of {wanted}. {advice}",
                        wanted=brief(wanted),
                        advice=suggest(wanted, known),
                    )
                )
            keys = [key for key in keys if wanted in (None, key[place])]
        if metric is None and subject is None:
            keys = [key for key in keys if self._is_shown(key)]
        return sweep_charts(self._axes, self._points, keys)

    def chart(self, metric: str | None = None, subject: str | None = None) -> Chart:
        """Lines with 95% bands for one parameter, and heat maps for two: of the main metrics, or of one."""
        from workbench.estimates.marks import grid

        return grid(self.charts(metric, subject), self.title, self.method)

    def _is_shown(self, key: Key) -> bool:
        metric, subject = key
        if metric == "unfinished":
            return any(point.estimates[key].value for point in self._points)
        if len(self._axes) == 1:
            return metric in ("win", "points", "margin", "turns") or metric not in METRICS
        return (
            metric in ("win", "score", "margin", "turns") and subject in ("seat 0", "game")
        ) or metric not in METRICS


@short_traceback
def sweep(
    game: Game,
    values: Mapping[str, Iterable[object]],
    *,
    games: int = 1000,
    bots: Bots | None = None,
    seed: int | None = None,
    metrics: Metrics | None = None,
    rotate: bool = False,
    max_decisions: int = DECISION_CAP,
    workers: int | None = None,
    executor: object = None,
    progress: bool = True,
) -> Sweep:
    """Play every value of one parameter, or every pair of values of two, all on the same seeds."""
    game = checked_game(game)
    if not isinstance(values, Mapping) or len(values) not in (1, 2):
        raise WorkbenchError(
            _(
                'Sweep one or two parameters, as in {{"rounds": range(3, 11)}}, not {values}. For more at once, '
                "use wb.sensitivity or wb.balance.",
                values=brief(values),
            )
        )
    choices = {name: labelled_values(game, name, each) for name, each in values.items()}
    if (count := math.prod(map(len, choices.values()))) > MOST_VALUES:
        raise WorkbenchError(
            _(
                "That sweep has {count:,} settings, and the most is {most_values:,}. Take wider steps.",
                count=count,
                most_values=MOST_VALUES,
            )
        )
    trials = Trials(games, chosen(bots, [game]), seed, metrics, rotate, max_decisions, workers, executor, progress)
    plan = [dict(zip(choices, labels, strict=True)) for labels in product(*choices.values())]
    variants = [variant(game, {name: choices[name][label] for name, label in labels.items()}) for labels in plan]
    refused = [(Point(labels, {}, []), why) for labels, why in zip(plan, variants, strict=True) if isinstance(why, str)]
    if len(refused) == len(plan):
        raise WorkbenchError(_("None of these settings can be played. {refused}", refused=refused[0][1]))
    playable = [each for each in variants if not isinstance(each, str)]
    trials.teach([game, *playable], len(playable))
    with trials.showing(_("Sweeping"), len(playable)):
        points = _play(trials, zip(plan, variants, strict=True))

    named = {name: isinstance(values[name], Mapping) or isinstance(game.params[name], pl.DataFrame) for name in choices}
    axes = {
        game.words.key(name): {label: label for label in each} if named[name] else each
        for name, each in choices.items()
    }
    answers = _answers(points)
    if refused:
        answers.append(
            _(
                "Left out: {refused}. {other_refused}",
                refused=series([f"({point})" for point, _ in refused], 4),
                other_refused=refused[0][1],
            )
        )
    return Sweep(
        title=_("{game}: sweep of {names}", game=game.name, names=series(axes)),
        method=_(
            "{games} a setting on the same seeds, played by {players}. Ranges and bands are 95% intervals.",
            games=game_count(games),
            players=trials.players,
        ),
        answers=[*answers, *trials.caveats],
        frame=_frame(axes, points),
        games=[game],
        seed=trials.seed,
        recipe=trials.recipe("sweep", values={n: c if named[n] else list(c.values()) for n, c in choices.items()}),
        _bots=trials.bots,
        _axes=axes,
        _points=points,
    )


def _play(trials: Trials, plan: Iterable[tuple[dict[str, str], Game | str]]) -> list[Point]:
    """Only the first run and the latest are held, however long the sweep is."""
    points, first = [], None
    for labels, game in plan:
        if isinstance(game, str):
            continue
        frames = trials.play(game).frames
        first = first or frames
        measures = all_measures(frames, trials.metrics, [first])
        changes = (
            [] if first is frames else estimate_differences(all_measures(first, trials.metrics, [frames]), measures)
        )
        points.append(Point(labels, {each.key: each for each in estimate(measures)}, changes))
    return points


def _frame(axes: Axes, points: Sequence[Point]) -> pl.DataFrame:
    frame = to_frame(each for point in points for each in point.estimates.values())
    return frame.with_columns(
        pl.Series(
            f"{name} (parameter)" if name in ESTIMATES else name,
            [shown[point.labels[name]] for point in points for _ in point.estimates],
        )
        for name, shown in axes.items()
    )


def _answers(points: Sequence[Point]) -> list[str]:
    changes = [change for point in points for change in point.changes]
    moved = dict.fromkeys(change.key for change in changes if change.surely_outside(0, 0, among=len(changes)))
    answers = []
    if stuck := [point for point in points if point.estimates["unfinished", "game"].value]:
        shares = [
            _("{value} at {point}", value=figure(point.estimates["unfinished", "game"].value, share=True), point=point)
            for point in stuck
        ]
        answers.append(
            _("Some games never finished, and the other figures leave them out: {shares}.", shares=series(shares, 4))
        )
    for metric in dict.fromkeys(
        [*(key[0] for key in moved if key[0] not in METRICS), "turns", "win", "margin", "tie", "points"]
    ):
        spans = [_span(points, key) for key in moved if key[0] == metric]
        answers += [text for size, text in sorted(spans, key=lambda span: -span[0])[: 2 if metric in METRICS else 4]]
    if changes and not moved:
        answers.append(_("No metric changes by more than chance across these settings."))
    return [*answers, *_fairness(points)]


def _span(points: Sequence[Point], key: Key) -> tuple[float, str]:
    found = [(each.value, point) for point in points if (each := point.estimates.get(key)) and each.value is not None]
    (least, lowest), (most, highest) = min(found, key=lambda pair: pair[0]), max(found, key=lambda pair: pair[0])
    first, last = sorted((lowest, highest), key=points.index)
    return most - least, (
        _(
            "{what} goes from {old} at {first} to {new} at {last}.",
            what=capitalised(phrase(*key)),
            old=with_range(first.estimates[key]),
            first=str(first),
            new=with_range(last.estimates[key]),
            last=str(last),
        )
    )


def _fairness(points: Sequence[Point]) -> list[str]:
    tables = [(point, seat_wins(point.estimates.values())) for point in points]
    tables = [(point, seats) for point, seats in tables if len(seats) > 1 and seats[0].games]
    among = sum(len(seats) for _, seats in tables)
    uneven = []
    for point, seats in tables:
        even = sum(seat.value or 0 for seat in seats) / len(seats)
        if any(seat.surely_outside(even, even, among=among) for seat in seats):
            uneven.append(f"({point})" if len(point.labels) > 1 else str(point))
    if not uneven:
        return [_("No setting clearly favours a seat.")] if tables else []
    if len(uneven) == len(tables):
        return [_("The seats' win shares are uneven at every setting.")]
    return [_("The seats' win shares are uneven at {settings}.", settings=series(uneven))]
