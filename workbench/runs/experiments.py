"""Games played again from some decision on, with one seat made to choose otherwise. The deal and the dice repeat."""

from __future__ import annotations

import contextlib
import queue
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.bots import recording, run_loop
from workbench.bots.simulator import note_payoffs
from workbench.bots.tastes import ORDINARY, Taste, new_tastes
from workbench.engine.compiler import NativeGame
from workbench.engine.kernels import Fault, Words, numbers, words
from workbench.errors import RulesError
from workbench.play.match import Match
from workbench.players.bot import Bot
from workbench.players.machine_code import KERNELS, await_learned_play, awaited, cores, native_for
from workbench.rules.records import Action
from workbench.runs.failures import explained
from workbench.runs.plan import Plan
from workbench.runs.worker import Worker, replayed

T = TypeVar("T")
_CHUNK = 50  # games that a thread takes at a time


class Fork(NamedTuple):
    """A decision in one of the laboratory's games."""

    game: int
    step: int
    seat: int


class _Observed(NamedTuple):
    moves: list[Words]
    payoffs: list[list[float]]
    offers: pl.DataFrame
    actions: list[Action]


class _Broken(Exception):
    """The rules went wrong in a thread. Its argument is the Failure."""


class Laboratory:
    """A table of one bot. Its games are kept move by move, with what was on offer and what each came to."""

    def __init__(self, plan: Plan, workers: int | None) -> None:
        self.plan, self._native, self._halt = plan, native_for(plan.variant), words(1)
        if self._native and plan.bots[0].model:
            await_learned_play()
        self._threads = (workers or cores()) if self._native else 1
        self._idle: dict[Bot, queue.SimpleQueue[_Experimenter]] = {}
        self._moves: list[Words] = []
        self._numbers: dict[Action, int] = {}
        self.payoffs = np.zeros((0, plan.variant.seats))
        """For each game and seat: its side's share of the win, or its score if the rules play for that."""
        self.offers = pl.DataFrame()
        """For each option of each real choice: game, step, turn, seat, chosen, and its place in `actions`."""

    @property
    def games(self) -> int:
        return len(self._moves)

    @property
    def actions(self) -> list[Action]:
        return list(self._numbers)

    def observe(self, games: int) -> None:
        """Plays on until it has so many games."""
        frames, payoffs = [self.offers] if self.games else [], [self.payoffs]
        for seen in self._shared(self.plan.bots[0], range(self.games, games), _Experimenter.observe):
            places = [self._numbers.setdefault(action, len(self._numbers)) for action in seen.actions]
            frames.append(seen.offers.with_columns(action=pl.Series(places, dtype=pl.Int32)[seen.offers["action"]]))
            payoffs.append(np.array(seen.payoffs))
            self._moves += seen.moves
        self.offers, self.payoffs = pl.concat(frames), np.concatenate(payoffs)

    def outcomes(
        self, forks: Sequence[Fork], player: Bot, now: Sequence[Taste], later: Sequence[Taste]
    ) -> NDArray[np.float64]:
        """The seat's payoff if that bot takes it over at each fork, with some tastes there and others from then on."""

        def play(experimenter: _Experimenter, chunk: Sequence[Fork]) -> list[float]:
            return [experimenter.play_from(fork, self._moves[fork.game], now, later) for fork in chunk]

        return np.array([payoff for chunk in self._shared(player, forks, play) for payoff in chunk], np.float64)

    def replay(self, game: int) -> Match:
        return replayed(self.plan, game, self._moves[game])

    def _shared(self, guest: Bot, work: Sequence[Any], do: Callable[[_Experimenter, Any], T]) -> list[T]:
        idle = self._idle.setdefault(guest, queue.SimpleQueue())

        def do_chunk(start: int) -> T:
            experimenter = None
            with contextlib.suppress(queue.Empty):
                experimenter = idle.get_nowait()
            experimenter = experimenter or _Experimenter(self.plan, self._native, self._halt, guest)
            done = do(experimenter, work[start : start + _CHUNK])
            idle.put(experimenter)
            return done

        pool = ThreadPoolExecutor(self._threads, "workbench-experiment")
        try:
            return list(map(awaited, [pool.submit(do_chunk, start) for start in range(0, len(work), _CHUNK)]))
        except BaseException as error:
            self._halt[0] = 1
            if isinstance(error, _Broken):
                raise explained(self.plan, error.args[0]) from None
            raise
        finally:
            pool.shutdown(cancel_futures=True)


