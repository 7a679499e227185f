"""One round of learning on one thread: play some games against itself, then learn from them by PPO."""

from __future__ import annotations

import math

from workbench.bots.learned.agent import Agent, consider, count_fuel, draw, next_seed, sample, uniform
from workbench.bots.learned.features import HALF, OF_OPTION, close_group, open_group
from workbench.bots.learned.gradients import Optimiser, add_group_slope, add_slope, backward, descend
from workbench.bots.learned.history import History, forget, note_events, play
from workbench.bots.learned.network import OUTPUTS, POINTS, WIN, forward, logistic, output, prefer, preference, softmax
from workbench.bots.learned.observation import add_held_cards
from workbench.bots.learned.outcomes import Aim, final_values, utility
from workbench.engine import header, ops
from workbench.engine.compiler.kernels import Numbers, Words
from workbench.engine.compiler.structs import Struct
from workbench.engine.ops import Machine

MOST_DECISIONS = 5000  # a game that gets this long is won by nobody
_BELIEF_SHARE = 4  # beliefs learn from one decision in so many


class Samples(Struct):
    """The decisions of a round. The features of each are its state's, its options', then those of a belief."""

    count: int = 0
    room: int
    starts: Words
    seats: Words
    options: Words
    chosen: Words
    chances: Numbers  # that the chosen option had
    advantages: Numbers
    values: Numbers  # the network's outputs for each seat, and later what they should have been
    order: Words


class Tally(Struct):
    """Sums over the games played, for each of their seats."""

    games: int = 0
    decisions: int = 0
    unfinished: int = 0
    points: float = 0.0
    squares: float = 0.0
    points_won: float = 0.0  # points times the share of the win
    leads: float = 0.0  # squared
    wins: Numbers  # by seat: the share of the win, and its square
    entropy: float = 0.0


class Learner(Struct):
    agent: Agent
    optimiser: Optimiser
    samples: Samples
    tally: Tally
    aim: Aim
    table: Machine
    history: History
    ahead: Numbers  # for each seat, the values that follow a decision
    traces: Numbers
    final: Numbers
    wanted: int  # samples a round
    most_work: int  # in playing them
    curiosity: float = 0.0
    random_starts: float = 0.0
    trace: float = 0.7
    policy_trace: float = 0.7
    batch: int = 256
    epochs: int = 1
    clip: float = 0.2
    value_weight: float = 1.0
    points_weight: float = 0.25
    belief_weight: float = 0.25
    spread: float = 0.0


def work_done(learner: Learner) -> int:
    """In about nanoseconds of one core. It is counted, not timed, so that a seed always gives the same bot."""
    agent = learner.agent
    playing = 60 * agent.steps + 60 * agent.guesses + 3 * agent.fuel_spent + 8 * agent.features.lookups
    return playing + 5 * agent.network.rows_read + 200 * agent.network.passes + 30 * learner.optimiser.rows_moved


