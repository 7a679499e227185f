from workbench.rules import (
    Action,
    Array,
    Event,
    PlayingCard,
    Rules,
    Seat,
    Suit,
    WorkbenchError,
    Zone,
    bounded,
    hand,
    param,
    per_seat,
    pile,
    zone,
)

from .picture import draw

JACK, QUEEN, KING = 11, 12, 13
CARDS = tuple(PlayingCard(rank, suit) for rank in (JACK, QUEEN, KING) for suit in (Suit.SPADES, Suit.HEARTS))


class Fold(Action): ...


class Call(Action): ...  # with no bet to match, this is a check


class Raise(Action): ...


class Turned(Event, text="the board card is {card}"):
    card: PlayingCard


class Shown(Event, text="seat {player} shows {card}"):
    player: int
    card: PlayingCard


class LeducPoker(Rules):
    """Bet on one card, then again after a board card is turned. A pair with the board wins, or else the higher card."""

    class Params:
        ante: int = param(1, 1, 10, "Chips that each player stakes before the deal")
        raise_sizes: tuple[int, ...] = param((2, 4), 1, 20, "Chips in a raise, in each round", length=(2, 2))
        most_raises: int = param(2, 1, 4, "Raises allowed in a round")

    title = "Leduc poker"
    picture = staticmethod(draw)
    plays_for = "score"

    deck: Zone[PlayingCard] = pile(6)
    hands: Array[Zone[PlayingCard]] = per_seat(hand(1))
    board: Zone[PlayingCard] = zone(1)
    stakes: Array[int] = per_seat(bounded(0, 1000))
    round: int = bounded(1, 2)
    raises: int = bounded(0, 4)
    scores: Array[int] = per_seat()
    player: Seat

    async def setup(self) -> None:
        self.deck.extend(CARDS)
        self.shuffle(self.deck)
        for seat in range(self.seats):
            self.stakes[seat] = self.params.ante
            self.deck.deal(self.hands[seat])

    async def turn(self) -> None:
        seat, other = self.player, self.next_seat(self.player)
        facing_bet = self.stakes[other] > self.stakes[seat]
        may_raise = self.raises < self.params.most_raises
        bet = await self.choose(seat, Fold() if facing_bet else None, Call(), Raise() if may_raise else None)
        if isinstance(bet, Fold):
            self.take_pot(other, "fold")
        self.stakes[seat] = self.stakes[other]
        self.player = other
        if isinstance(bet, Raise):
            self.stakes[seat] += self.params.raise_sizes[self.round - 1]
            self.raises += 1
        elif facing_bet or seat == 1:  # a bet is called, or both have checked
            self.end_round()

    def end_round(self) -> None:
        if self.round == 2:
            self.showdown()
        self.deck.deal(self.board)
        self.log(Turned(self.board.top))
        self.round, self.raises, self.player = 2, 0, 0

    def showdown(self) -> None:
        for seat in range(self.seats):
            self.hands[seat].reveal()
            self.log(Shown(seat, self.hands[seat].top))
        if self.strength(0) == self.strength(1):
            self.end(reason="split pot")
        self.take_pot(0 if self.strength(0) > self.strength(1) else 1, "showdown")

    def strength(self, seat: int) -> int:
        rank = self.hands[seat].top.rank
        return KING + 1 if rank == self.board.top.rank else rank

    def take_pot(self, winner: int, reason: str) -> None:
        loser = self.next_seat(winner)
        self.scores[winner] += self.stakes[loser]
        self.scores[loser] -= self.stakes[loser]
        self.end(winner, reason=reason)

    def loaded(self) -> None:
        cards = [*self.deck, *self.hands[0], *self.hands[1], *self.board]
        if sorted(cards) != sorted(CARDS):
            raise WorkbenchError(f"The position must hold each of {', '.join(map(str, CARDS))} once.")
        if not all(self.hands) or len(self.board) != self.round - 1:
            raise WorkbenchError("In the position, each hand must have a card, and the board one in round 2 only.")
        owed = self.params.raise_sizes[self.round - 1] if self.raises else 0
        if self.stakes[self.next_seat(self.player)] - self.stakes[self.player] != owed:
            raise WorkbenchError(f"In the position, with raises={self.raises}, the player must have {owed} to call.")
