"""Calls. A function is translated once for each set of argument kinds, or laid out in its caller where it must be."""

from __future__ import annotations

import ast
import functools
import inspect
import operator
import types
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from workbench.engine.compiler import memos, prelude, variables
from workbench.engine.compiler.builtins import IN_PRELUDE, TRANSLATED, construct
from workbench.engine.compiler.classes import refusal
from workbench.engine.compiler.constants import constant
from workbench.engine.compiler.conversions import Arm, arm, for_each_member, merge
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.expressions import evaluate
from workbench.engine.compiler.functions import invoke, translated
from workbench.engine.compiler.heap import refreshed
from workbench.engine.compiler.primitives import PRIMITIVES
from workbench.engine.compiler.scopes import Scope, assigned_names, own_nodes
from workbench.engine.compiler.set_loops import SET_ORDER
from workbench.engine.compiler.statements import run
from workbench.engine.compiler.values import (
    NOTHING,
    Bound,
    Closure,
    Consumer,
    Lazy,
    Unsupported,
    Value,
    is_static,
    needs_inlining,
    static,
    tuple_of,
)
from workbench.engine.sources import Definition, NoSource, definition_of

_DEEPEST_INLINING = 60
_MEMOISED = type(functools.cache(len))
Named = Mapping[str, Value]


@functools.lru_cache(maxsize=4096)
def _is_generator(tree: Definition) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own_nodes(tree))


@functools.lru_cache(maxsize=4096)
def _signature(tree: Definition) -> inspect.Signature:
    """Each default is a placeholder: the values are the function's, not the tree's."""
    spec, entry = tree.args, inspect.Parameter
    groups = (
        (spec.posonlyargs, entry.POSITIONAL_ONLY),
        (spec.args, entry.POSITIONAL_OR_KEYWORD),
        ([spec.vararg] if spec.vararg else [], entry.VAR_POSITIONAL),
        (spec.kwonlyargs, entry.KEYWORD_ONLY),
    )
    return inspect.Signature([entry(name.arg, how) for names, how in groups for name in names])


_signature_of = functools.cache(inspect.signature)


@for_each_member
def call(code: Emitter, callee: Value, arguments: Sequence[Value], named: Named, awaited: bool = False) -> Value:
    thing = callee.thing
    if isinstance(thing, Bound):
        return call(code, static(thing.function), [thing.receiver, *arguments], named, awaited)
    if not isinstance(thing, Closure) and not callable(thing):
        raise refusal(f"calling a {callee.kind} is not compiled", operator.call, callee)
    is_closure = isinstance(thing, Closure)
    pauses = isinstance(thing.tree, ast.AsyncFunctionDef) if is_closure else inspect.iscoroutinefunction(thing)
    if pauses and not awaited:
        raise Unsupported("an async method must be awaited where it is called: `await self.name(...)`")
    result = _call_known(code, thing, arguments, named)
    if awaited and not pauses:
        raise Unsupported("only async methods can be awaited. Take the `await` away")
    return result


def _call_known(code: Emitter, thing: Any, arguments: Sequence[Value], named: Named) -> Value:
    if code.is_unordered and (isinstance(thing, Closure) or _may_change_things(thing)):
        raise Unsupported(SET_ORDER)
    if isinstance(thing, Closure):
        given = _arguments(code, thing.tree, arguments, named, thing.defaults.get)
        if _names_itself(thing.tree) and (result := _call_recursive(code, thing, given)):
            return result
        return _inline(code, thing.scope.function, thing.tree, given, thing.scope)
    if isinstance(thing, _MEMOISED) and inspect.isfunction(function := thing.__wrapped__):
        memos.check_arguments(code, function, [*arguments, *named.values()])
        return memos.shared_result(code, function, _call_function(code, function, arguments, named, True))
    key = thing if isinstance(thing, Hashable) else None
    if (version := TRANSLATED.get(key) or IN_PRELUDE.get(key) or (_is_prelude(thing) and thing)) and named:
        _check_keywords(thing, version, named)
    if primitive := TRANSLATED.get(key) or PRIMITIVES.get(key):
        try:
            _signature_of(primitive).bind(code, *arguments, **named)
        except TypeError as error:
            raise Unsupported(f"this form of {static(thing).kind} is not compiled: {error}") from None
        return primitive(code, *arguments, **named) or NOTHING
    if isinstance(thing := IN_PRELUDE.get(key, thing), type):
        return construct(code, thing, arguments, named)
    if not isinstance(thing, types.FunctionType):
        raise Unsupported(
            f"{getattr(thing, '__name__', 'this call')} is not compiled. Write it out with loops and lists"
        )
    return _call_function(code, thing, arguments, named)


def _may_change_things(thing: Any) -> bool:
    is_authors = inspect.isfunction(thing) and not thing.__module__.startswith(("workbench.rules", "workbench.engine"))
    return is_authors or hasattr(thing, "changes")


@functools.lru_cache(maxsize=4096)
def _names_itself(tree: Definition) -> bool:
    return any(isinstance(node, ast.Name) and node.id == getattr(tree, "name", "") for node in ast.walk(tree))


@functools.lru_cache(maxsize=4096)
def _stand_in(tree: Definition, outer: types.FunctionType) -> type:
    """What names an inner function among the translated ones."""
    return type(getattr(tree, "name", ""), (), {})


