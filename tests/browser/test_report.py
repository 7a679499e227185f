"""The HTML report in a real browser, opened as a file."""

import base64
import html
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import workbench as wb
from tests.browser.lab import watched_page
from tests.sample_games import Market
from tests.sharing.samples import MARKUP, VERSION_1, played, playtest_of
from workbench.picture import svg

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}

# Where each shape of a board lies, with its paint and its words, whether drawn in place or from a stencil.
SHAPES = """svg => [...svg.children].flatMap(child => {
    const shift = ["x", "y"].map(name => (child.tagName === "use" ? Number(child.getAttribute(name)) : 0));
    const shapes = child.tagName === "use" ? document.querySelector(child.getAttribute("href")).children : [child];
    return [...shapes].map(shape => {
        const isText = shape.tagName === "text";
        const box = isText ? {x: shape.x.baseVal[0].value, y: shape.y.baseVal[0].value} : shape.getBBox();
        return [shape.getAttribute("class"), shape.textContent, box.x + shift[0], box.y + shift[1]];
    });
})"""


@pytest.fixture(scope="module")
def match():
    match = played("harmonious-dice", 40, players=2)
    match.annotate("An early line", step=3, author="준", marks=["d1"], arrows=[("b1", "f1")])
    match.annotate(MARKUP + "x" * 200, step=30, author=MARKUP)
    return match


@pytest.fixture(scope="module")
def report(match, tmp_path_factory):
    playtest = wb.Playtest(MARKUP)
    playtest.add(
        f"# Why\n{MARKUP}\n\n| a | b |\n|-|-|\n| {'wide' * 30} | [link](#part-2) |\n\n    {'code ' * 40}", match
    )
    return playtest.merge(VERSION_1).export(tmp_path_factory.mktemp("report") / "report.html").as_uri()


@pytest.fixture
def opened(browser, report):
    pages = []

    def open_page(**options):
        pages.append(page := watched_page(browser, **options))
        page.requests = []
        page.on("request", lambda request: page.requests.append(request.url))
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        page.goto(report)
        return page

    yield open_page
    for page in pages:
        assert (page.errors, [url for url in page.requests if not url.startswith("data:")]) == ([], [report])
        page.context.close()


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_it_fits_the_screen_and_axe_finds_no_serious_fault(opened, screen, theme):
    page = opened(viewport=screen, color_scheme=theme)
    page.evaluate("document.querySelectorAll('details').forEach(fold => { fold.open = true; })")
    faults = Axe().run(page).response["violations"]
    assert [(it["id"], it["nodes"][0]["html"]) for it in faults if it["impact"] in ("serious", "critical")] == []
    assert page.evaluate("[document.documentElement.scrollWidth, window.ran]") == [screen["width"], None]
    if screen is PHONE:
        widths = page.locator("section .scroll").evaluate_all("all => all.map(it => it.scrollWidth - it.clientWidth)")
        assert set(widths) == {0}
    paper = {"light": "rgb(241, 235, 221)", "dark": "rgb(25, 29, 35)"}[theme]
    expect(page.locator("body")).to_have_css("background-color", paper)
    expect(page.locator("h1")).to_have_text(MARKUP)


