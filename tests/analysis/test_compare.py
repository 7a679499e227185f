import polars as pl
import pytest

import workbench as wb
from tests.analysis.planted import Camp
from tests.estimates.made_up import row

QUICK = {"games": 400, "bots": "random", "seed": 1, "progress": False}


def test_a_game_against_itself_flags_nothing():
    result = wb.compare(wb.load(Camp), wb.load(Camp), **QUICK)
    assert result.frame.columns == ["metric", "subject", "estimate", "low", "high", "flagged"]
    assert not result.frame["flagged"].any()
    assert "Nothing changed" in result.sentences[0]


def test_a_gift_moves_exactly_what_it_should():
    result = wb.compare(wb.load(Camp), wb.load(Camp, gift=5), **QUICK)
    assert [row(result.frame, "score", "seat 0")[end] for end in ("low", "estimate", "high")] == [4, 4, 4]
    assert row(result.frame, "win", "seat 0")["flagged"]
    assert not row(result.frame, "score", "seat 1")["flagged"]
    assert not row(result.frame, "turns")["flagged"]
    assert list(result.runs) == ["gift=1", "gift=5"]
    assert any(sentence.startswith("The win share of seat 0 rises") for sentence in result.sentences)


def test_a_metric_over_events_switches_them_on():
    metrics = {"storms": pl.col("event") == "storm"}
    result = wb.compare(wb.load(Camp), wb.load(Camp, storms=False), metrics=metrics, **QUICK)
    storms = row(result.frame, "storms")
    assert storms["flagged"]
    assert storms["low"] < -10 / 6 < storms["high"]


def test_unfinished_games_come_first():
    result = wb.compare(wb.load(Camp), wb.load(Camp, stall=1), max_decisions=50, **QUICK)
    assert "400 of 400 games never finished" in result.sentences[0]
    assert row(result.frame, "unfinished")["estimate"] == 1
    assert row(result.frame, "win", "seat 0")["estimate"] is None
    assert "<img" in result._repr_html_()


def test_two_runs_compare_bots():
    game = wb.load(Camp)
    runs = [wb.simulate(game, games=200, bots=bots, seed=1, progress=False) for bots in ("random", "greedy")]
    result = wb.compare(*runs)
    assert list(result.runs) == ["random", "greedy"]
    assert row(result.frame, "score", "seat 0")["low"] > 5  # the best of three or four dice beats one by about 1.5


def test_labels_stay_text():
    result = wb.compare(wb.load(Camp), wb.load(Camp, gift=5), labels=("<i>", "<script>"), **QUICK)
    assert "<script>" not in result._repr_html_()
    result.chart().to_dict()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 0}, "games cannot be 0"),
        ({"labels": ("a", "a")}, "two different texts"),
        ({"bots": "gredy"}, "greedy"),
        ({"metrics": {"mine": pl.col("trns")}}, "Did you mean 'turns'"),
        ({"b": 3}, "Expected a game"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.compare(**{"a": wb.load(Camp), "b": wb.load(Camp), **QUICK, **options})


def test_win_shares_are_not_set_against_those_of_a_table_of_another_size():
    game = wb.load("sorcerers-stones")
    sentences = wb.compare(game.replace(players=2), game.replace(players=4), **QUICK).sentences
    assert sentences[0].startswith("An even share of the wins is 50% with 2 playing and 25% with 4")
    assert not any("win share" in sentence for sentence in sentences[1:])
