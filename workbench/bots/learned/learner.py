"""One copy of a network in training, with the decisions of its round."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from workbench.bots.learned.agent import Agent, new_agent
from workbench.bots.learned.gradients import Optimiser, new_optimiser
from workbench.bots.learned.history import History, new_history
from workbench.bots.learned.network import Network, new_network
from workbench.bots.learned.outcomes import Aim
from workbench.bots.learned.player import Player
from workbench.bots.learned.schema import Schema
from workbench.bots.tastes import Tastes, new_tastes
from workbench.engine import header
from workbench.engine.kernels import Numbers, Words, numbers, words
from workbench.engine.ops import Machine
from workbench.engine.structs import UNUSED, Struct
from workbench.engine.vectors import Rows, zero_rows

LEARNER_MACHINES = 4
_SAMPLES, _UNKNOWN = 1 << 14, 1 << 16  # a round's room


class Samples(Struct):
    """The features of each are a group for its state, one for each option, then one for a belief."""

    count: int = 0
    room: int
    starts: Words
    seats: Words
    options: Words
    chosen: Words
    is_commitment: Words  # whether it is a rare kind of choice whose worth shows only much later, such as a bid
    chances: Numbers  # that the chosen option had
    scores: Numbers  # the seat's own, at the time
    advantages: Numbers
    values: Numbers  # the network's outputs, and later what they should have been
    standings: Numbers  # what each of those was added to
    order: Words


class Tally(Struct):
    """Sums over a round."""

    games: int = 0
    decisions: int = 0
    lucky_games: int = 0  # with something rolled or shuffled after the setup
    blind_choices: int = 0  # sealed, or kept secret
    doubt: float = 0.0  # for each decision kept: 0 if it was sure of its choice, and 1 if it chose at random
    points: float = 0.0  # of every seat
    squares: float = 0.0
    points_won: float = 0.0  # points times the share of the win
    earnings: float = 0.0  # the rises in a seat's score from one of its decisions to the next
    wins: Numbers  # by seat: the share of the win, and its square
    beliefs: int = 0
    insight: float = 0.0  # how much better than a coin those told the true hands from a redeal


class Learner(Struct):
    agent: Agent
    magnet: Network  # as the network has lately been, on average
    attractions: Numbers  # its preferences
    magnetism: float = 0.0  # the weight of a pull towards them
    optimiser: Optimiser
    samples: Samples
    tally: Tally
    aim: Aim
    table: Machine
    history: History
    has_rival: bool = False  # whether it takes one seat only, and a bot that learns nothing takes the rest
    rival: Player = UNUSED
    tastes: Tastes
    allowed: Words  # the options that those leave it
    final: Numbers  # the values of the latest game's end
    returns: Numbers  # for each seat, the values that follow its decision
    utilities: Numbers  # what it makes of them,
    far_utilities: Numbers  # and the same for a commitment
    next_scores: Numbers  # and its score at that decision
    subsidy: float = 0.0  # added to an advantage for each point that the choice cost
    decided: int = 0  # the decisions kept so far in the lesson,
    offered: Words  # and for each of the schema's actions, how many had it as their first option
    most_work: int = 0  # in playing a round's games
    random_opening: int = 0  # the most decisions of one
    reads_hands: bool = False  # whether it has found that play tells of them
    curiosity: float = 0.0  # the weight of the entropy bonus
    barrier: float = 0.0  # and of a pull towards even chances, which keeps every option in use
    daring: float = 1.0  # the share of both that it uses, but for a commitment
    variance: float = 0.0  # of the advantages


def new_learner(
    schema: Schema, vocabulary: Words, paces: Numbers, magnet: Rows, machines: Sequence[Any], halt: Words
) -> Learner:
    seats = schema.seats
    samples = Samples(
        room=_SAMPLES,
        starts=words(_SAMPLES),
        seats=words(_SAMPLES),
        options=words(_SAMPLES),
        chosen=words(_SAMPLES),
        is_commitment=words(_SAMPLES),
        chances=numbers(_SAMPLES),
        scores=numbers(_SAMPLES),
        advantages=numbers(_SAMPLES),
        values=numbers(2 * seats * _SAMPLES),
        standings=numbers(2 * seats * _SAMPLES),
        order=words(_SAMPLES),
    )
    return Learner(
        agent=new_agent(schema, vocabulary, zero_rows(len(paces)), machines[1:], halt, _UNKNOWN),
        magnet=new_network(magnet),
        attractions=numbers(header.MOST_OPTIONS),
        optimiser=new_optimiser(paces),
        samples=samples,
        tally=Tally(wins=numbers(2 * seats)),
        aim=Aim(scores=numbers(seats)),
        table=machines[0],
        history=new_history(schema),
        tastes=new_tastes(),
        allowed=words(header.MOST_OPTIONS),
        final=numbers(2 * seats),
        returns=numbers(2 * seats * seats),
        utilities=numbers(seats),
        far_utilities=numbers(seats),
        next_scores=numbers(seats),
        offered=words(schema.action_slots),
    )


def work_done(learner: Learner) -> int:
    """In about nanoseconds of one core. It is counted, and not timed, so that a seed gives one bot.

    The weights are fitted to 35 games, so that none takes much longer than its count says. Some take half as long.
    """
    rival = _work_of(learner.rival.agent) if learner.has_rival else 0
    learning = _work_in(learner.magnet) + 220 * learner.optimiser.rows_moved
    return _work_of(learner.agent) + rival + learning + 10 * learner.history.entered


def _work_of(agent: Agent) -> int:
    features, cells = agent.features, agent.schema.fixed_cells
    playing = agent.steps * (55 + cells // 4) + 9 * agent.fuel_spent // 5 + 10 * agent.line.entered
    guessing = agent.guesses * (60 + 6 * cells + 12 * agent.schema.square_count)
    describing = 26 * features.lookups + 18 * features.list_spans + 3 * features.pieces_scanned
    return playing + guessing + describing + _work_in(agent.network)


def _work_in(network: Network) -> int:
    return 5 * network.rows_read // 2 + 200 * network.passes
