"""Mistakes that Python would let pass in silence, found as the rules are loaded."""

from __future__ import annotations

import ast
import dis
import inspect
import types
from collections.abc import Collection, Iterable

from workbench.engine.layout import Shape
from workbench.engine.sources import NoSource, definition_of, nested_codes, quoted_place
from workbench.errors import RulesError, suggest


def lint(functions: Iterable[types.FunctionType], rules: Shape, parameters: Collection[str]) -> None:
    methods = {id(member) for base in rules.cls.__mro__ for member in vars(base).values()}
    for function in functions:
        code = function.__code__
        problems = list(_bytecode_problems(function))
        if id(function) in methods:
            problems += _method_problems(code, rules, parameters)
        if problems:
            line, problem = min(problems)
            raise RulesError(f"{quoted_place(code.co_filename, line)}: {problem}")


def _bytecode_problems(function: types.FunctionType) -> Iterable[tuple[int, str]]:
    for code in nested_codes(function.__code__):
        for step in dis.get_instructions(code):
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
                    advice = f"{nearest} A new field is declared in the class, as in `{name}: int`."
                yield node.lineno, f"{rules} has no field or method {name!r}. {advice}"
            case ast.Call(func=ast.Attribute(value=ast.Name(id=owner), attr=name)) if owner == me:
                if inspect.iscoroutinefunction(getattr(rules.cls, name, None)) and node not in awaited:
                    yield node.lineno, f"write `await {me}.{name}(...)`, in a method that starts with `async def`."
