import itertools
import random
from itertools import pairwise

import pytest

import workbench as wb
from tests.games.tir_na_nog.scenarios import go_to, play, start
from workbench.picture import Card, Flowchart, Scene, Text


def pieces(scene, kind):
    return [piece for piece in scene.pieces if isinstance(piece, kind)]


@pytest.mark.parametrize(("matchup", "lanes"), [(("Fianna", "Sidhe"), 5), (("Sidhe", "Fomorians"), 9)])
def test_every_action_can_be_clicked(matchup, lanes):
    match, chance = wb.load("tir-na-nog", matchup=matchup, lanes=lanes).new(seed=1), random.Random(1)
    while not match.over:
        scene = match.scene(match.player)
        assert {action for action, _ in scene.ties} == set(match.actions())
        match.apply(chance.choice(match.actions()))
    assert Scene.from_json(match.scene().to_json()) == match.scene()


def test_the_stack_priority_and_step_are_shown():
    match = go_to(start({"hand": ["Zap", "Ox"]}, {"hand": ["Nope", "Nope"], "lanes": ["Bear"]}), "main_1")
    scene = play(match, "play Zap at b1", "pass").scene(1)
    texts = [text.text for text in pieces(scene, Text)]
    assert {"Seat 1 holds priority", "1 · Zap", "Seat 0 → b1: deal 3 to any target"} <= set(texts)
    assert [card.title for card in pieces(scene, Card)] == [None, "Bear", "Nope", "Nope"]
    clicks = [spots for action, spots in scene.ties if action == "play Nope at item 1"]
    assert clicks == [("hand 1 1", "item 1"), ("hand 1 2", "item 1")]
    (chart,) = pieces(scene, Flowchart)
    assert (chart.lit, dict(chart.labels)["cleanup"]) == ("main_1", "cleanup\n종료 진행 단")
    assert "Ox" not in scene.to_svg()


def test_the_flowchart_has_the_designers_arrows():
    (chart,) = pieces(start().scene(), Flowchart)
    (steps,) = chart.columns
    in_order = set(pairwise(steps)) - {("resolve_combat", "combat_end")}
    branches = {("declare_attack", "combat_end"), ("resolve_combat", "declare_attack"), ("cleanup", "cleanup")}
    assert set(chart.arrows) == in_order | branches
    (chart,) = pieces(start(skip_steps=("combat_end",)).scene(), Flowchart)
    assert ("declare_attack", "main_2") in chart.arrows and "combat_end" not in chart.columns[0]


def test_no_card_of_a_hand_of_fifteen_covers_another():
    scene = wb.load("tir-na-nog", opening_hand=15).new(seed=1).scene()
    cards = [area for name, area in scene.spots.items() if name.startswith("hand ")]
    assert len(cards) == 30 and all(0 <= card.top <= scene.height - card.height for card in cards)
    for one, other in itertools.combinations(cards, 2):
        assert abs(one.left - other.left) >= one.width or abs(one.top - other.top) >= one.height
