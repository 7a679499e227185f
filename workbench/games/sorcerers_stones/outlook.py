"""How well a seat stands, for the bots: points so far, what the stones should still earn, and the action under way.

Every term follows the point parameters. The weights were tuned by letting greedy bots with different ones play.
"""

from .notation import RING, Tile
from .sets import lay_out
from .state import StonesState

# Stones are stolen so often that a scoring still to come counts for little.
KEPT, BONUS_A_STONE, BONUS_KEPT, BROKEN_LOSS = 0.2, 0.08, 0.4, 0.8
# Without this pull towards the miracle tiles, where a player does nothing else, bots play no better and far longer.
HASTE = 2.4
# In stones that lie in a set.
WAITING, LOOSE_KEY, SPENT, OWN_SUPPLY, ACTING_EARLY = 0.25, 0.05, 1.4, 0.6, 0.1


def lead(state: StonesState, seat: int) -> float:
    """Over a rival halfway between the best and the average one."""
    params, to_come = state.params, state.params.rounds - state.scorings
    stone = params.stone_points * KEPT * (to_come + 1) + params.set_bonus * BONUS_A_STONE if to_come else 0.0
    gain, loss = _under_way(state, seat) if state.acting == seat and state.moved[seat] else (0.0, 0.0)
    if state.played[seat] and not state.moved[seat]:
        gain = _card_promise(state, seat)
    own, best, total = 0.0, 0.0, 0.0
    for other in range(state.seats):
        worth = _worth(state, other, stone) - (loss * stone if other == state.target else 0.0)
        if other == seat:
            own = worth
        else:
            best, total = max(best, worth), total + worth
    haste = HASTE * state.scorings * (params.stone_points or params.set_bonus * BONUS_A_STONE)
    return own + gain * stone - (best + total / (state.seats - 1)) / 2 + haste


def _worth(state: StonesState, seat: int, stone: float) -> float:
    now = state.layouts[seat]
    rebuilt = lay_out(state.stones[seat], seat, 0) if now.broken else now
    waiting = rebuilt.set_stones + rebuilt.sets - rebuilt.stones_in_sets
    stones = rebuilt.stones_in_sets + WAITING * waiting + LOOSE_KEY * min(rebuilt.loose_keys, 3)
    idle = (rebuilt.stones_in_sets - now.stones_in_sets) * state.params.stone_points
    return (
        state.scores[seat]
        + stone * stones
        + BONUS_KEPT * rebuilt.complete * state.params.set_bonus
        - BROKEN_LOSS * idle
    )


def _under_way(state: StonesState, seat: int) -> tuple[float, float]:
    """The stones that the rest of the tile's action should win for the seat, and cost its target."""
    tile, target, budget = state.ring[state.pawns[seat]], state.target, state.budget
    if target is None:
        if tile in (Tile.ALCHEMY, Tile.CURSE):
            return _harm(state, tile), 0.0
        return budget * (OWN_SUPPLY if tile == seat else SPENT), 0.0
    exposed = state.layouts[target].set_stones
    if tile == Tile.CURSE:
        return 0.0, 0.7 * min(exposed, 2)
    if tile == Tile.ALCHEMY and budget == 0:
        return 0.0, 0.15 * min(exposed, 3)
    gifts = state.set_aside.count(True) - state.set_aside[target]  # a partner's own colour is of little use to them
    return budget * SPENT, float(min(budget, exposed) - gifts)


def _harm(state: StonesState, tile: Tile) -> float:
    """What alchemy or a curse is worth in stones. Both hurt one rival, which counts for more among few."""
    return (0.7 if tile == Tile.CURSE else 0.0) + 1.7 / (state.seats - 1)


def _card_promise(state: StonesState, seat: int) -> float:
    """The best tile that the seat's card can reach, in stones."""
    card, best = state.played[seat], 0.0
    for steps in state.steps_for(card):
        tile = state.ring[(state.pawns[seat] + steps) % RING]
        if tile == Tile.MIRACLE:
            best = max(best, 1.0 + 0.3 * _income_lead(state, seat))
        elif tile in (Tile.ALCHEMY, Tile.CURSE):
            best = max(best, _harm(state, tile))
        else:
            best = max(best, state.value_of(tile) * (OWN_SUPPLY if tile == seat else SPENT))
    return best + ACTING_EARLY * card


def _income_lead(state: StonesState, seat: int) -> float:
    own = state.layouts[seat].stones_in_sets
    return own - (sum(layout.stones_in_sets for layout in state.layouts) - own) / (state.seats - 1)
