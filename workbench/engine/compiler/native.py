"""Compiled games, and the machines that play them."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import mmap
import threading
import weakref
from array import array
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from workbench.engine import header
from workbench.engine.blueprint import Blueprint, Variant
from workbench.engine.compiler import abi, notices
from workbench.engine.compiler.hashing import HASHED, index_words
from workbench.engine.compiler.translation import FIRST_FAULT, NotCompilable, Operation, Translation
from workbench.engine.interpreter import Checkpoint, Resampling
from workbench.engine.kinds import Kind, RecordKind, TableKind, UnionKind
from workbench.errors import RulesError
from workbench.garbage import collector_paused, importing
from workbench.rules.records import field_values

_ENTRY = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)
_OPERATE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.POINTER(ctypes.c_int64))
# Python's raw allocator needs no GIL, and is the same on both sides of the call on every system.
_REALLOCATE = ctypes.cast(ctypes.pythonapi.PyMem_RawRealloc, ctypes.c_void_p).value or 0
_FREE = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyMem_RawFree", ctypes.pythonapi))


@dataclass
class _Build:
    """One attempt to compile a blueprint, which any number of threads may wait for."""

    result: Future[tuple[Translation, int]]
    slow: threading.Event  # set once it is known that LLVM has to run, or when the attempt ends
    warned: bool = False


_builds: weakref.WeakKeyDictionary[Blueprint, _Build] = weakref.WeakKeyDictionary()
_lock = threading.Lock()
_one_at_a_time = threading.Lock()


def compile_in_background(variant: Variant) -> _Build:
    blueprint = variant.blueprint
    with _lock:
        if blueprint not in _builds:
            _builds[blueprint] = _Build(Future(), threading.Event())
            threading.Thread(target=_compile, args=(blueprint, _builds[blueprint]), name="workbench-compiler").start()
        return _builds[blueprint]


def _compile(blueprint: Blueprint, build: _Build) -> None:
    try:
        with _one_at_a_time:
            with importing():
                from workbench.engine.compiler import entry, objects  # stepping through a game needs neither
            with collector_paused():
                translation = entry.translate(blueprint)
            build.result.set_result((translation, objects.rules_address(translation.text, build.slow.set)))
    except NotCompilable as error:
        build.result.set_exception(NotCompilable(str(error)))
    except Exception as error:
        failure = NotCompilable(f"a fault in the workbench's compiler ({type(error).__name__}: {str(error)[:300]})")
        failure.__cause__ = error
        build.result.set_exception(failure)
    build.slow.set()


def is_compiled(variant: Variant) -> bool:
    """Whether `native_game` would answer without waiting."""
    return variant.blueprint in _builds and _builds[variant.blueprint].result.done()


def compiled(variant: Variant) -> NativeGame:
    """Raises NotCompilable for rules outside the subset. The wait is on another thread, so it can be interrupted."""
    build = compile_in_background(variant)
    build.slow.wait()
    with contextlib.nullcontext() if build.result.done() else notices.compiling(variant.blueprint.title):
        translation, entry = build.result.result()
    if (known := vars(variant).get("_native")) is None:
        known = vars(variant)["_native"] = NativeGame(variant, translation, entry)
    return known


def native_game(variant: Variant) -> NativeGame | None:
    """None, after one notice, if the rules have to be interpreted."""
    try:
        return compiled(variant)
    except NotCompilable as reason:
        build = compile_in_background(variant)
        if not build.warned:
            build.warned = True
            notices.warn_interpreted(variant.blueprint.title, str(reason))
        return None


class NativeGame:
    def __init__(self, variant: Variant, translation: Translation, entry: int) -> None:
        self.translation, self.entry = translation, entry
        self.operate = _OPERATE(functools.partial(_operate, translation.operations))
        self._arrays: list[array[int]] = []  # keeps alive what the code points into
        words = []
        for name, kind in translation.inputs.items():
            try:
                with variant.blueprint.reach.as_loaded():
                    words += self._packed(kind, getattr(variant.params, name))
            except Exception as error:
                raise NotCompilable(f"self.params.{name}, which is not the {kind} it declares ({error})") from error
        self.params, self.blank = self._address(words), self._address([*variant.blank, *[0] * abi.COPY_BLOCK])

    def machines(self, count: int) -> list[NativeMachine]:
        """For one thread, since they share what cached functions have answered."""
        memos = mmap.mmap(-1, 8 * (1 + self.translation.memo_cells), access=mmap.ACCESS_COPY)
        return [NativeMachine(self, memos) for _ in range(count)]

    def machine(self) -> NativeMachine:
        return self.machines(1)[0]

    def _address(self, words: Iterable[int]) -> int:
        self._arrays.append(array("q", words))
        return self._arrays[-1].buffer_info()[0]

    def _packed(self, kind: Kind, value: Any) -> list[int]:
        if kind.storable:
            return kind.encode(value)
        if isinstance(kind, TableKind):
            if hasattr(value, "__missing__"):
                raise TypeError(f"it is a {type(value).__name__}; return dict(...) of it")
            items = list(value.items() if isinstance(value, Mapping) else value)
            words = [word for item in items for word in self._packed(kind.item, item)]
            return [self._address(words + index_words(value) if kind.flavour in HASHED else words), len(items)]
        if isinstance(kind, UnionKind):
            member = kind.member_for(value)
            return [member.tag, *self._packed(member, value)] + [0] * (kind.width - 1 - member.width)
        parts = field_values(value) if isinstance(kind, RecordKind) else value
        return [word for inner, part in zip(kind.parts, parts, strict=True) for word in self._packed(inner, part)]


def _operate(operations: list[Operation], number: int, words: Any) -> int:
    """Called by compiled code, which takes 1 for a fault. The result takes the place of the arguments."""
    function, arguments, result = operations[number]
    try:
        for at, word in enumerate(result.encode(function(*arguments.decode(words, 0)))):
            words[at] = word
    except BaseException:  # nothing may be raised through machine code
        return 1
    return 0


def _address_of(memory: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


def _free_blocks(words: memoryview, origin: int) -> None:
    for cell in (abi.HEAP, abi.LOG):
        _FREE(words[origin + cell])


class NativeMachine:
    """Memory for one state. Kernels use its `address`, for as long as this object lives."""

    def __init__(self, game: NativeGame, memos: mmap.mmap) -> None:
        self._game, self._memos, memory = game, memos, game.translation.memory
        self._origin = abi.CONTROL_CELLS + game.translation.frame_cells  # whole blocks, so on a cache line
        size = 8 * (self._origin + memory.end + abi.COPY_BLOCK)
        self._memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
        self._words = memoryview(self._memory).cast("q")
        self.cells = self._words[self._origin : self._origin + memory.options]
        self.address = _address_of(self._memory) + 8 * self._origin
        self._entry = _ENTRY(game.entry)
        for cell, word in {
            abi.ENTRY: game.entry,
            abi.BLANK: game.blank,
            abi.PARAMS: game.params,
            abi.MEMOS: _address_of(memos),
            abi.OPTIONS: self.address + 8 * memory.options,
            abi.OPTION_STRIDE: memory.option_stride,
            abi.REALLOCATE: _REALLOCATE,
            abi.PYTHON: ctypes.cast(game.operate, ctypes.c_void_p).value or 0,
        }.items():
            self[cell] = word
        weakref.finalize(self, _free_blocks, self._words, self._origin).atexit = False  # a thread may still be playing

    def __getitem__(self, cell: int) -> int:
        return self._words[self._origin + cell]

    def __setitem__(self, cell: int, word: int) -> None:
        self._words[self._origin + cell] = word

    def do(self, op: int, a: int = 0, b: int = 0) -> int:
        """One op of abi.py."""
        result: int = self._entry(op, self.address, a, b)
        if result < 0:
            raise RulesError(self.fault())
        return result

    def begin(self, checkpoint: Checkpoint) -> None:
        """Take up an interpreter's state, with recording off."""
        self._words[self._origin : self._origin + len(checkpoint.cells)] = checkpoint.cells
        self[header.RECORDING] = self[header.STOP_AT_TURN_END] = self[header.STOP_UNLESS_SEAT] = 0
        self.do(abi.BEGIN, checkpoint.stage)
        for step in checkpoint.steps:
            if isinstance(step, Resampling):
                self.do(abi.RESAMPLE, step.seat, step.seed)
            else:
                self.do(abi.APPLY, step)

    @property
    def has_failed(self) -> bool:
        return self[abi.FAULT] != 0

    def fault(self) -> str:
        """The last fault, as a sentence."""
        return f"The rules failed {self._game.translation.faults[self[abi.FAULT] - FIRST_FAULT]}."
