"""`python -m tests.engine.compiler.fuzz --seed 0 --minutes 60` holds random programs' machine code against Python."""

import argparse
import contextlib
import io
import itertools
import os
import sys
import tempfile
import time
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from types import SimpleNamespace

import workbench as wb
from tests.engine.compiler.grammar import SUPPORT, Writer
from tests.engine.compiler.programs import game_from
from workbench.engine.compiler import NotCompilable, abi, compiled

ARGUMENTS = list(itertools.product((-3, 0, 1, 2, 7, 19), (-1, 0, 1, 4, 11)))
LIMITS = ("does not fit in 64 bits", "a nan cannot", "keys of the dict changed")  # errors that only compiled rules have


def trial(seed):
    """How one program ends for each pair of arguments. Raises AssertionError if the two speeds differ."""
    writer = Writer(seed)
    source, stored = writer.program(), writer.fields()
    declared = "\n".join(["a: int\nb: int\nsteps: int\ntrace: int", *stored.values()])
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning), contextlib.redirect_stderr(io.StringIO()):
        game = game_from("f(self, self.a, self.b)", declared, SUPPORT + source)
        try:
            machine = compiled(game.variant).machine()
        except NotCompilable as reason:
            assert "fault in the workbench" not in str(reason), f"Seed {seed}: {reason}\n{source}"
            return Counter({"refused: " + str(reason).rpartition("`): ")[2][:90]: len(ARGUMENTS)})
    blueprint, endings = game.variant.blueprint, Counter()
    cells = [blueprint.shape.fields[name].offset for name in ("a", "b", "steps", "trace")]
    fields, blank = [blueprint.shape.fields[name] for name in stored], game.variant.blank
    for a, b in ARGUMENTS:
        first = {field.name: field.content.decode(blank, field.offset) for field in fields}
        seen, error, fault = SimpleNamespace(steps=0, trace=0, **first), "", ""
        try:
            sys.modules[blueprint.rules.__module__].f(seen, a, b)
            kept = [field.content.encode(getattr(seen, field.name))[1:] for field in fields]
        except Exception as raised:
            error = repr(raised)
        for cell, word in (*enumerate(blank), *zip(cells, (a, b), strict=False)):
            machine[cell] = word
        try:
            machine.do(abi.BEGIN, 1)
        except wb.WorkbenchError as raised:
            fault = str(raised)
        if any(limit in fault for limit in LIMITS):
            endings["past a limit"] += 1
            continue
        steps, trace = (machine[cell] for cell in cells[2:])
        agrees = (steps, trace, bool(fault)) == (seen.steps, seen.trace, bool(error))
        if agrees and not error:
            spans = (range(field.offset + 1, field.offset + field.content.width) for field in fields)
            agrees = kept == [[machine[cell] for cell in span] for span in spans]
        assert agrees, (
            f"Seed {seed}, f(g, {a}, {b}): Python took {seen.steps} steps {error}, and ours {steps} {fault}\n{source}"
        )
        endings["the same error" if error else "the same result"] += 1
    return endings


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.engine.compiler.fuzz", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first program; the others count up from it")
    parser.add_argument("--minutes", type=float, default=1, help="0 tries the one program")
    options = parser.parse_args()
    deadline, endings, failures = time.monotonic() + 60 * options.minutes, Counter(), 0
    for first in itertools.count(options.seed, 200):
        # Machine code is never unloaded, so each batch has a process and a folder of its own.
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
            os.environ["WORKBENCH_CACHE"] = folder
            for seed in range(first, first + 200):
                try:
                    endings += pool.submit(trial, seed).result()
                except AssertionError as difference:
                    failures += 1
                    print(difference, end="\n\n", flush=True)
                except Exception as crash:
                    raise RuntimeError(f"Seed {seed} crashed:\n{Writer(seed).program()}") from crash
                if time.monotonic() > deadline:
                    print(*(f"{count:8} {ending}" for ending, count in endings.most_common()), sep="\n")
                    print(f"Seeds {options.seed} to {seed}: {failures} differ.")
                    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
