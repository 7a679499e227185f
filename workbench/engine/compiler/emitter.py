"""Writes the code of one function: arithmetic on words, memory, faults and branches.

Every other module of the translator is plain functions that take an Emitter, always named `code`, and each imports
only those before it in this order:

    heap, conversions, constants, variables, classes, arithmetic, texts, sequences, stored, comparisons, operators,
    attributes, set_loops, expressions, patterns, statements, functions, memos, builtins, primitives, calls, entry

An operator may have to run Python, such as a record's `__add__` or the prelude. `Emitter.call` is that one way back.
"""

from __future__ import annotations

import ast
import contextlib
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from workbench.engine.compiler import abi
from workbench.engine.compiler.ir import UNLIKELY, Block, Dead, FunctionIR, Word
from workbench.engine.compiler.program import Instance, Program
from workbench.engine.compiler.scopes import Scope
from workbench.engine.compiler.translation import PAUSED
from workbench.engine.compiler.values import Consumer, Unsupported, Value, static
from workbench.engine.kinds import HIGHEST, LOWEST, Kind
from workbench.engine.ops import key_factor

OVERFLOW = "a number here does not fit in 64 bits"
ENDLESS = "endless"
READ_ONLY = "read only"
_LINES_A_UNIT, _DEAREST_LAP = 32, 8  # of fuel. Long code has many branches that are not taken
_MEMO_SLOTS = 4096  # answers in a table. A new one takes the place of any other with the same slot
_FOLDS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "eq": operator.eq,
    "ne": operator.ne,
    "slt": operator.lt,
    "sle": operator.le,
    "sgt": operator.gt,
    "sge": operator.ge,
    "uge": lambda one, other: one % (1 << 64) >= other % (1 << 64),
}
_NEUTRAL = {"add": 0, "sub": 0, "mul": 1, "or": 0, "xor": 0}


def wrapped(number: int) -> int:
    return (number - LOWEST) % (1 << 64) + LOWEST


