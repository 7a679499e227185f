"""Small games that keep their components in different ways."""

from enum import Enum

from workbench.picture import Box, Card, Image, Scene, Text
from workbench.rules import (
    Action,
    Array,
    Cell,
    Event,
    Grid,
    Record,
    Rules,
    Score,
    Seat,
    Track,
    Zone,
    array,
    grid,
    hand,
    param,
    per_seat,
    pile,
    sheet,
    teams,
    track,
    up_to,
    zone,
)

LONG = "상대의 손패를 보고 그중 한 장을 골라 버린 뒤, 내 더미에서 두 장을 뽑습니다. " * 6 + "♠♥♦♣ → 끝맺음"
BEASTS = [
    {"name": "호랑이", "cost": 3, "power": 5, "text": LONG, "count": 4},
    {"name": "까치", "cost": 1, "power": 2, "text": "#let $x$ *[그대로]*", "count": 5},
    {"name": "도깨비", "cost": 2, "power": 7, "text": "", "count": 3},
]


class Beast(Record):
    name: str
    cost: int
    power: int
    text: str = ""
    count: int = 1
    art: str = ""


class Summon(Action, text="{card} 부르기"):
    card: str


class Roared(Event, text="{card} roars for {power}"):
    card: str
    power: int


class Might(Score):
    power: int
    upkeep: int


class Folktale(Rules):
    """Setup deals only half of the deck, which no field ever holds."""

    title = "옛이야기"

    class Params:
        players: int = param(2, 2, 3)
        cards: tuple[Beast, ...] = sheet(BEASTS, key="name")
        upkeep: int = param(1, 0, 5, "Points off for each beast")

    params: Params
    hands: Array[Zone[str]] = per_seat(hand(3))
    fields: Array[Zone[str]] = per_seat(zone(3))
    player: Seat

    async def setup(self):
        deck = [beast.name for beast in self.params.cards for _ in range(beast.count)]
        self.shuffle(deck)
        for seat in range(self.seats):
            self.hands[seat].extend(deck[3 * seat : 3 * seat + 3])

    async def turn(self):
        seat = self.player
        card = (await self.choose(seat, (Summon(card) for card in self.hands[seat]))).card
        self.hands[seat].give(card, self.fields[seat])
        self.log(Roared(card, self.power(card)))
        self.player = self.next_seat(seat)
        if len(self.fields[self.player]) == 2:
            self.end(self.leaders())

    def power(self, card):
        return next(beast.power for beast in self.params.cards if beast.name == card)

    def score(self, seat) -> Might:
        return Might(sum(self.power(card) for card in self.fields[seat]), -self.params.upkeep * len(self.fields[seat]))


def _with_cards(sight):
    """It has room for only the start of a text, and none for the power."""
    scene, beasts = Scene(400, 300), {beast.name: beast for beast in sight.params.cards}
    for seat, cards in enumerate(sight.state.hands):
        for place, name in enumerate(filter(None, cards)):
            beast = beasts[name]
            looks = {"cost": beast.cost, "colour": "teal", "art": beast.art or None, "status": "in hand"}
            scene.add(Card(60 + 100 * place, 70 + 140 * seat, name, beast.text[:20], **looks))
    return scene


class PicturedFolktale(Folktale):
    picture = staticmethod(_with_cards)


def _with_boxes(sight):
    scene, beasts = Scene(400, 300), {beast.name: beast for beast in sight.params.cards}
    for seat, cards in enumerate(sight.state.hands):
        for place, name in enumerate(filter(None, cards)):
            left, top = 10 + 100 * place, 10 + 140 * seat
            scene.add(Box(left, top, 90, 126, fill="paper", stroke="line"))
            if beasts[name].art:
                scene.add(Image(left, top, 90, 126, beasts[name].art, fit="cover"))
            scene.add(Text(left + 45, top + 16, name, align="centre"))
    return scene


class HandDrawnFolktale(Folktale):
    picture = staticmethod(_with_boxes)


class Ware(Enum):
    SILK = "silk"
    TEA = "tea"
    JADE = "jade"


class Buy(Action):
    ware: Ware


