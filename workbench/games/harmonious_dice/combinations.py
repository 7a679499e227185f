"""Can one hand make all of a list of combinations at once? (D14, D15)

The search lays out the combinations that leave the least freedom first: fours of a kind and straight flushes, which
name their cards; then the suits of the flushes; then straights, threes and pairs, which name only ranks. Two facts
keep it small.

A joker is only spent on a card that is not there. Were it spent on a card that is, the two could swap places.

The cards of a flush are never picked. By Hall's marriage theorem, the flushes and the rank combinations fit together
exactly when this holds for every group of flush suits: the rank combinations can be made from the *other* suits, with
the jokers and the cards that the group's flushes leave over all counted as wild. Each such condition is a `Supply`.
"""

from functools import lru_cache

from .cardsets import COLUMN, RANKS, ROW, SUITS, missing, pile_up, row, take_one_of_each

TWO_PAIR, THREE_OF_A_KIND, STRAIGHT, FLUSH, FULL_HOUSE, FOUR_OF_A_KIND, STRAIGHT_FLUSH = range(7)
SIZES = (4, 3, 5, 5, 5, 4, 5)

Order = list[int]  # how many of each combination are wanted
Straights = tuple[int, ...]  # the sets of ranks that are consecutive
Layout = tuple[int, int, int]  # a number of straight flushes in one suit, the ranks they use, and the jokers
Supply = tuple[int, int]  # cards, and how many wild cards go with them

# The (threes, pairs) that one rank can give. The last three take jokers.
_USES_OF_A_RANK = ((1, 0), (0, 2), (0, 1), (1, 1), (2, 0), (0, 3))


def can_make(cards: int, jokers: int, order: Order, straights: Straights) -> bool:
    """Whether the hand holds the whole order, with no card serving twice."""
    return _lay_fours(cards, jokers, order, straights, order[FOUR_OF_A_KIND], 0)


def _lay_fours(cards: int, jokers: int, order: Order, straights: Straights, fours: int, first_rank: int) -> bool:
    if not _looks_possible(cards, jokers, order, straights, fours, order[STRAIGHT_FLUSH]):
        return False
    if fours == 0:
        return _lay_straight_flushes(cards, jokers, order, straights)
    for rank in range(first_rank, RANKS):
        four = COLUMN << rank
        left = jokers - missing(four, cards)
        if left >= 0 and _lay_fours(cards & ~four, left, order, straights, fours - 1, rank + 1):
            return True
    return False


def _lay_straight_flushes(cards: int, jokers: int, order: Order, straights: Straights) -> bool:
    if order[STRAIGHT_FLUSH] == 0:
        return _lay_the_rest(cards, jokers, order, straights)
    layouts = [_layouts(row(cards, suit), jokers, straights) for suit in range(SUITS)]
    # most[suit][jokers]: how many straight flushes this suit and the later ones can give
    most = [[0] * (jokers + 1) for _ in range(SUITS + 1)]
    for suit in range(SUITS - 1, -1, -1):
        for count, _, spent in layouts[suit]:
            for left in range(jokers - spent + 1):
                most[suit][spent + left] = max(most[suit][spent + left], count + most[suit + 1][left])
    return _lay_suit(cards, jokers, order, straights, layouts, most, order[STRAIGHT_FLUSH], 0, 0)


@lru_cache(maxsize=4096)
def _layouts(ranks: int, jokers: int, straights: Straights) -> list[Layout]:
    """Every different outcome of laying straight flushes in one suit, the most first."""
    layouts = [(0, 0, 0)]
    done = 0
    while done < len(layouts):
        count, used, spent = layouts[done]
        done += 1
        for run in straights:
            layout = (count + 1, used | run & ranks, spent + missing(run, ranks & ~used))
            if layout[2] <= jokers and layout not in layouts:
                layouts.append(layout)
    return list(reversed(layouts))


def _lay_suit(
    cards: int,
    jokers: int,
    order: Order,
    straights: Straights,
    layouts: list[list[Layout]],
    most: list[list[int]],
    runs: int,
    suit: int,
    first: int,
) -> bool:
    if runs == 0:
        return _lay_the_rest(cards, jokers, order, straights)
    twins = row(cards, suit) == row(cards, suit + 1)  # then swapping their layouts gives nothing new
    for index in range(first, len(layouts[suit])):
        count, used, spent = layouts[suit][index]
        if spent <= jokers and 0 <= runs - count <= most[suit + 1][jokers - spent]:
            rest = cards & ~(used << RANKS * suit)
            if count > 0 and not _looks_possible(rest, jokers - spent, order, straights, 0, runs - count):
                continue
            if _lay_suit(rest, jokers - spent, order, straights, layouts, most, runs - count, suit + 1, index * twins):
                return True
    return False


def _lay_the_rest(cards: int, jokers: int, order: Order, straights: Straights) -> bool:
    # With no flush left either, suits do not matter, and so `_looks_possible` has given the exact answer.
    return order[FLUSH] == 0 or _choose_flush_suits([(cards, jokers)], order, straights, order[FLUSH], 0)


