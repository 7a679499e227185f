"""What a thing is worth: the same games are played with it and without, from the moment that it is chosen."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.analysis.appraisal.demand import Demand, dearer_by, demands
from workbench.analysis.appraisal.things import CARDS, Catalogue, Thing
from workbench.analysis.effort import Effort
from workbench.analysis.teaching import SPARRING, lesson_effort
from workbench.bots.tastes import AVOIDED, PREFERRED
from workbench.estimates.measures import Estimate, Measure, estimate_differences
from workbench.players.bot import LEARNED, Bot
from workbench.players.learning import sparred
from workbench.runs.experiments import Fork, Laboratory

RARELY = 0.05  # of the players who are offered a thing
_STANDS_OUT = 0.15  # standard deviations of the outcome, which is 7.5 percentage points in a game for two
_SPREADS = 3  # by which a must-have is above the things like it
_DECISIVE = 0.85  # of a player's usual chance to win, which is the most that going without a card can cost
_WANTED_OVER_DEARER, _WANTED_AT_ONCE = 0.5, 0.8
_FEWEST_FORKS, _FEWEST_CONTESTS = 30, 20
_FIRST_GAMES, _MOST_GAMES, _MOST_OFFERS = 40, 30_000, 5_000_000
_WATCHING, _CONFIRMING = 0.25, 0.15  # shares of the time
_CARDS_WEIGH = 3  # times as much as other things, in sharing out the games


class Standing(StrEnum):
    IN_LINE = "in line"
    MUST_HAVE = "must-have"
    DEAD = "dead"
    OVERLOOKED = "overlooked"  # rarely taken, yet a seat that is made to take it gains
    UNUSED = "unused"  # rarely taken, and no worse than what is


@dataclass(frozen=True)
class Valuation:
    demand: Demand
    worth: Estimate
    is_forced: bool  # whether the seat was made to take it, rather than to do without
    cost: float | None
    want: Estimate | None  # how surely players go for it. None where that says nothing against it
    usual: float = 0.0  # the worth of its like at that cost,
    ceiling: float = 0.0  # and the most that does not stand out
    standing: Standing = Standing.IN_LINE
    has_adapted: bool = False

    @property
    def thing(self) -> Thing:
        return self.demand.thing

    @property
    def flagged(self) -> bool:
        return self.standing in (Standing.MUST_HAVE, Standing.DEAD)

    @property
    def least_want(self) -> float:
        """Of a must-have."""
        return _WANTED_OVER_DEARER if self.want is self.demand.over_dearer else _WANTED_AT_ONCE

    @property
    def is_wanted(self) -> bool:
        return self.want is not None and (self.want.value or 0) >= self.least_want

    @property
    def looks_too_strong(self) -> bool:
        """By the estimates alone, and with less leeway than a flag allows."""
        return self.is_wanted and (self.worth.value or 0) > (self.usual + self.ceiling) / 2

    def is_must_have(self, among: int) -> bool:
        return self.is_wanted and self.worth.surely_outside(high=self.ceiling, among=among)

    @property
    def severity(self) -> float:
        worth = self.worth.value or 0.0
        if self.standing is Standing.MUST_HAVE:
            return 1 + worth - self.usual
        return -worth / (1 - worth) if self.flagged else 0


@dataclass(frozen=True)
class Appraiser:
    effort: Effort
    bot: Bot
    catalogue: Catalogue
    seconds: float
    """Nominal, for all its games."""
    most_forks: int
    """For one thing."""
    kinds: Collection[str] = ()
    stage: int = 20

    @cached_property
    def laboratory(self) -> Laboratory:
        laboratory = self.effort.trials.laboratory(self.effort.game, self.bot, self.stage)
        laboratory.observe(_FIRST_GAMES)
        found = demands(laboratory, self.catalogue, self.kinds)
        if found:
            rarest = min(len(each.first_offers) for each in found) / _FIRST_GAMES
            room = _MOST_OFFERS * _FIRST_GAMES / laboratory.offers.height
            games = min(2 * self.most_forks / min(rarest, 1), room, self._affordable * _WATCHING, _MOST_GAMES)
            laboratory.observe(max(int(games), _FIRST_GAMES))
        return laboratory

    @cached_property
    def demands(self) -> list[Demand]:
        return demands(self.laboratory, self.catalogue, self.kinds)

    @cached_property
    def spread(self) -> float:
        """Of a seat's outcome. With none, as when the game is always lost, nothing can be worth anything."""
        return float(self.laboratory.payoffs.std())

    def value(
        self, wanted: Sequence[Demand], confirmed: int, advance: Callable[[float], None] = lambda share: None
    ) -> list[Valuation]:
        """So many of those that look like must-haves are tried again, on fresh seeds and by seats that adapt."""
        weights = [_CARDS_WEIGH if each.thing.group == CARDS else 1 for each in wanted]
        share = self._affordable * (1 - _WATCHING - _CONFIRMING) / max(sum(weights), 1)
        found = []
        for each, weight in zip(wanted, weights, strict=True):
            found.append(self._measured(each, int(share * weight)))
            advance(1 / len(wanted))
        found = [self._with_line(each, found) for each in found]
        suspects = sorted((it for it in found if it.is_must_have(1)), key=lambda it: it.usual - (it.worth.value or 0))
        again = {it.thing: self._confirmed(it, len(suspects[:confirmed])) for it in suspects[:confirmed]}
        return [
            self._judged(again[it.thing], len(again)) if it.thing in again else self._judged(it, len(found))
            for it in found
        ]

    @cached_property
    def _affordable(self) -> float:
        return self.seconds / self.effort.seconds_a_game(self.bot)

    def _forks(self, forks: list[Fork], affordable: int) -> list[Fork]:
        return forks[: min(max(affordable, _FEWEST_FORKS), self.most_forks)]

    def _measured(self, demand: Demand, affordable: int) -> Valuation:
        thing, laboratory = demand.thing, self.laboratory
        is_forced = (demand.ever.value or 0) < RARELY
        forks = self._forks(demand.first_offers if is_forced else demand.first_takes, affordable)
        as_played = np.array([laboratory.payoffs[fork.game, fork.seat] for fork in forks])
        if is_forced:
            worth = self._gain(
                thing, forks, as_played, laboratory.outcomes(forks, self.bot, thing.ranked(PREFERRED), ())
            )
        else:
            barred = thing.ranked(AVOIDED)
            worth = self._gain(thing, forks, laboratory.outcomes(forks, self.bot, barred, barred), as_played)
        cost = self.catalogue.costs.get(thing.name) if thing.group == CARDS else None
        return Valuation(demand, worth, is_forced, cost, None if is_forced else self._want(demand, cost))

    def _confirmed(self, first: Valuation, among: int) -> Valuation:
        """Both seats get a lesson, so that neither gains from the mere teaching."""
        thing, fresh, free, barred = first.thing, self._fresh, self.bot, self.bot
        demand = next((each for each in fresh.demands if each.thing == thing and each.first_takes), None)
        if demand is None:
            return first
        if self.bot.kind == LEARNED:
            game, supervision = self.effort.game, self.effort.trials.supervision
            lesson = SPARRING * lesson_effort(self.bot)
            free, barred = (sparred(self.bot, game, lesson, supervision, it) for it in ((), thing.ranked(AVOIDED)))
        forks = self._forks(demand.first_takes, int(self._affordable * _CONFIRMING / 3 / among))
        without = fresh.laboratory.outcomes(forks, barred, thing.ranked(AVOIDED), thing.ranked(AVOIDED))
        taken = fresh.laboratory.outcomes(forks, free, thing.ranked(PREFERRED), ())
        return replace(first, worth=self._gain(thing, forks, without, taken), has_adapted=self.bot.kind == LEARNED)

    @cached_property
    def _fresh(self) -> Appraiser:
        return replace(self, seconds=self.seconds * _CONFIRMING / 3 / _WATCHING, stage=self.stage + 1)

    def _gain(
        self, thing: Thing, forks: list[Fork], without: NDArray[np.float64], having: NDArray[np.float64]
    ) -> Estimate:
        rows = pl.LazyFrame({"game": [fork.game for fork in forks], "without": without, "having": having})
        table = rows.group_by("game", maintain_order=True).agg(pl.sum("without", "having"), forks=pl.len())
        share = not self.effort.game.variant.blueprint.plays_for_score
        before, after = (
            Measure("worth", thing.name, table, pl.col(side), pl.col("forks"), share) for side in ("without", "having")
        )
        return estimate_differences([before], [after])[0]

    def _with_line(self, valuation: Valuation, everything: Sequence[Valuation]) -> Valuation:
        """What the others of its group say that it should be worth: a line through worth and cost, by medians."""
        peers = [
            it
            for it in everything
            if it.thing.group == valuation.thing.group
            and (it.cost is None) == (valuation.cost is None)
            and it is not valuation
        ]
        usual = spread = 0.0
        if peers:
            costs, worths = np.array([(it.cost or 0, max(it.worth.value or 0, 0)) for it in peers]).T
            runs = costs[:, None] - costs
            slopes = (worths[:, None] - worths)[runs > 0] / runs[runs > 0]
            levels = worths + (max(np.median(slopes), 0) if len(slopes) else 0) * ((valuation.cost or 0) - costs)
            usual = max(float(np.median(levels)), 0.0)
            spread = float(np.median(np.abs(levels - np.median(levels)))) / statistics.NormalDist().inv_cdf(0.75)
        if valuation.want is valuation.demand.over_dearer and (valuation.want.value or 0) >= _WANTED_AT_ONCE:
            spread = 0.0  # the players themselves say that it is too cheap, and it may have crowded out its like
        least = usual + _STANDS_OUT * self.spread
        valuation = replace(valuation, usual=usual, ceiling=max(least, usual + _SPREADS * spread))
        if valuation.want and valuation.worth.share and valuation.thing.group == CARDS:
            # One copy may be enough, so that dearer cards are still preferred, and yet nobody wins without it.
            decisive, at_once = max(least, _DECISIVE * float(self.laboratory.payoffs.mean())), valuation.demand.at_once
            if (valuation.worth.value or 0) > decisive and (at_once.value or 0) >= _WANTED_AT_ONCE:
                ceiling = min(decisive, valuation.ceiling) if valuation.is_wanted else decisive
                return replace(valuation, want=at_once, ceiling=ceiling)
        return valuation

    def _want(self, demand: Demand, cost: float | None) -> Estimate | None:
        costs = self.catalogue.costs.values()
        if demand.thing.name in self.catalogue.basic:
            return None
        if demand.over_dearer.games >= _FEWEST_CONTESTS:
            return demand.over_dearer
        # A card that is far the dearest of all is meant to be taken by whoever can pay for it.
        is_prize = cost is not None and sum(other >= cost - dearer_by(costs) for other in costs) == 1
        return None if is_prize else demand.at_once

    def _judged(self, valuation: Valuation, among: int) -> Valuation:
        worth, standing = valuation.worth, Standing.IN_LINE
        if valuation.is_must_have(among):
            standing = Standing.MUST_HAVE
        elif valuation.is_forced and valuation.thing.name not in self.catalogue.basic:
            standing = Standing.UNUSED
            if worth.surely_outside(high=0, among=among):
                standing = Standing.OVERLOOKED
            elif worth.surely_outside(low=0) and valuation.demand.ever.surely_outside(low=RARELY, among=among):
                standing = Standing.DEAD
        return replace(valuation, standing=standing)


def never_offered(catalogue: Catalogue, found: Sequence[Demand]) -> list[str]:
    """Cards in play that no choice named, where choices do name their like."""
    offered = [catalogue.cards[each.thing.name] for each in found if each.thing.group == CARDS]
    names, rest = {card.name for card in offered}, []
    for card in catalogue.cards.values():
        kind = type(card.row or card.value)
        like = [other for other in offered if type(other.row or other.value) is kind]
        # Where the others lie in zones from the start, one that does not has been left out by the parameters.
        is_left_out = card.count == 0 and 2 * sum(other.count > 0 for other in like) > len(like)
        if like and card.name not in names | catalogue.basic and not is_left_out:
            rest.append(card.name)
    return rest if len(rest) <= len(names) else []
