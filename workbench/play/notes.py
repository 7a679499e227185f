"""Notes pinned to the steps of a match."""

from __future__ import annotations

from typing import Any


class Annotated:
    def __init__(self) -> None:
        self._notes: list[Any] = []
