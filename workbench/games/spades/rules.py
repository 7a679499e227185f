from workbench.rules import (
    Action,
    Array,
    Clues,
    Event,
    PlayingCard,
    Rules,
    Seat,
    Suit,
    WorkbenchError,
    Zone,
    bounded,
    clues,
    hand,
    param,
    per_seat,
    pile,
    playing_cards,
    teams,
    under_way,
    zone,
)

from .picture import draw

TRICKS, NIL, ACE = 13, 0, 1
TRUMPS = Suit.SPADES


class Bid(Action, text="bid {tricks}"):
    tricks: int


class Play(Action, text="play {card}"):
    card: PlayingCard


class Taken(Event, text="seat {player} takes the trick with {card}"):
    player: int
    card: PlayingCard


class Scored(Event, text="seat {player} and partner bid {bid}, took {tricks} and score {points}"):
    player: int
    bid: int
    tricks: int
    points: int


def height(card: PlayingCard) -> int:
    return 14 if card.rank == ACE else card.rank


def beats(card: PlayingCard, best: PlayingCard) -> bool:
    return height(card) > height(best) if card.suit == best.suit else card.suit == TRUMPS


class Spades(Rules):
    """Bid how many tricks you will take, then make good your side's bids. Spades are always trumps."""

    class Params:
        deals: int = param(2, 1, 12, "Deals in a game")
        trick_points: int = param(10, 1, 20, "Points for each trick of a contract, won or lost")
        overtrick_points: int = param(1, -5, 5, "Points for each trick beyond the contract")
        nil_points: int = param(100, 0, 200, "Points for a bid of no tricks, won or lost")

    seats = 4
    sides = teams("north-south", "east-west", shared_score=True)
    picture = staticmethod(draw)

    deck: Zone[PlayingCard] = pile(52)
    hands: Array[Zone[PlayingCard]] = per_seat(hand(TRICKS))
    played: Zone[PlayingCard] = zone(52)
    shown: Clues[PlayingCard] = clues(playing_cards())
    bids: Array[int | None] = per_seat()
    tricks: Array[int] = per_seat(bounded(0, TRICKS))
    scores: Array[int] = per_seat()
    deal: int = bounded(1, 12)
    leader: Seat

    trick: Zone[PlayingCard] = under_way(zone(4))
    winning: Seat | None = under_way()

    def setup(self) -> None:
        self.deck.extend(playing_cards())
        self.deal_cards()

    async def turn(self) -> None:
        if None in self.bids:
            await self.bidding()
        else:
            await self.play_trick()
        if not self.hands[0]:
            self.score_deal()
            if self.deal >= self.params.deals:
                self.end(self.leaders(), reason="last deal")
            self.deal += 1
            self.played.give_all(self.deck)
            self.deal_cards()

    def deal_cards(self) -> None:
        self.shuffle(self.deck)
        for cards in self.hands:
            self.deck.deal(cards, TRICKS)
        self.bids.fill(None)
        self.tricks.fill(0)
        self.leader = (self.deal - 1) % self.seats

    async def bidding(self) -> None:
        for seat in self.clockwise(self.leader):
            most = TRICKS - (self.bids[self.partner(seat)] or 0)
            self.bids[seat] = (await self.choose(seat, (Bid(tricks) for tricks in range(most + 1)))).tricks

    async def play_trick(self) -> None:
        best, winner = None, self.leader
        for seat in self.clockwise(self.leader):
            card = (await self.choose(seat, (Play(card) for card in self.playable(seat)))).card
            self.note_what_it_shows(seat, card)
            self.hands[seat].give(card, self.trick)
            if best is None or beats(card, best):
                best, winner = card, seat
            self.winning = winner
        self.log(Taken(winner, self.trick[(winner - self.leader) % self.seats]))
        self.tricks[winner] += 1
        self.trick.give_all(self.played)
        self.leader = winner

    def playable(self, seat: int) -> list[PlayingCard]:
        """Follow suit if you can. Do not lead a spade until one has been played, unless you hold nothing else."""
        cards = sorted(self.hands[seat], key=lambda card: (card.suit, height(card)))
        if self.trick:
            return [card for card in cards if card.suit == self.trick[0].suit] or cards
        return [card for card in cards if card.suit != TRUMPS or self.is_broken()] or cards

    def note_what_it_shows(self, seat: int, played: PlayingCard) -> None:
        if self.trick and played.suit != self.trick[0].suit:
            self.shown.tell(self.hands[seat], lambda card: card.suit == self.trick[0].suit)
        elif not self.trick and played.suit == TRUMPS and not self.is_broken():
            self.shown.tell(self.hands[seat], lambda card: card.suit == TRUMPS)

    def is_broken(self) -> bool:
        return any(card.suit == TRUMPS for card in self.played)

    def score_deal(self) -> None:
        """A side's bids add up to its contract. A nil is scored by itself, and its tricks do not help the partner."""
        for first in (0, 1):
            side = (first, self.partner(first))
            contract = sum(self.bids[seat] or 0 for seat in side)
            taken = sum(self.tricks[seat] for seat in side if self.bids[seat] != NIL)
            if taken >= contract:
                points = contract * self.params.trick_points + (taken - contract) * self.params.overtrick_points
            else:
                points = -contract * self.params.trick_points
            for seat in side:
                if self.bids[seat] == NIL:
                    points += -self.params.nil_points if self.tricks[seat] else self.params.nil_points
            for seat in side:
                self.scores[seat] += points
            self.log(Scored(first, contract, taken, points))

    def partner(self, seat: int) -> int:
        return (seat + 2) % self.seats

    def loaded(self) -> None:
        held = [card for cards in self.hands for card in cards]
        if sorted([*self.deck, *self.played, *held]) != sorted(playing_cards()):
            raise WorkbenchError("The position must hold each of the 52 cards once.")
        if any(len(cards) != TRICKS - sum(self.tricks) for cards in self.hands):
            raise WorkbenchError("In the position, each hand must have a card for each trick that is left.")
