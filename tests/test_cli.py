import pytest

import workbench as wb
from workbench import assets
from workbench.cli import FIRST_NOTEBOOK, main, place_notebooks


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_simulate_prints_the_summary_of_the_game_as_set(capsys):
    assert main(["simulate", "pig", "--games", "50", "--set", "goal=20", "--bots", "greedy,random"]) == 0
    printed = capsys.readouterr().out
    run = wb.simulate(wb.load("pig", goal=20), games=50, bots=["greedy", "random"], seed=0)
    turns = next(line for line in printed.splitlines() if line.startswith("| turns"))
    assert 'wb.load("pig", goal=20)' in printed
    assert f"{run.games['turns'].mean():.3f}" in turns


def test_learn_saves_a_bot_that_simulate_plays(capsys):
    assert main(["learn", "pig", "--set", "goal=20", "--effort", "0.001", "--seed", "3", "--out", "my.bot"]) == 0
    assert "against itself" in capsys.readouterr().out
    assert wb.bot("my.bot") == wb.learn(wb.load("pig", goal=20), seed=3, effort=0.001)
    for bots, said in {"my.bot,greedy": "learned against greedy", "learned": "learned bots"}.items():
        assert main(["simulate", "pig", "--set", "goal=20", "--games", "10", "--bots", bots]) == 0
        assert said in capsys.readouterr().out


def test_simulate_suggests_learning_only_where_no_bot_is_named(capsys):
    main(["new", "fresh"])
    for named, is_suggested in [(["--bots", "greedy"], False), ([], True)]:
        assert main(["simulate", "fresh.py", "--games", "10", *named]) == 0
        assert ("learned" in capsys.readouterr().err) == is_suggested


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["simulate", "harmonius-dice"], "Did you mean 'harmonious-dice'"),
        (["simulate", "harmonious-dice", "--set", "flsh=4"], "Did you mean 'flush'"),
        (["simulate", "harmonious-dice", "--set", "flush=lots"], "flush cannot be 'lots'"),
        (["simulate", "harmonious-dice", "--set", "flush"], "flush=VALUE"),
        (["simulate", "pig", "--games", "0"], "games cannot be 0"),
        (["simulate", "pig", "--bots", "none.bot,greedy"], "Cannot read none.bot"),
        (["learn", "pig", "--effort", "0"], "effort cannot be 0"),
        (["learn", "pig", "--out", "pig.txt"], "ends in .bot"),
        (["learn", "pig", "--out", "nowhere/pig.bot"], "there is no folder nowhere"),
        (["check", "nowhere.py"], "Cannot read nowhere.py"),
        (["new", "???"], "no name for a game"),
        (["export", "nothing.playtest"], "nothing.playtest"),
    ],
)
def test_bad_input_is_one_clear_line(arguments, said, capsys):
    assert main(arguments) == 2
    assert said in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "title"), [("dragon-dice", "Dragon Dice"), ("7 seas", "Game7 Seas"), ("주사위", "주사위")]
)
def test_new_writes_a_game_that_loads(name, title):
    assert main(["new", name]) == 0
    assert wb.load(f"{name}.py").title == title


def test_the_starter_passes_its_check_and_is_never_overwritten(tmp_path, capsys):
    main(["new", "play"])
    assert main(["check", "play.py", "--games", "100"]) == 0
    (tmp_path / "play.py").write_text("mine")
    assert main(["new", "play.py"]) == 2
    assert (tmp_path / "play.py").read_text() == "mine"


def test_check_fails_on_a_fault(tmp_path, capsys):
    main(["new", "broken"])
    file = tmp_path / "broken.py"
    file.write_text(file.read_text().replace("zone(36)", "zone(3)"))
    assert main(["check", "broken.py", "--games", "20"]) == 1
    assert "the zone is full" in capsys.readouterr().out


def test_export_writes_a_report_beside_the_file(tmp_path):
    playtest = wb.Playtest("A first game")
    playtest.add(wb.load("pig").new(seed=1))
    playtest.save("first.playtest")
    assert main(["export", "first.playtest"]) == 0
    assert "A first game" in (tmp_path / "first.html").read_text(encoding="utf-8")


def test_notebooks_are_placed_but_never_over_edits(tmp_path):
    folder = place_notebooks(tmp_path / "new" / "folder")
    assert {file.name for file in folder.iterdir()} == {file.name for file in assets.NOTEBOOKS.glob("*.ipynb")}
    (folder / FIRST_NOTEBOOK).write_text("edited")
    place_notebooks(folder)
    assert (folder / FIRST_NOTEBOOK).read_text() == "edited"
    with pytest.raises(wb.WorkbenchError, match="Cannot put the notebooks"):
        place_notebooks(folder / FIRST_NOTEBOOK)
