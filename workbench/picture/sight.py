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
    hints: Mapping[str, str] = field(default_factory=dict)  # the kind of component behind each key of the view
