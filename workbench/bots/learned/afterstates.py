"""Afterstates: the value of the position after each option, for a rare choice among many, such as a first site.

Such choices come too seldom to be learned well by themselves, while positions are valued all through a game.
"""

from __future__ import annotations

from workbench.bots.learned.agent import Agent, count_fuel, next_seed, redeal
from workbench.bots.learned.evaluation import evaluate_position
from workbench.bots.learned.features import ONE, add, from_viewer
from workbench.bots.learned.history import History, copy_history, play
from workbench.bots.learned.network import POINTS, WIN, output
from workbench.engine import header, ops
from workbench.engine.ops import Machine

_WORTH = 51 << 40
_WIN_SCALE, _FARTHEST = 4.0, 4.0  # the first makes a chance about as large as points are
_STRESS = 8  # so that this one feature soon outweighs an option's many others


def value_afterstates(agent: Agent, machine: Machine, history: History) -> bool:
    """Leaves each option's edge over the average in `agent.edges`. Returns whether they can be set side by side."""
    seat, count, start = ops.read(machine, header.PLAYER), ops.read(machine, header.COUNT), agent.features.count
    redeal(agent, agent.sequel, machine, seat, next_seed(agent))
    ops.set_flag(agent.sequel, header.RECORDING, 1)
    for option in range(count):
        ops.copy(agent.trial, agent.sequel)
        copy_history(agent.line, history, agent.schema, seat)
        goes_on = play(agent.line, agent.schema, agent.trial, option)
        count_fuel(agent, agent.trial)
        agent.steps += 1
        if not goes_on or (agent.schema.has_hands and ops.read(agent.trial, header.PLAYER) != seat):
            return False
        evaluate_position(agent, agent.trial, agent.line)
        agent.features.count, at = start, 2 * from_viewer(agent.features, seat)
        agent.edges[2 * option + WIN] = _WIN_SCALE * output(agent.network, at + WIN, 0.0)
        agent.edges[2 * option + POINTS] = output(agent.network, at + POINTS, 0.0)
    for which in range(2):
        mean = 0.0
        for option in range(count):
            mean += agent.edges[2 * option + which] / count
        for option in range(count):
            agent.edges[2 * option + which] -= mean
    return True


def add_afterstate(agent: Agent, name: int, option: int) -> None:
    for which in range(2):
        edge = max(-_FARTHEST, min(_FARTHEST, agent.edges[2 * option + which]))
        add(agent.features, name ^ _WORTH ^ which, int(edge * _STRESS * ONE))
