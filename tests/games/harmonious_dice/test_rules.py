"""D1 to D17, each by cases worked out by hand."""

from collections import Counter

import pytest

import workbench as wb
from tests.games.harmonious_dice.scenarios import start

LAST_TURN = {"piles": [[], ["5S"], ["7S"]]}


def opening(seed=0, **params):
    return wb.load("harmonious-dice", **params).new(seed=seed).position()


def cells_of(position, owner):
    return " ".join(die["cell"] for die in position["dice"] if die["owner"] == owner)


def ends(dice, **params):
    """Where the first die can go."""
    prefix = f"move {dice.split('=')[0]}-"
    actions = start(dice, params=params).actions()
    return " ".join(sorted(action.removeprefix(prefix) for action in actions if action.startswith(prefix)))


def owed(match):
    return match.view(None).get("under_way", {}).get("cards_owed", 0)


def test_d1_dice_stand_clockwise_with_one_rolled_in_the_centre():
    position = opening()
    assert [cells_of(position, owner) for owner in range(4)] == [
        "b1 c1 d1 e1 f1 g1 d4",
        "a7 a6 a5 a4 a3 a2 d5",
        "g8 f8 e8 d8 c8 b8 e5",
        "h2 h3 h4 h5 h6 h7 e4",
    ]
    assert [die["pips"] for die in position["dice"] if die["home"]] == [1, 2, 3, 4, 5, 6] * 4
    assert {die["pips"] for seed in range(12) for die in opening(seed)["dice"] if not die["home"]} == {1, 2, 3, 4, 5, 6}


def test_d1_fewer_players_and_larger_boards():
    assert len(opening(players=3)["dice"]) == 21
    assert cells_of(opening(players=2), 1) == "g8 f8 e8 d8 c8 b8 e5"
    assert cells_of(opening(players=2, neutral_dice=True), 2) == "a7 a6 a5 a4 a3 a2 d5"
    assert cells_of(opening(board_size=12), 3) == "l4 l5 l6 l7 l8 l9 g6"


@pytest.mark.parametrize(
    ("params", "sizes"),
    [({}, [16, 16, 16]), ({"jokers": 0}, [16, 15, 15]), ({"ranks": 5, "piles": 4, "removed_cards": 0}, [5, 5, 4, 4])],
)
def test_d2_the_first_piles_get_the_odd_cards(params, sizes):
    position = opening(**params)
    assert [len(pile) for pile in position["piles"]] == sizes
    assert all(position["face_up"])


def test_d2_a_short_deck_keeps_the_lowest_ranks():
    position = opening(ranks=6, jokers=1, removed_cards=0, piles=1)
    deck = [rank + suit for rank in "A23456" for suit in "SHDC"] + ["JK"]
    assert sorted(position["piles"][0] + position["face_up"]) == sorted(deck)


def test_d3_play_goes_round_the_seats():
    match = start("", params={"players": 3})
    seats = []
    for _ in range(4):
        seats.append(match.player)
        match.apply("pass")
    assert seats == [0, 1, 2, 0]


@pytest.mark.parametrize(
    ("dice", "params", "cells"),
    [
        pytest.param("d4=2", {}, "b4 d2 d6 f4", id="D4 exactly its pips"),
        pytest.param("d4=1", {"diagonal_moves": True}, "c3 c4 c5 d3 d5 e3 e4 e5", id="D4 diagonals"),
        pytest.param("d4=1 d5=1/1 d6=1/2", {}, "c4 d3 d7 e4", id="D5 a whole jump is one step"),
        pytest.param("a1=2 a2=1/1 a4=1/1", {}, "a5 c1", id="D5 two jumps"),
        pytest.param("b4=3", {}, "a2 a6 b1 b7 e4", id="D6 the wall turns a die, for no step"),
        pytest.param("d4=2 d6=1/1 d7=1/1 d8=1/1", {}, "b4 c5 d2 e5 f4", id="D6 dice up to the wall"),
        pytest.param("a4=1", {}, "a3 a5 b4", id="D6 no setting off into the wall"),
        pytest.param("a7=3", {}, "a4 c8 d7", id="D6 a corner has one exit"),
        pytest.param("a7=3 " + " ".join(f"{x}8=1/1" for x in "bcdefgh"), {}, "a4 a8 d7", id="D6 no exit"),
    ],
)
def test_where_a_die_can_go(dice, params, cells):
    assert ends(dice, **params) == cells


