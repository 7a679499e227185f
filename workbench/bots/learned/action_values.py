"""Action values: what the options on offer add to a position's value, whose own features do not show a strong move.

Each feature of an option has one weight for that, which is learned from the option that was taken.
"""

from __future__ import annotations

from workbench.bots.learned.agent import Agent
from workbench.bots.learned.features import ONE, ROW, ROW_BITS
from workbench.bots.learned.gradients import Optimiser, add_action_slope
from workbench.bots.learned.network import OUTPUTS, Network, action_weight, softmax
from workbench.engine.kernels import Words

_FAINT = 0.002  # a chance


def expect_action_value(agent: Agent, start: int, count: int) -> None:
    """After `consider`, whose features lie from `start` on. It leaves the options' chances in the agent."""
    items, at = agent.features.items, start
    softmax(agent.preferences, count, 1.0, agent.chances)
    agent.network.action_value = 0.0
    for option in range(count):
        at += 1 + items[at]
        if agent.chances[option] > _FAINT:
            agent.network.action_value += agent.chances[option] * action_value(agent.network, items, at)


def action_value(network: Network, items: Words, at: int) -> float:
    found = 0.0
    for place in range(at + 1, at + 1 + items[at]):
        found += action_weight(network, items[place] & ROW) * (items[place] >> ROW_BITS)
    return found / ONE


def add_action_value_slopes(optimiser: Optimiser, network: Network, items: Words, at: int, outputs: int) -> None:
    """From the slopes of so many outputs, which rest on the value of the option at `at`."""
    along = 0.0
    for row in range(OUTPUTS, OUTPUTS + outputs):
        along += optimiser.slopes[row] * action_weight(network, row)
        add_action_slope(optimiser, row, optimiser.slopes[row] * network.action_value)
    for place in range(at + 1, at + 1 + items[at]):
        add_action_slope(optimiser, items[place] & ROW, along * (items[place] >> ROW_BITS) / ONE)
