"""R1, R2, R7 and T5. Every expected result was worked out by hand from the rules."""

from tests.games.tir_na_nog.scenarios import (
    empty_the_stack,
    go_to,
    play,
    side,
    stack,
    start,
    steps_of_first_turn,
    trace,
    under_way,
)


def test_a_response_resolves_first():
    match = start({"hand": ["Zap"]}, {"hand": ["Grow"], "lanes": ["Bear"]})
    play(match, "play Zap at b1")
    assert (match.player, stack(match)) == (0, ["Zap"])
    play(match, "pass", "play Grow at b1")
    assert (match.player, stack(match)) == (1, ["Zap", "Grow"])
    play(match, "pass", "pass")
    assert (match.player, stack(match), under_way(match)["step"]) == (0, ["Zap"], "upkeep")
    play(match, "pass", "pass")
    assert trace(match, "pop", "item", "outcome") == [(2, "resolved"), (1, "resolved")]
    assert side(match, 1)["lanes"][0] == {"card": "Bear", "damage": 3, "health_this_turn": 3}
    assert (match.player, under_way(match)["step"]) == (0, "upkeep")
    assert [(side(match, seat)["resources"], side(match, seat)["graveyard"]) for seat in (0, 1)] == [
        (4, ["Zap"]),
        (4, ["Grow"]),
    ]


def test_a_counter_is_countered():
    match = start({"hand": ["Zap", "Nope"]}, {"hand": ["Nope"]})
    assert not any("Nope" in action for action in match.actions())
    play(match, "play Zap at leader 1", "pass", "play Nope at item 1", "pass")
    assert match.actions() == ["pass", "play Nope at item 1", "play Nope at item 2"]
    empty_the_stack(play(match, "play Nope at item 2"))
    assert trace(match, "pop", "item", "outcome") == [(3, "resolved"), (2, "countered"), (1, "resolved")]
    assert match.scores == [20, 17]
    assert (side(match, 0)["graveyard"], side(match, 1)["graveyard"]) == (["Nope", "Zap"], ["Nope"])


def test_a_counter_reaches_under_the_top_and_a_second_one_fizzles():
    match = go_to(start({"hand": ["Bear"]}, {"hand": ["Nope", "Nope"]}), "main_1")
    empty_the_stack(play(match, "deploy Bear to a1", "pass", "play Nope at item 1", "play Nope at item 1"))
    assert trace(match, "pop", "item", "outcome") == [(3, "resolved"), (1, "countered"), (2, "fizzled")]
    assert (side(match, 0)["lanes"][0], side(match, 0)["graveyard"]) == (None, ["Bear"])
    assert side(match, 1)["graveyard"] == ["Nope", "Nope"]


def test_a_countered_trigger_leaves_its_card_in_play():
    match = play(start({"lanes": ["Clock"]}, {"hand": ["Nope"]}), "pass", "play Nope at item 1")
    near = side(empty_the_stack(match), 0)
    assert (near["resources"], near["lanes"][0], near["graveyard"]) == (5, "Clock", [])


def test_an_item_fizzles_when_its_target_has_left():
    match = start({"hand": ["Zap"]}, {"hand": ["Gust"], "lanes": ["Bear"]})
    play(match, "play Zap at b1", "pass", "play Gust at b1", "pass", "pass")
    assert under_way(match)["stack"][0]["target"] == "gone"
    empty_the_stack(match)
    assert trace(match, "pop", "card", "outcome") == [("Gust", "resolved"), ("Zap", "fizzled")]
    assert (side(match, 0)["graveyard"], side(match, 1)["hand"]) == (["Zap"], ["Bear"])
    assert match.view(0)["sides"][1]["hand"] == ["Bear"]


