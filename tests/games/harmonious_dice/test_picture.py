import random

import pytest

import workbench as wb
from tests.games.harmonious_dice.scenarios import start


def clicks(match):
    return {(action, *spots) for action, spots in match.scene().ties}


def test_a_move_is_a_click_on_the_die_and_one_on_its_end_cell():
    assert clicks(start("a1=2")) == {("move a1-a3", "a1", "a3"), ("move a1-c1", "a1", "c1")}


def test_either_joker_can_be_clicked():
    spots = {
        spot for action, spot in clicks(start("a1=2", "change a die", hands=["JK 7H JK"])) if action == "discard JK"
    }
    assert spots == {"seat 0 card 1", "seat 0 card 2"}


@pytest.mark.parametrize("params", [{"joker_steals": True}, {"players": 2, "neutral_dice": True, "board_size": 12}])
def test_every_action_of_a_game_can_be_clicked(params):
    match, rng = wb.load("harmonious-dice", ranks=5, removed_cards=0, **params).new(seed=3), random.Random(3)
    while not match.over and len(match.history) < 80:
        assert {action for action, *_ in clicks(match)} == set(match.actions())
        match.apply(rng.choice(match.actions()))


def test_combinations_are_named_only_for_hands_in_sight():
    match = start("a1=2", hands=["7H 7D 7C TD TC"])
    assert "full house" in match.scene(0).to_svg()
    assert "full house" not in match.scene(1).to_svg()


def test_the_move_stays_marked_for_the_next_player():
    collecting = start("d3=1 e4=2/1 f4=3/1", "move d3-d4")
    collected = start("d3=1 e4=2/1 f4=3/1", "move d3-d4", "take 1")
    assert collected.scene(1).marks == collecting.scene(1).marks != []
