"""Work on disk. `cell` stands for running a cell; a restart is simply a table that nobody asks again."""

import json
import secrets

import pytest

import workbench as wb
from tests.sheet_game import Market
from tests.ui.test_table import Count, Page
from tests.ui.test_tuner import QUICK, ask, settled, slide
from workbench.notebook import Cell
from workbench.ui import keeping

RULES = """
from workbench.rules import Action, Rules, Seat

class Add(Action):
    amount: int

class Climb(Rules):
    total: int
    player: Seat

    async def turn(self):
        self.total += (await self.choose(self.player, Add(1), Add(2) if self.total < {limit} else None)).amount
        self.player = self.next_seat(self.player)
"""


@pytest.fixture
def cell(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_WORK", str(tmp_path / "work"))
    monkeypatch.chdir(tmp_path)

    def run(name="one", notebook="a.ipynb"):
        running = Cell(str(tmp_path / notebook), name), secrets.token_hex()
        monkeypatch.setattr(keeping, "running_cell", lambda: running)

    save_notebook(tmp_path / "a.ipynb", "one", "two")
    run()
    return run


def save_notebook(path, *cells):
    path.write_text(json.dumps({"cells": [{"id": name} for name in cells]}))
    keeping._last_run.clear()


def files(folder):
    return list(folder.glob("work/*/*"))


def offered(page):
    return [offer["summary"] for offer in page["kept"]["offers"]]


def bring_back(page):
    page.send("bring_back", offer=page["kept"]["offers"][0]["id"])
    assert page["error"] == ""


def note(page, text):
    page.send("draft", note=None)
    page.send("mark", places=[[30, 20]])
    page.send("save", text=text, author="Min")


def worked_on():
    page = Page(Count, 1)
    note(page, "Shared")
    page.play(1, 1)
    page.send("go", step=1)
    page.play(2)
    note(page, "On a branch")
    page.change(goal=4)
    page.play(1)
    return page


def contents(page):
    lines = page.table.branches
    return [(it.seed, dict(it.game.params), it.history, it.notes, it.diverged_at) for it in lines], page["branches"]


def test_branches_what_ifs_notes_and_seats_come_back_once(cell, tmp_path):
    before = worked_on()
    before.send("name", seat=0, name="Ana")
    before.send("sit", seat=1, who=before["sitters"].index("random"))
    for _ in range(2):
        cell()
        after = Page(wb.load(Count))  # with a seed of its own
        assert offered(after) == ["3 branches and 2 notes"]
        bring_back(after)
        assert contents(after) == contents(before) and len(files(tmp_path)) == 1
        assert [after[key] for key in ("seats", "whatIf", "branch")] == [before["seats"], before["whatIf"], 2]
    after.send("switch", branch=0)
    after.send("go", step=1)
    after.play(2)
    assert after["branch"] == 1 and len(after.lines()) == 3


def test_a_table_that_was_only_looked_at_leaves_nothing(cell, tmp_path):
    page = Page(Count, seats=["random", "person"])
    page.run_on()
    page.send("go", step=0)
    assert page["end"] == 1 and files(tmp_path) == []


def test_an_offer_that_is_ignored_stays_beside_the_new_work(cell, tmp_path):
    Page(Count, 1, 1)
    cell()
    Page(Count, 2)
    cell()
    page = Page(Count, 1)
    assert offered(page) == ["a game of 1 step", "a game of 2 steps"]
    bring_back(page)
    bring_back(page)
    assert page.lines() == ["11", "2"] and len(files(tmp_path)) == 1


def test_what_the_cell_itself_does_again_is_not_offered_or_piled_up(cell, tmp_path):
    for _ in range(3):
        cell()
        page = Page(Count)
        page.table.match.apply("add 1")
        page.table._cell_ran()
    assert offered(page) == [] and len(files(tmp_path)) == 1


def test_tables_cells_notebooks_and_games_keep_apart(cell, tmp_path):
    Page(Count, 1), Page(Count, 1, 1)
    save_notebook(tmp_path / "copy.ipynb", "one", "two")
    for elsewhere in ("two", "a.ipynb"), ("one", "copy.ipynb"):
        cell(*elsewhere)
        assert offered(Page(Count)) == []
    cell()
    assert [offered(Page(game)) for game in ("pig", Count, Count)] == [[], ["a game of 1 step"], ["a game of 2 steps"]]


def test_work_follows_a_renamed_notebook_and_outlives_its_cell(cell, tmp_path):
    Page(Count, 1)
    (tmp_path / "a.ipynb").rename(tmp_path / "b.ipynb")
    save_notebook(tmp_path / "a.ipynb", "new")
    cell("new")
    assert offered(Page(Count)) == []
    cell("one", "b.ipynb")
    bring_back(Page(Count))
    save_notebook(tmp_path / "b.ipynb", "pasted")
    cell("pasted", "b.ipynb")
    assert [offer["own"] for offer in Page(Count)["kept"]["offers"]] == [False]


def test_after_an_edit_it_comes_back_as_far_as_it_plays_and_whole_when_the_edit_is_undone(cell, tmp_path):
    def table(limit, *actions):
        cell()
        (tmp_path / "climb.py").write_text(RULES.format(limit=limit))
        return Page(str(tmp_path / "climb.py"), *actions)

    note(table(9, 2, 2, 2), "Late")
    page = table(3)
    bring_back(page)
    assert page.lines() == ["22"] and "stops at step 2 of 3" in page["kept"]["remarks"][1]
    assert [each["text"] for each in page["notes"]] == ["(From step 3, which no longer plays.) Late"]
    assert offered(table(3)) == ["a game of 2 steps and 1 note", "a game of 3 steps and 1 note"]
    page = table(9)
    bring_back(page)
    bring_back(page)
    assert page.lines() == ["222"] and [(each["step"], each["text"]) for each in page["notes"]] == [(3, "Late")]


def test_a_game_that_was_being_passed_comes_back_covered(cell):
    page = Page("leduc-poker", seats="person")
    page.send("uncover", seat=0)
    page.play(page["actions"][0])
    cell()
    page = Page("leduc-poker")
    bring_back(page)
    assert page["cover"]["seat"] == 1


def test_a_folder_that_cannot_be_written_or_a_damaged_file_stops_nothing(cell, tmp_path):
    (tmp_path / "work").write_text("A file is in the way.")
    page = Page(Count, 1)
    assert page.lines() == ["1"] and "not being kept on disk" in page["kept"]["problem"]
    (tmp_path / "work").unlink()
    page.play(1)
    (file,) = files(tmp_path)
    assert page["kept"]["problem"] == ""
    file.with_stem("0123").write_bytes(file.read_bytes()[:50])
    cell()
    page = Page(Count)
    assert offered(page) == ["a game of 2 steps"]
    page.send("discard", offer=page["kept"]["offers"][0]["id"])
    assert [file.stem for file in files(tmp_path)] == ["0123"]


def test_a_playtest_saved_by_mouse_brings_back_every_branch(cell, tmp_path):
    before = worked_on()
    before.send("save_playtest", file="no such folder/a")
    assert "there is no folder" in before["saving"]["problem"]
    before.send("save_playtest", file="판")
    assert before["saving"]["done"] == "Saved as 판.playtest."
    before.play(*before["actions"][:1])
    before.send("switch", branch=0)
    before.play(1)
    assert before["saving"]["done"] == ""
    before.send("save_playtest", file="판")
    cell("two")
    playtest = wb.Playtest.open("판.playtest")
    after = Page(playtest)
    assert sorted(after.lines()) == sorted(before.lines()) == ["1111", "12", "121"]
    assert contents(after)[0] == contents(before)[0] and len(files(tmp_path)) == 1
    assert after["branches"][1:] == ["2. From step 1: add 2 (2 steps)", "3. What if goal=4 (3 steps)"]
    note(after, "Later")
    assert "Later" in [each.text for each in playtest.matches[0].notes]


def test_a_playtest_of_two_games_or_of_none_says_so():
    playtest = wb.Playtest()
    with pytest.raises(wb.WorkbenchError, match="no match in it"):
        wb.table(playtest)
    playtest.add(wb.load(Count).new(1), wb.load("pig").new(1))
    assert "wb.table(playtest.matches[1])" in Page(playtest)["kept"]["remarks"][0]


def test_a_tuners_pins_values_and_example_games_come_back(cell, tmp_path):
    before = wb.tuner(wb.load(Market), **QUICK)
    settled(before)
    assert files(tmp_path) == []
    ask(before, "example", kind="longest")
    before.table.match.annotate("Drags on")
    before.table._cell_ran()
    before._change(before.game.replace(rounds=5, wares=[{"name": "Apple", "rarity": "rare", "cost": 1}]))
    ask(before, "pin", name="long")
    before._change(wb.load(Market, rounds=2))
    before.close()

    cell()
    after = wb.tuner(wb.load(Market), **QUICK)
    slide(after, "rounds", 4)
    (offer,) = ask(after, "pin", name="long")["kept"]["offers"]
    assert offer["summary"] == "1 pin (long), values that are not pinned and 1 example game"
    assert ask(after, "bring_back", offer=offer["id"])["errors"] == []
    assert {name: game.params["rounds"] for name, game in after.pinned.items()} == {
        "baseline": 3,
        "long": 4,
        "long (2)": 5,
    }
    assert after.pinned["long (2)"].params["wares"]["cost"].to_list() == [1]
    assert after._controls.game.changes == {"rounds": 2}
    assert [each.text for each in after.table.match.notes] == ["Drags on"] and len(files(tmp_path)) == 1
    after.close()
