"""The hash index of a constant set or dict. Compiled code probes it with `comparisons.hashed`, the twin of `_hash`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from enum import Enum
from typing import Any

from workbench.engine.kinds import HIGHEST, INT, LOWEST, float_word, kind_of
from workbench.rules.chance import mix
from workbench.rules.records import Record, field_values

DEFAULT_DICTS = {factory: f"defaultdict({factory.__name__})" for factory in (int, float, list, set, dict, Counter)}
HASHED = ("set", "frozenset", "dict", "Counter", *DEFAULT_DICTS.values())
FEW = 8  # up to this many keys need no index: comparing each is quicker


def index_size(count: int) -> int:
    return 0 if count <= FEW else 1 << (2 * count).bit_length()


def index_words(keys: Collection[Any]) -> list[int]:
    """Open addressing: a slot holds the place of a key plus one, or 0."""
    slots = [0] * index_size(len(keys))
    for place, key in enumerate(keys if slots else ()):
        at = _hash(key) % len(slots)
        while slots[at]:
            at = (at + 1) % len(slots)
        slots[at] = place + 1
    return slots


def _hash(key: Any) -> int:
    if isinstance(key, frozenset | tuple | Record):
        total = 0
        for part in field_values(key) if isinstance(key, Record) else key:
            total = total ^ _hash(part) if isinstance(key, frozenset) else mix(total ^ _hash(part))
        return total
    if isinstance(key, float):
        return mix(int(key) if key.is_integer() and LOWEST <= key <= HIGHEST else float_word(key))
    return 0 if key is None else mix((kind_of(type(key)) if isinstance(key, str | Enum) else INT).encode(key)[0])
