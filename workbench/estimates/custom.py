"""A designer's own metrics: polars expressions, or functions over the frames."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

import polars as pl

from workbench.errors import WorkbenchError, brief, listing, suggest
from workbench.estimates.frames import EventsNotRecorded, Frame, Frames, distinct
from workbench.estimates.measures import Measure
from workbench.estimates.standard import METRICS
from workbench.estimates.wording import seat_name
from workbench.messages import _

Metric = pl.Expr | Callable[[Any], Frame]
Metrics = Mapping[str, Metric]

MOST_SUBJECTS = 500
_SQUEEZED = re.compile("[ _]")
_EXAMPLE = 'metrics={"long game": pl.col("turns") > 40}'


def check_metrics(metrics: object) -> dict[str, Metric]:
    """Refuse what cannot be a set of metrics, before any game is played."""
    if metrics is None:
        return {}
    if not isinstance(metrics, Mapping):
        raise WorkbenchError(
            _(
                "metrics must map names to expressions, as in {example}, not {metrics}.",
                example=_EXAMPLE,
                metrics=brief(metrics),
            )
        )
    for name, metric in metrics.items():
        if not isinstance(name, str) or not name.strip():
            raise WorkbenchError(f"A metric's name must be some text, not {brief(name)}.")
        if name in METRICS:
            raise WorkbenchError(
                _(
                    "{name!r} is a standard metric. Give yours a name other than {metrics}.",
                    name=name,
                    metrics=listing(METRICS),
                )
            )
        if not isinstance(metric, pl.Expr) and not callable(metric):
            raise WorkbenchError(
                _(
                    "Metric {name!r} must be a polars expression, as in {example}, or a function, not {metric}.",
                    name=name,
                    example=_EXAMPLE,
                    metric=brief(metric),
                )
            )
    return dict(metrics)


def custom_measures(frames: Frames, metrics: Metrics | None) -> list[Measure]:
    measures = []
    for name, metric in check_metrics(metrics).items():
        try:
            rows = _evaluate(name, metric, frames) if isinstance(metric, pl.Expr) else _call(name, metric, frames)
            measures += _measures(name, rows)
        except WorkbenchError:
            raise
        except Exception as error:  # the designer's code may raise anything
            reason = str(error).strip().partition("\n")[0]
            raise WorkbenchError(
                _(
                    "Metric {name!r} failed with {other_name}: {reason}",
                    name=name,
                    other_name=type(error).__name__,
                    reason=reason,
                )
            ) from error
    return measures


def needs_events(metrics: Metrics | None, frames: Frames) -> bool:
    """Whether any of the metrics reads events, found by trying them on a few games without."""
    try:
        custom_measures(Frames(frames.games, frames.players), metrics)
    except EventsNotRecorded:
        return True
    return False


def _evaluate(name: str, expression: pl.Expr, frames: Frames) -> pl.DataFrame:
    """Work an expression out game by game, on the first frame that has its columns."""
    reads = set(expression.meta.root_names())
    if not reads:
        raise WorkbenchError(
            _("Metric {name!r} names no column. Write it like {example}.", name=name, example=_EXAMPLE)
        )
    games = frames.games.lazy() if "finished" in reads else frames.finished_games
    if reads <= set(games.collect_schema()):
        if _sums_up(expression, games):
            if not str(expression).endswith(".mean()"):
                raise WorkbenchError(
                    _(
                        "Metric {name!r} sums up the whole run, so it has no interval. Give one value a game, as in "
                        "{example}: the workbench takes the average.",
                        name=name,
                        example=_EXAMPLE,
                    )
                )
            expression = expression.over("game")
        return games.select("game", value=expression).collect()

    def beside_games(frame: Frame) -> pl.LazyFrame:
        return frame.lazy().join(games, on="game", suffix=" of game", maintain_order="left")

    players = beside_games(frames.players)
    if reads <= set(players.collect_schema()):
        if _sums_up(expression, players):
            return players.group_by("game", maintain_order=True).agg(value=expression).collect()
        return players.select("game", "seat", value=expression.over("game")).collect()

    known = players.collect_schema().names()
    if not frames.has_events:
        missing = min(reads - set(known))
        raise EventsNotRecorded(
            _(
                "Metric {name!r} reads {missing!r}, which is no column of games or players. {advice} If it is a "
                "column of events, play the games with events=True.",
                name=name,
                missing=missing,
                advice=suggest(missing, known),
            )
        )
    events = beside_games(frames.events)
    known += events.collect_schema().names()
    if unknown := sorted(reads - set(known)):
        raise WorkbenchError(
            _(
                "Metric {name!r} reads {unknown!r}, which no frame has. {advice}",
                name=name,
                unknown=unknown[0],
                advice=suggest(unknown[0], known),
            )
        )
    if not reads <= set(events.collect_schema()):
        raise WorkbenchError(f"Metric {name!r} mixes columns of players and events. Write a function that joins them.")
    if not _sums_up(expression, events):
        if events.select(value=expression).collect_schema()["value"] != pl.Boolean:
            raise WorkbenchError(
                _("Metric {name!r} gives a value for each event. End it with .sum(), .mean() or .max().", name=name)
            )
        expression = expression.sum()
    _refuse_misspelt_names(name, expression, events)
    return events.group_by("game", maintain_order=True).agg(value=expression).collect()


def _refuse_misspelt_names(name: str, expression: pl.Expr, events: pl.LazyFrame) -> None:
    """The class `DrewCard` is the event "drew card", and counting "DrewCard" would give a sure-looking zero."""
    written = re.findall(r'"([^"]+)"', re.sub(r'col\("[^"]*"\)', "", str(expression)))
    if not any(_SQUEEZED.search(word) or word != word.lower() for word in written):
        return
    for column in {"event", "action_kind"}.intersection(expression.meta.root_names()):
        found = distinct(events, pl.col(column))
        spellings = {_SQUEEZED.sub("", each).lower(): each for each in found}
        for word in written:
            if word not in found and (meant := spellings.get(_SQUEEZED.sub("", word).lower())):
                raise WorkbenchError(
                    _(
                        "Metric {name!r} looks for {word!r}, but that {column} is written {meant!r}.",
                        name=name,
                        word=word,
                        column=column,
                        meant=meant,
                    )
                )


def _sums_up(expression: pl.Expr, frame: pl.LazyFrame) -> bool:
    return frame.group_by("game", maintain_order=True).agg(value=expression).collect_schema()["value"] != pl.List


def _call(name: str, function: Callable[[Frames], object], frames: Frames) -> pl.DataFrame:
    result = function(frames)
    if not isinstance(result, Frame) or not {"game", "value"} <= set(result.collect_schema()):
        found = f"columns {listing(result.collect_schema())}" if isinstance(result, Frame) else brief(result)
        raise WorkbenchError(
            f"Metric {name!r} must return a polars frame with columns 'game' and 'value', not {found}."
        )
    rows = result.lazy().collect()
    if "subject" not in rows.columns:
        # Filtering and then counting drops the games with a count of 0, which would inflate the average.
        numbers = frames.finished_games.select("game")
        left_out = numbers.join(rows.lazy().cast(numbers.collect_schema()), on="game", how="anti").collect()
        if left_out.height:
            raise WorkbenchError(
                f"Metric {name!r} has no row for game {left_out['game'].min()!r}. Say what such games count as: "
                'run.games.select("game").join(yours, on="game", how="left") leaves them out of the average, '
                "and .fill_null(0) after that counts them as 0."
            )
    return rows


def _measures(name: str, rows: pl.DataFrame) -> list[Measure]:
    """The mean of the rows for each subject, with a game's rows kept together as one draw."""
    kind = rows.schema["value"]
    if not (kind.is_numeric() or kind in (pl.Boolean, pl.Null)):
        raise WorkbenchError(f"Metric {name!r} must give numbers, or true and false, not {kind}.")
    value = pl.col("value").cast(pl.Float64).fill_nan(None)
    if rows.select(value.is_infinite().any()).item():
        raise WorkbenchError(f"Metric {name!r} is infinite in some games. Does it divide by zero?")
    if "subject" in rows.columns:
        subjects = distinct(rows, pl.col("subject").cast(pl.String))
    elif "seat" in rows.columns:
        subjects = [seat_name(seat) for seat in distinct(rows, pl.col("seat"))]
        rows = rows.with_columns(subject=pl.format("seat {}", "seat"))
    else:
        subjects, rows = ["game"], rows.with_columns(subject=pl.lit("game"))
    if len(subjects) > MOST_SUBJECTS:
        raise WorkbenchError(f"Metric {name!r} has {len(subjects):,} subjects, and the most is {MOST_SUBJECTS}.")
    totals = rows.group_by(pl.col("subject").cast(pl.String), "game", maintain_order=True).agg(
        value.sum(), weight=value.count()
    )
    return [
        Measure(
            name,
            subject,
            totals.lazy().filter(pl.col("subject") == subject),
            pl.col("value"),
            pl.col("weight"),
            share=kind == pl.Boolean,
        )
        for subject in subjects
    ]
