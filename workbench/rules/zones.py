"""Places that hold cards, and remember which seats have seen each one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, overload

from workbench.rules.components import Replaceable, T, one_place

MOST_SEATS = 16
ALL_SEATS = (1 << MOST_SEATS) - 1
# Above a card's bits for the seats that know it lie those for what has been told of it: see knowledge.py.
MOST_FACTS = 23
YES, NO, ALL_FACTS = MOST_SEATS, MOST_SEATS + MOST_FACTS, (1 << MOST_FACTS) - 1


class Zone(Replaceable[T]):
    """A deck, hand, pile or row. The last card is the top one.

    Each item is stored as (card, the seats that know it as a bit mask).
    """

    _header = ("_size", "_capacity", "_audience", "_ordered", "_has_clues")
    _size: int
    _capacity: int
    _audience: int  # the seats that see everything here
    _ordered: int  # whether the others can follow a card's place
    _has_clues: int

    def __len__(self) -> int:
        return self._size

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return list(self)[index]
        card: T = self._item(self._place(index))[0]
        return card

    def __setitem__(self, index: int, card: T) -> None:
        self._set_item(self._place(one_place(index)), (card, self._audience))

    def __iter__(self) -> Iterator[T]:
        index = 0
        while index < self._size:
            yield self._item(index)[0]
            index += 1

    def __repr__(self) -> str:
        return f"[{', '.join(map(str, self))}]"

    def __add__(self, cards: Iterable[T]) -> list[T]:
        return NotImplemented if isinstance(cards, int | float) else [*self, *cards]

    def __radd__(self, cards: list[T]) -> list[T]:
        return [*cards, *self] if isinstance(cards, list) else NotImplemented

    def __iadd__(self, cards: Iterable[T]) -> Self:
        self.extend(list(cards))
        return self

    @property
    def top(self) -> T:
        return self[-1]

    def count(self, card: T) -> int:
        return sum(held == card for held in self)

    def index(self, card: T) -> int:
        for index in range(self._size):
            if self._item(index)[0] == card:
                return index
        raise ValueError(f"{card} is not in this zone")

    def append(self, card: T) -> None:
        """Bring a card into the game, on top. Between zones use `deal` or `give`, which carry who saw it."""
        self._put(card, 0)

    def extend(self, cards: Iterable[T]) -> None:
        for card in cards:
            self._put(card, 0)

    def insert(self, index: int, card: T) -> None:
        """Bring a card into the game at a place. 0 is the bottom."""
        place = max(0, min(self._size, index + self._size * (index < 0)))
        self._put(card, 0)
        added = self._item(self._size - 1)
        self._move(place + 1, place, self._size - 1 - place)
        self._set_item(place, added)

    def pop(self, index: int = -1) -> T:
        """Take a card out of the game, by default the top one."""
        place = self._place(index)
        card: T = self._item(place)[0]
        self._take_out(place)
        return card

    def __delitem__(self, index: int) -> None:
        self.pop(one_place(index))

    def remove(self, card: T) -> None:
        """Take a named card out of the game, openly."""
        self._take_out(self._find(card))

    def clear(self) -> None:
        self._size = 0

    def deal(self, to: Zone[T], count: int = 1) -> None:
        """Move cards from the top, one by one."""
        for _ in range(count):
            self.give_at(-1, to)

    def give(self, card: T, to: Zone[T]) -> None:
        """Move a named card. Seats that see neither zone lose track of what is left here."""
        self._hand_over(self._find(card), to)

    def give_at(self, index: int, to: Zone[T]) -> None:
        """Move the card at a place. Whoever knew it still does, unless it is drawn from a hand."""
        place = self._place(index)
        if self._ordered:
            card, seen = self._item(place)
            self._close(place)
            to._put(card, seen)
        else:
            self._merge_knowledge(place)
            self._hand_over(place, to)

    def give_all(self, to: Zone[T]) -> None:
        """Move every card, keeping their order."""
        if to is self:
            return
        for index in range(self._size):
            card, seen = self._item(index)
            to._put(card, seen if self._ordered or not to._ordered else self._audience)
        self._size = 0

    def top_to_bottom(self) -> None:
        """Slide the top card under the others."""
        top = self._item(self._place(-1))
        self._move(1, 0, self._size - 1)
        self._set_item(0, top)

    def sort(self, *, key: Callable[[T], Any] | None = None, reverse: bool = False) -> None:
        """In a hand, the others still know the cards that they knew. Elsewhere they lose track of hidden ones."""
        rows = [self._item(index) for index in range(self._size)]
        rows.sort(key=lambda row: row[0] if key is None else key(row[0]), reverse=reverse)
        for index, (card, seen) in enumerate(rows):
            self._set_item(index, (card, self._audience if self._ordered else seen))

    def reverse(self) -> None:
        for index, row in enumerate([self._item(index) for index in range(self._size)]):
            self._set_item(self._size - 1 - index, row)

    def reveal(self, to: int | None = None) -> None:
        """Show every card here to one seat, or to all."""
        for index in range(self._size):
            self.reveal_at(index, to)

    def reveal_at(self, index: int, to: int | None = None) -> None:
        """Show one card to one seat, or to all."""
        place = self._place(index)
        card, seen = self._item(place)
        self._set_item(place, (card, seen | (ALL_SEATS if to is None else 1 << to)))

    def _place(self, index: int) -> int:
        place = index + self._size if index < 0 else index
        if not 0 <= place < self._size:
            raise IndexError(f"there is no card {index} among {self._size}" if self._size else "the zone is empty")
        return place

    def _put(self, card: T, seen: int) -> None:
        size = self._size
        if size == self._capacity:
            raise IndexError(f"the zone is full: it was declared to hold {self._capacity}")
        self._set_item(size, (card, seen | self._audience))
        self._size = size + 1

    def _close(self, place: int) -> None:
        self._size -= 1
        if place < self._size:
            self._move(place, place + 1, self._size - place)

    def _hand_over(self, place: int, to: Zone[T]) -> None:
        watchers = self._audience | to._audience
        card, known = self._item(place)[0], watchers
        if self._has_clues and watchers != ALL_SEATS:  # what was told of all the cards stays true of each
            common = ~ALL_SEATS
            for index in range(self._size):
                common &= self._item(index)[1]
            known |= common
        self._take_out(place)
        if watchers != ALL_SEATS:
            for index in range(self._size):
                kept, seen = self._item(index)
                self._set_item(index, (kept, seen & known))
        to._put(card, known)

    def _take_out(self, place: int) -> None:
        if self._has_clues and not self._ordered:
            self._blur_clues(place)
        self._close(place)

    def _blur_clues(self, leaving: int) -> None:
        """Nobody can tell whether the card that leaves a hand was there when a clue was told, or came later."""
        everywhere, anywhere_true = ALL_FACTS, 0
        for index in range(self._size):
            seen = self._item(index)[1]
            everywhere, anywhere_true = everywhere & (seen >> YES | seen >> NO), anywhere_true | seen >> YES
        lost = anywhere_true & ~everywhere & ALL_FACTS
        kept = ~(lost << YES | lost << NO)
        own = most = self._item(leaving)[1] & kept & ~ALL_SEATS
        oldest = leaving
        for index in range(self._size):
            card, seen = self._item(index)
            self._set_item(index, (card, seen & kept))
            if seen & kept & most == most != seen & kept & ~ALL_SEATS:
                oldest, most = index, seen & kept & ~ALL_SEATS
        card, seen = self._item(oldest)
        self._set_item(oldest, (card, seen & ALL_SEATS | own))

    def _find(self, card: T) -> int:
        place = self.index(card)
        if self._audience != ALL_SEATS:
            self._merge_knowledge(place)
        return place

    def _merge_knowledge(self, place: int) -> None:
        """Of equal cards the known one must leave; otherwise a seat would learn that there were two."""
        card, known = self._item(place)
        for index in range(self._size):
            other, seen = self._item(index)
            if index != place and other == card:
                self._set_item(index, (other, seen & (known | ~ALL_SEATS)))
                known |= seen & ALL_SEATS
        self._set_item(place, (card, known))


class Secret(Zone[T]):
    """One hidden value, such as a role or a number written down. Setting it hides it again."""

    @property
    def value(self) -> T:
        return self[0]

    @value.setter
    def value(self, value: T) -> None:
        self[0] = value
