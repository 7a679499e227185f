"""Plays batches of a plan's games in one thread, at either speed."""

from __future__ import annotations

import functools
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from workbench.bots import recording, run_loop
from workbench.bots.choosing import LEARNED
from workbench.bots.lineup import Lineup, Settings
from workbench.engine import header
from workbench.engine.compiler import NativeGame
from workbench.engine.kernels import Fault, Words, words
from workbench.engine.kinds import text_of
from workbench.errors import RulesError, WorkbenchError
from workbench.play.match import Match
from workbench.play.traces import records_frame, stored_row
from workbench.players.asking import remind
from workbench.players.machine_code import KERNELS
from workbench.rules.chance import mix
from workbench.runs.batches import Batch, label_schema, score_schema
from workbench.runs.plan import Plan
from workbench.runs.repeats import WATCHED, line_of

_SAMPLES = 5  # games that may be played again interpreted, as a guard
_ROWS_AT_ONCE = 8_000  # few enough to be still in the processor's cache when they are narrowed


@dataclass(frozen=True)
class Failure:
    """The rules went wrong in a game, on the last of these moves or after it."""

    game: int
    moves: tuple[int, ...]
    thought_seed: int | None  # if a bot was looking ahead
    problem: str


class Halted(Exception):
    """The batch was given up, because `halt` was set."""


def replayed(plan: Plan, number: int, moves: Any = ()) -> Match:
    """Game `number` after the given options."""
    match = plan.opening(number)
    _catch_up(plan, number, match, moves)
    return match


def _catch_up(plan: Plan, number: int, match: Match, moves: Any) -> None:
    for option in moves[len(match.steps) - 1 :]:
        if option >= len(match.machine.options):
            error = RulesError(f"decision {len(match.steps)} has fewer options than when the game was played.")
            error.match = match
            raise error
        match.apply_index(option, str(plan.bot_at(number, match.player or 0)))


