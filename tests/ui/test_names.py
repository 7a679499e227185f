"""Players' names go from a table into its playtest and report, and back to a table."""

import re

import workbench as wb
from tests.ui.test_table import Count, Page


def test_names_are_saved_by_mouse_and_come_back(tmp_path):
    page, file = Page(Count, 2, 2, names=["<b>Ana", None]), tmp_path / "a.playtest"
    page.send("save_playtest", file=str(file))
    page.send("name", seat=1, name="민수")
    assert page["saving"]["done"] == ""
    page.send("save_playtest", file=str(file))
    assert [match.names for match in wb.Playtest.open(file).matches] == [["<b>Ana", "민수"]]
    page.play(2, 1)
    page.send("save_playtest", file=str(file))
    playtest = wb.Playtest.open(file)
    assert wb.table(playtest).names == wb.table(playtest.matches[0]).names == ["<b>Ana", "민수"]
    assert wb.table(playtest, names=[None, "Ben"]).names == [None, "Ben"]
    report = playtest.export(tmp_path / "a.html").read_text(encoding="utf-8")
    assert "Seat 1 (민수) wins (goal)." in report and re.search(r">Seat 0 \(&lt;b&gt;Ana\) <span", report)


def test_each_match_keeps_its_own_players():
    game, playtest = wb.load(Count), wb.Playtest()
    playtest.add(wb.table(game, seed=1, names=["Ana", "Ben"]), wb.table(game, seed=2, names=["Ben", "Ana"]))
    both = wb.table(playtest)
    assert both.names == [None, None]
    playtest.add(both)
    unnamed = wb.Playtest()
    unnamed.add(game.new(1))
    for copy in playtest, unnamed.merge(playtest):
        assert [match.names for match in copy.matches] == [["Ana", "Ben"], ["Ben", "Ana"]]
