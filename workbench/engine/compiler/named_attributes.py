"""`getattr` and `setattr`, whose name may be known only at run time."""

from __future__ import annotations

import ast
import functools
import inspect
from collections.abc import Callable

from workbench.engine.compiler.attributes import attribute, has_attribute, set_attribute
from workbench.engine.compiler.classes import class_of
from workbench.engine.compiler.constants import constant, known_text
from workbench.engine.compiler.conversions import dispatch, for_each_member, only
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.values import Missing, RefKind, Unsupported, Value, is_number, members_of
from workbench.engine.kinds import TEXT, RecordKind
from workbench.engine.layout import Shape
from workbench.rules.base import Rules


@for_each_member
def get_named(code: Emitter, owner: Value, name: Value, default: Value | None = None) -> Value:
    def get(known: str) -> Value:
        is_absent = default and not has_attribute(code, owner, known).word
        return default if default and is_absent else attribute(code, owner, known)

    return _for_each_name(code, owner, name, get, default)


@for_each_member
def set_named(code: Emitter, owner: Value, name: Value, value: Value) -> Value:
    def put(known: str) -> Value:
        field = owner.kind.shape.fields.get(known) if isinstance(owner.kind, RefKind) else None
        if field and isinstance(field.content, Shape) and all(map(is_number, members_of(value.kind))):
            raise Missing(f"`{known}` cannot be a number")
        return set_attribute(code, owner, known, value)

    return _for_each_name(code, owner, name, put, None)


def _for_each_name(
    code: Emitter, owner: Value, name: Value, work: Callable[[str], Value], default: Value | None
) -> Value:
    """A name that is put together, such as "do_" + kind, may be any that starts so. Another must be a field's."""
    if name.is_constant:
        return work(known_text(name))
    kind, cls, start = owner.kind, class_of(owner.kind), _start_of_name(code.node)
    if not (cls and isinstance(kind, RefKind | RecordKind)) or (issubclass(cls, Rules) and not start):
        raise Unsupported('this name must be a constant, or start with one, as in `"do_" + name`. Or use a dict')
    fields = list(kind.shape.fields if isinstance(kind, RefKind) else kind.named)

    def case(known: str) -> Value:
        if not known and default:
            return default
        if known in fields or (known and (start or isinstance(inspect.getattr_static(cls, known), property))):
            try:
                return work(known)
            except Missing as problem:
                raise code.fail(str(problem)) from None
        raise code.fail("no field has this name")

    names = [known for known in (*fields, *dir(cls)) if known.startswith(start)]
    cases = {int(constant(code, known).word): functools.partial(case, known) for known in (*names, "")}
    return dispatch(code, only(code, name, lambda it: it == TEXT, TEXT).word, cases)


def _start_of_name(call: object) -> str:
    match call:
        case ast.Call(args=[_, ast.JoinedStr([ast.Constant(str(start)), *_]), *_]):
            return start
        case ast.Call(args=[_, ast.BinOp(ast.Constant(str(start)), ast.Add()), *_]):
            return start
    return ""
