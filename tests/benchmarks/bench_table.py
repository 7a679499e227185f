"""The table, in JupyterLab

A step is timed in headless Chromium, by the clock, from an arrow key to the first frame after both the board's pixels
and the timeline have changed: 40 steps from the middle of a game, in a 1,280 px window. The baseline is the same
round trip for a stock ipywidgets button that changes a label. The last row drags a parameter and steps, in
the kernel alone, and counts what is left over.
"""

import gc
import statistics
import sys
import tempfile
import threading

import ipywidgets

from tests.benchmarks.measuring import Row
from tests.browser.lab import Lab, Notebook, chromium
from tests.browser.tables import SETUP, TableOnPage

GAMES = {"harmonious-dice": "Harmonious Dice", "sorcerers-stones": "Sorcerer's Stones", "tir-na-nog": "Tír na nÓg"}
BUTTON = """
import ipywidgets
label, button = ipywidgets.Label("0"), ipywidgets.Button()
button.on_click(lambda _: setattr(label, "value", str(int(label.value) + 1)))
ipywidgets.HBox([button, label])
"""
# The board is drawn before the step is announced, so a frame after the announcement shows both.
TIME = """async (root, isTable) => {
    const [times, left] = [[], {key: "ArrowLeft", bubbles: true}];
    for (let count = 0; count < 40; count++) {
        await new Promise(done => setTimeout(done, 60));
        const start = performance.now();
        await new Promise(done => {
            const watch = isTable ? {attributeFilter: ["data-step"]} : {childList: true, subtree: true};
            const before = root.dataset.step;
            const observer = new MutationObserver(() => {
                if (isTable && root.dataset.step === before) return;
                observer.disconnect();
                requestAnimationFrame(() => setTimeout(done));
            });
            observer.observe(root, watch);
            if (!isTable) root.querySelector("button").click();
            else root.querySelector(".wb-board").dispatchEvent(new KeyboardEvent("keydown", left));
        });
        times.push(performance.now() - start);
    }
    return times;
}"""


def described(times):
    return f"{statistics.median(times):.0f} ms (9 in 10 under {statistics.quantiles(times, n=10)[-1]:.0f})"


def latency(lab, browser, scale):
    with Notebook(lab, browser, SETUP, scale=scale) as notebook:
        box = notebook.add(BUTTON).locator(".widget-hbox:has(button):has(.widget-label)")
        plain = statistics.median(box.evaluate(TIME, False))
        for game, title in GAMES.items():
            times = TableOnPage.alone(notebook, f"played({game!r}, 100)").root.evaluate(TIME, True)
            what = f"A step of {title}" + ", HiDPI" * (scale > 1)
            yield Row(what, described(times), f"a label, {plain:.0f} ms", statistics.median(times) / plain, "100 ms")


def leftovers(changes=280):
    names = {}
    exec(SETUP, names)
    table = names["wb"].table(names["played"]("harmonious-dice", 6))
    table._answer({"do": "look", "theme": "light", "pixels": 700})

    def use(count):
        for number in range(count):
            table._change(table.match.game.replace(flush=4 + number % 7))
            table._answer({"do": "go", "step": number % 7})
        gc.collect()
        return sys.getallocatedblocks(), threading.active_count(), len(ipywidgets.widgets.widget._instances)

    before, after = use(70), use(changes)
    memory, threads, widgets = (new - old for old, new in zip(before, after, strict=True))
    measured = f"{memory} memory blocks, {threads} threads, {widgets} widgets"
    return Row(f"Left over from {changes} parameter changes and steps", measured, target="no leak")


def rows():
    with tempfile.TemporaryDirectory() as home, Lab(home) as lab, chromium() as browser:
        for scale in 1, 2:
            yield from latency(lab, browser, scale)
    yield leftovers()
