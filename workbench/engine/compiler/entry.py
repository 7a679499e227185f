"""Translates a whole game: the ops of abi.py, and everything that they reach."""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from workbench.engine import header, hiding
from workbench.engine.blueprint import Blueprint
from workbench.engine.compiler import abi
from workbench.engine.compiler.emitter import ENDLESS
from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.program import Instance, Program
from workbench.engine.compiler.runtime import runtime
from workbench.engine.compiler.statements import Translator
from workbench.engine.compiler.translation import FIRST_FAULT, STOPPED, NotCompilable, Translation
from workbench.engine.compiler.values import CELLS, NOTHING, RefKind, Value, integer, static, tuple_of
from workbench.engine.compiler.variables import Scope
from workbench.engine.interpreter import Stage, endless_loop
from workbench.engine.kinds import FLOAT, INT
from workbench.engine.layout import Shape
from workbench.engine.sources import quoted_place
from workbench.rules import chance
from workbench.rules.components import Roster
from workbench.rules.zones import Zone

_FUEL_A_TURN = 20
_WORTH_TRIMMING = 48  # cells: a smaller zone is quicker copied whole


def translate(blueprint: Blueprint) -> Translation:
    program = Program(blueprint)
    root = Instance(None, (), lambda *_: None, "@entry", program.place, stale=False)
    entry = _Entry(program, root)
    ops = entry.translate_ops()
    while stale := [instance for instance in root.reach() if instance.stale]:
        entry.settle(stale[-1])
    if problems := [problem for instance in root.reach() for problem in instance.problems]:
        place, problem = problems[0]
        raise NotCompilable(f"{quoted_place(*place)}: {problem}" if place[0] else problem)
    functions = [instance.finish() for instance in root.reach()]
    text = "\n".join([runtime(program.memory), *functions, entry.define_entry(ops), program.data()])
    endless = endless_loop(blueprint.rules.patience)
    faults = [
        (f"at {quoted_place(*place)}: " if place[0] else "in play: ") + (endless if problem == ENDLESS else problem)
        for place, problem in program.faults
    ]
    inputs = {name: kind for name, (_, kind) in program.inputs.items()}
    return Translation(text, program.memory, _in_blocks(program.frame_cells), program.memo_cells, inputs, faults)


def _in_blocks(cells: int) -> int:
    return cells + -cells % abi.COPY_BLOCK


