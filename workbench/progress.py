"""What shows while work goes on, only if that is long enough to need it, and leaves nothing behind."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Callable, Iterable, Iterator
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


@contextlib.contextmanager
def interim(heading: str, wanted: bool) -> Iterator[Callable[[str], None]]:
    """Gives a function that shows one more line while the work goes on. In a notebook, the lines then vanish."""
    if not (wanted and is_watched()):
        yield lambda line: None
    elif "ipykernel" not in sys.modules:
        from tqdm import tqdm

        yield lambda line: tqdm.write(f"{heading} {line}", sys.stderr)
    else:
        from IPython.display import DisplayHandle

        lines, handle = [heading], DisplayHandle()  # type: ignore[no-untyped-call]

        def tell(line: str) -> None:
            lines.append(f"- {line}")
            show: Callable[..., None] = handle.update if lines[2:] else handle.display
            show({"text/plain": "\n".join(lines)}, raw=True)

        yield tell
        if lines[1:]:
            handle.update({"text/plain": ""}, raw=True)  # type: ignore[no-untyped-call]
