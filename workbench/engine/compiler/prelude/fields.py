"""The work of stored.py that is too long to lay out wherever a field is used."""

from __future__ import annotations

from typing import Any

from workbench.engine.compiler.prelude.intrinsics import load_field, save_field, shared


@shared
def load(kind: Any, at: int) -> None:
    load_field(kind, at)


@shared
def save(kind: Any, at: int, turn_ends: bool) -> None:
    save_field(kind, at, turn_ends)
