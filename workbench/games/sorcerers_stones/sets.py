"""How a player's stones pack themselves into sets (S7 to S9)."""

from workbench.rules import Array, Record

from .notation import COLOURS


class Layout(Record):
    """Row i holds each colour of set stone that the player has more than i of."""

    broken: int  # the first rows, which have no key
    sets: int  # the next rows, which have one each
    rows: int  # any after those wait for a key
    complete: int
    loose_keys: int
    set_stones: int
    stones_in_sets: int  # keys included


def lay_out(stones: Array[int] | list[int], own: int, broken: int) -> Layout:
    rows, full_rows, set_stones = 0, stones[1 if own == 0 else 0], 0
    for colour in COLOURS:
        if colour != own:
            rows, full_rows = max(rows, stones[colour]), min(full_rows, stones[colour])
            set_stones += stones[colour]
    broken = min(broken, rows)
    sets = min(stones[own], rows - broken)
    in_sets = sets + sum(min(max(stones[colour] - broken, 0), sets) for colour in COLOURS if colour != own)
    complete = min(max(full_rows - broken, 0), sets)
    return Layout(broken, sets, rows, complete, stones[own] - sets, set_stones, in_sets)
