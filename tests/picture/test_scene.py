import base64
import json
import re
import struct
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.errors import WorkbenchError
from workbench.picture import (
    Box,
    Button,
    Card,
    Circle,
    Die,
    Flowchart,
    Grid,
    Line,
    Meter,
    Panel,
    Pawn,
    Pile,
    PlayingCard,
    Polygon,
    Region,
    Ring,
    Scene,
    Symbol,
    Text,
    Tile,
    Token,
    Track,
)
from workbench.picture.piece import Piece

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = '"><script>a()</script>&\x00'


def everything(text="Ace"):
    scene = Scene(600, 400, text)
    for piece in [
        Grid(20, 20, 3, 2), Die(40, 40, 5, colour="red", spot=text), Token(9, 9, "blue", text=text), Pawn(9, 9, "teal"),
        Tile(90, 90, "white", text, size=300), PlayingCard(9, 9, "TD"), PlayingCard(9, 9, text), Pile(9, 9, 3, text),
        Card(99, 99, text, text, cost=1, attack=text, health=0, status=text), Track(0, 0, 7, spot="score"),
        Flowchart(0, 0, [[text, "b"], ["c"]], [(text, "b"), ("b", "c")], lit="b", headings=[text]),
        Panel(0, 0, 400, 90, text, colour="green", note=text), Text(1, 1, text), Button(0, 0, 300, 20, text),
        Meter(0, 0, 50, 5, 2, 3), Box(0, 0, 5, 5, fill=None, stroke="line"), Circle(3, 3, 4), Region(0, 0, 1, 1),
        Line([(0, 0), (5.55, 9)], arrow=True), Symbol(5, 5, "crown"), Ring(50, 50, 40, 12),
        Polygon([(0, 0), (9, 0), (4, 8)]),
    ]:  # fmt: skip
        scene.add(piece)
    scene.tie(text, text, "b2")
    scene.mark("a1", "b2", arrow=True)
    return scene.annotated(["c1", (5, 5)], [("a1", (70, 70))])


def test_every_piece_survives_json():
    scene = everything()
    back = Scene.from_json(json.loads(json.dumps(scene.to_json())))
    assert back == scene and back.to_svg() == scene.to_svg()
    assert {type(piece) for piece in back.pieces + back.marks} == set(Piece.kinds.values()) - {
        Piece.kinds["Image"]
    }  # see test_images.py


def test_json_holds_only_what_differs_from_the_defaults():
    assert Die(10.04, 20, 3, colour="red").to_json() == ["Die", 10, 20, 3, {"colour": "red"}]


@pytest.mark.parametrize("theme", ["light", "dark", "auto"])
def test_text_stays_text(theme):
    root = ElementTree.fromstring(everything(MARKUP).to_svg(theme))
    assert {node.tag.removeprefix(SVG) for node in root.iter()} <= {"svg", "style", "rect", "circle", "path", "text"}
    assert root.get("aria-label") == MARKUP.replace("\x00", "\ufffd")
    assert root.get("aria-label") in [node.text for node in root.iter(SVG + "text")]


def test_a_cell_shows_an_image_that_untrusted_notebooks_allow():
    page = everything(MARKUP)._repr_mimebundle_()["text/html"]
    source = re.fullmatch(r'<img src="data:image/svg\+xml;base64,([^"]+)"[^<>]+>', page)[1]
    assert "prefers-color-scheme:dark" in base64.b64decode(source).decode()


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "red", "Die", MARKUP]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["size", "colour", "x"]), inner),
    max_leaves=5,
)
SAVED = json.dumps(everything().to_json())


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.randoms(use_true_random=False), JUNK)
def test_a_damaged_scene_is_refused_or_draws(rng, junk):
    data = json.loads(SAVED)
    holder, key = data, rng.choice(["pieces"] * 8 + list(data))
    while isinstance(holder[key], list | dict) and holder[key] and rng.random() < 0.9:
        holder = holder[key]
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    holder[key] = junk
    try:
        markup = Scene.from_json(data).to_svg()
    except WorkbenchError:
        return
    assert ElementTree.fromstring(markup).find(f".//{SVG}script") is None


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Die(0, 0, 3, colour="rde"), "colour='rde'. Did you mean 'red'"),
        (lambda: Die(float("nan"), 0, 3), "x=nan"),
        (lambda: Grid(0, 0, 10**6, 2), "from 1 to 100"),
        (lambda: Text(0, 0, ["a"]), "text="),
        (lambda: Line([(0, 0)]), "two points"),
        (lambda: Flowchart(0, 0, [["draw"]], lit="drw"), "Did you mean 'draw'"),
        (lambda: Scene(0, 10), "cannot measure"),
        (lambda: Scene(9, 9).add("die"), "pieces of workbench.picture"),
        (lambda: everything().tie("go", "z9"), "no spot 'z9'"),
        (lambda: everything().annotated(arrows=["a1"]), "pair of places"),
        (lambda: everything().to_svg("drak"), "Did you mean 'dark'"),
        (lambda: everything().to_png(scale=1000), "scale=1000"),
        (lambda: everything().save("board.gif"), ".png or .svg"),
        (lambda: Scene.from_json({"size": [1, 1]}), "A saved scene has"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(WorkbenchError, match=re.escape(message)):
        mistake()


def test_a_small_file_cannot_ask_for_endless_drawing(monkeypatch):
    monkeypatch.setattr("workbench.picture.scene.MOST_SHAPES", 5_000)
    scene = Scene.from_json({"size": [9, 9], "description": "", "pieces": [["Track", 0, 0, 1000]] * 3, "ties": []})
    with pytest.raises(WorkbenchError, match="too detailed"):
        list(scene.layers())


def test_annotating_leaves_the_scene_alone():
    scene = everything()
    assert len(scene.annotated(["a1"], [("a1", "b1")]).marks) == len(scene.marks) + 2
    assert scene == everything()


def test_the_last_move_passes_under_dice_and_a_note_over_them():
    order = [(type(piece).__name__, getattr(piece, "meaning", "")) for piece in everything().stack()]
    assert order[:3] == [("Grid", ""), ("Pointer", "last"), ("Die", "")] and order[-1] == ("Pointer", "note")


def test_saving(tmp_path):
    scene = everything("조화로운 주사위")
    assert "조화로운 주사위" in scene.save(tmp_path / "a.svg").read_text(encoding="utf-8")
    image = scene.save(tmp_path / "a.png", scale=0.5).read_bytes()
    assert image.startswith(b"\x89PNG") and struct.unpack(">II", image[16:24]) == (300, 200)
    with pytest.raises(WorkbenchError, match="Cannot write"):
        scene.save(tmp_path / "missing" / "a.svg")
