"""T3, T4, R3 to R6 and R8 to R10. Every expected result was worked out by hand from the rules."""

from collections import Counter

import pytest

import workbench as wb
from tests.games.tir_na_nog.scenarios import (
    POOL,
    empty_the_stack,
    go_to,
    idle,
    play,
    rows,
    side,
    start,
    steps_of_first_turn,
    trace,
    under_way,
)


def fight(match, attack):
    """From one declaration to the next."""
    return go_to(go_to(play(match, attack), "resolve_combat"), "declare_attack")


def test_set_up():
    position = wb.load("tir-na-nog", matchup=("sidhe", "Fomorians"), auto_pass=False).new(seed=1).position()
    near, far = position["sides"]
    assert [(len(s["hand"]), len(s["deck"]), s["life"], s["resources"]) for s in (near, far)] == [(5, 35, 20, 0)] * 2
    decks = wb.load("tir-na-nog").params["decks"]
    for cards, name in ((near, "Sidhe"), (far, "Fomorians")):
        assert Counter(cards["hand"] + cards["deck"]) == dict(decks.filter(deck=name).select("card", "count").rows())


def test_a_random_matchup_deals_whole_decks_and_traces_them():
    game = wb.load("tir-na-nog", matchup=("Random", "Sidhe"), auto_pass=False)
    dealt = Counter()
    for seed in range(24):
        match = game.new(seed=seed)
        near, (name, other) = side(match, 0), trace(match, "deck", "deck")
        listed = game.params["decks"].filter(deck=name).select("card", "count").rows()
        assert (Counter(near["hand"] + near["deck"]), near["deck_name"], other) == (dict(listed), name, "Sidhe")
        dealt[name] += 1
    assert set(dealt) == {"Fianna", "Sidhe", "Fomorians"}


@pytest.mark.parametrize(
    ("counts", "size", "expected"),
    [((1, 1, 1), 10, (4, 3, 3)), ((1, 1, 1), 11, (4, 4, 3)), ((5, 3, 2), 7, (4, 2, 1)), ((1, 0, 6), 5, (1, 0, 4))],
)
def test_a_deck_is_scaled_by_largest_remainder(counts, size, expected):
    names = ("Ox", "Cub", "Bear")
    decks = [{"deck": "D", "card": name, "count": count} for name, count in zip(names, counts, strict=True)]
    game = wb.load("tir-na-nog", cards=rows(POOL), decks=decks, deck_size=size, opening_hand=0, auto_pass=False)
    assert tuple(map(side(game.new(seed=0), 1)["deck"].count, names)) == expected


@pytest.mark.parametrize(("draws", "hands"), [(False, [5, 6]), (True, [6, 6])])
def test_the_first_turn_draws_nothing_but_has_its_step(draws, hands):
    match = go_to(wb.load("tir-na-nog", auto_pass=False, first_player_draws=draws).new(seed=0), "draw")
    go_to(go_to(match, "end"), "draw")
    assert [len(side(match, seat)["hand"]) for seat in (0, 1)] == hands


def test_the_second_players_bonus():
    position = wb.load("tir-na-nog", second_player_bonus=3, auto_pass=False).new(seed=0).position()
    assert [each["resources"] for each in position["sides"]] == [0, 3]


def test_income_carries_over_up_to_the_cap():
    match = start({"resources": 1, "resource_zone": ["Farm", "Farm"]}, {"resources": 0}, base_income=2)
    seen = []
    for _ in range(3):
        seen.append([side(match, seat)["resources"] for seat in (0, 1)])
        go_to(go_to(match, "end"), "upkeep")
    assert seen == [[7, 0], [7, 2], [10, 2]]


def test_slow_cards_need_their_owners_main_step_and_an_empty_stack():
    hand = ["Cub", "Farm", "Quake", "Mend", "Rock"]
    match, offered = start({"hand": hand}, {"hand": hand}, lanes=1), {}
    while match.view(None)["player"] == 0:
        offered[under_way(match)["step"], match.player] = {action.split()[1] for action in match.actions()[1:]}
        idle(match)
    slow = {("main_1", 0), ("main_2", 0)}
    assert all(cards == ({*hand[:4]} if when in slow else {"Mend"}) for when, cards in offered.items())
    match = play(go_to(start({"hand": hand}), "main_1"), "deploy Farm")
    assert match.actions() == ["pass", "play Mend at leader 0", "play Mend at leader 1"]


