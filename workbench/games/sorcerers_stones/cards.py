"""A hand of power cards. It is one number, since the bots copy every hand for every action that they try."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.rules import Record

from .notation import TOP_CARD


class Cards(Record):
    bits: int

    def __iter__(self) -> Iterator[int]:
        bits = self.bits
        while bits:
            yield (bits & -bits).bit_length() - 1
            bits &= bits - 1

    def plus(self, card: int) -> Cards:
        return Cards(self.bits | 1 << card)

    def minus(self, card: int) -> Cards:
        return Cards(self.bits & ~(1 << card))

    def outside(self, others: Cards) -> Cards:
        return Cards(self.bits & ~others.bits)


NO_CARDS = Cards(0)
ALL_CARDS = Cards(sum(1 << card for card in range(1, TOP_CARD + 1)))
