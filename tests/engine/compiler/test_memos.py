"""`functools.cache` is honoured by compiled rules, and never changes an answer."""

import math
import sys

import pytest

import workbench as wb
from tests.engine.compiler.programs import game_from
from workbench.engine.compiler import InterpretedWarning

SCORED = "total: int\ndef score(self, seat) -> int: return self.total"


def scores(game, games=1):
    return wb.simulate(game, games, "random", seed=0, workers=1).players.filter(seat=0)["score"].to_list()


def test_a_cached_recursion_that_would_otherwise_never_end():
    paths = """
    @functools.cache
    def paths(x, y):
        return paths(x - 1, y) + paths(x, y - 1) if x and y else 1
    """
    assert scores(game_from("self.total = paths(25, 25)", SCORED, paths)) == [math.comb(50, 25)]


def test_many_more_questions_than_a_table_holds():
    split = """
    @functools.lru_cache
    def split(number, card):
        return None if number % 3 == 0 else (number // 7, card.value * 0.5)
    """
    turn = """
    for number in range(60_000):
        parts = split(number % 20_000, DECK[number % 3])
        self.total += 0 if parts is None else parts[0] + int(2 * parts[1])
    """
    expected = sum(number % 20_000 // 7 + number % 3 for number in range(60_000) if number % 20_000 % 3)
    assert scores(game_from(turn, SCORED, split), games=2) == [expected] * 2


def test_an_answer_is_not_carried_over_to_other_parameters():
    priced = "@functools.cache\ndef priced(count, params):\n    return count * params.price"
    game = game_from("self.total = priced(4, self.params)", f"class Params:\n    price = 3\n{SCORED}", priced)
    assert [scores(game.replace(price=price)) for price in (3, 5, 3)] == [[12], [20], [12]]


@pytest.mark.parametrize(
    ("body", "argument", "advice"),
    [("return thing.total", "self", "is given a part of the game"), ("yield thing", "1", "can be used only once")],
)
def test_a_cache_that_plain_python_would_get_wrong_is_named(body, argument, advice):
    game = game_from(f"ask({argument})", SCORED, f"@functools.cache\ndef ask(thing):\n    {body}")
    with pytest.warns(InterpretedWarning, match=f"ask is cached, but .*{advice}"):
        scores(game)


def test_a_cached_list_that_was_edited_between_runs_gives_one_result_at_both_speeds():
    game = game_from("self.total = prices(3)[0]", SCORED, "@functools.cache\ndef prices(n):\n    return [n, 0]")
    assert scores(game) == [3]
    sys.modules[game.variant.blueprint.rules.__module__].prices(3).reverse()
    assert wb.simulate(game, 1, "random", compiled=False).players["score"][0] == 3
