"""The games of one simulation, and what can be read off them."""

from __future__ import annotations

import dataclasses
import functools
import html
import os
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

import polars as pl

from workbench.engine.blueprint import blueprint_of
from workbench.engine.kernels import words
from workbench.errors import WorkbenchError, brief, suggest
from workbench.estimates.frames import MANY_GAMES, EventsNotRecorded, Frame, Frames
from workbench.estimates.wording import game_count
from workbench.messages import _, keyed, shown
from workbench.messages import joined as joined_texts
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.players.machine_code import native_for
from workbench.runs.agreement import difference
from workbench.runs.batches import Batch, frames_of, joined
from workbench.runs.failures import explained
from workbench.runs.folders import FRAMES_ALONE, StoredRun, read_run
from workbench.runs.parts import TABLES
from workbench.runs.plan import Plan, describe
from workbench.runs.repeats import repetition
from workbench.runs.worker import Failure, Worker, replayed
from workbench.seeds import whole_number

if TYPE_CHECKING:
    from workbench.estimates.custom import Metrics
    from workbench.estimates.display import Chart
    from workbench.picture import Scene
    from workbench.runs.examples import Example, Where

MOST_FRAME_BYTES = 4 * 10**9  # counting each column in full, though those of events often share memory
_GAMES_TRIED, _SECONDS_TRIED = 50, 5  # on opening, where the fingerprint cannot tell whether these are the rules


