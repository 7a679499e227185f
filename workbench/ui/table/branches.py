"""The lines of play at a table, and the step of one of them that is on show. Nothing here knows of widgets."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from workbench.errors import WorkbenchError
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.play.steps import Step
from workbench.seeds import whole_number

if TYPE_CHECKING:
    from workbench.ui.table.advice import Expert

MOST_BRANCHES = 1_000


def action_after(match: Match, step: int) -> str | None:
    decision = match.steps[step + 1].decision if step < match.step else None
    return str(decision.action) if decision else None


@dataclass(eq=False)
class Branch:
    match: Match  # at the end of the line
    name: str
    old: Match | None = None  # in a what-if: the same line under the parameters that it replaced
    trial_of: Branch | None = None  # set until a what-if is played on; till then the next change takes its place
    chances: dict[int | None, dict[int, list[float]]] = field(default_factory=dict)  # by viewpoint, step and seat
    expert: Expert | None = None  # who gave those chances, if not the search bot

    def shares(self, other: Branch, step: int) -> bool:
        mine, theirs = self.match.steps, other.match.steps
        return step < min(len(mine), len(theirs)) and mine[step] is theirs[step]


def at(match: Match, step: int) -> Match:
    """Like `match.at`, but a note pinned to the copy reaches every line that passes that way."""
    twin = match.at(step)
    twin.book = match.book
    return twin


class Branches:
    def __init__(self, match: Match) -> None:
        self.all = [Branch(at(match, match.step), "Main line")]
        self.current = self.all[0]
        self._lent: tuple[Match, list[Step]] | None = None  # with its steps as the table last saw them
        self.go(self.end)

    @property
    def end(self) -> int:
        return self.current.match.step

    def go(self, step: int) -> None:
        self.shown = at(self.current.match, step)
        self.step, self._lent = self.shown.step, None

    def switch(self, number: int) -> None:
        self.current = self.all[whole_number("branch", number, 0, len(self.all) - 1)]
        self.go(self.end)

    def turn_starts(self) -> list[int]:
        steps = self.current.match.steps
        return [number for number, step in enumerate(steps) if not number or step.turn != steps[number - 1].turn]

    def play(self, action: str) -> None:
        """Follow a line that already goes this way, or extend this one, or else open a branch."""
        step, here = self.step, self.current
        after = at(here.match, step)
        after.apply(action)
        if after.diverged_at is not None and step < after.diverged_at:
            after.diverged_at = None  # a new line leaves the what-if before the place where play differed
        action = str(action_after(after, step))
        for branch in (here, *self.all):
            if branch.shares(here, step) and action_after(branch.match, step) == action:
                self.current = branch
                self.go(step + 1)
                return
        line, old = at(after, step + 1), _followed(here.old, after)
        if step < self.end:
            chances = {seat: {n: known[n] for n in known if n <= step} for seat, known in here.chances.items()}
            self._open(Branch(line, f"From step {step}", old, chances=chances, expert=here.expert))
        else:
            here.match, here.old = line, old
        here.trial_of = None
        self.shown, self.step, self._lent = after, step + 1, None

    def lend(self) -> Match:
        """A copy of the match on show for the user's code, which runs while bots may be using the table."""
        if self._lent is None:
            self._lent = at(self.shown, self.step), list(self.shown.steps)
        return self._lent[0]

    def catch_up(self) -> None:
        """Take in what code has done to the match that was lent, as if it had been done at the table."""
        if self._lent is None:
            return
        lent, before = self._lent
        now = copy.copy(lent)
        if now.steps[-1] is not before[-1]:
            common = sum(mine is theirs for mine, theirs in zip(now.steps, before, strict=False)) - 1
            self.go(common)
            for action in now.played[common:]:
                self.play(action)
            self._lent = lent, now.steps

    def change(self, game: Game) -> None:
        """Replay this line under other parameters, as a new branch."""
        step, at_end, here = self.step, self.step == self.end, self.current
        base = here.trial_of or here
        if any(note not in base.match.notes for note in here.match.notes):
            base = here  # a what-if with a note on it is kept
        trial = None if base is here else here
        if changes := differences(base.match.game, game):
            match = base.match.replayed_in(game)
            self._open(Branch(match, f"What if {changes}", copy.copy(base.match), base), instead_of=trial)
            base.trial_of = None
        else:
            self.current = base
            if trial:
                self.all.remove(trial)
        self.go(self.end if at_end else min(step, self.end))

    def restart(self) -> None:
        match = self.shown.game.new()
        self._open(Branch(match, f"Seed {match.seed}"))
        self.go(0)

    def old_shown(self) -> Match | None:
        """The match to set beside a what-if: at this step if the same actions led there, or else at its end."""
        if (old := self.current.old) is None:
            return None
        return old.at(self.step) if old.history[: self.step] == self.shown.history else old

    def _open(self, branch: Branch, instead_of: Branch | None = None) -> None:
        if instead_of:
            self.all.remove(instead_of)
        elif len(self.all) >= MOST_BRANCHES:
            raise WorkbenchError(
                f"A table holds {MOST_BRANCHES:,} branches. Go on at a new one: wb.table(table.match)."
            )
        self.all.append(branch)
        self.current = branch


def _followed(old: Match | None, new: Match) -> Match | None:
    """`old` with the last action of `new` too, for as long as the two can be played alike."""
    if old is None:
        return None
    *before, action = new.history
    if old.history[: len(before)] != before or action_after(old, len(before)) == action:
        return old
    twin = old.at(len(before))
    if action not in twin.actions():
        return old
    twin.apply(action)
    return twin


def differences(old: Game, new: Game) -> str:
    """Such as "flush=5, cards edited"."""
    before, after = old.params, new.params
    changed = [name for name, declared in new.parameters.items() if not declared.same(before[name], after[name])]
    return ", ".join(
        f"{name} edited" if hasattr(after[name], "height") else f"{name}={after[name]!r}" for name in changed
    )
