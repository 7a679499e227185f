"""Runs of the shipped games

At each game's default table, through `wb.simulate`, frames included. Rows about threads are in seconds on the clock,
so they need a quiet computer.
"""

import time

import workbench as wb
from tests.benchmarks.measuring import Row, figure, rates

TARGETS = {"harmonious-dice": "1,000 games/s", "sorcerers-stones": "10,000 games/s", "tir-na-nog": ""}


def playing(game, bots, seconds=0.3, events=False, workers=1):
    """A function that plays games for about so long on one thread."""

    def play():
        run = wb.simulate(game, games, bots, seed=0, events=events, workers=workers, progress=False)
        return run.players.height and (not events or run.events.height) and run.games.height

    games = 1
    play()
    while True:
        started = time.process_time()
        play()
        if (taken := time.process_time() - started) > seconds / 4:
            games = max(workers, round(games * seconds / taken))
            return play
        games *= 4


def rows():
    for name, target in TARGETS.items():
        game = wb.load(name)
        for bots in ("random", "greedy"):
            plain, recorded = rates(playing(game, bots), playing(game, bots, events=True), rounds=3)
            what, baseline = f"{game.title}, {bots}", f"with events, {figure(recorded)}"
            yield Row(what, f"{figure(plain)} games/s", baseline, plain / recorded, "at most 2×")
        one, two = rates(*(playing(game, "greedy", 1, workers=n) for n in (1, 2)), rounds=3, clock=time.perf_counter)
        what, baseline = f"{game.title}, greedy, two threads", f"one thread, {figure(one)}"
        yield Row(what, f"{figure(two)} games/s", baseline, two / one, ", ".join(filter(None, ["1.5×", target])))
        (searching,) = rates(playing(game, "mcts", 1), rounds=1)
        yield Row(f"{game.title}, mcts", f"{figure(searching)} games/s")
