"""What the study of Tír na nÓg concludes still follows from the rules."""

import pytest

from tests.studies.study import Conclusions, figure, headlines_of, run_study

concludes = Conclusions()


@pytest.fixture(scope="module")
def study():
    return run_study("tir-na-nog", 0.03, overall=0.3, steps_answer=0.08, appraisal=0.1, proposal=0.15)


def test_every_conclusion_is_tested():
    assert headlines_of("tir-na-nog") == list(concludes)


@concludes("Most priority windows are empty.")
def test_windows(study):
    assert figure(study.windows, "windows") == pytest.approx(25.7, abs=0.6) and figure(study.windows, "choices") < 5


@concludes("Some steps can go.")
def test_steps(study):
    assert {"combat_start", "combat_end", "main_2", "end"} <= set(study.quiet) and "attacks" in study.matter


@concludes("Some cards give more than their cost:")
def test_cards(study):
    assert {"Hazel Well", "Hunting Camp"} & set(study.cheap)


@concludes("The decks are uneven.")
def test_decks(study):
    assert study.decks["low"][0] > 0.5 and figure(study.overall, "win", "seat 0", "low") > 0.5


@concludes("Try it without `combat_start` and `combat_end`, and with a resource for the second player.")
def test_the_proposal(study):
    assert figure(study.after, "windows") < figure(study.before, "windows") - 3
    assert figure(study.after, "win", "seat 0") == pytest.approx(0.5, abs=0.09)
