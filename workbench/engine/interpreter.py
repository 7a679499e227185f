"""Plays rules as ordinary Python coroutines.

A coroutine cannot be copied, so a state is copied as the cells at the start of its turn and the steps since.
"""

from __future__ import annotations

import inspect
import operator
import traceback
import types
from array import array
from collections.abc import Callable, Coroutine, Generator, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NoReturn, TypeVar

from workbench.engine import header, hiding, watchdog
from workbench.engine.advice import explained
from workbench.engine.blueprint import Variant
from workbench.engine.kinds import RecordKind, record_kind, text_code
from workbench.engine.live import LiveCollections
from workbench.engine.sources import quoted_place
from workbench.engine.windows import bind
from workbench.errors import RulesError, WorkbenchError, brief
from workbench.messages import _
from workbench.rules import sides
from workbench.rules.base import SEAT_BIT, Rules
from workbench.rules.chance import advance, mix
from workbench.rules.records import Action, Event, Score, field_values
from workbench.tracebacks import caused_by, is_authors

T = TypeVar("T")
_AN_ACTION = "Declare `class Play(Action)` with a field for it, and offer `Play(...)`"
_AN_EVENT = 'Declare `class Won(Event, text="seat {player} wins")` with the field `player: int`, and log `Won(seat)`'


class Stage(IntEnum):
    SETUP = 0
    TURN = 1
    CONCLUDE = 2


@dataclass(frozen=True)
class Resampling:
    seat: int
    seed: int


@dataclass(frozen=True)
class Checkpoint:
    """A state, in a form that either speed can rebuild. A step that is a number is the index of an option."""

    cells: array[int]
    stage: Stage
    steps: tuple[int | Resampling, ...] = ()

    def then(self, step: int | Resampling) -> Checkpoint:
        return Checkpoint(self.cells, self.stage, (*self.steps, step))


def opening(cells: array[int], seed: int, stage: Stage = Stage.SETUP) -> Checkpoint:
    seeded = cells[:]
    seeded[header.RNG] = mix(advance(seed))
    return Checkpoint(seeded, stage)


class _Stop(BaseException):
    """Unwinds the rules when the game ends or a lookahead stops."""


