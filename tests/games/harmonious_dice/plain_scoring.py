"""Two slow hand scorers that share nothing with the real one: brute force, and an integer program."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations, product

RANKS = "A23456789TJQK"
SUITS = "SHDC"
POINTS = {
    "two_pair": 1,
    "three_of_a_kind": 1,
    "straight": 3,
    "flush": 3,
    "full_house": 5,
    "four_of_a_kind": 7,
    "straight_flush": 10,
}
SHAPES = {(2, 2): "two_pair", (3,): "three_of_a_kind", (2, 3): "full_house", (4,): "four_of_a_kind"}


@cache
def straights(ranks, wrap):
    line = RANKS[:ranks] * 2 if wrap else RANKS[:ranks] + "A"
    return sorted({"".join(sorted(line[start : start + 5])) for start in range(len(line) - 4)})


@cache
def names_of(card_ranks, one_suit, ranks, wrap):
    """The combinations that cards of these ranks are, with `*` for a joker."""
    if "*" in card_ranks:
        tries = (card_ranks.replace("*", rank, 1) for rank in RANKS[:ranks])
        return {name for tried in tries for name in names_of(tried, one_suit, ranks, wrap)}
    names = set()
    shape = tuple(sorted(Counter(card_ranks).values()))
    if shape in SHAPES:
        names.add(SHAPES[shape])
    if "".join(sorted(card_ranks)) in straights(ranks, wrap):
        names.add("straight")
    if len(card_ranks) == 5 and one_suit:
        names.add("flush")
    if {"straight", "flush"} <= names:
        names.add("straight_flush")
    return names


def groups_in(hand, ranks, wrap):
    """Every (places in the hand, combination) that the hand holds."""
    for size in (3, 4, 5):
        for places in combinations(range(len(hand)), size):
            cards = [hand[place] for place in places]
            card_ranks = "".join(sorted("*" if card == "JK" else card[0] for card in cards))
            one_suit = len({card[1] for card in cards if card != "JK"}) == 1
            for name in names_of(card_ranks, one_suit, ranks, wrap):
                yield frozenset(places), name


def brute_force(hand, points, ranks=13, wrap=True):
    """The best split's points, and those of its most valuable combination."""
    groups = list(groups_in(hand, ranks, wrap))

    @cache
    def best(left):
        if not left:
            return 0, 0
        first = min(left)
        outcomes = [best(left - {first})]
        for places, name in groups:
            if first in places and places <= left:
                total, top = best(left - places)
                outcomes.append((total + points[name], max(top, points[name])))
        return max(outcomes)

    return best(frozenset(range(len(hand))))


def integer_program(hand, points, ranks=13, wrap=True, counts=None):
    """As `brute_force`, for large hands. With `counts`, None unless exactly those combinations can be made."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    deck = RANKS[:ranks]
    # A column is a way to make a combination, with what it needs: ranks, suits or exact cards.
    columns = [("two_pair", [a, a, b, b]) for a, b in combinations(deck, 2)]
    columns += [("full_house", [a, a, a, b, b]) for a, b in permutations(deck, 2)]
    columns += [("three_of_a_kind", [rank] * 3) for rank in deck] + [("four_of_a_kind", [rank] * 4) for rank in deck]
    columns += [("flush", [suit] * 5) for suit in SUITS]
    for run in straights(ranks, wrap):
        columns += [("straight", list(run))] + [("straight_flush", [rank + suit for rank in run]) for suit in SUITS]
    needs = [*deck, *SUITS, *map("".join, product(deck, SUITS))]
    held = Counter(hand)
    uses = [(card, need) for card in held for need in needs if card == "JK" or need in card]

    # The variables: how often each column is made, each card's uses, and which combination counts as the best.
    def line(made=lambda name, wants: 0, used=lambda card, need: 0, best=lambda name: 0):
        return [made(*column) for column in columns] + [used(*use) for use in uses] + [best(name) for name in POINTS]

    rows = [(line(best=lambda _: 1), 0, 1)]
    for need in needs:
        rows.append((line(lambda _, wants, x=need: wants.count(x), lambda _, met, x=need: -(met == x)), 0, 0))
    for card, copies in held.items():
        rows.append((line(used=lambda other, _, x=card: other == x), 0, copies))
    for name in POINTS:
        rows.append((line(lambda made, _, x=name: made == x, best=lambda best, x=name: -(best == x)), 0, 99))
        if counts is not None:
            rows.append((line(lambda made, _, x=name: made == x), counts[name], counts[name]))
    weight = max(points.values()) + 1
    result = milp(
        line(lambda name, _: -weight * points[name], best=lambda name: -points[name]),
        constraints=LinearConstraint(*zip(*rows, strict=True)),
        integrality=line(lambda *_: 1, lambda *_: 0, lambda _: 1),  # the uses are a flow, which comes out whole
        bounds=Bounds(0, 99),
        options={"mip_rel_gap": 0},
    )
    return divmod(round(-result.fun), weight) if result.success else None
