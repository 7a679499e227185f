"""Strength of the bots

The first bot's share of the wins, with its 95% interval, and seats rotated. These figures repeat exactly.
"""

import workbench as wb
from tests.benchmarks.learned import table
from tests.benchmarks.measuring import Row

GAMES = ("harmonious-dice", "sorcerers-stones", "tir-na-nog")


def contest(game, bot, rival, games):
    """The estimate of the bot's share among rivals, and how many games did not finish."""
    bots = [bot] + [rival] * (game.seats - 1)
    run = wb.simulate(game, games, bots, seed=0, rotate=True, events=False, progress=False)
    share = run.summary().filter(metric="win", subject=str(wb.bot(bot))).row(0, named=True)
    return share, run.frames.unfinished


def row(game, bot, rival, games, target):
    share, unfinished = contest(game, bot, rival, games)
    measured = f"{share['estimate']:.0%} ({share['low']:.0%} to {share['high']:.0%})"
    played = f"{games:,} games" + (f", {unfinished} unfinished" if unfinished else "")
    return Row(f"{game.title} for {game.seats}: `{bot}` against `{rival}`", measured, played, target=target)


def rows():
    for name in GAMES:
        duel, full = table(name, 2), table(name)
        yield row(duel, "greedy", "random", 2000, "90%")
        yield row(duel, "mcts", "greedy", 120, "60%")
        if full.seats > 2:
            yield row(full, "mcts", "greedy", 200, f"over {1 / full.seats:.0%}")
    for name in GAMES:
        games = 240 if name == "harmonious-dice" else 60  # where luck counts for more, a lead takes longer to show
        yield row(table(name, 2), wb.bot("mcts", simulations=10_000), "mcts", games, "over 50%")