class Interpreter:
    def __init__(self, variant: Variant, cells: array[int] | None = None) -> None:
        self.variant, self.blueprint = variant, variant.blueprint
        self.cells = variant.blank[:] if cells is None else cells
        self._live = LiveCollections(self.cells)
        self.rules: Rules = bind(self.blueprint.shape, self.cells, variant.blank, live=self._live)
        vars(self.rules).update(params=variant.params, _referee=self)
        self.options: list[Action] = []
        self.log: list[int] = []  # see header.LOG_PREFIX
        self.last_parts: tuple[float, ...] = ()
        self.checkpoint = Checkpoint(variant.blank, Stage.SETUP)
        self._coroutine: Coroutine[Any, Any, None] | None = None

    def begin(self, origin: Checkpoint) -> None:
        """Play from `origin` to a decision. Events are kept if this machine is recording."""
        recording = self.cells[header.RECORDING]
        self.cells[:] = origin.cells
        self._live.clear()
        self.cells[header.RECORDING] = recording
        self.cells[header.STOP_AT_TURN_END] = self.cells[header.STOP_UNLESS_SEAT] = 0
        self.checkpoint, self._coroutine = Checkpoint(origin.cells, origin.stage), None
        self._guarded(self._enter, origin.stage)
        for step in origin.steps:
            if isinstance(step, Resampling):
                self.resample(step.seat, step.seed)
            else:
                self.apply(step)

    def restore(self, checkpoint: Checkpoint) -> None:
        """Like `begin`, but with no events and with recording left off."""
        self.cells[header.RECORDING] = 0
        self.begin(checkpoint)
        self.log.clear()

    def copy_from(self, other: Interpreter) -> None:
        if other.options:
            self.restore(other.checkpoint)
        else:
            self.checkpoint, self._coroutine, self.options = other.checkpoint, None, []
        self.cells[:] = other.cells
        self.cells[header.RECORDING] = 0

    def apply(self, index: int) -> None:
        action = self.options[index]
        self.checkpoint = self.checkpoint.then(int(index))
        self._guarded(self._play, action)

    def resample(self, seat: int, seed: int) -> None:
        self.checkpoint = self.checkpoint.then(Resampling(int(seat), int(seed)))
        hiding.resample(self.cells, self.blueprint.pools, int(seat), int(seed))
        self.forget_cached()

    def forget_cached(self) -> None:
        """Clears the private fields, which may have been worked out from secrets."""
        self._reset(self.blueprint.cached)

    def waiting_at(self) -> str:
        """The line of the rules that asks for the decision in hand."""
        waiting: Any = self._coroutine
        frames = []
        while frame := getattr(waiting, "cr_frame", None):
            frames.append(frame)
            waiting = waiting.cr_await
        own = [frame for frame in frames if frame.f_globals.get("__name__") != Rules.__module__]
        return quoted_place(own[-1].f_code.co_filename, own[-1].f_lineno)

    def score(self, seat: int) -> tuple[float, tuple[float, ...]]:
        """A seat's total, and its named parts."""
        return self.inspect(self._score, seat)

    def evaluate(self, seat: int) -> float:
        return self.inspect(lambda: float(self.rules.evaluate(seat)))

    def team(self, seat: int) -> str | None:
        """As things stand. None for a seat that plays alone."""
        return (*self.blueprint.teams, None)[self.inspect(sides.team_of, self.rules, seat)]

    def role(self, seat: int) -> str | None:
        return (*self.blueprint.roles, None)[self.inspect(sides.role_of, self.rules, seat)]

    def team_score(self, seat: int) -> float:
        return self.inspect(sides.team_score, self.rules, seat)

    def inspect(self, question: Callable[..., T], *arguments: Any) -> T:
        """Call into the rules outside the flow of play."""
        before = self.cells[: header.SIZE]
        self.cells[header.RECORDING] = 0
        try:
            answer = self._guarded(question, *arguments)
            if self.cells[header.RNG] != before[header.RNG]:
                raise RulesError(
                    "score and evaluate must not use chance, nor may teams and roles: looking would change the game."
                )
        except _Stop:
            raise RulesError("Only setup, turn and conclude may end the game.") from None
        finally:
            self.cells[: header.SIZE] = before
        return answer

    def events(self) -> list[tuple[Any, int, int]]:
        """Empties the log into (event, player, turn)."""
        found, at = [], 0
        while at < len(self.log):
            length, tag, player, turn = self.log[at : at + header.LOG_PREFIX]
            found.append((self.blueprint.events[tag].decode(self.log, at + header.LOG_PREFIX), player, turn))
            at += length
        self.log.clear()
        return found

    # The next three are what the rules call.
    @types.coroutine
    def ask(self, seat: int, groups: tuple[Any, ...], skip_forced: bool) -> Generator[None, Action, Action]:
        SEAT_BIT(self.rules, operator.index(seat))
        if self.cells[header.STOP_UNLESS_SEAT] not in (0, seat + 1) and not skip_forced:
            raise _Stop
        options = self._distinct(groups)
        if skip_forced and len(options) == 1:
            return options[0]
        if self.cells[header.STOP_UNLESS_SEAT] not in (0, seat + 1):
            raise _Stop
        self.options = options
        self.cells[header.PLAYER], self.cells[header.COUNT] = seat, len(options)
        return (yield)

    def finish(self, winners: int, reason: str) -> NoReturn:
        if not isinstance(reason, str):
            raise TypeError(f"the reason must be a text, not {brief(reason)}")
        self.cells[header.OVER], self.cells[header.WINNERS], self.cells[header.ENDING] = 1, winners, text_code(reason)
        raise _Stop

    def record(self, event: Event) -> None:
        kind = _kind_among(event, self.blueprint.events, "log takes an Event", _AN_EVENT)
        words = kind.encode(event)
        if self.cells[header.RECORDING]:
            if len(self.log) + header.LOG_PREFIX + len(words) > header.MOST_LOG_WORDS:
                raise OverflowError(_("far too many events between two decisions. Is there an endless loop?"))
            player = vars(event).get("player", self.cells[self.blueprint.player_cell])
            self.log += (header.LOG_PREFIX + len(words), kind.tag, int(player), self.cells[header.TURN], *words)

    def _distinct(self, groups: tuple[Any, ...]) -> list[Action]:
        options: dict[tuple[int, ...], Any] = {}
        for group in groups:
            for option in group if isinstance(group, Iterable) and not isinstance(group, str) else (group,):
                if option is not None:
                    kind = _kind_among(
                        option, self.blueprint.actions, "choose takes a seat, then Action objects", _AN_ACTION
                    )
                    words = kind.encode(option)
                    options[kind.tag, *words] = kind.decode(words, 0)
                    if len(options) > header.MOST_OPTIONS:
                        raise OverflowError(f"over {header.MOST_OPTIONS:,} options. Split the decision in two")
        if not options:
            raise ValueError(_("there is nothing to choose from. Offer a Pass action, or skip this decision"))
        return list(options.values())

    def _score(self, seat: int) -> tuple[float, tuple[float, ...]]:
        score, kind = self.rules.score(seat), self.blueprint.score_kind
        if score is None:
            raise RulesError(_("score({seat}) gave no answer. Is a `return` missing?", seat=seat))
        try:
            checked = kind.decode(kind.encode(score), 0)
        except (TypeError, OverflowError) as error:
            advice = " For named parts, return a `Score`." if isinstance(score, dict | tuple | list) else ""
            raise RulesError(f"score({seat}) gave an answer that cannot be used: {error}.{advice}") from None
        if not isinstance(checked, Score):
            return score if isinstance(score, int) else checked, ()
        return sum(field_values(checked)), field_values(checked)

    def _enter(self, stage: Stage) -> None:
        self._coroutine = self._game(stage)
        self._play(None)

    async def _game(self, stage: Stage) -> None:
        if stage is Stage.CONCLUDE:
            self.rules.conclude()
            raise RulesError("conclude must end the game, by calling self.end(...).")
        if stage is Stage.SETUP and inspect.isawaitable(setup := self.rules.setup()):
            await setup
        self._live.end_turn()
        while not self.cells[header.STOP_AT_TURN_END]:
            self.checkpoint = Checkpoint(self.cells[:], Stage.TURN)
            self.cells[header.TURN] += 1
            self._reset(self.blueprint.under_way)
            await self.rules.turn()
            self._live.end_turn()
        raise _Stop

    def _play(self, answer: Action | None) -> None:
        assert self._coroutine is not None
        self.options, self.cells[header.COUNT] = [], 0
        try:
            self._coroutine.send(answer)
        except _Stop:
            self._coroutine = None
        if self._coroutine and not self.options:
            raise RulesError("Rules may await only self.choose and their own async methods.")

    def _reset(self, spans: tuple[hiding.Span, ...]) -> None:
        for span in spans:
            self.cells[span.start : span.end] = self.variant.blank[span.start : span.end]
            self._live.forget(span.start, span.end)

    def _guarded(self, work: Callable[..., T], *arguments: Any) -> T:
        self._live.drop_overwritten()
        with self.blueprint.reach.as_loaded():
            result = self._watched(work, *arguments)
        self._live.save()
        return result

    def _watched(self, work: Callable[..., T], *arguments: Any) -> T:
        reach, patience = self.blueprint.reach, self.blueprint.rules.patience
        changed_before = reach.changed_data()
        try:
            watchdog.begin(patience)
            try:
                result = work(*arguments)
            finally:
                watchdog.end()
        except watchdog.Runaway as error:
            watchdog.end()
            raise _blamed(error, endless_loop(patience)) from error
        except WorkbenchError:
            raise
        except Exception as error:
            raise _blamed(error, explained(error, _called_by_author(error))) from error
        if changed := [name for name in reach.changed_data() if name not in changed_before]:
            raise RulesError(
                f"The rules changed `{changed[0]}`, which carries over between games. Make it a field, "
                "by declaring it in the class with a type such as `list[int]`, or change a copy of it."
            )
        return result


