"""What is shared while one game is translated: inferred kinds, finished functions, constants and fault sites.

Kinds are inferred by translating again. Each variable, result and list starts as `nothing` and widens as values
reach it; when one widens after code has relied on it, that code is translated afresh, until nothing changes.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.engine.blueprint import Blueprint
from workbench.engine.compiler import abi
from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.translation import FIRST_FAULT, MemoryMap, Operation
from workbench.engine.compiler.values import NEVER, Value, join, sites_in
from workbench.engine.kinds import NONE, Kind

Place = tuple[str, int]  # a file and a line


@dataclass(eq=False)
class Instance:
    """A function, translated for one set of argument kinds."""

    function: Any
    kinds: tuple[Kind, ...]
    body: Callable[..., None]  # lays it out, given an Emitter, its arguments and what takes its result
    name: str
    place: Place  # of its first call
    stale: bool = True
    passes: int = 0
    callees: list[Instance] = field(default_factory=list)
    problems: list[tuple[Place, str]] = field(default_factory=list)
    finish: Callable[[], str] = str  # gives its text, once kinds have settled

    def reach(self, found: dict[Instance, None] | None = None) -> dict[Instance, None]:
        """This function and all that it may call, callers first."""
        found = {} if found is None else found
        found[self] = None
        for callee in self.callees:
            if callee not in found:
                callee.reach(found)
        return found


class Program:
    def __init__(self, blueprint: Blueprint, surveys: bool = False) -> None:
        self.blueprint = blueprint
        self.surveys = surveys  # carries on past a statement that does not compile, and makes no code
        self.memory = MemoryMap.of(blueprint)
        self.has_collections = blueprint.shape.holds_collections
        self.instances: dict[Hashable, Instance] = {}
        self.open: list[Instance] = []
        self.place: Place = ("", 0)  # the author's line that is being translated
        self.inputs: dict[str, tuple[int, Kind]] = {}  # the parameters that the rules read, and where
        self.constants: dict[int, tuple[object, Value]] = {}
        self.table_contents: dict[tuple[Word, ...], tuple[Sequence[Value], list[int]]] = {}  # items, hash index
        self.faults: dict[tuple[Place, str], int] = {}
        self.operations: dict[Operation, int] = {}
        self.flagged: set[Hashable] = set()  # variables that may be read before they are set
        self.vetted: set[Kind] = set()
        self.frame_cells = self.memo_cells = 0
        self._memo_tables: dict[tuple[Hashable, int], int] = {}
        self._kinds: dict[Hashable, Kind] = {}
        self._readers: dict[Hashable, set[Instance]] = {}
        self._tables: dict[tuple[tuple[Word, ...], Kind], str] = {}
        self._aliases: dict[str, int] = {}

    def kind(self, key: Hashable) -> Kind:
        if self.open:
            self._readers.setdefault(key, set()).add(self.open[-1])
        return self._kinds.get(key, NEVER)

    def widen(self, key: Hashable, kind: Kind) -> Kind:
        known = self._kinds.get(key, NEVER)
        if known is not kind:
            self._kinds[key] = wider = join([known, kind])
            if wider != known or sites_in(wider) != sites_in(known):
                for reader in self._readers.pop(key, ()):
                    reader.stale = True
        return self.kind(key)

    def is_marked(self, key: Hashable) -> bool:
        """Marks are facts about a function that its callers rely on, and are inferred as kinds are."""
        return self.kind(key) != NEVER

    def mark(self, key: Hashable) -> None:
        if key not in self._kinds:
            self.widen(key, NONE)

    def forget_reads(self, reader: Instance) -> None:
        for readers in self._readers.values():
            readers.discard(reader)

    def fault(self, message: str) -> int:
        return self.faults.setdefault((self.place, message), FIRST_FAULT + len(self.faults))

    def frame_cell(self) -> int:
        self.frame_cells += 1
        return -abi.CONTROL_CELLS - self.frame_cells

    @functools.cached_property
    def paused_frames(self) -> int:
        """The cell that says where the outermost paused call of a recursive function lies in the heap."""
        return self.frame_cell()

    def memo_table(self, owner: Hashable, size: int) -> int:
        if (owner, size) not in self._memo_tables:
            self._memo_tables[owner, size] = self.memo_cells
            self.memo_cells += size
        return self._memo_tables[owner, size]

    def input(self, name: str, kind: Kind) -> int:
        return self.inputs.setdefault(name, (sum(known.width for _, known in self.inputs.values()), kind))[0]

    def table(self, words: Sequence[Word], kind: Kind) -> Word:
        """The address of constant words."""
        name = self._tables.setdefault((tuple(words), kind), f"@table{len(self._tables)}")
        return f"ptrtoint (ptr {name} to i64)"

    def alias(self, region: str) -> str:
        """Tells LLVM that a load or store touches only this region of memory."""
        return f", !tbaa !{4 + 2 * self._aliases.setdefault(region, len(self._aliases))}" if region else ""

    def data(self) -> str:
        """The constants and annotations that the functions refer to."""
        lines = []
        for (words, _), name in self._tables.items():
            items = ", ".join(f"i64 {word}" for word in words)
            lines.append(f"{name} = private constant [{len(words)} x i64] [{items}]")
        lines += ['!0 = !{!"branch_weights", i32 1, i32 10000}', "!1 = !{}", '!2 = !{!"memory"}']
        for number in self._aliases.values():
            kind = 3 + 2 * number
            lines += [f'!{kind} = !{{!"region{number}", !2, i64 0}}', f"!{kind + 1} = !{{!{kind}, !{kind}, i64 0}}"]
        return "\n".join(lines)
