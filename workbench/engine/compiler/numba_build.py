"""Compiles a kernel with Numba, giving each function of `ops`, `vectors` and `chance` an intrinsic."""

from __future__ import annotations

import inspect
import operator
import pkgutil
import sys
import types
from collections.abc import Callable, Sequence
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from workbench.engine import ops, vectors
from workbench.engine.compiler import abi, objects
from workbench.engine.compiler.kernels import reachable
from workbench.engine.compiler.numba_types import NUMBER, SINGLE, VECTOR, WORD, signature_of, vector_type
from workbench.engine.kernels import Fault, call_back
from workbench.rules import chance

INDEX, WIDE = ir.IntType(32), ir.IntType(128)
ENTRY = ir.FunctionType(WORD, [WORD] * 4)
CALLBACK = ir.FunctionType(INDEX, [WORD.as_pointer()] * 2 + [WORD] * 3)
_COMPARED = ir.VectorType(WORD, 8)  # at once. That may run past a state's end, as a copy does
# No reference counts, no Python wrappers and no checks of division: the code then needs nothing of Numba's to run.
_OPTIONS = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
_DISPATCHERS: dict[Callable[..., Any], Any] = {}


def build(kernels: list[Callable[..., int]]) -> bytes:
    """An object file. In it each kernel takes a result pointer, an error pointer, then its arguments."""
    results = [next(iter(_compiled(kernel).overloads.values())) for kernel in kernels]
    exports = {result.fndesc.llvm_func_name: kernel.__name__ for result, kernel in zip(results, kernels, strict=True)}
    module = binding.parse_assembly(results[0].library.get_llvm_str())
    for result in results[1:]:
        if result.fndesc.llvm_func_name not in {function.name for function in module.functions}:
            module.link_in(binding.parse_assembly(result.library.get_llvm_str()))
    return objects.emit(module, exports)


def _compiled(function: Any) -> Any:
    """A copy of the function, whose global names lead to compiled copies of the functions that it calls."""
    if function not in _DISPATCHERS:
        names = dict(function.__globals__)
        dispatcher = numba.njit(types.FunctionType(function.__code__, names, function.__name__), **_OPTIONS)
        called = reachable(function)
        for name in function.__code__.co_names:
            if any(names.get(name) is other for other in called):
                names[name] = dispatcher if names[name] is function else _compiled(names[name])
        dispatcher.compile(signature_of(function))
        dispatcher.disable_compile()
        _DISPATCHERS[function] = dispatcher
    return _DISPATCHERS[function]


