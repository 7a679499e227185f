import copy

import pytest

import workbench as wb
from tests.bots.puzzles import Doors, Escape, Patience, Pennies
from workbench.players import asking


@pytest.fixture
def interpreted(monkeypatch):
    """Spares each puzzle a compile. test_modes.py shows that both speeds choose alike."""
    monkeypatch.setattr(asking, "native_for", lambda variant: None)


def test_a_later_seat_cannot_answer_a_sealed_pick(interpreted):
    # A search in which seat 1 sees the pick thinks that playing always loses, and backs out.
    values = wb.bot("mcts", simulations=1500).values(wb.load(Pennies).new(0), seed=0)
    assert next(iter(values)) == "hit"
    assert values["hit"] == pytest.approx(0.5, abs=0.08)


def test_a_sealed_pick_already_made_is_not_seen(interpreted):
    found = []
    for secret in ("pick 0", "pick 1"):
        match = wb.load(Pennies).new(0)
        match.apply("hit")
        match.apply(secret)
        found.append(wb.bot("mcts", simulations=200).values(match, seed=3))
    assert found[0] == found[1]


def test_it_plans_through_a_turn_of_several_decisions(interpreted):
    assert wb.bot("mcts", simulations=100).choose(wb.load(Doors).new(0), seed=0) == "pick 2"


def test_it_wins_a_cooperative_game():
    run = wb.simulate(wb.load(Escape), 3, wb.bot("mcts", simulations=200), seed=0, compiled=False)
    assert run.players["win"].to_list() == [1 / 3] * 9


def test_alone_it_plays_for_score():
    run = wb.simulate(wb.load(Patience), 2, wb.bot("mcts", simulations=60), seed=0, compiled=False)
    assert run.players["score"].to_list() == [6, 6]


@pytest.mark.parametrize("seat", [0, 1])
def test_no_line_of_play_beats_it_at_tic_tac_toe(seat):
    def explore(match):
        if match.over:
            assert seat in match.winners, match.history
            return 1
        actions = [wb.bot("mcts").choose(match, seed=len(match.history))] if match.player == seat else match.actions()
        branches = [copy.copy(match) for _ in actions]
        for branch, action in zip(branches, actions, strict=True):
            branch.apply(action)
        return sum(map(explore, branches))

    assert explore(wb.load("tic-tac-toe").new(0)) > 50


def test_values_and_chances_in_a_won_position():
    match, bot = wb.load("tic-tac-toe").new(0), wb.bot("mcts")
    for action in ("mark a1", "mark b1", "mark a2", "mark b2"):
        match.apply(action)
    values = bot.values(match, seed=0)
    assert set(values) == set(match.actions())
    assert next(iter(values)) == bot.choose(match, seed=0) == "mark a3"
    assert values["mark a3"] == 1 and values["mark c1"] < 0.5
    assert bot.win_chances(match, seed=0)[0] > 0.9
    match.apply("mark a3")
    assert bot.win_chances(match) == [1, 0]


def test_chances_follow_the_lead_in_pig():
    def chances(scores):
        match = wb.load("pig").new(0, position={"scores": scores, "turn_total": 0, "player": 0})
        return wb.bot("mcts").win_chances(match, seed=0)

    behind, level, ahead = chances([10, 80]), chances([0, 0]), chances([80, 10])
    assert behind[0] < 0.25 and 0.45 < level[0] < 0.65 and ahead[0] > 0.8
    assert sum(level) == pytest.approx(1)


def test_only_the_search_gives_chances():
    with pytest.raises(wb.WorkbenchError, match="mcts"):
        wb.bot("greedy").values(wb.load("pig").new(0))
