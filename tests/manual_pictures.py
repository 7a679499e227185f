"""Draws the manual's pictures again, from its own examples: `python -m tests.manual_pictures [PAGE ...]`.

A page is "gallery", "tutorial" or the name of a how-to page. All of them take about a quarter of an hour.
"""

import contextlib
import io
import os
import sys
import tempfile

from PIL import Image

import workbench as wb
from tests.manual import ROOT, examples_run
from workbench.estimates.charts import win_chart
from workbench.play.loading import game_ids

IMAGES = ROOT / "docs" / "images"
SHORT_LESSON = "0.1"
SHORTENED = {
    "appraise": {"games": 400},
    "diagnose": {"games": 300},
    "strategies": {"games": 150},
    "compare": {},
    "sensitivity": {},
}
HOW_TO = {
    "mistakes": lambda page: page.report.chart(),
    "first-player": lambda page: win_chart(page.run.frames),
    "a-change": lambda page: page.results["compare"].charts()[-1],
    "which-value": lambda page: page.sweep.chart("turns"),
    "what-matters": lambda page: page.results["sensitivity"].charts()[0],
    "best-places": lambda page: page.run.heat_map("cell", page.pl.col("win"), where=page.pl.col("step_index") == 1),
    "strong-cards": lambda page: page.results["appraise"].charts()[0],
    "ways-to-win": lambda page: page.results["strategies"].charts()[1],
    "what-is-wrong": lambda page: page.diagnosis.charts()[3],
    "show-a-friend": lambda page: page.match,
}


def save(thing, name, scale=1.25):
    """With a palette, which makes the file a third of the size."""
    (file,) = wb.export(thing, "picture.png", scale=scale)
    with Image.open(io.BytesIO(file.read_bytes())) as drawn:
        picture = Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn.convert("RGBA"))
    small = picture.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
    small.save(IMAGES / f"{name}.png", optimize=True)


def gallery():
    for name in game_ids():
        match = wb.simulate(wb.load(name), 1, "random", seed=3, compiled=False, max_decisions=300).replay(0)
        match = match.at(len(match.history) * 3 // 5)
        scene = match.scene(match.player)
        save(scene, f"game-{name}", scale=min(1, 560 / scene.width))


def tutorial():
    """With a whole lesson, so that the findings that it states are held against what a reader gets."""
    with examples_run(ROOT / "docs" / "tutorial.md", {}) as page:
        before, after = (run.summary() for run in (page.run, page.comparison.runs[list(page.comparison.runs)[1]]))
        assert 0.97 <= before.filter(metric="win", subject="seat 0")["estimate"].item() < 0.99
        assert after.filter(metric="win")["estimate"].is_between(0.28, 0.39).all()
        assert after.filter(metric="tie")["estimate"].item() > 0.2
        save(page.game.new(seed=1), "tutorial-deal", scale=1)
        save(win_chart(page.run.frames), "tutorial-finding")
        save(page.comparison.charts()[0], "tutorial-change")


def how_to(name):
    os.environ["WORKBENCH_EFFORT"] = SHORT_LESSON
    try:
        with examples_run(ROOT / "docs" / "how-to" / f"{name}.md", SHORTENED) as page:
            save(HOW_TO[name](page), name)
    finally:
        del os.environ["WORKBENCH_EFFORT"]


def main(names):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in names or ["gallery", "tutorial", *HOW_TO]:
            how_to(name) if name in HOW_TO else {"gallery": gallery, "tutorial": tutorial}[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
