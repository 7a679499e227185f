from collections import Counter
from collections.abc import Iterator

from workbench.rules import (
    Action,
    Array,
    Clues,
    Event,
    Rules,
    Seat,
    SeenBy,
    WorkbenchError,
    Zone,
    array,
    bounded,
    clues,
    param,
    per_seat,
    pile,
    teams,
    zone,
)

from .cards import DECK, TOP, Card, Colour
from .picture import draw


class Play(Action, text="play card {place}"):
    place: int  # in the hand, from 1 for the oldest


class Discard(Action, text="discard card {place}"):
    place: int


class TellColour(Action, text="tell seat {to} of {colour}"):
    to: Seat
    colour: Colour


class TellNumber(Action, text="tell seat {to} of {number}s"):
    to: Seat
    number: int


class Built(Event, text="{card} goes on its beacon"):
    card: Card


class Slipped(Event, text="{card} does not fit"):
    card: Card


class Discarded(Event, text="{card} is discarded"):
    card: Card


class Beacons(Rules):
    """Together, build a beacon of each colour from 1 to 5. You see every hand but your own, and clues are scarce."""

    class Params:
        players: int = param(2, 2, 5, "Players")
        clues: int = param(8, 1, 12, "Clue tokens")
        lives: int = param(3, 1, 5, "Cards that may be played wrongly before the game ends")

    crew = teams("crew", shared_score=True)
    plays_for = "score"
    picture = staticmethod(draw)

    deck: Zone[Card] = pile(50)
    hands: Array[Zone[Card]] = per_seat(zone(5, SeenBy.OTHERS))
    built: Zone[Card] = zone(25)
    discards: Zone[Card] = zone(50)
    told: Clues[Card] = clues(DECK)
    heights: Array[int] = array(Colour, bounded(0, TOP))
    tokens: int = bounded(0, 12)
    lives: int = bounded(0, 5)
    last_turns: int = bounded(0, 5)  # taken since the deck ran out
    player: Seat

    def setup(self) -> None:
        self.tokens, self.lives = self.params.clues, self.params.lives
        self.deck.extend(DECK)
        self.shuffle(self.deck)
        for cards in self.hands:
            self.deck.deal(cards, 5 if self.seats < 4 else 4)

    async def turn(self) -> None:
        self.last_turns += not self.deck
        match await self.choose(self.player, self.options()):
            case Play(place):
                self.play(place - 1)
            case Discard(place):
                self.discard(place - 1)
            case TellColour(to, colour):
                self.tokens -= 1
                self.told.tell(self.hands[to], lambda card: card.colour == colour)
            case TellNumber(to, number):
                self.tokens -= 1
                self.told.tell(self.hands[to], lambda card: card.number == number)
        if len(self.built) == TOP * len(Colour):
            self.end(reason="all lit")
        if not self.lives:
            self.end_in_defeat("out of lives")
        if self.last_turns == self.seats:
            self.end_in_defeat("out of cards")
        self.player = self.next_seat(self.player)

    def options(self) -> Iterator[Action]:
        """A clue points out every card of one colour or number in another hand, and there must be at least one."""
        for place in range(1, len(self.hands[self.player]) + 1):
            yield Play(place)
            if self.tokens < self.params.clues:
                yield Discard(place)
        if self.tokens:
            for seat in self.clockwise(self.player)[1:]:
                for card in self.hands[seat]:
                    yield TellColour(seat, card.colour)
                    yield TellNumber(seat, card.number)

    def play(self, index: int) -> None:
        card = self.hands[self.player][index]
        if card.number == self.heights[card.colour] + 1:
            self.heights[card.colour] += 1
            if card.number == TOP:
                self.tokens = min(self.tokens + 1, self.params.clues)
            self.log(Built(card))
            self.replace_card(index, self.built)
        else:
            self.lives -= 1
            self.log(Slipped(card))
            self.replace_card(index, self.discards)

    def discard(self, index: int) -> None:
        self.tokens += 1
        self.log(Discarded(self.hands[self.player][index]))
        self.replace_card(index, self.discards)

    def replace_card(self, index: int, to: Zone[Card]) -> None:
        self.hands[self.player].give_at(index, to)
        if self.deck:
            self.deck.deal(self.hands[self.player])

    def score(self, seat: int) -> int:
        return len(self.built)

    def loaded(self) -> None:
        held = [card for cards in self.hands for card in cards]
        if Counter([*self.deck, *held, *self.built, *self.discards]) != Counter(DECK):
            raise WorkbenchError("The position must hold three 1s, a 5 and two of each other number, in each colour.")
        if Counter(self.built) != Counter(Card(it, n + 1) for it in Colour for n in range(self.heights[it])):
            raise WorkbenchError("In the position, `built` must hold the cards that `heights` counts.")
