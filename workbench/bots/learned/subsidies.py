"""Keeps a new bot investing, in games where points must be spent to make points.

A beginner loses by every investment, so it would give them up before it had learned how to make one pay.
"""

from __future__ import annotations

from workbench.bots.learned.model import Goal

_FLOOR = 0.5  # of what random play earns before its costs, below which the subsidy grows
_FADING, _OVER = 0.3, 0.7  # shares of the lesson
_STEERING, _MOST = 0.15, 1.2
_WIN_A_SPREAD = 0.4  # the chance to win that a standard deviation of points is worth, in a close game


class Subsidy:
    def __init__(self) -> None:
        self._random_earnings: float | None = None
        self._share = 0.0  # of a cost that is made good

    def take_in(self, earnings: float, done: float) -> None:
        """For each round, its earnings a game. The first round's play is random."""
        if self._random_earnings is None:
            self._random_earnings = earnings
        if self._random_earnings:
            wanted = _FLOOR * min(1.0, (_OVER - done) / (_OVER - _FADING))
            shortfall = max(-1.0, (wanted - earnings / self._random_earnings) / _FLOOR)
            self._share = max(0.0, min(_MOST, self._share + _STEERING * shortfall))

    def for_a_point(self, goal: Goal) -> float:
        worth = goal.points_weight + _WIN_A_SPREAD * goal.win_weight if goal.points_weight > 0 else 0.0
        return self._share * worth / goal.spread
