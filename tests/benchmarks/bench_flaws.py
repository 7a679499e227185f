"""Planted flaws

`tests/benchmarks/flaws.py` plants one flaw at a time in a shipped game, and has as many sound variants, in which a toss
settles who starts. A flaw counts as named if it is among the first three flagged findings. Any flag at all on a sound
variant counts as false, but for four that are true of a deck builder with one action card. To keep this short, each
diagnosis has 300 games and a lesson of effort 0.15.
"""

import collections
import os
import sys

import workbench as wb
from tests.benchmarks import flaws
from tests.benchmarks.learned import empty_cache
from tests.benchmarks.measuring import Row

GAMES, EFFORT = 300, 0.15
DOUBTS = collections.Counter()  # by whether the game was sound


def flags(case, seed):
    bot = wb.learn(case.game, seed, effort=EFFORT, progress=False)  # afresh, so that no case rests on another
    diagnosis = wb.diagnose(case.game, games=GAMES, bots=bot, seed=seed, progress=False)
    found = [
        key for key in diagnosis.findings.filter("flagged").select("metric", "subject").rows() if key not in flaws.IDLE
    ]
    DOUBTS[case.kind == "Sound"] += "cannot tell whether" in diagnosis.answers[0]
    print(case.kind, case.name, diagnosis.answers[0], found, sep="\n  ", file=sys.stderr, flush=True)
    return found


def rows():
    empty_cache()
    os.environ["WORKBENCH_EFFORT"] = str(EFFORT)
    named = collections.defaultdict(list)
    for seed, case in enumerate(flaws.flawed()):
        named[case.kind].append(not set(flags(case, seed)[:3]).isdisjoint(case.findings))
    false = [bool(flags(case, seed)) for seed, case in enumerate(flaws.sound())]
    del os.environ["WORKBENCH_EFFORT"]
    for kind, found in named.items():
        yield Row(kind, f"{sum(found)} of {len(found)} named")
    every = [each for found in named.values() for each in found]
    yield Row(
        "All flaws",
        f"{sum(every)} of {len(every)} named, or {sum(every) / len(every):.0%}",
        f"“cannot tell” in {DOUBTS[False]}",
        target="90%",
    )
    yield Row(
        "Sound variants",
        f"{sum(false)} of {len(false)} flagged, or {sum(false) / len(false):.0%}",
        f"“cannot tell” in {DOUBTS[True]}",
        target="5%",
    )
