"""More of a first draft's Python, in whole games: components used as lists, effects by name, and loops over sets."""

import os
import subprocess
import sys

import pytest

import workbench as wb
from tests.engine.compiler.programs import game_from
from tests.engine.lockstep import play_both_ways

FIELDS = """
class Purse(Struct):
    wood: int
    ore: int
    cards: Zone[int] = zone(4)
purse: Purse
row: Array[int] = array(3)
deck: Zone[int] = pile(9)
hands: Array[Zone[int]] = per_seat(hand(4))
faces: set[int]
async def do_ask(self): return (await self.choose(0, Pick(5))).number
async def do_skip(self): return 6
"""
START = "self.row = [2, 3, 1]\nself.deck.extend([4, 9, 1, 7])\n"


def said(turn):
    game = game_from(START + turn + "\nawait self.choose(0, Pick(0))", FIELDS)
    play_both_ways(game, range(2))
    return wb.simulate(game, 1, "random", 0).events.filter(event="said")["number"].to_list()


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("items = self.row; items.sort()", [1, 2, 3]),
        ("items = self.row; items.sort(key=lambda k: k % 2, reverse=True)", [3, 1, 2]),
        ("items = self.row; items.reverse()", [1, 3, 2]),
        ("items = self.row.copy(); self.row.fill(0)", [2, 3, 1]),
        ("items = self.deck; items.sort(key=lambda k: -k)", [9, 7, 4, 1]),
        ("items = self.deck; items.reverse(); del items[1]", [7, 9, 4]),
        ("items = self.deck; items.insert(0, 5); items.insert(-1, 6); items.insert(99, 8)", [5, 4, 9, 1, 6, 7, 8]),
        ("items = [0] + self.deck + [2]", [0, 4, 9, 1, 7, 2]),
        ("x, y = Cell(3, 5); items = [y, x]", [5, 3]),
        ("items = [await getattr(self, f'do_{name}')() for name in ('skip', 'ask')]", [6, 5]),
        ("items = [await {1: self.do_ask, 2: self.do_skip}[k]() for k in self.row if k < 3]", [6, 5]),
        ("items = [await phase() for phase in [self.do_ask, self.do_skip]]", [5, 6]),
        (
            "for good in ('ore', 'wood', 'ore'): setattr(self.purse, good, getattr(self.purse, good) + 2)\n"
            "items = [self.purse.wood, self.purse.ore]",
            [2, 4],
        ),
    ],
)
def test_it_does_what_a_list_would(change, expected):
    assert said(f"{change}\nfor item in items: self.log(Said(item))") == expected


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("self.row[:] = [1, 2, 3]", "Assign the whole"),
        ("del self.deck[-2:]", "Assign the whole"),
        ("self.hands.reverse()", "plain values"),
    ],
)
def test_what_a_component_cannot_do_says_what_would_work(line, advice):
    with pytest.raises(wb.WorkbenchError, match=advice):
        game_from(START + line, FIELDS).new(0)


def test_sorting_a_hand_keeps_what_others_know_and_sorting_a_pile_does_not():
    moves = "self.deck.reveal_at(-1)\nself.deck.reveal_at(0)\nself.deck.deal(self.hands[1], 2)\n"
    moves += "self.hands[1].sort()\nself.deck.sort()\nawait self.choose(0, Pick(0))"
    view = game_from(START + moves, FIELDS).new(0).view(0)
    assert (set(view["hands"][1]), list(view["deck"])) == ({7, None}, [None, None])


def test_a_set_field_has_one_order_at_both_speeds_from_turn_to_turn():
    turn = """
    self.faces.add(8 * self.roll(12))
    self.faces.add((await self.choose(0, (Pick(face + 1) for face in self.faces))).number)
    for face in self.faces: self.log(Said(face))
    if len(self.faces) < 12: return
    """
    play_both_ways(game_from(turn, "faces: set[int]"), range(4))


def test_a_set_of_cards_has_one_order_in_every_process():
    program = """
import enum
from workbench.rules import Record
Kind = enum.Enum("Kind", "A B")
class Card(Record):
    name: str
    kind: Kind | None
print(*{Card(name, kind) for name in "abcdef" for kind in (Kind.A, None)})
"""
    orders = {
        subprocess.check_output([sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(orders) == 1
