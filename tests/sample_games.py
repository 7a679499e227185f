"""Small games that between them use every part of the kit."""

from collections.abc import Iterator
from enum import Enum, IntEnum
from functools import cached_property

from workbench.rules import (
    Action,
    Array,
    Cell,
    CellSet,
    Event,
    Grid,
    Record,
    Roster,
    Rules,
    Score,
    Seat,
    Secret,
    Struct,
    Track,
    WorkbenchError,
    Zone,
    array,
    bounded,
    grid,
    hand,
    param,
    per_seat,
    pile,
    secret,
    track,
    under_way,
    zone,
)


class Good(IntEnum):
    TEA = 0
    SILK = 1
    JADE = 2


class Card(Record, text="{good} {worth}"):
    good: Good
    worth: int


class Draw(Action, text="draw"): ...


class Pass(Action): ...


class Take(Action, text="take {card}"):
    card: Card


class Sell(Action, text="sell {good}"):
    good: Good


class Discard(Action, text="discard {card}", secret="discard a card"):
    card: Card


class Drew(Event, text="seat {player} draws {card}", secret="seat {player} draws a card"):
    player: int
    card: Card


class Sold(Event, text="{good} sells for {coins}"):
    good: Good
    coins: int


class Takings(Score):
    coins: int
    stock: int


class Trader(Struct):
    hand: Zone[Card] = hand(8)
    coins: int


class Market(Rules):
    """Collect goods and sell them in sets."""

    class Params:
        players: int = param(3, 2, 4)
        hand_limit: int = param(3, 1, 7)
        worths: tuple[int, ...] = param((1, 1, 2, 2, 3, 4), 1, 9, length=(1, 10))
        stock_points: int = param(1, 0, 5)

        def check(self):
            if len(self.cards) < 2 * self.players + 4:
                raise WorkbenchError("worths needs more values for so many players.")

        @cached_property
        def cards(self) -> tuple[Card, ...]:
            return tuple(Card(good, worth) for good in Good for worth in self.worths)

    traders: Array[Trader] = per_seat()
    deck: Zone[Card] = pile(30)
    stall: Zone[Card] = zone(2)
    gutter: Zone[Card] = pile(30)
    sold: Zone[Card] = zone(30)
    player: Seat
    taken: int = under_way()

    def setup(self):
        self.deck.extend(self.params.cards)
        self.shuffle(self.deck)
        for trader in self.traders:
            self.deck.deal(trader.hand, 2)
        self.deck.deal(self.stall, 2)

    async def turn(self):
        me = self.traders[self.player]
        match await self.choose(self.player, Draw(), (Take(card) for card in self.stall)):
            case Draw():
                self.log(Drew(self.player, self.deck.top))
                self.deck.deal(me.hand)
            case Take(card):
                self.stall.give(card, me.hand)
                self.deck.deal(self.stall)
        self.taken += 1
        sale = await self.choose(self.player, self.sales(me))
        if isinstance(sale, Sell):
            me.coins += self.sell(me, sale.good)
        while len(me.hand) > self.params.hand_limit:
            discard = await self.choose(self.player, [Discard(card) for card in me.hand])
            me.hand.give(discard.card, self.gutter)
        if not self.deck:
            self.end(self.leaders(), reason="deck empty")
        self.player = self.next_seat(self.player)

    def sales(self, trader) -> Iterator[Action]:
        yield Pass()
        for good in Good:
            if sum(card.good == good for card in trader.hand) >= 2:
                yield Sell(good)

    def sell(self, trader, good):
        cards = [card for card in trader.hand if card.good is good]
        for card in cards:
            trader.hand.give(card, self.sold)
        coins = sum(card.worth for card in cards) + len(cards) ** 2
        self.log(Sold(good, coins))
        return coins

    def score(self, seat) -> Takings:
        return Takings(self.traders[seat].coins, len(self.traders[seat].hand) * self.params.stock_points)


class Bid(Action):
    coins: int


class Guess(Action):
    number: int


class Auction(Rules):
    """Sealed bids for the right to guess a rival's secret number."""

    seats = 3
    numbers: Array[Secret[int]] = per_seat(secret(range(1, 5)))
    dice: Array[Zone[int]] = per_seat(hand(2, redraw=range(1, 7)))
    purses: Array[int] = per_seat(6)
    scores: Array[float] = per_seat()
    rounds: int

    async def setup(self):
        for seat in self.clockwise():
            self.numbers[seat].value = self.roll(4)
            self.dice[seat].extend(self.roll() for _ in range(2))

    async def turn(self):
        bids = await self.choose_together(lambda seat: (Bid(coins) for coins in range(self.purses[seat] + 1)))
        winner = max(range(self.seats), key=lambda seat: (bids[seat].coins, sum(self.dice[seat])))
        self.purses[winner] -= bids[winner].coins
        guess = await self.choose(winner, (Guess(number) for number in range(1, 5)))
        self.scores[winner] += 1.5 if guess.number == self.numbers[self.next_seat(winner)].value else 0.25
        self.rounds += 1
        if self.rounds == 4:
            self.end(self.leaders())


class Ground(Enum):
    GRASS = "grass"
    MUD = "mud"


class Go(Action, text="go {start}-{end}"):
    start: Cell
    end: Cell


class Pawn(Struct):
    cell: Cell
    owner: Seat
    energy: int = bounded(1, 9)


class Meadow(Rules):
    """Pawns wander, and leave mud behind. Three muddy cells of yours in a line win."""

    class Params:
        size: int = param(5, 4, 9)

    ground: Grid[Ground] = grid("size", "size")
    trails: Array[CellSet] = per_seat(grid("size", "size"))
    pawns: Roster[Pawn] = array(4)
    clock: Track[str | None] = track(4, ring=True)
    hour: int
    player: Seat

    async def setup(self):
        edge = self.params.size - 1
        for number, (x, y) in enumerate([(0, 0), (edge, edge), (0, edge), (edge, 0)]):
            pawn = self.pawns.add()
            pawn.cell, pawn.owner, pawn.energy = Cell(x, y), number % 2, 2 + self.roll(3)

    async def turn(self):
        moves = [
            Go(pawn.cell, end)
            for pawn in self.pawns
            if pawn.owner == self.player
            for end in self.ground.neighbours(pawn.cell, diagonal=True)
            if all(other.cell != end for other in self.pawns)
        ]
        if not moves:
            self.end(reason="worn out")
        move = await self.choose(self.player, moves, skip_forced=True)
        index = next(index for index, pawn in enumerate(self.pawns) if pawn.cell == move.start)
        self.pawns[index].cell = move.end
        self.pawns[index].energy -= 1
        if not self.pawns[index].energy:
            self.pawns.remove_at(index)
        self.ground[move.end] = Ground.MUD
        self.trails[self.player].add(move.end)
        self.hour = self.clock.ahead(self.hour, 3)
        self.clock[self.hour] = "long" if self.ground.longest_line(move.end) > 1 else None
        if self.trails[self.player].has_line(3):
            self.end(self.player, reason="line")
        self.player = self.next_seat(self.player)


SAMPLES = (Market, Auction, Meadow)
