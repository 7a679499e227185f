"""Plays rules interpreted and compiled side by side, comparing everything after each step."""

import ctypes
import random
import struct

from workbench.engine import header, ops, positions
from workbench.engine.compiler import abi, compiled
from workbench.engine.interpreter import Interpreter


def state_of(native, like):
    cells = like[:]
    for cell in range(len(cells)):
        cells[cell] = native[cell]
    return cells


def words_at(native, address_cell, count):
    return list((ctypes.c_int64 * count).from_address(native[address_cell])) if count else []


def total_of(native):
    return struct.unpack("d", struct.pack("q", native[abi.TOTAL]))[0]


def assert_same(slow, fast):
    variant, cells = slow.variant, state_of(fast, slow.cells)
    assert cells[: header.RECORDING] == slow.cells[: header.RECORDING]
    for seat in (None, *range(variant.seats)):
        assert positions.describe(variant, cells, seat) == positions.describe(variant, slow.cells, seat)
    stride, count = fast[abi.OPTION_STRIDE], len(slow.options)
    assert words_at(fast, abi.OPTIONS, count * stride) == [
        word
        for option in range(count)
        for word in (ops.option_key(slow, option), *(ops.option_word(slow, option, at) for at in range(stride - 1)))
    ]


def play_both_ways(game, seeds, most_steps=200):
    """Also copies and resamples at random, as a bot would."""
    variant = game.variant
    for seed in seeds:
        rng = random.Random(seed)
        slow, fast, spare = Interpreter(variant), compiled(variant).machine(), compiled(variant).machine()
        slow.cells[header.RECORDING] = fast[header.RECORDING] = 1
        count = ops.start(slow, seed)
        assert count == fast.do(abi.START, seed)
        for _ in range(most_steps):
            assert words_at(fast, abi.LOG, fast[abi.LOG_LENGTH]) == slow.log
            assert_same(slow, fast)
            seat = rng.randrange(variant.seats)
            if not count or rng.random() < 0.1:
                fast.do(abi.SCORE, seat)
                assert total_of(fast) == ops.score(slow, seat)
                fast.do(abi.EVALUATE, seat)
                assert total_of(fast) == ops.evaluate(slow, seat)
            if not count:
                break
            if rng.random() < 0.1:
                slow.resample(player := slow.cells[header.PLAYER], guess := rng.randrange(1000))
                fast.do(abi.RESAMPLE, player, guess)
            if rng.random() < 0.3:
                spare.begin(slow.checkpoint) if rng.random() < 0.3 else spare.do(abi.COPY, fast.address)
                fast, spare = spare, fast
                fast[header.RECORDING] = 1
            option = rng.randrange(count)
            count = ops.apply(slow, option)
            assert count == fast.do(abi.APPLY, option)
