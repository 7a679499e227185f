"""Sorcerer's Stones written straight from the rules, sharing no code with the workbench.

Stones are lists of colour names and sets are built as lists, where the shipped rules count. A game is a generator
that yields (seat, legal texts) and is sent the choice.
"""

COLOURS = ["blue", "red", "yellow", "white", "black"]
DEFAULTS = {
    "players": 5,
    "stones_per_colour": 20,
    "starting_stones": 10,
    "markers": (4, 3, 2),
    "start_player": "fixed",
    "movement": (5, 5, 4, 4, 3, 3, 2, 2, 1, 1),
    "both_directions": False,
    "set_key_cost": 2,
    "refill_markers": False,
    "supply_any_colour": False,
    "stone_points": 1,
    "set_bonus": 10,
    "rounds": 6,
}


class GameOver(Exception):
    pass


class Mage:
    def __init__(self, colour, keys):
        self.colour, self.stones, self.broken = colour, [colour] * keys, 0
        self.cards, self.pawn = list(range(1, 11)), None
        self.stone_score = self.bonus_score = 0

    def set_stones(self):
        return [stone for stone in self.stones if stone != self.colour]

    def rows(self):
        rows = []
        for stone in self.set_stones():
            for row in rows:
                if stone not in row:
                    row.append(stone)
                    break
            else:
                rows.append([stone])
        return rows

    def sets(self):
        keys = [stone for stone in self.stones if stone == self.colour]
        return [[key, *row] for key, row in zip(keys, self.rows()[self.broken :], strict=False)]

    def loose_keys(self):
        return [self.colour] * (self.stones.count(self.colour) - len(self.sets()))

    def lose(self, stone):
        self.stones.remove(stone)
        self.broken = min(self.broken, len(self.rows()))

    def lose_set_key(self):
        self.broken += 1
        self.lose(self.colour)


def shuffled_ring(rng):
    tiles = [*COLOURS, "alchemy", "alchemy", "curse", "curse", "curse"]
    rng.shuffle(tiles)
    return ["miracle", *tiles[:5], "miracle", *tiles[5:]]