def test_equal_cards_give_one_action():
    match = go_to(start({"hand": ["Cub", "Cub"], "resource_zone": ["Well", "Well"]}, lanes=2), "main_1")
    assert match.actions() == ["pass", "deploy Cub to a1", "deploy Cub to a2", "activate Well"]
    assert len(match.machine.options) == 4
    empty_the_stack(play(match, "activate Well", "activate Well"))
    assert "activate Well" not in match.actions()
    assert (side(match, 0)["resources"], side(match, 0)["resource_zone"]) == (
        7,
        [{"card": "Well", "exhausted": True}] * 2,
    )


def test_a_unit_is_fully_deployed_from_its_next_start():
    match = go_to(
        play(go_to(start({"hand": ["Piper"]}, {"lanes": ["Cub"]}), "main_1"), "deploy Piper to a1"), "combat_start"
    )
    assert match.actions() == ["pass"]
    assert go_to(match, "declare_attack").actions() == ["no attack"]
    assert "attack a1 with b1" in go_to(go_to(match, "upkeep"), "declare_attack").actions()
    assert "activate Piper in a1 at b1" in go_to(match, "upkeep").actions()


def test_each_unit_moves_once_and_may_take_a_lane_just_left():
    match = go_to(start({"lanes": ["Cub", "Bear"]}, lanes=3), "move")
    assert match.actions() == ["confirm", "move a1-a3", "move a2-a3"]
    assert play(match, "move a1-a3").actions() == ["confirm", "move a2-a1"]
    assert play(match, "move a2-a1").actions() == ["confirm"]


def test_who_can_be_attacked():
    near, far = {"lanes": ["Cub", None, "Bear", "Cub"]}, {"lanes": ["Ox", "Ox", None, None, "Ox"]}
    assert set(go_to(start(near, far), "declare_attack").actions()) == {
        *("no attack", "attack b1 with a1", "attack b2 with a1", "attack b2 with a3", "attack b5 with a4"),
        *("attack leader 1 with a3", "attack leader 1 with a4"),
    }
    moved = play(go_to(start({"lanes": ["Bear"]}, far), "move"), "move a1-a3")
    assert go_to(moved, "declare_attack").actions() == ["no attack", "attack b2 with a3"]


def test_three_attacks_in_a_turn():
    far = {"lanes": [{"card": "Bear", "exhausted": True}]}
    match = go_to(start({"lanes": ["Bear", "Cub", "Ox"]}, far), "declare_attack")
    for attack in ("attack b1 with a1", "attack b1 with a2", "attack leader 1 with a3"):
        fight(match, attack)
    assert match.actions() == ["no attack"]
    assert side(match, 0)["lanes"][:3] == [
        {"card": "Bear", "damage": 2, "exhausted": True},
        None,
        {"card": "Ox", "exhausted": True},
    ]
    assert (side(match, 1)["graveyard"], match.scores) == (["Bear"], [20, 17])
    assert steps_of_first_turn(go_to(match, "main_2"))[5:] == [
        "combat_start",
        *["declare_attack", "resolve_combat"] * 3,
        *("declare_attack", "combat_end", "main_2"),
    ]
    assert trace(match, "attack", "card") == ["Bear", "Cub", "Ox"]


@pytest.mark.parametrize(("victim", "survivor"), [("a1", 1), ("b1", 0)])
def test_a_fighter_dies_before_the_fight(victim, survivor):
    match = go_to(start({"lanes": ["Bear"]}, {"lanes": ["Bear"], "hand": ["Zap"]}), "declare_attack")
    go_to(play(match, "attack b1 with a1", "pass", f"play Zap at {victim}"), "combat_end")
    assert trace(match, "damage", "card") == ["Zap"]
    assert (side(match, survivor)["graveyard"].count("Bear"), match.scores) == (0, [20, 20])
    assert steps_of_first_turn(match)[-4:] == ["declare_attack", "resolve_combat", "declare_attack", "combat_end"]


def test_a_buff_after_the_declaration_counts_in_the_fight():
    match = go_to(start({"lanes": ["Cub"], "hand": ["Rage"]}), "declare_attack")
    assert go_to(play(match, "attack leader 1 with a1", "play Rage at a1"), "resolve_combat").scores == [20, 17]


def test_a_trigger_works_once_a_turn():
    match = go_to(start({"lanes": ["Runner"]}), "declare_attack")
    fight(fight(match, "attack leader 1 with a1"), "attack leader 1 with a1")
    assert (match.actions(), match.scores) == (["no attack"], [20, 16])


