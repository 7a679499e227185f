"""Builds kernels. No game is part of one, so it is compiled once on each computer."""

from __future__ import annotations

import ctypes
import hashlib
import inspect
import os
import subprocess
import sys
import threading
import types
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from workbench.engine import header, kernels, ops, vectors
from workbench.engine.kernels import Fault
from workbench.engine.structs import Struct, address_of
from workbench.errors import WorkbenchError
from workbench.rules import chance

INTRINSIC = (ops.__name__, vectors.__name__, chance.__name__, kernels.__name__)  # modules of intrinsics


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
        result = ctypes.c_int64()
        if self._entries[function](ctypes.byref(result), *map(_word, arguments)):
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
                self._entries[function] = ctypes.CFUNCTYPE(ctypes.c_int64)(address)
        except Exception as error:
            loading.set_exception(error)
        else:
            loading.set_result(None)

    def _compile(self) -> bytes:
        """In a process of its own, which works beside the game's compile."""
        names = [f"{function.__module__}:{function.__name__}" for function in self._functions]
        environment = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[3]), *filter(None, sys.path)]),
        }
        command = [sys.executable, "-P", "-m", f"{__package__}.kernel_build", *names]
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
        sources = map(inspect.getfile, (*functions, *structs, header, kernels, ops, vectors, chance))
        for file in sorted({*Path(__file__).parent.rglob("*.py"), *map(Path, sources)}):
            digest.update(file.read_bytes())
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
        if isinstance(value, types.FunctionType) and value.__module__ not in INTRINSIC and value not in found:
            reachable(value, found)
    return found


def _is_struct(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Struct)


def _word(argument: object) -> ctypes.c_int64:
    return ctypes.c_int64(argument if isinstance(argument, int) else address_of(argument))
