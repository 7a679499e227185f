"""The learned bot

Every game has three lessons at the default effort, with seeds 0, 1 and 2 and the same settings; `evaluate` is never
called. A figure is the mean of the three bots. Its 95% interval allows for the spread between lessons, which three
seeds show only roughly. Seats are rotated. For equal CPU time, each side's time for a choice is measured in its own
games, and the learned bot gets the simulations that fit. Pig's figure is one half, less the chance to win that the
bot's choices give away against the exact solution.
"""

import collections
import statistics
import time

from tests.benchmarks.learned import (
    CPU_SECONDS,
    DESIGNS,
    over_seeds,
    play,
    searching_for,
    seconds_a_choice,
    shares,
    taught,
)
from tests.benchmarks.measuring import Row, figure, rates
from tests.references import deck_builder, leduc, pig

HEX_SIMULATIONS, OPENSPIEL_SIMULATIONS = (3000, 10_000), 1000


def against_greedy():
    for name, target in zip(DESIGNS, ("80%", "55%", "60%"), strict=True):
        game, bots = taught(name, 2)
        found = shares(game, bots, "greedy", 2000)
        yield over_seeds(f"{game.title} for 2, against `greedy`", found, "2,000 games a seed", target, 2000)
    for name in DESIGNS[:2]:
        game, bots = taught(name)
        what, found = f"{game.title} for {game.seats}, against `greedy`", shares(game, bots, "greedy", 2000)
        yield over_seeds(what, found, "2,000 games a seed", f"over {1 / game.seats:.0%}", 2000)


def against_search(games=100):
    for name in DESIGNS:
        game, bots = taught(name, 2)
        seconds = seconds_a_choice(game, "mcts", 3)
        simulations = searching_for(seconds, game, bots[0])
        found = shares(game, [bot.replace(simulations=simulations) for bot in bots], "mcts", games)
        what = f"{game.title} for 2, with {simulations} simulations, against `mcts`"
        yield over_seeds(what, found, f"{games} games a seed, {figure(1000 * seconds)} ms a choice", "60%", games)


def pig_losses(game, bot, games=1000):
    """What its choices cost it in each game against optimal play."""
    run = play(game, [bot, pig.optimal], games, rotate=True, events=True)
    lost, scores, at_stake = [0.0] * games, collections.defaultdict(int), 0
    for number, seat, action, pips in run.events.select("game", "player", "action", "pips").iter_rows():
        own, other = scores[number, seat], scores[number, 1 - seat]
        if action == "hold":
            worth = 1.0 if own + at_stake >= 100 else 1 - pig.win_chance(other, own + at_stake)
        elif action == "roll":
            rolls = sum(pig.win_chance(own, other, at_stake + pips) for pips in range(2, 7))
            worth = (1 - pig.win_chance(other, own) + rolls) / 6
        else:
            at_stake = 0 if pips == 1 else at_stake + pips
            continue
        lost[number] += pig.win_chance(own, other, at_stake) - worth
        if action == "hold":
            scores[number, seat], at_stake = own + at_stake, 0
    return lost


def against_optimal_pig():
    game, bots = taught("pig")
    found = [0.5 - statistics.fmean(pig_losses(game, bot)) for bot in bots]
    yield over_seeds("Pig, against optimal play", found, "1,000 games a seed", "48.5%", 10**9, digits=1)


def against_money():
    game, bots = taught("deck-builder")
    found = shares(game, bots, deck_builder.money_with_draw, 600)
    yield over_seeds("The deck builder, against money with a drawing card", found, "600 games a seed", "55%", 600)


def exploitability():
    _, bots = taught("leduc-poker")
    policies = [leduc.policy_of(bot) for bot in bots]
    found = [leduc.exploitability(policy) for policy in policies]
    check = f"by OpenSpiel, {leduc.openspiel_exploitability(policies[0]):.3f} for seed 0"
    yield over_seeds("Leduc poker, exploitability in chips a hand", found, check, "under 0.25")


def hex_first_seat(games=40):
    game, bots = taught("hex")
    for simulations in HEX_SIMULATIONS:
        runs = [play(game, bot.replace(simulations=simulations), games, events=True) for bot in bots]
        found = [run.players.filter(seat=0)["win"].mean() for run in runs]
        distinct = sum(run.events.group_by("game").agg("action")["action"].list.join(" ").n_unique() for run in runs)
        what = f"Hex, 7 by 7, with {simulations:,} simulations: the first seat in self-play"
        yield over_seeds(what, found, f"{games} games a seed, {distinct} distinct in all", "90%", games)


def beats_openspiel(game, bot, number):
    import pyspiel

    theirs = pyspiel.load_game("connect_four")
    rival = pyspiel.MCTSBot(
        theirs, pyspiel.RandomRolloutEvaluator(1, number), 2, OPENSPIEL_SIMULATIONS, 1000, True, number, False
    )
    match, state, spent = game.new(number), theirs.new_initial_state(), []
    while not match.over:
        if match.player == number % 2:
            column = int(bot.choose(match, 100 * number + len(match.history)).split()[1])
        else:
            started = time.process_time()
            column = rival.step(state)
            spent.append(time.process_time() - started)
        match.apply(f"drop {column}")
        state.apply_action(column)
    return (number % 2 in match.winners) / len(match.winners), spent


def against_openspiel(games=100):
    game, bots = taught("connect-four")
    seconds = statistics.fmean(each for number in range(10) for each in beats_openspiel(game, bots[0], number)[1])
    simulations = searching_for(seconds, game, bots[0], 10)
    searchers = [bot.replace(simulations=simulations) for bot in bots]
    found = [statistics.fmean(beats_openspiel(game, bot, number)[0] for number in range(games)) for bot in searchers]
    what = f"Connect Four, with {simulations:,} simulations, against OpenSpiel's MCTS with {OPENSPIEL_SIMULATIONS:,}"
    yield over_seeds(what, found, f"{games} games a seed, {figure(1000 * seconds)} ms a choice", "90%", games)


def speeds():
    for name, players in (*((name, 2) for name in DESIGNS), *((name, None) for name in DESIGNS[:2])):
        game, bots = taught(name, players)
        ours, greedy = rates(
            *(lambda bot=bot, game=game: len(play(game, bot, 300, workers=1)) for bot in (bots[0], "greedy"))
        )
        what = f"Playing {game.title} for {game.seats}, with no search"
        yield Row(what, f"{figure(ours)} games/s", f"`greedy`, {figure(greedy)}", ours / greedy, "300 games/s")


def costs():
    (title, seats, _), dearest = max(CPU_SECONDS.items(), key=lambda entry: entry[1])
    measured = f"{statistics.median(CPU_SECONDS.values()):.0f} CPU s at the median, and at most {dearest:.0f}"
    yield Row(f"A lesson, of {len(CPU_SECONDS)}", measured, f"the dearest: {title} for {seats}", target="120 CPU s")


def rows():
    for part in (against_greedy, against_search, against_optimal_pig, against_money, exploitability, hex_first_seat):
        yield from part()
    for part in (against_openspiel, speeds, costs):
        yield from part()
