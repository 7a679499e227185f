"""Tír na nÓg, compiled against interpreted

Random games through `wb.simulate` without events, Fianna against Sidhe: on one thread per CPU second, and on two by
the clock. The last rows are 200 greedy games for each of the nine pairings of the starter decks, with seed 0.
"""

import itertools
import time

import polars as pl

import workbench as wb
from tests.benchmarks.measuring import Row, figure, rates


def rows():
    game = wb.load("tir-na-nog", matchup=("Fianna", "Sidhe"))

    def playing(games, **options):
        return lambda: len(wb.simulate(game, games, "random", seed=0, events=False, progress=False, **options))

    ours, theirs = rates(playing(3000, workers=1), playing(10, workers=1, compiled=False))
    yield Row("Random games", f"{figure(ours)} games/s", f"interpreted, {figure(theirs)}", ours / theirs, "50×")
    (both,) = rates(playing(6000, workers=2), clock=time.perf_counter)
    yield Row("Random games, two threads", f"{figure(both)} games/s", target="2,000 games/s")

    pairings = itertools.product(game.params["decks"]["deck"].unique(maintain_order=True), repeat=2)
    runs = [wb.simulate(game.replace(matchup=decks), 200, "greedy", seed=0, progress=False) for decks in pairings]
    endings = pl.concat(run.games["ending"] for run in runs)
    played = {card for run in runs for card in run.events.filter(event="play")["card"]}
    yield Row("Greedy games that end by a leader's fall", f"{(endings == 'leader fell').mean():.1%}", target="most")
    yield Row("Starter cards that greedy plays", f"{len(played)} of {game.params['cards'].height}", target="all")
