"""The games that a diagnosis rests on, at one level of skill. Each set is played when a check first asks."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import polars as pl

from workbench.analysis.contrast import Contrast
from workbench.analysis.effort import Effort, searches, searching
from workbench.analysis.teaching import chosen, with_learned
from workbench.analysis.trials import Trials
from workbench.errors import WorkbenchError
from workbench.estimates.frames import Frames
from workbench.estimates.measures import Estimate, Key, Measure, estimate, estimate_differences
from workbench.estimates.standard import standard_measures
from workbench.estimates.summary import examples
from workbench.estimates.wording import counted
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.players.bot import LEARNED, Bot, Strategy, as_bot, bot
from workbench.runs.run import Run

OneBot = str | Bot | Strategy

# Nominal seconds of one core (see effort.py) for each part of a diagnosis.
_TABLE, _DUEL, _SEARCH, _BARRING, _SECOND_LOOK = 8, 1.5, 8, 9, 8
_USUAL_GAMES, _GAMES_AT_FULL_EFFORT = 2000, 1000
_SEARCHED_GAMES = 200
_FEWEST_SEARCHED_AGAIN = 100
_MOST_DECISIONS_KEPT = 500_000
_GAMES_WITH_STANDINGS = 300
_GAMES_REPLAYED, _DECISIONS_REPLAYED, _POSITIONS_A_GAME = 40, 4000, 5
_SLIPS = 0.25


@dataclass(frozen=True)
class Offer:
    """One decision of a replayed game."""

    game: int
    step: int
    options: dict[str, str]
    """The kind of each action on offer, by its text."""
    chosen: str


class Duel(NamedTuple):
    won: Estimate
    even: float
    """What the player would win if it were like the others."""
    caveat: str
    paired: Contrast | None
    """Against the same seats of the same games played by the others alone, which cancels much of the luck."""

    def gains(self, more_than: float = 0, among: int = 1) -> bool:
        if self.paired:
            return self.paired.change.surely_outside(high=more_than, among=among)
        return self.won.surely_outside(high=self.even + more_than, among=among)

    def loses(self, among: int = 1) -> bool:
        if self.paired:
            return self.paired.change.surely_outside(low=0, among=among)
        return self.won.surely_outside(low=self.even, among=among)


def taught_pair(game: Game, trials: Trials, bots: OneBot | None, second: OneBot | None) -> list[OneBot | None]:
    """The main bot and the second, after any lesson. None leaves the choice to `gather`."""
    pair = [chosen(bots, [game], otherwise=None), second]
    for given in pair:
        if isinstance(given, Sequence) and not isinstance(given, str):
            raise WorkbenchError(
                "diagnose takes one bot for all seats: with a mix, skill would pass for a seat's edge."
            )
        if given is not None:
            trials.check(given, [game])
    return [
        None if given is None else with_learned(given, lambda player: player.taught(game.variant, trials.supervision))
        for given in pair
    ]


def gather(game: Game, trials: Trials, games: int | None, bots: OneBot | None, second: OneBot | None) -> Evidence:
    rival = None if second is None else as_bot(second)
    effort = Effort(game, trials, scale=1 if games is None else max(games / _GAMES_AT_FULL_EFFORT, 0.1))
    if bots is not None:
        player = as_bot(bots)
    elif game.variant.blueprint.can_evaluate:
        player = bot("greedy")
    else:
        player = effort.searcher(_TABLE, 1000, game.seats)
    if games is None:
        decisions = trials.run(game, player, 10).games.select(pl.mean("decisions")).item()
        games = effort.games(
            player, _TABLE, most=min(_USUAL_GAMES, max(int(_MOST_DECISIONS_KEPT / (decisions + 1)), 20))
        )
    return Evidence(game, player, games, effort, rival)


@dataclass(frozen=True)
class Evidence:
    game: Game
    bot: Bot
    games: int
    effort: Effort
    rival: Bot | None = None
    """The bot for the second level, if the designer chose one."""
    thinker: Bot | None = None
    """The bot that stands for skill against random play, if not `bot`."""
    first: Evidence | None = None
    """At the second level, the first. Its replays are slow to make, and serve both."""

    @cached_property
    def run(self) -> Run:
        return self._play(self.bot, self.games, events=True)

    @property
    def frames(self) -> Frames:
        return self.run.frames

    @cached_property
    def summary(self) -> dict[Key, Estimate]:
        return {each.key: each for each in estimate(standard_measures(self.frames))}

    @cached_property
    def examples(self) -> dict[str, int]:
        return examples(self.frames)

    @cached_property
    def decisions(self) -> pl.LazyFrame:
        rows = self.run.scan("events").filter(pl.col("event") == "decision")
        return rows.select("game", "action", "action_kind", "options").collect().lazy()

    @cached_property
    def standings(self) -> pl.LazyFrame:
        """Of the run's first games: scoring after every turn can cost more than the play."""
        return self._play(self.bot, min(self.games, _GAMES_WITH_STANDINGS), standings=True).scan("standings")

    @cached_property
    def offers(self) -> list[Offer]:
        """Traces hold what was chosen. What else was on offer comes from stepping through the first games."""
        if self.first:
            return self.first.offers
        offers = []
        for number, ended in self._replays.items():
            match = ended.at(0)
            for step, action in enumerate(ended.history):
                options = {str(option): option.kind for option in match.observe(None).options}
                offers.append(Offer(number, step, options, action))
                match.apply(action)
        return offers

    def crossroads(self) -> Iterator[tuple[int, Match]]:
        """A few decisions with a real choice from each replayed game, drawn by lot."""
        for number, ended in self._replays.items():
            steps = [offer.step for offer in self.offers if offer.game == number and len(offer.options) > 1]
            for step in random.Random(ended.seed).sample(steps, min(len(steps), _POSITIONS_A_GAME)):
                yield number, ended.at(step)

    @cached_property
    def searcher(self) -> Bot:
        """For one seat of whole games."""
        return self.effort.searcher(_SEARCH, _SEARCHED_GAMES, seats=1, above=self.bot)

    @property
    def obvious(self) -> Bot:
        """The rung below the searcher: the bot that takes what looks best at once."""
        return searching(self.bot, 0) if self.bot.kind == LEARNED else bot("greedy")

    @property
    def analyst(self) -> Bot:
        """For single positions, which leave time for a deeper search."""
        return searching(self.bot, max(min(5 * self.searcher.thinking, 1000), self.searcher.thinking))

    @cached_property
    def together(self) -> bool:
        """Whether all seats win or lose as one, as in a solitaire or a co-operative game."""
        if self.first:
            return self.first.together
        if self.game.variant.blueprint.teams:
            return self.game.variant.blueprint.is_cooperative
        runs = self.frames, self._play(bot("random"), min(self.games, _GAMES_REPLAYED)).frames
        rivalry = (pl.col("win").n_unique().over("game") > 1).any()
        apart = any(run.finished_players.select(rivalry).collect().item() for run in runs)
        beaten = any(run.finished_players.select((pl.col("win") == 0).any()).collect().item() for run in runs)
        return self.game.seats == 1 or (beaten and not apart)

    def outcomes(self, frames: Frames) -> pl.LazyFrame:
        """The players' rows. Where they play together, one row stands for the table, and its win is whole."""
        players = frames.finished_players
        return players.filter(seat=0).with_columns((pl.col("win") > 0).cast(pl.Float64)) if self.together else players

    def duel(self, player: Bot, others: Bot, seconds: float | None = None) -> Duel:
        """One player among others, taking each seat in turn; or, if they play together, a table of each."""
        seats = self.game.seats
        one = bot(player, name="one")
        table = [one, *[one if self.together else bot(others, name="others")] * (seats - 1)]
        seconds = seconds or (_SEARCH if searches(player) and not searches(others) else _DUEL)
        games = self.effort.games(table, seconds, most=self.games)
        frames = self._play(table, max(games - games % seats, 1), rotate=True).frames
        usual = self.frames if others == self.bot else None
        if usual is None and self.together:
            usual = self._play(others, frames.count).frames

        rows = self.outcomes(frames).filter(bot="one")
        after = Measure("win", "one", rows, pl.col("win"), share=True)
        (won,) = estimate([after])
        even = self.outcomes(frames).select(pl.mean("win")).collect().item() or 0.0
        caveat = f" Another {counted(frames.unfinished, 'game')} never finished." if frames.unfinished else ""
        if usual is None:
            return Duel(won, even, caveat, None)
        same_seats = self.outcomes(usual).join(rows, on=["game", "seat"], how="semi", maintain_order="left")
        before = replace(after, table=same_seats)
        paired = Contrast(estimate([before])[0], won, estimate_differences([before], [after])[0])
        return Duel(won, (paired.before.value or 0.0) if self.together else even, caveat, paired)

    def barred(self, kind: str, among: int) -> Duel:
        seconds = _BARRING / max(among, 2 if self.first else 4)
        return self.duel(bot(self.bot, avoid=(*self.bot.avoid, kind)), self.bot, seconds)

    def same_deals(self) -> tuple[Bot, Frames, Frames]:
        """The same seeds twice. A bot that never slips would repeat itself, and all would seem decided by the deal."""
        player = bot(self.bot, mistakes=max(self.bot.mistakes, _SLIPS))
        games = self.effort.games(player, _DUEL, most=self.games)
        return player, self._play(player, games, bot_seed=1).frames, self._play(player, games, bot_seed=2).frames

    @cached_property
    def second_level(self) -> Evidence:
        """Searching players where enough of their games can be afforded, and otherwise ones who slip."""
        player, thinker = self.rival, None
        if player is None and self.bot.kind == "random" and self.game.variant.blueprint.can_evaluate:
            player = bot("greedy")
        if player is None and not searches(self.bot):
            player = thinker = self.effort.searcher(_SECOND_LOOK, 2 * _SEARCHED_GAMES, self.game.seats, above=self.bot)
            if self.effort.seconds_a_game(player) * _FEWEST_SEARCHED_AGAIN > _SECOND_LOOK:
                player, thinker = None, self.searcher
        if player is None:
            player = bot(self.bot, mistakes=min(self.bot.mistakes + _SLIPS, 1))
        games = self.effort.games(player, _SECOND_LOOK, most=self.games)
        return replace(self, bot=player, games=games, thinker=thinker, first=self)

    @cached_property
    def _replays(self) -> dict[int, Match]:
        if self.first:
            return self.first._replays
        games = self.frames.games.lazy().head(min(max(self.games // 10, 12), _GAMES_REPLAYED)).collect()
        affordable = games.filter(pl.col("decisions").cum_sum() - pl.col("decisions") < _DECISIONS_REPLAYED)
        return {number: self.run.replay(number) for number in affordable["game"]}

    def _play(self, bots: Bot | list[Bot], games: int, **options: object) -> Run:
        return self.effort.trials.run(self.game, bots, games, stage=1 if self.first else 0, **options)
