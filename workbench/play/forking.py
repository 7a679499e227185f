"""Replays a match under other parameters, and finds where play first differs."""

from __future__ import annotations

from workbench.engine import positions
from workbench.errors import WorkbenchError, listing
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.play.notes import NoteBook

OTHER_CONTENTS = "Other things now lie in"  # the zones that follow may be hidden ones


def fork(match: Match, game: Game) -> Match:
    if match.is_resampled:
        if game.changes.keys() != match.game.changes.keys() or repr(game) != repr(match.game):
            raise WorkbenchError("A resampled match has no start to replay. Fork the original, then resample that.")
        return match.at(len(match.history))
    old, new = match.at(0), Match(game, match.seed, match.start_position)
    for step, action in enumerate([*match.played, None]):
        if new.diverged_at is None and (difference := _difference(old, new, action)):
            new.diverged_at, new.divergence = step, difference
        if action is None or action not in new.actions():
            break
        new.apply(action)
        if new.diverged_at is None:
            old.apply(action)
    # A note goes along only as far as play is the same. The original keeps them all.
    new.book = NoteBook(note for note in match.notes if new.diverged_at is None or note.step < new.diverged_at)
    return new


def _difference(old: Match, new: Match, action: str | None) -> str:
    """Points alone are no difference in play: showing them side by side is what a fork is for."""
    if new.over != old.over:
        ended = "now ends here" + (f" ({new.ending})" if new.ending else "")
        return f"The game {ended if new.over else 'no longer ends here'}."
    if new.game.seats != old.game.seats:
        return f"There are now {new.game.seats} players, not {old.game.seats}."
    if old.machine.cells != new.machine.cells:  # mostly they are equal, and reading every zone is slow
        before, after = (positions.zone_contents(match.variant, match.machine.cells) for match in (old, new))
        if changed := [path.lstrip("_") for path in after if before.get(path) != after[path]]:
            return f"{OTHER_CONTENTS} {listing(changed, most=3)}."
    if new.player != old.player:
        return f"Seat {new.player} is now to choose, not seat {old.player}."
    was, now = dict.fromkeys(old.actions()), dict.fromkeys(new.actions())
    if action is not None and action not in now:
        return f"{action!r} is no longer legal."
    if gone := [text for text in was if text not in now]:
        return f"Seat {new.player} can no longer play {listing(gone, most=3)}."
    if added := [text for text in now if text not in was]:
        return f"Seat {new.player} can now also play {listing(added, most=3)}."
    return ""
