"""Every example in the manual runs, and every link in it leads somewhere."""

import re

import pytest

from tests.manual import ROOT, examples_in, examples_run, name_of
from tests.manual_pictures import HOW_TO
from workbench.play.loading import game_ids

PAGES = [ROOT / "README.md", ROOT / "README.ko.md", *sorted((ROOT / "docs").rglob("*.md"))]
SHORTENED = {
    "appraise": {"games": 20},
    "balance": {"games": 200, "stronger_games": 2},
    "check": {"games": 10},
    "compare": {"games": 200},
    "diagnose": {"games": 30},
    "sensitivity": {"games": 20},
    "strategies": {"games": 10},
    "sweep": {"games": 100},
}


@pytest.mark.filterwarnings("error::workbench.engine.compiler.InterpretedWarning")
@pytest.mark.parametrize("page", list(filter(examples_in, PAGES)), ids=name_of)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with examples_run(page, SHORTENED) as example:
        assert "check" not in example.results or example.results["check"].ok


def test_every_game_and_question_has_its_picture():
    gallery = (ROOT / "docs" / "gallery.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"images/game-(.*?)\.png", gallery)) == game_ids()
    for page in (ROOT / "docs" / "how-to").iterdir():
        assert page.stem in HOW_TO and f"images/{page.stem}.png" in page.read_text(encoding="utf-8")


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [name_of(page) for page in PAGES[1:] if f"({name_of(page)})" not in readme] == []
