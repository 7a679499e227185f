"""All that a picture is told."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Sight:
    """A match as one viewpoint knows it. A picture gets nothing else, so it cannot give a secret away."""

    view: Mapping[str, Any]  # None for each thing unseen
    params: Any = None
    seats: int = 1
    seat: int | None = None  # the viewpoint; None sees everything
    player: int | None = None  # the seat to act
    actions: Sequence[str] = ()  # empty when the viewpoint may not know them
    last_action: str | None = None
    recent: Sequence[str] = field(default=(), kw_only=True)  # the actions of the turn that `last_action` was in
    # For the default picture: the component at each path of the view, such as "traders[].hand". It is one of
    # "per_seat", "list", "cells" followed by the board's columns and rows, or "zone", "grid" or "track" followed
    # by the names of the suits that it may hold.
    hints: Mapping[str, str] = field(default_factory=dict)
