"""What the benchmarks of the learned bot share: its lessons, and its figures over three seeds."""

import functools
import math
import os
import statistics
import tempfile
import time

import workbench as wb
from tests.benchmarks.measuring import Row

SEEDS = (0, 1, 2)
DESIGNS = ("harmonious-dice", "sorcerers-stones", "tir-na-nog")
CPU_SECONDS = {}  # for each lesson
_T_OF_THREE = 4.303


@functools.cache
def empty_cache():
    """So that every lesson is really given, and timed."""
    os.environ.pop("WORKBENCH_EFFORT", None)
    folder = tempfile.TemporaryDirectory()
    os.environ["WORKBENCH_CACHE"] = folder.name
    return folder


def table(name, players=None):
    game = wb.load(name)
    return game.replace(players=players) if players and "players" in game.params else game


def taught(name, players=None):
    """The game, and a bot for each seed."""
    return _taught(name, table(name, players).seats)


@functools.cache
def _taught(name, seats):
    empty_cache()
    game, bots = table(name, seats), []
    play(game, wb.learn(game, effort=0.001), 1)  # compiles everything
    for seed in SEEDS:
        started = time.process_time()
        bots.append(wb.learn(game, seed, progress=False))
        CPU_SECONDS[game.title, seats, seed] = time.process_time() - started
    return game, bots


def play(game, bots, games, seed=0, **options):
    return wb.simulate(game, games, bots, seed, **{"events": False, "progress": False, **options})


def shares(game, bots, rival, games):
    """Each bot's share of the wins among rivals, with seats rotated and deals of its own."""
    tables = ([bot.replace(name="measured"), *[rival] * (game.seats - 1)] for bot in bots)
    runs = (play(game, seated, games, seed, rotate=True) for seed, seated in enumerate(tables))
    return [run.players.filter(bot="measured")["win"].fill_null(0).mean() for run in runs]


def with_interval(figures, show):
    mean, half = statistics.fmean(figures), 1.96 * statistics.stdev(figures) / math.sqrt(len(figures))
    return f"{show.format(mean)} ({show.format(mean - half)} to {show.format(mean + half)})"


def over_seeds(what, figures, baseline, target, games=None, digits=0):
    """The interval allows for the spread between lessons, and is never narrower than so many games allow."""
    mean, half = statistics.fmean(figures), _T_OF_THREE * statistics.stdev(figures) / math.sqrt(len(figures))
    if games:
        played = games * len(figures)
        padded = (mean * played + 2) / (played + 4)
        half = max(half, 1.96 * math.sqrt(padded * (1 - padded) / played))
    show = f"{{:.{digits}%}}".format if games else "{:.3f}".format
    interval = f"{show(max(mean - half, 0))} to {show(min(mean + half, 1) if games else mean + half)}"
    return Row(what, f"{show(mean)} ({interval}); by seed {', '.join(map(show, figures))}", baseline, target=target)


def seconds_a_choice(game, bots, games):
    """CPU time, for each decision with more than one option."""
    started = time.process_time()
    run = play(game, bots, games, workers=1, events=True)
    return (time.process_time() - started) / int((run.events["options"] > 1).sum())


def searching_for(seconds, game, bot, games=2):
    """The most simulations, to two digits, that it can afford in so much CPU time a choice."""
    simulations = 50.0
    for _ in range(3):
        simulations *= seconds / seconds_a_choice(game, bot.replace(simulations=round(simulations) or 1), games)
    step = 10 ** max(0, len(str(int(simulations))) - 2)
    return max(1, int(simulations // step * step))
