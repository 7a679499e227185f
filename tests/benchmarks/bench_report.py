"""Playtests and reports

A whole game of random moves with 20 notes, and the charts of 20 random games. The baseline for a report's size is the
same replay as one SVG for each step. The baseline for the times is the time to make those SVGs. A long match is drawn
when it is needed: one view for the report, which also lays it out for a phone, and each seat's for the first save.
"""

import tempfile
import time
from pathlib import Path

import workbench as wb
from tests.benchmarks.measuring import Row, figure
from tests.sharing.samples import played


def timed(work, *arguments):
    started = time.process_time()
    return work(*arguments), time.process_time() - started


def drawn_size(match):
    return sum(len(match.at(step).scene().to_svg("page").encode()) for step in range(len(match.history) + 1))


def rows():
    for match in (played("harmonious-dice", 10_000, players=2), played("tir-na-nog", 10_000, auto_pass=False)):
        steps = len(match.history)
        for number in range(20):
            match.annotate(f"Note {number}", step=steps * number // 20, arrows=[((40, 40), (200, 200))])
        plain, drawing = timed(drawn_size, match)
        playtest = wb.Playtest(match.game.title)
        _, adding = timed(playtest.add, match)
        playtest.add(wb.simulate(match.game, games=20, bots="random", seed=0, compiled=False, progress=False))
        with tempfile.TemporaryDirectory() as folder:
            report, exporting = timed(playtest.export, Path(folder, "report.html"))
            _, saving = timed(playtest.save, Path(folder, "report.playtest"))
            size = report.stat().st_size
        what = f"{match.game.title}, {steps:,} steps"
        yield Row(
            f"Report: {what}", f"{figure(size / 1e6)} MB", f"{figure(plain / 1e6)} MB", plain / size, "under 2 MB"
        )
        yield Row(f"Adding it: {what}", f"{figure(adding)} s", f"{figure(drawing)} s", drawing / adding, "under 5 s")
        for name, seconds in {"Its report": exporting, "Its first save": saving}.items():
            yield Row(f"{name}: {what}", f"{figure(seconds)} s", f"{figure(drawing)} s", drawing / seconds)
