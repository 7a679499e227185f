"""A finding: one estimate, when it is a worry, and how it reads."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

from workbench.estimates.measures import Estimate, Key
from workbench.estimates.wording import game_count, with_range
from workbench.messages import shown, worded

FIGURE = "\0"
_FEWEST_FOR_NEVER = 90  # none in this many games puts a thing under 1 game in 20


@dataclass(frozen=True)
class Worry:
    """When an estimate is a fault: surely outside low..high, and by at least `slack`."""

    advice: str
    weight: float
    """How bad that is beside other faults, from 0 to 1."""
    low: float = -math.inf
    high: float = math.inf
    slack: float = 0.0
    needs_good_play: bool = False
    """Whether bad play alone would raise it."""
    is_about_disuse: bool = False
    """Then a bot's random slips say nothing against it."""
    may_be_a_habit: bool = False
    """Whether the luck of one poor lesson could raise it."""
    is_a_test: ClassVar[bool] = True
    """Whether chance could raise it falsely. That something never or once happened is a plain fact."""

    def excess(self, estimate: Estimate) -> float:
        """How far the estimate is above the range (positive) or below it (negative)."""
        value = estimate.value
        return 0.0 if value is None else max(value - self.high, 0) or min(value - self.low, 0)

    def applies(self, estimate: Estimate, among: int) -> bool:
        return abs(self.excess(estimate)) >= self.slack and estimate.surely_outside(self.low, self.high, among=among)

    def holds(self, first: Estimate, second: Estimate) -> bool | None:
        """Whether a second look shows the same fault. None if it has too few games to say."""
        before, after = self.excess(first), self.excess(second)
        if before * after > 0 and self.applies(second, among=1):
            return True
        assert first.value is not None
        if after / before < 0.5 and second.surely_outside(first.value, first.value):
            return False
        return None


@dataclass(frozen=True)
class Confirmed(Worry):
    """A worry about what was picked out among many, and has then been measured afresh."""

    is_a_test = False

    def applies(self, estimate: Estimate, among: int) -> bool:
        return super().applies(estimate, among=1)


@dataclass(frozen=True)
class Never(Worry):
    """A worry that something did not happen in any game."""

    needs_good_play: bool = True
    is_about_disuse: bool = True
    is_a_test = False

    def applies(self, estimate: Estimate, among: int) -> bool:
        return estimate.value == 0 and estimate.games >= _FEWEST_FOR_NEVER

    def holds(self, first: Estimate, second: Estimate) -> bool | None:
        return False if second.value else self.applies(second, 1) or None


@dataclass(frozen=True)
class Ever(Worry):
    """A worry that something happened at all."""

    is_a_test = False

    def applies(self, estimate: Estimate, among: int) -> bool:
        return bool(estimate.value)

    def holds(self, first: Estimate, second: Estimate) -> bool | None:
        return True if second.value else False if second.surely_outside(low=first.value or 0) else None


@dataclass(frozen=True)
class Finding:
    topic: str
    estimate: Estimate
    sentence: str
    """With FIGURE where the estimate and its range go."""
    worry: Worry | None = None
    example: int | None = None
    """The number of a game that shows it."""
    bots: str = ""
    never: str = ""
    """What to say instead if it is 0, with FIGURE where the number of games goes."""
    more: str = ""
    """Further sentences."""

    @property
    def key(self) -> Key:
        return self.estimate.key

    @property
    @worded
    def claim(self) -> str:
        if self.never and self.estimate.value == 0:
            return shown(self.never).replace(FIGURE, game_count(self.estimate.games))
        return shown(self.sentence).replace(FIGURE, with_range(self.estimate))
