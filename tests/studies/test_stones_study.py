"""What the study of Sorcerer's Stones concludes still follows from the rules."""

import pytest

import workbench as wb
from tests.studies.study import Conclusions, figure, headlines_of, run_study

concludes = Conclusions()


@pytest.fixture(scope="module")
def study():
    return run_study("sorcerers-stones", 0.3, METRICS=1, rulings=0.01)


def test_every_conclusion_is_tested():
    assert headlines_of("sorcerers-stones") == list(concludes)


@concludes("Good players make it longer than keen ones do.")
def test_length(study):
    learned = wb.simulate(study.game, 100, wb.learn(study.game, effort=0.03, progress=False), 0, progress=False)
    assert study.unfinished == 0 and learned.games["turns"].mean() > 1.3 * figure(study.figures["greedy"], "turns")


@concludes("The set bonus is rare, and scores shrink.")
def test_scoring(study):
    assert figure(study.good, "point_share", "set_bonus") < 0.05
    assert figure(study.good, "income", study.LAST, "high") < figure(study.good, "income", "scoring 1", "low")


@concludes("More scorings add time and little else.")
def test_scorings(study):
    four, eight = (study.lengths.filter(rounds=number) for number in "48")
    assert figure(eight, "turns") > 1.6 * figure(four, "turns")
    assert figure(eight, "win", "careful") == pytest.approx(figure(four, "win", "careful"), abs=0.09)


@concludes("Which seat is best hangs on the players' habits.")
def test_seats(study):
    assert figure(study.good, "win", "seat 4", "high") < 0.2
    careless = wb.simulate(study.game, 20_000, "random", 0, events=False, progress=False).summary()
    assert figure(study.good, "win", "seat 4", "high") < figure(careless, "win", "seat 4", "low")


@concludes("Pass the start on, refill the markers, play four scorings, and pay 15 for a set.")
def test_the_proposal(study):
    found = study.fresh["proposed"]
    assert figure(found, "income", "scoring 4") > 5 and figure(found, "point_share", "set_bonus") > 0.12
    assert figure(found, "win", "seat 4") == pytest.approx(0.2, abs=0.05)
