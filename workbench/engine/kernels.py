"""What kernels are written with. They are plain functions over `ops`, `vectors` and `chance` that also compile.

A kernel, and each function that it calls, is annotated with int, float, bool, Machine, Machines, Words, Numbers, Rows,
Vector or a Struct. It keeps to the compiled subset, allocates nothing, and its arithmetic is not checked.
"""

from __future__ import annotations

import mmap
from array import array
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from workbench.engine import ops
from workbench.engine.ops import Numbers as Numbers
from workbench.engine.ops import Words as Words
from workbench.engine.structs import Struct

Machines: TypeAlias = Sequence[ops.Machine]


class Fault(Exception):
    """Compiled rules went wrong inside a kernel. The machine's `fault()` says how."""


def words(content: int | Sequence[int]) -> Words:
    """So many zeros, or the given words."""
    return array("q", [0]) * content if isinstance(content, int) else array("q", content)


def untouched_words(count: int) -> Words:
    """Zeros that cost neither time nor memory until they are used."""
    return memoryview(mmap.mmap(-1, 8 * count, access=mmap.ACCESS_COPY)).cast("q")  # type: ignore[return-value]


def prefetch(buffer: Words, index: int) -> None:
    """Compiled, it starts to fetch that word into the processor's cache."""


def numbers(count: int) -> Numbers:
    return array("d", [0]) * count


class Callback(Struct):
    """A kernel of another build with its first argument, so that a rarely used part need not be compiled for all."""

    entry: int  # the kernel's address, once compiled
    argument: Struct
    function: Callable[[Any, int, int], int]


def call_back(callback: Callback, first: int, second: int) -> int:
    return callback.function(callback.argument, first, second)
