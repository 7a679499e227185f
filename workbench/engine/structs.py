"""Objects with named fields that kernels can read and write, at either speed."""

from __future__ import annotations

import ctypes
import inspect
from array import array
from typing import Any, ClassVar, dataclass_transform

UNUSED: Any = None  # the default of a field that is filled in only where it is needed
_SCALARS = {"int": "q", "float": "d", "bool": "q"}


@dataclass_transform(kw_only_default=True, eq_default=False)
class Struct:
    """Each annotated field takes one word, and compiled code is given the address of the first.

    An int, a float or a bool lies in its word, and kernels may change it. Any other field (a buffer, a machine, a
    Struct or a list of those) is kept alive here, with its address in the word; only Python may replace it.
    """

    _size: ClassVar[int]
    _defaults: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        hints = inspect.get_annotations(cls)
        cls._size, cls._defaults = len(hints), {name: vars(cls)[name] for name in hints if name in vars(cls)}
        for place, (name, hint) in enumerate(hints.items()):
            setattr(cls, name, _scalar(hint, place) if hint in _SCALARS else _Pointer(name, place))

    def __init__(self, **fields: Any) -> None:
        self._words = array("q", [0]) * self._size
        self._lists: dict[str, array[int]] = {}
        self._views = {code: memoryview(self._words).cast("B").cast(code) for code in "qd"}  # type: ignore[call-overload]
        for name, value in (self._defaults | fields).items():
            vars(type(self))[name].__set__(self, value)


class _Pointer:
    """With no __get__, the field is read straight from the struct's dict."""

    def __init__(self, name: str, place: int) -> None:
        self._name, self._place = name, place

    def __set__(self, struct: Struct, value: Any) -> None:
        vars(struct)[self._name] = value
        if isinstance(value, list):
            value = struct._lists[self._name] = array("q", map(address_of, value))
        struct._words[self._place] = address_of(value)


def address_of(value: Any) -> int:
    """0 for what has no compiled form, such as an interpreter."""
    if isinstance(value, Struct):
        value = value._words
    if isinstance(value, memoryview):
        return ctypes.addressof(ctypes.c_char.from_buffer(value))
    if isinstance(value, array):
        return value.buffer_info()[0]
    return int(value.ctypes.data if hasattr(value, "ctypes") else getattr(value, "address", 0))


def _scalar(hint: str, place: int) -> property:
    code = _SCALARS[hint]

    def write(struct: Any, value: float) -> None:
        struct._views[code][place] = bool(value) if hint == "bool" else value

    return property(lambda struct: struct._views[code][place], write)
