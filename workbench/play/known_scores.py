"""Which scores a seat may be shown: those that the rules work out without reading anything hidden from it."""

from __future__ import annotations

from array import array
from typing import Any

from workbench.engine.hiding import unseen_slots
from workbench.engine.interpreter import Interpreter
from workbench.play.match import Match

Standing = tuple[float, dict[str, float]]  # a total, and its named parts


class _Secret(BaseException):
    """Stops the scoring at its first look at a hidden cell."""


class _Curtained(array):  # type: ignore[type-arg]  # array takes no subscript before Python 3.12
    hidden: frozenset[int] = frozenset()

    def __getitem__(self, index: Any) -> Any:
        read = range(*index.indices(len(self))) if isinstance(index, slice) else (index,)
        if not self.hidden.isdisjoint(read):
            raise _Secret
        return super().__getitem__(index)


def known_scores(match: Match, seat: int | None) -> list[Standing | None]:
    """Each seat's standing, or None where `seat` could not work it out. The end of the game shows all."""
    blueprint, seats = match.variant.blueprint, range(match.variant.seats)
    if seat is None or match.over:
        return [_standing(match.machine, scorer) for scorer in seats]
    cells = _Curtained(match.machine.cells.typecode, match.machine.cells)
    unseen = [(slot, pool.width) for pool in blueprint.pools for slot in unseen_slots(cells, pool, seat)]
    cells.hidden = frozenset(slot + word for slot, width in unseen for word in range(width))
    machine = Interpreter(match.variant, cells)
    known: list[Standing | None] = []
    for scorer in seats:
        machine.forget_cached()  # a cached score would be read without a look at the cards behind it
        try:
            known.append(_standing(machine, scorer))
        except _Secret:
            known.append(None)
    return known


def _standing(machine: Interpreter, seat: int) -> Standing:
    total, parts = machine.score(seat)
    return total, dict(zip(machine.blueprint.score_parts, parts, strict=True))
