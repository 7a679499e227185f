"""Everything that a rules class can reach: its records, helpers and constants.

That gives a fingerprint which any edit to the rules changes, and a quick way to notice a re-run cell.
"""

from __future__ import annotations

import ast
import contextlib
import copy
import dis
import functools
import hashlib
import inspect
import sys
import sysconfig
import threading
import types
import typing
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

from workbench.engine.kinds import annotations_of
from workbench.engine.sources import NoSource, definition_of, nested_codes, place_of
from workbench.errors import RulesError
from workbench.rules.fields import Declaration
from workbench.rules.parameters import Parameter
from workbench.rules.records import Record

_LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")})
_UNREPEATABLE = ("random", "_random", "secrets", "time", "datetime", "uuid", "numpy.random")
_OUTSIDE_PLAY = ("Params", "write_position", "read_position", "loaded")
_NOT_RULES = ("picture", "title", "waivers", "_scope", "_abc_impl")
_PLAIN = (int, float, str, bytes, type(None), range)
_MISSING = object()
_GLOBALS = threading.RLock()  # held while any rules read their globals, since older rules may have borrowed them


class Reach:
    def __init__(self, rules: type) -> None:
        self.records: list[type[Record]] = []
        self.functions: list[types.FunctionType] = []  # the author's own, that run during play
        self._rules = rules
        self._seen: dict[int, object] = {}
        self._digest = hashlib.sha256()
        self._bindings: list[tuple[Mapping[str, Any], str, object]] = []
        self._data: list[tuple[Mapping[str, Any], str, object, object]] = []
        with _GLOBALS:
            self._playing = True
            self._visit(rules)
            self._playing = False
            for base in rules.__mro__:
                for name in _OUTSIDE_PLAY:
                    self._follow(vars(base), name)
        self._globals = {
            (id(space), name): (space, name, value)
            for space, name, value in self._bindings
            if isinstance(space, dict) and "__name__" in space
        }
        self.fingerprint = self._digest.hexdigest()[:16]

    def is_current(self) -> bool:
        """False once something that the rules use has been defined again or changed."""
        with _GLOBALS:
            return all(space.get(name) is value for space, name, value in self._bindings) and not self.changed_data()

    def is_superseded(self) -> bool:
        """Whether the rules' own cell has been run again, making another class of the same name."""
        with _GLOBALS:
            home = getattr(sys.modules.get(self._rules.__module__), "__dict__", {})
            return home.get(self._rules.__qualname__, self._rules) is not self._rules

    def global_value(self, space: dict[str, Any], name: str) -> object:
        """What a global was when the rules were loaded. Raises KeyError."""
        known = self._globals.get((id(space), name))
        return known[2] if known else space[name]

    @contextlib.contextmanager
    def as_loaded(self) -> Iterator[None]:
        """Lends the rules their own globals again, so that a match or a run outlives the re-running of a cell."""
        with _GLOBALS:
            lent = [
                (space, name, value) for space, name, value in self._globals.values() if space.get(name) is not value
            ]
            newer = [space.get(name, _MISSING) for space, name, _ in lent]
            try:
                for space, name, value in lent:
                    space[name] = value
                yield
            finally:
                for (space, name, value), displaced in zip(lent, newer, strict=True):
                    if displaced is not _MISSING and space.get(name, value) is value:
                        space[name] = displaced

    def changed_data(self) -> list[str]:
        """The names of the constants that are no longer what they were."""
        return [
            name
            for space, name, value, was in self._data
            if space.get(name) is not value or (was is not value and was != value)
        ]

    def _note(self, *facts: object) -> None:
        self._digest.update(repr(facts).encode(errors="surrogatepass"))

    def _follow(self, space: Mapping[str, Any], name: str) -> None:
        if (value := space.get(name, _MISSING)) is _MISSING:
            return
        self._bindings.append((space, name, value))
        if isinstance(value, (*_PLAIN, tuple, list, dict, set)):
            self._data.append((space, name, value, _snapshot(value)))
        self._note(name)
        self._visit(value)

    def _visit(self, value: Any) -> None:
        if isinstance(value, _PLAIN) and not isinstance(value, Enum):
            self._note(value)
        elif id(value) not in self._seen:
            self._seen[id(value)] = value
            if isinstance(value, type):
                self._visit_class(value)
            elif isinstance(value, types.FunctionType):
                self._visit_function(value)
            else:
                for part in self._parts(value):
                    self._visit(part)

    def _parts(self, value: Any) -> list[Any]:
        if isinstance(value, Enum):
            return [type(value), value.name, value.value]
        if isinstance(value, tuple | list):
            return [len(value), *value]
        if isinstance(value, set | frozenset):
            return sorted(value, key=repr)
        if isinstance(value, Mapping):
            return list(value.items())
        if isinstance(value, Record | Declaration):
            return [type(value), *vars(value).values()]
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, functools.cached_property | functools.partial):
            return [value.func, getattr(value, "args", None), getattr(value, "keywords", None)]
        if typing.get_origin(value):
            return [typing.get_origin(value), *typing.get_args(value)]
        if isinstance(value, types.MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, types.ModuleType):
            return []
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            return [value.tolist()]
        if hasattr(value, "__wrapped__"):
            return [value.__wrapped__]
        if isinstance(value, Parameter):
            return []  # their values are recorded beside the fingerprint
        ours = not self.is_library(type(value).__module__) or type(value).__module__.startswith("workbench.rules")
        for name in list(getattr(value, "__dict__", ())) if ours else ():
            self._follow(vars(value), name)
        return [type(value)] if ours else []

    def _visit_class(self, cls: type) -> None:
        self._note(cls.__name__)
        kit = cls.__module__.startswith("workbench.rules")
        if self.is_library(cls.__module__) and not kit:
            return
        if issubclass(cls, Record) and "_names" in vars(cls):
            self.records.append(cls)
        if issubclass(cls, Enum):
            self._visit([(member.name, member.value) for member in cls])
        members = {name: value for name, value in vars(cls).items() if not _is_generated(cls, name, value)}
        with self._muted(kit):
            for base in cls.__bases__:
                self._visit(base)
            for name, hint in annotations_of(cls).items() if hasattr(cls, "_scope") else ():
                if name != "params":
                    self._note(name)
                    self._visit(hint)
            for name in members:
                if name not in _NOT_RULES and not (name in _OUTSIDE_PLAY and issubclass(self._rules, cls)):
                    self._follow(vars(cls), name)

    def _visit_function(self, function: types.FunctionType) -> None:
        kit = (function.__module__ or "").startswith("workbench.rules")
        if self.is_library(function.__module__) and not kit:
            self._note(function.__qualname__)
            return
        with self._muted(kit):
            self._note(_meaning(function.__code__))
            if self._playing and not kit:
                self.functions.append(function)
            self._visit([function.__defaults__, function.__kwdefaults__])
            for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
                self._follow(_Closure(name, cell), name)
            for path, place in _globals_used(function.__code__):
                self._follow_path(function.__globals__, path, place if self._playing and not kit else None)

    def _follow_path(self, space: Mapping[str, Any], path: tuple[str, ...], place: str | None) -> None:
        for name in path:
            value = space.get(name)
            if place and _origin(value).startswith(tuple(f"{module}." for module in _UNREPEATABLE)):
                raise RulesError(
                    f"{place}: `{'.'.join(path)}` would make a game impossible to replay. For chance use "
                    "self.roll(6), self.random(n), self.pick(items) or self.shuffle(deck)."
                )
            if not isinstance(value, types.ModuleType):
                self._follow(space, name)
                return
            space = {name: getattr(value, name, None) for name in path} if value.__name__ == "numpy" else vars(value)

    def is_library(self, module: str | None) -> bool:
        if module is None or module == "__main__":
            return False
        if module.split(".")[0] == "workbench":
            return not module.startswith(("workbench.games", "workbench._loaded"))
        if module.split(".")[0] == self._rules.__module__.split(".")[0]:
            return False
        file = getattr(sys.modules.get(module), "__file__", None)
        return module.split(".")[0] in sys.stdlib_module_names or bool(file and file.startswith(_LIBRARIES))

    @contextlib.contextmanager
    def _muted(self, mute: bool) -> Iterator[None]:
        """The kit is searched for records, but left out of the fingerprint: a new release is not a rule change."""
        kept = self._digest, self._bindings, self._data
        if mute:
            self._digest, self._bindings, self._data = hashlib.sha256(), [], []
        yield
        self._digest, self._bindings, self._data = kept


