"""A function's syntax tree as a flat run of tokens, the same on every Python, without what only people read."""

from __future__ import annotations

import ast
import functools
import itertools
import types
from collections.abc import Iterator
from typing import Any

from workbench.engine.sources import definition_of

_UNREAD = ("annotation", "returns", "type_comment", "type_params", "kind", "ctx", "simple")


class Dotted(tuple[str, ...]):
    """A name, and the attributes that follow it."""


Token = str | Dotted | tuple[Any]  # syntax, a name, or a constant


def meaning_of(code: types.CodeType) -> list[Token]:
    """Raises NoSource. Decorators and defaults are left out, since their values are at hand."""
    return _meaning(definition_of(code))


@functools.lru_cache(maxsize=4096)
def _meaning(definition: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> list[Token]:
    arguments = _fields(definition.args, "defaults", "kw_defaults")
    return [*arguments, *_fields(definition, "args", "decorator_list")]


def _tokens(node: Any) -> Iterator[Token]:
    match node:
        case list():
            for item in node:
                yield from _tokens(item)
        case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
            pass
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield from _tokens(ast.Assign([target], value))
        case ast.Assert(msg=message) if _is_text(message):
            yield from _fields(node, "msg")
        case ast.Raise(exc=ast.Call(func=kind, args=[message], keywords=[])) if _is_text(message):
            yield from _tokens(ast.Raise(ast.Call(kind, [], []), node.cause))
        case ast.Constant(value=constant):
            yield (constant,)
        case ast.JoinedStr():
            yield from _formatted(node)
        case ast.Name() | ast.Attribute() if path := _path(node):
            yield Dotted(path)
        case ast.Attribute(value=owner, attr=name):
            yield from ("attribute", *_tokens(owner), (name,))
        case ast.MatchClass(kwd_attrs=names):
            yield from (*_fields(node), (tuple(names),))
        case ast.ImportFrom(names=aliases):
            yield from ("import", (tuple((alias.name, alias.asname) for alias in aliases),))
        case ast.AST():
            yield from _fields(node)
        case _:
            yield ascii(node)


def _fields(node: ast.AST, *left_out: str) -> Iterator[Token]:
    """A field that a later Python adds is empty in code that an earlier one can read."""
    yield type(node).__name__
    for name, value in sorted(ast.iter_fields(node), key=lambda field: field[0]):
        if value is not None and name not in (*_UNREAD, *left_out) and (inner := list(_tokens(value))):
            yield from (name, *inner)
    yield "end"


def _formatted(node: ast.JoinedStr) -> Iterator[Token]:
    """Pythons cut the fixed text of an f-string into different pieces."""
    pieces: list[Token] = []
    for is_fixed, run in itertools.groupby(node.values, lambda part: isinstance(part, ast.Constant)):
        if not is_fixed:
            pieces += _tokens(list(run))
        elif text := "".join(str(part.value) for part in run if isinstance(part, ast.Constant)):
            pieces.append((text,))
    yield from (pieces or [("",)]) if len(pieces) < 2 else ("formatted", *pieces, "end")


def _path(node: ast.expr) -> tuple[str, ...]:
    if isinstance(node, ast.Attribute):
        return (*start, node.attr) if (start := _path(node.value)) else ()
    return (node.id,) if isinstance(node, ast.Name) else ()


def _is_text(node: ast.expr | None) -> bool:
    return (
        node is None or isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and type(node.value) is str)
    )
