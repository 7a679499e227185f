"""A logical beginner at Missions."""

from itertools import combinations
from math import prod

from workbench.games.missions.rules import SPIES, Side


def beginner(view, actions, rng):
    """When loyal, it backs the teams that the results make safest. As a spy, it gets one spy on and sabotages."""
    state, seat = view.state, view.seat
    seats = range(len(state.agents))
    if "help" in actions:
        spies = [it for it in seats if state.proposed[it] and state.agents[it].card[0] == Side.SPY]
        return "sabotage" if spies and spies[0] == seat else "help"
    spies = {it for it in seats if state.agents[it].card[0] == Side.SPY}
    teams = list(combinations(seats, view.params.sizes[state.mission]))
    safety = _safety(state, seat, teams)
    if "approve" in actions:
        team = tuple(it for it in seats if state.proposed[it])
        is_good = spies & set(team) if spies else safety[team] >= 0.7 * max(safety.values())
        return "approve" if is_good else "reject"
    own = [team for team in teams if seat in team]
    team = max(own, key=lambda team: (len(spies & set(team)) == 1, safety[team], rng.random()))
    return f"send {', '.join(map(str, team))}"


def _safety(state, seat, teams):
    """For each team, how likely it is to hold no spy, if this seat is loyal."""
    others = [it for it in range(len(state.agents)) if it != seat]

    def likelihood(spies, mission):
        aboard, sabotages = sum(state.agents[spy].went[mission] for spy in spies), state.sabotages[mission]
        return 0 if aboard < sabotages else 0.3 if aboard and not sabotages else 1

    rings = combinations(others, SPIES[len(state.agents)])
    weights = {ring: prod(likelihood(ring, mission) for mission in range(state.mission)) for ring in rings}
    return {team: sum(weight for ring, weight in weights.items() if not {*ring} & {*team}) for team in teams}
