"""Settles what to learn for, from how the games so far have ended."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence

import numpy as np

from workbench.bots.learned.learner import Tally
from workbench.bots.learned.model import Goal
from workbench.engine.blueprint import Variant

_MEMORY = 500  # games
_LAST_WEIGHT = 0.05  # of points, as a share of their first


class GoalSetter:
    """Points guide the first steps, as far as they go with winning. Later it is the win that counts.

    Where who wins is hardly in doubt, or all play against the game, the points go on counting.
    """

    def __init__(self, variant: Variant, goal: Goal | None) -> None:
        self._blueprint, self._seats = variant.blueprint, variant.seats
        is_lead = not (variant.blueprint.plays_for_score or variant.blueprint.can_defeat or variant.seats == 1)
        self.goal = goal or Goal(is_lead, 0.0, 1.0, 1.0, 0.0)
        # Whether the rules declare rivals, or one seat has been seen to win without another.
        self.has_rivals = bool(variant.blueprint.teams) and not variant.blueprint.is_cooperative
        self._means, self._games = np.zeros(3 + 2 * variant.seats), 0

    @property
    def faces_rivals(self) -> bool:
        """Seats that play for their own scores count as rivals too."""
        return self.has_rivals or (self._seats > 1 and not (self.goal.win_weight or self._blueprint.is_cooperative))

    def take_in(self, tallies: Sequence[Tally], inexperience: float) -> None:
        """`inexperience` falls from 1 to 0 over a bot's first lesson."""
        seats, games = self._seats, sum(tally.games for tally in tallies)
        sums = sum(np.array([each.points, each.squares, each.points_won, *each.wins]) for each in tallies)
        if not self.has_rivals and len(set(np.asarray(sums)[3::2])) > 1:
            self.has_rivals = True
            if not (self.goal.is_lead or self._blueprint.plays_for_score):  # all can lose, but they are not partners
                self.goal = dataclasses.replace(self.goal, is_lead=True)
                return
        self._games += games
        if games:
            self._means += max(games / self._games, min(0.1, games / _MEMORY)) * (sums / games - self._means)
        points, squares, points_won = (self._means[:3] / seats).tolist()
        wins, win_squares = self._means[3::2].tolist(), self._means[4::2].tolist()
        spread = math.sqrt(max(squares - points * points, 0))
        if not spread > 1e-6 * abs(points) + 1e-90:
            # Seats that always have one score, with no way to lose and no declared teams, are playing together.
            are_partners = self._blueprint.has_score and not self._blueprint.teams and self._games > _MEMORY / 5
            is_lead = self.goal.is_lead and not are_partners
            self.goal = dataclasses.replace(self.goal, is_lead=is_lead, centre=points)
        elif self._blueprint.plays_for_score:
            self.goal = Goal(False, points, spread, 0.0, 0.5)
        else:
            variance = math.fsum(square - win * win for win, square in zip(wins, win_squares, strict=True)) / seats
            suspense = variance / ((seats - 1) / (seats * seats) if seats > 1 and not self._blueprint.teams else 0.25)
            correlation = (points_won - points * math.fsum(wins) / seats) / spread / math.sqrt(max(variance, 1e-12))
            trust = max(-1.0, min(1.0, 2 * correlation)) if suspense > 0.05 else -1.0 if correlation < -0.1 else 1.0
            fading = _LAST_WEIGHT + (1 - _LAST_WEIGHT) * inexperience
            weight = max(fading, 1 - 4 * suspense) if self.goal.is_lead else 1.0
            self.goal = Goal(self.goal.is_lead, points, spread, 1.0, 0.5 * weight * trust)
