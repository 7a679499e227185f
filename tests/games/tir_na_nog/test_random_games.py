"""Holds random games to T1 to T5, by a reader of traces that shares nothing with the rules' declaration."""

import random
from collections import Counter
from itertools import groupby

from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.games.tir_na_nog.scenarios import POOL, rows

ORDER = "start upkeep move draw main_1 combat_start declare_attack resolve_combat combat_end main_2 end cleanup".split()  # noqa: SIM905
STARTER = wb.load("tir-na-nog")
ODD = STARTER.replace(cards=rows(POOL), decks=[{"deck": "All", "card": card[0], "count": 1} for card in POOL])
BASE_ACTION_OF = {"move": "move", "confirm": "move", "attack": "declare_attack", "no attack": "declare_attack"}


def check_step(step, player, events, types, last):
    """T2, T3 and R1 within one step. Returns whether it granted priority."""
    stack, due, passes, granted = [], player, 0, False
    for event in events:
        kind = event["event"]
        if kind == "priority":
            assert passes < 2, "all had passed, so something should have resolved or ended"
            assert (event["player"], event["step"]) == (due, step)
            assert granted or step != "cleanup" or stack, "T5"
            due, passes, granted = 1 - due, passes + 1, True
        elif kind == "decision" and event["action_kind"] in ("deploy", "play", "activate"):
            assert event["player"] == 1 - due
            due, passes = event["player"], 0
        elif kind == "decision" and event["action_kind"] in BASE_ACTION_OF:
            assert (step, event["player"], granted) == (BASE_ACTION_OF[event["action_kind"]], player, False)
        elif kind == "play" and types[event["card"]] != "instant":
            assert (step in ("main_1", "main_2"), event["player"], stack) == (True, player, [])
        elif kind == "push":
            stack.append(event["item"])
        elif kind == "pop" and event["outcome"] == "countered":
            stack.remove(event["item"])
        elif kind == "pop":
            assert (passes, event["item"]) == (2, stack.pop())
            due, passes = player, 0
    if not last:
        assert not stack and passes == (2 if granted else 0)
        assert granted == (step != "start") or step == "cleanup"
    return granted


def check_trace(events, types, skipped):
    steps = []
    for event in events.filter(events["turn"] > 0).iter_rows(named=True):
        if event["event"] == "step":
            steps.append((event, []))
        else:
            steps[-1][1].append(event)
    turns = [list(group) for _, group in groupby(steps, key=lambda step: step[0]["turn"])]
    for number, turn in enumerate(turns):
        place = 0
        for head, inside in turn:
            while ORDER[place] in skipped:
                place += 1
            assert (head["step"], head["player"], head["turn"]) == (ORDER[place], number % 2, number + 1)
            granted = check_step(head["step"], number % 2, inside, types, head is steps[-1][0])
            attacks = sum(event["event"] == "attack" for event in inside)
            assert attacks <= (head["step"] == "declare_attack")
            jumps = {"declare_attack": 1 if attacks else 2, "resolve_combat": -1, "cleanup": 0 if granted else 1}
            place += jumps.get(head["step"], 1)
        assert place == len(ORDER) or turn is turns[-1]
    items = events.filter(event="push")["item"]
    assert items.is_unique().all()


def cards_of(view, seat):
    side = view["sides"][seat]
    held = [card for zone in ("deck", "hand", "graveyard", "lanes", "resource_zone") for card in side[zone] if card]
    return Counter(card if isinstance(card, str) else card["card"] for card in held)


@settings(derandomize=True, max_examples=24, deadline=None, database=None)
@given(
    seed=st.integers(0, 10**6),
    matchup=st.one_of(st.none(), st.tuples(*[st.sampled_from(["Fianna", "Sidhe", "Fomorians"])] * 2)),
    skipped=st.sampled_from(
        [(), (), (), ("upkeep", "main_2", "combat_end"), ("declare_attack", "resolve_combat", "end")]
    ),
    auto_pass=st.booleans(),
    hand_limit=st.sampled_from([7, 2]),
)
def test_every_random_game_keeps_to_the_designers_turn(seed, matchup, skipped, auto_pass, hand_limit):
    base = STARTER.replace(matchup=matchup) if matchup else ODD
    game = base.replace(skip_steps=skipped, auto_pass=auto_pass, hand_limit=hand_limit, deck_size=20, base_income=3)
    match, chance = game.new(seed=seed), random.Random(seed)
    dealt = [cards_of(match.position(), seat) for seat in (0, 1)]
    while not match.over:
        assert len(match.actions()) == len(match.machine.options), "two actions share a text"
        assert len(match.actions()) > 1 or not auto_pass
        if chance.random() < 0.03 and not (view := match.view(None))["under_way"]["stack"]:
            assert [cards_of(view, seat) for seat in (0, 1)] == dealt
        match.apply(chance.choice(match.actions()))
    check_trace(match.events, dict(game.params["cards"].select("name", "type").rows()), skipped)
