"""The functions of `itertools`. Each does at once what Python does at once, and leaves the rest to a generator."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import Any

from workbench.engine.compiler.prelude.intrinsics import refuse, same


def count(start: int = 0, step: int = 1) -> Any:
    if type(start) is not int or type(step) is not int:
        refuse("count is compiled for whole numbers. Write a `while` loop that counts")
    return _counting(start, step)


def _counting(number: int, step: int) -> Iterator[int]:
    while True:
        yield number
        number += step


def repeat(item: Any, times: Any = None) -> Any:
    return (item for _ in (count() if times is None else range(times)))


def cycle(items: Any, /) -> Any:
    return _cycling(iter(items))


def _cycling(items: Any) -> Iterator[Any]:
    met = []
    for item in items:
        met.append(item)
        yield item
    while met:
        yield from met


def islice(items: Any, first: Any, /, *more: Any) -> Any:
    if len(more) > 2:
        refuse("islice takes a start, a stop and a step")
    start, stop = (first, more[0]) if more else (None, first)
    step = more[1] if len(more) == 2 else None
    begin, stride = 0 if start is None else operator.index(start), 1 if step is None else operator.index(step)
    assert begin >= 0 and stride > 0 and (stop is None or operator.index(stop) >= 0)
    return _slicing(iter(items), begin, -1 if stop is None else max(begin, operator.index(stop)), stride)


def _slicing(items: Any, start: int, end: int, step: int) -> Iterator[Any]:
    if end:
        for index, item in enumerate(items):
            if index >= start and (index - start) % step == 0:
                yield item
            if index + 1 == end:
                break


def accumulate(items: Any, function: Any = None, *, initial: Any = None) -> Any:
    return _running(iter(items), operator.add if function is None else function, initial)


def _running(items: Any, function: Any, total: Any) -> Iterator[Any]:
    if started := total is not None:
        yield total
    for item in items:
        started, total = True, function(total, item) if started else item
        yield total


def groupby(row: Any, rank: Any = None, /, *, key: Any = None) -> Any:
    if not isinstance(row, (list, tuple)):
        refuse("groupby is compiled for lists and tuples. Write list(...) round its items")
    return _groups(row, key if rank is None else rank)


def _groups(row: Any, key: Any) -> Iterator[Any]:
    """As in Python, the groups and the loop over them share one place in the row, and read one item ahead."""
    ahead: list[Any] = []  # the item read last and its key, until a group gives it out
    places = [0]

    def is_more() -> bool:
        if not ahead and 0 <= places[0] < len(row):
            item = row[places[0]]
            ahead.append((item, item if key is None else key(item)))
            places[0] += 1
        elif not ahead:
            places[0] = -1
        return bool(ahead)

    def group(shared: Any) -> Iterator[Any]:
        while is_more() and same(shared, ahead[0][1]):
            yield ahead.pop()[0]

    while is_more():
        shared = ahead[0][1]
        yield shared, group(shared)
        for _ in group(shared):
            pass


def takewhile(test: Any, items: Any, /) -> Any:
    return _taken(test, iter(items))


def _taken(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            break
        yield item


def dropwhile(test: Any, items: Any, /) -> Any:
    return _left(test, iter(items))


def _left(test: Any, items: Any) -> Iterator[Any]:
    started = False
    for item in items:
        started = started or not test(item)
        if started:
            yield item


def pairwise(items: Any) -> Any:
    return _neighbours(iter(items))


def _neighbours(items: Any) -> Iterator[Any]:
    started = False
    for item in items:
        if started:
            yield last, item  # type: ignore[has-type]  # noqa: F821
        started, last = True, item  # noqa: F841


def chain(*groups: Any) -> Iterator[Any]:
    for group in groups:
        yield from group


def flattened(groups: Any) -> Any:
    return (item for group in groups for item in group)


def chain_of(groups: Any) -> Any:
    return flattened(list(groups))


def product_of(groups: Any) -> Any:
    return _odometer([list(group) for group in list(groups)])


def _odometer(rows: Any) -> Iterator[Any]:
    picks = [0] * len(rows)
    while all(rows):
        yield tuple([row[pick] for row, pick in zip(rows, picks, strict=False)])
        place = len(rows) - 1
        while place >= 0 and picks[place] == len(rows[place]) - 1:
            picks[place] = 0
            place -= 1
        if place < 0:
            return
        picks[place] += 1


def product(first: Any, *more: Any, repeat: Any = None) -> Any:
    if repeat is None and len(more) == 1:
        row, others = list(first), list(more[0])
        return ((item, other) for item in row for other in others)
    if repeat is None and len(more) == 2:
        firsts, seconds, thirds = list(first), list(more[0]), list(more[1])
        return ((one, two, three) for one in firsts for two in seconds for three in thirds)
    if repeat is None or more:
        refuse("product is compiled for two or three groups, or for one with `repeat=`. Write nested loops")
    assert operator.index(repeat) >= 0
    return _picks(list(first), operator.index(repeat), False, False)


def permutations(items: Any, size: Any = None) -> Any:
    row = list(items)
    count = len(row) if size is None else operator.index(size)
    assert count >= 0
    return _picks(row, count, True, False)


def combinations_with_replacement(items: Any, size: int) -> Any:
    assert operator.index(size) >= 0
    return _picks(list(items), operator.index(size), False, True)


def _picks(row: Any, size: int, distinct: bool, rising: bool) -> Iterator[Any]:
    """Each way to pick `size` items, in the order of their places."""
    picks: list[int] = []
    following = 0
    while not (distinct and size > len(row)):
        if len(picks) == size:
            yield tuple(row[pick] for pick in picks)
            following = len(row)
        while distinct and following in picks:
            following += 1
        if following < len(row):
            picks.append(following)
            following = following if rising else 0
        elif picks:
            following = picks.pop() + 1
        else:
            return


def combinations(items: Any, size: int) -> Any:
    assert operator.index(size) >= 0
    return _combinations(list(items), operator.index(size))


def _combinations(row: Any, size: int) -> Iterator[Any]:
    picks = list(range(min(size, len(row))))
    while size <= len(row):
        yield tuple(row[pick] for pick in picks)
        place = size - 1
        while place >= 0 and picks[place] == len(row) - size + place:
            place -= 1
        if place < 0:
            return
        picks[place] += 1
        for later in range(place + 1, size):
            picks[later] = picks[later - 1] + 1
