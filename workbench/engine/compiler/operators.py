"""Arithmetic and truth, with Python's meanings. What 64 bits cannot hold is a fault."""

from __future__ import annotations

import ast
import inspect
import operator
import types
from collections.abc import Iterable

from workbench.engine.compiler.emitter import OVERFLOW
from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.values import (
    RANGE,
    ListKind,
    Missing,
    RefKind,
    StaticKind,
    Value,
    boolean,
    flavour_of,
    integer,
    is_number,
    static,
    tuple_of,
)
from workbench.engine.compiler.variables import Variables
from workbench.engine.kinds import (
    BOOL,
    FLOAT,
    HIGHEST,
    LOWEST,
    NONE,
    TEXT,
    Kind,
    TableKind,
    TupleKind,
)

_NAMES: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
}
_FLOAT_OPS = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}
_BY_ZERO = "division by zero"


def class_of(kind: Kind) -> type | None:
    """The class whose methods a record, enum or component has."""
    return kind.shape.cls if isinstance(kind, RefKind) else getattr(kind, "cls", None)


def written_method(kind: Kind, name: str) -> Value | None:
    """A method that someone wrote in Python, as opposed to one built in or generated."""
    method = inspect.getattr_static(class_of(kind), name, None) if class_of(kind) else None
    generated = inspect.isfunction(method) and (
        method.__code__.co_filename == "<string>" or method.__module__ == "enum"
    )
    return static(method) if inspect.isfunction(method) and not generated else None


