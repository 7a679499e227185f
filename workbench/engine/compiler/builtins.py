"""The built-in functions that the translator has to know itself, and calls of classes."""

from __future__ import annotations

import ast
import builtins
import collections
import dataclasses
import functools
import inspect
import itertools
import math
import types
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Any

from workbench.engine.compiler import prelude
from workbench.engine.compiler.emitter import OVERFLOW
from workbench.engine.compiler.expressions import Expressions
from workbench.engine.compiler.operators import class_of, written_method
from workbench.engine.compiler.values import (
    NOTHING,
    RANGE,
    Lazy,
    Missing,
    StaticKind,
    Super,
    Unsupported,
    Value,
    boolean,
    flavour_of,
    integer,
    is_number,
    join,
    static,
    tuple_of,
)
from workbench.engine.kinds import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    TEXT,
    EnumKind,
    Kind,
    RecordKind,
    UnionKind,
    record_kind,
    text_of,
)
from workbench.errors import RulesError
from workbench.rules.records import Record

MATH_LIBRARY = {"sqrt": 1, "exp": 1, "log": 1, "log2": 1, "tanh": 1, "pow": 2, "fmod": 2}
_PLAIN_CLASSES: dict[Kind, type] = {INT: int, BOOL: bool, FLOAT: float, TEXT: str, NONE: type(None), RANGE: range}
# Each built-in function that prelude.py has a version of.
IN_PRELUDE: dict[Any, Any] = {
    list: prelude.listed,
    set: prelude.set_of,
    frozenset: prelude.set_of,
    dict: prelude.dict_of,
    collections.Counter: prelude.counter_of,
} | {
    getattr(module, name.removeprefix(prefix)): function
    for prefix, module in (("builtin_", builtins), ("math_", math), ("itertools_", itertools))
    for name, function in vars(prelude).items()
    if name.startswith(prefix)
}


