"""The built-in functions that the translator has to know itself, the prelude's intrinsics, and calls of classes."""

from __future__ import annotations

import bisect
import collections
import copy
import dataclasses
import functools
import heapq
import inspect
import itertools
import math
import operator
import statistics
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import partial
from typing import Any

from workbench.engine.compiler import (
    arithmetic,
    comparisons,
    heap,
    operators,
    sequences,
    set_loops,
    stored,
    texts,
    variables,
)
from workbench.engine.compiler.attributes import has_attribute
from workbench.engine.compiler.classes import (
    check_type_is_known,
    is_instance,
    python_class,
    refusal,
    vet,
    written_method,
)
from workbench.engine.compiler.constants import constant, known_text, record
from workbench.engine.compiler.conversions import coerce, conditional, for_each_member, split, whole
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.hashing import DEFAULT_DICTS
from workbench.engine.compiler.named_attributes import get_named, set_named
from workbench.engine.compiler.prelude import (
    functions,
    intrinsics,
    iterators,
    library,
    lists,
    numbers,
    queues,
    strings,
    tables,
)
from workbench.engine.compiler.values import (
    LOCAL,
    NOTHING,
    PARAMS,
    RANGE,
    Lazy,
    Missing,
    RefKind,
    Super,
    Unsupported,
    Value,
    boolean,
    flavour_of,
    integer,
    is_number,
    is_static,
    is_whole,
    members_of,
    static,
    tuple_of,
)
from workbench.engine.kinds import FLOAT, INT, NONE, TEXT, EnumKind, Kind, RecordKind, record_kind
from workbench.errors import RulesError
from workbench.rules.records import Record


def _range(code: Emitter, first: Value, stop: Value | None = None, step: Value | None = None) -> Value:
    ends = (0, whole(code, first)) if stop is None else (whole(code, first), whole(code, stop))
    stride = 1 if step is None else whole(code, step)
    code.fail_if(code.compare("eq", stride, 0), "a range cannot have the step 0")
    return Value(RANGE, (*ends, stride))


@for_each_member
def _int(code: Emitter, value: Value, *base: Value) -> Value:
    if value.kind == TEXT or base:
        return texts.in_python(code, int, INT, value, *base)
    if not is_number(value.kind):
        raise refusal(f"int is not compiled for a {value.kind}", int, value)
    return arithmetic.truncated(code, value)


@for_each_member
def _float(code: Emitter, value: Value) -> Value:
    if value.kind == TEXT and value.is_constant and known_text(value) in ("inf", "-inf"):
        return constant(code, float(known_text(value)))
    if value.kind == TEXT:
        return texts.in_python(code, float, FLOAT, value)
    if not is_number(value.kind):
        raise refusal(f"float is not compiled for a {value.kind}", float, value)
    return coerce(code, value, FLOAT)


def _of_numbers(function: Callable[..., Any]) -> Callable[..., Value]:
    """The prelude's version is right for numbers alone: other things have special methods of their own for it."""

    def call(code: Emitter, *arguments: Value) -> Value:
        for kind in (kind for argument in arguments for kind in members_of(argument.kind)):
            if not (is_number(kind) or kind == NONE):
                raise Unsupported(f"{function.__name__.rstrip('_')} is compiled for numbers, and this is a {kind}")
        return code.call(function, *arguments)

    return call


def _math(name: str, code: Emitter, *arguments: Value) -> Value:
    if len(arguments) != arithmetic.MATH_FUNCTIONS[name]:
        raise Unsupported(f"math.{name} is compiled with {arithmetic.MATH_FUNCTIONS[name]} argument only")
    return arithmetic.math_function(code, name, *arguments)


def _count_bits(name: str, code: Emitter, value: Value) -> Value:
    word = whole(code, value)
    if isinstance(word, int):
        return integer(getattr(word, name)())
    size = code.ir.word(f"call i64 @llvm.abs.i64(i64 {word}, i1 0)")
    if name == "bit_count":
        return integer(code.ir.word(f"call i64 @llvm.ctpop.i64(i64 {size})"))
    return integer(code.op("sub", 64, code.ir.word(f"call i64 @llvm.ctlz.i64(i64 {size}, i1 0)")))


def _tuple(code: Emitter, items: Value | None = None) -> Value:
    if items is None or items.flavour == "tuple":
        return items or tuple_of([])
    return heap.flavoured(code, code.call(lists.listed, items), "tuple")