def test_a_reader_steps_through_with_notes_and_arrows_in_place(opened, match):
    page = opened(viewport=PHONE, has_touch=True)
    section = page.locator(".replay").first
    player = section.locator(".player")

    def press(name):
        player.get_by_role("button", name=name).tap()

    def shows(step):
        expect(player.locator(".where")).to_contain_text(f"Step {step} of 40")
        notes = [note for note in match.notes if note.step == step]
        scene = match.at(step).scene()
        for note in notes:
            scene = scene.annotated(note.marks, note.arrows)
        plain = page.evaluate_handle(
            "inside => Object.assign(document.querySelector('.stencils').appendChild("
            "document.createElementNS('http://www.w3.org/2000/svg', 'g')), {innerHTML: inside})",
            "".join(map(svg.fragment, scene.layers())),
        )
        board = player.locator(".wide svg")
        assert board.evaluate(SHAPES) == [pytest.approx(shape, abs=0.2) for shape in plain.evaluate(SHAPES)]
        assert board.get_attribute("aria-label") == scene.description
        assert player.locator(".note p").all_text_contents() == [note.text for note in notes]
        scores = [f"{score}".replace("-", "−") for score in match.at(step).scores]
        assert player.locator(".scores td").all_text_contents() == scores

    shows(3)  # it opens at the first note
    press("Next step")
    shows(4)
    expect(player.locator(".happened")).to_contain_text(match.history[3])
    press("Next note")
    shows(30)
    player.get_by_role("slider").fill("17")
    player.get_by_role("slider").press("ArrowLeft")
    shows(16)
    press("Last step")
    shows(40)
    section.get_by_role("button", name="Step 3", exact=True).tap()
    press("Previous step")
    press("Play")  # which stops at a note
    expect(player.get_by_role("button", name="Play")).to_be_visible()
    shows(3)
    section.get_by_label("as on a wide screen").check()
    assert player.locator(".board:visible svg").bounding_box()["width"] >= match.scene().width
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_with_scripts_off_text_charts_and_annotated_boards_still_show(opened):
    page = opened(viewport=PHONE, java_script_enabled=False)
    still = page.locator(".still").first
    expect(still.get_by_text("An early line")).to_be_visible()
    expect(still.get_by_role("img")).to_be_visible()
    assert still.locator("use").count() > 20 and still.get_by_role("img").bounding_box()["width"] > 340
    expect(page.get_by_role("heading", name="Why")).to_be_visible()
    expect(page.get_by_role("img", name="Win share by seat").first).to_be_visible()
    expect(page.get_by_role("button")).to_have_count(0)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 100)")


# Each line of text on a board: its words, and its size on the screen.
LETTERING = """svg => [...svg.children].flatMap(use => {
    const texts = document.querySelector(use.getAttribute("href")).querySelectorAll("text");
    const scale = use.getScreenCTM().a;
    return [...texts].map(text => [text.textContent, scale * Number(text.getAttribute("font-size"))]);
})"""


@pytest.mark.parametrize("rules", ["harmonious-dice", "sorcerers-stones", "tir-na-nog", Market])
def test_a_phone_gets_every_word_of_a_board_at_11_pixels_with_no_panning(browser, tmp_path, rules):
    match = played(rules, 16)
    page = watched_page(browser, viewport={"width": 390, "height": 844})
    page.goto(playtest_of(match, match.scene()).export(tmp_path / "a.html").as_uri())
    board = page.locator(".player .board:visible svg")
    for step in (0, 9, 16):
        page.get_by_role("slider").fill(str(step))
        texts, sizes = zip(*board.evaluate(LETTERING), strict=True)
        drawn = re.findall(r">([^<]+)</text>", match.at(step).scene().to_svg())
        assert set(html.unescape(" ".join(drawn)).split()) <= set(" ".join(texts).split())
        assert min(sizes) >= 11
        box = board.evaluate("svg => (({left, right}) => [left, right])(svg.getBoundingClientRect())")
        ink = board.evaluate("svg => [svg.getBBox().x, svg.getBBox().x + svg.getBBox().width]")
        assert 0 <= box[0] < box[1] <= 390 and -1 <= ink[0] < ink[1] <= 381
    source, width = page.locator(".board-figure img").evaluate("image => [image.currentSrc, image.width]")
    alone = base64.b64decode(source.partition(",")[2]).decode()
    assert min(map(float, re.findall(r'font-size="([\d.]+)"', alone))) * width / 380 >= 11
    assert (page.errors, page.evaluate("document.documentElement.scrollWidth")) == ([], 390)
    page.context.close()
