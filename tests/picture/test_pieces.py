from itertools import product

import pytest

from tests.picture.contrast import contrast
from workbench.engine.compiler import compiled
from workbench.picture import Card, Die, Flowchart, Grid, PlayingCard, Ring, Track, seat_colour, spread
from workbench.picture.shapes import Disc, Rect, Words
from workbench.picture.text import fit, text_width, wrap
from workbench.picture.theme import COLOURS, INKS, PALETTES, PIECE_COLOURS, SURFACES, edge, lettering, symbol_of


def texts(piece):
    return [shape.text for shape in piece.shapes() if isinstance(shape, Words)]


def test_the_contrast_formula():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)


@pytest.mark.parametrize("theme", PALETTES)
def test_all_text_meets_wcag_aa(theme):
    paint = PALETTES[theme]
    pairs = [*product(INKS, SURFACES), *((lettering(colour), colour) for colour in COLOURS)]
    pairs += [(suit, "paper") for suit in ("red", "purple", "grey")]
    assert [pair for pair in pairs if contrast(paint[pair[0]], paint[pair[1]]) < 4.5] == []


@pytest.mark.parametrize("theme", PALETTES)
def test_pieces_and_marks_stand_out_from_every_surface(theme):
    paint = PALETTES[theme]
    roles = [*map(edge, PIECE_COLOURS), "line", "last", "note", "accent"]
    assert [pair for pair in product(roles, SURFACES) if contrast(paint[pair[0]], paint[pair[1]]) < 3] == []


def test_seats_differ_in_more_than_colour():
    assert len({symbol_of(seat_colour(seat)) for seat in range(10)} - {""}) == 10


@pytest.mark.parametrize("pips", range(1, 7))
def test_a_die_shows_its_pips_symmetrically(pips):
    places = {(shape.x, shape.y) for shape in Die(0, 0, pips).shapes() if isinstance(shape, Disc)}
    assert len(places) == pips and places == {(-x, -y) for x, y in places}


def test_faces():
    assert (texts(Die(0, 0, 20)), texts(Die(0, 0, None))) == (["20"], ["?"])
    assert (texts(PlayingCard(0, 0, "TD")), texts(PlayingCard(0, 0, 0))) == (["10"], ["0"])
    assert texts(PlayingCard(0, 0, None)) == texts(Card(0, 0, None, "secret", cost=3)) == []
    assert "0" in texts(Card(0, 0, "Wall", attack=0, health=4))


def test_places():
    spots = dict(Grid(10, 20, 28, 3, cell=10).spots())
    assert (spots["a1"].centre, spots["b3"].centre, spots["ab1"].centre) == ((15, 45), (25, 25), (285, 45))
    assert [Track(0, 0, 6, cell=10, per_row=3).at(n) for n in (2, 3, 99)] == [(25, 5), (25, 15), (5, 15)]
    assert Ring(0, 0, 10, 4).at(1, inward=4) == pytest.approx((6, 0))
    assert spread(2, 0, 100, 20) == [10, 34] and spread(9, 0, 100, 20)[-1] == 90


def test_a_flowchart_lights_one_node():
    chart = Flowchart(0, 0, [["a", "b"], ["c"]], [("a", "b"), ("b", "c"), ("c", "c")], lit="b", spot="step")
    (lit,) = [shape for shape in chart.shapes() if isinstance(shape, Rect) and shape.style.fill == "accent"]
    assert lit.area.centre == dict(chart.spots())["step b"].centre


def test_wrapping_keeps_every_letter():
    assert wrap("가나다라마 바사", 30, 10) == ["가나다", "라마", "바사"]
    assert wrap("one two\nthree", 1000, 10) == ["one two", "three"]


def test_text_shrinks_and_then_is_cut():
    lines, size = fit("deal two damage", 60, 0, 12)
    assert size == 8 and len(lines) == 1 and text_width(lines[0], size) <= 60
    assert fit("word " * 50, 60, 30, 12)[0][-1].endswith("…")


def test_a_name_that_the_rules_share_serves_for_both_whichever_was_imported_last():
    import workbench as wb
    from workbench import picture as drawn
    from workbench import rules

    class Snap(rules.Action):
        card: drawn.PlayingCard

    class Both(rules.Rules):
        board: drawn.Grid[int] = rules.grid(2, 2)
        path: drawn.Track[int] = rules.track(3)

        async def turn(self):
            snap = await self.choose(0, Snap(drawn.PlayingCard(self.roll(), rules.Suit.HEARTS)))
            self.board[1, 1] = snap.card.rank if isinstance(snap.card, drawn.PlayingCard) else 0
            self.end(0 if self.board[1, 1] else 1)

        @staticmethod
        def picture(sight):
            scene = drawn.Scene(200, 200)
            for piece in (rules.Grid(20, 0, 2, 2), rules.Track(0, 130, 3), rules.PlayingCard(150, 50, "7H", width=30)):
                scene.add(piece)
            return scene

    game = wb.load(Both)
    assert [isinstance(piece, drawn.Grid) for piece in game.new().scene().pieces] == [True, False, False]
    assert compiled(game.variant) and set(wb.simulate(game, 5, "random").players.filter(seat=0)["win"]) == {1}
