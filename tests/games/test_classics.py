"""The three classics against known mathematics."""

import random
from collections import Counter

import polars as pl
import pytest

import workbench as wb
from workbench.engine import header
from workbench.engine.compiler import abi, compiled


def play(game, actions):
    match = wb.load(game).new(seed=0)
    for action in actions:
        match.apply(action)
    return match


def drop(columns):
    return play("connect-four", [f"drop {column}" for column in columns])


def pig(scores=(0, 0), turn_total=0, player=0, seed=0):
    return wb.load("pig").new(seed, position={"scores": list(scores), "turn_total": turn_total, "player": player})


def test_tic_tac_toe_has_its_known_games_and_positions():
    outcomes = {}

    def games_from(match):
        board = str(match.position()["board"])
        if board not in outcomes:
            outcomes[board] = Counter([tuple(match.winners)] if match.over else [])
            for action in match.actions():
                match.apply(action)
                outcomes[board] += games_from(match)
                match.undo()
        return outcomes[board]

    games = games_from(wb.load("tic-tac-toe").new(seed=0))
    assert games == {(0,): 131_184, (1,): 77_904, (0, 1): 46_080}
    assert (games.total(), len(outcomes)) == (255_168, 5_478)


def test_connect_four_has_its_known_sequences_by_depth():
    native = compiled(wb.load("connect-four").variant)
    machines, sequences = [native.machine() for _ in range(7)], [0] * 7

    def count(depth):
        options = machines[depth][header.COUNT]
        sequences[depth] += options
        for option in range(options if depth < 6 else 0):
            machines[depth + 1].do(abi.COPY, machines[depth].address)
            machines[depth + 1].do(abi.APPLY, option)
            count(depth + 1)

    machines[0].do(abi.START, 0)
    count(0)
    assert sequences == [7, 49, 343, 2_401, 16_807, 117_649, 823_536]


def test_connect_four_ends_exactly_when_a_plain_search_finds_a_line():
    rng, directions = random.Random(0), set()
    for _ in range(60):
        match, owner = drop(""), {}
        while not match.over:
            seat, action = match.player, rng.choice(match.actions())
            x = int(action[-1])
            owner[x, sum(column == x for column, _ in owner)] = seat
            match.apply(action)
            lines = {
                (dx, dy)
                for x, y in owner
                for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
                if all(owner.get((x + n * dx, y + n * dy)) == seat for n in range(4))
            }
            assert (match.winners == [seat]) == bool(lines)
            directions |= lines
    assert len(directions) == 4


def test_a_full_connect_four_board_is_a_draw():
    match = drop("010101101010232323323232454545545454666666")
    assert (match.winners, match.ending) == ([0, 1], "board full")


def test_a_loaded_connect_four_position_knows_its_full_columns():
    match = wb.load("connect-four").new(position=drop("333333").position())
    assert match.actions() == [f"drop {column}" for column in (0, 1, 2, 4, 5, 6)]


@pytest.mark.parametrize(
    ("game", "position", "message"),
    [
        ("tic-tac-toe", {"board": [[0, 0, 0], [1, 1, None], [None] * 3], "player": 1}, "line of three"),
        ("tic-tac-toe", {"board": [[2, None, None], [None] * 3, [None] * 3], "player": 1}, "a3|board"),
        ("connect-four", {"discs": [["a2"], []], "player": 1}, "a2 is taken twice or has no disc under it"),
        ("connect-four", {"discs": [["a1"], ["a1"]], "player": 0}, "a1 is taken twice"),
        ("connect-four", {"discs": [["a1", "b1", "c1", "d1"], []], "player": 1}, "line of four"),
        ("pig", {"scores": [100, 0], "turn_total": 0, "player": 1}, "below goal=100"),
        ("pig", {"scores": [0, 0], "turn_total": -1, "player": 1}, "turn_total: -1 is outside"),
    ],
)
def test_an_impossible_position_is_refused(game, position, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.load(game).new(position=position)


def test_a_pig_roll_adds_its_pips_or_loses_the_turn():
    results = set()
    for seed in range(40):
        (match := pig([3, 4], 10, 1, seed)).apply("roll")
        assert match.position() == wb.load("pig").new(position=match.position()).position()
        results.add((*match.scores, match.position()["turn_total"], match.player))
    assert results == {(3, 4, 0, 0), *((3, 4, 10 + pips, 1) for pips in range(2, 7))}


def test_holding_banks_the_total_and_wins_at_the_goal():
    short, enough = pig([90, 0], 9), pig([90, 0], 10)
    assert enough.actions() == ["roll", "hold"]
    short.apply("hold")
    enough.apply("hold")
    assert short.position() == {"scores": [99, 0], "turn_total": 0, "player": 1}
    assert (enough.over, enough.winners, enough.scores) == (True, [0], [100, 0])


@pytest.mark.parametrize(
    ("scores", "turn_total", "action"),
    [((0, 0), 0, "roll"), ((0, 0), 19, "roll"), ((0, 0), 21, "hold"), ((95, 0), 5, "hold"), ((96, 50), 2, "roll")],
)
def test_greedy_rolls_until_twenty_is_at_stake_or_the_game_is_won(scores, turn_total, action):
    """A roll gains 20/6 on average and risks a sixth of the total."""
    assert {wb.bot("greedy").choose(pig(scores, turn_total), seed=seed) for seed in range(4)} == {action}


def test_a_greedy_pig_turn_banks_what_holding_at_twenty_does():
    def banked(total):
        return total if total >= 20 else sum(banked(total + pips) for pips in range(2, 7)) / 6

    run = wb.simulate(wb.load("pig"), 3000, seed=0, events=False, standings=True)
    first_turns = run.standings.filter(pl.col("turn") == 2)["score"]
    assert banked(0) == pytest.approx(8.14, abs=0.005)
    assert first_turns.mean() == pytest.approx(banked(0), abs=4 * first_turns.std() / len(first_turns) ** 0.5)