def learn_round(learner: Learner) -> int:
    agent, samples = learner.agent, learner.samples
    samples.count = agent.features.count = 0
    enough = work_done(learner) + learner.most_work
    while samples.count < learner.wanted and work_done(learner) < enough and _has_room(learner):
        first = samples.count
        _play_game(learner)
        if agent.halt[0]:
            return 0
        _look_back(learner, first)
    squares = 0.0
    for number in range(samples.count):
        squares += samples.advantages[number] * samples.advantages[number] / samples.count
    learner.spread += (squares - learner.spread) * (0.2 if learner.spread else 1.0)
    for _ in range(learner.epochs):
        for number in range(samples.count):
            other = draw(agent, number + 1)
            samples.order[number] = samples.order[other]
            samples.order[other] = number
        batches = max(1, samples.count // learner.batch)
        for batch in range(batches):
            for place in range(batch * samples.count // batches, (batch + 1) * samples.count // batches):
                _learn_from(learner, samples.order[place])
            descend(learner.optimiser, agent.network.weights)
    return samples.count


def _has_room(learner: Learner) -> bool:
    features = learner.agent.features
    return learner.samples.count < learner.samples.room and features.count < features.room - features.room // 8


def _play_game(learner: Learner) -> None:
    agent, table, history = learner.agent, learner.table, learner.history
    ops.set_flag(table, header.RECORDING, 1)
    count = ops.start(table, next_seed(agent) >> 16)
    forget(history, agent.schema)
    note_events(history, agent.schema, table)
    # Some games open at random, so that it also learns what to do against play unlike its own.
    usual = learner.tally.decisions // max(1, learner.tally.games)
    random_moves = draw(agent, usual + 1) if uniform(agent) < learner.random_starts else 0
    decisions = 0
    while count and decisions < MOST_DECISIONS and not agent.halt[0]:
        option = draw(agent, count) if count == 1 or decisions < random_moves else _decide(learner, count)
        count = play(history, agent.schema, table, option)
        count_fuel(agent, table)
        decisions += 1
    agent.steps += decisions + 1
    final_values(agent, learner.aim, table, learner.final)
    _count_game(learner, decisions)


def _decide(learner: Learner, count: int) -> int:
    agent, samples, features = learner.agent, learner.samples, learner.agent.features
    start, is_kept = features.count, _has_room(learner)
    consider(agent, learner.table, learner.history)
    softmax(agent.preferences, count, 1.0, agent.chances)
    option, number = sample(agent, agent.chances, 0, count), samples.count
    if not is_kept:
        features.count = start
        return option
    open_group(features, OF_OPTION)
    if agent.schema.has_secrets and draw(agent, _BELIEF_SHARE) == 0:
        add_held_cards(features, agent.schema, learner.table, HALF)
        add_held_cards(features, agent.schema, agent.guess, -HALF)
    close_group(features)
    samples.starts[number], samples.seats[number], samples.options[number] = start, features.viewer, count
    samples.chosen[number], samples.chances[number] = option, agent.chances[option]
    learner.tally.entropy += 1 - agent.chances[option]
    width = 2 * agent.schema.seats
    for place in range(width):
        samples.values[number * width + place] = output(agent.network, place >> 1, place & 1)
    samples.count += 1
    return option


def _count_game(learner: Learner, decisions: int) -> None:
    tally, aim, seats = learner.tally, learner.aim, learner.agent.schema.seats
    tally.games, tally.decisions = tally.games + 1, tally.decisions + decisions
    tally.unfinished += 1 - ops.read(learner.table, header.OVER)
    for seat in range(seats):
        win, points = learner.final[2 * seat + WIN], aim.scores[seat]
        tally.points, tally.squares = tally.points + points, tally.squares + points * points
        tally.points_won += points * win
        tally.wins[2 * seat] += win
        tally.wins[2 * seat + 1] += win * win


def _look_back(learner: Learner, first: int) -> None:
    """Lambda-returns. Each seat's run through its own decisions, since another seat's view lacks what this one knows."""
    samples, seats, ahead = learner.samples, learner.agent.schema.seats, learner.ahead
    width = 2 * seats
    for seat in range(seats):
        for place in range(width):
            ahead[seat * width + place] = learner.final[(2 * seat + place) % width]
        learner.traces[seat] = utility(learner.aim, learner.final, 2 * seat)
    for number in range(samples.count - 1, first - 1, -1):
        at, seat = number * width, samples.seats[number]
        expected = utility(learner.aim, samples.values, at)
        samples.advantages[number] = learner.traces[seat] - expected
        learner.traces[seat] = expected + learner.policy_trace * samples.advantages[number]
        for place in range(width):
            value, target = samples.values[at + place], ahead[seat * width + place]
            samples.values[at + place], ahead[seat * width + place] = target, value + learner.trace * (target - value)


def _learn_from(learner: Learner, number: int) -> None:
    agent, samples, optimiser = learner.agent, learner.samples, learner.optimiser
    network, items, seat, count = agent.network, agent.features.items, samples.seats[number], samples.options[number]
    at = forward(network, items, samples.starts[number], seat)
    belief = prefer(network, items, at, count, agent.preferences)
    softmax(agent.preferences, count, 1.0, agent.chances)
    chosen, mean, spread = samples.chosen[number], 0.0, math.sqrt(learner.spread) + 1e-3
    advantage, ratio = samples.advantages[number] / spread, agent.chances[chosen] / samples.chances[number]
    is_clipped = ratio > 1 + learner.clip if advantage > 0 else ratio < 1 - learner.clip
    pull = 0.0 if is_clipped else max(-5.0, min(5.0, advantage)) * min(ratio, 2.0)
    for option in range(count):
        mean += agent.chances[option] * agent.preferences[option]
    for option in range(count):
        chance = agent.chances[option]
        slope = pull * (chance - (option == chosen)) + learner.curiosity * chance * (agent.preferences[option] - mean)
        if abs(slope) > 1e-3:
            add_group_slope(optimiser, items, at, slope)
        at += 1 + items[at]
    if items[belief]:
        add_group_slope(
            optimiser, items, belief, -learner.belief_weight * logistic(-preference(network, items, belief))
        )
    width = 2 * agent.schema.seats
    for place in range(width):
        error = output(network, place >> 1, place & 1) - samples.values[number * width + place]
        weight = learner.points_weight if place & 1 == POINTS else 1.0
        share = 1.0 if place < 2 else 1.0 / (agent.schema.seats - 1)
        add_slope(optimiser, OUTPUTS + place, learner.value_weight * weight * share * error / spread)
    backward(optimiser, network, items, samples.starts[number], seat)
