"""What is shared while one game is translated: inferred kinds, finished functions, constants and fault sites.

Kinds are inferred by translating again. Each variable, result and list starts as `nothing` and widens as values
reach it; when one widens after code has relied on it, that code is translated afresh, until nothing changes.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.engine import header
from workbench.engine.blueprint import Blueprint
from workbench.engine.compiler import abi
from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.values import NEVER, Value, join
from workbench.engine.kinds import Kind

# What a compiled function returns first. Anything higher is a fault: FIRST_FAULT + its place in Program.faults.
RETURNED, PAUSED, STOPPED, FIRST_FAULT = range(4)
Place = tuple[str, int]  # a file and a line


@dataclass(frozen=True)
class MemoryMap:
    """Offsets in words from a machine's address. Paused functions keep their variables below the control cells."""

    option_stride: int
    options: int
    log: int
    heap: int
    end: int

    @classmethod
    def of(cls, blueprint: Blueprint) -> MemoryMap:
        stride = 2 + max((kind.width for kind in blueprint.actions.values()), default=0)
        log = blueprint.shape.size + (header.MOST_OPTIONS + 1) * stride
        heap = log + header.MOST_LOG_WORDS
        return cls(stride, blueprint.shape.size, log, heap, heap + abi.HEAP_CELLS)


@dataclass
class Instance:
    """A function, translated for one set of argument kinds."""

    key: tuple[Any, tuple[Kind, ...]]  # the function, and those kinds
    name: str
    text: str | None = None  # None while it is being translated
    stale: bool = False
    problems: list[tuple[Place, str]] = field(default_factory=list)
    leaves_lists: bool = True  # whether the heap may be fuller after a call


class Program:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.memory = MemoryMap.of(blueprint)
        self.inputs: dict[str, tuple[int, Kind]] = {}  # the parameters that the rules read, and where
        self.constants: dict[int, tuple[object, Value]] = {}
        self.inlined: set[Any] = set()  # functions whose result cannot be held in words
        self.flagged: set[Hashable] = set()  # variables that may be read before they are set
        self._kinds: dict[Hashable, Kind] = {}
        self._tables: dict[tuple[Word, ...], str] = {}
        self._aliases: dict[str, int] = {}
        self.restart()

    def restart(self) -> None:
        self.instances: dict[Hashable, Instance] = {}
        self.open: list[Instance] = []
        self.faults: dict[tuple[Place, str], int] = {}
        self.place: Place = ("", 0)  # the author's line that is being translated
        self.frame_cells = 0
        self.stale = False
        self._readers: dict[Hashable, set[Hashable]] = {}

    def kind(self, key: Hashable) -> Kind:
        self._readers.setdefault(key, set()).add(self.open[-1].key)
        return self._kinds.get(key, NEVER)

    def widen(self, key: Hashable, kind: Kind) -> Kind:
        known = self._kinds.get(key, NEVER)
        self._kinds[key] = wider = join([known, kind])
        if wider != known:
            for reader in self._readers.pop(key, ()):
                instance = self.instances[reader]
                instance.stale = True
                self.stale = self.stale or instance is not self.open[-1]
        return self.kind(key)

    def fault(self, message: str) -> int:
        return self.faults.setdefault((self.place, message), FIRST_FAULT + len(self.faults))

    def frame_cell(self) -> int:
        self.frame_cells += 1
        return -abi.CONTROL_CELLS - self.frame_cells

    def input(self, name: str, kind: Kind) -> int:
        return self.inputs.setdefault(name, (sum(known.width for _, known in self.inputs.values()), kind))[0]

    def table(self, words: Sequence[Word]) -> Word:
        """The address of constant words."""
        return f"ptrtoint (ptr {self._tables.setdefault(tuple(words), f'@table{len(self._tables)}')} to i64)"

    def alias(self, region: str) -> str:
        """Tells LLVM that a load or store touches only this region of memory."""
        return f", !tbaa !{4 + 2 * self._aliases.setdefault(region, len(self._aliases))}" if region else ""

    def text(self) -> str:
        lines = [instance.text or "" for instance in self.instances.values()]
        for words, name in self._tables.items():
            items = ", ".join(f"i64 {word}" for word in words)
            lines.append(f"{name} = private constant [{len(words)} x i64] [{items}]")
        lines += ['!0 = !{!"branch_weights", i32 1, i32 10000}', "!1 = !{}", '!2 = !{!"memory"}']
        for number in self._aliases.values():
            kind = 3 + 2 * number
            lines += [f'!{kind} = !{{!"region{number}", !2, i64 0}}', f"!{kind + 1} = !{{!{kind}, !{kind}, i64 0}}"]
        return "\n".join(lines)
