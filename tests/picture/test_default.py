import random
from enum import Enum

import pytest

import workbench as wb
from tests.sample_games import SAMPLES, Go, Market, Meadow
from workbench.picture import Box, Die, Grid, Pawn, Pile, PlayingCard, Scene, Sight, Text, Token, scene_of
from workbench.play.loading import game_ids
from workbench.rules import Action, Array, Cell, Record, Rules, Seat, Zone, array, grid, hand, per_seat, sheet, zone
from workbench.rules import Grid as Squares


class Pick(Action):
    number: int


class Still(Rules):
    async def turn(self):
        await self.choose(0, Go(Cell(0, 0), Cell(0, 1)))


def without_picture(name):
    rules = wb.load(name).variant.blueprint.rules
    return wb.load(type(rules.__name__, (rules,), {"picture": None, "__module__": rules.__module__}))


def pieces(scene, kind):
    return [piece for piece in scene.pieces if isinstance(piece, kind)]


def labelled(scene):
    texts = pieces(scene, Text)
    return {(label.text, it.text) for label in texts for it in texts if label.x == it.x and 0 < it.y - label.y < 24}


@pytest.mark.parametrize("rules", SAMPLES)
def test_any_game_gets_a_picture_that_fits_and_offers_only_legal_actions(rules):
    match, rng = wb.load(rules).new(seed=1), random.Random(0)
    while not match.over:
        match.apply(rng.choice(match.actions()))
        scene = match.scene(rng.choice([None, 0, 1]))
        assert {action for action, _ in scene.ties} <= set(match.actions())
        for left, top, width, height in (piece.area for piece in scene.pieces):
            assert 0 <= left <= left + width <= scene.width and 0 <= top <= top + height <= scene.height
    assert Scene.from_json(scene.to_json()) == scene and scene.description.startswith("The game is over.")


def test_unseen_cards_are_face_down_even_inside_a_struct():
    match = wb.load(Market).new(seed=1)
    view, scene = match.view(None), match.scene(0)
    faces = [card.card for card in pieces(scene, PlayingCard)]
    assert faces == [*view["stall"], *view["traders"][0]["hand"], None, None, None, None]
    assert [pile.count for pile in pieces(scene, Pile)] == [18 - 3 * 2 - 2]


def test_actions_are_tied_to_the_cards_and_cells_that_they_name():
    match = wb.load(Market).new(seed=1)
    card = match.view(None)["stall"][0]
    ((spot,),) = [spots for action, spots in match.scene().ties if action == f"take {card}"]
    assert spot.startswith(f"stall: {card}")
    assert ("go a1-b2", ("a1", "b2")) in wb.load(Meadow).new(seed=1).scene().ties


def test_each_suit_has_a_colour_of_its_own():
    cards = pieces(wb.load(Market).new(seed=1).scene(), PlayingCard)
    pairs = {(card.card.split()[0], card.colour) for card in cards}
    assert len(pairs) == len({colour for _, colour in pairs}) == 3


@pytest.mark.parametrize("name", game_ids())
def test_every_action_of_a_shipped_game_can_be_clicked_without_its_picture(name):
    match, rng = without_picture(name).new(seed=2), random.Random(0)
    while not match.over and match.step < 40:
        assert {action for action, _ in match.scene(match.player).ties} == set(match.actions())
        match.apply(rng.choice(match.actions()))


def test_a_card_in_hand_is_clicked_to_play_it_but_not_to_buy_another():
    match = without_picture("deck-builder").new(seed=1)
    assert "Penny" in match.view(0)["under_way"]["played"]
    assert dict(match.scene(0).ties)["buy Penny"] == ("do buy Penny",)


def test_an_amount_is_a_button_though_a_card_reads_the_same():
    class Bidding(Rules):
        hands: Array[Zone[int]] = per_seat(hand(1))

        async def turn(self):
            self.hands[0].append(3)
            await self.choose(0, [Pick(number) for number in range(3, max(self.hands[0]) + 1)])

    assert wb.load(Bidding).new().scene().ties == [("pick 3", ("do pick 3",))]


def test_a_great_many_actions_of_one_kind_share_a_button():
    class Many(Rules):
        async def turn(self):
            await self.choose(0, [Pick(number) for number in range(500)])

    ties = wb.load(Many).new().scene().ties
    assert (len(ties), {spots for _, spots in ties}) == (500, {("do pick…",)})


def test_structs_stand_on_their_cells_and_the_last_move_is_marked():
    match = wb.load(Meadow).new(seed=1)
    match.apply("go a1-b2")
    scene = match.scene()
    cells = {name: area for name, area in scene.spots.items() if len(name) == 2}
    standing = {name: p.colour for p in pieces(scene, Token) for name, area in cells.items() if area.holds(p.x, p.y)}
    assert standing == {"b2": "blue", "a5": "blue", "e5": "red", "e1": "red"}
    assert [mark.area for mark in scene.marks[:2]] == [pytest.approx(cells[name]) for name in ("a1", "b2")]


def test_every_seats_pawn_shows_on_the_cell_where_all_start():
    class Crowd(Still):
        seats = 6
        board: Squares[bool] = grid(2, 2)
        pawns: Array[Cell] = per_seat()

    scene = wb.load(Crowd).new().scene()
    pawns = pieces(scene, Pawn)
    assert len({it.colour for it in pawns}) == len({(it.x, it.y) for it in pawns}) == 6
    assert all(scene.spots["a1"].holds(it.x, it.y) for it in pawns)


