"""Settings for the tests and for the notebooks that nbval runs."""

import gc
import os
import tempfile
from pathlib import Path

os.environ["WORKBENCH_QUICK"] = "1"  # notebooks play fewer games
os.environ["WORKBENCH_EFFORT"] = "0.002"  # bots learn for a moment; their strength is for the benchmarks
_WORK = tempfile.TemporaryDirectory(prefix="workbench-work-")
os.environ["WORKBENCH_WORK"] = _WORK.name  # where tables and tuners keep their work
os.environ.setdefault("WORKBENCH_CACHE", str(Path(__file__).parent / ".pytest_cache" / "builds"))

SLOW_FIRST = ("tests/browser", "tests/studies", "notebooks", "tests/analysis", "tests/test_docs", "tests/ui")


def pytest_collection_modifyitems(items):
    """Short files come last, so that the workers end together."""
    items.sort(key=lambda item: [*map(item.nodeid.startswith, SLOW_FIRST), True].index(True))


def pytest_collection_finish():
    """One process holds every library and hundreds of games, and looking through them for garbage takes long."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
