"""Who is looking at the table: one viewpoint, or people who pass the screen from hand to hand."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.errors import WorkbenchError, brief
from workbench.messages import _
from workbench.play.match import Match
from workbench.play.notes import checked_text
from workbench.sharing.schema import MOST_IN_A_NAME


def keeps_secrets(match: Match) -> bool:
    described = match.description
    is_worded_apart = described.has_secret_actions or any(event.is_secret for event in described.events)
    return described.has_secrets or is_worded_apart or match.variant.blueprint.chooses_together


@dataclass
class Viewer:
    chosen: int | None = None  # the viewpoint, while the screen is not being passed
    passing: bool = False
    holder: int | None = None  # the seat that has lifted the cover
    hands_shown: bool = False  # at the end of a game
    names: dict[int, str] = field(default_factory=dict)
    writers: dict[str, int] = field(default_factory=dict)  # by a note's id: the seat that held the screen

    def cover(self, match: Match, people: Sequence[int]) -> int | None:
        """The seat to which the screen must go before anything shows: the next person to play."""
        if not (self.passing and people) or self.holder in people or self.hands_shown:
            return None
        return min(people, key=lambda seat: (seat - (match.player or 0)) % match.game.seats)

    def viewpoint(self, match: Match, people: Sequence[int]) -> int | None:
        if self.hands_shown:
            return None
        if self.passing and people:
            return self.holder if self.holder in people else self.cover(match, people)
        return self.chosen if self.chosen in range(match.game.seats) else None

    def name(self, seat: int | None) -> str:
        return self.names.get(seat, "") or _("Seat {seat}", seat=seat) if seat is not None else ""

    def names_for(self, matches: Sequence[Match]) -> list[str | None]:
        return [self.names.get(seat) or None for seat in range(max(match.game.seats for match in matches))]

    def rename(self, seat: int, name: object) -> None:
        self.names = {**self.names, seat: " ".join(checked_text("A player's name", name, MOST_IN_A_NAME).split())}

    def name_all(self, names: object, seats: int) -> None:
        if not isinstance(names, list | tuple) or len(names) != seats:
            raise WorkbenchError(f"names={brief(names)} must have {seats} entries, each a name or None.")
        for seat, name in enumerate(names):
            self.rename(seat, "" if name is None else name)
