"""Reading and writing attributes: fields, parameters, properties and methods."""

from __future__ import annotations

import functools
import inspect
import operator
import types
from enum import Enum
from typing import Any

from workbench.engine import header
from workbench.engine.blueprint import Blueprint
from workbench.engine.compiler import abi, stored, texts
from workbench.engine.compiler.classes import class_of, method_of, refusal
from workbench.engine.compiler.constants import constant, note_stand_ins
from workbench.engine.compiler.conversions import coerce, dispatch, for_each_member
from workbench.engine.compiler.emitter import READ_ONLY, Emitter
from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.kernel_kinds import StructKind
from workbench.engine.compiler.prelude import tables
from workbench.engine.compiler.values import (
    LOCAL,
    NOTHING,
    PARAMS,
    RANGE,
    Bound,
    Lookup,
    Missing,
    RefKind,
    StaticKind,
    Super,
    Unsupported,
    Value,
    boolean,
    integer,
    is_whole,
    static,
)
from workbench.engine.kinds import (
    INT,
    TEXT,
    CollectionKind,
    EnumKind,
    Kind,
    RecordKind,
    TableKind,
    annotations_of,
    kind_of,
)
from workbench.engine.layout import Field, Shape
from workbench.errors import RulesError
from workbench.rules import replacing
from workbench.rules.base import Rules
from workbench.rules.components import scope_of

_ABSENT: Any = object()


@for_each_member
def attribute(code: Emitter, owner: Value, name: str) -> Value:
    kind = owner.kind
    if isinstance(kind, RefKind) and name in kind.shape.fields:
        if (fixed := dict(kind.shape.constants).get(name)) is not None:
            return integer(fixed)
        entry = kind.shape.fields[name]
        return read_state(code, entry.content, code.op("add", owner.word, entry.offset), _region(kind.shape, entry))
    if isinstance(kind, RefKind) and name == "params" and issubclass(kind.shape.cls, Rules):
        return Value(PARAMS)
    if isinstance(kind, StructKind):
        return code.read(*kind.field(name), owner.word)
    if isinstance(kind, RecordKind) and name in kind.named:
        return stored.field_of_record(code, owner.parts()[list(kind.named).index(name)])
    if isinstance(kind, EnumKind) and (name in ("name", "value") or all(name in vars(each) for each in kind.cls)):
        return _enum_attribute(code, owner, kind, name)
    if kind == PARAMS:
        return _parameter(code, owner, name)
    if isinstance(kind, StaticKind):
        return _static_attribute(code, owner, name)
    return _method(code, owner, name)


def read_state(code: Emitter, content: Kind | Shape, offset: Word, region: str) -> Value:
    """The value or component that lies at an offset in the state."""
    if isinstance(content, CollectionKind):
        return stored.get(code, content, offset)
    return Value(RefKind(content), (offset,)) if isinstance(content, Shape) else code.read(content, offset, region)


def write_state(code: Emitter, content: Kind | Shape, offset: Word, region: str, value: Value) -> Value:
    if isinstance(content, Shape):
        if not replacing.can_be_replaced(content.cls):
            raise Unsupported(f"a {content} cannot be replaced. Change what it holds (a struct has copy_from)")
        place = Value(RefKind(content), (offset,))
        code.call(replacing.replace, place, code.call(replacing.taken, place, value))
    elif isinstance(content, CollectionKind):
        stored.assign(code, content, offset, value)
    else:
        code.write(offset, coerce(code, value, content).words, region)
    return NOTHING


@for_each_member
def set_attribute(code: Emitter, owner: Value, name: str, value: Value) -> Value:
    if isinstance(owner.kind, StructKind):
        kind, at, region = owner.kind.field(name)
        code.write(at, coerce(code, value, kind).words, region, owner.word)
        return NOTHING
    if isinstance(owner.kind, RefKind):
        shape = owner.kind.shape
        if (entry := shape.fields.get(name)) and not entry.read_only:
            offset = code.op("add", owner.word, entry.offset)
            return write_state(code, entry.content, offset, _region(shape, entry), value)
        described = inspect.getattr_static(shape.cls, name, None)
        if isinstance(described, property) and described.fset:
            code.call(described.fset, owner, value)
            return NOTHING
    problem = Unsupported if isinstance(owner.kind, StaticKind | EnumKind) else Missing
    raise problem(f"`{name}` of a {owner.kind} cannot be assigned. Only declared fields can")


