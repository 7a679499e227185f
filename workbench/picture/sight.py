"""All that a picture is told."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.engine.observation import Observation, Option, Seen
from workbench.errors import WorkbenchError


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
    observation: Observation | None = field(default=None, kw_only=True, compare=False)

    @property
    def state(self) -> Any:
        """The rules' fields, as typed values."""
        if self.observation is None:
            raise WorkbenchError("A Sight that is made by hand has only its view. match.scene(seat) gives all.")
        return self.observation.state

    @property
    def options(self) -> Sequence[Option]:
        return self.observation.options if self.observation else ()

    @property
    def moves(self) -> Sequence[Seen]:
        """`recent` as typed values."""
        return self.observation.recent if self.observation else ()

    @property
    def last_move(self) -> Seen | None:
        return self.moves[-1] if self.moves else None
