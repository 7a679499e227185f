"""The lines of play at a table, and the step of one of them that is on show. Nothing here knows of widgets."""

from __future__ import annotations

import contextlib
import copy
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from workbench.errors import WorkbenchError
from workbench.messages import _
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
    title: str = ""  # if a playtest gave it one
    forked_at: int | None = None  # the step at which it left another line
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
        self.all = [Branch(at(match, match.step))]
        self.game = match.game  # as the table opened with it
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
        old = here.old and _followed(here.old, after)
        line = at(after, step + 1)
        if step < self.end:
            chances = {seat: {n: known[n] for n in known if n <= step} for seat, known in here.chances.items()}
            self._open(Branch(line, forked_at=step, old=old, chances=chances, expert=here.expert))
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
        if differences(base.match.game, game):
            match = base.match.replayed_in(game, in_place=True)
            what_if = Branch(match, forked_at=base.forked_at, old=copy.copy(base.match), trial_of=base)
            self._open(what_if, instead_of=trial)
            base.trial_of = None
        else:
            self.current = base
            if trial:
                self.all.remove(trial)
        self.go(self.end if at_end else min(step, self.end))

    def restart(self) -> None:
        self._open(Branch(self.shown.game.new()))
        self.go(0)

    def old_shown(self) -> Match | None:
        """The match to set beside a what-if: its end beside an end, or else the same step of the same turn."""
        if (old := self.current.old) is None or self.shown.over:
            return old
        if old.history[: self.step] != self.shown.history:
            return None
        same = old.at(self.step)
        return same if same.over or same.turn == self.shown.turn else None

    def nearest(
        self, game: Game, seed: int, position: Mapping[str, Any] | None, resampled: bool, actions: Sequence[str]
    ) -> Match | None:
        """The match that is furthest along these actions, of those here that have this start."""
        start = seed, position, resampled
        lines = [it.match for it in self.all if _start(it.match) == start and not differences(it.match.game, game)]
        shared = {line: _shared(line, actions) for line in lines}
        return at(best := max(lines, key=shared.__getitem__), shared[best]) if lines else None

    def graft(self, branch: Branch, old: Match | None = None) -> Branch:
        """Takes in a line that goes on from `nearest`, unless it is here already. Returns the branch that has it."""
        step = branch.match.step
        if known := next((each for each in self.all if each.shares(branch, step)), None):
            known.trial_of = None
            return known
        branch.old = old and _set_beside(old, branch.match)
        if shorter := next((each for each in self.all if each.shares(branch, each.match.step)), None):
            shorter.match, shorter.old, shorter.trial_of = branch.match, branch.old, None
            return shorter
        if branch.forked_at is None:
            branch.forked_at = self._last_shared(branch)
        self._open(branch)
        return branch

    def adopt(self, branch: Branch) -> None:
        """Takes in a line that was played elsewhere: as a fork or a what-if, where it is one of a line that is here."""
        match, history = branch.match, branch.match.history
        kin = self.nearest(match.game, *_start(match), history)
        if kin and kin.book is match.book:
            match.steps[: len(kin.steps)] = kin.steps
        others = [it.match for it in self.all if _start(it.match) == _start(match)]
        if others and differences(others[0].game, match.game):
            others = [other for other in others if differences(other.game, match.game)]
            branch.old = _set_beside(max(others, key=lambda other: _shared(other, history)), match)
        branch.forked_at = self._last_shared(branch)
        self._open(branch)

    def make_room(self, more: int) -> None:
        if len(self.all) + more > MOST_BRANCHES + (len(self.all) == 1):  # a table's only line may be among them
            raise WorkbenchError(
                _(
                    "A table holds {most_branches:,} branches. Go on at a new one: wb.table(table.match).",
                    most_branches=MOST_BRANCHES,
                )
            )

    def _last_shared(self, branch: Branch) -> int | None:
        steps = (
            step for step in reversed(range(branch.match.step + 1)) if any(it.shares(branch, step) for it in self.all)
        )
        return next(steps, None)

    def _open(self, branch: Branch, instead_of: Branch | None = None) -> None:
        if instead_of:
            self.all.remove(instead_of)
        self.make_room(1)
        self.all.append(branch)
        self.current = branch


def _start(match: Match) -> tuple[int, Mapping[str, Any] | None, bool]:
    return match.seed, json.loads(json.dumps(match.start_position, default=str)), match.is_resampled


def _shared(match: Match, actions: Sequence[str]) -> int:
    return len(list(takewhile(lambda step: action_after(match, step) == actions[step], range(len(actions)))))


def _followed(old: Match, new: Match) -> Match:
    """`old` with the last action of `new` too, while the two can be played alike. Marks where they first differ."""
    *before, action = new.history
    step, decision = len(before), new.steps[-1].decision
    if decision is None or old.history[:step] != before:
        return old
    if action_after(old, step) == action:
        new.note_difference(old.at(step + 1))
    elif new.diverged_at is None or old.step == step:  # once play differs, the old result must stay to be compared
        twin = old.at(step)
        if (twin.player, twin.turn) == (decision.player, decision.turn):
            with contextlib.suppress(WorkbenchError):
                twin.apply(action)
                new.note_difference(twin)
                return twin
    return old


def _set_beside(old: Match, line: Match) -> Match:
    """As `_followed`, for a whole line at once."""
    was, now, on_old_line = old.at(0), line.at(0), True
    now.diverged_at = None
    for action in [*line.history, None]:
        recorded = action_after(old, now.step) if on_old_line else None
        now.note_difference(was, recorded)
        if action is None or now.diverged_at is not None:
            break
        on_old_line = action == recorded
        was.apply(action)
        now.apply(action)
    line.diverged_at, line.divergence, line.divergence_seen_by = now.diverged_at, now.divergence, now.divergence_seen_by
    return old if on_old_line else was


def differences(old: Game, new: Game) -> str:
    """Such as "flush=5, cards edited"."""
    before, after = old.params, new.params
    changed = [name for name, declared in new.parameters.items() if not declared.same(before[name], after[name])]
    return ", ".join(
        _("{name} edited", name=name) if hasattr(after[name], "height") else f"{name}={after[name]!r}"
        for name in changed
    )
