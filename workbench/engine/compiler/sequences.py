"""Local lists, indexing and iteration. Lists live in a heap inside the machine, so a copy of it has them too."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from enum import EnumType

from workbench.engine.compiler import abi
from workbench.engine.compiler.comparisons import Comparisons
from workbench.engine.compiler.emitter import READ_ONLY
from workbench.engine.compiler.ir import Dead, Word
from workbench.engine.compiler.operators import written_method
from workbench.engine.compiler.values import (
    CELLS,
    DICTS,
    NEVER,
    NOTHING,
    RANGE,
    Choice,
    Consumer,
    Lazy,
    ListKind,
    Missing,
    Unsupported,
    Value,
    family_of,
    flavour_of,
    holds_lists,
    integer,
    is_static,
    static,
    tuple_of,
)
from workbench.engine.kinds import Kind, TableKind, TupleKind

LENGTH, CAPACITY, ITEMS, LIST_HEADER = range(4)
_HEAP = "heap"
_FIRST_CAPACITY = 6
_HEAP_FULL = f"the lists made in this turn need more than {abi.HEAP_CELLS:,} numbers"
_OUTSIDE = "the index is out of range"


class Sequences(Comparisons):
    def new_list(self, items: Sequence[Value] = (), flavour: str = "list") -> Value:
        site = (self.scope.path, self.node, flavour)
        for item in items:
            self.program.widen(site, self._storable(item).kind)
        made = self._allocate_list(ListKind(self.program.kind(site), flavour, frozenset([site])), len(items))
        for index, item in enumerate(items):
            self._put(made, index, item)
        self.store(self.op("add", made.word, LENGTH), len(items), _HEAP)
        return made

    def _allocate_list(self, kind: ListKind, capacity: int) -> Value:
        capacity = capacity or _FIRST_CAPACITY
        at = self._allocate(LIST_HEADER + capacity * kind.item.width)
        self.write(at, (0, capacity, self.op("add", at, LIST_HEADER)), _HEAP)
        return Value(kind, (at,))

    def _allocate(self, size: Word) -> Word:
        self.allocates = True
        at = self.control(abi.HEAP_TOP)
        top = self.op("add", at, size)
        self.fail_if(self.compare("sgt", top, self.program.memory.end), _HEAP_FULL)
        self.set_control(abi.HEAP_TOP, top)
        return at

    def copied_to_heap(self, items: Value, kind: Kind) -> Value:
        assert isinstance(kind, ListKind)
        made = self._allocate_list(kind, 0)
        self.iterate(self.entries(items), lambda item: self.append(made, self.coerce(item, kind.item)))
        return made

    def entries(self, items: Value) -> Value:
        """A set's members or a dict's pairs, as the list that holds them."""
        return self.flavoured(items, "list") if flavour_of(items.kind) in ("set", "dict") else items

    def append(self, items: Value, item: Value) -> None:
        items = self._fitted(items, item)
        length = self.length(items)
        full = self.compare("eq", length, self.load(self.op("add", items.word, CAPACITY), _HEAP))
        self.when(full, lambda: self.reserve(items, self.op("add", length, length)))
        self._put(items, length, item)
        self.resize(items, self.op("add", length, 1))

    def reserve(self, items: Value, capacity: Word) -> None:
        """Move the items to a larger place."""
        assert isinstance(items.kind, ListKind)
        self.allocates = True
        grown = self.ir.word(f"call i64 @grow(ptr %m, i64 {items.word}, i64 {items.kind.item.width}, i64 {capacity})")
        self.fail_if(self.negated(grown), _HEAP_FULL)

    def fill(self, items: Value) -> Value:
        item, first = self._get(items, 0), self.load(self.op("add", items.word, ITEMS), _HEAP)

        def put(index: Word) -> None:
            self.write(self.op("add", first, self.op("mul", index, len(item.words))), item.words, _HEAP)

        self.count(1, functools.partial(self.compare, "sgt", self.length(items)), put)
        return NOTHING

    def resize(self, items: Value, length: Word) -> None:
        self.store(self.op("add", self._changeable(items).word, LENGTH), length, _HEAP)

    def _changeable(self, items: Value) -> Value:
        if isinstance(items.kind, TableKind):
            raise Unsupported("a constant or a parameter cannot change during play. Work on a copy: list(...)")
        return self.only(items, lambda kind: isinstance(kind, ListKind), "list")

    def _storable(self, item: Value) -> Value:
        if is_static(item.kind):
            raise Unsupported("a list cannot hold functions, classes or generators. Use a constant tuple of them")
        return item

    def _fitted(self, items: Value, item: Value) -> Value:
        """The list, widened to hold `item`."""
        items = self._changeable(items)
        assert isinstance(items.kind, ListKind)
        for site in items.kind.sites:
            self.program.widen(site, self._storable(item).kind)
        return self.refreshed(items)

    def _put(self, items: Value, index: Word, item: Value) -> None:
        assert isinstance(items.kind, ListKind)
        words = self.coerce(item, items.kind.item).words
        first = self.load(self.op("add", items.word, ITEMS), _HEAP)
        self.write(self.op("add", first, self.op("mul", index, len(words))), words, _HEAP)
        if holds_lists(item.kind):
            oldest = self.control(abi.ESCAPED)
            self.set_control(abi.ESCAPED, self.select(self.compare("slt", items.word, oldest), items.word, oldest))

    def _get(self, items: Value, index: Word) -> Value:
        kind = items.kind
        assert isinstance(kind, ListKind | TableKind)
        if kind.item == NEVER:
            raise Dead
        offset = self.op("mul", index, kind.item.width)
        if isinstance(kind, TableKind):
            return self.read(kind.item, offset, READ_ONLY, base=items.word)
        first = self.load(self.op("add", items.word, ITEMS), _HEAP)
        return self.refreshed(self.read(kind.item, self.op("add", first, offset), _HEAP))

    def length(self, items: Value) -> Word:
        kind = items.kind
        if self.is_split(items):
            return self.split(items, lambda member: integer(self.length(member))).word
        if isinstance(kind, TupleKind):
            return len(kind.items)
        if isinstance(kind, TableKind):
            return items.words[1]
        if isinstance(kind, ListKind):
            return self.load(self.op("add", items.word, LENGTH), _HEAP)
        if kind == RANGE:
            return self.helper("range_length", *map(integer, items.words)).word
        if method := written_method(kind, "__len__"):
            return self.whole(self.call(method, [items], {}))
        if isinstance(items.thing, EnumType | tuple | dict):
            return len(items.thing)
        raise Missing(f"len is not compiled for a {kind}")

    def _index(self, items: Value, key: Value) -> Word:
        index, length = self.whole(key), self.length(items)
        index = self.select(self.compare("slt", index, 0), self.op("add", index, length), index)
        self.fail_if(self.compare("uge", index, length), _OUTSIDE)
        return index

    def subscript(self, items: Value, key: Value) -> Value:
        kind = items.kind
        if self.is_split(items):
            return self.split(items, lambda member: self.subscript(member, key))
        if kind == CELLS:
            return integer(self.load(self.whole(key), "cells"))
        if flavour_of(kind) == "dict":
            return self.helper(DICTS[str(family_of(kind))], items, key)
        if flavour_of(kind) in ("list", "tuple"):
            index = self._index(items, key)
            return self._tuple_item(items, index) if isinstance(kind, TupleKind) else self._get(items, index)
        if kind == RANGE:
            start, _, step = items.words
            return integer(self.op("add", start, self.op("mul", self._index(items, key), step)))
        if method := written_method(kind, "__getitem__"):
            return self.call(method, [items, key], {})
        if isinstance(items.thing, tuple):
            return self.subscript(self.constant(tuple(items.thing)), key)
        if isinstance(items.thing, dict):
            place = self.helper("list_index", self.constant(tuple(items.thing)), key)
            return self.subscript(self.constant(tuple(items.thing.values())), place)
        raise Missing(f"indexing a {kind} is not compiled")

    def _tuple_item(self, items: Value, index: Word) -> Value:
        parts = items.parts()
        if isinstance(index, int):
            return self.refreshed(parts[index])
        if not parts:
            raise Dead
        if is_static(items.kind):
            return static(Choice(index, parts))
        if items.is_constant:
            return self._get(self.table(parts), index)
        return self.split(static(Choice(index, parts)), lambda part: part)

    def set_subscript(self, items: Value, key: Value, item: Value) -> Value:
        if self.is_split(items):
            return self.split(items, lambda member: self.set_subscript(member, key, item))
        if items.kind == CELLS:
            self.store(self.whole(key), self.whole(item), "cells")
        elif flavour_of(items.kind) == "dict":
            self.helper("set_entry", items, key, item)
        elif flavour_of(items.kind) == "list":
            self._put(self._fitted(items, item), self._index(items, key), item)
        elif method := written_method(items.kind, "__setitem__"):
            self.call(method, [items, key, item], {})
        else:
            raise Missing(f"the items of a {items.kind} cannot be assigned")
        return NOTHING

    def sliced(self, items: Value, bounds: Sequence[Value]) -> Value:
        if self.is_split(items):
            return self.split(items, lambda member: self.sliced(member, bounds))
        if isinstance(items.kind, TupleKind) and all(bound.is_constant for bound in bounds) and bounds[2].words != (0,):
            start, stop, step = (int(self.whole(bound)) if bound.words else None for bound in bounds)
            return tuple_of(items.parts()[start:stop:step])
        if written_method(items.kind, "__getitem__") and written_method(items.kind, "__len__"):
            return self.helper("sliced", items, *bounds)
        flavour = flavour_of(items.kind)
        if flavour not in ("list", "tuple"):
            raise Missing(f"a {items.kind} cannot be sliced. Slice list(...) of it")
        return self.flavoured(self.helper("sliced", items, *bounds), flavour)

    def unpacked(self, items: Value, count: int) -> Value:
        if self.is_split(items):
            return self.split(items, lambda member: self.unpacked(member, count))
        if flavour_of(items.kind) not in ("list", "tuple"):
            items = self.helper("listed", items)
        self.fail_if(self.compare("ne", self.length(items), count), f"there are not exactly {count} values here")
        return tuple_of(self.subscript(items, integer(index)) for index in range(count))

    def iterate(self, items: Value, consume: Consumer) -> None:
        kind, thing = items.kind, items.thing
        if self.is_split(items):
            self.split(items, lambda member: self.iterate(member, consume) or NOTHING)  # type: ignore[func-returns-value]
        elif isinstance(thing, Lazy):
            if thing.used or thing.loop_depth < self.loop_depth:
                raise Unsupported("a generator can be gone through only once. Make it a list")
            thing.used = True
            thing.run(consume)
        elif kind == RANGE:
            self._iterate_range(items, consume)
        elif isinstance(kind, TupleKind):
            self._iterate_tuple(items, consume)
        elif flavour_of(kind) == "set":
            raise Unsupported(
                "a set has no fixed order, so such games may not even replay. Go through sorted(...) of it"
            )
        elif flavour_of(kind) == "dict":
            self.iterate(self.entries(items), lambda pair: consume(pair.parts()[0]))
        elif flavour_of(kind):
            more = lambda index: self.compare("slt", index, self.length(items))  # noqa: E731
            self.count(0, more, lambda index: consume(self._get(items, index)))
        elif method := written_method(kind, "__iter__"):
            self.iterate(self.call(method, [items], {}), consume)
        elif isinstance(thing, EnumType | tuple | dict):
            self.iterate(self.constant(tuple(thing)), consume)
        else:
            raise Missing(f"going through a {kind} is not compiled")

    def _iterate_tuple(self, items: Value, consume: Consumer) -> None:
        parts = items.parts()
        if len(parts) > 1 and not is_static(items.kind) and len({part.kind for part in parts}) == 1:
            more = functools.partial(self.compare, "sgt", len(parts))
            self.count(0, more, lambda index: consume(self._tuple_item(items, index)))
            return
        self.loop_depth += 1
        try:
            for part in parts:
                if self.ir.current is not None:
                    consume(part)
        finally:
            self.loop_depth -= 1

    def _iterate_range(self, items: Value, consume: Consumer) -> None:
        start, stop, step = items.words

        def more(index: Word) -> Word:
            rising = self.compare("sgt", step, 0)
            return self.select(rising, self.compare("slt", index, stop), self.compare("sgt", index, stop))

        self.count(start, more, lambda index: consume(integer(index)), step)
