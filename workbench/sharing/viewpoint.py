"""What a report from one seat's viewpoint leaves out, beyond what that seat's own boards and log already hide."""

from __future__ import annotations

import re
from collections.abc import Sequence

from workbench.errors import WorkbenchError
from workbench.seeds import whole_number
from workbench.sharing.exhibits import Exhibit, Text
from workbench.sharing.saved import SavedMatch, shared_steps
from workbench.sharing.unseen import naming

Item = Text | SavedMatch | Exhibit
BLANK = "[hidden]"
_SEED = re.compile(r"(\bseeds?\W{1,3}|시드\W{0,3})\d+(,\d{3})*", re.IGNORECASE)


class Viewpoint:
    """The seat None sees everything."""

    def __init__(self, items: Sequence[Item], seat: int | None) -> None:
        matches = [item for item in items if isinstance(item, SavedMatch)]
        if seat is not None:
            if not matches:
                raise WorkbenchError("This playtest has no match to see from a seat. Export it without `seat`.")
            seat = whole_number("seat", seat, 0, max(match._record["rules"]["seats"] for match in matches) - 1)
        self.seat = seat
        self.items: list[Item] = []
        for item in items:
            if seat is None or self._is_safe(item, seat):
                self.items.append(item)
        self.left_out = len(items) - len(self.items)
        # A short seed cannot be told from a score, so only a long one is blanked wherever it stands.
        self._seeds = naming(
            [f"{match.seed:{commas}}" for match in matches if match.seed > 9999 for commas in ("", ",")]
        )
        shown = [item for item in self.items if isinstance(item, SavedMatch)]
        self._cards = naming([name for match in shown for name in match._view(seat)["unseen"]])

    def unseeded(self, text: str) -> str:
        """For the workbench's own sentences. A run's seed would give away the deal of each game in it."""
        return text if self.seat is None else self._seeds.sub(BLANK, _SEED.sub(lambda it: it[1] + BLANK, text))

    def words(self, text: str) -> str:
        """For what people wrote: without seeds, and without the names of cards that the seat never saw."""
        return self._cards.sub(BLANK, self.unseeded(text))

    def _is_safe(self, item: Item, seat: int) -> bool:
        if isinstance(item, Exhibit):  # a designer's own chart, board or table could show anything
            return item.record["kind"] in ("run", "analysis")
        if isinstance(item, Text):
            return True
        # Another line from the same deal turns up cards that are hidden in the first.
        same_deal = [it for it in self.items if isinstance(it, SavedMatch) and _deal(it) == _deal(item)]
        return seat < item._record["rules"]["seats"] and all(_one_line(item, other) for other in same_deal)


def _deal(match: SavedMatch) -> tuple[str, object]:
    record = match._record
    return record["rules"]["name"], record["position"] or record["seed"]


def _one_line(one: SavedMatch, other: SavedMatch) -> bool:
    shorter = min(len(one.history), len(other.history))
    return one._start == other._start and shared_steps(one.history, other.history) == shorter
