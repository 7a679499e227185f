"""Defines LLVM functions and calls them. Each returns a status (see translation.py), then the words of its result."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from workbench.engine.compiler import abi
from workbench.engine.compiler.conversions import coerce
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.ir import FRAME, FRAME_SIZE, UNLIKELY, Dead, Word
from workbench.engine.compiler.program import Instance
from workbench.engine.compiler.scopes import Scope
from workbench.engine.compiler.translation import PAUSED, RETURNED
from workbench.engine.compiler.values import (
    GIVEN_STIRRED,
    NEVER,
    NOTHING,
    STIRRED,
    Consumer,
    Unsupported,
    Value,
    holds_lists,
    is_static,
    lists_in,
    tuple_of,
    with_sites,
)
from workbench.engine.kinds import HIGHEST, Kind, TupleKind

_MOST_PASSES = 100
Body = Callable[[Emitter, Sequence[Value], Consumer], None]


def _result_type(kind: Kind) -> str:
    return "{" + ", ".join(["i64"] * (1 + kind.width)) + "}"


def translated(code: Emitter, function: Any, kinds: Sequence[Kind], body: Body) -> Instance:
    program, key = code.program, (function, tuple(kinds))
    if key not in program.instances:
        if sum(opened.function is function for opened in program.open) > 10:
            raise Unsupported("this function calls itself with ever new types of argument. Pass a list")
        name = f"@{re.sub('[^A-Za-z0-9_]', '', function.__name__)}_{len(program.instances)}"
        program.instances[key] = Instance(function, tuple(kinds), body, name, program.place)
        _settle(code, program.instances[key])
    instance = program.instances[key]
    code.instance.callees.append(instance)
    # The callee stands in for wherever its arguments' lists were made, and passes on what it learns of them.
    for number, given in enumerate(lists_in(TupleKind(tuple(kinds)))):
        for site in given.sites:
            program.widen(site, program.kind((instance, number)))
            for mark in ("changed", STIRRED):
                if program.is_marked((mark, (instance, number))):
                    program.mark((mark, site))
            if given.flavour in ("set", "frozenset") and any(
                program.is_marked((mark, site)) for mark in (STIRRED, GIVEN_STIRRED)
            ):
                program.mark((GIVEN_STIRRED, (instance, number)))
    return instance


def translated_by_hand(code: Emitter, home: Any, kinds: Sequence[Kind], write: Callable[..., Value | None]) -> Instance:
    """A function with no Python source: `write` takes an Emitter and its arguments. `home` lends it globals."""

    def body(inner: Emitter, values: Sequence[Value], give_back: Consumer) -> None:
        with inner.inside(Scope(home, (inner.instance,), Counter())):
            give_back(write(inner, *values) or NOTHING)

    return translated(code, write, kinds, body)


def settled(code: Emitter) -> list[Instance]:
    """Everything that `code` may call, once none of it needs translating again."""
    while stale := [instance for instance in code.instance.reach() if instance.stale]:
        _settle(code, stale[-1])
    return list(code.instance.reach())


def _settle(code: Emitter, instance: Instance) -> None:
    """Translate it, again and again, until nothing that it relied on has widened."""
    program, place = code.program, code.program.place
    program.open.append(instance)
    while instance.stale:
        if instance.passes:
            program.forget_reads(instance)
        instance.stale, instance.problems, instance.callees, program.place = False, [], [], instance.place
        instance.passes += 1
        if instance.passes > _MOST_PASSES:
            instance.problems = [(instance.place, "the types here never settle. Keep one type in each variable")]
        else:
            instance.finish = _Definition(type(code)(program, instance, code.caller)).text
    program.open.pop()
    program.place = place


class _Definition:
    """One pass over a function. Its ways in and out are written last, once the kind of its result has settled."""

    def __init__(self, code: Emitter) -> None:
        self._code, instance, ir = code, code.instance, code.ir
        self._results: list[str] = []
        self._start, self._body, self._returning = ir.block(), ir.block(), ir.block()
        self._body.facts = frozenset()
        ir.enter(self._body)
        given = with_sites(TupleKind(instance.kinds), (frozenset([(instance, n)]) for n in itertools.count()))
        words = tuple(ir.word(f"add i64 %a{number}, 0") for number in range(given.width))
        code.attempt(lambda: instance.body(code, Value(given, words).parts(), self._give_back))
        if code.allocates and (holds_lists(given) or holds_lists(code.program.kind((instance, "result")))):
            code.program.mark((instance, "leaves lists"))

    def _give_back(self, value: Value) -> None:
        code = self._code
        if is_static(value.kind):
            code.program.mark((code.instance.function, "inline"))
            raise Dead
        words = coerce(code, value, code.program.widen((code.instance, "result"), value.kind)).words
        self._results += [code.ir.slot() for _ in range(len(words) - len(self._results))]
        for slot, word in zip(self._results, words, strict=False):
            code.ir.set(slot, word)
        code.ir.jump(self._returning)

    def text(self) -> str:
        code, ir = self._code, self._code.ir
        given, result = TupleKind(code.instance.kinds), code.program.kind((code.instance, "result"))
        shape = _result_type(result)
        ir.current = ir.entry
        ir.stacks_frames = bool(ir.resumptions) and any(code.instance in it.reach() for it in code.instance.callees)
        if ir.resumptions:
            resuming = ir.block()
            ir.branch("%resume", resuming, self._start)
            ir.enter(resuming)
            if ir.stacks_frames:
                _pop_frame(code)
            ir.switch(ir.get(ir.pause_number), dict(enumerate(ir.resumptions[:-1], 1)), ir.resumptions[-1])
        ir.jump(self._start)
        ir.enter(self._start)
        borrows = holds_lists(given) or code.program.has_collections
        release = _mark_heap(code, borrows) if code.allocates and not holds_lists(result) else lambda: None
        ir.jump(self._body)
        self._return(result, release)
        parameters = "".join(f", i64 %a{number}" for number in range(given.width))
        signature = f"internal {shape} {code.instance.name}(ptr noalias %m, i64 %resume{parameters}) nounwind"
        give_up = f"ret {shape} {{i64 {code.program.fault('the compiler lost its way')}{', i64 0' * result.width}}}"
        return ir.text(signature, code.program.frame_cell, give_up)

    def _return(self, result: Kind, release: Callable[[], None]) -> None:
        """By one `ret`: once a call is laid out in place, LLVM can then send each status straight to its branch."""
        code, ir = self._code, self._code.ir
        shape, last = _result_type(result), ir.block()
        ways: list[tuple[str, list[str]]] = []
        for block in (self._returning, code.exit):
            if ir.enter(block):
                if block is self._returning:
                    release()
                    ir.set(code.status, RETURNED)
                elif ir.stacks_frames:
                    code.when(code.compare("eq", ir.get(code.status), PAUSED), lambda: _push_frame(code))
                assert ir.current is not None
                slots = [code.status, *(self._results[: result.width] if block is self._returning else ())]
                words = [ir.scratch(f"load i64, ptr {slot}") for slot in slots]
                ways.append((ir.current.label, words + ["undef"] * (1 + result.width - len(words))))
                ir.jump(last)
        if ir.enter(last):
            sources = (", ".join(f"[{words[at]}, %{label}]" for label, words in ways) for at in range(1 + result.width))
            packed = "undef"
            for place, word in enumerate([ir.scratch(f"phi i64 {source}") for source in sources]):
                packed = ir.scratch(f"insertvalue {shape} {packed}, i64 {word}, {place}")
            ir.close(f"ret {shape} {packed}")


def _push_frame(code: Emitter) -> None:
    """A recursive function may be paused many times over, so each call keeps its variables in the heap meanwhile."""
    ir, at, cell = code.ir, code.control(abi.HEAP_TOP), code.program.paused_frames
    first = code.op("add", at, 1)
    top = code.op("add", first, FRAME_SIZE)
    is_full = code.compare("sgt", top, code.control(abi.HEAP - 1))
    enlarge = f"call i64 @enlarge(ptr %m, i64 {abi.HEAP}, i64 {top}, i64 {2 * abi.HEAP_CELLS})"
    code.when(is_full, lambda: ir.word(enlarge))

    def push() -> None:
        code.store(at, code.load(cell, ""), "", code.control(abi.HEAP))
        code.move(first, 0, FRAME_SIZE, FRAME, code.control(abi.HEAP))
        code.store(cell, at, "")
        code.set_control(abi.HEAP_TOP, top)

    fits = code.compare("sle", top, code.control(abi.HEAP - 1))
    code.when(fits, push)
    ir.set(code.status, code.select(fits, PAUSED, code.program.fault("there is no memory left")))


def _pop_frame(code: Emitter) -> None:
    cell, top = code.program.paused_frames, code.control(abi.HEAP_TOP)
    at = code.load(cell, "")
    first = code.op("add", at, 1)
    code.store(cell, code.load(at, "", code.control(abi.HEAP)), "")
    code.move(0, first, FRAME_SIZE, code.control(abi.HEAP), FRAME)
    code.set_control(abi.HEAP_TOP, code.select(code.compare("eq", top, code.op("add", first, FRAME_SIZE)), at, top))


def _mark_heap(code: Emitter, borrows: bool) -> Callable[[], None]:
    """Returns what frees the function's own lists, unless a caller's list has come to hold some of them."""
    mark = code.control(abi.HEAP_TOP)
    if not borrows:
        return lambda: code.set_control(abi.HEAP_TOP, mark)
    before = code.control(abi.ESCAPED)
    code.set_control(abi.ESCAPED, HIGHEST)

    def release() -> None:
        oldest = code.control(abi.ESCAPED)
        code.set_control(abi.HEAP_TOP, code.select(code.compare("slt", oldest, mark), code.control(abi.HEAP_TOP), mark))
        code.set_control(abi.ESCAPED, code.select(code.compare("slt", oldest, before), oldest, before))

    return release


def raw_call(code: Emitter, instance: Instance, words: Sequence[Word]) -> tuple[Word, Value]:
    """The status and the result. The first word says whether to resume."""
    kind = code.program.kind((instance, "result"))
    shape, given = _result_type(kind), "".join(f", i64 {word}" for word in words)
    packed = code.ir.scratch(f"call {shape} {instance.name}(ptr %m{given})")
    status, *result = (code.ir.word(f"extractvalue {shape} {packed}, {place}") for place in range(1 + kind.width))
    code.allocates |= code.program.is_marked((instance, "leaves lists"))
    return status, Value(kind, tuple(result))


def invoke(code: Emitter, instance: Instance, arguments: Sequence[Value], pauses: bool = False) -> Value:
    words = [0, *tuple_of(arguments).words]
    recursive = instance in code.program.open or code.instance in instance.reach()
    depth: Word | None = None
    if recursive:
        code.spend_fuel(abi.USUAL_LAP)
        depth = code.control(abi.DEPTH)
        code.fail_if(code.compare("sge", depth, abi.MOST_DEPTH), f"recursion is over {abi.MOST_DEPTH} calls deep")
        code.set_control(abi.DEPTH, code.op("add", depth, 1))
    status, result = _pausing_call(code, instance, words, depth) if pauses else raw_call(code, instance, words)
    code.leave_if(status, status, UNLIKELY)
    if depth is not None:
        code.set_control(abi.DEPTH, depth)
    if result.kind == NEVER:
        raise Dead
    return result


def _pausing_call(code: Emitter, instance: Instance, words: Sequence[Word], depth: Word | None) -> tuple[Word, Value]:
    """One call serves starting and resuming, so that LLVM can lay the callee out in place."""
    ir = code.ir
    slots = [ir.slot() for _ in words]
    calling, paused, resumed, done = (ir.block() for _ in range(4))

    def go(given: Sequence[Word]) -> None:
        for slot, word in zip(slots, given, strict=True):
            ir.set(slot, word)
        ir.jump(calling)

    go(words)
    ir.enter(calling)
    status, result = raw_call(code, instance, [ir.get(slot) for slot in slots])
    ir.branch(code.compare("eq", status, PAUSED), paused, done)
    ir.enter(paused)
    code.pause(resumed)
    ir.enter(resumed)
    if depth is not None:
        code.set_control(abi.DEPTH, code.op("add", depth, 1))
    go([1] + [0] * (len(slots) - 1))
    ir.enter(done)
    return status, result