def _defaultdict(code: Emitter, factory: Value) -> Value:
    if not isinstance(factory.thing, type) or factory.thing not in DEFAULT_DICTS:
        raise Unsupported("a defaultdict is compiled with int, float, list, set, dict or Counter. Use `setdefault`")
    return sequences.new_list(code, flavour=DEFAULT_DICTS[factory.thing])


def _operator(name: str, code: Emitter, left: Value, right: Value) -> Value:
    return operators.binary(code, name.rstrip("_"), left, right)


def _extreme(test: str, code: Emitter, *items: Value, key: Value = NOTHING, default: Value | None = None) -> Value:
    if len(items) != 1 and (default or not items):
        raise Missing("min and max take several values, or one collection and a default")
    if len(items) == 1 or key != NOTHING or not arithmetic.are_numbers(*items):
        candidates = items[0] if len(items) == 1 else tuple_of(items)
        return code.call(functions.extreme, candidates, boolean(int(test == "gt")), key, *filter(None, [default]))

    def better(best: Value, other: Value) -> Value:
        wins = arithmetic.compare(code, test, other, best)
        if best.kind == other.kind:
            return Value(best.kind, tuple(map(partial(code.select, wins), other.words, best.words)))
        return conditional(code, wins, lambda: other, lambda: best)

    return list(itertools.accumulate(items, better))[-1]


@for_each_member
def _next(code: Emitter, items: Value, default: Value | None = None) -> Value:
    if not isinstance(items.thing, Lazy):
        raise Unsupported("next is compiled only for a generator that is made on the spot")
    return code.call(functions.first_of, items, *filter(None, [default]))


def _is_row(items: Value) -> bool:
    return all(sequences.is_row(kind) or kind == NONE for kind in members_of(items.kind))


def _reversed(code: Emitter, items: Value) -> Value:
    row = sequences.contents(code, items)
    if not _is_row(row) or any(written_method(kind, "__reversed__") for kind in members_of(row.kind)):
        raise Unsupported(f"reversed is not compiled for a {row.kind}. Write reversed(list(...))")
    return code.call(functions.backwards, row, integer(sequences.length(code, row)))


def _zip(code: Emitter, first: Value, *others: Value, strict: Value | None = None) -> Value:
    groups = [sequences.opened(code, group) for group in (first, *others)]
    at, *more = [place for place, group in enumerate(groups) if not _is_row(group)] or [0]
    if more or any(is_static(group.kind) for group in groups[:at]):
        raise Unsupported("this zip is not compiled. Write list(...) round each generator or dict in it")
    is_strict = boolean(comparisons.truth(code, strict or NOTHING))
    return code.call(functions.zipped, tuple_of(groups[:at]), groups[at], tuple_of(groups[at + 1 :]), is_strict)


def _classes(value: Value) -> tuple[Any, ...]:
    if value.flavour == "tuple" and value.kind.parts:
        return tuple(cls for part in value.parts() for cls in _classes(part))
    if not isinstance(value.thing, type | types.UnionType):
        raise Unsupported("isinstance needs classes that are known in advance")
    return (value.thing,)


@for_each_member
def _type(code: Emitter, value: Value) -> Value:
    if isinstance(value.kind, RefKind) or value.kind == PARAMS or isinstance(value.thing, LOCAL):
        raise Unsupported(f"type is not compiled for a {value.kind}. Use isinstance")
    check_type_is_known(code, value.kind)
    return static(python_class(value.kind))


def _super(code: Emitter) -> Value:
    receiver = code.scope.function.__code__.co_varnames[0]
    return static(Super(variables.read(code, "__class__").thing, variables.read(code, receiver)))


@for_each_member
def _replace(code: Emitter, original: Value, /, **changes: Value) -> Value:
    if not isinstance(kind := original.kind, RecordKind):
        raise refusal("replace is for records", dataclasses.replace, original)
    return construct(code, kind.cls, [], dict(zip(kind.named, original.parts(), strict=True)) | changes)


def construct(code: Emitter, cls: type, arguments: Sequence[Value], named: Mapping[str, Value]) -> Value:
    if issubclass(cls, Enum) and len(arguments) == 1 and not named:
        return _enum_member(code, arguments[0], EnumKind(cls))
    if not issubclass(cls, Record):
        if cls.__module__ == "itertools":
            raise Unsupported(f"itertools.{cls.__name__} is not compiled. Write it out as a `for` loop")
        is_plain = dataclasses.is_dataclass(cls) or hasattr(cls, "_fields")
        advice = f"Write `class {cls.__name__}(Record):`" if is_plain else "Use a Record, a tuple or a list"
        raise Unsupported(f"making a {cls.__name__} is not compiled. {advice}")
    try:
        given, kind = inspect.signature(cls.__init__).bind(None, *arguments, **named), record_kind(cls)
    except (TypeError, RulesError) as error:
        raise Unsupported(f"{cls.__name__}: {error}") from None
    if written_method(kind, "__init__") or cls.__new__ is not object.__new__:
        raise Unsupported(f"{kind} has its own __init__ or __new__. Do that work in a function that makes the record")
    given.apply_defaults()
    parts = [given.arguments[name] for name in kind.named]
    return record(code, kind, [part if isinstance(part, Value) else constant(code, part) for part in parts])