class Emitter:
    scope: Scope

    def __init__(self, program: Program, instance: Instance, caller: Callable[..., Value]) -> None:
        self.program, self.instance, self.caller = program, instance, caller
        self.ir = FunctionIR()
        self.node: ast.AST | None = None  # what is being translated, which names the lists and calls that it makes
        self.loop_depth = 0
        self.allocates = False
        self.is_unordered = False  # inside a loop over a set, where nothing may be changed but sums
        self.status = self.ir.slot()
        self.exit = self.ir.block()  # returns `status`, with no result

    def call(self, function: object, *arguments: Value) -> Value:
        """Translate a call of a Python function."""
        return self.caller(self, static(function), arguments, {})

    @contextlib.contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer = getattr(self, "scope", scope), self.node, self.program.place
        self.scope = scope
        try:
            yield
        finally:
            self.scope, self.node, self.program.place = outer

    def here(self, work: Consumer) -> Consumer:
        """`work`, to be run in the present scope from wherever a generator yields."""
        scope, node, place = self.scope, self.node, self.program.place

        def resumed(value: Value) -> None:
            with self.inside(scope):
                self.node, self.program.place = node, place
                self.attempt(lambda: work(value))

        return resumed

    def op(self, name: str, one: Word, other: Word) -> Word:
        """Wraps round on overflow."""
        if isinstance(one, int) and isinstance(other, int) and name in _FOLDS:
            return wrapped(_FOLDS[name](one, other))
        if other == _NEUTRAL.get(name):
            return one
        if name != "sub" and one == _NEUTRAL.get(name):
            return other
        return 0 if name == "and" and 0 in (one, other) else self.ir.word(f"{name} i64 {one}, {other}")

    def checked(self, name: str, one: Word, other: Word) -> Word:
        if isinstance(one, int) and isinstance(other, int) and LOWEST <= _FOLDS[name](one, other) <= HIGHEST:
            return _FOLDS[name](one, other)
        pair = self.ir.scratch(f"call {{i64, i1}} @llvm.s{name}.with.overflow.i64(i64 {one}, i64 {other})")
        result = self.ir.word(f"extractvalue {{i64, i1}} {pair}, 0")
        self.fail_if(self.widened_bit(f"extractvalue {{i64, i1}} {pair}, 1"), OVERFLOW)
        return result

    def compare(self, test: str, one: Word, other: Word) -> Word:
        if isinstance(one, int) and isinstance(other, int):
            return int(_FOLDS[test](one, other))
        return self.widened_bit(f"icmp {test} i64 {one}, {other}")

    def widened_bit(self, text: str) -> Word:
        return self.ir.word(f"zext i1 {self.ir.scratch(text)} to i64")

    def negated(self, bit: Word) -> Word:
        return self.op("xor", bit, 1)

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

    def select(self, condition: Word, yes: Word, no: Word) -> Word:
        if isinstance(condition, int):
            return yes if condition else no
        return self.ir.word(f"select i1 {self.ir.scratch(f'icmp ne i64 {condition}, 0')}, i64 {yes}, i64 {no}")

    def mix(self, word: Word) -> Word:
        return self.ir.word(f"call i64 @mix(i64 {word})")

    def digest(self, words: Sequence[Word]) -> Word:
        """As `ops.option_key` makes it."""
        total: Word = 0
        for place, word in enumerate(words):
            total = self.op("add", total, self.op("mul", word, key_factor(place)))
        return total

    def pointer(self, at: Word, base: Word | None = None) -> str:
        """`at` words from the machine's address, or from the address `base`."""
        start = "%m" if base is None else self.ir.scratch(f"inttoptr i64 {base} to ptr")
        return self.ir.scratch(f"getelementptr inbounds i64, ptr {start}, i64 {at}")

    def load(self, at: Word, region: str, base: Word | None = None) -> Word:
        promise = ", !invariant.load !1" if region == READ_ONLY else self.program.alias(region)
        return self.ir.word(f"load i64, ptr {self.pointer(at, base)}{promise}")

    def store(self, at: Word, word: Word, region: str, base: Word | None = None) -> None:
        self.ir.do(f"store i64 {word}, ptr {self.pointer(at, base)}{self.program.alias(region)}")

    def read(self, kind: Kind, at: Word, region: str, base: Word | None = None) -> Value:
        return Value(kind, tuple(self.load(self.op("add", at, word), region, base) for word in range(kind.width)))

    def write(self, at: Word, words: Sequence[Word], region: str, base: Word | None = None) -> None:
        for place, word in enumerate(words):
            self.store(self.op("add", at, place), word, region, base)

    def move(self, to: Word, start: Word, count: Word, source: Word | None = None, base: Word | None = None) -> None:
        """Copy words within this machine, or from the memory at `source` to this machine or the memory at `base`."""
        target, origin, size = self.pointer(to, base), self.pointer(start, source), self.op("mul", count, 8)
        name = "memmove" if source is None else "memcpy"
        self.ir.do(f"call void @llvm.{name}.p0.p0.i64(ptr align 8 {target}, ptr align 8 {origin}, i64 {size}, i1 0)")

    def control(self, cell: int) -> Word:
        """A control cell of abi.py, or a cell of header.py."""
        return self.load(cell, READ_ONLY if cell in (abi.BLANK, abi.PARAMS, abi.MEMOS) else f"cell {cell}")

    def set_control(self, cell: int, word: Word) -> None:
        self.store(cell, word, f"cell {cell}")

    def remembered(
        self, owner: Hashable, given: Value, hashed: Sequence[Word], result: Kind, work: Callable[[], Value]
    ) -> Value:
        """The answer of `work`, which is done only if the slot that `hashed` picks has none for the given words."""
        key = (1, *given.words)  # the 1 tells a used slot from an empty one
        width, memos = len(key) + result.width, self.control(abi.MEMOS)
        slot = self.op("and", self.mix(self.digest((1, *hashed))), _MEMO_SLOTS - 1)
        at = self.op("add", self.program.memo_table(owner, _MEMO_SLOTS * width), self.op("mul", slot, width))
        stored = [self.load(self.op("add", at, place), "memos", memos) for place in range(len(key))]
        is_new = self.any_of(self.compare("ne", *pair) for pair in zip(stored, key, strict=True))
        self.when(is_new, lambda: self.write(at, (*key, *work().words), "memos", memos))
        return self.read(result, self.op("add", at, len(key)), "memos", memos)

    def make_room(self, block: int, needed: Word, most: int, message: str) -> None:
        """Enlarge abi.HEAP or abi.LOG, if it holds fewer words than `needed`."""
        call = f"call i64 @enlarge(ptr %m, i64 {block}, i64 {needed}, i64 {most})"
        short = self.compare("sgt", needed, self.control(block - 1))
        self.when(short, lambda: self.fail_if(self.negated(self.ir.word(call)), message), UNLIKELY)

    def leave(self, status: Word) -> None:
        self.ir.set(self.status, status)
        self.ir.jump(self.exit)

    def leave_if(self, condition: Word, status: Word, hint: str = "") -> None:
        if condition != 0:
            leaving, staying = self.ir.block(), self.ir.block()
            self.ir.branch(condition, leaving, staying, hint)
            if self.ir.enter(leaving):
                self.leave(status)
            self.continue_at(staying)

    def fail(self, message: str) -> Dead:
        self.leave(self.program.fault(message))
        return Dead()

    def fail_if(self, condition: Word, message: str) -> None:
        if condition != 0:
            self.leave_if(condition, self.program.fault(message), UNLIKELY)

    def require(self, condition: Word, otherwise: Block) -> None:
        holds = self.ir.block()
        self.ir.branch(condition, holds, otherwise)
        self.continue_at(holds)

    def pause(self, resumption: Block) -> None:
        """Leave the function, to be taken up again at `resumption`."""
        self.ir.resumptions.append(resumption)
        resumption.facts = self.ir.facts
        self.ir.set(self.ir.pause_number, len(self.ir.resumptions))
        self.leave(PAUSED)

    def continue_at(self, block: Block) -> None:
        if not self.ir.enter(block):
            raise Dead

    @contextlib.contextmanager
    def paid_lap(self) -> Iterator[None]:
        """A lap of a loop burns fuel by the length of its code, so that fuel goes with time."""
        with self.ir.measuring(lambda lines: min(1 + lines // _LINES_A_UNIT, _DEAREST_LAP)) as fuel:
            self.spend_fuel(fuel)
            yield

    def spend_fuel(self, fuel: Word) -> None:
        left = self.op("sub", self.control(abi.FUEL), fuel)
        self.set_control(abi.FUEL, left)
        self.fail_if(self.compare("slt", left, 0), ENDLESS)

    def attempt(self, work: Callable[[], object]) -> None:
        """Translate one branch. A problem ends only that branch, since wider kinds may yet make it go away."""
        try:
            work()
            return
        except Unsupported as problem:
            self.instance.problems.append((self.program.place, str(problem)))
        except Dead:
            pass
        if self.ir.current is not None:
            self.fail("a value is used here that was never made")

    def when(self, condition: Word, work: Callable[[], object], hint: str = "") -> None:
        yes, after = self.ir.block(), self.ir.block()
        self.ir.branch(condition, yes, after, hint)
        if self.ir.enter(yes):
            self.attempt(work)
            self.ir.jump(after)
        self.continue_at(after)

    def count(self, start: Word, more: Callable[[Word], Word], body: Callable[[Word], object], step: Word = 1) -> None:
        """Run `body(index)` from `start`, for as long as `more(index)`."""
        counter, head, inside, after = self.ir.slot(), self.ir.block(), self.ir.block(), self.ir.block()
        self.ir.set(counter, start)
        self.ir.jump(head)
        self.continue_at(head)
        index = self.ir.get(counter)
        self.ir.branch(more(index), inside, after)

        def lap() -> None:
            body(index)
            self.ir.set(
                counter, self.op("add nsw", index, step) if step in (1, -1) else self.checked("add", index, step)
            )
            self.loop_back(head)

        self.looping(inside, lap)
        self.continue_at(after)

    def count_to(self, stop: Word, body: Callable[[Word], object], start: Word = 0, step: Word = 1) -> None:
        self.count(start, lambda index: self.compare("sgt", stop, index), body, step)

    def looping(self, inside: Block, lap: Callable[[], None]) -> None:
        if self.ir.enter(inside):
            self.loop_depth += 1
            self.attempt(lap)
            self.loop_depth -= 1

    def loop_back(self, head: Block) -> None:
        if self.ir.current is not None and head.facts is not None and not head.facts <= self.ir.facts:
            raise Unsupported("a variable that holds a function or generator cannot change inside a loop")
        self.ir.jump(head)
