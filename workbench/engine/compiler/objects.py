"""Machine code as an object file: made from LLVM text, kept on disk, and loaded into this process."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable, Collection
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from workbench import cache

_engines: dict[str, Any] = {}  # kept for good, since a machine may still be running their code


@functools.cache
def _host() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # some systems do not say
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _target_machine() -> Any:
    triple, cpu, features = _host()
    return llvm.Target.from_triple(triple).create_target_machine(cpu, features, 2, codemodel="jitdefault", jit=True)


def emit(text: str, exports: Collection[str], unroll: bool = False) -> bytes:
    """Optimise an LLVM module. Only the functions in `exports` stay visible."""
    machine, module = _target_machine(), llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = _host()[0], str(machine.target_data)
    module.verify()
    for function in module.functions:
        if function.name not in exports and not function.is_declaration:
            function.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3 if unroll else 2)
    tuning.loop_vectorization, tuning.loop_unrolling = False, unroll  # the loops are short
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    code: bytes = machine.emit_object(module)
    return code


def link(code: bytes) -> Any:
    """An engine with `get_function_address(name)`. The code lasts as long as the engine does."""
    machine = _target_machine()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly("", llvm.create_context()), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine


def cached(name: str, build: Callable[[], bytes]) -> bytes:
    """What `build` gives, from disk if this kind of computer has built it before."""
    computer = hashlib.sha256(repr((_host(), llvmlite.__version__)).encode()).hexdigest()[:8]
    return cache.fetch(f"{name}-{computer}") or cache.keep(f"{name}-{computer}", build())


def rules_address(text: str, before_building: Callable[[], None]) -> int:
    """The address of a translation's `entry`. The text itself names the build, so stale code cannot be picked up."""

    def build() -> bytes:
        before_building()
        return emit(text, ["entry"], unroll=True)

    name = hashlib.sha256(text.encode()).hexdigest()[:32]
    if name not in _engines:
        _engines[name] = link(cached(f"rules-{name}", build))
    address: int = _engines[name].get_function_address("entry")
    return address
