"""The scores, teams and roles that a seat may be shown: those that the rules work out from what it sees."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import Any, TypeVar

from workbench.engine import header
from workbench.engine.blueprint import Variant
from workbench.engine.hiding import unseen_slots
from workbench.engine.interpreter import Interpreter

T = TypeVar("T")
Standing = tuple[float, dict[str, float]]  # a total, and its named parts


class _Secret(BaseException):
    """Stops the rules at its first look at a hidden cell."""


class _Curtained(array):  # type: ignore[type-arg]  # array takes no subscript before Python 3.12
    hidden: frozenset[int] = frozenset()

    def __getitem__(self, index: Any) -> Any:
        read = range(*index.indices(len(self))) if isinstance(index, slice) else (index,)
        if not self.hidden.isdisjoint(read):
            raise _Secret
        return super().__getitem__(index)


def known(
    variant: Variant, state: array[int], seat: int | None, question: Callable[[Interpreter, int], T]
) -> list[T | None]:
    """The answer for each seat, or None where `seat` could not work it out. The end of the game shows all."""
    cells, sees_all = _Curtained(state.typecode, state), seat is None or state[header.OVER]
    if seat is not None and not sees_all:
        unseen = [(slot, pool.width) for pool in variant.blueprint.pools for slot in unseen_slots(cells, pool, seat)]
        cells.hidden = frozenset(slot + word for slot, width in unseen for word in range(width))
    machine = Interpreter(variant, cells)
    answers: list[T | None] = []
    for subject in range(variant.seats):
        if not sees_all:
            machine.forget_cached()  # a cached answer would be read without a look at the cards behind it
        try:
            answers.append(question(machine, subject))
        except _Secret:
            answers.append(None)
    return answers


def known_scores(machine: Interpreter, seat: int | None) -> list[Standing | None]:
    return known(machine.variant, machine.cells, seat, _standing)


def _standing(machine: Interpreter, seat: int) -> Standing:
    total, parts = machine.score(seat)
    return total, dict(zip(machine.blueprint.score_parts, parts, strict=True))
