"""One small game whose faults can be switched on, so that it is compiled only once.

As it stands it is fair by symmetry: the start player is drawn by lot, and both have the same turns.
"""

from workbench.games.connect_four.rules import ConnectFour
from workbench.rules import (
    Action,
    Array,
    Event,
    Record,
    Rules,
    Score,
    Seat,
    WorkbenchError,
    Zone,
    hand,
    param,
    per_seat,
    teams,
)


class Card(Record, text="{name}"):
    name: str
    cost: int


CARDS = (Card("ant", 0), Card("bee", 1), Card("cat", 1), Card("dog", 2))


class Dig(Action, text="dig {spot}"):
    spot: int


class Fish(Action): ...


class Play(Action, text="play {card}"):
    card: Card


class Storm(Event): ...


class Haul(Score):
    gold: int
    fish: int
    pets: int
    gift: int


class Camp(Rules):
    """Each turn, dig at one of two spots, fish, or play a card. A die says what each is worth this turn."""

    class Params:
        rounds: int = param(5, 1, 20)
        gift: int = param(1, 0, 30, "Points for seat 0.")
        other_gift: int = param(1, 0, 30, "Points for seat 1.")
        gold_bonus: int = param(0, 0, 20)
        dog_cost: int = param(2, 0, 99)
        storms: bool = param(True, ruling=True)
        blind: bool = param(False, doc="Whatever is chosen, the first die counts.")
        stall: int = param(0, 0, 10, "One game in this many never ends.")
        target: int = param(0, 0, 99, "If set, the players must score this much between them.")
        unused: float = param(0.5, 0, 1)

        def check(self):
            if self.rounds == 20 and self.gift == 30:
                raise WorkbenchError("rounds=20 cannot go with gift=30.")

    hands: Array[Zone[Card]] = per_seat(hand(4))
    gold: Array[int] = per_seat()
    fish: Array[int] = per_seat()
    pets: Array[int] = per_seat()
    player: Seat
    played: int
    stalled: bool

    def setup(self):
        self.player = self.random(2)
        self.stalled = self.params.stall > 0 and self.random(self.params.stall) == 0
        for seat in range(2):
            self.hands[seat].extend(CARDS)

    async def turn(self):
        me = self.player
        dice = [self.roll() for _ in range(4)]
        if dice[0] == 6 and self.params.storms:
            self.log(Storm())
        plays = [Play(card) for card in self.hands[me] if self.cost(card) <= self.played]
        action = await self.choose(me, Dig(0), Dig(1), Fish(), plays)
        self.collect(me, action, dice)
        self.played += 1
        if self.played >= 2 * self.params.rounds and not self.stalled:
            self.nightfall()
        self.player = 1 - me

    def nightfall(self):
        if not self.params.target:
            self.end(self.leaders(), reason="dusk")
        if self.total_score(0) + self.total_score(1) >= self.params.target:
            self.end(0, 1)
        self.end_in_defeat()

    def collect(self, me, action, dice):
        match action:
            case Dig(spot):
                self.gold[me] += dice[0] if self.params.blind else dice[spot] + self.params.gold_bonus
            case Fish():
                self.fish[me] += dice[0 if self.params.blind else 2]
            case Play(card):
                self.hands[me].remove(card)
                self.pets[me] += dice[0 if self.params.blind else 3]

    def cost(self, card):
        return self.params.dog_cost if card.name == "dog" else card.cost

    def score(self, seat) -> Haul:
        gift = self.params.other_gift if seat else self.params.gift
        return Haul(self.gold[seat], self.fish[seat], self.pets[seat], gift)


class Visit(Action, text="visit {stall}"):
    stall: int


class Stalls(Rules):
    """Fair by symmetry at any size of table: a lot picks who starts, and each seat takes one of three fresh dice."""

    class Params:
        players: int = param(3, 2, 5)

    scores: Array[int] = per_seat()
    player: Seat
    played: int

    def setup(self):
        self.player = self.random(self.seats)

    async def turn(self):
        dice = [self.roll(10) for _ in range(3)]
        visit = await self.choose(self.player, [Visit(stall) for stall in range(3)])
        self.scores[self.player] += dice[visit.stall]
        self.player, self.played = self.next_seat(self.player), self.played + 1
        if self.played == 4 * self.seats:
            self.end(self.leaders())


