"""Plays batches of a plan's games in one thread, at either speed."""

from __future__ import annotations

import functools
import time
import uuid
from array import array
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.bots import run_loop as loop
from workbench.bots.mind import STEPS
from workbench.bots.thinker import Thinker
from workbench.engine.compiler import NativeGame
from workbench.engine.kernels import Fault, Words, numbers, words
from workbench.engine.kinds import text_of
from workbench.errors import RulesError, WorkbenchError
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.play.traces import records_frame, stored_row
from workbench.players.machine_code import KERNELS
from workbench.rules.chance import mix
from workbench.runs.batches import Batch, score_schema
from workbench.runs.plan import Plan

_GROWING = {
    "records": (loop.RECORDS_USED, loop.RECORDS_ROOM),
    "standings": (loop.STANDINGS_USED, loop.STANDINGS_ROOM),
}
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
    match = Match(Game(plan.variant, plan.game.path), plan.seed_of(number))
    _catch_up(plan, number, match, moves)
    return match


def _catch_up(plan: Plan, number: int, match: Match, moves: Any) -> None:
    for option in moves[len(match.steps) - 1 :]:
        match.apply_index(option, str(plan.bot_at(number, match.player or 0)))


class Worker:
    def __init__(self, plan: Plan, native: NativeGame | None, halt: Words) -> None:
        self._plan, self._compiled, self._name = plan, native is not None, uuid.uuid4().hex
        blueprint = plan.variant.blueprint
        self._thinker = Thinker(plan.variant, [player.settings(blueprint) for player in plan.bots], native, halt)
        self._scores = score_schema(blueprint)
        self._records, self._described = records_frame(blueprint, []), 0
        self._rows: list[list[NDArray[Any]]] = []  # of the batch under way, in pieces
        self._match: Match | None = None  # follows the game under way, for bots that are functions
        state = words(loop.STATE)
        state[loop.FIRST_SEED], state[loop.BOT_SEED] = plan.first_seed, mix(plan.bot_seed)
        state[loop.ROTATE], state[loop.MOST_DECISIONS] = plan.rotate, plan.max_decisions
        state[loop.EVENTS], state[loop.STANDINGS] = plan.events, plan.standings
        state[loop.PARTS] = len(blueprint.score_parts)
        state[loop.ACTION_WORDS] = 1 + max((kind.width for kind in blueprint.actions.values()), default=0)
        state[loop.LINEUP : loop.LINEUP + len(plan.bots)] = words(self._thinker.starts)
        known = words(loop.INDEX_SIZE if plan.events else 0)
        moves = words(plan.max_decisions)
        self._ledger = loop.Ledger(state, moves, words(0), numbers(0), words(0), words(0), known, numbers(0))

    @property
    def moves(self) -> list[int]:
        """The options taken in the latest game."""
        return self._ledger.moves[: self._ledger.state[loop.DECISIONS]].tolist()

    def play(self, first: int, count: int) -> Batch | Failure:
        started, ledger, state = time.perf_counter(), self._ledger, self._ledger.state
        _fit(ledger.outcomes, count * loop.OUTCOME_WIDTH)
        _fit(ledger.scores, count * self._plan.variant.seats * len(self._scores))
        state[loop.FIRST] = state[loop.GAME] = first
        state[loop.ROWS_USED] = state[loop.STANDINGS_USED] = self._thinker.mind.notes[STEPS] = 0
        state[loop.STAGE], self._rows, moves = loop.NEW, [], []
        if state[loop.RECORD_COUNT] > 2 * loop.MOST_KNOWN:
            self._forget_records()
        try:
            if self._plan.has_functions:  # a function need not repeat itself, so its games are kept move by move
                for number in range(first, first + count):
                    self._match = None
                    self._play_until(number + 1)
                    moves.append(self.moves)
            else:
                self._play_until(first + count)
        except (Fault, RulesError) as error:
            seed = state[loop.THOUGHT_SEED] if state[loop.STAGE] == loop.CHOOSING else None
            problem = self._thinker.fault() if isinstance(error, Fault) else str(error)
            return Failure(state[loop.GAME], tuple(self.moves), seed, problem)
        tables = self._tables(first, count)
        if moves:
            schema = {"game": pl.Int64(), "moves": pl.List(pl.UInt16)}
            tables["moves"] = pl.DataFrame({"game": range(first, first + count), "moves": moves}, schema)
        steps, records = self._thinker.mind.notes[STEPS], self._describe_new_records()
        return Batch(first, count, steps, time.perf_counter() - started, tables, records, self._name)

    def _play_until(self, end: int) -> None:
        mind, state = self._thinker.mind, self._ledger.state
        state[loop.END] = end
        play = functools.partial(KERNELS.call, loop.play_games) if self._compiled else loop.play_games
        while (status := play(mind, self._ledger)) != loop.DONE:
            if status == loop.HALTED:
                raise Halted
            if status == loop.FULL:
                self._grow()
            else:
                state[loop.OPTION], state[loop.STAGE] = self._ask_function(), loop.CHOSEN

    def _grow(self) -> None:
        state = self._ledger.state
        if state[loop.ROWS_USED] + state[loop.NEEDED] > state[loop.ROWS_ROOM]:
            self._take_rows()
            state[loop.ROWS_ROOM] = _ROWS_AT_ONCE + state[loop.NEEDED]
            _fit(self._ledger.rows, state[loop.ROWS_ROOM] * loop.ROW_WIDTH)
        for name, (used, room) in _GROWING.items():
            if state[used] + state[loop.NEEDED] > state[room]:
                state[room] = 2 * (state[used] + state[loop.NEEDED]) + 4096
                _fit(getattr(self._ledger, name), state[room])

    def _take_rows(self) -> None:
        state = self._ledger.state
        columns = _columns(self._ledger.rows, loop.ROW_WIDTH, state[loop.ROWS_ROOM]).T
        self._rows.append([_narrow(column[: state[loop.ROWS_USED]]) for column in columns])
        state[loop.ROWS_USED] = 0

    def _forget_records(self) -> None:
        """Where few events are alike, a run that streams to disk would otherwise keep them all."""
        state, known = self._ledger.state, self._ledger.known
        state[loop.RECORDS_USED] = state[loop.RECORD_COUNT] = self._described = 0
        known[:] = words(len(known))
        self._records, self._name = self._records.clear(), uuid.uuid4().hex

    def _ask_function(self) -> int:
        number = self._ledger.state[loop.GAME]
        match = self._match = self._match or replayed(self._plan, number)
        _catch_up(self._plan, number, match, self.moves)
        try:
            return self._plan.bot_at(number, match.player or 0).ask_function(
                match, self._ledger.state[loop.THOUGHT_SEED]
            )
        except WorkbenchError as error:
            error.add_note(f"That was in game {number:,} of the run, after {len(self.moves)} actions.")
            raise

    def _tables(self, first: int, count: int) -> dict[str, pl.DataFrame]:
        ledger, state, seats = self._ledger, self._ledger.state, self._plan.variant.seats
        turns, decisions, finished, winners, endings = _columns(ledger.outcomes, count, loop.OUTCOME_WIDTH)
        game, seat = _narrow(np.arange(first, first + count)), np.arange(seats, dtype=np.int8)
        over, codes = pl.Series(finished != 0), pl.Series(np.ascontiguousarray(endings))
        known = codes.unique().sort()
        ending = pl.Series([text_of(code) for code in known]).gather(known.search_sorted(codes))
        sharers = np.bitwise_count(winners).astype(np.int8)
        win = pl.Series(np.stack([(winners >> each & 1).astype(np.int8) * sharers for each in range(seats)], 1).ravel())
        if not over.all():
            ending, win = ending.set(~over, None), win.set(pl.Series(np.repeat(finished == 0, seats)), None)
        scores = zip(self._scores.items(), _columns(ledger.scores, count * seats, len(self._scores)), strict=True)
        games = {"game": game, "turns": _narrow(turns), "decisions": _narrow(decisions), "finished": over}
        players = {"game": np.repeat(game, seats), "seat": np.tile(seat, count), "win": win}
        players |= {name: _narrow(column) if dtype.is_integer() else column.copy() for (name, dtype), column in scores}
        tables = {"games": pl.DataFrame({**games, "ending": ending}), "players": pl.DataFrame(players)}
        if self._plan.events:
            self._take_rows()
            columns = map(np.concatenate, zip(*self._rows, strict=True))
            tables["events"] = pl.DataFrame(dict(zip(loop.ROW, columns, strict=True)))
        if self._plan.standings:
            rows = _columns(ledger.standings, state[loop.STANDINGS_USED] // (2 + seats), 2 + seats)
            keys = {"game": np.repeat(_narrow(rows[0]), seats), "turn": np.repeat(_narrow(rows[1]), seats)}
            tables["standings"] = pl.DataFrame(
                {**keys, "seat": np.tile(seat, len(rows[0])), "score": rows[2:].T.flatten()}
            )
        return tables

    def _describe_new_records(self) -> pl.DataFrame:
        blueprint, records, found = self._plan.variant.blueprint, self._ledger.records, []
        while self._described < self._ledger.state[loop.RECORDS_USED]:
            length = records[self._described]
            found.append(stored_row(blueprint, *records[self._described + 2 : self._described + length]))
            self._described += length
        if found:
            self._records = pl.concat([self._records, records_frame(blueprint, found)], rechunk=True)
        return self._records


def _fit(buffer: array[Any], size: int) -> None:
    if size > len(buffer):
        buffer.frombytes(bytes(8 * (size - len(buffer))))


def _columns(buffer: array[Any], rows: int, width: int) -> NDArray[Any]:
    return np.frombuffer(buffer, buffer.typecode, rows * width).reshape(rows, width).T


def _narrow(column: NDArray[Any]) -> NDArray[Any]:
    """A copy in the smallest type of whole number that holds it."""
    column = np.ascontiguousarray(column)
    if column.dtype.kind == "f" or (largest := int(np.bitwise_or.reduce(column))) < 0:  # which is one pass, not two
        largest = max(int(column.max(initial=0)), -int(column.min(initial=0)))
    return column.astype(np.min_scalar_type(-1 - largest) if largest < 1 << 31 else np.int64)
