"""Kernels: plain functions over `engine.ops` and `rules.chance` that also run as machine code, on native machines.

A kernel, and each function that it calls, is annotated with int, float, bool, Machine, the three aliases below, or a
NamedTuple of those. It allocates nothing. No game is part of it, so it is compiled once on each computer and kept
on disk; loading it from there does not import Numba.
"""

from __future__ import annotations

import ctypes
import hashlib
import inspect
import threading
import types
from array import array
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from workbench.engine import header, ops
from workbench.engine.compiler import abi
from workbench.rules import chance

if TYPE_CHECKING:
    Words: TypeAlias = array[int]
    Numbers: TypeAlias = array[float]
else:
    Words = Numbers = array
Machines: TypeAlias = Sequence[ops.Machine]  # interpreters, or the Words that hold native machines' addresses

TWINNED = (ops.__name__, chance.__name__)  # their functions have hand-written twins


class Fault(Exception):
    """Compiled rules went wrong inside a kernel. The machine's `fault()` says how."""


def words(content: int | Sequence[int]) -> Words:
    """So many zeros, or the given words."""
    return array("q", [0]) * content if isinstance(content, int) else array("q", content)


def numbers(count: int) -> Numbers:
    return array("d", [0]) * count


def has_fault(machine: int) -> bool:
    return ctypes.c_int64.from_address(machine + 8 * abi.FAULT).value != 0


class Kernel:
    """The compiled form of a function that takes whole numbers and buffers, and returns a whole number."""

    def __init__(self, function: Callable[..., int]) -> None:
        self._function = function
        self._lock = threading.Lock()
        self._entry: Callable[..., int] | None = None
        self._engine: object = None  # owns the machine code

    @property
    def ready(self) -> bool:
        return self._entry is not None

    def load(self) -> Callable[..., int]:
        """Blocks while it compiles."""
        with self._lock:
            if self._entry is None:
                from workbench.engine.compiler import objects

                code = objects.cached(f"{self._function.__name__}-{self._digest()}", self._compile)
                self._engine, address = objects.link(code)
                self._entry = ctypes.CFUNCTYPE(ctypes.c_int32)(address)
            return self._entry

    def __call__(self, *arguments: Any) -> int:
        """Runs without the GIL."""
        result, error = ctypes.c_int64(), ctypes.c_void_p()
        if (self._entry or self.load())(ctypes.byref(result), ctypes.byref(error), *_flattened(arguments)):
            raise Fault
        return result.value

    def _compile(self) -> bytes:
        from workbench.engine.compiler import objects, twins

        return objects.emit(*twins.lower(self._function))

    def _digest(self) -> str:
        digest = hashlib.sha256()
        for name in ("kernels.py", "twins.py", "objects.py"):
            digest.update(Path(__file__).with_name(name).read_bytes())
        functions = reachable(self._function)
        for file in sorted({*map(inspect.getfile, (*functions, abi, header, ops, chance))}):
            digest.update(Path(file).read_bytes())
        for function in functions:  # constants may come from anywhere
            used = (function.__globals__.get(name) for name in function.__code__.co_names)
            digest.update(repr([value for value in used if isinstance(value, int | float)]).encode())
        return digest.hexdigest()[:20]


def reachable(function: Any, found: list[Any] | None = None) -> list[Any]:
    """A kernel, then the plain functions that it calls by name, directly or not."""
    found = [] if found is None else found
    found.append(function)
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if isinstance(value, types.FunctionType) and value.__module__ not in TWINNED and value not in found:
            reachable(value, found)
    return found


def _flattened(arguments: tuple[Any, ...]) -> Iterator[object]:
    for argument in arguments:
        if isinstance(argument, tuple):
            yield from _flattened(argument)
        else:
            yield (
                ctypes.c_void_p(argument.buffer_info()[0]) if isinstance(argument, array) else ctypes.c_int64(argument)
            )
