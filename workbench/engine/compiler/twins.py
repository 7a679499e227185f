"""Compiles a kernel with Numba, giving each function of `ops` and `chance` a twin that works on a native machine."""

from __future__ import annotations

import inspect
import pkgutil
import sys
import types
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding, ir
from numba.extending import lower_builtin, type_callable

from workbench.engine import ops
from workbench.engine.compiler import abi, objects
from workbench.engine.compiler.kernels import Fault, reachable
from workbench.rules import chance

WORD, WIDE, NUMBER = ir.IntType(64), ir.IntType(128), ir.DoubleType()
ENTRY = ir.FunctionType(WORD, [WORD] * 4)
_TYPES = {
    "int": numba.int64,
    "Machine": numba.int64,
    "float": numba.float64,
    "bool": numba.boolean,
    "None": numba.void,
    "Words": numba.types.CPointer(numba.int64),
    "Machines": numba.types.CPointer(numba.int64),
    "Numbers": numba.types.CPointer(numba.float64),
}
# No reference counts, no Python wrappers and no checks of division: the code then needs nothing of Numba's to run.
_OPTIONS = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
_DISPATCHERS: dict[Callable[..., Any], Any] = {}


def build(kernels: list[Callable[..., int]]) -> bytes:
    """An object file. In it each kernel takes a result pointer, an error pointer, then its arguments, flattened."""
    results = [next(iter(_compiled(kernel).overloads.values())) for kernel in kernels]
    exports = {result.fndesc.llvm_func_name: kernel.__name__ for result, kernel in zip(results, kernels, strict=True)}
    return objects.emit(binding.parse_assembly(results[0].library.get_llvm_str()), exports)


def _compiled(function: Any) -> Any:
    """A copy of the function, whose global names lead to compiled copies of the functions that it calls."""
    if function not in _DISPATCHERS:
        names = dict(function.__globals__)
        dispatcher = numba.njit(types.FunctionType(function.__code__, names, function.__name__), **_OPTIONS)
        called = reachable(function)
        for name in function.__code__.co_names:
            if any(names.get(name) is other for other in called):
                names[name] = dispatcher if names[name] is function else _compiled(names[name])
        dispatcher.compile(_signature(function))
        dispatcher.disable_compile()
        _DISPATCHERS[function] = dispatcher
    return _DISPATCHERS[function]


def _signature(function: Any) -> Any:
    def type_of(name: str) -> Any:
        if name in _TYPES:
            return _TYPES[name]
        cls = function.__globals__[name]
        fields = [type_of(hint.__forward_arg__) for hint in inspect.get_annotations(cls).values()]
        return numba.types.BaseTuple.from_types(fields, cls)

    hints = {name: type_of(getattr(hint, "__name__", hint)) for name, hint in function.__annotations__.items()}
    return hints.pop("return")(*hints.values())


class _Code:
    """Writes the LLVM instructions of one twin."""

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


def _word(value: Any) -> Any:
    return WORD((value + (1 << 63)) % (1 << 64) - (1 << 63)) if isinstance(value, int) else value


def _twin(function: Callable[..., Any], write: Callable[..., Any]) -> None:
    signature = _signature(function)

    def typer(*arguments: Any) -> Any:
        return signature

    typer.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    type_callable(function)(lambda context: typer)

    def lowered(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        result = write(_Code(context, builder), *arguments)
        return context.get_dummy_value() if signature.return_type == numba.void else result

    lower_builtin(function, *signature.args)(lowered)


_twin(chance.advance, lambda code, state: code.builder.add(state, _word(chance.GAMMA)))
_twin(chance.mix, _Code.mix)
_twin(chance.below, _Code.below)
_twin(ops.start, lambda code, machine, seed: code.call(abi.START, machine, seed))
_twin(ops.apply, lambda code, machine, option: code.call(abi.APPLY, machine, option))
_twin(ops.copy, lambda code, target, source: code.call(abi.COPY, target, source))
_twin(ops.resample, lambda code, machine, seat, seed: code.call(abi.RESAMPLE, machine, seat, seed))
_twin(ops.read, _Code.load)
_twin(ops.set_flag, lambda code, machine, cell, value: code.builder.store(value, code.place(machine, cell)))
_twin(ops.evaluate, lambda code, machine, seat: code.total(abi.EVALUATE, machine, seat))
_twin(ops.score, lambda code, machine, seat: code.total(abi.SCORE, machine, seat))
_twin(ops.score_part, lambda code, machine, part: code.load(machine, code.builder.add(part, _word(abi.PARTS)), NUMBER))
_twin(ops.option_key, lambda code, machine, option: code.option(machine, option, 0))
_twin(
    ops.option_word, lambda code, machine, option, word: code.option(machine, option, code.builder.add(word, _word(1)))
)
_twin(ops.log_length, lambda code, machine: code.load(machine, abi.LOG_LENGTH))
_twin(ops.log_word, lambda code, machine, index: code.load(code.load(machine, abi.LOG), index))

if __name__ == "__main__":
    sys.stdout.buffer.write(build([pkgutil.resolve_name(name) for name in sys.argv[1:]]))