class _Code:
    """Writes the LLVM instructions of one intrinsic."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def place(self, address: Any, index: Any, content: Any = WORD) -> Any:
        return self.builder.gep(self.builder.inttoptr(address, content.as_pointer()), [_word(index)])

    def load(self, address: Any, index: Any, content: Any = WORD) -> Any:
        return self.builder.load(self.place(address, index, content))

    def call(self, op: int, machine: Any, first: Any, second: Any = 0) -> Any:
        entry = self.builder.inttoptr(self.load(machine, abi.ENTRY), ENTRY.as_pointer())
        result = self.builder.call(entry, [_word(op), machine, first, _word(second)])
        with self.builder.if_then(self.builder.icmp_signed("<", result, _word(0)), likely=False):
            self.context.call_conv.return_user_exc(self.builder, Fault)
        return result

    def total(self, op: int, machine: Any, seat: Any) -> Any:
        self.call(op, machine, seat)
        return self.load(machine, abi.TOTAL, NUMBER)

    def whole(self, op: int, machine: Any, seat: Any) -> Any:
        return self.builder.fptosi(self.total(op, machine, seat), WORD)

    def option(self, machine: Any, option: Any, word: Any) -> Any:
        start = self.builder.mul(option, self.load(machine, abi.OPTION_STRIDE))
        return self.load(self.load(machine, abi.OPTIONS), self.builder.add(start, _word(word)))

    def mix(self, bits: Any) -> Any:
        for shift, factor in ((30, chance.MIX_1), (27, chance.MIX_2), (31, 1)):
            bits = self.builder.mul(self.builder.xor(bits, self.builder.lshr(bits, _word(shift))), _word(factor))
        return self.builder.lshr(bits, _word(1))

    def below(self, state: Any, count: Any) -> Any:
        product = self.builder.mul(self.builder.zext(self.mix(state), WIDE), self.builder.zext(count, WIDE))
        return self.builder.trunc(self.builder.lshr(product, WIDE(63)), WORD)

    def first_difference(self, one: Any, other: Any, start: Any, end: Any) -> Any:
        builder, before = self.builder, self.builder.block
        comparing, done = builder.append_basic_block(), builder.append_basic_block()
        builder.branch(comparing)
        builder.position_at_end(comparing)
        at = builder.phi(WORD)
        blocks = (builder.bitcast(self.place(machine, at), _COMPARED.as_pointer()) for machine in (one, other))
        unequal = builder.icmp_signed("!=", *(builder.load(block, align=8) for block in blocks))
        bits = builder.bitcast(unequal, ir.IntType(_COMPARED.count))
        onward = builder.add(at, _word(_COMPARED.count))
        at.add_incoming(start, before)
        at.add_incoming(onward, comparing)
        more = builder.and_(builder.icmp_signed("==", bits, bits.type(0)), builder.icmp_signed("<", onward, end))
        builder.cbranch(more, comparing, done)
        builder.position_at_end(done)
        found = builder.add(at, builder.zext(builder.cttz(bits, ir.IntType(1)(0)), WORD))
        return builder.select(builder.icmp_signed("<", found, end), found, end)

    def call_back(self, callback: Any, first: Any, second: Any) -> Any:
        result, error = (cgutils.alloca_once(self.builder, WORD) for _ in range(2))
        entry = self.builder.inttoptr(self.load(callback, 0), CALLBACK.as_pointer())
        status = self.builder.call(entry, [result, error, self.load(callback, 1), first, second])
        with self.builder.if_then(self.builder.icmp_signed("!=", status, INDEX(0)), likely=False):
            self.context.call_conv.return_user_exc(self.builder, Fault)
        return self.builder.load(result)

    def row(self, rows: Any, row: Any) -> Any:
        return self.builder.gep(self.builder.bitcast(rows, VECTOR.as_pointer()), [row])

    def splat(self, value: Any) -> Any:
        first = self.builder.insert_element(VECTOR(ir.Undefined), self.builder.fptrunc(value, SINGLE), INDEX(0))
        return self.pick(first, [0] * vectors.WIDTH)

    def pick(self, vector: Any, places: Sequence[int]) -> Any:
        return self.builder.shuffle_vector(vector, vector, ir.VectorType(INDEX, len(places))(list(places)))

    def sum(self, vector: Any) -> Any:
        while (half := vector.type.count // 2) > 0:
            vector = self.builder.fadd(self.pick(vector, range(half)), self.pick(vector, range(half, 2 * half)))
        return self.builder.fpext(self.builder.extract_element(vector, INDEX(0)), NUMBER)

    def where_positive(self, test: Any, yes: Any, no: Any) -> Any:
        return self.builder.select(self.builder.fcmp_ordered(">", test, VECTOR(None)), yes, no)


def _word(value: Any) -> Any:
    return WORD((value + (1 << 63)) % (1 << 64) - (1 << 63)) if isinstance(value, int) else value


def _intrinsic(function: Callable[..., Any], write: Callable[..., Any]) -> None:
    signature = signature_of(function)

    def typer(*arguments: Any) -> Any:
        return signature

    typer.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    type_callable(function)(lambda context: typer)

    def lowered(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        result = write(_Code(context, builder), *arguments)
        return context.get_dummy_value() if signature.return_type == numba.void else result

    lower_builtin(function, *signature.args)(lowered)


def _vector_operator(function: Callable[..., Any], instruction: str) -> None:
    type_callable(function)(lambda context: lambda one, other: vector_type if one == other == vector_type else None)
    lower_builtin(function, vector_type, vector_type)(
        lambda context, builder, _, arguments: getattr(builder, instruction)(*arguments)
    )


_intrinsic(call_back, _Code.call_back)
_intrinsic(chance.advance, lambda code, state: code.builder.add(state, _word(chance.GAMMA)))
_intrinsic(chance.mix, _Code.mix)
_intrinsic(chance.below, _Code.below)
_intrinsic(ops.start, lambda code, machine, seed: code.call(abi.START, machine, seed))
_intrinsic(ops.apply, lambda code, machine, option: code.call(abi.APPLY, machine, option))
_intrinsic(ops.copy, lambda code, target, source: code.call(abi.COPY, target, source))
_intrinsic(ops.resample, lambda code, machine, seat, seed: code.call(abi.RESAMPLE, machine, seat, seed))
_intrinsic(ops.read, _Code.load)
_intrinsic(ops.set_flag, lambda code, machine, cell, value: code.builder.store(value, code.place(machine, cell)))
_intrinsic(ops.evaluate, lambda code, machine, seat: code.total(abi.EVALUATE, machine, seat))
_intrinsic(ops.score, lambda code, machine, seat: code.total(abi.SCORE, machine, seat))
_intrinsic(ops.team, lambda code, machine, seat: code.whole(abi.TEAM, machine, seat))
_intrinsic(ops.role, lambda code, machine, seat: code.whole(abi.ROLE, machine, seat))
_intrinsic(ops.partners, lambda code, machine, seat: code.whole(abi.PARTNERS, machine, seat))
_intrinsic(ops.team_score, lambda code, machine, seat: code.total(abi.TEAM_SCORE, machine, seat))
_intrinsic(
    ops.score_part, lambda code, machine, part: code.load(machine, code.builder.add(part, _word(abi.PARTS)), NUMBER)
)
_intrinsic(ops.option_key, lambda code, machine, option: code.option(machine, option, 0))
_intrinsic(
    ops.option_word, lambda code, machine, option, word: code.option(machine, option, code.builder.add(word, _word(1)))
)
_intrinsic(ops.log_length, lambda code, machine: code.load(machine, abi.LOG_LENGTH))
_intrinsic(ops.log_word, lambda code, machine, index: code.load(code.load(machine, abi.LOG), index))
_intrinsic(ops.cells, lambda code, machine: code.place(machine, 0))
_intrinsic(ops.as_float, lambda code, word: code.builder.bitcast(word, NUMBER))
_intrinsic(ops.first_difference, _Code.first_difference)
_intrinsic(ops.fuel_left, lambda code, machine: code.load(machine, abi.FUEL))
_intrinsic(vectors.load, lambda code, rows, row: code.builder.load(code.row(rows, row), align=4))
_intrinsic(vectors.store, lambda code, rows, row, vector: code.builder.store(vector, code.row(rows, row), align=4))
_intrinsic(
    vectors.element, lambda code, rows, at: code.builder.fpext(code.builder.load(code.builder.gep(rows, [at])), NUMBER)
)
_intrinsic(
    vectors.set_element,
    lambda code, rows, at, value: code.builder.store(code.builder.fptrunc(value, SINGLE), code.builder.gep(rows, [at])),
)
_intrinsic(vectors.splat, _Code.splat)
_intrinsic(vectors.where_positive, _Code.where_positive)
_intrinsic(vectors.total, _Code.sum)
_vector_operator(operator.add, "fadd")
_vector_operator(operator.sub, "fsub")
_vector_operator(operator.mul, "fmul")

if __name__ == "__main__":
    sys.stdout.buffer.write(build([pkgutil.resolve_name(name) for name in sys.argv[1:]]))
