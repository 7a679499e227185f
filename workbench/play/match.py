"""One playing of a game: rules, parameters, a seed (or position) and a list of actions."""

from __future__ import annotations

import copy
import difflib
from array import array
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from workbench.engine import header, positions
from workbench.engine.interpreter import Checkpoint, Interpreter, Resampling, Stage, opening
from workbench.engine.kinds import text_of
from workbench.errors import RulesError, WorkbenchError, brief, listing
from workbench.play.notes import Annotated, NoteBook
from workbench.play.seeds import checked_seed, whole_number
from workbench.play.steps import (
    PERSON,
    Chosen,
    Decision,
    Happening,
    LogLine,
    Step,
    chooser,
    find_option,
    log_lines,
    recent_actions,
)
from workbench.play.view import View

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
        self._divergence = ""  # why, in a sentence
        self._variant = game._variant
        self._twin = False
        self._remembered: list[Step] = []  # a twin's original, as far as a learned bot recalls it
        self._position = None if position is None else copy.deepcopy(dict(position))  # where it started
        self._live: Interpreter | None = None
        machine = Interpreter(self._variant)
        machine.cells[header.RECORDING] = 1
        origin = opening(machine.cells, seed) if position is None else positions.load(self._variant, position, seed)
        machine.begin(origin)
        self._steps = [_step(machine, None)]
        self._live = machine

    @property
    def player(self) -> int | None:
        """The seat to choose, or None once the game is over."""
        return None if self.over else self._machine.cells[header.PLAYER]

    @property
    def over(self) -> bool:
        return bool(self._machine.cells[header.OVER])

    @property
    def winners(self) -> list[int]:
        """Those who share the win: all of them in a draw, and none until the game is over."""
        return [seat for seat in range(self._variant.seats) if self._machine.cells[header.WINNERS] >> seat & 1]

    @property
    def ending(self) -> str | None:
        """The reason that the rules gave for the end."""
        return text_of(self._machine.cells[header.ENDING]) if self.over else None

    @property
    def scores(self) -> list[float]:
        """Each seat's score as it stands."""
        return [self._machine.score(seat)[0] for seat in range(self._variant.seats)]

    @property
    def score_parts(self) -> list[dict[str, float]]:
        """Each seat's score by its named parts."""
        names, seats = self._variant.blueprint.score_parts, range(self._variant.seats)
        return [dict(zip(names, self._machine.score(seat)[1], strict=True)) for seat in seats]

    @property
    def history(self) -> list[str]:
        return [str(step.decision.action) for step in self._steps if step.decision]

    @property
    def events(self) -> pl.DataFrame:
        """The decisions and events so far, with the columns of `run.events`."""
        from workbench.play.traces import match_events

        return match_events(self._variant.blueprint, self._steps)

    def actions(self) -> list[str]:
        return list(dict.fromkeys(map(str, self._machine.options)))

    def apply(self, action: str) -> None:
        """Play one of `actions()`. If it cannot be played, nothing changes."""
        self._apply_index(self._index_of(action), chooser(action))

    def undo(self) -> None:
        """Take back the last action, as if it had never been played. Its notes come back if it is played again."""
        if len(self._steps) == 1:
            raise WorkbenchError("There is nothing to undo: no action has been played.")
        self._steps.pop()
        self._live = None

    def at(self, step: int) -> Match:
        """A separate copy of this match as it was after `step` actions."""
        twin = copy.copy(self)
        twin._steps = self._steps[: whole_number("step", step, 0, len(self._steps) - 1) + 1]
        twin._book = NoteBook(twin.notes, self._book.removed)
        return twin

    def position(self) -> dict[str, Any]:
        """The whole state, as JSON. At a turn's first decision it is the turn's start, which `game.new` loads."""
        point = self._checkpoint
        if self.over or self._mid_turn or self._variant.blueprint.rules.loads_mid_turn:
            return dict(self.view(None))
        start = positions.describe(self._variant, _without_under_way(self, point.cells))
        if not point.steps:
            return start
        # A resampled twin's turn started from other cards, so only a turn that has done nothing yet can be told.
        untouched = Interpreter(self._variant)
        untouched.restore(Checkpoint(point.cells, point.stage))
        if positions.describe(self._variant, _without_under_way(self, untouched.cells)) == start:
            return positions.describe(self._variant, _without_under_way(self, self._machine.cells))
        return positions.describe(self._variant, self._machine.cells, mid_turn=True)

    def view(self, seat: int | None) -> View:
        """The state as `seat` knows it, with None for each thing unseen. The seat None sees everything.

        It is a dict that also has `seat` and `params`, and that always answers `view["under_way"]`.
        """
        return View._of(self._variant, self._machine.cells, self._viewpoint(seat), self._mid_turn)

    def resample(self, seed: int | None = None) -> Match:
        """A twin, with no past, that looks the same to the player who is to choose."""
        if self.player is None:
            raise WorkbenchError("The game is over, so there is no player to resample for. Undo a step first.")
        twin = copy.copy(self)
        Annotated.__init__(twin)
        twin.seed, twin._twin, twin._position, twin.diverged_at = checked_seed(seed), True, None, None
        twin._remembered = self._remembered + self._steps
        twin._steps = [Step(None, (), self._checkpoint.then(Resampling(self.player, twin.seed)), self._turn)]
        return twin

    def fork(self, /, **params: Any) -> Match:
        """The same seed and actions under changed parameters, for as long as the actions are legal."""
        from workbench.play.forking import fork

        return fork(self, self.game.replace(**params))

    def scene(self, seat: int | None = None) -> Scene:
        """The picture of the table, as `seat` sees it."""
        from workbench.picture import Sight, scene_of

        last, blueprint = self._steps[-1].decision, self._variant.blueprint
        sight = Sight(
            view=dict(self.view(seat)),
            params=self._variant.params,
            seats=self._variant.seats,
            seat=seat,
            player=self.player,
            actions=tuple(self.actions()) if seat in (None, self.player) else (),
            last_action=last.text_for(seat) if last else None,
            recent=recent_actions(self._steps, seat),
            hints=positions.hints(self._variant),
        )
        return scene_of(blueprint.rules, sight)

    def __repr__(self) -> str:
        state = f"seat {self.player} to choose" if not self.over else f"over, winners {self.winners}"
        return f"<{self.game.title}, seed {self.seed}, step {len(self._steps) - 1}: {state}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**self.scene()._repr_mimebundle_(**options), "text/plain": repr(self)}

    def __copy__(self) -> Match:
        twin = object.__new__(Match)
        vars(twin).update(vars(self), _live=None, _steps=list(self._steps), _book=self._book.copy())
        return twin

    def __deepcopy__(self, memo: object) -> Match:
        return self.__copy__()

    @property
    def _checkpoint(self) -> Checkpoint:
        """What a machine of either speed needs to take up this state."""
        return self._steps[-1].checkpoint

    @property
    def _turn(self) -> int:
        return self._steps[-1].turn

    @property
    def _mid_turn(self) -> bool:
        point = self._checkpoint
        decided = any(isinstance(step, int) for step in point.steps)
        return point.stage is Stage.SETUP or (decided and not self._variant.blueprint.rules.loads_mid_turn)

    @property
    def _machine(self) -> Interpreter:
        if self._live is None:
            machine = Interpreter(self._variant)
            machine.restore(self._checkpoint)
            self._live = machine
        return self._live

    @property
    def _played(self) -> list[Chosen]:
        """The history, with who chose each action."""
        return [Chosen(str(step.decision.action), step.decision.by) for step in self._steps if step.decision]

    def _scene_at(self, step: int) -> Scene:
        return self.at(step).scene()

    def _log(self, seat: int | None = None) -> list[LogLine]:
        return log_lines(self._steps, self._viewpoint(seat))

    def _viewpoint(self, seat: int | None) -> int | None:
        return None if seat is None else whole_number("seat", seat, 0, self._variant.seats - 1)

    def _index_of(self, action: str) -> int:
        if self.over:
            raise WorkbenchError(f"The game is over, so {brief(action)} cannot be played. match.undo() steps back.")
        index, reason = find_option(self._machine.options, action) if isinstance(action, str) else (None, "")
        if index is None:
            legal = self.actions()
            close = difflib.get_close_matches(brief(action, 200).strip("'"), legal, n=4)
            offers = listing(dict.fromkeys([*close, *legal]))
            raise WorkbenchError(f"{brief(action)} is not legal now. {reason}Seat {self.player} can play {offers}.")
        return index

    def _apply_index(self, index: int, by: str = PERSON) -> None:
        machine = self._machine
        cells, options = machine.cells, machine.options
        sealed = bool(cells[header.SEALED])
        decision = Decision(options[index], cells[header.PLAYER], self._turn, len(options), sealed, by)
        self._live = None  # whatever goes wrong below, the next use starts again from the last checkpoint
        cells[header.RECORDING] = 1
        try:
            machine.apply(index)
        except RulesError as error:
            error.match = self
            raise
        self._steps.append(_step(machine, decision))
        self._live = machine

    def _apply_all(self, actions: Iterable[str]) -> None:
        """Replay stored actions. An illegal one is named by its step."""
        for action in actions:
            try:
                index = self._index_of(action)
            except WorkbenchError as error:
                raise WorkbenchError(f"At step {len(self._steps)}: {error}") from None
            self._apply_index(index, chooser(action))


def _step(machine: Interpreter, decision: Decision | None) -> Step:
    happenings = tuple(Happening(*event) for event in machine.events())
    return Step(decision, happenings, machine.checkpoint, machine.cells[header.TURN])


def _without_under_way(match: Match, cells: array[int]) -> array[int]:
    cleared = cells[:]
    for span in match._variant.blueprint.under_way:
        cleared[span.start : span.end] = match._variant.blank[span.start : span.end]
    return cleared
