"""Tiny games whose right play is plain from their rules, each of a kind that a learner could get wrong."""

from enum import Enum

from workbench.rules import (
    Action,
    Array,
    Cell,
    CellSet,
    Event,
    Mosaic,
    Record,
    Roster,
    Rules,
    Seat,
    Secret,
    Struct,
    Zone,
    array,
    grid,
    hand,
    mosaic,
    param,
    per_seat,
    pile,
    secret,
    zone,
)


class Pick(Action):
    number: int


class Take(Action):
    heap: int
    count: int


def picks(count):
    return [Pick(number) for number in range(count)]


class Nim(Rules):
    """Whoever takes the last stone wins. A move is right if it leaves heaps whose exclusive-or is 0."""

    heaps: Array[int] = array(3)
    player: Seat

    def setup(self):
        self.heaps[0], self.heaps[1], self.heaps[2] = 3, 4, 5

    async def turn(self):
        takes = [Take(heap, count) for heap in range(3) for count in range(1, self.heaps[heap] + 1)]
        take = await self.choose(self.player, takes)
        self.heaps[take.heap] -= take.count
        if sum(self.heaps) == 0:
            self.end(self.player)
        self.player = 1 - self.player


class Stroll(Rules):
    """No luck, and twenty choices. Each pick of 0 brings a point, and the first seat wins a tie."""

    points: Array[int] = per_seat()
    turns_taken: int

    async def turn(self):
        seat = self.turns_taken % 2
        self.points[seat] += (await self.choose(seat, picks(3))).number == 0
        self.turns_taken += 1
        if self.turns_taken == 20:
            self.end([int(self.points[1] > self.points[0])])


class Shop(Rules):
    """Eight purchases from five stalls, of which only one pays."""

    class Params:
        best: int = param(1, 0, 4)

    seats = 1
    plays_for = "score"
    scores: Array[int] = per_seat()
    bought: int

    async def turn(self):
        stall = await self.choose(0, picks(5))
        self.scores[0] += self.roll(2) * (stall.number == self.params.best)
        self.bought += 1
        if self.bought == 8:
            self.end(0)


class Golf(Rules):
    """The lowest score wins."""

    class Params:
        players: int = param(2, 1, 16)

    scores: Array[int] = per_seat()
    holes: int

    async def turn(self):
        for seat in range(self.seats):
            self.scores[seat] += (await self.choose(seat, picks(3))).number + self.roll(2)
        self.holes += 1
        if self.holes == 3:
            self.end([seat for seat in range(self.seats) if self.scores[seat] == min(self.scores)])


class Bid(Action):
    number: int


class Contract(Rules):
    """A bid scores if it names the die. Thirty idle choices come between, and nothing on the table recalls it."""

    seats = 1
    plays_for = "score"
    scores: Array[int] = per_seat()
    die: int
    waited: int
    _bid: int

    async def setup(self):
        self.die = self.roll(3)
        self._bid = (await self.choose(0, [Bid(number) for number in (1, 2, 3)])).number

    async def turn(self):
        await self.choose(0, picks(2))
        self.waited += 1
        if self.waited == 30:
            self.scores[0] = int(self._bid == self.die)
            self.end(0)


class Lay(Action):
    card: int


class Closest(Rules):
    """Lay a card, and draw another at once. It scores if no card in the hand was nearer to the one that it covers."""

    seats = 1
    plays_for = "score"
    deck: Zone[int] = pile(40)
    hands: Array[Zone[int]] = per_seat(hand(4))
    laid: Zone[int] = zone(40)
    shown: Zone[int] = zone(40)
    scores: Array[int] = per_seat()

    def setup(self):
        self.deck.extend(range(40))
        self.shuffle(self.deck)
        self.deck.deal(self.hands[0], 4)
        self.deck.deal(self.laid)

    async def turn(self):
        cards = self.hands[0]
        card = (await self.choose(0, [Lay(each) for each in cards])).card
        self.scores[0] += abs(card - self.laid.top) == min(abs(each - self.laid.top) for each in cards)
        cards.give(card, self.laid)
        self.deck.deal(cards)
        self.deck.deal(self.shown)
        if len(self.shown) == 10:
            self.end(0)


class Plan(Action):
    steps: int


class Walk(Action):
    backwards: bool


