"""What the tuner is doing, with no widget in it: one thread plays games, one draws them, and one teaches bots."""

from __future__ import annotations

import contextlib
import functools
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from workbench.analysis.comparison import compare
from workbench.engine.blueprint import Variant
from workbench.errors import WorkbenchError, brief
from workbench.estimates.charts import MOST_RUNS
from workbench.estimates.custom import Metrics
from workbench.estimates.marks import plain
from workbench.messages import _, keyed
from workbench.play.game import Game
from workbench.players.bot import LEARNED
from workbench.players.learning import usual_bot
from workbench.players.lessons import Supervision
from workbench.runs.batches import Batch
from workbench.runs.dispatch import Stop, is_ready, play_batches
from workbench.runs.run import Run
from workbench.seeds import whole_number
from workbench.ui.background import BackgroundTask, Delivery
from workbench.ui.table.branches import differences
from workbench.ui.tuner.course import Course, taught
from workbench.ui.tuner.drawing import Drawing, drawings
from workbench.ui.tuner.trial import GLIMPSE, Cast, Trial
from workbench.ui.tutor import AT_REST, Tutor

BASELINE, NOW = keyed(_("baseline")), keyed(_("now"))
MOST_GAMES = 100_000
MOST_PINS = MOST_RUNS - 2
MOST_LETTERS = 40
MOST_PROVISIONAL = 200  # games with an old bot; more would only hold up its lesson
_GLIMPSE_WITHIN = 0.15  # seconds, after which any number will do
_HEAD_START = 0.3  # seconds that the games wait, at most, so that the first charts have the processor to themselves
_TELL_EVERY = 0.1  # seconds between reports of progress, each of which costs the page a frame
# Rough drawings take time from the games, so each is followed by a rest: this many seconds, or times its own length.
_LEAST_REST, _REST_RATIO = 0.7, 6


def _gathered(batches: Iterator[Batch], end: int) -> Iterator[list[Batch]]:
    """A few at a time, up to game `end`."""
    waiting, due = [], time.monotonic() + _TELL_EVERY
    for batch in batches:
        waiting.append(batch)
        if time.monotonic() > due or batch.first + batch.count == end:
            yield waiting
            waiting, due = [], time.monotonic() + _TELL_EVERY


