"""Loops over a set. Its order is not Python's, so only those compile whose result cannot depend on the order."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from workbench.engine.compiler import heap, sequences
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.values import Consumer, Unsupported, Value, is_whole, members_of
from workbench.engine.sources import definition_of

_HARMLESS_CALLS = ("abs", "len", "max", "min")


def in_any_order(code: Emitter, loop: ast.For, items: Value, lap: Consumer) -> None:
    if items.flavour not in ("set", "frozenset") or not _only_adds_up(code, loop):
        sequences.fuelled_loop(code, items, lap)
        return
    before, code.is_unordered = code.is_unordered, True
    try:
        sequences.fuelled_loop(code, heap.flavoured(code, items, "list"), lap)
    finally:
        code.is_unordered = before


def check_order_is_free(code: Emitter, *numbers: Value) -> None:
    """Whole numbers add up to the same in any order, but floats and lists do not."""
    kinds = (kind for number in numbers for kind in members_of(number.kind))
    if code.is_unordered and not code.scope.is_kit and not all(map(is_whole, kinds)):
        raise Unsupported(sequences.SET_ORDER)


def _only_adds_up(code: Emitter, loop: ast.For) -> bool:
    """The loop adds to variables that it does not read, and its own variables are used nowhere else."""
    totals: set[str] = set()
    read: list[ast.expr] = []

    def fits(statements: Sequence[ast.stmt]) -> bool:
        for statement in statements:
            match statement:
                case ast.AugAssign(target=ast.Name(id=name), op=ast.Add() | ast.Sub(), value=amount):
                    totals.add(name)
                    read.append(amount)
                case ast.If(test=condition, body=body, orelse=orelse) if fits(body) and fits(orelse):
                    read.append(condition)
                case ast.Pass() | ast.Continue():
                    pass
                case _:
                    return False
        return True

    targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
    own = {target.id for target in targets if isinstance(target, ast.Name)}
    if len(own) < len(targets) or not fits(loop.body):
        return False
    inside = {node for part in (loop.target, *loop.body) for node in ast.walk(part)}
    outside = (node for node in ast.walk(definition_of(code.scope.function.__code__)) if node not in inside)
    if own & totals or any(isinstance(node, ast.Name) and node.id in own for node in outside):
        return False
    for node in (node for part in read for node in ast.walk(part)):
        match node:
            case ast.Call(func=ast.Name(id=name), args=arguments) if name in _HARMLESS_CALLS:
                if code.scope.owner_of(name) or not arguments:
                    return False
            case ast.Call() | ast.Await() | ast.Yield() | ast.YieldFrom() | ast.NamedExpr():
                return False
            case ast.Name(id=name) if name in totals:
                return False
    return True
