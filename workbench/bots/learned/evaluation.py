"""Turns a position into features, as the seat to choose sees it, and runs the network on them."""

from __future__ import annotations

from workbench.bots.learned.agent import Agent, add_points, next_seed, redeal, score_of
from workbench.bots.learned.features import OF_STATE, ONE, add, close_group, open_group, whose
from workbench.bots.learned.history import History, add_history
from workbench.bots.learned.network import forward
from workbench.bots.learned.observation import add_state
from workbench.bots.payoffs import are_partners
from workbench.engine import header, ops
from workbench.engine.ops import Machine
from workbench.rules.chance import mix

_SCORE, _LEAD, _TEAM, _PARTNER = 21 << 40, 22 << 40, 25 << 40, 26 << 40


def evaluate_position(agent: Agent, machine: Machine, history: History) -> int:
    """The state alone. Returns where its group ends."""
    features, at = agent.features, agent.features.count
    features.viewer = ops.read(machine, header.PLAYER)
    redeal(agent, agent.guess, machine, features.viewer, next_seed(agent))
    open_group(features, OF_STATE)
    add_state(features, agent.schema, agent.guess)
    add_history(features, history, agent.schema, ops.read(machine, header.TURN))
    if agent.schema.has_teams:
        _add_teams(agent)
    if agent.schema.score_scale:
        _add_scores(agent)
    close_group(features)
    return forward(agent.network, features.items, at, features.viewer)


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
