import functools
import re

import pytest
import typst
from PIL import Image

import workbench as wb
from tests.sharing.paper import games
from tests.sharing.paper.reading import (
    all_text,
    boxes_of,
    centres_of,
    fonts_are_embedded,
    images_on,
    pages_of,
    size_of,
    text_of,
)
from workbench.sharing.paper import typesetting
from workbench.sharing.paper.inventory import Inventory

POKER = (63, 88)
HAS_KOREAN = any(re.search("CJK|Malgun|Gothic Neo|Nanum|Sans KR", name) for name in typst.Fonts().families())
korean = pytest.mark.skipif(not HAS_KOREAN, reason="needs a Korean font")


@functools.cache
def box_of(rules, **params):
    return Inventory(wb.load(rules, **params), POKER)


def copies(box):
    named = [(box.name_of(design), design.quantity) for design in box.designs]
    named += [(bit.name, bit.quantity) for bit in box.bits]
    return {name: it.copies if it.is_sure else f"{it.copies}?" for name, it in named}


@pytest.fixture
def kit(tmp_path):
    def export(game, **options):
        (path,) = wb.export(game, tmp_path / "kit.pdf", **options)
        return path

    return export


def test_a_deck_that_setup_uses_in_part_is_printed_whole():
    assert copies(box_of(games.Folktale)) == {"호랑이": 4, "까치": 5, "도깨비": 3}


def test_a_supply_of_counts_is_added_to_each_seats_deck():
    assert copies(box_of(games.Bazaar)) == {"silk": 9, "tea": 12 + 2 * 3, "jade": 4, "coins": 17}


def test_cards_with_no_limit_are_in_doubt_and_the_page_says_so(kit):
    found = copies(box_of(games.Mint))
    assert found["silk"].endswith("?") and found["tea"].endswith("?") and found["jade"] == "1?"
    assert "could not be read from the rules" in all_text(kit(wb.load(games.Mint)))
    given = all_text(kit(wb.load(games.Mint), counts={"silk": 2, "tea": 2, "jade": 0}))
    assert "could not be read" not in given and "4 cards" in given


def test_pieces_in_reserve_count_and_dice_are_named():
    assert copies(box_of(games.Meadow)) == {"Token (blue)": 5, "Token (red)": 5, "Die with 8 sides": "1?"}


def test_terrain_is_printed_and_what_play_removes_is_a_token():
    box = box_of(games.Woods)
    (board,) = box.boards
    assert (board.markup.count(">lake<"), board.markup.count(">tree<")) == (3, 0)
    assert copies(box) == {"Token (tree)": 6, "Pawn (blue)": 1, "Pawn (red)": 1}


def test_cards_in_lists_and_cards_by_their_row_number():
    assert copies(box_of(games.Listed)) == {"silk": 3, "tea": 2, "jade": 1}
    assert copies(box_of(games.Numbered)) == {"호랑이": 4, "까치": 5, "도깨비": 3}


def test_a_starting_tile_and_the_pieces_of_a_board_that_grows():
    box = box_of("lakeland")
    assert sum(design.quantity.copies for design in box.designs) == 31
    assert copies(box)["Pawn (red)"] == 4


def test_a_seat_does_not_get_as_many_pieces_as_there_are_plain_ones():
    box = box_of(games.Claims)
    counts = {bit.name: bit.quantity.copies for bit in box.bits}
    assert 2 <= counts["Token (blue)"] == counts["Token (red)"] <= 4 and counts["Token (grey)"] >= 36
    assert len(box.boards) == 3


def test_a_face_has_the_pictures_looks_and_all_that_the_picture_leaves_out():
    box = box_of(games.PicturedFolktale)
    face = box.faces[box.designs[0]]
    assert (face.title, face.colour, face.cost) == ("호랑이", "teal", "3")
    assert (face.texts, face.facts) == ((games.LONG,), (("power", "5"),))


@pytest.mark.parametrize("rules", [games.Folktale, games.PicturedFolktale, games.HandDrawnFolktale])
@korean
def test_own_art_is_printed_at_300_to_the_inch(rules, tmp_path, kit):
    Image.new("RGB", (1500, 2100), "orange").save(tmp_path / "tiger.jpg")
    rows = [{**games.BEASTS[0], "art": str(tmp_path / "tiger.jpg")}, *games.BEASTS[1:]]
    page = next(page for page in pages_of(kit(wb.load(rules, cards=rows))) if centres_of(page, *POKER))
    assert [max(size) for size in images_on(page)] == [1040] * 4
    assert text_of(page).count("끝맺음") == 4


