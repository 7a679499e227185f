"""Plays a run's batches on a Dask cluster, or on any executor with `submit`."""

from __future__ import annotations

import threading
import time
import uuid
from typing import Any

from workbench.engine.kernels import words
from workbench.errors import WorkbenchError, brief
from workbench.players.machine_code import PATIENCE, cores, native_for
from workbench.runs.batches import Batch
from workbench.runs.pickling import pack, unpack
from workbench.runs.plan import Plan
from workbench.runs.worker import Failure, Worker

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
        if getattr(executor, "status", "running") != "running":
            raise WorkbenchError(f"The Dask client is {executor.status}. Start a new one: distributed.Client(...).")
        self.size = workers or (sum(executor.nthreads().values()) if self._is_dask else 0) or cores()
        if self._is_dask and any(player.model for player in plan.bots):
            # A model is megabytes, so it goes once. Unlike scattered data, a task's result outlives its worker.
            self._packed = executor.submit(bytes, self._packed, key=f"packed-{self._name}")
        _local[self._name] = plan

    def submit(self, first: int, count: int) -> Any:
        options = {"key": f"games-{self._name}-{first}"} if self._is_dask else {}
        return self._executor.submit(play_remotely, self._packed, self._name, first, count, **options)

    def wait(self, future: Any) -> None:
        if not future.done():  # a Dask timeout would also cut off the transfer of a result
            time.sleep(PATIENCE / 5)

    def close(self) -> None:
        del _local[self._name]


def play_remotely(packed: bytes, run: str, first: int, count: int) -> Batch | Failure:
    if getattr(_own, "run", None) != run:
        plan = _local.get(run) or unpack(packed)
        _own.worker = Worker(plan, native_for(plan.variant) if plan.compiled else None, words(1))
        _own.run = run
    worker: Worker = _own.worker
    return worker.play(first, count)
