"""What the evaluation makes the bots do."""

import pytest

import workbench as wb
from tests.games.sorcerers_stones.scenarios import landing

KEYS = [0, 5, 0, 0, 0]


def choice(match):
    return wb.bot("greedy").choose(match, seed=0)


@pytest.mark.parametrize(
    ("params", "scorings", "action"),
    [({"set_bonus": 1}, 0, "keep sets"), ({"stone_points": 0}, 3, "cash set"), ({"set_bonus": 1}, 5, "cash set")],
)
def test_cashing_follows_the_points_and_the_scorings_left(params, scorings, action):
    assert choice(landing("miracle", [[1] * 5, KEYS], params, scorings=scorings)) == action


def test_a_raid_takes_the_stone_that_completes_a_set():
    assert choice(landing("red", [[1, 1, 1, 1, 0], [0, 0, 2, 2, 2]], markers=[[]] * 5)) == "take black"


def test_a_curse_falls_on_the_leader():
    assert choice(landing("curse", [[5, 0, 0, 0, 0], [2, 5, 0, 0, 0], [2, 0, 5, 0, 0]], scores=[0, 3, 9])) == "curse 2"


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_tables_of_greedy_bots_finish(players):
    run = wb.simulate(wb.load("sorcerers-stones", players=players), 300, seed=0, events=False)
    assert run.games["finished"].all()


def test_greedy_beats_random():
    run = wb.simulate(wb.load("sorcerers-stones", players=2), 300, ["greedy", "random"], seed=0, rotate=True)
    assert run.players.filter(bot="greedy")["win"].mean() > 0.9
