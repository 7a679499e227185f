"""Loops over a set. They compile if their result cannot depend on its order, or if Python's order is known."""

from __future__ import annotations

import ast
import contextlib
import inspect
from collections.abc import Iterable, Iterator, Sequence

from workbench.engine.compiler import heap, sequences, texts
from workbench.engine.compiler.conversions import for_each_member
from workbench.engine.compiler.emitter import Emitter, wrapped
from workbench.engine.compiler.values import (
    GIVEN_STIRRED,
    NEVER,
    STIRRED,
    Consumer,
    ListKind,
    Unsupported,
    Value,
    integer,
    is_whole,
    kinds_in,
    members_of,
)
from workbench.engine.kinds import (
    BOOL,
    FLOAT,
    INT,
    CollectionKind,
    EnumKind,
    Kind,
    RecordKind,
    TableKind,
    TupleKind,
    UnionKind,
)
from workbench.engine.sources import definition_of

_IN_ORDER = (
    "Write sorted(...) round it, go through a list and test `in` it, "
    "or drop the repeats of a list with dict.fromkeys(...), which keeps their order"
)
SET_ORDER = f"this set has no fixed order, so such games may not even replay. {_IN_ORDER}"
_STIRRED_ORDER = f"a set that loses members, or is made from other sets, has no fixed order when compiled. {_IN_ORDER}"
_STEADY = (INT, BOOL, FLOAT, NEVER)
_HARMLESS_CALLS = ("abs", "len", "max", "min", "int", "bool", "str", "range", "sum", "any", "all")
_HARMLESS_METHODS = ("count", "get", "index", "startswith", "endswith", "values")  # an author's own are refused later
_COUNTING = (any, all, len)
_ORDER_FREE = (*_COUNTING, sum, min, max, sorted, set, frozenset)


def in_any_order(code: Emitter, loop: ast.For, items: Value, lap: Consumer) -> None:
    if items.flavour not in ("set", "frozenset") or not _only_adds_up(code, loop):
        sequences.fuelled_loop(code, items, lap)
        return
    with any_order(code):
        sequences.fuelled_loop(code, heap.flavoured(code, items, "list"), lap)


@contextlib.contextmanager
def any_order(code: Emitter) -> Iterator[None]:
    before, code.is_unordered = code.is_unordered, True
    try:
        yield
    finally:
        code.is_unordered = before


def takes_any_order(callee: object, call: ast.Call) -> bool:
    are_plain = all(named.arg != "key" and isinstance(named.value, ast.Constant) for named in call.keywords)
    if callee is len and isinstance(call.args[0], ast.GeneratorExp):
        return False
    return len(call.args) == 1 and are_plain and any(callee is function for function in _ORDER_FREE)


def goes_in_any_order(code: Emitter, comprehension: ast.expr, source: Value) -> bool:
    """Whether it goes through a set, and only reads."""
    parts = list(ast.iter_child_nodes(comprehension))
    first = next(part for part in parts if isinstance(part, ast.comprehension))
    rest = [first.target, *first.ifs, *(part for part in parts if part is not first)]
    return source.flavour in ("set", "frozenset") and _only_reads(code, rest)


def as_unordered(code: Emitter, items: Value, consumer: object) -> Value:
    """Of two equal items, the first is kept, so they must be alike in every way: 1 and 1.0 are not."""
    kinds = kinds_in(heap.item_kind(items))
    if consumer not in _COUNTING and any(kind == FLOAT or isinstance(kind, UnionKind | ListKind) for kind in kinds):
        raise Unsupported(SET_ORDER)
    lose_order(code, items)
    return heap.flavoured(code, items, "set")


def check_order_is_free(code: Emitter, *numbers: Value) -> None:
    """Whole numbers add up to the same in any order, but floats and lists do not."""
    kinds = (kind for number in numbers for kind in members_of(number.kind))
    if code.is_unordered and not code.scope.is_kit and not all(map(is_whole, kinds)):
        raise Unsupported(SET_ORDER)


