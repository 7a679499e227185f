"""Collections that lie in the state or in a record's words, and the lists of the heap that stand for them in play.

A field's first cell is 0, or one more than the place of its list in the heap. See engine/live.py for the scheme.
"""

from __future__ import annotations

import functools

from workbench.engine.compiler import abi, heap, sequences
from workbench.engine.compiler.conversions import coerce, for_each_member, only
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.ir import Dead, Word
from workbench.engine.compiler.prelude import fields, tables
from workbench.engine.compiler.values import (
    NEVER,
    NOTHING,
    ListKind,
    Unsupported,
    Value,
    boolean,
    flavour_of,
    integer,
    members_of,
    static,
    tuple_of,
)
from workbench.engine.kinds import CollectionKind, Kind, TableKind, TupleKind, holds_collections
from workbench.engine.live import SHARED

_REGION = "collections"
LENGTH, FIRST = CollectionKind.LENGTH, CollectionKind.FIRST


def _flavour(kind: CollectionKind) -> str:
    name = kind.container.__name__
    return f"{name}({kind.factory.__name__})" if kind.factory else name


def _of_flavour(code: Emitter, value: Value, kind: CollectionKind) -> Value:
    return only(code, value, lambda member: flavour_of(member) == _flavour(kind), kind)


def get(code: Emitter, kind: CollectionKind, at: Word) -> Value:
    code.when(code.compare("eq", code.load(at, _REGION), 0), lambda: code.call(fields.load, static(kind), integer(at)))
    return _held(code, kind, at)


def _held(code: Emitter, kind: CollectionKind, at: Word) -> Value:
    """Fields that are declared alike share one inferred kind, as if they were one variable."""
    if (held := code.program.kind(kind)) == NEVER:
        raise Dead
    return heap.refreshed(code, Value(held, (code.op("sub", code.load(at, _REGION), 1),)))


def assign(code: Emitter, kind: CollectionKind, at: Word, value: Value) -> None:
    value = _of_flavour(code, value, kind)
    if kind.container is not tuple and any(isinstance(member, TableKind) for member in members_of(value.kind)):
        raise Unsupported(f"a field cannot share a constant {value.flavour}. Give it a copy: add `.copy()`")
    code.program.widen(kind, ListKind(NEVER, _flavour(kind)))
    code.store(at, code.op("add", coerce(code, value, code.program.widen(kind, value.kind)).word, 1), _REGION)
    code.set_control(abi.ESCAPED, -1)  # so no function frees it on returning


def load(code: Emitter, declared: Value, at: Value) -> None:
    assign(code, declared.thing, at.word, _read(code, declared.thing, at.word))


def _read(code: Emitter, kind: Kind, at: Word) -> Value:
    if isinstance(kind, TupleKind) and holds_collections(kind):
        places = zip(kind.items, kind.offsets, strict=True)
        return tuple_of(_read(code, item, code.op("add", at, offset)) for item, offset in places)
    if not isinstance(kind, CollectionKind):
        return code.read(kind, at, _REGION)
    is_row = kind.container in (list, tuple)
    made = sequences.new_list(code, flavour="list" if is_row else _flavour(kind), label=kind)

    def add(index: Word) -> None:
        item = _read(code, kind.item, _place(code, kind, at, index))
        sequences.append(code, made, item) if is_row else code.call(tables.add_entry, made, item)

    code.count_to(code.load(code.op("add", at, LENGTH), _REGION), add)
    return heap.flavoured(code, heap.refreshed(code, made, True), _flavour(kind))


def _place(code: Emitter, kind: CollectionKind, at: Word, index: Word) -> Word:
    return code.op("add", code.op("add", at, FIRST), code.op("mul", index, kind.item.width))


def save_all(code: Emitter, turn_ends: bool) -> None:
    for at, kind in code.program.blueprint.collections:
        code.when(
            code.load(at, _REGION),
            functools.partial(code.call, fields.save, static(kind), integer(at), boolean(int(turn_ends))),
        )
    if turn_ends:
        code.set_control(abi.HEAP_TOP, 0)


def save(code: Emitter, declared: Value, at: Value, turn_ends: Value) -> None:
    _write(code, _held(code, declared.thing, at.word), declared.thing, at.word, turn_ends.word)
    code.when(turn_ends.word, lambda: code.store(at.word, 0, _REGION))


def _write(code: Emitter, value: Value, kind: Kind, at: Word, turn_ends: Word) -> None:
    if isinstance(kind, CollectionKind):
        _write_collection(code, _of_flavour(code, value, kind), kind, at, turn_ends)
    elif isinstance(kind, TupleKind) and holds_collections(kind):
        parts = sequences.unpacked(code, only(code, value, lambda it: flavour_of(it) == "tuple", kind), len(kind.items))
        for part, item, offset in zip(parts.parts(), kind.items, kind.offsets, strict=True):
            _write(code, heap.refreshed(code, part), item, code.op("add", at, offset), turn_ends)
    else:
        code.write(at, coerce(code, value, kind).words, _REGION)


@for_each_member
def _write_collection(code: Emitter, value: Value, kind: CollectionKind, at: Word, turn_ends: Word) -> Value:
    count, before = sequences.length(code, value), code.load(code.op("add", at, LENGTH), _REGION)
    code.fail_if(code.compare("sgt", count, kind.capacity), kind.overflow)
    if kind.is_changeable and isinstance(value.kind, ListKind):
        shared = SHARED.format(kind.container.__name__)
        code.when(turn_ends, lambda: code.fail_if(heap.retire(code, value), shared))
    rows = value if value.flavour == "tuple" else heap.flavoured(code, value, "list")
    item_kind = kind.item
    if kind.is_set:  # in the order of their words, so that equal sets have equal cells
        words = sequences.new_list(code, label=kind)
        sequences.iterate(
            code,
            rows,
            lambda it: sequences.append(code, words, tuple_of(map(integer, coerce(code, it, kind.item).words))),
        )
        rows, item_kind = code.call(sorted, words), tuple_of([integer(0)] * kind.item.width).kind

    def put(index: Word) -> None:
        item = sequences.subscript(code, rows, integer(index))
        _write(code, item, item_kind, _place(code, kind, at, index), turn_ends)

    code.count_to(count, put)
    end = _place(code, kind, at, before)
    code.count_to(end, lambda cell: code.store(cell, 0, _REGION), _place(code, kind, at, count))
    code.store(code.op("add", at, LENGTH), count, _REGION)
    return NOTHING


def field_of_record(code: Emitter, field: Value) -> Value:
    """A tuple of any length, which an action or event holds in its own words, as an ordinary one."""
    if not isinstance(kind := field.kind, CollectionKind):
        return field
    items = Value(TupleKind((kind.item,) * kind.capacity), field.words[FIRST:]).parts()
    made = heap.new(code, ListKind(kind.item, "tuple"), kind.capacity)
    for index, item in enumerate(items):
        heap.put(code, made, index, item)
    heap.resize(code, made, field.words[LENGTH])
    return made