class Run:
    """Made by `wb.simulate`. Its frames are built, or read from its folder, when they are first used."""

    def __init__(
        self,
        tables: Mapping[str, Frame],
        *,
        title: str = "",
        description: str = "",
        game: Game | None = None,
        seed: int | None = None,
        recipe: dict[str, Any] | None = None,
        replayer: Callable[[int], Match] | None = None,
    ) -> None:
        self.game, self.seed = game, seed
        self.tables, self._replayer = dict(tables), replayer
        self.title, self._description = title or (game.title if game else ""), description
        self.recipe = recipe  # JSON: simulate(game, **recipe) plays the same games
        self.cost = 0  # actions played, also in the bots' thoughts: a cost that repeats exactly
        self.caveat = self.repetition = ""
        self.bot_files: Mapping[str, bytes] = {}  # of a run from a playtest, whose learned bots are not yet read

    @staticmethod
    def open(folder: str | os.PathLike[str], game: Game | None = None) -> Run:
        """The games that `simulate(..., out=folder)` wrote. `replay` needs the game, unless it is a built-in one."""
        return _opened(read_run(folder, game))

    @cached_property
    def games(self) -> pl.DataFrame:
        """A row for each game: game, seed, turns, decisions, finished, ending."""
        return self._whole("games")

    @cached_property
    def players(self) -> pl.DataFrame:
        """A row for each seat of each game: game, seat, bot, score, win, and the parts of the score."""
        return self._whole("players")

    @cached_property
    def events(self) -> pl.DataFrame:
        """A row for each decision and event: game, step_index, turn, player, event, and their own fields."""
        return self._whole("events")

    @cached_property
    def standings(self) -> pl.DataFrame:
        """With `standings=True`, the scores after each turn: game, turn, seat, score."""
        return self._whole("standings")

    def scan(self, table: str) -> pl.LazyFrame:
        """One of the frames, lazily: a query on it reads only what it needs, so it suits a run of any size."""
        if table not in TABLES:
            raise WorkbenchError(
                _("A run has no frame {table}. {advice}", table=brief(table), advice=suggest(table, TABLES))
            )
        if table not in self.tables:
            error = EventsNotRecorded if table == "events" else WorkbenchError
            if self.frames.is_typed:
                raise error(_("A score sheet has no {table}, only games and players.", table=table))
            raise error(_("These games have no {table}. Play them again with {table}=True.", table=table))
        return self.tables[table].lazy()

    def summary(self, metrics: Metrics | None = None) -> pl.DataFrame:
        """Estimates with 95% intervals: metric, subject, estimate, low, high. `metrics` adds your own."""
        from workbench.estimates.summary import summarise

        return summarise(self.frames, metrics)

    def chart(self, metrics: Metrics | None = None, *, beside: Run | Sequence[Run] = ()) -> Chart:
        """Wins by seat, sources of points, scores and game lengths. `beside` sets other runs' games next to these."""
        from workbench.estimates.charts import overview

        runs = [self, *(beside if isinstance(beside, list | tuple) else [beside])]
        if not runs[1:]:
            return overview(self.frames, metrics, title=self.frames.words(self.title), note=self.note)
        return overview(_by_label(runs), metrics, title=self.frames.words(self.title))

    def heat_map(
        self, place: str | Mapping[Any, float], value: pl.Expr | None = None, *, where: pl.Expr | None = None
    ) -> Scene:
        """The game's own board, shaded by how often a game each cell or place is in that column of `events`.

        With `value`, such as `pl.col("win")`, it is that average instead. Or give a figure for each place yourself.
        """
        from workbench.runs.heat_maps import checked_figures, figures_by_place, heat_map

        first = self.scan("games").select(pl.min("game")).collect().item()
        if isinstance(place, Mapping):
            return heat_map(self.replay(first), checked_figures(place))
        return heat_map(self.replay(first), figures_by_place(self.frames, place, value, where), place)

    def example(
        self,
        what: str | type,
        where: Where = None,
        *,
        of: str | None = None,
        seat: int | None = None,
        choice: int = 1,
        whole: bool = False,
    ) -> Example:
        """A simple and typical step with that event, action or part of the score, pictured before and after.

        where: values for its fields, such as {"pattern": "run"}; an expression over `events`; or a function of the
            event or action and of the rules' fields just before it.
        of: "event", "action" or "score part", where two of them share a name.
        seat: shows only what that seat saw.
        choice: 2 gives the next clearest, and so on.
        whole: shows the whole table, and not only the parts that change.
        """
        from workbench.runs.examples import example_of

        game = self.game or self.replay(self.scan("games").select(pl.min("game")).collect().item()).game
        return example_of(game, self.frames, self._replayed, what, where, of=of, seat=seat, choice=choice, whole=whole)

    def replay(self, game: int) -> Match:
        """That game as a match, at its end. One that does not come out as it was recorded is an error."""
        if self.frames.is_typed:
            raise WorkbenchError(_("A score sheet holds no moves, so its games cannot be replayed or pictured."))
        low, high = self.scan("games").select(low=pl.min("game"), high=pl.max("game")).collect().row(0)
        number = whole_number("game", game, low, high)
        if self._replayer is None:
            raise WorkbenchError(
                "These games came without the rules that made them, so they cannot be replayed. "
                "If they are from a folder, open it with wb.Run.open(folder, game)."
            )
        if self.scan("games").filter(game=number).select(pl.len()).collect().item() == 0:
            raise WorkbenchError(f"Game {number} is not among the games of this run.")
        match = self._replayer(number)
        if problem := difference(match, self.tables, number):
            raise WorkbenchError(
                f"Game {number} does not replay as it was stored: {problem}. So it had other rules than these, other "
                "defaults for their parameters or other bots, or the rules read something outside their fields."
            )
        return match

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<{self.title or 'Run'}: {self.sentence}>"

    def _repr_html_(self) -> str:
        from workbench.estimates.display import to_html

        caveat = "".join(f"<p>{html.escape(shown(each))}</p>" for each in self.caveats)
        if self.frames.is_typed:
            caveat += (
                f"<p>{html.escape(_('wb.compare(run, run.game) says where these games differ from the bots.'))}</p>"
            )
        return to_html(self.chart()) + caveat

    @cached_property
    def _replayed(self) -> Callable[[int], Match]:
        """A rulebook takes many examples from the same few games."""
        return functools.lru_cache(maxsize=64)(self.replay)

    @cached_property
    def _count(self) -> int:
        return int(self.scan("games").select(pl.len()).collect().item())

    @cached_property
    def frames(self) -> Frames:
        events, words = self.tables.get("events"), self.game.words if self.game else None
        if len(self) <= MANY_GAMES:
            return Frames(self.games, self.players, events, words)
        return Frames(self.tables["games"], self.tables["players"], events, words)

    @property
    def sentence(self) -> str:
        """As in "1,000 games, greedy against random, seed 0"."""
        games = game_count(len(self))
        if unfinished := self.frames.unfinished:
            games = _("{games} ({unfinished:,} unfinished)", games=games, unfinished=unfinished)
        return joined_texts([games, self._description], ", ")

    @property
    def caveats(self) -> list[str]:
        return [each for each in (self.caveat, self.repetition) if each]

    @property
    def note(self) -> str:
        return _("Played by {players}.", players=self._description) if self._description else ""

    def _whole(self, table: str) -> pl.DataFrame:
        lazy = self.scan(table)
        try:
            rows = lazy.select(pl.len()).collect().item() if isinstance(self.tables[table], pl.LazyFrame) else 0
            size = rows * sum(16 if dtype == pl.String else 8 for dtype in lazy.collect_schema().values())
            if size > MOST_FRAME_BYTES:
                raise WorkbenchError(
                    f"run.{table} has {rows:,} rows and would take {size / 1e9:.1f} GB; the limit is "
                    f'{MOST_FRAME_BYTES / 1e9:g} GB. run.scan("{table}") is the same frame, lazily: filter or group '
                    "it, then call .collect()."
                )
            return lazy.collect()
        except (OSError, pl.exceptions.PolarsError) as error:
            reason = str(error).splitlines()[0]
            raise WorkbenchError(f"A file in the run's folder {table}/ is damaged or gone: {reason}.") from None