@for_each_member
def _enum_member(code: Emitter, value: Value, kind: EnumKind) -> Value:
    vet(kind)
    if value.kind == kind:
        return value
    if inspect.getattr_static(kind.cls, "_missing_") is not vars(Enum)["_missing_"]:
        raise Unsupported(f"{kind}(...) is not compiled for an enum with `_missing_`. Look the member up in a dict")
    if is_whole(kind) and is_whole(value.kind):
        code.fail_if(code.all_of(code.compare("ne", value.word, known) for known in kind.members), f"not a {kind}")
        return Value(kind, value.words)
    place = code.call(lists.Sequence.index, constant(code, tuple(member.value for member in kind.cls)), value)
    return sequences.subscript(code, constant(code, tuple(kind.cls)), place)


def _flavour(like: Value) -> str:
    return like.flavour or known_text(like)


def _unordered(code: Emitter, items: Value) -> Value:
    def each(member: Value) -> Value:
        return heap.flavoured(code, member, "list") if member.flavour in ("set", "frozenset") else member

    has_sets = any(flavour_of(kind) in ("set", "frozenset") for kind in members_of(items.kind))
    return split(code, items, each) if has_sets else items


def _resize(code: Emitter, items: Value, length: Value) -> None:
    heap.reserve(code, items, length.word, length.word)
    heap.resize(code, items, length.word)


def _split_text(splitter: Callable[..., list[str]], code: Emitter, *arguments: Value) -> Value:
    made = sequences.new_list(code)
    texts.pieces_of(code, splitter, arguments, partial(sequences.append, code, made))
    return heap.refreshed(code, made, True)


def _print(code: Emitter, *values: Value) -> Value:
    return texts.in_python(code, print, NONE, *(texts.shown(code, str, value) for value in values))


def _left_to_python(function: Callable[..., Any], result: Kind, code: Emitter, *arguments: Value) -> Value:
    return texts.in_python(code, function, result, *arguments)


@for_each_member
def _round(code: Emitter, number: Value, digits: Value = NOTHING) -> Value:
    if digits == NOTHING:
        return _of_numbers(numbers.round_)(code, number)
    if number.kind not in (INT, FLOAT):
        raise refusal(f"round with digits is not compiled for a {number.kind}", round, number)
    return texts.in_python(code, round, number.kind, number, integer(whole(code, digits)))


def _of_pairs(make: Callable[..., Any], code: Emitter, /, *given: Value, **named: Value) -> Value:
    """`dict(...)` and `Counter(...)`, which take keys by name too."""
    made = code.call(make, *given)
    if named:
        pairs = tuple_of(tuple_of([constant(code, key), value]) for key, value in named.items())
        code.call(tables.update, made, code.call(tables.dict_, pairs))
    return heap.refreshed(code, made, True)


def _refuse(code: Emitter, reason: Value) -> None:
    raise Unsupported(known_text(reason))


_WHOLE_MATH = (math.comb, math.factorial, math.isqrt, math.lcm, math.perm, math.trunc)
_REAL_MATH = (math.atan2, math.copysign, math.cos, math.dist, math.fabs, math.hypot, math.log10, math.sin)

