"""Small functions of `functools`, `operator`, `copy` and `statistics`."""

from __future__ import annotations

import collections
from typing import Any

from workbench.engine.compiler.prelude.intrinsics import refuse
from workbench.rules.components import Component

_CHANGEABLE = (list, set, dict, collections.deque)


def reduce(function: Any, items: Any, /, *start: Any) -> Any:
    if started := len(start) == 1:
        total = start[0]
    for item in items:
        started, total = True, function(total, item) if started else item
    return total


def partial(function: Any, /, *given: Any) -> Any:
    return lambda *more: function(*given, *more)


def itemgetter(key: Any, /) -> Any:
    return lambda row: row[key]


def attrgetter(name: str, /, *more: str) -> Any:
    if len(more) > 1:
        refuse("attrgetter is compiled with one name or two. Write a lambda, as in `key=lambda card: card.value`")
    return lambda owner: (getattr(owner, name), getattr(owner, more[0])) if more else getattr(owner, name)


def copy(thing: Any) -> Any:
    if isinstance(thing, _CHANGEABLE):
        return thing.copy()
    if isinstance(thing, Component):
        refuse("a part of the game cannot be copied. Write list(...) round it")
    return thing


def deepcopy(thing: Any) -> Any:
    if not isinstance(thing, list):
        return _flat_copy(thing)
    made: list[Any] = []
    for item in thing:
        first = len(made)
        if isinstance(item, _CHANGEABLE):  # a row that is there twice is copied once
            first = next(place for place, other in enumerate(thing) if other is item)
        made.append(made[first] if first < len(made) else _flat_copy(item))
    return made


def _flat_copy(thing: Any) -> Any:
    if isinstance(thing, (list, tuple, dict)):
        for part in thing.values() if isinstance(thing, dict) else thing:
            if isinstance(part, (_CHANGEABLE, tuple, Component)):
                refuse("deepcopy is compiled for a list of rows. Copy each level, as in `[row.copy() for row in rows]`")
    return copy(thing)


def mean(numbers: Any) -> Any:
    row = list(numbers)
    for number in row:
        if type(number) is not int:
            refuse("mean is compiled for whole numbers. Write sum(numbers) / len(numbers)")
    return sum(row) / len(row) if sum(row) % len(row) else sum(row) // len(row)
