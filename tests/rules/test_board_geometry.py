"""Each answer is checked against networkx, or against a count that is known, and at both speeds."""

import itertools
import math
import random

import networkx as nx
import pytest

import workbench as wb
from workbench.picture import Scene, add_board
from workbench.rules import (
    Action,
    Array,
    Cell,
    Corner,
    Corners,
    Edge,
    Edges,
    Event,
    Grid,
    Hexes,
    Mosaic,
    Places,
    Route,
    Routes,
    Rules,
    Seat,
    grid,
    hexes,
    mosaic,
    network,
    param,
    per_seat,
    up_to,
)

MAP = [("Ash", "Birch", 5), ("Ash", "Cove"), ("Cove", "Birch", 2, "red"), ("Cove", "Birch", 3), ("Birch", "Dale", 4)]
MAP += [("Elm", "Fir")]


class Build(Action):
    corner: Corner


class Pave(Action):
    edge: Edge


class Claim(Action):
    route: Route


class Visit(Action):
    town: str


class Lay(Action):
    cell: Cell


class Measured(Event):
    what: str
    size: int


class Atlas(Rules):
    class Params:
        side: int = param(3, 1, 4)

    land: Hexes[int] = hexes("side")
    towns: Corners[Seat | None] = hexes("side")
    roads: Edges[Seat | None] = hexes("side")
    field: Hexes[int] = hexes(4, 3)
    rhombus: Hexes[int] = hexes(3, slanted=True)
    squares: Grid[int] = grid(4, 3)
    visits: Places[int] = network(MAP)
    lines: Routes[Seat | None] = network(MAP)
    tiles: Mosaic[int] = mosaic(12)
    comb: Mosaic[bool] = mosaic(3, hexes=True)
    player: Seat

    def setup(self):
        for cell in self.land.places():
            self.land[cell] = self.random(2)

    async def turn(self):
        me = self.player
        corner = (await self.choose(me, (Build(corner) for corner in self.towns.places()))).corner
        self.towns[corner] = me
        edge = (await self.choose(me, (Pave(edge) for edge in self.roads.at(corner)))).edge
        self.roads[edge] = me
        self.lines[(await self.choose(me, (Claim(route) for route in self.lines.places()))).route] = me
        town = (await self.choose(me, (Visit(town) for town in self.visits.places()))).town
        self.visits[town] += 1
        cell = (await self.choose(me, (Lay(cell) for cell in self.tiles.frontier()))).cell
        self.tiles[cell] = self.random(2)
        far = self.visits.distance("Ash", town)
        sizes = [
            -1 if far is None else far,
            sum(self.land[near] for near in self.land.at(corner)) + len(list(self.land.at(edge))),
            len(self.land.groups()) + self.land.longest_route(lambda near: self.land[near] == 1 and near.y < 3),
            len(self.towns.path(corner, Corner(4, 2), lambda near: self.towns[near] is None)),
            self.roads.longest_route(lambda road: self.roads[road] is not None, lambda end: self.towns[end] != me),
            self.lines.longest_route(lambda route: self.lines[route] == me),
            int(self.lines.joins("Ash", town, lambda route: self.lines[route] == me)),
            len(self.tiles.group(cell)) + len(self.tiles.within(cell, 2)) + (self.tiles.get(Cell(0, 1)) or 0),
            len(self.squares.within(Cell(1, 1), 2)),
        ]
        for size in sizes:
            self.log(Measured("size", size))
        if len(self.tiles) == 12:
            self.end(me)
        self.player = self.next_seat(me)


@pytest.fixture
def atlas():
    return wb.load(Atlas).new(seed=1).machine.rules


def graph_of(board):
    return nx.Graph({place: list(board.neighbours(place)) for place in board.places()})


@pytest.mark.parametrize(("side", "counts"), [(1, (1, 6, 6)), (2, (7, 24, 30)), (3, (19, 54, 72))])
def test_a_hexagon_has_its_known_numbers_of_hexes_corners_and_edges(side, counts):
    rules = wb.load(Atlas, side=side).new().machine.rules
    assert tuple(len(list(board.places())) for board in (rules.land, rules.towns, rules.roads)) == counts
    assert {frozenset(ends) for ends in graph_of(rules.towns).edges} == {
        frozenset(rules.roads.ends(edge)) for edge in rules.roads.places()
    }


