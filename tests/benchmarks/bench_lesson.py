"""A lesson, by the clock

These rows need a quiet computer. Of the shipped games, Sorcerer's Stones for five has the longest lesson.
The cheap card is the deck builder's Arcade, at 1 in place of 5.
"""

import time

import polars as pl

import workbench as wb
from tests.benchmarks.learned import empty_cache, play, shares
from tests.benchmarks.measuring import Row, fresh_process


def adapting(game, old_bot):
    cost = pl.when(pl.col("name") == "Arcade").then(1).otherwise(pl.col("cost"))
    cheap = game.replace(cards=game.params["cards"].with_columns(cost=cost))
    started = time.perf_counter()
    play(cheap, "learned", 1)
    seconds = time.perf_counter() - started

    def bought(bot):
        return play(cheap, bot, 500, events=True).events.filter(action="buy Arcade").height / 1000

    (won,) = shares(cheap, [wb.bot("learned")], old_bot, 1000)
    measured = f"{seconds:.1f} s; a seat buys {bought('learned'):.1f} a game, and wins {won:.0%} against the old bot"
    return Row("Adapting to a cheap card", measured, f"the old bot buys {bought(old_bot):.1f}", target="5 s")


def lesson(game):
    play(game, wb.learn(game, effort=0.001), 1)  # compiles everything
    started, cpu = time.perf_counter(), time.process_time()
    wb.learn(game, progress=False)
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    return Row(f"A lesson of {game.title}", f"{seconds:.0f} s", f"{cpu:.0f} CPU s", cpu / seconds, "60 s")


def rows():
    empty_cache()
    yield lesson(wb.load("sorcerers-stones"))
    yield lesson(game := wb.load("deck-builder"))
    yield adapting(game, wb.learn(game))
    program = (
        "import workbench as wb; from tests.benchmarks.measuring import peak_megabytes;"
        "wb.learn(wb.load('tir-na-nog'), 3, effort=0.3); print(peak_megabytes())"
    )
    yield Row("Memory while learning Tír na nÓg", f"{float(fresh_process(program)):.0f} MB", target="under 1 GB")
