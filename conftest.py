"""Settings for the tests and for the notebooks that nbval runs."""

import os
from pathlib import Path

os.environ["WORKBENCH_QUICK"] = "1"  # notebooks play fewer games
os.environ.setdefault("WORKBENCH_CACHE", str(Path(__file__).parent / ".pytest_cache" / "builds"))
