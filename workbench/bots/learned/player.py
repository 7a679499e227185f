"""A learned bot in its seat: what it thinks with, and its choice when it does not search."""

from __future__ import annotations

import math
from array import array
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from workbench.bots.learned.action_values import expect_action_value
from workbench.bots.learned.agent import Agent, new_agent, sample
from workbench.bots.learned.considering import consider
from workbench.bots.learned.describing import schema_of
from workbench.bots.learned.features import from_viewer
from workbench.bots.learned.history import History, entries_seen, new_history
from workbench.bots.learned.model import Model
from workbench.bots.learned.network import WIN, log_odds, logistic, output, softmax
from workbench.bots.learned.outcomes import Aim, standing
from workbench.bots.learned.tree import Tree, new_tree
from workbench.bots.tastes import AVOIDED, Tastes, falls_short, top_rank
from workbench.engine import header, ops
from workbench.engine.blueprint import Variant
from workbench.engine.kernels import Numbers, Words, numbers, words
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct

MOST_WORLDS = 256
PLAYER_MACHINES = 5
LOOSE = 0.4  # the purity of a bot that has to vary its play, in a long game
STEADY = 0.6  # and of one whose partners go by its habits
_OPENING_PURITY = 0.08
_WON = 0.85  # a chance to win that is too good to risk for variety
_MANY_OPTIONS = 8


class Player(Struct):
    agent: Agent
    aim: Aim
    tree: Tree
    table: Machine  # the real game
    history: History
    world: Machine  # a guess at it, to play on in
    line: History  # of that guess
    tastes: Tastes
    simulations: int
    purity: float  # as in Model
    opening: int  # likewise
    calibration: Numbers  # likewise
    curve: Numbers  # likewise
    curve_pieces: int
    plays_for_score: int
    outcome: Numbers  # the WIN and the POINTS of each seat, where a line of play stopped
    worlds: Words  # the seeds of some guesses,
    beliefs: Numbers  # and how well each fits the way that the others have played
    values: Numbers  # answers: for each option,
    trials: Words  # how many trials each rests on,
    win_chances: Numbers  # and for each seat


def new_player(
    variant: Variant, model: Model, simulations: int, tastes: Tastes, machines: Sequence[Any], halt: Words
) -> Player:
    """The first of the machines is the table."""
    schema, seats = schema_of(variant, model.survey), variant.seats
    return Player(
        agent=new_agent(schema, model.vocabulary, model.weights, machines[2:], halt),
        aim=Aim(**asdict(model.goal), scores=numbers(seats)),
        tree=new_tree(simulations, seats),
        table=machines[0],
        history=new_history(schema),
        world=machines[1],
        line=new_history(schema),
        tastes=tastes,
        simulations=simulations,
        purity=model.purity,
        opening=model.opening,
        calibration=array("d", model.calibration) if len(model.calibration) == 1 + seats else _unshifted(model, seats),
        curve=array("d", model.curve),
        curve_pieces=len(model.curve) - 1,
        plays_for_score=variant.blueprint.plays_for_score,
        outcome=numbers(2 * seats),
        worlds=words(MOST_WORLDS),
        beliefs=numbers(MOST_WORLDS),
        values=numbers(header.MOST_OPTIONS),
        trials=words(header.MOST_OPTIONS),
        win_chances=numbers(seats),
    )


def _unshifted(model: Model, seats: int) -> Numbers:
    return array("d", [model.calibration[0], *[0.0] * seats])


def policy(player: Player, machine: Machine, history: History, sharpness: float) -> None:
    """Leaves a chance for each option in the agent. Those that it avoids get none, at the table's own seat."""
    agent, count = player.agent, ops.read(machine, header.COUNT)
    agent.features.count = 0
    consider(agent, machine, history)
    is_own = agent.features.viewer == ops.read(player.table, header.PLAYER)
    wanted = top_rank(player.tastes, machine) if is_own else AVOIDED
    for option in range(count):
        if falls_short(player.tastes, machine, option, wanted):
            agent.preferences[option] -= 1e4
    softmax(agent.preferences, count, sharpness, agent.chances)
    for option in range(count):
        if falls_short(player.tastes, machine, option, wanted):
            agent.chances[option] = 0.0


def policy_choice(player: Player, machine: Machine, history: History) -> int:
    """Its first choices may be looser, or a game with no luck would be a few games over and over."""
    agent, count = player.agent, ops.read(machine, header.COUNT)
    policy(player, machine, history, 1.0)
    is_opening = entries_seen(history, agent.features.viewer) < player.opening
    if not is_opening or output(agent.network, WIN, 0.0) > _WON:
        return purified_choice(player, count, player.purity)
    for option in range(count):
        agent.chances[option] = math.sqrt(agent.chances[option])
    return purified_choice(player, count, _OPENING_PURITY)


def purified_choice(player: Player, count: int, purity: float) -> int:
    """By the agent's chances, less those that only served to explore. A loose bot's rare one may be a bluff."""
    chances, best = player.agent.chances, 0.0
    for option in range(count):
        best = max(best, chances[option])
    least = best * purity * (1.0 if purity > LOOSE else min(1.0, count / _MANY_OPTIONS))
    for option in range(count):
        if chances[option] < least:
            chances[option] = 0.0
    return sample(player.agent, chances, count)


def read_values(player: Player, options: int) -> None:
    """The network's WIN and POINTS for each seat, after `policy`, become the outcome."""
    agent, seats = player.agent, player.agent.schema.seats
    expect_action_value(agent, 0, options)
    for place in range(2 * seats):
        at = (2 * agent.features.viewer + place) % (2 * seats)
        if place & 1 == WIN:
            player.outcome[at] = logistic(calibrated_odds(player, at >> 1))
        else:
            player.outcome[at] = output(agent.network, place, standing(agent, player.aim, place))


def calibrated_odds(player: Player, seat: int) -> float:
    """The logarithm of the odds that a seat wins, after `expect_action_value`."""
    odds = log_odds(player.agent.network, 2 * from_viewer(player.agent.features, seat) + WIN)
    return player.calibration[0] * odds + player.calibration[1 + seat]
