import json

import pytest
from polars.testing import assert_frame_equal

import workbench as wb
from tests.sample_games import SAMPLES, Market
from tests.sharing.samples import played, playtest_of, reopened


def marked(*cells):
    match = wb.load("tic-tac-toe").new(seed=1)
    for cell in cells:
        match.apply(f"mark {cell}")
    return match


def against_a_bot(seed):
    match = wb.load(Market, players=2).new(seed=seed)
    while not match.over:
        match.apply(wb.bot("random").choose(match, seed=seed) if match.player else match.actions()[0])
    return match


def series_of(chart):
    """The labels in each panel's data."""
    spec = chart.to_dict()
    return [
        {
            row["series"]
            for name, rows in spec["datasets"].items()
            if name in json.dumps(panel)
            for row in rows
            if "series" in row
        }
        for panel in spec["concat"]
    ]


@pytest.mark.parametrize("rules", SAMPLES)
def test_collected_replays_give_the_frames_of_their_run(rules):
    run = wb.simulate(wb.load(rules), games=4, bots="random", seed=0, compiled=False, progress=False)
    again = wb.collect(run.replay(number) for number in range(4))
    for name in ("games", "players", "events"):
        assert_frame_equal(getattr(again, name), getattr(run, name))


def test_wins_draws_and_unfinished_games_of_people():
    won, unfinished = marked("a1", "b1", "a2", "b2", "a3"), marked("b2")
    drawn = marked("b2", "a1", "a2", "c2", "b1", "b3", "a3", "c1", "c3")
    run = wb.collect([won, drawn, unfinished])
    won.undo()
    assert run.players["win"].to_list() == [1, 0, 0.5, 0.5, None, None]
    assert run.players["bot"].unique().to_list() == ["person"]
    assert run.games["finished"].to_list() == [True, True, False]
    assert run.replay(0).winners == [0]


def test_people_and_bots_are_told_apart_in_frames_charts_and_files(tmp_path):
    matches = [against_a_bot(seed) for seed in range(2)]
    run = wb.collect(matches)
    assert run.players["bot"].to_list() == ["person", "random"] * 2
    assert {"person", "random"} <= set(run.summary()["subject"])
    assert series_of(run.chart()).count({"person", "random"}) == 2  # points and scores
    playtest = reopened(playtest_of(*matches, run), tmp_path)
    assert_frame_equal(wb.collect(playtest.matches).players, run.players)
    assert playtest.verify() and playtest.runs[0].replay(1).history == matches[1].history


def test_a_seat_that_changed_hands_is_neither():
    match = marked("a1", "b1")
    match.apply(wb.bot("random").choose(match, seed=0))
    assert wb.collect(match.fork()).players["bot"].to_list() == ["person + random", "person"]


def test_every_chart_sets_people_beside_bots():
    people = wb.collect([played(seed=seed) for seed in range(2)])
    bots = wb.simulate(people.game.replace(hand_limit=4), games=5, bots="random", seed=0, compiled=False)
    assert series_of(people.chart(beside=bots)) == [{"person", "random, hand_limit=4"}] * 4


@pytest.mark.parametrize(
    ("matches", "cause"),
    [
        (lambda: [], "1 to 100,000"),
        (lambda: "abc", "not 'abc'"),
        (lambda: [played(steps=0), marked()], "other rules"),
        (lambda: [played(steps=0), played(steps=0, hand_limit=4)], "Match 1 differs from match 0 in 'hand_limit'"),
    ],
)
def test_what_is_not_one_game_is_refused(matches, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.collect(matches())