def test_a_target_that_leaves_and_comes_back_is_another_unit():
    """A unit can come back only with an empty stack, so what waits for it here is the end of its Rage."""
    match = go_to(start({"hand": ["Rage", "Gust"], "lanes": ["Cub"]}), "main_1")
    for action in ("play Rage at a1", "play Gust at a1", "deploy Cub to a1"):
        empty_the_stack(play(match, action))
    go_to(go_to(match, "end"), "upkeep")
    assert side(match, 0)["lanes"][0] == {"card": "Cub", "deploying": True}
    assert trace(match, "push", "card") == ["Rage", "Gust", "Cub"]
    assert steps_of_first_turn(match).count("cleanup") == 1


def test_an_item_fizzles_when_its_target_has_left_and_come_back():
    match = start({"hand": ["Zap"]}, {"lanes": ["Bear"]})
    play(match, "play Zap at b1")
    rules = match.machine.rules  # no starter effect can put a unit into play under a waiting item
    rules.sides[1].lanes[0].serial = rules.new_serial()
    empty_the_stack(match)
    assert (trace(match, "pop", "outcome"), side(match, 1)["lanes"][0]) == (["fizzled"], "Bear")


def test_both_players_triggers_at_once():
    match = start({"lanes": ["Sage", "Bomb"]}, {"lanes": ["Bomb", "Sage"], "hand": ["Flood"]}, player=1)
    play(go_to(match, "main_1"), "play Flood", "pass", "pass")
    items = [(item["player"], item["card"]) for item in under_way(match)["stack"]]
    assert items == [(1, "Bomb"), (1, "Sage"), (0, "Sage"), (0, "Bomb")]
    assert match.player == 1
    empty_the_stack(match)
    assert trace(match, "pop", "item") == [1, 5, 4, 3, 2]
    assert (match.scores, side(match, 0)["hand"], side(match, 1)["hand"]) == ([18, 18], ["Rock"], ["Rock"])


def test_a_trigger_picks_its_target_as_it_goes_on_the_stack_and_outlives_its_source():
    match = go_to(start({"hand": ["Archer"]}, {"lanes": ["Bear", "Cub"], "hand": ["Zap"]}), "main_1")
    play(match, "deploy Archer to a5", "pass", "pass")
    assert (match.player, match.actions()) == (0, ["target b1", "target b2"])
    empty_the_stack(play(match, "target b2", "pass", "play Zap at a5"))
    assert trace(match, "death", "card") == ["Archer", "Cub"]


def test_a_trigger_with_no_target_is_dropped():
    match = play(go_to(start({"hand": ["Archer"]}), "main_1"), "deploy Archer to a1", "pass", "pass")
    assert (stack(match), trace(match, "push", "item")) == ([], [1])


def test_upkeep_and_end_triggers_fire_on_their_controllers_turn():
    match = go_to(start({"lanes": ["Clock"]}, {"lanes": ["Clock"]}), "end")
    assert [side(match, seat)["resources"] for seat in (0, 1)] == [6, 5]
    assert empty_the_stack(match).scores == [20, 19]


def test_a_discard_trigger_repeats_cleanup():
    match = go_to(start({"hand": ["Wail", *["Rock"] * 7]}), "cleanup")
    assert (match.actions(), under_way(match)["discards_owed"]) == (["discard Wail", "discard Rock"], 1)
    asked = []
    play(match, "discard Wail")
    while under_way(match)["step"] == "cleanup":
        asked.append((match.player, stack(match)))
        match.apply("pass")
    assert asked == [(0, ["Wail"]), (1, ["Wail"]), (0, []), (1, [])]
    assert (match.scores, steps_of_first_turn(match)[-3:]) == ([20, 18], ["end", "cleanup", "cleanup"])


def test_a_quiet_discard_grants_no_priority():
    match = play(go_to(start({"hand": ["Wail", *["Rock"] * 7]}), "cleanup"), "discard Rock")
    assert (match.player, under_way(match)["step"]) == (1, "upkeep")
    assert "cleanup" not in trace(match, "priority", "step")


