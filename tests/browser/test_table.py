import re
import time

import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

import workbench as wb
from tests.browser.lab import watched_page
from tests.browser.tables import SETUP, TableOnPage
from tests.browser.tuners import type_in
from tests.picture.contrast import contrast
from workbench.picture.theme import PALETTES

# Each text's colour, and the colour of the nearest thing behind it that has one.
TEXT_COLOURS = """root => {
    const hex = text => "#" + text.match(/[\\d.]+/g).slice(0, 3).map(n => (+n).toString(16).padStart(2, "0")).join("");
    const behind = node => {
        const colour = getComputedStyle(node).backgroundColor;
        return colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
    };
    return [...root.querySelectorAll("*")]
        .filter(node => node.checkVisibility() && [...node.childNodes].some(n => n.nodeType === 3 && n.data.trim()))
        .map(node => [node.textContent, hex(getComputedStyle(node).color), hex(behind(node))]);
}"""


@pytest.fixture(scope="module")
def shared(open_notebook):
    return open_notebook(SETUP)


@pytest.fixture
def notebook(shared):
    yield shared
    assert shared.page.errors == []


def play_by_mouse(table, steps):
    """Clicks the spots that the picture ties to a legal action, or else that action in the list."""
    on_board = 0
    for step in range(start := table.value("match.history.__len__()"), start + steps):
        legal, ties = table.value("match.actions()"), table.value("match.scene().ties")
        routes = [spots for _, spots in ties]
        clear = [(text, spots) for text, spots in ties if sum(r[: len(spots)] == spots for r in routes) == 1]
        action, spots = next((tie for tie in reversed(clear) if tie[0] in legal), (legal[-1], []))
        table.click(*spots) if spots else table.press(action)
        table.wait_for_step(step + 1)
        assert table.value("match.history[-1]") == action
        on_board += bool(spots)
    return on_board


def test_a_die_is_moved_by_two_clicks_and_a_rewind_opens_a_branch(notebook):
    table = TableOnPage.alone(notebook, 'wb.load("harmonious-dice"), seed=1')
    table.remember_pixels()
    assert table.spots("playable") >= {"b1", "c1", "g1"} and not table.spots("target")
    table.click("b1")
    assert table.spots("target") == {"a1", "b2", "h1"}  # one step: left, up, or a jump over the whole row
    table.click("b2")
    table.wait_for_step(1)
    assert table.value("match.history") == ["move b1-b2"] and table.pixels_changed()
    expect(table.root.get_by_label("Log")).to_contain_text("Seat 0: move b1-b2.")
    assert play_by_mouse(table, 3) == 3

    notebook.page.keyboard.press("Home")
    table.wait_for_step(0)
    assert table.pixels_changed() == 0  # repainting only what changed has left no trace
    table.click("c1", "c3")
    table.wait_for_step(1)
    assert [len(line) for line in notebook.value("[line.history for line in table.branches]")] == [4, 1]
    table.choose("Branch", "1. Main line (4 steps)")
    table.wait_for_step(4)


@pytest.mark.parametrize(("game", "steps"), [("sorcerers-stones", 12), ("tir-na-nog", 6)])
def test_turns_are_played_by_mouse(notebook, game, steps):
    table = TableOnPage.alone(notebook, f"wb.load({game!r}), seed=1")
    assert play_by_mouse(table, steps) >= steps / 2


def test_the_timeline_and_the_keyboard(notebook):
    table = TableOnPage.alone(notebook, 'played("tic-tac-toe", 4)')
    cells = notebook.page.evaluate("jupyterapp.shell.currentWidget.model.cells.length")
    table.root.get_by_label("Step", exact=True).fill("1")
    table.wait_for_step(1)
    table.press("Next turn")
    table.wait_for_step(2)
    for key in "ArrowLeft", "ArrowLeft", "b":  # to JupyterLab, b means a new cell
        notebook.page.keyboard.press(key)
    table.wait_for_step(0)
    table.choose("Pace", "Fast")
    table.press("Autoplay")
    table.wait_for_step(4)
    table.choose("Who plays seat 1", "random")
    table.root.locator(".wb-board").focus()
    notebook.page.keyboard.press("Tab")
    notebook.page.keyboard.press("Enter")
    table.wait_for_step(6)
    assert notebook.value("[action.by for action in table.match.played[4:]]") == ["person", "random"]
    assert table.root.evaluate("root => root.contains(document.activeElement)")
    assert notebook.page.evaluate("jupyterapp.shell.currentWidget.model.cells.length") == cells


