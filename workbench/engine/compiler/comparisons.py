"""Truth, equality, order, identity, membership and hashing, with Python's meanings."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable, Sequence
from enum import EnumType

from workbench.engine.compiler import abi, arithmetic, texts
from workbench.engine.compiler.classes import class_of, is_instance, method_of, python_class, refusal, written_method
from workbench.engine.compiler.conversions import coerce, conditional, for_each_member, split
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.prelude import lists, tables
from workbench.engine.compiler.sequences import length
from workbench.engine.compiler.stored import field_of_record
from workbench.engine.compiler.values import (
    LOCAL,
    RANGE,
    Cached,
    Choice,
    ListKind,
    Missing,
    RefKind,
    StaticKind,
    Unsupported,
    Value,
    boolean,
    family_of,
    flavour_of,
    integer,
    is_number,
    is_whole,
    kinds_in,
    members_of,
)
from workbench.engine.kinds import BOOL, FLOAT, NONE, TEXT, EnumKind, Kind, RecordKind, TableKind, TupleKind, UnionKind

_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_SETS = ("set", "frozenset", "keys", "items")


def truth(code: Emitter, value: Value) -> Word:
    kind = value.kind
    if isinstance(kind, UnionKind) and all(map(is_whole, kind.members)):
        return code.compare("ne", value.words[1], 0)
    if value.is_split:
        return split(code, value, lambda member: boolean(truth(code, member))).word
    if method := written_method(kind, "__bool__"):
        return coerce(code, code.call(method, value), BOOL).word
    if value.flavour or written_method(kind, "__len__"):
        return code.compare("ne", length(code, value), 0)
    if kind == BOOL:
        return value.word
    if kind == FLOAT:
        return code.widened_bit(f"fcmp une double {arithmetic.double(code, value)}, 0.0")
    if is_number(kind) or kind == TEXT:
        return code.compare("ne", value.word, 0)
    if isinstance(kind, EnumKind):
        return code.all_of(code.compare("ne", value.word, word) for word, member in kind.members.items() if not member)
    return int(bool(value.thing) if isinstance(kind, StaticKind) else kind != NONE)


def by_methods(code: Emitter, tries: Sequence[tuple[Value, str, Value]], otherwise: Callable[[], Value]) -> Value:
    """Python's way with special methods: each is asked in turn, until one does not say NotImplemented."""
    if not tries:
        return otherwise()
    (owner, name, other), *rest = tries
    first, second = python_class(owner.kind), python_class(other.kind)
    if rest and first is not second and issubclass(second, first) and written_method(other.kind, rest[-1][1]):
        raise Unsupported(f"an operator between a {owner.kind} and its subclass is not compiled. Call a method by name")
    if not (method := method_of(owner.kind, name)):
        return by_methods(code, rest, otherwise)

    def settled(answer: Value) -> Value:
        return by_methods(code, rest, otherwise) if answer.thing is NotImplemented else answer

    answer = code.call(method, owner, other)
    return split(code, answer, settled) if isinstance(answer.thing, Choice) else settled(answer)


def for_each_pair(code: Emitter, left: Value, right: Value, work: Callable[[Value, Value], Value]) -> Value:
    return split(code, left, lambda one: split(code, right, lambda other: work(one, other)))


def equal(code: Emitter, left: Value, right: Value) -> Value:
    """A bool, unless an author's `__eq__` gives something else."""
    for union, value in ((left, right), (right, left)):
        if (union.kind == value.kind or value.kind in members_of(union.kind)) and _is_plain(union.kind):
            words = value.words if union.kind == value.kind else (value.kind.tag, *value.words)
            return boolean(code.all_of(code.compare("eq", *pair) for pair in zip(union.words, words, strict=False)))
    if arithmetic.are_numbers(left, right):
        return boolean(arithmetic.compare(code, "eq", left, right))
    if left.is_split or right.is_split:
        return for_each_pair(code, left, right, lambda one, other: equal(code, one, other))
    if _go_part_by_part(left.kind, right.kind) and not written_method(left.kind, "__eq__"):
        if len(left.kind.parts) != len(right.kind.parts):
            return boolean(0)
        return _all_same(code, list(zip(_parts(code, left), _parts(code, right), strict=True)))
    return by_methods(code, [(left, "__eq__", right), (right, "__eq__", left)], lambda: _equal_otherwise(left, right))


def _parts(code: Emitter, value: Value) -> list[Value]:
    return [field_of_record(code, part) for part in value.parts()]


def _all_same(code: Emitter, pairs: list[tuple[Value, Value]]) -> Value:
    if not any(_has_written(part.kind, "__eq__") for pair in pairs for part in pair):
        return boolean(code.all_of(same(code, *pair) for pair in pairs))
    return conditional(code, same(code, *pairs[0]), lambda: _all_same(code, pairs[1:]), lambda: boolean(0))