def test_hexes_touch_what_lies_nearest_them(atlas):
    def point(place):
        if isinstance(place, Cell):
            return math.sqrt(3) * (place.x + place.y / 2 + 0.5), 1.5 * place.y + 1
        return math.sqrt(3) * place.x / 2, 1.5 * place.y + 0.5 * ((place.x - place.y) % 2 == 0)

    for board in (atlas.land, atlas.field, atlas.rhombus):
        for one, other in itertools.permutations(board.places(), 2):
            assert (other in board.neighbours(one)) == (math.dist(point(one), point(other)) < 1.8)
    for cell, corner in itertools.product(atlas.land.places(), atlas.towns.places()):
        touch = math.dist(point(cell), point(corner)) < 1.01
        assert (corner in atlas.land.corners(cell)) == (cell in atlas.land.at(corner)) == touch
    for cell, edge in itertools.product(atlas.land.places(), atlas.roads.places()):
        touch = all(math.dist(point(cell), point(end)) < 1.01 for end in (edge.start, edge.end))
        assert (edge in atlas.land.edges(cell)) == (cell in atlas.land.at(edge)) == touch
    assert [len(list(board)) for board in (atlas.field, atlas.rhombus)] == [12, 9]


@pytest.mark.parametrize("name", ["land", "towns", "roads", "squares"])
def test_distances_paths_and_groups_agree_with_networkx(atlas, name):
    board, rng = getattr(atlas, name), random.Random(0)
    graph = graph_of(board)
    for _ in range(8):
        passable = {place for place in graph if rng.random() < 0.7}
        start, end = rng.sample(list(graph), 2)
        lengths = nx.single_source_shortest_path_length(graph.subgraph({start, end, *passable}), start)
        assert board.distance(start, end, passable.__contains__) == lengths.get(end)
        path = board.path(start, end, passable.__contains__)
        assert len(path) == lengths.get(end, -1) + 1 and (not path or nx.is_path(graph, path))
        assert set(board.within(start, 2)) == set(nx.ego_graph(graph, start, 2)) - {start}
        groups = {frozenset(group) for group in nx.connected_components(graph.subgraph(passable))}
        assert {frozenset(group) for group in board.groups(passable.__contains__)} == groups


def test_a_longest_route_uses_no_edge_twice_and_stops_where_it_is_blocked(atlas):
    ring = set(atlas.land.edges(Cell(2, 2)))
    corner = Corner(7, 2)
    tail = set(atlas.roads.at(corner))
    assert atlas.roads.longest_route(ring.__contains__) == 6
    assert atlas.roads.longest_route((ring | tail).__contains__) == 7
    assert atlas.roads.longest_route((ring | tail).__contains__, lambda end: end != corner) == 6
    assert atlas.roads.longest_route(tail.__contains__) == 2
    assert atlas.squares.longest_route(lambda cell: cell.x == 1 or cell.y == 1) == 4


def test_a_network_goes_by_the_lengths_of_its_routes(atlas):
    assert (atlas.visits.distance("Ash", "Dale"), atlas.visits.distance("Ash", "Elm")) == (7, None)
    assert atlas.visits.path("Ash", "Dale") == ["Ash", "Cove", "Birch", "Dale"]
    assert list(atlas.visits.neighbours("Birch")) == ["Ash", "Cove", "Dale"]
    assert atlas.lines.longest_route(lambda route: True) == 4 + 5 + 1 + 3 + 2
    assert atlas.lines.joins("Ash", "Birch", lambda route: route.length < 3)
    assert not atlas.lines.joins("Ash", "Dale", lambda route: route.length < 3)
    with pytest.raises(IndexError, match="Oak is not on the board"):
        atlas.visits["Oak"]


