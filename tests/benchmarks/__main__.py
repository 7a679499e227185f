"""`python -m tests.benchmarks [--write] [NAME ...]` prints the tables of docs/performance.md."""

import argparse
import importlib
import os
import platform
import re
import statistics
import sys
import timeit
import traceback
from pathlib import Path

from tests.benchmarks.measuring import ROOT, figure

PAGE = ROOT / "docs" / "performance.md"
END = "<!-- end of benchmarks -->"
NAMES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def section(name):
    """Yields the lines of one benchmark as they are measured."""
    module = importlib.import_module(f"tests.benchmarks.bench_{name}")
    title, _, method = module.__doc__.strip().partition("\n")
    yield from (f"<!-- {name} -->", f"### {title.rstrip('.')}", "")
    if method.strip():
        yield from (method.strip(), "")
    yield from ("| What | Measured | Baseline | Ratio | Target |", "| --- | --- | --- | --- | --- |")
    for row in module.rows():
        ratio = "" if row.ratio is None else f"{figure(row.ratio)}×"
        yield f"| {row.what} | {row.measured} | {row.baseline} | {ratio} | {row.target} |"
    yield from ("", machine(), "")


def write(name, lines):
    text, page = "\n".join(lines) + "\n", PAGE.read_text(encoding="utf-8")
    old = re.search(rf"<!-- {name} -->\n.*?(?=<!-- )", page, re.DOTALL)
    start, end = old.span() if old else (page.index(END),) * 2
    PAGE.write_text(page[:start] + text + page[end:], encoding="utf-8")


def machine():
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.processor()
    seconds = statistics.median(timeit.repeat("sum(n * n for n in range(10**6))", number=1, repeat=21))
    system = f"{platform.system()}, Python {platform.python_version()}"
    return f"Measured on {os.cpu_count()} cores of {processor}, {system}. Yardstick: {1000 * seconds:.0f} ms."


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; by default all")
    parser.add_argument("--write", action="store_true", help="also put the tables into docs/performance.md")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"there is no benchmark {min(unknown)!r}. Choose from {', '.join(NAMES)}")
    failed = []
    for name in options.names or NAMES:
        lines = []
        try:
            for line in section(name):
                lines.append(line)
                if not line.startswith("<!--"):
                    print(line, flush=True)
        except Exception:
            traceback.print_exc()
            failed.append(name)
        else:
            if options.write:
                write(name, lines)
    return f"Failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
