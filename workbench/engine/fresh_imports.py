"""Lets a file of rules import the author's modules as they now stand on the disk, whatever was imported before."""

from __future__ import annotations

import contextlib
import importlib
import linecache
import os
import sys
import time
import types
import weakref
from collections.abc import Iterator
from pathlib import Path

from workbench.engine.parts import is_library
from workbench.engine.sources import nested_codes

_STARTED = time.time_ns()
_neighbours: set[str] = set()  # the packages that loading a file brought in from beside it
_edited: weakref.WeakSet[types.ModuleType] = weakref.WeakSet()


@contextlib.contextmanager
def fresh_imports(folder: Path, code: types.CodeType) -> Iterator[None]:
    """Inside it, `folder` is searched first. A module that the notebook imported is shared until one is edited."""
    for name in [name for name in sys.modules if name.split(".")[0] in _neighbours]:
        del sys.modules[name]
    _neighbours.clear()
    own = _own_modules()
    edited = [name for name, module in own.items() if _was_edited(module)]
    roots = {_root_of(own[name]) for name in edited}  # their other modules may hold what they took from these
    packages = {name.split(".")[0] for name, module in own.items() if _root_of(module) in roots}
    hidden = {name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] in packages}
    for name in edited:  # bytecode is trusted by size and whole seconds, which misses a quick edit
        with contextlib.suppress(OSError):
            os.remove(_bytecode_of(own[name]))
        _edited.add(own[name])
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode
        for name, module in _own_modules().items():
            if name not in before:
                linecache.checkcache(module.__file__)
                if _root_of(module) == folder and name.split(".")[0] not in before | packages:
                    _neighbours.add(name.split(".")[0])
        renewed = {name.split(".")[0] for name in sys.modules.keys() - before}
        renewed |= {name.split(".")[0] for part in nested_codes(code) for name in part.co_names}  # a rule may import
        sys.modules.update({name: module for name, module in hidden.items() if name.split(".")[0] not in renewed})


def _own_modules() -> dict[str, types.ModuleType]:
    return {
        name: module
        for name, module in list(sys.modules.items())
        if name.split(".")[0] not in ("__main__", "workbench")
        and isinstance(module, types.ModuleType)
        and not is_library(name)
        and str(vars(module).get("__file__")).endswith(".py")
    }


def _root_of(module: types.ModuleType) -> Path:
    """The folder on the search path that it was found in."""
    file = Path(module.__file__ or "").absolute()
    depth = module.__name__.count(".") + (file.stem == "__init__")
    return file.parents[min(depth, len(file.parents) - 1)]


def _bytecode_of(module: types.ModuleType) -> str:
    return getattr(module.__spec__, "cached", None) or ""


def _was_edited(module: types.ModuleType) -> bool:
    """Perhaps: Python does not note when it imported a module, but it wrote the bytecode then or before."""
    try:
        written = os.stat(module.__file__ or "").st_mtime_ns
    except OSError:
        return False
    try:
        return written >= os.stat(_bytecode_of(module)).st_mtime_ns
    except OSError:
        return module in _edited or written >= _STARTED - 10**9
