"""The network: a state's features, two layers, then a value for each seat and a preference for each option.

All its weights are rows of one matrix. A preference is the dot product of the last layer with the sum of an option's
rows, so options that share a feature share its work.
"""

from __future__ import annotations

import math

from workbench.bots.learned.features import ONE, ROW, ROW_BITS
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
from workbench.rules.zones import MOST_SEATS

BLOCKS = 2  # rows for each feature of a state
WIDE = BLOCKS * WIDTH  # units in the first layer
LEAK = 0.05

# The matrix starts with the second layer: weights that all seats share, then each seat's own, since rules often tie a
# seat to a colour or a direction. Then come two outputs for each seat, counted from the viewer, and the features.
OUTPUTS = WIDE * (1 + MOST_SEATS)
WIN, POINTS = range(2)
MEANS = OUTPUTS + 2 * MOST_SEATS  # of each unit before it fires, row for row as the activations
FIRST_FEATURE = MEANS + BLOCKS + 1
TOP = BLOCKS  # the row of the last layer among the activations
ACTION_WEIGHT = 1  # that layer has no such unit, so this place in a row is free for action_values.py


class Network(Struct):
    weights: Rows
    activations: Rows
    active: Words  # the units of the first layer that fired
    active_count: int = 0
    gain: float = 1.0  # by which the first layer was brought to a standard size
    action_value: float = 0.0  # what the options on offer add to the outputs
    products: Numbers  # by row, with the last layer,
    stamps: Words  # and the pass in which each was worked out
    passes: int = 0
    rows_read: int = 0


def new_network(weights: Rows) -> Network:
    rows = len(weights)
    return Network(
        weights=weights, activations=zero_rows(TOP + 1), active=words(WIDE), products=numbers(rows), stamps=words(rows)
    )


def forward(network: Network, items: Words, at: int, seat: int) -> int:
    """Takes in the group of a state's features. Returns where the next group starts."""
    weights, activations, end = network.weights, network.activations, at + 1 + items[at]
    low, high = _first_layer(weights, items, at, 0), _first_layer(weights, items, at, 1)
    # So that games of ten features and of a thousand learn at one rate.
    network.gain = 1.0 / math.sqrt((total(low * low) + total(high * high)) / WIDE + 0.01 * ONE * ONE)
    store(activations, 0, low * splat(network.gain))
    store(activations, 1, high * splat(network.gain))
    count = 0
    for unit in range(WIDE):
        network.active[count] = unit
        count += element(activations, unit) > 0
    top, own = splat(0.0) - load(weights, MEANS + TOP), WIDE * (1 + seat)
    for place in range(count):
        unit = network.active[place]
        top = top + (load(weights, unit) + load(weights, own + unit)) * splat(element(activations, unit))
    store(activations, TOP, where_positive(top, top, top * splat(LEAK)))
    set_element(activations, TOP * WIDTH, 1.0)
    set_element(activations, TOP * WIDTH + ACTION_WEIGHT, 0.0)
    network.active_count, network.action_value = count, 0.0
    network.passes += 1
    network.rows_read += BLOCKS * items[at] + 2 * count
    return end


def _first_layer(weights: Rows, items: Words, at: int, block: int) -> Vector:
    """A block at a time, since most processors have registers for only one."""
    sums = splat(0.0) - load(weights, MEANS + block)
    for place in range(at + 1, at + 1 + items[at]):
        sums = sums + load(weights, (items[place] & ROW) + block) * splat(float(items[place] >> ROW_BITS))
    return sums


def output(network: Network, place: int, standing: float) -> float:
    """A chance for a seat's WIN; for its POINTS, a number of standard deviations. It adds to what is known already."""
    value = standing + log_odds(network, place)
    return logistic(value) if place & 1 == WIN else value


def log_odds(network: Network, place: int) -> float:
    row = OUTPUTS + place
    own = total(load(network.weights, row) * load(network.activations, TOP))
    return own + action_weight(network, row) * network.action_value


def action_weight(network: Network, row: int) -> float:
    return element(network.weights, row * WIDTH + ACTION_WEIGHT)


def preference(network: Network, items: Words, at: int) -> float:
    top, found = load(network.activations, TOP), 0.0
    for place in range(at + 1, at + 1 + items[at]):
        row = items[place] & ROW
        if network.stamps[row] != network.passes:
            network.stamps[row], network.products[row] = network.passes, total(load(network.weights, row) * top)
            network.rows_read += 1
        found += network.products[row] * (items[place] >> ROW_BITS)
    return found / ONE


def prefer(network: Network, items: Words, at: int, count: int, preferences: Numbers) -> int:
    """For each of so many groups. Returns where the next starts."""
    for option in range(count):
        preferences[option] = preference(network, items, at)
        at += 1 + items[at]
    return at


def softmax(preferences: Numbers, count: int, sharpness: float, chances: Numbers) -> None:
    best, whole = preferences[0], 0.0
    for option in range(count):
        best = max(best, preferences[option])
    for option in range(count):
        chances[option] = decay((best - preferences[option]) * sharpness)
        whole += chances[option]
    for option in range(count):
        chances[option] /= whole


def logistic(value: float) -> float:
    small = decay(abs(value))
    return (1.0 if value > 0 else small) / (1.0 + small)


def decay(value: float) -> float:
    """Close to exp(-value), by arithmetic alone, which every machine rounds alike."""
    x = min(value, 32.0) / -32.0
    result = 1.0 + x * (1.0 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720))))))
    for _ in range(5):
        result *= result
    return result
