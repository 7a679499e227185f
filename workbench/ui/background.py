"""Slow work off the thread that answers the page."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

Delivery = Callable[[], None]


class BackgroundTask:
    """Runs the latest work that it was given, on a thread that lasts only while there is some.

    Work is a generator. What it yields is called inside `changing()`, unless the work was cancelled meanwhile.
    """

    def __init__(self, changing: Callable[[], AbstractContextManager[object]]) -> None:
        self._changing = changing
        self._lock = threading.Lock()
        self._work: Iterator[Delivery] | None = None
        self._thread: threading.Thread | None = None

    @property
    def busy(self) -> bool:
        return self._work is not None

    def start(self, work: Iterator[Delivery]) -> None:
        with self._lock:
            self._work = work
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="workbench-table", daemon=True)
                self._thread.start()

    def cancel(self) -> None:
        self._work = None

    def wait(self, seconds: float | None = None) -> None:
        if thread := self._thread:
            thread.join(seconds)

    def _run(self) -> None:
        while True:
            with self._lock:
                if (work := self._work) is None:
                    self._thread = None
                    return
            delivery, failure = None, None
            try:
                delivery = next(work, None)
            except Exception as error:
                failure = error
            with self._changing():
                if self._work is work:
                    self._work = None  # stays so if the work has ended or failed, or its delivery does
                    if failure:
                        raise failure
                    if delivery:
                        self._work = work
                        delivery()
