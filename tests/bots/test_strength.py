"""Contests so one-sided that a few games decide them. tests/benchmarks/bench_strength.py plays the close ones."""

import pytest

import workbench as wb
from tests.benchmarks.bench_strength import GAMES, contest, table

every_game = pytest.mark.parametrize("name", GAMES)


@every_game
def test_greedy_beats_random(name):
    share, unfinished = contest(table(name, 2), "greedy", "random", 60)
    assert share["estimate"] >= 0.9 and not unfinished


def test_the_search_beats_greedy():
    share, unfinished = contest(table("harmonious-dice", 2), "mcts", "greedy", 10)
    assert share["estimate"] >= 0.7 and not unfinished


@every_game
def test_a_larger_budget_is_stronger(name):
    share, _ = contest(table(name, 2), wb.bot("mcts", simulations=200), wb.bot("mcts", simulations=10), 16)
    assert share["low"] > 0.5


@every_game
@pytest.mark.parametrize("players", [2, None])
def test_equal_bots_finish_their_games(name, players):
    for bots, games in (("random", 200), ("greedy", 40), (wb.bot("mcts", simulations=100), 2)):
        assert wb.simulate(table(name, players), games, bots, seed=0, events=False).games["finished"].all()
