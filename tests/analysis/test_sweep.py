import pytest

import workbench as wb
from tests.analysis.planted import Camp
from workbench.estimates.display import to_svg

QUICK = {"games": 300, "bots": "random", "seed": 2, "progress": False}


def test_one_parameter_follows_the_rules():
    result = wb.sweep(wb.load(Camp), {"rounds": range(2, 6)}, **QUICK)
    assert result.frame.columns == ["metric", "subject", "estimate", "low", "high", "rounds"]
    assert result.frame.filter(metric="turns").select("rounds", "estimate").rows() == [(n, 2 * n) for n in range(2, 6)]
    scores = result.frame.filter(metric="score", subject="seat 0")
    assert scores["estimate"].to_list() == pytest.approx([3.5 * n + 1 for n in range(2, 6)], rel=0.06)
    assert "The number of turns goes from 4 at rounds=2 to 10 at rounds=5." in result.sentences
    assert "No setting clearly favours a seat." in result.sentences
    assert {"area", "line"} <= {layer["mark"]["type"] for layer in result.charts("win")[0].to_dict()["layer"]}


def test_a_bot_is_not_taken_for_a_seat_by_its_name():
    bots = [wb.bot("greedy", name="seat of the pants"), "random"]
    result = wb.sweep(wb.load("pig"), {"goal": [100]}, **{**QUICK, "bots": bots}, rotate=True)
    assert result.frame.filter(metric="win", subject="seat of the pants")["low"].item() > 0.7
    assert "No setting clearly favours a seat." in result.sentences


def test_two_parameters_make_a_heat_map_and_leave_out_what_cannot_be_played():
    result = wb.sweep(wb.load(Camp), {"rounds": [2, 20], "gift": [1, 30]}, **QUICK)
    assert result.frame.filter(metric="turns").select("rounds", "gift").rows() == [(2, 1), (2, 30), (20, 1)]
    assert any("rounds=20 cannot go with gift=30" in sentence for sentence in result.sentences)
    assert "The seats' win shares are uneven at (rounds=2, gift=30)." in result.sentences
    assert "100%" in to_svg(result.chart("win", "seat 0"))
    with pytest.raises(wb.WorkbenchError, match="Did you mean 'turns'"):
        result.chart("turn")


def test_values_may_bring_labels_and_need_not_be_numbers():
    result = wb.sweep(wb.load(Camp), {"storms": {"calm": False, "wild": True}}, **QUICK)
    assert result.frame["storms"].unique(maintain_order=True).to_list() == ["calm", "wild"]
    assert "No metric changes" in result.sentences[0]
    assert "calm" in to_svg(result.chart())


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, "one or two"),
        ({"rounds": [1], "gift": [1], "stall": [1]}, "one or two"),
        ({"round": [1]}, "Did you mean 'rounds'"),
        ({"rounds": 3}, "list or a range"),
        ({"rounds": []}, "from 1 to 1,000"),
        ({"rounds": range(10**12)}, "from 1 to 1,000"),
        ({"rounds": [3, 99]}, "rounds cannot be 99"),
        ({"dog_cost": range(99), "gift": range(30)}, "2,970 settings"),
        ({"rounds": [20], "gift": [30]}, "None of these"),
    ],
)
def test_bad_input_is_refused(values, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.sweep(wb.load(Camp), values, **QUICK)


def test_an_interrupt_stops_the_sweep():
    asked = []

    def impatient(view, actions, rng):
        asked.append(view)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wb.sweep(wb.load(Camp), {"rounds": [2, 3, 4]}, games=5, bots=impatient, workers=1, progress=False)
    assert len(asked) == 1
