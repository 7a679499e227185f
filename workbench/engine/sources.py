"""The source text of functions, from files and notebook cells alike."""

from __future__ import annotations
import __future__

import ast
import bisect
import dis
import functools
import inspect
import linecache
import re
import types
import warnings
from collections.abc import Iterator
from pathlib import Path

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_DEFINITIONS: dict[int, tuple[types.CodeType, Definition]] = {}


class NoSource(Exception):
    pass


def remember(filename: str, text: str) -> None:
    """Pin the text that code was compiled from, for tracebacks and the compiler."""
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)


def place_of(filename: str, line: int) -> str:
    cell = re.search(r"ipykernel_\d+|<ipython-input", filename)
    return f"line {line} of its cell" if cell else f"{Path(filename).name}, line {line}"


def quoted_place(filename: str, line: int) -> str:
    text = linecache.getline(filename, line).strip()
    return place_of(filename, line) + (f" (`{text}`)" if text else "")


def line_in_class(filename: str, near: int, class_name: str, member: str) -> int:
    """Where a class statement declares `member`, or else where it starts. 0 if the source is not to be had."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = ast.walk(ast.parse("".join(linecache.getlines(filename))))
    except (SyntaxError, ValueError):
        return 0
    named = [node for node in nodes if isinstance(node, ast.ClassDef) and node.name == class_name]
    if (cls := min(named, key=lambda node: abs(node.lineno - near), default=None)) is None:
        return 0
    for statement in cls.body:
        targets = getattr(statement, "targets", None) or [getattr(statement, "target", statement)]
        if any(member == (getattr(target, "id", None) or getattr(target, "name", None)) for target in targets):
            return statement.lineno
    return cls.lineno


def definition_of(code: types.CodeType) -> Definition:
    """The syntax tree that `code` was compiled from. Shared between callers, so it must not be changed."""
    if id(code) not in _DEFINITIONS:
        try:
            found = _find(code)
        except NoSource:
            linecache.checkcache(code.co_filename)
            found = _find(code)
        _DEFINITIONS[id(code)] = code, found
    return _DEFINITIONS[id(code)][1]


def _find(code: types.CodeType) -> Definition:
    # In a notebook, one cell's `from __future__ import annotations` holds for the later cells too.
    future = code.co_flags & __future__.annotations.compiler_flag
    definitions, codes = _parsed("".join(linecache.getlines(code.co_filename)), future)
    named = definitions.get((code.co_name, code.co_firstlineno), [])
    if len(named) > 1:  # lambdas on one line are told apart by where their bodies start
        starts = {(line, column) for line, _, column, _ in code.co_positions()}
        named = [node for node in named if isinstance(node.body, ast.expr) and _start(node.body) in starts]
    if not named:
        raise NoSource(f"the source of {code.co_name} cannot be found. Keep the rules in a file or a notebook cell")
    written = codes.get((code.co_name, code.co_firstlineno), [])
    if code not in written and _essence(code) not in map(_essence, written):
        raise NoSource(f"the file of {code.co_name} has changed since it was imported. Import or load it again")
    return named[0]


def _start(node: ast.expr) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _essence(code: types.CodeType) -> list[object]:
    """What a function does. A cell is compiled statement by statement, which changes only how calls are set up."""
    kept = [step for step in instructions_of(code) if step.opname not in ("PUSH_NULL", "EXTENDED_ARG", "NOP")]
    offsets = [step.offset for step in kept]
    steps: list[object] = []
    for step in kept:
        detail = _essence(step.argval) if inspect.iscode(step.argval) else step.argval
        if step.opcode in dis.hasjrel:
            detail = bisect.bisect_left(offsets, step.argval)
        steps.append((step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), type(detail), detail))
    return steps


@functools.lru_cache(maxsize=64)
def _parsed(
    text: str, future: int
) -> tuple[dict[tuple[str, int], list[Definition]], dict[tuple[str, int], list[types.CodeType]]]:
    definitions: dict[tuple[str, int], list[Definition]] = {}
    codes: dict[tuple[str, int], list[types.CodeType]] = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            module = compile(tree, "<source>", "exec", flags=future | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError):
        return definitions, codes
    for code in nested_codes(module):
        codes.setdefault((code.co_name, code.co_firstlineno), []).append(code)
    for node in _outline(tree, [line for name, line in codes if name == "<lambda>"]):
        if isinstance(node, ast.Lambda):
            definitions.setdefault(("<lambda>", node.lineno), []).append(node)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            first = min(line.lineno for line in (node, *node.decorator_list))
            definitions.setdefault((node.name, first), []).append(node)
    return definitions, codes


def _outline(node: ast.AST, lambda_lines: list[int]) -> Iterator[ast.AST]:
    """Its statements, and the expressions on those lines. Going through every expression would slow each start."""
    for part in ast.iter_child_nodes(node):
        if not isinstance(part, ast.expr):
            yield part
            yield from _outline(part, lambda_lines)
        elif any(part.lineno <= line <= (part.end_lineno or line) for line in lambda_lines):
            yield from ast.walk(part)


@functools.lru_cache(maxsize=1024)
def instructions_of(code: types.CodeType) -> list[dis.Instruction]:
    return list(dis.get_instructions(code))


def nested_codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from nested_codes(constant)
