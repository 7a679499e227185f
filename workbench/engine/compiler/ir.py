"""Builds one LLVM function as text. Every value is a 64-bit word or a kernel's vector, and every variable a slot."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, MutableSet
from dataclasses import dataclass, field

Word = int | str  # a constant, or the name of a temporary
Facts = frozenset[Hashable]
VECTOR = "<64 x float>"
UNLIKELY = ", !prof !0"
FRAME, FRAME_SIZE = "%frame_address", "%frame_size"  # of a function that stacks its frames
_TEMPORARY = re.compile(r"%t\d+")
_NAMES = re.compile(r"%[ts]\d+")


class Dead(Exception):
    """Control never gets here, so nothing more of this branch is translated."""


@dataclass(eq=False)
class Block:
    label: str
    lines: list[str] = field(default_factory=list)
    successors: list[Block] = field(default_factory=list)
    facts: Facts | None = None  # what holds on every way in; None while there is none
    closed: bool = False


class FunctionIR:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.entry = self.block()
        self.current: Block | None = self.entry
        self.facts: Facts = frozenset()
        self.resumptions: list[Block] = []  # where a paused function takes up again
        self.has_loose_temporaries = False  # some may be used where their definition does not dominate
        self.stacks_frames = False  # what it keeps over a pause lies in FRAME, for it to save and restore
        self._slots: list[str] = []
        self._vector_slots: MutableSet[str] = set()
        self._count = 0
        self.length = 0  # the lines written, less those of finished loops that pay for themselves
        self.pause_number = self.slot()  # which of the resumptions is next

    def block(self) -> Block:
        self.blocks.append(Block(f"b{len(self.blocks)}"))
        return self.blocks[-1]

    def enter(self, block: Block) -> bool:
        """Continue in `block`, if anything leads there."""
        self.current, self.facts = (None, frozenset()) if block.facts is None else (block, block.facts)
        return self.current is not None

    def do(self, text: str) -> None:
        if self.current is None:
            raise Dead
        self.current.lines.append(text)
        self.length += 1

    @contextlib.contextmanager
    def measuring(self, worth: Callable[[int], int]) -> Iterator[str]:
        """A word that holds the `worth` of the number of lines that are then written."""
        word, block, start = self.word("add i64 0, 0"), self.current, self.length
        assert block is not None
        line = len(block.lines) - 1
        try:
            yield word
        finally:
            block.lines[line], self.length = f"{word} = add i64 0, {worth(self.length - start)}", start

    def word(self, text: str) -> str:
        return self._named("%t", text)

    def vector(self, text: str) -> str:
        return self._named("%v", text)

    def scratch(self, text: str) -> str:
        """A value of any other type, to be used at once."""
        return self._named("%x", text)

    def _named(self, prefix: str, text: str) -> str:
        self._count += 1
        self.do(f"{prefix}{self._count} = {text}")
        return f"{prefix}{self._count}"

    def slot(self) -> str:
        self._count += 1
        self._slots.append(f"%s{self._count}")
        return self._slots[-1]

    def get(self, slot: str) -> str:
        if slot in self._vector_slots:
            return self.vector(f"load {VECTOR}, ptr {slot}")
        return self.word(f"load i64, ptr {slot}")

    def set(self, slot: str, word: Word) -> None:
        if str(word).startswith("%v"):
            self._vector_slots.add(slot)
        self.do(f"store {self._type(slot)} {word}, ptr {slot}")

    def _type(self, slot: str) -> str:
        return VECTOR if slot in self._vector_slots else "i64"

    def close(self, text: str, *successors: Block) -> None:
        self.do(text)
        assert self.current is not None
        self.current.successors, self.current.closed, self.current = list(successors), True, None
        for block in successors:
            block.facts = self.facts if block.facts is None else block.facts & self.facts

    def jump(self, block: Block) -> None:
        if self.current is not None:
            self.close(f"br label %{block.label}", block)

    def branch(self, condition: Word, yes: Block, no: Block, hint: str = "") -> None:
        if isinstance(condition, int):
            self.jump(yes if condition else no)
        else:
            bit = self.scratch(f"icmp ne i64 {condition}, 0")
            self.close(f"br i1 {bit}, label %{yes.label}, label %{no.label}{hint}", yes, no)

    def switch(self, word: Word, cases: Mapping[int, Block], default: Block) -> None:
        if isinstance(word, int):
            self.jump(cases.get(word, default))
        else:
            arms = " ".join(f"i64 {case}, label %{block.label}" for case, block in cases.items())
            self.close(f"switch i64 {word}, label %{default.label} [{arms}]", default, *cases.values())

    def text(self, signature: str, frame_cell: Callable[[], int], give_up: str) -> str:
        """Whatever is live where the function resumes moves into the machine's memory, so that copies have it."""
        blocks = [block for block in self.blocks if block is self.entry or block.facts is not None]
        for block in blocks:
            if not block.closed:
                block.lines.append(give_up)
        kept: set[str] = set()
        if self.resumptions or self.has_loose_temporaries:
            live = _live_names(blocks)
            kept = {name for block in self.resumptions for name in live(block)}
            homes = {name: self.slot() for name in sorted(kept | live(self.entry)) if name.startswith("%t")}
            kept = {homes.get(name, name) for name in kept} | ({self.pause_number} if self.resumptions else set())
            self._spill(blocks, homes)
        lines = [f"define {signature} {{", "slots:"]
        if self.stacks_frames:
            lines += [f"%frame = alloca [{len(kept)} x i64]", f"{FRAME} = ptrtoint ptr %frame to i64"]
            lines.append(f"{FRAME_SIZE} = add i64 0, {len(kept)}")
        base, cell = ("%frame", itertools.count().__next__) if self.stacks_frames else ("%m", frame_cell)
        for slot in self._slots:
            place = (
                f"getelementptr inbounds i64, ptr {base}, i64 {cell()}"
                if slot in kept
                else f"alloca {self._type(slot)}"
            )
            lines.append(f"{slot} = {place}")
        lines.append(f"br label %{self.entry.label}")
        for block in blocks:
            lines += [f"{block.label}:", *block.lines]
        return "\n".join([*lines, "}"])

    def _spill(self, blocks: list[Block], homes: dict[str, str]) -> None:
        def reload(found: re.Match[str]) -> str:
            return self.get(homes[found[0]]) if found[0] in homes else found[0]

        for block in blocks if homes else ():
            lines, block.lines, self.current = block.lines, [], block
            for line in lines:
                name, equals, rest = line.partition(" = ") if line[0] == "%" else ("", "", line)
                self.do(name + equals + _TEMPORARY.sub(reload, rest))
                if name in homes:
                    self.set(homes[name], name)


def _live_names(blocks: list[Block]) -> Callable[[Block], set[str]]:
    """The slots and temporaries that may be read before they are written, from the start of each block."""
    bits: dict[str, int] = {}
    live, written = dict.fromkeys(blocks, 0), dict.fromkeys(blocks, 0)
    for block in blocks:
        for line in block.lines:
            names = _NAMES.findall(line)
            stores = line.startswith("store") and line.rpartition(" ")[2].startswith("%s")
            target = names.pop(0) if line.startswith("%t") else names.pop() if stores else None
            for name in names:
                live[block] |= bits.setdefault(name, 1 << len(bits)) & ~written[block]
            if target:
                written[block] |= bits.setdefault(target, 1 << len(bits))
    changed = True
    while changed:
        changed = False
        for block in reversed(blocks):
            needed = live[block]
            for successor in block.successors:
                needed |= live[successor] & ~written[block]
            changed, live[block] = changed or needed != live[block], needed
    return lambda block: {name for name, bit in bits.items() if live[block] & bit}
