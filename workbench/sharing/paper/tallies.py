"""The numbers that the rules keep in their fields, followed through sample play."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from workbench.engine.components import Cells, Component, Form, is_seat
from workbench.engine.kinds import CollectionKind
from workbench.sharing.paper.sampling import Sample

Series = Sequence[Sequence[int]]  # by game, and by moment of its play
_AGREEMENT = 0.8  # two things that happen in one step can hide each other


@dataclass(frozen=True, eq=False)
class Tally:
    """A field that is a whole number, or one of those in an array or a dict."""

    part: Component
    key: Any  # its index or its key; None for a lone number
    at: int | None  # its cell; a dict's have none
    series: Series

    def read(self, cells: Cells) -> int:
        return cells[self.at] if self.at is not None else int(self.part.read(cells, None).get(self.key, 0))

    @property
    def span(self) -> tuple[int, int]:
        return min(map(min, self.series)), max(map(max, self.series))


def tallies_of(sample: Sample) -> list[Tally]:
    parts = (part for part in sample.description.root.walk() if not (part.under_way or part.declaration.derived))
    return [tally for part in parts if not is_seat(part.kind) for tally in _tallies_in(part, sample)]


def _tallies_in(part: Component, sample: Sample) -> Iterator[Tally]:
    if part.kind is None or part.is_per_seat:  # each seat's is a component of its own
        return
    if isinstance(part.kind, CollectionKind) and part.kind.container is dict and part.form is Form.VALUE:
        held: list[list[Mapping[Any, Any]]] = [[part.read(it.cells, None) for it in play] for play in sample.plays]
        items = {key: value for play in held for each in play for key, value in each.items()}
        for key in (key for key, value in items.items() if type(value) is int):
            yield Tally(part, key, None, [[each.get(key, 0) for each in play] for play in held])
    elif part.form in (Form.VALUE, Form.ARRAY) and part.type is int:
        for key, each in enumerate(part.parts) if part.form is Form.ARRAY else [(None, part)]:
            yield Tally(part, key, each.at, [[moment.cells[each.at] for moment in play] for play in sample.plays])


def rises(series: Series, sign: int = 1) -> dict[tuple[int, int], int]:
    """By game and step. With a sign of -1 they are the falls."""
    steps = ((game, step, pair) for game, values in enumerate(series) for step, pair in enumerate(pairwise(values), 1))
    return {(game, step): sign * (new - old) for game, step, (old, new) in steps if sign * (new - old) > 0}


def go_together(one: Mapping[tuple[int, int], int], other: Mapping[tuple[int, int], int]) -> bool:
    return bool(one) and len(one.items() & other.items()) >= _AGREEMENT * max(len(one), len(other))
