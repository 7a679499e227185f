"""Runs of the shipped games

At each game's default table, through `wb.simulate`, with the frames `games` and `players` built. Events are recorded
in a compact form, and become the far larger frame `run.events` when that is first read, so each has a row. Rows about
threads are in seconds on the clock, and need a quiet computer.
"""

import time

import workbench as wb
from tests.benchmarks.measuring import Row, figure, rates

TARGETS = {"harmonious-dice": "1,000 games/s", "sorcerers-stones": "10,000 games/s", "tir-na-nog": ""}


def playing(game, games, bots, events=False, read_events=False, workers=1):
    def play():
        run = wb.simulate(game, games, bots, seed=0, events=events, workers=workers, progress=False)
        return run.players.height and (not read_events or run.events.height) and run.games.height

    return play


def rows():
    for name, target in TARGETS.items():
        game = wb.load(name)
        many = 5000 if name == "sorcerers-stones" else 1000
        for bots, games in (("random", 4 * many), ("greedy", many)):
            ways = (playing(game, games, bots, *events) for events in ((False,), (True,), (True, True)))
            plain, recorded, read = rates(*ways, rounds=5)
            what, baseline = f"{game.title}, {bots}", f"recording events, {figure(recorded)}"
            yield Row(what, f"{figure(plain)} games/s", baseline, plain / recorded, "at most 2×")
            yield Row("… and with `run.events` built", "", figure(read), plain / read)
        one, two = rates(*(playing(game, many, "greedy", workers=n) for n in (1, 2)), rounds=5, clock=time.perf_counter)
        what, baseline = f"{game.title}, greedy, two threads", f"one thread, {figure(one)}"
        yield Row(what, f"{figure(two)} games/s", baseline, two / one, ", ".join(filter(None, ["1.5×", target])))
        (searching,) = rates(playing(game, 4, "mcts"), rounds=1)
        yield Row(f"{game.title}, mcts", f"{figure(searching)} games/s")
