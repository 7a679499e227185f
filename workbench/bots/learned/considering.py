"""Turns the decision in hand into features, and those into a preference for each option."""

from __future__ import annotations

from workbench.bots.learned.afterstates import add_afterstate, value_afterstates
from workbench.bots.learned.agent import Agent
from workbench.bots.learned.evaluation import evaluate_position
from workbench.bots.learned.features import OF_OPTION, close_group, digest_of, open_group
from workbench.bots.learned.gambles import add_odds, add_tips, weigh_gambles
from workbench.bots.learned.history import History, read_option
from workbench.bots.learned.network import prefer
from workbench.bots.learned.options import add_option, add_outcome, try_out
from workbench.bots.learned.questions import add_question, is_yes_or_no
from workbench.bots.learned.schema import Record
from workbench.bots.learned.sequels import add_sequel, comes_round
from workbench.engine import header, ops
from workbench.engine.ops import Machine

MOST_TRIED = 100  # options in a decision. With more, they go by their names alone


def consider(agent: Agent, machine: Machine, history: History) -> None:
    """Adds a group of features for the state and one for each option, and runs the network on them.

    They are read from a guess at the game, so nothing that the seat cannot see can reach them.
    """
    features, count = agent.features, ops.read(machine, header.COUNT)
    may_try = count <= MOST_TRIED and not ops.read(machine, header.SEALED)
    is_rare = may_try and read_option(history, agent.schema, machine, 0).has_afterstates != 0
    are_valued = is_rare and value_afterstates(agent, machine, history)
    at = evaluate_position(agent, machine, history)
    ops.set_flag(agent.guess, header.STOP_AT_TURN_END, 1)
    ops.set_flag(agent.guess, header.STOP_UNLESS_SEAT, features.viewer + 1)
    if may_try and agent.schema.has_gambles:
        weigh_gambles(agent, history)
    is_question = is_yes_or_no(history, agent.schema, agent.guess)
    for option in range(count):
        open_group(features, OF_OPTION)
        record = add_option(agent, history, agent.guess, option, may_try)
        if is_question:
            answer = record.name ^ digest_of(history.fields, 0, record.width)
            add_question(features, history, agent.schema, agent.guess, answer)
        if may_try and (record.is_tried or record.has_sequel):
            _try_option(agent, history, record, option)
        elif may_try and record.is_gamble:
            add_odds(agent, record.name, option)
        if are_valued:
            add_afterstate(agent, record.name, option)
        close_group(features)
    prefer(agent.network, features.items, at, count, agent.preferences)


def _try_option(agent: Agent, history: History, record: Record, option: int) -> None:
    features = agent.features
    ops.set_flag(agent.guess, header.STOP_UNLESS_SEAT, 0 if record.has_sequel else features.viewer + 1)
    try_out(agent, agent.guess, agent.trial, option)
    features.digest = 0
    if record.is_tried:
        add_outcome(agent, history, record, agent.guess, agent.trial, option, agent.scores)
    if agent.schema.has_gambles:
        add_tips(agent, history, option)
    agent.digests[option], features.digest = features.digest, 0
    if record.has_sequel and comes_round(agent, record):
        add_sequel(agent, history)
    agent.sequel_digests[option] = features.digest
