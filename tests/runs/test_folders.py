import errno
import json
import os
import shutil
from pathlib import Path

import polars as pl
import psutil
import pytest

import workbench as wb
from tests.bots.test_honesty import assert_same_run
from tests.sheet_game import Market
from workbench.runs import folders

RACE = """
from workbench.rules import Action, Array, Record, Rules, param, per_seat, sheet

class Go(Action):
    pass

class Card(Record):
    name: str
    points: float

class Race(Rules):
    seats = 1

    class Params:
        bonus: int = param(1, 0, 100)
        cards: tuple[Card, ...] = sheet("cards.csv")

    scores: Array[int] = per_seat()

    async def turn(self):
        await self.choose(0, Go())
        self.scores[0] = self.params.bonus + int(10 * self.params.cards[0].points)
        self.end(0)
"""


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


def test_an_edited_default_or_sheet_does_not_change_the_replay(tmp_path):
    rules, cards = tmp_path / "race.py", tmp_path / "cards.csv"
    rules.write_text(RACE)
    cards.write_text("name,points\nElf,0.30000000000000004\n")
    wb.simulate(wb.load(rules), 2, "random", 0, compiled=False, out=tmp_path / "run")
    cards.write_text("name,points\nOrc,50\nImp,9\n")
    rules.write_text(RACE.replace("param(1,", "param(70,"))
    opened = wb.Run.open(tmp_path / "run", wb.load(rules))
    assert opened.game.params["cards"].rows() == [("Elf", 0.1 + 0.2)]
    assert opened.replay(1).scores == [4]
    rules.write_text(RACE.replace("param(1, 0,", "param(70, 60,"))
    with pytest.raises(wb.WorkbenchError, match=r"cannot be replayed\. bonus cannot be 1"):
        wb.Run.open(tmp_path / "run", wb.load(rules))


@pytest.mark.parametrize("failing", ["run.json", "players", "games"])
def test_a_failed_first_write_leaves_the_folder_free(game, tmp_path, monkeypatch, failing):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk:
        if failing == "run.json":
            disk.setattr(json, "dump", full)
        else:
            disk.setattr(os, "replace", lambda old, new: full() if new.parent.name == failing else os.rename(old, new))
        with pytest.raises(wb.WorkbenchError, match="No space left"):
            wb.simulate(game, 5, "random", 0, out=tmp_path)
    assert list(tmp_path.iterdir()) == []
    assert len(wb.simulate(game, 5, "random", 0, out=tmp_path)) == 5


def test_the_folder_of_a_killed_run_is_free_and_that_of_a_live_one_is_not(game, tmp_path, monkeypatch):
    def starts_another(view, actions, rng):
        if not copy.exists():
            with pytest.raises(wb.WorkbenchError, match="in use"):
                wb.simulate(game, 1, "random", 0, out=live)
            shutil.copytree(live, copy)
        return actions[0]

    live, copy = tmp_path / "live", tmp_path / "copy"
    wb.simulate(game, 1, starts_another, 0, max_decisions=3, out=live)
    monkeypatch.setattr(psutil, "pid_exists", lambda pid: False)
    assert len(wb.simulate(game, 4, "random", 0, out=copy)) == 4
    assert list(tmp_path.rglob("*.tmp")) == []


@pytest.fixture
def stored(tmp_path):
    """Game 0 in one part, and games 1 to 4 in another."""
    return shutil.copytree(Path(__file__).parents[1] / "stored" / "run-format-1", tmp_path / "run")


@pytest.mark.parametrize("table", ["games", "players", "events"])
@pytest.mark.parametrize("size", [None, 0, 100])
def test_a_cut_or_missing_part_is_named_and_the_rest_can_be_read(stored, table, size):
    part = min((stored / table).iterdir())
    part.unlink() if size is None else part.write_bytes(part.read_bytes()[:size])
    if (table, size) != ("games", None):
        with pytest.raises(wb.WorkbenchError, match=f"{table}.{part.name} is .* delete games/{part.name}"):
            wb.Run.open(stored)
        (stored / "games" / part.name).unlink()
    with pytest.warns(UserWarning, match="games 0 to 0. They are left out"):
        assert set(wb.Run.open(stored).players["game"]) == {1, 2, 3, 4}


def test_what_other_programs_leave_in_a_folder_is_passed_over(stored):
    part = max((stored / "games").iterdir())
    part.with_name(f"._{part.name}").write_bytes(b"Mac OS X")
    shutil.copy(part, part.with_stem(f"{part.stem} (1)"))
    (stored / "run.json").write_text((stored / "run.json").read_text(), encoding="utf-8-sig")
    assert wb.Run.open(stored).games["game"].to_list() == [0, 1, 2, 3, 4]
    shutil.copy(part, part.with_stem("00000000003-00000000006"))
    with pytest.raises(wb.WorkbenchError, match="holds game 3 twice"):
        wb.Run.open(stored)
