"""Translates a whole game: the ops of abi.py, and everything that they reach."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable, Iterator, Sequence

from workbench.engine import header, hiding
from workbench.engine.blueprint import Blueprint
from workbench.engine.compiler import abi, stored
from workbench.engine.compiler.attributes import attribute
from workbench.engine.compiler.calls import call
from workbench.engine.compiler.constants import constant
from workbench.engine.compiler.conversions import coerce
from workbench.engine.compiler.emitter import ENDLESS, Emitter, wrapped
from workbench.engine.compiler.functions import raw_call, settled, translated_by_hand
from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.program import Instance, Program
from workbench.engine.compiler.runtime import runtime
from workbench.engine.compiler.translation import FIRST_FAULT, STOPPED, NotCompilable, Translation
from workbench.engine.compiler.values import CELLS, RefKind, Value, integer, tuple_of
from workbench.engine.interpreter import Stage, endless_loop
from workbench.engine.kinds import FLOAT, INT, CollectionKind, RecordKind
from workbench.engine.layout import Shape, size_of
from workbench.engine.sources import quoted_place
from workbench.errors import together
from workbench.rules import sides
from workbench.rules.chance import GAMMA
from workbench.rules.components import Roster
from workbench.rules.zones import Zone

_FUEL_A_TURN = 20 * abi.USUAL_LAP
_OF_SIDES = {
    abi.TEAM: sides.team_of,
    abi.ROLE: sides.role_of,
    abi.PARTNERS: sides.partners,
    abi.TEAM_SCORE: sides.team_score,
}
_WORTH_TRIMMING = 48  # cells: a smaller zone is quicker copied whole


def translate(blueprint: Blueprint, surveys: bool = False) -> Translation:
    """Rules that do not compile are gone through again as a survey, which finds all their problems."""
    program = Program(blueprint, surveys)
    code = Emitter(program, Instance(None, (), lambda *_: None, "@entry", program.place, stale=False), call)
    play = translated_by_hand(code, translate, [INT], _play)
    asking: dict[int, Callable[..., None]] = {abi.RESAMPLE: _resample, abi.EVALUATE: _evaluate, abi.SCORE: _score}
    asking |= {op: _about_sides(question) for op, question in _OF_SIDES.items() if blueprint.has_labels}
    questions = {op: translated_by_hand(code, translate, [INT, INT], body) for op, body in asking.items()}
    save = translated_by_hand(code, translate, [], _save) if program.has_collections else None
    instances = settled(code)
    if problems := [problem for instance in instances for problem in instance.problems]:
        if not surveys:
            translate(blueprint, surveys=True)
        first = dict(reversed(problems))  # of each line
        raise NotCompilable(
            together([f"{quoted_place(*at)}: {first[at]}" if at[0] else first[at] for at in sorted(first)])
        )
    functions = [instance.finish() for instance in instances]
    text = "\n".join([runtime(program.memory), *functions, _entry(code, play, save, questions), program.data()])
    endless = endless_loop(blueprint.rules.patience)
    faults = [
        (f"at {quoted_place(*place)}: " if place[0] else "in play: ") + (endless if problem == ENDLESS else problem)
        for place, problem in program.faults
    ]
    inputs = {name: kind for name, (_, kind) in program.inputs.items()}
    frames = _in_blocks(program.frame_cells)
    return Translation(text, program.memory, frames, program.memo_cells, inputs, faults, list(program.operations))


def _in_blocks(cells: int) -> int:
    return cells + -cells % abi.COPY_BLOCK


def _ask(code: Emitter, method: str, *arguments: Value) -> Value:
    blueprint = code.program.blueprint
    pauses = inspect.iscoroutinefunction(getattr(blueprint.rules, method))
    return call(code, attribute(code, Value(RefKind(blueprint.shape)), method), arguments, {}, pauses)


def _entry(code: Emitter, play: Instance, save: Instance | None, questions: dict[int, Instance]) -> str:
    ir = code.ir
    blocks = {op: ir.block() for op in (abi.START, abi.BEGIN, abi.COPY, *questions)}
    applying, playing, resume, stage = ir.block(), ir.block(), ir.slot(), ir.slot()
    ir.switch("%op", blocks, applying)
    for block, resuming, first in ((applying, 1, 0), (blocks[abi.START], 0, 0), (blocks[abi.BEGIN], 0, "%a")):
        ir.enter(block)
        if block is applying:
            code.fail_if(code.compare("uge", "%a", code.control(header.COUNT)), "there is no such option")
            code.set_control(abi.PICKED, "%a")
        else:
            _prepare(code, seed="%a" if block is blocks[abi.START] else None)
        ir.set(resume, resuming)
        ir.set(stage, first)
        ir.jump(playing)
    ir.enter(playing)
    _refuel(code)
    code.set_control(abi.LOG_LENGTH, 0)
    code.set_control(header.COUNT, 0)
    status, _ = raw_call(code, play, [ir.get(resume), ir.get(stage)])
    code.leave_if(code.compare("sge", status, FIRST_FAULT), status)
    if save:
        status, _ = raw_call(code, save, [0])
        code.leave_if(status, status)
    ir.close(f"ret i64 {code.control(header.COUNT)}")
    for op, instance in questions.items():
        ir.enter(blocks[op])
        _refuel(code)
        status, _ = raw_call(code, instance, [0, "%a", "%b"])
        code.fail_if(code.compare("eq", status, STOPPED), "only setup and turn may end the game")
        code.leave_if(status, status)
        ir.close("ret i64 0")
    ir.enter(blocks[abi.COPY])
    _copy(code, "%a")
    ir.close("ret i64 0")
    ir.enter(code.exit)
    code.set_control(abi.FAULT, ir.get(code.status))
    ir.close("ret i64 -1")
    signature = "i64 @entry(i64 %op, ptr noalias %m, i64 %a, i64 %b) nounwind"
    return ir.text(signature, code.program.frame_cell, "unreachable")


def _refuel(code: Emitter) -> None:
    code.set_control(abi.FUEL, abi.fuel_for(code.program.blueprint.rules.patience))
    code.set_control(abi.DEPTH, 0)
    if code.program.operations:
        code.set_control(abi.TOLL, 0)


def _prepare(code: Emitter, seed: Word | None) -> None:
    if seed is not None:
        recording = code.control(header.RECORDING)
        _copy_state(code, code.control(abi.BLANK), options=0)
        code.set_control(header.RECORDING, recording)
        code.set_control(header.RNG, code.mix(code.op("add", seed, wrapped(GAMMA))))
    code.set_control(abi.HEAP_TOP, 0)


def _restore(code: Emitter, spans: Sequence[hiding.Span]) -> None:
    for span in spans:
        code.move(span.start, span.start, span.end - span.start, source=code.control(abi.BLANK))


def _play(code: Emitter, stage: Value) -> None:
    def turn(_: Word) -> None:
        if code.program.has_collections:
            stored.save_all(code, turn_ends=True)
        code.leave_if(code.control(header.STOP_AT_TURN_END), STOPPED)
        code.spend_fuel(_FUEL_A_TURN)
        code.set_control(header.TURN, code.op("add", code.control(header.TURN), 1))
        _restore(code, code.program.blueprint.under_way)
        _ask(code, "turn")

    code.when(code.compare("eq", stage.word, Stage.SETUP.value), lambda: _ask(code, "setup"))
    code.count(0, lambda _: 1, turn)


def _save(code: Emitter) -> None:
    stored.save_all(code, turn_ends=False)


def _resample(code: Emitter, seat: Value, seed: Value) -> None:
    blueprint = code.program.blueprint
    code.call(hiding.resample, Value(CELLS), constant(code, blueprint.pools), seat, seed)
    _restore(code, blueprint.cached)


@contextlib.contextmanager
def _looking(code: Emitter) -> Iterator[None]:
    before, recording = code.control(header.RNG), code.control(header.RECORDING)
    code.set_control(header.RECORDING, 0)
    yield
    code.set_control(header.RECORDING, recording)
    code.fail_if(code.compare("ne", code.control(header.RNG), before), "score and evaluate must not use chance")


def _evaluate(code: Emitter, seat: Value, _: Value) -> None:
    with _looking(code):
        code.set_control(abi.TOTAL, coerce(code, _ask(code, "evaluate", seat), FLOAT).word)


def _score(code: Emitter, seat: Value, _: Value) -> None:
    with _looking(code):
        score = coerce(code, _ask(code, "score", seat), code.program.blueprint.score_kind)
        parts = score.parts() if isinstance(score.kind, RecordKind) else []
        for place, part in enumerate(parts):
            code.set_control(abi.PARTS + place, coerce(code, part, FLOAT).word)
        code.set_control(abi.TOTAL, coerce(code, code.call(sum, tuple_of(parts)) if parts else score, FLOAT).word)


def _about_sides(question: Callable[..., float]) -> Callable[..., None]:
    def answer(code: Emitter, seat: Value, _: Value) -> None:
        with _looking(code):
            found = code.call(question, Value(RefKind(code.program.blueprint.shape)), seat)
            code.set_control(abi.TOTAL, coerce(code, found, FLOAT).word)

    return answer


def _copy_run(code: Emitter, start: int, count: Word, source: Word) -> None:
    """In whole blocks, since most runs are too short to be worth a call. What it copies too much is harmless."""
    end = code.op("add", start, count)
    code.count_to(end, lambda at: code.move(at, at, abi.COPY_BLOCK, source), start, abi.COPY_BLOCK)


def _copy_state(code: Emitter, source: Word, options: Word) -> None:
    """Only the part of each large zone or collection that is in use is copied."""
    start, runs = 0, []
    for place in code.program.blueprint.root.walk():
        content = place.content
        if place.at < start or size_of(content) <= _WORTH_TRIMMING:
            continue
        if isinstance(content, CollectionKind):  # its spare room stays blank, so what it held before is covered too
            lengths = (integer(code.load(place.at + content.LENGTH, "", base=base)) for base in (source, None))
            first, used = content.FIRST, code.op("mul", code.call(max, *lengths).word, content.item.width)
        elif isinstance(content, Shape) and place.is_a(Zone, Roster):
            first, used = content.first, code.op("mul", code.load(place.at, "", base=source), content.stride)
        else:
            continue
        runs.append((start, code.op("add", used, place.at + first - start)))
        start = place.at + size_of(content)
    for at, count in (*runs, (start, code.op("add", options, code.program.memory.options - start))):
        _copy_run(code, at, count, source)


def _copy(code: Emitter, source: Word) -> None:
    def theirs(cell: int) -> Word:
        return code.load(cell, "", base=source)

    def copy_lists() -> None:
        code.make_room(abi.HEAP, top, abi.HEAP_CELLS, "there is no memory left")
        code.move(0, 0, top, theirs(abi.HEAP), code.control(abi.HEAP))

    _copy_state(code, source, code.op("mul", theirs(header.COUNT), code.program.memory.option_stride))
    frames = _in_blocks(code.program.frame_cells)
    _copy_run(code, -abi.CONTROL_CELLS - frames, frames, source)
    code.set_control(abi.HEAP_TOP, top := theirs(abi.HEAP_TOP))
    code.set_control(abi.ESCAPED, theirs(abi.ESCAPED))
    code.when(top, copy_lists)
    code.set_control(header.RECORDING, 0)
