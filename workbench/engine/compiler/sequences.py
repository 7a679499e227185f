"""Making lists, and the length, items and iteration of anything that has them."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Sequence
from enum import EnumType
from typing import Any

from workbench.engine.compiler import abi, heap, texts
from workbench.engine.compiler.classes import CHANGING_A_CONSTANT, method_of, refusal, written_method
from workbench.engine.compiler.constants import constant
from workbench.engine.compiler.conversions import coerce, for_each_member, split, table, whole
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.ir import Dead, Word
from workbench.engine.compiler.prelude import lists, strings
from workbench.engine.compiler.values import (
    CELLS,
    NOTHING,
    RANGE,
    Choice,
    Consumer,
    Lazy,
    ListKind,
    Lookup,
    Missing,
    StaticKind,
    Unsupported,
    Value,
    flavour_of,
    integer,
    is_static,
    is_whole,
    members_of,
    static,
    tuple_of,
)
from workbench.engine.kinds import INT, NONE, TEXT, Kind, TableKind, TupleKind
from workbench.rules.components import Array
from workbench.rules.zones import Zone

_SHORT_LOOP = 1000


def new_list(code: Emitter, items: Sequence[Value] = (), flavour: str = "list", label: object = None) -> Value:
    """`label` tells apart the lists that one expression makes."""
    site = (code.scope.path, code.node, flavour, label)
    for item in items:
        code.program.widen(site, _storable(item).kind)
    made = heap.new(code, ListKind(code.program.kind(site), flavour, frozenset([site])), len(items))
    for index, item in enumerate(items):
        heap.put(code, made, index, coerce(code, item, heap.item_kind(made)))
    return made


def append(code: Emitter, items: Value, item: Value) -> None:
    heap.append(code, *_fitted(code, items, item))


def _storable(item: Value) -> Value:
    if is_static(item.kind):
        raise Unsupported(f"a list cannot hold a {item.kind}. Choose with `if`, or keep such things in a constant")
    return item


def _fitted(code: Emitter, items: Value, item: Value) -> tuple[Value, Value]:
    """The list, widened to hold the item, and the item as the list holds it."""
    if not isinstance(items.kind, ListKind):
        raise Missing(CHANGING_A_CONSTANT)
    for site in items.kind.sites:
        code.program.widen(site, _storable(item).kind)
    items = heap.refreshed(code, items, always=True)
    return items, coerce(code, item, heap.item_kind(items))


def is_row(kind: Kind) -> bool:
    """Whether going through it is the same as counting up to its length."""
    names = ("__iter__", "__getitem__", "__len__")
    of_the_kit = any(all(written_method(kind, name) is vars(cls)[name] for name in names) for cls in (Array, Zone))
    return of_the_kit or flavour_of(kind) in ("list", "tuple", "range")


def _is_listing(thing: Any) -> bool:
    """An enum, a named tuple, or a constant list or dict of things that have no words, such as functions."""
    is_named_tuple = isinstance(thing, tuple) and type(thing).__bases__ == (tuple,) and hasattr(thing, "_fields")
    return is_named_tuple or type(thing) in (list, dict, EnumType)


def contents(code: Emitter, items: Value) -> Value:
    """Such a listing as a tuple, and a text as its letters; anything else as it is."""
    if items.kind == TEXT:
        return code.call(strings.letters, items)
    if isinstance(items.thing, Lookup):
        return items.thing.keys
    return constant(code, tuple(items.thing)) if _is_listing(items.thing) else items


def length(code: Emitter, items: Value) -> Word:
    kind = items.kind
    if items.is_split:
        return split(code, items, lambda member: integer(length(code, member))).word
    if isinstance(kind, TupleKind):
        return len(kind.items)
    if kind == TEXT:
        return texts.in_python(code, len, INT, items).word
    if isinstance(kind, TableKind | ListKind):
        return heap.length(code, items)
    if method := method_of(kind, "__len__"):
        count = whole(code, code.call(method, items))
        code.fail_if(0 if is_row(kind) else code.compare("slt", count, 0), "a length cannot be negative")
        return count
    if _is_listing(items.thing):
        return len(items.thing)
    raise refusal(f"len is not compiled for a {kind}", len, items)


def _index(code: Emitter, items: Value, key: Value) -> Word:
    index, count = whole(code, key), length(code, items)
    index = code.select(code.compare("slt", index, 0), code.op("add", index, count), index)
    code.fail_if(code.compare("uge", index, count), "the index is out of range")
    return index


@for_each_member
def subscript(code: Emitter, items: Value, key: Value) -> Value:
    kind, thing = items.kind, items.thing
    if kind == CELLS:
        return integer(code.load(whole(code, key), "cells"))
    if isinstance(kind, TupleKind):
        return _tuple_item(code, items, _index(code, items, key))
    if items.flavour in ("list", "tuple"):
        return heap.get(code, items, _index(code, items, key))
    if kind == TEXT:
        return texts.in_python(code, operator.getitem, TEXT, items, key)
    if isinstance(thing, Lazy) and thing.is_sliceable:
        return subscript(code, code.call(lists.listed, items), key)
    if kind == RANGE:
        return integer(code.op("add", items.word, code.op("mul", _index(code, items, key), items.words[2])))
    if method := method_of(kind, "__getitem__"):
        return code.call(method, items, key)
    if type(thing) is dict:
        places = constant(code, {known: place for place, known in enumerate(thing)})
        place = (
            code.call(lists.Sequence.index, contents(code, items), key)
            if places.thing
            else subscript(code, places, key)
        )
        return subscript(code, constant(code, tuple(thing.values())), place)
    if isinstance(thing, Lookup):
        return subscript(code, thing.values, code.call(lists.Sequence.index, thing.keys, key))
    if isinstance(thing, EnumType):
        return subscript(code, constant(code, dict(thing.__members__)), key)
    if _is_listing(thing):
        return subscript(code, contents(code, items), key)
    raise refusal(f"indexing a {kind} is not compiled", lambda example: example[0], items)


def _tuple_item(code: Emitter, items: Value, index: Word) -> Value:
    parts = items.parts()
    if isinstance(index, int):
        return heap.refreshed(code, parts[index])
    if not parts:
        raise Dead
    if is_static(items.kind):
        return static(Choice(index, parts))
    if items.is_constant:
        return heap.get(code, table(code, parts), index)
    return split(code, static(Choice(index, parts)), lambda part: part)


@for_each_member
def set_subscript(code: Emitter, items: Value, key: Value, item: Value) -> Value:
    if items.kind == CELLS:
        code.store(whole(code, key), whole(code, item), "cells")
    elif items.flavour == "list":
        items, item = _fitted(code, items, item)
        heap.put(code, items, _index(code, items, key), item)
    elif method := method_of(items.kind, "__setitem__"):
        code.call(method, items, key, item)
    else:
        raise refusal(f"the items of a {items.kind} cannot be assigned", lambda example: example.__setitem__, items)
    return NOTHING


@for_each_member
def delete_subscript(code: Emitter, items: Value, key: Value) -> Value:
    if not (method := method_of(items.kind, "__delitem__")):
        message = "`del` is compiled only for an item of a list or a dict. For a zone use pop(index)"
        raise refusal(message, lambda example: example.__delitem__, items)
    code.call(method, items, key)
    return NOTHING


@for_each_member
def sliced(code: Emitter, items: Value, bounds: Sequence[Value]) -> Value:
    if isinstance(items.thing, Lazy) and items.thing.is_sliceable:
        items = code.call(lists.listed, items)
    if items.kind == TEXT:
        return texts.in_python(code, texts.part_of, TEXT, items, *bounds)
    known = all(bound.is_constant and (bound.kind == NONE or is_whole(bound.kind)) for bound in bounds)
    if isinstance(items.kind, TupleKind) and known and bounds[2].words != (0,):
        start, stop, step = (int(bound.word) if bound.words else None for bound in bounds)
        return tuple_of(items.parts()[start:stop:step])
    if not is_row(items.kind) or items.kind == RANGE:
        raise refusal(f"slicing a {items.kind} is not compiled. Slice list(...) of it", lambda row: row[:], items)
    return heap.flavoured(code, code.call(lists.sliced, items, *bounds), items.flavour or "list")


@for_each_member
def unpacked(code: Emitter, items: Value, count: int) -> Value:
    """A tuple of exactly `count` items."""
    items = contents(code, items)
    if not is_row(items.kind):
        _check_iterable(items)
        items = code.call(lists.listed, items)
    code.fail_if(code.compare("ne", length(code, items), count), f"there are not exactly {count} values here")
    return tuple_of(subscript(code, items, integer(index)) for index in range(count))


def _is_iterable(kind: Kind) -> bool:
    is_lazy = isinstance(kind, StaticKind) and isinstance(kind.thing, Lazy)
    return bool(is_lazy or flavour_of(kind) or written_method(kind, "__iter__"))


def _check_iterable(items: Value) -> None:
    if not _is_iterable(items.kind):
        raise refusal(f"going through a {items.kind} is not compiled", iter, items)


def opened(code: Emitter, items: Value) -> Value:
    """What `iter` does at once, though the items are wanted later: None fails, and a dict notes its size."""

    def can_wait(kind: Kind) -> bool:
        method = method_of(kind, "__iter__")
        return inspect.isgeneratorfunction(method) if method else _is_iterable(kind)

    def each(member: Value) -> Value:
        _check_iterable(member := contents(code, member))
        return member if can_wait(member.kind) else _iterator(code, member)

    return items if all(map(can_wait, members_of(items.kind))) else split(code, items, each)


def _iterator(code: Emitter, items: Value) -> Value:
    iterator = code.call(method_of(items.kind, "__iter__"), items)
    if not isinstance(iterator.thing, Lazy | Choice):
        raise Unsupported(f"{items.kind}.__iter__ must give an iterator. Write `yield from`")
    return iterator


@for_each_member
def iterate(code: Emitter, items: Value, consume: Consumer) -> Value:
    items = contents(code, items)
    _check_iterable(items)
    if isinstance(lazy := items.thing, Lazy):
        if lazy.used or lazy.loop_depth < code.loop_depth:
            raise Unsupported("a generator is compiled only if it is gone through once. Keep a list and an index")
        lazy.used = True
        lazy.run(consume)
    elif items.kind == RANGE:
        start, stop, step = items.words

        def more(index: Word) -> Word:
            rising = code.compare("sgt", step, 0)
            return code.select(rising, code.compare("slt", index, stop), code.compare("sgt", index, stop))

        code.count(start, more, lambda index: consume(integer(index)), step)
    elif isinstance(items.kind, TupleKind):
        _iterate_tuple(code, items, consume)
    elif items.flavour in ("list", "tuple"):
        code.count(
            0,
            lambda index: code.compare("slt", index, heap.length(code, items)),
            lambda index: consume(heap.get(code, items, index)),
        )
    else:
        iterate(code, _iterator(code, items), consume)
    return NOTHING


def _iterate_tuple(code: Emitter, items: Value, consume: Consumer) -> None:
    parts = items.parts()
    if len(parts) > 1 and not is_static(items.kind) and len({part.kind for part in parts}) == 1:
        code.count_to(len(parts), lambda index: consume(_tuple_item(code, items, index)))
        return
    code.loop_depth += 1
    try:
        for part in parts:
            if code.ir.current is not None:
                consume(part)
    finally:
        code.loop_depth -= 1


def fuelled_loop(code: Emitter, items: Value, lap: Consumer) -> None:
    """A short loop of a known length pays at the start, and the kit's own loops over components are free."""
    rounds = len(items.kind.parts) if isinstance(items.kind, TupleKind) else None
    if items.kind == RANGE and items.is_constant:
        rounds = len(range(*map(int, items.words))[:_SHORT_LOOP])
    prepaid = rounds is not None and rounds < _SHORT_LOOP
    if rounds and prepaid and not code.scope.is_kit:
        code.spend_fuel(rounds * abi.USUAL_LAP)
    free = prepaid or (code.scope.is_kit and items.kind != RANGE and not isinstance(items.thing, Lazy))

    def paid_lap(item: Value) -> None:
        with code.paid_lap():
            lap(item)

    iterate(code, items, code.here(lap if free else paid_lap))
