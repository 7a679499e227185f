"""A learned bot in its seat: what it thinks with, and its choice when it does not search."""

from __future__ import annotations

import os

from workbench.bots.learned.agent import Agent, consider, sample
from workbench.bots.learned.history import History
from workbench.bots.learned.network import output, softmax
from workbench.bots.learned.outcomes import Aim
from workbench.bots.learned.tree import Tree
from workbench.engine import header, ops
from workbench.engine.compiler.kernels import Numbers, Words
from workbench.engine.compiler.structs import Struct
from workbench.engine.ops import Machine


def env(name, default):
    return float(os.environ.get(name, default))


class Player(Struct):
    agent: Agent
    aim: Aim
    tree: Tree
    table: Machine  # the real game
    history: History
    world: Machine  # a guess at it, to play on in
    line: History  # of that guess
    avoided: Words  # the tags of the actions that it takes only if it must
    avoided_count: int
    simulations: int
    sharpness: float  # its chances are those of training to this power
    plays_for_score: int
    outcome: Numbers  # the WIN and the POINTS of each seat, where a line of play stopped
    worlds: Words  # the seeds of some guesses,
    beliefs: Numbers  # and how well each fits the way that the others have played
    values: Numbers  # answers: for each option,
    trials: Words  # how many trials each rests on,
    win_chances: Numbers  # and for each seat
    exploration: float = env("EXPLORE", 1.5)
    flatten: float = env("FLATTEN", 0.7)
    floor: float = env("FLOOR", 0.03)
    trust: float = env("TRUST", 4)
    believes: int = int(env("BELIEVES", 1))
    horizon: int = int(env("HORIZON", 0))


def policy(player: Player, machine: Machine, history: History, sharpness: float) -> None:
    """Leaves a chance for each option in the agent. Those that it avoids get none, at the table's own seat."""
    agent, count = player.agent, ops.read(machine, header.COUNT)
    agent.features.count = 0
    consider(agent, machine, history)
    avoided = 0
    if player.avoided_count and agent.features.viewer == ops.read(player.table, header.PLAYER):
        for option in range(count):
            if _is_avoided(player, machine, option):
                agent.preferences[option] -= 1e4
                avoided += 1
    softmax(agent.preferences, count, sharpness, agent.chances)
    for option in range(count if 0 < avoided < count else 0):
        if _is_avoided(player, machine, option):
            agent.chances[option] = 0.0


def _is_avoided(player: Player, machine: Machine, option: int) -> bool:
    found = False
    for number in range(player.avoided_count):
        found = found or player.avoided[number] == ops.option_word(machine, option, 0)
    return found


def policy_choice(player: Player, machine: Machine, history: History) -> int:
    policy(player, machine, history, player.sharpness)
    return sample(player.agent, player.agent.chances, 0, ops.read(machine, header.COUNT))


def read_values(agent: Agent, values: Numbers, at: int) -> None:
    """The network's WIN and POINTS for each seat, after `consider`, by seat."""
    seats = agent.schema.seats
    for place in range(2 * seats):
        values[at + (2 * agent.features.viewer + place) % (2 * seats)] = output(agent.network, place >> 1, place & 1)
