"""Constants, conversions between kinds, and values that come from several branches."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from typing import Any

from workbench.engine.compiler.emitter import OVERFLOW, Emitter
from workbench.engine.compiler.ir import Block, Dead, Facts, Word
from workbench.engine.compiler.values import (
    NEVER,
    RANGE,
    Choice,
    ListKind,
    Missing,
    Unsupported,
    Value,
    family_of,
    flavour_of,
    is_number,
    is_static,
    join,
    members_of,
    static,
    tuple_of,
)
from workbench.engine.kinds import (
    FLOAT,
    HIGHEST,
    INT,
    LOWEST,
    NONE,
    Kind,
    RecordKind,
    TableKind,
    TupleKind,
    UnionKind,
    float_word,
    kind_of,
    record_kind,
)
from workbench.errors import RulesError
from workbench.rules.records import Record, field_values

Arm = tuple[Block, Facts, Value]  # a branch left open until the kind of the merged value is known
_LONGEST_TUPLE = 8  # a longer constant is kept as a table
_EXACT_FLOATS = 1 << 53


class Conversions(Emitter):
    def constant(self, thing: Any) -> Value:
        if type(thing) is int and not LOWEST <= thing <= HIGHEST:
            raise self.fail(OVERFLOW)
        if thing is None or type(thing) in (int, bool, float, str) or isinstance(thing, Enum):
            kind = kind_of(type(thing))
            return Value(kind, tuple(kind.encode(thing)))
        if id(thing) not in self.program.constants:
            self.program.constants[id(thing)] = thing, self._compound_constant(thing)
        return self.program.constants[id(thing)][1]

    def _compound_constant(self, thing: Any) -> Value:
        if isinstance(thing, range):
            return Value(RANGE, tuple(self.constant(end).word for end in (thing.start, thing.stop, thing.step)))
        if isinstance(thing, Record):
            try:
                return self.record(record_kind(type(thing)), [self.constant(part) for part in field_values(thing)])
            except (RulesError, Unsupported):
                return static(thing)
        if type(thing) not in (tuple, list, set, frozenset, dict):
            return static(thing)
        flavour = "set" if type(thing) is frozenset else type(thing).__name__
        parts = thing.items() if flavour == "dict" else sorted(thing, key=repr) if flavour == "set" else thing
        items = [self.constant(part) for part in parts]
        if any(is_static(item.kind) for item in items):
            return tuple_of(items) if flavour in ("tuple", "list") else static(thing)
        return tuple_of(items) if flavour == "tuple" and len(items) <= _LONGEST_TUPLE else self.table(items, flavour)

    def table(self, items: Sequence[Value], flavour: str = "tuple", kind: Kind | None = None) -> Value:
        kind = kind or join((item.kind for item in items), constant=True)
        words = [word for item in items for word in self.coerce(item, kind).words]
        return Value(TableKind(kind, flavour), (self.program.table(words), len(items)))

    def record(self, kind: RecordKind, fields: Sequence[Value]) -> Value:
        if hasattr(kind.cls, "__post_init__"):
            raise Unsupported(f"{kind} has __post_init__. Do that work in a function that makes the record")
        parts = [self.coerce(value, part) for value, part in zip(fields, kind.parts, strict=True)]
        return Value(kind, tuple_of(parts).words)

    def coerce(self, value: Value, target: Kind) -> Value:
        source = value.kind
        if source == target:
            return Value(target, value.words)
        if isinstance(value.thing, Choice):
            return self.split(value, lambda option: self.coerce(option, target))
        if isinstance(target, UnionKind):
            return self._into_union(value, target)
        if isinstance(source, UnionKind):
            return self.coerce(self.only(value, lambda kind: family_of(kind) == family_of(target), target), target)
        if is_number(source) and target == FLOAT:
            return Value(FLOAT, (self._float_of(value.word),))
        if is_number(source) and source != FLOAT and target == INT:
            return Value(INT, value.words)
        if flavour_of(source) is not None and family_of(source) == family_of(target):
            return self._into_sequence(value, target)
        advice = ". Use // to divide, or round()" if source == FLOAT else ""
        raise Missing(f"this is a {source}, where a {target} is needed{advice}")

    def _into_union(self, value: Value, target: UnionKind) -> Value:
        source = value.kind
        if isinstance(source, UnionKind):
            if not set(source.members) <= set(target.members):
                return self.split(value, lambda member: self.coerce(member, target))
            words = value.words
        else:
            fitting = [kind for kind in target.members if family_of(kind) == family_of(source)]
            if not fitting:
                raise Missing(f"this is a {source}, where a {target} is needed")
            member = source if source in fitting else fitting[0]
            words = (member.tag, *self.coerce(value, member).words)
        return Value(target, words + (0,) * (target.width - len(words)))

    def _into_sequence(self, value: Value, target: Kind) -> Value:
        source = value.kind
        if isinstance(source, TupleKind) and isinstance(target, TupleKind) and len(source.items) == len(target.items):
            return tuple_of(map(self.coerce, value.parts(), target.items))
        if isinstance(source, TupleKind) and isinstance(target, TableKind) and value.is_constant:
            return self.table(value.parts(), kind=target.item)
        if isinstance(source, TableKind) and isinstance(target, TableKind) and source.item == NEVER:
            return Value(target, value.words)
        if isinstance(target, TupleKind) and not isinstance(source, TupleKind):
            return self.coerce(self.unpacked(value, len(target.items)), target)
        if not isinstance(target, ListKind):
            raise Unsupported(f"this is a {source}, where a {target} is needed")
        if not isinstance(source, ListKind) or source.flavour == "tuple":
            return self.copied_to_heap(value, target)
        # Others may hold the same list, so it cannot be converted: it must be made wider from the start.
        for site in source.sites:
            self.program.widen(site, target.item)
        self.instance.problems.append((self.program.place, f"a {source} cannot be used as a {target}. Copy it first"))
        return Value(target, value.words)

    def _float_of(self, word: Word) -> Word:
        if isinstance(word, int) and abs(word) <= _EXACT_FLOATS:
            return float_word(word)
        inexact = self.compare("uge", self.op("add", word, _EXACT_FLOATS), 2 * _EXACT_FLOATS + 1)
        self.fail_if(inexact, "a whole number here is too large to mix exactly with floats")
        return self.from_double(f"sitofp i64 {word} to double")

    def from_double(self, text: str) -> Word:
        return self.ir.word(f"bitcast double {self.ir.scratch(text)} to i64")

    def member(self, union: Value, kind: Kind) -> Value:
        return Value(kind, union.words[1 : 1 + kind.width])

    def only(self, value: Value, test: Callable[[Kind], bool], wanted: object) -> Value:
        """The member of a union that passes `test`. Any other is a fault at run time."""
        fitting = [kind for kind in members_of(value.kind) if test(kind)]
        if not fitting:
            raise Missing(f"this is a {value.kind}, where a {wanted} is needed")
        if not isinstance(value.kind, UnionKind):
            return value
        if len(fitting) > 1:
            return self.split(value, lambda member: self.only(member, test, wanted))
        self.fail_if(self.compare("ne", value.word, fitting[0].tag), f"this is not a {wanted}")
        return self.member(value, fitting[0])

    def number(self, value: Value) -> Value:
        return self.only(value, is_number, "number")

    def whole(self, value: Value) -> Word:
        return self.coerce(self.number(value), INT).word

    def is_split(self, value: Value) -> bool:
        return isinstance(value.kind, UnionKind) or isinstance(value.thing, Choice)

    def split(self, value: Value, work: Callable[[Value], Value]) -> Value:
        """Do `work` for each thing that a union or a Choice may be."""
        if isinstance(value.thing, Choice):
            selector, cases = value.thing.selector, dict(enumerate(value.thing.options))
        else:
            selector, cases = value.word, {kind.tag: self.member(value, kind) for kind in members_of(value.kind)}
        missing: list[Missing] = []

        def case(option: Value) -> Value:
            try:
                return work(option)
            except Missing as problem:
                missing.insert(len(missing) if option.kind == NONE else 0, problem)
                raise self.fail(str(problem)) from None

        try:
            return self.dispatch(selector, {key: functools.partial(case, option) for key, option in cases.items()})
        finally:
            if len(missing) == len(cases):
                raise missing[0]

    def dispatch(self, selector: Word, cases: Mapping[int, Callable[[], Value]]) -> Value:
        """The selector must be one of the cases."""
        blocks = {key: self.ir.block() for key in cases}
        *others, last = blocks
        self.ir.switch(selector, {key: blocks[key] for key in others}, blocks[last])
        return self.either((blocks[key], work) for key, work in cases.items())

    def conditional(self, condition: Word, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
        if isinstance(condition, int):
            return yes() if condition else no()
        blocks = self.ir.block(), self.ir.block()
        self.ir.branch(condition, *blocks)
        return self.either(zip(blocks, (yes, no), strict=True))

    def either(self, branches: Iterable[tuple[Block, Callable[[], Value]]]) -> Value:
        arms: list[Arm] = []

        def translate(work: Callable[[], Value]) -> None:
            arms.append(self.arm(work()))

        for block, work in branches:
            if self.ir.enter(block):
                self.attempt(functools.partial(translate, work))
        return self.merge(arms)

    def arm(self, value: Value) -> Arm:
        block, self.ir.current = self.ir.current, None
        if block is None:
            raise Dead
        return block, self.ir.facts, value

    def merge(self, arms: Sequence[Arm]) -> Value:
        if not arms:
            raise Dead
        values = [value for _, _, value in arms]
        if len(arms) == 1:
            self.ir.current, self.ir.facts, _ = arms[0]
            return values[0]
        choosing = any(is_static(value.kind) for value in values) and len(set(values)) > 1
        kind = INT if choosing else join(value.kind for value in values)
        slots, after = [self.ir.slot() for _ in range(kind.width)], self.ir.block()

        def finish(number: int) -> None:
            words = (number,) if choosing else self.coerce(values[number], kind).words
            for slot, word in zip(slots, words, strict=True):
                self.ir.set(slot, word)
            self.ir.jump(after)

        for number, (block, facts, _) in enumerate(arms):
            self.ir.current, self.ir.facts = block, facts
            self.attempt(functools.partial(finish, number))
        self.continue_at(after)
        if len(set(values)) == 1 and values[0].is_constant:
            return values[0]
        merged = Value(kind, tuple(map(self.ir.get, slots)))
        self.ir.has_loose_temporaries |= choosing
        return static(Choice(merged.word, values)) if choosing else merged