def _call_recursive(code: Emitter, inner: Closure, given: Named) -> Value | None:
    """An inner function that calls itself becomes a function of its own, which is passed the variables it reads."""
    tree, outer = inner.tree, inner.scope.function
    name, own, identity = getattr(tree, "name", ""), assigned_names(tree), _stand_in(tree, outer)
    pauses = isinstance(tree, ast.AsyncFunctionDef)
    rebinds = any(isinstance(node, ast.Nonlocal) for node in ast.walk(tree))
    if rebinds or name in own or _is_generator(tree) or code.program.is_marked((identity, "inline")):
        return None
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - {name, *own}
    with code.inside(inner.scope):
        if variables.read(code, name).thing is not inner:
            return None
        free = {each: variables.read(code, each) for each in sorted(used) if inner.scope.owner_of(each)}
    values = [*free.values(), *given.values()]
    if any(needs_inlining(value.kind) for value in values) or not all(it.is_constant for it in inner.defaults.values()):
        return None

    def body(own_code: Emitter, passed: Sequence[Value], give_back: Consumer) -> None:
        around = Scope(outer, (own_code.instance, "around"), Counter([*free, name]))
        around.direct = {each: (value, None) for each, value in zip(free, passed, strict=False)}
        around.direct[name] = static(Closure(tree, around, inner.defaults)), None
        scope = Scope(outer, (own_code.instance,), own, around, give_back)
        _lay_out(own_code, scope, tree, dict(zip(given, passed[len(free) :], strict=True)))

    return invoke(code, translated(code, identity, [value.kind for value in values], body), values, pauses)


def _is_prelude(thing: object) -> bool:
    return inspect.isfunction(thing) and (thing.__module__ or "").startswith(prelude.__name__)


def _check_keywords(thing: object, version: Callable[..., Any], named: Named) -> None:
    """Python's built-in functions take few of their arguments by name, and not by the names that our versions use."""
    for name, parameter in _signature_of(version).parameters.items():
        if name in named and name != "start" and parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            raise Unsupported(f"{static(thing).kind} is not compiled with `{name}=`. Leave the name out")


def _call_function(
    code: Emitter, function: types.FunctionType, arguments: Sequence[Value], named: Named, cached: bool = False
) -> Value:
    try:
        tree = definition_of(function.__code__)
    except NoSource as error:
        raise Unsupported(str(error)) from None
    pauses = isinstance(tree, ast.AsyncFunctionDef)
    if cached and (pauses or _is_generator(tree)):
        raise Unsupported(f"{function.__name__} is cached, but what it gives can be used only once. Return a tuple")
    given = _arguments(code, tree, arguments, named, functools.partial(_default, code, function))
    kinds = tuple(value.kind for value in given.values())
    inlined = (_is_prelude(function) and not hasattr(function, "shared")) or code.program.is_marked(
        (function, "inline")
    )
    if inlined or _is_generator(tree) or any(map(needs_inlining, kinds)):
        return _inline(code, function, tree, given)

    def body(inner: Emitter, values: Sequence[Value], give_back: Consumer) -> None:
        scope = Scope(function, (inner.instance,), assigned_names(tree), on_return=give_back)
        _lay_out(inner, scope, tree, dict(zip(given, values, strict=True)))

    instance, values = translated(code, function, kinds, body), list(given.values())
    return memos.recall(code, instance, values) if cached else invoke(code, instance, values, pauses)


def _default(code: Emitter, function: types.FunctionType, name: str) -> Value | None:
    default = inspect.signature(function, follow_wrapped=False).parameters[name].default
    return None if default is inspect.Parameter.empty else constant(code, default)


def _arguments(
    code: Emitter, tree: Definition, arguments: Sequence[Value], named: Named, default: Callable[[str], Value | None]
) -> dict[str, Value]:
    signature, title = _signature(tree), getattr(tree, "name", "lambda").rstrip("_")
    if tree.args.kwarg:
        raise Unsupported(f"{title} takes **{tree.args.kwarg.arg}, which is not compiled. Name each argument")
    try:
        given = signature.bind_partial(*arguments, **named).arguments
    except TypeError as error:
        raise Unsupported(f"this form of {title} is not compiled: {error}") from None
    values = {}
    for name, parameter in signature.parameters.items():
        starred = parameter.kind is parameter.VAR_POSITIONAL
        value = tuple_of(given.get(name, ())) if starred else given.get(name) or default(name)
        if value is None:
            raise Unsupported(f"{title} needs the argument `{name}`")
        values[name] = refreshed(code, value)
    return values


def _lay_out(code: Emitter, scope: Scope, tree: Definition, given: Named) -> None:
    def finish() -> None:
        assert scope.on_return is not None
        scope.on_return(evaluate(code, tree.body) if isinstance(tree, ast.Lambda) else NOTHING)

    with code.inside(scope):
        variables.open_scope(code, scope)
        for name, value in given.items():
            variables.bind(code, name, value)
        if not isinstance(tree, ast.Lambda):
            run(code, tree.body)
        if code.ir.current is not None:
            code.attempt(finish)


def _inline(
    code: Emitter, function: types.FunctionType, tree: Definition, given: Named, parent: Scope | None = None
) -> Value:
    kinds = tuple(None if is_static(value.kind) else value.kind for value in given.values())
    path = (*code.scope.path, (code.node, tree, kinds))
    if len(path) > _DEEPEST_INLINING or path.count(path[-1]) > 3:
        raise Unsupported(
            "this generator or inner function cannot call itself. Make it a method that returns its result"
        )

    def lay_out(consume: Consumer | None) -> Value:
        arms: list[Arm] = []
        scope = Scope(function, path, assigned_names(tree), parent, lambda value: arms.append(arm(code, value)))
        scope.on_yield = consume and code.here(consume)
        _lay_out(code, scope, tree, given)
        return merge(code, arms)

    return static(Lazy(lay_out, code.loop_depth)) if _is_generator(tree) else lay_out(None)
