"""Assigning to a component in interpreted play, where `a, b = b, a` has changed `a` by the time that it reads it."""

from __future__ import annotations

import ast
import functools
import inspect
from types import CodeType
from typing import Any

from workbench.engine.sources import NoSource, definition_of
from workbench.rules.replacing import replace, taken


class Swaps:
    """Remembers what each component held before the statement that is under way."""

    def __init__(self) -> None:
        self._statement: tuple[CodeType, int] | None = None
        self._instruction = 0
        self._before: dict[int, Any] = {}  # by the id of the component

    def assign(self, place: Any, value: Any) -> None:
        frame = inspect.currentframe()
        while frame and frame.f_globals.get("__name__", "").startswith(("workbench.engine.", "workbench.rules.")):
            frame = frame.f_back
        assert frame is not None
        line = _unpacking_at(frame.f_code, frame.f_lineno)
        statement = (frame.f_code, line) if line else None
        if statement != self._statement or frame.f_lasti <= self._instruction or not statement:
            self._before = {}
        self._statement, self._instruction = statement, frame.f_lasti
        contents = self._before[id(value)] if id(value) in self._before else taken(place, value)
        if statement:
            self._before.setdefault(id(place), taken(place, place))
        replace(place, contents)


@functools.lru_cache(maxsize=4096)
def _unpacking_at(code: CodeType, line: int) -> int:
    """The first line of the assignment to several targets that `line` is part of, or 0."""
    try:
        nodes = ast.walk(definition_of(code))
    except NoSource:
        return line
    for node in nodes:
        is_unpacking = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple | ast.List)
        if is_unpacking and isinstance(node, ast.Assign) and node.lineno <= line <= (node.end_lineno or line):
            return node.lineno
    return 0
