import pytest

import workbench as wb
from workbench.rules import playing_cards


def ending(hands, bids=(3, 3, 3, 3), tricks=None, **params):
    """The last tricks of a game of one deal, with seat 0 to lead."""
    hands = [cards.split() for cards in hands]
    played = [card for card in map(str, playing_cards()) if not any(card in cards for cards in hands)]
    position = {"deck": [], "hands": hands, "played": played, "bids": list(bids), "scores": [0] * 4, "deal": 1}
    position |= {"tricks": tricks or [13 - len(hands[0]), 0, 0, 0], "leader": 0}
    return wb.load("spades", deals=1, **params).new(seed=0, position=position)


def play(match, cards):
    for card in cards.split():
        match.apply(f"play {card}")


@pytest.mark.parametrize(("cards", "winner"), [("KH AH 2H AD", 1), ("KH AH 2S AD", 2), ("2H AD AC KD", 0)])
def test_the_highest_trump_wins_or_else_the_highest_of_the_suit_led(cards, winner):
    match = ending(cards.split())
    play(match, cards)
    assert match.events.filter(event="taken")["player"].to_list() == [winner]


@pytest.mark.parametrize(
    ("bids", "tricks", "scores"),
    [
        ((4, 3, 2, 4), [4, 3, 3, 2], [62, -70]),  # 8 of 6, and 5 of 7
        ((4, 0, 0, 5), [5, 1, 0, 6], [142, -49]),  # a nil made beside 6 of 4, and one lost beside 6 of 5
    ],
)
def test_contracts_overtricks_and_nils(bids, tricks, scores):
    match = ending(["AH", "2H", "3H", "4H"], bids, tricks)
    play(match, "AH 2H 3H 4H")
    assert (match.scores, match.winners) == (scores * 2, [0, 2])


def test_a_seat_follows_suit_and_guesses_keep_to_a_void():
    match = ending(["AH 2C 3C", "2D 3D 4D", "3H 4H 5D", "5H 6H 6D"])
    play(match, "AH 2D")
    assert match.actions() == ["play 3H", "play 4H"]
    guesses = [match.resample(seed).view(None)["hands"][1] for seed in range(20)]
    assert not any(card.endswith("H") for cards in guesses for card in cards)


def test_spades_are_not_led_until_broken_and_partners_bid_13_at_most():
    match = wb.load("spades").new(seed=1)
    match.apply_all(["bid 9", "bid 1"])
    assert match.actions()[-1] == "bid 4"
    match.apply_all(["bid 1", "bid 1"])
    hand = match.view(0)["hands"][0]
    assert {action[-2:] for action in match.actions()} == {card for card in hand if card[1] != "S"} != set(hand)
