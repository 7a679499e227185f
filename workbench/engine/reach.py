"""Everything that a rules class can reach (its records, helpers and constants), and whether any of it has changed."""

from __future__ import annotations

import contextlib
import functools
import inspect
import operator
import sys
import threading
import types
from collections import deque
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

from workbench.engine import parts
from workbench.engine.kinds import annotations_of
from workbench.engine.params import declarations_of, params_class
from workbench.engine.parts import MISSING
from workbench.engine.snapshots import Snapshot
from workbench.engine.sources import nested_codes
from workbench.rules.base import Rules
from workbench.rules.parameters import Parameter
from workbench.rules.records import Record

_UNREPEATABLE = ("random", "_random", "secrets", "time", "datetime", "uuid", "numpy.random")
_OUTSIDE_PLAY = ("Params", "write_position", "read_position", "loaded")
_NOT_RULES = ("picture", "waivers", "_scope", "_abc_impl")
_GLOBALS = threading.RLock()  # held while any rules read their globals, since older rules may have borrowed them


class Reach:
    def __init__(self, rules: type[Rules]) -> None:
        self.records: list[type[Record]] = []
        self.functions: list[types.FunctionType] = []  # the author's own, that run during play
        self.definitions: list[type | types.FunctionType] = []  # all of the author's own
        self.unrepeatable: list[tuple[tuple[str, int], str]] = []  # each use of outside chance or time, and its line
        self._rules = rules
        self._seen: dict[int, object] = {}
        self._globals: dict[tuple[int, str], tuple[dict[str, Any], str, object]] = {}
        self._absent: dict[tuple[int, str], tuple[dict[str, Any], str]] = {}
        self._caches: list[Any] = []  # functions and objects that keep their answers
        self._data, self._code = Snapshot(), Snapshot()
        self._waiting: deque[tuple[str, object]] = deque([("", rules)])
        with _GLOBALS:
            self._explore(playing=True)
            self._waiting += ((name, vars(base).get(name)) for base in rules.__mro__ for name in _OUTSIDE_PLAY)
            self._waiting.append(("Params", params := params_class(rules)))
            self._waiting += ((name, declared.type) for name, declared in declarations_of(params).items())
            self._explore(playing=False)
            self.forget_answers()
        self._spaces, self._names, self._values = ([each[part] for each in self._globals.values()] for part in range(3))
        self._constants = [entry for entry in self._globals.values() if _is_data(entry[2])]

    def is_current(self) -> bool:
        """False once something that the rules use has changed.

        Rules that a newer class has replaced keep the globals that they had, so that the two can be compared.
        """
        with _GLOBALS:
            defined = any(name in space for space, name in self._absent.values())
            if defined or self._data.changed() or self._code.changed():
                return False
            return not self._is_rebound() or self.is_superseded()

    def is_superseded(self) -> bool:
        """Whether the rules' own cell has been run again, making another class of the same name."""
        with _GLOBALS:
            home = getattr(sys.modules.get(self._rules.__module__), "__dict__", {})
            return home.get(self._rules.__qualname__, self._rules) is not self._rules

    def is_library(self, module: str | None) -> bool:
        return parts.is_library(module, self._rules.__module__)

    def global_value(self, space: dict[str, Any], name: str) -> object:
        """What a global was when the rules were loaded. Raises KeyError."""
        known = self._globals.get((id(space), name))
        return known[2] if known else space[name]

    @contextlib.contextmanager
    def as_loaded(self) -> Iterator[None]:
        """Lends the rules their own globals again, so that a match or a run outlives the re-running of a cell."""
        with _GLOBALS:
            lent = [
                (space, name, value, space.get(name, MISSING))
                for space, name, value in (self._globals.values() if self._is_rebound() else ())
                if space.get(name) is not value
            ]
            try:
                for space, name, value, _ in lent:
                    space[name] = value
                if lent:
                    self.forget_answers()
                yield
            finally:
                for space, name, value, newer in lent:
                    if newer is not MISSING and space.get(name, value) is value:
                        space[name] = newer
                if lent:
                    self.forget_answers()

    def changed_data(self) -> list[str]:
        """The names of the constants that are no longer what they were."""
        rebound = [name for space, name, value in self._constants if space.get(name) is not value]
        return rebound + self._data.changed()

    def forget_answers(self) -> None:
        """A cached answer may rest on a constant or a helper that has changed since."""
        with _GLOBALS:
            for cache in self._caches:
                if hasattr(cache, "cache_clear"):
                    cache.cache_clear()
                else:
                    for name in vars(cache).keys() - parts.attributes_of(cache).keys():
                        if isinstance(getattr(type(cache), name, None), functools.cached_property):
                            del vars(cache)[name]

    def _is_rebound(self) -> bool:
        return any(map(operator.is_not, map(dict.get, self._spaces, self._names), self._values))  # type: ignore[arg-type]

    def _explore(self, playing: bool) -> None:
        while self._waiting:
            name, value = self._waiting.popleft()
            if type(value) not in parts.PLAIN and id(value) not in self._seen:
                self._seen[id(value)] = value
                if isinstance(value, type):
                    self._visit_class(value)
                elif isinstance(value, types.FunctionType):
                    self._visit_function(value, playing)
                elif isinstance(value, types.ModuleType):
                    self._visit_module(value, [name for name in vars(value) if not name.startswith("__")])
                elif not isinstance(value, Parameter):
                    self._visit_object(name, value)

    def _visit_object(self, name: str, value: Any) -> None:
        contents = parts.contents_of(value)
        self._data.keep_contents(name, value)
        if hasattr(type(value), "cache_clear") and not self.is_library(value.__module__):
            self._caches.append(value)
        cls: Any = type(value)
        if self._is_searched(cls.__module__) or cls is types.SimpleNamespace:
            attributes = parts.attributes_of(value)
            contents += [cls, *attributes.values()]
            if not isinstance(value, Record | Enum) and not _is_kit(cls.__module__):
                for key, attribute in attributes.items():
                    (self._data if _is_data(attribute) else self._code).keep_attribute(f"{name}.{key}", value, key)
            if _has_cached_properties(cls) and not _is_kit(cls.__module__):
                self._caches.append(value)
        self._waiting += ((name, part) for part in contents)

    def _visit_class(self, cls: type) -> None:
        if not self._is_searched(cls.__module__):
            return
        if issubclass(cls, Record) and "_names" in vars(cls):
            self.records.append(cls)
        members = {name: value for name, value in parts.members_of(cls).items() if name not in _NOT_RULES}
        if not _is_kit(cls.__module__):
            self.definitions.append(cls)
            self._code.keep_names(cls)
            for name, value in members.items():
                if not (issubclass(cls, Enum) and name.endswith("_")):
                    is_data = _is_data(value) and not (name.startswith("_") and issubclass(cls, Record | tuple))
                    (self._data if is_data else self._code).keep_entry(name, vars(cls), name)
        hints = annotations_of(cls) if hasattr(cls, "_scope") else {}
        self._waiting += (("", base) for base in cls.__bases__)
        self._waiting += ((name, hint) for name, hint in hints.items() if name != "params")
        self._waiting += cls.__members__.items() if issubclass(cls, Enum) else ()
        self._waiting += ((name, it.default_factory) for name, it in vars(cls).get("__dataclass_fields__", {}).items())
        later = _OUTSIDE_PLAY if cls in self._rules.__mro__ else ()
        kept = (types.FunctionType, type, property, staticmethod, classmethod) if _is_kit(cls.__module__) else object
        self._waiting += ((name, it) for name, it in members.items() if name not in later and isinstance(it, kept))

    def _visit_function(self, function: types.FunctionType, playing: bool) -> None:
        module, code = parts.module_of(function), function.__code__
        self._waiting += ((function.__name__, part) for part in parts.contents_of(function))
        if not self._is_searched(module):
            return
        closure, own = parts.closure_of(function), not _is_kit(module)
        self._waiting += [*closure.items(), (function.__name__, (function.__defaults__, function.__kwdefaults__))]
        if own:
            self.definitions.append(function)
            self.functions += [function] * playing
            self._code.keep_contents(function.__name__, vars(function))
            self._waiting += vars(function).items()
            for name in ("__code__", "__defaults__", "__kwdefaults__"):
                self._code.keep_attribute(function.__name__, function, name)
            for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
                (self._data if _is_data(closure.get(name)) else self._code).keep_attribute(name, cell, "cell_contents")
            for imported in parts.modules_imported(function, self._rules.__module__):
                self._globals[id(sys.modules), imported.__name__] = sys.modules, imported.__name__, imported
                named = {name for part in nested_codes(code) for name in part.co_names}
                self._visit_module(imported, sorted(named & vars(imported).keys()))
        for path, lines in parts.globals_used(code):
            if own:
                self._follow_path(function.__globals__, path, [(code.co_filename, line) for line in lines] * playing)
            elif isinstance(value := function.__globals__.get(path[0]), type | types.FunctionType):
                self._waiting.append((path[0], value))  # the kit is only searched for its records

    def _visit_module(self, module: types.ModuleType, names: list[str]) -> None:
        for name in () if self.is_library(module.__name__) else names:
            self._follow(vars(module), name)

    def _follow(self, space: dict[str, Any], name: str) -> None:
        if name in space:
            self._globals[id(space), name] = space, name, space[name]
            self._waiting.append((name, space[name]))
        else:  # a built-in, or a helper that is still to be written
            self._absent[id(space), name] = space, name

    def _follow_path(self, space: dict[str, Any], path: tuple[str, ...], places: list[tuple[str, int]]) -> None:
        for depth, name in enumerate(path, 1):
            value = space.get(name)
            if places and _origin(value).startswith(tuple(f"{module}." for module in _UNREPEATABLE)):
                self.unrepeatable += ((place, ".".join(path)) for place in places)
                return
            if not isinstance(value, types.ModuleType) or depth == len(path):
                self._follow(space, name)
                return
            self._globals[id(space), name] = space, name, value
            space = {name: getattr(value, name, None) for name in path} if value.__name__ == "numpy" else vars(value)

    def _is_searched(self, module: str | None) -> bool:
        return _is_kit(module) or not self.is_library(module)


def _is_kit(module: str | None) -> bool:
    return (module or "").startswith("workbench.rules")


def _is_data(value: object) -> bool:
    return isinstance(value, (*parts.PLAIN, tuple, Mapping, list, set))


@functools.lru_cache(maxsize=256)
def _has_cached_properties(cls: type) -> bool:
    return any(isinstance(member, functools.cached_property) for base in cls.__mro__ for member in vars(base).values())


def _origin(value: object) -> str:
    if isinstance(value, types.ModuleType):
        return value.__name__ + "."
    owner = getattr(value, "__self__", None)
    module = owner.__name__ if isinstance(owner, types.ModuleType) else owner is not None and type(owner).__module__
    defined = value if inspect.isclass(value) or inspect.isfunction(value) else type(value)
    return f"{module or defined.__module__}."
