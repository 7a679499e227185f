"""Plays a run's batches on a Dask cluster, or on any executor with `submit`."""

from __future__ import annotations

import contextlib
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

from workbench.engine.kernels import words
from workbench.errors import WorkbenchError, brief
from workbench.players.machine_code import PATIENCE, cores, native_for
from workbench.runs.batches import Batch
from workbench.runs.pickling import pack, unpack
from workbench.runs.plan import Plan
from workbench.runs.worker import Failure, Worker

_SECONDS_BETWEEN_LOOKS = 1.0
_NO_WORKERS = (
    "Waiting for a worker: this Dask cluster has none. The games start when one joins, as after cluster.scale(2). "
    "To play them on this computer, interrupt and leave out executor=."
)
_local: dict[str, Plan] = {}  # a worker in this very process must not unpickle over the designer's own classes
_own = threading.local()  # in each thread of a remote worker: the run that it served last


def checked_executor(executor: object) -> Any:
    if isinstance(executor, type) or not callable(getattr(executor, "submit", None)):
        raise WorkbenchError(f"executor cannot be {brief(executor)}: it takes a Dask client, distributed.Client(...).")
    return executor


class Cluster:
    """A batch follows from the plan and its numbers alone, so a scheduler may play it again wherever it likes."""

    seconds = 0.5

    def __init__(self, plan: Plan, executor: Any, workers: int | None) -> None:
        self._executor, self._packed, self._name = executor, pack(plan), uuid.uuid4().hex
        self._is_dask = hasattr(executor, "nthreads")
        self._looked, self._told = time.monotonic(), False
        with _while_open(executor):
            self.size = workers or (sum(executor.nthreads().values()) if self._is_dask else 0) or cores()
            if self._is_dask and any(player.model for player in plan.bots):
                # A model is megabytes, so it goes once. Unlike scattered data, a task's result outlives its worker.
                self._packed = executor.submit(bytes, self._packed, key=f"packed-{self._name}")
        _local[self._name] = plan

    def submit(self, first: int, count: int) -> _Task:
        options = {"key": f"games-{self._name}-{first}"} if self._is_dask else {}
        with _while_open(self._executor):
            future = self._executor.submit(play_remotely, self._packed, self._name, first, count, **options)
        return _Task(future, self._executor)

    def wait(self, future: _Task) -> None:
        if future.done():
            return
        time.sleep(PATIENCE / 5)  # a Dask timeout would also cut off the transfer of a result
        with _while_open(self._executor):
            if self._is_dask and time.monotonic() > self._looked + _SECONDS_BETWEEN_LOOKS:
                self._looked, is_empty = time.monotonic(), not self._executor.nthreads()
                if is_empty and not self._told:
                    print(_NO_WORKERS, file=sys.stderr, flush=True)
                self._told = is_empty

    def close(self) -> None:
        del _local[self._name]


@dataclass
class _Task:
    future: Any
    executor: Any

    def done(self) -> bool:
        return bool(self.future.done())

    def result(self) -> Any:
        with _while_open(self.executor):
            return self.future.result()

    def cancel(self) -> None:
        with contextlib.suppress(WorkbenchError), _while_open(self.executor):
            self.future.cancel()


@contextlib.contextmanager
def _while_open(executor: Any) -> Iterator[None]:
    """A client that closes, or loses its scheduler, fails in a different way at each call."""

    def closed(status: str) -> WorkbenchError:
        return WorkbenchError(f"The Dask client is {status}. Start a new one: distributed.Client(...).")

    if (status := getattr(executor, "status", "running")) != "running":
        raise closed("cut off from its scheduler" if status == "connecting" else status)
    try:
        yield
    except CancelledError as error:
        raise closed("closed, or has had its tasks cancelled") from error
    except Exception as error:
        if getattr(executor, "status", "running") == "running":
            raise
        raise closed("closed") from error


def play_remotely(packed: bytes, run: str, first: int, count: int) -> Batch | Failure:
    if getattr(_own, "run", None) != run:
        plan = _local.get(run) or unpack(packed)
        _own.worker = Worker(plan, native_for(plan.variant) if plan.compiled else None, words(1))
        _own.run = run
    worker: Worker = _own.worker
    return worker.play(first, count)