@pytest.mark.parametrize(("pips", "cells"), [(3, "a2 b1"), (4, ""), (5, "a2 b1")])
def test_d7_a_path_may_cross_its_start_but_not_end_there(pips, cells):
    """Only a1, a2, b2 and b1 are open, so the die goes round and round them."""
    walls = [f"{x}{y}" for x in "ab" for y in range(3, 9)] + [f"{x}{y}" for x in "cdefgh" for y in (1, 2)]
    assert ends(f"a1={pips} " + " ".join(f"{cell}=1/1" for cell in walls)) == cells


def test_d4_and_d8_a_stuck_player_passes_or_changes_a_die():
    walls = [f"{x}{y}" for x in "ab" for y in range(3, 9)] + [f"{x}{y}" for x in "cdefgh" for y in (1, 2)]
    walls = " ".join(f"{cell}=1/1" for cell in walls)
    assert start(f"a1=4 {walls}").actions() == ["pass"]
    assert start(f"a1=4 {walls}", hands=["7H"]).actions() == ["pass", "change a die"]
    settings = start(f"a1=3 {walls}", "change a die", "discard 7H", hands=["7H"]).actions()
    assert settings == ["set a1=1", "set a1=2", "set a1=5", "set a1=6"]  # 3 is no change, and 4 leaves no move


def test_d8_a_card_turns_a_die_which_must_then_move():
    match = start("a1=1 h8=1", "change a die", hands=["JK 7H JK"])
    assert match.actions() == ["discard JK", "discard 7H"]
    match.apply("discard 7H")
    match.apply("set a1=3")
    assert sorted(match.actions()) == ["move a1-a4", "move a1-d1"]
    match.apply("move a1-d1")
    assert match.position()["dice"][0] == {"cell": "d1", "owner": 0, "pips": 3, "home": False}
    assert match.position()["hands"][0] == ["JK", "JK"]
    assert match.player == 1


@pytest.mark.parametrize(
    ("others", "params", "cards"),
    [
        pytest.param("e4=2/1 f4=3/1", {}, 1, id="run"),
        pytest.param("b4=5/1 c4=6/1", {}, 1, id="5-6-1"),
        pytest.param("c3=2/1 e5=6/1", {}, 1, id="2-1-6 on a diagonal"),
        pytest.param("c4=2/1 e4=3/1", {}, 0, id="2-1-3"),
        pytest.param("c4=2/1 e4=3/1", {"runs_in_order": False}, 1, id="2-1-3 allowed"),
        pytest.param("e4=2/1 f4=1/1", {"runs_in_order": False}, 0, id="1-2-1"),
        pytest.param("d5=1/1 d6=1/1", {}, 1, id="same number"),
        pytest.param("c5=4 e3=4", {}, 1, id="same colour"),
        pytest.param("c4=4/1 e4=4/2", {}, 1, id="three colours"),
        pytest.param("e4=2/1 f4=3/2", {}, 2, id="two patterns in one line"),
        pytest.param("e4=2/1 g4=3/2", {}, 0, id="a gap"),
        pytest.param("e4=5/1 f4=5/1 g4=5/1", {}, 0, id="a line without the moved die"),
        pytest.param("b4=1 c4=1 e4=1 f4=1", {}, 6, id="five in a row"),
        pytest.param("b4=1 c4=1 e4=1 f4=1", {"overlapping_lines": False}, 2, id="five in a row, counted once"),
        pytest.param("c4=1/1 e4=1/1 d5=1/1 d6=1/1", {"overlapping_lines": False}, 2, id="two directions"),
    ],
)
def test_d9_cards_earned(others, params, cards):
    assert owed(start(f"d3=1 {others}", "move d3-d4", params=params)) == cards


def test_d9_dice_at_home_take_part():
    assert owed(start("b2=1 c1=2h d1=3h", "move b2-b1")) == 2


def test_d10_and_d12_cards_are_taken_one_by_one_and_refilled_for_the_next_player():
    match = start("d3=1 e4=2/1 f4=3/2", "move d3-d4", "take 2")
    assert match.actions() == ["take 1", "take 3", "draw 1", "draw 2", "draw 3"]
    match.apply("draw 1")
    position = match.position()
    assert position["hands"][0] == ["9C", "3S"]
    assert position["face_up"] == ["KS", "5S", "2D"]
    assert position["piles"] == [["4S", "QH"], ["6S", "QD"], ["7S", "8S", "QC"]]
    assert match.view(1)["hands"][0] == ["9C", None]


