"""Teaches a network by self-play. A few copies learn side by side, and are averaged after each round.

The number of copies depends on nothing but the effort, so any number of threads gives the same bot.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from workbench.bots.learned.calibration import play_forecasts
from workbench.bots.learned.describing import schema_of
from workbench.bots.learned.duels import play_duel
from workbench.bots.learned.features import OF_STATE
from workbench.bots.learned.goals import GoalSetter
from workbench.bots.learned.learner import LEARNER_MACHINES, Learner, Tally, new_learner, work_done
from workbench.bots.learned.model import MOST_ROWS, Model, enter, rows_for
from workbench.bots.learned.network import ACTION_WEIGHT, FIRST_FEATURE, OUTPUTS, WIDE
from workbench.bots.learned.player import LOOSE, STEADY, Player
from workbench.bots.learned.ppo import learn_round
from workbench.bots.learned.subsidies import Subsidy
from workbench.bots.learned.surveying import probe_effects, survey_of
from workbench.bots.tastes import Taste, new_tastes
from workbench.engine.blueprint import Variant
from workbench.engine.compiler import Kernels, NativeMachine
from workbench.engine.kernels import Words, numbers, words
from workbench.engine.structs import Struct
from workbench.engine.vectors import WIDTH, Rows, load, splat, store, zero_rows
from workbench.rules.chance import mix

RunAll = Callable[[Callable[[int], int], int], list[int]]  # calls a function with each number up to a count

WORK = 8.3e10  # at effort 1, in the units of `work_done`
_LONG_LESSON = 4  # the effort from which there are four copies, not two
_RATE, _LAST_RATE, _WARMING = 0.004, 0.005, 8  # the last is a share of the first, which is reached after so many rounds
_DENSE_PACE, _OPTION_PACE, _STATE_PACE = 0.3, 0.8, 0.6
_FIRST_CURIOSITY, _LAST_CURIOSITY = 0.2, 0.03
_FIRST_DOUBT, _LAST_DOUBT, _LEAST_DARING, _STEERING = 0.6, 0.45, 0.3, 0.3
_BARRIER = 0.6  # times the curiosity, shared among a seat's decisions in a game
_MAGNETISM, _MAGNET_MEMORY = 0.6, 0.05  # shared in the same way; a share of the lesson
_FIRST_ACTION_WEIGHTS = 1.0, 0.5  # of an action value, in a seat's own WIN and POINTS
_SOFTENING = 0.7  # of the preferences of a bot that goes on, so that it tries again what it had given up
_LEAST_RESTLESSNESS = 0.6  # of such a bot, beside a new one
_TELLING = 0.005  # the insight above which play tells something of a hand
_SELDOM = 0.25  # secret choices for each seat in a game, below which they are no reason to mix
_LONG_GAME = 10  # choices for each seat
_OPEN_GAME = 7  # likewise. In a shorter one, the opening often decides


class Crew(Struct):
    learners: list[Learner]
    count: int


def average(crew: Crew, first: int, end: int) -> int:
    """Those rows of all the copies."""
    for row in range(first, end):
        mean = splat(0.0)
        for number in range(crew.count):
            mean = mean + load(crew.learners[number].agent.network.weights, row)
        for number in range(crew.count):
            store(crew.learners[number].agent.network.weights, row, mean * splat(1.0 / crew.count))
    return 0


KERNELS = Kernels(learn_round, average, probe_effects, work_done, play_duel, play_forecasts)


class Trainer:
    def __init__(
        self,
        variant: Variant,
        new_machines: Callable[[int], list[NativeMachine]],
        seed: int,
        effort: float,
        start: Model | None,
        effort_before: float,
        halt: Words,
    ) -> None:
        self.done, self.games = 0.0, 0
        self._seats, self._effort = variant.seats, effort
        self._seats_taken, self._side = variant.seats, variant.seats / (len(variant.blueprint.teams) or variant.seats)
        self._newness = effort / (effort + effort_before)
        self._boldness = min(1.0, 0.5 + effort)  # a short lesson cannot afford to explore for long
        self._daring = 1.0  # the share of the usual curiosity that it has
        self._rounds, self._choices, self._length, self._insight = 0, 1.0, 0.0, 0.0
        self._blind_choices = 0.0
        self._survey = survey_of(
            variant, new_machines(LEARNER_MACHINES), KERNELS, start.survey if start else None, halt
        )
        self._goals = GoalSetter(variant, start.goal if start else None)
        self._subsidy, self._is_new = Subsidy(), start is None
        self._noise = np.random.PCG64(seed)
        self._vocabulary, self._keys, self._rows = words(2 * MOST_ROWS), np.zeros(0, np.int64), FIRST_FEATURE
        self._paces = numbers(MOST_ROWS)
        np.frombuffer(self._paces)[:FIRST_FEATURE] = _DENSE_PACE
        self._magnet, self._is_damped = zero_rows(MOST_ROWS), False
        self._learners = []
        for copy in range(2 if effort < _LONG_LESSON else 4):
            schema = schema_of(variant, self._survey)
            learner = new_learner(
                schema, self._vocabulary, self._paces, self._magnet, new_machines(LEARNER_MACHINES), halt
            )
            learner.agent.rng, learner.most_work = mix(seed ^ copy << 56), int(min(5e7, effort * WORK / 40))
            self._learners.append(learner)
        self._crew = Crew(learners=self._learners, count=len(self._learners))
        if start:
            self._admit(start.keys)
            weights = start.weights.copy()
            weights[FIRST_FEATURE:][~_of_state(start.keys)] *= _SOFTENING
            weights[:, ACTION_WEIGHT] = start.weights[:, ACTION_WEIGHT]
        else:
            weights = zero_rows(FIRST_FEATURE)
            weights[:WIDE] = self._random_rows(WIDE, math.sqrt(3 / WIDE))
            weights[OUTPUTS : OUTPUTS + 2, ACTION_WEIGHT] = _FIRST_ACTION_WEIGHTS
        self._write(0, weights)

    def spar(self, rivals: Callable[[], Player], tastes: tuple[Taste, ...]) -> None:
        """From now on it takes one seat a game, and keeps to these tastes there."""
        self._seats_taken = 1
        for learner in self._learners:
            learner.has_rival, learner.rival, learner.tastes = True, rivals(), new_tastes(tastes)
            learner.rival.agent.rng = mix(~learner.agent.rng)

    @property
    def model(self) -> Model:
        weights = self._learners[0].agent.network.weights[: self._rows]
        model = Model.of(self._survey, self._goals.goal, self._purity, self._keys, weights)
        varies_opening = self._goals.faces_rivals and not self._survey.is_varied and self._choices >= _OPEN_GAME
        return dataclasses.replace(model, opening=2 * self._seats if varies_opening else 0)

    @property
    def choices_a_game(self) -> float:
        return self._choices * self._seats

    @property
    def _is_readable(self) -> bool:
        """Whether rivals could gain by knowing its habits."""
        chooses_blind = self._survey.has_blind_choices and self._blind_choices > _SELDOM
        return self._goals.faces_rivals and (chooses_blind or self._insight > _TELLING)

    @property
    def _purity(self) -> float:
        """It takes the best that it knows, unless rivals could read it or a run would be one game over and over.

        Slips add up, so the more choices a game has, the fewer of the unlikely ones it can afford. A side's
        slips add up too, and they mislead its own members.
        """
        if self._is_readable and self._side > 1 and self._side * self._choices >= _LONG_GAME:
            return STEADY
        if self._is_readable:
            return min(LOOSE, LOOSE * self._choices / _LONG_GAME)
        return 1.0 if self._survey.is_varied else LOOSE

    def play_round(self, run_all: RunAll) -> None:
        learners, left = self._learners, 1 - self.done
        restlessness = left * max(self._newness, _LEAST_RESTLESSNESS)
        self._rounds += 1
        self._move_magnet()
        warmth = min(1, (self._rounds - 1) / _WARMING)  # the first round only finds features and the scores' scale
        curiosity = _LAST_CURIOSITY + (_FIRST_CURIOSITY - _LAST_CURIOSITY) * restlessness * self._boldness
        for learner in learners:
            learner.optimiser.rate = _RATE * (_LAST_RATE + restlessness * math.sqrt(left)) * warmth
            learner.curiosity, learner.daring = curiosity, 1.0 if self._is_damped else self._daring
            learner.magnetism = _MAGNETISM / self._choices if self._is_damped else 0.0
            learner.barrier = curiosity * _BARRIER / self._choices
            learner.random_opening = 0 if learner.has_rival else int(self._length)
            learner.reads_hands = self._insight > _TELLING
            learner.subsidy = self._subsidy.for_a_point(self._goals.goal)
            learner.tally = Tally(wins=numbers(2 * self._seats))
            for name, value in dataclasses.asdict(self._goals.goal).items():
                setattr(learner.aim, name, value)
        samples = sum(run_all(lambda copy: KERNELS.call(learn_round, learners[copy]), len(learners)))
        if not samples and learners[0].agent.halt[0]:
            return
        KERNELS.call(average, self._crew, 0, WIDE * (1 + self._seats))
        KERNELS.call(average, self._crew, OUTPUTS, self._rows)
        self.done = min(1.0, sum(KERNELS.call(work_done, learner) for learner in learners) / (self._effort * WORK))
        self._admit_unknown()
        self._take_stock(samples, [learner.tally for learner in learners])

    def _move_magnet(self) -> None:
        """Rivals who outguess each other go round in circles. A pull towards their recent average lets them settle.

        It slows all other learning, so long games, which have more of that to do, go without.
        """
        was_damped, self._is_damped = self._is_damped, self._is_readable and self._choices < _LONG_GAME
        if self._is_damped:
            magnet, weights = self._magnet[: self._rows], self._learners[0].agent.network.weights[: self._rows]
            share = min(0.5, self.done / self._rounds / _MAGNET_MEMORY) if was_damped else 1.0
            magnet += (weights - magnet) * np.float32(share)

    def _take_stock(self, samples: int, tallies: list[Tally]) -> None:
        games, share = sum(tally.games for tally in tallies), max(0.05, 1 / self._rounds)
        self.games += games
        self._choices += share * (max(1.0, samples / games / self._seats_taken) - self._choices)
        self._length += share * (sum(tally.decisions for tally in tallies) / games - self._length)
        blind_choices = sum(tally.blind_choices for tally in tallies) / games / self._seats_taken
        self._blind_choices += share * (blind_choices - self._blind_choices)
        beliefs = sum(tally.beliefs for tally in tallies)
        self._insight += share * (math.fsum(tally.insight for tally in tallies) / max(1, beliefs) - self._insight)
        self._goals.take_in(tallies, (1 - self.done) * self._newness)
        if self._is_new:
            self._subsidy.take_in(math.fsum(tally.earnings for tally in tallies) / games, self.done)
        has_luck = self._learners[0].agent.schema.has_secrets or any(tally.lucky_games for tally in tallies)
        if has_luck and samples:
            self._steer(math.fsum(tally.doubt for tally in tallies) / samples)

    def _steer(self, doubt: float) -> None:
        """Beside much luck, every gain looks small, and the usual curiosity would keep it playing almost at random.

        With no luck, curiosity is all that shows it new positions, and it needs the whole of it.
        """
        wanted = _LAST_DOUBT + (_FIRST_DOUBT - _LAST_DOUBT) * (1 - self.done)
        self._daring = max(_LEAST_DARING, min(1.0, self._daring * (1 + _STEERING * (wanted - doubt))))

    def _admit_unknown(self) -> None:
        """A feature gets weights once it has come up often enough in one round. The fuller it is, the more often."""
        met = []
        for learner in self._learners:
            features = learner.agent.features
            met.append(np.frombuffer(features.unknown, np.int64, features.unknown_count))
            features.unknown_count = 0
        keys, counts = np.unique(np.concatenate(met), return_counts=True)
        fullness = self._rows / MOST_ROWS
        often = counts >= 3 + 40 * fullness * fullness
        keys = keys[often][np.argsort(-counts[often], kind="stable")]
        self._admit(keys[self._rows + np.cumsum(rows_for(keys)) <= MOST_ROWS])

    def _admit(self, keys: NDArray[np.int64]) -> None:
        enter(self._vocabulary, keys, self._rows)
        of_state = _of_state(keys)
        self._write(self._rows, self._random_rows(len(of_state), 0.1) * of_state[:, None])
        first, self._rows = self._rows, self._rows + len(of_state)
        np.frombuffer(self._paces)[first : self._rows] = np.where(of_state, _STATE_PACE, _OPTION_PACE)
        self._keys = np.concatenate([self._keys, keys])

    def _write(self, first: int, rows: Rows) -> None:
        self._magnet[first : first + len(rows)] = rows
        for learner in self._learners:
            learner.agent.network.weights[first : first + len(rows)] = rows

    def _random_rows(self, count: int, size: float) -> Rows:
        """From the raw bits, which are the same in every version of NumPy."""
        bits = self._noise.random_raw(count * WIDTH).reshape(count, WIDTH)
        return ((bits >> np.uint64(40)) / (1 << 23) * size - size).astype(np.float32)


def _of_state(keys: NDArray[np.int64]) -> NDArray[np.bool_]:
    """For each of their rows."""
    return np.repeat(keys & OF_STATE != 0, rows_for(keys))