class Bazaar(Rules):
    """Its supply is a row of counts. Nobody can ever buy jade."""

    supply: Array[int] = array(Ware)
    decks: Array[Zone[Ware]] = per_seat(pile(30))
    bank: int = 17
    coins: Array[int] = per_seat()
    player: Seat

    async def setup(self):
        self.supply = [9, 12, 4]
        for deck in self.decks:
            deck.extend([Ware.TEA] * 3)

    async def turn(self):
        ware = (await self.choose(self.player, Buy(Ware.SILK), Buy(Ware.TEA))).ware
        self.supply[0 if ware is Ware.SILK else 1] -= 1
        self.decks[self.player].append(ware)
        self.bank -= 2
        self.coins[self.player] += 2
        self.player = self.next_seat(self.player)
        if len(self.decks[self.player]) == 6:
            self.end(self.player)


class Mint(Bazaar):
    """It has no supply at all."""

    async def turn(self):
        self.decks[0].append((await self.choose(0, Buy(Ware.SILK), Buy(Ware.TEA))).ware)
        if len(self.decks[0]) == 7:
            self.end(0)


class Put(Action):
    cell: Cell


class Meadow(Rules):
    """Only a board."""

    class Params:
        side: int = param(4, 3, 20)

    params: Params
    board: Grid[Seat | None] = grid("side", "side")
    stones: Array[int] = per_seat(5)
    player: Seat

    async def turn(self):
        put = await self.choose(self.player, (Put(cell) for cell, owner in self.board.items() if owner is None))
        self.board[put.cell] = self.player
        self.stones[self.player] -= 1
        self.player = self.next_seat(self.player)
        if self.stones[self.player] == 0 or self.roll(8) == 8:
            self.end(self.player)


class Woods(Rules):
    """Pawns walk over the lakes, and fell the trees."""

    land: Grid[str] = grid(3, 3)
    pawns: Array[Cell] = per_seat()
    player: Seat

    async def setup(self):
        for cell in self.land.places():
            self.land[cell] = "lake" if cell.x == cell.y else "tree"
        self.pawns = [Cell(0, 0), Cell(2, 2)]

    async def turn(self):
        cell = (await self.choose(self.player, map(Put, self.land.places()))).cell
        self.pawns[self.player], self.player = cell, self.next_seat(self.player)
        self.land[cell] = "lake" if cell.x == cell.y else ""
        if all(word != "tree" for _, word in self.land.items()):
            self.end(0)


class Listed(Rules):
    hand: list[Ware] = up_to(4)

    async def setup(self):
        deck = [Ware.SILK] * 3 + [Ware.TEA] * 2 + [Ware.JADE]
        self.shuffle(deck)
        self.hand = deck[:2]

    async def turn(self):
        await self.choose(0, map(Buy, self.hand))
        self.end(0)


class Numbered(Rules):
    params: Folktale.Params
    deck: Zone[int] = pile(12)

    async def setup(self):
        rows = [row for row, beast in enumerate(self.params.cards) for _ in range(beast.count)]
        self.shuffle(rows)
        self.deck.extend(rows)
        self.shuffle(self.deck)
        self.shuffle(self.deck)
        self.deck.pop()

    async def turn(self):
        await self.choose(0, Buy(Ware.TEA))
        self.end(0)


class Bail(Action):
    buckets: int


class Flood(Rules):
    """Everyone wins or loses together."""

    class Params:
        players: int = param(3, 2, 4)

    params: Params
    team = teams("crew", shared_score=True)
    water: int = 5
    player: Seat

    async def turn(self):
        bail = await self.choose(self.player, Bail(2), Bail(5))
        self.water += self.roll() - bail.buckets
        self.player = self.next_seat(self.player)
        if self.water <= 0:
            self.end(0)
        if self.water >= 10:
            self.end_in_defeat()

    def score(self, seat):
        return 10 - self.water


class Stake(Action):
    cell: Cell


class Claims(Rules):
    """Each seat claims two squares, while weeds cover a meadow of 36."""

    land: Grid[Seat | None] = grid(2, 2)
    weeds: Grid[bool] = grid(6, 6)
    lane: Track[int] = track(12)
    turns: int

    async def turn(self):
        free = [Stake(cell) for cell in self.land.places() if self.land[cell] is None]
        self.land[(await self.choose(self.turns % 2, free)).cell] = self.turns % 2
        self.turns += 1
        if len(free) == 1:
            self.weeds.fill(True)
            self.end()
