import random

import pytest

import workbench as wb
from tests.games.sorcerers_stones.scenarios import landing, table
from workbench.picture import Box, Pawn, Tile, Token


def pieces(scene, kind):
    return [piece for piece in scene.pieces if type(piece) is kind]


@pytest.mark.parametrize("params", [{}, {"players": 2, "supply_any_colour": True, "both_directions": True}])
def test_every_action_of_a_game_has_a_click_of_its_own(params):
    rng, match = random.Random(2), wb.load("sorcerers-stones", **params).new(seed=2)
    while not match.over:
        ties = match.scene(match.player).ties
        assert {action for action, _ in ties} == set(match.actions())
        assert len({clicks for _, clicks in ties}) == len(ties)
        match.apply(rng.choice(match.actions()))
    assert " win" in match.scene().to_svg()


def test_tiles_are_face_down_while_pawns_are_placed():
    match = wb.load("sorcerers-stones").new(seed=1)
    match.apply("start 6")
    scene = match.scene(1)
    assert [tile.label for tile in pieces(scene, Tile)] == ["miracle", *"?????"] * 2
    assert [pawn.colour for pawn in pieces(scene, Pawn)] == ["blue"]


def test_complete_and_broken_sets_are_framed_and_named():
    scene = table([[3, 4, 3, 3, 3], [0, 1, 0, 0, 0]], broken=[1, 0]).scene()
    frames = [box.fill for box in pieces(scene, Box) if box.fill in ("red_tint", "yellow_tint", "board")]
    assert frames == ["red_tint", "yellow_tint", "yellow_tint", "board"]
    assert "2 complete · 1 broken" in scene.to_svg()
    in_panel = [token.colour for token in pieces(scene, Token) if scene.spots["seat 0"].left < token.x]
    assert (in_panel.count("blue"), in_panel.count("black")) == (3, 3)


def test_a_hoard_stays_inside_its_panel():
    scene = landing("curse", [[0, 90, 0, 0, 0], [1, 0, 0, 0, 0]], {"stones_per_colour": 100}).scene()
    assert all(token.x + token.size / 2 < scene.width for token in pieces(scene, Token))
