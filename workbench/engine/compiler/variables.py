"""Reading and writing variables."""

from __future__ import annotations

import builtins
import contextlib

from workbench.engine.compiler.constants import constant
from workbench.engine.compiler.conversions import coerce
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.heap import refreshed
from workbench.engine.compiler.ir import Dead
from workbench.engine.compiler.scopes import Scope
from workbench.engine.compiler.values import NEVER, Unsupported, Value, is_static


def open_scope(code: Emitter, scope: Scope) -> None:
    for name in scope.names:
        if (scope.path, name) in code.program.flagged:
            scope.flags[name] = code.ir.slot()
            code.ir.set(scope.flags[name], 0)


def bind(code: Emitter, name: str, value: Value) -> None:
    """Give a parameter or a comprehension's target its value."""
    if code.scope.names[name] == 1:
        code.scope.direct[name] = value, None
    else:
        write(code, name, value)


def write(code: Emitter, name: str, value: Value) -> None:
    ir, scope = code.ir, code.scope.owner_of(name)
    assert scope is not None
    _, replaced = scope.direct.pop(name, (None, None))
    ir.facts -= {replaced}
    if is_static(value.kind):
        scope.direct[name] = value, (fact := object())
        scope.ever_direct.add(name)
        ir.facts = ir.facts - {(scope, name)} | {fact}
        return
    words = coerce(code, value, code.program.widen((scope.path, name), value.kind)).words
    for slot, word in zip(_slots(code, scope, name, len(words)), words, strict=True):
        ir.set(slot, word)
    if name in scope.flags:
        ir.set(scope.flags[name], 1)
    ir.facts |= {(scope, name)}


def read(code: Emitter, name: str) -> Value:
    scope = code.scope.owner_of(name)
    if scope is None:
        return constant(code, _outer(code, name))
    value, fact = scope.direct.get(name, (None, None))
    if value is not None and (fact is None or fact in code.ir.facts):
        return refreshed(code, value)
    if (scope, name) not in code.ir.facts:
        _check_set(code, scope, name)
    if (kind := code.program.kind((scope.path, name))) == NEVER:
        raise Dead
    return refreshed(code, Value(kind, tuple(map(code.ir.get, _slots(code, scope, name, kind.width)))))


def _check_set(code: Emitter, scope: Scope, name: str) -> None:
    written = name.rstrip("'")
    if name in scope.ever_direct:
        raise Unsupported(f"`{written}` holds a function or generator on some paths only. Use it where it is made")
    if name in scope.flags:
        code.fail_if(code.compare("eq", code.ir.get(scope.flags[name]), 0), f"`{written}` has no value yet")
    else:
        code.program.flagged.add((scope.path, name))
        code.instance.stale = True


def _slots(code: Emitter, scope: Scope, name: str, width: int) -> list[str]:
    slots = scope.slots.setdefault(name, [])
    slots += [code.ir.slot() for _ in range(width - len(slots))]
    return slots[:width]


def _outer(code: Emitter, name: str) -> object:
    function = code.scope.function
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    try:
        if name in cells:
            return cells[name].cell_contents
        with contextlib.suppress(KeyError):
            return code.program.blueprint.reach.global_value(function.__globals__, name)
        return vars(builtins)[name]
    except (KeyError, ValueError):
        raise Unsupported(f"the name `{name}` is not defined") from None
