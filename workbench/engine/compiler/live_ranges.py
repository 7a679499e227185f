"""Parts a name that is used for one thing and later for another into separate variables, each with its own kind.

Assignments belong to one variable if some read may see either of them.
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterable

Reaching = frozenset[tuple[str, ast.AST | None]]  # the assignments that may be in force; None for a parameter's

_EXHAUSTING = {"all", "any", "Counter", "dict", "list", "max", "min", "next", "set", "sorted", "sum", "tuple"}
_EXHAUSTING_METHODS = {"choose", "choose_together", "sort"}


def later_variables(function: ast.AST, nodes: list[ast.AST]) -> dict[ast.Name, str]:
    """From the function's own nodes. A name's first variable keeps it, and each later one has a prime more."""
    names = Counter(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    names.update(parameters := [node.arg for node in nodes if isinstance(node, ast.arg)])
    names.subtract(getattr(node.target, "id", "") for node in nodes if isinstance(node, ast.AugAssign))
    reused = {name for name, count in names.items() if count > 1}
    if not reused or isinstance(function, ast.Lambda):
        return {}
    flow = _Flow(reused, frozenset((name, None) for name in parameters))
    flow.run(function.body)  # type: ignore[attr-defined]
    found: dict[ast.Name, str] = {}
    for name in reused - flow.pinned:
        variables: list[set[ast.AST | None]] = [{None}] if name in parameters else []
        for joined in (seen for node, seen in flow.seen.items() if node.id == name):
            first, *others = [each for each in (*variables, joined) if each & joined]
            first.update(*others)
            variables = [each for each in variables if each is first or not each & joined]
            variables += [first] * (first is joined)
        assigned = (each for each in variables if len(each) > 1 or None in each or not _is_read(*each))
        for primes, variable in enumerate(assigned):
            found |= {node: name + "'" * primes for node in variable if isinstance(node, ast.Name) and primes}
    return found


def _is_read(node: ast.AST | None) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Load)


class _Flow:
    def __init__(self, names: set[str], start: Reaching) -> None:
        self.seen: dict[ast.Name, set[ast.AST | None]] = {}  # for each use: itself, and the assignments that it sees
        self.pinned: set[str] = set()  # names that may be read or assigned at a time that the text does not show
        self._names, self._now = names, start
        self._heads: dict[ast.AST, Reaching] = {}
        self._jumps: dict[type, Reaching] = {}  # what is in force at the innermost loop's breaks and continues

    def run(self, statements: Iterable[ast.AST]) -> None:
        for node in statements:
            match node:
                case ast.Assign(targets, value):
                    self.run([value, *targets])
                case ast.AnnAssign(target, _, value):
                    self.run([value, target] if value else [])
                case ast.AugAssign(ast.Name() as target, _, value):
                    self._read(target)
                    self._visit(value)
                case ast.If(test, body, orelse):
                    self._visit(test)
                    self._either(body, orelse)
                case ast.Match(subject, cases):
                    self._visit(subject)
                    self._either([], *([case.pattern, *filter(None, [case.guard]), *case.body] for case in cases))
                case ast.For(target, items):
                    self._visit(items)
                    self._loop(node, [], [target, *node.body])
                case ast.While(test):
                    self._loop(node, [test], node.body)
                case ast.Break() | ast.Continue() | ast.Return() | ast.Raise():
                    self._visit(node)
                    self._jumps[type(node)] = self._jumps.get(type(node), frozenset()) | self._now
                    self._now = frozenset()
                case _:
                    self._visit(node)

    def _either(self, *branches: Iterable[ast.AST]) -> None:
        before, after = self._now, Reaching()
        for branch in branches:
            self._now = before
            self.run(branch)
            after |= self._now
        self._now = after

    def _loop(self, loop: ast.For | ast.While, test: list[ast.AST], body: Iterable[ast.AST]) -> None:
        outer, head = self._jumps, self._now | self._heads.get(loop, frozenset())
        while True:
            self._now, self._jumps = head, {}
            self.run([*test, *body])
            again = self._now | self._jumps.get(ast.Continue, frozenset())
            if again <= head:
                break
            head |= again
        broken, self._jumps, self._now, self._heads[loop] = self._jumps.get(ast.Break, frozenset()), outer, head, head
        self.run(loop.orelse)
        self._now |= broken

    def _read(self, node: ast.Name) -> None:
        if node.id in self._names:
            self.seen.setdefault(node, {node}).update(source for name, source in self._now if name == node.id)

    def _visit(self, node: ast.AST, hidden: frozenset[str] = frozenset(), is_used_up: bool = False) -> None:
        """`hidden` names are a lambda's or a comprehension's own. What `is_used_up` is not kept for later."""
        is_lazy = isinstance(node, ast.Lambda | ast.GeneratorExp) and not is_used_up
        if is_lazy or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Nonlocal | ast.pattern):
            for inner in ast.walk(node):
                self.pinned |= {getattr(inner, "id", ""), getattr(inner, "name", ""), *getattr(inner, "names", ())}
            return
        match node:
            case ast.Name(name, ast.Store()) if name in self._names - hidden:
                self.seen.setdefault(node, {node})
                self._now = frozenset(each for each in self._now if each[0] != name) | {(name, node)}
            case ast.Name(name) if name not in hidden:
                self._read(node)
            case ast.NamedExpr(target, value):
                self.pinned.add(target.id)
                self._visit(value, hidden)
            case ast.Lambda(arguments, body):
                self._visit(arguments, hidden)
                self._visit(body, hidden | {each.arg for each in ast.walk(arguments) if isinstance(each, ast.arg)})
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                first, targets = node.generators[0], (it for loop in node.generators for it in ast.walk(loop.target))
                own = {it.id for it in targets if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)}
                self._visit(first.iter, hidden)
                for part in (first.target, *first.ifs, *(it for it in ast.iter_child_nodes(node) if it is not first)):
                    self._visit(part, hidden | own)
            case ast.Call(callee, arguments, named):
                exhausts = (
                    getattr(callee, "id", "") in _EXHAUSTING or getattr(callee, "attr", "") in _EXHAUSTING_METHODS
                )
                for part in (callee, *arguments, *(each.value for each in named)):
                    self._visit(part, hidden, exhausts)
            case _:
                for part in ast.iter_child_nodes(node):
                    self._visit(part, hidden)
