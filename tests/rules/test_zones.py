"""Who knows which card, and what a resampling may move."""

from collections import Counter

import pytest

from tests.engine.compiler.programs import game_from
from tests.engine.lockstep import play_both_ways

FIELDS = """
seats = 3
deck: Zone[int] = pile(9)
row: Zone[int] = zone(9)
hands: Array[Zone[int]] = per_seat(hand(9))
"""


def after(moves, fields=FIELDS, start="self.deck.extend(range(1, 7))"):
    game = game_from(f"{start}\n{moves}\nawait self.choose(0, Pick(1))\nawait self.choose(0, Pick(1))", fields)
    match = game.new(seed=0)
    match.apply("pick 1")
    return match


TAKE_ONE_OPENLY = "self.deck.deal(self.hands[1], 2)\nself.deck.deal(self.row)\nself.row.give(4, self.hands[1])\n"


@pytest.mark.parametrize(
    ("moves", "field", "seen"),
    [
        ("self.deck.deal(self.hands[0], 2)", "hands", [[6, 5], [], []]),
        ("self.deck.deal(self.hands[1], 2)", "hands", [[], [None, None], []]),
        (TAKE_ONE_OPENLY, "hands", [[], [4, None, None], []]),
        (TAKE_ONE_OPENLY + "self.hands[1].give(6, self.row)", "hands", [[], [4, None], []]),
        (TAKE_ONE_OPENLY + "self.hands[1].give(6, self.hands[2])", "hands", [[], [None, None], [None]]),
        (TAKE_ONE_OPENLY + "self.hands[1].give_at(2, self.hands[2])", "hands", [[], [None, None], [None]]),
        (TAKE_ONE_OPENLY + "self.hands[1].give_all(self.hands[2])", "hands", [[], [], [4, None, None]]),
        (TAKE_ONE_OPENLY + "self.hands[1].reveal(to=0)", "hands", [[], [6, 5, 4], []]),
        (TAKE_ONE_OPENLY + "self.hands[1].append(4)\nself.hands[1].give(4, self.row)", "hands", [[], [None] * 3, []]),
        ("self.deck.reveal_at(-1, to=0)", "deck", [6] + [None] * 5),
        ("self.deck.reveal_at(-1)\nself.deck.top_to_bottom()", "deck", [None] * 5 + [6]),
        ("self.deck.reveal_at(-1, to=1)", "deck", [None] * 6),
        ("self.deck.reveal()\nself.shuffle(self.deck)", "deck", [None] * 6),
    ],
)
def test_what_seat_0_knows(moves, field, seen):
    match = after(moves)
    assert match.view(0)[field] == seen
    assert all(match.resample(seed).view(0) == match.view(0) for seed in range(5))


def test_moves_between_zones_agree_at_both_speeds():
    moves = "self.hands[1].give_at(0, self.hands[2])\nself.hands[1].give_all(self.deck)\nself.deck.top_to_bottom()"
    play_both_ways(after(TAKE_ONE_OPENLY + moves + "\nself.deck.reveal_at(1, 2)\nself.deck.pop(0)").game, range(5))


def test_a_resampling_is_even_and_forgets_where_the_cards_were():
    one, other = after("self.deck.deal(self.hands[1])"), after("self.deck.give(2, self.hands[1])")
    assert all(one.resample(seed).view(None) == other.resample(seed).view(None) for seed in range(10))
    held = Counter(one.resample(seed).view(None)["hands"][1][0] for seed in range(600))
    assert sorted(held) == [1, 2, 3, 4, 5, 6]
    assert all(70 < count < 130 for count in held.values())  # 100 each, give or take 9


def test_a_resampling_keeps_every_copy_of_a_card_and_forgets_their_order():
    cards = [1] * 60 + [2] * 30 + [3] * 9 + [4]
    one, other = (after("pass", "bag: Zone[int] = pile(100)", f"self.bag.extend({it})") for it in (cards, cards[::-1]))
    bags = [one.resample(seed).view(None)["bag"] for seed in range(200)]
    assert all(sorted(bag) == cards for bag in bags)
    assert bags[:10] == [other.resample(seed).view(None)["bag"] for seed in range(10)]
    assert 100 < sum(bag[0] == 1 for bag in bags) < 140  # 120, give or take 7


def test_own_pools_keep_each_seats_cards_apart():
    fields = "decks: Array[Zone[int]] = per_seat(pile(9, pool='own'))"
    match = after("self.decks[1].extend((7, 8, 9))", fields, "self.decks[0].extend((1, 2, 3))")
    deals = [match.resample(seed).view(None)["decks"] for seed in range(20)]
    assert all(list(map(sorted, decks)) == [[1, 2, 3], [7, 8, 9]] for decks in deals)
    assert len({str(decks) for decks in deals}) > 5


def test_secrets_are_drawn_afresh_and_caches_cleared():
    fields = "roles: Array[Secret[int]] = per_seat(secret((1, 2, 3)))\n_best: int\nkept: int = derived()"
    match = after("self._best = self.kept = self.roles[1].value = 3", fields, "self.roles[0].value = 2")
    twins = [match.resample(seed) for seed in range(30)]
    assert match.view(0)["roles"] == [2, None]
    assert {tuple(twin.view(None)["roles"]) for twin in twins} == {(2, 1), (2, 2), (2, 3)}
    assert (twins[0].machine.rules._best, twins[0].machine.rules.kept) == (0, 3)


def test_a_sealed_pick_is_hidden_from_views_logs_and_guesses():
    turn = "picks = await self.choose_together(lambda seat: (Pick(n) for n in range(3)))\nself.first = picks[0].number"
    match = game_from(turn, "first: int").new(seed=0)
    match.apply("pick 2")
    assert [line.text for line in match.observe(1).log] == ["makes a secret choice"]
    twins = [match.resample(seed) for seed in range(30)]
    for played in (match, *twins):
        played.apply("pick 0")
    assert match.view(None)["first"] == 2
    assert {twin.view(None)["first"] for twin in twins} == {0, 1, 2}
