import json
import random
from pathlib import Path

import pytest

from tests.games.harmonious_dice.plain_scoring import POINTS, RANKS, SUITS, brute_force, integer_program
from workbench.games.harmonious_dice.cardsets import cards_and_jokers, straight_ranks
from workbench.games.harmonious_dice.scoring import best_split
from workbench.rules import PlayingCard

KNOWN_HANDS = [json.loads(line) for line in Path(__file__).with_name("hands.jsonl").read_text().splitlines()]


def split(hand, points=POINTS, ranks=13, wrap=True):
    cards, jokers = cards_and_jokers(map(PlayingCard.parse, hand))
    counts = best_split(cards, jokers, tuple(points.values()), straight_ranks(ranks, wrap))
    return dict(zip(POINTS, counts, strict=True))


def worth(counts, points):
    made = [points[name] for name, count in counts.items() for _ in range(count)]
    return sum(made), max(made, default=0)


def random_case(rng, smallest, largest, fewest_ranks=5):
    ranks = rng.choice([13, rng.randint(fewest_ranks, 13), fewest_ranks])
    deck = [rank + suit for rank in RANKS[:ranks] for suit in SUITS]
    jokers = rng.randint(0, 2)
    hand = rng.sample(deck, min(len(deck), rng.randint(smallest, largest) - jokers)) + ["JK"] * jokers
    anything = [rng.randint(0, 12) for _ in POINTS]
    nearly_level = [rng.choice([0, 1, 1, 1]) * (10 * size + rng.randint(-3, 3)) for size in (4, 3, 5, 5, 5, 4, 5)]
    points = dict(zip(POINTS, rng.choice([POINTS.values(), anything, nearly_level]), strict=True))
    return hand, points, ranks, rng.random() < 0.5


@pytest.mark.parametrize(
    ("hand", "changes", "made"),
    [
        ("", {}, {}),
        ("7H 7S", {}, {}),
        ("7H 7S 9C 9D", {}, {"two_pair": 1}),
        ("7H JK JK", {}, {"three_of_a_kind": 1}),
        ("4S 5H 6D 7C 9S TH JK", {}, {"straight": 1}),  # one joker cannot fill two places
        ("2H 5H 7H 9H KH", {}, {"flush": 1}),
        ("7H 7S 7D 9C 9D", {}, {"full_house": 1}),
        ("7H 7S 7D 7C 9D 9H", {}, {"four_of_a_kind": 1}),
        ("QS KS AS 2S 3S", {}, {"straight_flush": 1}),
        ("3S 4S 5S 6S 7S", {"flush": 11}, {"flush": 1}),
        ("7H 7S 7D 7C", {"four_of_a_kind": 0, "two_pair": 9}, {"three_of_a_kind": 1}),  # two pair takes two ranks
        ("7H 7S 7D 7C JK", {"four_of_a_kind": 0}, {"three_of_a_kind": 1}),  # and so does a full house
        ("7H 7S 7D 7C JK JK", {"three_of_a_kind": 4}, {"three_of_a_kind": 2}),  # jokers copy cards that are held
        ("7H 7S 7D 9C 9D 9H", {"three_of_a_kind": 3, "full_house": 6}, {"full_house": 1}),  # D17: 6 beats 3 + 3
        ("7H 7S 7D", {"three_of_a_kind": 0}, {}),
    ],
)
def test_hands_worked_by_hand(hand, changes, made):
    assert split(hand.split(), POINTS | changes) == dict.fromkeys(POINTS, 0) | made


@pytest.mark.parametrize(
    ("hand", "ranks", "with_wrap", "without"),
    [
        ("QS KH AS 2S 3S", 13, 1, 0),
        ("TS JH QS KS AS", 13, 1, 1),
        ("AS 2H 3S 4S 5S", 13, 1, 1),
        ("5S 6H 7S 8S AS", 8, 1, 1),
        ("5S 6H 7S 8S AS", 9, 0, 0),
        ("7S 8H AS 2S 3S", 8, 1, 0),
    ],
)
def test_where_the_ace_may_stand(hand, ranks, with_wrap, without):
    assert split(hand.split(), POINTS, ranks, True)["straight"] == with_wrap
    assert split(hand.split(), POINTS, ranks, False)["straight"] == without


@pytest.mark.parametrize("case", KNOWN_HANDS, ids=lambda case: f"{len(case['hand'])} cards")
def test_known_hands(case):
    params = case["params"]
    points = {name: params.get(name, default) for name, default in POINTS.items()}
    counts = split(case["hand"], points, params.get("ranks", 13), params.get("straights_wrap", True))
    assert worth(counts, points)[0] == case["points"]


def test_small_hands_against_brute_force():
    rng = random.Random(1)
    for _ in range(400):
        case = random_case(rng, 3, 11)
        assert worth(split(*case), case[1]) == brute_force(*case), case


@pytest.mark.parametrize(("smallest", "largest", "cases"), [(12, 24, 4), (25, 35, 2), (45, 54, 3)])
def test_large_hands_against_an_integer_program(smallest, largest, cases):
    rng = random.Random(smallest)
    for _ in range(cases):
        case = random_case(rng, smallest, largest, fewest_ranks=max(5, largest // 4))
        counts = split(*case)
        assert worth(counts, case[1]) == integer_program(*case), case
        assert integer_program(*case, counts=counts) is not None, case
