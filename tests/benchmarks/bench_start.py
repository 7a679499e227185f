"""Starting

Seconds on the clock from starting Python to ten greedy games. The first run on a computer compiles the bots too,
beside the game; after that a new or edited game compiles alone.
"""

import tempfile
import time

from tests.benchmarks.measuring import Row, figure, fresh_process

GAMES = ("harmonious-dice", "sorcerers-stones", "tir-na-nog", "pig")


def start(name, cache):
    started = time.perf_counter()
    fresh_process(f"import workbench as wb; wb.simulate(wb.load({name!r}), 10).players", WORKBENCH_CACHE=cache)
    return time.perf_counter() - started


def rows():
    with tempfile.TemporaryDirectory() as cache:
        for name in GAMES:
            first, cached = start(name, cache), min(start(name, cache) for _ in range(3))
            what = f"`{name}`, first run" + (" on a computer" if name == GAMES[0] else "")
            yield Row(what, f"{figure(first)} s", target="20 s, goal 10 s")
            yield Row(f"`{name}`, cached", f"{figure(cached)} s", target="2 s")
