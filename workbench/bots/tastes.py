"""The options that a bot was told to avoid or to prefer. It chooses among those of the highest rank on offer."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from workbench.engine import header, ops
from workbench.engine.kernels import Words, words
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct

AVOIDED, ORDINARY, PREFERRED = range(3)


class Bound(NamedTuple):
    """On one word of an option: its tag, and then its fields."""

    word: int
    least: int
    most: int


Pattern = tuple[Bound, ...]
Taste = tuple[int, Pattern]  # a rank, for the options that are within all the bounds


class Tastes(Struct):
    packed: Words  # for each taste: its rank, where the next one starts, and its bounds
    length: int


def new_tastes(tastes: Iterable[Taste] = ()) -> Tastes:
    packed: list[int] = []
    for rank, pattern in tastes:
        packed += [rank, len(packed) + 2 + 3 * len(pattern), *(number for bound in pattern for number in bound)]
    return Tastes(packed=words(packed), length=len(packed))


def rank_of(tastes: Tastes, machine: Machine, option: int) -> int:
    """The first taste that fits decides."""
    packed, start = tastes.packed, 0
    while start < tastes.length:
        at, end = start + 2, packed[start + 1]
        while at < end and packed[at + 1] <= ops.option_word(machine, option, packed[at]) <= packed[at + 2]:
            at += 3
        if at == end:
            return packed[start]
        start = end
    return ORDINARY


def top_rank(tastes: Tastes, machine: Machine) -> int:
    """Among the options on offer. With no tastes it is AVOIDED, which no option falls short of."""
    top = AVOIDED
    for option in range(ops.read(machine, header.COUNT) if tastes.length else 0):
        top = max(top, rank_of(tastes, machine, option))
    return top


def falls_short(tastes: Tastes, machine: Machine, option: int, rank: int) -> bool:
    return rank != AVOIDED and rank_of(tastes, machine, option) < rank
