"""Has LLVM optimise a translation, and loads the machine code into this process."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from workbench.engine.compiler import cache

_SPEED_LEVEL = 3
_loaded: dict[str, tuple[Any, int]] = {}  # each engine stays alive as long as its code may run


@functools.cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features of every processor
        return llvm.get_host_cpu_name(), ""


def _target() -> Any:
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(cpu=name, features=features, opt=2, codemodel="jitdefault", jit=True)


def entry_address(text: str, before_building: Callable[[], None]) -> int:
    """The address of `entry`. The text itself names the build, so stale code cannot be picked up."""
    facts = (llvmlite.__version__, llvm.get_process_triple(), _processor(), _SPEED_LEVEL, text)
    name = hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
    if name not in _loaded:
        if (code := cache.fetch(name)) is None:
            before_building()
            cache.keep(name, code := _build(text))
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        _loaded[name] = engine, engine.get_function_address("entry")
    return _loaded[name][1]


def _build(text: str) -> bytes:
    target, module = _target(), llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    builder = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=_SPEED_LEVEL))
    builder.getModulePassManager().run(module, builder)
    code: bytes = target.emit_object(module)
    return code
