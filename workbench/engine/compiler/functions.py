"""Defines LLVM functions and calls them. Each returns a status (see program.py), then the words of its result."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any

from workbench.engine.compiler import abi
from workbench.engine.compiler.ir import UNLIKELY, Dead, Word
from workbench.engine.compiler.primitives import Primitives
from workbench.engine.compiler.program import Instance
from workbench.engine.compiler.translation import PAUSED, RETURNED
from workbench.engine.compiler.values import (
    NEVER,
    Unsupported,
    Value,
    holds_lists,
    is_static,
    lists_in,
    tuple_of,
    with_sites,
)
from workbench.engine.kinds import HIGHEST, Kind, TupleKind

MOST_PASSES = 60
Body = Callable[[Any, Sequence[Value]], None]


def _result_type(kind: Kind) -> str:
    return "{" + ", ".join(["i64"] * (1 + kind.width)) + "}"


class Functions(Primitives):
    def translated(self, function: Any, kinds: Sequence[Kind], body: Body) -> Instance:
        program, key = self.program, (function, tuple(kinds))
        if key not in program.instances:
            if sum(opened.function is function for opened in program.open) > 10:
                raise Unsupported("this function calls itself with ever new types of argument. Pass a list")
            name = f"@{re.sub('[^A-Za-z0-9_]', '', function.__name__)}_{len(program.instances)}"
            program.instances[key] = Instance(function, tuple(kinds), body, name, program.place)
            self.settle(program.instances[key])
        instance = program.instances[key]
        self.instance.callees.append(instance)
        # The callee stands in for wherever its arguments' lists were made, and passes on what it learns of them.
        for number, given in enumerate(lists_in(TupleKind(tuple(kinds)))):
            for site in given.sites:
                program.widen(site, program.kind((instance, number)))
        return instance

    def settle(self, instance: Instance) -> None:
        """Translate it, again and again, until nothing that it relied on has widened."""
        program, place = self.program, self.program.place
        program.open.append(instance)
        while instance.stale:
            if instance.passes:
                program.forget_reads(instance)
            instance.stale, instance.problems, instance.callees, program.place = False, [], [], instance.place
            instance.passes += 1
            if instance.passes > MOST_PASSES:
                instance.problems = [(instance.place, "the types here never settle. Keep one type in each variable")]
            else:
                type(self)(program, instance)._define()
        program.open.pop()
        program.place = place

    def _define(self) -> None:
        instance, numbers = self.instance, itertools.count()
        self._results: list[str] = []
        self._start, self._body, self._returning = self.ir.block(), self.ir.block(), self.ir.block()
        self._body.facts = frozenset()
        self.ir.enter(self._body)
        given = with_sites(TupleKind(instance.kinds), ((instance, number) for number in itertools.count()))
        words = tuple(self.ir.word(f"add i64 %a{next(numbers)}, 0") for _ in range(given.width))
        self.attempt(lambda: instance.body(self, Value(given, words).parts()))
        if self.allocates and (holds_lists(given) or holds_lists(self.program.kind((instance, "result")))):
            self.program.mark((instance, "leaves lists"))
        instance.finish = self._finish_definition

    def give_back(self, value: Value) -> None:
        if is_static(value.kind):
            self.program.mark((self.instance.function, "inline"))
            raise Dead
        words = self.coerce(value, self.program.widen((self.instance, "result"), value.kind)).words
        self._results += [self.ir.slot() for _ in range(len(words) - len(self._results))]
        for slot, word in zip(self._results, words, strict=False):
            self.ir.set(slot, word)
        self.ir.jump(self._returning)

    def _finish_definition(self) -> str:
        ir, given, result = self.ir, TupleKind(self.instance.kinds), self.program.kind((self.instance, "result"))
        shape = _result_type(result)
        ir.current = ir.entry
        if ir.resumptions:
            resuming = ir.block()
            ir.branch("%resume", resuming, self._start)
            ir.enter(resuming)
            ir.switch(ir.get(ir.pause_number), dict(enumerate(ir.resumptions[:-1], 1)), ir.resumptions[-1])
        ir.jump(self._start)
        ir.enter(self._start)
        release = self._mark_heap(holds_lists(given)) if self.allocates and not holds_lists(result) else lambda: None
        ir.jump(self._body)
        self._return(result, release)
        parameters = "".join(f", i64 %a{number}" for number in range(given.width))
        signature = f"internal {shape} {self.instance.name}(ptr noalias %m, i64 %resume{parameters}) nounwind"
        give_up = f"ret {shape} {{i64 {self.program.fault('the compiler lost its way')}{', i64 0' * result.width}}}"
        return ir.text(signature, self.program.frame_cell, give_up)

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

    def _return(self, result: Kind, release: Callable[[], None]) -> None:
        """By one `ret`: once a call is laid out in place, LLVM can then send each status straight to its branch."""
        ir, shape, last = self.ir, _result_type(result), self.ir.block()
        ways: list[tuple[str, list[str]]] = []
        for block in (self._returning, self.exit):
            if ir.enter(block):
                if block is self._returning:
                    release()
                    ir.set(self.status, RETURNED)
                slots = [self.status, *(self._results[: result.width] if block is self._returning else ())]
                words = [ir.scratch(f"load i64, ptr {slot}") for slot in slots]
                ways.append((block.label, words + ["undef"] * (1 + result.width - len(words))))
                ir.jump(last)
        if ir.enter(last):
            sources = (", ".join(f"[{words[at]}, %{label}]" for label, words in ways) for at in range(1 + result.width))
            packed = "undef"
            for place, word in enumerate([ir.scratch(f"phi i64 {source}") for source in sources]):
                packed = ir.scratch(f"insertvalue {shape} {packed}, i64 {word}, {place}")
            ir.close(f"ret {shape} {packed}")

    def raw_call(self, instance: Instance, words: Sequence[Word]) -> tuple[Word, Value]:
        """The status and the result. The first word says whether to resume."""
        kind = self.program.kind((instance, "result"))
        shape, given = _result_type(kind), "".join(f", i64 {word}" for word in words)
        packed = self.ir.scratch(f"call {shape} {instance.name}(ptr %m{given})")
        status, *result = (self.ir.word(f"extractvalue {shape} {packed}, {place}") for place in range(1 + kind.width))
        self.allocates |= self.program.is_marked((instance, "leaves lists"))
        return status, Value(kind, tuple(result))

    def invoke(self, instance: Instance, arguments: Sequence[Value], pauses: bool) -> Value:
        words, recursive = (
            [0, *tuple_of(arguments).words],
            instance in self.program.open or self.instance in instance.reach(),
        )
        if recursive and pauses:
            raise Unsupported("an async method cannot call itself, even by way of others. Use a loop")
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
