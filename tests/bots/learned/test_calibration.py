import dataclasses

import numpy as np
import pytest

import workbench as wb
from workbench.bots.learned.calibration import fitted_curve


def forecasts(truths):
    """For one seat: 20,000 at each chance said, of which the true share came off."""
    said = np.repeat(list(truths), 20_000)
    won = np.concatenate([np.arange(20_000) < 20_000 * truth for truth in truths.values()])
    return said[:, None], won[:, None].astype(float)


def test_the_curve_goes_through_what_came_true():
    curve = fitted_curve(*forecasts({0.2: 0.2, 0.4: 0.3, 0.6: 0.45, 0.8: 0.85}), add_up=False)
    assert curve == pytest.approx([0, 0.2, 0.3, 0.45, 0.85, 1], abs=0.005)


def test_a_finer_curve_keeps_to_its_prior_where_nothing_was_forecast():
    prior = [0, 0.1, 0.2, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.8, 1]
    curve = fitted_curve(*forecasts({0.9: 0.7}), add_up=False, prior=prior)
    assert curve == pytest.approx([*prior[:9], 0.7, 1], abs=0.005)


def test_the_curve_never_falls():
    curve = fitted_curve(*forecasts({0.2: 0.5, 0.4: 0.1}), add_up=False)
    assert list(curve) == sorted(curve)


def test_a_few_forecasts_hardly_bend_it():
    curve = fitted_curve(np.full((3, 1), 0.6), np.zeros((3, 1)), add_up=False)
    assert curve[3] == pytest.approx(0.6, abs=0.02)


def test_win_chances_follow_the_curve_and_a_saved_bot_keeps_it(tmp_path):
    game = wb.load("connect-four")
    bot = wb.learn(game)

    def chance(curve):
        bent = dataclasses.replace(bot, model=dataclasses.replace(bot.model, curve=curve))
        return wb.bot(bent.save(tmp_path / "bent.bot")).win_chances(game.new(0), 0)

    straight = np.array(chance((0, 0.2, 0.4, 0.6, 0.8, 1)))
    curve = (0, 0.05, 0.1, 0.3, 0.7, 0.9, 0.95, 1)
    bent = np.interp(straight, np.linspace(0, 1, 8), curve)
    assert chance(curve) == pytest.approx(bent / bent.sum())
