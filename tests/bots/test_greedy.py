from collections import Counter

import pytest

import workbench as wb
from tests.bots.puzzles import Doors, Endless, Patience, Twist, Window
from workbench.players.bot import NothingToGoOn


def choices(match, seeds=10, bot="greedy"):
    return Counter(wb.bot(bot).choose(match, seed=seed) for seed in range(seeds))


def test_it_looks_through_its_own_turn():
    assert choices(wb.load(Doors).new(0)) == {"pick 2": 10}


def test_it_looks_past_an_opponents_window():
    assert choices(wb.load(Window).new(0)) == {"pick 2": 10}


def test_it_stops_at_the_window_if_the_rules_say_that_it_may():
    class Impatient(Window):
        evaluates_mid_turn = True

    assert len(choices(wb.load(Impatient).new(0), 30)) == 4  # all alike so far, and ties fall at random


def test_its_work_is_bounded_in_a_turn_without_end():
    run = wb.simulate(wb.load(Endless), 1, max_decisions=3, compiled=False, seed=0)
    assert run.cost < 3 * 48 * 20
    assert run.events["action"].to_list() == ["pick 9"] * 3


@pytest.mark.parametrize(("at_stake", "best"), [(0, "roll"), (19, "roll"), (21, "hold"), (60, "hold")])
def test_it_holds_at_twenty_in_pig(at_stake, best):
    # A roll wins 20/6 on average, and risks a sixth of what is at stake.
    match = wb.load("pig").new(0, position={"scores": [0, 0], "turn_total": at_stake, "player": 0})
    assert choices(match) == {best: 10}


def test_a_guessed_deck_does_not_make_it_reckless():
    assert choices(wb.load(Twist).new(0), 20)["stand"] >= 16


def test_it_does_not_rush_to_end_a_solitaire_game():
    assert choices(wb.load(Patience).new(0)) == {"pick 2": 10}


def test_with_nothing_to_go_on_it_says_so_but_takes_a_win():
    match = wb.load("tic-tac-toe").new(0)
    for action in ("mark a1", "mark b1", "mark a2", "mark b2"):
        match.apply(action)
    with pytest.warns(NothingToGoOn, match="nothing to go on"):
        assert choices(match) == {"mark a3": 10}
    with pytest.warns(NothingToGoOn):
        assert "mcts" in wb.simulate(match.game, 1, compiled=False).caveat