class Throw(Action, text="throw {dice}"):
    dice: int


class Race(Rules):
    """Only the last die counts, however many are thrown."""

    scores: Array[int] = per_seat()
    played: int

    async def turn(self):
        me = self.played % 2
        throw = await self.choose(me, Throw(1), Throw(2))
        self.scores[me] += [self.roll(20) for _ in range(throw.dice)][-1]
        self.played += 1
        if self.played == 6:
            self.end(self.leaders())


class Drawish(Rules):
    """A die calls off `draws` games in four. In the rest, the seat that throws more dice wins, or else a toss."""

    class Params:
        draws: int = param(2, 0, 4)

    scores: Array[int] = per_seat()

    async def turn(self):
        seat = int(self.scores[0] > 0)
        self.scores[seat] = (await self.choose(seat, Throw(1), Throw(2))).dice
        if seat == 1:
            self.end([] if self.roll(4) <= self.params.draws else self.pick(self.leaders()))


class UndeclaredSpies(Rules):
    """Two neighbours of five are spies, and win 19 times in 20."""

    class Params:
        players: int = param(5, 5, 5)

    first: int

    def setup(self):
        self.first = self.random(5)

    def is_spy(self, seat):
        return (seat - self.first) % 5 < 2

    async def turn(self):
        await self.choose(0, Throw(1), Throw(2))
        spies_win = self.roll(20) > 1
        self.end([seat for seat in range(5) if self.is_spy(seat) == spies_win])


class Spies(UndeclaredSpies):
    @teams("spies", "guards")
    def side(self, seat):
        return "spies" if self.is_spy(seat) else "guards"


class Takings(Score):
    stake: int
    crumbs: int
    fine: int


class Gamble(Rules):
    """The stakes always differ by 100 or more, so crumbs never count. Visiting stall 0 only brings a fine."""

    stake: Array[int] = per_seat()
    crumbs: Array[int] = per_seat()
    fine: Array[int] = per_seat()

    async def turn(self):
        for seat in range(2):
            self.fine[seat] = -500 if (await self.choose(seat, Visit(0), Visit(1))).stall == 0 else 0
            self.crumbs[seat] = self.roll()
        self.stake[self.random(2)] = 100
        self.end(self.leaders())

    def score(self, seat) -> Takings:
        return Takings(self.stake[seat], self.crumbs[seat], self.fine[seat])


class Pass(Action): ...


class Nap(Action): ...


class Sprint(Rules):
    """Four run by the dice for ten rounds. Passing and napping both do nothing."""

    class Params:
        slipstream: int = param(0, 0, 9, "Points in each turn for a sole leader")

    seats = 4
    scores: Array[int] = per_seat()
    played: int

    async def turn(self):
        leaders = self.leaders()
        for seat in range(4):
            dice = [self.roll(), self.roll()]
            if isinstance(action := await self.choose(seat, Visit(0), Visit(1), Pass(), Nap()), Visit):
                self.scores[seat] += dice[action.stall] + self.params.slipstream * (leaders == [seat])
        self.played += 1
        if self.played == 10:
            self.end(self.leaders())

    def score(self, seat):
        return self.scores[seat]


class TossedFour(ConnectFour):
    """Fair by symmetry, though a bot can learn one colour better than the other."""

    def setup(self):
        self.player = self.random(2)


class Stake(Action, text="stake {chips}"):
    chips: int


class Wager(Rules):
    """Each stakes 1 to 8 chips on a fair coin, six times, so that any stake is as good as the next."""

    plays_for = "score"
    chips: Array[int] = per_seat()
    played: int

    async def turn(self):
        stake = await self.choose(self.played % 2, map(Stake, range(1, 9)))
        self.chips[self.played % 2] += stake.chips * (2 * self.random(2) - 1)
        self.played += 1
        if self.played == 12:
            self.end(self.leaders())

    def score(self, seat):
        return self.chips[seat]
