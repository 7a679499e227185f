"""Cuts a run into batches, hands them to workers, and gives them back in order."""

from __future__ import annotations

import collections
import math
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Protocol

from workbench.engine.kernels import words
from workbench.play.game import Game
from workbench.players import machine_code
from workbench.players.machine_code import PATIENCE, await_learned_play, cores, native_for
from workbench.runs.batches import Batch
from workbench.runs.failures import explained
from workbench.runs.plan import Plan
from workbench.runs.worker import Failure, Halted, Worker

_MOST_GAMES, _MOST_ROWS = 50_000, 500_000  # in a batch


class Crew(Protocol):
    """Somewhere that batches are played."""

    size: int  # how many at once
    seconds: float  # how long each should take

    def submit(self, first: int, count: int) -> Any: ...
    def wait(self, future: Any) -> None: ...  # until it is done, or for a moment
    def close(self) -> None: ...


class Stop:
    """Ends a run from any thread, within one decision or simulation."""

    def __init__(self) -> None:
        self.flag = words(1)

    def set(self) -> None:
        self.flag[0] = 1

    def is_set(self) -> bool:
        return bool(self.flag[0])


def is_ready(game: Game) -> bool:
    """Whether a compiled run would start at once. If not, the compiling starts in the background."""
    return machine_code.is_ready(game.variant)


class Threads:
    """Only machine code gains from threads. Anything that runs Python stays in the caller's, where Ctrl-C lands."""

    seconds = 0.1

    def __init__(self, plan: Plan, workers: int | None, stop: Stop) -> None:
        self._plan, self._stop, self._own = plan, stop, threading.local()
        self._native = native_for(plan.variant) if plan.compiled else None
        if self._native and any(player.model for player in plan.bots):
            await_learned_play()
        threaded = self._native is not None and not plan.has_functions
        self.size = (workers or cores()) if threaded else 0
        self._pool = ThreadPoolExecutor(self.size, "workbench-run") if threaded else None

    def submit(self, first: int, count: int) -> Future[Batch | Failure]:
        if self._pool:
            return self._pool.submit(self._play, first, count)
        done: Future[Batch | Failure] = Future()
        done.set_result(self._play(first, count))
        return done

    def wait(self, future: Future[Batch | Failure]) -> None:
        wait([future], PATIENCE)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=not self._stop.is_set(), cancel_futures=True)

    def _play(self, first: int, count: int) -> Batch | Failure:
        if not hasattr(self._own, "worker"):
            self._own.worker = Worker(self._plan, self._native, self._stop.flag)
        worker: Worker = self._own.worker
        return worker.play(first, count)


def play_batches(
    plan: Plan,
    first: int,
    end: int,
    *,
    workers: int | None = None,
    stop: Stop | None = None,
    crew: Callable[[], Crew] | None = None,
    pace: float = 0,
) -> Generator[Batch, None, None]:
    """Games `first` to `end - 1`. Closing it early, or an error, sets `stop`; once that is set, it simply ends.

    Batches come in order, so an error is that of the lowest failing game, however many workers there are. `pace` is
    a guess at one worker's games a second. Without it, single games come first, to show how long they take.
    """
    stop = stop or Stop()
    team = crew() if crew else Threads(plan, workers, stop)
    waiting: collections.deque[Any] = collections.deque()
    even_share = math.ceil((end - first) / max(1, team.size))
    size, ahead = max(1, min(int(pace * team.seconds), even_share, _MOST_GAMES)), team.size
    try:
        while (first < end or waiting) and not stop.is_set():
            while first < end and len(waiting) < max(1, ahead):
                count = min(size, end - first)
                waiting.append(team.submit(first, count))
                first += count
            team.wait(waiting[0])
            if waiting[0].done():
                batch = waiting.popleft().result()
                if isinstance(batch, Failure):
                    stop.set()
                    raise explained(plan, batch)
                size, ahead = _next_size(batch, team, end - first), 2 * team.size
                yield batch
    except Halted:
        return
    except BaseException:
        stop.set()
        raise
    finally:
        for future in waiting:
            future.cancel()
        team.close()


def _next_size(last: Batch, team: Crew, left: int) -> int:
    """About the crew's time, but smaller near the end, so that all the workers finish together."""
    usual = last.pace * team.seconds
    rows = last.tables["events"].height if "events" in last.tables else 0
    share = max(left / max(1, 2 * team.size), usual / 4)
    return max(1, int(min(usual, share, _MOST_GAMES, _MOST_ROWS * last.count / (rows + 1))))
