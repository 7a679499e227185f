"""A steady beginner at Spades."""

from workbench.games.spades.rules import TRUMPS, beats, height
from workbench.rules import Suit


def beginner(view, actions, rng):
    """Bids its aces, guarded kings and long trumps. It wins tricks cheaply, spares its partner's, and ducks on nil."""
    state, seat = view.state, view.seat
    if actions[0].startswith("bid"):
        return f"bid {min(_bid(state.hands[seat]), len(actions) - 1)}"
    cards = sorted((card for card in state.hands[seat] if f"play {card}" in actions), key=_worth)
    return f"play {_card(state, seat, cards)}"


def _worth(card):
    return card.suit == TRUMPS, height(card)


def _bid(hand):
    suits = {suit: sorted(height(card) for card in hand if card.suit == suit) for suit in Suit}
    trumps = suits[TRUMPS]
    honours = sum((14 in held) + (13 in held and len(held) > 1) for held in suits.values())
    tricks = honours + (12 in trumps and len(trumps) > 2) + max(len(trumps) - 3, 0)
    is_weak = len(trumps) < 4 and max(trumps, default=0) < 10 and all(held[0] < 8 for held in suits.values() if held)
    return tricks or (0 if is_weak else 1)


def _card(state, seat, cards):
    partner, gone = (seat + 2) % 4, {*state.played, *state.trick, *state.hands[seat]}

    def is_top(card):
        return sum(it.suit == card.suit and height(it) > height(card) for it in gone) == 14 - height(card)

    is_nil = state.bids[seat] == 0 and not state.tricks[seat]
    covers = state.bids[partner] == 0 and not state.tricks[partner]
    if not state.trick:
        tops = [card for card in cards if is_top(card)]
        return cards[0] if is_nil else tops[0] if tops else max(cards, key=height) if covers else cards[0]
    best = state.trick[(state.winning - state.leader) % 4]
    winners = [card for card in cards if beats(card, best)]
    if is_nil:
        return next((card for card in cards[::-1] if card not in winners), cards[0])
    is_last = len(state.trick) == 3
    if not winners or (state.winning == partner and not covers and (is_last or is_top(best) or best.suit == TRUMPS)):
        return cards[0]
    if is_last or winners[0].suit != state.trick[0].suit:
        return winners[0]
    return next(filter(is_top, winners), winners[-1] if len(state.trick) == 2 or covers else cards[0])
