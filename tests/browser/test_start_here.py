"""The first notebook, as it is shipped: read as a fresh download, then run and used."""

import nbformat
from playwright.sync_api import expect

from tests.browser.tables import TableOnPage
from tests.browser.tuners import chart, drag, expect_settled
from workbench.assets import NOTEBOOKS


def test_it_shows_untrusted_then_runs_and_takes_a_move_and_a_drag(open_notebook):
    document = nbformat.read(NOTEBOOKS / "01-start-here.ipynb", 4)
    notebook = open_notebook(document, height=5500, run=False)  # tall, since cells out of sight are not drawn
    page = notebook.page
    expect(page.locator(".wb-still")).to_have_count(2)
    expect(page.get_by_role("img", name="Win share by seat")).to_have_count(2)
    assert page.locator(".jp-OutputArea img").evaluate_all("all => all.every(image => image.naturalWidth > 200)")

    notebook.command("notebook:run-all-cells")
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    assert page.locator('[data-mime-type="application/vnd.jupyter.error"]').all_inner_texts() == []

    table = TableOnPage(notebook, page)
    table.click("b1")
    expect(table.root.locator('[data-role="target"][data-spot="b2"]')).to_be_visible()
    table.click("b2")
    expect(table.root).not_to_have_attribute("data-step", "0")
    assert table.value("match.history[0]") == "move b1-b2"
    drag(table.root, "ranks", 0)
    expect(table.root).to_contain_text("ranks=5")
    assert table.value("match.game.params['ranks']") == 5

    tuner = page.locator(".wb-bench")
    expect_settled(tuner, "flush=6")
    drag(tuner, "card_points", 0)
    expect_settled(tuner, "card_points=0")
    expect(chart(tuner, "points").get_by_role("button", name="cards: 0 (now)")).to_have_count(1)
    assert notebook.value("[len(tuner.run), tuner.run.players['cards'].max()]") == [50, 0]

    korean = notebook.add('wb.language("ko")\nagain = wb.table(game, seed=1)\nagain')
    korean.get_by_role("button", name="b1에서 b2로 이동").click()
    expect(korean.get_by_role("button", name="새 게임")).to_be_visible()
    expect(korean).to_contain_text("1수 중 1수")
    assert notebook.value("again.match.history") == ["move b1-b2"]
    assert page.errors == []