class _Closure(Mapping[str, Any]):
    def __init__(self, name: str, cell: types.CellType) -> None:
        self._name, self._cell = name, cell

    def __getitem__(self, name: str) -> Any:
        try:
            return self._cell.cell_contents
        except ValueError:
            raise KeyError(name) from None

    def __iter__(self) -> Iterator[str]:
        yield self._name

    def __len__(self) -> int:
        return 1


def _snapshot(value: Any) -> Any:
    """A copy of the lists, dicts and sets in a constant, or the constant itself if nothing in it can change."""
    if isinstance(value, list):
        return [_snapshot(item) for item in value]
    if isinstance(value, dict):
        return {key: _snapshot(item) for key, item in value.items()}
    if isinstance(value, tuple):
        items = tuple(map(_snapshot, value))
        return value if all(new is old for new, old in zip(items, value, strict=True)) else items
    return copy.copy(value) if isinstance(value, set) else value


def _origin(value: object) -> str:
    if isinstance(value, types.ModuleType):
        return value.__name__ + "."
    owner = getattr(value, "__self__", None)
    module = owner.__name__ if isinstance(owner, types.ModuleType) else owner is not None and type(owner).__module__
    defined = value if inspect.isclass(value) or inspect.isfunction(value) else type(value)
    return f"{module or defined.__module__}."


def _is_generated(cls: type, name: str, value: object) -> bool:
    """What Python, enum and dataclasses add to a class differs between versions, and is not the author's."""
    code = getattr(inspect.unwrap(value), "__code__", None) if inspect.isfunction(value) else None
    if code is not None:
        return bool(code.co_filename == "<string>" and name.startswith("__")) or name == "__replace__"
    return name.startswith("__") or (issubclass(cls, Enum) and not isinstance(value, property))


@functools.lru_cache(maxsize=4096)
def _globals_used(code: types.CodeType) -> list[tuple[tuple[str, ...], str]]:
    """Each global that is read, with the attributes that follow it, and where."""
    found: dict[tuple[str, ...], str] = {}
    for part in nested_codes(code):
        path: tuple[str, ...] = ()
        for step in dis.get_instructions(part):
            if path and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                path += (step.argval,)
            elif step.opname != "EXTENDED_ARG":
                place = place_of(code.co_filename, (step.positions and step.positions.lineno) or code.co_firstlineno)
                if path:
                    found.setdefault(path, place)
                path = (step.argval,) if step.opname == "LOAD_GLOBAL" else ()
    return sorted(found.items())


def _meaning(code: types.CodeType) -> object:
    """A function's text without comments or layout; failing that, its bytecode."""
    try:
        return ast.unparse(definition_of(code))
    except NoSource:
        return [
            (part.co_code, part.co_names, [constant for constant in part.co_consts if not inspect.iscode(constant)])
            for part in nested_codes(code)
        ]
