"""Turns the decision in hand into features, and those into a preference for each option."""

from __future__ import annotations

from workbench.bots.learned.agent import Agent, add_points, next_seed, redeal, score_of
from workbench.bots.learned.features import OF_OPTION, OF_STATE, ONE, add, close_group, open_group, whose
from workbench.bots.learned.gambles import add_odds, add_tips, weigh_gambles
from workbench.bots.learned.history import History, add_history
from workbench.bots.learned.network import forward, prefer
from workbench.bots.learned.observation import add_state
from workbench.bots.learned.options import add_option, add_outcome, try_out
from workbench.bots.learned.schema import Record
from workbench.bots.learned.sequels import add_sequel, comes_round
from workbench.bots.payoffs import are_partners
from workbench.engine import header, ops
from workbench.engine.ops import Machine
from workbench.rules.chance import mix

MOST_TRIED = 100  # options in a decision. With more, they go by their names alone
_SCORE, _LEAD, _TEAM, _PARTNER = 21 << 40, 22 << 40, 25 << 40, 26 << 40


def consider(agent: Agent, machine: Machine, history: History) -> None:
    """Adds a group of features for the state and one for each option, and runs the network on them.

    They are read from a guess at the game, so nothing that the seat cannot see can reach them.
    """
    features, at = agent.features, agent.features.count
    features.viewer, count = ops.read(machine, header.PLAYER), ops.read(machine, header.COUNT)
    redeal(agent, agent.guess, machine, features.viewer, next_seed(agent))
    open_group(features, OF_STATE)
    add_state(features, agent.schema, agent.guess)
    add_history(features, history, agent.schema, ops.read(machine, header.TURN))
    if agent.schema.has_teams:
        _add_teams(agent)
    if agent.schema.score_scale:
        _add_scores(agent)
    close_group(features)
    at = forward(agent.network, features.items, at, features.viewer)
    may_try = count <= MOST_TRIED and not ops.read(machine, header.SEALED)
    ops.set_flag(agent.guess, header.STOP_AT_TURN_END, 1)
    ops.set_flag(agent.guess, header.STOP_UNLESS_SEAT, features.viewer + 1)
    if may_try and agent.schema.has_gambles:
        weigh_gambles(agent, history)
    for option in range(count):
        open_group(features, OF_OPTION)
        record = add_option(agent, history, agent.guess, option, may_try)
        if may_try and (record.is_tried or record.has_sequel):
            _try_option(agent, history, record, option)
        elif may_try and record.is_gamble:
            add_odds(agent, record.name, option)
        close_group(features)
    prefer(agent.network, features.items, at, count, agent.preferences)


def _add_teams(agent: Agent) -> None:
    features = agent.features
    add(features, mix(_TEAM + ops.team(agent.guess, features.viewer)), ONE)
    partners = ops.partners(agent.guess, features.viewer)
    for seat in range(agent.schema.seats):
        if partners >> seat & 1 and seat != features.viewer:
            add(features, whose(features, _PARTNER, seat), ONE)


def _add_scores(agent: Agent) -> None:
    features, schema, own, best = agent.features, agent.schema, 0.0, -1e18
    for seat in range(schema.seats):
        score = agent.scores[seat] = score_of(agent, agent.guess, seat)
        add_points(agent, whose(features, _SCORE, seat), score, schema.score_scale)
        if seat == features.viewer:
            own = score
        elif not are_partners(agent.guess, features.viewer, seat, schema.has_teams):
            best = max(best, score)
    if best > -1e18:
        add_points(agent, _LEAD, own - best, schema.score_scale)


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
