"""Sets, dicts and the views of dicts.

Each is a list of its members or (key, value) pairs. Past a few, a hash index finds them: open addressing, where a slot
holds a place in the list plus one. A dict's list is in Python's order. A set's is not: see set_order.py.
"""

from __future__ import annotations

import collections
import operator
from collections.abc import Iterator
from typing import Any

from workbench.engine.compiler.hashing import FEW
from workbench.engine.compiler.prelude.intrinsics import (
    changes,
    check_hashable,
    empty,
    fill,
    hash_index,
    hashed,
    lose_order,
    note_removal,
    push,
    refuse,
    removals,
    resize,
    same,
    seen_as,
    shared,
    unordered,
)
from workbench.engine.compiler.prelude.lists import sort_by
from workbench.engine.compiler.prelude.set_order import members_in_order
from workbench.rules.chance import mix

SETS = (set, frozenset)


def _entries(table: Any) -> Any:
    return seen_as(table, "list")


def hash_of_items(items: Any) -> int:
    total = 0
    for item in unordered(items):
        total = total ^ hashed(item) if isinstance(items, SETS) else mix(total ^ hashed(item))
    return total


def _key_at(table: Any, place: int) -> Any:
    return _entries(table)[place] if isinstance(table, SETS) else _entries(table)[place][0]


@shared
def _slot_of(table: Any, key: Any) -> Any:
    """The slot that leads to the key, or the empty one where it would go."""
    slots = hash_index(table)
    at = hashed(key) & len(slots) - 1
    while slots[at] and not same(_key_at(table, slots[at] - 1), key):
        at = at + 1 & len(slots) - 1
    return at


@shared
def _find(table: Any, key: Any) -> Any:
    """Its place among the entries, or -1."""
    check_hashable(key)
    if hash_index(table):
        return hash_index(table)[_slot_of(table, key)] - 1
    place = len(table) - 1
    while place >= 0 and not same(_key_at(table, place), key):
        place -= 1
    return place


def add_entry(table: Any, entry: Any) -> None:
    push(_entries(table), entry)
    if len(table) > FEW or hash_index(table):
        _index_last(table)


@shared
def _index_last(table: Any) -> None:
    slots, first = hash_index(table), len(table) - 1
    if 2 * len(table) > len(slots):
        resize(slots, 1 << (2 * len(table)).bit_length())
        slots[0] = first = 0
        fill(slots)
    for place in range(first, len(table)):
        slots[_slot_of(table, _key_at(table, place))] = place + 1


@shared
def _take_out(members: Any, place: int) -> None:
    """The last member fills the gap, and later slots move back so that no search stops short."""
    lose_order(members)
    row, slots = _entries(members), hash_index(members)
    if slots:
        mask, hole = len(slots) - 1, _slot_of(members, row[place])
        slots[_slot_of(members, row[-1])] = place + 1
        row[place] = row[-1]
        at = hole + 1 & mask
        while slots[at]:
            if (at - (hashed(row[slots[at] - 1]) & mask)) & mask >= (at - hole) & mask:
                slots[hole], hole = slots[at], at
            at = at + 1 & mask
        slots[hole] = 0
    row[place] = row[-1]
    resize(row, len(row) - 1)


def _copy(table: Any) -> Any:
    lose_order(made := empty(table))
    for entry in _entries(table):
        add_entry(made, entry)
    return made


@changes
def _clear(table: Any) -> None:
    resize(table, 0)
    resize(hash_index(table), 0)


def _holds(table: Any, key: Any) -> Any:
    return _find(table, key) >= 0


def _include(members: Any, items: Any) -> Any:
    if isinstance(items, (set, frozenset, dict)):
        lose_order(members)
    for item in unordered(items):
        if item not in members:
            add_entry(members, item)
    return members


def set_(items: Any = ()) -> Any:
    return _include(empty("set"), items)


def frozenset_(items: Any = ()) -> Any:
    return _include(empty("frozenset"), items)


def _sifted(like: Any, members: Any, other: Any, inside: bool) -> Any:
    lose_order(made := empty(like))
    for item in _entries(members):
        if (item in other) == inside:
            add_entry(made, item)
    return made


def _is_subset(one: Any, other: Any) -> Any:
    return all(item in other for item in _entries(one))


def _listed(items: Any) -> Any:
    """For a method that may stop reading early, at a point that depends on the version of Python."""
    if not isinstance(items, (list, tuple, range, dict, set, frozenset)):
        refuse("this method of a set is compiled for collections only. Write list(...) round its argument")
    return items


