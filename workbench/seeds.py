"""Seeds stay under 15 digits, so that JavaScript and spreadsheets keep them whole."""

from __future__ import annotations

import operator
import secrets
from typing import Any

from workbench.errors import WorkbenchError, brief
from workbench.messages import _

SEED_LIMIT = 10**14


def checked_seed(seed: Any) -> int:
    """The seed as an int. With None, a fresh one."""
    if seed is None:
        return secrets.randbelow(10**9)
    return whole_number("seed", seed, 0, SEED_LIMIT - 1)


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool) or not low <= number <= high:
        raise WorkbenchError(
            _(
                "{name} cannot be {value}: it takes a whole number from {low:,} to {high:,}.",
                name=name,
                value=brief(value),
                low=low,
                high=high,
            )
        )
    return number
