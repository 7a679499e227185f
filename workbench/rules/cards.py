"""The ordinary deck of playing cards."""

from __future__ import annotations

import unicodedata
from enum import IntEnum

from workbench.errors import WorkbenchError
from workbench.rules.drawn import AlsoDrawn
from workbench.rules.records import Record

_RANKS = "A23456789TJQK"
_SUITS = "SHDC"
_SYMBOLS = str.maketrans("♠♥♦♣♤♡♢♧", _SUITS * 2, " \ufe0e\ufe0f")


class Suit(IntEnum):
    SPADES = 0
    HEARTS = 1
    DIAMONDS = 2
    CLUBS = 3


class PlayingCard(Record, metaclass=AlsoDrawn):
    """Ranks run from 1 (ace) to 13 (king), and a joker's is 0. It reads as rank then suit: AS, 7H, TD, JK."""

    rank: int
    suit: Suit

    def __str__(self) -> str:
        return _RANKS[self.rank - 1] + _SUITS[self.suit] if self.rank else "JK"

    @classmethod
    def parse(cls, text: str) -> PlayingCard:
        code = unicodedata.normalize("NFKC", text).strip().upper().translate(_SYMBOLS).replace("10", "T")
        if code in ("JK", "JOKER"):
            return JOKER
        if len(code) != 2 or code[0] not in _RANKS or code[1] not in _SUITS:
            raise WorkbenchError(
                f"{text!r} is not a card. Write a rank (A, 2 to 9, T, J, Q, K) and a suit (S, H, D, C), "
                "such as 'AS' or '7H'; a joker is 'JK'."
            )
        return cls(_RANKS.index(code[0]) + 1, Suit(_SUITS.index(code[1])))


JOKER = PlayingCard(0, Suit.SPADES)


def playing_cards(ranks: int = 13, jokers: int = 0) -> list[PlayingCard]:
    """A deck in order, with the lowest `ranks` ranks from the ace up."""
    return [PlayingCard(rank, suit) for suit in Suit for rank in range(1, ranks + 1)] + [JOKER] * jokers
