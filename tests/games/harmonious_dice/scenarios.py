"""Short ways to write Harmonious Dice positions."""

import workbench as wb

PILES = (("3S", "4S", "QH"), ("5S", "6S", "QD"), ("7S", "8S", "QC"))


def position(dice, hands=(), piles=PILES, face_up=("KS", "9C", "2D"), players=4, **more):
    """`dice` reads "b1=1 c3=4/2 g1=6h": cell=pips, then /owner (0 if left out), then h for a die at home."""
    placed = []
    for word in dice.split():
        cell, rest = word.split("=")
        pips, _, owner = rest.removesuffix("h").partition("/")
        placed.append({"cell": cell, "owner": int(owner or 0), "pips": int(pips), "home": rest.endswith("h")})
    return {
        "dice": placed,
        "hands": [hand.split() for hand in hands] + [[] for _ in range(players - len(hands))],
        "face_up": list(face_up),
        "piles": [list(pile) for pile in piles],
        "player": 0,
        **more,
    }


def start(dice, *actions, params=None, seed=0, **parts):
    game = wb.load("harmonious-dice", **params or {})
    match = game.new(seed=seed, position=position(dice, players=game.params["players"], **parts))
    for action in actions:
        match.apply(action)
    return match
