"""Lists, tuples and ranges. Their length, indexing and iteration are in the translator's sequences.py."""

from __future__ import annotations

import operator
import sys
from typing import Any

from workbench.engine.compiler.prelude.intrinsics import (
    changes,
    check_sortable,
    fill,
    push,
    resize,
    same,
    seen_as,
    shared,
)

_RUN = 16  # items that are sorted by insertion, before runs are merged
_ANY_FLAG = sys.version_info >= (3, 12)  # before, `reverse=` had to be a whole number


def listed(items: Any = ()) -> Any:
    return [item for item in items]


def has(items: Any, wanted: Any) -> bool:
    return any(same(item, wanted) for item in items)


def sliced(items: Any, start: Any, stop: Any, step: Any) -> Any:
    size, stride = len(items), 1 if step is None else operator.index(step)
    low, high = (0, size) if stride > 0 else (-1, size - 1)
    first = (low if stride > 0 else high) if start is None else _clamped(start, size, low, high)
    end = (high if stride > 0 else low) if stop is None else _clamped(stop, size, low, high)
    return [items[index] for index in range(first, end, stride)]


def set_slice(items: Any, start: Any, stop: Any, new: Any) -> None:
    size = len(items)
    first = 0 if start is None else _clamped(start, size, 0, size)
    end = size if stop is None else _clamped(stop, size, 0, size)
    rest = listed(new)
    assert len(items) == size, "the list changed while its new items were worked out"
    rest.extend(items[max(first, end) :])
    for _ in range(size - first):
        items.pop()
    items.extend(rest)


def _clamped(given: int, size: int, low: int, high: int) -> int:
    index = operator.index(given)
    return max(low, min(high, index + size * (index < 0)))


def _are_alike(one: Any, other: Any) -> bool:
    return isinstance(other, list) if isinstance(one, list) else isinstance(other, tuple)


def _first_difference(one: Any, other: Any) -> int:
    index = 0
    while index < len(one) and index < len(other) and same(one[index], other[index]):
        index += 1
    return index


def _compared(one: Any, other: Any, holds: Any) -> Any:
    if not _are_alike(one, other):
        return NotImplemented
    index = _first_difference(one, other)
    return holds(one[index], other[index]) if index < min(len(one), len(other)) else holds(len(one), len(other))


def _repeat(items: Any, times: int) -> None:
    size = len(items)
    resize(items, size * max(0, times))
    if size == 1 and times > 1:
        fill(items)
    else:
        for index in range(size, len(items)):
            items[index] = items[index - size]


class Sequence:
    def __eq__(self: Any, other: Any) -> Any:
        if not _are_alike(self, other):
            return NotImplemented
        return len(self) == len(other) and _first_difference(self, other) == len(self)

    def __lt__(self, other: Any) -> Any:
        return _compared(self, other, lambda one, other: one < other)

    def __le__(self, other: Any) -> Any:
        return _compared(self, other, lambda one, other: one <= other)

    def __gt__(self, other: Any) -> Any:
        return _compared(self, other, lambda one, other: one > other)

    def __ge__(self, other: Any) -> Any:
        return _compared(self, other, lambda one, other: one >= other)

    def __add__(self: Any, other: Any) -> Any:
        return seen_as([*self, *other], self) if _are_alike(self, other) else NotImplemented

    def __mul__(self, times: Any) -> Any:
        if not isinstance(times, int):
            return NotImplemented
        _repeat(made := listed(self), operator.index(times))
        return seen_as(made, self)

    __rmul__ = __mul__

    def index(self: Any, wanted: Any) -> int:
        for index, item in enumerate(self):
            if same(item, wanted):
                return index
        raise ValueError

    def count(self: Any, wanted: Any) -> int:
        return sum(same(item, wanted) for item in self)


class List(Sequence):
    def copy(self) -> Any:
        return listed(self)

    @changes
    def append(self, item: Any) -> None:
        push(self, item)

    @changes
    def extend(self, more: Any) -> None:
        if isinstance(more, list):  # it may be the same list
            for index in range(len(more)):
                push(self, more[index])
        else:
            for item in more:
                push(self, item)

    @changes
    def __iadd__(self, more: Any) -> Any:
        self.extend(more)
        return self

    @changes
    def __imul__(self, times: Any) -> Any:
        _repeat(self, operator.index(times))
        return self

    @changes
    def pop(self: Any, index: int = -1) -> Any:
        taken = self[index]
        for later in range(operator.index(index) + 1 + len(self) * (index < 0), len(self)):
            self[later - 1] = self[later]
        resize(self, len(self) - 1)
        return taken

    __delitem__ = pop

    @changes
    def insert(self: Any, index: int, item: Any) -> None:
        place = _clamped(index, len(self), 0, len(self))
        push(self, item)
        for later in range(len(self) - 1, place, -1):
            self[later] = self[later - 1]
        self[place] = item

    @changes
    def remove(self, wanted: Any) -> None:
        self.pop(self.index(wanted))

    @changes
    def clear(self) -> None:
        resize(self, 0)

    @changes
    def reverse(self: Any) -> None:
        for index in range(len(self) // 2):
            self[index], self[-1 - index] = self[-1 - index], self[index]

    @changes
    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        if key is None:
            _sort(self, _itself, _flag(reverse))
        else:
            items = self.copy()
            self.clear()  # Python's list is empty while its keys are worked out, and must stay so
            sort_by(items, key, reverse)
            assert not self
            self.extend(items)


def sort_by(items: Any, key: Any, reverse: bool) -> None:
    rows = [(key(item), item) for item in items]
    _sort(rows, _first, _flag(reverse))
    for index in range(len(rows)):
        items[index] = rows[index][1]


def _flag(reverse: Any) -> bool:
    return bool(reverse if _ANY_FLAG else operator.index(reverse))


def _itself(item: Any) -> Any:
    return item


def _first(pair: Any) -> Any:
    return pair[0]


@shared
def _sort(rows: Any, rank: Any, reverse: bool) -> None:
    """A stable merge sort. A hand of cards is a single run."""
    for index in range(len(rows)):
        row, at, start = rows[index], index, index - index % _RUN
        check_sortable(rank(row))
        while at > start and (rank(rows[at - 1]) < rank(row) if reverse else rank(row) < rank(rows[at - 1])):
            rows[at] = rows[at - 1]
            at -= 1
        rows[at] = row
    if len(rows) > _RUN:
        _merge_runs(rows, rank, reverse)


@shared
def _merge_runs(rows: Any, rank: Any, reverse: bool) -> None:
    spare, width = rows.copy(), _RUN
    while width < len(rows):
        for start in range(0, len(rows) - width, 2 * width):
            middle, end = start + width, min(start + 2 * width, len(rows))
            for index in range(start, middle):
                spare[index] = rows[index]
            left, right = start, middle
            while left < middle:
                at, row = left + right - middle, spare[left]
                if right < end and (rank(row) < rank(rows[right]) if reverse else rank(rows[right]) < rank(row)):
                    rows[at] = rows[right]
                    right += 1
                else:
                    rows[at] = row
                    left += 1
        width *= 2


class Range:
    def __len__(self: Any) -> Any:
        return max(0, (self.stop - self.start + self.step - (1 if self.step > 0 else -1)) // self.step)

    def __contains__(self: Any, item: Any) -> Any:
        if not isinstance(item, int):
            return has(self, item)
        number = operator.index(item)
        between = self.start <= number < self.stop if self.step > 0 else self.stop < number <= self.start
        return between and (number - self.start) % self.step == 0