def same(code: Emitter, left: Value, right: Value) -> Word:
    """Equality inside a collection. There Python takes a nan to equal itself, but no other nan."""
    if FLOAT in members_of(left.kind) and FLOAT in members_of(right.kind):
        code.fail_if(code.op("and", _is_nan(code, left), _is_nan(code, right)), "a nan cannot be looked for or sorted")
    return truth(code, equal(code, left, right))


def _is_nan(code: Emitter, value: Value) -> Word:
    if value.kind == FLOAT:
        return arithmetic.is_nan(code, value)
    return code.op("and", code.compare("eq", value.word, FLOAT.tag), _is_nan(code, Value(FLOAT, value.words[1:2])))


def _equal_otherwise(left: Value, right: Value) -> Value:
    kinds = left.kind, right.kind
    things = [value.thing for value in (left, right) if isinstance(value.kind, StaticKind)]
    if len(things) == 2 and not any(isinstance(thing, LOCAL) for thing in things):
        return boolean(int(bool(things[0] == things[1])))
    classes = [python_class(kind) for kind in kinds]
    doubtful = (
        kinds[0] == kinds[1]
        or len(things) == 2
        or any(inspect.getattr_static(type(thing), "__eq__") is not object.__eq__ for thing in things)
        or any(all(issubclass(cls, base) for cls in classes) for base in (str, dict))
        or all(flavour_of(kind) in _SETS for kind in kinds)
        or (any(isinstance(kind, RefKind) for kind in kinds) and not {list, tuple}.isdisjoint(classes))
        or left.flavour == right.flavour == "values"
        or ({list, tuple} == set(classes) and any(_may_be_parameter(value) for value in (left, right)))
    )
    if doubtful and NONE not in kinds:
        raise Unsupported(f"comparing a {kinds[0]} with a {kinds[1]} is not compiled. Compare what they hold")
    return boolean(0)


def _may_be_parameter(items: Value) -> bool:
    """One declared as a Sequence may be a list or a tuple."""
    return isinstance(items.kind, TableKind) and not items.is_constant


def unequal(code: Emitter, left: Value, right: Value) -> Value:
    def opposite(one: Value, other: Value) -> Value:
        return boolean(code.negated(truth(code, equal(code, one, other))))

    def each(one: Value, other: Value) -> Value:
        if written_method(one.kind, "__eq__") and not written_method(one.kind, "__ne__"):
            raise Unsupported(f"{other.kind} has __ne__, and {one.kind} only __eq__. Write `not (... == ...)`")
        return by_methods(code, [(one, "__ne__", other), (other, "__ne__", one)], lambda: opposite(one, other))

    options = [option for side in (left, right) for option in getattr(side.thing, "options", [side])]
    if any(written_method(kind, "__ne__") for option in options for kind in members_of(option.kind)):
        return for_each_pair(code, left, right, each)
    return opposite(left, right)


def identical(code: Emitter, left: Value, right: Value) -> Word:
    for union, value in ((left, right), (right, left)):
        if value.kind == NONE and isinstance(union.kind, UnionKind):
            return code.compare("eq", union.word, NONE.tag)
    if left.is_split or right.is_split:
        return for_each_pair(code, left, right, lambda one, other: boolean(identical(code, one, other))).word
    if NONE in (left.kind, right.kind):
        return int(left.kind == right.kind)
    is_cached = any(isinstance(site, Cached) for site in getattr(left.kind, "sites", ()))
    if is_cached or not any(_has_identity(value.kind) for value in (left, right)):
        raise Unsupported("`is` is compiled for None, enums, lists and components. Write == to compare values")
    for one, other in ((left, right), (right, left)):
        if _has_identity(other.kind):
            is_instance(code, one, (python_class(other.kind),))  # refuses an int that may stand for a bool or an enum
    two_lists = isinstance(left.kind, ListKind) and family_of(left.kind) == family_of(right.kind)
    comparable = two_lists or left.kind == right.kind
    return code.compare("eq", left.word, right.word) if comparable else 0


def _has_identity(kind: Kind) -> bool:
    if isinstance(kind, ListKind):
        return kind.flavour not in ("tuple", "frozenset", "keys", "values", "items")
    return kind == BOOL or isinstance(kind, EnumKind | RefKind | StaticKind)


