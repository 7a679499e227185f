"""Gives a learned bot its memory, on machines of either speed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from workbench.bots.learned.agent import Agent
from workbench.bots.learned.beliefs import MOST_WORLDS
from workbench.bots.learned.describing import Describer
from workbench.bots.learned.features import Features
from workbench.bots.learned.history import new_history
from workbench.bots.learned.model import Goal, Model
from workbench.bots.learned.network import TOP, WIDE, Network
from workbench.bots.learned.outcomes import Aim
from workbench.bots.learned.player import Player, env
from workbench.bots.learned.schema import Schema
from workbench.bots.learned.tree import new_tree
from workbench.engine import header
from workbench.engine.blueprint import Variant
from workbench.engine.compiler.kernels import Words, numbers, words
from workbench.engine.vectors import Rows, zero_rows

PLAYER_MACHINES = 3  # besides the table
_ITEMS_A_DECISION = 1 << 17


def new_agent(
    schema: Schema, vocabulary: Words, weights: Rows, machines: Sequence[Any], halt: Words, room: int, unknown: int = 0
) -> Agent:
    """With room for so many features, and for the keys of so many that it does not know."""
    rows, options = len(weights), header.MOST_OPTIONS
    features = Features(
        vocabulary=vocabulary,
        slot_mask=len(vocabulary) - 1,
        items=words(room + options + 2),  # a group has its length even when no feature fits
        room=room,
        places=words(rows),
        unknown=words(unknown),
        unknown_room=unknown,
        seats=schema.seats,
    )
    network = Network(
        weights=weights, activations=zero_rows(TOP + 1), active=words(WIDE), products=numbers(rows), stamps=words(rows)
    )
    return Agent(
        schema=schema,
        features=features,
        network=network,
        guess=machines[0],
        trial=machines[1],
        preferences=numbers(options),
        chances=numbers(options),
        digests=words(options),
        halt=halt,
    )


def new_aim(goal: Goal, seats: int) -> Aim:
    return Aim(**asdict(goal), scores=numbers(seats))


def new_player(
    variant: Variant, model: Model, simulations: int, avoided: Sequence[int], machines: Sequence[Any], halt: Words
) -> Player:
    """The first of the machines is the table."""
    schema, seats = Describer(variant, model.survey).schema, variant.seats
    return Player(
        agent=new_agent(schema, model.vocabulary, model.weights, machines[2:], halt, _ITEMS_A_DECISION),
        aim=new_aim(model.goal, seats),
        tree=new_tree(simulations, seats),
        table=machines[0],
        history=new_history(schema),
        world=machines[1],
        line=new_history(schema),
        avoided=words(avoided),
        avoided_count=len(avoided),
        simulations=simulations,
        sharpness=env("SHARP", 2),
        plays_for_score=variant.blueprint.plays_for_score,
        outcome=numbers(2 * seats),
        worlds=words(MOST_WORLDS),
        beliefs=numbers(MOST_WORLDS),
        values=numbers(header.MOST_OPTIONS),
        trials=words(header.MOST_OPTIONS),
        win_chances=numbers(seats),
    )
