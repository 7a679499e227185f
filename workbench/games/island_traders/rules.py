from collections.abc import Iterator

from workbench.rules import (
    Action,
    Array,
    Corner,
    Corners,
    Edge,
    Edges,
    Hexes,
    Rules,
    Seat,
    array,
    bounded,
    derived,
    hexes,
    param,
    per_seat,
    under_way,
)

from .actions import Accept, Decline, EndTurn, Exchange, Offer, Road, Rolled, Town, Village
from .picture import draw
from .pieces import ROAD_COST, TOWN, TOWN_COST, VILLAGE, VILLAGE_COST, Building, Good, Land

NUMBERS = (2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 8, 9, 9, 10, 10, 11, 11, 12)
MOST_ROADS, SHORTEST_HIGHWAY = 12, 5


class Params:
    players: int = param(3, 2, 4, "Players")
    goal: int = param(8, 3, 14, "Points to win")
    rate: int = param(3, 2, 5, "Goods that the market takes for one")
    storage: int = param(6, 5, 20, "The most of each good that a player can keep")
    highway_points: int = param(2, 0, 4, "Points for the one longest line of five roads or more")
    rounds: int = param(40, 1, 200, "Rounds after which the most points win")


class IslandTraders(Rules):
    """Villages and towns gather goods from the hexes beside them. Trade those, and build until you reach the goal."""

    params: Params
    title = "Island traders"
    picture = staticmethod(draw)

    land: Hexes[Land | None] = hexes(3)
    buildings: Corners[Building | None] = hexes(3)
    roads: Edges[Seat | None] = hexes(3)
    goods: Array[Array[int]] = per_seat(array(Good, bounded(0, 20)))
    built: Array[int] = derived(per_seat())  # the points of a seat's buildings
    lines: Array[int] = derived(per_seat())  # the length of its longest line of roads
    round: int = bounded(1, 200)
    player: Seat

    dice: Array[int] = under_way(array(2))
    offer: Offer | None = under_way()

    async def setup(self) -> None:
        goods, numbers = (list(Good) * 5)[: len(NUMBERS)], list(NUMBERS)
        self.shuffle(goods)
        self.shuffle(numbers)
        for cell in self.land.places():
            self.land[cell] = Land(goods.pop(), numbers.pop())
        for seat in self.clockwise()[:] + self.clockwise()[::-1]:
            sites = (Village(corner) for corner in self.buildings.places() if self.is_free(corner))
            corner = (await self.choose(seat, sites)).corner
            self.build(seat, corner, VILLAGE)
            self.lay_road(seat, (await self.choose(seat, (Road(edge) for edge in self.roads.at(corner)))).edge)

    async def turn(self) -> None:
        seat = self.player
        self.dice = [self.roll(6), self.roll(6)]
        self.log(Rolled(seat, sum(self.dice)))
        self.gather(sum(self.dice))
        while (action := await self.choose(seat, EndTurn(), self.works(seat), self.trades(seat))) != EndTurn():
            await self.carry_out(seat, action)
            if self.score(seat) >= self.params.goal:
                self.end(seat, reason="goal")
        self.player = self.next_seat(seat)
        if self.player == 0:
            if self.round >= self.params.rounds:
                self.end(self.leaders(), reason="last round")
            self.round += 1

    def gather(self, number: int) -> None:
        for cell, land in self.land.items():
            if land and land.number == number:
                for corner in self.land.corners(cell):
                    if building := self.buildings[corner]:
                        self.gain(building.owner, land.good, building.size)

    def works(self, seat: int) -> Iterator[Action]:
        """Roads and villages are built at the ends of your roads, and a town takes the place of your village."""
        if not any(self.can_pay(seat, cost) for cost in (ROAD_COST, TOWN_COST)):
            return
        own = [edge for edge, owner in self.roads.items() if owner == seat]
        for corner in dict.fromkeys(end for edge in own for end in self.roads.ends(edge)):
            if self.can_pay(seat, TOWN_COST) and self.buildings[corner] == Building(seat, VILLAGE):
                yield Town(corner)
            if self.can_pay(seat, VILLAGE_COST) and self.is_free(corner):
                yield Village(corner)
            if self.can_pay(seat, ROAD_COST) and len(own) < MOST_ROADS:
                yield from (Road(edge) for edge in self.roads.at(corner) if self.roads[edge] is None)

    def trades(self, seat: int) -> Iterator[Action]:
        """Exchange at the market as often as you like. Once a turn, offer the others one good for one."""
        for give in Good:
            for take in Good:
                if give != take and self.goods[seat][give] >= self.params.rate:
                    yield Exchange(give, take)
                if give != take and self.goods[seat][give] and self.offer is None and self.sellers(seat, take):
                    yield Offer(give, take)

    async def carry_out(self, seat: int, action: Action) -> None:
        match action:
            case Road(edge):
                self.pay(seat, ROAD_COST)
                self.lay_road(seat, edge)
            case Village(corner):
                self.pay(seat, VILLAGE_COST)
                self.build(seat, corner, VILLAGE)
            case Town(corner):
                self.pay(seat, TOWN_COST)
                self.build(seat, corner, TOWN)
            case Exchange(give, take):
                self.swap(seat, give, self.params.rate, take)
            case Offer(give, take):
                self.offer = action
                for other in self.sellers(seat, take):
                    if await self.choose(other, Decline(), Accept()) == Accept():
                        self.swap(seat, give, 1, take)
                        self.swap(other, take, 1, give)
                        break

    def sellers(self, seat: int, good: Good) -> list[int]:
        return [other for other in self.clockwise(seat) if other != seat and self.goods[other][good]]

    def is_free(self, corner: Corner) -> bool:
        """No two buildings stand side by side."""
        return not self.buildings[corner] and not any(self.buildings[it] for it in self.buildings.neighbours(corner))

    def build(self, seat: int, corner: Corner, size: int) -> None:
        self.buildings[corner] = Building(seat, size)
        self.built[seat] += 1

    def lay_road(self, seat: int, edge: Edge) -> None:
        self.roads[edge] = seat
        self.measure_line(seat)

    def measure_line(self, seat: int) -> None:
        self.lines[seat] = self.roads.longest_route(lambda road: self.roads[road] == seat)

    def can_pay(self, seat: int, cost: dict[Good, int]) -> bool:
        return all(self.goods[seat][good] >= count for good, count in cost.items())

    def pay(self, seat: int, cost: dict[Good, int]) -> None:
        for good, count in cost.items():
            self.goods[seat][good] -= count

    def gain(self, seat: int, good: Good, count: int) -> None:
        self.goods[seat][good] = min(self.goods[seat][good] + count, self.params.storage)

    def swap(self, seat: int, give: Good, count: int, take: Good) -> None:
        self.goods[seat][give] -= count
        self.gain(seat, take, 1)

    def score(self, seat: int) -> int:
        longest = max(self.lines)
        has_highway = self.lines[seat] == longest >= SHORTEST_HIGHWAY and self.lines.count(longest) == 1
        return self.built[seat] + self.params.highway_points * has_highway

    def loaded(self) -> None:
        for seat in range(self.seats):
            self.built[seat] = sum(it.size for it in self.buildings if it and it.owner == seat)
            self.measure_line(seat)
