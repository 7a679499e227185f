"""Reads clues from the cells, and deals unseen cards so that they fit them. All of it serves both speeds.

`table` is where a `Clues` lies. What is told of a card lies in its `seen` word, as bits for YES and for NO.
"""

from __future__ import annotations

from collections.abc import MutableSequence

from workbench.engine import header
from workbench.rules.chance import advance, below
from workbench.rules.components import header_of
from workbench.rules.knowledge import Clues, hearer_of
from workbench.rules.zones import ALL_FACTS, ALL_SEATS, NO, YES

Cells = MutableSequence[int]
FACTS, HEARERS, FIRST_ROW = header_of(Clues).index("_facts"), header_of(Clues).index("_hearers"), len(header_of(Clues))
_STIRS = 12  # trial swaps for each card with a clue, which even out the order in which they were fitted


def random_below(cells: Cells, count: int) -> int:
    cells[header.RNG] = advance(cells[header.RNG])
    return below(cells[header.RNG], count)


def heard_by(cells: Cells, table: int, seat: int) -> int:
    """The bits of a `seen` word that a seat may read."""
    facts = 0
    for fact in range(cells[table + FACTS]):
        if hearer_of(cells[table + HEARERS], cells[table + HEARERS + 1], fact) in (0, seat + 1):
            facts |= 1 << fact
    return facts << YES | facts << NO


def truth_of(cells: Cells, table: int, at: int, width: int) -> int:
    """All that could be told of the card at `at`."""
    for row in range(table + FIRST_ROW, table + FIRST_ROW + cells[table] * (width + 1), width + 1):
        if all(cells[row + word] == cells[at + word] for word in range(width)):
            return truth_in_row(cells, row, width)
    return ALL_FACTS << NO


def truth_in_row(cells: Cells, row: int, width: int) -> int:
    return cells[row + width] << YES | (ALL_FACTS ^ cells[row + width]) << NO


def retell(cells: Cells, table: int, slot: int, width: int) -> None:
    """What other seats were told of this place is now told of the card that lies there."""
    seen = cells[slot + width]
    if seen > ALL_SEATS:
        facts = (seen >> YES | seen >> NO) & ALL_FACTS
        cells[slot + width] = seen & ALL_SEATS | truth_of(cells, table, slot, width) & (facts << YES | facts << NO)


def fitted(cells: Cells, needs: list[int], truths: list[int]) -> list[int]:
    """For each place a card, whose truth has all that the place needs. The cards come in a random order."""
    holders = [-1] * len(truths)  # by card
    clued = [place for place in range(len(needs)) if needs[place]]
    for place in clued:
        _fit(place, needs, truths, holders, [False] * len(truths))
    dealt, spare = [-1] * len(needs), [card for card in range(len(truths)) if holders[card] < 0]
    for card in range(len(truths)):
        if holders[card] >= 0:
            dealt[holders[card]] = card
    for place in range(len(needs)):
        if dealt[place] < 0:
            dealt[place] = spare.pop(random_below(cells, len(spare)))
    for _ in range(_STIRS * len(clued)):
        one, other = clued[random_below(cells, len(clued))], random_below(cells, len(needs))
        if not (needs[one] & ~truths[dealt[other]] or needs[other] & ~truths[dealt[one]]):
            dealt[one], dealt[other] = dealt[other], dealt[one]
    return dealt


def _fit(place: int, needs: list[int], truths: list[int], holders: list[int], tried: list[bool]) -> bool:
    """Takes a free card that fits; or else one whose holder can take another, as in bipartite matching."""
    for card in range(len(truths)):
        if holders[card] < 0 and not needs[place] & ~truths[card]:
            holders[card] = place
            return True
    for card in range(len(truths)):
        if not tried[card] and not needs[place] & ~truths[card]:
            tried[card] = True
            if _fit(holders[card], needs, truths, holders, tried):
                holders[card] = place
                return True
    return False
