"""Runs a study notebook's own code with fewer games, so that tests can read what it found.

A study's lessons take minutes, so `greedy` stands in for its bots. The conclusions are those on which both agree.
"""

import re
import sys
import types

import nbformat

import workbench as wb
from workbench.assets import NOTEBOOKS
from workbench.engine.sources import remember

_ONLY_FOR_SHOW = ("display_id=", "wb.learn(", "wb.tuner(", "tuner.run", "replay.annotate(", "wb.Playtest(")


def cells_of(name):
    return [cell for cell in nbformat.read(NOTEBOOKS / f"study-{name}.ipynb", 4).cells if cell.cell_type == "code"]


def headlines_of(name):
    """The conclusions in bold at the top of the notebook, as it is shipped."""
    return re.findall(r"(?m)^\d+\. \*\*(.+?)\*\*", cells_of(name)[0].outputs[0].data["text/markdown"])


def run_study(name, size, **larger):
    """`size` multiplies the number of games. `larger` gives other sizes, to the cells that assign those names."""
    study = sys.modules[f"study_{name}"] = types.ModuleType(f"study_{name}")
    study.display, study.Markdown = lambda *_: None, str
    study.bot = study.second = wb.bot("greedy")
    study.taught = lambda *_: study.bot
    for number, cell in enumerate(cells_of(name)):
        if not any(mark in cell.source for mark in _ONLY_FOR_SHOW):
            study.SIZE = next((larger[key] for key in larger if re.search(rf"(?m)^{key}\b.* = ", cell.source)), size)
            source = re.sub(r"(?m)^SIZE = .*", "", cell.source)
            remember(place := f"<{name}, cell {number}>", source)
            exec(compile(source, place, "exec"), vars(study))
    return study


def figure(frame, metric, subject="game", part="estimate", **where):
    return frame.filter(metric=metric, subject=subject, **where)[part].item()


class Conclusions(dict):
    """From each headline to the test of it."""

    def __call__(self, headline):
        return lambda test: self.setdefault(headline, test)
