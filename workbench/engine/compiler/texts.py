"""Work on texts. Compiled code holds a text as a digest, so it asks Python itself, which is slower but exact."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from workbench.engine.compiler import abi
from workbench.engine.compiler.classes import check_type_is_known, written_method
from workbench.engine.compiler.constants import constant
from workbench.engine.compiler.conversions import split
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.prelude import strings
from workbench.engine.compiler.translation import Operation
from workbench.engine.compiler.values import (
    RANGE,
    Consumer,
    ListKind,
    Unsupported,
    Value,
    flavour_of,
    integer,
    kinds_in,
    members_of,
    tuple_of,
)
from workbench.engine.kinds import BOOL, FLOAT, INT, NONE, TEXT, EnumKind, Kind, RecordKind, TupleKind, UnionKind
from workbench.rules.records import Record

_TOLL = 14_000  # for a question: a few times its time, since threads must take turns to ask
_TEXT_METHODS = ("__str__", "__repr__", "__format__")
_PLAIN = (BOOL, FLOAT, INT, NONE, TEXT)
METHODS: dict[Any, Kind] = {
    getattr(str, name): kind
    for kind, names in (
        (TEXT, "upper lower title capitalize strip lstrip rstrip replace removeprefix removesuffix format"),
        (TEXT, "casefold swapcase zfill center ljust rjust"),
        (BOOL, "startswith endswith isdigit isalpha isupper islower isalnum isspace isnumeric"),
        (INT, "count find index rfind rindex"),
        (TupleKind((TEXT, TEXT, TEXT)), "partition rpartition"),
    )
    for name in names.split()
}
SPLITTERS = (str.split, str.rsplit, str.splitlines)


def in_python(code: Emitter, function: Callable[..., Any], result: Kind, *arguments: Value) -> Value:
    """Answers are remembered, unless the rules' own code may have a part in them."""
    given = tuple_of(arguments)
    for kind in kinds_in(given.kind):
        if kind == RANGE or not (kind in _PLAIN or isinstance(kind, EnumKind | RecordKind | TupleKind | UnionKind)):
            raise Unsupported(f"the text of a {kind} is not compiled. Show list(...) of it, or its items one by one")
        check_type_is_known(code, kind)
    operation = Operation(function, given.kind, result)
    if function is print or (function is not hash and any(map(_has_own_text, kinds_in(given.kind)))):
        return _ask(code, operation, given)
    return code.remembered(operation, given, given.words, result, lambda: _ask(code, operation, given))


def _has_own_text(kind: Kind) -> bool:
    """A method that the rules wrote may do anything. The `__repr__` of a dataclass is a wrapper."""
    methods = (written_method(kind, name) for name in _TEXT_METHODS if isinstance(kind, EnumKind | RecordKind))
    codes = (inspect.unwrap(method).__code__ for method in methods if method not in (None, Record.__str__))
    return any(code.co_filename != "<string>" for code in codes)


def _ask(code: Emitter, operation: Operation, given: Value) -> Value:
    """The arguments, then the result, lie just past the lists in the heap."""
    code.set_control(abi.TOLL, code.op("add", code.control(abi.TOLL), _TOLL))
    at, width = code.control(abi.HEAP_TOP), max(1, len(given.words), operation.result.width)
    code.make_room(abi.HEAP, code.op("add", at, width), abi.HEAP_CELLS, "there is no memory left")
    code.write(at, given.words, "heap", code.control(abi.HEAP))
    number = code.program.operations.setdefault(operation, len(code.program.operations))
    entry, words = code.pointer(0, code.control(abi.PYTHON)), code.pointer(at, code.control(abi.HEAP))
    code.fail_if(code.ir.word(f"call i64 {entry}(i64 {number}, ptr {words})"), "this does not work on that value")
    return code.read(operation.result, at, "heap", code.control(abi.HEAP))


def _is_spelt_out(kind: Kind) -> bool:
    """A table that counts as a tuple is left out: a parameter declared as a Sequence may really be a list."""
    if isinstance(kind, TupleKind):
        return any(map(_is_spelt_out, kind.parts))
    return flavour_of(kind) in ("list", "dict") or (isinstance(kind, ListKind) and kind.flavour == "tuple")


def shown(code: Emitter, function: Callable[[Any], str], value: Value) -> Value:
    """`str` or `repr` of a value."""

    def each(member: Value) -> Value:
        if _is_spelt_out(member.kind):
            return code.call(strings.of_collection, member)
        return in_python(code, function, TEXT, member)

    return split(code, value, each) if any(map(_is_spelt_out, members_of(value.kind))) else each(value)


@functools.cache
def _askers(splitter: Callable[..., list[str]]) -> tuple[Callable[..., int], Callable[..., str]]:
    return lambda *given: len(splitter(*given)), lambda index, *given: splitter(*given)[index]


def pieces_of(code: Emitter, splitter: Callable[..., list[str]], given: Sequence[Value], consume: Consumer) -> None:
    count, piece = _askers(splitter)
    pieces = in_python(code, count, INT, *given).word
    code.count_to(pieces, lambda index: consume(in_python(code, piece, TEXT, integer(index), *given)))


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
    """An f-string, from what `piece_of` gives."""
    values = (each for value, _, form in pieces for each in (value, form))
    return in_python(code, _joiner(tuple(how for _, how, _ in pieces)), TEXT, *values)


def piece_of(code: Emitter, value: Value, how: int, form: Value) -> tuple[Value, int, Value]:
    """A value, the code of its conversion, and its format. A list is read now, since a later piece may change it."""
    if _is_spelt_out(value.kind) and how != ord("a") and form == constant(code, ""):
        return shown(code, repr, value), -1, form
    return value, how, form
