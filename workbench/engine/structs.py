"""Objects with named fields that kernels can read and write, at either speed."""

from __future__ import annotations

import ctypes
import inspect
from array import array
from typing import Any, ClassVar, dataclass_transform

_SCALARS = {"int": "q", "float": "d"}


@dataclass_transform(kw_only_default=True, eq_default=False)
class Struct:
    """Each annotated field takes one word, and compiled code is given the address of the first.

    An int or a float lies in its word, and kernels may change it. Any other field (a buffer, a machine, a Struct or a
    list of Structs) is kept alive here, with its address in the word; only Python may replace it.
    """

    _places: ClassVar[dict[str, int]]
    _defaults: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        hints = inspect.get_annotations(cls)
        cls._places = {name: place for place, name in enumerate(hints)}
        cls._defaults = {name: vars(cls)[name] for name in hints if name in vars(cls)}
        for place, (name, hint) in enumerate(hints.items()):
            if hint in _SCALARS:
                setattr(cls, name, _scalar(_SCALARS[hint], place))

    def __init__(self, **fields: Any) -> None:
        words = array("q", [0]) * len(self._places)
        views = {code: memoryview(words).cast("B").cast(code) for code in _SCALARS.values()}  # type: ignore[call-overload]
        vars(self).update(_words=words, _views=views, _lists={})
        for name, value in (self._defaults | fields).items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        place = self._places[name]
        super().__setattr__(name, value)
        if name in vars(self):
            if isinstance(value, list):
                value = vars(self)["_lists"][name] = array("q", map(address_of, value))
            vars(self)["_words"][place] = address_of(value)


def address_of(value: Any) -> int:
    """0 for what has no compiled form, such as an interpreter."""
    if isinstance(value, Struct):
        value = vars(value)["_words"]
    if isinstance(value, memoryview):
        return ctypes.addressof(ctypes.c_char.from_buffer(value))
    if isinstance(value, array):
        return value.buffer_info()[0]
    return int(value.ctypes.data if hasattr(value, "ctypes") else getattr(value, "address", 0))


def _scalar(code: str, place: int) -> property:
    def write(struct: Any, value: float) -> None:
        struct._views[code][place] = value

    return property(lambda struct: struct._views[code][place], write)
