"""The order in which Python goes through a set that has only ever been added to.

It follows from the members' hashes and the order in which they came, by way of the table that CPython keeps them in.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from workbench.engine.compiler.prelude.intrinsics import check_order_is_known, python_hash, seen_as, shared

_FIRST_SIZE, _NEARBY, _LARGE, _FREE = 8, 9, 50_000, -1


def members_in_order(members: Any) -> Any:
    check_order_is_known(members)
    row = seen_as(members, "list")
    return _members(row, len(row), _table([python_hash(member) for member in row]))


def _members(row: Any, size: int, table: list[int]) -> Iterator[Any]:
    for place in table:
        assert len(row) == size, "the set changed during a loop over it"
        if place != _FREE:
            yield row[place]
    assert len(row) == size, "the set changed during a loop over it"


@shared
def _table(hashes: list[int]) -> list[int]:
    """Each slot holds a place among the hashes."""
    table = [_FREE] * _FIRST_SIZE
    for place, hashed in enumerate(hashes):
        table[_free_slot(table, hashed)], count = place, place + 1
        if 5 * count >= 3 * (len(table) - 1):
            smaller, table = table, [_FREE] * (1 << (count * (2 if count > _LARGE else 4)).bit_length())
            for moved in smaller:
                if moved != _FREE:
                    table[_free_slot(table, hashes[moved])] = moved
    return table


@shared
def _free_slot(table: list[int], hashed: int) -> int:
    mask = len(table) - 1
    start, rest = hashed & mask, hashed >> 5 & (1 << 59) - 1
    while True:
        for slot in range(start, start + 1 + _NEARBY * (start + _NEARBY <= mask)):
            if table[slot] == _FREE:
                return slot
        start, rest = 5 * start + 1 + (rest & mask) & mask, rest >> 5
