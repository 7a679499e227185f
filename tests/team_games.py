"""Tiny games of each kind of side. In each, the selfish choice and the one that helps the team differ."""

from enum import Enum

from workbench.rules import Action, Array, Rules, Zone, hand, param, per_seat, pile, roles, teams


class Give(Action, text="give to {seat}"):
    seat: int


class Gifts(Rules):
    """Each seat in turn gives 3 points to another seat or 1 to itself. Then each gains the roll of a die."""

    seats = 4
    scores: Array[int] = per_seat()
    player: int

    async def turn(self):
        gift = await self.choose(self.player, [Give(seat) for seat in range(self.seats)])
        self.scores[gift.seat] += 1 if gift.seat == self.player else 3
        self.player += 1
        if self.player == self.seats:
            for seat in range(self.seats):
                self.scores[seat] += self.roll(6)
            self.finish()

    def finish(self):
        self.end(self.leaders())


class Partners(Gifts):
    sides = teams("north-south", "east-west")


class PartnersForScore(Partners):
    plays_for = "score"


class OneAgainstTwo(Gifts):
    seats = 3

    @teams("fox", "hounds")
    def side(self, seat):
        return "fox" if seat == 2 else "hounds"

    def finish(self):
        self.scores[2] += 8
        self.end(self.leaders())


class Together(Gifts):
    seats = 3
    crew = teams("crew")
    jobs = roles("pilot", "cook")

    def finish(self):
        if sum(self.scores) < 19:
            self.end_in_defeat()
        self.end("crew")


class Colour(Enum):
    RED = 1
    DARK_BLUE = 2


class Masks(Gifts):
    """Sides are dealt in secret. The reds are shown each other, unless `blind`."""

    class Params:
        blind: bool = param(False)

    deck: Zone[Colour] = pile(4)
    masks: Array[Zone[Colour]] = per_seat(hand(1))

    async def setup(self):
        self.deck.extend([Colour.RED, Colour.RED, Colour.DARK_BLUE, Colour.DARK_BLUE])
        self.shuffle(self.deck)
        for seat in range(4):
            self.deck.deal(self.masks[seat])
        for seat in range(4):
            for other in range(4):
                if self.side(seat) == self.side(other) == Colour.RED and not self.params.blind:
                    self.masks[seat].reveal(other)

    @teams(Colour)
    def side(self, seat):
        return self.masks[seat].top

    @roles("leader")
    def part(self, seat):
        return "leader" if seat == 0 else None


class Turncoat(Gifts):
    """Seat 1 goes over to seat 0 once that has played. Seat 3 plays alone."""

    @teams("crown", "rebels")
    def side(self, seat):
        if seat == 3:
            return None
        return "crown" if seat == 0 or (seat == 1 and self.player > 0) else "rebels"

    def finish(self):
        self.scores[2] += 6
        self.scores[3] += 6
        self.end(self.leaders())