def _only_adds_up(code: Emitter, loop: ast.For) -> bool:
    """The loop adds to variables that it does not read, and its own variables are used nowhere else."""
    totals: set[str] = set()
    read: list[ast.expr] = []

    def fits(statements: Sequence[ast.stmt]) -> bool:
        for statement in statements:
            match statement:
                case ast.AugAssign(target=ast.Name(id=name), op=ast.Add() | ast.Sub(), value=amount):
                    totals.add(name)
                    read.append(amount)
                case ast.If(test=condition, body=body, orelse=orelse) if fits(body) and fits(orelse):
                    read.append(condition)
                case ast.Pass() | ast.Continue():
                    pass
                case _:
                    return False
        return True

    targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
    own = {target.id for target in targets if isinstance(target, ast.Name)}
    if len(own) < len(targets) or not fits(loop.body):
        return False
    inside = {node for part in (loop.target, *loop.body) for node in ast.walk(part)}
    outside = (node for node in ast.walk(definition_of(code.scope.function.__code__)) if node not in inside)
    if own & totals or any(isinstance(node, ast.Name) and node.id in own for node in outside):
        return False
    reads_a_total = any(isinstance(node, ast.Name) and node.id in totals for part in read for node in ast.walk(part))
    return not reads_a_total and _only_reads(code, read)


def _only_reads(code: Emitter, parts: Iterable[ast.AST]) -> bool:
    for node in (node for part in parts for node in ast.walk(part)):
        match node:
            case ast.Call(func=ast.Name(id=name), args=arguments) if name in _HARMLESS_CALLS:
                if code.scope.owner_of(name) or not arguments:
                    return False
            case ast.Call(func=ast.Attribute(attr=name)) if name in _HARMLESS_METHODS:
                pass
            case ast.Call() | ast.Await() | ast.Yield() | ast.YieldFrom() | ast.NamedExpr():
                return False
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                return False
    return True


def lose_order(code: Emitter, members: Value) -> None:
    for site in getattr(members.kind, "sites", ()):
        code.program.mark((STIRRED, site))


def check_order_is_known(code: Emitter, members: Value) -> None:
    kind = heap.refreshed(code, members, always=True).kind
    if not isinstance(kind, ListKind) or not _hashes_steadily(kind.item):
        raise Unsupported(SET_ORDER)
    if any(code.program.is_marked((mark, site)) for site in kind.sites for mark in (STIRRED, GIVEN_STIRRED)):
        raise Unsupported(_STIRRED_ORDER)


def _hashes_steadily(kind: Kind) -> bool:
    """Texts and plain enums hash differently in each process, except within a record."""
    if isinstance(kind, RecordKind):
        return not any(isinstance(part, CollectionKind | TableKind) for part in kinds_in(kind))
    if isinstance(kind, EnumKind):
        return inspect.getattr_static(kind.cls, "__hash__") is vars(int)["__hash__"]
    if isinstance(kind, ListKind | TableKind):
        return kind.flavour == "tuple" and _hashes_steadily(kind.item)
    return all(map(_hashes_steadily, kind.parts)) if isinstance(kind, TupleKind | UnionKind) else kind in _STEADY


@for_each_member
def python_hash(code: Emitter, key: Value) -> Value:
    """Python is asked, but for a tuple: its hash is a form of xxHash over those of its items."""
    if key.flavour != "tuple":
        return texts.in_python(code, hash, INT, key)
    first, second, fifth = map(wrapped, (0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x27D4EB2F165667C5))
    code.ir.set(slot := code.ir.slot(), fifth)

    def take_in(item: Value) -> None:
        lane = code.op("mul", python_hash(code, item).word, second)
        total = code.op("add", code.ir.get(slot), lane)
        code.ir.set(slot, code.op("mul", code.op("or", code.op("shl", total, 31), code.op("lshr", total, 33)), first))

    sequences.iterate(code, key, take_in)
    total = code.op("add", code.ir.get(slot), code.op("xor", sequences.length(code, key), fifth ^ 3527539))
    return integer(code.select(code.compare("eq", total, -1), 1546275796, total))