def _choose_flush_suits(supplies: list[Supply], order: Order, straights: Straights, flushes: int, suit: int) -> bool:
    """`supplies` has one entry for each group of the suits chosen so far, the empty group first."""
    if flushes == 0:
        piled = [(pile_up(cards), wild) for cards, wild in supplies]
        return _lay_straights(piled, order, straights, order[STRAIGHT], 0, 0)
    if suit == SUITS:
        return False
    own = supplies[0][0] & ROW << RANKS * suit
    fewest_wild = min(wild for _, wild in supplies)
    for count in range(min(flushes, (own.bit_count() + fewest_wild) // 5), 0, -1):
        with_suit = [(cards & ~own, wild + own.bit_count() - 5 * count) for cards, wild in supplies]
        if _choose_flush_suits(supplies + with_suit, order, straights, flushes - count, suit + 1):
            return True
    return _choose_flush_suits(supplies, order, straights, flushes, suit + 1)


def _lay_straights(
    supplies: list[Supply], order: Order, straights: Straights, runs: int, first: int, fours: int
) -> bool:
    """Lay straights and then the groups of one rank, from every one of these piled supplies alike."""
    threes = order[THREE_OF_A_KIND] + order[FULL_HOUSE]
    pairs = 2 * order[TWO_PAIR] + order[FULL_HOUSE]
    if not _enough_for_groups(supplies, fours, threes, pairs):
        return False
    if runs == 0:
        # Fours still to lay mean that this is only a first look, which `_lay_fours` follows up.
        return fours > 0 or _lay_groups(supplies, order, threes, pairs, 0)

    open_indexes = list(range(first, len(straights)))
    for piled, wild in supplies:
        open_indexes = [index for index in open_indexes if missing(straights[index], piled) <= wild]
    within_reach = 0
    for index in open_indexes:
        within_reach |= straights[index] * COLUMN
    if any((piled & within_reach).bit_count() + wild < 5 * runs for piled, wild in supplies):
        return False

    for index in open_indexes:
        ranks = straights[index]
        rest = [(take_one_of_each(piled, ranks), wild - missing(ranks, piled)) for piled, wild in supplies]
        if _lay_straights(rest, order, straights, runs - 1, index, fours):
            return True
    return False


def _lay_groups(supplies: list[Supply], order: Order, threes: int, pairs: int, first_rank: int) -> bool:
    if threes + pairs == 0:
        return True
    cards, jokers = supplies[0]
    for rank in range(first_rank, RANKS):
        column, later = COLUMN << rank, (ROW >> rank + 1 << rank + 1) * COLUMN
        at_hand = (cards & column).bit_count() + jokers
        if at_hand < (2 if pairs else 3):
            continue
        for own_threes, own_pairs in _USES_OF_A_RANK:
            size = 3 * own_threes + 2 * own_pairs
            if size > at_hand or own_threes > threes or own_pairs > pairs:
                continue
            # D14: a two pair or full house has two different ranks, so none can hold two groups of this one.
            if own_pairs + max(0, own_threes - order[THREE_OF_A_KIND]) > order[TWO_PAIR] + order[FULL_HOUSE]:
                continue
            rest = [(piled & later, wild - max(0, size - (piled & column).bit_count())) for piled, wild in supplies]
            if _enough_for_groups(rest, 0, threes - own_threes, pairs - own_pairs) and _lay_groups(
                rest, order, threes - own_threes, pairs - own_pairs, rank + 1
            ):
                return True
    return False


# Bounds. Each may say yes in error, which costs time, but never no.


def _looks_possible(cards: int, jokers: int, order: Order, straights: Straights, fours: int, runs: int) -> bool:
    """Whether suits alone and ranks alone allow the order, with so many fours and straight flushes still to lay."""
    fives = runs + order[FLUSH]
    if fives > 0 and _most_flushes(cards, jokers, fours) < fives:
        return False
    return _lay_straights([(pile_up(cards), jokers)], order, straights, runs + order[STRAIGHT], 0, fours)


def _most_flushes(cards: int, jokers: int, fours: int) -> int:
    """How many flushes there could be, once each four of a kind has taken a card from every suit."""
    flushes = one_short = two_short = 0
    for suit in range(SUITS):
        size = max(0, row(cards, suit).bit_count() - fours)
        flushes += size // 5
        one_short += size % 5 == 4
        two_short += size % 5 == 3
    return flushes + max(min(jokers, one_short), min(jokers // 2, two_short))


def _enough_for_groups(supplies: list[Supply], fours: int, threes: int, pairs: int) -> bool:
    """Count the fewest wild cards that the groups need, from how many ranks are held two, three and four times."""
    for piled, wild in supplies:
        twice = (piled >> RANKS & ROW).bit_count()
        thrice = (piled >> 2 * RANKS & ROW).bit_count()
        four_times = (piled >> 3 * RANKS).bit_count()
        fourth_cards = max(0, fours - four_times)
        third_cards = max(0, fours + threes - thrice)
        # A rank held four times gives two pairs, but a three leaves no pair behind.
        second_cards = max(
            0,
            2 * fours + threes + pairs - twice - four_times - fourth_cards,
            2 * fours + 2 * threes + pairs - twice - thrice - third_cards,
        )
        if fourth_cards + third_cards + second_cards > wild:
            return False
        if 4 * fours + 3 * threes + 2 * pairs > piled.bit_count() + wild:
            return False
    return True
