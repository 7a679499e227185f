"""The tuner in real JupyterLab, in a cell 700 px wide, on a game that is not built in."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.tuners import chart, drag, expect_settled, type_in
from tests.save_notebooks import WIDGET_VIEW

CELL = """\
import workbench as wb
from tests.sheet_game import Market
tuner = wb.tuner(wb.load(Market), games=40, bots="random", seed=1, compiled=False)
tuner"""
HOLD_UP = """\
import os, time
def change(game):
    while not os.path.exists({signal!r}):
        time.sleep(0.02)
    tuner._change(game)
tuner._controls._on_change = change"""


@pytest.fixture(scope="module")
def notebook(open_notebook):
    return open_notebook(CELL, width=868, height=1500)


@pytest.fixture
def root(notebook):
    root = notebook.page.locator(".wb-bench")
    expect(root).to_be_visible()
    root.get_by_role("button", name="Reset all").dispatch_event("click")
    expect_settled(root, "baseline")
    yield root
    assert notebook.page.errors == []


def test_a_drag_moves_the_charts_and_reaches_the_next_cell(notebook, root):
    drag(root, "rounds", 1)
    expect_settled(root, "rounds=10")
    expect(chart(root, "turns")).to_contain_text("Average 6 (baseline), 20")
    expect(root.locator(".wb-verdict")).to_contain_text("turns rises from 6 to 20")
    assert notebook.value("[tuner.game.params['rounds'], tuner.run.games['turns'].max()]") == [10, 20]
    root.get_by_role("button", name="Copy wb.load").click()
    expect(root.locator(".wb-line")).to_have_text("wb.load(Market, rounds=10)")
    assert root.bounding_box()["width"] < 710
    assert root.evaluate("node => node.scrollWidth <= node.clientWidth")


def test_charts_are_out_of_date_before_a_busy_kernel_says_so(notebook, root, tmp_path):
    notebook.run(HOLD_UP.format(signal=str(tmp_path / "go")))
    root.get_by_role("slider", name="rounds").press("ArrowRight")
    try:
        expect(root).to_have_attribute("data-phase", "waiting")
        expect(chart(root, "win").locator(".wb-badge")).to_have_text("out of date")
    finally:
        (tmp_path / "go").touch()
    expect_settled(root, "rounds=4")


def test_a_refusal_shows_in_place_and_one_reset_mends_it(root):
    root.get_by_role("slider", name="rounds").press("Home")
    expect(root.locator('[data-name="rounds"] .wb-problem')).to_contain_text("more prizes than rounds")
    expect(root.locator(".wb-badge")).to_have_text(["out of date"] * 3)
    root.get_by_role("button", name="Reset rounds").press("Enter")
    expect_settled(root, "baseline")
    expect(root.get_by_role("slider", name="rounds")).to_be_focused()


def test_a_reason_is_in_view_and_moves_no_control(root):
    places = "all => all.map(one => one.getBoundingClientRect().top + one.closest('.wb-groups').scrollTop)"
    box, controls = root.get_by_role("spinbutton", name="rounds"), root.locator(".wb-panel input")
    box.focus()
    before = controls.evaluate_all(places)
    for text, reason in ("0", "from 1 to 10"), ("", "empty box"):
        type_in(box, text)
        expect(root.locator(".wb-problem", has_text=reason)).to_be_in_viewport(ratio=1)
        expect(root.get_by_role("button", name="Copy wb.load")).to_be_disabled()
        assert controls.evaluate_all(places) == before
    root.get_by_role("button", name="Reset rounds").click()
    expect(box).to_have_value("3")
    expect(root.locator(".wb-problem")).to_have_count(0)


def test_the_grid_takes_edits_and_new_rows_and_marks_mistakes(notebook, root):
    type_in(root.get_by_label("cost, row 0"), "three")
    expect(root.get_by_label("cost, row 0")).to_have_attribute("aria-invalid", "true")
    type_in(root.get_by_label("cost, row 0"), "4")
    root.get_by_role("button", name="Add a row").first.click()
    root.get_by_label("name, row 2").evaluate(
        """input => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", "<b>배</b>\\trare\\t9\\r\\nPlum\\tcommon\\t1\\r\\n");
            input.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        }"""
    )
    root.get_by_role("button", name="Remove row 1").click()
    expect_settled(root, "wares edited")
    rows = notebook.value("tuner.game.params['wares'].select('name', 'cost').rows()")
    assert rows == [["Apple", 4], ["<b>배</b>", 9], ["Plum", 1]]


def test_a_pinned_variant_is_compared_and_its_bar_opens_a_game_by_keyboard(notebook, root):
    type_in(root.get_by_role("spinbutton", name="rounds"), "5")
    expect_settled(root, "rounds=5")
    type_in(root.get_by_label("Name this variant"), "긴 판")
    expect_settled(root, "긴 판")
    chart(root, "win").get_by_role("button").first.focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        notebook.page.keyboard.press(key)
    expect(root.locator(".wb-caption")).to_contain_text("of 긴 판: seat 1 wins")
    expect(notebook.page.locator(".wb-example .wb-table")).to_be_visible()
    assert notebook.value("[len(tuner.table.match.history), list(tuner.table.match.winners)]") == [10, [1]]
    notebook.run("tuner.table.match.annotate('Close one')")
    root.get_by_role("button", name="Close", exact=True).click()
    root.get_by_role("button", name="Discard and close").click()
    type_in(root.get_by_role("spinbutton", name="rounds"), "4")
    root.get_by_label("Compare with").select_option(label="긴 판")
    expect(root.locator(".wb-verdict")).to_contain_text("turns falls from 10 to 8")
    root.get_by_role("button", name="Remove 긴 판").click()
    expect_settled(root, "now")


def test_it_follows_the_theme_and_survives_a_reload_and_saves_its_charts(notebook, root):
    drag(root, "rounds", 1)
    expect_settled(root, "rounds=10")
    notebook.theme("dark")
    expect(chart(root, "turns").locator("svg > rect")).to_have_attribute("fill", "#252b34")
    expect(notebook.page.locator(".wb-still")).to_contain_text("now: rounds=10")
    still, live = notebook.save().cells[0].outputs
    assert still.data["text/html"].count("<img") == 3
    assert WIDGET_VIEW in live.data
    assert len(json.dumps(notebook.save())) < 150_000
    notebook.reload()
    expect_settled(root, "rounds=10")
    expect(notebook.page.locator(".wb-still")).to_be_hidden()
    root.get_by_role("slider", name="rounds").press("ArrowLeft")
    expect(chart(root, "turns")).to_contain_text("Average 6 (baseline), 18")


def test_two_tuners_in_one_notebook_keep_apart(notebook, root):
    first = root.first
    cell = "other = wb.tuner(wb.load(Market, rounds=2), games=40, bots='random', seed=1, compiled=False)\nother"
    second = notebook.add(cell).locator(".wb-bench")
    try:
        expect_settled(second, "rounds=2")
        second.get_by_role("slider", name="rounds").press("ArrowRight")
        drag(first, "rounds", 1)
        expect(chart(first, "turns")).to_contain_text("Average 6 (baseline), 20")
        expect(chart(second, "turns")).to_contain_text("Average 4 (baseline), 6")
        assert notebook.value("[each.game.params['rounds'] for each in (tuner, other)]") == [10, 3]
    finally:
        notebook.run("other.close()")
    expect(second).to_have_count(0)
    first.get_by_role("slider", name="rounds").press("ArrowLeft")
    expect(chart(first, "turns")).to_contain_text("Average 6 (baseline), 18")
