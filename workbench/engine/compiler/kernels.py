"""Kernels: plain functions over `ops`, `vectors` and `chance` that also run as machine code, on native machines.

A kernel, and each function that it calls, is annotated with int, float, bool, Machine, Machines, Words, Numbers, Rows,
Vector, Callback, a Struct, or a NamedTuple of those. It allocates nothing, and has no `:=`, which Numba mistypes.
 No game is part of it, so it is compiled
once on each computer and kept on disk; loading it from there does not import Numba.
"""

from __future__ import annotations

import ctypes
import hashlib
import inspect
import mmap
import os
import subprocess
import sys
import threading
import types
from array import array
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeAlias

from workbench.engine import header, ops, vectors
from workbench.engine.compiler import abi
from workbench.engine.compiler.structs import Struct, address_of
from workbench.engine.ops import Numbers as Numbers
from workbench.engine.ops import Words as Words
from workbench.errors import WorkbenchError
from workbench.rules import chance

Machines: TypeAlias = Sequence[ops.Machine]  # interpreters, or the Words that hold native machines' addresses

TWINNED = (ops.__name__, vectors.__name__, chance.__name__, __name__)  # their functions have hand-written twins


class Fault(Exception):
    """Compiled rules went wrong inside a kernel. The machine's `fault()` says how."""


def words(content: int | Sequence[int]) -> Words:
    """So many zeros, or the given words."""
    return array("q", [0]) * content if isinstance(content, int) else array("q", content)


def untouched_words(count: int) -> Words:
    """Zeros that cost neither time nor memory until they are used."""
    return memoryview(mmap.mmap(-1, 8 * count, access=mmap.ACCESS_COPY)).cast("q")  # type: ignore[return-value]


def numbers(count: int) -> Numbers:
    return array("d", [0]) * count


class Callback(Struct):
    """A kernel of another build with its first argument, so that a rarely used part need not be compiled for all."""

    entry: int  # the kernel's address, once compiled
    argument: Struct
    function: Callable[[Any, int, int], int]


def call_back(callback: Callback, first: int, second: int) -> int:
    return callback.function(callback.argument, first, second)


class Kernels:
    """The compiled forms of functions that take whole numbers, buffers and Structs, and return a whole number."""

    def __init__(self, *functions: Callable[..., int]) -> None:
        self._functions = functions
        self._lock = threading.Lock()
        self._loading: Future[None] | None = None
        self._entries: dict[object, Callable[..., int]] = {}
        self._engine: Any = None  # owns the machine code

    @property
    def ready(self) -> bool:
        return len(self._entries) == len(self._functions)

    def load(self) -> Future[None]:
        """Starts to load or compile them, in the background. After a failure, it tries again."""
        with self._lock:
            if self._loading is None or (self._loading.done() and self._loading.exception()):
                self._loading = Future()
                threading.Thread(
                    target=self._load, args=(self._loading,), name="workbench-kernels", daemon=True
                ).start()
            return self._loading

    def call(self, function: Callable[..., int], *arguments: Any) -> int:
        """Once they are loaded. It runs without the GIL."""
        result, error = ctypes.c_int64(), ctypes.c_void_p()
        if self._entries[function](ctypes.byref(result), ctypes.byref(error), *_flattened(arguments)):
            raise Fault
        return result.value

    def address(self, function: Callable[..., int]) -> int:
        """For a Callback. It waits for them to load."""
        self.load().result()
        return int(self._engine.get_function_address(function.__name__))

    def _load(self, loading: Future[None]) -> None:
        try:
            from workbench.engine.compiler import objects

            self._engine = objects.link(objects.cached(f"kernels-{self.digest()}", self._compile))
            for function in self._functions:
                address = self._engine.get_function_address(function.__name__)
                self._entries[function] = ctypes.CFUNCTYPE(ctypes.c_int32)(address)
        except Exception as error:
            loading.set_exception(error)
        else:
            loading.set_result(None)

    def _compile(self) -> bytes:
        """In a process of its own, which works beside the game's compile and takes Numba's memory away with it."""
        names = [f"{function.__module__}:{function.__name__}" for function in self._functions]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
        # Numba would optimise each function again in every caller. Once, at the end, takes half the time.
        environment |= {
            "NUMBA_OPT": "0",
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[3]), *filter(None, sys.path)]),
        }
        command = [sys.executable, "-P", "-m", f"{__package__}.twins", *names]
        done = subprocess.run(command, env=environment, capture_output=True, start_new_session=True, check=False)
        if done.returncode:
            raise WorkbenchError(
                "The bots could not be compiled; compiled=False plays without that. The compiler said: "
                + done.stderr.decode(errors="replace")[-2000:]
            )
        return done.stdout

    def digest(self) -> str:
        digest = hashlib.sha256(repr([function.__name__ for function in self._functions]).encode())
        functions = [function for kernel in self._functions for function in reachable(kernel)]
        structs = [value for each in functions for value in each.__globals__.values() if _is_struct(value)]
        siblings = (str(Path(__file__).with_name(name)) for name in ("kernels.py", "twins.py", "objects.py"))
        for file in sorted(
            {*siblings, *map(inspect.getfile, (*functions, *structs, abi, header, ops, vectors, chance))}
        ):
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


def _is_struct(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Struct)


def _flattened(arguments: tuple[Any, ...]) -> Iterator[object]:
    for argument in arguments:
        if isinstance(argument, tuple):
            yield from _flattened(argument)
        else:
            yield ctypes.c_int64(argument) if isinstance(argument, int) else ctypes.c_void_p(address_of(argument))
