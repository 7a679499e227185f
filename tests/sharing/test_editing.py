"""A playtest that is worked on: notes that come later, cells that run again, edits, and two people with one file."""

import polars as pl
import pytest

import workbench as wb
from tests.sample_games import Meadow
from tests.sharing.samples import VERSION_1, played, playtest_of, reopened, words
from workbench.sharing import placing


def outline(playtest):
    return [getattr(item, "markdown", item.kind) for item in playtest.items]


def notes(item):
    return [note.text for note in item.notes]


def frame(number):
    return pl.DataFrame({"x": [number]})


def test_a_note_after_further_play_is_saved_on_one_longer_line(tmp_path):
    match = played(Meadow, 1)
    playtest = playtest_of(match, "End")
    dropped = match.annotate("Dropped", step=0)
    playtest.matches[0].remove_note(dropped)
    for text in ("Second", "Third"):
        match.apply(match.actions()[0])
        match.annotate(text)
        saved = reopened(playtest, tmp_path)
    assert outline(saved) == ["match", "match", "End"]
    assert [(len(it.history), words(it)) for it in saved.matches] == [(1, []), (3, [(2, "Second"), (3, "Third")])]
    playtest.remove(1)
    assert [words(it) for it in reopened(playtest, tmp_path).matches] == [[]]


def test_a_note_on_a_table_after_it_was_added_is_saved_also_in_a_new_game(tmp_path):
    class Table:
        branches, names = [played(Meadow, 2)], ()

    playtest = playtest_of(table := Table())
    table.branches[0].annotate("Later", step=1)
    table.branches += [played(Meadow, 1, seed=2), played(Meadow, 1, seed=3)]
    table.branches[2].annotate("New game")
    assert [words(it) for it in reopened(playtest, tmp_path).matches] == [[(1, "Later")], [(1, "New game")]]
    table.branches[0].apply(table.branches[0].actions()[0])
    playtest.add(table)
    assert [len(it.history) for it in playtest.matches] == [3, 1, 1]


def test_the_same_calls_again_add_nothing_but_a_text_may_lead_up_to_two_things(tmp_path):
    def cell(playtest):
        playtest.add("Intro")
        playtest.add(frame(1), note="Odd")
        playtest.add("Outro")
        playtest.add("A game", played(Meadow, 1))

    cell(playtest := wb.Playtest())
    cell(playtest)
    cell(playtest := reopened(playtest, tmp_path))
    assert outline(playtest) == ["Intro", "table", "Outro", "A game", "match"] and notes(playtest.items[1]) == ["Odd"]
    playtest.add("Intro", frame(2))
    playtest.add(frame(2), title="Unchanged")
    assert outline(playtest)[5:] == ["Intro", "table", "table"]


def test_an_edited_cell_replaces_what_it_added_and_keeps_the_notes(monkeypatch):
    def run(cell, *things, **options):
        now = object()
        monkeypatch.setattr(placing, "running_cell", lambda: (cell, now))
        playtest.add(*things, **options)

    playtest = wb.Playtest()
    run("a", "The first seat wins to often", frame(1), title="Wins", note="Draft")
    run("b", "End")
    playtest.items[1].annotate("Really?", "B")
    run("a", "The first seat wins too often", frame(2), "More", title="Wins", note="Final")
    run("b", "Something else")
    assert outline(playtest) == ["The first seat wins too often", "table", "More", "End", "Something else"]
    assert notes(playtest.items[1]) == ["Really?", "Final"] and playtest.items[1].table("summary").item() == 2


def test_items_are_edited_moved_and_removed_and_a_merge_does_not_undo_it(tmp_path):
    playtest = playtest_of("# One", "Two", frame(1), played(Meadow, 1))
    before = reopened(playtest, tmp_path)
    playtest.edit("One", "# First")
    playtest.edit(2, title="Numbers")
    playtest.move("Numbers", 0)
    playtest.remove(playtest.matches[0])
    playtest = reopened(playtest, tmp_path).merge(before)
    assert (outline(playtest), playtest.items[0].title) == (["table", "# First", "Two"], "Numbers")
    assert sorted(outline(before.merge(playtest))) == ["# First", "Two", "match", "table"]
    for wrong, cause in {"Numbres": "Did you mean 'Numbers'", 3: "from -3 to 2", None: "not one of"}.items():
        with pytest.raises(wb.WorkbenchError, match=cause):
            playtest.remove(wrong)
    with pytest.raises(wb.WorkbenchError, match="A text takes new Markdown"):
        playtest.edit(0, "Words")


def test_a_finding_carries_its_note_into_the_file_and_the_report(tmp_path):
    playtest = wb.Playtest()
    playtest.add(next(it for it in wb.Playtest.open(VERSION_1).items if it.kind == "analysis"), note="All of it")
    (item,) = playtest.items
    item.edit_note(item.annotate("Draft", "A", finding=0), "This one")
    (item,) = (playtest := reopened(playtest, tmp_path)).items
    assert [(note.text, note.line) for note in item.notes] == [("All of it", ()), ("This one", (item.findings[0],))]
    page = playtest.export(tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.index("This one") < page.index("</li>", page.index('class="answers"')) < page.index("All of it")


def test_two_people_who_save_in_turn_lose_nothing(tmp_path):
    match = played(Meadow, 2)
    match.annotate("Old", step=0)
    file = playtest_of("Intro", match, frame(1), frame(2), frame(3)).save(tmp_path / "a.playtest")
    one, other = wb.Playtest.open(file), wb.Playtest.open(file)
    one.matches[0].annotate("Mine", step=1)
    one.matches[0].remove_note(one.matches[0].notes[0])
    one.edit(0, "Opening")
    one.edit(2, title="First")
    one.remove(4)
    one.remove(3)
    one.move(2, 1)
    other.matches[0].annotate("Theirs", step=2)
    other.items[3].annotate("Keep this")
    other.add("End")
    for playtest in (one, other, one):
        playtest.save(file)
    for playtest in (one, other, wb.Playtest.open(file)):
        assert sorted(outline(playtest)) == ["End", "Opening", "match", "table", "table"]
        assert [it.title or it.kind for it in playtest.items if it.title != match.game.title][:2] == ["text", "First"]
        assert words(playtest.matches[0]) == [(1, "Mine"), (2, "Theirs")]
        assert [notes(it) for it in playtest.items if it.kind == "table"] == [[], ["Keep this"]]


def test_a_notebook_that_runs_afresh_replaces_its_own_work_and_keeps_a_readers_notes(tmp_path):
    def notebook(text):
        (match := played(Meadow, 2)).annotate(text, step=0)
        return playtest_of(text, match).save(tmp_path / "a.playtest")

    reader = wb.Playtest.open(notebook("Draft"))
    reader.matches[0].annotate("A reader's", step=1)
    reader.save(tmp_path / "a.playtest")
    notebook("Second draft")
    final = wb.Playtest.open(notebook("Final"))
    assert (outline(final), words(final.matches[0])) == (["Final", "match"], [(0, "Final"), (1, "A reader's")])
