"""What the study of Harmonious Dice concludes still follows from the rules and the bots.

Here and in the other studies' tests, a margin allows for about three standard errors at the size that is played.
"""

import pytest

from tests.studies.study import Conclusions, figure, headlines_of, run_study

concludes = Conclusions()
POINTS = "two pair 2, three of a kind 2, straight 2, flush 2, full house 3, four of a kind 9, straight flush 13"


@pytest.fixture(scope="module")
def study():
    return run_study("harmonious-dice", 0.08, change_answer=0.4)


def test_every_conclusion_is_tested():
    assert headlines_of("harmonious-dice") == list(concludes)


@concludes("The full house is paid best for how hard it is, and three of a kind worst.")
def test_prices(study):
    assert (study.best_paid["subject"][0], study.worst_paid["subject"][0]) == ("full house", "three of a kind")


@concludes("The start player wins 50% (48% to 52%) of four-player games,")
def test_seats(study):
    assert study.first[4]["estimate"].item() == pytest.approx(0.5, abs=0.1)
    assert all(wins["low"].item() > 1 / players for players, wins in study.first.items())


@concludes("Changing a die matters little.")
def test_changing_a_die(study):
    assert abs(study.wins_lost["estimate"].item()) < 8 and study.changes["estimate"].item() < 0.15


@concludes("The home penalty decides 3% (2% to 4%) of games:")
def test_the_home_penalty(study):
    assert 0 < figure(study.with_it, "other winner") < 0.07
    assert 3 < figure(study.with_it, "idle dice") < figure(study.without_it, "idle dice")


@concludes("Skill counts, and there is much to see.")
def test_skill(study):
    assert study.wins["random"]["high"].item() < 0.25 and study.wins["careless"]["estimate"].item() < 0.21
    assert figure(study.seen, "options") == pytest.approx(21, abs=1)


@concludes("The start player's edge survives 6 of the 6 other readings of your rules.")
def test_rulings(study):
    assert study.starts["estimate"].min() > 0.25


@concludes(f"Try these points: {POINTS}; and a head start in cards.")
def test_the_proposal(study):
    shipped = [int(part.split()[-1]) for part in POINTS.split(", ")]
    assert study.prices["fair_points"].to_list() == pytest.approx(shipped, rel=0.3, abs=0.7)
    for found in study.checked.values():
        before, after = (found.filter(metric="win", series=name)["estimate"] for name in ("as designed", "changed"))
        assert after.max() - after.min() < before.max() - before.min()