def test_each_activated_ability_works_once_a_turn_in_its_own_steps():
    match = start({"lanes": ["Smith"]})
    assert match.actions() == ["pass", "activate Smith in a1 ability 1"]
    assert play(match, "activate Smith in a1 ability 1").actions() == ["pass"]
    assert go_to(match, "main_1").actions() == ["pass", "activate Smith in a1 ability 2"]
    go_to(play(match, "activate Smith in a1 ability 2"), "upkeep")
    near = side(match, 0)
    assert (near["lanes"][0], near["hand"], near["resources"]) == ({"card": "Smith", "attack_bonus": 1}, ["Rock"], 2)
    assert play(go_to(match, "main_1"), "pass").actions() == ["pass", "activate Smith in a1 ability 1"]


def test_an_exhausted_unit_cannot_attack():
    match = start({"lanes": ["Bear"]}, {"lanes": [None, "Piper"]})
    assert go_to(play(match, "pass", "activate Piper in b2 at a1"), "declare_attack").actions() == ["no attack"]


@pytest.mark.parametrize(("heals", "after"), [(False, {"card": "Ox", "damage": 3}), (True, "Ox")])
def test_damage_stays_unless_it_heals(heals, after):
    match = start({"hand": ["Zap"], "life": 9}, {"lanes": ["Ox"]}, damage_heals=heals)
    go_to(go_to(play(match, "play Zap at b1"), "end"), "upkeep")
    assert (side(match, 1)["lanes"][0], match.scores) == (after, [9, 20])


def test_healing_stops_at_full_health():
    match = start({"hand": ["Mend"] * 3, "life": 17, "lanes": [{"card": "Ox", "damage": 2}]}, {"life": 4})
    empty_the_stack(play(match, "play Mend at a1", "play Mend at leader 0", "play Mend at leader 1"))
    assert (side(match, 0)["lanes"][0], match.scores) == ("Ox", [20, 9])


def test_destroying_sets_off_a_death_trigger():
    match = go_to(start({"hand": ["Doom"]}, {"lanes": ["Bomb"]}), "main_1")
    assert empty_the_stack(play(match, "play Doom at b1")).scores == [18, 20]


def test_whoever_discards_chooses():
    match = go_to(start({"hand": ["Rob"], "resources": 9}, {"hand": ["Cub", "Wail", "Ox"]}), "main_1")
    play(match, "play Rob", "pass", "pass")
    assert (match.player, under_way(match)["discards_owed"]) == (1, 2)
    empty_the_stack(play(match, "discard Wail", "discard Ox"))
    assert (side(match, 1)["hand"], side(match, 0)["resources"], match.scores) == (["Cub"], 10, [18, 20])


def test_auto_pass_asks_only_about_choices_and_traces_the_same_game():
    quick = wb.load("tir-na-nog", matchup=("Fianna", "Sidhe")).new(seed=3)
    slow = quick.game.replace(auto_pass=False).new(seed=3)
    while True:
        while len(slow.actions()) == 1:
            slow.apply(slow.actions()[0])
        assert quick.actions() == slow.actions()
        if quick.over:
            break
        assert len(quick.actions()) > 1
        action = quick.actions()[len(quick.history) % len(quick.actions())]
        play(quick, action), play(slow, action)
    events = [match.events.drop("step_index").remove(event="decision") for match in (quick, slow)]
    assert events[0].equals(events[1])


def test_skipped_steps_take_their_triggers_and_actions_with_them():
    skipped = ("upkeep", "move", "main_1", "declare_attack", "resolve_combat", "combat_end", "end")
    match = go_to(go_to(start({"lanes": ["Clock"]}, skip_steps=skipped), "main_2"), "draw")
    assert steps_of_first_turn(match) == ["start", "draw", "combat_start", "main_2", "cleanup"]
    assert trace(match, "push", "card") == []


@pytest.mark.parametrize(
    ("params", "reason"),
    [
        ({"skip_steps": ("start",)}, "income"),
        ({"skip_steps": ("cleanup",)}, "never end"),
        ({"skip_steps": ("main_2", "main_1")}, "both main steps"),
        ({"skip_steps": ("declare_attack",)}, "or neither"),
        ({"skip_steps": ("resolve_combat",)}, "or neither"),
        ({"skip_steps": ("upkep",)}, "Did you mean 'upkeep'"),
        ({"matchup": ("Fiana", "Sidhe")}, "Did you mean 'Fianna'"),
        ({"deck_size": 4}, "lower opening_hand"),
    ],
)
def test_refusals_give_the_reason(params, reason):
    with pytest.raises(wb.WorkbenchError, match=reason):
        wb.load("tir-na-nog", **params)
