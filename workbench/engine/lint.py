"""Mistakes that Python would let pass in silence, found as the rules are loaded."""

from __future__ import annotations

import ast
import inspect
import types
from collections.abc import Collection, Iterable

from workbench.engine.layout import Shape
from workbench.engine.problems import Problems
from workbench.engine.reach import Reach
from workbench.engine.sources import NoSource, definition_of, instructions_of, nested_codes
from workbench.errors import suggest

_FOR_CHANCE = "For chance use self.roll(6), self.random(n), self.pick(items) or self.shuffle(deck)"
_INSTEAD_OF = {
    "shuffle": "Write `self.shuffle(items)`",
    "choice": "Write `self.pick(items)`",
    "randrange": "Write `self.random(n)`, which gives 0 to n - 1",
    "sample": "Call `self.shuffle` on a list, and take a slice of it",
}


def lint(reach: Reach, rules: Shape, parameters: Collection[str], found: Problems) -> None:
    methods = {id(member) for base in rules.cls.__mro__ for member in vars(base).values()}
    for place, name in reach.unrepeatable:
        instead = _INSTEAD_OF.get(name.rpartition(".")[2], _FOR_CHANCE)
        found.add(*place, f"`{name}` would make a game impossible to replay. {instead}.")
    for function in reach.functions:
        code = function.__code__
        problems = list(_bytecode_problems(function))
        if id(function) in methods:
            problems += _method_problems(code, rules, parameters)
        for line, problem in problems:
            found.add(code.co_filename, line, problem)


def _bytecode_problems(function: types.FunctionType) -> Iterable[tuple[int, str]]:
    for code in nested_codes(function.__code__):
        for step in instructions_of(code):
            line = (step.positions and step.positions.lineno) or code.co_firstlineno
            outer = step.opname == "STORE_DEREF" and step.argval in function.__code__.co_freevars
            if step.opname == "STORE_GLOBAL" or (outer and step.argval in code.co_freevars):
                yield line, f"`{step.argval}` would carry over from game to game. Make it a field of the rules."
            elif step.opname == "IMPORT_NAME" and step.argval in ("random", "secrets", "time", "numpy.random"):
                yield line, "that would make a game impossible to replay. For chance use self.roll or self.random."
            elif step.opname == "LOAD_GLOBAL" and step.argval in {"hash", "id"} - function.__globals__.keys():
                yield line, f"{step.argval}() differs from one process to the next, so games would not replay."


def _method_problems(code: types.CodeType, rules: Shape, parameters: Collection[str]) -> Iterable[tuple[int, str]]:
    try:
        tree = definition_of(code)
    except NoSource:
        return
    if not tree.args.args:
        return
    me = tree.args.args[0].arg
    known = [*rules.fields, *dir(rules.cls), "params", "_cells", "_referee"]
    awaited = {node.value for node in ast.walk(tree) if isinstance(node, ast.Await)}
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner == me and name not in known:
                if name in parameters:
                    advice = f"It is a parameter: write `{me}.params.{name}`."
                elif name in ("players", "num_players", "n_players"):
                    advice = f"The number of players is `{me}.seats`."
                else:
                    nearest = suggest(name, (field for field in known if not field.startswith("_")), most=6)
                    advice = (
                        f"{nearest} A new field is declared in the class, as in `{name}: {_type_given(tree, name)}`."
                    )
                yield node.lineno, f"{rules} has no field or method {name!r}. {advice}"
            case ast.Call(func=ast.Attribute(value=ast.Name(id=owner), attr=name)) if owner == me:
                if inspect.iscoroutinefunction(getattr(rules.cls, name, None)) and node not in awaited:
                    yield node.lineno, f"write `await {me}.{name}(...)`, in a method that starts with `async def`."


def _type_given(method: ast.AST, name: str) -> str:
    """An annotation that fits what the method assigns to the field."""
    for node in ast.walk(method):
        match node:
            case ast.AnnAssign(target=ast.Attribute(attr=field), annotation=annotation) if field == name:
                return ast.unparse(annotation)
            case ast.Assign(targets=[ast.Attribute(attr=field)], value=value) if field == name:
                return _type_of(value)
    return "int"


def _type_of(value: ast.expr | None) -> str:
    match value:
        case ast.Constant(value=constant):
            return "int | None" if constant is None else type(constant).__name__
        case ast.List(elts=items):
            return f"list[{_type_of(items[0] if items else None)}]"
        case ast.ListComp(elt=item):
            return f"list[{_type_of(item)}]"
        case ast.Dict(keys=keys, values=values):
            return f"dict[{_type_of(keys[0])}, {_type_of(values[0])}]" if keys else "dict[int, int]"
        case ast.DictComp(key=key, value=item):
            return f"dict[{_type_of(key)}, {_type_of(item)}]"
        case ast.Set() | ast.SetComp():
            return "set[int]"
        case ast.Tuple(elts=items) if items:
            return f"tuple[{', '.join(map(_type_of, items))}]"
        case ast.BinOp(left=left):
            return _type_of(left)
        case ast.Call(func=ast.Name(id=name)) if name in ("list", "set", "Counter"):
            return f"{name}[int]"
        case ast.Call(func=ast.Name(id=name)) | ast.Attribute(value=ast.Name(id=name)) if name.istitle():
            return name
    return "int"
