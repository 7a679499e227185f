"""The tuner, in real JupyterLab.

Four-player Harmonious Dice with greedy bots, once compiled. The server, the kernel and headless Chromium share the
cores. Times are the page's, from a key that moves the `flush` slider to the frame that shows the result: the median of
5 moves. For leaks, the slider takes 3,600 steps, as one a second would in an hour, and the games are played out after
every 600th. Figures are read half way and at the end.
"""

import json
import statistics
import tempfile

from tests.benchmarks.measuring import Row
from tests.browser.lab import Lab, Notebook, chromium
from tests.browser.tuners import expect_settled

CELL = """\
import gc, time
import ipywidgets, psutil
import workbench as wb
tuner = wb.tuner(wb.load("harmonious-dice"), seed=0)
tuner"""
SIMULATE = """\
started = time.perf_counter()
wb.simulate(tuner.game, seed=0, progress=False).players
print(time.perf_counter() - started)"""
MOVES, ROUNDS, STEPS = 5, 6, 600

_MOVE = """async (handle, [key, steps]) => {
    const root = handle.closest(".wb-bench"), before = Number(root.dataset.moment);
    const frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const change = () => new Promise(done => {
        const watcher = new MutationObserver(() => (watcher.disconnect(), done()));
        watcher.observe(root, {subtree: true, attributes: true});
    });
    const press = key => handle.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    for (let step = 1; step < steps; step++) {
        press(step % 12 < 6 ? "ArrowRight" : "ArrowLeft");
        await new Promise(done => setTimeout(done, 4));
    }
    const started = performance.now(), times = {};
    press(key);
    while (!times.done) {
        const charts = [...root.querySelectorAll(".wb-chart")];
        const fresh = charts.filter(({dataset}) => dataset.moment > before && !dataset.stale);
        const whole = fresh.length === charts.length;
        const reached = {
            first: fresh.length > 0,
            all: whole,
            games: whole && fresh.every(({dataset}) => dataset.games === "1000"),
            done: whole && root.dataset.phase === "done",
        };
        const news = Object.keys(reached).filter(name => reached[name] && !times[name]);
        await (news.length ? frame() : change());
        for (const name of news) times[name] = performance.now() - started;
    }
    return times;
}"""


def footprint(notebook):
    """Megabytes in the kernel and the page, threads, widgets, and kilobytes of the saved notebook."""
    notebook.run("tuner.run; gc.collect(); time.sleep(0.3)")
    kernel, threads, widgets = notebook.value(
        "[psutil.Process().memory_info().rss, psutil.Process().num_threads(), len(ipywidgets.widget._instances)]"
    )
    tools = notebook.page.context.new_cdp_session(notebook.page)
    tools.send("HeapProfiler.collectGarbage")
    page = tools.send("Runtime.getHeapUsage")["usedSize"]
    return kernel / 1e6, page / 1e6, threads, widgets, len(json.dumps(notebook.save())) / 1e3


def rows():
    with (
        tempfile.TemporaryDirectory() as home,
        Lab(home) as lab,
        chromium() as browser,
        Notebook(lab, browser, CELL) as notebook,
    ):
        notebook.run("tuner.run")
        expect_settled(notebook.page.locator(".wb-bench"), "baseline")
        notebook.page.wait_for_selector(".wb-still img", state="attached")
        slider = notebook.page.get_by_role("slider", name="flush", exact=True)
        moves, alone = [], []
        for _ in range(MOVES):
            moves.append(slider.evaluate(_MOVE, ["ArrowRight", 1]))
            alone.append(1000 * float(notebook.run(SIMULATE)))
        taken = {name: statistics.median(move[name] for move in moves) for name in moves[0]}
        plain = statistics.median(alone)
        yield Row("First chart", f"{taken['first']:.0f} ms", target="300 ms")
        yield Row("All four charts, rough", f"{taken['all']:.0f} ms")
        baseline = f"`wb.simulate` with no charts, {plain:,.0f} ms"
        yield Row("All charts of 1,000 games", f"{taken['games']:,.0f} ms", baseline, taken["games"] / plain, "1.5 s")
        yield Row("The sentences on what changed", f"{taken['done']:,.0f} ms")
        sizes = []
        for _ in range(2):
            for _ in range(ROUNDS // 2):
                slider.evaluate(_MOVE, ["End", STEPS])
            sizes.append(footprint(notebook))
        names = ("Kernel memory, MB", "Page memory, MB", "Threads", "Widgets", "Saved notebook, KB")
        for name, half, end in zip(names, *sizes, strict=True):
            yield Row(name, f"{end:,.0f} at the end", f"{half:,.0f} half way", end / half, "no growth")
