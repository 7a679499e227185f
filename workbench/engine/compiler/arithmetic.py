"""Arithmetic and comparison of numbers, with Python's meanings. What 64 bits cannot hold is a fault."""

from __future__ import annotations

import operator
from collections.abc import Callable

from workbench.engine.compiler.conversions import coerce, conditional, real, whole
from workbench.engine.compiler.emitter import OVERFLOW, Emitter
from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.prelude import numbers
from workbench.engine.compiler.values import Missing, Value, boolean, integer, is_number, members_of
from workbench.engine.kinds import BOOL, FLOAT, HIGHEST, INT, LOWEST, UnionKind

MATH_FUNCTIONS = {"sqrt": 1, "exp": 1, "log": 1, "log2": 1, "tanh": 1, "pow": 2, "fmod": 2}  # and their arguments
C_LIBRARY = MATH_FUNCTIONS | {"floor": 1, "copysign": 2}
BITWISE = ("and", "or", "xor")
_FLOAT_OPS = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}
_BY_ZERO = "division by zero"
_EXACT_FLOATS = 1 << 53
_INFINITY = 0x7FF << 52
_TWO_TO_63 = "0x43E0000000000000"


def are_numbers(*values: Value) -> bool:
    return all(is_number(kind) for value in values for kind in members_of(value.kind))


def int_or_float(code: Emitter, value: Value, work: Callable[[Value], Value]) -> Value:
    """Do `work` with a number as a plain int or a plain float, whichever it is."""
    if not isinstance(value.kind, UnionKind):
        return work(value if value.kind == FLOAT else integer(value.word))
    is_float = code.compare("eq", value.word, FLOAT.tag) if FLOAT in value.kind.members else 0
    return conditional(
        code, is_float, lambda: work(Value(FLOAT, value.words[1:])), lambda: work(integer(value.words[1]))
    )


def _pairwise(code: Emitter, left: Value, right: Value, work: Callable[[Value, Value], Value]) -> Value:
    return int_or_float(code, left, lambda one: int_or_float(code, right, lambda other: work(one, other)))


def double(code: Emitter, value: Value) -> str:
    return code.ir.scratch(f"bitcast i64 {coerce(code, value, FLOAT).word} to double")


def is_nan(code: Emitter, value: Value) -> Word:
    return code.compare("sgt", code.op("and", value.word, HIGHEST), _INFINITY)


def is_finite(code: Emitter, value: Value) -> Word:
    return code.compare("slt", code.op("and", value.word, HIGHEST), _INFINITY)


def compare(code: Emitter, test: str, left: Value, right: Value) -> Word:
    """`test` is one of eq, lt, le, gt and ge."""
    signed = test if test == "eq" else f"s{test}"

    def plain(one: Value, other: Value) -> Value:
        if one.kind == other.kind == INT:
            return boolean(code.compare(signed, one.word, other.word))
        one_float, other_float = coerce(code, one, FLOAT), coerce(code, other, FLOAT)
        rounded = code.widened_bit(f"fcmp o{test} double {double(code, one_float)}, {double(code, other_float)}")
        number = one if one.kind == INT else other
        if number.kind == FLOAT or (isinstance(number.word, int) and abs(number.word) <= _EXACT_FLOATS):
            return boolean(rounded)
        # Python compares the two exactly, so a tie after rounding is settled in whole numbers. No int reaches 2 ** 63.
        tie = code.widened_bit(f"fcmp oeq double {double(code, one_float)}, {double(code, other_float)}")
        fraction = other if one.kind == INT else one
        past = code.widened_bit(f"fcmp oeq double {double(code, fraction)}, {_TWO_TO_63}")
        pair = [code.select(past, 0, number.word), code.select(past, 1, _saturated(code, fraction))]
        return boolean(code.select(tie, code.compare(signed, *(pair if one.kind == INT else pair[::-1])), rounded))

    return _pairwise(code, left, right, plain).word


def _saturated(code: Emitter, value: Value) -> Word:
    return code.ir.word(f"call i64 @llvm.fptosi.sat.i64.f64(double {double(code, value)})")


def hash_word(code: Emitter, value: Value) -> Word:
    """The same for equal numbers of any type."""
    if value.kind != FLOAT:
        return value.word
    nearest = _saturated(code, value)
    return code.select(compare(code, "eq", integer(nearest), value), nearest, value.word)


def truncated(code: Emitter, value: Value) -> Value:
    if value.kind != FLOAT:
        return integer(value.word)
    size = code.ir.scratch(f"call double @llvm.fabs.f64(double {double(code, value)})")
    code.fail_if(code.widened_bit(f"fcmp uge double {size}, {_TWO_TO_63}"), OVERFLOW)
    return integer(code.ir.word(f"fptosi double {double(code, value)} to i64"))


def unary(code: Emitter, name: str, value: Value) -> Value:
    """`name` is neg, pos, abs or invert."""
    if name == "invert":
        return integer(code.op("xor", whole(code, value), -1))
    if value.kind == FLOAT:
        how, bits = {"neg": ("xor", LOWEST), "pos": ("xor", 0), "abs": ("and", HIGHEST)}[name]
        return Value(FLOAT, (code.op(how, value.word, bits),))
    if name == "pos":
        return integer(value.word)
    negative = code.checked("sub", 0, value.word)
    return integer(negative if name == "neg" else code.select(code.compare("slt", value.word, 0), negative, value.word))