class PlainStones:
    def __init__(self, ring, **params):
        self.rules = rules = {**DEFAULTS, **params}
        self.ring, self.first, self.scorings, self.ending = ring, 0, 0, None
        self.mages = [Mage(colour, rules["starting_stones"]) for colour in COLOURS[: rules["players"]]]
        self.supply = dict.fromkeys(COLOURS, rules["stones_per_colour"])
        for mage in self.mages:
            self.supply[mage.colour] -= len(mage.stones)
        self.removed = dict.fromkeys(COLOURS, 0)
        self.markers = {colour: [] for colour in COLOURS}

    def position(self):
        return {
            "ring": self.ring,
            "pawns": [mage.pawn for mage in self.mages],
            "stones": [[mage.stones.count(colour) for colour in COLOURS] for mage in self.mages],
            "broken": [mage.broken for mage in self.mages],
            "supply": list(self.supply.values()),
            "markers": list(self.markers.values()),
            "cards": [mage.cards for mage in self.mages],
            "scores": [mage.stone_score + mage.bonus_score for mage in self.mages],
            "scorings": self.scorings,
            "start_player": self.first,
        }

    def winners(self):
        scores = self.position()["scores"]
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

    def around(self, first):
        seats = list(range(len(self.mages)))
        return seats[first:] + seats[:first]

    def play(self):
        for seat, mage in enumerate(self.mages):
            mage.pawn = int((yield seat, ["start 0", "start 6"])[-1])
        self.markers = {colour: list(self.rules["markers"]) for colour in COLOURS}
        try:
            while True:
                yield from self.turn()
        except GameOver as over:
            self.ending = str(over)

    def turn(self):
        table = []
        for seat in self.around(self.first):
            mage = self.mages[seat]
            fresh = [card for card in mage.cards if card not in [number for _, number in table]]
            plays = [f"play {card}" for card in fresh or mage.cards]
            choice = yield seat, plays + ["rebuild"] * (mage.broken > 0)
            if choice == "rebuild":
                mage.broken = 0
                choice = yield seat, plays
            card = int(choice.split()[1])
            mage.cards.remove(card)
            table.append((seat, card))
        for seat, card in sorted(table, key=lambda entry: -entry[1]):
            mage, reach = self.mages[seat], self.rules["movement"][card - 1]
            steps = [n for n in range(-reach, reach + 1) if n > 0 or (n < 0 and self.rules["both_directions"])]
            choice = yield seat, [f"move {n}" for n in steps]
            mage.pawn = (mage.pawn + int(choice.split()[1])) % 12
            tile = self.ring[mage.pawn]
            yield from self.element(seat, tile) if tile in COLOURS else getattr(self, tile)(seat)
        following = (self.first + 1) % len(self.mages)
        self.first = {"fixed": self.first, "rotate": following, "lowest": seat}[self.rules["start_player"]]
        for mage in self.mages:
            mage.cards = mage.cards or list(range(1, 11))

    def element(self, seat, colour):
        mage, stack = self.mages[seat], self.markers[colour]
        value = left = stack.pop(0) if stack else 1
        owner = next((other for other in self.mages if other.colour == colour and other is not mage), None)
        while left:
            if owner is None:
                wanted = COLOURS if self.rules["supply_any_colour"] else [colour]
                prices = {f"take {stone}": 1 for stone in wanted if self.supply[stone]}
            else:
                prices = {f"take {stone}": 1 for stone in owner.set_stones() + owner.loose_keys()}
                if owner.sets():
                    prices["take set key"] = 1 if value == 1 else self.rules["set_key_cost"]
            affordable = [text for text, price in prices.items() if price <= left]
            if not affordable:
                return
            choice = yield seat, affordable
            left -= prices[choice]
            stone = colour if choice == "take set key" else choice.split()[1]
            if owner is None:
                self.supply[stone] -= 1
            elif choice == "take set key":
                owner.lose_set_key()
            else:
                owner.lose(stone)
            mage.stones.append(stone)

    def alchemy(self, seat):
        mage = self.mages[seat]
        offers = {n: other.set_stones() + other.loose_keys() for n, other in enumerate(self.mages) if n != seat}
        choice = yield seat, ["no trade"] + [f"trade with {n}" for n, offer in offers.items() if offer and mage.stones]
        if choice == "no trade":
            return
        partner, offer, given = self.mages[int(choice[-1])], offers[int(choice[-1])], []
        while True:
            gives = [f"give {stone}" for stone in COLOURS if stone in mage.stones and stone not in given]
            choice = yield seat, (gives if len(given) < len(offer) else []) + ["done giving"] * bool(given)
            if choice == "done giving":
                break
            given.append(choice.split()[1])
            mage.lose(given[-1])
        for _ in given:
            stone = (yield seat, [f"take {stone}" for stone in COLOURS if stone in offer]).split()[1]
            offer.remove(stone)
            partner.lose(stone)
            mage.stones.append(stone)
        partner.stones += given

    def curse(self, seat):
        targets = [f"curse {n}" for n, mage in enumerate(self.mages) if mage.stones]
        if not targets:
            return
        victim = self.mages[int((yield seat, targets)[-1])]
        keys = ["destroy loose key"] * bool(victim.loose_keys()) + ["destroy set key"] * bool(victim.sets())
        for others in (keys, []):
            options = others + [f"destroy {stone}" for stone in COLOURS if stone in victim.set_stones()]
            if not options:
                return
            choice = yield seat, options
            stone = victim.colour if choice in keys else choice.split()[1]
            if choice == "destroy set key":
                victim.lose_set_key()
            else:
                victim.lose(stone)
            self.remove([stone])
            if choice in keys:
                return

    def miracle(self, seat):
        self.scorings += 1
        for mage in self.mages:
            mage.stone_score += self.rules["stone_points"] * sum(map(len, mage.sets()))
        for decider in self.around(seat):
            mage = self.mages[decider]
            while any(len(stones) == 5 for stones in mage.sets()):
                if (yield decider, ["cash set", "keep sets"]) == "keep sets":
                    break
                for stone in COLOURS:
                    mage.lose(stone)
                mage.bonus_score += self.rules["set_bonus"]
                self.remove(COLOURS)
        if self.scorings == self.rules["rounds"]:
            raise GameOver("last scoring")
        if self.rules["refill_markers"]:
            self.markers = {colour: list(self.rules["markers"]) for colour in COLOURS}

    def remove(self, stones):
        for stone in stones:
            self.removed[stone] += 1
        if any(self.removed[mage.colour] == self.rules["stones_per_colour"] for mage in self.mages):
            raise GameOver("colour died out")


def random_game(rng, **params):
    """Plays to the end, and returns the game."""
    game = PlainStones(shuffled_ring(rng), **params)
    flow, choice = game.play(), None
    try:
        while True:
            choice = rng.choice(flow.send(choice)[1])
    except StopIteration:
        return game
