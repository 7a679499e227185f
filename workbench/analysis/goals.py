"""What `wb.balance` aims for, and how near a run comes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from workbench.analysis.appraisal.worth import RARELY, Valuation
from workbench.analysis.naming import phrase
from workbench.errors import WorkbenchError, brief, suggest
from workbench.estimates.measures import Estimate
from workbench.estimates.standard import seat_wins
from workbench.estimates.wording import figure, with_range
from workbench.messages import _, keyed

Goals = Mapping[str | tuple[str, str], object] | Iterable[str]

FAIR_SEATS, NO_MUST_HAVE, NO_DEAD_CARD = "fair seats", "no card is a must-have", "no card is dead"
OF_CARDS = (NO_MUST_HAVE, NO_DEAD_CARD)
_FAIR_WITHIN = 0.03
_EXAMPLE = '{"fair seats": 0.03, "turns": (20, 30), ("point_share", "flush"): (0.1, None)}'


@dataclass(frozen=True)
class Check:
    """One estimate against the range that it should lie in."""

    estimate: Estimate
    low: float
    high: float

    @property
    def miss(self) -> float:
        return max(self.overshoot, 0)

    @property
    def overshoot(self) -> float:
        """How far outside the range the estimate lies, relative to the range's ends; negative if inside."""
        value = self.estimate.value
        if value is None:
            return 10.0
        ends = [abs(end) for end in (self.low, self.high) if math.isfinite(end)]
        return max(self.low - value, value - self.high) / (0.5 if self.estimate.share else max(ends) or 1)

    @property
    def is_sure(self) -> bool:
        """Whether the whole interval lies inside the range."""
        low, high = self.estimate.bounds
        return low is not None and high is not None and self.low <= low and high <= self.high

    @property
    def verdict(self) -> str:
        if not self.miss:
            return keyed(_("met") if self.is_sure else _("probably met"))
        return keyed(_("missed") if self.estimate.surely_outside(self.low, self.high) else _("probably missed"))

    @property
    def told(self) -> str:
        low, high = (figure(end, self.estimate.share) if math.isfinite(end) else "" for end in (self.low, self.high))
        goal = (
            _("{low} to {high}", low=low, high=high)
            if low and high
            else _("at least {low}", low=low)
            if low
            else _("at most {high}", high=high)
        )
        return _(
            "{what} is {value}, against a goal of {goal}",
            what=phrase(*self.estimate.key),
            value=with_range(self.estimate),
            goal=goal,
        )


@dataclass(frozen=True)
class Goal:
    """A range for a metric: for one subject, or with None for each of them."""

    metric: str
    subject: str | None
    low: float
    high: float

    def checks(self, estimates: Sequence[Estimate]) -> list[Check]:
        if self.metric == FAIR_SEATS:
            seats = seat_wins(estimates)
            even = sum(seat.value or 0 for seat in seats) / len(seats)
            return [Check(seat, even + self.low, even + self.high) for seat in seats]
        found = [each for each in estimates if each.metric == self.metric and self.subject in (None, each.subject)]
        absent = Estimate(self.metric, self.subject or "game", False, None)
        return [Check(each, self.low, self.high) for each in found or [absent]]

    def worst_card(self, cards: Sequence[Valuation]) -> list[Check]:
        """A card is no must-have if its worth is in line, or if players often pass it by."""
        if self.metric == NO_DEAD_CARD:
            checks = [Check(card.demand.ever, RARELY, math.inf) for card in cards]
        else:
            checks = [
                min(Check(card.worth, -math.inf, card.ceiling), Check(card.want, -math.inf, card.least_want), key=_far)
                for card in cards
                if card.want
            ]
        return sorted(checks, key=_far)[-1:]

    def refuse_if_unknown(self, estimates: Sequence[Estimate]) -> None:
        if self.metric in (FAIR_SEATS, *OF_CARDS):
            return
        found = [each for each in estimates if each.metric == self.metric]
        if not found:
            known = [FAIR_SEATS, *OF_CARDS, *dict.fromkeys(each.metric for each in estimates)]
            raise WorkbenchError(
                _(
                    "There is no metric {metric} to aim for. {advice}",
                    metric=brief(self.metric),
                    advice=suggest(self.metric, known),
                )
            )
        subjects = [each.subject for each in found]
        if self.subject is not None and self.subject not in subjects:
            raise WorkbenchError(
                _(
                    "{metric} has no subject {subject}. {advice}",
                    metric=self.metric,
                    subject=brief(self.subject),
                    advice=suggest(self.subject, subjects),
                )
            )
        if found[0].share and any(math.isfinite(end) and not 0 <= end <= 1 for end in (self.low, self.high)):
            raise WorkbenchError(
                _("{metric} is a share, so its goal must lie between 0 and 1: write 0.25 for 25%.", metric=self.metric)
            )


def _far(check: Check) -> float:
    return check.overshoot


def read_goals(goals: object) -> list[Goal]:
    if isinstance(goals, str | list | tuple):
        named = [goals] if isinstance(goals, str) else goals
        for name in named:
            if name not in (FAIR_SEATS, *OF_CARDS):
                advice = suggest(name, (FAIR_SEATS, *OF_CARDS))
                raise WorkbenchError(
                    f"goals must map metrics to ranges, as in {_EXAMPLE}, not {brief(goals)}. {advice}"
                )
        goals = dict.fromkeys(named, True)
    if not isinstance(goals, Mapping) or not goals:
        raise WorkbenchError(f"goals must map metrics to ranges, as in {_EXAMPLE}, not {brief(goals)}.")
    return [_read_goal(key, wanted) for key, wanted in goals.items()]


def _read_goal(key: object, wanted: object) -> Goal:
    match key, wanted:
        case str(name), True if name in OF_CARDS:
            return Goal(name, None, 0, 0)
        case "fair seats", True:
            return Goal(FAIR_SEATS, None, -_FAIR_WITHIN, _FAIR_WITHIN)
        case "fair seats", float(within) if 0 < within < 1:
            return Goal(FAIR_SEATS, None, -within, within)
        case "fair seats", _:
            raise WorkbenchError(
                f'"fair seats" takes how far a win share may be from even, such as 0.03, not {brief(wanted)}.'
            )
        case str(metric), _:
            return Goal(metric, None, *_read_range(key, wanted))
        case (str(metric), str(subject)), _:
            return Goal(metric, subject, *_read_range(key, wanted))
    raise WorkbenchError(f"A goal is named by a metric, or a metric and a subject, as in {_EXAMPLE}, not {brief(key)}.")


def _read_range(key: object, wanted: object) -> tuple[float, float]:
    match wanted:
        case (int() | float() | None as start, int() | float() | None as end):
            low, high = -math.inf if start is None else start, math.inf if end is None else end
            if low <= high and (math.isfinite(low) or math.isfinite(high)):
                return low, high
    raise WorkbenchError(
        _(
            "The goal for {key} must be a range (low, high), with None for an open end, not {wanted}.",
            key=brief(key),
            wanted=brief(wanted),
        )
    )
