"""The kinds of value that only kernels have, and what their annotations mean."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbench.engine.kinds import BOOL, FLOAT, INT, Kind, Scalar


class Buffer:
    """Stands for the class of a BufferKind. Its methods, and Vector's, are intrinsics."""

    def __getitem__(self, index: int) -> Any: ...
    def __setitem__(self, index: int, item: Any) -> None: ...


class Vector:
    def __add__(self, other: Vector) -> Any: ...
    def __sub__(self, other: Vector) -> Any: ...
    def __mul__(self, other: Vector) -> Any: ...


@dataclass(frozen=True)
class BufferKind(Scalar):
    """The address of some items."""

    item: Kind
    cls = Buffer

    def __str__(self) -> str:
        return f"buffer of {self.item}"


@dataclass(frozen=True)
class VectorKind(Scalar):
    """Its one word is a whole vector, so a function that takes or gives one is laid out in its caller."""

    cls = Vector


@dataclass(frozen=True)
class StructKind(Scalar):
    """The address of a Struct's words."""

    struct: type

    def __str__(self) -> str:
        return f"{self.struct.__module__}.{self.struct.__name__}"

    def field(self, name: str) -> tuple[Kind, int, str]:
        """Its kind, its place, and a name for its region of memory."""
        hints, names = inspect.get_annotations(self.struct), vars(sys.modules[self.struct.__module__])
        return kind_named(hints[name], names), list(hints).index(name), f"{self}.{name}"


WORDS = BufferKind(INT)
_KINDS = {"int": INT, "float": FLOAT, "bool": BOOL, "Machine": INT, "Rows": INT}
_KINDS |= {"Words": WORDS, "Machines": WORDS, "Numbers": BufferKind(FLOAT)}


def kind_named(annotation: str, names: Mapping[str, Any]) -> Kind:
    if annotation.startswith("list["):
        return BufferKind(kind_named(annotation[5:-1], names))
    return _KINDS.get(annotation) or StructKind(names[annotation])
