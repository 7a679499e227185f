"""How play differs when a match is replayed under other parameters."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from workbench.engine import header, positions
from workbench.engine.interpreter import Interpreter
from workbench.engine.kinds import text_of
from workbench.errors import listing


class Difference(NamedTuple):
    reason: str
    seen_by: Collection[int]  # the seats to which the reason gives no secret away


def difference(old: Interpreter, new: Interpreter, action: str | None) -> Difference | None:
    """Points alone are no difference in play: showing them side by side is what a fork is for."""
    over, ending, player = new.cells[header.OVER], text_of(new.cells[header.ENDING]), new.cells[header.PLAYER]
    everyone = range(new.variant.seats)
    if over and not old.cells[header.OVER]:
        return Difference(f"The game now ends here ({ending})." if ending else "The game now ends here.", everyone)
    if old.cells[header.OVER] and not over:
        return Difference("The game no longer ends here.", everyone)
    if new.variant.seats != old.variant.seats:
        return Difference(f"There are now {new.variant.seats} players, not {old.variant.seats}.", everyone)
    if old.cells != new.cells:  # mostly they are equal, and reading every zone is slow
        before, after = (positions.zone_contents(machine.variant, machine.cells) for machine in (old, new))
        if changed := [path.lstrip("_") for path in after if before.get(path) != after[path]]:
            return Difference(f"Other things now lie in {listing(changed, most=3)}.", ())
    if not over and player != old.cells[header.PLAYER]:
        return Difference(f"Seat {player} is now to choose, not seat {old.cells[header.PLAYER]}.", everyone)
    if not over and (turn := new.cells[header.TURN]) != old.cells[header.TURN]:
        return Difference(f"It is now turn {turn}, not turn {old.cells[header.TURN]}.", everyone)
    was, now = (dict.fromkeys(map(str, machine.options)) for machine in (old, new))
    if action is not None and action not in now:
        return Difference(f"{action!r} is no longer legal.", (player,))
    if gone := [text for text in was if text not in now]:
        return Difference(f"Seat {player} can no longer play {listing(gone, most=3)}.", (player,))
    if added := [text for text in now if text not in was]:
        return Difference(f"Seat {player} can now also play {listing(added, most=3)}.", (player,))
    return None
