"""Knowledge short of seeing: "these cards are red", "she has no hearts"."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import ClassVar

from workbench.rules.components import Container, T
from workbench.rules.fields import Declaration
from workbench.rules.zones import MOST_FACTS, NO, YES, Zone

HEARER_BITS, HEARERS_A_WORD = 5, 12


class Clues(Container[T]):
    """The cards that exist, and which of them pass each test that has been told. A test is called a fact here.

    Each item is stored as (card, a bit for each fact that is true of it).
    """

    _header: ClassVar[tuple[str, ...]] = ("_size", "_capacity", "_facts", "_hearers", "_more_hearers")
    _size: int
    _capacity: int
    _facts: int
    _hearers: int  # for each fact: the one seat that hears it plus 1, or 0 for all
    _more_hearers: int

    @staticmethod
    def _first_cells(declared: Declaration, sizes: Sequence[int]) -> list[int]:
        return [len(declared.redraw), sizes[0], 0, 0, 0]

    @staticmethod
    def _room(header: Sequence[int]) -> int:
        return header[1]

    def __iter__(self) -> Iterator[T]:
        for index in range(self._size):
            yield self._item(index)[0]

    def __repr__(self) -> str:
        return f"<clues about {self._size} cards>"

    def extend(self, cards: Iterable[T]) -> None:
        """Say which cards exist, before any clue is told."""
        if self._facts:
            raise ValueError("a clue has been told already. Say which cards exist in setup")
        for card in cards:
            if card not in self:
                if self._size == self._capacity:
                    raise IndexError(f"these clues were declared for {self._capacity} different cards")
                self._set_item(self._size, (card, 0))
                self._size += 1

    def tell(self, zone: Zone[T], test: Callable[[T], bool], to: int | None = None) -> None:
        """Every seat, or one, learns of each card in the zone whether it passes the test."""
        fact = self._fact([bool(test(card)) for card in self], 0 if to is None else to + 1)
        for index in range(len(zone)):
            card, seen = zone._item(index)
            if card not in self:
                raise ValueError(f"{card} is not among the cards that these clues were declared with")
            zone._set_item(index, (card, seen | 1 << fact + (YES if test(card) else NO)))
        zone._has_clues = 1

    def clear(self) -> None:
        """Make room for other tests, once all the cards have been shuffled."""
        self._facts = self._hearers = self._more_hearers = 0
        for index in range(self._size):
            self._set_item(index, (self._item(index)[0], 0))

    def _fact(self, passes: list[bool], hearer: int) -> int:
        for fact in range(self._facts):
            is_same = all(passes[index] == bool(self._item(index)[1] >> fact & 1) for index in range(self._size))
            if is_same and hearer_of(self._hearers, self._more_hearers, fact) == hearer:
                return fact
        fact = self._facts
        if fact == MOST_FACTS:
            raise IndexError(f"clues hold {MOST_FACTS} different tests. Call their clear() when the cards are shuffled")
        for index in range(self._size):
            card, facts = self._item(index)
            self._set_item(index, (card, facts | int(passes[index]) << fact))
        if fact < HEARERS_A_WORD:
            self._hearers |= hearer << HEARER_BITS * fact
        else:
            self._more_hearers |= hearer << HEARER_BITS * (fact - HEARERS_A_WORD)
        self._facts += 1
        return fact


def hearer_of(hearers: int, more_hearers: int, fact: int) -> int:
    return (hearers if fact < HEARERS_A_WORD else more_hearers) >> HEARER_BITS * (fact % HEARERS_A_WORD) & 31
