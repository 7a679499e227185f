"""Teaches a network by self-play. A few copies learn side by side, and are averaged after each round.

The number of copies depends on nothing but the effort, so any number of threads gives the same bot.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from workbench.bots.learned.describing import Describer, Survey
from workbench.bots.learned.duels import play_duel
from workbench.bots.learned.equipping import new_agent, new_aim
from workbench.bots.learned.features import OF_STATE
from workbench.bots.learned.gradients import Optimiser
from workbench.bots.learned.history import new_history
from workbench.bots.learned.model import MOST_ROWS, Goal, Model, enter, rows_for
from workbench.bots.learned.network import FIRST_FEATURE, OUTPUTS, TOP, WIDE
from workbench.bots.learned.player import env
from workbench.bots.learned.selfplay import Learner, Samples, Tally, learn_round, work_done
from workbench.bots.learned.surveying import probe_effects, survey_of
from workbench.engine.blueprint import Variant
from workbench.engine.compiler.kernels import Kernels, Words, numbers, words
from workbench.engine.compiler.structs import Struct
from workbench.engine.vectors import WIDTH, Rows, load, splat, store, zero_rows
from workbench.rules.chance import mix

if TYPE_CHECKING:
    from workbench.engine.compiler.native import NativeMachine

_ITEMS, _SAMPLES, _UNKNOWN = 1 << 22, 1 << 14, 1 << 16  # a round's room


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


KERNELS = Kernels(learn_round, average, probe_effects, work_done, play_duel)


class Trainer:
    def __init__(
        self,
        variant: Variant,
        machines: Callable[[int], list[NativeMachine]],
        seed: int,
        work: float,
        start: Model | None,
        halt: Words,
    ) -> None:
        self._variant, self._work, self._is_fresh = variant, work, start is None
        self._survey = survey_of(variant, machines(3), KERNELS)
        if start:
            self._survey = Survey({**self._survey.scales, **start.survey.scales}, start.survey.tried)
        blueprint = variant.blueprint
        is_lead = not (blueprint.plays_for_score or blueprint.can_defeat or variant.seats == 1)
        self._goal = start.goal if start else Goal(is_lead, 0.0, 1.0, 1.0, 0.0)
        self._chance = np.random.Generator(np.random.PCG64(seed))
        self._vocabulary, self._keys, self._rows = words(2 * MOST_ROWS), np.zeros(0, np.int64), FIRST_FEATURE
        self._learners = [
            self._new_learner(machines(3), mix(seed ^ copy << 56), halt) for copy in range(int(env("LANES", 2)))
        ]
        self._crew = Crew(learners=self._learners, count=len(self._learners))
        self._moments = np.zeros(3 + 2 * variant.seats)
        self.games = self.decisions = self.samples = self.rounds = self.unfinished = 0
        self.done = 0.0
        if start:
            self._admit(start.keys)
            first = start.weights.copy()
            first[FIRST_FEATURE:][np.repeat(start.keys & OF_STATE == 0, rows_for(start.keys))] *= env("SOFTEN", 0.7)
        else:
            first = np.zeros((FIRST_FEATURE, WIDTH), np.float32)
            first[:WIDE] = self._noise(WIDE, env("INIT2", 1.0) * math.sqrt(3 / WIDE))
        for learner in self._learners:
            learner.agent.network.weights[: len(first)] = first

    @property
    def model(self) -> Model:
        return Model.of(self._survey, self._goal, self._keys, self._learners[0].agent.network.weights[: self._rows])

    def play_round(self, run_all: Callable[[Callable[[int], int], int], list[int]]) -> None:
        left = 1 - self.done
        for learner in self._learners:
            learner.optimiser.rate = env("RATE", 0.003) * (0.02 + left) * min(1, (self.rounds + 1) / 8)
            high, low = env("CUR", 0.1), env("CUREND", 0.02)
            learner.curiosity = low + (high - low) * left
            for name, value in dataclasses.asdict(self._goal).items():
                setattr(learner.aim, name, value)
        count = len(self._learners)
        self.samples += sum(run_all(lambda copy: KERNELS.call(learn_round, self._learners[copy]), count))
        KERNELS.call(average, self._crew, 0, WIDE * (1 + self._variant.seats))
        KERNELS.call(average, self._crew, OUTPUTS, self._rows)
        self.rounds += 1
        self.done = min(1.0, sum(KERNELS.call(work_done, learner) for learner in self._learners) / self._work)
        self._admit_unknown()
        self._take_stock()

    def _admit_unknown(self) -> None:
        """A feature gets weights once it has come up often enough in one round. The fuller it is, the more often."""
        met = []
        for learner in self._learners:
            features = learner.agent.features
            met.append(np.frombuffer(features.unknown, np.int64, features.unknown_count))
            features.unknown_count = 0
        keys, counts = np.unique(np.concatenate(met), return_counts=True)
        fullness = self._rows / MOST_ROWS
        often = counts >= env("ADMIT", 3) + 40 * fullness * fullness
        keys = keys[often][np.argsort(-counts[often], kind="stable")]
        self._admit(keys[self._rows + np.cumsum(rows_for(keys)) <= MOST_ROWS])

    def _admit(self, keys: np.ndarray) -> None:
        enter(self._vocabulary, keys, self._rows)
        of_state = np.repeat(keys & OF_STATE != 0, rows_for(keys))
        first = self._noise(len(of_state), env("INIT", 0.1)) * of_state[:, None]
        for learner in self._learners:
            learner.agent.network.weights[self._rows : self._rows + len(first)] = first
            np.frombuffer(learner.optimiser.is_option, np.int64)[self._rows : self._rows + len(first)] = ~of_state
        self._keys, self._rows = np.concatenate([self._keys, keys]), self._rows + len(first)

    def _noise(self, rows: int, size: float) -> Rows:
        bits = self._chance.bit_generator.random_raw(rows * WIDTH).reshape(rows, WIDTH)
        return ((bits >> np.uint64(40)) / (1 << 23) * size - size).astype(np.float32)

    def _take_stock(self) -> None:
        """Points guide the first steps, if they have anything to do with winning. Later it is the win that counts."""
        seats, blueprint = self._variant.seats, self._variant.blueprint
        sums = np.zeros(3 + 2 * seats)
        games = sum(each.tally.games for each in self._learners) - self.games
        for learner in self._learners:
            tally = learner.tally
            sums += [tally.points / seats, tally.squares / seats, tally.points_won / seats, *tally.wins]
            tally.points = tally.squares = tally.points_won = 0.0
            tally.wins[:] = numbers(2 * seats)
        self.games += games
        self.decisions = sum(each.tally.decisions for each in self._learners)
        self.unfinished = sum(each.tally.unfinished for each in self._learners)
        share = max(games / max(self.games, 1), min(0.1, games / 500))
        self._moments += share * (sums / max(games, 1) - self._moments)
        points, squares, points_won, *wins = self._moments.tolist()
        win = sum(wins[::2]) / seats
        suspense = sum(square - mean * mean for mean, square in zip(wins[::2], wins[1::2], strict=True)) / seats
        spread = math.sqrt(max(squares - points * points, 0))
        if not spread > 1e-6 * abs(points):
            is_lead = self._goal.is_lead and not (blueprint.has_score and self.games > 200)
            self._goal = dataclasses.replace(self._goal, is_lead=is_lead, centre=points)
        elif blueprint.plays_for_score:
            self._goal = Goal(False, points, spread, 0.0, 0.5)
        else:
            even = (seats - 1) / (seats * seats) if seats > 1 else 0.25
            low = env("MARGINEND", 0.05)
            weight = 0.5 * max(
                low + (env("MARGIN", 1.0) - low) * (1 - self.done) * self._is_fresh, 1 - 4 * suspense / even
            )
            correlation = (points_won - points * win) / spread / math.sqrt(max(suspense, 1e-12))
            if suspense > even / 20:
                weight *= max(-1.0, min(1.0, 2 * correlation))
            elif correlation < -0.1:
                weight = -weight
            self._goal = Goal(self._goal.is_lead, points, spread, 1.0, weight)

    def _new_learner(self, machines: list[NativeMachine], seed: int, halt: Words) -> Learner:
        schema, seats = Describer(self._variant, self._survey).schema, self._variant.seats
        table, *spares = machines
        agent = new_agent(schema, self._vocabulary, zero_rows(MOST_ROWS), spares, halt, _ITEMS, _UNKNOWN)
        agent.rng = seed
        optimiser = Optimiser(
            gradients=zero_rows(MOST_ROWS),
            squares=numbers(MOST_ROWS),
            steps=words(MOST_ROWS),
            is_touched=words(MOST_ROWS),
            touched=words(MOST_ROWS + 1),
            slopes=numbers(MOST_ROWS),
            sloped=words(MOST_ROWS),
            errors=zero_rows(TOP + 1),
            is_option=words(MOST_ROWS),
            dense_rate=env("DENSE", 0.3),
            option_rate=env("OPTION", 0.5),
            epsilon=env("EPS", 0.01),
        )
        samples = Samples(
            room=_SAMPLES,
            **{name: words(_SAMPLES) for name in ("starts", "seats", "options", "chosen", "order")},
            chances=numbers(_SAMPLES),
            advantages=numbers(_SAMPLES),
            values=numbers(2 * seats * _SAMPLES),
        )
        history = new_history(schema)
        return Learner(
            agent=agent,
            optimiser=optimiser,
            samples=samples,
            tally=Tally(wins=numbers(2 * seats)),
            aim=new_aim(self._goal, seats),
            table=table,
            history=history,
            ahead=numbers(2 * seats * seats),
            traces=numbers(seats),
            final=numbers(2 * seats),
            wanted=int(env("ROUND", 2048)),
            most_work=int(min(5e7, self._work / 40)),
            random_starts=0.0 if schema.has_secrets else env("STARTS", 0.15),
            trace=env("TRACE", 0.8),
            policy_trace=env("PTRACE", 0.6),
            batch=int(env("BATCH", 256)),
            epochs=int(env("EPOCHS", 1)),
            clip=env("CLIP", 0.25),
            value_weight=env("VW", 1.0),
            points_weight=env("PW", 0.25),
            belief_weight=env("BW", 0.25),
        )
