"""Small seeded contests. tests/benchmarks/bench_strength.py plays larger ones."""

import pytest

import workbench as wb
from tests.benchmarks.bench_strength import GAMES, contest, table

every_game = pytest.mark.parametrize("name", GAMES)


@every_game
def test_greedy_beats_random(name):
    share, unfinished = contest(table(name, 2), "greedy", "random", 300)
    assert share["estimate"] >= 0.9 and not unfinished


@every_game
def test_the_search_beats_greedy(name):
    share, unfinished = contest(table(name, 2), "mcts", "greedy", 30)
    assert share["estimate"] >= 0.6 and not unfinished


@every_game
def test_ten_times_the_budget_is_stronger(name):
    share, _ = contest(table(name, 2), wb.bot("mcts", simulations=500), wb.bot("mcts", simulations=50), 30)
    assert share["estimate"] >= 0.6


@pytest.mark.parametrize(("name", "simulations", "games"), [(GAMES[0], 1000, 80), (GAMES[1], 300, 40)])
def test_one_search_wins_more_than_its_share_of_a_full_table(name, simulations, games):
    share, _ = contest(table(name), wb.bot("mcts", simulations=simulations), "greedy", games)
    assert share["low"] > 1 / table(name).seats


@every_game
@pytest.mark.parametrize("players", [2, None])
def test_equal_bots_finish_their_games(name, players):
    for bots, games in (("random", 200), ("greedy", 200), (wb.bot("mcts", simulations=100), 6)):
        assert wb.simulate(table(name, players), games, bots, seed=0, events=False).games["finished"].all()
