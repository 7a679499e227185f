"""`deque`, `heapq` and `bisect`. A deque is a list, and a heap is laid out just as Python's is."""

from __future__ import annotations

import collections
import operator
from collections.abc import Iterator
from typing import Any

from workbench.engine.compiler.prelude.intrinsics import empty, note_removal, refuse, removals, seen_as, shared


def deque(items: Any = ()) -> Any:
    seen_as(made := empty("deque"), "list").extend(items)
    return made


def _changed(queue: Any) -> Any:
    note_removal(queue)
    return seen_as(queue, "list")


def _members(queue: Any, changes: int) -> Iterator[Any]:
    place = 0
    while True:
        assert removals(queue) == changes, "the deque changed during a loop over it"
        if place == len(queue):
            return
        yield queue[place]
        place += 1


class Deque:
    def __iter__(self) -> Any:
        return _members(self, removals(self))

    def __getitem__(self, index: int) -> Any:
        return seen_as(self, "list")[index]

    def __setitem__(self, index: int, item: Any) -> None:
        seen_as(self, "list")[index] = item

    def append(self, item: Any) -> None:
        _changed(self).append(item)

    def appendleft(self, item: Any) -> None:
        _changed(self).insert(0, item)

    def extend(self, items: Any) -> None:
        for item in list(items) if isinstance(items, collections.deque) else items:  # it may be the same one
            self.append(item)

    def pop(self) -> Any:
        return _changed(self).pop()

    def popleft(self) -> Any:
        return _changed(self).pop(0)

    def remove(self, item: Any) -> None:
        _changed(self).remove(item)

    def rotate(self: Any, steps: int = 1) -> None:
        cut = -operator.index(steps) % max(1, len(self))
        if len(self) > 1:
            row = _changed(self)
            row[:] = row[cut:] + row[:cut]


def _check_heap(heap: Any) -> None:
    if not isinstance(heap, list):
        refuse("a heap must be a list")


def heappush(heap: Any, item: Any, /) -> None:
    _check_heap(heap)
    heap.append(item)
    _raise_up(heap, 0, len(heap) - 1)


def heappop(heap: Any, /) -> Any:
    _check_heap(heap)
    least = heap.pop()
    if heap:
        least, heap[0] = heap[0], least
        _let_sink(heap, 0)
    return least


def heapify(heap: Any, /) -> None:
    _check_heap(heap)
    for place in reversed(range(len(heap) // 2)):
        _let_sink(heap, place)


@shared
def _raise_up(heap: Any, top: int, place: int) -> None:
    while place > top and heap[place] < heap[parent := (place - 1) // 2]:
        heap[place], heap[parent], place = heap[parent], heap[place], parent


@shared
def _let_sink(heap: Any, top: int) -> None:
    """All the way to a leaf, and then back up."""
    place = top
    while (child := 2 * place + 1) < len(heap):
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[place], heap[child], place = heap[child], heap[place], child
    _raise_up(heap, top, place)


def nlargest(count: int, items: Any, *, key: Any = None) -> Any:
    return _first(count, items, key, True)


def nsmallest(count: int, items: Any, *, key: Any = None) -> Any:
    return _first(count, items, key, False)


def _first(count: int, items: Any, key: Any, reverse: bool) -> Any:
    """Unlike `sorted`, it works out each key as the item comes."""
    keyed = [(item if key is None else key(item), item) for item in items] if count > 0 else []
    return [pair[1] for pair in sorted(keyed, key=lambda pair: pair[0], reverse=reverse)[:count]]


def bisect_left(row: Any, item: Any) -> int:
    return _bisected(row, lambda other: other < item)


def bisect_right(row: Any, item: Any) -> int:
    return _bisected(row, lambda other: not item < other)


def _bisected(row: Any, comes_before: Any) -> int:
    low, high = 0, len(row)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if comes_before(row[middle]) else (low, middle)
    return low
