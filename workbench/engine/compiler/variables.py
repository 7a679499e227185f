"""Scopes and local variables."""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import types
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from workbench.engine.compiler.conversions import Conversions
from workbench.engine.compiler.ir import Block, Dead
from workbench.engine.compiler.values import NEVER, Consumer, ListKind, Unsupported, Value, is_static, join

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


@dataclass(eq=False)
class Scope:
    """One laying-out of a function or a comprehension."""

    function: types.FunctionType  # gives the globals
    path: tuple[Hashable, ...]  # the same in every pass, so that inferred kinds can be found again
    names: Counter[str]  # its variables, and how many places assign each
    parent: Scope | None = None
    on_return: Consumer | None = None
    on_yield: Consumer | None = None
    loops: list[tuple[Block, Block]] = field(default_factory=list)  # where `continue` and `break` go
    slots: dict[str, list[str]] = field(default_factory=dict)
    flags: dict[str, str] = field(default_factory=dict)  # 1 once the variable is set
    # Variables that need no slots, each with the fact that says that this binding is the one in force.
    direct: dict[str, tuple[Value, Hashable]] = field(default_factory=dict)
    ever_direct: set[str] = field(default_factory=set)

    @property
    def is_kit(self) -> bool:
        return (self.function.__module__ or "").startswith(("workbench.rules", "workbench.engine"))

    def owner_of(self, name: str) -> Scope | None:
        return self if name in self.names else self.parent.owner_of(name) if self.parent else None


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a function, without those of the functions and comprehension targets inside it."""
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.comprehension) and child is node.target):
            yield child
            if not isinstance(child, FUNCTIONS):
                yield from own_nodes(child)


@functools.lru_cache(maxsize=4096)
def assigned_names(tree: ast.AST) -> Counter[str]:
    names: Counter[str] = Counter()
    for node in own_nodes(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.FunctionDef(name=name):
                names[name] += 1
            case ast.MatchAs(name=str(name)) | ast.AsyncFunctionDef(name=name):
                names[name] += 1
    outer = {name for node in own_nodes(tree) if isinstance(node, ast.Nonlocal) for name in node.names}
    shared = {name for node in ast.walk(tree) if isinstance(node, ast.Nonlocal) for name in node.names}
    return Counter({name: count + (name in shared) for name, count in names.items() if name not in outer})


class Variables(Conversions):
    scope: Scope
    node: ast.AST | None = None  # the expression being translated, which names the lists and calls that it makes

    @contextlib.contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer = getattr(self, "scope", scope), self.node, self.program.place
        self.scope = scope
        try:
            yield
        finally:
            self.scope, self.node, self.program.place = outer

    def here(self, work: Consumer) -> Consumer:
        """`work`, to be run in the present scope from wherever a generator yields."""
        scope, node, place = self.scope, self.node, self.program.place

        def resumed(value: Value) -> None:
            with self.inside(scope):
                self.node, self.program.place = node, place
                self.attempt(lambda: work(value))

        return resumed

    def open_scope(self, scope: Scope) -> None:
        for name in scope.names:
            if (scope.path, name) in self.program.flagged:
                scope.flags[name] = self.ir.slot()
                self.ir.set(scope.flags[name], 0)

    def bind(self, name: str, value: Value) -> None:
        """Give a parameter or a comprehension's target its value."""
        if self.scope.names[name] == 1:
            self.scope.direct[name] = value, None
        else:
            self.set_variable(name, value)

    def set_variable(self, name: str, value: Value) -> None:
        scope = self.scope.owner_of(name)
        assert scope is not None
        _, replaced = scope.direct.pop(name, (None, None))
        self.ir.facts -= {replaced}
        if is_static(value.kind):
            scope.direct[name] = value, (fact := object())
            scope.ever_direct.add(name)
            self.ir.facts = self.ir.facts - {(scope, name)} | {fact}
            return
        kind = self.program.widen((scope.path, name), value.kind)
        words = self.coerce(value, kind).words
        for slot, word in zip(self._slots(scope, name, len(words)), words, strict=False):
            self.ir.set(slot, word)
        if name in scope.flags:
            self.ir.set(scope.flags[name], 1)
        self.ir.facts |= {(scope, name)}

    def variable(self, name: str) -> Value:
        scope = self.scope.owner_of(name)
        if scope is None:
            return self.constant(self._outer(name))
        value, fact = scope.direct.get(name, (None, None))
        if value is not None and (fact is None or fact in self.ir.facts):
            return self.refreshed(value)
        if (scope, name) not in self.ir.facts:
            self._check_set(scope, name)
        kind = self.program.kind((scope.path, name))
        if kind == NEVER:
            raise Dead
        slots = self._slots(scope, name, kind.width)[: kind.width]
        return self.refreshed(Value(kind, tuple(map(self.ir.get, slots))))

    def refreshed(self, value: Value) -> Value:
        """A list, with what has been learnt about its items since it was made."""
        kind = value.kind
        if not isinstance(kind, ListKind) or kind.flavour == "tuple" or kind.item != NEVER:
            return value
        return Value(ListKind(join(map(self.program.kind, kind.sites)), kind.flavour, kind.sites), value.words)

    def _check_set(self, scope: Scope, name: str) -> None:
        if name in scope.ever_direct:
            raise Unsupported(f"`{name}` holds a function or generator on some paths only. Use it where it is made")
        if name in scope.flags:
            self.fail_if(self.compare("eq", self.ir.get(scope.flags[name]), 0), f"`{name}` has no value yet")
        else:
            self.program.flagged.add((scope.path, name))
            self.instance.stale = True

    def _slots(self, scope: Scope, name: str, width: int) -> list[str]:
        slots = scope.slots.setdefault(name, [])
        slots += [self.ir.slot() for _ in range(width - len(slots))]
        return slots

    def _outer(self, name: str) -> object:
        function = self.scope.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        try:
            if name in cells:
                return cells[name].cell_contents
            with contextlib.suppress(KeyError):
                return self.program.blueprint.reach.global_value(function.__globals__, name)
            return vars(builtins)[name]
        except (KeyError, ValueError):
            raise Unsupported(f"the name `{name}` is not defined") from None
