"""A longer lesson

Sorcerer's Stones for two, with seed 0 and no search. Each share is of 2,000 games with seats rotated, and its 95%
interval allows for the luck of those games alone.
"""

import time

import workbench as wb
from tests.benchmarks.learned import empty_cache, play, table, with_interval
from tests.benchmarks.measuring import Row


def share(game, bot, rival):
    run = play(game, [bot.replace(name="measured"), rival], 2000, rotate=True)
    return with_interval(run.players.filter(bot="measured")["win"].to_list(), "{:.0%}")


def rows():
    empty_cache()
    game = table("sorcerers-stones", 2)
    usual = wb.learn(game, progress=False)
    started = time.process_time()
    longer = wb.learn(game, effort=10, progress=False)
    yield Row("The lesson, at `effort=10`", f"{time.process_time() - started:,.0f} CPU s")
    yield Row("Against `greedy`", share(game, longer, "greedy"), f"the usual effort, {share(game, usual, 'greedy')}")
    yield Row("Against the usual effort", share(game, longer, usual), target="over 50%")