class Worker:
    def __init__(self, plan: Plan, native: NativeGame | None, halt: Words, guests: Sequence[Settings] = ()) -> None:
        """`guests` are further bots, which have no seat until they are given one."""
        self._plan, self._compiled, self._name = plan, native is not None, uuid.uuid4().hex
        blueprint, seats = plan.variant.blueprint, plan.variant.seats
        self._lineup = lineup = Lineup(
            plan.variant, [*(bot.settings(plan.variant) for bot in plan.bots), *guests], native, halt
        )
        self._scores, self._labels = score_schema(blueprint), label_schema(blueprint)
        self._records, self._described = records_frame(blueprint, []), 0
        self._rows: list[list[NDArray[Any]]] = []  # of the batch under way, in pieces
        self._match: Match | None = None  # follows the game under way, for bots that are functions
        self._trace = recording.new_trace(blueprint, plan.events, plan.standings)
        listeners = [policy.learned for policy in lineup.distinct.values() if policy.kind == LEARNED]
        self._loop = run_loop.Loop(
            table=lineup.table,
            policies=lineup.policies,
            listeners=listeners,
            listener_count=len(listeners),
            halt=halt,
            trace=self._trace,
            first_seed=plan.first_seed,
            bot_seed=mix(plan.bot_seed),
            seatings=words(plan.seatings.ravel().tolist()),
            period=len(plan.seatings),
            most_decisions=plan.max_decisions,
            starts_midway=plan.start is not None,
            seated=words(seats),
            streams=words(seats),
            moves=words(plan.max_decisions),
        )

    @property
    def moves(self) -> list[int]:
        """The options taken in the latest game."""
        return self._loop.moves[: self._loop.decisions].tolist()

    def play(self, first: int, count: int) -> Batch | Failure:
        started, loop, thought = time.perf_counter(), self._loop, self._lineup.steps
        loop.results = recording.new_results(self._plan.variant, count)
        loop.first, loop.game, loop.stage = first, first, run_loop.NEW
        self._trace.rows.count = self._trace.standings.count = 0
        self._rows, moves, lines = [], [], []
        if self._trace.records.count > 2 * recording.MOST_INDEXED:
            self._forget_records()
        try:
            # A function need not repeat itself, so all its games are kept move by move.
            for number in range(first, first + count if self._plan.has_functions else min(first + count, WATCHED)):
                self._match = None
                self._play_until(number + 1)
                if number < _SAMPLES or self._plan.has_functions:
                    moves.append(self.moves)
                if number < WATCHED:
                    lines.append(line_of(loop.moves[: loop.decisions], self._lineup.table.cells[header.SIZE :]))
            self._play_until(first + count)
        except (Fault, RulesError) as error:
            return self._failure(error)
        tables = self._results(first, count) | self._traces()
        if self._plan.has_functions:
            schema = {"game": pl.Int64(), "moves": pl.List(pl.UInt16)}
            tables["moves"] = pl.DataFrame({"game": range(first, first + count), "moves": moves}, schema)
        steps, records = self._lineup.steps - thought + int(np.sum(loop.results.decisions)), self._describe_records()
        samples = dict(zip(range(first, _SAMPLES), moves, strict=False)) if self._compiled else {}
        return Batch(first, count, steps, time.perf_counter() - started, tables, records, self._name, samples, lines)

    def _failure(self, error: Fault | RulesError) -> Failure:
        seed = self._loop.thought_seed if self._loop.stage == run_loop.CHOOSING else None
        problem = self._lineup.fault() if isinstance(error, Fault) else str(error)
        return Failure(self._loop.game, tuple(self.moves), seed, problem)

    def _play_until(self, end: int) -> None:
        self._loop.end = end
        play = functools.partial(KERNELS.call, run_loop.play_games) if self._compiled else run_loop.play_games
        while (status := play(self._loop)) != run_loop.DONE:
            if status == run_loop.HALTED:
                raise Halted
            if status == run_loop.FULL:
                self._take_rows()
                recording.make_room(self._trace, _ROWS_AT_ONCE, self._plan.variant.seats)
            elif status == run_loop.SETTING_UP:
                self._lay_out(self._plan.opening(self._loop.game))
            else:
                self._loop.option, self._loop.stage = self._ask_function(), run_loop.CHOSEN

    def _lay_out(self, match: Match) -> None:
        table = self._lineup.table
        (table.begin if self._compiled else table.restore)(match.checkpoint)
        table.cells[header.RECORDING] = self._plan.events or bool(self._lineup.players)
        self._trace.last_turn = max(match.turn - 1, 0)
        remind(self._lineup, match)

    def _take_rows(self) -> None:
        rows = self._trace.rows
        self._rows.append([_narrow(np.asarray(getattr(rows, name))[: rows.count]) for name in recording.ROW])
        rows.count = 0

    def _forget_records(self) -> None:
        """Where few events are alike, a run that streams to disk would otherwise keep them all."""
        self._trace.records = recording.Records(words=words(0), index=words(recording.INDEX_SIZE))
        self._records, self._described, self._name = self._records.clear(), 0, uuid.uuid4().hex

    def _ask_function(self) -> int:
        number = self._loop.game
        match = self._match = self._match or replayed(self._plan, number)
        _catch_up(self._plan, number, match, self.moves)
        try:
            return self._plan.bot_at(number, match.player or 0).ask_function(match, self._loop.thought_seed)
        except WorkbenchError as error:
            error.add_note(f"That was in game {number:,} of the run, after {len(self.moves)} actions.")
            raise

    def _results(self, first: int, count: int) -> dict[str, pl.DataFrame]:
        results, seats = self._loop.results, self._plan.variant.seats
        game, seat = _narrow(np.arange(first, first + count)), np.arange(seats, dtype=np.int8)
        winners, over = np.asarray(results.winners), np.asarray(results.finished) != 0
        codes = pl.Series(np.asarray(results.endings))
        known = codes.unique().sort()
        ending = pl.Series([text_of(code) for code in known]).gather(known.search_sorted(codes))
        sharers = np.bitwise_count(winners).astype(np.int8)
        win = pl.Series(np.stack([(winners >> each & 1).astype(np.int8) * sharers for each in range(seats)], 1).ravel())
        if not over.all():
            ending, win = ending.set(pl.Series(~over), None), win.set(pl.Series(np.repeat(~over, seats)), None)
        games = {"game": game, "turns": _narrow(results.turns), "decisions": _narrow(results.decisions)}
        players = {"game": np.repeat(game, seats), "seat": np.tile(seat, count), "win": win}
        columns: dict[str, Any] = {"team": results.teams, "role": results.roles, "team_score": results.team_scores}
        columns |= zip(self._scores, np.reshape(results.scores, (count * seats, -1)).T, strict=True)
        for name, dtype in (self._scores | self._labels).items():
            players[name] = np.array(columns[name]) if dtype.is_float() else _narrow(columns[name])
        return {"games": pl.DataFrame({**games, "finished": over, "ending": ending}), "players": pl.DataFrame(players)}

    def _traces(self) -> dict[str, pl.DataFrame]:
        tables = {}
        if self._plan.events:
            self._take_rows()
            columns = map(np.concatenate, zip(*self._rows, strict=True))
            tables["events"] = pl.DataFrame(dict(zip(recording.ROW, columns, strict=True)))
        if self._plan.standings:
            standings, count, seats = self._trace.standings, self._trace.standings.count, self._plan.variant.seats
            game, turn = (np.repeat(_narrow(column[:count]), seats) for column in (standings.game, standings.turn))
            seat, score = np.tile(np.arange(seats, dtype=np.int8), count), np.asarray(standings.scores[: count * seats])
            tables["standings"] = pl.DataFrame({"game": game, "turn": turn, "seat": seat, "score": score})
        return tables

    def _describe_records(self) -> pl.DataFrame:
        blueprint, records, found = self._plan.variant.blueprint, self._trace.records, []
        while self._described < records.used:
            record = records.words[self._described : self._described + records.words[self._described]]
            found.append(stored_row(blueprint, *record[recording.IS_ACTION :]))
            self._described += len(record)
        if found:
            self._records = pl.concat([self._records, records_frame(blueprint, found)], rechunk=True)
        return self._records


def _narrow(values: ArrayLike) -> NDArray[Any]:
    """A copy in the smallest type of whole number that holds it."""
    column = np.ascontiguousarray(values)
    if column.dtype.kind == "f" or (largest := int(np.bitwise_or.reduce(column))) < 0:  # which is one pass, not two
        largest = max(int(column.max(initial=0)), -int(column.min(initial=0)))
    return column.astype(np.min_scalar_type(-1 - largest) if largest < 1 << 31 else np.int64)