@pytest.mark.parametrize(
    ("routes", "at", "message"),
    [
        ([("A", "B"), ("B", "A")], None, "B-A is listed twice"),
        ([("A", "A")], None, "is not a route"),
        (["AB"], None, "is not a route"),
        ([], None, "needs routes"),
        ([("Ash", "Brich")], {"Ash": (0, 0), "Birch": (1, 0)}, "'Brich'.*Birch"),
    ],
)
def test_a_network_that_cannot_be_is_refused(routes, at, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        network(routes, at=at)


def test_a_mosaic_grows_in_any_direction(atlas):
    assert atlas.tiles.frontier() == [Cell(0, 0)]
    for x in (0, -1, -2):
        atlas.tiles[Cell(x, 0)] = atlas.comb[Cell(x, 0)] = x < 0
    assert (len(atlas.tiles.frontier()), len(atlas.comb.frontier())) == (8, 10)
    assert atlas.tiles.group(Cell(-2, 0)) == [Cell(-2, 0), Cell(-1, 0)]
    with pytest.raises(IndexError, match="full"):
        atlas.comb[Cell(1, 0)] = True
    assert atlas.tiles.pop(Cell(-1, 0)) == 1 and atlas.tiles.distance(Cell(0, 0), Cell(-2, 0)) is None


class Sprawl(Rules):
    """Far more tiles, and farther apart, than the index of a mosaic tells apart at a glance."""

    seats = 1
    tiles: Mosaic[int] = mosaic(300)
    plain: dict[Cell, int] = up_to(300)
    scores: Array[int] = per_seat()  # how often the two agreed

    async def turn(self):
        for number in range(300):
            cell = Cell(self.random(8) * 8 - 32, self.random(40) - 20)
            self.scores[0] += self.tiles.get(cell) == self.plain.get(cell)
            if cell in self.plain and number % 2:
                self.tiles.pop(cell)
                del self.plain[cell]
            else:
                self.tiles[cell] = self.plain[cell] = number
        self.scores[0] += list(self.tiles.items()) == list(self.plain.items()) and len(self.tiles) > 124
        await self.choose(0, Lay(Cell(0, 0)))
        self.end(0)


@pytest.mark.parametrize("compiled", [True, False])
def test_a_large_mosaic_holds_what_a_dict_does(compiled):
    assert set(wb.simulate(wb.load(Sprawl), 5, "random", seed=0, compiled=compiled).players["score"]) == {301}


def test_both_speeds_agree():
    fast, slow = (wb.simulate(wb.load(Atlas), 3, "random", seed=0, compiled=speed) for speed in (True, False))
    assert fast.events.equals(slow.events)
    assert wb.bot("mcts", simulations=5).choose(wb.load(Atlas).new(seed=1), seed=0).startswith("build")


def test_positions_load_and_every_place_is_clicked_on_its_board():
    game, rng = wb.load(Atlas), random.Random(0)
    match = game.new(seed=1)
    for _ in range(20):
        ties = match.scene(0 if match.player == 0 else None).ties
        assert {action for action, _ in ties} == set(match.actions())
        assert not any(spot.startswith("do ") for _, spots in ties for spot in spots)
        match.apply(rng.choice(match.actions()))
    position = match.position()
    assert game.new(position=position).position() == position
    with pytest.raises(wb.WorkbenchError, match="'Oak' is not on the board"):
        game.new(position=position | {"visits": {"Oak": 1}})


def test_a_picture_of_your_own_can_have_a_board_drawn():
    class Drawn(Atlas):
        @staticmethod
        def picture(sight):
            scene = Scene(420, 420)
            add_board(scene, sight, "land", 10, 10)
            return scene

    assert len(wb.load(Drawn).new().scene().spots) == 19 + 54 + 72


def test_the_learner_goes_by_what_lies_around_a_corner():
    class Prospect(Rules):
        seats, plays_for = 1, "score"
        land: Hexes[int] = hexes(2)
        towns: Corners[bool] = hexes(2)
        scores: Array[int] = per_seat()

        def setup(self):
            self.land[self.pick(list(self.land.places()))] = 1

        async def turn(self):
            if not any(self.towns):
                self.towns[(await self.choose(0, (Build(corner) for corner in self.towns.places()))).corner] = True
                return
            self.scores[0] = sum(
                self.land[cell] for at, built in self.towns.items() if built for cell in self.land.at(at)
            )
            self.end(0)

    game = wb.load(Prospect)
    assert (
        wb.simulate(game, 200, wb.learn(game, effort=0.01), seed=0).players["score"].mean() > 0.9
    )  # by luck, a quarter
