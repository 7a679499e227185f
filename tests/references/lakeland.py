"""A beginner at Lakeland who looks one tile ahead. It counts regions by itself, so it also checks the rules' score."""

from collections import Counter

from workbench.games.lakeland.tiles import Terrain, Tile
from workbench.rules import Cell

WAYS = ((0, 1), (1, 0), (0, -1), (-1, 0))
WARDEN = 0.8  # in points: what it costs to tie one up, and pays to get one back


def beginner(view, actions, rng):
    """Lays the tile where it gains most over the best rival, counting the claim that it can then make."""
    state, seat = view.state, view.seat
    if "pass" in actions:
        gains = _claims(state.table, state.wardens, list(state.table)[-1])
        best = max(gains, key=gains.get)
        return f"claim {best.value}" if gains[best] > 0 else "pass"

    def worth(action):
        _, tile, _, cell = action.split(" ", 3)
        table = {**state.table, Cell.parse(cell): Tile.parse(tile)}
        points = standings(table, state.wardens, len(state.spare), WARDEN)
        claims = _claims(table, state.wardens, Cell.parse(cell)).values() if state.spare[seat] else ()
        return points.pop(seat) - max(points) + max([0, *claims]), rng.random()

    return max(actions, key=worth)


def region(table, start, terrain):
    """Its cells, and whether it is closed."""
    found, waiting = set(), [start]
    while waiting:
        if (cell := waiting.pop()) not in found:
            found.add(cell)
            sides = table[cell].sides if cell in table else ()
            waiting += [cell.step(*way) for way, side in zip(WAYS, sides, strict=False) if side == terrain]
    return frozenset(found & table.keys()), found <= table.keys()


def standings(table, wardens, seats, for_a_warden=0):
    """What each seat's wardens are worth, at the default points."""
    regions = {}
    for cell, warden in wardens.items():
        regions.setdefault((*region(table, cell, warden.terrain), warden.terrain), Counter())[warden.owner] += 1
    points = [0] * seats
    for (cells, is_closed, _), owners in regions.items():
        for seat, count in owners.items():
            points[seat] += len(cells) * (1 + is_closed) * (count == max(owners.values()))
            points[seat] += for_a_warden * count * is_closed
    return points


def _claims(table, wardens, cell):
    gains = {}
    for terrain in (it for it in (Terrain.FOREST, Terrain.LAKE) if it in table[cell].sides):
        cells, is_closed = region(table, cell, terrain)
        if not any(warden.terrain == terrain and at in cells for at, warden in wardens.items()):
            gains[terrain] = 2 * len(cells) if is_closed else len(cells) - WARDEN
    return gains
