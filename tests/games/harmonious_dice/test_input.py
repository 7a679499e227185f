"""Positions, actions and parameters as people type them, and as they mistype them."""

import json

import pytest

import workbench as wb
from tests.games.harmonious_dice.scenarios import position, start


def test_a_position_reads_back_as_it_was_written(tmp_path):
    written = position("b1=1h c3=4/2", hands=["7H JK"], face_up=["KS", None, "2D"], player=2)
    path = tmp_path / "position.json"
    path.write_text(json.dumps(written))
    assert wb.load("harmonious-dice").new(position=path).position() == written


@pytest.mark.parametrize("typed", ["TS", "10s", "ts", "T♠"])
def test_cards_typed_another_way(typed):
    assert start("a1=1", hands=[typed]).position()["hands"][0] == ["TS"]
    assert start("a1=1", "change a die", f"discard {typed}", hands=["TS"]).history[-1] == "discard TS"


@pytest.mark.parametrize(
    ("bad", "params", "named"),
    [
        (position("i1=1"), {}, "i1 is off the board.*a1 to h8"),
        (position("a0=1"), {}, "a0 is off the board"),
        (position("a1=1 a1=2/1"), {}, "2 dice stand on a1"),
        (position("a1=7"), {}, "pips.*7 is outside 1 to 6"),
        (position("a1=1/4"), {}, "owner 4.*0 to 3"),
        (position("a1=1/2", players=2), {"players": 2}, "owner 2.*neutral_dice"),
        (position("d4=1h"), {}, "d4 is not on an edge start cell"),
        (position("", hands=["1S"]), {}, "'1S' is not a card"),
        (position("", hands=["7H", "7H"]), {}, "7H is named 2 times"),
        (position("", hands=["KS"]), {}, "KS is named 2 times"),
        (position("", hands=["JK JK JK"]), {}, "JK.*jokers=2"),
        (position(""), {"ranks": 12}, "KS is not in a deck of ranks=12"),
        (position("", players=3), {}, "hands.*players"),
        (position(""), {"piles": 2}, "face_up.*piles"),
        (position("") | {"face_up": "KS"}, {}, "face_up.*not a list"),
        (position("", face_up=["KS", "9X", None]), {}, "'9X' is not a card"),
        (position("", player=4), {}, "player.*4 is outside 0 to 3"),
        (position("", hand=[]), {}, "'hand' is unknown.*'hands'"),
        ({"dice": []}, {}, "'hands'.*must be given"),
    ],
)
def test_malformed_positions_are_refused_by_name(bad, params, named):
    with pytest.raises(wb.WorkbenchError, match=named):
        wb.load("harmonious-dice", **params).new(position=bad)


@pytest.mark.parametrize(
    ("params", "named"),
    [
        ({"flsh": 4}, "'flsh'.*'flush'"),
        ({"players": 5}, "players.*2 to 4"),
        ({"board_size": 9}, "board_size.*8, 10, 12"),
        ({"flush": -1}, "flush.*0 to"),
        ({"ranks": 5, "removed_cards": 20}, "removed_cards=20.*at most 19"),
    ],
)
def test_bad_parameters_are_refused_by_name(params, named):
    with pytest.raises(wb.WorkbenchError, match=named):
        wb.load("harmonious-dice", **params)


@pytest.mark.parametrize("action", ["move b1-b9", "mvoe b1-b2", "take 1", "pass"])
def test_an_illegal_action_changes_nothing(action):
    match = start("b1=1h")
    before = match.position()
    with pytest.raises(wb.WorkbenchError, match=rf"{action}.*Seat 0.*move b1-b2"):
        match.apply(action)
    assert (match.position(), match.history) == (before, [])


def test_cards_named_nowhere_stay_unknown_to_the_player():
    """Otherwise a bot could work out the other hand from the cards that are out of the game."""
    match = start("a1=1", hands=["7H", "AH"])
    guesses = {match.resample(seed=seed).position()["hands"][1][0] for seed in range(60)}
    assert len(guesses) > 20  # the hand and piles hold only ten unseen cards
    assert not guesses & {"7H", "KS", "9C", "2D"}


def test_a_discard_is_hidden_from_the_others():
    one, other = (start("a1=1", "change a die", f"discard {card}", hands=["7H AH"]) for card in ("7H", "AH"))
    assert one.view(1) == other.view(1)
    assert one.scene(1) == other.scene(1)
