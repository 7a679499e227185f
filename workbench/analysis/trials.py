"""How an analysis plays its games: the same bots and seeds for every version, under one progress bar."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from workbench.analysis.naming import joined
from workbench.analysis.recipes import Recipe, make_recipe
from workbench.estimates.custom import Metrics, check_metrics, needs_events
from workbench.play.bot import NothingToGoOn, as_bot
from workbench.play.game import Game
from workbench.play.plan import MOST_GAMES
from workbench.play.run import Run
from workbench.play.seeds import SEED_LIMIT, checked_seed, whole_number
from workbench.play.simulation import Bots, simulate

_STAGE_APART = 10**12 + 39
_GAMES_TO_TRY_METRICS = 20


@dataclass
class Trials:
    games: int
    bots: Bots
    given_seed: int | None
    metrics: Metrics | None
    rotate: bool
    max_decisions: int
    workers: int | None
    executor: Any
    progress: bool
    _bar: Any = field(default=None, init=False)
    _events: bool | None = field(default=None, init=False)
    _blind: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        self.games = whole_number("games", self.games, 1, MOST_GAMES)
        self.seed = checked_seed(self.given_seed)
        self.metrics = check_metrics(self.metrics)
        describe_bots(self.bots)  # refuses an unknown bot

    @property
    def players(self) -> str:
        """Who played, once they have."""
        blind = ", which have no score to go on here and play almost at random" if self._blind else ""
        return f"{describe_bots(self.bots)}{blind} (seed {self.seed})"

    def play(self, game: Game, *, games: int | None = None, stage: int = 0, bots: Bots | None = None) -> Run:
        """One step of the bar. Events are recorded only if a metric reads them."""
        if self._events is None:
            few = min(self.games, _GAMES_TO_TRY_METRICS)
            self._events = bool(self.metrics) and needs_events(self.metrics, self.run(game, self.bots, few).frames)
        run = self.run(game, bots or self.bots, games or self.games, stage=stage, events=self._events)
        self._blind |= bots is None and bool(run._caveat)
        self.advance()
        return run

    def run(self, game: Game, bots: Bots, games: int, *, stage: int = 0, **options: Any) -> Run:
        """Each stage has seeds of its own."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", NothingToGoOn)  # the result says so itself
            return simulate(
                game,
                games,
                bots,
                (self.seed + stage * _STAGE_APART) % SEED_LIMIT,
                workers=self.workers,
                max_decisions=self.max_decisions,
                executor=self.executor,
                progress=self.progress and self._bar is None,
                **{"events": False, "rotate": self.rotate, **options},
            )

    @contextmanager
    def showing(self, doing: str, steps: int) -> Iterator[None]:
        """One bar for all the runs inside, in place of a bar for each."""
        from tqdm.auto import tqdm

        shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
        with tqdm(
            desc=doing, total=steps, leave=False, bar_format=shape, disable=None if self.progress else True
        ) as self._bar:
            yield
        self._bar = None

    def advance(self) -> None:
        if self._bar is not None:
            self._bar.update()

    def recipe(self, analysis: str, **options: object) -> Recipe | None:
        if self.metrics:
            return None
        shared = {name: getattr(self, name) for name in ("games", "bots", "seed", "rotate", "max_decisions")}
        return make_recipe(analysis, **shared, **options)


def describe_bots(bots: Bots) -> str:
    seated = bots if isinstance(bots, Sequence) and not isinstance(bots, str) else [bots]
    return f"{joined(list(dict.fromkeys(str(as_bot(each)) for each in seated)))} bots"
