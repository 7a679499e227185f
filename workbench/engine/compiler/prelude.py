"""Python's built-in functions and methods, written in the compiled subset. Only the translator reads this file.

Methods are named after their owner: `list_append` is `list.append`. The functions that do nothing here are
built into the translator.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from typing import Any

_COMPENSATED_SUMS = sys.version_info >= (3, 12)


def entries(items: Any) -> Any:
    """A set's members or a dict's pairs as the list that holds them; anything else as it is."""


def unordered(items: Any) -> Any:
    """Like `entries` for a set, for work whose result does not depend on the order."""


def indexable(items: Any) -> Any:
    """The items themselves if they can be indexed, else a list of them."""


def fill(items: Any) -> None:
    """Make every item of a list the same as its first."""


def reserve(items: Any, capacity: int) -> None: ...
def resize(items: Any, length: int) -> None: ...
def list_append(items: Any, item: Any) -> None: ...
def flavoured(items: Any, flavour: str) -> Any: ...
def truncated(number: float) -> Any: ...


def listed(items: Any = ()) -> Any:
    made = []
    for item in items:
        made.append(item)
    return made


def repeated(items: Any, times: int) -> Any:
    made = [item for item in items if times > 0]
    size = len(made)
    if size and times > 1:
        reserve(made, size * times)
        resize(made, size * times)
        if size == 1:
            fill(made)
        else:
            for index in range(size, size * times):
                made[index] = made[index - size]
    return made


def joined(one: Any, other: Any) -> Any:
    made = list(one)
    for item in other:
        made.append(item)
    return made


def sliced(items: Any, start: Any, stop: Any, step: Any) -> Any:
    size, stride = len(items), 1 if step is None else step
    low, high = (0, size) if stride > 0 else (-1, size - 1)
    first = (low if stride > 0 else high) if start is None else max(low, min(high, start + size * (start < 0)))
    end = (high if stride > 0 else low) if stop is None else max(low, min(high, stop + size * (stop < 0)))
    return [items[index] for index in range(first, end, stride)]


def has(items: Any, wanted: Any) -> bool:
    return any(item == wanted for item in unordered(items))


def same_items(one: Any, other: Any) -> bool:
    return len(one) == len(other) and all(one[index] == other[index] for index in range(len(one)))


def compare_items(one: Any, other: Any) -> int:
    for index in range(min(len(one), len(other))):
        if one[index] != other[index]:
            return -1 if one[index] < other[index] else 1
    return len(one) - len(other)


def list_extend(items: Any, more: Any) -> None:
    if isinstance(more, list):  # it may be the same list
        for index in range(len(more)):
            items.append(more[index])
    else:
        for item in more:
            items.append(item)


def list_pop(items: Any, index: int = -1) -> Any:
    taken = items[index]
    for later in range(index + 1 + len(items) * (index < 0), len(items)):
        items[later - 1] = items[later]
    resize(items, len(items) - 1)
    return taken


def list_insert(items: Any, index: int, item: Any) -> None:
    place = max(0, min(len(items), index + len(items) * (index < 0)))
    items.append(item)
    for later in range(len(items) - 1, place, -1):
        items[later] = items[later - 1]
    items[place] = item


def list_index(items: Any, wanted: Any) -> int:
    for index, item in enumerate(items):
        if item == wanted:
            return index
    raise ValueError


def list_count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


def list_remove(items: Any, wanted: Any) -> None:
    items.pop(items.index(wanted))


def list_clear(items: Any) -> None:
    resize(items, 0)


def list_reverse(items: Any) -> None:
    for index in range(len(items) // 2):
        items[index], items[-1 - index] = items[-1 - index], items[index]


def list_sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    """Insertion sort: stable, and the quickest for a hand of cards."""
    keys = items if key is None else [key(item) for item in items]
    for index in range(1, len(items)):
        item, rank, at = items[index], keys[index], index
        for _ in range(index):
            if not (keys[at - 1] < rank if reverse else rank < keys[at - 1]):
                break
            items[at] = items[at - 1]
            keys[at] = keys[at - 1]
            at -= 1
        items[at], keys[at] = item, rank


list_copy = listed
set_clear = dict_clear = list_clear


def set_of(items: Any = ()) -> Any:
    made = flavoured([], "set")
    set_update(made, items)
    return made


def set_add(members: Any, item: Any) -> None:
    if item not in members:
        entries(members).append(item)


def set_update(members: Any, items: Any) -> None:
    for item in unordered(items):
        members.add(item)


def set_remove(members: Any, item: Any) -> None:
    entries(members).remove(item)


def set_discard(members: Any, item: Any) -> None:
    if item in members:
        members.remove(item)


def sets_and(one: Any, other: Any) -> Any:
    return {item for item in entries(one) if item in other}


def sets_sub(one: Any, other: Any) -> Any:
    return {item for item in entries(one) if item not in other}


def sets_or(one: Any, other: Any) -> Any:
    return set(joined(entries(one), entries(other)))


def same_members(one: Any, other: Any) -> bool:
    return len(one) == len(other) and all(item in other for item in entries(one))


set_copy = set_of


def dict_of(pairs: Any = ()) -> Any:
    made = flavoured([], "dict")
    for key, value in entries(pairs):
        made[key] = value
    return made


def look_up(table: Any, wanted: Any) -> Any:
    for key, value in entries(table):
        if key == wanted:
            return value
    raise KeyError


def set_entry(table: Any, key: Any, value: Any) -> None:
    pairs = entries(table)
    for index in range(len(pairs)):
        if pairs[index][0] == key:
            pairs[index] = key, value
            return
    pairs.append((key, value))


def dict_get(table: Any, key: Any, default: Any = None) -> Any:
    for known, value in entries(table):
        if known == key:
            return value
    return default


def dict_setdefault(table: Any, key: Any, default: Any = None) -> Any:
    if key not in table:
        table[key] = default
    return look_up(table, key)


def dict_items(table: Any) -> Any:
    return entries(table)


def dict_keys(table: Any) -> Any:
    return list(table)


def dict_values(table: Any) -> Any:
    return [value for _, value in entries(table)]


def dict_copy(table: Any) -> Any:
    return dict(table)


def counter_of(items: Any = ()) -> Any:
    made = flavoured([], "Counter")
    for item in entries(items) if isinstance(items, dict) else items:
        if isinstance(items, dict):
            made[item[0]] = item[1]
        else:
            made[item] += 1
    return made


def count_of(counts: Any, key: Any) -> Any:
    return counts.get(key, 0)


def dict_most_common(counts: Any, count: int | None = None) -> Any:
    ranked = sorted(entries(counts), key=lambda pair: pair[1], reverse=True)
    return ranked if count is None else ranked[: max(0, count)]


def number_of(table: Any, key: Any) -> Any:
    return table.setdefault(key, 0)


def list_of(table: Any, key: Any) -> Any:
    return table.setdefault(key, [])


def range_length(start: int, stop: int, step: int) -> int:
    return max(0, (stop - start + step - (1 if step > 0 else -1)) // step)


def in_range(number: int, start: int, stop: int, step: int) -> bool:
    return (start <= number < stop if step > 0 else stop < number <= start) and (number - start) % step == 0


def builtin_sum(items: Any, start: Any = 0) -> Any:
    total, lost = start, 0.0
    for item in unordered(items):
        before = total
        total = total + item
        if _COMPENSATED_SUMS and isinstance(item, float):
            lost += (before - total) + item if abs(before) >= abs(item) else (item - total) + before
    if _COMPENSATED_SUMS and isinstance(total, float) and math.isfinite(lost):
        return total + lost
    return total


def builtin_any(items: Any) -> bool:
    for item in unordered(items):
        if item:
            return True
    return False


def builtin_all(items: Any) -> bool:
    for item in unordered(items):
        if not item:
            return False
    return True


def extreme(items: Any, highest: bool, key: Any, *default: Any) -> Any:
    found = False
    for item in unordered(items) if key is None else items:
        rank = item if key is None else key(item)
        if not found:
            found, best, best_rank = True, item, rank
        elif rank > best_rank if highest else rank < best_rank:
            best, best_rank = item, rank
    return best if found else default[0]


def builtin_sorted(items: Any, *, key: Any = None, reverse: bool = False) -> Any:
    made = list(unordered(items) if key is None else items)
    made.sort(key=key, reverse=reverse)
    return made


def builtin_reversed(items: Any) -> Iterator[Any]:
    row = indexable(items)
    for index in range(len(row) - 1, -1, -1):
        if index >= len(row):
            return
        yield row[index]


def builtin_enumerate(items: Any, start: int = 0) -> Iterator[Any]:
    index = start
    for item in items:
        yield index, item
        index += 1


def builtin_zip(first: Any, second: Any, *more: Any, strict: bool = False) -> Iterator[Any]:
    if more:
        for pair in builtin_zip(first, builtin_zip(second, *more, strict=strict), strict=strict):
            yield pair[:1] + pair[1]
        return
    others, index = indexable(second), 0
    for item in first:
        if index >= len(others):
            assert not strict
            return
        yield item, others[index]
        index += 1
    assert not strict or index == len(others)


def builtin_map(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        yield function(item)


def builtin_filter(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


def first_of(items: Any, *default: Any) -> Any:
    for item in items:
        return item
    return default[0]


def builtin_abs(number: Any) -> Any:
    return -number if number < 0 else number + 0


def builtin_divmod(number: Any, divisor: Any) -> Any:
    return number // divisor, number % divisor


def builtin_round(number: Any) -> Any:
    below = math.floor(number)
    return below + (number - below > 0.5 or (number - below == 0.5 and below % 2 == 1))


def power(base: int, exponent: int) -> int:
    assert exponent >= 0
    result = 1
    while exponent:
        result *= base if exponent & 1 else 1
        exponent >>= 1
        base *= base if exponent else 1
    return result


def float_divmod(number: float, divisor: float) -> tuple[float, float]:
    rest = math.fmod(number, divisor)
    times = (number - rest) / divisor
    if rest and (divisor < 0) != (rest < 0):
        rest, times = rest + divisor, times - 1
    whole = float(math.floor(times))
    return whole + (times - whole > 0.5), rest


def math_floor(number: Any) -> Any:
    return truncated(number) - (number < truncated(number))


def math_ceil(number: Any) -> Any:
    return truncated(number) + (number > truncated(number))


def math_prod(items: Any, *, start: Any = 1) -> Any:
    total = start
    for item in items:
        total *= item
    return total


def math_gcd(one: int, other: int) -> int:
    while other:
        one, other = other, one % other
    return abs(one)


def itertools_pairwise(items: Any) -> Iterator[Any]:
    row = indexable(items)
    for index in range(1, len(row)):
        yield row[index - 1], row[index]


def itertools_chain(*groups: Any) -> Iterator[Any]:
    for group in groups:
        yield from group


def itertools_product(first: Any, second: Any) -> Iterator[Any]:
    others = list(second)
    for item in list(first):
        for other in others:
            yield item, other


def itertools_combinations(items: Any, size: int) -> Iterator[Any]:
    row, picks = list(items), list(range(size))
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
