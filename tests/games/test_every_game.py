"""What every shipped game must do."""

import pytest

import workbench as wb
from tests.games.playthrough import FOLDER, playthrough
from workbench.play.loading import game_ids


@pytest.mark.parametrize("game", game_ids())
def test_it_passes_the_check(game):
    report = wb.check(game, games=40)
    assert report.ok, report
    assert "at both speeds" in repr(report)


@pytest.mark.parametrize("game", game_ids())
def test_its_playthrough_is_as_recorded(game):
    recorded = (FOLDER / f"{game}.txt").read_text(encoding="utf-8")
    assert playthrough(game).splitlines() == recorded.splitlines(), "If meant: python -m tests.games.playthrough"
