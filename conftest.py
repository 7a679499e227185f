"""Settings for the tests and for the notebooks that nbval runs."""

import os
import tempfile
from pathlib import Path

os.environ["WORKBENCH_QUICK"] = "1"  # notebooks play fewer games
os.environ["WORKBENCH_EFFORT"] = "0.002"  # bots learn for a moment; their strength is for the benchmarks
_WORK = tempfile.TemporaryDirectory(prefix="workbench-work-")
os.environ["WORKBENCH_WORK"] = _WORK.name  # where tables and tuners keep their work
os.environ.setdefault("WORKBENCH_CACHE", str(Path(__file__).parent / ".pytest_cache" / "builds"))
