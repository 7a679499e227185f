"""One player against a table of others: how much better it does than one of them would."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from workbench.analysis.effort import Effort
from workbench.estimates.frames import SIDE, Frames
from workbench.estimates.measures import Estimate, Measure, estimate, estimate_differences
from workbench.estimates.wording import figure
from workbench.messages import _, ngettext
from workbench.players.bot import Bot, bot

_GAMES_FOR_A_GLANCE = 40
_ROOM_IN_POINTS = 2  # standard deviations of a score stand for the way from an even share to every win


@dataclass(frozen=True)
class Duel:
    player: Bot
    result: Estimate
    """Its side's share of the wins, or its score."""
    even: float
    """What it would get if it were like the others."""
    gain: Estimate
    room: float
    """The most that it could gain."""
    unfinished: int
    of_others: Estimate
    """The result of each of the others; or of their own table, if all play together."""
    drawn: float
    """The share of games whose win the whole table shared."""

    @property
    def edge(self) -> float:
        """From 0 if it is like the others, to 1 if it wins every game."""
        return (self.gain.value or 0) / self.room if self.room else 0.0

    @property
    def steadied(self) -> Estimate:
        """The result without the luck that the usual players had too, in the same games."""
        if not (self.gain.sample and self.result.sample):
            return self.result
        return replace(self.result, sample=self.gain.sample.shifted(self.even).within(*self.result.sample.limits))

    def gains(self, edge: float = 0, among: int = 1) -> bool:
        return self.gain.surely_outside(high=edge * self.room, among=among)

    def loses(self, among: int = 1) -> bool:
        return self.gain.surely_outside(low=0, among=among)

    def told(self, result: str) -> str:
        """As in "wins 61% of games, where 50% is usual"."""
        usual = figure(self.even, self.result.share)
        if self.result.share:
            return _("wins {result} of games, where {usual} is usual", result=result, usual=usual)
        return _("scores {result}, where {usual} is usual", result=result, usual=usual)

    @property
    def caveat(self) -> str:
        return (
            ngettext(
                "Another {count:,} game never finished.", "Another {count:,} games never finished.", self.unfinished
            )
            if self.unfinished
            else ""
        )


@dataclass(frozen=True)
class Arena:
    """All its games share their seeds."""

    effort: Effort
    most_games: int
    stage: int = 0
    _played: dict[tuple[Bot, ...], Frames] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def together(self) -> bool:
        """Whether all seats win or lose as one, as in a solitaire or a co-operative game."""
        game = self.effort.game
        if game.seats == 1 or game.variant.blueprint.teams:
            return game.seats == 1 or game.variant.blueprint.is_cooperative
        players, win = self._glance.finished_players, pl.col("win")
        one_win, one_score = ((pl.col(name).n_unique().over("game") == 1).all() for name in ("win", "score"))
        is_shared = one_win & ((win == 0).any() | (one_score & (pl.col("score").n_unique() > 1)))
        return bool(players.select(is_shared).collect().item())

    @property
    def in_points(self) -> bool:
        return self.effort.game.variant.blueprint.plays_for_score

    def outcomes(self, frames: Frames) -> pl.LazyFrame:
        """The players' rows, each with its whole side's `win`. Where they play together, one stands for the table."""
        players, win = frames.finished_players, pl.col("win")
        if self.together:
            return players.with_columns((win > 0).cast(pl.Float64), pl.mean("score").over("game")).filter(seat=0)
        if frames.declares_teams:
            return players.with_columns(win.sum().over("game", SIDE), score=pl.coalesce("team_score", "score"))
        partners = {seat: team.seats[0] for team in self._glance.teams for seat in team.seats}
        return players.with_columns(win.sum().over("game", pl.col("seat").replace(partners)))

    def table(self, player: Bot, others: Bot) -> list[Bot]:
        """It has one seat, with any fixed partners; or, if all play together, it has the whole table."""
        seats, teams = self.effort.game.seats, self._glance.teams
        own = range(seats) if self.together else teams[0].seats if teams else (0,)
        return [bot(player, name="one") if seat in own else bot(others, name="others") for seat in range(seats)]

    def duel(self, player: Bot, others: Bot, seconds: float, *, unbeaten: bool = False) -> Duel:
        """With `unbeaten`, its result is its share of the wins, and a draw of the whole table counts as its own."""
        seats, table = self.effort.game.seats, self.table(player, others)
        games = self.effort.games(table, seconds, most=self.most_games)
        frames = self._frames(table, max(games - games % seats, 1))
        column = "score" if self.in_points and not unbeaten else "win"
        everyone = self.outcomes(frames).with_columns(usual=pl.mean(column).over("game"))
        everyone = everyone.with_columns(drawn=(pl.col("win") > 0).all().over("game"))
        if unbeaten:
            everyone = everyone.with_columns(win=pl.when("drawn").then(1.0).otherwise("win"))
        rows = everyone.filter(bot="one").unique("game", keep="first", maintain_order=True).collect().lazy()
        after = Measure("win", "one", rows, pl.col(column), share=column == "win")
        (result,), baselines = estimate([after]), [] if self.together else [replace(after, value=pl.col("usual"))]
        if self.together or self.effort.games(others, seconds, most=games) == games:
            # The same seats of the same games, played by the others alone. That often cancels much of the luck.
            usual = self.outcomes(self._frames([others] * seats, frames.count))
            same = usual.join(rows, on=["game", "seat"], how="semi", maintain_order="left")
            baselines.append(replace(after, table=same))
        gains = [estimate_differences([before], [after])[0] for before in baselines]
        gain = min(gains, key=lambda each: each.sample.variance if each.sample else 1e300)
        even = estimate(baselines[:1])[0].value or 0.0
        spread = (baselines[0].table if self.together else everyone).select(pl.std(column)).collect().item() or 0.0
        room = 1 - even if after.share else _ROOM_IN_POINTS * spread
        rest = everyone.filter(bot="others").group_by("game", maintain_order=True).agg(pl.mean(column))
        (of_others,) = estimate([baselines[0] if self.together else replace(after, table=rest)])
        drawn = rows.select(pl.mean("drawn")).collect().item() or 0.0
        return Duel(player, result, even, gain, room, frames.unfinished, of_others, drawn)

    @cached_property
    def _glance(self) -> Frames:
        return self._frames([bot("random")] * self.effort.game.seats, _GAMES_FOR_A_GLANCE)

    def _frames(self, table: list[Bot], games: int) -> Frames:
        """Of at least so many games."""
        known = self._played.get(tuple(table))
        if known is None or known.count < games:
            run = self.effort.trials.run(self.effort.game, table, games, stage=self.stage, rotate=True)
            known = self._played[tuple(table)] = run.frames
        return known
