"""Tiny games whose right play is plain from their rules."""

from workbench.rules import Action, Array, Rules, Seat, Zone, per_seat, pile, zone


class Pick(Action):
    number: int


class Hit(Action): ...


class Stand(Action): ...


def picks(count):
    return [Pick(number) for number in range(count)]


class Doors(Rules):
    """The first door pays 2 at once. Behind the last, one of three chests holds 5."""

    scores: Array[int] = per_seat()

    async def turn(self):
        door = await self.choose(0, picks(3))
        if door.number == 0:
            self.scores[0] += 2
        chest = await self.choose(0, picks(3))
        if door.number == 2 and chest.number == 1:
            self.scores[0] += 5


class Window(Rules):
    """A spell pays only after the opponent has had a chance to answer."""

    scores: Array[int] = per_seat()

    async def turn(self):
        spell = await self.choose(0, picks(4))
        await self.choose(1, picks(2))
        self.scores[0] += 3 * (spell.number == 2)


class Endless(Rules):
    """A turn of ten options that never ends."""

    scores: Array[int] = per_seat()

    async def turn(self):
        while True:
            self.scores[0] += (await self.choose(0, picks(10))).number


class Twist(Rules):
    """Each card adds 1 to the pot, but a quarter of the deck loses it. Hitting pays only while the pot is under 3."""

    deck: Zone[int] = pile(40)
    seen: Zone[int] = zone(40)
    scores: Array[int] = per_seat()
    pot: int

    def setup(self):
        self.deck.extend([0] * 10 + [1] * 30)
        self.shuffle(self.deck)
        self.pot = 12

    async def turn(self):
        while isinstance(await self.choose(0, Hit(), Stand()), Hit):
            self.deck.deal(self.seen)
            self.pot = (self.pot + 1) * self.seen.top
            if not self.pot:
                return
        self.scores[0] += self.pot


class Pennies(Rules):
    """Seat 1 wins by matching seat 0's secret pick. Or seat 0 may back out, and then wins 3 times in 10."""

    async def turn(self):
        if isinstance(await self.choose(0, Hit(), Stand()), Stand):
            self.end(0 if self.random(10) < 3 else 1)
        mine, theirs = await self.choose_together(lambda seat: picks(2))
        self.end(1 if mine.number == theirs.number else 0)


class Escape(Rules):
    """Co-operative: everyone wins if each picks their own seat's number, and loses otherwise."""

    seats = 3
    player: Seat

    async def turn(self):
        if (await self.choose(self.player, picks(3))).number != self.player:
            self.end_in_defeat()
        if self.player == 2:
            self.end(range(3))
        self.player += 1


class Patience(Rules):
    """A solitaire game that is always won, for a better or worse score."""

    seats = 1
    scores: Array[int] = per_seat()
    rounds: int

    async def turn(self):
        pick = await self.choose(0, picks(3))
        self.scores[0] += pick.number
        self.rounds += 1
        if pick.number == 0 or self.rounds == 3:
            self.end(0)
