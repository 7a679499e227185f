"""Fields that are Python's own lists, dicts and sets.

Within a turn each is a real object, so it behaves as in Python. It is written to the cells whenever play stops, and
read from them afresh in the next turn. compiler/stored.py does the same with the lists of its heap.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from typing import Any

from workbench.engine.kinds import CollectionKind, Kind, TupleKind
from workbench.engine.swaps import Swaps
from workbench.errors import RulesError

SHARED = "one {} is kept in two places as the turn ends, and a position cannot hold that. Give each its own `.copy()`"


class LiveCollections:
    def __init__(self, cells: array[int]) -> None:
        self._cells = cells
        self.swaps = Swaps()
        self._live: dict[int, tuple[CollectionKind, str, Any]] = {}  # by cell
        self._saved: dict[int, array[int]] = {}

    def get(self, at: int, kind: CollectionKind, name: str) -> Any:
        if at not in self._live:
            self._live[at] = kind, name, kind.decode(self._cells, at)
        return self._live[at][2]

    def set(self, at: int, kind: CollectionKind, name: str, value: Any) -> None:
        if type(value) is not kind.container:
            raise TypeError(f"{name}: {kind.mismatch(value)}")
        self._live[at] = kind, name, value

    def save(self) -> None:
        self._saved = {}
        for at, (kind, name, value) in self._live.items():
            try:
                self._cells[at : at + kind.width] = self._saved[at] = array("q", kind.encode(value))
            except (TypeError, OverflowError) as error:
                raise RulesError(f"The field `{name}` cannot be kept: {error}.") from None

    def drop_overwritten(self) -> None:
        """Whoever has written to the cells since they were saved, such as a resampling, has the last word."""
        for at, words in self._saved.items():
            if self._cells[at : at + len(words)] != words:
                self._live.pop(at, None)
        self._saved = {}

    def end_turn(self) -> None:
        self.save()
        seen: set[int] = set()
        for kind, name, value in self._live.values():
            for each in _changeable(kind, value):
                if id(each) in seen:
                    raise RulesError(f"In the field `{name}`, {SHARED.format(type(each).__name__)}.")
                seen.add(id(each))
        self.clear()

    def clear(self) -> None:
        self._live, self._saved = {}, {}

    def forget(self, start: int, end: int, following: int = 0) -> None:
        """Of the cells from `start` to `end`. So many of the following cells have moved down into their place."""
        kept = ((at, entry) for at, entry in self._live.items() if not start <= at < end)
        self._live = {at - (end - start) * (end <= at < end + following): entry for at, entry in kept}


def _changeable(kind: Kind, value: Any) -> Iterator[Any]:
    if isinstance(kind, CollectionKind):
        if kind.is_changeable:
            yield value
        for item in kind.items_of(value) if kind.is_nested else ():
            yield from _changeable(kind.item, item)
    elif isinstance(kind, TupleKind):
        for inner, part in zip(kind.items, value, strict=True):
            yield from _changeable(inner, part)
