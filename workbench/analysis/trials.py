"""How an analysis plays its games: the same bots and seeds for every version, under one progress bar."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from workbench.analysis.recipes import make_recipe
from workbench.analysis.result import Recipe
from workbench.analysis.teaching import caveats, how_taught, learned_among, taught_for, with_learned
from workbench.errors import WorkbenchError
from workbench.estimates.custom import Metrics, check_metrics, needs_events
from workbench.messages import _, series
from workbench.play.game import Game
from workbench.players.bot import Bot, NothingToGoOn, as_bot
from workbench.players.learning import best_kind
from workbench.players.lessons import Supervision
from workbench.players.stored_bots import seated
from workbench.runs.cluster import checked_executor
from workbench.runs.experiments import Laboratory
from workbench.runs.plan import MOST_GAMES, lineup, make_plan
from workbench.runs.run import Run
from workbench.runs.seating import stored_rotation
from workbench.runs.simulation import Bots, simulate
from workbench.seeds import SEED_LIMIT, checked_seed, whole_number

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
    repetition: str = field(default="", init=False)  # the caveat of the first run to need one

    def __post_init__(self) -> None:
        self.games = whole_number("games", self.games, 1, MOST_GAMES)
        self.seed = checked_seed(self.given_seed)
        self.metrics = check_metrics(self.metrics)
        describe_bots(self.bots)  # refuses an unknown bot

    @property
    def players(self) -> str:
        """Who played, once they have."""
        bots = describe_bots(self.bots)
        if self._blind:
            bots = _("{bots}, which have no score to go on here and play almost at random", bots=bots)
        return _("{bots} (seed {seed})", bots=how_taught(self.bots, bots), seed=self.seed)

    @property
    def caveats(self) -> list[str]:
        """For an analysis of several versions, once it has played."""
        return [*caveats(self.bots), *filter(None, [self.repetition])]

    def teach(self, games: Sequence[Game], versions: int | None = None) -> None:
        """Before any play. Learned bots learn the first game, and will adapt equally to each version."""
        self.bots = self.taught(self.bots, games, versions)

    def taught(self, bots: Bots, games: Sequence[Game], versions: int | None = None) -> Any:
        self.check(bots, games)
        return with_learned(bots, lambda player: taught_for(player, games, versions or len(games), self.supervision))

    def one_bot(self, game: Game, given: object) -> Bot:
        """For every seat, after any lesson. With none given, the best kind that the rules allow."""
        if isinstance(given, Sequence) and not isinstance(given, str):
            raise WorkbenchError(_("This takes one bot for all seats: with a mix, skill would pass for a seat's edge."))
        player = best_kind(game) if given is None else as_bot(given)
        player.check_fit(game.variant)
        self.check(player, [game])
        return player.taught(game.variant, self.supervision)

    def check(self, bots: Bots, games: Sequence[Game]) -> None:
        """What `simulate` would refuse should not have to wait for a lesson."""
        if not learned_among(bots):
            return
        make_plan(games[0], bots="random", rotate=self.rotate, max_decisions=self.max_decisions)
        if self.executor is not None:
            checked_executor(self.executor)
        for game in games:
            for player in lineup(bots, game.seats):
                player.check_fit(game.variant)

    @property
    def supervision(self) -> Supervision:
        """A lesson has a bar of its own, or else a note on the analysis's."""
        workers = None if self.workers is None else whole_number("workers", self.workers, 1, 1024)
        if self._bar is None:
            return Supervision(workers, bool(self.progress))
        return Supervision(workers, report=self._show_lesson)

    def play(self, game: Game, *, games: int | None = None, stage: int = 0, bots: Bots | None = None) -> Run:
        """One step of the bar. Events are recorded only if a metric reads them."""
        if self._events is None:
            few = min(self.games, _GAMES_TO_TRY_METRICS)
            self._events = bool(self.metrics) and needs_events(self.metrics, self.run(game, self.bots, few).frames)
        run = self.run(game, bots or self.bots, games or self.games, stage=stage, events=self._events)
        self._blind |= bots is None and bool(run.caveat)
        self.advance()
        return run

    def run(self, game: Game, bots: Bots, games: int, *, stage: int = 0, **options: Any) -> Run:
        """Each stage has seeds of its own."""
        if any(player.learns for player in learned_among(bots)):
            bots = [player.taught(game.variant, self.supervision) for player in lineup(bots, game.seats)]
            self._show_lesson(None)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", NothingToGoOn)  # the result says so itself
            run = simulate(
                game,
                games,
                bots,
                self._seed_of(stage),
                workers=self.workers,
                max_decisions=self.max_decisions,
                executor=self.executor,
                progress=self.progress and self._bar is None,
                **{"events": False, "rotate": self.rotate, **options},
            )
        self.repetition = self.repetition or run.repetition
        return run

    def laboratory(self, game: Game, player: Bot, stage: int) -> Laboratory:
        """For a table of one bot that has had its lesson."""
        plan = make_plan(game, bots=player, seed=self._seed_of(stage), max_decisions=self.max_decisions, events=False)
        return Laboratory(plan, self.supervision.workers)

    def _seed_of(self, stage: int) -> int:
        return (self.seed + stage * _STAGE_APART) % SEED_LIMIT

    @contextmanager
    def showing(self, doing: str, steps: int) -> Iterator[None]:
        """One bar for all the runs inside, in place of a bar for each."""
        from tqdm.auto import tqdm

        shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
        with tqdm(
            desc=doing, total=steps, leave=False, bar_format=shape, disable=None if self.progress else True
        ) as self._bar:
            yield
            self._bar.n = steps  # in a notebook, a bar that stops short stays behind, in red
        self._bar = None

    def advance(self, steps: float = 1) -> None:
        if self._bar is not None:
            self._bar.update(min(steps, self._bar.total - self._bar.n))

    def _show_lesson(self, done: float | None) -> None:
        note = "" if done is None else _("the bot is adapting: {done:.0%}", done=done // 0.1 / 10)
        if self._bar is not None and not self._bar.disable and note != (self._bar.postfix or ""):
            self._bar.set_postfix_str(note)

    def recipe(self, analysis: str, **options: object) -> Recipe | None:
        if self.metrics:
            return None
        shared = {name: getattr(self, name) for name in ("games", "bots", "seed", "max_decisions")}
        return make_recipe(analysis, **shared, rotate=stored_rotation(self.rotate), **options)


def describe_bots(bots: Bots) -> str:
    return _("{names} bots", names=series(dict.fromkeys(str(as_bot(each)) for each in seated(bots))))
