"""Which function or comprehension each name belongs to."""

from __future__ import annotations

import ast
import functools
import types
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from workbench.engine.compiler.ir import Block
from workbench.engine.compiler.live_ranges import later_variables
from workbench.engine.compiler.values import Consumer, Value

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_LATER_VARIABLES: dict[ast.Name, str] = {}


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


@functools.lru_cache(maxsize=4096)
def own_nodes(tree: ast.AST) -> list[ast.AST]:
    """The nodes of a function, without those of the functions and comprehension targets inside it."""
    found, waiting = [], [tree]
    while waiting:
        found.append(node := waiting.pop())
        if node is tree or not isinstance(node, FUNCTIONS):
            target = node.target if isinstance(node, ast.comprehension) else None
            waiting += reversed([child for child in ast.iter_child_nodes(node) if child is not target])
    return found[1:]


@functools.lru_cache(maxsize=4096)
def assigned_names(tree: ast.AST) -> Counter[str]:
    """Once this is known, so is `variable_of` for each of its names."""
    names: Counter[str] = Counter()
    _LATER_VARIABLES.update(later_variables(tree, own_nodes(tree)))
    for node in own_nodes(tree):
        match node:
            case ast.Name(ctx=ast.Store()):
                names[variable_of(node)] += 1
            case ast.arg(arg=name) | ast.FunctionDef(name=name):
                names[name] += 1
            case ast.MatchAs(name=str(name)) | ast.AsyncFunctionDef(name=name):
                names[name] += 1
    outer = {name for node in own_nodes(tree) if isinstance(node, ast.Nonlocal) for name in node.names}
    inner = (node for function in own_nodes(tree) if isinstance(function, FUNCTIONS) for node in ast.walk(function))
    shared = {name for node in inner if isinstance(node, ast.Nonlocal) for name in node.names}
    return Counter({name: count + (name in shared) for name, count in names.items() if name not in outer})


def variable_of(node: ast.Name) -> str:
    return _LATER_VARIABLES.get(node, node.id)
