import io
import json
import zipfile

import PIL.Image
import pytest

import workbench as wb
from workbench.picture import Card, Image, Scene, Text, Token
from workbench.picture.shapes import Words

RULES = """
from workbench.picture import Card, Image, Scene, Token
from workbench.rules import Action, Rules


class Go(Action):
    pass


class Stroll(Rules):
    steps: int

    async def turn(self):
        await self.choose(0, Go())
        self.steps += 1
        if self.steps == 3:
            self.end(0)

    @staticmethod
    def picture(sight):
        scene = Scene(400, 200)
        scene.add(Image(0, 0, 400, 200, "board.png", spot="board"))
        scene.add(Card(60 + 90 * sight.state.steps, 100, "Wolf", "Howls.", art="wolf.png", colour="#c0ffee"))
        scene.add(Token(380, 20, "#123", text=sight.state.steps))
        scene.tie("go", "board")
        return scene
"""


def write_game(folder):
    PIL.Image.new("RGB", (80, 40), "#00aa55").save(folder / "board.png")
    PIL.Image.new("RGB", (30, 30), "#ff00ff").save(folder / "wolf.png")
    (folder / "stroll.py").write_text(RULES)
    return folder / "stroll.py"


@pytest.fixture
def match(tmp_path):
    played = wb.load(write_game(tmp_path)).new(seed=0)
    played.apply_all(["go"] * 2)
    return played


def pixels(scene):
    return PIL.Image.open(io.BytesIO(scene.to_png(scale=1))).convert("RGB")


def test_images_are_found_beside_the_rules_and_drawn(match, tmp_path):
    drawn = pixels(match.scene())
    assert [drawn.getpixel(at) for at in ((20, 100), (240, 80), (200, 45))] == [
        (0, 170, 85),
        (255, 0, 255),
        (192, 255, 238),
    ]
    assert Scene.from_json(json.loads(json.dumps(match.scene().to_json()))) == match.scene()
    PIL.Image.new("RGB", (160, 80), "#0000ff").save(tmp_path / "board.png")
    assert pixels(match.scene()).getpixel((20, 100)) == (0, 0, 255)


def test_a_playtest_and_its_report_hold_each_image_once_and_need_no_files(match, tmp_path):
    playtest, shown = wb.Playtest("Art"), match.scene()
    playtest.add(match)
    playtest.add(match.game.new(seed=1))
    playtest.save(file := tmp_path / "art.playtest")
    for name in ("board.png", "wolf.png"):
        (tmp_path / name).unlink()
    assert sum(name.startswith("images/") for name in zipfile.ZipFile(file).namelist()) == 2
    opened = wb.Playtest.open(file)
    assert opened.matches[0].scene().pieces == shown.pieces
    opened.export(tmp_path / "art.html")
    assert (tmp_path / "art.html").read_text(encoding="utf-8").count("data:image/png") == 2


def test_a_stored_scene_can_name_no_file_and_hold_nothing_but_pixels(match, tmp_path):
    stored = match.scene().to_json()
    path = str(tmp_path / "wolf.png")
    for piece in (
        ["Image", 0, 0, 9, 9, path],
        ["Image", 0, 0, 9, 9, {"source": path}],
        ["Card", 0, 0, "A", {"art": path}],
    ):
        with pytest.raises(wb.WorkbenchError, match="not stored with it"):
            Scene.from_json({**stored, "pieces": [piece]})
    with pytest.raises(wb.WorkbenchError, match="not an image"):
        Scene.from_json({**stored, "images": {"a": "PHN2Zy8+"}})  # <svg/>


def test_a_face_down_card_leaves_its_art_out(tmp_path):
    write_game(tmp_path)
    assert Card(0, 0, None, art=tmp_path / "wolf.png") == Card(0, 0, None)


def test_a_photograph_is_turned_upright_shrunk_and_stripped(tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "Somebody"  # on its side, and by whom
    PIL.Image.new("RGB", (1200, 600)).save(tmp_path / "photo.jpg", exif=exif)
    kept = Image(0, 0, 100, 100, tmp_path / "photo.jpg").artwork
    assert (kept.width, kept.height) == (256, 512) and b"Somebody" not in kept.content


def test_a_bad_image_is_refused_by_name(tmp_path):
    write_game(tmp_path)
    (tmp_path / "words.png").write_text("<svg/>")
    (tmp_path / "cut.png").write_bytes((tmp_path / "board.png").read_bytes()[:60])
    PIL.Image.new("1", (10_000, 9_000)).save(tmp_path / "vast.png")
    problems = {"wolff": "Did you mean 'wolf.png'", "words": "not an image", "cut": "cut short", "vast": "too large"}
    for name, words in problems.items():
        with pytest.raises(wb.WorkbenchError, match=f"{name}.png.*{words}"):
            Image(0, 0, 10, 10, tmp_path / f"{name}.png")


@pytest.mark.parametrize(
    ("paint", "ink"), [("#c0ffee", "#000000"), ("#123", "#ffffff"), ("#F00", "#000000"), ("#00f", "#ffffff")]
)
def test_lettering_reads_on_an_own_colour(paint, ink):
    for piece in (Token(0, 0, paint, text="7"), Text(0, 0, "7", on=paint)):
        assert [shape.colour for shape in piece.shapes() if isinstance(shape, Words)] == [ink]


@pytest.mark.parametrize("paint", ["#12", "#12345g", '#123"/>', "c0ffee"])
def test_a_malformed_colour_is_refused(paint):
    with pytest.raises(wb.WorkbenchError, match="colour="):
        Token(0, 0, paint)
