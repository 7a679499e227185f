import polars as pl
import pytest

from tests.estimates.made_up import frames_of
from workbench.errors import WorkbenchError
from workbench.estimates.charts import metric_chart
from workbench.estimates.custom import needs_events
from workbench.estimates.frames import Frames
from workbench.estimates.summary import summarise

EVENTS = pl.DataFrame(
    {
        "game": [0, 0, 0, 1, 2, 2],
        "event": ["decision", "collect", "collect", "decision", "decision", "collect"],
        "card": [None, "AS", "2H", None, None, "AS"],
        "options": [2, None, None, 4, 9, None],
    }
)
FRAMES = frames_of([[5, 2], [3, 9], [1, 7]], finished=[True, True, False], turns=[4, 8, 500], events=EVENTS)


def collects(run):
    return run.events.filter(event="collect").group_by("game").agg(value=pl.len())


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        (pl.col("turns") > 5, {"game": 0.5}),
        (pl.col("turns").mean(), {"game": 6}),
        (pl.col("finished"), {"game": 2 / 3}),
        (pl.col("score") / pl.col("turns"), {"seat 0": (5 / 4 + 3 / 8) / 2, "seat 1": (2 / 4 + 9 / 8) / 2}),
        (pl.col("score").max(), {"game": 7}),
        (pl.col("score") - pl.col("score").min(), {"seat 0": 1.5, "seat 1": 3}),
        (pl.col("event") == "collect", {"game": 1}),
        (pl.col("options").mean(), {"game": 3}),
        (lambda run: run.games.select("game").join(collects(run), on="game", how="left").fill_null(0), {"game": 1}),
        (lambda run: run.events.select("game", subject="card", value="game"), {"2H": 0, "AS": 1}),
    ],
)
def test_a_metric_is_worked_out_game_by_game(metric, expected):
    rows = summarise(FRAMES, {"mine": metric}).filter(metric="mine")
    assert dict(rows.select("subject", "estimate").rows()) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        ([pl.col("turns")], "must map names"),
        ({"win": pl.col("turns")}, "standard metric"),
        ({"mine": "turns"}, "polars expression"),
        ({"mine": pl.col("trns")}, "Did you mean 'turns'"),
        ({"mine": pl.len()}, "names no column"),
        ({"mine": pl.col("turns").max()}, "whole run"),
        ({"mine": pl.col("options")}, "for each event"),
        ({"mine": pl.col("options") + pl.col("score")}, "mixes"),
        ({"mine": pl.col("ending")}, "must give numbers"),
        ({"mine": pl.col("turns") / 0}, "divide by zero"),
        ({"mine": lambda run: 3}, "'game' and 'value'"),
        ({"mine": lambda run: 1 / 0}, "'mine' failed with ZeroDivisionError"),
        ({"mine": collects}, "no row for game 1"),
    ],
)
def test_a_metric_that_would_mislead_is_refused(metrics, message):
    with pytest.raises(WorkbenchError, match=message):
        summarise(FRAMES, metrics)


def test_events_are_asked_for_only_when_a_metric_reads_them():
    assert not needs_events({"mine": pl.col("score")}, FRAMES)
    assert needs_events({"mine": pl.col("options").mean()}, FRAMES)
    assert needs_events({"mine": collects}, FRAMES)
    with pytest.raises(WorkbenchError, match="events=True"):
        summarise(Frames(FRAMES.games, FRAMES.players), {"mine": pl.col("options").mean()})


@pytest.mark.parametrize("metric", [pl.col("event") == "Collect", pl.col("event").is_in(["rest", "col_lect"]).sum()])
def test_an_event_written_like_its_class_is_refused_and_not_counted_as_zero(metric):
    with pytest.raises(WorkbenchError, match="that event is written 'collect'"):
        summarise(FRAMES, {"mine": metric})


def test_the_chart_of_a_metric_that_never_happens_says_so():
    assert "Zero throughout" in metric_chart("mine", pl.col("event") == "colect", FRAMES).title.subtitle[0]
    assert "Average" in metric_chart("mine", pl.col("event") == "collect", FRAMES).title.subtitle[0]
