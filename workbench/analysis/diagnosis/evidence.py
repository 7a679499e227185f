"""The games that a diagnosis rests on, as one bot plays them. Each set is played when a check first asks."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from workbench.analysis.diagnosis.panel import Panel
from workbench.analysis.duels import Arena
from workbench.analysis.effort import Effort, searches, searching
from workbench.engine import header
from workbench.engine.interpreter import opening
from workbench.estimates.frames import Frames
from workbench.estimates.measures import Estimate, Key, estimate
from workbench.estimates.standard import standard_measures
from workbench.estimates.summary import examples
from workbench.estimates.wording import figure
from workbench.messages import _
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.players.bot import LEARNED, Bot
from workbench.rules.records import kind_of_action
from workbench.runs.run import Run

_TABLE, _SEARCHED_TABLE, _PEERS_TABLE = 8, 20, 4  # nominal seconds of one core (see effort.py)
_MOST_GAMES, _MOST_DECISIONS_KEPT = 2000, 500_000
_GAMES_WITH_STANDINGS = 300
_GAMES_REPLAYED, _DECISIONS_REPLAYED, _POSITIONS_A_GAME = 40, 4000, 3
_HARDLY_EVER = 0.1  # of the games, for how often a table beats the game or finishes it


@dataclass(frozen=True)
class Offer:
    """One decision of a replayed game."""

    game: int
    step: int
    options: dict[str, str]
    """The kind of each action on offer, by its text."""
    chosen: str

    @cached_property
    def kinds(self) -> set[str]:
        return set(self.options.values())


def gather(panel: Panel, games: int | None) -> Evidence:
    effort, player = panel.arena.effort, panel.main
    if games is None:
        decisions = effort.trials.run(effort.game, player, 10).games.select(pl.mean("decisions")).item()
        most = min(_MOST_GAMES, max(int(_MOST_DECISIONS_KEPT / (decisions + 1)), 20))
        games = effort.games(player, _SEARCHED_TABLE if searches(player) else _TABLE, most)
    return Evidence(panel, player, games, panel.arena)


@dataclass(frozen=True)
class Evidence:
    panel: Panel
    bot: Bot
    games: int
    arena: Arena
    first: Evidence | None = None
    """For another bot, the main one's. Its replays are slow to make, and serve all."""
    suspects: list[Key] = field(default_factory=list, init=False)
    """What the check in hand found wrong in the first evidence."""
    switches: dict[str, set[Key]] = field(default_factory=dict, init=False)
    """What comes into play with each setting, once that has been asked."""

    @property
    def game(self) -> Game:
        return self.arena.effort.game

    @property
    def effort(self) -> Effort:
        return self.arena.effort

    @property
    def together(self) -> bool:
        return self.panel.arena.together

    @property
    def quick(self) -> Bot:
        """For experiments, which take too many games for a learned bot's search."""
        return replace(self.bot, thinking=0) if self.bot.kind == LEARNED else self.bot

    def suspected(self, metric: str) -> list[str]:
        return [subject for its_metric, subject in self.suspects if its_metric == metric]

    @cached_property
    def run(self) -> Run:
        return self._play(self.games, events=True)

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
        return rows.select("game", "action", "action_kind", "options", seat="player").collect().lazy()

    @cached_property
    def standings(self) -> pl.LazyFrame:
        """Of the run's first games: scoring after every turn can cost more than the play."""
        return self._play(min(self.games, _GAMES_WITH_STANDINGS), standings=True).scan("standings")

    @cached_property
    def offers(self) -> list[Offer]:
        """Traces hold what was chosen. What else was on offer comes from stepping through the first games."""
        if self.first:
            return self.first.offers
        return [
            Offer(number, step, {str(it): kind_of_action(type(it)) for it in moment.machine.options}, action)
            for number, ended in self._replays.items()
            for step, (action, moment) in enumerate(zip(ended.history, ended.moments(), strict=False))
        ]

    def crossroads(self) -> Iterator[tuple[int, Match]]:
        """A few decisions with a real choice from each replayed game, drawn by lot."""
        for number, ended in self._replays.items():
            steps = [offer.step for offer in self.offers if offer.game == number and len(offer.options) > 1]
            for step in random.Random(ended.seed).sample(steps, min(len(steps), _POSITIONS_A_GAME)):
                yield number, ended.at(step)

    @property
    def has_chance(self) -> bool:
        ends = ((it.machine.cells, opening(it.variant.blank, it.seed).cells) for it in self._replays.values())
        return any(last[header.RNG] != first[header.RNG] for last, first in ends)

    @property
    def analyst(self) -> Bot:
        """For single positions, which leave time for a deeper search."""
        searcher = self.panel.searcher
        return searching(self.bot, max(min(3 * searcher.thinking, 1000), searcher.thinking))

    @cached_property
    def doubt(self) -> str:
        """Why these bots cannot tell whether the game is sound, if they cannot."""
        if self.first:
            return self.first.doubt
        frames = self.frames
        if frames.count - frames.unfinished < _HARDLY_EVER * frames.count:
            return _("they hardly ever finish a game")
        outcomes = self.arena.outcomes(frames).select(won=pl.col("win").gt(0).sum(), score=pl.mean("score"))
        won, score = outcomes.collect().row(0)
        if self.together and won < _HARDLY_EVER * frames.count:
            share = figure(won / (frames.count - frames.unfinished), share=True)
            if frames.has_scores:
                return _(
                    "they beat the game {share} of the time, and score {score} on average",
                    share=share,
                    score=figure(score),
                )
            return _("they beat the game {share} of the time", share=share)
        if self.together and not self.arena.in_points and won == frames.count and frames.has_scores:
            return _(
                'they win every game, so they have no reason to score well unless the rules say plays_for = "score"'
            )
        return self.panel.rout

    @cached_property
    def beginners(self) -> Evidence:
        return self._played_by(self.panel.beginner, _PEERS_TABLE, stage=2)

    @cached_property
    def peers(self) -> list[Evidence]:
        seconds = _SEARCHED_TABLE / 2 if searches(self.bot) else _PEERS_TABLE
        return [self._played_by(peer, seconds, stage) for stage, peer in enumerate(self.panel.peers, 3)]

    @cached_property
    def outclassed(self) -> list[Evidence]:
        return [self._played_by(it, _PEERS_TABLE, stage) for stage, it in enumerate(self.panel.outclassed, 5)]

    @cached_property
    def second_level(self) -> Evidence | None:
        player = self.panel.second or self.panel.expert
        if player is None:
            return None
        return self._played_by(player, _SEARCHED_TABLE if searches(player) else _TABLE, stage=1)

    def _played_by(self, player: Bot, seconds: float, stage: int) -> Evidence:
        games = self.effort.games(player, seconds, most=self.games)
        return Evidence(self.panel, player, games, Arena(self.effort, self.arena.most_games, stage), self)

    @cached_property
    def _replays(self) -> dict[int, Match]:
        if self.first:
            return self.first._replays
        games = self.frames.games.lazy().head(min(max(self.games // 10, 12), _GAMES_REPLAYED)).collect()
        affordable = games.filter(pl.col("decisions").cum_sum() - pl.col("decisions") < _DECISIONS_REPLAYED)
        return {number: self.run.replay(number) for number in affordable["game"]}

    def _play(self, games: int, **options: object) -> Run:
        return self.effort.trials.run(self.game, self.bot, games, stage=self.arena.stage, **options)
