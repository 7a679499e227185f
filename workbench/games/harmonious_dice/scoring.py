"""The split of a hand that scores most (D14, D17), exact for any hand and any point values.

A branch-and-bound search runs over *how many* of each combination to make, best paid per card first, and asks
`can_make` only about the orders that could still beat the best one so far.
"""

from functools import lru_cache

from .cardsets import sort_suits
from .combinations import FLUSH, SIZES, STRAIGHT, STRAIGHT_FLUSH, Order, Straights, can_make

Points = tuple[int, ...]  # what each combination pays
Counts = tuple[int, int, int, int, int, int, int]  # how many of each are made
Offer = tuple[int, int, int]  # a combination, its points, and the most of it that the hand could make
Worth = tuple[int, int]  # a split's points, then those of its best combination: the order of D17

_WHOLE = 60  # a multiple of every size, so that points per card are whole numbers


@lru_cache(maxsize=1024)
def best_split(cards: int, jokers: int, points: Points, straights: Straights) -> Counts:
    """How many of each combination the best split makes. Those that pay nothing are never made."""
    cards = sort_suits(cards)
    size = cards.bit_count() + jokers
    offers: list[Offer] = []
    for kind in range(len(SIZES)):
        if _worth_making(kind, points):
            most = _most_of(kind, cards, jokers, straights)
            if most > 0:
                offers.append((kind, points[kind], most))
    offers = sorted(offers, key=lambda offer: -offer[1] * _WHOLE // SIZES[offer[0]])

    best = [0] * len(SIZES)
    _improve(best, [0] * len(SIZES), offers, size, cards, jokers, points, straights)
    return (best[0], best[1], best[2], best[3], best[4], best[5], best[6])


def _worth_making(kind: int, points: Points) -> bool:
    if kind == STRAIGHT_FLUSH:  # its cards are a straight and a flush as well
        return points[kind] > max(points[STRAIGHT], points[FLUSH])
    return points[kind] > 0


def _most_of(kind: int, cards: int, jokers: int, straights: Straights) -> int:
    order = [0] * len(SIZES)
    order[kind] = 1
    while order[kind] * SIZES[kind] <= cards.bit_count() + jokers and can_make(cards, jokers, order, straights):
        order[kind] += 1
    return order[kind] - 1


def _improve(
    best: Order,
    order: Order,
    offers: list[Offer],
    room: int,
    cards: int,
    jokers: int,
    points: Points,
    straights: Straights,
) -> None:
    """Extend `order`, which the hand can make with `room` cards to spare, and keep the best outcome in `best`."""
    total, top = _worth(order, points)
    if (total, top) > _worth(best, points):
        for kind in range(len(SIZES)):
            best[kind] = order[kind]
    if len(offers) == 0:
        return
    kind, _, most = offers[0]
    later = offers[1:]
    possible = total == 0  # `most` was found on the whole hand
    for count in range(min(most, room // SIZES[kind]), -1, -1):
        order[kind] = count
        left = room - count * SIZES[kind]
        if _ceiling(_worth(order, points), later, left) > _worth(best, points):
            possible = possible or count == 0 or can_make(cards, jokers, order, straights)
            if possible:
                _improve(best, order, later, left, cards, jokers, points, straights)


def _worth(order: Order, points: Points) -> Worth:
    total = top = 0
    for kind in range(len(SIZES)):
        if order[kind] > 0:
            total += order[kind] * points[kind]
            top = max(top, points[kind])
    return total, top


def _ceiling(worth: Worth, offers: list[Offer], room: int) -> Worth:
    """No better than this can come of `room` more cards: each is paid at the best rate that is not used up."""
    total, top = worth
    extra = 0
    unpaid = room
    for kind, pay, most in offers:
        if SIZES[kind] <= room:
            paid = min(unpaid, most * SIZES[kind])
            extra += paid * pay * _WHOLE // SIZES[kind]
            unpaid -= paid
            top = max(top, pay)
    return total + extra // _WHOLE, top
