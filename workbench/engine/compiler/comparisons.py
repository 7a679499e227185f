"""Equality, order, identity and membership, with Python's meanings."""

from __future__ import annotations

import ast

from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.operators import Operators, class_of, written_method
from workbench.engine.compiler.values import (
    RANGE,
    ListKind,
    Missing,
    RefKind,
    StaticKind,
    Unsupported,
    Value,
    boolean,
    contains,
    flavour_of,
    integer,
    is_number,
    members_of,
)
from workbench.engine.kinds import (
    BOOL,
    FLOAT,
    NONE,
    TEXT,
    EnumKind,
    Kind,
    RecordKind,
    TableKind,
    TupleKind,
    UnionKind,
)

_ORDERS: dict[type[ast.AST], str] = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}


class Comparisons(Operators):
    def comparison(self, op: ast.cmpop, left: Value, right: Value) -> Word:
        match op:
            case ast.Eq() | ast.NotEq():
                result = self.equal(left, right)
            case ast.Is() | ast.IsNot():
                result = self._identical(left, right)
            case ast.In() | ast.NotIn():
                result = self._within(left, right)
            case _:
                return self.ordered(_ORDERS[type(op)], left, right)
        return self.negated(result) if isinstance(op, ast.NotEq | ast.IsNot | ast.NotIn) else result

    def equal(self, left: Value, right: Value) -> Word:
        one, other = left.kind, right.kind
        if isinstance(other, UnionKind) and not isinstance(one, UnionKind):
            return self.equal(right, left)
        if _is_plain(one) and _is_plain(other) and (one == other or other in members_of(one)):
            words = right.words if one == other else (other.tag, *right.words)
            return self.all_of(self.compare("eq", *pair) for pair in zip(left.words, words, strict=False))
        if self.is_split(left):
            return self.split(left, lambda member: boolean(self.equal(member, right))).word
        if self.is_split(right):
            return self.equal(right, left)
        if method := written_method(one, "__eq__"):
            return self.truth(self.call(method, [left, right], {}))
        if is_number(one) and is_number(other):
            if FLOAT in (one, other):
                return self.widened_bit(f"fcmp oeq double {self.double(left)}, {self.double(right)}")
            return self.compare("eq", left.word, right.word)
        if _go_part_by_part(one, other):
            return (
                self.all_of(map(self.equal, left.parts(), right.parts())) if len(one.parts) == len(other.parts) else 0
            )
        return self._equal_otherwise(left, right)

    def _equal_otherwise(self, left: Value, right: Value) -> Word:
        kinds = left.kind, right.kind
        flavours = {flavour_of(kind) for kind in kinds}
        if flavours in ({"list"}, {"tuple"}, {"set"}):
            return self.truth(self.helper("same_members" if "set" in flavours else "same_items", left, right))
        if all(isinstance(kind, StaticKind) for kind in kinds):
            return int(left.thing == right.thing)
        texts = all(kind == TEXT or issubclass(class_of(kind) or object, str) for kind in kinds)
        doubtful = RANGE in kinds or any(flavours) or written_method(right.kind, "__eq__")
        if texts or (doubtful and not any(kind == NONE or is_number(kind) for kind in kinds)):
            raise Unsupported(
                f"comparing a {kinds[0]} with a {kinds[1]} is not compiled. Convert one to match the other"
            )
        return 0

    def _identical(self, left: Value, right: Value) -> Word:
        if left.kind == NONE:
            left, right = right, left
        if right.kind == NONE and not self.is_split(left):
            return int(left.kind == NONE)
        if right.kind == NONE and isinstance(left.kind, UnionKind):
            return self.compare("eq", left.word, NONE.tag)
        if self.is_split(right) and not self.is_split(left):
            left, right = right, left
        if self.is_split(left):
            return self.split(left, lambda member: boolean(self._identical(member, right))).word
        if not all(
            kind == BOOL or isinstance(kind, EnumKind | RefKind | ListKind | StaticKind)
            for kind in (left.kind, right.kind)
        ):
            raise Unsupported("`is` is for None, enums and components. Write == here")
        return self.compare("eq", left.word, right.word) if left.kind == right.kind else 0

    def _within(self, item: Value, items: Value) -> Word:
        if self.is_split(items):
            return self.split(items, lambda member: boolean(self._within(item, member))).word
        if isinstance(items.kind, TupleKind):
            return self.any_of(self.equal(item, part) for part in items.parts())
        if method := written_method(items.kind, "__contains__"):
            return self.truth(self.call(method, [items, item], {}))
        if items.kind == RANGE:
            return self.truth(self.helper("in_range", item, *map(integer, items.words)))
        return self.truth(self.helper("has", items, item))

    def ordered(self, test: str, left: Value, right: Value) -> Word:
        if self.is_split(left):
            return self.split(left, lambda member: boolean(self.ordered(test, member, right))).word
        if self.is_split(right):
            return self.split(right, lambda member: boolean(self.ordered(test, left, member))).word
        one, other = left.kind, right.kind
        if is_number(one) and is_number(other):
            if FLOAT in (one, other):
                return self.widened_bit(f"fcmp o{test} double {self.double(left)}, {self.double(right)}")
            return self.compare(f"s{test}", left.word, right.word)
        if _go_part_by_part(one, other):
            result = self.compare(f"s{test}", len(one.parts), len(other.parts))
            for mine, theirs in reversed(list(zip(left.parts(), right.parts(), strict=False))):
                if self.is_split(mine) or self.is_split(theirs):
                    raise Unsupported(f"a {one} cannot be ordered, since part of it may be missing. Give a key=")
                result = self.select(self.equal(mine, theirs), result, self.ordered(test, mine, theirs))
            return result
        if flavour_of(one) == flavour_of(other) and flavour_of(one) in ("list", "tuple"):
            return self.ordered(test, self.helper("compare_items", left, right), integer(0))
        problem = Unsupported if one == other != NONE else Missing
        raise problem(f"ordering a {one} and a {other} is not compiled. Order by numbers, with key= or an IntEnum")


def _go_part_by_part(one: Kind, other: Kind) -> bool:
    return type(one) is type(other) is TupleKind or (isinstance(one, RecordKind) and one == other)


def _is_plain(kind: Kind) -> bool:
    """Whether two of this kind are equal exactly when their words are."""

    def special(part: Kind) -> bool:
        unequal = part in (FLOAT, RANGE) or isinstance(part, ListKind | TableKind | StaticKind)
        return unequal or written_method(part, "__eq__") is not None

    return not contains(kind, special)
