"""How play differs when a match is replayed under other parameters."""

from __future__ import annotations

from workbench.engine import header, positions
from workbench.engine.interpreter import Interpreter
from workbench.engine.kinds import text_of
from workbench.errors import listing

OTHER_CONTENTS = "Other things now lie in"  # the zones that follow may be hidden ones


def difference(old: Interpreter, new: Interpreter, action: str | None) -> str:
    """Points alone are no difference in play: showing them side by side is what a fork is for."""
    over, ending, player = new.cells[header.OVER], text_of(new.cells[header.ENDING]), new.cells[header.PLAYER]
    if over != old.cells[header.OVER]:
        ended = "now ends here" + (f" ({ending})" if ending else "")
        return f"The game {ended if over else 'no longer ends here'}."
    if new.variant.seats != old.variant.seats:
        return f"There are now {new.variant.seats} players, not {old.variant.seats}."
    if old.cells != new.cells:  # mostly they are equal, and reading every zone is slow
        before, after = (positions.zone_contents(machine.variant, machine.cells) for machine in (old, new))
        if changed := [path.lstrip("_") for path in after if before.get(path) != after[path]]:
            return f"{OTHER_CONTENTS} {listing(changed, most=3)}."
    if not over and player != old.cells[header.PLAYER]:
        return f"Seat {player} is now to choose, not seat {old.cells[header.PLAYER]}."
    was, now = (dict.fromkeys(map(str, machine.options)) for machine in (old, new))
    if action is not None and action not in now:
        return f"{action!r} is no longer legal."
    if gone := [text for text in was if text not in now]:
        return f"Seat {player} can no longer play {listing(gone, most=3)}."
    if added := [text for text in now if text not in was]:
        return f"Seat {player} can now also play {listing(added, most=3)}."
    return ""
