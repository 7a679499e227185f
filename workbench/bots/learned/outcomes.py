"""What a learned bot plays for: a blend of its share of the win and its points."""

from __future__ import annotations

from workbench.bots.learned.agent import Agent, score_of
from workbench.bots.learned.network import POINTS, WIN
from workbench.bots.payoffs import win_share
from workbench.engine.kernels import Numbers
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct

_FARTHEST = 1e6  # standard deviations, which keeps single precision finite


class Aim(Struct):
    """Points are the score or the lead over the others' average, less `centre` and in units of `spread`."""

    is_lead: int = 0
    centre: float = 0.0
    spread: float = 1.0
    win_weight: float = 1.0
    points_weight: float = 0.0
    scores: Numbers  # of the latest game: for each seat, the score or the lead


def final_values(agent: Agent, aim: Aim, machine: Machine, values: Numbers) -> None:
    """The WIN and the POINTS of each seat, in a game that is over or has been stopped."""
    seats, whole = agent.schema.seats, 0.0
    for seat in range(seats):
        aim.scores[seat] = score_of(agent, machine, seat)
        whole += aim.scores[seat]
    for seat in range(seats):
        if aim.is_lead:
            aim.scores[seat] -= whole / seats
        values[2 * seat + WIN] = win_share(machine, seat, agent.schema.can_defeat, agent.schema.has_teams)
        values[2 * seat + POINTS] = max(-_FARTHEST, min(_FARTHEST, (aim.scores[seat] - aim.centre) / aim.spread))


def utility(aim: Aim, values: Numbers, at: int) -> float:
    return aim.win_weight * values[at + WIN] + aim.points_weight * values[at + POINTS]


def standing(agent: Agent, aim: Aim, place: int) -> float:
    """For one of the network's outputs: the points that the seat has already, so that only the rest must be learned."""
    seats, whole = agent.schema.seats, 0.0
    if place & 1 == WIN or not agent.schema.score_scale:
        return 0.0
    for seat in range(seats if aim.is_lead else 0):
        whole += agent.scores[seat]
    points = agent.scores[(agent.features.viewer + (place >> 1)) % seats] - whole / seats
    return max(-_FARTHEST, min(_FARTHEST, (points - aim.centre) / aim.spread))
