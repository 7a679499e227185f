"""What a Python value is made of, and whether it is the author's: the ground that reach and fingerprints share."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import site
import sys
import sysconfig
import types
import typing
from collections import defaultdict, deque
from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from enum import Enum
from typing import Any

from workbench.engine.sources import instructions_of, nested_codes

PLAIN = (int, float, complex, str, bytes, type(None), type(...), range)
MISSING: Any = object()
_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
    *site.getsitepackages(),
    site.getusersitepackages(),
    os.path.dirname(os.__file__),
)
_LAID_DOWN_BY_PYTHON = ("__annotate__", "__annotate_func__", "__replace__")


def is_library(module: str | None, home: str = "") -> bool:
    """`home` is the rules' own module, whose package is the author's even if it is installed."""
    if module is None or module == "__main__":
        return False
    package = module.split(".")[0]
    if package == "workbench":
        return not module.startswith(("workbench.games", "workbench._loaded"))
    if package == home.split(".")[0]:
        return False
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return file.startswith(_LIBRARIES) or (package in sys.stdlib_module_names and not file.endswith(".py"))


def module_of(thing: type | types.FunctionType) -> str | None:
    """Where it was written. A decorator's wrapper takes the `__module__` of what it wraps."""
    return thing.__globals__.get("__name__") if isinstance(thing, types.FunctionType) else thing.__module__


def is_plain(value: object) -> bool:
    return isinstance(value, PLAIN) and not isinstance(value, Enum)


def members_of(cls: type) -> dict[str, Any]:
    """Without what Python, enum and dataclasses add to a class, which differs between versions."""
    return {name: value for name, value in vars(cls).items() if not _is_generated(cls, name, value)}


def _is_generated(cls: type, name: str, value: object) -> bool:
    if issubclass(cls, Enum) and (name in cls.__members__ or name in ("_member_map_", "_value2member_map_")):
        return True
    if not (name.startswith("__") or (name.endswith("_") and issubclass(cls, Enum))):
        return False
    function = inspect.unwrap(getattr(value, "__func__", value))  # type: ignore[arg-type]
    if name in _LAID_DOWN_BY_PYTHON or not inspect.isfunction(function):
        return name != "__match_args__"
    made = function.__code__.co_qualname.startswith("__create_fn__") or (issubclass(cls, tuple) and name == "__new__")
    return made or is_library(module_of(function), cls.__module__)


def attributes_of(value: object) -> dict[str, Any]:
    """An object's own attributes, without the answers that it has cached."""
    found = {}
    for base in type(value).__mro__:
        for name, member in vars(base).items() if "__slots__" in vars(base) else ():
            if isinstance(member, types.MemberDescriptorType) and hasattr(value, name):
                found[name] = getattr(value, name)
    for name, attribute in getattr(value, "__dict__", {}).items():
        if isinstance(value, Enum) and name.startswith("_") and name.endswith("_"):
            continue
        if not isinstance(getattr(type(value), name, None), functools.cached_property):
            found[name] = attribute
    return found


def contents_of(value: Any) -> list[Any]:
    """What one of Python's own containers or wrappers holds."""
    if isinstance(value, Enum):
        return [value.name, value.value]
    if isinstance(value, Mapping):
        return [*value.items(), *([value.default_factory] if isinstance(value, defaultdict) else [])]
    if isinstance(value, tuple | list | deque | set | frozenset | bytearray | KeysView | ValuesView | ItemsView):
        return list(value)
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, functools.cached_property | functools.partial | functools.partialmethod):
        return [value.func, getattr(value, "args", None), getattr(value, "keywords", None)]
    if isinstance(value, types.MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, types.BuiltinMethodType):
        return [value.__name__, value.__self__]
    if isinstance(value, types.FunctionType):
        return [getattr(value, "__wrapped__", None), getattr(value, "registry", None)]
    if origin := typing.get_origin(value):
        origin = typing.cast(Any, typing.Union if origin is types.UnionType else origin)
        return [origin.__name__ if origin.__module__ == "typing" else origin, *typing.get_args(value)]
    if type(value).__name__ == "TypeAliasType":
        return [value.__value__]
    if type(value).__module__ in ("numpy", "array") and hasattr(value, "tolist"):
        return [value.tolist()]
    if type(value).__module__.startswith("polars.") and hasattr(value, "to_dicts"):
        return [value.to_dicts()]
    if type(value).__module__ == "operator":
        return list(value.__reduce__())
    return [value.__wrapped__] if hasattr(value, "__wrapped__") else []


def closure_of(function: types.FunctionType) -> dict[str, Any]:
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # not yet given a value
            found[name] = cell.cell_contents
    return found


@functools.lru_cache(maxsize=4096)
def globals_used(code: types.CodeType) -> list[tuple[tuple[str, ...], list[int]]]:
    """Each global that is read, with the attributes that follow it, and on which lines."""
    found: dict[tuple[str, ...], list[int]] = {}
    for part in nested_codes(code):
        path: tuple[str, ...] = ()
        for step in instructions_of(part):
            if path and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                path += (step.argval,)
            elif step.opname != "EXTENDED_ARG":
                if path:
                    line = (step.positions and step.positions.lineno) or code.co_firstlineno
                    found.setdefault(path, []).append(line)
                path = (step.argval,) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") else ()
    return sorted(found.items())


def modules_imported(function: types.FunctionType, home: str) -> Iterator[types.ModuleType]:
    """The author's own modules that a function imports as it runs."""
    for name, level, wanted in _imports(function.__code__):
        if level or not is_library(name, home):
            with contextlib.suppress(Exception):  # play will say what is wrong, at that line
                module = __import__(name, function.__globals__, None, wanted or ("__name__",), level)
                if not is_library(module.__name__, home):
                    yield module


@functools.lru_cache(maxsize=4096)
def _imports(code: types.CodeType) -> list[tuple[str, int, tuple[str, ...] | None]]:
    found = []
    for part in nested_codes(code):
        steps = [step for step in instructions_of(part) if step.opname != "EXTENDED_ARG"]
        for level, wanted, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname == "IMPORT_NAME":
                found.append((step.argval, level.argval, wanted.argval))
    return found
