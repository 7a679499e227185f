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


OTHER_COLOURS = tuple(tuple(int(colour) for colour in COLOURS if colour != own) for own in COLOURS)


def lay_out(stones: Array[int] | list[int], own: int, broken: int) -> Layout:
    first, second, third, fourth = OTHER_COLOURS[own]
    keys, counts = stones[own], (stones[first], stones[second], stones[third], stones[fourth])
    rows = max(counts)
    broken = min(broken, rows)
    sets = min(keys, rows - broken)
    in_sets = sets + sum(min(max(count - broken, 0), sets) for count in counts)
    complete = min(max(min(counts) - broken, 0), sets)
    return Layout(broken, sets, rows, complete, keys - sets, sum(counts), in_sets)
