"""How lists lie in memory. They live in a machine's own heap, so a copy of the machine has them too.

A set or a dict is the list of its members or pairs, with a second list just after it: its hash index.
Then comes a count of the keys that were taken out, by which a loop over a dict notices that.
A deque counts its changes there.
"""

from __future__ import annotations

from workbench.engine.compiler import abi
from workbench.engine.compiler.emitter import READ_ONLY, Emitter
from workbench.engine.compiler.hashing import FEW, HASHED
from workbench.engine.compiler.ir import Dead, Word
from workbench.engine.compiler.values import NEVER, ListKind, Value, holds_lists, join
from workbench.engine.kinds import INT, Kind, TableKind

LENGTH, CAPACITY, ITEMS, _HEADER = range(4)
_FIRST_CAPACITY = 6
_FULL = f"the lists made in this turn need more than {abi.HEAP_CELLS:,} numbers"


def _load(code: Emitter, items: Value, field: int) -> Word:
    return code.load(code.op("add", items.word, field), "heap", code.control(abi.HEAP))


def _write(code: Emitter, at: Word, *words: Word) -> None:
    code.write(at, words, "heap", code.control(abi.HEAP))


def _note_change(code: Emitter, items: Value) -> None:
    for site in getattr(items.kind, "sites", ()):
        code.program.mark(("changed", site))


def item_kind(items: Value) -> Kind:
    assert isinstance(items.kind, ListKind | TableKind)
    return items.kind.item


def new(code: Emitter, kind: ListKind, length: int = 0) -> Value:
    """Its items are yet to be put."""
    capacity, index = length or _FIRST_CAPACITY, (0,) * (_HEADER + 1) * (kind.flavour in (*HASHED, "deque"))
    code.allocates, at = True, code.control(abi.HEAP_TOP)
    first = code.op("add", at, _HEADER + len(index))
    top = code.op("add", first, capacity * kind.item.width)
    code.make_room(abi.HEAP, top, abi.HEAP_CELLS, _FULL)
    code.set_control(abi.HEAP_TOP, top)
    _write(code, at, length, capacity, first, *index)
    return Value(kind, (at,))


def length(code: Emitter, items: Value) -> Word:
    return items.words[1] if isinstance(items.kind, TableKind) else _load(code, items, LENGTH)


def resize(code: Emitter, items: Value, count: Word) -> None:
    _note_change(code, items)
    _write(code, code.op("add", items.word, LENGTH), count)


def reserve(code: Emitter, items: Value, needed: Word, capacity: Word) -> None:
    """If there is no room for `needed` items, move them to a place for `capacity`."""
    call = f"call i64 @grow(ptr %m, i64 {items.word}, i64 {item_kind(items).width}, i64 {capacity})"
    code.allocates, short = True, code.compare("sgt", needed, _load(code, items, CAPACITY))
    code.when(short, lambda: code.fail_if(code.negated(code.ir.word(call)), _FULL))


def retire(code: Emitter, items: Value) -> Word:
    """Marks a list that will never grow again. Returns whether it was marked before."""
    before = _load(code, items, CAPACITY)
    _write(code, code.op("add", items.word, CAPACITY), -1)
    return code.compare("slt", before, 0)


def get(code: Emitter, items: Value, index: Word) -> Value:
    if (kind := item_kind(items)) == NEVER:
        raise Dead
    offset = code.op("mul", index, kind.width)
    if isinstance(items.kind, TableKind):
        return code.read(kind, offset, READ_ONLY, base=items.word)
    at = code.op("add", _load(code, items, ITEMS), offset)
    return refreshed(code, code.read(kind, at, "heap", code.control(abi.HEAP)))


def put(code: Emitter, items: Value, index: Word, item: Value) -> None:
    """The item must be of the list's own kind of item."""
    _note_change(code, items)
    _write(code, code.op("add", _load(code, items, ITEMS), code.op("mul", index, len(item.words))), *item.words)
    if holds_lists(item.kind):
        oldest = code.control(abi.ESCAPED)
        code.set_control(abi.ESCAPED, code.select(code.compare("slt", items.word, oldest), items.word, oldest))


def append(code: Emitter, items: Value, item: Value) -> None:
    count = length(code, items)
    reserve(code, items, longer := code.op("add", count, 1), code.op("add", count, count))
    put(code, items, count, item)
    resize(code, items, longer)


def fill(code: Emitter, items: Value) -> None:
    """Make every item the same as the first."""
    words, first, count = get(code, items, 0).words, _load(code, items, ITEMS), length(code, items)

    def copy(index: Word) -> None:
        _write(code, code.op("add", first, code.op("mul", index, len(words))), *words)

    code.count_to(count, copy, start=1)


def hash_index(code: Emitter, table: Value) -> Value:
    if isinstance(table.kind, ListKind):
        return Value(ListKind(INT), (code.op("add", table.word, _HEADER),))
    address, count = table.words  # a constant's index follows its items, and has the size that hashing.py gives it
    zeros = code.ir.word(f"call i64 @llvm.ctlz.i64(i64 {count}, i1 0)")
    size = code.select(code.compare("sgt", count, FEW), code.op("shl", 2, code.op("sub", 64, zeros)), 0)
    after = code.op("add", address, code.op("mul", count, 8 * item_kind(table).width))
    return Value(TableKind(INT, "list"), (after, size))


def removals(code: Emitter, table: Value) -> Word:
    is_counted = isinstance(table.kind, ListKind) and code.program.is_marked(note_removal)
    return _load(code, table, 2 * _HEADER) if is_counted else 0


def note_removal(code: Emitter, table: Value) -> None:
    code.program.mark(note_removal)
    _write(code, code.op("add", table.word, 2 * _HEADER), code.op("add", removals(code, table), 1))


def refreshed(code: Emitter, value: Value, always: bool = False) -> Value:
    """A list, with what has been learnt about its items since it was made."""
    kind = value.kind
    if not isinstance(kind, ListKind) or kind.flavour == "tuple" or not (always or kind.item == NEVER):
        return value
    return Value(
        ListKind(join([kind.item, *map(code.program.kind, kind.sites)]), kind.flavour, kind.sites), value.words
    )


def flavoured(code: Emitter, items: Value, flavour: str) -> Value:
    """The same memory, seen as another type of collection."""
    kind = refreshed(code, items).kind
    if isinstance(kind, TableKind):
        return Value(TableKind(kind.item, flavour), items.words)
    assert isinstance(kind, ListKind)
    return Value(ListKind(kind.item, flavour, kind.sites), items.words)