class Paces(Rules):
    """Both seats plan how far to go round a shuffled ring. Then each picks a direction, and scores where it lands."""

    seats = 2
    plays_for = "score"
    ring: Array[int] = array(12)
    plans: Array[int] = per_seat()
    pawns: Array[int] = per_seat()
    scores: Array[int] = per_seat()
    rounds: int

    def setup(self):
        prizes = [1] + [0] * 11
        self.shuffle(prizes)
        self.ring = prizes

    async def turn(self):
        for seat in range(2):
            self.plans[seat] = (await self.choose(seat, [Plan(steps) for steps in range(7)])).steps
        for seat in range(2):
            way = -1 if (await self.choose(seat, Walk(False), Walk(True))).backwards else 1
            self.scores[seat] += self.ring[(self.pawns[seat] + way * self.plans[seat]) % 12]
        self.pawns = [self.random(12), self.random(12)]
        self.rounds += 1
        if self.rounds == 5:
            self.end(self.leaders())


class Crates(Rules):
    """Lift one of six crates, then put it on one of twelve shelves. One crate matches one shelf, and that scores."""

    seats = 1
    plays_for = "score"
    crates: Array[int] = array(6)
    shelves: Array[int] = array(12)
    held: int
    lifted: int
    scores: Array[int] = per_seat()

    async def turn(self):
        numbers = list(range(1, 100))
        self.shuffle(numbers)
        self.crates, self.shelves = numbers[:6], numbers[6:18]
        self.shelves[self.random(12)] = self.crates[self.random(6)]
        crate = (await self.choose(0, [Plan(crate) for crate in range(6)])).steps
        self.held, self.crates[crate], self.lifted = self.crates[crate], 0, self.lifted + 1
        shelf = (await self.choose(0, [Lay(shelf) for shelf in range(12)])).card
        self.scores[0] += self.shelves[shelf] == self.held
        if self.lifted == 5:
            self.end(0)


class Toss(Action):
    card: int