class Bench:
    """All changes happen inside `changing()`, which ends by calling `on_change`."""

    def __init__(
        self, game: Game, baseline: Game, games: int, metrics: Metrics, workers: int | None, options: dict[str, Any]
    ) -> None:
        self._guessed_bots = options["bots"] is None  # whether the rules compile is not known yet, nor waited for
        if self._guessed_bots:
            learns = options["compiled"] and not baseline.variant.blueprint.has_evaluate
            options = {**options, "bots": LEARNED if learns else "greedy"}
        self.games, self.metrics, self.options = whole_number("games", games, 1, MOST_GAMES), metrics, options
        self.current = Trial.of(baseline, options)
        self.pins = {BASELINE: self.current}
        self.course, self.tutor = Course(self.current), Tutor(self.changing, workers)
        self._lessons: Cast = {}  # what the bots of every variant on show must have had
        self.current = self._trial_for(game)
        self.left_behind: Game | None = None  # unpinned values that a pinned variant has displaced
        self.moment = 0  # counts changes. A drawing from another moment is out of date
        self.drawings: dict[str, tuple[int, Drawing]] = {}
        self.against = BASELINE  # the pin with which the sentences compare
        self.verdict: list[str] = []
        self.unfinished: dict[str, int] = {}  # by label, among the games drawn
        self.refusal = ""  # why the values in the controls cannot be played
        self.error: Exception | None = None
        self.compiling = self.paused = self.closed = False
        self.on_change: Callable[[], None] = lambda: None
        self._workers, self._stop = workers, Stop()
        self._lock = threading.Condition()
        self._player, self._painter = BackgroundTask(self.changing), BackgroundTask(self.changing)
        self._draw_at, self._drawing_since, self._drawn = 0.0, 0.0, 0

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """An error inside is kept to be shown, since Jupyter shows none from a callback or a thread."""
        with self._lock:
            try:
                yield
            except Exception as error:
                self.error = error
            self._keep_teaching()
            if not self.closed:
                self.on_change()
            self._lock.notify_all()

    @property
    def trials(self) -> dict[str, Trial]:
        """By label, in the order of the charts."""
        return self.pins if self.current in self.pins.values() else {**self.pins, NOW: self.current}

    @property
    def label(self) -> str:
        return next(label for label, trial in self.trials.items() if trial is self.current)

    @property
    def played(self) -> int:
        """The games that every trial on show has played."""
        return min((trial.count for trial in self._sound.values()), default=0)

    @property
    def untaught(self) -> list[str]:
        """The labels of the variants whose bots have yet to have their lesson. While any has, all is provisional."""
        return [
            label
            for label, trial in self._sound.items()
            if trial.pupils and not (trial.lessons and trial.lessons == self._lessons)
        ]

    @property
    def goal(self) -> int:
        """The games to play for now."""
        if not all(trial.can_play for trial in self._sound.values()):
            return 0
        return min(self.games, MOST_PROVISIONAL) if self.untaught else self.games

    @property
    def busy(self) -> bool:
        return self._player.busy or self._painter.busy or self.tutor.busy

    @property
    def _sound(self) -> dict[str, Trial]:
        """A pinned variant that fails is left out. If the current one does, there is nothing to show."""
        return {label: trial for label, trial in self.trials.items() if not (trial.error or self.current.error)}

    def show(self, game: Game) -> None:
        try:
            self.current, self.refusal, self.error = self._trial_for(game), "", None
        except WorkbenchError as error:  # the bots may not suit it
            self.refuse(str(error))
        else:
            self.restart()

    def recall(self, game: Game) -> None:
        if game is self.left_behind:
            self.left_behind = None
        if self.label == NOW and game is not self.current.plan.game:
            self.left_behind = self.current.plan.game
        self.show(game)

    def refuse(self, reason: str) -> None:
        self.refusal = reason
        self.moment += 1
        self.halt()

    def pin(self, name: str, game: Game | None = None) -> None:
        """By default, the values in the controls."""
        name = BASELINE if name == BASELINE else name
        if name is not BASELINE and (
            not isinstance(name, str) or not 0 < len(name := plain(name).strip()) <= MOST_LETTERS or name == NOW
        ):
            raise WorkbenchError(
                _(
                    "A name has 1 to {most_letters} characters and is not {now!r}; got {name}.",
                    most_letters=MOST_LETTERS,
                    now=NOW,
                    name=brief(name),
                )
            )
        if self.refusal and not game:
            raise WorkbenchError(_("These values cannot be pinned. {refusal}", refusal=self.refusal))
        if name != BASELINE and name in self.pins:
            raise WorkbenchError(
                _("There is a variant named {name!r} already. Remove it, or choose another name.", name=name)
            )
        if name != BASELINE and len(self.pins) > MOST_PINS:
            raise WorkbenchError(
                _(
                    "At most {most_pins} variants can be pinned beside the baseline. Remove one first.",
                    most_pins=MOST_PINS,
                )
            )
        self.pins = {**self.pins, name: self._trial_for(game) if game else self.current}
        self.restart()

    def unpin(self, name: str) -> None:
        self.pins = {label: trial for label, trial in self.pins.items() if label != name or label == BASELINE}
        self.against = self.against if self.against in self.pins else BASELINE
        self.restart()

    def set_games(self, games: int) -> None:
        self.games = whole_number("games", games, 1, MOST_GAMES)
        for trial in self.trials.values():
            trial.keep(games)
        self.restart()

    def set_options(self, **changes: Any) -> None:
        """Other bots or another seed, for every variant alike."""
        options = {**self.options, **changes}
        fresh = {trial: Trial.of(trial.plan.game, options) for trial in self.trials.values()}
        for old, new in fresh.items():
            if (old.plan.variant, old.pupils) == (new.plan.variant, new.pupils):  # a new seed needs no new lesson
                fresh[old] = new.recast(old.cast, old.lessons)
        self.options, self._guessed_bots = options, self._guessed_bots and "bots" not in changes
        self._swap(fresh)
        self.restart()

    def compare_with(self, name: str) -> None:
        if name in self.pins:
            self.against, self.verdict = name, []
            if self.played and not self.refusal:
                self._draw()

    def restart(self) -> None:
        if any(trial.plan.variant is not trial.plan.game.variant for trial in self.trials.values()):
            self.set_options()  # the rules were edited, so no game played so far counts
            return
        self.halt()
        self._cast()
        self.moment += 1
        self.paused, self.verdict, self.unfinished = False, [], {}
        self._draw_at, self._drawn = time.monotonic() + _GLIMPSE_WITHIN, 0
        if not self.refusal and not self.closed:
            self._player.start(self._play(self.goal))
            self._draw_if_due()

    def pause(self) -> None:
        self.halt()
        self.paused = True
        if self.played:
            self._draw()

    def halt(self) -> None:
        self._player.cancel()
        self._painter.cancel()
        self._stop.set()
        self.compiling = False

    def settled_run(self) -> Run:
        """Waits until the games are all played and drawn."""
        with self._lock:
            if self.paused or self.current.plan.variant is not self.current.plan.game.variant:
                self.restart()
            while self.busy:
                self._lock.wait(0.1)
            if self.refusal:
                raise WorkbenchError(_("The values in the tuner cannot be played. {refusal}", refusal=self.refusal))
            if error := self.course.error or self.current.error:
                raise error
            if self.untaught or self.current.count < self.games:
                raise self.error or WorkbenchError(_("The tuner was stopped before its games were played."))
            return self.current.run

    def _trial_for(self, game: Game) -> Trial:
        alike = (each for each in (*self.pins.values(), self.current) if not differences(each.plan.game, game))
        return next(alike, None) or Trial.of(game, self.options)

    def _swap(self, fresh: Mapping[Trial, Trial]) -> None:
        self.current = fresh.get(self.current, self.current)
        self.pins = {label: fresh.get(trial, trial) for label, trial in self.pins.items()}

    def _cast(self) -> None:
        """A variant that has no bots yet borrows the baseline's, so that it can be charted at once."""
        baseline, trials = self.pins[BASELINE], self.trials.values()
        if not self.course.suits(baseline):
            self.course = Course(baseline)
        self._lessons = self.course.lessons_for([trial.plan.game for trial in trials])
        if old := baseline.cast or self.course.old:
            self._swap({trial: trial.recast(old) for trial in trials if not trial.can_play})

    def _keep_teaching(self) -> None:
        """Starts the lesson that is wanted now, and gives up any other. No control affects the first."""
        course, waiting = self.course, [self.trials[label] for label in self.untaught]
        waiting = [trial for trial in waiting if not (self.refusal and trial not in self.pins.values())]
        if self.closed or self.paused or course.error:
            self.tutor.cancel()
        elif course.is_in_first_lesson:
            lesson = functools.partial(self._first_lesson, course)
            self.tutor.give(course, lesson, functools.partial(setattr, course, "error"))
        elif waiting:
            variant, rest = waiting[0].plan.variant, 0 if waiting[0] in self.pins.values() else AT_REST
            lesson = functools.partial(self._adapt, variant, self._lessons)
            self.tutor.give((variant, self._lessons), lesson, functools.partial(self._not_adapted, variant), rest)
        else:
            self.tutor.cancel()

    def _first_lesson(self, course: Course, supervision: Supervision) -> Iterator[Delivery]:
        def offer(old: Cast, starts: Cast) -> None:
            course.old, course.starts = old, starts
            self.restart()

        if self._guessed_bots and not usual_bot(course.game).learns:
            yield functools.partial(self.set_options, bots="greedy")
            return
        if nearest := course.nearest():
            yield functools.partial(offer, nearest, {})
        starts = course.first_lesson(supervision)
        yield functools.partial(offer, starts, starts)

    def _adapt(self, variant: Variant, lessons: Cast, supervision: Supervision) -> Iterator[Delivery]:
        def adapted(cast: Cast) -> None:
            self._swap({trial: trial.recast(cast, lessons) for trial in self._trials_of(variant)})
            self.restart()

        yield functools.partial(adapted, taught(lessons, variant, supervision))

    def _not_adapted(self, variant: Variant, error: Exception) -> None:
        for trial in self._trials_of(variant):
            self._failed(trial, error)

    def _trials_of(self, variant: Variant) -> list[Trial]:
        return [trial for trial in self.trials.values() if trial.plan.variant is variant]

    def _play(self, goal: int) -> Iterator[Delivery]:
        """What it yields runs only if nothing has changed meanwhile, so nothing else here may alter the bench."""
        while behind := [trial for trial in self._sound.values() if trial.count < goal]:
            trial, stop = min(behind, key=lambda trial: trial.count), Stop()
            first, pace = trial.count, trial.pace or self.pins[BASELINE].pace
            end = GLIMPSE if first < GLIMPSE else goal
            if len(set(behind)) > 1:  # they take turns, since the charts wait for the slowest
                end = first + max(2, first // 2)
            end = min(end, goal)
            try:
                yield functools.partial(self._begin, stop, trial.plan.compiled and not is_ready(trial.plan.game))
                played = play_batches(trial.plan, first, end, workers=self._workers, stop=stop, pace=pace)
                for batches in _gathered(played, end):
                    yield functools.partial(self._arrived, trial, batches)
            except Exception as error:
                yield functools.partial(self._failed, trial, error)
            if first < GLIMPSE <= self.played:
                self._painter.wait(_HEAD_START)

    def _begin(self, stop: Stop, compiling: bool) -> None:
        self._stop, self.compiling = stop, compiling

    def _arrived(self, trial: Trial, batches: list[Batch]) -> None:
        self.compiling = False
        try:
            for batch in batches:
                trial.add(batch)
        except WorkbenchError as error:
            self._failed(trial, error)
        else:
            self._draw_if_due()

    def _failed(self, trial: Trial, error: Exception) -> None:
        trial.error = error
        self.restart()

    def _draw_if_due(self) -> None:
        played = self.played
        is_due = time.monotonic() > self._draw_at or (not self._drawn and played >= GLIMPSE)
        if played > self._drawn and (played >= self.goal or (is_due and not self._painter.busy)):
            self._draw()

    def _draw(self) -> None:
        self._drawn, self._drawing_since = self.played, time.monotonic()
        self._painter.start(self._paint(self._sound, self.played, self.label, is_final=not self.untaught))

    def _paint(self, trials: dict[str, Trial], games: int, label: str, is_final: bool) -> Iterator[Delivery]:
        frames = {name: trial.frames(games) for name, trial in trials.items()}
        keys, against = [], self.against
        for drawing in drawings(frames, label, self.metrics):
            keys.append(drawing.key)
            yield functools.partial(self._hang, drawing)
        verdict = []
        # Only once: looking again and again as the games come in would find changes that are only chance.
        if is_final and games == self.games and against in trials and trials[against] is not trials[label]:
            sound = {name: metric for name, metric in self.metrics.items() if not self.drawings[name][1].problem}
            verdict = compare(trials[against].run, trials[label].run, metrics=sound, labels=(against, label)).answers
            verdict = [sentence.removesuffix(" All are in the frame.") for sentence in verdict]
        yield functools.partial(self._finish, keys, verdict, {name: each.unfinished for name, each in frames.items()})

    def _hang(self, drawing: Drawing) -> None:
        self.drawings = {**self.drawings, drawing.key: (self.moment, drawing)}

    def _finish(self, keys: list[str], verdict: list[str], unfinished: dict[str, int]) -> None:
        self.unfinished = unfinished
        self.drawings, self.verdict = {key: self.drawings[key] for key in keys}, verdict
        now = time.monotonic()
        self._draw_at = now + max(_LEAST_REST, _REST_RATIO * (now - self._drawing_since))