class Builtins(Expressions):
    @functools.cached_property
    def intrinsics(self) -> dict[Any, Callable[..., Value]]:
        return {
            len: lambda items: integer(self.length(items)),
            range: self._range,
            int: self._int,
            float: self._float,
            bool: lambda value: boolean(self.truth(value)),
            tuple: self._tuple,
            min: functools.partial(self._extreme, 0),
            max: functools.partial(self._extreme, 1),
            next: self._next,
            collections.defaultdict: self._defaultdict,
            pow: functools.partial(self.binary, ast.Pow()),
            isinstance: lambda value, classes: boolean(self.is_instance(value, _classes(classes))),
            type: self._type,
            hasattr: self._hasattr,
            getattr: lambda owner, name: self.attribute(owner, self._known_text(name)),
            super: self._super,
            int.bit_count: functools.partial(self._count_bits, "bit_count"),
            int.bit_length: functools.partial(self._count_bits, "bit_length"),
            math.isfinite: lambda number: boolean(self.is_finite(self._float(number))),
            **{getattr(math, name): functools.partial(self._math, name) for name in MATH_LIBRARY},
            dataclasses.replace: self._replace,
            Record.replace: self._replace,
            prelude.entries: self.entries,
            prelude.unordered: lambda items: self.entries(items) if flavour_of(items.kind) == "set" else items,
            prelude.indexable: self._indexable,
            prelude.reserve: self._effect(lambda items, capacity: self.reserve(items, self.whole(capacity))),
            prelude.resize: self._effect(lambda items, length: self.resize(items, self.whole(length))),
            prelude.fill: self.fill,
            prelude.list_append: self._effect(self.append),
            prelude.flavoured: lambda items, flavour: self.flavoured(items, self._known_text(flavour)),
            prelude.truncated: self._int,
        }

    def _effect(self, work: Callable[[Value, Value], None]) -> Callable[[Value, Value], Value]:
        def done(one: Value, other: Value) -> Value:
            work(one, other)
            return NOTHING

        return done

    def _known_text(self, text: Value) -> str:
        if text.kind != TEXT or not isinstance(text.word, int):
            raise Unsupported("the name must be a constant here")
        return text_of(text.word)

    def _range(self, first: Value, stop: Value | None = None, step: Value | None = None) -> Value:
        ends = (0, self.whole(first)) if stop is None else (self.whole(first), self.whole(stop))
        stride = 1 if step is None else self.whole(step)
        self.fail_if(self.compare("eq", stride, 0), "a range cannot have the step 0")
        return Value(RANGE, (*ends, stride))

    def _int(self, value: Value) -> Value:
        value = self.number(value)
        if value.kind != FLOAT:
            return integer(value.word)
        size = self.ir.scratch(f"call double @llvm.fabs.f64(double {self.double(value)})")
        self.fail_if(self.widened_bit(f"fcmp uge double {size}, 0x43E0000000000000"), OVERFLOW)  # 2 ** 63
        return integer(self.ir.word(f"fptosi double {self.double(value)} to i64"))

    def _float(self, value: Value) -> Value:
        if value.kind == TEXT and self._known_text(value) in ("inf", "-inf"):
            return self.constant(float(self._known_text(value)))
        return self.coerce(self.number(value), FLOAT)

    def _math(self, name: str, *arguments: Value) -> Value:
        if len(arguments) != MATH_LIBRARY[name]:
            raise Unsupported(f"math.{name} is compiled with {MATH_LIBRARY[name]} argument only")
        return self.library(name, *arguments)

    def _tuple(self, items: Value | None = None) -> Value:
        if items is None or flavour_of(items.kind) == "tuple":
            return items or tuple_of([])
        return self.flavoured(self.helper("listed", items), "tuple")

    def _defaultdict(self, factory: Value) -> Value:
        if factory.thing not in (int, list):
            raise Unsupported("only defaultdict(int) and defaultdict(list) are compiled. Use a dict and setdefault")
        return self.new_list(flavour=f"defaultdict({factory.kind})")

    def _indexable(self, items: Value) -> Value:
        indexed = written_method(items.kind, "__getitem__") and written_method(items.kind, "__len__")
        fine = indexed or items.kind == RANGE or flavour_of(items.kind) in ("list", "tuple")
        return items if fine else self.helper("listed", items)

    def _extreme(self, highest: int, *items: Value, key: Value = NOTHING, default: Value | None = None) -> Value:
        if len(items) > 1 and key == NOTHING and all(is_number(item.kind) for item in items):
            kind = join(item.kind for item in items)
            best, *others = (self.coerce(item, kind) for item in items)
            for other in others:
                better = self.ordered("gt" if highest else "lt", other, best)
                best = Value(kind, (self.select(better, other.word, best.word),))
            return best
        candidates = items[0] if len(items) == 1 else tuple_of(items)
        return self.helper("extreme", candidates, boolean(highest), key, *filter(None, [default]))

    def _next(self, items: Value, *default: Value) -> Value:
        if not isinstance(items.thing, Lazy):
            raise Unsupported("next is compiled only for a generator that is made on the spot")
        return self.helper("first_of", items, *default)

    def _count_bits(self, name: str, value: Value) -> Value:
        word = self.whole(value)
        if isinstance(word, int):
            return integer(getattr(word, name)())
        size = self.ir.word(f"call i64 @llvm.abs.i64(i64 {word}, i1 0)")
        if name == "bit_count":
            return integer(self.ir.word(f"call i64 @llvm.ctpop.i64(i64 {size})"))
        return integer(self.op("sub", 64, self.ir.word(f"call i64 @llvm.ctlz.i64(i64 {size}, i1 0)")))

    def is_instance(self, value: Value, classes: tuple[type, ...]) -> Any:
        if isinstance(value.kind, UnionKind):
            tags = [kind.tag for kind in value.kind.members if issubclass(python_class(kind), classes)]
            return self.any_of(self.compare("eq", value.word, tag) for tag in tags)
        if self.is_split(value):
            return self.split(value, lambda option: boolean(self.is_instance(option, classes))).word
        return int(issubclass(python_class(value.kind), classes))

    def _type(self, value: Value) -> Value:
        return self.split(value, self._type) if self.is_split(value) else static(python_class(value.kind))

    def _hasattr(self, owner: Value, name: Value) -> Value:
        if self.is_split(owner):
            return self.split(owner, lambda member: self._hasattr(member, name))
        return boolean(int(self.has_attribute(owner, self._known_text(name))))

    def _super(self) -> Value:
        code = self.scope.function.__code__
        return static(Super(self.variable("__class__").thing, self.variable(code.co_varnames[0])))

    def _replace(self, record: Value, /, **changes: Value) -> Value:
        if self.is_split(record):
            return self.split(record, lambda member: self._replace(member, **changes))
        if not isinstance(record.kind, RecordKind):
            raise Missing("replace is for records")
        return self.construct(record.kind.cls, [], dict(zip(record.kind.named, record.parts(), strict=True)) | changes)

    def construct(self, cls: type, arguments: Sequence[Value], named: Mapping[str, Value]) -> Value:
        if issubclass(cls, Enum) and len(arguments) == 1:
            return self._enum_member(EnumKind(cls), arguments[0])
        if not issubclass(cls, Record):
            raise Unsupported(
                f"making a {cls.__name__} is not compiled. {_CLASS_ADVICE.get(cls, 'Use a Record, a tuple or a list')}"
            )
        try:
            given = inspect.signature(cls).bind(*arguments, **named)
            kind = record_kind(cls)
        except (TypeError, RulesError) as error:
            raise Unsupported(f"{cls.__name__}: {error}") from None
        given.apply_defaults()
        return self.record(
            kind, [part if isinstance(part, Value) else self.constant(part) for part in given.arguments.values()]
        )

    def _enum_member(self, kind: EnumKind, value: Value) -> Value:
        if value.kind == kind:
            return value
        if not is_number(kind):
            place = self.helper("list_index", self.constant(tuple(member.value for member in kind.cls)), value)
            return Value(kind, place.words)
        word = self.whole(value)
        self.fail_if(
            self.negated(self.any_of(self.compare("eq", word, known) for known in kind.members)), f"not a {kind}"
        )
        return Value(kind, (word,))


_CLASS_ADVICE: dict[type, str] = {str: "Use a fixed text, or put the value in an Event's field"}


def python_class(kind: Kind) -> type:
    if isinstance(kind, StaticKind):
        return types.GeneratorType if isinstance(kind.thing, Lazy) else type(kind.thing)
    return class_of(kind) or _PLAIN_CLASSES.get(kind) or getattr(builtins, flavour_of(kind) or "object")


def _classes(value: Value) -> tuple[Any, ...]:
    if value.kind.parts:
        return tuple(cls for part in value.parts() for cls in _classes(part))
    if not isinstance(value.thing, type | types.UnionType):
        raise Unsupported("isinstance needs classes that are known in advance")
    return (value.thing,)
