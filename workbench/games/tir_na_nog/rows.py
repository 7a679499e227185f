"""The rows of the card and deck sheets, and what can be wrong with them."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from workbench.errors import WorkbenchError, brief, suggest
from workbench.games.tir_na_nog.cards import Card, CardType
from workbench.games.tir_na_nog.notation import SPOT
from workbench.games.tir_na_nog.text import read_text
from workbench.games.tir_na_nog.wordings import LARGEST_NUMBER, tidy
from workbench.rules import Mistake, Record

RANDOM = "random"
MOST_COPIES = 10_000
LONGEST_NAME = 60
_NOTATION = re.compile(rf"\b(at|to|in) ({SPOT})\b|\bability [0-9]+\b")


class CardRow(Record):
    name: str
    type: CardType
    cost: int
    attack: int | None = None
    health: int | None = None
    text: str = ""

    def mistakes(self) -> Iterator[Mistake]:
        if len(self.name) > LONGEST_NAME:
            yield Mistake("name", f"The name has {len(self.name)} characters, and the limit is {LONGEST_NAME}.")
        elif not tidy(self.name):
            yield Mistake("name", "The name has no visible letters.")
        elif clash := _NOTATION.search(tidy(self.name)):
            yield Mistake("name", f"{clash[0]!r} would read as a part of an action. Reword the name.")
        yield from _out_of_range("cost", self.cost, 0)
        for column, value, least in (("attack", self.attack, 0), ("health", self.health, 1)):
            if self.type is CardType.UNIT:
                yield from _out_of_range(column, value, least)
            elif value:
                yield Mistake(column, f"Only a unit has {column}. Empty the cell, or make the type 'unit'.")
        try:
            read_text(self.text, self.type)
        except WorkbenchError as error:
            yield Mistake("text", str(error)[0].upper() + str(error)[1:])


def _out_of_range(column: str, value: int | None, least: int) -> Iterator[Mistake]:
    if value is None or not least <= value <= LARGEST_NUMBER:
        found = "The cell is empty" if value is None else f"{value} is out of range"
        yield Mistake(column, f"{found}. Give this card's {column}, from {least} to {LARGEST_NUMBER}.")


class DeckRow(Record):
    deck: str | None  # empty under a merged cell, or where the name is written once
    card: str
    count: int

    def mistakes(self) -> Iterator[Mistake]:
        if not 0 <= self.count <= MOST_COPIES:
            yield Mistake("count", f"{self.count} is out of range. Give a count from 0 to {MOST_COPIES:,}.")


class Deck(Record):
    name: str
    cards: tuple[Card, ...]


class DeckChoice(Record):
    """The decks that a seat may be dealt."""

    decks: tuple[Deck, ...]


class DeckLists:
    """The rows of a deck sheet, by deck."""

    def __init__(self, rows: Sequence[DeckRow]) -> None:
        self._first = rows[0]
        self._decks: dict[str, list[DeckRow]] = {}
        name = ""
        for row in rows:
            name = tidy(row.deck) if row.deck else name
            self._decks.setdefault(name, []).append(row)
        # A slip in one row's deck would quietly make a deck of its own, and leave its neighbour short.
        neighbours = [pair for one, other in pairwise(self._decks) for pair in ((one, other), (other, one))]
        self._slips = {lone: whole for lone, whole in neighbours if self._is_slip(lone, whole)}

    def _is_slip(self, lone: str, whole: str) -> bool:
        if len(self._decks[lone]) > 1 or len(self._decks[whole]) < 3 or re.search(r"[0-9]|\s\S$", lone):
            return False
        return difflib.SequenceMatcher(None, lone[:LONGEST_NAME], whole[:LONGEST_NAME]).ratio() >= 0.8

    def mistakes(self, row: DeckRow) -> Iterator[Mistake]:
        if row is self._first and not row.deck:
            yield Mistake("deck", "The first row needs its deck's name, in a column headed 'deck'.")
        elif row.deck and tidy(row.deck) in self._slips:
            meant = self._decks[self._slips[tidy(row.deck)]][0].deck
            yield Mistake(
                "deck", f"Only this row is in {brief(row.deck)}. Write {brief(meant)}, or a name less like it."
            )

    def meant_by(self, name: str) -> list[list[DeckRow]]:
        """The rows of each deck that a name in `matchup` stands for."""
        if tidy(name) in self._decks:
            return [self._decks[tidy(name)]]
        if tidy(name) == RANDOM:
            return list(self._decks.values())
        names = (*(rows[0].deck or "" for rows in self._decks.values()), RANDOM)
        raise WorkbenchError(f"matchup names the deck {brief(name)}, which is not in decks. {suggest(name, names)}")


def scaled(counts: Sequence[int], size: int) -> list[int]:
    """R3: in proportion, by largest remainder, ties in list order."""
    total = sum(counts)
    shares = [divmod(count * size, total) for count in counts]
    spare = size - sum(whole for whole, _ in shares)
    rounded_up = sorted(range(len(counts)), key=lambda place: -shares[place][1])[:spare]
    return [whole + (place in rounded_up) for place, (whole, _) in enumerate(shares)]
