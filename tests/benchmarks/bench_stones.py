"""Sorcerer's Stones against plain Python

Random games through `wb.simulate`, on one thread and without events, per CPU second. The baseline is the independent
version that the tests play in lockstep with the shipped rules.
"""

import random

import workbench as wb
from tests.benchmarks.measuring import Row, figure, rates
from tests.games.sorcerers_stones.plain_stones import random_game


def rows():
    for players in (5, 2):
        game, rng = wb.load("sorcerers-stones", players=players), random.Random(0)

        def workbench(game=game):
            return len(wb.simulate(game, 30_000, "random", seed=0, workers=1, events=False, progress=False))

        def plain(players=players, rng=rng):
            return len([random_game(rng, players=players) for _ in range(300)])

        ours, theirs = rates(workbench, plain)
        what, baseline = f"Random games, {players} players", f"plain Python, {figure(theirs)}"
        yield Row(what, f"{figure(ours)} games/s", baseline, ours / theirs, "50×, goal 100×")
