"""How play differs when a match is replayed under other parameters."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from workbench.engine import header, positions
from workbench.engine.description import description_of
from workbench.engine.interpreter import Interpreter
from workbench.engine.kinds import text_of
from workbench.errors import listing
from workbench.messages import _


class Difference(NamedTuple):
    reason: str
    seen_by: Collection[int]  # the seats to which the reason gives no secret away


def difference(old: Interpreter, new: Interpreter, action: str | None) -> Difference | None:
    """Points alone are no difference in play: showing them side by side is what a fork is for."""
    over, ending, player = new.cells[header.OVER], text_of(new.cells[header.ENDING]), new.cells[header.PLAYER]
    everyone, words = range(new.variant.seats), description_of(new.variant).words
    if over and not old.cells[header.OVER]:
        return Difference(
            _("The game now ends here ({ending}).", ending=words(ending)) if ending else _("The game now ends here."),
            everyone,
        )
    if old.cells[header.OVER] and not over:
        return Difference(_("The game no longer ends here."), everyone)
    if new.variant.seats != old.variant.seats:
        return Difference(
            _(
                "There are now {seats} players, not {other_seats}.",
                seats=new.variant.seats,
                other_seats=old.variant.seats,
            ),
            everyone,
        )
    if old.cells != new.cells:  # mostly they are equal, and reading every zone is slow
        before, after = (positions.zone_contents(machine.variant, machine.cells) for machine in (old, new))
        if changed := [path.lstrip("_") for path in after if before.get(path) != after[path]]:
            return Difference(_("Other things now lie in {changed}.", changed=listing(changed, most=3)), ())
    if not over and player != old.cells[header.PLAYER]:
        return Difference(
            _("Seat {player} is now to choose, not seat {other}.", player=player, other=old.cells[header.PLAYER]),
            everyone,
        )
    if not over and (turn := new.cells[header.TURN]) != old.cells[header.TURN]:
        return Difference(
            _("It is now turn {turn}, not turn {other}.", turn=turn, other=old.cells[header.TURN]), everyone
        )
    was, now = ({str(it): words(it) for it in machine.options} for machine in (old, new))
    if action is not None and action not in now:
        return Difference(_("{action!r} is no longer legal.", action=was.get(action, action)), (player,))
    if gone := [was[text] for text in was if text not in now]:
        return Difference(
            _("Seat {player} can no longer play {gone}.", player=player, gone=listing(gone, most=3)), (player,)
        )
    if added := [now[text] for text in now if text not in was]:
        return Difference(
            _("Seat {player} can now also play {added}.", player=player, added=listing(added, most=3)), (player,)
        )
    return None
