"""The big-money strategies for the deck builder, as function bots. They find their cards by what the sheet says."""


def money(view, actions, rng):
    """Buys the best coin it can, the top point card at any chance, and lesser point cards as the end nears."""
    return _choose(view, actions, copies=0)


def money_with_draw(view, actions, rng):
    """The same, with the card that draws most: one copy from the start, and a second once the deck has grown."""
    me = view["players"][view.seat]
    size = len(me["deck"]) + len(me["hand"]) + len(me["discards"]) + len(view["under_way"]["played"])
    return _choose(view, actions, copies=2 if size >= 16 else 1)


def _choose(view, actions, copies):
    cards = view.params.cards
    drawer = max(cards, key=lambda card: (card.cards, -card.cost))
    if "end turn" not in actions:
        return f"play {drawer.name}" if f"play {drawer.name}" in actions else actions[-1]
    *_, middle_coin, top_coin = sorted((card for card in cards if card.kind == "coin"), key=lambda card: card.coins)
    *_, low, middle, top = sorted((card for card in cards if card.kind == "point"), key=lambda card: card.points)
    left = view["supply"][cards.index(top)]
    wishes = [
        (top, True),
        (middle, left <= 4),
        (low, left <= 2),
        (top_coin, True),
        (middle, left <= 5),
        (drawer, _most_owned(view, drawer) < copies),
        (middle_coin, True),
    ]
    return next((f"buy {card.name}" for card, wanted in wishes if wanted and f"buy {card.name}" in actions), "end turn")


def _most_owned(view, card):
    """A function bot has no memory and cannot look through its deck, so any copy out of sight may be its own."""
    row, me = view.params.cards.index(card), view["players"][view.seat]
    taken = view.params.pile_sizes[row] - view["supply"][row] + card.start * len(view["players"])
    played = view["under_way"]["played"].count(card.name)
    in_sight = sum((player["hand"] + player["discards"]).count(card.name) for player in view["players"])
    unseen = taken - played - in_sight - view["trash"].count(card.name)
    return played + (me["hand"] + me["discards"]).count(card.name) + min(unseen, len(me["deck"]))
