"""A quick guess at what a hand's combinations are worth, for the bots. Scores never come from here.

It makes combinations greedily, best paid per card first, and gives part of the points for those that are near.
"""

from .cardsets import COLUMN, RANKS, ROW, SUITS, pile_up, row
from .combinations import FLUSH, FOUR_OF_A_KIND, FULL_HOUSE, SIZES, STRAIGHT, THREE_OF_A_KIND, TWO_PAIR, Straights
from .params import DiceParams

# For each combination, roughly the chance of finding one particular card that it still lacks.
_CHANCE = (0.4, 0.3, 0.4, 0.5, 0.35, 0.2, 0.2)


def outlook(cards: int, jokers: int, params: DiceParams) -> tuple[int, float]:
    """The points that the hand can surely make, and those that it can hope for with more cards."""
    sure, hoped = 0, 0.0
    for kind in params.best_paid_first:
        while True:
            nearest = _nearest(kind, cards, params.straights)
            lacking = SIZES[kind] - nearest.bit_count()
            if lacking > jokers:
                break
            sure += params.points[kind]
            cards &= ~nearest
            jokers -= lacking
        hope = float(params.points[kind])
        for _ in range(lacking - jokers):
            hope *= _CHANCE[kind]
        hoped += hope
    return sure, hoped


def _nearest(kind: int, cards: int, straights: Straights) -> int:
    """The cards that come nearest to being the combination."""
    if kind == FOUR_OF_A_KIND:
        return _group(cards, 4)
    if kind == THREE_OF_A_KIND:
        return _group(cards, 3)
    if kind in (TWO_PAIR, FULL_HOUSE):
        first = _group(cards, 2 if kind == TWO_PAIR else 3)
        return first | _group(cards & ~(_ranks(first) * COLUMN), 2)
    if kind == STRAIGHT:
        ranks, picked = _best_run(_ranks(cards), straights), 0
        for suit in range(SUITS):
            picked |= cards & ranks << RANKS * suit
            ranks &= ~row(cards, suit)
        return picked
    best = 0
    for suit in range(SUITS):
        ranks = row(cards, suit)
        if ranks.bit_count() > best.bit_count():
            picked = _at_most(5, ranks) if kind == FLUSH else _best_run(ranks, straights)
            if picked.bit_count() > best.bit_count():
                best = picked << RANKS * suit
    return best


def _group(cards: int, size: int) -> int:
    """Up to `size` cards of one rank, without breaking up a larger group if that can be helped."""
    piled = pile_up(cards)
    for height in range(size - 1, -1, -1):
        ranks = row(piled, height) & ~row(piled, height + 1) or row(piled, height)
        if ranks:
            return _at_most(size, cards & (ranks & -ranks) * COLUMN)
    return 0


def _ranks(cards: int) -> int:
    return (cards | cards >> RANKS | cards >> 2 * RANKS | cards >> 3 * RANKS) & ROW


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
