"""A quick guess at what a hand's combinations are worth, for the bots. Scores never come from here.

It makes combinations greedily, best paid per card first, and gives part of the points for those that are near.
"""

from functools import lru_cache

from .cardsets import COLUMN, RANKS, ROW, SUITS, pile_up, row
from .combinations import FLUSH, FOUR_OF_A_KIND, FULL_HOUSE, SIZES, STRAIGHT, THREE_OF_A_KIND, TWO_PAIR, Straights
from .params import DiceParams

# For each combination, roughly the chance of finding 0, 1, 2 and more cards that it still lacks.
_CHANCES = tuple(tuple(one**cards for cards in range(6)) for one in (0.4, 0.3, 0.4, 0.5, 0.35, 0.2, 0.2))


@lru_cache(maxsize=1024)
def outlook(cards: int, jokers: int, params: DiceParams) -> tuple[int, float]:
    """The points that the hand can surely make, and those that it can hope for with more cards."""
    sure, hoped = 0, 0.0
    piled = pile_up(cards)
    for kind in params.best_paid_first:
        while True:
            nearest = _nearest(kind, cards, piled, params.straights)
            lacking = SIZES[kind] - nearest.bit_count()
            if lacking > jokers:
                break
            sure += params.points[kind]
            cards, jokers = cards & ~nearest, jokers - lacking
            piled = pile_up(cards)
        hoped += params.points[kind] * _CHANCES[kind][lacking - jokers]
    return sure, hoped


def _nearest(kind: int, cards: int, piled: int, straights: Straights) -> int:
    """The cards that come nearest to being the combination."""
    if kind == FOUR_OF_A_KIND:
        return cards & _best_column(piled, 4)
    if kind == THREE_OF_A_KIND:
        return _at_most(3, cards & _best_column(piled, 3))
    if kind in (TWO_PAIR, FULL_HOUSE):
        size = 2 if kind == TWO_PAIR else 3
        first = _best_column(piled, size)
        return _at_most(size, cards & first) | _at_most(2, cards & _best_column(piled & ~first, 2))
    if kind == STRAIGHT:
        ranks, picked = _best_run(piled & ROW, straights), 0
        for suit in range(SUITS):
            picked |= cards & ranks << RANKS * suit
            ranks &= ~row(cards, suit)
        return picked
    best = 0
    for suit in range(SUITS):
        ranks = row(cards, suit)
        if ranks.bit_count() > best.bit_count():
            picked = _at_most(5, ranks) if kind == FLUSH or ranks.bit_count() == 1 else _best_run(ranks, straights)
            if picked.bit_count() > best.bit_count():
                best = picked << RANKS * suit
    return best


def _best_column(piled: int, size: int) -> int:
    """The rank nearest to a group of `size`, without breaking up a larger group if that can be helped."""
    ranks = piled & ROW
    for height in range(1, size):
        ranks = row(piled, height) or ranks
    ranks = ranks & ~row(piled, size) or ranks
    return (ranks & -ranks) * COLUMN


def _best_run(ranks: int, straights: Straights) -> int:
    best = most = 0
    for run in straights:
        held = (run & ranks).bit_count()
        if held > most:
            best, most = run & ranks, held
    return best


def _at_most(count: int, cards: int) -> int:
    while cards.bit_count() > count:
        cards &= cards - 1
    return cards