def test_a_parameter_is_changed_in_mid_game(notebook):
    table = TableOnPage.alone(notebook, 'played("harmonious-dice", 12)')
    old = table.value("match.scores")
    at_home = sum(die["home"] for die in table.value("match.position()['dice']") if die["owner"] == 0)
    table.root.get_by_role("slider", name="home_penalty").press("ArrowRight")
    expect(table.root.locator(".wb-what-if")).to_contain_text("What if home_penalty=2? The same seed and actions")
    expect(table.root.locator(".wb-total").first).to_have_text(f"{old[0]} → {old[0] - at_home}".replace("-", "−"))
    table.root.get_by_role("slider", name="ranks").press("ArrowLeft")
    expect(table.root.locator(".wb-what-if")).to_contain_text("Play differs from step 0.")
    table.choose("Branch", "1. Main line (12 steps)")
    expect(table.root.get_by_role("spinbutton", name="ranks")).to_have_value("13")


@pytest.mark.parametrize(
    ("game", "parameter"),
    [("harmonious-dice", "ranks"), ("sorcerers-stones", "players"), ("tir-na-nog", "opening_hand")],
)
def test_each_game_branches_diverges_and_is_finished_by_the_bots(notebook, game, parameter):
    table = TableOnPage.alone(notebook, f"played({game!r}, 12)")
    table.root.get_by_label("Step", exact=True).fill("8")
    table.wait_for_step(8)
    taken = notebook.value("table.branches[0].history[8]")
    table.press(next(action for action in table.value("match.actions()") if action != taken))
    table.wait_for_step(9)
    assert [len(line) for line in notebook.value("[line.history for line in table.branches]")] == [12, 9]
    table.root.get_by_role("slider", name=parameter, exact=True).press("ArrowLeft")
    expect(table.root.locator(".wb-what-if")).to_contain_text("Play differs from step")
    table.press("Let the bots finish")
    expect(table.root.locator(".wb-status")).to_contain_text(re.compile("win|draw", re.IGNORECASE))
    assert table.value("match.over") and notebook.value("len(table.branches[0].history)") == 12


def test_a_seats_viewpoint_hides_another_seats_draws(notebook):
    table = TableOnPage.alone(notebook, 'played("harmonious-dice", 40)')
    log, (own, other, *_) = table.root.get_by_label("Log"), table.value("match.view(None)['hands']")
    known = table.value("match.view(0)['hands'][1]")
    secret = next(card for card in other if card not in known and card not in own)
    expect(log).to_contain_text(f"Drew {secret}.")
    table.remember_pixels()
    table.root.get_by_label("Viewpoint").select_option(index=1)
    expect(log).not_to_contain_text(f"Drew {secret}.")
    assert table.pixels_changed()


def double_click(page, x, y, moved_on):
    """The clicks are 200 ms apart by the page's clock, and the table has answered the first, however busy we are."""
    mouse, now = page.context.new_cdp_session(page), time.time()
    for when in now, now + 0.2:
        for kind in "mousePressed", "mouseReleased":
            details = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1, "timestamp": when}
            mouse.send("Input.dispatchMouseEvent", details)
        moved_on()


def test_a_double_click_plays_one_move(notebook):
    table = TableOnPage.alone(notebook, 'wb.load("connect-four"), seed=1')
    (action, (spot,)), *_ = table.value("match.scene().ties")
    double_click(notebook.page, *table.point(spot), lambda: expect(table.root).not_to_have_attribute("data-step", "0"))
    table.press("Add note")  # whose answer comes after any other
    expect(table.root.get_by_label("Note", exact=True)).to_be_visible()
    assert table.value("match.history") == [action]


