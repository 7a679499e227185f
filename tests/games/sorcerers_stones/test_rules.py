"""A scenario for each rule, with the outcome worked out from the rule's text."""

from collections import Counter

import pytest

import workbench as wb
from tests.games.sorcerers_stones.scenarios import RING, landing, now, play, table

KEYS = [[5, 0, 0, 0, 0], [0, 5, 0, 0, 0]]
THREE = [*KEYS, [0, 0, 5, 0, 0]]


def raid_on_red(red, marker, params=None, broken=0):
    return landing("red", [KEYS[0], red], params, markers=[[], marker, [], [], []], broken=[0, broken])


def scored(stones, broken=0, **params):
    return landing("miracle", [stones, KEYS[1]], params, broken=[broken, 0]).scores[0]


def test_s1_unplayed_colours_lie_in_the_supply():
    position = wb.load("sorcerers-stones", players=3, stones_per_colour=12, starting_stones=7).new(seed=1).position()
    assert position["stones"] == [[7, 0, 0, 0, 0], [0, 7, 0, 0, 0], [0, 0, 7, 0, 0]]
    assert position["supply"] == [5, 5, 5, 12, 12]
    assert position["cards"] == [list(range(1, 11))] * 3


def test_s1_nobody_starts_with_more_stones_than_exist():
    with pytest.raises(wb.WorkbenchError, match="starting_stones=10 is more than stones_per_colour=9"):
        wb.load("sorcerers-stones", stones_per_colour=9)


def test_s2_ten_tiles_are_shuffled_between_the_miracles():
    rings = [wb.load("sorcerers-stones").new(seed=seed).position()["ring"] for seed in range(60)]
    assert all(Counter(ring) == Counter(RING) and ring[0] == ring[6] == "miracle" for ring in rings)
    assert {ring[1] for ring in rings} == {ring[11] for ring in rings} == set(RING) - {"miracle"}


def test_s3_tiles_stay_face_down_until_every_pawn_stands():
    match = wb.load("sorcerers-stones", players=2, markers=(5, 2)).new(seed=1)
    assert (match.player, match.actions()) == (0, ["start 0", "start 6"])
    match.apply("start 6")
    assert match.view(1)["ring"] == ["miracle", *[None] * 5] * 2
    assert match.view(1)["pawns"] == [6, None]
    assert len({tuple(match.resample(seed).position()["ring"]) for seed in range(5)}) == 5
    match.apply("start 0")
    assert match.view(0) == match.view(1) == match.position() == match.resample(3).position()
    assert now(match, "markers") == [[5, 2]] * 5


def test_s4_a_number_cannot_be_played_twice_in_a_turn():
    match = play(table(THREE, cards=[[1, 2, 3]] * 3, start_player=2), "play 2")
    assert (match.player, match.actions()) == (0, ["play 1", "play 3"])


def test_s4_a_forced_repeat_acts_after_the_first_to_play_it():
    match = play(table(THREE, cards=[[4, 9], [9], [4]], start_player=1, pawns=[2] * 3), "play 9, play 4")
    assert match.actions() == ["play 4", "play 9"]
    match.apply("play 9")
    order = []
    for _ in range(3):
        order.append(match.player)
        play(match, "move 1, no trade")
    assert order == [1, 0, 2]


@pytest.mark.parametrize(("rule", "starts"), [("fixed", 0), ("rotate", 1), ("lowest", 2)])
def test_s4_who_starts_the_next_turn(rule, starts):
    match = play(table(THREE, {"start_player": rule}, pawns=[2] * 3), "play 5, play 7, play 2")
    play(match, ", ".join(["move 1, no trade"] * 3))
    assert match.player == match.position()["start_player"] == starts


@pytest.mark.parametrize(("card", "farthest"), [(2, 5), (3, 4), (6, 3), (7, 2), (10, 1)])
def test_s5_lower_cards_move_farther(card, farthest):
    match = play(table(KEYS), f"play {card}, play 1")
    assert match.actions() == [f"move {steps}" for steps in range(1, farthest + 1)]


def test_s5_moving_against_the_clock_wraps_round():
    match = play(table(KEYS, {"both_directions": True}), "play 8, play 1")
    assert sorted(match.actions()) == ["move -1", "move -2", "move 1", "move 2"]
    assert now(play(match, "move -2"), "pawns") == [10, 0]


def test_s6_an_empty_hand_takes_all_ten_back():
    match = play(table(KEYS, cards=[[7], [1, 2]], pawns=[2, 2]), "play 7, play 1, move 1, no trade, move 1, no trade")
    assert match.position()["cards"] == [list(range(1, 11)), [2]]


