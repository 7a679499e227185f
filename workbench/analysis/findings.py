"""A finding: one estimate, when it is a worry, and how it reads."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

from workbench.estimates.measures import Estimate, Key
from workbench.estimates.wording import counted, with_range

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
class Never(Worry):
    """A worry that something did not happen in any game."""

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

    @property
    def key(self) -> Key:
        return self.estimate.key

    @property
    def text(self) -> str:
        return self.sentence.replace(FIGURE, with_range(self.estimate))


@dataclass(frozen=True)
class Verdict:
    """A finding after it has been judged, and looked at again if it was flagged."""

    finding: Finding
    flagged: bool
    second: Finding | None = None

    @property
    def holds(self) -> bool | None:
        worry = self.finding.worry
        return worry.holds(self.finding.estimate, self.second.estimate) if worry and self.second else None

    @property
    def severity(self) -> float:
        worry = self.finding.worry
        if not self.flagged or worry is None:
            return 0.0
        size = min(abs(worry.excess(self.finding.estimate)), 1)
        return worry.weight * (1 + size) * (0.6 if self.holds is False else 1)

    @property
    def text(self) -> str:
        if not self.flagged or self.finding.worry is None:
            return self.finding.text
        return f"{self.finding.text} {self.finding.worry.advice} {self.second_look}"

    @property
    def second_look(self) -> str:
        if self.second is None or self.second.estimate.value is None:
            return "It could not be measured at a second skill level."
        estimate = self.second.estimate
        figure = (
            "never" if estimate.value == 0 and isinstance(self.finding.worry, Never | Ever) else with_range(estimate)
        )
        outcome = {True: "It holds with {}", False: "It does not hold with {}", None: "A second look with {} is unsure"}
        return f"{outcome[self.holds].format(self.second.bots)}: {figure} in {counted(estimate.games, 'game')}."
