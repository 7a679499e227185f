"""One round of one learner: self-play, then a pass of proximal policy optimisation over its decisions."""

from __future__ import annotations

import math

from workbench.bots.learned.action_values import action_value, add_action_value_slopes
from workbench.bots.learned.agent import draw
from workbench.bots.learned.gradients import add_group_slope, add_slope, backward, descend
from workbench.bots.learned.learner import Learner
from workbench.bots.learned.network import OUTPUTS, POINTS, forward, logistic, output, prefer, preference, softmax
from workbench.bots.learned.selfplay import play_games

_BATCH = 256
_CLIP = 0.25
_WIN_WEIGHT, _POINTS_WEIGHT, _BELIEF_WEIGHT = 0.4, 0.1, 0.25  # of those losses, beside the policy's
_LEAST_SPREAD = 0.02  # of the advantages. In a game that one seat always wins, they are only noise


def learn_round(learner: Learner) -> int:
    """Returns the number of decisions that it learned from."""
    agent, samples, squares = learner.agent, learner.samples, 0.0
    play_games(learner)
    if agent.halt[0] or not samples.count:
        return 0
    if not learner.optimiser.rate:
        return samples.count
    for number in range(samples.count):
        squares += samples.advantages[number] * samples.advantages[number] / samples.count
        other = draw(agent, number + 1)
        samples.order[number] = samples.order[other]
        samples.order[other] = number
    learner.variance += (squares - learner.variance) * (0.2 if learner.variance else 1.0)
    batches = max(1, samples.count // _BATCH)
    for batch in range(batches):
        for place in range(batch * samples.count // batches, (batch + 1) * samples.count // batches):
            _learn_from(learner, samples.order[place], math.sqrt(learner.variance) + _LEAST_SPREAD)
        descend(learner.optimiser, agent.network.weights)
    return samples.count


def _learn_from(learner: Learner, number: int, spread: float) -> None:
    agent, samples, optimiser = learner.agent, learner.samples, learner.optimiser
    network, items, seats = agent.network, agent.features.items, agent.schema.seats
    options = forward(network, items, samples.starts[number], samples.seats[number])
    belief = prefer(network, items, options, samples.options[number], agent.preferences)
    _add_policy_slopes(learner, number, options, samples.advantages[number] / spread)
    if items[belief]:
        doubt = logistic(-preference(network, items, belief))
        add_group_slope(optimiser, items, belief, -_BELIEF_WEIGHT * doubt)
        learner.tally.beliefs, learner.tally.insight = learner.tally.beliefs + 1, learner.tally.insight + 0.5 - doubt
    chosen = options
    for _ in range(samples.chosen[number]):
        chosen += 1 + items[chosen]
    network.action_value = action_value(network, items, chosen)
    for place in range(2 * seats):
        at = 2 * seats * number + place
        error = output(network, place, samples.standings[at]) - samples.values[at]
        weight = (_POINTS_WEIGHT if place & 1 == POINTS else _WIN_WEIGHT) / (1 if place < 2 else seats - 1)
        add_slope(optimiser, OUTPUTS + place, weight * error / spread)
    add_action_value_slopes(optimiser, network, items, chosen, 2 * seats)
    backward(optimiser, network, items, samples.starts[number], samples.seats[number])


def _add_policy_slopes(learner: Learner, number: int, at: int, advantage: float) -> None:
    agent, samples, items = learner.agent, learner.samples, learner.agent.features.items
    count, chosen, mean = samples.options[number], samples.chosen[number], 0.0
    softmax(agent.preferences, count, 1.0, agent.chances)
    ratio = agent.chances[chosen] / samples.chances[number]
    is_clipped = ratio > 1 + _CLIP if advantage > 0 else ratio < 1 - _CLIP
    pull = 0.0 if is_clipped else advantage * min(ratio, 2.0)
    daring = 1.0 if samples.is_commitment[number] else learner.daring
    curiosity, barrier = learner.curiosity * daring, learner.barrier * daring
    if learner.magnetism:
        forward(learner.magnet, items, samples.starts[number], samples.seats[number])
        prefer(learner.magnet, items, at, count, learner.attractions)
    for option in range(count):
        strayed = agent.preferences[option] - learner.attractions[option]
        agent.preferences[option] = curiosity * agent.preferences[option] + learner.magnetism * strayed
        mean += agent.chances[option] * agent.preferences[option]
    for option in range(count):
        chance = agent.chances[option]
        slope = pull * (chance - (option == chosen)) + barrier * (chance - 1.0 / count)
        slope += chance * (agent.preferences[option] - mean)
        # Even the slightest: they must add up to 0, or what all options share is pushed one way without end.
        add_group_slope(learner.optimiser, items, at, slope)
        at += 1 + items[at]
