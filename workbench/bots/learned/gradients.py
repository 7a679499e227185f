"""Back-propagation through the network, and the step down the gradient. Only rows that were used are touched."""

from __future__ import annotations

import math

from workbench.bots.learned.features import ONE, ROW, ROW_BITS
from workbench.bots.learned.network import ACTION_WEIGHT, BLOCKS, LEAK, MEANS, TOP, WIDE, Network
from workbench.engine.kernels import Numbers, Words, numbers, words
from workbench.engine.structs import Struct
from workbench.engine.vectors import (
    WIDTH,
    Rows,
    Vector,
    element,
    load,
    set_element,
    splat,
    store,
    total,
    where_positive,
    zero_rows,
)

_CENTRING = 0.004  # how much of a running mean each sample makes up
_SCALING = 0.01  # likewise each step, of a row's squared gradient
_MOMENTUM = 0.7  # the share of a row's gradient that is carried to its next step


class Optimiser(Struct):
    """RMSProp with momentum, and one scale for each row."""

    rate: float = 0.0
    paces: Numbers  # by row: its share of the rate
    gradients: Rows
    squares: Numbers  # by row: the running mean of its squared gradient
    steps: Words  # by row: how often it has been moved
    is_touched: Words
    touched: Words
    touched_count: int = 0
    slopes: Numbers  # by row: the loss's slope along its product with the last layer, in the sample at hand
    action_slopes: Numbers  # by row. They have a scale of their own, or they would slow the rest of the row
    action_squares: Numbers
    sloped: Words
    sloped_count: int = 0
    errors: Rows  # the loss's slope at each activation
    mean_errors: Rows
    rows_moved: int = 0


def new_optimiser(paces: Numbers) -> Optimiser:
    rows = len(paces)
    return Optimiser(
        paces=paces,
        gradients=zero_rows(rows),
        squares=numbers(rows),
        steps=words(rows),
        is_touched=words(rows),
        touched=words(rows + 1),
        slopes=numbers(rows),
        action_slopes=numbers(rows),
        action_squares=numbers(rows),
        sloped=words(rows),
        errors=zero_rows(TOP + 1),
        mean_errors=zero_rows(TOP + 1),
    )


def add_slope(optimiser: Optimiser, row: int, slope: float) -> None:
    if optimiser.slopes[row] == 0.0:
        optimiser.sloped[optimiser.sloped_count] = row
        optimiser.sloped_count += 1
    optimiser.slopes[row] = optimiser.slopes[row] + slope or 1e-20  # never 0, or it would be listed again


def add_group_slope(optimiser: Optimiser, items: Words, at: int, slope: float) -> None:
    for place in range(at + 1, at + 1 + items[at]):
        add_slope(optimiser, items[place] & ROW, slope * (items[place] >> ROW_BITS) / ONE)


def add_action_slope(optimiser: Optimiser, row: int, slope: float) -> None:
    """For a row that has another slope too, since only those are moved."""
    optimiser.action_slopes[row] += slope


def backward(optimiser: Optimiser, network: Network, items: Words, at: int, seat: int) -> None:
    """From the slopes added since `forward` took in the same group."""
    weights, activations, errors = network.weights, network.activations, optimiser.errors
    network.rows_read += 2 * optimiser.sloped_count + 4 * network.active_count + BLOCKS * items[at]
    error, own, along = _top_error(optimiser, network), WIDE * (1 + seat), 0.0
    for block in range(BLOCKS):
        store(errors, block, splat(0.0))
    for place in range(network.active_count):
        unit = network.active[place]
        found, fired = total((load(weights, unit) + load(weights, own + unit)) * error), element(activations, unit)
        set_element(errors, unit, found)
        along += found * fired / WIDE
        _add_gradient(optimiser, unit, error * splat(fired))
        _add_gradient(optimiser, own + unit, error * splat(fired))
    for block in range(BLOCKS):
        error = (load(errors, block) - load(activations, block) * splat(along)) * splat(network.gain)
        error = _centred(optimiser, weights, block, load(activations, block) * splat(1 / network.gain), error)
        for place in range(at + 1, at + 1 + items[at]):
            _add_gradient(optimiser, (items[place] & ROW) + block, error * splat(float(items[place] >> ROW_BITS)))


def _top_error(optimiser: Optimiser, network: Network) -> Vector:
    top, error = load(network.activations, TOP), splat(0.0)
    for place in range(optimiser.sloped_count):
        row = optimiser.sloped[place]
        slope = splat(optimiser.slopes[row])
        error = error + load(network.weights, row) * slope
        _add_gradient(optimiser, row, top * slope)
        optimiser.slopes[row] = 0.0
    optimiser.sloped_count = 0
    store(optimiser.errors, TOP, where_positive(top, error, error * splat(LEAK)))
    store(network.activations, TOP, where_positive(top, top, top * splat(1 / LEAK)))
    set_element(optimiser.errors, TOP * WIDTH, 0.0)  # that unit is always 1
    set_element(optimiser.errors, TOP * WIDTH + ACTION_WEIGHT, 0.0)
    set_element(network.activations, TOP * WIDTH, 0.0)
    return _centred(optimiser, network.weights, TOP, load(network.activations, TOP), load(optimiser.errors, TOP))


def _centred(optimiser: Optimiser, weights: Rows, row: int, offset: Vector, error: Vector) -> Vector:
    """Tracks the means of a row of units and of their errors, and takes out the latter, as batch normalisation does.

    Most features are alike from one position to the next. Left in, that common part would drown what differs.
    """
    store(weights, MEANS + row, load(weights, MEANS + row) + offset * splat(_CENTRING))
    centred = error - load(optimiser.mean_errors, row)
    store(optimiser.mean_errors, row, load(optimiser.mean_errors, row) + centred * splat(_CENTRING))
    return centred


def _add_gradient(optimiser: Optimiser, row: int, gradient: Vector) -> None:
    optimiser.touched[optimiser.touched_count] = row
    optimiser.touched_count += 1 - optimiser.is_touched[row]
    optimiser.is_touched[row] = 1
    store(optimiser.gradients, row, load(optimiser.gradients, row) + gradient)


def descend(optimiser: Optimiser, weights: Rows) -> None:
    for place in range(optimiser.touched_count):
        row = optimiser.touched[place]
        gradient = load(optimiser.gradients, row)
        optimiser.steps[row] += 1
        square = total(gradient * gradient) / WIDTH
        optimiser.squares[row] += (square - optimiser.squares[row]) * max(_SCALING, 1.0 / optimiser.steps[row])
        size = optimiser.rate * optimiser.paces[row] / (math.sqrt(optimiser.squares[row]) + 1e-3)
        store(weights, row, load(weights, row) - gradient * splat(size))
        store(optimiser.gradients, row, gradient * splat(_MOMENTUM))
        if optimiser.action_slopes[row]:
            _move_action_weight(optimiser, weights, row)
        optimiser.is_touched[row] = 0
    optimiser.rows_moved += optimiser.touched_count
    optimiser.touched_count = 0


def _move_action_weight(optimiser: Optimiser, weights: Rows, row: int) -> None:
    slope, squares, at = optimiser.action_slopes[row], optimiser.action_squares, row * WIDTH + ACTION_WEIGHT
    squares[row] += (slope * slope - squares[row]) * max(_SCALING, 1.0 / optimiser.steps[row])
    set_element(weights, at, element(weights, at) - slope * optimiser.rate / (math.sqrt(squares[row]) + 1e-3))
    optimiser.action_slopes[row] = slope * _MOMENTUM
