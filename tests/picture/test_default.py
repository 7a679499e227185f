import random

import pytest

import workbench as wb
from tests.sample_games import SAMPLES, Market, Meadow
from workbench.picture import Die, Grid, Pawn, Pile, PlayingCard, Scene, Sight, Token, scene_of


def default(view, hints=None, **sight):
    return scene_of(object, Sight(view, hints=hints or {}, **sight))


def pieces(scene, kind):
    return [piece for piece in scene.pieces if isinstance(piece, kind)]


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


def test_an_amount_is_not_taken_for_a_card():
    view, hints = {"hands": [[3], [4]]}, {"hands": "per_seat", "hands[]": "zone"}
    scene = default(view, hints, seats=2, player=0, actions=["bid 3", "play 3", "play 4"])
    assert [action for action, _ in scene.ties] == ["play 3"]


def test_structs_stand_on_their_cells_and_the_last_move_is_marked():
    match = wb.load(Meadow).new(seed=1)
    match.apply("go a1-b2")
    scene = match.scene()
    cells = {name: area for name, area in scene.spots.items() if len(name) == 2}
    standing = {name: p.colour for p in pieces(scene, Pawn) for name, area in cells.items() if area.holds(p.x, p.y)}
    assert standing == {"b2": "blue", "a5": "blue", "e5": "red", "e1": "red"}
    assert [mark.area for mark in scene.marks[:2]] == [pytest.approx(cells[name]) for name in ("a1", "b2")]


def test_a_grid_has_its_top_row_first():
    scene = default({"board": [[1, None], [None, None]]}, {"board": "grid"}, seats=2)
    assert [(token.x, token.y) for token in pieces(scene, Token)] == [scene.at("a2")]


def test_sets_of_cells_get_a_board():
    scene = default({"stones": [["a1"], ["c2"]]}, {"stones": "per_seat", "stones[]": "cells 3 2"}, seats=2)
    assert [(grid.columns, grid.rows) for grid in pieces(scene, Grid)] == [(3, 2)]
    assert [(token.x, token.y) for token in pieces(scene, Token)] == [scene.at("a1"), scene.at("c2")]


def test_dice_are_known_by_name():
    assert [die.pips for die in pieces(default({"dice": [2, 6], "scores": [2, 6]}), Die)] == [2, 6]


def test_a_huge_or_odd_state_still_draws():
    view = {f"pile{n}": [f"card {n} {m}" for m in range(200)] for n in range(30)}
    view |= {"wide": [[0] * 200] * 2, "": {}, "deep": [[[{"a": [1, None]}], []]], "long": "x" * 9999, "pair": [[1, 2]]}
    scene = default(view, {**dict.fromkeys(view, "zone"), "wide": "grid", "deep": "list", "long": ""})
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


@pytest.mark.parametrize(
    ("actions", "zones"),
    [
        (["take tea", "take rice"], ["market", "market"]),
        (["stash tea", "stash plum"], ["hand 0", "hand 0"]),
        (["take tea", "take fire"], ["market", "market"]),
        (["take tea"], []),
        (["eat rice", "eat plum", "eat tea"], ["market", "hand 0"]),
    ],
)
def test_a_card_that_lies_in_two_zones_is_clicked_where_its_fellows_are(actions, zones):
    view = {"market": ["tea", "rice", "fire"], "hands": [["tea", "plum"], ["rice"]]}
    hints = {"market": "zone", "hands": "per_seat", "hands[]": "zone"}
    scene = default(view, hints, seats=2, player=0, actions=actions)
    assert [spot.partition(":")[0] for _, (spot,) in scene.ties] == zones


def test_a_face_down_pile_is_read_out_as_a_number():
    assert default({"deck": [None] * 50, "under_way": {}}, player=0).description == "Seat 0 to play. Deck: 50 blank."