class Ladders(Rules):
    """Lay rising cards on four ladders, or toss them. A ladder scores its rungs, less a cost once it is begun."""

    class Params:
        cost: int = param(24, 0, 50)

    seats = 1
    plays_for = "score"
    deck: Zone[int] = pile(40)
    hands: Array[Zone[int]] = per_seat(hand(6))
    tops: Array[int] = array(4)
    scores: Array[int] = per_seat()

    def setup(self):
        self.deck.extend([10 * ladder + rung for ladder in range(4) for rung in range(1, 10)])
        self.shuffle(self.deck)
        self.deck.deal(self.hands[0], 6)

    async def turn(self):
        cards = self.hands[0]
        rising = [Lay(card) for card in cards if card % 10 > self.tops[card // 10]]
        choice = await self.choose(0, rising, [Toss(card) for card in cards])
        cards.remove(choice.card)
        if isinstance(choice, Lay):
            self.scores[0] += choice.card % 10 - self.params.cost * (self.tops[choice.card // 10] == 0)
            self.tops[choice.card // 10] = choice.card % 10
        if not self.deck:
            self.end(0)
        self.deck.deal(cards)


class Sulk(Action, secret="does something"): ...


class Stalls(Rules):
    """The higher pick pays a little more, and sulking, which is done in secret, only costs."""

    scores: Array[int] = per_seat()

    async def turn(self):
        for seat in (0, 1, 0, 1):
            choice = await self.choose(seat, picks(2), Sulk())
            self.scores[seat] += self.roll(20) + (choice.number if isinstance(choice, Pick) else -20)
        self.end(self.leaders())


class Pennies(Rules):
    """Seat 0 gains 3 if both show 0 and 1 if both show 1, and otherwise loses 1. Each should show 0 one time in 3."""

    plays_for = "score"
    scores: Array[int] = per_seat()

    async def turn(self):
        first, second = await self.choose_together(lambda seat: picks(2))
        self.scores[0] = -1 if first != second else 3 if first.number == 0 else 1
        self.scores[1] = -self.scores[0]
        self.end(self.leaders())


class RiskyPennies(Rules):
    """Seat 0 wins if the picks match, unless the game beats them both."""

    async def turn(self):
        first, second = await self.choose_together(lambda seat: picks(2))
        if self.roll(6) == 1:
            self.end_in_defeat()
        self.end(0 if first == second else 1)


class Charades(Rules):
    """Both win if seat 1 names seat 0's secret. No field keeps the sign that seat 0 gave."""

    words: Array[Secret[int]] = per_seat(secret(range(2)))

    async def turn(self):
        self.words[0].value = self.random(2)
        await self.choose(0, picks(3))
        if (await self.choose(1, picks(2))).number == self.words[0].value:
            self.end(0, 1)
        self.end_in_defeat()


class Partners(Rules):
    """Seats 0 and 2 play 1 and 3. Each seat puts a point on either side's pile."""

    seats = 4
    piles: Array[int] = array(2)

    async def turn(self):
        for seat in range(4):
            self.piles[(await self.choose(seat, picks(2))).number] += 1
        side = 0 if self.piles[0] + self.roll(4) > 4 else 1
        self.end(side, side + 2)


class Fly(Action):
    cell: Cell


class Post(Struct):
    cell: Cell | None
    is_lit: bool


class Moths(Rules):
    """Fly beside one of four posts, which stand anywhere. The one that is lit brings a point later."""

    seats, plays_for = 1, "score"
    posts: Array[Post] = array(4)
    moth: Cell | None = None
    points: int

    async def turn(self):
        lit = self.random(4)
        for number, post in enumerate(self.posts):
            post.cell, post.is_lit = Cell(self.random(1000), self.random(1000)), number == lit
        self.moth = (await self.choose(0, [Fly(post.cell.step(1, 0)) for post in self.posts if post.cell])).cell
        for _ in range(2):
            await self.choose(0, Pick(0))
        self.points += self.posts[lit].cell == self.moth.step(-1, 0)
        self.end(0)

    def score(self, seat):
        return self.points


class Vote(Action):
    aye: bool


class Send(Action):
    crew: tuple[Seat, ...]


class Offered(Event, text="{crew} would go"):
    crew: tuple[Seat, ...]


class Escort(Rules):
    """Each seat votes on a crew that only the log names. It scores by rejecting just those with the traitor."""

    seats, plays_for = 6, "score"
    traitor: Seat
    points: Array[int] = per_seat()

    async def turn(self):
        for seat in range(self.seats):
            self.traitor = self.random(self.seats)
            is_right = await self.decide(seat)
            await self.choose(seat, Pick(0))
            self.points[seat] += is_right
        self.end(0)

    async def decide(self, seat):
        crew = tuple([other for other in range(self.seats) if self.random(2)])
        self.log(Offered(crew))
        return (await self.choose(seat, Vote(True), Vote(False))).aye != (self.traitor in crew)

    def score(self, seat):
        return self.points[seat]


class Convoy(Escort):
    """Each seat sends all but one, named in any order. It scores by leaving the traitor behind."""

    seats = 10

    async def decide(self, seat):
        crews = [[other for other in range(self.seats) if other != left] for left in range(self.seats)]
        for crew in crews:
            self.shuffle(crew)
        return self.traitor not in (await self.choose(seat, [Send(tuple(crew)) for crew in crews])).crew


class Lottery(Rules):
    """No choice at all. Seat 0 wins on a roll of 1 to 5."""

    async def turn(self):
        await self.choose(0, Pick(0))
        self.end(0 if self.roll(6) < 6 else 1)


class Help(Action, secret="puts a card face down"): ...


class Harm(Action, secret="puts a card face down"): ...


class Write(Action, secret="writes a number"):
    number: int


class Dreamt(Event, text="seat {player} dreams of {number}", secret=""):
    player: int
    number: int


class Whispers(Rules):
    """Seat 0 does one thing openly and four in secret before seat 1 chooses."""

    words: Array[Secret[int]] = per_seat(secret(range(3)))
    _note: int

    async def turn(self):
        await self.choose(0, picks(2))
        await self.choose(0, Help(), Harm())
        written = await self.choose(0, Write(0), Write(1), Write(2))
        self.words[0].value = self._note = written.number
        for _ in range(written.number):
            self.log(Dreamt(0, written.number))
        sealed = await self.choose_together(lambda seat: picks(2))
        self.end(sealed[0].number)


class Wait(Action, text="wait"): ...


class Trap(Action, text="lay a trap", secret="wait"): ...


class Ambush(Rules):
    """A trap passes for waiting."""

    async def turn(self):
        await self.choose(0, Wait(), Trap())
        self.end((await self.choose(1, picks(2))).number)


class Door(Action, text="door {letter}"):
    number: int

    @property
    def letter(self):
        return "ABC"[self.number]


class Locks(Rules):
    """Only key 1 in door C wins. No field keeps the door, and its text does not name its field."""

    async def turn(self):
        door = await self.choose(0, [Door(number) for number in range(3)])
        key = await self.choose(0, picks(3))
        self.end(0 if (door.number, key.number) == (2, 1) else 1)


class Jackpot(Rules):
    """A sure point, or 1,000 one time in 200."""

    seats = 1
    plays_for = "score"
    scores: Array[int] = per_seat()

    async def turn(self):
        self.scores[0] = 1000 * (self.random(200) == 0) if (await self.choose(0, picks(2))).number else 1
        self.end(0)


class Gem(Record):
    colour: str
    weight: float


class Put(Action):
    cell: Cell
    gem: Gem | None


class Piece(Struct):
    cell: Cell
    worth: int


class Oddments(Rules):
    """Every sort of field, with numbers far from the usual."""

    pieces: Roster[Piece] = array(6)
    claimed: Array[CellSet] = per_seat(grid(9, 9))
    debts: Array[Array[float]] = per_seat(per_seat())
    last: Gem | Cell | None
    hoard: int
    player: Seat

    async def turn(self):
        cells = [Cell(8, 8), Cell(0, 7), Cell(self.roll(8), 0)]
        put = await self.choose(self.player, [Put(cell, Gem("빨강", -1e30)) for cell in cells], Put(cells[0], None))
        piece = self.pieces.add()
        piece.cell, piece.worth = put.cell, -(10**18)
        self.claimed[self.player].add(put.cell)
        self.debts[self.player][1 - self.player] += 0.25
        self.last = put.cell if put.gem is None else put.gem
        self.hoard = 9 * 10**18 if self.hoard <= 0 else -9 * 10**18
        if len(self.pieces) == 6:
            self.end(len(self.claimed[0]) % 2)
        self.player = 1 - self.player


class Ground(Enum):
    SAND = "sand"
    MARSH = "marsh"


class Plot(Record):
    ground: Ground
    holder: Seat | None


class Enlarge(Action):
    cell: Cell


class Marshes(Rules):
    """Add a hex of marsh beside a row of marsh and sand. Two idle choices later, you score the size of its group."""

    seats = 1
    plays_for = "score"
    plots: Mosaic[Plot] = mosaic(20, hexes=True)
    scores: Array[int] = per_seat()

    async def turn(self):
        for x in range(14):
            self.plots[Cell(x, 0)] = Plot(Ground.MARSH if self.random(2) else Ground.SAND, None)
        cell = (await self.choose(0, [Enlarge(Cell(x, 1)) for x in range(13)])).cell
        self.plots[cell] = Plot(Ground.MARSH, 0)
        await self.choose(0, picks(2))
        await self.choose(0, Walk(False), Walk(True))
        self.scores[0] = len(self.plots.group(cell, lambda it: self.plots[it].ground == Ground.MARSH))
        self.end(0)


class Camp(Rules):
    """Camp at one of twenty spots. It pays on each of 24 days if it has as much wood as water: neither helps alone."""

    seats = 1
    plays_for = "score"
    woods: Array[int] = array(20)
    waters: Array[int] = array(20)
    wood: int
    water: int
    omens: Zone[int] = pile(4)
    shown: Zone[int] = zone(1)
    days: int
    scores: Array[int] = per_seat()

    async def setup(self):
        self.woods, self.waters = [self.roll(4) for _ in range(20)], [self.roll(4) for _ in range(20)]
        self.omens.extend(range(4))
        self.shuffle(self.omens)
        spot = (await self.choose(0, picks(20))).number
        self.wood, self.water = self.woods[spot], self.waters[spot]
        self.woods.fill(0)
        self.waters.fill(0)
        self.omens.deal(self.shown)

    async def turn(self):
        await self.choose(0, Walk(False), Walk(True))
        self.scores[0] += self.wood == self.water
        self.days += 1
        if self.days == 24:
            self.end(0)


class Pairs(Rules):
    """Eight numbers are rolled. Seat 0 wins by picking one that is there twice, and otherwise seat 1 does."""

    seats = 2
    numbers: Array[int] = array(8)

    def setup(self):
        self.numbers = [self.roll(40) for _ in range(8)]

    async def turn(self):
        self.end(0 if self.numbers.count(self.numbers[(await self.choose(0, picks(8))).number]) > 1 else 1)


class Shells(Rules):
    """Seat 0 hides a pea under one of two shells. Seat 1 wins by finding it, or if seat 0 then forgets where it is."""

    peas: Array[Secret[int]] = per_seat(secret(range(2)))

    async def turn(self):
        self.peas[0].value = (await self.choose(0, Write(0), Write(1))).number
        pointed = (await self.choose(1, picks(2))).number
        recalled = (await self.choose(0, picks(2))).number
        self.end(int(pointed == self.peas[0].value or recalled != self.peas[0].value))
