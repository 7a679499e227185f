"""A sensible beginner at Island traders."""

from collections import Counter

from workbench.games.island_traders.pieces import ROAD_COST, TOWN_COST, VILLAGE, VILLAGE_COST, Building, Good
from workbench.rules.hex_boards import cells_at, edges_at


def beginner(view, actions, rng):
    """Settles on the likeliest numbers, builds roads towards the best free corner, and trades for what it lacks."""
    state, seat = view.state, view.seat
    goods = Counter(dict(zip(Good, state.goods[seat], strict=True)))
    owned = [corner for corner, building in state.buildings.items() if building and building.owner == seat]
    gathered = {land.good for corner in owned for land in _lands(state, corner)}
    sites = {
        corner: _yield(state, corner) + len({land.good for land in _lands(state, corner)} - gathered)
        for corner in state.buildings
        if not any(state.buildings.get(end) for edge in edges_at(corner) for end in (edge.start, edge.end))
    }
    ends = {end for edge, owner in state.roads.items() if owner == seat for end in (edge.start, edge.end)}
    villages = [corner for corner in owned if state.buildings[corner] == Building(seat, VILLAGE)]
    has_roads_left = list(state.roads.values()).count(seat) < 12
    plans = [TOWN_COST] * bool(villages)
    plans += [VILLAGE_COST] if ends & sites.keys() else [ROAD_COST] * (has_roads_left and bool(sites))
    plan = Counter(min(plans, key=lambda cost: (Counter(cost) - goods).total(), default=ROAD_COST))
    lacking, spare = plan - goods, goods - plan
    if "accept" in actions:
        is_leading = state.built[state.player] >= view.params.goal - 2
        return "accept" if lacking[state.offer.give] and spare[state.offer.take] and not is_leading else "decline"
    wishes = [f"town {corner}" for corner in sorted(villages, key=lambda corner: -_yield(state, corner))]
    wishes += [f"village {corner}" for corner in sorted(sites, key=lambda corner: -sites[corner])]
    if any(action.startswith("road") for action in actions) and ("end turn" not in actions or not ends & sites.keys()):
        roads = [edge for edge in state.roads if f"road {edge}" in actions]
        wishes += [f"road {max(roads, key=lambda edge: _promise(state, edge, sites))}"]
    for take, _ in lacking.most_common():
        wishes += [f"offer {give.value} for {take.value}" for give, _ in spare.most_common()]
        wishes += [f"exchange {give.value} for {take.value}" for give in spare if spare[give] >= view.params.rate]
    return next((wish for wish in wishes if wish in actions), actions[0])


def _lands(state, corner):
    return [state.land[cell] for cell in cells_at(corner) if cell in state.land]


def _yield(state, corner):
    return sum(6 - abs(7 - land.number) for land in _lands(state, corner))


def _promise(state, edge, sites):
    """The best site at the road's ends, or at half its worth one road farther."""
    ends = edge.start, edge.end
    onward = [it for end in ends for it in edges_at(end) if state.roads.get(it, 0) is None]
    farther = (sites.get(end, 0) / 2 for it in onward for end in (it.start, it.end))
    return max(*(sites.get(end, 0) for end in ends), *farther)
