import polars as pl

import workbench as wb
from tests.sharing.paper.reading import all_text, fonts_are_embedded, pages_of, size_of


def test_every_kind_of_item_is_on_the_pages(tmp_path):
    match = wb.load("pig").new(1)
    match.apply("roll")
    match.annotate("A bold start", author="Ann")
    playtest = wb.Playtest("Evening #1")
    playtest.add("# Aim\nReach **100**\n*first*, $5 #x.\n\n1. one\n2. two\n\n| a | b |\n|--|--:|\n| left | 7 |", match)
    playtest.add(pl.DataFrame({"who": ["Bo"], "points": [12.5]}), wb.collect([match]))
    (path,) = wb.export(playtest, tmp_path / "report.pdf", paper="Letter")
    text = all_text(path)
    for words in (
        "Evening #1",
        "Reach 100 first, $5 #x.",
        "2. two",
        "left 7",
        "A bold start Ann",
        "Bo 12.5",
        "Win share",
    ):
        assert words in text
    assert all(size_of(page) == (215.9, 279.4) and fonts_are_embedded(page) for page in pages_of(path))


def test_a_seats_pdf_keeps_its_secrets(tmp_path):
    match = wb.load("leduc-poker").new(123456)
    secret = str(match.observe(None).state.hands[1][0])
    match.annotate(f"Seat 1 has {secret}, with seed 123456")
    playtest = wb.Playtest()
    playtest.add(match)
    playtest.add(match.scene(), title="Open hands")
    whole, own = (all_text(playtest.export(tmp_path / "report.pdf", seat=seat)) for seat in (None, 0))
    for words in (secret, "123456", "Open hands"):
        assert words in whole and words not in own
