"""Unary, binary and comparison operators on any values."""

from __future__ import annotations

import ast
import operator
import types

from workbench.engine.compiler import arithmetic, comparisons, texts
from workbench.engine.compiler.classes import method_of, python_class, refusal, written_method
from workbench.engine.compiler.conversions import for_each_member
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.values import Missing, RefKind, Value, boolean, members_of, static, tuple_of
from workbench.engine.kinds import BOOL, INT, NONE, TEXT, TupleKind

# As in the names of special methods.
NAMES: dict[type[ast.AST], str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.MatMult: "matmul", ast.Pow: "pow"},
    **{ast.Div: "truediv", ast.FloorDiv: "floordiv", ast.Mod: "mod"},
    **{ast.LShift: "lshift", ast.RShift: "rshift", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"},
    **{ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"},
    **{ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"},
}


@for_each_member
def unary(code: Emitter, value: Value, name: str) -> Value:
    if arithmetic.are_numbers(value):
        return arithmetic.unary(code, name, value)
    if method := method_of(value.kind, f"__{name}__"):
        return code.call(method, value)
    raise refusal(f"this operator is not compiled for a {value.kind}", getattr(operator, name), value)


def binary(code: Emitter, name: str, left: Value, right: Value, in_place: bool = False) -> Value:
    may_be_bool = name in arithmetic.BITWISE and all(BOOL in members_of(side.kind) for side in (left, right))
    if (left.is_split or right.is_split) and (may_be_bool or not arithmetic.are_numbers(left, right)):
        return comparisons.for_each_pair(code, left, right, lambda one, other: binary(code, name, one, other, in_place))
    if arithmetic.are_numbers(left, right):
        return arithmetic.binary(code, name, left, right)
    if name == "add" and isinstance(left.kind, TupleKind) and isinstance(right.kind, TupleKind):
        return tuple_of([*left.parts(), *right.parts()])
    is_format = (left.kind, name) == (TEXT, "mod") and not written_method(right.kind, "__rmod__")
    if is_format or (left.kind, name, right.kind) in ((TEXT, "add", TEXT), (TEXT, "mul", INT), (INT, "mul", TEXT)):
        return texts.in_python(code, getattr(operator, name), TEXT, left, right)
    not_none = [side for side in (left, right) if side.kind != NONE]
    if name == "or" and not_none and all(isinstance(side.thing, type | types.UnionType) for side in not_none):
        return static(left.thing | right.thing)

    def refuse() -> Value:
        advice = ". Write an f-string" if TEXT in (left.kind, right.kind) else ""
        message = f"this operator is not compiled for a {left.kind} and a {right.kind}{advice}"
        if isinstance(left.kind, RefKind) and arithmetic.are_numbers(right):
            raise Missing(message)
        raise refusal(message, getattr(operator, f"__{name}__"), left, right)

    tries = [(left, f"__i{name}__", right)] * in_place + [(left, f"__{name}__", right)]
    if python_class(left.kind) is not python_class(right.kind):
        tries.append((right, f"__r{name}__", left))
    return comparisons.by_methods(code, tries, refuse)


def comparison(code: Emitter, op: ast.cmpop, left: Value, right: Value) -> Value:
    match op:
        case ast.Eq():
            return comparisons.equal(code, left, right)
        case ast.NotEq():
            return comparisons.unequal(code, left, right)
        case ast.Is() | ast.IsNot():
            holds = comparisons.identical(code, left, right)
        case ast.In() | ast.NotIn():
            holds = comparisons.contains(code, right, left).word
        case _:
            return comparisons.ordered(code, NAMES[type(op)], left, right)
    return boolean(code.negated(holds) if isinstance(op, ast.IsNot | ast.NotIn) else holds)
