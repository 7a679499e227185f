"""Sets of playing cards as the bits of one integer, which is what makes hand scoring quick.

Picture a grid with a row of 13 bits for each suit and a column for each rank, ace first. Jokers are counted apart.
Where suits do not matter the grid is *piled*: each column's cards drop to the lowest rows, so that row 0 marks the
ranks held at least once, row 1 those held at least twice, and so on.
"""

from collections.abc import Iterable

from workbench.rules import PlayingCard

RANKS = 13
SUITS = 4
ROW = (1 << RANKS) - 1
COLUMN = sum(1 << RANKS * suit for suit in range(SUITS))


def cards_and_jokers(hand: Iterable[PlayingCard]) -> tuple[int, int]:
    cards = jokers = 0
    for card in hand:
        if card.rank == 0:
            jokers += 1
        else:
            cards |= 1 << RANKS * card.suit + card.rank - 1
    return cards, jokers


def row(cards: int, index: int) -> int:
    """The ranks in one row of the grid."""
    return cards >> RANKS * index & ROW


def pile_up(cards: int) -> int:
    """Forget the suits."""
    piled = 0
    for suit in range(SUITS):
        piled |= (piled << RANKS | ROW) & row(cards, suit) * COLUMN
    return piled


def sort_suits(cards: int) -> int:
    """Rename the suits, which changes no score, so that those with the same ranks are neighbours."""
    rows = sorted([row(cards, suit) for suit in range(SUITS)])
    return sum(ranks << RANKS * suit for suit, ranks in enumerate(rows))


def take_one_of_each(piled: int, ranks: int) -> int:
    """What is left of piled cards when the given ranks each lose one, if they have one."""
    columns = ranks * COLUMN
    return piled & ~columns | piled >> RANKS & columns


def missing(wanted: int, cards: int) -> int:
    """How many of the wanted cards jokers would have to stand for."""
    return (wanted & ~cards).bit_count()


def straight_ranks(ranks: int, wrap: bool) -> tuple[int, ...]:
    """D15: every set of five consecutive ranks in a deck of so many ranks."""
    starts = range(ranks if wrap else ranks - 3)  # without wrapping, the last one ends on the ace
    return tuple(sorted({sum(1 << (start + step) % ranks for step in range(5)) for start in starts}))
