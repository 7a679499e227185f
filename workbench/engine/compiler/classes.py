"""The Python class behind each kind: its methods, its instances, and what of it cannot be compiled."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import types
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from enum import Flag
from typing import Any

from workbench.engine.compiler.constants import stands_for
from workbench.engine.compiler.conversions import split
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.hashing import DEFAULT_DICTS
from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.prelude import lists, queues, tables
from workbench.engine.compiler.values import (
    Closure,
    Lazy,
    Lookup,
    Missing,
    RefKind,
    StaticKind,
    Unsupported,
    Value,
    boolean,
    flavour_of,
    kinds_in,
    members_of,
)
from workbench.engine.kinds import BOOL, FLOAT, INT, NONE, TEXT, EnumKind, Kind, RecordKind, TableKind, UnionKind
from workbench.rules.records import Record

# For each flavour of collection: one that Python made, and the class of the prelude that has its methods.
_COLLECTIONS: dict[str | None, tuple[Any, type]] = {
    "tuple": ((), lists.Sequence),
    "list": ([], lists.List),
    "range": (range(0), lists.Range),
    "frozenset": (frozenset(), tables.FrozenSet),
    "set": (set(), tables.Set),
    "dict": ({}, tables.Dict),
    "Counter": (Counter(), tables.Counter),
    **{name: (defaultdict(factory), tables.default_dict(factory)) for factory, name in DEFAULT_DICTS.items()},
    "deque": (deque(), queues.Deque),
    "keys": ({}.keys(), tables.Keys),
    "values": ({}.values(), tables.Values),
    "items": ({}.items(), tables.Items),
}
_SCALARS: dict[Kind, Any] = {INT: 1, BOOL: True, FLOAT: 1.0, TEXT: "%s", NONE: None}
_STAND_FOR: dict[type, type] = {Lazy: types.GeneratorType, Closure: types.FunctionType, Lookup: dict}
_HARMLESS = {"__str__", "__repr__", "__format__", "__init__", "__new__", "__init_subclass__", "__annotate_func__"}
_CONVERSIONS = ("__int__", "__getattr__", "__getitem__", "__call__")
CHANGING_A_CONSTANT = "a constant or a parameter cannot change during play. Work on a copy: `.copy()`"


def class_of(kind: Kind) -> type | None:
    """The class whose methods a record, enum or component has."""
    return kind.shape.cls if isinstance(kind, RefKind) else getattr(kind, "cls", None)


def _example(kind: Kind) -> Any:
    if flavour := flavour_of(kind):
        return _COLLECTIONS[flavour][0]
    return next(iter(kind.cls)) if isinstance(kind, EnumKind) else _SCALARS.get(kind, object())


def python_class(kind: Kind) -> type:
    if isinstance(kind, StaticKind):
        return _STAND_FOR.get(type(kind.thing), type(kind.thing))
    return class_of(kind) or type(_example(kind))


def written_method(kind: Kind, name: str) -> types.FunctionType | None:
    """A method that someone wrote in Python, as opposed to one built in or generated."""
    method = inspect.getattr_static(cls, name, None) if (cls := class_of(kind)) else None
    if getattr(method, "__module__", None) == "enum" or method is Record.__hash__:
        return None
    if isinstance(method, staticmethod | classmethod | functools.partialmethod) and name not in _HARMLESS:
        raise Unsupported(f"{kind}.{name} is compiled only as a plain method. Take the decorator off")
    return method if inspect.isfunction(method) and method.__code__.co_filename != "<string>" else None


def method_of(kind: Kind, name: str) -> types.FunctionType | None:
    """A written method, or the prelude's version of a built-in one."""
    if not (flavour := flavour_of(kind)):
        return written_method(kind, name)
    method = inspect.getattr_static(_COLLECTIONS[flavour][1], name, None)
    if isinstance(kind, TableKind) and getattr(method, "changes", False):
        raise Missing(CHANGING_A_CONSTANT)
    return method if inspect.isfunction(method) else None


def refusal(message: str, operation: Callable[..., object], *values: Value) -> Unsupported:
    """For what has no translation. Python is asked, with examples of these kinds, whether it would raise too."""
    kinds = [value.kind for value in values]
    if any(isinstance(kind, StaticKind) or any(written_method(kind, name) for name in _CONVERSIONS) for kind in kinds):
        return Unsupported(message)
    try:
        operation(*map(_example, kinds))
    except (TypeError, AttributeError):
        return Missing(message)
    except (ValueError, LookupError):
        pass
    return Unsupported(message)


def vet(kind: Kind) -> None:
    """Refuses the classes whose instances do not behave as their words suggest."""
    for part in kinds_in(kind):
        for name in ("__getattribute__", "__index__", "__float__"):
            if written_method(part, name):
                raise Unsupported(f"{part} has its own {name}. Use a property with a plain name")
        if isinstance(part, EnumKind):
            _vet_enum(part)
        elif isinstance(part, RecordKind):
            fields = dataclasses.fields(part.cls)  # type: ignore[arg-type]
            if not all(field.compare and field.init and not callable(field.default_factory) for field in fields):
                raise Unsupported(f"the options of dataclasses.field in {part} are not compiled. Give plain defaults")


def _vet_enum(kind: EnumKind) -> None:
    cls = kind.cls
    if issubclass(cls, Flag):
        raise Unsupported(f"{kind} is a Flag, which is not compiled. Use an IntEnum of 1, 2, 4..., joined with |")
    if issubclass(cls, float | tuple) or any(isinstance(member, int) and member != member.value for member in cls):
        raise Unsupported(f"{kind} is not compiled. Make it a plain Enum, and work with `.value`")
    if issubclass(cls, int | str):
        for name in {name for base in cls.__mro__ for name in vars(base) if name.startswith("__")} - _HARMLESS:
            if written_method(kind, name):
                raise Unsupported(f"{kind} has its own {name}. Make that a method with a plain name, and call it")


def is_instance(code: Emitter, value: Value, classes: tuple[type, ...]) -> Word:
    if isinstance(value.kind, UnionKind):
        tags = [kind.tag for kind in value.kind.members if _is_subclass(code, kind, classes)]
        return (
            1 if len(tags) == len(value.kind.members) else code.any_of(code.compare("eq", value.word, t) for t in tags)
        )
    return split(code, value, lambda option: boolean(int(_is_subclass(code, option.kind, classes)))).word


def check_type_is_known(code: Emitter, kind: Kind) -> None:
    """Refuses a number that may stand for another type, as a 1.0 for a 1."""
    for meant in members_of(stands_for(code, kind)):
        _is_subclass(code, kind, (python_class(meant),))


def _is_subclass(code: Emitter, kind: Kind, classes: tuple[type, ...]) -> bool:
    answer = issubclass(python_class(kind), classes)
    for meant in () if code.scope.is_kit else members_of(stands_for(code, kind)):
        if issubclass(python_class(meant), classes) != answer:
            raise Unsupported(
                f"this {kind} may be a {meant} that was put in a field declared {kind}. "
                f"Write {kind}(...) where such a record is made, or compare values and not types"
            )
    return answer