def test_paused_bots_and_a_new_seat_say_that_they_wait(notebook):
    table = TableOnPage.alone(notebook, "played('sorcerers-stones', 0, players=2), seats=['person', 'random']")
    table.root.get_by_role("slider", name="players", exact=True).press("ArrowRight")
    expect(table.root.get_by_text("Seat 2 is new, and waits for a person")).to_be_visible()
    table.root.get_by_role("button", name="Give it to").click()
    expect(table.root.get_by_text("Seat 2 is new")).to_be_hidden()
    table.press("Let the bots finish")
    expect(table.root.locator(".wb-status")).to_contain_text(re.compile("win|draw", re.IGNORECASE))
    step = notebook.value("next(n for n, moment in enumerate(table.match.moments()) if moment.player == 1)")
    table.root.get_by_label("Step", exact=True).fill(str(step))
    expect(table.root.get_by_text("The bots are paused.")).to_be_visible()


def test_two_people_pass_the_screen_and_see_both_hands_only_at_the_end(notebook):
    table = TableOnPage.alone(notebook, 'wb.load("leduc-poker"), seats="person", names=["Ana", "Ben"], seed=1')
    colours = (
        'canvas => new Set(new Uint32Array(canvas.getContext("2d").getImageData(9, 9, 300, 150).data.buffer)).size'
    )
    for name, action in ("Ana", "raise"), ("Ben", "fold"):
        expect(table.root.get_by_text(f"Pass to {name}")).to_be_visible()
        assert table.canvas.evaluate(colours) == 1
        assert table.root.locator(".wb-action, .wb-spot, .wb-seat, .wb-lines-of-log > *").count() == 0
        table.press(f"{name} is ready")
        expect(table.root.locator(".wb-status")).to_have_text(f"{name} to play")
        expect(table.root.get_by_label("Viewpoint")).to_be_hidden()
        table.press(action)
    expect(table.root.locator(".wb-status")).to_contain_text("Ana wins")
    table.remember_pixels()
    table.press("Show all hands")
    expect(table.root.get_by_role("button", name="Hide the hands")).to_be_visible()
    assert table.pixels_changed()


def test_a_note_with_a_ring_and_an_arrow(notebook):
    table, mouse = TableOnPage.alone(notebook, 'played("tic-tac-toe", 2)'), notebook.page.mouse
    table.remember_pixels()
    text = "<img src=x onerror=alert(1)> 너무 이르다"
    table.press("Add note")
    table.root.get_by_label("Note", exact=True).fill(text)
    table.click("b2")
    start, end = table.point("a1"), table.point("c1")
    mouse.move(*start), mouse.down(), mouse.move(*end), mouse.up()
    table.press("Save note")
    expect(table.root.locator(".wb-note")).to_contain_text(text)
    saved = notebook.value("[(n.text, n.step, n.marks, n.arrows) for n in table.match.notes]")
    assert saved == [[text, 2, ["b2"], [["a1", "c1"]]]] and table.pixels_changed()
    table.press("Go to the start")
    table.wait_for_step(0)
    table.root.locator(".wb-pin").click()
    table.press("Remove")
    expect(table.root.locator(".wb-pin")).to_have_count(0)
    assert table.pixels_changed() == 0


def test_hints_and_turning_points(notebook):
    # Rules of its own, which no other test can have taught to a bot.
    notebook.run("from workbench.games.tic_tac_toe import RULES\nclass Untaught(RULES): ...")
    notebook.run("match = wb.load(Untaught).new(0); match.apply_all(f'mark {c}' for c in 'a1 b2 a2 c3'.split())")
    table = TableOnPage.alone(notebook, "match")
    table.press("Hint")
    expect(table.root.locator(".wb-hints button").first).to_have_text("mark a3 100%")
    table.root.locator(".wb-hints button").first.click()
    expect(table.root.locator(".wb-status")).to_contain_text("Seat 0 wins")
    table.press("Win chances")
    table.root.get_by_label("Turning point at step 4").click()  # c3 failed to block
    table.wait_for_step(4)


def test_a_table_whose_script_is_slow_to_load_still_hears_the_kernel(notebook):
    notebook.page.evaluate(
        "() => { window.patient = AbortSignal.timeout; AbortSignal.timeout = () => patient.call(AbortSignal, 0); }"
    )
    try:
        table = TableOnPage.alone(notebook, 'wb.load("pig"), seed=1')
    finally:
        notebook.page.evaluate("() => { AbortSignal.timeout = patient; }")
    table.press("hold")
    table.wait_for_step(1)


