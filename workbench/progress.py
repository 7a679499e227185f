"""A progress bar that shows only for a run long enough to need one, and leaves nothing behind."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

_QUIET = 0.7  # seconds


class Played(Protocol):
    @property
    def count(self) -> int: ...
    @property
    def seconds(self) -> float: ...


Batch = TypeVar("Batch", bound=Played)


def is_watched() -> bool:
    """Whether there is a notebook or a terminal to show progress in."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def progress_bar(batches: Iterable[Batch], games: int) -> Iterator[Batch]:
    bar, played, started = None, 0, None
    wanted = is_watched()
    try:
        for batch in batches:
            played += batch.count
            started = started or time.perf_counter() - batch.seconds  # compiling has a notice of its own
            if bar is not None:
                bar.update(batch.count)
            elif wanted and played < games and time.perf_counter() - started > _QUIET:
                from tqdm.auto import tqdm

                bar = tqdm(total=games, initial=played, unit=" games", leave=False)
            yield batch
    finally:
        if bar is not None:
            bar.close()
