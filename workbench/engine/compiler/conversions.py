"""Conversions between kinds, and values that come from several branches."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Concatenate, ParamSpec

from workbench.engine.compiler import heap
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.ir import Block, Dead, Facts, Word
from workbench.engine.compiler.values import (
    NEVER,
    Choice,
    ListKind,
    Missing,
    StaticKind,
    Unsupported,
    Value,
    family_of,
    integer,
    is_static,
    is_whole,
    join,
    members_of,
    static,
    tuple_of,
)
from workbench.engine.kinds import FLOAT, INT, NONE, CollectionKind, Kind, TableKind, TupleKind, UnionKind, float_word

P = ParamSpec("P")
Arm = tuple[Block, Facts, Value]  # a branch left open until the kind of the merged value is known


def for_each_member(
    work: Callable[Concatenate[Emitter, Value, P], Value],
) -> Callable[Concatenate[Emitter, Value, P], Value]:
    """Lets a function that knows single kinds take a union or a Choice as its first value."""

    @functools.wraps(work)
    def each(code: Emitter, value: Value, /, *rest: P.args, **named: P.kwargs) -> Value:
        return split(code, value, lambda member: work(code, member, *rest, **named))

    return each


def split(code: Emitter, value: Value, work: Callable[[Value], Value]) -> Value:
    """Do `work` for each thing that a value may be."""
    if isinstance(value.thing, Choice):
        selector, cases = value.thing.selector, dict(enumerate(value.thing.options))
    elif isinstance(value.kind, UnionKind):
        selector, cases = value.word, {kind.tag: _member(value, kind) for kind in value.kind.members}
    else:
        return work(value)
    missing: list[Missing] = []

    def case(option: Value) -> Value:
        try:
            return split(code, option, work)
        except Missing as problem:
            missing.insert(len(missing) if option.kind == NONE else 0, problem)
            raise code.fail(str(problem)) from None

    try:
        return dispatch(code, selector, {key: functools.partial(case, option) for key, option in cases.items()})
    finally:
        if len(missing) == len(cases):
            raise missing[0]


def _member(union: Value, kind: Kind) -> Value:
    return Value(kind, union.words[1 : 1 + kind.width])


def only(code: Emitter, value: Value, test: Callable[[Kind], bool], wanted: object) -> Value:
    """The members of a union that pass `test`. Any other is a fault at run time."""
    if isinstance(value.thing, Choice):
        return split(code, value, lambda option: only(code, option, test, wanted))
    fitting = tuple(kind for kind in members_of(value.kind) if test(kind))
    if not fitting:
        raise _mismatch(value.kind, wanted)
    if len(fitting) == len(members_of(value.kind)):
        return value
    code.fail_if(code.all_of(code.compare("ne", value.word, kind.tag) for kind in fitting), f"this is not a {wanted}")
    narrower = UnionKind(fitting)
    return _member(value, fitting[0]) if len(fitting) == 1 else Value(narrower, value.words[: narrower.width])


def _mismatch(kind: Kind, wanted: object) -> Unsupported:
    advice = ". Use // to divide, or round()" if kind == FLOAT else ""
    may_pass = isinstance(kind, StaticKind) or issubclass(getattr(kind, "cls", object), str)  # as NumPy's numbers do
    return (Unsupported if may_pass else Missing)(f"this is a {kind}, where a {wanted} is needed{advice}")


def whole(code: Emitter, value: Value) -> Word:
    """As `operator.index`. Ints, bools and IntEnums have their number in the same word, so this needs no branch."""
    return only(code, value, is_whole, "whole number").words[-1]


def coerce(code: Emitter, value: Value, target: Kind) -> Value:
    """A number changes its type only where the target has no place for its own, as in a declared field."""
    source = value.kind
    if source == target:
        return Value(target, value.words)
    if target == INT:
        return integer(whole(code, value))
    if isinstance(target, UnionKind) and isinstance(source, UnionKind) and set(source.members) <= set(target.members):
        return Value(target, value.words + (0,) * (target.width - source.width))
    if value.is_split:
        return split(code, value, lambda member: coerce(code, member, target))
    if isinstance(target, CollectionKind):
        return _packed(code, only(code, value, lambda kind: family_of(kind) == "tuple", target), target)
    fitting = [kind for kind in members_of(target) if family_of(kind) == family_of(source)]
    fitting += [kind for kind in (INT, FLOAT) if is_whole(source) and kind in members_of(target)]
    if not fitting:
        raise _mismatch(source, target)
    if isinstance(target, UnionKind):
        member = source if source in fitting else fitting[0]
        words = (member.tag, *coerce(code, value, member).words)
        return Value(target, words + (0,) * (target.width - len(words)))
    if target != FLOAT:
        return _into_collection(code, value, target)
    if isinstance(value.word, int):
        return Value(FLOAT, (float_word(value.word),))
    return real(code, f"sitofp i64 {value.word} to double")


def _packed(code: Emitter, items: Value, target: CollectionKind) -> Value:
    """A tuple of any length, in the words of the action or event that holds it."""
    if isinstance(items.kind, TupleKind):
        code.fail_if(int(len(items.kind.items) > target.capacity), target.overflow)
        words = (0, len(items.kind.items), *tuple_of(coerce(code, part, target.item) for part in items.parts()).words)
        return Value(target, words + (0,) * (target.width - len(words)))
    count, stride = heap.length(code, items), target.item.width
    code.fail_if(code.compare("sgt", count, target.capacity), target.overflow)
    slots, packed = [code.ir.slot() for _ in range(target.capacity * stride)], code.ir.block()
    for slot in slots:
        code.ir.set(slot, 0)

    def pack() -> None:
        for index in range(target.capacity):
            code.require(code.compare("sgt", count, index), packed)
            for at, word in enumerate(coerce(code, heap.get(code, items, index), target.item).words, index * stride):
                code.ir.set(slots[at], word)
        code.ir.jump(packed)

    code.attempt(pack)
    code.continue_at(packed)
    return Value(target, (0, count, *map(code.ir.get, slots)))


def real(code: Emitter, instruction: str) -> Value:
    return Value(FLOAT, (code.ir.word(f"bitcast double {code.ir.scratch(instruction)} to i64"),))


def _into_collection(code: Emitter, value: Value, target: Kind) -> Value:
    source = value.kind
    if isinstance(target, TupleKind) and not isinstance(source, TupleKind):
        count = len(target.items)
        code.fail_if(code.compare("ne", heap.length(code, value), count), f"there are not exactly {count} values here")
        return coerce(code, tuple_of(heap.get(code, value, index) for index in range(count)), target)
    if isinstance(target, TupleKind) and len(source.parts) == len(target.items):
        return tuple_of(coerce(code, *pair) for pair in zip(value.parts(), target.items, strict=True))
    if isinstance(target, TableKind):
        if isinstance(source, TupleKind) and value.is_constant:
            return table(code, value.parts(), kind=target.item)
        if isinstance(source, TableKind) and source.item == NEVER:
            return Value(target, value.words)
        if isinstance(source, TableKind) and value.words in code.program.table_contents:
            items, index = code.program.table_contents[value.words]
            return table(code, items, target.flavour, index, target.item)
    if not isinstance(target, ListKind):
        raise Unsupported(f"this is a {source}, where a {target} is needed")
    if isinstance(source, ListKind) and source.flavour != "tuple":
        # Others may hold the same list, so it cannot be converted: it must be made wider from the start.
        for site in source.sites:
            code.program.widen(site, target.item)
        code.instance.problems.append((code.program.place, f"a {source} cannot be used as a {target}. Copy it first"))
        return Value(target, value.words)
    made = heap.new(code, target, len(source.parts))
    for place, part in enumerate(value.parts()):
        heap.put(code, made, place, coerce(code, part, target.item))
    if not isinstance(source, TupleKind):
        size, item = heap.length(code, value), target.item
        code.count_to(size, lambda index: heap.append(code, made, coerce(code, heap.get(code, value, index), item)))
    return made


def table(
    code: Emitter, items: Sequence[Value], flavour: str = "tuple", index: Sequence[int] = (), kind: Kind | None = None
) -> Value:
    """Constant items in read-only memory, followed by their hash index if they have one."""
    kind = kind or join((item.kind for item in items), constant=True)
    address = code.program.table([*(word for item in items for word in coerce(code, item, kind).words), *index], kind)
    code.program.table_contents[address, len(items)] = items, list(index)
    return Value(TableKind(kind, flavour), (address, len(items)))


def dispatch(code: Emitter, selector: Word, cases: Mapping[int, Callable[[], Value]]) -> Value:
    """The selector must be one of the cases."""
    *others, last = cases
    if isinstance(selector, int):
        return cases.get(selector, cases[last])()
    blocks = {key: code.ir.block() for key in cases}
    code.ir.switch(selector, {key: blocks[key] for key in others}, blocks[last])
    return either(code, ((blocks[key], work) for key, work in cases.items()))


def conditional(code: Emitter, condition: Word, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
    if isinstance(condition, int):
        return yes() if condition else no()
    blocks = code.ir.block(), code.ir.block()
    code.ir.branch(condition, *blocks)
    return either(code, zip(blocks, (yes, no), strict=True))


def either(code: Emitter, branches: Iterable[tuple[Block, Callable[[], Value]]]) -> Value:
    arms: list[Arm] = []

    def translate(work: Callable[[], Value]) -> None:
        arms.append(arm(code, work()))

    for block, work in branches:
        if code.ir.enter(block):
            code.attempt(functools.partial(translate, work))
    return merge(code, arms)


def arm(code: Emitter, value: Value) -> Arm:
    block, code.ir.current = code.ir.current, None
    if block is None:
        raise Dead
    return block, code.ir.facts, value


def merge(code: Emitter, arms: Sequence[Arm]) -> Value:
    if not arms:
        raise Dead
    ir, values = code.ir, [value for _, _, value in arms]
    if len(arms) == 1:
        ir.current, ir.facts, _ = arms[0]
        return values[0]
    choosing = any(is_static(value.kind) for value in values) and len(set(values)) > 1
    kind = INT if choosing else join(value.kind for value in values)
    slots, after = [ir.slot() for _ in range(kind.width)], ir.block()

    def finish(number: int) -> None:
        words = (number,) if choosing else coerce(code, values[number], kind).words
        for slot, word in zip(slots, words, strict=True):
            ir.set(slot, word)
        ir.jump(after)

    for number, (block, facts, _) in enumerate(arms):
        ir.current, ir.facts = block, facts
        code.attempt(functools.partial(finish, number))
    code.continue_at(after)
    if len(set(values)) == 1 and values[0].is_constant:
        return values[0]
    merged = Value(kind, tuple(map(ir.get, slots)))
    ir.has_loose_temporaries |= choosing
    return static(Choice(merged.word, values)) if choosing else merged