class Operators(Variables):
    def double(self, value: Value) -> str:
        return self.ir.scratch(f"bitcast i64 {self.coerce(self.number(value), FLOAT).word} to double")

    def real(self, text: str) -> Value:
        return Value(FLOAT, (self.from_double(text),))

    def all_of(self, bits: Iterable[Word]) -> Word:
        result: Word = 1
        for bit in bits:
            result = bit if result == 1 else self.op("and", result, bit)
        return result

    def any_of(self, bits: Iterable[Word]) -> Word:
        result: Word = 0
        for bit in bits:
            result = self.op("or", result, bit)
        return result

    def truth(self, value: Value) -> Word:
        kind = value.kind
        if self.is_split(value):
            return self.split(value, lambda member: boolean(self.truth(member))).word
        if method := written_method(kind, "__bool__") or written_method(kind, "__len__"):
            return self.truth(self.call(method, [value], {}))
        if kind == BOOL:
            return value.word
        if kind == FLOAT:
            return self.widened_bit(f"fcmp une double {self.double(value)}, 0.0")
        if is_number(kind) or kind == TEXT:
            return self.compare("ne", value.word, 0)
        if flavour_of(kind) or kind == RANGE:
            return self.truth(self.call(static(len), [value], {}))
        return int(bool(value.thing) if isinstance(kind, StaticKind) else kind != NONE)

    def unary(self, op: ast.unaryop, value: Value) -> Value:
        if isinstance(op, ast.Not):
            return boolean(self.negated(self.truth(value)))
        value = self.number(value)
        if isinstance(op, ast.Invert):
            return integer(self.op("xor", self.whole(value), -1))
        if value.kind == FLOAT:
            return value if isinstance(op, ast.UAdd) else Value(FLOAT, (self.op("xor", value.word, LOWEST),))
        return integer(value.word if isinstance(op, ast.UAdd) else self.checked("sub", 0, value.word))

    def binary(self, op: ast.operator, left: Value, right: Value) -> Value:
        name = _NAMES.get(type(op), "matmul")
        if self.is_split(left):
            return self.split(left, lambda member: self.binary(op, member, right))
        if self.is_split(right):
            return self.split(right, lambda member: self.binary(op, left, member))
        if method := written_method(left.kind, f"__{name}__"):
            return self.call(method, [left, right], {})
        if is_number(left.kind) and is_number(right.kind) and name != "matmul":
            if name == "truediv" or FLOAT in (left.kind, right.kind):
                return self._float_arithmetic(name, left, right)
            word = self._whole_arithmetic(name, left.word, right.word)
            return boolean(word) if left.kind == right.kind == BOOL and name in ("and", "or", "xor") else integer(word)
        if name == "or" and all(
            side.kind == NONE or isinstance(side.thing, type | types.UnionType) for side in (left, right)
        ):
            return static(left.thing | right.thing)
        return self._sequence_arithmetic(name, left, right)

    def _sequence_arithmetic(self, name: str, left: Value, right: Value) -> Value:
        flavours = flavour_of(left.kind), flavour_of(right.kind)
        if name == "add" and isinstance(left.kind, TupleKind) and isinstance(right.kind, TupleKind):
            return tuple_of([*left.parts(), *right.parts()])
        if name == "mul" and is_number(left.kind) and flavours[1]:
            return self._sequence_arithmetic(name, right, left)
        if name == "mul" and flavours[0] in ("list", "tuple") and is_number(right.kind):
            made = self.helper("repeated", left, right)
        elif name == "add" and flavours in (("list", "list"), ("tuple", "tuple")):
            made = self.helper("joined", left, right)
        elif name in ("and", "or", "sub") and flavours == ("set", "set"):
            return self.helper(f"sets_{name}", left, right)
        else:
            advice = ". Keep the parts in a Record with a text template" if TEXT in (left.kind, right.kind) else ""
            raise Missing(f"this operator is not compiled for a {left.kind} and a {right.kind}{advice}")
        return self.flavoured(made, flavours[0] or "list")

    def flavoured(self, items: Value, flavour: str) -> Value:
        kind = self.refreshed(items).kind
        if isinstance(kind, TableKind):
            return Value(TableKind(kind.item, flavour), items.words)
        assert isinstance(kind, ListKind)
        return Value(ListKind(kind.item, flavour, kind.sites), items.words)

    def _whole_arithmetic(self, name: str, one: Word, other: Word) -> Word:
        if name in ("add", "sub", "mul"):
            return self.checked(name, one, other)
        if name in ("and", "or", "xor"):
            return self.op(name, one, other)
        if (
            isinstance(one, int)
            and isinstance(other, int)
            and (0 < other < 64 or (other and name in ("floordiv", "mod")))
        ):
            result: int = getattr(operator, name)(one, other)
            if LOWEST <= result <= HIGHEST:
                return result
        if name == "pow":
            return self.helper("power", integer(one), integer(other)).word
        return self._shift(name, one, other) if name.endswith("shift") else self._divide(name, one, other)

    def _shift(self, name: str, number: Word, places: Word) -> Word:
        self.fail_if(self.compare("slt", places, 0), "a negative shift")
        if name == "rshift":
            return self.op("ashr", number, self.select(self.compare("slt", places, 63), places, 63))
        self.fail_if(self.op("and", self.compare("sgt", places, 63), self.compare("ne", number, 0)), OVERFLOW)
        places = self.op("and", places, 63)
        if number == 1:
            self.fail_if(self.compare("eq", places, 63), OVERFLOW)
            return self.op("shl", 1, places)
        shifted = self.op("shl", number, places)
        self.fail_if(self.compare("ne", self.op("ashr", shifted, places), number), OVERFLOW)
        return shifted

    def _divide(self, name: str, number: Word, divisor: Word) -> Word:
        if isinstance(divisor, int) and divisor > 0 and divisor.bit_count() == 1:
            return (
                self.op("and", number, divisor - 1)
                if name == "mod"
                else self.op("ashr", number, divisor.bit_length() - 1)
            )
        self.fail_if(self.compare("eq", divisor, 0), _BY_ZERO)
        self.fail_if(self.op("and", self.compare("eq", divisor, -1), self.compare("eq", number, LOWEST)), OVERFLOW)
        rest = self.op("srem", number, divisor)
        # The processor rounds towards zero, and Python downwards.
        low = self.op("and", self.compare("ne", rest, 0), self.compare("slt", self.op("xor", rest, divisor), 0))
        if name == "mod":
            return self.op("add", rest, self.select(low, divisor, 0))
        return self.op("sub", self.op("sdiv", number, divisor), low)

    def _float_arithmetic(self, name: str, left: Value, right: Value) -> Value:
        beside_float = FLOAT in (left.kind, right.kind)  # Python then rounds a whole number just as the machine does
        left, right = (
            self.real(f"sitofp i64 {side.word} to double")
            if beside_float and side.kind != FLOAT and not side.is_constant
            else self.coerce(side, FLOAT)
            for side in (left, right)
        )
        if name in ("truediv", "mod", "floordiv"):
            self.fail_if(self.negated(self.truth(right)), _BY_ZERO)
        if name in _FLOAT_OPS:
            return self.real(f"{_FLOAT_OPS[name]} double {self.double(left)}, {self.double(right)}")
        if name == "pow":
            return self.library("pow", left, right)
        if name in ("mod", "floordiv"):
            return self.helper("float_divmod", left, right).parts()[name == "mod"]
        raise Missing("this operator needs whole numbers")

    def library(self, name: str, *arguments: Value) -> Value:
        """A function of the C maths library, the one that Python calls. Where Python raises, this is a fault."""
        numbers = [self.coerce(self.number(argument), FLOAT) for argument in arguments]
        result = self.real(f"call double @{name}({', '.join(f'double {self.double(x)}' for x in numbers)})")
        self.fail_if(self.negated(self.is_finite(result)), f"{name} has no finite answer here")
        return result

    def is_finite(self, value: Value) -> Word:
        return self.compare("slt", self.op("and", value.word, HIGHEST), 0x7FF << 52)
