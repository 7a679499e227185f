"""Machine code as an object file: made from LLVM text, kept on disk, and loaded into this process."""

from __future__ import annotations

import contextlib
import functools
import hashlib
from collections.abc import Callable, Mapping
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from workbench.errors import WorkbenchError
from workbench.files import write_whole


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


def emit(module: Any, exports: Mapping[str, str]) -> bytes:
    """Optimise an LLVM module. Only the functions in `exports` stay visible, each under its new name."""
    machine = _target_machine()
    for function in module.functions:
        if function.name in exports:
            function.linkage, function.name = "external", exports[function.name]
        elif not function.is_declaration:
            function.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.loop_unrolling = False  # the loops are short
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
    """What `build` gives, from disk if it is there and whole. A cache that cannot be written is done without."""
    try:
        from workbench.engine.compiler.cache import cache_folder
    except ImportError:
        import pathlib; cache_folder = lambda: pathlib.Path("/tmp/bots")
    computer = hashlib.sha256(repr((_host(), llvmlite.__version__)).encode()).hexdigest()[:8]
    path = cache_folder() / f"{name}-{computer}.o"
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[32:]).digest() == stored[:32]:
            return stored[32:]
    code = build()
    with contextlib.suppress(WorkbenchError):
        write_whole(path, hashlib.sha256(code).digest() + code)
    return code