@for_each_member
def has_attribute(code: Emitter, owner: Value, name: str) -> Value:
    kind, cls = owner.kind, class_of(owner.kind)
    if isinstance(kind, StaticKind) and not isinstance(owner.thing, LOCAL):
        return boolean(int(hasattr(owner.thing, name)))
    if cls is None or not isinstance(kind, RefKind | RecordKind) or hasattr(cls, "__getattr__"):
        raise Unsupported(f"hasattr is not compiled for a {kind}. Use isinstance")
    if isinstance(inspect.getattr_static(cls, name, None), property):
        attribute(code, owner, name)  # Python runs it to find out
    fields = kind.shape.fields if isinstance(kind, RefKind) else kind.named
    return boolean(int(name in fields or hasattr(cls, name) or (name == "params" and issubclass(cls, Rules))))


def _method(code: Emitter, owner: Value, name: str) -> Value:
    kind, cls = owner.kind, class_of(owner.kind)
    if kind == RANGE and name in ("start", "stop", "step"):
        return integer(owner.words[("start", "stop", "step").index(name)])
    if owner.flavour and not name.startswith("_") and (function := method_of(kind, name)):
        return static(Bound(function, owner))
    if kind == TEXT and getattr(str, name, None) in (*texts.METHODS, *texts.SPLITTERS, str.join):
        return static(Bound(getattr(str, name), owner))
    member = _class_member((cls or (int if is_whole(kind) else object)).__mro__, name)
    if member is int.bit_count or member is int.bit_length:
        return static(Bound(member, owner))
    if cls is not None and member is not _ABSENT:
        return _bound(code, member, owner, cls)
    message = f"`{name}` of a {kind} does not exist, or is not compiled"
    if cls and not isinstance(kind, EnumKind) and not hasattr(cls, "__getattr__"):
        raise Missing(message)
    raise refusal(message, operator.attrgetter(name), owner)


def _bound(code: Emitter, member: Any, receiver: Value, cls: type) -> Value:
    if isinstance(member, property):
        return code.call(member.fget, receiver)
    if isinstance(member, functools.cached_property) and isinstance(receiver.kind, RecordKind):
        return code.call(member.func, receiver)
    if isinstance(member, staticmethod):
        return static(member.__func__)
    if isinstance(member, classmethod):
        return static(Bound(member.__func__, static(cls)))
    if inspect.isfunction(member):
        return static(Bound(member, receiver))
    if hasattr(type(member), "__get__"):
        raise Unsupported("only plain methods and properties are compiled. Take the decorator off")
    return constant(code, member)


def _static_attribute(code: Emitter, owner: Value, name: str) -> Value:
    thing = owner.thing
    if isinstance(thing, Super):
        cls = class_of(thing.receiver.kind) or thing.receiver.thing or code.program.blueprint.params_class
        member = _class_member(cls.__mro__[cls.__mro__.index(thing.after) + 1 :], name)
        if member is not _ABSENT:
            return _bound(code, member, thing.receiver, cls)
    elif name == "get" and (isinstance(thing, Lookup) or type(thing) is dict):
        return static(Bound(tables.get_function, owner))
    elif isinstance(thing, LOCAL):
        raise Unsupported(f"`{name}` of a generator or a function is not compiled")
    elif (member := getattr(thing, name, _ABSENT)) is not _ABSENT:
        if isinstance(member, types.MethodType):
            return static(Bound(member.__func__, constant(code, member.__self__)))
        return constant(code, member)
    raise Missing(f"{owner.kind} has no `{name}`")


def _enum_attribute(code: Emitter, member: Value, kind: EnumKind, name: str) -> Value:
    if name == "value" and is_whole(kind):
        return integer(member.word)

    def answer(known: Enum) -> Value:
        return constant(code, getattr(known, name))

    return dispatch(code, member.word, {word: functools.partial(answer, known) for word, known in kind.members.items()})


def _parameter(code: Emitter, params: Value, name: str) -> Value:
    blueprint = code.program.blueprint
    member = _class_member(blueprint.params_class.__mro__, name)
    if member is _ABSENT:
        raise Unsupported(f"there is no parameter `{name}`")
    if name not in blueprint.parameters and not isinstance(member, functools.cached_property):
        return _bound(code, member, params, blueprint.params_class)
    try:
        kind = _parameter_kind(blueprint, name, member)
    except (TypeError, RulesError) as error:
        advice = "Give it a return annotation such as `-> int` or `-> tuple[Card, ...]`"
        raise Unsupported(f"the type of self.params.{name} is not known ({error}). {advice}") from None
    note_stand_ins(code, INT, kind)
    return code.read(kind, code.program.input(name, kind), READ_ONLY, base=code.control(abi.PARAMS))


def _parameter_kind(blueprint: Blueprint, name: str, member: Any) -> Kind:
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
