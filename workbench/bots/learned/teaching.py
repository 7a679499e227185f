"""One whole lesson: the rounds of self-play, then the games that measure its progress."""

from __future__ import annotations

import dataclasses
from concurrent.futures import ThreadPoolExecutor

from workbench.bots.learned.calibration import calibrated, new_forecasts, play_forecasts
from workbench.bots.learned.duels import Duel, play_duel
from workbench.bots.learned.model import Lesson, Milestone, Model
from workbench.bots.learned.player import PLAYER_MACHINES, Player, new_player
from workbench.bots.learned.training import KERNELS, RunAll, Trainer
from workbench.bots.tastes import Taste, new_tastes
from workbench.engine.blueprint import Variant
from workbench.engine.compiler import NativeGame, NativeMachine
from workbench.engine.kernels import Fault, Words, words
from workbench.errors import RulesError

_STOPS = (0.02, 0.06, 0.12, 0.25, 0.5, 0.75)  # the shares of the lesson after which it is measured
_MEASURING = 0.008  # the games for each of those, as a share of the games learned from
_CALIBRATING = 0.08  # likewise the games that its chances to win are fitted to
_MOST_MEASURED = 10_000


class Teacher:
    """`teach` is for a background thread. Any other may read `done`.

    Given `sparring` tastes, even none, it learns only to do well with those at a table of the bot that it starts from.
    Setting `halt` ends the learning with what it has, and `halt_measuring` ends the games that follow.
    """

    def __init__(
        self,
        variant: Variant,
        native: NativeGame,
        lesson: Lesson,
        start: Model | None,
        sparring: tuple[Taste, ...] | None,
    ) -> None:
        self._variant, self._native, self._lesson, self._start = variant, native, lesson, start
        self._sparring = sparring
        self.halt, self.halt_measuring = words(1), words(1)
        self._machines: list[NativeMachine] = []
        self.done, self.games = 0.0, 0

    def teach(self, workers: int) -> Model:
        try:
            with ThreadPoolExecutor(workers, "workbench-learn") as pool:
                return self._teach(lambda work, count: list(pool.map(work, range(count))))
        except Fault:
            fault = next(machine.fault() for machine in self._machines if machine.has_failed)
            raise RulesError(f"While a bot was learning: {fault[0].lower()}{fault[1:]}") from None

    def _new_machines(self, count: int) -> list[NativeMachine]:
        machines = self._native.machines(count)
        self._machines += machines
        return machines

    def _new_player(self, model: Model, halt: Words) -> Player:
        return new_player(self._variant, model, 0, new_tastes(), self._new_machines(PLAYER_MACHINES), halt)

    def _teach(self, run_all: RunAll) -> Model:
        lesson, before = self._lesson, self._start.lesson if self._start else Lesson()
        if before.fingerprint != lesson.fingerprint:  # what it knew of other rules may be of no use here
            before = Lesson()
        trainer = Trainer(
            self._variant, self._new_machines, lesson.seed, lesson.effort, self._start, before.total_effort, self.halt
        )
        if (start := self._start) and self._sparring is not None:
            trainer.spar(lambda: self._new_player(start, self.halt), self._sparring)
        stages: list[tuple[int, Model]] = []
        stops = list(_STOPS)
        while trainer.done < 1 and not self.halt[0]:
            trainer.play_round(run_all)
            self.done, self.games = trainer.done, trainer.games
            if stops and 1 > trainer.done >= stops[0]:
                stages.append((trainer.games, trainer.model))
                stops = [stop for stop in stops if stop > trainer.done]
        effort = lesson.effort * trainer.done
        lesson = dataclasses.replace(
            lesson,
            effort=effort + (before.effort if before.params == lesson.params else 0),
            total_effort=effort + before.total_effort,
            games=trainer.games,
            is_finished=trainer.done == 1,
        )
        if start and self._sparring is not None:
            return dataclasses.replace(trainer.model, lesson=lesson, calibration=start.calibration, curve=start.curve)
        model = self._calibrated(trainer, run_all)
        return dataclasses.replace(model, lesson=self._measured(lesson, [*stages, (trainer.games, model)], run_all))

    def _calibrated(self, trainer: Trainer, run_all: RunAll) -> Model:
        model, games = trainer.model, min(int(trainer.games * _CALIBRATING), _MOST_MEASURED) // 2
        players = (self._new_player(model, self.halt_measuring) for _ in range(2))
        batches = [new_forecasts(player, half * games, trainer.choices_a_game) for half, player in enumerate(players)]
        run_all(lambda half: KERNELS.call(play_forecasts, batches[half], games), len(batches))
        return calibrated(model, batches)

    def _measured(self, lesson: Lesson, stages: list[tuple[int, Model]], run_all: RunAll) -> Lesson:
        """Against the game, each stage plays alone. Otherwise it takes one seat among the final bots."""
        variant, final = self._variant, stages[-1][1]
        blueprint, seats = variant.blueprint, variant.seats
        together = seats == 1 or blueprint.is_cooperative or (not final.goal.is_lead and not blueprint.plays_for_score)
        in_points = blueprint.plays_for_score or (together and blueprint.has_score)
        games = seats * max(2, min(int(lesson.games * _MEASURING), _MOST_MEASURED) // seats)
        duels = []
        for _, model in stages:
            machines = self._new_machines(PLAYER_MACHINES)
            earlier, latest = (
                new_player(variant, each, 0, new_tastes(), machines, self.halt_measuring) for each in (model, final)
            )
            duels.append(Duel(earlier=earlier, final=latest, together=together, in_points=in_points))
        played = run_all(lambda number: KERNELS.call(play_duel, duels[number], games), len(duels))
        milestones = []
        for (learned, _), duel, count in zip(stages, duels, played, strict=True):
            if count == games and (ended := games - duel.unfinished) > 1:
                mean = duel.total / ended
                milestones.append(Milestone(learned, ended, mean, max(0.0, duel.squares / ended - mean * mean)))
        # What an even share is depends on the teams' sizes, so with teams the final bot's own result shows it.
        par = None if together or in_points or blueprint.teams else 1 / seats
        unfinished = duels[-1].unfinished / max(1, played[-1])
        return dataclasses.replace(lesson, unfinished=unfinished, in_points=in_points, par=par, milestones=milestones)
