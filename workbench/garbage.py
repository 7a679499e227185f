"""Spares Python's collector of cycles the work that cannot free anything."""

from __future__ import annotations

import contextlib
import gc
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """For brief work that makes many objects and keeps them, which the collector would go over again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextlib.contextmanager
def importing() -> Iterator[None]:
    """What new modules make is there for good, so it goes straight to the oldest generation."""
    modules = len(sys.modules)
    with collector_paused():
        yield
        if len(sys.modules) > modules and not gc.get_freeze_count():  # what the program has frozen must stay so
            gc.freeze()
            gc.unfreeze()
