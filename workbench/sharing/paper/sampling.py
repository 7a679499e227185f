"""A few games of random play. Rules declare no box of components, so a kit is worked out from what play uses."""

from __future__ import annotations

import contextlib
import itertools
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import FrameType
from typing import Any, NamedTuple

from workbench.engine import header
from workbench.engine.components import Cells
from workbench.engine.interpreter import Checkpoint, Interpreter, Stage, opening
from workbench.engine.observation import Observation
from workbench.errors import RulesError
from workbench.picture import Scene
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.rules import Rules
from workbench.rules.records import Action

_FEWEST_GAMES, _MOST_GAMES = 4, 16
_STEPS_IN_ALL, _STEPS_A_GAME = 2000, 800
_MOST_CELLS = 20_000_000
_DRAWN_A_GAME = 5


class Moment(NamedTuple):
    cells: Cells
    checkpoint: Checkpoint
    options: Sequence[Action]
    action: Action | None  # that led here


@dataclass
class Chance:
    """What the rules shuffled and rolled."""

    shuffled: list[tuple[object, list[Any]]] = field(default_factory=list)  # each pile, and what it held
    rolls: Counter[int] = field(default_factory=Counter)  # by the number of sides


class Deal(NamedTuple):
    cells: Cells  # as the first turn starts
    chance: Chance


@contextlib.contextmanager
def _watching() -> Iterator[Chance]:
    """A deck that setup uses in part is whole only while it is shuffled, and the state never holds it."""
    chance, shuffle, roll, previous = Chance(), Rules.shuffle.__code__, Rules.roll.__code__, sys.gettrace()

    def called(frame: FrameType, event: str, argument: object) -> None:
        if frame.f_code is shuffle:
            with contextlib.suppress(TypeError):  # the rules' own error follows
                chance.shuffled.append((items := frame.f_locals["items"], list(items)))
        elif frame.f_code is roll:
            chance.rolls[frame.f_locals["sides"]] += 1

    sys.settrace(called)
    try:
        yield chance
    finally:
        sys.settrace(previous)


class Sample:
    def __init__(self, game: Game) -> None:
        self.game, self.description, self.words = game, game.description, game.words
        self.has_picture = bool(getattr(game.variant.blueprint.rules, "picture", None))
        self.dice: Counter[int] = Counter()  # by sides: the most that were rolled between two decisions
        self.games: list[list[Moment]] = []  # from the first decision
        self._deals: list[Deal] = []
        self._easel = game.new(0)
        room = min(_STEPS_IN_ALL, _MOST_CELLS // len(game.variant.blank))
        while len(self.games) < _FEWEST_GAMES or (len(self.games) < _MOST_GAMES and sum(map(len, self.games)) < room):
            self.games.append(list(itertools.islice(self._play(len(self.games)), min(_STEPS_A_GAME, room))))

    def deals(self, count: int) -> list[Deal]:
        for seed in range(len(self._deals), count):
            machine, choices = Interpreter(self.game.variant), random.Random(seed)
            with _watching() as chance:
                machine.begin(opening(machine.cells, seed))
                for _ in range(_STEPS_A_GAME):
                    if machine.checkpoint.stage is not Stage.SETUP or machine.cells[header.OVER]:
                        break
                    machine.apply(choices.randrange(len(machine.options)))
            is_set_up = machine.checkpoint.stage is not Stage.SETUP
            self._deals.append(Deal(machine.checkpoint.cells if is_set_up else machine.cells, chance))
        return self._deals[:count]

    @cached_property
    def plays(self) -> list[list[Moment]]:
        """Each game from the end of its setup."""
        plays = []
        for moments in self.games:
            turns = [moment for moment in moments if moment.checkpoint.stage is not Stage.SETUP]
            if turns and not turns[0].checkpoint.steps:
                turns.insert(0, turns[0]._replace(cells=turns[0].checkpoint.cells, options=(), action=None))
            plays.append(turns or moments[-1:])
        return plays

    @cached_property
    def drawn(self) -> list[list[Moment]]:
        """A few moments of each game, with its first and its last."""
        steps = range(_DRAWN_A_GAME)
        return [[game[(len(game) - 1) * step // steps[-1]] for step in steps] for game in self.games]

    @cached_property
    def scenes(self) -> list[list[Scene]]:
        """The game's own pictures of `drawn`."""
        if not self.has_picture:
            return []
        return [[self.scene(it.cells, it) or self.offering(it) for it in moments] for moments in self.drawn]

    def scene(self, cells: Cells, near: Moment) -> Scene | None:
        """With no action on offer. The cells may hold what play never would, so the picture may well fail."""
        try:
            return self._showing(near._replace(cells=cells, options=())).scene()
        except Exception:
            return None

    def offering(self, moment: Moment) -> Scene:
        return self._showing(moment).scene()

    def observation(self, moment: Moment) -> Observation:
        return self._showing(moment._replace(options=())).observe(None)

    def _showing(self, moment: Moment) -> Match:
        machine = self._easel.machine
        machine.cells[:], machine.options, machine.checkpoint = moment.cells, list(moment.options), moment.checkpoint
        return self._easel

    def _play(self, seed: int) -> Iterator[Moment]:
        machine, choices, action = Interpreter(self.game.variant), random.Random(seed), None
        machine.begin(opening(machine.cells, seed))
        while True:
            is_over = machine.cells[header.OVER]
            yield Moment(machine.cells[:], machine.checkpoint, () if is_over else machine.options, action)
            if is_over:
                return
            action = machine.options[index := choices.randrange(len(machine.options))]
            try:
                with _watching() if seed == 0 else contextlib.nullcontext(Chance()) as chance:
                    machine.apply(index)
            except RulesError:  # finding those is for `wb.check`
                return
            if not machine.cells[header.OVER]:  # a tie may be broken by many rolls of one die
                self.dice |= chance.rolls
