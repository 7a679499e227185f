"""Files that were written once, and must go on opening and playing as they did. They are never written again."""

from pathlib import Path

import pytest

import workbench as wb
from tests.bots.learned.small_games import Camp, Convoy, Escort, Marshes, Moths, Paces
from tests.sample_games import Market, Meadow
from workbench.players import model_cache

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def _no_kept_bots(tmp_path, monkeypatch):
    monkeypatch.setattr(model_cache, "_folder", lambda: tmp_path)


def games_of(bot, rules):
    game = wb.load(rules)
    bots = [bot.replace(simulations=10), *[bot] * (game.seats - 1)]
    run = wb.simulate(game, 3, bots, seed=0, max_decisions=60)
    chances = bot.win_chances(game.new(0), 0)
    return "\n".join([*run.events["action"].drop_nulls(), *map(float.hex, chances), ""])


@pytest.mark.parametrize("rules", [Market, Meadow, Camp, Convoy, Escort, Marshes, Moths, Paces])
def test_a_saved_bot_plays_the_games_that_it_did(rules):
    """If this fails, a feature or the arithmetic has changed, and with it every bot that anyone has saved."""
    stem = HERE / f"{rules.__name__.lower()}-format-1"
    assert games_of(wb.bot(stem.with_suffix(".bot")), rules) == stem.with_suffix(".txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("version", [1, 2])
def test_a_run_folder_replays(version):
    run = wb.Run.open(HERE / f"run-format-{version}")
    assert run.replay(3).history == run.events.filter(game=3)["action"].drop_nulls().to_list()


def test_a_playtest_with_a_learned_bot_verifies():
    assert wb.Playtest.open(HERE / "format-2.playtest").verify().frame["result"].to_list() == ["same", "same"]
