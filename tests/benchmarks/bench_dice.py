"""Harmonious Dice

The baseline is the tests' plain Python version of the rules, which scores hands with the game's own scorer, run as
plain Python. Games have four random players and go through `wb.simulate` on one thread. Hands are dealt at random
from the full deck, and their compiled times include two calls from Python.
"""

import random
import time

import workbench as wb
from tests.benchmarks.measuring import Row, figure, rates
from tests.games.harmonious_dice.plain_dice import random_game
from tests.games.harmonious_dice.test_scoring import random_case, split, worth
from workbench.engine.compiler import abi, compiled
from workbench.games.harmonious_dice.scoring import best_split
from workbench.rules import playing_cards

DECK = [str(card) for card in playing_cards(jokers=2)]


def rows():
    game = wb.load("harmonious-dice")
    yield from games(game)
    for size, count in ((10, 200), (30, 40)):
        yield hands(game, size, count)
    yield largest_hands()


def games(game):
    rng = random.Random(0)

    def plain():
        for _ in range(30):
            random_game(rng, scorer=lambda hand, points, *deck: worth(split(hand, points, *deck), points))
        return 30

    def ours(events):
        return lambda: len(wb.simulate(game, 4000, "random", seed=0, workers=1, events=events, progress=False).games)

    quiet, recorded, baseline = rates(ours(False), ours(True), plain)
    beside = f"plain Python, {figure(baseline)}"
    yield Row("Random games", f"{figure(quiet)} games/s", beside, quiet / baseline, "50×, goal 100×")
    yield Row("Random games, with events", f"{figure(recorded)} games/s", beside, recorded / baseline)


def hands(game, size, count):
    rng = random.Random(size)
    dealt = [rng.sample(DECK, size) for _ in range(count * 6)]  # answers are cached, so each round has new hands
    machines = [compiled(game.variant).machine() for _ in dealt]
    for machine, hand in zip(machines, dealt, strict=True):
        table = {"dice": [], "hands": [hand, [], [], []], "face_up": [None] * 3, "piles": [[]] * 3, "player": 0}
        machine.begin(game.new(position=table).checkpoint)

    scratch, states = compiled(game.variant).machine(), iter(machines)

    def fast():
        for _ in range(count):
            scratch.do(abi.COPY, next(states).address)
            scratch.do(abi.SCORE, 0)
        return count

    def slow():
        best_split.cache_clear()
        return len([split(dealt.pop(0)) for _ in range(count)])

    ours, baseline = rates(fast, slow)
    beside = f"interpreted, {figure(1e3 / baseline)} ms"
    return Row(f"Scoring {size} cards", f"{figure(1e6 / ours)} µs", beside, ours / baseline)


def largest_hands():
    rng, seconds = random.Random(0), []
    for _ in range(100):
        _, points, _, wrap = random_case(rng, 3, 3)
        started = time.process_time()
        split(rng.sample(DECK, rng.randint(51, 54)), points, 13, wrap)
        seconds.append(time.process_time() - started)
    what = "Scoring 51 to 54 cards, interpreted: the slowest of 100, with mixed point values"
    return Row(what, f"{figure(max(seconds))} s", target="seconds")
