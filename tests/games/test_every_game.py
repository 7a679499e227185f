"""What every shipped game must do."""

import random

import pytest

import workbench as wb
from tests.games.playthrough import FOLDER, playthrough
from workbench.checking import many_games
from workbench.play.loading import game_ids


@pytest.mark.parametrize("game", game_ids())
def test_it_passes_the_check(game, monkeypatch):
    monkeypatch.setattr(many_games, "COMPARED_DECISIONS", 100)  # or one whole game
    report = wb.check(game, games=40)
    assert report.ok, report
    assert "at both speeds" in repr(report)


@pytest.mark.parametrize("game", game_ids())
def test_its_playthrough_is_as_recorded(game):
    recorded = (FOLDER / f"{game}.txt").read_text(encoding="utf-8")
    assert playthrough(game).splitlines() == recorded.splitlines(), "If meant: python -m tests.games.playthrough"


@pytest.mark.parametrize("game", ["spades", "beacons", "missions", "island-traders", "lakeland"])
def test_each_action_of_a_model_has_clicks_of_its_own(game):
    match, rng = wb.load(game).new(seed=1), random.Random(0)
    while not match.over and match.step < 24:
        ties = match.scene(match.player).ties
        assert {action for action, _ in ties} == set(match.actions())
        assert len({spots for _, spots in ties}) == len(ties)
        match.apply(rng.choice(match.actions()))
    assert match.scene(None).stack()
