"""How the search ends a simulation: with each seat's chance to win from where it stops.

An evaluation can be on any scale. A few rollouts measure how far it still tends to move before the end, and a lead
is turned into a chance by comparing it with that. In rules that play for the score, the reward is a forecast of the
final score instead, and the chances are only reported.
"""

from __future__ import annotations

import math

from workbench.bots.payoffs import count_sides, points, team_size, win_share
from workbench.bots.simulator import Simulator, determinize, draw, next_seed, random_option, step
from workbench.engine import header, ops
from workbench.engine.kernels import Numbers, numbers
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct

LONGEST_ROLLOUT = 400  # decisions
FEWEST_FORECASTS, MOST_FORECASTS = 6, 256  # rollouts


class Moments(Struct):
    """A running mean and sum of squared deviations, by Welford's method."""

    mean: float = 0.0
    squares: float = 0.0


def add_sample(moments: Moments, value: float, count: int) -> None:
    """The `count`th value. The first starts afresh."""
    if count == 1:
        moments.mean = moments.squares = 0.0
    deviation = value - moments.mean
    moments.mean += deviation / count
    moments.squares += deviation * (value - moments.mean)


class Evaluator(Struct):
    sim: Simulator
    rewards: Numbers  # for each seat: the answer
    before: Numbers  # for each seat: its lead or its score as a rollout starts
    to_come: list[Moments]  # for each seat: the points that random play still brings it,
    turns_left: float = 0.0  # in so many turns
    swing: float = 0.0  # how far a lead still moves
    root_evaluation: float = 0.0  # for play against the game: the seats' average now,
    root_odds: float = 0.0  # and the odds of a win from here


def new_evaluator(sim: Simulator) -> Evaluator:
    seats = sim.seats
    return Evaluator(sim=sim, rewards=numbers(seats), before=numbers(seats), to_come=[Moments() for _ in range(seats)])


def calibrate(leaf: Evaluator, simulations: int) -> None:
    if leaf.sim.can_evaluate:
        _calibrate_leads(leaf, min(2 + simulations // 250, 32))
    if leaf.sim.plays_for_score and not leaf.sim.has_evaluate:
        _calibrate_points(leaf, leaf.sim.steps + 2 * simulations)


def _calibrate_leads(leaf: Evaluator, games: int) -> None:
    sim, squares, total, wins = leaf.sim, 0.0, 0.0, 0
    for _ in range(games):
        world = determinize(sim, next_seed(sim))
        first = _evaluate_leads(sim, world, leaf.before)
        _rollout(sim, world)
        last = _evaluate_leads(sim, world, leaf.rewards)
        for seat in range(sim.seats):
            moved = leaf.rewards[seat] - leaf.before[seat] + (last - first if _is_against_the_game(sim, world) else 0.0)
            squares += moved * moved / sim.seats
        total += first
        wins += ops.read(world, header.WINNERS) != 0
    leaf.swing = math.sqrt(squares / games) if squares > 0 else 1.0
    leaf.root_evaluation, leaf.root_odds = total / games, (wins + 0.5) / (games - wins + 0.5)


def _calibrate_points(leaf: Evaluator, budget: int) -> None:
    sim, games, turns = leaf.sim, 0, 0
    while games < FEWEST_FORECASTS or (games < MOST_FORECASTS and sim.steps < budget):
        world = determinize(sim, next_seed(sim))
        for seat in range(sim.seats):
            leaf.before[seat] = points(world, seat, sim.has_teams)
        _rollout(sim, world)
        games, turns = games + 1, turns + 1 + _turns_played(sim, world)
        for seat in range(sim.seats):
            add_sample(leaf.to_come[seat], points(world, seat, sim.has_teams) - leaf.before[seat], games)
    leaf.turns_left = turns / games
    for seat in range(sim.seats):
        # Within two standard errors of nothing it is taken for luck, as it is in a fair game for stakes.
        gain = leaf.to_come[seat]
        size, variance = gain.mean * gain.mean, gain.squares / games / (games - 1)
        gain.mean *= 1.0 - 4 * variance / size if size > 4 * variance else 0.0


def final_scores(leaf: Evaluator, world: Machine) -> None:
    """Each seat's expected final score becomes its reward.

    A score so far gets its part of the points to come. Otherwise a line would seem better merely for being longer.
    """
    sim, over, part = leaf.sim, ops.read(world, header.OVER), 0.0
    if not over and not sim.has_evaluate:
        at_turn_end = ops.read(world, header.COUNT) == 0
        part = max(0.0, 1.0 - (_turns_played(sim, world) + at_turn_end) / leaf.turns_left)
    for seat in range(sim.seats):
        worth = points(world, seat, sim.has_teams) if over else ops.evaluate(world, seat)
        leaf.rewards[seat] = worth + part * leaf.to_come[seat].mean


def win_chances(leaf: Evaluator, world: Machine) -> None:
    """Each seat's chance to win becomes its reward. Without an evaluation, only the end of the game can tell."""
    sim, rewards, seats = leaf.sim, leaf.rewards, leaf.sim.seats
    if not sim.can_evaluate:
        _rollout(sim, world)
    cannot_lose = seats == 1 and sim.can_evaluate and not sim.can_defeat
    if cannot_lose and sim.plays_for_score:
        rewards[0] = 1.0  # here the chance need not stand in for the score
    elif ops.read(world, header.OVER) and not cannot_lose:
        for seat in range(seats):
            rewards[seat] = win_share(world, seat, sim.can_defeat, sim.has_teams)
    elif not sim.can_evaluate:
        for seat in range(seats):
            rewards[seat] = 1.0 / max(count_sides(world, -1, sim.has_teams), 2)
    else:
        average, total = _evaluate_leads(sim, world, rewards), 0.0
        for seat in range(seats):
            rewards[seat] = _odds(rewards[seat] / leaf.swing)
            total += rewards[seat] / team_size(world, seat, sim.has_teams)
        if _is_against_the_game(sim, world):
            odds = _odds((average - leaf.root_evaluation) / leaf.swing) * (1.0 if cannot_lose else leaf.root_odds)
            total *= (1.0 + odds) / odds / (seats if total == seats else 1)
        for seat in range(seats):
            rewards[seat] /= total


def _is_against_the_game(sim: Simulator, world: Machine) -> bool:
    """Whether how well the players do together matters."""
    return sim.can_defeat or team_size(world, 0, sim.has_teams) == sim.seats


def _turns_played(sim: Simulator, world: Machine) -> int:
    return ops.read(world, header.TURN) - ops.read(sim.table, header.TURN)


def _evaluate_leads(sim: Simulator, world: Machine, leads: Numbers) -> float:
    """The seats' average evaluation. How far each is above it goes in `leads`."""
    total = 0.0
    for seat in range(sim.seats):
        leads[seat] = ops.evaluate(world, seat)
        total += leads[seat]
    for seat in range(sim.seats):
        leads[seat] -= total / sim.seats
    return total / sim.seats


def _odds(lead: float) -> float:
    """Like exp(lead) near 0, but slower to be sure."""
    far = abs(lead) + math.sqrt(1.0 + lead * lead)
    return far if lead > 0 else 1.0 / far


def _rollout(sim: Simulator, world: Machine) -> None:
    count, left = ops.read(world, header.COUNT), LONGEST_ROLLOUT
    while count and left:
        count, left = step(sim, world, random_option(sim, world) if sim.tastes.length else draw(sim, count)), left - 1
