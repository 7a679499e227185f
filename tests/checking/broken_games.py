"""A sound little card game, the same game broken in one way each, and sound games that only look broken."""

import functools
from typing import ClassVar

from workbench.rules import (
    Action,
    Array,
    Event,
    Record,
    Rules,
    Seat,
    Secret,
    Zone,
    derived,
    hand,
    param,
    per_seat,
    pile,
    secret,
    zone,
)


class Card(Record, text="card {value}"):
    value: int


class Play(Action, text="play {card}"):
    card: Card


class Pass(Action): ...


class Guess(Action):
    number: int


class Drew(Event, text="seat {player} draws {card}", secret="seat {player} draws"):
    player: int
    card: Card


class Sound(Rules):
    deck: Zone[Card] = pile(40)
    hands: Array[Zone[Card]] = per_seat(hand(40))
    table: Zone[Card] = zone(40)
    scores: Array[int] = per_seat()
    player: Seat

    def setup(self):
        self.deck.extend(Card(value) for value in range(20))
        self.shuffle(self.deck)
        for cards in self.hands:
            self.deck.deal(cards, 3)

    async def turn(self):
        await self.play()
        await self.extra()
        self.draw()
        if not self.deck:
            self.end(self.leaders())
        self.player = self.next_seat(self.player)

    async def play(self):
        play = await self.choose(self.player, (Play(card) for card in self.hands[self.player]))
        self.hands[self.player].give(play.card, self.table)
        self.scores[self.player] += play.card.value

    async def extra(self):
        pass

    def draw(self):
        self.log(Drew(self.player, self.deck.top))
        self.deck.deal(self.hands[self.player])


class Crashes(Sound):
    async def extra(self):
        self.scores[self.player] += 100 // len(self.table) // (5 - len(self.table))


