"""A game to start from. Change anything, then load it again:

import workbench as wb
game = wb.load("starter_game.py")
wb.table(game)   # play it
wb.check(game)   # look for mistakes
wb.tuner(game)   # drag its numbers
"""

from workbench.rules import Action, Array, Event, Rules, Seat, Zone, hand, param, per_seat, pile, zone


class Play(Action, text="play {card}"):
    card: int


class Gamble(Action, text="gamble"):
    pass


class Scored(Event, text="seat {player} scores {points}"):
    player: int
    points: int


class StarterGame(Rules):
    """Play a card for its points, or gamble on the top of the deck. The first to reach the goal wins."""

    # Numbers to tune: the default, the lowest, the highest, and what it means.
    class Params:
        players: int = param(2, 2, 4, "Players")
        hand_size: int = param(3, 1, 5, "Cards dealt to each player")
        goal: int = param(30, 5, 60, "Points needed to win")

    # Everything on the table. A pile is face down, a zone face up, and a hand is seen by its owner.
    deck: Zone[int] = pile(36)
    played: Zone[int] = zone(36)
    hands: Array[Zone[int]] = per_seat(hand(5))
    scores: Array[int] = per_seat()
    player: Seat

    def setup(self):
        self.deck.extend(card for card in range(1, 10) for _ in range(4))
        self.shuffle(self.deck)
        for cards in self.hands:
            self.deck.deal(cards, self.params.hand_size)

    async def turn(self):
        cards = self.hands[self.player]
        match await self.choose(self.player, (Play(card) for card in cards), Gamble()):
            case Play(card):
                cards.give(card, self.played)
            case Gamble():
                self.deck.deal(self.played)
        self.scores[self.player] += self.played.top
        self.log(Scored(self.player, self.played.top))

        if self.scores[self.player] >= self.params.goal:
            self.end(self.player, reason="goal reached")
        if not self.deck:
            self.end(self.leaders(), reason="deck empty")
        self.player = self.next_seat(self.player)