class _Entry(Translator):
    @property
    def _rules(self) -> Value:
        return Value(RefKind(self.program.blueprint.shape))

    def _ask(self, method: str, *arguments: Value) -> Value:
        pauses = inspect.iscoroutinefunction(getattr(self.program.blueprint.rules, method))
        return self.call(self.attribute(self._rules, method), arguments, {}, awaited=pauses)

    def _own(self, body: Callable[..., None], count: int) -> Instance:
        """One of the methods below, as a function of `count` whole numbers."""

        def lay_out(translator: _Entry, values: Sequence[Value]) -> None:
            with translator.inside(Scope(translate, (translator.instance,), Counter())):  # type: ignore[arg-type]
                body(translator, *values)
                translator.give_back(NOTHING)

        return self.translated(body, [INT] * count, lay_out)

    def translate_ops(self) -> dict[int, Instance]:
        return {
            abi.APPLY: self._own(_Entry._play, 1),
            abi.RESAMPLE: self._own(_Entry._resample, 2),
            abi.EVALUATE: self._own(_Entry._evaluate_seat, 2),
            abi.SCORE: self._own(_Entry._score_seat, 2),
        }

    def define_entry(self, ops: dict[int, Instance]) -> str:
        ir, questions = self.ir, dict(ops)
        play = questions.pop(abi.APPLY)
        blocks = {op: ir.block() for op in (abi.START, abi.BEGIN, abi.COPY, *questions)}
        applying, playing, resume, stage = ir.block(), ir.block(), ir.slot(), ir.slot()
        ir.switch("%op", blocks, applying)
        for block, resuming, first in ((applying, 1, 0), (blocks[abi.START], 0, 0), (blocks[abi.BEGIN], 0, "%a")):
            ir.enter(block)
            if block is applying:
                self.fail_if(self.compare("uge", "%a", self.control(header.COUNT)), "there is no such option")
                self.set_control(abi.PICKED, "%a")
            else:
                self._prepare(seed="%a" if block is blocks[abi.START] else None)
            ir.set(resume, resuming)
            ir.set(stage, first)
            ir.jump(playing)
        ir.enter(playing)
        self._refuel()
        self.set_control(abi.LOG_LENGTH, 0)
        self.set_control(header.COUNT, 0)
        status, _ = self.raw_call(play, [ir.get(resume), ir.get(stage)])
        self.leave_if(self.compare("sge", status, FIRST_FAULT), status)
        ir.close(f"ret i64 {self.control(header.COUNT)}")
        for op, instance in questions.items():
            ir.enter(blocks[op])
            self._refuel()
            status, _ = self.raw_call(instance, [0, "%a", "%b"])
            self.fail_if(self.compare("eq", status, STOPPED), "only setup and turn may end the game")
            self.leave_if(status, status)
            ir.close("ret i64 0")
        ir.enter(blocks[abi.COPY])
        self._copy("%a")
        ir.close("ret i64 0")
        ir.enter(self.exit)
        self.set_control(abi.FAULT, ir.get(self.status))
        ir.close("ret i64 -1")
        signature = "i64 @entry(i64 %op, ptr noalias %m, i64 %a, i64 %b) nounwind"
        return ir.text(signature, self.program.frame_cell, "unreachable")

    def _refuel(self) -> None:
        self.set_control(abi.FUEL, abi.fuel_for(self.program.blueprint.rules.patience))
        self.set_control(abi.DEPTH, 0)

    def _prepare(self, seed: Word | None) -> None:
        if seed is not None:
            recording = self.control(header.RECORDING)
            self._copy_state(self.control(abi.BLANK), options=0)
            self.set_control(header.RECORDING, recording)
            self.set_control(
                header.RNG, self.primitives[chance.mix](self.primitives[chance.advance](integer(seed))).word
            )
        self.set_control(abi.HEAP_TOP, self.program.memory.heap)

    def _restore(self, spans: Sequence[hiding.Span]) -> None:
        for span in spans:
            self.move(span.start, span.start, span.end - span.start, source=self.control(abi.BLANK))

    def _play(self, stage: Value) -> None:
        def turn(_: Word) -> None:
            self.leave_if(self.control(header.STOP_AT_TURN_END), STOPPED)
            self.spend_fuel(_FUEL_A_TURN)
            self.set_control(header.TURN, self.op("add", self.control(header.TURN), 1))
            self._restore(self.program.blueprint.under_way)
            self._ask("turn")

        self.when(self.compare("eq", stage.word, Stage.SETUP.value), lambda: self._ask("setup"))
        self.count(0, lambda _: 1, turn)

    def _resample(self, seat: Value, seed: Value) -> None:
        blueprint = self.program.blueprint
        self.call(static(hiding.resample), [Value(CELLS), self.constant(blueprint.pools), seat, seed], {})
        self._restore(blueprint.cached)

    @contextlib.contextmanager
    def _looking(self) -> Iterator[None]:
        chance_before, recording = self.control(header.RNG), self.control(header.RECORDING)
        self.set_control(header.RECORDING, 0)
        yield
        self.set_control(header.RECORDING, recording)
        self.fail_if(
            self.compare("ne", self.control(header.RNG), chance_before), "score and evaluate must not use chance"
        )

    def _evaluate_seat(self, seat: Value, _: Value) -> None:
        with self._looking():
            self.set_control(abi.TOTAL, self.coerce(self._ask("evaluate", seat), FLOAT).word)

    def _score_seat(self, seat: Value, _: Value) -> None:
        with self._looking():
            score = self.coerce(self._ask("score", seat), self.program.blueprint.score_kind)
            for place, part in enumerate(score.parts()):
                self.set_control(abi.PARTS + place, self.coerce(part, FLOAT).word)
            total = self.helper("builtin_sum", tuple_of(score.parts())) if score.parts() else score
            self.set_control(abi.TOTAL, self.coerce(total, FLOAT).word)

    def _copy_run(self, start: int, count: Word, source: Word) -> None:
        """In whole blocks, since most runs are too short to be worth a call. What it copies too much is harmless."""
        more = functools.partial(self.compare, "sgt", self.op("add", start, count))
        self.count(start, more, lambda at: self.move(at, at, abi.COPY_BLOCK, source), abi.COPY_BLOCK)

    def _copy_state(self, source: Word, options: Word) -> None:
        """Only the part of each large zone that is in use is copied."""
        start = 0
        for place in self.program.blueprint.root.walk():
            shape = place.content
            if place.at < start or not isinstance(shape, Shape) or not place.is_a(Zone, Roster):
                continue
            if shape.size > _WORTH_TRIMMING:
                used = self.op("mul", self.load(place.at, "", base=source), shape.stride)
                self._copy_run(start, self.op("add", used, place.at + shape.first - start), source)
                start = place.at + shape.size
        self._copy_run(start, self.op("add", options, self.program.memory.options - start), source)

    def _copy(self, source: Word) -> None:
        program, memory = self.program, self.program.memory
        self._copy_state(source, self.op("mul", self.load(header.COUNT, "", base=source), memory.option_stride))
        frames = _in_blocks(program.frame_cells)
        self._copy_run(-abi.CONTROL_CELLS - frames, frames, source)
        top = self.load(abi.HEAP_TOP, "", base=source)
        self.set_control(abi.HEAP_TOP, top)
        self.set_control(abi.ESCAPED, self.load(abi.ESCAPED, "", base=source))
        lists = self.op("sub", top, memory.heap)
        self.when(lists, lambda: self.move(memory.heap, memory.heap, lists, source))
        self.set_control(header.RECORDING, 0)
