"""Spares the first chart two seconds.

Altair imports jsonschema, which imports rfc3987_syntax wherever Jupyter is installed. That builds a parser for each
rule of a grammar of web addresses, and no chart uses it.
"""

from __future__ import annotations

import importlib
import importlib.util
import sys
from typing import Any

_NAME = "rfc3987_syntax"


def put_off_grammar() -> None:
    """Leaves a module in its place that imports the real one on first use."""
    if _NAME in sys.modules or (spec := importlib.util.find_spec(_NAME)) is None:
        return
    waiting = sys.modules[_NAME] = importlib.util.module_from_spec(spec)

    def member(name: str) -> Any:
        if name.startswith("_"):  # asked of every module by tools that look through them all
            raise AttributeError(name)
        if sys.modules.get(_NAME) is waiting:
            del sys.modules[_NAME]
        return getattr(importlib.import_module(_NAME), name)

    def is_valid_syntax(*arguments: Any, **options: Any) -> Any:
        return member("is_valid_syntax")(*arguments, **options)

    vars(waiting).update(__getattr__=member, is_valid_syntax=is_valid_syntax)
