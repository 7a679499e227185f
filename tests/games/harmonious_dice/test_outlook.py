"""The bots' guess at a hand."""

import random

from tests.games.harmonious_dice.plain_scoring import POINTS, brute_force
from tests.games.harmonious_dice.test_scoring import random_case
from workbench.games.harmonious_dice.cardsets import cards_and_jokers
from workbench.games.harmonious_dice.outlook import outlook
from workbench.games.harmonious_dice.params import DiceParams
from workbench.rules import PlayingCard


def guess(hand, points=POINTS, ranks=13, wrap=True):
    params = DiceParams()
    vars(params).update(points, ranks=ranks, straights_wrap=wrap)
    return outlook(*cards_and_jokers(map(PlayingCard.parse, hand)), params)


def test_the_sure_points_are_never_too_many_and_mostly_exact():
    rng = random.Random(2)
    cases = [random_case(rng, 3, 10) for _ in range(300)]
    gaps = [brute_force(*case)[0] - guess(*case)[0] for case in cases]
    assert min(gaps) == 0
    assert gaps.count(0) > 0.7 * len(cases)


def test_the_better_card_follows_the_point_values():
    def best_card(points):
        return max(["QH", "9C", "4D"], key=lambda card: sum(guess(["2H", "6H", "9H", "9S", "KH", card], points)))

    assert best_card(POINTS | {"flush": 12}) == "QH"
    assert best_card(POINTS | {"four_of_a_kind": 30}) == "9C"  # for the hope of it alone
