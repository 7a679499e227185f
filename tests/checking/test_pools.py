"""Decks that guesses would mix, hands that are passed on, and supplies that are kept as counts."""

from collections import Counter

import pytest

import workbench as wb
from workbench.rules import Action, Array, Record, Rules, Struct, Zone, hand, per_seat, pile, zone


class Go(Action): ...


class Card(Record):
    value: int


class FourTurns(Rules):
    turns: int

    def between(self): ...

    async def turn(self):
        await self.choose(self.turns % 2, Go())
        self.turns += 1
        if self.turns == 4:
            self.end()
        self.between()


class EqualDecks(FourTurns):
    decks: Array[Zone[Card]] = per_seat(pile(6))
    hands: Array[Zone[Card]] = per_seat(hand(6))

    def setup(self):
        for seat in range(self.seats):
            self.decks[seat].extend(map(Card, range(6)))
            self.shuffle(self.decks[seat])
            self.decks[seat].deal(self.hands[seat], 2)

    def between(self):
        self.decks[self.turns % 2].deal(self.hands[self.turns % 2])


class OwnDecks(EqualDecks):
    decks: Array[Zone[Card]] = per_seat(pile(6, pool="own"))
    hands: Array[Zone[Card]] = per_seat(hand(6, pool="own"))


class Raids(EqualDecks):
    def between(self):
        self.decks[self.turns % 2].deal(self.hands[1 - self.turns % 2])


class TwoStocks(FourTurns):
    lots: Zone[int] = pile(9)
    cheques: Zone[int] = pile(9)

    def setup(self):
        for stock, first in ((self.lots, 1), (self.cheques, 100)):
            stock.extend(range(first, first + 9))
            self.shuffle(stock)
            stock.pop()


class Dealt(FourTurns):
    seats = 3
    deck: Zone[Card] = pile(12)
    hands: Array[Zone[Card]] = per_seat(hand(12))

    def setup(self):
        self.deck.extend(map(Card, range(12)))
        self.shuffle(self.deck)
        for cards in self.hands:
            self.deck.deal(cards, 3)


class DealtLater(Dealt):
    def setup(self):
        self.deck.extend(map(Card, range(12)))
        self.shuffle(self.deck)

    def between(self):
        for cards in self.hands:
            self.deck.deal(cards)


class Passed(Dealt):
    def between(self):
        self.hands = self.hands[1:] + self.hands[:1]


class Remade(Dealt):
    def between(self):
        passed = [list(cards) for cards in self.hands]
        for seat in range(self.seats):
            self.hands[seat].clear()
            self.hands[seat].extend(passed[seat - 1])


class Market(FourTurns):
    supply: Counter[Card] = Counter({Card(1): 5, Card(2): 5})  # noqa: RUF012
    owned: Zone[Card] = zone(9)

    def setup(self):
        self.owned.extend((Card(1), Card(2)))

    def between(self):
        card = Card(self.roll(2))
        if card in self.owned and self.roll(3) == 1:
            self.owned.remove(card)
            self.supply[card] += 1
        else:
            self.owned.append(card)
            self.supply[card] -= 1


class TwoForOne(Market):
    def between(self):
        self.owned.extend((Card(1), Card(1)))
        self.supply[Card(1)] -= 1


class OpenDeck(FourTurns):
    deck: list[int]

    def setup(self):
        self.deck = list(range(9))
        self.shuffle(self.deck)


class Shelved(Dealt):
    shelf: list[Card]

    def between(self):
        self.deck.reveal_at(-1)
        self.shelf.append(self.deck.pop())


class Purse(Struct):
    cheques: list[list[int]]


class Namesakes(FourTurns):
    cheques: Zone[int] = pile(9)
    purse: Purse

    def setup(self):
        self.cheques.extend(range(9))
        self.shuffle(self.cheques)

    def between(self):
        self.cheques.reveal_at(-1)
        self.purse.cheques.append([self.cheques.pop()])


@pytest.mark.parametrize("rules", [OwnDecks, Raids, DealtLater, Passed, Market, Shelved, Namesakes])
def test_no_alarm(rules):
    assert wb.check(rules, games=20, compiled=False).findings["text"].to_list() == []


@pytest.mark.parametrize(
    ("rules", "kind", "words"),
    [
        (EqualDecks, "decks mixed", 'pool="own"'),
        (TwoStocks, "decks mixed", "'lots' with those of 'cheques'"),
        (Remade, "hand forgotten", "self.hands[1:] + self.hands[:1]"),
        (OpenDeck, "deck in view", "`deck: Zone[int] = pile(52)`"),
        (TwoForOne, "card doubled", "count it down"),
    ],
)
def test_found(rules, kind, words):
    findings = wb.check(rules, games=20, compiled=False).findings
    assert findings["kind"].to_list() == [kind]
    assert words in findings["text"][0]
