"""Settings for the tests and for the notebooks that nbval runs."""

import os
from pathlib import Path

os.environ["WORKBENCH_QUICK"] = "1"  # notebooks play fewer games
os.environ["WORKBENCH_EFFORT"] = "0.002"  # bots learn for a moment; their strength is for the benchmarks
os.environ.setdefault("WORKBENCH_CACHE", str(Path(__file__).parent / ".pytest_cache" / "builds"))
