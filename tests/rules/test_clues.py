import itertools
import random
from collections import Counter

import pytest

import workbench as wb
from tests.engine.lockstep import play_both_ways
from workbench.picture import Text
from workbench.rules import (
    Action,
    Array,
    Clues,
    PlayingCard,
    Rules,
    Seat,
    Secret,
    SeenBy,
    Suit,
    Zone,
    clues,
    hand,
    per_seat,
    pile,
    playing_cards,
    secret,
    zone,
)


class Play(Action):
    card: PlayingCard


class Wait(Action): ...


class Tricks(Rules):
    seats = 4
    deck: Zone[PlayingCard] = pile(20)
    hands: Array[Zone[PlayingCard]] = per_seat(hand(5))
    played: Zone[PlayingCard] = zone(20)
    voids: Clues[PlayingCard] = clues(playing_cards(5))
    player: Seat

    def setup(self):
        self.deck.extend(playing_cards(5))
        self.shuffle(self.deck)
        for cards in self.hands:
            self.deck.deal(cards, 5)

    async def turn(self):
        led = None
        for seat in self.clockwise(self.player):
            following = [card for card in self.hands[seat] if card.suit == led]
            card = (await self.choose(seat, (Play(card) for card in following or list(self.hands[seat])))).card
            self.hands[seat].give(card, self.played)
            if led is None:
                led = card.suit
            elif not following:
                self.voids.tell(self.hands[seat], lambda card: card.suit == led)  # noqa: B023
        self.player = self.random(4)
        if not self.hands[0]:
            self.end(self.player)


def test_no_guess_gives_a_seat_a_suit_that_it_failed_to_follow():
    tried = 0
    for seed in range(6):
        match, rng, voids = wb.load(Tricks).new(seed=seed), random.Random(seed), set()
        while not match.over:
            hands = match.resample(match.step).observe(None).state.hands
            assert not voids & {(seat, card.suit) for seat, cards in enumerate(hands) for card in cards}
            tried += len(voids)
            seat, option = match.player, rng.choice(match.observe(None).options)
            led = match.observe(None).recent[0].action.card.suit if match.step % 4 else option.action.card.suit
            voids |= {(seat, led)} if option.action.card.suit != led else set()
            match.apply(option)
    assert tried > 100


def test_both_speeds_guess_alike_and_the_check_is_content():
    play_both_ways(wb.load(Tricks), range(4))
    assert wb.check(Tricks, games=30).findings["text"].to_list() == []


class Numbers(Rules):
    deck: Zone[int] = pile(6)
    rack: Zone[int] = zone(3, SeenBy.NOBODY)
    die: Secret[int] = secret(range(1, 7), SeenBy.NOBODY)
    told: Clues[int] = clues(6)

    def setup(self):
        self.deck.extend(range(1, 7))
        self.told.extend(self.deck)
        for number in (2, 5, 4):
            self.deck.give(number, self.rack)
        self.told.tell(self.rack, lambda number: number % 2 == 0)
        self.told.tell(self.rack, lambda number: number > 2, to=1)
        self.die.value = 6
        self.told.tell(self.die, lambda number: number > 4)

    async def turn(self):
        for seat in range(2):
            await self.choose(seat, Wait())


def test_guesses_are_even_among_all_the_deals_that_fit():
    match = wb.load(Numbers).new()
    guesses = [match.resample(seed).observe(None).state for seed in range(900)]
    fitting = {rack for rack in itertools.permutations(range(1, 7), 3) if [n % 2 for n in rack] == [0, 1, 0]}
    counts = Counter(guess.rack for guess in guesses)
    assert counts.keys() == fitting and min(counts.values()) > 28 and max(counts.values()) < 75  # of 50 each
    assert {guess.die for guess in guesses} == {5, 6}


def test_a_clue_for_one_seat_is_that_seats_alone():
    match = wb.load(Numbers).new()
    assert match.view(0).could_be("rack") == ((2, 4, 6), (1, 3, 5), (2, 4, 6))
    assert match.observe(1).could_be("rack") == ((2,), (3, 5), (4, 6))
    assert {"2", "3, 5", "4, 6", "5, 6"} <= {piece.text for piece in match.scene(1).pieces if isinstance(piece, Text)}
    for seed in range(10):  # in another's guess, that seat was told of the cards that were guessed
        twin = match.resample(seed)
        assert all(
            card in left for card, left in zip(twin.view(None)["rack"], twin.view(1).could_be("rack"), strict=True)
        )


def test_playing_a_card_does_not_show_whether_it_was_drawn_after_the_clue():
    def after(held, drawn):
        class Drawing(Rules):
            hands: Array[Zone[int]] = per_seat(hand(3))
            played: Zone[int] = zone(1)
            told: Clues[int] = clues(range(10))

            async def turn(self):
                self.hands[1].extend(held)
                self.told.tell(self.hands[1], lambda number: number > 5)
                self.hands[1].append(drawn)
                self.hands[1].give(1, self.played)
                await self.choose(0, Wait())

        return wb.load(Drawing).new().observe(0).could_be("hands[1]")

    assert after((1, 2), 9) == after((2, 3), 1) == (tuple(range(10)), tuple(range(6)))


@pytest.mark.parametrize(
    ("deed", "message"),
    [
        (lambda self: [self.told.tell(self.rack, lambda n, k=k: k >> n & 1) for k in range(0, 60, 2)], "23 different"),
        (lambda self: (self.rack.__setitem__(0, 9), self.told.tell(self.rack, bool)), "9 is not among the cards"),
        (lambda self: self.told.extend([7]), "told already"),
    ],
)
def test_clues_that_cannot_be_kept_are_refused(deed, message):
    with pytest.raises((IndexError, ValueError), match=message):
        deed(wb.load(Numbers).new().machine.rules)


def test_the_learner_sees_what_it_was_told():
    class Guess(Action):
        suit: Suit

    class Hinted(Rules):
        seats = 1
        deck: Zone[PlayingCard] = pile(8)
        told: Clues[PlayingCard] = clues(8)

        async def turn(self):
            self.deck.extend(playing_cards(1))
            self.shuffle(self.deck)
            self.told.extend(self.deck)
            self.told.tell(self.deck, lambda card: card.suit < 2)
            self.told.tell(self.deck, lambda card: card.suit % 2 == 0)
            if (await self.choose(0, (Guess(suit) for suit in Suit))).suit == self.deck.top.suit:
                self.end(0)
            self.end_in_defeat()

    game = wb.load(Hinted)
    assert wb.simulate(game, 100, wb.learn(game, effort=0.02), seed=0).players["win"].mean() > 0.95
