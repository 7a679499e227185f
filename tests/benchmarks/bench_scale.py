"""Large runs

Random bots, each run in a new process. Memory is that process's peak, Python and its libraries included, as Linux
reports it.
"""

import tempfile
from pathlib import Path

import workbench as wb
from tests.benchmarks.measuring import Row, figure, fresh_process, rates

MEASURE = """
import time, workbench as wb
from tests.benchmarks.measuring import peak_megabytes
game = wb.load({name!r})
wb.simulate(game, 1, "random")
started = time.process_time()
run = wb.simulate(game, {games}, "random", seed=0, events={events})
taken = time.process_time() - started
run.summary()
summarised = peak_megabytes()
run.games, run.players
print(taken, summarised, peak_megabytes())
"""


def measured(name, games, events):
    """CPU seconds; megabytes up to the summary; and with the frames of games and players too."""
    wb.simulate(wb.load(name), 1, "random")  # fills the cache
    return [float(number) for number in fresh_process(MEASURE.format(name=name, games=games, events=events)).split()]


def rows():
    for name, games, events in (
        ("connect-four", 10**6, False),
        ("harmonious-dice", 10**6, False),
        ("harmonious-dice", 10**5, True),
    ):
        small, large = measured(name, games // 10, events), measured(name, games, events)
        what = f"{wb.load(name).title}, {games:,} games{' with events' * events}"
        tenth, limit = "a tenth as many", "" if events else "500 MB"
        yield Row(
            f"{what}: time", f"{figure(large[0])} s", f"{tenth}, {figure(small[0])} s", large[0] / small[0], "10×"
        )
        yield Row(
            "… memory, with `summary()`", f"{figure(large[1])} MB", f"{tenth}, {figure(small[1])} MB", target=limit
        )
        yield Row("… and with `games` and `players` built", f"{figure(large[2])} MB", f"{tenth}, {figure(small[2])} MB")
    yield from billion("harmonious-dice")


def billion(name, games=2000):
    """By calculation, from small runs of greedy bots into a folder."""
    game, sizes = wb.load(name), {}

    def play(events):
        with tempfile.TemporaryDirectory() as folder:
            wb.simulate(game, games, seed=0, events=events, out=folder, progress=False)
            sizes[events] = sum(file.stat().st_size for file in Path(folder).rglob("*.parquet")) / games
        return games

    speeds = rates(lambda: play(False), lambda: play(True))
    for (events, size), speed in zip(sizes.items(), speeds, strict=True):
        what = f"A billion greedy games of {game.title}{', with events' * events}, calculated"
        each = f"{figure(1000 / speed)} ms and {figure(size)} bytes a game"
        yield Row(what, f"{figure(1e9 / speed / 3600)} core-hours, {figure(size)} GB", each)
