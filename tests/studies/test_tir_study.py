"""What the study of Tír na nÓg concludes still follows from the rules and the bots."""

import pytest

import workbench as wb
from tests.studies.study import Conclusions, figure, headlines_of, run_study

concludes = Conclusions()


@pytest.fixture(scope="module")
def study():
    return run_study("tir-na-nog", 0.03, overall=0.25, steps_answer=0.1)


def test_every_conclusion_is_tested():
    assert headlines_of("tir-na-nog") == list(concludes)


@concludes("A turn has 25.9 (25.8 to 25.9) priority windows, and 3.09 (3.05 to 3.14) hold a choice")
def test_windows(study):
    assert [figure(study.windows, name) for name in ("windows", "choices")] == pytest.approx([25.9, 3.09], abs=0.2)


@concludes("Dropping `combat_start`, `combat_end`, `main_2`, `end` made no clear difference")
def test_steps(study):
    assert {"combat_start", "combat_end", "main_2", "end"} <= set(study.quiet)
    assert "attacks" in study.matter
    for step in ("combat_start", "combat_end", "main_2", "end"):
        assert abs(figure(study.trials[step], "turns")) < 2


@concludes("Going first is an edge between greedy bots:")
def test_seats(study):
    assert figure(study.overall, "win", "seat 0", "low") > 0.5


@concludes("Fomorians wins too often")
def test_decks(study):
    assert study.best == "Fomorians" and study.decks["low"][0] > 0.5


@concludes("The best cards to start with are Hazel Well, Hunting Camp, Black Cauldron")
def test_cards(study):
    assert study.best_dealt[0] in ("Hazel Well", "Hunting Camp")
    assert all(figure(study.lifts, study.DEALT, card) > 0 for card in ("Hazel Well", "Hunting Camp", "Black Cauldron"))
    assert figure(study.lifts, study.PLAYED, "Baleful King", "low") > figure(study.lifts, study.DEALT, "Baleful King")


@concludes("Try `skip_steps=('combat_start', 'combat_end')` and `second_player_bonus=1`.")
def test_the_proposal(study):
    proposal = study.game.replace(skip_steps=("combat_start", "combat_end"), second_player_bonus=1)
    found = wb.simulate(proposal, 800, "greedy", 4, events=False, progress=False).summary()
    assert figure(found, "win", "seat 0") == pytest.approx(0.5, abs=0.06)