def test_an_error_shows_in_the_table(notebook):
    table = TableOnPage.alone(notebook, 'wb.load("pig"), seats=["person", lambda view, actions, rng: 1 / 0], seed=1')
    table.press("hold")
    expect(table.root.get_by_role("alert")).to_contain_text("ZeroDivisionError")


def test_both_themes_in_a_narrow_cell(notebook):
    notebook.run("match = played('harmonious-dice', 30); match.annotate('Why?', author='A')")
    table = TableOnPage.alone(notebook, "match")
    table.root.evaluate("root => root.style.width = '700px'")
    for theme in "dark", "light":
        notebook.theme(theme)
        expect(table.root).to_have_attribute("data-theme", theme)
        table.press("Previous step")
        table.press("Next step")
        table.wait_for_step(30)
        expect(table.root.locator(".wb-note")).to_be_visible()
        assert table.colour() == PALETTES[theme]["table"]
        assert [text for text, ink, paper in table.root.evaluate(TEXT_COLOURS) if contrast(ink, paper) < 4.5] == []
    assert table.root.evaluate("root => root.scrollWidth") == 700


def test_two_sharp_tables_survive_a_reload_and_a_restart_and_a_saved_notebook_shows_them(open_notebook, browser):
    cells = (f"{name} = wb.table(played('tic-tac-toe', 0))\n{name}" for name in ("one", "two"))
    notebook = open_notebook(SETUP + "\n" + next(cells), next(cells), scale=2, height=1500)
    one, two = (TableOnPage(notebook, notebook.output(cell), name) for cell, name in enumerate(("one", "two")))
    one.click("b2")
    one.wait_for_step(1)
    assert one.canvas.evaluate("canvas => canvas.width / canvas.clientWidth") == pytest.approx(2, abs=0.02)
    expect(notebook.output(0).locator(".wb-still")).to_contain_text("step 1 of 1")
    expect(notebook.output(0).locator(".wb-still")).to_be_hidden()

    notebook.reload()
    two.root.wait_for()
    two.click("a1")
    two.wait_for_step(1)
    one.root.wait_for()
    assert one.colour(0.5, 0.5) != two.colour(0.5, 0.5) and one.colour() == two.colour() == PALETTES["light"]["table"]
    assert (one.value("match.history"), two.value("match.history")) == (["mark b2"], ["mark a1"])
    expect(notebook.output(1).locator(".wb-still")).to_contain_text("step 1 of 1")
    saved = notebook.save()
    assert "step 1 of 1" in saved.cells[1].outputs[0].data["text/html"]  # played since the reload
    assert len(nbformat.writes(saved)) < 30_000 and notebook.page.errors == []

    notebook.restart()
    expect(one.root.get_by_role("alert")).to_contain_text("Run this cell again")
    notebook.command("notebook:run-all-cells")
    for table, history in (one, ["mark b2"]), (two, ["mark a1"]):
        table.press("Bring it back")
        table.wait_for_step(1)
        assert table.value("match.history") == history
    two.press("Save playtest")
    type_in(two.root.get_by_label("File name"), "mine")
    expect(two.root.get_by_text("Saved as mine.playtest.")).to_be_visible()
    assert wb.Playtest.open(notebook.path.with_name("mine.playtest")).matches[0].history == ["mark a1"]

    for trusted in True, False:  # the server has signed what it saved, but not a copy that differs
        saved.cells[0].source += "" if trusted else " "
        reader = open_notebook(saved, run=False)
        expect(reader.output(0).locator(".wb-still img")).to_be_visible()
        assert reader.page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(0).trusted") == trusted
        expect(reader.output(0).get_by_text("model not found")).to_be_hidden()

    page = watched_page(browser, java_script_enabled=False, offline=True)
    page.set_content(HTMLExporter().from_notebook_node(saved)[0], wait_until="domcontentloaded")
    expect(page.locator(".wb-still img").first).to_be_visible()
