"""What the study of Harmonious Dice concludes still follows from the rules.

Here and in the other studies' tests, a margin allows for about three standard errors at the size that is played.
"""

import pytest

from tests.studies.study import Conclusions, figure, headlines_of, run_study

concludes = Conclusions()
POINTS = "two pair 2, three of a kind 2, straight 2, flush 2, full house 3, four of a kind 9, straight flush 13"


@pytest.fixture(scope="module")
def study():
    return run_study("harmonious-dice", 0.1, fair=0.2, evened=0.2, rivals=0.2, RULINGS=0.02)


def test_every_conclusion_is_tested():
    assert headlines_of("harmonious-dice") == list(concludes)


@concludes("The straight and the full house are paid best for how hard they are.")
def test_prices(study):
    assert study.best_two == ["straight", "full house"] and study.best_paid["subject"][0] == "full house"


@concludes(f"Try these points: {POINTS}.")
def test_the_better_table(study):
    shipped = [int(part.split()[-1]) for part in POINTS.split(", ")]
    assert study.prices["fair_points"].to_list() == pytest.approx(shipped, rel=0.5, abs=1)
    assert study.prices["fair_points"][-1] > study.game.params["straight_flush"]
    assert study.largest["fair points"]["estimate"].item() < study.largest["your points"]["low"].item()


@concludes("The start player is well ahead,")
def test_seats(study):
    assert all(wins["low"].item() > 0.25 for wins in study.first.values())


@concludes("A head start in cards for the others takes away the start player's lead.")
def test_the_head_start(study):
    before, after = study.seats.filter(series="learned")["estimate"], study.evened["estimate"]
    assert after.max() - after.min() < (before.max() - before.min()) / 2
    assert figure(study.evened, "win", "seat 0") == pytest.approx(0.25, abs=0.08)


@concludes("Skill counts, and there is much to see.")
def test_skill(study):
    assert study.wins["random"]["high"].item() < 0.25 and study.wins["careless"]["estimate"].item() < 0.21
    assert figure(study.seen, "options") == pytest.approx(21, abs=1)
