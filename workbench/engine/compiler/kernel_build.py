"""Translates kernels, with the translator of rules. Run as a program, it writes their object file."""

from __future__ import annotations

import pkgutil
import sys
from collections.abc import Sequence
from typing import Any

from workbench.engine.blueprint import Blueprint
from workbench.engine.compiler import abi, objects
from workbench.engine.compiler.calls import call
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.functions import settled, translated_by_hand
from workbench.engine.compiler.intrinsics import INTRINSICS
from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.kernel_kinds import kind_named
from workbench.engine.compiler.kernels import reachable
from workbench.engine.compiler.primitives import PRIMITIVES
from workbench.engine.compiler.program import Instance, Program
from workbench.engine.compiler.runtime import runtime
from workbench.engine.compiler.values import Unsupported
from workbench.rules.base import Rules


class _NoGame(Rules):
    async def turn(self) -> None: ...


class _Unchecked(Emitter):
    """Kernels have no machine of their own, and are trusted not to overflow, divide by zero or run for ever."""

    def fail_if(self, condition: Word, message: str) -> None: ...
    def spend_fuel(self, fuel: Word) -> None: ...
    def set_control(self, cell: int, word: Word) -> None: ...

    def control(self, cell: int) -> Word:
        if cell not in (abi.DEPTH, abi.FUEL):
            raise Unsupported("a kernel allocates nothing")
        return 0


def build(kernels: Sequence[Any]) -> bytes:
    """Each kernel takes a pointer for its result, then its arguments. It returns 0, unless the rules failed."""
    PRIMITIVES.update(INTRINSICS)
    program = Program(Blueprint(_NoGame))
    code = _Unchecked(program, Instance(None, (), lambda *_: None, "", program.place, stale=False), call)
    for function in {function for kernel in kernels for function in reachable(kernel)}:
        if "Vector" in function.__annotations__.values():
            program.mark((function, "inline"))
    entries = [_entry(code, kernel) for kernel in kernels]
    instances = settled(code)
    if problems := [f"{each.name}: {problem}" for each in instances for _, problem in each.problems]:
        raise Unsupported(problems[0])
    text = "\n".join([runtime(program.memory), *(each.finish() for each in instances), *entries, program.data()])
    return objects.emit(text, [kernel.__name__ for kernel in kernels])


def _entry(code: Emitter, kernel: Any) -> str:
    kinds = [kind_named(hint, kernel.__globals__) for name, hint in kernel.__annotations__.items() if name != "return"]
    name = translated_by_hand(code, kernel, kinds, lambda inner, *values: inner.call(kernel, *values)).name
    given = "".join(f", i64 %a{number}" for number in range(len(kinds)))
    return f"""define i64 @{kernel.__name__}(ptr %result{given}) nounwind {{
  %both = call {{i64, i64}} {name}(ptr null, i64 0{given})
  %value = extractvalue {{i64, i64}} %both, 1
  store i64 %value, ptr %result
  %status = extractvalue {{i64, i64}} %both, 0
  ret i64 %status
}}"""


if __name__ == "__main__":
    sys.stdout.buffer.write(build([pkgutil.resolve_name(name) for name in sys.argv[1:]]))
