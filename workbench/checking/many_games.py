"""The part of a check that needs many games: rare crashes, endless games, the two speeds, and what never occurs."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import polars as pl

from workbench.checking.faults import Fault, Sightings
from workbench.errors import RulesError, WorkbenchError, brief
from workbench.estimates.wording import counted
from workbench.play.game import Game
from workbench.players.machine_code import native_for
from workbench.runs.agreement import are_same
from workbench.runs.dispatch import play_batches
from workbench.runs.plan import DECISION_CAP, Plan, make_plan
from workbench.runs.run import Run, replay_of, run_of
from workbench.runs.simulation import within_memory

SLOWER = 10  # rules that do not compile, greedy bots and other settings get this many times fewer games
COMPARED_DECISIONS = 2_000  # played at both speeds, in one game at least
MOST_SETTINGS = 24
_FEWEST_UNEVEN = 15  # games whose scores differ, before a pattern in their winners is more than chance
_DRAWN = (
    "Random games were all draws, though the scores differed. `self.end()` with no winners is a draw. "
    "To let the highest score win, write `self.end(self.leaders())`."
)
_LOWEST_WINS = (
    "The lowest score always won, but greedy bots and the figures about leads take a higher score to be better. "
    "Have `score` give the points with a minus sign."
)


class Runs:
    def __init__(self, game: Game, seed: int, compiled: bool, sightings: Sightings) -> None:
        self._game, self._seed, self._compiled, self._sightings = game, seed, compiled, sightings
        self.counts: dict[tuple[str, str], int] = {}  # in the random games, by "action" or "event" and then by name
        self.method = "A fault stopped the check before the rest of its games."

    def play(self, games: int) -> None:
        try:
            self._play(games)
        except RulesError as error:
            self._sightings.add_error(error, None)

    def _play(self, games: int) -> None:
        compiled = self._compiled and native_for(self._game.variant) is not None
        fewer = max(1, games // SLOWER)
        run = self._simulate(self._game, 1)  # games that never end are slow, so one is tried first
        if not run.frames.unfinished:
            run = self._simulate(self._game, games if compiled else fewer)
        self._seek_endless(run)
        self._compare_winners_with_scores(run)
        self.counts = {**dict.fromkeys(self._declared(), 0), **_counts(run)}
        unseen = [kind for kind, count in self.counts.items() if not count]
        played = f"Random bots played {counted(len(run), 'game')}"
        method = f"{played}, all interpreted."
        if compiled:
            compared = self._compare_speeds(run)
            greedy = self._simulate(self._game, min(fewer, len(run)), "greedy")
            unseen = [kind for kind in unseen if kind not in _counts(greedy)]
            method = f"{played} ({compared} at both speeds), and greedy bots {len(greedy):,}."
        for other in self._other_settings():
            if unseen:
                counts = _counts(self._simulate(other, max(1, len(run) // SLOWER)))
                unseen = [kind for kind in unseen if kind not in counts]
        for what, name in unseen:
            text = f"The {what} {name!r} never occurred, with these parameters or with any one switch changed."
            self._sightings.add(Fault.UNUSED, text, None, (what, name))
        self.method = method

    def _simulate(self, game: Game, games: int, bots: str = "random", compiled: bool = True) -> Run:
        """Without the guards of `simulate` and `Run.replay`, since what they refuse is a finding here."""
        plan = self._plan(game, bots, compiled)
        plan.variant.blueprint.reach.forget_answers()
        return run_of(plan, list(within_memory(play_batches(plan, 0, games), games)))

    def _plan(self, game: Game, bots: str = "random", compiled: bool = True) -> Plan:
        return make_plan(game, bots=bots, seed=self._seed, compiled=compiled and self._compiled)

    def _seek_endless(self, run: Run) -> None:
        if stopped := run.games.filter(~pl.col("finished"))["game"].to_list():
            text = (
                f"{len(stopped):,} of {counted(len(run), 'random game')} had not ended after {DECISION_CAP:,} "
                "decisions. Look for a state from which no rule calls end, or add a limit on turns."
            )
            self._sightings.add(Fault.ENDLESS, text, replay_of(self._plan(self._game), stopped[0]))

    def _compare_winners_with_scores(self, run: Run) -> None:
        blueprint, score, won = self._game.variant.blueprint, pl.col("score"), pl.col("win") > 0
        games = run.frames.finished_players.group_by("game", maintain_order=True).agg(
            uneven=score.n_unique() > 1, drawn=won.all(), lowest_won=score.filter(won).max().eq_missing(score.min())
        )
        uneven = games.filter("uneven").collect()
        if blueprint.is_cooperative or len(uneven) < _FEWEST_UNEVEN:
            return
        if uneven["lowest_won"].all():
            fault, text = Fault.LOWEST_WINS, _LOWEST_WINS
        elif uneven["drawn"].all() and not blueprint.plays_for_score:
            fault, text = Fault.DRAWN, _DRAWN
        else:
            return
        self._sightings.add(fault, text, replay_of(self._plan(self._game), uneven["game"][0]))

    def _compare_speeds(self, run: Run) -> int:
        games = max(1, int((run.games["decisions"].cum_sum() <= COMPARED_DECISIONS).sum()))
        slow = self._simulate(self._game, games, compiled=False)
        for table in ("events", "players", "games"):
            rows = run.scan(table).filter(pl.col("game") < games).collect().iter_rows(named=True)
            for fast, plain in zip_longest(
                rows, slow.scan(table).collect().iter_rows(named=True), fillvalue=dict[str, Any]()
            ):
                if names := [name for name in fast | plain if not are_same(fast.get(name), plain.get(name))]:
                    row = min(filter(None, (fast, plain)), key=lambda row: row["game"])
                    match = replay_of(self._plan(self._game, compiled=False), row["game"])
                    name = next((name for name in names if name != "game"), "game")
                    text = (
                        f"In run.{table}, {name} is {brief(plain.get(name))} interpreted but {brief(fast.get(name))} "
                        "compiled. Look for state outside the fields, such as a list that a cached function returns."
                    )
                    last = len(match.history)
                    self._sightings.add(Fault.MODES, text, match.at(min(row.get("step_index", last), last)))
                    return games
        return games

    def _declared(self) -> Iterator[tuple[str, str]]:
        description = self._game.description
        for sort, schemas in (("action", description.actions), ("event", description.events)):
            bases = {base for schema in schemas for base in schema.type.__bases__}
            yield from ((sort, schema.name) for schema in schemas if schema.type not in bases)

    def _other_settings(self) -> list[Game]:
        """The game with one switch changed, since a rule may be there for another ruling or number of players."""
        others = []
        for name, declared in self._game.parameters.items():
            ends = (declared.low, declared.high) if name == "players" else ()
            for value in (True, False) if declared.type is bool else declared.choices or ends:
                if declared.length is None and value != self._game.params[name]:
                    with contextlib.suppress(WorkbenchError):
                        others.append(self._game.replace(**{name: value}))
        return others[:MOST_SETTINGS]


def _counts(run: Run) -> dict[tuple[str, str], int]:
    counted_rows = run.scan("events").group_by("event", "action_kind").len().collect().iter_rows()
    return {("action", kind) if event == "decision" else ("event", event): count for event, kind, count in counted_rows}
