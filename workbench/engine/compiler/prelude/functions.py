"""Built-in functions over iterables.

Those that give an iterator do at once what Python does at once, and leave the rest to a generator.
"""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Iterator
from typing import Any

from workbench.engine.compiler.prelude.intrinsics import check_sortable, column, lengths, refuse, unordered
from workbench.engine.compiler.prelude.lists import sort_by
from workbench.engine.compiler.prelude.tables import SETS

# Python sums floats with Neumaier's compensation from 3.12 on, and from 3.14 also the ints among them.
_COMPENSATES, _COMPENSATES_INTS = sys.version_info >= (3, 12), sys.version_info >= (3, 14)


def sum_(items: Any, /, start: Any = 0) -> Any:
    total, lost, plain = start, 0.0, _COMPENSATES and type(start) in (int, float)
    for item in unordered(items):
        if isinstance(items, SETS) and not (isinstance(item, int) and isinstance(start, int)):
            refuse("the sum of this set depends on its order, which is not fixed. Write sum(sorted(...))")
        before, total = total, total + item
        if _COMPENSATES and plain:
            if not isinstance(before, float):
                plain = type(item) in (int, bool, float)
            elif isinstance(item, float) or (_COMPENSATES_INTS and isinstance(item, int)):
                old, new = float(before), float(item)
                lost += (old - (old + new)) + new if abs(old) >= abs(new) else (new - (old + new)) + old
    if _COMPENSATES and isinstance(total, float) and lost and math.isfinite(lost):
        return float(total) + lost
    return total


def prod(items: Any, *, start: Any = 1) -> Any:
    total = start
    for item in items:
        total = total * item
    return total


def any_(items: Any) -> bool:
    for item in unordered(items):
        if item:
            return True
    return False


def all_(items: Any) -> bool:
    for item in unordered(items):
        if not item:
            return False
    return True


def extreme(items: Any, highest: bool, key: Any, *default: Any) -> Any:
    found = False
    for item in unordered(items) if key is None else items:
        rank = item if key is None else key(item)
        if isinstance(items, SETS):
            check_sortable(rank)
        if not found:
            found, best, best_rank = True, item, rank
        elif rank > best_rank if highest else rank < best_rank:
            best, best_rank = item, rank
    return best if found else default[0]


def sorted_(items: Any, *, key: Any = None, reverse: bool = False) -> Any:
    made = list(unordered(items) if key is None else items)
    if key is None:
        made.sort(reverse=reverse)
    else:
        sort_by(made, key, reverse)
    return made


def first_of(items: Any, *default: Any) -> Any:
    for item in items:
        return item
    return default[0]


def iter_(items: Any) -> Any:
    return (item for item in items)


def backwards(row: Any, size: int) -> Iterator[Any]:
    for index in range(size - 1, -1, -1):
        if index >= len(row):
            return
        yield row[index]


def enumerate_(items: Any, /, start: int = 0) -> Any:
    index = operator.index(start) - 1
    return (((index := index + 1), item) for item in items)


def zipped(before: Any, driver: Any, after: Any, strict: bool) -> Iterator[Any]:
    """The driver may be lazy. The sequences on either side of it are read just when Python would read them."""
    index, more = 0, _reach(before, 0)
    if more:
        heads = column(before, 0)
    if more or strict:
        for item in driver:
            if not (more and _reach(after, index)):
                assert not strict
                return
            yield heads + (item,) + column(after, index)  # noqa: RUF005  # this keeps the tuple's length known
            index += 1
            if more := _reach(before, index):
                heads = column(before, index)
            elif not strict:
                return
    assert not strict or all(size <= index for size in lengths(before + after))


def _reach(rows: Any, index: int) -> bool:
    return not rows or index < min(index + 1, *lengths(rows))


def map_(function: Any, items: Any) -> Any:
    return (function(item) for item in items)


def filter_(function: Any, items: Any) -> Any:
    return (item for item in items if (item if function is None else function(item)))


def zip_of(groups: Any) -> Any:
    rows = list(groups)
    for row in rows:
        if not isinstance(row, (list, tuple, str)):
            refuse("zip(*rows) is compiled for lists, tuples and texts. Write list(...) round each row")
    return _columns(rows)


def _columns(rows: Any) -> Iterator[Any]:
    index = 0
    while rows and all(index < len(row) for row in rows):
        yield tuple([row[index] for row in rows])
        index += 1
