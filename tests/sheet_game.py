"""A small game with two table parameters, for the tests of sheets, controls and the tuner."""

from enum import Enum

from workbench.errors import WorkbenchError
from workbench.rules import Action, Array, Mistake, Record, Rules, Seat, check_rows, param, per_seat, sheet


class Rarity(Enum):
    COMMON = "common"
    RARE = "rare"


class Ware(Record):
    name: str
    rarity: Rarity
    cost: int
    bonus: int = 0
    text: str = ""

    def mistakes(self):
        if self.rarity is Rarity.COMMON and self.bonus:
            yield Mistake("bonus", "Only a rare ware has a bonus.")
        for word in self.text.split()[:1]:
            if word not in ("gain", "draw"):
                yield Mistake("text", f"{word!r} is not an effect.", word=word, known=("gain", "draw"))


class Stock(Record):
    ware: str
    count: int = 1


class Buy(Action):
    ware: str


WARES = [Ware("Apple", Rarity.COMMON, 3), Ware("용의 알", Rarity.RARE, 5, 2, "gain 1, then rest")]


class Market(Rules):
    """Each player in turn buys a ware, and scores its cost."""

    class Params:
        rounds: int = param(3, 1, 10, "Rounds played", group="Length")
        luck: float = param(0.5, 0, 1, "Chance of a bonus", group="Points")
        prizes: tuple[int, ...] = param((2, 1), 0, 9, "Points for the first purchases", length=(1, 4), group="Points")
        opener: str = param("first", choices=("first", "second"), doc="Who starts")
        bonuses: bool = param(True, doc="Whether bonuses count", ruling=True)
        wares: tuple[Ware, ...] = sheet(WARES, "What can be bought", key="name", headings={"이름": "name"})
        stock: tuple[Stock, ...] = sheet([{"ware": "Apple"}], "What is on sale")

        def check(self):
            if len(self.prizes) > self.rounds:
                raise WorkbenchError("There are more prizes than rounds: shorten prizes or raise rounds.")
            names = [ware.name for ware in self.wares]

            def unknown(line):
                if line.ware not in names:
                    yield Mistake("ware", f"There is no ware {line.ware!r}.", word=line.ware, known=names)

            check_rows(self.stock, unknown)

    scores: Array[int] = per_seat()
    player: Seat
    bought: int

    def setup(self):
        self.player = 0 if self.params.opener == "first" else 1

    async def turn(self):
        buy = await self.choose(self.player, (Buy(ware.name) for ware in self.params.wares))
        for ware in self.params.wares:
            if ware.name == buy.ware:
                lucky = self.random(100) < 100 * self.params.luck
                self.scores[self.player] += ware.cost + (ware.bonus if lucky and self.params.bonuses else 0)
        if self.bought < len(self.params.prizes):
            self.scores[self.player] += self.params.prizes[self.bought]
        self.bought += 1
        self.player = self.next_seat(self.player)
        if self.bought == 2 * self.params.rounds:
            self.end(self.leaders())
