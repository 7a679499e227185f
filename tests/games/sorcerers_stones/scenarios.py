"""Small positions for hand-worked scenarios."""

import workbench as wb

RING = [
    "miracle",
    "red",
    "curse",
    "alchemy",
    "blue",
    "curse",
    "miracle",
    "white",
    "black",
    "alchemy",
    "yellow",
    "curse",
]
SAMPLE = {
    "ring": RING,
    "pawns": [0, 6],
    "stones": [[8, 2, 1, 0, 0], [2, 8, 0, 0, 0]],
    "broken": [0, 0],
    "supply": [10, 10, 19, 20, 20],
    "markers": [[3, 2], [3, 2], [], [4, 3, 2], [4, 3, 2]],
    "cards": [[1, 2, 5], [3, 9, 10]],
    "scores": [4, 4],
    "scorings": 1,
    "start_player": 0,
}


def play(match, actions):
    for action in actions.split(", "):
        match.apply(action)
    return match


def table(stones, params=None, **changes):
    """A turn's start with these stones, five of each colour in the supply, and full hands."""
    seats = len(stones)
    position = {
        "ring": RING,
        "pawns": [0] * seats,
        "stones": stones,
        "broken": [0] * seats,
        "supply": [5] * 5,
        "markers": [[4, 3, 2]] * 5,
        "cards": [list(range(1, 11))] * seats,
        "scores": [0] * seats,
        "scorings": 0,
        "start_player": 0,
    }
    return wb.load("sorcerers-stones", players=seats, **params or {}).new(seed=0, position={**position, **changes})


def landing(tile, stones, params=None, seat=0, **changes):
    """`seat` has played the highest card and stepped onto the first such tile. The others are still to move."""
    match = table(stones, params, pawns=[(RING.index(tile) - 1) % 12] * len(stones), **changes)
    for other in range(len(stones)):
        match.apply("play 10" if other == seat else f"play {other + 1}")
    return play(match, "move 1")


def now(match, name):
    return match.view(None)[name]