class CrashesRarely(Rules):
    async def turn(self):
        await self.choose(0, Pass())
        self.end(reason="done" if 100 // self.random(150) >= 0 else "")


class BadPicture(Sound):
    @staticmethod
    def picture(sight):
        return sight.view["dice"]


class Stuck(Sound):
    async def extra(self):
        await self.choose(self.player, (Play(card) for card in self.hands[self.player] if card.value > 9))


class Endless(Rules):
    async def turn(self):
        await self.choose(0, Pass())


class Bet(Action, text="bet"):
    coins: int


class SameText(Sound):
    async def extra(self):
        await self.choose(self.player, Bet(1), Bet(2))


@functools.lru_cache
def shared_tally():
    return [0]


class TwoSpeeds(Sound):
    async def extra(self):
        tally = shared_tally()
        tally[0] += 1
        self.scores[self.player] += tally[0]


class Doubles(Sound):
    async def extra(self):
        self.table.append(self.table.top)


class Loses(Sound):
    async def extra(self):
        self.table.pop()


class BurnsCards(Loses):
    waivers: ClassVar = {"card lost": "Played cards are burnt."}


class ForgetsToRebuild(Sound):
    plays: int = derived()

    async def extra(self):
        self.plays += 1
        self.scores[self.player] += self.plays


class RefusesItsOwnPosition(Sound):
    @staticmethod
    def write_position(fields, params):
        return {**fields, "note": "hello"}


class ScoreCounts(Sound):
    looks: int

    def score(self, seat):
        self.looks += 1
        return self.scores[seat]


class EvaluateDraws(Sound):
    def evaluate(self, seat):
        if self.deck:
            self.deck.deal(self.hands[seat])
        return 0.0


class OffersTheDeck(Sound):
    async def extra(self):
        await self.choose(self.player, Pass(), Play(self.deck.top))


class ShowsTheTop(Sound):
    coming: Card | None

    async def extra(self):
        self.coming = self.deck[-2] if len(self.deck) > 1 else None


class Announced(Event, text="seat {player} draws {card}"):
    player: int
    card: Card


class AnnouncesDraws(Sound):
    async def extra(self):
        self.log(Announced(self.player, self.deck.top))


class BuriesAloud(Sound):
    grave: Zone[Card] = pile(40)

    async def play(self):
        bury = await self.choose(self.player, (Play(card) for card in self.hands[self.player]))
        self.hands[self.player].give(bury.card, self.grave)


class PeeksIntoALocal(Sound):
    async def extra(self):
        top = self.deck.top
        guess = await self.choose(self.player, Guess(0), Guess(1))
        self.scores[self.player] += int(guess.number == top.value % 2)


class Hide(Action, secret="hides a number"):
    number: int


class KeepsAPickInALocal(Rules):
    scores: Array[int] = per_seat()

    async def turn(self):
        hidden = await self.choose(0, (Hide(number) for number in range(3)))
        guess = await self.choose(1, (Guess(number) for number in range(3)))
        self.scores[int(guess.number == hidden.number)] += 1
        if max(self.scores) == 5:
            self.end(self.leaders())


class SkipsAForcedPass(Sound):
    async def extra(self):
        other = self.next_seat(self.player)
        answers = [Guess(0) for card in self.hands[other] if card.value < 4]
        await self.choose(other, Pass(), answers, skip_forced=True)


class SkipsByHand(Sound):
    async def extra(self):
        other = self.next_seat(self.player)
        if any(card.value < 4 for card in self.hands[other]):
            await self.choose(other, Pass(), Guess(0))


class AdmitsItsHint(SkipsAForcedPass):
    waivers: ClassVar = {"hint": "A quick pass keeps the game moving."}


class Jackpot(Event): ...


class DeadRules(Sound):
    async def extra(self):
        if len(self.table) > 99:
            self.log(Jackpot())
            await self.choose(self.player, Pass())


class RuleBehindASwitch(Sound):
    class Params:
        jackpots: bool = param(False)

    async def extra(self):
        if self.params.jackpots:
            self.log(Jackpot())


class GuessesTheTop(Sound):
    """The answer depends on a secret, by design, and is read after the await."""

    named: Card | None

    async def extra(self):
        guess = await self.choose(self.player, (Play(Card(value)) for value in range(20)))
        self.named = guess.card
        while guess.card.value % 2 == self.deck.top.value % 2:
            self.scores[self.player] += 1
            guess = await self.choose(self.player, Play(Card(0)), Play(Card(1)))


class KeepsAPickInASecret(Rules):
    hidden: Array[Secret[int]] = per_seat(secret(range(3)))
    scores: Array[int] = per_seat()

    async def turn(self):
        pick = await self.choose(0, (Hide(number) for number in range(3)))
        self.hidden[0].value = pick.number
        guess = await self.choose(1, (Guess(number) for number in range(3)))
        self.scores[int(guess.number == self.hidden[0].value)] += 1
        if max(self.scores) == 5:
            self.end(self.leaders())


class Bid(Action, text="bid {face}"):
    face: int


class Bluff(Rules):
    """Public numbers of the same type as the hidden dice, which often equal them."""

    seats = 4
    cups: Array[Zone[int]] = per_seat(hand(5, redraw=range(1, 7)))
    scores: Array[int] = per_seat()
    face: int
    rounds: int

    async def turn(self):
        for cup in self.cups:
            cup.clear()
            cup.extend(self.roll() for _ in range(5))
        for seat in self.clockwise(self.rounds):
            self.face = (await self.choose(seat, (Bid(face) for face in range(1, 7)))).face
        self.scores[self.rounds % 4] += sum(cup.count(self.face) for cup in self.cups)
        self.rounds += 1
        if self.rounds == 6:
            self.end(self.leaders())


class LaysCardsInAField(Sound):
    last: Card | None

    async def extra(self):
        card = self.table.pop()
        if self.last is not None:
            self.table.append(self.last)
        self.last = card


class CachesItsScore(Sound):
    _best: int

    def score(self, seat):
        self._best = max(self.scores)
        return self.scores[seat]


class NamesNoWinner(Sound):
    async def turn(self):
        await self.play()
        if not self.hands[1]:
            self.end()
        self.player = self.next_seat(self.player)


class PlaysForPoints(NamesNoWinner):
    plays_for = "score"


class CountsPenalties(Sound):
    async def turn(self):
        await self.play()
        if not self.hands[1]:
            self.end(seat for seat in range(2) if self.scores[seat] == min(self.scores))
        self.player = self.next_seat(self.player)


class NegatesPenalties(CountsPenalties):
    def score(self, seat):
        return -self.scores[seat]
