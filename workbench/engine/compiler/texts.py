"""Work on texts. Compiled code holds a text as a digest, so it asks Python itself, which is slower but exact."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from workbench.engine.compiler import abi
from workbench.engine.compiler.classes import is_instance, python_class
from workbench.engine.compiler.constants import stands_for
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.translation import Operation
from workbench.engine.compiler.values import RANGE, Unsupported, Value, kinds_in, members_of, tuple_of
from workbench.engine.kinds import BOOL, FLOAT, INT, NONE, TEXT, EnumKind, Kind, RecordKind, TupleKind, UnionKind

_PLAIN = (BOOL, FLOAT, INT, NONE, TEXT)
METHODS: dict[Any, Kind] = {
    getattr(str, name): kind
    for kind, names in (
        (TEXT, "upper lower title capitalize strip lstrip rstrip replace removeprefix removesuffix format"),
        (BOOL, "startswith endswith isdigit isalpha isupper islower"),
        (INT, "count find index"),
    )
    for name in names.split()
}


def in_python(code: Emitter, function: Callable[..., Any], result: Kind, *arguments: Value) -> Value:
    """The arguments, then the result, lie just past the lists in the heap."""
    given = tuple_of(arguments)
    for kind in kinds_in(given.kind):
        if kind == RANGE or not (kind in _PLAIN or isinstance(kind, EnumKind | RecordKind | TupleKind | UnionKind)):
            raise Unsupported(f"the text of a {kind} is not compiled. Show its items one by one, or log an Event")
        for meant in members_of(stands_for(code, kind)):
            is_instance(code, Value(kind), (python_class(meant),))  # refuses a 1 that would read as 1.0
    at, width = code.control(abi.HEAP_TOP), max(1, len(given.words))
    code.make_room(abi.HEAP, code.op("add", at, width), abi.HEAP_CELLS, "there is no memory left")
    code.write(at, given.words, "heap", code.control(abi.HEAP))
    operations = code.program.operations
    number = operations.setdefault(Operation(function, given.kind, result), len(operations))
    entry, words = code.pointer(0, code.control(abi.PYTHON)), code.pointer(at, code.control(abi.HEAP))
    code.fail_if(code.ir.word(f"call i64 {entry}(i64 {number}, ptr {words})"), "this does not work on that text")
    return code.read(result, at, "heap", code.control(abi.HEAP))


def part_of(text: str, start: Any, stop: Any, step: Any) -> str:
    return text[start:stop:step]


def _joined(conversions: tuple[int, ...], *pieces: Any) -> str:
    converters: dict[int, Callable[[Any], str]] = {ord("s"): str, ord("r"): repr, ord("a"): ascii}
    return "".join(
        format(converters[how](value) if how in converters else value, form)
        for how, value, form in zip(conversions, pieces[::2], pieces[1::2], strict=True)
    )


@functools.cache
def _joiner(conversions: tuple[int, ...]) -> Callable[..., str]:
    return functools.partial(_joined, conversions)


def formatted(code: Emitter, pieces: Sequence[tuple[Value, int, Value]]) -> Value:
    """An f-string. Each piece is a value, the code of its conversion, and its format."""
    values = (each for value, _, form in pieces for each in (value, form))
    return in_python(code, _joiner(tuple(how for _, how, _ in pieces)), TEXT, *values)