class _Experimenter(Worker):
    def __init__(self, plan: Plan, native: NativeGame | None, halt: Words, guest: Bot) -> None:
        settings = guest.settings(plan.variant)
        # A taste of its own keeps it from sharing a policy with the table's bot.
        super().__init__(plan, native, halt, [settings._replace(tastes=((ORDINARY, ()),))])
        self._guest, self._own_tastes = self._lineup.policies[-1].sim, settings.tastes
        self._loop.results, self._payoffs = recording.new_results(plan.variant, 1), numbers(plan.variant.seats)

    def observe(self, games: range) -> _Observed:
        self._forget_records()
        self._trace.keeps_offers, self._rows, moves, payoffs = True, [], [], []
        for number in games:
            self._play(number, 0, self._plan.max_decisions)
            moves.append(self._loop.moves[: self._loop.decisions])
            payoffs.append(self._payoffs.tolist())
        self._trace.keeps_offers = False
        self._take_rows()
        game, step, turn, seat, option, record = (
            np.concatenate(column).astype(np.int32) for column in zip(*self._rows, strict=True)
        )
        starts = np.cumsum([0, *map(len, moves)])[game - games.start]
        is_played = step < np.array(list(map(len, moves)))[game - games.start]  # a game may be stopped at a choice
        chosen = np.concatenate([*moves, [0]])[starts + step] == option
        columns = {"game": game, "step": step, "turn": turn, "seat": seat.astype(np.int8), "action": record}
        return _Observed(moves, payoffs, pl.DataFrame({**columns, "chosen": chosen}).filter(is_played), self._actions())

    def play_from(self, fork: Fork, moves: Words, now: Sequence[Taste], later: Sequence[Taste]) -> float:
        loop, scripted = self._loop, fork.step
        loop.moves[:scripted], loop.seatings[fork.seat] = moves[:scripted], self._plan.variant.seats
        if now != later:
            self._give_tastes(now)
            self._play(fork.game, scripted, scripted + 1)
            scripted += 1
        self._give_tastes(later)
        self._play(fork.game, scripted, self._plan.max_decisions)
        loop.seatings[fork.seat] = fork.seat
        return self._payoffs[fork.seat]

    def _give_tastes(self, tastes: Sequence[Taste]) -> None:
        given = new_tastes([*tastes, *self._own_tastes])
        self._guest.tastes.packed, self._guest.tastes.length = given.packed, given.length

    def _play(self, game: int, scripted: int, most: int) -> None:
        loop = self._loop
        loop.first, loop.game, loop.stage, loop.scripted, loop.most_decisions = game, game, run_loop.NEW, scripted, most
        try:
            self._play_until(game + 1)
            loop.game = game
            if self._compiled:
                KERNELS.call(note_payoffs, self._guest, self._payoffs)
            else:
                note_payoffs(self._guest, self._payoffs)
        except (Fault, RulesError) as error:
            raise _Broken(self._failure(error)) from None

    def _actions(self) -> list[Action]:
        records, kinds, found, at = self._trace.records, self._plan.variant.blueprint.actions, [], 0
        while at < records.used:
            found.append(kinds[records.words[at + recording.TAG]].decode(records.words, at + recording.FIELDS))
            at += records.words[at + recording.LENGTH]
        return found  # type: ignore[return-value]
