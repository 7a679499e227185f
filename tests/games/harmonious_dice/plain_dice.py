"""Harmonious Dice in plain, straightforward Python: the independent check on the real rules, and the speed baseline.

It is driven by position JSON and action texts, and shares no code with the workbench.
"""

import copy
import random

from tests.games.harmonious_dice.plain_scoring import POINTS, RANKS, SUITS, brute_force

DEFAULTS = {
    "players": 4,
    "board_size": 8,
    "neutral_dice": False,
    "ranks": 13,
    "jokers": 2,
    "removed_cards": 3,
    "piles": 3,
    "diagonal_moves": False,
    "runs_in_order": True,
    "overlapping_lines": True,
    "card_points": 1,
    "home_penalty": 1,
    **POINTS,
    "straights_wrap": True,
    "joker_steals": False,
}
RUNS = [[1, 2, 3], [2, 3, 4], [3, 4, 5], [4, 5, 6], [5, 6, 1], [6, 1, 2]]
ORTHOGONAL = [(1, 0), (-1, 0), (0, 1), (0, -1)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


def name_of(cell):
    return f"{chr(ord('a') + cell[0])}{cell[1] + 1}"


def cell_of(name):
    return ord(name[0]) - ord("a"), int(name[1:]) - 1


def opening(rng, **changes):
    """D1 and D2, as a position."""
    p = DEFAULTS | changes
    last, first, half = p["board_size"] - 1, (p["board_size"] - 6) // 2, p["board_size"] // 2
    sides = [
        ([(first + i, 0) for i in range(6)], (half - 1, half - 1)),
        ([(0, last - first - i) for i in range(6)], (half - 1, half)),
        ([(last - first - i, last) for i in range(6)], (half, half)),
        ([(last, first + i) for i in range(6)], (half, half - 1)),
    ]
    if p["players"] == 2:
        sides = [sides[0], sides[2], sides[1], sides[3]]
    dice = []
    for owner, (edge, centre) in enumerate(sides if p["neutral_dice"] else sides[: p["players"]]):
        dice += [{"cell": name_of(cell), "owner": owner, "pips": i + 1, "home": True} for i, cell in enumerate(edge)]
        dice.append({"cell": name_of(centre), "owner": owner, "pips": rng.randint(1, 6), "home": False})
    deck = [rank + suit for rank in RANKS[: p["ranks"]] for suit in SUITS] + ["JK"] * p["jokers"]
    rng.shuffle(deck)
    piles = [deck[p["removed_cards"] + index :: p["piles"]] for index in range(p["piles"])]
    face_up = [pile.pop(0) for pile in piles]
    return {"dice": dice, "hands": [[] for _ in range(p["players"])], "face_up": face_up, "piles": piles, "player": 0}


class PlainDice:
    def __init__(self, position, rng=None, **changes):
        position = copy.deepcopy(position)
        self.p = DEFAULTS | changes
        self.rng = rng or random.Random(0)
        self.dice = {cell_of(die.pop("cell")): die for die in position["dice"]}
        self.hands, self.face_up, self.piles = position["hands"], position["face_up"], position["piles"]
        self.player = position["player"]
        self.stage = "over" if position.get("over") else "turn"
        self.changed = None
        self.owed = 0
        self.steals = []

    @property
    def over(self):
        return self.stage == "over"

    def step(self, cell, direction, start):
        """D5: where one step lands, or None at a dead end."""
        while True:
            cell = (cell[0] + direction[0], cell[1] + direction[1])
            if not (0 <= cell[0] < self.p["board_size"] and 0 <= cell[1] < self.p["board_size"]):
                return None
            if cell == start or cell not in self.dice:
                return cell

    def end_cells(self, start, pips):
        directions = ORTHOGONAL + DIAGONAL if self.p["diagonal_moves"] else ORTHOGONAL
        ends = set()

        def walk(cell, direction, steps):
            if steps == 0:
                ends.add(cell)
            elif (ahead := self.step(cell, direction, start)) is not None:
                walk(ahead, direction, steps - 1)
            else:
                back = (-direction[0], -direction[1])
                exits = [turn for turn in directions if turn != back and self.step(cell, turn, start) is not None]
                for turn in exits:
                    walk(cell, turn, steps)
                if not exits:
                    ends.add(cell)

        for direction in directions:
            if self.step(start, direction, start) is not None:
                walk(start, direction, pips)
        return sorted(ends - {start})

    def moves(self, cells):
        ends = [(cell, end) for cell in cells for end in self.end_cells(cell, self.dice[cell]["pips"])]
        return [f"move {name_of(cell)}-{name_of(end)}" for cell, end in ends]

    def changes(self, cells):
        for cell in cells:
            for pips in range(1, 7):
                if pips != self.dice[cell]["pips"] and self.end_cells(cell, pips):
                    yield f"set {name_of(cell)}={pips}"

    def actions(self):
        own = [cell for cell, die in self.dice.items() if die["owner"] == self.player]
        hand = self.hands[self.player]
        if self.stage == "turn":
            return (self.moves(own) or ["pass"]) + (["change a die"] if hand and any(self.changes(own)) else [])
        if self.stage == "discard":
            return [f"discard {card}" for card in sorted(set(hand))]
        if self.stage == "set":
            return list(self.changes(own))
        if self.stage == "move":
            return self.moves([self.changed])
        if self.stage == "collect":
            takes = [f"take {index + 1}" for index, card in enumerate(self.face_up) if card]
            return takes + [f"draw {index + 1}" for index, pile in enumerate(self.piles) if pile]
        if self.stage == "steal":
            return [f"steal from {seat}" for seat in self.victims(self.player)]
        return []

    def patterns(self, line):
        pips = [die["pips"] for die in line]
        colours = len({die["owner"] for die in line})
        run = (pips in RUNS or pips[::-1] in RUNS) if self.p["runs_in_order"] else sorted(pips) in map(sorted, RUNS)
        found = {"run": run, "number": len(set(pips)) == 1, "colour": colours == 1, "colours": colours == 3}
        return [pattern for pattern, holds in found.items() if holds]

    def cards_earned(self, cell):
        earned = 0
        for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]:
            found = []
            for first in (-2, -1, 0):
                cells = [(cell[0] + dx * i, cell[1] + dy * i) for i in range(first, first + 3)]
                if all(other in self.dice for other in cells):
                    found += self.patterns([self.dice[other] for other in cells])
            earned += len(found if self.p["overlapping_lines"] else set(found))
        return earned

    def apply(self, action, stolen=None):
        """Play a legal action. `stolen` fixes the card that chance picks in a steal."""
        verb, _, rest = action.partition(" ")
        hand = self.hands[self.player]
        if verb == "pass":
            self.end_turn()
        elif verb == "change":
            self.stage = "discard"
        elif verb == "discard":
            hand.remove(rest)
            self.stage = "set"
        elif verb == "set":
            name, pips = rest.split("=")
            self.changed = cell_of(name)
            self.dice[self.changed]["pips"] = int(pips)
            self.stage = "move"
        elif verb == "move":
            start, end = map(cell_of, rest.split("-"))
            self.dice[end] = self.dice.pop(start) | {"home": False}
            self.collect(self.cards_earned(end))
        elif verb == "take":
            hand.append(self.face_up[int(rest) - 1])
            self.face_up[int(rest) - 1] = None
            self.collect(self.owed - 1)
        elif verb == "draw":
            hand.append(self.piles[int(rest) - 1].pop(0))
            self.collect(self.owed - 1)
        else:
            self.steal(int(rest.split()[1]), stolen)

    def collect(self, owed):
        self.owed = owed
        self.stage = "collect"
        if owed == 0 or not (any(self.face_up) or any(self.piles)):
            self.end_turn()

    def end_turn(self):
        if not all(self.piles):
            if self.p["joker_steals"]:
                self.steals = [seat for seat, hand in enumerate(self.hands) for card in hand if card == "JK"]
            self.next_steal()
            return
        self.player = (self.player + 1) % self.p["players"]
        self.face_up = [card or pile.pop(0) for card, pile in zip(self.face_up, self.piles, strict=True)]
        self.stage = "turn"

    def victims(self, thief):
        return [seat for seat, hand in enumerate(self.hands) if hand and seat != thief]

    def next_steal(self):
        """`steals` holds a seat for each joker that is still to be spent."""
        self.stage = "over"
        while self.steals and self.over:
            thief = self.steals.pop(0)
            if self.victims(thief):
                self.player, self.stage = thief, "steal"

    def steal(self, victim, card):
        card = card or self.rng.choice(self.hands[victim])
        self.hands[self.player].remove("JK")
        self.hands[victim].remove(card)
        self.hands[self.player].append(card)
        if self.steals.count(victim) > self.hands[victim].count("JK"):
            self.steals.remove(victim)
        self.next_steal()

    def standings(self, scorer=brute_force):
        """Each seat's score, and the points of its most valuable combination."""
        standings = []
        for seat, hand in enumerate(self.hands):
            total, top = scorer(
                hand, {name: self.p[name] for name in POINTS}, self.p["ranks"], self.p["straights_wrap"]
            )
            at_home = sum(die["home"] for die in self.dice.values() if die["owner"] == seat)
            standings.append((total + self.p["card_points"] * len(hand) - self.p["home_penalty"] * at_home, top))
        return standings

    def position(self):
        dice = [{"cell": name_of(cell), **die} for cell, die in self.dice.items()]
        return {"dice": dice, "hands": self.hands, "face_up": self.face_up, "piles": self.piles, "player": self.player}


def random_game(rng, scorer=brute_force, **changes):
    """Play one whole game at random, and return its standings."""
    game = PlainDice(opening(rng, **changes), rng, **changes)
    while not game.over:
        game.apply(rng.choice(game.actions()))
    return game.standings(scorer)
