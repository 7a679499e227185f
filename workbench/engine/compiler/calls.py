"""Calls. A function is translated once for each set of argument kinds, or laid out in its caller where it must be."""

from __future__ import annotations

import ast
import functools
import inspect
import types
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Self

from workbench.engine.compiler import prelude
from workbench.engine.compiler.builtins import IN_PRELUDE
from workbench.engine.compiler.conversions import Arm
from workbench.engine.compiler.memos import Memos, refuse_changing
from workbench.engine.compiler.values import (
    NOTHING,
    Bound,
    Closure,
    Consumer,
    Lazy,
    Missing,
    Unsupported,
    Value,
    is_static,
    needs_inlining,
    static,
    tuple_of,
)
from workbench.engine.compiler.variables import Scope, assigned_names, own_nodes
from workbench.engine.sources import Definition, NoSource, definition_of

_DEEPEST_INLINING = 40
_MEMOISED = type(functools.cache(len))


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


class Calls(Memos):
    def helper(self, name: str, *arguments: Value) -> Value:
        return self.call(static(getattr(prelude, name)), arguments, {})

    def call(
        self, callee: Value, arguments: Sequence[Value], named: Mapping[str, Value], awaited: bool = False
    ) -> Value:
        thing = callee.thing
        if self.is_split(callee):
            return self.split(callee, lambda option: self.call(option, arguments, named, awaited))
        if isinstance(thing, Bound):
            return self.call(static(thing.function), [thing.receiver, *arguments], named, awaited)
        if isinstance(thing, _MEMOISED):
            refuse_changing(thing.__wrapped__.__name__, [*arguments, *named.values()])
            if awaited or not inspect.isfunction(thing.__wrapped__):
                return self.call(static(thing.__wrapped__), arguments, named, awaited)
            return self._call_function(thing.__wrapped__, arguments, named, cached=True)
        if not isinstance(thing, Closure) and not callable(thing):
            raise Missing(f"a {callee.kind} cannot be called")
        pauses = (
            isinstance(thing.tree, ast.AsyncFunctionDef)
            if isinstance(thing, Closure)
            else inspect.iscoroutinefunction(thing)
        )
        if pauses and not awaited:
            raise Unsupported("an async method must be awaited where it is called: `await self.name(...)`")
        result = self._call_known(
            IN_PRELUDE.get(thing, thing) if isinstance(thing, Hashable) else thing, arguments, named
        )
        if awaited and not pauses:
            raise Unsupported("only async methods can be awaited. Take the `await` away")
        return result

    def _call_known(self, thing: Any, arguments: Sequence[Value], named: Mapping[str, Value]) -> Value:
        if isinstance(thing, Closure):
            given = self._arguments(thing.tree, arguments, named, thing.defaults.get)
            return self._inline(thing.scope.function, thing.tree, given, thing.scope)
        if isinstance(thing, Hashable) and (primitive := self.primitives.get(thing)):
            try:
                inspect.signature(primitive).bind(*arguments, **named)
            except TypeError as error:
                raise Unsupported(f"this form of {static(thing).kind} is not compiled: {error}") from None
            return primitive(*arguments, **named)
        if isinstance(thing, type):
            return self.construct(thing, arguments, named)
        if not isinstance(thing, types.FunctionType):
            advice = "Use self.log(event), or take it out" if thing is print else "Write it out with loops and lists"
            raise Unsupported(f"{getattr(thing, '__name__', 'this call')} is not compiled. {advice}")
        return self._call_function(thing, arguments, named)

    def _call_function(
        self, function: types.FunctionType, arguments: Sequence[Value], named: Mapping[str, Value], cached: bool = False
    ) -> Value:
        try:
            tree = definition_of(function.__code__)
        except NoSource as error:
            raise Unsupported(str(error)) from None
        pauses = isinstance(tree, ast.AsyncFunctionDef)
        if cached and (pauses or _is_generator(tree)):
            raise Unsupported(f"{function.__name__} is cached, but what it gives can be used only once. Return a tuple")
        given = self._arguments(tree, arguments, named, functools.partial(self._default, function))
        kinds = tuple(value.kind for value in given.values())
        inlined = function.__globals__ is vars(prelude) or self.program.is_marked((function, "inline"))
        if inlined or _is_generator(tree) or any(map(needs_inlining, kinds)):
            return self._inline(function, tree, given)

        def body(translator: Self, values: Sequence[Value]) -> None:
            scope = Scope(function, (translator.instance,), assigned_names(tree), on_return=translator.give_back)
            translator._lay_out(scope, tree, dict(zip(given, values, strict=True)))

        instance, values = self.translated(function, kinds, body), list(given.values())
        return self.recall(instance, values) if cached else self.invoke(instance, values, pauses)

    def _default(self, function: types.FunctionType, name: str) -> Value | None:
        default = inspect.signature(function, follow_wrapped=False).parameters[name].default
        return None if default is inspect.Parameter.empty else self.constant(default)

    def _arguments(
        self,
        tree: Definition,
        arguments: Sequence[Value],
        named: Mapping[str, Value],
        default: Callable[[str], Value | None],
    ) -> dict[str, Value]:
        signature, title = _signature(tree), getattr(tree, "name", "lambda").removeprefix("builtin_")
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
            values[name] = self.refreshed(value)
        return values

    def _lay_out(self, scope: Scope, tree: Definition, given: Mapping[str, Value]) -> None:
        def finish() -> None:
            assert scope.on_return is not None
            scope.on_return(self.evaluate(tree.body) if isinstance(tree, ast.Lambda) else NOTHING)

        with self.inside(scope):
            self.open_scope(scope)
            for name, value in given.items():
                self.bind(name, value)
            if not isinstance(tree, ast.Lambda):
                self.run(tree.body)
            if self.ir.current is not None:
                self.attempt(finish)

    def _inline(
        self, function: types.FunctionType, tree: Definition, given: Mapping[str, Value], parent: Scope | None = None
    ) -> Value:
        kinds = tuple(None if is_static(value.kind) else value.kind for value in given.values())
        path = (*self.scope.path, (self.node, tree, kinds))
        if len(path) > _DEEPEST_INLINING or path.count(path[-1]) > 3:
            raise Unsupported(
                "a generator or an inner function cannot call itself. Make it a method that returns a list"
            )

        def run(consume: Consumer | None) -> Value:
            arms: list[Arm] = []
            scope = Scope(function, path, assigned_names(tree), parent, lambda value: arms.append(self.arm(value)))
            scope.on_yield = consume and self.here(consume)
            self._lay_out(scope, tree, given)
            return self.merge(arms)

        return static(Lazy(run, self.loop_depth)) if _is_generator(tree) else run(None)
