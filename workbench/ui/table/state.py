"""Everything that goes on at a table, apart from how it looks. Each request of the page is a `do_` method."""

from __future__ import annotations

import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial

from workbench.errors import WorkbenchError
from workbench.messages import _
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.play.notes import Note
from workbench.play.steps import PERSON
from workbench.players.bot import Bot
from workbench.seeds import whole_number
from workbench.ui.background import BackgroundTask, Delivery
from workbench.ui.table import advice
from workbench.ui.table.advice import Expert, Hint
from workbench.ui.table.branches import Branch, Branches
from workbench.ui.table.drafts import Draft
from workbench.ui.table.pupils import Pupils
from workbench.ui.table.viewer import Viewer

MOST_TO_FINISH = 5_000


class Motion(Enum):
    PAUSED = auto()
    ANSWERING = auto()  # bots play their own seats
    REPLAYING = auto()  # the line plays to its end, and then bots answer
    WATCHING = auto()  # bots play the people's seats too


class TableState:
    def __init__(self, branches: Branches, seats: Sequence[Bot | None], viewer: Viewer) -> None:
        self.branches, self.viewer = branches, viewer
        self.sitters: list[Bot | None] = [None, *advice.HOUSE_BOTS]
        self.sitters.extend(seat for seat in seats if seat not in self.sitters)
        self._seats = dict(enumerate(seats))
        self.motion = Motion.ANSWERING
        self.error = ""
        self.hint: Hint | None = None
        self.draft: Draft | None = None
        self.curve_wanted = self.curve_whole = False
        self.finishing = False
        self.moment = 0  # counts each move along or between the lines, so that a late click can be told
        self.on_change: Callable[[], None] = lambda: None
        self._lock = threading.RLock()
        self.mover, self.adviser, self.charter = (BackgroundTask(self.changing) for _ in range(3))
        self.pupils = Pupils(self.changing)
        self._owed = 0  # decisions that the bots will make once they have had their lessons
        self._charted: tuple[Match, int | None, dict[int, Bot]] | None = None
        self._closed = False

    @property
    def match(self) -> Match:
        return self.branches.shown

    @property
    def viewpoint(self) -> int | None:
        return self.viewer.viewpoint(self.match, self.people)

    @property
    def cover(self) -> int | None:
        """The seat that the screen waits for, while nothing may show."""
        return self.viewer.cover(self.match, self.people)

    @property
    def people(self) -> list[int]:
        return [seat for seat in range(self.match.game.seats) if not self.sitter(seat)]

    @property
    def new_seats(self) -> list[int]:
        """Those that a change of parameters has added, and that nobody has been given yet."""
        return [seat for seat in range(self.match.game.seats) if seat not in self._seats]

    @property
    def notes(self) -> list[Note]:
        """Those on this line. While the screen is passed, one that a player wrote is theirs alone."""
        seat, notes = self.viewpoint, self.branches.current.match.notes
        if not self.viewer.passing or seat is None:
            return notes
        return [note for note in notes if self.viewer.writers.get(note.id, seat) == seat]

    def sitter(self, seat: int | None) -> Bot | None:
        return None if seat is None else self._seats.get(seat)

    @property
    def seated(self) -> dict[int, Bot]:
        """The bots, by seat."""
        return {seat: player for seat in range(self.match.game.seats) if (player := self.sitter(seat))}

    @property
    def bots_busy(self) -> bool:
        return self.mover.busy or self._owed > 0

    @property
    def _ready(self) -> dict[int, Bot]:
        """The bots that need no lesson, or have had it."""
        return {seat: ready for seat, player in self.seated.items() if (ready := self.pupils.ready(player))}

    @property
    def knows_actions(self) -> bool:
        return self.cover is None and self.viewpoint in (None, self.match.player)

    @property
    def moving(self) -> bool:
        """Whether the game goes on by itself."""
        if self.match.over or self.draft or self.motion is Motion.PAUSED:
            return False
        replaying = self.motion is Motion.REPLAYING and self.branches.step < self.branches.end
        return replaying or self.motion is Motion.WATCHING or self.sitter(self.match.player) is not None

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One change at a time. What goes wrong is kept to be shown, since no cell is there to show it."""
        with self._lock:
            try:
                self.catch_up()
                yield
            except Exception as error:
                self.error = explain(error)
                self.do_stop()
            self._follow_the_turn()
            if not self._closed:
                self.pupils.attend(self.seated.values(), self.match.variant)
                self._keep_moving()
                self._keep_charting()
            self.on_change()

    def catch_up(self) -> None:
        with self._lock:
            before = self.match
            self.branches.catch_up()
            if self.match is not before:
                self._moved(Motion.ANSWERING if self.branches.step == self.branches.end else Motion.PAUSED)

    def lend(self) -> Match:
        with self._lock:
            return self.branches.lend()

    def close(self) -> None:
        with self._lock:
            self.on_change, self._closed = lambda: None, True
            for task in self.mover, self.adviser, self.charter, self.pupils.tutor:
                task.cancel()

    def change(self, game: Game) -> None:
        self.branches.change(game)
        self._moved(Motion.PAUSED)

    def resume(self, sitters: Sequence[str]) -> None:
        """After earlier work has come back."""
        known = {str(sitter or PERSON): sitter for sitter in self.sitters}
        self._seats |= {seat: known[name] for seat, name in enumerate(sitters) if name in known}
        self.viewer.holder = None
        self._moved(Motion.PAUSED)

    def do_go(self, step: int) -> None:
        self.branches.go(min(step, self.branches.end))
        self._moved(Motion.PAUSED)

    def do_switch(self, branch: int) -> None:
        self.branches.switch(branch)
        self._moved(Motion.PAUSED)

    def do_restart(self) -> None:
        self.branches.restart()
        self.viewer.holder = None
        self._moved(Motion.ANSWERING)

    def do_play(self, action: str) -> None:
        if self.viewer.passing and not self.knows_actions:
            return  # even a refusal would list the seat's actions
        mover = self.match.player
        self.branches.play(action)
        if mover is not None:
            self._seats.setdefault(mover, None)
        self._moved(Motion.ANSWERING)

    def do_view(self, seat: int | None) -> None:
        self.viewer.chosen, self.viewer.passing = self.match.viewpoint(seat), False
        self.viewer.hands_shown, self.hint = False, None
        self.adviser.cancel()

    def do_passing(self, on: bool) -> None:
        self.viewer.passing = on
        self.do_hand_over()

    def do_hand_over(self) -> None:
        self.viewer.holder = None
        self._arrived()

    def do_uncover(self, seat: int) -> None:
        if seat == self.cover:
            self.viewer.holder = seat
            self.moment += 1

    def do_show_hands(self, on: bool) -> None:
        self.viewer.hands_shown = on and self.match.over

    def do_name(self, seat: int, name: str) -> None:
        self.viewer.rename(seat, name)

    def do_resume(self) -> None:
        self.motion = Motion.REPLAYING

    def do_sit(self, seat: int, who: int) -> None:
        self._seats[seat] = self.sitters[whole_number("who", who, 0, len(self.sitters) - 1)]
        self._moved(Motion.ANSWERING if self.branches.step == self.branches.end else Motion.PAUSED)

    def do_autoplay(self, on: bool) -> None:
        self.do_stop()
        if on:
            if self.match.over:
                self.do_go(0)
            replay = self.branches.step < self.branches.end or self.sitter(self.match.player)
            self.motion = Motion.REPLAYING if replay else Motion.WATCHING

    def do_tick(self) -> None:
        if not self.moving or self.bots_busy:
            return
        if self.branches.step < self.branches.end:
            self.branches.go(self.branches.step + 1)
            self._moved(self.motion)
        else:
            self.do_bot()

    def do_bot(self) -> None:
        self._owed = 1

    def do_finish(self) -> None:
        self._moved(Motion.PAUSED)
        if not self.match.over:
            self.finishing, self._owed = True, MOST_TO_FINISH

    def do_stop(self) -> None:
        self.mover.cancel()
        self.motion, self.finishing, self._owed = Motion.PAUSED, False, 0

    def do_hint(self) -> None:
        def work(match: Match, ready: dict[int, Bot]) -> Iterator[Delivery]:
            yield partial(setattr, self, "hint", advice.hint(match, advice.expert_for(match, ready.values())))

        if self.knows_actions and not self.match.over:
            self.adviser.start(work(self.match.at(self.branches.step), self._ready))

    def do_curve(self, on: bool) -> None:
        self.curve_wanted, self._charted = on, None
        self.charter.cancel()

    def do_ping(self) -> None:
        """Its answer shows the page that the kernel is there."""

    def do_dismiss(self) -> None:
        self.error = ""

    def do_draft(self, note: str | None) -> None:
        self.do_stop()
        edited = None if note is None else self.match.find_note(note)
        self.draft = Draft(edited, list(edited.marks), list(edited.arrows)) if edited else Draft()

    def do_tool(self, arrow: bool) -> None:
        if self.draft:
            self.draft.arrow_tool, self.draft.arrow_start = arrow, None

    def do_mark(self, places: Sequence[str | Sequence[float]]) -> None:
        if self.draft:
            self.draft.touch(self.match.scene(self.viewpoint), places)

    def do_wipe(self) -> None:
        if self.draft:
            self.draft = Draft(self.draft.edited, arrow_tool=self.draft.arrow_tool)

    def do_save(self, text: str, author: str) -> None:
        if draft := self.draft:
            write = partial(self.match.edit_note, draft.edited) if draft.edited else self.match.annotate
            note = write(text, author=author, marks=draft.marks, arrows=draft.arrows)
            if self.viewer.passing and self.viewpoint is not None and not self.match.over:
                self.viewer.writers[note.id] = self.viewpoint
            self.do_cancel()

    def do_cancel(self) -> None:
        self.draft, self.error = None, ""

    def do_remove(self, note: str) -> None:
        self.match.remove_note(note)

    def _moved(self, motion: Motion) -> None:
        self.do_stop()
        self._arrived()
        self.motion = motion

    def _arrived(self) -> None:
        self.adviser.cancel()
        self.moment, self.hint, self.draft, self.error = self.moment + 1, None, None, ""
        self.viewer.hands_shown = False

    def _follow_the_turn(self) -> None:
        """The holder keeps the screen while bots play and while looking back, until another person is to play."""
        is_live = self.branches.step == self.branches.end and self.motion is not Motion.WATCHING and not self.finishing
        player, people = self.match.player, self.people
        if self.viewer.holder not in people or (is_live and player in people and player != self.viewer.holder):
            self.viewer.holder = None

    def _keep_moving(self) -> None:
        if not self._owed:
            return
        ready = self._ready
        needed = [seat for seat in self.seated if self._owed > 1 or seat == self.match.player]
        if any(self.sitter(seat) in self.pupils.failures for seat in needed):
            self.do_stop()
        elif all(seat in ready for seat in needed):
            self.mover.start(self._bot_moves(self.match.at(self.branches.step), ready, self._owed))
            self._owed = 0

    def _bot_moves(self, match: Match, ready: dict[int, Bot], most: int) -> Iterator[Delivery]:
        def play(actions: list[str], last: bool) -> None:
            for action in actions:
                self.branches.play(action)
            self._arrived()
            if last:
                self.mover.cancel()
                if self.finishing and not self.match.over:
                    raise WorkbenchError(
                        _("The bots played {most:,} more steps, and the game has not ended.", most=most)
                    )
                self.finishing = False

        for actions, last in advice.moves(match, ready, most):
            yield partial(play, actions, last)

    def _keep_charting(self) -> None:
        branch, viewpoint, ready = self.branches.current, self.viewpoint, self._ready
        if self.curve_wanted and self._charted != (branch.match, viewpoint, ready):
            self._charted, self.curve_whole = (branch.match, viewpoint, ready), False
            self.charter.start(self._chart(branch, branch.match.at(self.branches.end), viewpoint, ready))

    def _chart(self, branch: Branch, line: Match, viewpoint: int | None, ready: dict[int, Bot]) -> Iterator[Delivery]:
        def begin(expert: Expert | None) -> None:
            if expert != branch.expert:  # the gap between two bots' opinions would look like a swing
                branch.expert, branch.chances = expert, {}
            branch.chances.setdefault(viewpoint, {})

        expert = advice.expert_for(line, ready.values())
        yield partial(begin, expert)
        chances = branch.chances[viewpoint]
        for batch in advice.curve(line, viewpoint, set(chances), expert):
            yield partial(chances.update, batch)
        yield partial(setattr, self, "curve_whole", True)


def explain(error: Exception) -> str:
    if isinstance(error, WorkbenchError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} (in {frame.name}, line {frame.lineno}: {frame.line})"
