"""What the study of Sorcerer's Stones concludes still follows from the rules and the bots."""

import pytest

from tests.studies.study import Conclusions, figure, headlines_of, run_study

concludes = Conclusions()


@pytest.fixture(scope="module")
def study():
    larger = {"METRICS": 0.5, "cash_answer": 0.4, "cards_answer": 0.1, "seat_answer": 0.2, "rounds_answer": 0.1}
    return run_study("sorcerers-stones", 0.04, **larger)


def test_every_conclusion_is_tested():
    assert headlines_of("sorcerers-stones") == list(concludes)


@concludes("It works, but nothing hurries it.")
def test_it_works(study):
    assert study.unfinished == 0 and figure(study.among_random, "win", "greedy") > 0.85
    assert figure(study.greedy, "halfway leader wins") < 0.5
    assert figure(study.search, "turns") > 1.5 * figure(study.greedy, "turns")


@concludes("The set bonus barely matters, and scores shrink as the game goes on.")
def test_scoring(study):
    assert figure(study.greedy, "point_share", "set_bonus") < 0.04
    for bots in (study.greedy, study.search):
        assert figure(bots, "income", study.LAST) < 0.75 * figure(bots, "income", "scoring 1")


@concludes("Keeping a set earns more points, yet cashing it early can win more games.")
def test_cashing(study):
    assert figure(study.cashing, "score", "scoring 1", "high") < 0 < figure(study.cashing, "win", "scoring 1")


@concludes("Raids decide the game.")
def test_tiles(study):
    raids, *others = study.tiles["estimate"]
    assert raids < -0.15 and min(others) > raids / 2


@concludes("Reach is worth more than acting first.")
def test_cards(study):
    longest, *_, soonest = study.cards["estimate"]
    assert longest < min(0, soonest)


@concludes("A fixed start player is unfair, and to whom depends on the play.")
def test_seats(study):
    def edge(series):
        return figure(study.seats, "win", "seat 0", series=series) - figure(study.seats, "win", "seat 4", series=series)

    assert edge("fixed") > 0.03 > abs(edge("rotate")) and edge("fixed, searching bots") < 0


@concludes("More scorings add time and little else: choose four.")
def test_scorings(study):
    four, ten = (study.lengths.filter(rounds=number) for number in ("4", "10"))
    assert figure(ten, "turns") > 2 * figure(four, "turns")
    assert figure(ten, "win", "greedy") == pytest.approx(figure(four, "win", "greedy"), abs=0.09)


@concludes("Try this:")
def test_the_proposal(study):
    found = study.fresh["proposed", "greedy"]
    assert figure(found, "income", "scoring 4") > 5 and figure(found, "point_share", "set_bonus") > 0.12
    assert figure(found, "win", "seat 4") == pytest.approx(0.2, abs=0.06)