def test_a_grid_has_a1_at_the_bottom_left():
    class Marked(Still):
        board: Squares[int | None] = grid(2, 2)

        def setup(self):
            self.board[0, 1] = 1

    scene = wb.load(Marked).new().scene()
    assert [(token.x, token.y) for token in pieces(scene, Token)] == [scene.at("a2")]
    assert scene.at("a2")[1] < scene.at("a1")[1]


def test_sets_of_cells_get_a_board():
    match = without_picture("connect-four").new()
    match.apply("drop 2")
    scene = match.scene()
    assert [(grid.columns, grid.rows) for grid in pieces(scene, Grid)] == [(7, 6)]
    assert [(token.x, token.y) for token in pieces(scene, Token)] == [scene.at("c1")]


def test_dice_are_known_by_name():
    class Rolled(Still):
        dice: Array[int] = array(2, 6)
        coins: Array[int] = array(2, 5)

    assert [die.pips for die in pieces(wb.load(Rolled).new().scene(), Die)] == [6, 6]


class Crop(Enum):
    WHEAT = 1
    SWEET_CORN = 2


class Tool(Record):
    name: str


def test_each_item_of_an_array_lies_under_its_index():
    class Farm(Still):
        class Params:
            tools: tuple[Tool, ...] = sheet([{"name": "Hoe"}, {"name": "Rake"}], key="name")

        sold: Array[int] = array("tools", 4)
        stock: Array[int] = array(Crop)
        is_open: Array[bool] = array(3)
        barns: Array[Zone[int]] = array(Crop, zone(2))

        async def setup(self):
            self.stock[Crop.SWEET_CORN], self.is_open[2] = 7, True

    expected = {("wheat", "0"), ("sweet corn", "7"), ("sweet corn", "empty"), ("Rake", "4"), ("2", "yes")}
    assert expected <= labelled(wb.load(Farm).new().scene())


def test_the_keys_of_a_dict_read_as_they_do_in_the_log():
    class Prices(Still):
        prices: dict[Crop, int]
        history: list[dict[Crop, int]]

        def setup(self):
            self.prices[Crop.SWEET_CORN] = 3
            self.history.append({Crop.WHEAT: 1})

    assert {("sweet corn", "3"), ("history", "wheat 1")} <= labelled(wb.load(Prices).new().scene())


def test_only_an_array_of_cards_has_slots_while_it_is_empty():
    class Sites(Still):
        workers: Array[Seat | None] = array(Crop)
        tools: Array[Tool | None] = array(3)

    scene = wb.load(Sites).new().scene()
    assert ("wheat", "–") in labelled(scene) and [box.dashed for box in pieces(scene, Box)] == [True] * 3


def test_a_piece_on_a_board_has_the_colour_of_its_owner():
    class Tower(Record):
        owner: int
        height: int

    class Towers(Still):
        board: Squares[Tower | None] = grid(2, 2)

        def setup(self):
            self.board[0, 1] = Tower(1, 3)

    assert [(it.colour, it.text) for it in pieces(wb.load(Towers).new().scene(), Token)] == [("red", "3")]


def test_a_huge_state_still_draws():
    class Huge(Still):
        wide: Squares[int] = grid(200, 2)
        long: str = "x" * 9999
        rows: Array[Zone[tuple[int, int]]] = array(60, zone(70))

        def setup(self):
            for row in self.rows:
                row.extend((number, 1) for number in range(70))

    scene = wb.load(Huge).new().scene()
    assert scene.height < 10_000 and "more than fits" in scene.to_svg()


def test_a_picture_is_told_the_latest_turn_as_its_viewpoint_saw_it():
    class Told(Market):
        picture = staticmethod(lambda sight: Scene(9, 9, ", ".join(sight.recent) or "nothing"))

    match = wb.load(Told, hand_limit=2).new(seed=1)
    assert match.scene().description == "nothing"
    for _ in range(3):
        match.apply(match.actions()[0])
    assert match.scene(1).description == "draw, pass, discard a card"
    match.apply("draw")
    assert match.scene(1).description == "draw"


def test_a_picture_must_return_a_scene():
    class Forgetful:
        picture = staticmethod(lambda sight: None)

    with pytest.raises(wb.WorkbenchError, match=r"Forgetful\.picture must return a Scene"):
        scene_of(Forgetful, Sight({}))


def test_a_face_down_pile_is_read_out_as_a_number():
    scene = scene_of(object, Sight({"deck": [None] * 50, "under_way": {}}, player=0))
    assert scene.description == "Seat 0 to play. Deck: 50 blank."


@pytest.mark.parametrize("name", game_ids())
def test_a_shipped_picture_takes_the_same_clicks_when_its_actions_are_reworded(name, monkeypatch):
    def clicks():
        match, rng, found = game.new(seed=3), random.Random(0), []
        while not match.over and match.step < 30:
            found.append([spots for _, spots in match.scene().ties])
            match.apply(rng.choice(match.observe(None).options))
        return found

    game = wb.load(name)
    before = clicks()
    for number, action in enumerate(game.description.actions):
        holes = "".join(f"{{{field}}}을 " for field in action.fields)
        monkeypatch.setattr(action.type, "_text", f"{holes}행동{number}")
    assert "행동" in game.new(seed=3).actions()[0] and clicks() == before
