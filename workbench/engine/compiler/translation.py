"""What translating a game gives: its LLVM text and the memory that it needs, or a refusal."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from workbench.engine import header
from workbench.engine.blueprint import Blueprint
from workbench.engine.kinds import Kind

# What a compiled function returns first. Anything higher is a fault: FIRST_FAULT + its place in Translation.faults.
RETURNED, PAUSED, STOPPED, FIRST_FAULT = range(4)


@dataclass(frozen=True)
class MemoryMap:
    """Offsets in words from a machine's address. Paused functions keep their variables below the control cells."""

    option_stride: int
    options: int
    end: int

    @classmethod
    def of(cls, blueprint: Blueprint) -> MemoryMap:
        stride = 2 + max((kind.width for kind in blueprint.actions.values()), default=0)
        return cls(stride, blueprint.shape.size, blueprint.shape.size + (header.MOST_OPTIONS + 1) * stride)


class NotCompilable(Exception):
    """The rules run, but only interpreted. The message names the line, and how to rewrite it."""


class Operation(NamedTuple):
    """Work that compiled code leaves to Python."""

    function: Callable[..., Any]
    arguments: Kind
    result: Kind


@dataclass(frozen=True)
class Translation:
    text: str
    memory: MemoryMap
    frame_cells: int
    memo_cells: int
    inputs: dict[str, Kind]  # the parameters that the code reads, in the order of their words
    faults: list[str]  # from FIRST_FAULT on
    operations: list[Operation]
