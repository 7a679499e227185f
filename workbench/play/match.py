"""One playing of a game: rules, parameters, a seed (or position) and a list of actions."""

from __future__ import annotations

import copy
import difflib
import functools
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from workbench.engine import header, positions
from workbench.engine.description import Description, description_of
from workbench.engine.interpreter import Checkpoint, Interpreter, Resampling, Stage, opening
from workbench.engine.kinds import text_of
from workbench.engine.observation import Observation, Option
from workbench.errors import RulesError, WorkbenchError, brief, listing
from workbench.interrupts import uninterrupted
from workbench.messages import _
from workbench.play.forking import difference
from workbench.play.notes import Annotated, NoteBook
from workbench.play.steps import (
    PERSON,
    Chosen,
    Decision,
    Happening,
    Step,
    chooser,
    find_option,
    seen_by,
)
from workbench.play.view import View
from workbench.rules.records import Action
from workbench.seeds import checked_seed, whole_number
from workbench.tracebacks import short_traceback

if TYPE_CHECKING:
    import polars as pl

    from workbench.picture import Scene
    from workbench.play.game import Game


class Match(Annotated):
    """Made by `game.new`. It is played by the interpreter, so stepping never waits for a compile."""

    def __init__(self, game: Game, seed: int, position: Mapping[str, Any] | None = None) -> None:
        super().__init__()
        self.game, self.seed = game, seed
        self.diverged_at: int | None = None
        self.divergence = ""  # why, in a sentence
        self.divergence_seen_by: Collection[int] = ()
        self.variant = game.variant
        self.is_resampled = False
        self.remembered: list[Step] = []  # a twin's original, as far as a learned bot recalls it
        self.start_position = None if position is None else copy.deepcopy(dict(position))  # where it started
        self._live: Interpreter | None = None
        machine = Interpreter(self.variant)
        machine.cells[header.RECORDING] = 1
        origin = opening(machine.cells, seed) if position is None else positions.load(self.variant, position, seed)
        machine.begin(origin)
        self.steps = [_step(machine, None)]
        self._live = machine

    @property
    def player(self) -> int | None:
        """The seat to choose, or None once the game is over."""
        return None if self.over else self.machine.cells[header.PLAYER]

    @property
    def over(self) -> bool:
        return bool(self.machine.cells[header.OVER])

    @property
    def winners(self) -> list[int]:
        """Those who share the win: all of them in a draw, and none until the game is over."""
        return [seat for seat in range(self.variant.seats) if self.machine.cells[header.WINNERS] >> seat & 1]

    @property
    def ending(self) -> str | None:
        """The reason that the rules gave for the end."""
        return text_of(self.machine.cells[header.ENDING]) if self.over else None

    @property
    @short_traceback
    def scores(self) -> list[float]:
        """Each seat's score as it stands."""
        return [self.machine.score(seat)[0] for seat in range(self.variant.seats)]

    @property
    @short_traceback
    def score_parts(self) -> list[dict[str, float]]:
        """Each seat's score by its named parts."""
        names, seats = self.variant.blueprint.score_parts, range(self.variant.seats)
        return [dict(zip(names, self.machine.score(seat)[1], strict=True)) for seat in seats]

    @property
    def history(self) -> list[str]:
        return [str(step.decision.action) for step in self.steps if step.decision]

    @property
    def events(self) -> pl.DataFrame:
        """The decisions and events so far, with the columns of `run.events`."""
        with uninterrupted():
            from workbench.play.traces import match_events

        return match_events(self.variant.blueprint, self.steps)

    def actions(self) -> list[str]:
        return list(dict.fromkeys(map(str, self.machine.options)))

    @short_traceback
    def apply(self, action: str | Option | Action) -> None:
        """Play one of `actions()`, or of an observation's options. If it cannot be played, nothing changes."""
        action = str(action) if isinstance(action, Option | Action) else action
        self.apply_index(self.index_of(action), chooser(action))

    @short_traceback
    def undo(self) -> None:
        """Take back the last action, as if it had never been played. Its notes come back if it is played again."""
        if len(self.steps) == 1:
            raise WorkbenchError(_("There is nothing to undo: no action has been played."))
        self.steps.pop()
        self._live = None

    @short_traceback
    def at(self, step: int) -> Match:
        """A separate copy of this match as it was after `step` actions."""
        twin = copy.copy(self)
        twin.steps = self.steps[: whole_number("step", step, 0, self.step) + 1]
        twin.book = NoteBook(twin.notes, self.book.removed)
        return twin

    @short_traceback
    def position(self) -> dict[str, Any]:
        """The whole state, as JSON. At a turn's first decision it is the turn's start, which `game.new` loads."""
        point = self.checkpoint
        if self.over or self.mid_turn or self.variant.blueprint.rules.loads_mid_turn:
            return dict(self.view(None))
        start = positions.describe(self.variant, _without_under_way(self, point.cells))
        if not point.steps:
            return start
        # A resampled twin's turn started from other cards, so only a turn that has done nothing yet can be told.
        untouched = Interpreter(self.variant)
        untouched.restore(Checkpoint(point.cells, point.stage))
        if positions.describe(self.variant, _without_under_way(self, untouched.cells)) == start:
            return positions.describe(self.variant, _without_under_way(self, self.machine.cells))
        return positions.describe(self.variant, self.machine.cells, mid_turn=True)

    @short_traceback
    def view(self, seat: int | None) -> View:
        """The state as `seat` knows it, with None for each thing unseen. The seat None sees everything.

        It is a dict that also has `seat` and `params`, and that always answers `view["under_way"]`.
        """
        return View._of(self.variant, self.machine.cells, self.viewpoint(seat), self.mid_turn)

    @short_traceback
    def observe(self, seat: int | None) -> Observation:
        """What `seat` sees now, may do and has seen, as typed values. The seat None sees everything."""
        seat = self.viewpoint(seat)
        past = functools.partial(seen_by, list(self.steps), seat, self.description.words)
        return Observation(self.description, self.machine, seat, past)

    @short_traceback
    def resample(self, seed: int | None = None) -> Match:
        """A twin, with no past, that looks the same to the player who is to choose."""
        if self.player is None:
            raise WorkbenchError(_("The game is over, so there is no player to resample for. Undo a step first."))
        return self.twin_for(self.player, checked_seed(seed))

    def twin_for(self, seat: int, seed: int) -> Match:
        twin = copy.copy(self)
        Annotated.__init__(twin)
        twin.seed, twin.is_resampled, twin.start_position, twin.diverged_at = seed, True, None, None
        twin.remembered = self.remembered + self.steps
        twin.steps = [Step(None, (), self.checkpoint.then(Resampling(seat, seed)), self.turn)]
        return twin

    @short_traceback
    def fork(self, /, **params: Any) -> Match:
        """The same seed and actions under changed parameters, for as long as the actions are legal."""
        return self.replayed_in(self.game.replace(**params))

    @short_traceback
    def scene(self, seat: int | None = None) -> Scene:
        """The picture of the table, as `seat` sees it."""
        from workbench.picture import Sight, scene_of

        observation = self.observe(seat)
        recent = tuple(seen.text for seen in observation.recent)
        sight = Sight(
            view=dict(self.view(seat)),
            params=self.variant.params,
            seats=self.variant.seats,
            seat=seat,
            player=self.player,
            actions=tuple(dict.fromkeys(map(str, observation.options))),
            last_action=recent[-1] if recent else None,
            recent=recent,
            observation=observation,
        )
        return scene_of(self.variant.blueprint.rules, sight)

    def __repr__(self) -> str:
        state = f"seat {self.player} to choose" if not self.over else f"over, winners {self.winners}"
        return f"<{self.game.title}, seed {self.seed}, step {self.step}: {state}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**self.scene()._repr_mimebundle_(**options), "text/plain": repr(self)}

    def __copy__(self) -> Match:
        twin = object.__new__(Match)
        vars(twin).update(vars(self), _live=None, steps=list(self.steps), book=self.book.copy())
        return twin

    def __deepcopy__(self, memo: object) -> Match:
        return self.__copy__()

    @property
    def description(self) -> Description:
        """Of the rules as they were when the match began."""
        return description_of(self.variant)

    @property
    def step(self) -> int:
        """How many actions have been played."""
        return len(self.steps) - 1

    @property
    def checkpoint(self) -> Checkpoint:
        """What a machine of either speed needs to take up this state."""
        return self.steps[-1].checkpoint

    @property
    def turn(self) -> int:
        return self.steps[-1].turn

    @property
    def mid_turn(self) -> bool:
        point = self.checkpoint
        decided = any(isinstance(step, int) for step in point.steps)
        return point.stage is Stage.SETUP or (decided and not self.variant.blueprint.rules.loads_mid_turn)

    @property
    def machine(self) -> Interpreter:
        if self._live is None:
            machine = Interpreter(self.variant)
            machine.restore(self.checkpoint)
            self._live = machine
        return self._live

    @property
    def played(self) -> list[Chosen]:
        """The history, with who chose each action."""
        return [Chosen(str(step.decision.action), step.decision.by) for step in self.steps if step.decision]

    def replayed_in(self, game: Game, *, in_place: bool = False) -> Match:
        """With `in_place`, it also stops before an action that would fall to another seat or turn."""
        if self.is_resampled:
            if game.changes.keys() != self.game.changes.keys() or repr(game) != repr(self.game):
                raise WorkbenchError("A resampled match has no start to replay. Fork the original, then resample that.")
            return self.at(self.step)
        old, new = self.at(0), Match(game, self.seed, self.start_position)
        for step, action in enumerate([*self.played, None]):
            new.note_difference(old, action)
            if action is None or action not in new.actions():
                break
            if in_place and (was := self.steps[step + 1].decision) and (was.player, was.turn) != (new.player, new.turn):
                break
            new.apply(action)
            if new.diverged_at is None:
                old.apply(action)
        # A note goes along only as far as play is the same. The original keeps them all.
        new.book = NoteBook(note for note in self.notes if new.diverged_at is None or note.step < new.diverged_at)
        return new

    def note_difference(self, old: Match, action: str | None = None) -> None:
        """Marks this step as the first to differ from `old`, if it is. `action` is the one that is to follow."""
        if self.diverged_at is None and (found := difference(old.machine, self.machine, action)):
            self.diverged_at, (self.divergence, self.divergence_seen_by) = self.step, found

    def moments(self) -> Iterator[Match]:
        """The match after each step, as `at` gives it. It is one object that plays on, so no turn is played twice."""
        yield (moment := self.at(0))
        for step in self.steps[1:]:
            machine = moment.machine
            moment.steps.append(step)
            if step.decision and step.decision.action in machine.options:
                machine.apply(machine.options.index(step.decision.action))
            else:
                moment._live = None
            yield moment

    def scene_at(self, step: int) -> Scene:
        return self.at(step).scene()

    def viewpoint(self, seat: int | None) -> int | None:
        return None if seat is None else whole_number("seat", seat, 0, self.variant.seats - 1)

    def index_of(self, action: str) -> int:
        if self.over:
            raise WorkbenchError(
                _("The game is over, so {action} cannot be played. match.undo() steps back.", action=brief(action))
            )
        index, reason = find_option(self.machine.options, action) if isinstance(action, str) else (None, "")
        if index is None:  # what is shown is accepted too
            alike = [at for at, it in enumerate(self.machine.options) if self.description.words(it) == action]
            index = alike[0] if len(alike) == 1 else None
        if index is None:
            legal = self.actions()
            close = difflib.get_close_matches(brief(action, 200).strip("'"), legal, n=4)
            offers = listing(dict.fromkeys([*close, *legal]))
            raise WorkbenchError(
                _(
                    "{action} is not legal now. {reason}Seat {player} can play {offers}.",
                    action=brief(action),
                    reason=reason,
                    player=self.player,
                    offers=offers,
                )
            )
        return index

    def apply_index(self, index: int, by: str = PERSON) -> None:
        machine = self.machine
        cells, options = machine.cells, machine.options
        sealed = bool(cells[header.SEALED])
        decision = Decision(options[index], cells[header.PLAYER], self.turn, len(options), sealed, by)
        self._live = None  # whatever goes wrong below, the next use starts again from the last checkpoint
        cells[header.RECORDING] = 1
        try:
            machine.apply(index)
        except RulesError as error:
            error.match = self
            raise
        self.steps.append(_step(machine, decision))
        self._live = machine

    def apply_all(self, actions: Iterable[str]) -> None:
        """Replay stored actions. An illegal one is named by its step."""
        for action in actions:
            try:
                index = self.index_of(action)
            except WorkbenchError as error:
                raise WorkbenchError(_("At step {count}: {error}", count=len(self.steps), error=error)) from None
            self.apply_index(index, chooser(action))


def _step(machine: Interpreter, decision: Decision | None) -> Step:
    happenings = tuple(Happening(*event) for event in machine.events())
    return Step(decision, happenings, machine.checkpoint, machine.cells[header.TURN])


def _without_under_way(match: Match, cells: array[int]) -> array[int]:
    cleared = cells[:]
    for span in match.variant.blueprint.under_way:
        cleared[span.start : span.end] = match.variant.blank[span.start : span.end]
    return cleared
