"""What every benchmark shares. A bench_*.py has a docstring, and a function `rows()` that yields Rows."""

import os
import re
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    baseline: str = ""
    ratio: float | None = None
    target: str = ""


def rates(*contenders, rounds=5, clock=time.process_time):
    """Median units of work a second, for each function that does some and returns how much.

    Each is warmed up once, and then they take turns, so that a busy spell slows them all alike.
    """
    for work in contenders:
        work()
    found = [[] for _ in contenders]
    for _ in range(rounds):
        for work, speeds in zip(contenders, found, strict=True):
            started = clock()
            units = work()
            speeds.append(units / (clock() - started))
    return [statistics.median(speeds) for speeds in found]


def fresh_process(code, **environment):
    """What a new Python prints when it runs `code`."""
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **environment}  # bytecode is kept, as in a usual install
    return subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, env=env, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def peak_megabytes():
    """Of this process alone. `ru_maxrss` would start from the peak of the process that launched it."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def figure(number):
    """To three significant digits."""
    rounded = float(f"{number:.3g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:g}"
