"""Random programs full of awaits: compiled and copied mid-turn, they must behave as Python's own coroutines do."""

import random

import pytest

import workbench as wb
from tests.engine.compiler.programs import game_from
from tests.engine.lockstep import play_both_ways
from tests.sample_games import SAMPLES
from workbench.engine.compiler import abi, compiled

NAMES = ("x", "y", "z")


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.callable = []

    def number(self, depth=2, pausing=True):
        rng = self.rng
        if depth == 0:
            return rng.choice([*NAMES, "len(items)", "items[-1]", "self.total", "self.roll(4)", str(rng.randrange(5))])
        one, other = self.number(depth - 1, pausing), self.number(depth - 1, pausing)
        forms = [one, f"({one} + {other}) % 7", f"({one} or {other})", f"({one} if {other} % 2 else 3)"]
        forms.append(f"sum(k for k in items[-3:] if k != {self.number(0)}) % 5")
        if pausing:
            forms.append(f"(await self.choose(x % 2, Pick({one}), (Pick(k) for k in range(y % 3)))).number")
            forms.append(f"sum([(await self.choose(0, Pick(k), Pick(4))).number for k in range({self.number(0)} % 3)])")
            forms += [f"(await self.{name}({one}, items))" for name in self.callable]
        return rng.choice(forms)

    def block(self, depth, looping=False):
        return [line for _ in range(self.rng.randint(1, 3)) for line in self.statement(depth, looping)]

    def statement(self, depth, looping):
        rng, name = self.rng, self.rng.choice(NAMES)
        kind = rng.choice(["set", "set", "say", "append", "leave", *["if", "for", "generator", "while"] * (depth > 0)])

        def inner(loop):
            return ["    " + line for line in self.block(depth - 1, loop)]

        if kind == "set":
            return [f"{rng.choice([name, 'self.total'])} {rng.choice(['=', '^='])} {self.number()}"]
        if kind == "say":
            return [f"self.log(Said({self.number()}))"]
        if kind == "append":
            return [rng.choice([f"items.append({self.number()})", f"items = [{self.number()}, {name}]"])]
        if kind == "leave":
            ways = [f"return {name}", *["break", "continue"] * looping]
            return [f"if {self.number(1)} % 3 == 0: {rng.choice(ways)}"]
        if kind == "if":
            return [f"if {self.number()} > 1 and {self.number(1)} != 2:", *inner(looping), "else:", *inner(looping)]
        if kind == "while":
            return [f"while {self.number(1)} != 1 and self.roll(3) > 1:", *inner(True)]
        items = f"range({self.number(1)} % 4)" if kind == "for" else f"evens({name} % 4)"
        return [f"for {name} in {items}:", *inner(True), "else:", *inner(looping)]

    def method(self, name):
        body = ["y, z = 1, 2", *self.block(2), "self.log(Said(x + 10 * y + 100 * z + 1000 * sum(items)))", "return y"]
        self.callable.append(name)
        return "\n".join([f"async def {name}(self, x, items):", *("    " + line for line in body)])


@pytest.mark.parametrize("seed", range(25))
def test_random_program(seed):
    writer = Writer(seed)
    methods = "\n".join(["total: int", *map(writer.method, ("inner", "outer"))])
    game = game_from("for n in range(3):\n    self.total += await self.outer(n, [n])", methods)
    play_both_ways(game, range(5), most_steps=40)


@pytest.mark.parametrize("rules", SAMPLES)
def test_sample_games_agree(rules):
    play_both_ways(wb.load(rules), range(8))


def test_slices_of_components_and_starred_options_agree():
    turn = """
    self.cards.extend(range(5))
    self.row[1] = (await self.choose(0, Pick(9), *[Pick(card) for card in self.cards[-3:]])).number
    self.log(Said(sum(self.row[:2])))
    self.end(*[seat for seat in range(2) if self.row[1] > 2 + seat])
    """
    play_both_ways(game_from(turn, "cards: Zone[int] = zone(5)\nrow: Array[int] = array(3, 1)"), range(8))


def test_components_are_filled_searched_and_emptied_as_lists_are():
    fields = """
    hands: Array[Zone[int]] = per_seat(hand(9))
    row: Array[int] = array(3)
    squares: Grid[int] = grid(2, 3)
    land: Hexes[int] = hexes(2)
    tiles: Mosaic[int] = mosaic(4)
    """
    turn = """
    self.hands[0] += [3, 1, 2, 1]
    self.hands[0] = sorted(card for card in self.hands[0] if card != 2)
    self.row[2] = self.tiles[Cell(0, 0)] = 7
    self.squares.fill(2)
    self.land.fill(5)
    self.tiles.clear()
    for number in self.hands[0] + [self.row.index(7), sum(self.squares), self.land.count(5), len(self.tiles)]:
        self.log(Said(number))
    await self.choose(0, Pick(0))
    """
    game = game_from(turn, fields)
    assert game.new().events["number"].to_list() == [1, 1, 3, 2, 12, 7, 0]
    play_both_ways(game, range(1))


def test_a_large_board_of_bits_agrees():
    play_both_ways(wb.load(SAMPLES[2], size=9), range(4))


def test_hashed_collections_agree_across_awaits_copies_and_parameters():
    fields = """
    class Params:
        size: int = 20

        @functools.cached_property
        def tolls(self) -> dict[tuple[int, Mood], float]:
            return {(np.int64(k), mood): k / 4 for k in range(self.size) for mood in Mood}

        @functools.cached_property
        def barred(self) -> frozenset[int]:
            return frozenset(range(0, 2 * self.size, 3))
    """
    turn = """
    seen, visits = set(), collections.Counter()
    for _ in range(30):
        place = (await self.choose(0, (Pick(k) for k in range(40) if k not in self.params.barred))).number
        seen ^= {place, place + 1}
        visits[place % 13, None] += self.params.tolls.get((place, Mood.WILD), 1)
        self.log(Said(len(seen) + 100 * int(4 * visits[place % 13, None])))
    """
    game = game_from(turn, fields, "import numpy as np")
    for size in (2, 20):
        play_both_ways(game.replace(size=size), range(3))


def test_a_dict_whose_keys_change_in_a_loop_over_it_is_named_as_the_fault():
    turn = "prices = {1: 1, 2: 2}\nfor key in prices:\n    prices[key + 2] = prices.pop(key)\nself.end()"
    with pytest.raises(wb.WorkbenchError, match="keys of the dict changed"):
        compiled(game_from(turn, "").variant).machine().do(abi.BEGIN, 1)
