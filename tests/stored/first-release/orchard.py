"""A designer's own rules. The files beside it were written from it by the first release, on Python 3.12."""

import functools
from enum import Enum
from typing import NamedTuple

from workbench.picture import Scene, Text
from workbench.rules import Action, Array, Event, Record, Rules, Seat, Zone, hand, param, per_seat, pile


class Fruit(Enum):
    FIG = "fig"
    PLUM = "plum"


class Price(NamedTuple):
    base: int

    def of(self, size):
        return self.base * size


class Card(Record, text="{fruit} {size}"):
    fruit: Fruit
    size: int

    def caption(self):
        return f"A {self.fruit.value!r} of {self.size:>2}"


class Sell(Action, text="sell {card}"):
    card: Card


class Sold(Event, text="sold for {coins}"):
    coins: int


class Picked(Event, text="picked {card}", secret="picked a card"):
    player: int
    card: Card


PRICES = {Fruit.FIG: Price(2), Fruit.PLUM: Price(1)}
LUCKY = frozenset({"fig", "quince", "medlar"})
BONUS = 3


@functools.cache
def worth(card, luck=1):
    """What the market pays."""
    return PRICES[card.fruit].of(card.size) + luck * BONUS * (card.fruit.value in LUCKY)


def draw(sight):
    scene = Scene(200, 40)
    scene.add(Text(10, 20, Card(Fruit.FIG, 1).caption()))
    return scene


class Orchard(Rules):
    """Pick a card and sell a card, until the tree is bare."""

    title = "The orchard"
    picture = staticmethod(draw)

    class Params:
        tax: int = param(1, 0, 5, "Taken from each sale")

    tree: Zone[Card] = pile(8)
    hands: Array[Zone[Card]] = per_seat(hand(8))
    scores: Array[int] = per_seat()
    player: Seat

    def setup(self):
        self.tree.extend([Card(fruit, size) for fruit in Fruit for size in range(1, 5)])
        self.shuffle(self.tree)
        for seat in range(2):
            self.tree.deal(self.hands[seat])

    async def turn(self):
        me: int = self.player
        self.log(Picked(me, self.tree.top))
        self.tree.deal(self.hands[me])
        sale = await self.choose(me, [Sell(card) for card in self.hands[me]])
        self.hands[me].remove(sale.card)
        coins = worth(sale.card) - self.params.tax
        if coins < -9:
            raise ValueError("The tax is too high")
        self.scores[me] += coins
        self.log(Sold(coins))
        self.player = 1 - me
        if not self.tree:
            self.end(self.leaders())
