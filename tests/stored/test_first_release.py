"""Files whose fingerprints depend on the Python that wrote them. Playing them again decides."""

from pathlib import Path

import pytest

import workbench as wb

FOLDER = Path(__file__).parent / "first-release"


@pytest.fixture
def orchard(tmp_path):
    def load(old="", new=""):
        (tmp_path / "orchard.py").write_text((FOLDER / "orchard.py").read_text().replace(old, new))
        return wb.load(tmp_path / "orchard.py")

    return load


def test_a_playtest_verifies_resumes_and_replays(orchard):
    playtest, game = wb.Playtest.open(FOLDER / "games.playtest"), orchard()
    assert playtest.verify(game).frame.select("result", "detail").rows() == [("same", "")] * 4
    assert playtest.matches[0].resume(game).diverged_at is None
    for run in playtest.runs:
        assert run.game and run.replay(3).history == run.events.filter(game=3)["action"].drop_nulls().to_list()


def test_an_edit_is_found_but_not_blamed_for_certain(orchard):
    playtest, game = wb.Playtest.open(FOLDER / "games.playtest"), orchard("BONUS = 3", "BONUS = 4")
    verdict = playtest.verify(game).frame.row(1, named=True)
    assert verdict["result"] == "differs" and "cannot tell whether the rules" in verdict["detail"]
    assert playtest.runs[0].game is None


def test_a_new_line_shares_the_notes_of_an_old_one(orchard, tmp_path):
    playtest = wb.Playtest.open(FOLDER / "games.playtest")
    match = playtest.matches[0].resume(orchard())
    playtest.add(match)
    assert len(playtest.matches) == 2
    match.apply(match.actions()[0])
    playtest.add(match)
    again = wb.Playtest.open(playtest.save(tmp_path / "again.playtest"))
    again.matches[2].annotate("Another", step=2)
    assert [note.text for note in again.matches[0].notes] == ["A note", "Another"]


def test_a_run_folder_opens_with_its_rules_and_with_no_others(orchard):
    run = wb.Run.open(FOLDER / "run", orchard())
    assert run.replay(3).history == run.events.filter(game=3)["action"].drop_nulls().to_list()
    for other in (orchard("BONUS = 3", "BONUS = 4"), orchard("param(1,", "param(2,"), wb.load("pig")):
        with pytest.raises(wb.WorkbenchError, match="does not replay as it was stored"):
            wb.Run.open(FOLDER / "run", other)


def test_new_files_survive_wording_and_defaults(orchard, tmp_path):
    game, playtest = orchard(), wb.Playtest("Now")
    run = wb.simulate(game, 3, "random", 0, out=tmp_path / "run")
    playtest.add(run.replay(0), run)
    for edit in (("sold for", "fetched"), ("param(1,", "param(2,")):
        assert playtest.verify(orchard(*edit)).frame.select("result", "detail").rows() == [("same", "")] * 2
        assert wb.Run.open(tmp_path / "run", orchard(*edit)).replay(2).scores == run.replay(2).scores
    assert "have been edited" in playtest.verify(orchard("BONUS = 3", "BONUS = 4")).frame["detail"][0]
