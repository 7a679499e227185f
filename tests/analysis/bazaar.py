"""A game of buying in which what each card is worth can be worked out by hand."""

from workbench.rules import Action, Array, Record, Rules, Seat, param, per_seat, sheet


class Ware(Record, text="{name}"):
    name: str
    cost: int
    points: int


WARES = [{"name": name, "cost": cost, "points": cost} for cost, name in enumerate(("Awl", "Bell", "Cup", "Drum"), 1)]
WARES += [{"name": "Eel", "cost": 5, "points": 5}, {"name": "Fan", "cost": 6, "points": 6}]


class Buy(Action, text="buy {ware}"):
    ware: Ware


class Save(Action): ...


class Bazaar(Rules):
    """Each turn a die says what you can spend on one ware. A ware called Crown is sold only to a seat that leads."""

    class Params:
        wares: tuple[Ware, ...] = sheet(WARES, key="name")
        rounds: int = param(3, 1, 20)

    scores: Array[int] = per_seat()
    player: Seat
    played: int

    def setup(self):
        self.player = self.random(2)

    async def turn(self):
        me, purse = self.player, self.roll()
        leads = self.scores[me] > self.scores[1 - me]
        buys = [Buy(it) for it in self.params.wares if it.cost <= purse and (leads or it.name != "Crown")]
        action = await self.choose(me, Save(), buys)
        if isinstance(action, Buy):
            self.scores[me] += action.ware.points
        self.player, self.played = 1 - me, self.played + 1
        if self.played == 2 * self.params.rounds:
            self.end(self.leaders())


class BazaarForScore(Bazaar):
    plays_for = "score"


def ware(name, cost, points):
    return {"name": name, "cost": cost, "points": points}
