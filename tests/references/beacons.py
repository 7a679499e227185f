"""A careful beginner at Beacons, with no conventions."""

from collections import Counter

from workbench.games.beacons.cards import DECK, Colour


def beginner(view, actions, rng):
    """Plays a card that is sure to fit, or points out another's that would, or else discards what it knows least of."""
    state, seat, seats = view.state, view.seat, len(view.state.hands)
    heights = dict(zip(Colour, state.heights, strict=True))
    left = Counter(DECK) - Counter([*state.built, *state.discards])
    unseen = left - Counter(card for cards in state.hands for card in cards if card)

    def share(cards, among, test):
        return sum(among[card] for card in cards if test(card)) / sum(among[card] for card in cards)

    def fits(card):
        return card.number == heights[card.colour] + 1

    mine = view.could_be(f"hands[{seat}]")
    chances = [share(cards, unseen, fits) for cards in mine]
    best = max(range(len(mine)), key=chances.__getitem__)
    if chances[best] >= (1 if state.lives == 1 else 0.6 if state.deck else 0.01):
        return f"play card {best + 1}"
    clues = []
    for other in ((seat + step) % seats for step in range(1, seats) if state.tokens):
        for card, told in zip(state.hands[other], view.could_be(f"hands[{other}]", told=True), strict=True):
            for clue, after in (
                (f"tell seat {other} of {card.number}s", [it for it in told if it.number == card.number]),
                (f"tell seat {other} of {card.colour.value}", [it for it in told if it.colour == card.colour]),
            ):
                if len(after) < len(told):
                    is_useful = fits(card) and share(told, left, fits) < 1
                    clues.append((is_useful, share(after, left, fits) if is_useful else left[card] == 1, clue))
    is_useful, _, clue = max(clues, key=lambda entry: entry[:2], default=(False, 0, actions[-1]))
    if is_useful or "discard card 1" not in actions:
        return clue
    spent = [share(cards, unseen, lambda card: card.number <= heights[card.colour]) == 1 for cards in mine]
    return f"discard card {1 + max(range(len(mine)), key=lambda place: (spent[place], len(mine[place])))}"