def binary(code: Emitter, name: str, left: Value, right: Value) -> Value:
    if name in (*BITWISE, "lshift", "rshift"):
        one, other = whole(code, left), whole(code, right)
        if name not in BITWISE:
            return integer(_shift(code, name, one, other))
        return Value(BOOL if left.kind == right.kind == BOOL else INT, (code.op(name, one, other),))
    if name == "matmul":
        raise Missing("numbers have no @")

    def plain(one: Value, other: Value) -> Value:
        if FLOAT in (one.kind, other.kind):
            return _float_arithmetic(code, name, coerce(code, one, FLOAT), coerce(code, other, FLOAT))
        return _whole_arithmetic(code, name, one, other)

    return _pairwise(code, left, right, plain)


def _whole_arithmetic(code: Emitter, name: str, left: Value, right: Value) -> Value:
    one, other = left.word, right.word
    if name in ("add", "sub", "mul"):
        return integer(code.checked(name, one, other))
    if name == "truediv":
        rounds = (code.compare("uge", code.op("add", word, _EXACT_FLOATS), 2 * _EXACT_FLOATS) for word in (one, other))
        return conditional(
            code,
            code.any_of(rounds),
            lambda: code.call(numbers.exact_quotient, left, right),
            lambda: _float_arithmetic(code, name, coerce(code, left, FLOAT), coerce(code, right, FLOAT)),
        )
    if isinstance(one, int) and isinstance(other, int) and (0 <= other < 64 if name == "pow" else other):
        result: int = getattr(operator, name)(one, other)
        if LOWEST <= result <= HIGHEST:
            return integer(result)
    if name != "pow":
        return integer(_divide(code, name, one, other))
    return conditional(
        code,
        code.compare("slt", other, 0),
        lambda: math_function(code, "pow", left, right),
        lambda: code.call(numbers.power, left, right),
    )


def _shift(code: Emitter, name: str, number: Word, places: Word) -> Word:
    if isinstance(number, int) and isinstance(places, int) and 0 <= places < 64:
        result: int = getattr(operator, name)(number, places)
        if LOWEST <= result <= HIGHEST:
            return result
    code.fail_if(code.compare("slt", places, 0), "a negative shift")
    if name == "rshift":
        return code.op("ashr", number, code.select(code.compare("slt", places, 63), places, 63))
    code.fail_if(code.op("and", code.compare("sgt", places, 63), code.compare("ne", number, 0)), OVERFLOW)
    places = code.op("and", places, 63)
    if number == 1:
        code.fail_if(code.compare("eq", places, 63), OVERFLOW)
        return code.op("shl", 1, places)
    shifted = code.op("shl", number, places)
    code.fail_if(code.compare("ne", code.op("ashr", shifted, places), number), OVERFLOW)
    return shifted


def _divide(code: Emitter, name: str, number: Word, divisor: Word) -> Word:
    if isinstance(divisor, int) and divisor > 0 and divisor.bit_count() == 1:
        return (
            code.op("and", number, divisor - 1) if name == "mod" else code.op("ashr", number, divisor.bit_length() - 1)
        )
    code.fail_if(code.compare("eq", divisor, 0), _BY_ZERO)
    if name == "mod":
        divisor = code.select(code.compare("eq", divisor, -1), 1, divisor)  # the same answer, and no overflow
    code.fail_if(code.op("and", code.compare("eq", divisor, -1), code.compare("eq", number, LOWEST)), OVERFLOW)
    rest = code.op("srem", number, divisor)
    # The processor rounds towards zero, and Python downwards.
    low = code.op("and", code.compare("ne", rest, 0), code.compare("slt", code.op("xor", rest, divisor), 0))
    if name == "mod":
        return code.op("add", rest, code.select(low, divisor, 0))
    return code.op("sub", code.op("sdiv", number, divisor), low)


def _float_arithmetic(code: Emitter, name: str, left: Value, right: Value) -> Value:
    if name in ("truediv", "mod", "floordiv"):
        code.fail_if(code.compare("eq", code.op("and", right.word, HIGHEST), 0), _BY_ZERO)
    if name in _FLOAT_OPS:
        return real(code, f"{_FLOAT_OPS[name]} double {double(code, left)}, {double(code, right)}")
    if name == "pow":
        return math_function(code, "pow", left, right)
    return code.call(numbers.float_divmod, left, right).parts()[name == "mod"]


def c_function(code: Emitter, name: str, *arguments: Value) -> Value:
    """From the C maths library, the one that Python calls. A square root is exact, so the processor's own will do."""
    floats = [coerce(code, argument, FLOAT) for argument in arguments]
    name = "llvm.sqrt.f64" if name == "sqrt" else name
    return real(code, f"call double @{name}({', '.join(f'double {double(code, each)}' for each in floats)})")


def math_function(code: Emitter, name: str, *arguments: Value) -> Value:
    """Python raises when a nan or an infinity comes out, and none went in."""
    floats = [coerce(code, argument, FLOAT) for argument in arguments]
    result = c_function(code, name, *floats)
    new_nan = code.op("and", is_nan(code, result), code.negated(code.any_of(is_nan(code, each) for each in floats)))
    new_infinity = code.all_of([code.negated(is_finite(code, result)), *(is_finite(code, each) for each in floats)])
    code.fail_if(code.op("or", new_nan, new_infinity), f"{name} has no finite answer here")
    return result
