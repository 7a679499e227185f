"""Reading and writing attributes: fields, parameters, properties and methods."""

from __future__ import annotations

import functools
import inspect
import types
from enum import Enum
from typing import Any

from workbench.engine import header
from workbench.engine.compiler import abi, prelude
from workbench.engine.compiler.emitter import READ_ONLY
from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.operators import class_of
from workbench.engine.compiler.sequences import Sequences
from workbench.engine.compiler.values import (
    NOTHING,
    PARAMS,
    RANGE,
    Bound,
    Missing,
    RefKind,
    StaticKind,
    Super,
    Unsupported,
    Value,
    flavour_of,
    integer,
    is_number,
    static,
)
from workbench.engine.kinds import FLOAT, EnumKind, Kind, RecordKind, TableKind, annotations_of, kind_of
from workbench.engine.layout import Field, Shape
from workbench.errors import RulesError
from workbench.rules.base import Rules
from workbench.rules.components import scope_of

_ABSENT: Any = object()


class Attributes(Sequences):
    def attribute(self, owner: Value, name: str) -> Value:
        kind = owner.kind
        if self.is_split(owner):
            return self.split(owner, lambda member: self.attribute(member, name))
        if isinstance(kind, RefKind) and name in kind.shape.fields:
            if (fixed := dict(kind.shape.constants).get(name)) is not None:
                return integer(fixed)
            entry = kind.shape.fields[name]
            return self.at(entry.content, self.op("add", owner.word, entry.offset), _region(kind.shape, entry))
        if isinstance(kind, RefKind) and name == "params" and issubclass(kind.shape.cls, Rules):
            return Value(PARAMS)
        if isinstance(kind, RecordKind) and name in kind.named:
            return owner.parts()[list(kind.named).index(name)]
        if isinstance(kind, EnumKind) and name in ("name", "value"):
            return self._enum_attribute(owner, kind, name)
        if kind == PARAMS:
            return self._parameter(owner, name)
        if isinstance(kind, StaticKind):
            return self._static_attribute(owner, name)
        return self._method(owner, name)

    def at(self, content: Kind | Shape, offset: Word, region: str) -> Value:
        """The value or component that lies at an offset in the state."""
        return Value(RefKind(content), (offset,)) if isinstance(content, Shape) else self.read(content, offset, region)

    def put_at(self, content: Kind | Shape, offset: Word, region: str, value: Value) -> Value:
        if isinstance(content, Shape):
            raise Unsupported(f"a {content} cannot be replaced. Change what it holds (a struct has copy_from)")
        self.write(offset, self.coerce(value, content).words, region)
        return NOTHING

    def set_attribute(self, owner: Value, name: str, value: Value) -> Value:
        if self.is_split(owner):
            return self.split(owner, lambda member: self.set_attribute(member, name, value))
        if isinstance(owner.kind, RefKind):
            shape = owner.kind.shape
            if (entry := shape.fields.get(name)) and not entry.read_only:
                return self.put_at(
                    entry.content, self.op("add", owner.word, entry.offset), _region(shape, entry), value
                )
            described = inspect.getattr_static(shape.cls, name, None)
            if isinstance(described, property) and described.fset:
                self.call(static(described.fset), [owner, value], {})
                return NOTHING
        raise Missing(f"`{name}` of a {owner.kind} cannot be assigned. Only declared fields can")

    def has_attribute(self, owner: Value, name: str) -> bool:
        kind = owner.kind
        fields = kind.shape.fields if isinstance(kind, RefKind) else kind.named if isinstance(kind, RecordKind) else ()
        if isinstance(kind, StaticKind) or class_of(kind):
            return name in fields or hasattr(class_of(kind) or owner.thing, name)
        raise Unsupported(f"hasattr is not compiled for a {kind}. Use isinstance")

    def _method(self, owner: Value, name: str) -> Value:
        kind, cls = owner.kind, class_of(owner.kind)
        if kind == RANGE and name in ("start", "stop", "step"):
            return integer(owner.words[("start", "stop", "step").index(name)])
        if is_number(kind) and kind != FLOAT and name in ("bit_count", "bit_length"):
            return static(Bound(getattr(int, name), owner))
        flavour = flavour_of(kind)
        shared = "list" if flavour == "tuple" and name in ("count", "index") else flavour
        if flavour and (function := getattr(prelude, f"{shared}_{name}", None)):
            return static(Bound(function, owner))
        if cls is not None and (member := _class_member(cls.__mro__, name)) is not _ABSENT:
            return self._bound(member, owner, cls)
        raise Missing(f"`{name}` of a {kind} does not exist, or is not compiled")

    def _bound(self, member: Any, receiver: Value, cls: type) -> Value:
        if isinstance(member, property):
            return self.call(static(member.fget), [receiver], {})
        if isinstance(member, functools.cached_property) and isinstance(receiver.kind, RecordKind):
            return self.call(static(member.func), [receiver], {})
        if isinstance(member, staticmethod):
            return static(member.__func__)
        if isinstance(member, classmethod):
            return static(Bound(member.__func__, static(cls)))
        if inspect.isfunction(member):
            return static(Bound(member, receiver))
        if hasattr(type(member), "__get__"):
            raise Unsupported("only plain methods and properties are compiled. Take the decorator off")
        return self.constant(member)

    def _static_attribute(self, owner: Value, name: str) -> Value:
        thing = owner.thing
        if isinstance(thing, Super):
            cls = class_of(thing.receiver.kind) or self.program.blueprint.params_class
            member = _class_member(cls.__mro__[cls.__mro__.index(thing.after) + 1 :], name)
            if member is not _ABSENT:
                return self._bound(member, thing.receiver, cls)
        elif (member := getattr(thing, name, _ABSENT)) is not _ABSENT:
            if isinstance(member, types.MethodType):
                return static(Bound(member.__func__, self.constant(member.__self__)))
            return self.constant(member)
        raise Missing(f"{owner.kind} has no `{name}`")

    def _enum_attribute(self, member: Value, kind: EnumKind, name: str) -> Value:
        if name == "value" and is_number(kind):
            return integer(member.word)

        def answer(known: Enum) -> Value:
            return self.constant(getattr(known, name))

        return self.dispatch(
            member.word, {word: functools.partial(answer, known) for word, known in kind.members.items()}
        )

    def _parameter(self, params: Value, name: str) -> Value:
        blueprint = self.program.blueprint
        member = _class_member(blueprint.params_class.__mro__, name)
        if member is _ABSENT:
            raise Unsupported(f"there is no parameter `{name}`")
        if name not in blueprint.parameters and not isinstance(member, functools.cached_property):
            return self._bound(member, params, blueprint.params_class)
        try:
            kind = self._parameter_kind(name, member)
        except (TypeError, RulesError) as error:
            advice = "Give it a return annotation such as `-> int` or `-> tuple[Card, ...]`"
            raise Unsupported(f"the type of self.params.{name} is not known ({error}). {advice}") from None
        return self.read(kind, self.program.input(name, kind), READ_ONLY, base=self.control(abi.PARAMS))

    def _parameter_kind(self, name: str, member: Any) -> Kind:
        blueprint = self.program.blueprint
        if isinstance(member, functools.cached_property):
            hints = annotations_of(member.func, scope_of(blueprint.rules))
            if "return" not in hints:
                raise TypeError("it has no annotation")
            return kind_of(hints["return"])
        for base in blueprint.params_class.__mro__:
            if name in (hints := annotations_of(base, scope_of(blueprint.rules))):
                return kind_of(hints[name])
        declared = blueprint.parameters[name]
        return TableKind(kind_of(declared.type)) if declared.length else kind_of(declared.type)


def _class_member(classes: tuple[type, ...], name: str) -> Any:
    return next((vars(cls)[name] for cls in classes if name in vars(cls)), _ABSENT)


def _region(shape: Shape, entry: Field) -> str:
    if issubclass(shape.cls, Rules) and entry.offset < header.SIZE:
        return f"cell {entry.offset}"
    return f"{shape}.{entry.name}"
