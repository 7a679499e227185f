from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from workbench.assets import DATA
from workbench.rules import Mistake, Record, WorkbenchError, param, sheet

MOST_PILES = 16
MOST_CARDS = 400  # that one player could come to own


class Card(Record, text="{name}"):
    name: str


class Design(Record):
    """A row of the sheet: what is printed on a card, and how many there are."""

    name: str
    kind: Literal["coin", "point", "action"]
    cost: int
    coins: int = 0
    points: int = 0
    cards: int = 0
    actions: int = 0
    buys: int = 0
    trash: int = 0  # the most cards that it lets you trash from your hand
    pile: int = 10  # copies in the supply
    start: int = 0  # copies in each starting deck

    def mistakes(self) -> Iterator[Mistake]:
        for column in ("cost", "coins", "cards", "actions", "buys", "trash", "start"):
            if not 0 <= getattr(self, column) <= 99:
                yield Mistake(column, "It must be from 0 to 99.")
        if self.pile < 1:
            yield Mistake("pile", "A pile needs at least one card.")
        for column in ("cards", "actions", "buys", "trash"):
            if self.kind != "action" and getattr(self, column):
                yield Mistake(column, "Only an action card can have this.")
        if self.kind == "point" and self.coins:
            yield Mistake("coins", "A point card is never played, so it cannot give coins.")


class Params:
    players: int = param(2, 2, 4, "Players")
    cards: tuple[Design, ...] = sheet(
        DATA / "deck-builder" / "cards.csv", "The cards", key="name", length=(1, MOST_PILES)
    )
    hand_size: int = param(5, 1, 10, "Cards drawn for each turn")
    empty_piles: int = param(3, 1, MOST_PILES, "Empty piles that end the game")
    turn_limit: int = param(50, 1, 200, "The most turns that each player takes")

    def check(self) -> None:
        if not any(design.kind == "point" for design in self.cards):
            raise WorkbenchError("There is no point card. Give one of the cards the kind 'point'.")
        if sum(self.pile_sizes) + sum(design.start for design in self.cards) > MOST_CARDS:
            raise WorkbenchError(f"The supply and a starting deck come to over {MOST_CARDS} cards. Shrink a pile.")

    @cached_property
    def pile_sizes(self) -> tuple[int, ...]:
        """With more than two players, the point piles are half as large again."""
        return tuple(
            design.pile * 3 // 2 if design.kind == "point" and self.players > 2 else design.pile
            for design in self.cards
        )

    @cached_property
    def top_pile(self) -> int:
        """The row of the point card that is worth most."""
        rows = [row for row, design in enumerate(self.cards) if design.kind == "point"]
        return max(rows, key=lambda row: self.cards[row].points)
