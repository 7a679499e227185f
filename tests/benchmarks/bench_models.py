"""The learned bot against scripted players

Each model game has one lesson at the default effort, with seed 0. The bot plays with no search, and then with 100
simulations. The scripted players are those of `tests/references/`. In a game of two sides, each bot takes a whole side.
Each deal is played once from every side or seat. The 95% intervals allow for the luck of the deals, but not for that
of the lesson. That is large at Missions, so it has two more lessons.
"""

import functools
import random
import statistics

import polars as pl

import workbench as wb
from tests.benchmarks.learned import play, with_interval
from tests.benchmarks.measuring import Row
from tests.references import beacons, island_traders, lakeland, missions, spades


def share_row(what, by_side):
    """From each side's share of the win in each deal."""
    deals = [statistics.fmean(shares) for shares in zip(*by_side, strict=True)]
    return Row(what, with_interval(deals, "{:.1%}"), f"{len(deals)} deals", target=f"over {1 / len(by_side):.0%}")


def secret_sides(what, game, bot, scripted, deals):
    """The seats are given out once the game has begun."""

    def share(own, number):
        match, rng = game.new(number), random.Random(number)
        sides = match.observe(None).teams
        while not match.over:
            if sides[match.player] == own:
                match.apply(bot.choose(match, rng.getrandbits(32)))
            else:
                match.apply(scripted(match.view(match.player), match.actions(), rng))
        return statistics.fmean(sides[seat] == own for seat in match.winners)

    return share_row(what, [[share(own, number) for number in range(deals)] for own in game.description.teams])


def among_scripted(what, game, bot, scripted, deals):
    """Partners sit evenly round the table."""
    sides = len(game.description.teams) or game.seats

    def shares(own):
        seated = [bot.replace(name="measured") if seat % sides == own else scripted for seat in range(game.seats)]
        measured = play(game, seated, deals).players.filter(bot="measured")
        return measured.group_by("game").agg(pl.sum("win")).sort("game")["win"]

    return share_row(what, [shares(own) for own in range(sides)])


@functools.cache
def scores(game, bot, deals):
    return play(game, bot, deals).players.filter(seat=0)["score"].to_list()


def crew_against_crew(what, game, bot, scripted, deals):
    ours, theirs = (scores(game, each, deals) for each in (bot, scripted))
    baseline = f"scripted, {with_interval(theirs, '{:.1f}')}"
    return Row(f"{what}, mean score", with_interval(ours, "{:.1f}"), baseline, sum(ours) / sum(theirs), "over 1×")


CONTESTS = {  # with the deals for no search, and the fewer for search
    "spades": (among_scripted, spades.beginner, 1500, 300),
    "beacons": (crew_against_crew, beacons.beginner, 200, 200),
    "missions": (secret_sides, missions.beginner, 700, 300),
    "island-traders": (among_scripted, island_traders.beginner, 400, 60),
    "lakeland": (among_scripted, lakeland.beginner, 1500, 120),
}
MORE_SEEDS = {"missions": (1, 2)}


def rows(names=CONTESTS):
    for name in names:
        game, (contest, scripted, deals, searched) = wb.load(name), CONTESTS[name]
        bot = wb.learn(game, 0, effort=1, progress=False)
        yield contest(game.title, game, bot, scripted, deals)
        yield contest("… with search", game, bot.replace(simulations=100), scripted, searched)
        for seed in MORE_SEEDS.get(name, ()):
            yield contest(
                f"… with seed {seed}, and no search", game, wb.learn(game, seed, effort=1), scripted, searched
            )
