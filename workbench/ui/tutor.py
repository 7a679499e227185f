"""Gives bots their lessons while the page stays usable."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial

from workbench.engine.kernels import words
from workbench.players.lessons import Supervision
from workbench.ui.background import BackgroundTask, Delivery

Lesson = Callable[[Supervision], Iterator[Delivery]]

AT_REST = 0.4  # seconds that a control must stay put before a bot adapts to it
_TELL_EVERY = 0.5  # seconds between reports of progress, each of which costs the page a frame


class Tutor:
    """One lesson at a time. It is given up when another takes its place, and goes on if it is asked for again."""

    def __init__(self, changing: Callable[[], AbstractContextManager[object]], workers: int | None = None) -> None:
        self.done: float | None = None  # the share of the lesson, once any compiling is over
        self._changing, self._workers = changing, workers
        self._task = BackgroundTask(changing)
        self._subject: object = None
        self._halt, self._given_up = words(1), threading.Event()

    @property
    def busy(self) -> bool:
        return self._subject is not None

    def give(self, subject: object, lesson: Lesson, on_failure: Callable[[Exception], None], after: float = 0) -> None:
        """`subject` tells one lesson from another. It starts `after` so many seconds, if it is still wanted."""
        if subject != self._subject:
            self.cancel()
            self._subject, self._halt, self._given_up = subject, words(1), threading.Event()
            supervision = Supervision(self._workers, halt=self._halt, report=self._reporter(self._given_up))
            self._task.start(self._work(lesson(supervision), on_failure, after, self._given_up))

    def cancel(self) -> None:
        self._task.cancel()
        self._given_up.set()
        self._subject, self.done, self._halt[0] = None, None, 1

    def wait(self) -> None:
        self._task.wait()

    def _work(
        self, lesson: Iterator[Delivery], on_failure: Callable[[Exception], None], after: float, over: threading.Event
    ) -> Iterator[Delivery]:
        try:
            if not over.wait(after):
                yield from lesson
        except Exception as error:  # that of a lesson which was given up is never delivered
            yield partial(on_failure, error)
        yield self.cancel

    def _reporter(self, given_up: threading.Event) -> Callable[[float], None]:
        due = 0.0

        def report(done: float) -> None:
            nonlocal due
            if time.monotonic() > due:
                with self._changing():
                    if not given_up.is_set():
                        self.done = done
                due = time.monotonic() + _TELL_EVERY

        return report
