"""A machine takes the memory that its game needs, and no more."""

import mmap
import tracemalloc

import pytest

import workbench as wb
from tests.engine.compiler.programs import game_from
from workbench.engine.compiler import abi, compiled

TURN = """
items = [k for k in range(self.count)]
await self.choose(0, Pick(1), Pick(2))
self.total = sum(items)
"""


@pytest.fixture(scope="module")
def game():
    return game_from(TURN, "count: int\ntotal: int")


def begun(game, count):
    machine = compiled(game.variant).machine()
    machine[game.variant.blueprint.shape.fields["count"].offset] = count
    machine.do(abi.BEGIN, 1)
    return machine


def test_a_small_game_reserves_under_a_megabyte(game, monkeypatch):
    sizes, real = [], mmap.mmap
    monkeypatch.setattr(mmap, "mmap", lambda file, size, **how: sizes.append(size) or real(file, size, **how))
    begun(game, 10)
    assert 0 < sum(sizes) < 1_000_000


def test_long_lists_grow_the_heap_travel_with_a_copy_and_are_given_back(game):
    target, count = begun(game, 0), 300_000
    tracemalloc.start()
    try:
        source = begun(game, count)
        target.do(abi.COPY, source.address)
        held = tracemalloc.get_traced_memory()[0]
        del source
        assert held - tracemalloc.get_traced_memory()[0] > 8 * count
    finally:
        tracemalloc.stop()
    target.do(abi.APPLY, 0)
    assert target[game.variant.blueprint.shape.fields["total"].offset] == count * (count - 1) // 2


def test_the_heap_has_a_limit(game):
    with pytest.raises(wb.WorkbenchError, match="more than 8,000,000 numbers"):
        begun(game, 9_000_000)