# Each takes an Emitter, then values. None stands for Python's None.
TRANSLATED: dict[Any, Callable[..., Value | None]] = {
    abs: lambda code, value: operators.unary(code, value, "abs"),
    bool: lambda code, value: boolean(comparisons.truth(code, value)),
    divmod: _of_numbers(numbers.divmod_),
    float: lambda code, *given: _float(code, *given or [integer(0)]),
    getattr: get_named,
    hasattr: lambda code, owner, name: has_attribute(code, owner, known_text(name)),
    int: lambda code, *given: _int(code, *given or [integer(0)]),
    isinstance: lambda code, value, classes: boolean(is_instance(code, value, _classes(classes))),
    len: lambda code, items: integer(sequences.length(code, items)),
    max: partial(_extreme, "gt"),
    min: partial(_extreme, "lt"),
    next: _next,
    pow: lambda code, base, exponent: operators.binary(code, "pow", base, exponent),
    print: _print,
    range: _range,
    setattr: set_named,
    repr: lambda code, value: texts.shown(code, repr, value),
    str: lambda code, value: texts.shown(code, str, value),
    **{method: partial(_left_to_python, method, kind) for method, kind in texts.METHODS.items()},
    **{splitter: partial(_split_text, splitter) for splitter in texts.SPLITTERS},
    **{function: partial(_left_to_python, function, TEXT) for function in (bin, chr, format, hex)},
    **{function: partial(_left_to_python, function, INT) for function in (ord, *_WHOLE_MATH)},
    **{function: partial(_left_to_python, function, FLOAT) for function in _REAL_MATH},
    **{getattr(operator, name): partial(_operator, name) for name in ("add", "sub", "mul", "and_", "or_", "xor")},
    dict: partial(_of_pairs, tables.dict_),
    **{name: partial(_of_pairs, tables.counter) for name in (collections.Counter, typing.Counter)},
    reversed: _reversed,
    round: _round,
    super: _super,
    tuple: _tuple,
    type: _type,
    zip: _zip,
    int.bit_count: partial(_count_bits, "bit_count"),
    int.bit_length: partial(_count_bits, "bit_length"),
    collections.defaultdict: _defaultdict,
    dataclasses.replace: _replace,
    operator.index: lambda code, value: integer(whole(code, value)),
    math.ceil: _of_numbers(numbers.ceil),
    math.floor: _of_numbers(numbers.floor),
    math.isfinite: lambda code, number: boolean(arithmetic.is_finite(code, coerce(code, number, FLOAT))),
    **{getattr(math, name): partial(_math, name) for name in arithmetic.MATH_FUNCTIONS},
    Record.replace: _replace,
    intrinsics.c_function: lambda code, name, *given: arithmetic.c_function(code, known_text(name), *given),
    intrinsics.check_hashable: lambda code, key: comparisons.check_hashable(key),
    intrinsics.check_order_is_known: set_loops.check_order_is_known,
    intrinsics.lose_order: set_loops.lose_order,
    intrinsics.python_hash: set_loops.python_hash,
    intrinsics.check_sortable: comparisons.check_sortable,
    intrinsics.column: lambda code, rows, index: tuple_of(
        sequences.subscript(code, row, index) for row in rows.parts()
    ),
    intrinsics.empty: lambda code, like: sequences.new_list(code, flavour=_flavour(like)),
    intrinsics.fill: heap.fill,
    intrinsics.hash_index: heap.hash_index,
    intrinsics.hashed: comparisons.hashed,
    intrinsics.lengths: lambda code, rows: tuple_of(integer(sequences.length(code, row)) for row in rows.parts()),
    intrinsics.load_field: stored.load,
    intrinsics.save_field: stored.save,
    intrinsics.push: sequences.append,
    intrinsics.refuse: _refuse,
    intrinsics.note_removal: heap.note_removal,
    intrinsics.removals: lambda code, table: integer(heap.removals(code, table)),
    intrinsics.resize: _resize,
    intrinsics.same: lambda code, one, other: boolean(comparisons.same(code, one, other)),
    intrinsics.seen_as: lambda code, items, like: heap.flavoured(code, items, _flavour(like)),
    intrinsics.unordered: _unordered,
}
_OF_MODULES = (  # each with the prelude's module that has those of its functions
    (itertools, iterators, "accumulate chain combinations combinations_with_replacement count cycle dropwhile"),
    (itertools, iterators, "groupby islice pairwise permutations product repeat takewhile"),
    (bisect, queues, "bisect_left bisect_right"),
    (collections, queues, "deque"),
    (copy, library, "copy deepcopy"),
    (functools, library, "partial reduce"),
    (heapq, queues, "heapify heappop heappush nlargest nsmallest"),
    (operator, library, "attrgetter itemgetter"),
    (statistics, library, "mean"),
)
IN_PRELUDE: dict[Any, Callable[..., Any]] = {
    all: functions.all_,
    any: functions.any_,
    dict.fromkeys: tables.from_keys,
    enumerate: functions.enumerate_,
    filter: functions.filter_,
    frozenset: tables.frozenset_,
    iter: functions.iter_,
    list: lists.listed,
    map: functions.map_,
    set: tables.set_,
    sorted: functions.sorted_,
    str.join: strings.join,
    sum: functions.sum_,
    itertools.chain.from_iterable: iterators.flattened,
    math.gcd: numbers.gcd,
    math.prod: functions.prod,
    **{getattr(own, name): getattr(ours, name) for own, ours, names in _OF_MODULES for name in names.split()},
}
