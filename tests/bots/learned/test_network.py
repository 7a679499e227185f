"""The network and its gradients, against a plain version in double precision."""

import math

import numpy as np
import pytest

from workbench.bots.learned import action_values, gradients, network
from workbench.bots.learned.features import ONE, ROW
from workbench.bots.learned.network import BLOCKS, FIRST_FEATURE, LEAK, MEANS, OUTPUTS, TOP, WIDE, Network
from workbench.engine.kernels import numbers, words
from workbench.engine.vectors import zero_rows

ROWS, SEAT = FIRST_FEATURE + 8, 1
STATE = {FIRST_FEATURE: 64, FIRST_FEATURE + 2: -32, FIRST_FEATURE + 4: 100}
OPTION = {FIRST_FEATURE + 6: 64, FIRST_FEATURE + 7: -16}
ITEMS = words([word for each in (STATE, OPTION) for word in (len(each), *(v * (ROW + 1) + r for r, v in each.items()))])


def plain_top(weights):
    first = sum(value * weights[row : row + BLOCKS].ravel() for row, value in STATE.items())
    first = first - weights[MEANS : MEANS + BLOCKS].ravel()
    first = np.maximum(first / math.sqrt(np.mean(first**2) + 0.01 * ONE**2), 0)
    top = first @ (weights[:WIDE] + weights[WIDE * (1 + SEAT) :][:WIDE]) - weights[MEANS + TOP]
    return np.concatenate([[1, 0], np.where(top > 0, top, LEAK * top)[2:]])


def plain_preference(weights):
    return sum(value / ONE * weights[row] @ plain_top(weights) for row, value in OPTION.items())


def plain_odds(weights):
    gain = sum(value / ONE * weights[row, 1] for row, value in OPTION.items())
    return weights[OUTPUTS] @ plain_top(weights) + weights[OUTPUTS, 1] * gain


@pytest.fixture
def net():
    weights = zero_rows(ROWS)
    weights[:] = np.random.default_rng(0).normal(0, 0.2, weights.shape)
    spaces = {"active": words(WIDE), "products": numbers(ROWS), "stamps": words(ROWS)}
    return Network(weights=weights, activations=zero_rows(TOP + 1), **spaces)


def test_a_preference(net):
    option = network.forward(net, ITEMS, 0, SEAT)
    assert network.preference(net, ITEMS, option) == pytest.approx(plain_preference(net.weights.astype(float)), 1e-4)


def test_gradients_agree_with_small_steps(net):
    weights, optimiser = net.weights.astype(float), gradients.new_optimiser(numbers(ROWS))
    gradients.add_group_slope(optimiser, ITEMS, network.forward(net, ITEMS, 0, SEAT), 1.0)
    gradients.backward(optimiser, net, ITEMS, 0, SEAT)
    unit = net.active[0]
    for row in (unit, WIDE * (1 + SEAT) + unit, *range(FIRST_FEATURE, ROWS)):
        for column in (0, 5, 40):
            step = np.zeros_like(weights)
            step[row, column] = 1e-6
            slope = (plain_preference(weights + step) - plain_preference(weights - step)) / 2e-6
            assert optimiser.gradients[row, column] == pytest.approx(slope, rel=1e-3, abs=1e-5)


def test_an_output_allows_for_an_action_value(net):
    weights, optimiser = net.weights.astype(float), gradients.new_optimiser(numbers(ROWS))
    option = network.forward(net, ITEMS, 0, SEAT)
    net.action_value = action_values.action_value(net, ITEMS, option)
    assert network.log_odds(net, 0) == pytest.approx(plain_odds(weights), 1e-4)
    gradients.add_slope(optimiser, OUTPUTS, 1.0)
    action_values.add_action_value_slopes(optimiser, net, ITEMS, option, 1)
    for row in (OUTPUTS, *OPTION):
        step = np.zeros_like(weights)
        step[row, 1] = 1e-6
        slope = (plain_odds(weights + step) - plain_odds(weights - step)) / 2e-6
        assert optimiser.action_slopes[row] == pytest.approx(slope, rel=1e-3)


@pytest.mark.parametrize("value", [0, 0.1, 1, 5, 15])
def test_decay(value):
    assert network.decay(value) == pytest.approx(math.exp(-value), rel=1e-3)