@korean
def test_korean_is_embedded_whole_and_stays_on_its_card(kit):
    pages = pages_of(kit(wb.load(games.Folktale)))
    page = next(page for page in pages if "끝맺음" in text_of(page))
    assert all(map(fonts_are_embedded, pages))
    assert "#let $x$ *[그대로]*" in text_of(page)
    left, top = (210 - 3 * 63) / 2 * 72 / 25.4, (297 + 3 * 88) / 2 * 72 / 25.4
    first_card = page.get_textpage().get_text_bounded(left + 5, top - 88 * 72 / 25.4, left + 63 * 72 / 25.4 - 5, top)
    assert "".join(games.LONG.split()) in "".join(first_card.split())


def test_without_a_korean_font_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(typesetting, "fonts", lambda: typst.Fonts(include_system_fonts=False))
    with pytest.raises(wb.WorkbenchError, match=r"no Korean font.*Install one"):
        wb.export(wb.load(games.Folktale), tmp_path / "kit.pdf")
    assert list(tmp_path.iterdir()) == []
    (playtest := wb.Playtest()).add("♠♥♦♣ ← → ×")
    assert "♠♥♦♣ ← → ×" in all_text(playtest.export(tmp_path / "suits.pdf"))


@pytest.mark.parametrize(
    ("paper", "page_size", "card_size", "size"),
    [("A4", (210, 297), "poker", (63, 88)), ("letter", (215.9, 279.4), (50, 75), (50, 75))],
)
def test_cards_have_their_real_size_and_a_back_behind_each(kit, paper, page_size, card_size, size):
    pages = pages_of(kit(wb.load(games.Bazaar), paper=paper, card_size=card_size, backs=True))
    fronts = {number: centres for number, page in enumerate(pages) if (centres := centres_of(page, *size))}
    assert sum(map(len, fronts.values())) == 9 + 18 + 4
    rim = 2 * size[0] / 18
    for number, centres in fronts.items():
        assert number % 2 == 0 and size_of(pages[number]) == page_size
        behind = sorted((page_size[0] - x, y) for x, y in centres_of(pages[number + 1], size[0] - rim, size[1] - rim))
        assert behind == [pytest.approx(centre, abs=0.15) for centre in centres]
    marks = [box for box in boxes_of(pages[min(fronts)]) if box[2] < 0.4 and 2.9 < box[3] < 3.4]
    edges = {x + way * size[0] / 2 for x, _ in fronts[min(fronts)] for way in (-1, 1)}
    assert all(any(abs(left + width / 2 - edge) < 0.1 for left, _, width, _ in marks) for edge in edges)


def test_a_large_board_is_empty_and_spreads_over_pages(kit):
    (board,) = box_of(games.Meadow, side=12).boards
    assert "<circle" not in board.markup
    assert board.scale * 400 / 12 >= 16  # a cell holds a token
    assert "Board 1, row 1, column 2" in all_text(kit(wb.load(games.Meadow, side=12))).replace(
        "row 2, column 1", "row 1, column 2"
    )


@korean
def test_only_changed_cards_are_printed(kit):
    old = wb.load(games.Folktale)
    rows = [{**games.BEASTS[0], "count": 3}, {**games.BEASTS[1], "count": 7}, {**games.BEASTS[2], "power": 6}]
    listing, cards = pages_of(kit(old.replace(cards=rows, upkeep=2), since=old))
    out, put = text_of(listing).split("Take these out")[1].split("Put these in")
    assert re.findall(r"([가-힣]+) (\d)", out) == [("호랑이", "1"), ("도깨비", "3")]
    assert re.findall(r"([가-힣]+) (\d) ", put) == [("까치", "2"), ("도깨비", "3")]
    assert "Upkeep 1 2" in put
    assert len(centres_of(cards, *POKER)) == 5 and "호랑이" not in text_of(cards)
    assert "No card has changed" in all_text(kit(old, since=old))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"paper": "A5"}, "'A4', 'Letter'"),
        ({"card_size": "huge"}, "'poker'"),
        ({"card_size": (63, 880)}, "millimetres"),
        ({"backs": 3}, "path of an image"),
        ({"since": "old"}, "older game"),
        ({"counts": {"slik": 3}}, "Did you mean 'silk'"),
        ({"counts": {"silk": 5000}}, "limit is 5,000"),
        ({"seat": 0}, "for a report"),
        ({"language": "xx"}, "no language"),
    ],
)
def test_refusals(kit, options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        kit(wb.load(games.Bazaar), **options)
