"""Seats one after another, which can also be indexed and sliced like a list."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, overload

from workbench.rules.components import primitive


class SeatOrder(Iterator[int]):
    def __init__(self, seats: Iterator[int]) -> None:
        self._seats = seats

    def __next__(self) -> int:
        return next(self._seats)

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: Any) -> Any:
        seats = list(self._seats)
        self._seats = iter(seats)
        return seats[index]


@primitive
def sliceable(seats: Iterator[int]) -> SeatOrder:
    return SeatOrder(seats)
