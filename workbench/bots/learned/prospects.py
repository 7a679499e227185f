"""What the options on offer add to a position's value. Its own features cannot show that a strong move is there.

Each feature of an option has one weight for that, which is learned from the option that was taken.
"""

from __future__ import annotations

from workbench.bots.learned.agent import Agent
from workbench.bots.learned.features import ONE, ROW, ROW_BITS
from workbench.bots.learned.gradients import Optimiser, add_prospect_slope
from workbench.bots.learned.network import OUTPUTS, Network, prospect_weight, softmax
from workbench.engine.kernels import Words

_FAINT = 0.002  # a chance


def weigh_prospects(agent: Agent, start: int, count: int) -> None:
    """After `consider`, whose features lie from `start` on. It leaves the options' chances in the agent."""
    items, at = agent.features.items, start
    softmax(agent.preferences, count, 1.0, agent.chances)
    agent.network.prospect = 0.0
    for option in range(count):
        at += 1 + items[at]
        if agent.chances[option] > _FAINT:
            agent.network.prospect += agent.chances[option] * prospect_of(agent.network, items, at)


def prospect_of(network: Network, items: Words, at: int) -> float:
    found = 0.0
    for place in range(at + 1, at + 1 + items[at]):
        found += prospect_weight(network, items[place] & ROW) * (items[place] >> ROW_BITS)
    return found / ONE


def add_prospect_slopes(optimiser: Optimiser, network: Network, items: Words, at: int, outputs: int) -> None:
    """From the slopes of so many outputs, which rest on the prospect of the option at `at`."""
    along = 0.0
    for row in range(OUTPUTS, OUTPUTS + outputs):
        along += optimiser.slopes[row] * prospect_weight(network, row)
        add_prospect_slope(optimiser, row, optimiser.slopes[row] * network.prospect)
    for place in range(at + 1, at + 1 + items[at]):
        add_prospect_slope(optimiser, items[place] & ROW, along * (items[place] >> ROW_BITS) / ONE)
