import itertools
import random

import pytest

from tests.engine.compiler.programs import game_from
from workbench.rules import Cell, PlayingCard, Suit, WorkbenchError, playing_cards


def components(fields):
    return game_from("await self.choose(0, Pick(1))", fields).new(seed=0).machine.rules


@pytest.mark.parametrize(("width", "height"), [(3, 3), (7, 6), (9, 9), (1, 5)])
def test_a_cell_set_is_a_set_and_finds_its_lines(width, height):
    marks, rng = components(f"marks: CellSet = grid({width}, {height})").marks, random.Random(0)
    for _ in range(30):
        chosen = {(rng.randrange(width), rng.randrange(height)) for _ in range(width * height // 2)}
        marks.clear()
        for x, y in chosen:
            marks.add(Cell(x, y))
        marks.discard(Cell(*chosen.pop()))
        assert ({(cell.x, cell.y) for cell in marks}, len(marks)) == (chosen, len(chosen))
        for length in (2, 3, 4):
            lines = itertools.product(chosen, [(1, 0), (0, 1), (1, 1), (1, -1)])
            there = any(all((x + k * dx, y + k * dy) in chosen for k in range(length)) for (x, y), (dx, dy) in lines)
            assert marks.has_line(length) == there


def test_grid_geometry():
    board = components("board: Grid[int] = grid(4, 3)").board
    for cell in ("b1", "c2", "d3", "a1"):
        board[Cell.parse(cell)] = 7
    assert [str(cell) for cell in board.ray(Cell(0, 0), 1, 1)] == ["b2", "c3"]
    assert {str(cell) for cell in board.neighbours(Cell(3, 0), diagonal=True)} == {"c1", "c2", "d2"}
    assert [board.longest_line(Cell.parse(cell)) for cell in ("c2", "a1")] == [3, 2]


def test_tracks_stop_and_rings_wrap():
    rules = components("row: Track[int] = track(5)\nring: Track[int] = track(5, ring=True)")
    assert [rules.row.ahead(3, 4), rules.row.ahead(1, -4), rules.ring.ahead(3, 4), rules.ring.ahead(1, -4)] == [
        4,
        0,
        2,
        2,
    ]


def test_a_roster_hands_out_fresh_structs():
    units = components("class Unit(Struct):\n    health: int = 3\nunits: Roster[Unit] = array(2)").units
    units.add().health = 1
    units.add().health = 2
    units.remove_at(0)
    units.add()
    assert [unit.health for unit in units] == [2, 3]
    units[1].copy_from(units[0])
    assert units[1].health == 2
    with pytest.raises(IndexError, match="full"):
        units.add()


@pytest.mark.parametrize("text", ["TS", "10s", "ts", "T♠", " 10 ♠\ufe0f", "ＴＳ"])
def test_a_card_typed_another_way(text):
    assert PlayingCard.parse(text) == PlayingCard(10, Suit.SPADES)


def test_every_card_reads_back_and_others_are_refused_by_name():
    deck = playing_cards(jokers=1)
    assert len(set(deck)) == 53
    assert [PlayingCard.parse(str(card)) for card in deck] == deck
    with pytest.raises(WorkbenchError, match="'1S' is not a card"):
        PlayingCard.parse("1S")