def test_discard_triggers_repeat_cleanup_twice_running():
    match = start({"hand": ["Echo", "Wail", *["Rock"] * 6]}, auto_pass=True)
    play(match, "discard Echo", "discard Wail")
    assert steps_of_first_turn(match)[-4:] == ["end", "cleanup", "cleanup", "cleanup"]
    assert trace(match, "damage", "turn", "target", "amount") == [(1, "leader 1", 2)]


def test_an_ending_effect_repeats_cleanup():
    match = go_to(play(start({"hand": ["Rage"], "lanes": ["Bear"]}), "play Rage at a1"), "cleanup")
    assert (stack(match), side(match, 0)["lanes"][0]) == (["Rage"], "Bear")
    go_to(match, "upkeep")
    assert side(match, 0)["lanes"][0] == {"card": "Bear", "damage": 1}
    assert steps_of_first_turn(match).count("cleanup") == 2


def test_ending_effects_repeat_cleanup_twice_running():
    match = go_to(play(start({"hand": ["Rage", "Rage"], "lanes": ["Bear"]}), "play Rage at a1"), "cleanup")
    go_to(play(match, "play Rage at a1"), "upkeep")
    assert side(match, 0)["lanes"][0] == {"card": "Bear", "damage": 2}
    assert steps_of_first_turn(match).count("cleanup") == 3


def test_a_death_by_an_ending_buff_repeats_cleanup_only_if_it_triggers():
    for unit, cleanups, life in (("Cub", 1, 20), ("Bomb", 2, 18)):
        match = start({"hand": ["Zap", "Grow"], "lanes": [unit]})
        go_to(go_to(play(match, "play Zap at a1", "play Grow at a1"), "end"), "upkeep")
        assert side(match, 0)["graveyard"] == ["Grow", "Zap", unit]
        assert (steps_of_first_turn(match).count("cleanup"), match.scores[1]) == (cleanups, life)


def test_both_leaders_fall_together():
    match = play(go_to(start({"life": 5, "hand": ["Quake"]}, {"life": 2}), "main_1"), "play Quake", "pass", "pass")
    assert (match.over, match.winners, match.ending, match.scores) == (True, [0, 1], "both lost", [0, 0])


def test_the_first_leader_to_fall_loses_whatever_waits_on_the_stack():
    match = start({"life": 3, "hand": ["Zap"]}, {"life": 3, "hand": ["Zap"]})
    play(match, "play Zap at leader 1", "pass", "play Zap at leader 0", "pass", "pass")
    assert (match.winners, match.ending) == ([1], "leader fell")


def test_drawing_from_an_empty_deck_loses_but_drawing_the_last_card_does_not():
    for decks, winners in (((2, 2), []), ((2, 1), [0]), ((1, 2), [1]), ((1, 0), [0, 1])):
        match = start({"hand": ["Study"], "deck": ["Rock"] * decks[0]}, {"deck": ["Rock"] * decks[1]})
        assert play(go_to(match, "main_1"), "play Study", "pass", "pass").winners == winners


def test_a_loop_is_cut():
    match = start({"hand": ["Yo-yo"]}, auto_pass=True)
    for _ in range(99):  # the card and its trigger are two pushes
        match.apply("deploy Yo-yo to a1")
    assert not match.over
    match.apply("deploy Yo-yo to a1")
    assert (match.ending, match.winners, len(trace(match, "push", "item"))) == ("loop", [0, 1], 200)


def test_attacks_count_towards_a_loop():
    match = start({"hand": ["Yo-yo"], "lanes": ["Cub", "Cub"]}, auto_pass=True)
    play(match, "confirm", *["deploy Yo-yo to a3"] * 99, "pass", "attack leader 1 with a1")
    assert not match.over
    assert play(match, "attack leader 1 with a2").ending == "loop"


def test_a_game_that_cannot_end_is_called_a_draw():
    match = start(auto_pass=True, turn_limit=30)
    assert (match.ending, match.winners, match.position()["turns_played"]) == ("turn limit", [0, 1], 30)
