"""What a game is worth to a seat. With teams, that is what it is worth to the seat's team."""

from __future__ import annotations

from workbench.engine import header, ops
from workbench.engine.ops import Machine


def are_partners(machine: Machine, seat: int, other: int, has_teams: bool) -> bool:
    return seat == other or (has_teams and ops.partners(machine, seat) >> other & 1 != 0)


def count_sides(machine: Machine, seats: int, has_teams: bool) -> int:
    """How many teams and lone players there are among these seats, which are given as bits."""
    sides = 0
    for seat in range(ops.read(machine, header.SEATS)):
        if seats >> seat & 1:
            sides += 1
            seats &= ~ops.partners(machine, seat) if has_teams else -1
    return sides


def team_size(machine: Machine, seat: int, has_teams: bool) -> int:
    return count_sides(machine, ops.partners(machine, seat), False) if has_teams else 1


def points(machine: Machine, seat: int, has_teams: bool) -> float:
    return ops.team_score(machine, seat) if has_teams else ops.score(machine, seat)


def win_share(machine: Machine, seat: int, can_defeat: bool, has_teams: bool) -> float:
    """Of a finished game. Where the game can beat everyone, a win for all is no mere draw."""
    winners = ops.read(machine, header.WINNERS)
    if not winners >> seat & 1:
        return 0.0
    sharers = count_sides(machine, winners, has_teams)
    return 1.0 if can_defeat and sharers == ops.read(machine, header.SEATS) else 1.0 / sharers
