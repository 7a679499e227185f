"""The compiled versions of `ops`, `vectors` and `call_back`, which kernels are written with."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from workbench.engine import ops, vectors
from workbench.engine.compiler import abi
from workbench.engine.compiler.conversions import coerce, real, whole
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.ir import UNLIKELY, VECTOR, Word
from workbench.engine.compiler.kernel_kinds import WORDS, Buffer, BufferKind, Vector, VectorKind
from workbench.engine.compiler.translation import FIRST_FAULT
from workbench.engine.compiler.values import NOTHING, Value, integer
from workbench.engine.kernels import call_back, prefetch
from workbench.engine.kinds import FLOAT, INT, Kind

_COMPARED = 8  # words at once. That may run past a state's end, as a copy does


def _read(code: Emitter, address: Value, at: Word, kind: Kind = INT) -> Value:
    return code.read(kind, at, "", address.word)


def _do(code: Emitter, op: int, machine: Value, first: Value, second: Value = NOTHING) -> Value:
    entry = code.pointer(0, _read(code, machine, abi.ENTRY).word)
    result = code.ir.word(f"call i64 {entry}(i64 {op}, i64 {machine.word}, i64 {first.word}, i64 {second.word})")
    code.leave_if(code.compare("slt", result, 0), FIRST_FAULT, UNLIKELY)
    return integer(result)


def _total(code: Emitter, op: int, machine: Value, seat: Value) -> Value:
    _do(code, op, machine, seat)
    return _read(code, machine, abi.TOTAL, FLOAT)


def _fuel_left(code: Emitter, machine: Value) -> Value:
    return integer(code.op("sub", _read(code, machine, abi.FUEL).word, _read(code, machine, abi.TOLL).word))


def _option(code: Emitter, machine: Value, option: Value, word: Word) -> Value:
    start = code.op("mul", option.word, _read(code, machine, abi.OPTION_STRIDE).word)
    return _read(code, _read(code, machine, abi.OPTIONS), code.op("add", start, word))


def _unlike(code: Emitter, one: Value, other: Value, at: Value) -> Value:
    """A bit for each of the next cells that differs."""
    ir, block = code.ir, f"<{_COMPARED} x i64>"
    first, second = (ir.scratch(f"load {block}, ptr {code.pointer(at.word, it.word)}, align 8") for it in (one, other))
    bits = ir.scratch(f"bitcast <{_COMPARED} x i1> {ir.scratch(f'icmp ne {block} {first}, {second}')} to i{_COMPARED}")
    return integer(ir.word(f"zext i{_COMPARED} {bits} to i64"))


def _unlike_bits(one: int, other: int, at: int) -> Any: ...


def _first_difference(one: int, other: int, start: int, end: int) -> int:
    while start < end:
        if bits := _unlike_bits(one, other, start):
            return min(start + int(bits & -bits).bit_length() - 1, end)
        start += _COMPARED
    return end


def _call_back(code: Emitter, callback: Value, first: Value, second: Value) -> Value:
    entry, result = code.pointer(0, _read(code, callback, 0).word), code.ir.slot()
    given = f"i64 {_read(code, callback, 1).word}, i64 {first.word}, i64 {second.word}"
    code.leave_if(code.ir.word(f"call i64 {entry}(ptr {result}, {given})"), FIRST_FAULT, UNLIKELY)
    return integer(code.ir.get(result))


def _item(code: Emitter, buffer: Value, index: Value, new: Value | None = None) -> Value | None:
    assert isinstance(buffer.kind, BufferKind)
    kind, place = buffer.kind.item, (whole(code, index), str(buffer.kind), buffer.word)
    if new is None:
        return code.read(kind, *place)
    code.store(place[0], coerce(code, new, kind).word, *place[1:])
    return None


def _vector(code: Emitter, instruction: str) -> Value:
    return Value(VectorKind(), (code.ir.vector(instruction),))


def _row(code: Emitter, rows: Value, row: Value) -> str:
    return f"ptr {code.pointer(code.op('mul', row.word, vectors.WIDTH // 2), rows.word)}, align 4"


def _element(code: Emitter, rows: Value, index: Value) -> str:
    return "ptr " + code.ir.scratch(f"getelementptr float, ptr {code.pointer(0, rows.word)}, i64 {index.word}")


def _single(code: Emitter, number: Value) -> str:
    double = code.ir.scratch(f"bitcast i64 {coerce(code, number, FLOAT).word} to double")
    return "float " + code.ir.scratch(f"fptrunc double {double} to float")


def _double(code: Emitter, instruction: str) -> Value:
    return real(code, f"fpext float {code.ir.scratch(instruction)} to double")


def _splat(code: Emitter, number: Value) -> Value:
    first = code.ir.scratch(f"insertelement {VECTOR} poison, {_single(code, number)}, i32 0")
    return _vector(code, f"shufflevector {VECTOR} {first}, {VECTOR} poison, <{vectors.WIDTH} x i32> zeroinitializer")


def _where_positive(code: Emitter, test: Value, yes: Value, no: Value) -> Value:
    bits = f"<{vectors.WIDTH} x i1> " + code.ir.scratch(f"fcmp ogt {VECTOR} {test.word}, zeroinitializer")
    return _vector(code, f"select {bits}, {VECTOR} {yes.word}, {VECTOR} {no.word}")


def _sum(code: Emitter, vector: Value) -> Value:
    sums, half = vector.word, vectors.WIDTH
    while half := half // 2:
        pick = f"shufflevector <{2 * half} x float> {sums}, <{2 * half} x float> poison, <{half} x i32>"
        low, high = (", ".join(f"i32 {start + place}" for place in range(half)) for start in (0, half))
        halves = code.ir.scratch(f"{pick} <{low}>"), code.ir.scratch(f"{pick} <{high}>")
        sums = code.ir.scratch(f"fadd <{half} x float> {', '.join(halves)}")
    return _double(code, f"extractelement <1 x float> {sums}, i32 0")


def _arithmetic(name: str) -> Callable[..., Value]:
    return lambda code, one, other: _vector(code, f"{name} {VECTOR} {one.word}, {other.word}")


INTRINSICS: dict[Any, Callable[..., Value | None]] = {
    call_back: _call_back,
    prefetch: lambda code, buffer, index: code.ir.do(
        f"call void @llvm.prefetch.p0(ptr {code.pointer(index.word, buffer.word)}, i32 0, i32 3, i32 1)"
    ),
    Buffer.__getitem__: _item,
    Buffer.__setitem__: _item,
    ops.start: lambda code, machine, seed: _do(code, abi.START, machine, seed),
    ops.apply: lambda code, machine, option: _do(code, abi.APPLY, machine, option),
    ops.copy: lambda code, target, source: _do(code, abi.COPY, target, source),
    ops.resample: lambda code, machine, seat, seed: _do(code, abi.RESAMPLE, machine, seat, seed),
    ops.read: lambda code, machine, cell: _read(code, machine, cell.word),
    ops.set_flag: lambda code, machine, cell, value: code.store(cell.word, whole(code, value), "", machine.word),
    ops.evaluate: lambda code, machine, seat: _total(code, abi.EVALUATE, machine, seat),
    ops.score: lambda code, machine, seat: _total(code, abi.SCORE, machine, seat),
    ops.score_part: lambda code, machine, part: _read(code, machine, code.op("add", part.word, abi.PARTS), FLOAT),
    ops.team: lambda code, machine, seat: code.call(int, _total(code, abi.TEAM, machine, seat)),
    ops.role: lambda code, machine, seat: code.call(int, _total(code, abi.ROLE, machine, seat)),
    ops.partners: lambda code, machine, seat: code.call(int, _total(code, abi.PARTNERS, machine, seat)),
    ops.team_score: lambda code, machine, seat: _total(code, abi.TEAM_SCORE, machine, seat),
    ops.option_key: lambda code, machine, option: _option(code, machine, option, 0),
    ops.option_word: lambda code, machine, option, word: _option(code, machine, option, code.op("add", word.word, 1)),
    ops.log_length: lambda code, machine: _read(code, machine, abi.LOG_LENGTH),
    ops.log_word: lambda code, machine, index: _read(code, _read(code, machine, abi.LOG), index.word),
    ops.cells: lambda code, machine: Value(WORDS, machine.words),
    ops.as_float: lambda code, word: Value(FLOAT, word.words),
    ops.first_difference: lambda code, *arguments: code.call(_first_difference, *arguments),
    _unlike_bits: _unlike,
    ops.fuel_left: _fuel_left,
    vectors.load: lambda code, rows, row: _vector(code, f"load {VECTOR}, {_row(code, rows, row)}"),
    vectors.store: lambda code, rows, row, it: code.ir.do(f"store {VECTOR} {it.word}, {_row(code, rows, row)}"),
    vectors.element: lambda code, rows, at: _double(code, f"load float, {_element(code, rows, at)}"),
    vectors.set_element: lambda code, rows, at, it: code.ir.do(
        f"store {_single(code, it)}, {_element(code, rows, at)}"
    ),
    vectors.splat: _splat,
    vectors.where_positive: _where_positive,
    vectors.total: _sum,
    Vector.__add__: _arithmetic("fadd"),
    Vector.__sub__: _arithmetic("fsub"),
    Vector.__mul__: _arithmetic("fmul"),
}
