"""The learned bot against scripted players

Each model game has one lesson at the default effort, with seed 0. The bot plays with no search, and then with 100
simulations. The scripted players are those of `tests/references/`. In a game of two sides, each bot takes a whole side,
and they change sides from game to game. The 95% intervals allow for the luck of the games, but not for that of the
lesson.
"""

import dataclasses
import functools
import random
import statistics

import polars as pl

import workbench as wb
from tests.benchmarks.learned import play, with_interval
from tests.benchmarks.measuring import Row
from tests.references import beacons, island_traders, lakeland, missions, spades


def share_row(game, shares, even):
    measured = with_interval(shares, "{:.0%}")
    return Row(f"{game.title}, share of the wins", measured, f"{len(shares)} games", target=f"over {even:.0%}")


def side_against_side(game, bot, scripted, games=300):
    """Sides may be dealt in secret, so the seats are given out once the game has begun."""
    shares = []
    for number in range(games):
        match, rng = game.new(number), random.Random(number)
        sides, own = match.observe(None).teams, game.description.teams[number % 2]
        while not match.over:
            if sides[match.player] == own:
                match.apply(bot.choose(match, rng.getrandbits(32)))
            else:
                match.apply(scripted(match.view(match.player), match.actions(), rng))
        shares.append(statistics.fmean(sides[seat] == own for seat in match.winners))
    return share_row(game, shares, 1 / 2)


def among_scripted(game, bot, scripted, games=240, partners=1):
    """So many partners sit evenly round the table."""
    sides = game.seats // partners
    run = play(game, [bot.replace(name="measured"), *[scripted] * (sides - 1)] * partners, games, rotate=True)
    shares = run.players.filter(bot="measured").group_by("game").agg(pl.sum("win"))["win"]
    return share_row(game, shares.to_list(), 1 / sides)


@functools.cache
def scores(game, bot, games):
    return play(game, bot, games).players.filter(seat=0)["score"].to_list()


def crew_against_crew(game, bot, scripted, games=200):
    ours, theirs = (scores(game, each, games) for each in (bot, scripted))
    baseline = f"scripted, {with_interval(theirs, '{:.1f}')}"
    return Row(f"{game.title}, mean score", with_interval(ours, "{:.1f}"), baseline, sum(ours) / sum(theirs), "over 1×")


CONTESTS = {
    "spades": (functools.partial(among_scripted, games=600, partners=2), spades.beginner),
    "beacons": (crew_against_crew, beacons.beginner),
    "missions": (side_against_side, missions.beginner),
    "island-traders": (among_scripted, island_traders.beginner),
    "lakeland": (among_scripted, lakeland.beginner),
}


def rows():
    for name, (contest, scripted) in CONTESTS.items():
        game = wb.load(name)
        bot = wb.learn(game, 0, effort=1, progress=False)
        yield contest(game, bot, scripted)
        yield dataclasses.replace(contest(game, bot.replace(simulations=100), scripted), what="… with search")
