"""`workbench new NAME --from GAME` gives the designer a copy of their own."""

import os
import sys
from pathlib import Path

import pytest

import workbench as wb
from workbench import messages
from workbench.cli import main
from workbench.play.loading import game_ids


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edit(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.parametrize("model", game_ids())
def test_a_copy_plays_as_its_model_does_and_takes_nothing_from_it(model, tmp_path):
    assert main(["new", "night-market", "--from", model]) == 0
    copy = wb.load("night-market.py")
    mine, theirs = copy.new(seed=1), wb.load(model).new(seed=1)
    for _ in range(3):
        if not theirs.over:
            mine.apply(action := theirs.actions()[-1])
            theirs.apply(action)
    assert copy.title == "Night Market"
    assert mine.position() == theirs.position()
    assert mine.scene().spots == theirs.scene().spots
    assert Path(sys.modules["night_market_files.rules"].__file__).is_relative_to(tmp_path)
    for file in tmp_path.rglob("*.py"):
        assert not any(name in file.read_text(encoding="utf-8") for name in ("workbench.games", "workbench.assets"))


def test_edits_to_a_copys_rules_sheet_and_translations_count():
    os.mkdir("games")
    main(["new", "games/7 시장", "--from", "deck-builder"])
    assert wb.load("games/7 시장.py").params["hand_size"] == 5
    edit("games/game_7_시장_files/cards.py", "param(5, 1, 10", "param(6, 1, 10")
    edit("games/game_7_시장_files/data/deck-builder/cards.csv", "Penny", "Won")
    edit("games/game_7_시장_files/rules.py", "(Rules):", '(Rules):\n    translations = {"ko": "ko.po"}')
    Path("games/game_7_시장_files/ko.po").write_text('msgid "Won"\nmsgstr "원"\n', encoding="utf-8")
    game = wb.load("games/7 시장.py")
    assert (game.params["hand_size"], game.params["cards"]["name"][0]) == (6, "Won")
    with messages.speaking("ko"):
        assert game.words("Won") == "원"
    assert wb.load("deck-builder").params["cards"]["name"][0] == "Penny"


def test_every_file_of_the_model_is_copied():
    main(["new", "mine", "--from", "harmonious-dice"])
    shipped = Path(wb.__file__).parent / "games" / "harmonious_dice"
    assert set(os.listdir("mine_files")) == set(os.listdir(shipped)) - {"__pycache__"}


def test_a_refusal_or_a_failure_leaves_nothing_behind(monkeypatch, capsys):
    os.mkdir("taken_files")
    for arguments, said in [
        (["mine", "--from", "pgi"], "Did you mean 'pig'"),
        (["taken", "--from", "pig"], "taken_files exists already"),
        (["nowhere/mine", "--from", "pig"], "Cannot make the folder"),
    ]:
        assert main(["new", *arguments]) == 2
        assert said in capsys.readouterr().err

    def fill_up(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_up)
    assert main(["new", "mine", "--from", "pig"]) == 2
    assert os.listdir() == ["taken_files"]
