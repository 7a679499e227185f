import polars as pl
import pytest

import workbench as wb
from tests.analysis.planted import Camp
from workbench.analysis.search import Dial, search

QUICK = {"games": 300, "bots": "random", "seed": 4, "progress": False}


def test_the_smallest_change_is_found_and_confirmed():
    result = wb.balance(wb.load(Camp), vary={"rounds": (3, 12), "gift": (0, 2)}, goals={"turns": (15, 22)}, **QUICK)
    assert result.changes == {"rounds": 8}
    assert (result.met, result.holds, result.game.params["rounds"]) == (True, True, 8)
    assert result.frame.select("stage", "estimate", "verdict").rows() == [
        ("as it stands", 10, "missed"),
        ("fresh seeds", 16, "met"),
        ("stronger bots", 16, "met"),
    ]
    assert result.sentences[0] == "Change rounds from 5 to 8."
    result.chart().to_dict()


def test_a_seats_edge_is_evened_out():
    result = wb.balance(wb.load(Camp, gift=6), vary={"other_gift": (0, 12)}, goals={"fair seats": 0.05}, **QUICK)
    assert result.changes == {"other_gift": 6}


def test_a_balanced_game_is_left_alone():
    result = wb.balance(wb.load(Camp), vary=["gift"], goals={"turns": (None, 10)}, **QUICK)
    assert (result.met, result.changes, result.trials.height) == (True, {}, 3)
    assert "Change nothing" in result.sentences[0]


def test_it_says_when_nothing_in_range_will_do():
    result = wb.balance(wb.load(Camp), vary={"rounds": (3, 7)}, goals={"turns": (30, None)}, **QUICK)
    assert (result.met, result.game, result.closest.params["rounds"]) == (False, None, 7)
    assert result.sentences[0] == "Nothing in range meets the goals: every setting was tried."


def test_it_says_when_stronger_bots_break_the_proposal():
    # Random bots dig about half the time whatever it pays. Greedy ones nearly always do, once it pays more.
    goals = {("point_share", "gold"): (0.6, 0.7)}
    result = wb.balance(wb.load(Camp), vary={"gold_bonus": (0, 8)}, goals=goals, **QUICK)
    assert (result.met, result.holds) == (True, False)
    assert any("does not hold with stronger bots" in sentence for sentence in result.sentences)


def test_a_goal_is_not_met_by_leaving_games_unfinished():
    goals = {"stalls": (0.3, None)}
    metrics = {"stalls": ~pl.col("finished")}
    result = wb.balance(wb.load(Camp), vary={"stall": [2]}, goals=goals, metrics=metrics, max_decisions=30, **QUICK)
    assert not result.met


@pytest.mark.parametrize("seed", range(3))
def test_a_large_range_is_searched_and_needless_changes_are_undone(seed):
    dials = [Dial(name, [""] * 30, list(range(30)), home=5) for name in "abc"]
    misses = search(dials, lambda setting: max(20 - setting[0], 0) / 20, trials=40, seed=seed)
    assert len(misses) <= 40
    assert misses[20, 5, 5] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": []}, "vary names"),
        ({"vary": {"rounds": (1, 99)}}, "rounds cannot be 99"),
        ({"goals": {}}, "goals must map"),
        ({"goals": {"turn": (1, 2)}}, "Did you mean 'turns'"),
        ({"goals": {("points", "glod"): (1, 2)}}, "Did you mean 'gold'"),
        ({"goals": {"turns": (9, 2)}}, "must be a range"),
        ({"goals": {"turns": 9}}, "must be a range"),
        ({"goals": {"tie": (0, 5)}}, "write 0.25"),
        ({"goals": {"fair seats": 3}}, "such as 0.03"),
        ({"trials": 0}, "trials cannot be 0"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.balance(wb.load(Camp), **{"vary": ["rounds"], "goals": "fair seats", **QUICK, **options})
