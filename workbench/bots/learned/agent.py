"""A network at a table, with spare machines on which it guesses at the game and tries options."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from workbench.bots.learned.features import (
    ONE,
    QUEUE,
    Features,
    add_number,
)
from workbench.bots.learned.history import History, new_history
from workbench.bots.learned.network import Network, new_network
from workbench.bots.learned.schema import Schema
from workbench.bots.payoffs import points
from workbench.engine import header, ops
from workbench.engine.kernels import Numbers, Words, numbers, untouched_words, words
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct
from workbench.engine.vectors import Rows
from workbench.rules.chance import advance, below, mix

_ITEMS = 1 << 22  # features, in a decision or a round of training
_LARGEST = 1e15  # score. An infinite one counts as this, and one that is no number as 0


class Agent(Struct):
    schema: Schema
    features: Features
    network: Network
    guess: Machine
    trial: Machine
    sequel: Machine
    line: History  # of the trial, while afterstates are valued
    edges: Numbers  # and by how much each option's WIN and POINTS then beat the average
    preferences: Numbers  # for each option of the decision in hand
    chances: Numbers
    digests: Words  # of each option's effects
    sequel_digests: Words  # and of what could follow it
    halt: Words
    rng: int = 0
    scores: Numbers  # of each seat, in the guess
    later_scores: Numbers  # and before a sequel
    gains: Words  # for each gamble: in how many guesses it scored
    stakes: Words  # and the `seen` word of the card that it turns up
    scoring_places: int = 0  # a bit for each card that would score for the seat `tipped`
    tipped: int = 0
    card_standing: int = 0  # in the latest option
    steps: int = 0
    fuel_spent: int = 0
    guesses: int = 0


def new_agent(
    schema: Schema, vocabulary: Words, weights: Rows, machines: Sequence[Any], halt: Words, unknown: int = 0
) -> Agent:
    """With room for the keys of so many features that it does not know."""
    rows, options = len(weights), header.MOST_OPTIONS
    features = Features(
        vocabulary=vocabulary,
        slot_mask=len(vocabulary) - 1,
        items=untouched_words(_ITEMS + 2 * (options + 2)),  # a group has its length even when no feature fits
        room=_ITEMS,
        places=words(rows),
        queue=words(2 * QUEUE),
        unknown=words(unknown),
        unknown_room=unknown,
        seats=schema.seats,
    )
    return Agent(
        schema=schema,
        features=features,
        network=new_network(weights),
        guess=machines[0],
        trial=machines[1],
        sequel=machines[2],
        line=new_history(schema),
        edges=numbers(2 * options),
        preferences=numbers(options),
        chances=numbers(options),
        digests=words(options),
        sequel_digests=words(options),
        later_scores=numbers(schema.seats),
        gains=words(options),
        stakes=words(options),
        halt=halt,
        scores=numbers(schema.seats),
    )


def next_seed(agent: Agent) -> int:
    agent.rng = advance(agent.rng)
    return mix(agent.rng)


def draw(agent: Agent, count: int) -> int:
    agent.rng = advance(agent.rng)
    return below(agent.rng, count)


def uniform(agent: Agent) -> float:
    return draw(agent, 1 << 40) / (1 << 40)


def sample(agent: Agent, chances: Numbers, count: int) -> int:
    """One of so many, in proportion to their chances, which need not add up to 1."""
    whole, chosen = 0.0, 0
    for option in range(count):
        whole += chances[option]
    left = uniform(agent) * whole
    for option in range(count):
        if chances[option] > 0 and left >= 0:
            chosen, left = option, left - chances[option]
    return chosen


def count_fuel(agent: Agent, machine: Machine) -> None:
    """Weeding equal options out of a long list burns none, but takes time."""
    options = ops.read(machine, header.COUNT)
    agent.fuel_spent += agent.schema.fuel - ops.fuel_left(machine) + (options * options // 10 if options > 100 else 0)


def redeal(agent: Agent, guess: Machine, machine: Machine, seat: int, seed: int) -> None:
    ops.copy(guess, machine)
    ops.resample(guess, seat, seed)
    count_fuel(agent, guess)
    agent.guesses += 1


def score_of(agent: Agent, machine: Machine, seat: int) -> float:
    score = points(machine, seat, agent.schema.has_teams)
    count_fuel(agent, machine)
    return max(-_LARGEST, min(_LARGEST, score)) if score == score else 0.0


def score_after(agent: Agent, option: int, seat: int) -> float:
    """Plays on from the trial, in the sequel, within the turn."""
    ops.copy(agent.sequel, agent.trial)
    ops.set_flag(agent.sequel, header.STOP_AT_TURN_END, 1)
    ops.apply(agent.sequel, option)
    count_fuel(agent, agent.sequel)
    agent.steps += 1
    return score_of(agent, agent.sequel, seat)


def add_points(agent: Agent, name: int, score: float, scale: float) -> None:
    steps = max(-_LARGEST, min(_LARGEST, score / agent.schema.score_step))
    add_number(agent.features, name, int(steps), scale / agent.schema.score_step, ONE)