class FrozenSet:
    __contains__, __iter__, copy = _holds, members_in_order, _copy

    def __eq__(self: Any, other: Any) -> Any:
        return len(self) == len(other) and _is_subset(self, other) if isinstance(other, SETS) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return _is_subset(self, other) if isinstance(other, SETS) else NotImplemented

    def __lt__(self: Any, other: Any) -> Any:
        return len(self) < len(other) and _is_subset(self, other) if isinstance(other, SETS) else NotImplemented

    def __or__(self, other: Any) -> Any:
        return _include(_copy(self), other) if isinstance(other, SETS) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return _sifted(self, self, other, False) if isinstance(other, SETS) else NotImplemented

    def __and__(self: Any, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        # Of 1 and 1.0, Python keeps the one from the smaller set.
        return _sifted(self, self, other, True) if len(self) < len(other) else _sifted(self, other, self, True)

    def union(self, items: Any) -> Any:
        return _include(_copy(self), items)

    def difference(self, items: Any) -> Any:
        return _sifted(self, self, set_(items), False)

    def intersection(self, items: Any) -> Any:
        if isinstance(items, SETS):
            return self & items
        return _include(empty(self), (item for item in _listed(items) if item in self))

    def issubset(self, items: Any) -> Any:
        return _is_subset(self, set_(items))

    def issuperset(self, items: Any) -> Any:
        return _is_subset(set_(_listed(items)), self)

    def isdisjoint(self, items: Any) -> Any:
        return not any(item in self for item in unordered(items))

    def __xor__(self: Any, other: Any) -> Any:
        return _include(self - other, other - self) if isinstance(other, SETS) else NotImplemented


def _become(members: Any, result: Any) -> Any:
    _clear(members)
    return _include(members, result)


class Set(FrozenSet):
    clear = _clear

    @changes
    def add(self, item: Any) -> None:
        if item not in self:
            add_entry(self, item)

    @changes
    def update(self, items: Any) -> None:
        _include(self, items)

    @changes
    def discard(self, item: Any) -> None:
        if (place := _find(self, item)) >= 0:
            _take_out(self, place)

    @changes
    def remove(self, item: Any) -> None:
        if (place := _find(self, item)) < 0:
            raise KeyError
        _take_out(self, place)

    @changes
    def __ior__(self, other: Any) -> Any:
        return _include(self, other) if isinstance(other, SETS) else NotImplemented

    @changes
    def __isub__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        for item in _entries(other).copy():  # it may be the same set
            self.discard(item)
        return self

    @changes
    def __iand__(self, other: Any) -> Any:
        return _become(self, self & other) if isinstance(other, SETS) else NotImplemented

    @changes
    def __ixor__(self, other: Any) -> Any:
        return _become(self, self ^ other) if isinstance(other, SETS) else NotImplemented


def dict_(pairs: Any = ()) -> Any:
    made = empty("dict")
    for key, value in pairs.items() if isinstance(pairs, dict) else pairs:
        made[key] = value
    return made


def update(table: Any, other: Any) -> None:
    table.update(other)


def spread_into(table: Any, other: Any) -> None:
    """`{**other}`."""
    for key, value in other.items():
        table[key] = value


def get_function(functions: Any, key: Any, fallback: Any = None) -> Any:
    """`get`, of a dict whose values have no words."""
    return functions[key] if key in functions else fallback  # noqa: SIM401


def from_keys(keys: Any, value: Any = None) -> Any:
    return dict_((key, value) for key in keys)


@shared
def _take_out_pair(table: Any, place: int) -> Any:
    """Later pairs move down, since a dict keeps its order."""
    pair = _entries(table).pop(place)
    note_removal(table)
    resize(hash_index(table), 0)
    if len(table) > FEW:
        _index_last(table)
    return pair


def _pairs(table: Any) -> Any:
    return _pairs_from(table, len(table), removals(table))


def _pairs_from(table: Any, size: int, removed: int) -> Iterator[Any]:
    place = 0
    while True:
        assert len(table) == size and removals(table) == removed, "the keys of the dict changed during a loop over it"
        if place == size:
            return
        yield _entries(table)[place]
        place += 1


class Dict:
    __contains__, copy, clear = _holds, _copy, _clear

    def __iter__(self: Any) -> Any:
        return (key for key, _ in _pairs(self))

    def __getitem__(self, key: Any) -> Any:
        if (place := _find(self, key)) < 0:
            raise KeyError
        return _entries(self)[place][1]

    @changes
    def __setitem__(self, key: Any, value: Any) -> None:
        if (place := _find(self, key)) < 0:
            add_entry(self, (key, value))
        else:
            _entries(self)[place] = _key_at(self, place), value

    def get(self, key: Any, fallback: Any = None) -> Any:
        return fallback if (place := _find(self, key)) < 0 else _entries(self)[place][1]

    @changes
    def setdefault(self: Any, key: Any, fallback: Any = None) -> Any:
        if (place := _find(self, key)) < 0:
            place = len(self)
            add_entry(self, (key, fallback))
        return _entries(self)[place][1]

    @changes
    def pop(self, key: Any, *fallback: Any) -> Any:
        return fallback[0] if (place := _find(self, key)) < 0 else _take_out_pair(self, place)[1]

    @changes
    def popitem(self) -> Any:
        return _take_out_pair(self, -1)

    @changes
    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    @changes
    def update(self, pairs: Any) -> None:
        for key, value in pairs.items() if isinstance(pairs, dict) else pairs:
            self[key] = value

    def __eq__(self: Any, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return len(self) == len(other) and all(pair in self.items() for pair in other.items())

    def __or__(self, other: Any) -> Any:
        if type(self) is not dict or type(other) is not dict:  # type: ignore[comparison-overlap]
            refuse("| is compiled for two plain dicts. Write {**one, **other}")
        spread_into(made := _copy(self), other)
        return made

    @changes
    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def keys(self) -> Any:
        return seen_as(self, "keys")

    def values(self) -> Any:
        return seen_as(self, "values")

    def items(self) -> Any:
        return seen_as(self, "items")


def default_dict(factory: Any) -> type:
    class DefaultDict(Dict):
        @changes
        def __getitem__(self: Any, key: Any) -> Any:
            if (place := _find(self, key)) < 0:
                place = len(self)
                add_entry(self, (key, factory()))
            return _entries(self)[place][1]

    return DefaultDict


def counter(items: Any = ()) -> Any:
    made = empty("Counter")
    if isinstance(items, dict):
        for pair in items.items():
            add_entry(made, pair)
    elif items is not None:
        for item in items:
            made[item] += 1
    return made


def _combined(counts: Any, other: Any, sign: int) -> Any:
    made = empty("Counter")
    for key, count in counts.items():
        if (total := count + other[key] if sign > 0 else count - other[key]) > 0:
            add_entry(made, (key, total))
    for key, count in other.items():
        if key not in counts and sign * count > 0:
            add_entry(made, (key, count if sign > 0 else 0 - count))
    return made


def _keep_positive(counts: Any) -> Any:
    for key in [key for key, count in counts.items() if not count > 0]:
        del counts[key]
    return counts


class Counter(Dict):
    def __getitem__(self, key: Any) -> Any:
        return self.get(key, 0)

    @changes
    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    @changes
    def update(self: Any, items: Any) -> None:
        if isinstance(items, dict):
            is_empty = not self
            for key, count in items.items():
                self[key] = count if is_empty else count + self[key]
        elif items is not None:
            for item in items:
                self[item] += 1

    @changes
    def subtract(self, items: Any) -> None:
        if isinstance(items, dict):
            for key, count in items.items():
                self[key] -= count
        elif items is not None:
            for item in items:
                self[item] -= 1

    def total(self) -> Any:
        return sum(self.values())

    def elements(self) -> Any:
        return (key for key, count in self.items() for _ in range(count))

    def __add__(self, other: Any) -> Any:
        return _combined(self, other, 1) if isinstance(other, collections.Counter) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return _combined(self, other, -1) if isinstance(other, collections.Counter) else NotImplemented

    @changes
    def __iadd__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] += count
        return _keep_positive(self)

    @changes
    def __isub__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] -= count
        return _keep_positive(self)

    def __le__(self: Any, other: Any) -> Any:
        if not isinstance(other, collections.Counter):
            return NotImplemented
        return all(self[key] <= other[key] for key in self) and all(self[key] <= other[key] for key in other)

    def __eq__(self: Any, other: Any) -> Any:
        return other <= self <= other if isinstance(other, collections.Counter) else Dict.__eq__(self, other)

    def __and__(self: Any, other: Any) -> Any:
        if not isinstance(other, collections.Counter):
            return NotImplemented
        return _keep_positive(counter({key: min(other[key], count) for key, count in self.items()}))

    def __or__(self: Any, other: Any) -> Any:
        refuse("| of Counters is not compiled. Write Counter({key: max(one[key], other[key]) for key in one + other})")

    def __ior__(self: Any, other: Any) -> Any:
        return self | other

    def __iand__(self: Any, other: Any) -> Any:
        refuse("&= of Counters is not compiled. Write `counts = counts & other`")

    def most_common(self, count: int | None = None) -> Any:
        sort_by(ranked := _entries(self).copy(), lambda pair: pair[1], True)
        return ranked if count is None else ranked[: max(0, operator.index(count))]


class Keys:
    __contains__, __iter__ = _holds, Dict.__iter__


class Values:
    def __iter__(self: Any) -> Any:
        return (value for _, value in _pairs(self))


class Items:
    def __iter__(self: Any) -> Any:
        return _pairs(self)

    def __contains__(self, pair: Any) -> Any:
        if not isinstance(pair, tuple) or len(pair) != 2:
            return False
        return (place := _find(self, pair[0])) >= 0 and same(_entries(self)[place][1], pair[1])
