"""The learned bot's win chances

The three bots of each game play themselves, and `win_chances` is asked at a few decisions of each game, drawn by lot.
Its answers are sorted into tenths, and each tenth's average is set against how those games really ended. Shown is the
largest gap among tenths with at least 200 answers, with the 95% interval that the games behind it allow.
"""

import collections
import math
import random
import statistics

from tests.benchmarks.learned import DESIGNS, play, taught
from tests.benchmarks.measuring import Row
from workbench.bots import choosing
from workbench.bots.lineup import Lineup
from workbench.engine import header
from workbench.engine.compiler import abi
from workbench.engine.kernels import words
from workbench.players.machine_code import native_for

GAMES, ASKED, FEWEST = 3000, 10, 200
OTHERS = ("leduc-poker", "hex", "connect-four", "pig", "deck-builder")
TABLES = [*((name, 2) for name in DESIGNS), *((name, None) for name in (*DESIGNS[:2], *OTHERS))]


def forecasts(game, bot, games):
    """Each as (game, chance, outcome). It steps a native machine, since a Match would take a hundred times as long."""
    from workbench.bots.learned.responding import KERNELS, respond

    variant, chance = game.variant, random.Random(0)
    lineup = Lineup(variant, [bot.settings(variant)], native_for(variant), words(1))
    table, (player,) = lineup.table, lineup.players
    share = ASKED / play(game, bot, 20).games["decisions"].mean()
    for number in range(games):
        table[header.RECORDING] = 1
        count, answers, steps = table.do(abi.START, chance.getrandbits(40)), [], 0
        KERNELS.call(respond, player, choosing.STARTED, 0)
        while count and (steps := steps + 1) < 10_000:
            if chance.random() < share:
                KERNELS.call(respond, player, choosing.JUDGE, chance.getrandbits(60))
                answers.append(list(player.win_chances))
            option = KERNELS.call(respond, player, choosing.CHOOSE, chance.getrandbits(60)) if count > 1 else 0
            KERNELS.call(respond, player, choosing.APPLYING, option)
            count = table.do(abi.APPLY, option)
            KERNELS.call(respond, player, choosing.APPLIED, 0)
        winners = table[header.WINNERS]
        for answer in answers:
            for seat, said in enumerate(answer):
                yield (bot, number), said, (winners >> seat & 1) / max(1, winners.bit_count())


def worst_tenth(game, bots):
    tenths = collections.defaultdict(lambda: collections.defaultdict(list))
    for bot in bots:
        for played, said, outcome in forecasts(game, bot, GAMES):
            tenths[min(int(10 * said), 9)][played].append(said - outcome)
    gaps = []
    for tenth, games in tenths.items():
        if (count := sum(map(len, games.values()))) >= FEWEST:
            gap = statistics.fmean(error for errors in games.values() for error in errors)
            half = 1.96 * math.sqrt(sum((sum(errors) - gap * len(errors)) ** 2 for errors in games.values())) / count
            gaps.append((abs(gap), half, tenth))
    return *max(gaps), len(gaps)


def rows(tables=TABLES):
    for name, players in tables:
        game, bots = taught(name, players)
        gap, half, tenth, counted = worst_tenth(game, bots)
        measured = f"{100 * gap:.1f} ± {100 * half:.1f} points, at {10 * tenth}% to {10 * tenth + 10}%"
        baseline = f"{GAMES:,} games a seed, {counted} tenths"
        yield Row(f"{game.title} for {game.seats}", measured, baseline, target="within 5 points")