@for_each_member
def contains(code: Emitter, items: Value, item: Value) -> Value:
    if isinstance(items.kind, TupleKind) and not any(_has_written(side.kind, "__eq__") for side in (items, item)):
        return boolean(code.any_of(same(code, part, item) for part in items.parts()))
    if items.kind == TEXT:
        return texts.in_python(code, operator.contains, BOOL, items, item)
    if method := method_of(items.kind, "__contains__"):
        return boolean(truth(code, code.call(method, items, item)))
    if isinstance(items.thing, EnumType) and class_of(item.kind) is not items.thing:
        raise Unsupported(f"`in {items.kind}` differs between versions of Python. Write `in list({items.kind})`")
    if not (items.flavour or items.thing or class_of(items.kind)):
        raise refusal(f"`in` is not compiled for a {items.kind}", operator.contains, items, item)
    return code.call(lists.has, items, item)


def ordered(code: Emitter, test: str, left: Value, right: Value) -> Value:
    """`test` is lt, le, gt or ge."""
    if arithmetic.are_numbers(left, right):
        return boolean(arithmetic.compare(code, test, left, right))
    if left.is_split or right.is_split:
        return for_each_pair(code, left, right, lambda one, other: ordered(code, test, one, other))
    if left.kind == right.kind == TEXT:
        return texts.in_python(code, getattr(operator, test), BOOL, left, right)
    if _go_part_by_part(left.kind, right.kind):
        return _ordered_parts(code, test, _parts(code, left), _parts(code, right))

    def refuse() -> Value:
        message = (
            f"ordering a {left.kind} and a {right.kind} is not compiled. Order by numbers, with key= or an IntEnum"
        )
        raise refusal(message, getattr(operator, test), left, right)

    return by_methods(code, [(left, f"__{test}__", right), (right, f"__{_MIRRORED[test]}__", left)], refuse)


def _ordered_parts(code: Emitter, test: str, left: list[Value], right: list[Value]) -> Value:
    if not (left and right):
        return boolean(code.compare(f"s{test}", len(left), len(right)))

    def rest() -> Value:
        return _ordered_parts(code, test, left[1:], right[1:])

    tie = same(code, left[0], right[0])
    if arithmetic.are_numbers(*left, *right):  # nothing can raise, so no branch is needed
        return boolean(code.select(tie, rest().word, arithmetic.compare(code, test, left[0], right[0])))

    def apart() -> Value:
        try:
            return ordered(code, test, left[0], right[0])
        except Missing as problem:  # an earlier part may always settle it, as a card's name does
            raise code.fail(str(problem)) from None

    return conditional(code, tie, rest, apart)


def check_sortable(code: Emitter, key: Value) -> None:
    """Only in a total order does the result not depend on which comparisons are made."""
    if _has_written(key.kind, "__lt__", "__gt__", "__eq__") or any(flavour_of(k) in _SETS for k in kinds_in(key.kind)):
        raise Unsupported(f"sorting by a {key.kind} is not compiled. Give a key= that makes numbers")
    if FLOAT in kinds_in(key.kind):
        same(code, key, key)


def check_hashable(key: Value) -> None:
    for kind in kinds_in(key.kind):
        if flavour_of(kind) not in (None, "tuple", "frozenset"):
            raise Unsupported(f"a {kind} is not compiled as a key or a member of a set. Use a tuple or a frozenset")
    if _has_written(key.kind, "__eq__", "__hash__"):
        raise Unsupported(f"a {key.kind} with its own __eq__ or __hash__ is not compiled as a key. Use its fields")


@for_each_member
def hashed(code: Emitter, key: Value) -> Value:
    """As `hashing._hash` has it."""
    if isinstance(key.kind, TupleKind | RecordKind):
        total: Word = 0
        for part in _parts(code, key):
            total = code.mix(code.op("xor", total, hashed(code, part).word))
        return integer(total)
    if key.flavour:
        return code.call(tables.hash_of_items, key)
    code.spend_fuel(abi.USUAL_LAP)  # for the search that follows, whose loops are free
    return integer(code.mix(arithmetic.hash_word(code, key)) if key.words else 0)


def _has_written(kind: Kind, *names: str) -> bool:
    return any(written_method(part, name) for part in kinds_in(kind) for name in names)


def _go_part_by_part(one: Kind, other: Kind) -> bool:
    return type(one) is type(other) is TupleKind or (isinstance(one, RecordKind) and one == other)


def _is_plain(kind: Kind) -> bool:
    """Whether two of this kind are equal exactly when their words are."""
    for part in kinds_in(kind):
        classes = [python_class(member) for member in members_of(part)]
        mixed = any(sum(issubclass(cls, base) for cls in classes) > 1 for base in (int, str, tuple))
        indirect = part in (FLOAT, RANGE) or isinstance(part, StaticKind) or hasattr(part, "flavour")
        if mixed or indirect or written_method(part, "__eq__"):
            return False
    return True
