"""What the designer is told about compiling."""

from __future__ import annotations

import contextlib
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from typing import Any

from workbench.messages import _


class InterpretedWarning(UserWarning):
    """The rules use Python outside the compiled subset."""


def warn_interpreted(title: str, reason: str) -> None:
    message = _(
        "{title} runs interpreted, which is hundreds of times slower, because of {reason}.", title=title, reason=reason
    )
    warnings.warn_explicit(message, InterpretedWarning, "workbench", 0)


@contextlib.contextmanager
def compiling(what: str) -> Iterator[None]:
    """In a notebook the line goes away afterwards. Background threads say nothing: their cell may be long gone."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    line, started = (
        _("Compiling {what}. This happens once; changing a parameter never repeats it...", what=what),
        time.monotonic(),
    )
    shell: Any = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if getattr(shell, "kernel", None):
        handle = sys.modules["IPython.display"].display({"text/plain": line}, raw=True, display_id=True)
        try:
            yield
        finally:
            handle.update({"text/plain": ""}, raw=True)
    else:
        print(line, end=" ", file=sys.stderr, flush=True)
        try:
            yield
        finally:
            print(f"{time.monotonic() - started:.1f} s", file=sys.stderr)
