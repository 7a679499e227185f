"""Turns rules into machine code. Other packages use only the names here, which do not load LLVM."""

from workbench.engine.compiler import abi
from workbench.engine.compiler.kernels import Kernels
from workbench.engine.compiler.native import (
    NativeGame,
    NativeMachine,
    compile_in_background,
    compiled,
    is_compiled,
    native_game,
)
from workbench.engine.compiler.notices import InterpretedWarning, compiling
from workbench.engine.compiler.translation import NotCompilable

__all__ = [
    "InterpretedWarning",
    "Kernels",
    "NativeGame",
    "NativeMachine",
    "NotCompilable",
    "abi",
    "compile_in_background",
    "compiled",
    "compiling",
    "is_compiled",
    "native_game",
]
