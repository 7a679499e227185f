"""The learned bot in real JupyterLab. A lesson waits until a test lets it go on."""

import pytest
from playwright.sync_api import expect

from tests.browser.tables import TableOnPage
from tests.browser.tuners import chart, drag, expect_settled

SETUP = """\
import workbench as wb
from pathlib import Path
from tests.ui.test_learning import Count, Gate, model_cache, lessons
gate = Gate()
lessons._watch, model_cache._folder = gate.watch, lambda: Path({folder!r})"""


@pytest.fixture(scope="module")
def notebook(open_notebook, tmp_path_factory):
    return open_notebook(SETUP.format(folder=str(tmp_path_factory.mktemp("bots"))))


def test_the_table_plays_on_during_a_lesson_and_the_bot_then_answers_and_advises(notebook):
    table = TableOnPage.alone(notebook, "wb.load(Count), seed=1")
    table.choose("Who plays seat 1", "learned")
    expect(table.root.locator(".wb-lesson")).to_contain_text("25%")
    table.press("add 1")
    expect(table.root.locator(".wb-status")).to_have_text("Seat 1 is learning…")
    notebook.run("gate.open.set()")
    table.wait_for_step(2)
    expect(table.root.locator(".wb-lesson")).to_have_count(0)
    table.press("Hint")
    expect(table.root.locator(".wb-hints")).to_contain_text("the learned bot")
    assert notebook.page.errors == []


def test_the_tuner_charts_the_old_bot_and_then_the_adapted_one(notebook):
    root = notebook.add("gate.open.set()\nwb.tuner(wb.load(Count), games=40, seed=1)").locator(".wb-bench")
    expect_settled(root, "baseline")
    expect(root.get_by_label("Bots").locator("option:checked")).to_have_text("learned bots")
    notebook.run("gate.open.clear()")
    drag(root, "goal", 1)
    expect(root.locator(".wb-status")).to_contain_text("old bot while it adapts to these values… 25%")
    expect(chart(root, "turns").locator(".wb-badge")).to_have_text("old bot")
    expect(root.locator(".wb-verdict")).to_contain_text("provisional")
    notebook.run("gate.open.set()")
    expect_settled(root, "goal=")
    expect(root.locator(".wb-verdict")).to_contain_text("turns rises")
    assert notebook.page.errors == []
