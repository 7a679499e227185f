"""Python objects as values: literals, globals and records."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from typing import Any

from workbench.engine.compiler.conversions import coerce, table
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.hashing import HASHED, index_words
from workbench.engine.compiler.values import RANGE, Unsupported, Value, is_static, is_whole, kinds_in, static, tuple_of
from workbench.engine.kinds import FLOAT, INT, TEXT, CollectionKind, Kind, RecordKind, kind_of, record_kind, text_of
from workbench.errors import RulesError, brief
from workbench.rules.records import Record, field_values

_LONGEST_TUPLE = 8  # a longer constant is kept as a table


def constant(code: Emitter, thing: Any) -> Value:
    if type(thing) is float and math.isnan(thing):
        raise Unsupported("nan is not compiled. Use None for a number that is missing")
    if thing is None or type(thing) in (int, bool, float, str) or isinstance(thing, Enum):
        kind = kind_of(type(thing))
        try:
            return Value(kind, tuple(kind.encode(thing)))
        except (OverflowError, KeyError):  # the second for several flags together
            raise Unsupported(f"{brief(thing)} is not compiled. Use a plain number that fits in 64 bits") from None
    if id(thing) not in code.program.constants:
        code.program.constants[id(thing)] = thing, _compound(code, thing)
    return code.program.constants[id(thing)][1]


def _compound(code: Emitter, thing: Any) -> Value:
    if isinstance(thing, range):
        return Value(RANGE, tuple(constant(code, end).word for end in (thing.start, thing.stop, thing.step)))
    if isinstance(thing, Record):
        try:
            kind = record_kind(type(thing))
            if any(isinstance(part, CollectionKind) for part in kind.parts):
                return Value(kind, tuple(kind.encode(thing)))
            return record(code, kind, [constant(code, part) for part in field_values(thing)])
        except (RulesError, Unsupported, TypeError, OverflowError):
            return static(thing)
    if type(thing) not in (tuple, list, set, frozenset, dict, Counter):
        return static(thing)
    flavour = type(thing).__name__
    keys = sorted(thing, key=repr) if isinstance(thing, set | frozenset) else thing  # the same text in every process
    items = [constant(code, part) for part in (thing.items() if isinstance(thing, dict) else keys)]
    is_plain = not any(is_static(item.kind) for item in items)
    if flavour == "tuple" and (len(items) <= _LONGEST_TUPLE or not is_plain):
        return tuple_of(items)
    return table(code, items, flavour, index_words(keys) if flavour in HASHED else ()) if is_plain else static(thing)


def known_text(text: Value) -> str:
    if text.kind != TEXT or not isinstance(text.word, int):
        raise Unsupported("the text must be a constant here")
    return text_of(text.word)


def record(code: Emitter, kind: RecordKind, fields: Sequence[Value]) -> Value:
    if hasattr(kind.cls, "__post_init__"):
        raise Unsupported(f"{kind} has __post_init__. Do that work in a function that makes the record")
    for value, declared in zip(fields, kind.parts, strict=True):
        if value.kind != declared:
            note_stand_ins(code, value.kind, declared)
    return Value(kind, tuple_of(coerce(code, *pair) for pair in zip(fields, kind.parts, strict=True)).words)


def note_stand_ins(code: Emitter, given: Kind, declared: Kind) -> None:
    """Python's `Price(amount=1)` keeps the int, where ours holds the declared float. Tests of type must know."""
    for held in {INT, FLOAT}.intersection(kinds_in(declared)):
        for meant in filter(is_whole, kinds_in(given)):
            code.program.widen(("stands for", held), meant)


def stands_for(code: Emitter, held: Kind) -> Kind:
    return code.program.kind(("stands for", held))
