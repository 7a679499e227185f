"""Which cards a seat never saw in a match, so that its report can keep their names out of people's words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from workbench.engine.notation import to_json
from workbench.play.match import Match

_RANKS = {"A": "ace 에이스", "T": "10 ten", "J": "jack 잭", "Q": "queen 퀸", "K": "king 킹"}
_RANKS |= dict(zip("23456789", ("two", "three", "four", "five", "six", "seven", "eight", "nine"), strict=True))
_SUITS = {"S": ("♠♤", "spades?|스페이드"), "H": ("♥♡❤", "hearts?|하트"), "D": ("♦♢", "diamonds?|다이아(?:몬드)?")}
_SUITS["C"] = "♣♧", "clubs?|클럽|클로버"
CARD_WORDS = re.compile(  # that suggest a sentence is about who has what
    r"\b(hands?|holds?|holding|has|had|draws?|drew|deck|pile|bluff\w*|secret\w*|hidden|role|aces?|kings?|queens?|jacks?"
    r"|jokers?|spades?|hearts?|diamonds?|clubs?)\b|[♠-♧]|손패|카드|덱|가지고|들고",
    re.IGNORECASE,
)


class CardWatch:
    def __init__(self, match: Match) -> None:
        self._zones = match.description.zones
        self._seen_by: dict[tuple[Any, Any], int] = defaultdict(int)  # by kind and card: a bit for each seat

    def look(self, moment: Match) -> None:
        for zone in self._zones:
            for card, seen in zone.cards(moment.machine.cells):
                self._seen_by[zone.kind, card] |= seen

    def unseen(self, seat: int, told: Iterable[str]) -> list[str]:
        """`told` is all that the seat read, since a card may be shown outside any zone. Bare numbers are no names."""
        names: tuple[set[str], set[str]] = set(), set()
        for (kind, card), seats in self._seen_by.items():
            names[seats >> seat & 1].update(_texts([to_json(kind, card, loadable) for loadable in (True, False)]))
        hidden = [name for name in names[0] - names[1] if any(map(str.isalpha, name))]
        return sorted(set(hidden).difference(naming(hidden).findall("\n".join(told))))


def naming(names: Iterable[str]) -> re.Pattern[str]:
    """Finds the names as whole words. A Korean particle may follow one without a space."""
    either = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![A-Za-z0-9])(?:{either})(?![A-Za-z0-9])")


def naming_loosely(names: Iterable[str]) -> re.Pattern[str]:
    """Also as people type them: in any case, and QS as Q♠, ♠Q or the queen of spades."""
    either = "|".join(map(_spellings, sorted(filter(None, names), key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![A-Za-z0-9])(?:{either})(?![A-Za-z0-9])", re.IGNORECASE)


def _spellings(name: str) -> str:
    if name == "JK":
        return "JK|joker|조커"
    if len(name) != 2 or name[0] not in _RANKS or name[1] not in _SUITS:
        return (
            r"[\s_-]+".join(map(re.escape, re.split(r"[\s_-]+", name))) if len(name) > 2 else f"(?-i:{re.escape(name)})"
        )
    rank = f"(?:{'|'.join([name[0], *_RANKS[name[0]].split()])})"
    signs, words = _SUITS[name[1]]
    suit = f"(?:[{signs}][\ufe0e\ufe0f]?|{words})"
    code = f"(?-i:A[{name[1]}])" if name[0] == "A" else f"(?:T|10){name[1]}" if name[0] == "T" else name  # not "as"
    lone_a = "(?!(?-i:a)\\s)" if name[0] == "A" else ""  # nor "a heart"
    return rf"{code}|{lone_a}{rank}(?: of | ?){suit}|{suit} ?{lone_a}{rank}"


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
