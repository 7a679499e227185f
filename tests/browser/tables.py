"""Drives a table in a notebook, as its user would."""

import math
import time

from playwright.sync_api import expect

SETUP = """
import random
import workbench as wb

def played(game, steps, seed=1, **params):
    match, rng = wb.load(game, **params).new(seed=seed), random.Random(seed)
    while len(match.history) < steps and not match.over:
        match.apply(rng.choice(match.actions()))
    return match
"""

_PIXELS = 'canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data'
_COLOUR_AT = """(canvas, [x, y]) => {
    const pixel = canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data;
    return "#" + [...pixel.slice(0, 3)].map(value => value.toString(16).padStart(2, "0")).join("");
}"""


class TableOnPage:
    def __init__(self, notebook, output, name="table"):
        self.notebook, self.name = notebook, name
        self.root = output.locator(".wb-table[data-live]")
        self.canvas = self.root.locator("canvas")
        self._clicked = (0, 0), 0
        self.root.wait_for()

    @classmethod
    def alone(cls, notebook, arguments):
        """A new table, in a notebook cleared of all others."""
        notebook.run("if 'table' in globals(): table.close()")
        notebook.command("notebook:clear-all-cell-outputs")
        return cls(notebook, notebook.add(f"table = wb.table({arguments})\ntable"))

    def value(self, expression):
        return self.notebook.value(f"{self.name}.{expression}")

    def press(self, label):
        target = self.root.get_by_role("button", name=label, exact=True).last
        box = target.bounding_box()
        self._not_twice((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
        target.click()
        self._clicked = self._clicked[0], time.monotonic()

    def _not_twice(self, point):
        """Two quick clicks in one place would be a double click."""
        last, when = self._clicked
        if math.dist(last, point) < 20:
            time.sleep(max(0, when + 0.45 - time.monotonic()))
        self._clicked = point, time.monotonic()

    def choose(self, label, option):
        self.root.get_by_label(label, exact=True).select_option(label=option)

    def wait_for_step(self, step):
        expect(self.root).to_have_attribute("data-step", str(step))

    def _share(self, spot):
        """Where the picture puts a spot's centre, as shares of its width and height."""
        scene = f"{self.name}.match.scene()"
        (x, y), width, height = self.notebook.value(f"[{scene}.at({spot!r}), {scene}.width, {scene}.height]")
        return x / width, y / height

    def point(self, spot):
        """Taken from the canvas, so a button that lay anywhere but over its piece would be missed."""
        x, y = self._share(spot)
        self.canvas.scroll_into_view_if_needed()
        box = self.canvas.bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def click(self, *spots):
        for spot in spots:
            self._not_twice(point := self.point(spot))
            self.notebook.page.mouse.click(*point)

    def spots(self, role):
        return set(self.root.locator(f'[data-role="{role}"]').evaluate_all("all => all.map(one => one.dataset.spot)"))

    def colour(self, x=0.005, y=0.5):
        return self.canvas.evaluate(_COLOUR_AT, [x, y])

    def remember_pixels(self):
        self.canvas.evaluate(f"canvas => {{ canvas.remembered = ({_PIXELS})(canvas); }}")

    def pixels_changed(self):
        """How many colour values differ from those remembered, by more than the smoothing of an edge can."""
        differing = "(value, at) => Math.abs(value - canvas.remembered[at]) > 64"
        return self.canvas.evaluate(f"canvas => ({_PIXELS})(canvas).filter({differing}).length")
