"""Defines LLVM functions and calls them. Each returns a status (see program.py), then the words of its result."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any

from workbench.engine.compiler import abi
from workbench.engine.compiler.ir import UNLIKELY, Dead, Word
from workbench.engine.compiler.primitives import Primitives
from workbench.engine.compiler.program import PAUSED, RETURNED, Instance
from workbench.engine.compiler.values import (
    NEVER,
    Unsupported,
    Value,
    holds_lists,
    is_static,
    tuple_of,
)
from workbench.engine.kinds import HIGHEST, Kind

MOST_PASSES = 40
Body = Callable[[Any, Sequence[Value]], None]  # lays out a function, given its translator and its arguments


def _result_type(kind: Kind) -> str:
    return "{" + ", ".join(["i64"] * (1 + kind.width)) + "}"


class Functions(Primitives):
    def translated(self, function: Any, kinds: Sequence[Kind], body: Body, pauses: bool) -> Instance:
        program, key = self.program, (function, tuple(kinds))
        if key in program.instances:
            if pauses and program.instances[key].text is None:
                raise Unsupported("an async method cannot call itself, even by way of others. Use a loop")
            return program.instances[key]
        if sum(opened.key[0] is function for opened in program.open) > 10:
            raise Unsupported("this function calls itself with ever new types of argument. Pass a list")
        name = re.sub(r"\W", "", function.__name__, flags=re.ASCII)
        instance = program.instances[key] = Instance(key, f"@{name}.{len(program.instances)}")
        program.open.append(instance)
        for _ in range(MOST_PASSES):
            instance.stale, instance.problems = False, []
            translator = type(self)(program, instance)
            translator._define(kinds, body)
            if not instance.stale:
                break
        else:
            program.stale = True
        translator._finish_definition(kinds)
        program.open.pop()
        return instance

    def _define(self, kinds: Sequence[Kind], body: Body) -> None:
        self._results: list[str] = []
        self._start, self._body, self._returning = self.ir.block(), self.ir.block(), self.ir.block()
        self._body.facts = frozenset()
        self.ir.enter(self._body)
        numbers = itertools.count()
        values = [
            Value(kind, tuple(self.ir.word(f"add i64 %a{next(numbers)}, 0") for _ in range(kind.width)))
            for kind in kinds
        ]
        self.attempt(lambda: body(self, values))

    def give_back(self, value: Value) -> None:
        if is_static(value.kind):
            self.program.inlined.add(self.instance.key[0])
            self.program.stale = True
            raise Dead
        words = self.coerce(value, self.program.widen((self.instance.key, "result"), value.kind)).words
        self._results += [self.ir.slot() for _ in range(len(words) - len(self._results))]
        for slot, word in zip(self._results, words, strict=False):
            self.ir.set(slot, word)
        self.ir.jump(self._returning)

    def _finish_definition(self, kinds: Sequence[Kind]) -> None:
        ir, result = self.ir, self.program.kind((self.instance.key, "result"))
        shape, borrows = _result_type(result), any(map(holds_lists, kinds))
        ir.current = ir.entry
        if ir.resumptions:
            resuming = ir.block()
            ir.branch("%resume", resuming, self._start)
            ir.enter(resuming)
            ir.switch(ir.get(ir.pause_number), dict(enumerate(ir.resumptions[:-1], 1)), ir.resumptions[-1])
        ir.jump(self._start)
        ir.enter(self._start)
        release = self._mark_heap(borrows) if self.allocates and not holds_lists(result) else lambda: None
        ir.jump(self._body)
        if ir.enter(self._returning):
            release()
            self._return(shape, [RETURNED, *map(ir.get, self._results[: result.width])])
        if ir.enter(self.exit):
            self._return(shape, [ir.get(self.status)])
        parameters = [
            "ptr noalias %m",
            "i64 %resume",
            *(f"i64 %a{n}" for n in range(sum(kind.width for kind in kinds))),
        ]
        signature = f"internal {shape} {self.instance.name}({', '.join(parameters)}) nounwind"
        give_up = f"ret {shape} {{i64 {self.program.fault('the compiler lost its way')}{', i64 0' * result.width}}}"
        self.instance.leaves_lists = self.allocates and (borrows or holds_lists(result))
        self.instance.text = ir.text(signature, self.program.frame_cell, give_up)

    def _mark_heap(self, borrows: bool) -> Callable[[], None]:
        """Returns what frees the function's own lists, unless a caller's list has come to hold some of them."""
        mark = self.control(abi.HEAP_TOP)
        if not borrows:
            return lambda: self.set_control(abi.HEAP_TOP, mark)
        before = self.control(abi.ESCAPED)
        self.set_control(abi.ESCAPED, HIGHEST)

        def release() -> None:
            oldest = self.control(abi.ESCAPED)
            self.set_control(
                abi.HEAP_TOP, self.select(self.compare("slt", oldest, mark), self.control(abi.HEAP_TOP), mark)
            )
            self.set_control(abi.ESCAPED, self.select(self.compare("slt", oldest, before), oldest, before))

        return release

    def _return(self, shape: str, words: Sequence[Word]) -> None:
        packed = "undef"
        for place, word in enumerate(words):
            packed = self.ir.scratch(f"insertvalue {shape} {packed}, i64 {word}, {place}")
        self.ir.close(f"ret {shape} {packed}")

    def raw_call(self, instance: Instance, words: Sequence[Word]) -> tuple[Word, Value]:
        """The status and the result. The first word says whether to resume."""
        kind = self.program.kind((instance.key, "result"))
        shape, given = _result_type(kind), "".join(f", i64 {word}" for word in words)
        packed = self.ir.scratch(f"call {shape} {instance.name}(ptr %m{given})")
        status, *result = (self.ir.word(f"extractvalue {shape} {packed}, {place}") for place in range(1 + kind.width))
        self.allocates |= instance.leaves_lists
        return status, Value(kind, tuple(result))

    def invoke(self, instance: Instance, arguments: Sequence[Value], pauses: bool) -> Value:
        words, recursive = [0, *tuple_of(arguments).words], instance.text is None
        if recursive:
            self.spend_fuel()
            depth = self.control(abi.DEPTH)
            self.fail_if(self.compare("sge", depth, abi.MOST_DEPTH), f"recursion is over {abi.MOST_DEPTH} calls deep")
            self.set_control(abi.DEPTH, self.op("add", depth, 1))
        status, result = self._pausing_call(instance, words) if pauses else self.raw_call(instance, words)
        self.leave_if(status, status, UNLIKELY)
        if recursive:
            self.set_control(abi.DEPTH, depth)
        if result.kind == NEVER:
            raise Dead
        return result

    def _pausing_call(self, instance: Instance, words: Sequence[Word]) -> tuple[Word, Value]:
        """One call serves starting and resuming, so that LLVM can lay the callee out in place."""
        ir = self.ir
        slots = [ir.slot() for _ in words]
        calling, paused, resumed, done = (ir.block() for _ in range(4))

        def go(given: Sequence[Word]) -> None:
            for slot, word in zip(slots, given, strict=True):
                ir.set(slot, word)
            ir.jump(calling)

        go(words)
        ir.enter(calling)
        status, result = self.raw_call(instance, [ir.get(slot) for slot in slots])
        ir.branch(self.compare("eq", status, PAUSED), paused, done)
        ir.enter(paused)
        self.pause(resumed)
        ir.enter(resumed)
        go([1] + [0] * (len(slots) - 1))
        ir.enter(done)
        return status, result
