"""Intervals cover known truths at their stated rate."""

import numpy as np
import pytest
from scipy import stats

from workbench.estimates.intervals import Sample, student_t


def share_of(values):
    return Sample(len(values), np.mean(values), np.var(values, ddof=1) if len(values) > 1 else 0, (0, 1), (0, 1))


def amount_of(values):
    return Sample(len(values), np.mean(values), np.var(values, ddof=1), (min(values), max(values)))


def covers(sample, truth):
    bounds = sample.interval()
    return bounds is None or bounds[0] <= truth <= bounds[1]


@pytest.mark.parametrize("games", [1, 2, 5, 20, 100, 400])
def test_a_win_rate_is_covered_whatever_it_is(games):
    intervals = np.array([share_of([1] * k + [0] * (games - k)).interval() for k in range(games + 1)])
    for truth in (0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 0.9, 0.999):
        chances = stats.binom.pmf(range(games + 1), games, truth)
        coverage = chances[(intervals[:, 0] <= truth) & (truth <= intervals[:, 1])].sum()
        assert coverage >= 0.935
        if games * truth * (1 - truth) > 15:
            assert coverage <= 0.97


def test_none_of_twenty_is_not_a_sure_zero():
    low, high = share_of([0] * 20).interval()
    assert (low, high) == (0, pytest.approx(0.19, abs=0.005))  # Agresti-Coull, by hand
    assert share_of([1] * 20).interval() == (pytest.approx(0.81, abs=0.005), 1)


@pytest.mark.parametrize(
    ("draw", "truth", "games", "at_most"),
    [
        (lambda rng, n: rng.normal(3, 2, n), 3, 3, 0.97),
        (lambda rng, n: rng.normal(3, 2, n), 3, 1000, 0.97),
        (lambda rng, n: rng.geometric(0.05, n), 20, 30, 0.995),
        (lambda rng, n: 50 * rng.binomial(1, 0.02, n), 1, 300, 0.995),
        (lambda rng, n: rng.lognormal(0, 1, n), np.exp(0.5), 100, 0.995),
    ],
    ids=["three games", "bell", "game length", "rare jackpot", "long tail"],
)
def test_an_average_is_covered_however_lopsided(draw, truth, games, at_most):
    rng = np.random.default_rng(0)
    coverage = np.mean([covers(amount_of(draw(rng, games)), truth) for _ in range(2000)])
    assert 0.935 <= coverage <= at_most


def test_a_few_equal_values_prove_no_constant():
    assert amount_of([7, 7, 7]).interval() is None
    assert amount_of([7] * 50).interval() == (7, 7)


@pytest.mark.parametrize("alpha", [0.05, 0.001, 0.00001])
def test_student_t_agrees_with_scipy(alpha):
    for freedom in [*range(1, 80), 1000, 10**6]:
        assert student_t(freedom, alpha) == pytest.approx(stats.t.isf(alpha / 2, freedom), rel=1e-3)


def test_more_questions_need_more_evidence():
    sample = share_of([1] * 540 + [0] * 460)  # 2.5 standard errors above a half
    assert sample.surely_outside(0.5, 0.5)
    assert not sample.surely_outside(0.5, 0.5, among=20)