def _opened(stored: StoredRun) -> Run:
    refusal = f"The games in {stored.path} cannot be replayed."
    run = Run(stored.tables, title=stored.title, description=stored.description, seed=stored.seed)
    if stored.obstacle:
        run._replayer = functools.partial(_refuse, f"{refusal} {stored.obstacle}")
    if stored.plan is None:
        return run
    run, due = planned_run(stored.plan, stored.tables, len(run)), time.monotonic() + _SECONDS_TRIED
    first = run.scan("games").head(_GAMES_TRIED).collect()["game"] if stored.rules_in_doubt else ()
    try:
        for tried, number in enumerate(first):
            if tried < 2 or time.monotonic() < due:
                run.replay(number)
    except WorkbenchError as error:
        raise WorkbenchError(f"{refusal} {error} {FRAMES_ALONE}") from None
    return run


def _refuse(why: str, number: int) -> NoReturn:
    raise WorkbenchError(why)


def _by_label(runs: Sequence[object]) -> dict[str, Frames]:
    """Each run under the names of its players, and of the parameters that set it apart."""
    checked = [run for run in runs if isinstance(run, Run)]
    if len(checked) < len(runs):
        raise WorkbenchError("`beside` takes a run or a list of runs, as wb.simulate and wb.collect give.")
    settings = [run.game.settings if run.game else [] for run in checked]
    labelled: dict[str, Frames] = {}
    for number, (run, own) in enumerate(zip(checked, settings, strict=True), 1):
        apart = [setting for setting in own if not all(setting in other for other in settings)]
        label = keyed(joined_texts([joined_texts(run.frames.bots, _(" v ")), *apart], ", "))
        labelled[keyed(_("{label} (run {number})", label=label, number=number)) if label in labelled else label] = (
            run.frames
        )
    return labelled


def run_of(plan: Plan, batches: Sequence[Batch]) -> Run:
    """From consecutive batches."""
    whole = joined(batches)
    run = planned_run(plan, frames_of(plan, whole), whole.count)
    run.cost, run.repetition = whole.steps, repetition([line for batch in batches for line in batch.lines])
    return run


def planned_run(plan: Plan, tables: Mapping[str, pl.LazyFrame], games: int) -> Run:
    from workbench.players.bot import blindness

    def replayer(number: int) -> Match:
        blueprint = plan.variant.blueprint
        if blueprint.is_outdated() and blueprint_of(blueprint.rules).fingerprint != blueprint.fingerprint:
            raise WorkbenchError(_("The rules have been edited since these games were played. Simulate them again."))
        if "moves" in tables:
            moves = tables["moves"].filter(pl.col("game") == number).collect()["moves"][0]
            return replayed(plan, number, moves.to_list())
        return replay_of(plan, number)

    recipe = None if plan.has_functions or plan.start else {"games": games, **plan.options()}
    run = Run(tables, description=describe(plan), game=plan.game, seed=plan.seed, recipe=recipe, replayer=replayer)
    if any(player.is_blind(plan.variant.blueprint) for player in plan.bots):
        run.caveat = blindness(plan.variant.blueprint)
    return run


def replay_of(plan: Plan, number: int) -> Match:
    """Built-in bots repeat themselves exactly, so the game is simply played again."""
    native = native_for(plan.variant) if plan.compiled else None
    worker = Worker(dataclasses.replace(plan, events=False, standings=False), native, words(1))
    if isinstance(outcome := worker.play(number, 1), Failure):
        raise explained(plan, outcome)
    return replayed(plan, number, worker.moves)
