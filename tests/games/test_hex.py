import random

import pytest

import workbench as wb


def play(cells, **params):
    match = wb.load("hex", **{"size": 3, **params}).new(seed=0)
    for cell in cells.split():
        match.apply(f"place {cell}")
    return match


@pytest.mark.parametrize(
    ("cells", "winners"),
    [
        ("a1 b1 a2 b2 a3", [0]),
        ("c1 a1 b2 a2 a3", [0]),  # the short diagonal is a chain
        ("a1 b1 b2 a2 c3", []),  # and the long one is not
        ("a1 a2 b1 b2 c1", []),  # seat 0 gains nothing by joining seat 1's sides
        ("a1 a2 b1 b2 c1 c2", [1]),
        ("b1 a1 b3 a2 c3 a3", []),
    ],
)
def test_a_chain_between_your_own_sides_wins(cells, winners):
    assert play(cells).winners == winners


@pytest.mark.parametrize("size", [3, 4, 7, 11])
def test_a_game_ends_at_the_first_chain(size):
    def joined(stones, axis):
        reached, last = {stone for stone in stones if stone[axis] == 0}, None
        while reached != last:  # cells touch when they are one apart in cube coordinates
            last = set(reached)
            reached |= {(x, y) for x, y in stones for u, v in last if abs(x - u) + abs(y - v) + abs(x + y - u - v) == 2}
        return any(stone[axis] == size - 1 for stone in reached)

    for seed in range(100 // size**2 + 1):
        match, stones, picker = play("", size=size), (set(), set()), random.Random(seed)
        while not match.over:
            seat, action = match.player, picker.choice(match.actions())
            match.apply(action)
            stones[seat].add((ord(action[6]) - ord("a"), int(action[7:]) - 1))
            assert match.winners == ([seat] if joined(stones[seat], 1 - seat) else [])


def test_the_swap_is_offered_once_and_mirrors_the_stone():
    assert "swap" not in play("a2").actions() + play("", swap=True).actions() + play("a2 b2 c2", swap=True).actions()
    (match := play("a2", swap=True)).apply("swap")
    assert match.position() == {"board": [[None] * 3, [None] * 3, [None, 1, None]], "player": 0}
    assert "swap" not in match.actions()


def test_a_position_that_is_already_won_is_refused():
    with pytest.raises(wb.WorkbenchError, match="already joins"):
        wb.load("hex", size=3).new(position={"board": [[0, 1, None], [0, 1, None], [0, None, None]], "player": 1})


def test_every_action_can_be_clicked():
    match = play("b2", swap=True)
    assert [action for action, _ in match.scene().ties] == match.actions()
