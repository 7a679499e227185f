"""One set of parameter values, and the games played with it so far."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

import polars as pl

from workbench.errors import WorkbenchError
from workbench.estimates.frames import Frames
from workbench.play.game import Game
from workbench.players.bot import Bot
from workbench.runs.batches import Batch
from workbench.runs.plan import Plan, lineup, make_plan
from workbench.runs.repeats import repetition
from workbench.runs.run import Run, run_of

Cast = Mapping[Bot, Bot]  # for each bot that has yet to learn, another in its place

MOST_BYTES = 250_000_000
GLIMPSE = 30  # games: enough for a first chart


def _size(batch: Batch) -> float:
    return sum(table.estimated_size() for table in batch.tables.values())


class Trial:
    """Bots that learn are its `pupils`. It can be played once it has a `cast` for them."""

    def __init__(self, named: Plan, cast: Cast | None = None, lessons: Cast | None = None) -> None:
        self._named, self.cast = named, cast or {}
        self.lessons = lessons or {}  # those that the cast had in this variant; none if it learned another
        self.pupils = tuple(dict.fromkeys(player for player in named.bots if player.learns))
        self.plan = dataclasses.replace(named, bots=tuple(self.cast.get(player, player) for player in named.bots))
        self.error: Exception | None = None
        self._batches: tuple[Batch, ...] = ()  # replaced whole, so that another thread can read it at any time
        self._bytes = 0.0
        self._made: tuple[tuple[Batch, ...], Run] | None = None
        self._glimpse: Frames | None = None  # kept, since every change starts with it

    @classmethod
    def of(cls, game: Game, options: Mapping[str, Any]) -> Trial:
        """Checks the options, but gives no lesson."""
        plan = make_plan(game, **{**options, "bots": "random"})
        players = lineup(options["bots"], plan.variant.seats)
        for player in players:
            player.check_fit(plan.variant)
        return cls(dataclasses.replace(plan, bots=players))

    def recast(self, cast: Cast, lessons: Cast | None = None) -> Trial:
        """The same values with other players, and so with no games yet."""
        return Trial(self._named, cast, lessons)

    @property
    def can_play(self) -> bool:
        return bool(self.cast) or not self.pupils

    @property
    def count(self) -> int:
        return sum(last.first + last.count for last in self._batches[-1:])

    @property
    def pace(self) -> float:
        """Games a second on one thread, or 0 before the first."""
        return max((batch.pace for batch in self._batches[-3:]), default=0)

    @property
    def repetition(self) -> str:
        return repetition([line for batch in self._batches for line in batch.lines])

    def add(self, batch: Batch) -> None:
        if self._bytes + _size(batch) > MOST_BYTES:
            raise WorkbenchError(
                f"These games need more than {MOST_BYTES // 10**6} MB. Play fewer, or open the tuner with events=False."
            )
        self._batches, self._bytes = (*self._batches, batch), self._bytes + _size(batch)

    def keep(self, games: int) -> None:
        """Forget any batch that reaches past this many games, and any error, which may have come from there."""
        self._batches = tuple(batch for batch in self._batches if batch.first + batch.count <= games)
        self._bytes, self.error = sum(map(_size, self._batches)), None

    @property
    def run(self) -> Run:
        batches, made = self._batches, self._made
        if made is None or made[0] is not batches:
            made = self._made = batches, run_of(self.plan, batches)
        return made[1]

    def frames(self, games: int) -> Frames:
        """The first games only, so that trials are always compared on the same seeds."""
        if self._glimpse and games == GLIMPSE:
            return self._glimpse
        whole = self.run.frames
        if whole.count == games:
            return whole
        early = pl.col("game") < games
        events = whole.events.filter(early) if whole.has_events else None
        part = Frames(whole.games.filter(early), whole.players.filter(early), events, whole.words)
        if games == GLIMPSE:
            self._glimpse = part
        return part