@pytest.mark.parametrize(
    ("stones", "broken", "points"),
    [
        ([5, 0, 0, 0, 0], 0, 0),  # a key alone is no set
        ([0, 2, 2, 2, 2], 0, 0),  # nor are set stones alone
        ([5, 2, 1, 0, 0], 0, 3 + 2),
        ([1, 2, 1, 0, 0], 0, 3),  # the second red waits for a key
        ([2, 3, 3, 1, 1], 0, 5 + 3),
        ([2, 3, 3, 1, 1], 1, 3 + 3),  # the fullest row is broken, and the keys go to the next two
        ([2, 3, 3, 1, 1], 3, 0),
    ],
)
def test_s7_to_s9_sets_pack_themselves(stones, broken, points):
    assert scored(stones, broken) == points
    assert scored(stones, broken, stone_points=3) == 3 * points


def test_s9_rebuilding_is_offered_before_each_card_until_taken():
    match = table([[1, 1, 0, 0, 0], KEYS[1]], broken=[1, 0], pawns=[2, 2], cards=[[7, 8], [1, 2]])
    assert match.actions() == ["play 7", "play 8", "rebuild"]
    play(match, "play 7, play 1, move 1, no trade, move 1, no trade, rebuild")
    assert (match.player, match.actions(), now(match, "broken")) == (0, ["play 8"], [0, 0])


def test_s9_a_broken_set_takes_up_new_stones_first():
    match = landing("white", [[3, 1, 0, 0, 0], KEYS[1]], broken=[1, 0], markers=[[]] * 5)
    match.apply("take white")
    assert (now(match, "stones")[0], now(match, "broken")) == ([3, 1, 0, 1, 0], [1, 0])
    assert scored([3, 1, 0, 1, 0], broken=1) == 0


def test_s9_broken_never_exceeds_the_rows():
    match = play(raid_on_red([2, 1, 0, 0, 0], [], broken=2), "take blue")
    assert now(match, "broken") == [0, 1]


def test_s10_stones_are_priced_as_they_then_lie():
    match = raid_on_red([1, 1, 0, 0, 0], [4, 3])
    assert match.actions() == ["take blue", "take set key"]
    match.apply("take blue")
    assert match.actions() == ["take red"]  # the key has come loose
    match.apply("take red")
    assert match.player == 1  # 2 is left, with nothing to spend it on
    assert now(match, "stones") == [[6, 1, 0, 0, 0], [0] * 5]
    assert now(match, "markers")[1] == [3]


def test_s10_a_key_in_a_set_costs_two_and_breaks_it():
    match = play(raid_on_red([2, 2, 1, 0, 0], [3]), "take set key")
    assert now(match, "broken") == [0, 1]
    assert match.actions() == ["take blue", "take yellow"]
    assert "take set key" not in raid_on_red([2, 2, 1, 0, 0], [3], {"set_key_cost": 4}).actions()


def test_s10_on_a_bare_tile_every_stone_costs_one():
    match = play(raid_on_red([2, 2, 1, 0, 0], []), "take set key")
    assert (match.player, now(match, "stones")[0]) == (1, [5, 1, 0, 0, 0])


def test_s10_the_marker_goes_even_if_nothing_is_taken():
    match = raid_on_red([0] * 5, [4, 3])
    assert (match.player, now(match, "markers")[1]) == (1, [3])


@pytest.mark.parametrize(("refill", "markers"), [(False, [2]), (True, [4, 3, 2])])
def test_s10_markers_come_back_only_by_the_ruling(refill, markers):
    assert now(landing("miracle", KEYS, {"refill_markers": refill}, markers=[[2]] * 5), "markers") == [markers] * 5


@pytest.mark.parametrize(("tile", "stones"), [("blue", [8, 0, 0, 0, 0]), ("black", [5, 0, 0, 0, 3])])
def test_s11_own_and_unplayed_tiles_draw_on_the_supply_while_it_lasts(tile, stones):
    match = landing(tile, KEYS, supply=[3] * 5)
    for _ in range(3):
        assert match.actions() == [f"take {tile}"]
        match.apply(f"take {tile}")
    assert (match.player, now(match, "stones")[0], sum(now(match, "supply"))) == (1, stones, 12)
    assert now(match, "markers").count([3, 2]) == 1


def test_s11_any_colour():
    match = landing("blue", KEYS, {"supply_any_colour": True}, supply=[0, 1, 0, 2, 0])
    assert match.actions() == ["take red", "take white"]


