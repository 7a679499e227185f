"""What the annotations of a kernel mean to Numba."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Mapping
from typing import Any

import numba
from llvmlite import ir
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_getattr_generic, lower_setattr_generic, models, register_model

from workbench.engine import vectors
from workbench.engine.structs import Struct

WORD, NUMBER, SINGLE = ir.IntType(64), ir.DoubleType(), ir.FloatType()
VECTOR = ir.VectorType(SINGLE, vectors.WIDTH)


class _VectorType(numba.types.Type):  # type: ignore[misc]
    pass


class _StructType(numba.types.Type):  # type: ignore[misc]
    def __init__(self, cls: type[Struct]) -> None:
        super().__init__(f"{cls.__module__}.{cls.__name__}")
        self.cls, self.hints = cls, inspect.get_annotations(cls)

    def field(self, name: str) -> Any:
        return _type_of(self.hints[name], vars(sys.modules[self.cls.__module__]))

    def place(self, context: Any, builder: Any, address: Any, name: str) -> Any:
        word = builder.gep(builder.inttoptr(address, WORD.as_pointer()), [WORD(list(self.hints).index(name))])
        return builder.bitcast(word, context.get_value_type(self.field(name)).as_pointer())


vector_type = _VectorType("Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))
register_model(_StructType)(lambda manager, kind: models.PrimitiveModel(manager, kind, WORD))
_TYPES = {
    "int": numba.int64,
    "Machine": numba.int64,
    "float": numba.float64,
    "bool": numba.boolean,
    "None": numba.void,
    "Words": numba.types.CPointer(numba.int64),
    "Machines": numba.types.CPointer(numba.int64),
    "Numbers": numba.types.CPointer(numba.float64),
    "Rows": numba.types.CPointer(numba.float32),
    "Vector": vector_type,
}


def signature_of(function: Any) -> Any:
    hints = {
        name: _type_of(getattr(hint, "__name__", hint), function.__globals__)
        for name, hint in function.__annotations__.items()
    }
    return hints.pop("return")(*hints.values())


def _type_of(name: str, names: Mapping[str, Any]) -> Any:
    if name in _TYPES:
        return _TYPES[name]
    if name.startswith("list["):
        return numba.types.CPointer(_type_of(name[5:-1], names))
    return _StructType(names[name])


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _StructType

    def generic_resolve(self, kind: _StructType, name: str) -> Any:
        return kind.field(name) if name in kind.hints else None


@lower_getattr_generic(_StructType)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, kind: _StructType, address: Any, name: str) -> Any:
    return builder.load(kind.place(context, builder, address, name))


@lower_setattr_generic(_StructType)  # type: ignore[untyped-decorator]
def _write(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    kind, given = signature.args
    value = context.cast(builder, arguments[1], given, kind.field(name))
    builder.store(value, kind.place(context, builder, arguments[0], name))