def test_d10_collecting_stops_when_no_card_is_left():
    match = start("d3=1 e4=2/1 f4=3/2", "move d3-d4", "draw 2", face_up=[None] * 3, piles=[[], ["5S"], []])
    assert match.over


def test_d11_the_game_ends_with_the_turn_that_empties_a_pile():
    match = start("d3=1 e4=2/1 f4=3/2", "move d3-d4", "draw 1", piles=[["3S"], ["5S"], ["7S"]])
    assert match.actions() == ["take 1", "take 2", "take 3", "draw 2", "draw 3"]
    match.apply("take 2")
    assert match.over


def test_d12_a_refill_that_empties_a_pile_leaves_one_more_turn():
    match = start("d3=1 e4=2/1 f4=3/1", "move d3-d4", "take 1", piles=[["3S"], ["5S"], ["7S"]])
    assert match.player == 1
    match.apply("move e4-e2")
    assert match.over


def test_d13_cards_and_dice_at_home():
    match = start("b1=1h c1=2h a7=1/1h", hands=["7H 9D"], params={"card_points": 3, "home_penalty": 2})
    assert match.scores == [6 - 4, -2, 0, 0]
    for action in ["move b1-b2", "move a7-a8", "pass", "pass", "move b2-b1"]:  # back again, but it has moved
        match.apply(action)
    assert match.scores == [6 - 2, 0, 0, 0]


def test_d14_each_combination_is_a_score_part_and_an_event():
    match = start("", hands=["7H 7D 7C TD TC AH 2H 3H 4H JK", "JS JH JD"], over=True)
    made = [{name: points for name, points in parts.items() if points} for parts in match.score_parts[:2]]
    assert made == [{"cards": 10, "full_house": 5, "straight_flush": 10}, {"cards": 3, "three_of_a_kind": 1}]
    events = match.events.filter(event="combination").select("player", "combination", "points").rows()
    assert events == [(0, "full house", 5), (0, "straight flush", 10), (1, "three of a kind", 1)]


@pytest.mark.parametrize(("wrap", "score"), [(True, 8), (False, 5)])
def test_d15_straights_round_the_corner(wrap, score):
    assert start("", hands=["QS KH AD 2C JK"], params={"straights_wrap": wrap}).scores[0] == score


def test_d16_each_joker_steals_a_random_card():
    stolen = set()
    for seed in range(10):
        match = start(
            "", "pass", hands=["", "JK", "AH AD", "JK"], params={"joker_steals": True}, seed=seed, **LAST_TURN
        )
        assert (match.player, match.actions()) == (1, ["steal from 2", "steal from 3"])
        match.apply("steal from 2")
        assert (match.player, match.actions()) == (3, ["steal from 1", "steal from 2"])
        match.apply("steal from 1")
        hands = match.position()["hands"]
        assert match.over and hands[1] == [] and sorted(hands[2] + hands[3]) == ["AD", "AH"]
        stolen.add(hands[3][0])
    assert stolen == {"AH", "AD"}


@pytest.mark.parametrize(
    ("hands", "actions", "more", "after"),
    [
        pytest.param(["JK", "JK"], ["pass", "steal from 1"], LAST_TURN, [["JK"], []], id="stolen"),
        pytest.param(["JK JK", "AH"], ["pass", "steal from 1"], LAST_TURN, [["JK", "AH"], []], id="nobody to rob"),
        pytest.param(["JK", "AH"], [], {"over": True}, [["JK"], ["AH"]], id="given as over"),
    ],
)
def test_d16_jokers_that_stay_wild(hands, actions, more, after):
    match = start("", *actions, hands=hands, params={"joker_steals": True, "players": 2}, **more)
    assert match.over
    assert match.position()["hands"] == after


def test_d17_a_tie_goes_to_the_best_combination():
    match = start("", hands=["AH 2H 3D 4C 6D 8C TC JS", "9H TH JD QS KD"], over=True)
    assert (match.scores[:2], match.winners, match.ending) == ([8, 8], [1], "best combination")


def test_d17_and_then_to_the_highest_roll():
    matches = [start("", hands=["AH", "", "2H"], over=True, seed=seed) for seed in range(60)]
    assert {match.ending for match in matches} == {"die roll"}
    wins = Counter(tuple(match.winners) for match in matches)
    assert wins.keys() == {(0,), (2,)} and min(wins.values()) > 15
