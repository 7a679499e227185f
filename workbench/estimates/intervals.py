"""Confidence intervals for a mean over games.

The textbook interval (mean ± t standard errors) is too sure of itself when something is rare: no
wins in 20 games gives 0% to 0%. So the sample is first padded with a few imagined games at each
extreme. For a plain yes or no that is the Agresti-Coull interval; here it also serves split wins,
ratios, lopsided amounts and paired differences. The result is never narrower than the textbook's.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

from workbench.interrupts import uninterrupted

ALPHA = 0.05
"""How often an interval may miss the truth, and how often a whole report may raise a false alarm."""

_FEWEST_TO_CALL_CONSTANT = 10


def student_t(freedom: int, alpha: float) -> float:
    """How many standard errors a two-sided interval reaches."""
    with uninterrupted():
        from scipy.special import stdtrit  # only once a figure is wanted, since SciPy is slow to import

    return -float(stdtrit(freedom, alpha / 2))


@dataclass(frozen=True)
class Sample:
    """What an interval needs to know about one number a game."""

    games: int
    mean: float
    variance: float
    extremes: tuple[float, float]
    """Where the imagined games go: the ends of the scale if it has any, or else of the data."""
    limits: tuple[float, float] = (-math.inf, math.inf)
    support: int | None = None
    """In a difference, the games behind the thinner side."""
    habits: float = 0.0
    """How far the mean may be off either way, at 95%, because bots that are taught apart play differently."""

    @property
    def evidence(self) -> int:
        return self.games if self.support is None else self.support

    def interval(self, alpha: float = ALPHA) -> tuple[float, float] | None:
        """The range that holds the true mean but for a chance of `alpha`; None if the games cannot say."""
        least, most = self.extremes
        if math.isinf(self.limits[1]) and self.evidence < (2 if self.variance else _FEWEST_TO_CALL_CONSTANT):
            return None
        if self.evidence < 2:
            return self.limits
        z = -NormalDist().inv_cdf(alpha / 2)
        padding = z * z / 2
        total = self.games + 2 * padding
        centre = self.mean + padding * (least + most - 2 * self.mean) / total
        squares = (
            self.variance * (self.games - 1)
            + self.games * (self.mean - centre) ** 2
            + padding * ((least - centre) ** 2 + (most - centre) ** 2)
        )
        padded = z * math.sqrt(squares) / total
        t = student_t(self.evidence - 1, alpha)
        textbook = t * math.sqrt(self.variance / self.games)
        low, high = min(centre - padded, self.mean - textbook), max(centre + padded, self.mean + textbook)
        if self.habits:
            low = self.mean - math.hypot(self.mean - low, self.habits)
            high = self.mean + math.hypot(high - self.mean, self.habits)
        return max(low, self.limits[0]), min(high, self.limits[1])

    def scaled(self, factor: float) -> Sample:
        (least, most), (floor, ceiling) = (
            sorted(end * factor for end in ends) for ends in (self.extremes, self.limits)
        )
        variance = self.variance * factor**2
        return Sample(self.games, self.mean * factor, variance, (least, most), (floor, ceiling), self.support)

    def shifted(self, by: float) -> Sample:
        (least, most), (floor, ceiling) = self.extremes, self.limits
        return replace(self, mean=self.mean + by, extremes=(least + by, most + by), limits=(floor + by, ceiling + by))

    def within(self, floor: float, ceiling: float) -> Sample:
        return replace(self, mean=min(max(self.mean, floor), ceiling), limits=(floor, ceiling))

    def surely_outside(self, low: float, high: float, *, among: int = 1) -> bool:
        """Whether the truth lies outside low..high, when this is one of `among` questions asked at once.

        Each question gets an equal part of ALPHA (Bonferroni), which holds however they are related.
        """
        bounds = self.interval(ALPHA / max(among, 1))
        slack = 1e-9 * max(1.0, abs(self.mean))  # rounding in the sums is no evidence
        return bounds is not None and (bounds[0] > high + slack or bounds[1] < low - slack)