def endless_loop(patience: float) -> str:
    return _(
        "no decision came after about {patience:g} seconds of work, so this looks like an endless loop. "
        "If the work is real, set `patience = {other_patience:g}` in the rules",
        patience=patience,
        other_patience=10 * patience,
    )


def _kind_among(value: object, known: dict[int, RecordKind], wanted: str, example: str) -> RecordKind:
    kind = record_kind(type(value)) if isinstance(value, Action | Event) else None
    if kind is None or kind.tag not in known:
        if isinstance(value, type):
            raise TypeError(f"{wanted}; got the class {value.__name__}. Write {value.__name__}(...), with brackets")
        if kind is None:
            raise TypeError(f"{wanted}; got {brief(value)}. {example}")
        raise TypeError(f"{wanted}, of a class defined outside the rules' methods; got {brief(value)}")
    return known[kind.tag]


def _called_by_author(error: BaseException) -> types.FrameType | None:
    """The frame of the kit that the author's innermost line was in."""
    called = None
    for frame, _line in traceback.walk_tb(error.__traceback__):
        called = None if is_authors(frame) else called or frame
    return called


def _blamed(error: BaseException, problem: str) -> RulesError:
    """Names the innermost line that the author wrote."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame.f_code.co_filename, line) for frame, line in frames if is_authors(frame)]
    where = _(" at {value}", value=quoted_place(*own[-1])) if own else ""
    blamed = RulesError(
        _(
            "The rules failed{where}: {value}{other_value}",
            where=where,
            value=problem.rstrip("."),
            other_value="" if problem.endswith("?") else ".",
        )
    )
    return caused_by(blamed, error, error.__traceback__) if own else blamed