def test_s12_a_swap_gives_one_of_a_colour_and_takes_repeats():
    match = play(landing("alchemy", [[2, 0, 3, 0, 0], [0, 3, 0, 3, 0]]), "trade with 1")
    assert match.actions() == ["give blue", "give yellow"]
    assert play(match, "give yellow").actions() == ["give blue", "done giving"]
    assert play(match, "give blue").actions() == ["done giving"]
    assert play(match, "done giving").actions() == ["take white"]  # not the gifts, nor a key in a set
    assert play(match, "take white").actions() == ["take white"]  # nor a key that has only now come loose
    match.apply("take white")
    assert now(match, "stones") == [[1, 0, 2, 2, 0], [1, 3, 1, 1, 0]]
    assert now(match, "broken") == [0, 0]


def test_s12_you_cannot_give_more_than_is_on_offer():
    match = play(landing("alchemy", [[2, 1, 1, 0, 0], [0, 1, 0, 1, 0]]), "trade with 1, give red")
    assert match.actions() == ["done giving"]


def test_s12_both_sides_need_a_stone():
    assert landing("alchemy", [KEYS[0], [0] * 5, THREE[2]]).actions() == ["no trade", "trade with 2"]
    assert landing("alchemy", [[0] * 5, KEYS[1]]).actions() == ["no trade"]


def test_s13_a_curse_takes_one_key_or_two_set_stones():
    match = landing("curse", [KEYS[0], [2, 3, 1, 0, 0], [0] * 5])
    assert match.actions() == ["curse 0", "curse 1"]
    match.apply("curse 1")
    assert match.actions() == ["destroy loose key", "destroy set key", "destroy blue", "destroy yellow"]
    for actions, stones, broken in [
        ("destroy loose key", [2, 2, 1, 0, 0], 0),
        ("destroy set key", [2, 2, 1, 0, 0], 1),
        ("destroy blue, destroy blue", [0, 3, 1, 0, 0], 0),
    ]:
        after = play(match.at(len(match.history)), actions)
        assert (after.player, now(after, "stones")[1], now(after, "broken")[1]) == (2, stones, broken)
        assert now(after, "supply") == [5] * 5


def test_s13_a_lone_set_stone_may_be_removed_and_nobody_need_be_cursed():
    assert play(landing("curse", [KEYS[0], [1, 3, 0, 0, 0]]), "curse 1, destroy blue").player == 1
    assert landing("curse", [[0] * 5] * 2).player == 1


def test_s14_all_score_first_then_decide_clockwise_from_who_stopped():
    match = landing("miracle", [[1] * 5, [0, 1, 0, 0, 1], [2] * 5], {"set_bonus": 7}, seat=1)
    assert (match.scores, now(match, "scorings")) == ([5, 2, 10], 1)
    assert (match.player, match.actions()) == (2, ["cash set", "keep sets"])
    assert play(match, "cash set").player == 2
    assert play(match, "keep sets").player == 0
    match.apply("cash set")
    assert now(match, "stones") == [[0] * 5, [0, 1, 0, 0, 1], [1] * 5]
    assert [(parts["stones"], parts["set_bonus"]) for parts in match.score_parts] == [(5, 7), (2, 0), (10, 7)]


def test_s14_a_broken_set_cannot_be_cashed():
    assert landing("miracle", [[1] * 5, KEYS[1]], broken=[1, 0]).player == 1


def test_s15_the_last_scoring_is_finished_and_ties_share_the_win():
    match = landing("miracle", [[1] * 5, KEYS[1]], scorings=5, scores=[0, 15])
    assert not match.over
    match.apply("cash set")
    assert (match.over, match.winners, match.ending) == (True, [0, 1], "last scoring")


def test_s15_a_colour_dying_out_ends_a_curse_halfway_with_no_scoring():
    match = landing("curse", [[3, 1, 2, 0, 0], [2, 0, 0, 0, 0]], supply=[5, 0, 5, 5, 5], scores=[1, 2])
    play(match, "curse 0, destroy red")
    assert (match.over, match.scores, match.winners, match.ending) == (True, [1, 2], [1], "colour died out")


def test_s15_cashing_can_kill_a_colour():
    match = play(landing("miracle", [[1] * 5, [0, 0, 1, 0, 0]], supply=[5, 0, 5, 5, 5]), "cash set")
    assert (match.over, match.scores, match.ending) == (True, [15, 0], "colour died out")


def test_s15_an_unplayed_colour_may_die_out():
    match = landing("curse", [[3, 0, 1, 0, 0], KEYS[1]], supply=[5, 5, 0, 5, 5])
    assert not play(match, "curse 0, destroy yellow").over
