import polars as pl
import pytest

import workbench as wb
from tests.bots.test_honesty import assert_same_run
from tests.sheet_game import Market
from workbench.runs import folders


@pytest.fixture
def game():
    return wb.load("pig", goal=20)


def test_a_folder_holds_the_same_run(game, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "_ROWS", 1)
    folder, kept = tmp_path / "runs [1]" / "돼지", wb.simulate(game, 500, "random", 0)
    written = wb.simulate(game, 500, "random", 0, out=folder)
    assert len(list((folder / "events").iterdir())) > 1
    for run in (written, wb.Run.open(folder)):
        assert_same_run(run, kept)
        assert run.summary().equals(kept.summary())
        assert run.replay(9).history == kept.replay(9).history


def test_finished_games_survive_an_interruption(game, tmp_path):
    def tiring(view, actions, rng):
        if next(calls) == 600:
            raise KeyboardInterrupt
        return rng.choice(actions)

    calls = iter(range(10**6))
    with pytest.raises(KeyboardInterrupt):
        wb.simulate(game, 10**6, tiring, 0, out=tmp_path)
    left = wb.Run.open(tmp_path)
    again = wb.simulate(game, len(left), tiring, 0)
    assert_same_run(left, again)
    assert left.replay(len(left) - 1).history == again.replay(len(left) - 1).history


def test_a_batch_cut_off_between_its_files_is_left_out(game, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "_ROWS", 1)
    wb.simulate(game, 50, "random", 0, out=tmp_path)
    max((tmp_path / "games").iterdir()).unlink()
    left = wb.Run.open(tmp_path)
    assert left.scan("players").select(pl.len()).collect().item() == 2 * len(left) < 100


def test_a_folder_in_use_is_never_overwritten(game, tmp_path):
    wb.simulate(game, 5, "random", 0, out=tmp_path / "run")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    for taken in (tmp_path, tmp_path / "run", tmp_path / "run" / "run.json"):
        with pytest.raises(wb.WorkbenchError, match="in use"):
            wb.simulate(game, 5, "random", 1, out=taken)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_opening_the_wrong_thing(game, tmp_path):
    with pytest.raises(wb.WorkbenchError, match="not a folder that simulate"):
        wb.Run.open(tmp_path)
    wb.simulate(game, 5, "random", 0, out=tmp_path)
    with pytest.raises(wb.WorkbenchError, match="other rules than these"):
        wb.Run.open(tmp_path, wb.load("tic-tac-toe"))


def test_a_game_of_ones_own_gets_its_parameters_from_the_folder(tmp_path):
    played = wb.load(Market, rounds=5, wares=wb.load(Market).params["wares"].with_columns(cost=2))
    run = wb.simulate(played, 5, "random", 0, out=tmp_path, compiled=False)
    with pytest.raises(wb.WorkbenchError, match=r"Run.open\(folder, game\)"):
        wb.Run.open(tmp_path).replay(3)
    opened = wb.Run.open(tmp_path, wb.load(Market, rounds=2))
    assert (opened.game.params["rounds"], set(opened.game.params["wares"]["cost"])) == (5, {2})
    assert opened.replay(3).history == run.replay(3).history
