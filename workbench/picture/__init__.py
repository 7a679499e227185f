"""Pictures of games. A rules class turns a `Sight` into a `Scene` of pieces; docs/pictures.md shows how."""

from typing import TYPE_CHECKING

from workbench import rules as kit
from workbench.errors import RulesError, brief
from workbench.messages import listening
from workbench.picture.artwork import images_beside
from workbench.picture.basics import Box, Button, Circle, Image, Line, Meter, Panel, Polygon, Region, Symbol, Text
from workbench.picture.boards import Grid, Ring, Track
from workbench.picture.cards import Card, Pile, PlayingCard, spread
from workbench.picture.counters import Die, Pawn, Tile, Token
from workbench.picture.default import add_board, default_picture
from workbench.picture.describe import describe
from workbench.picture.flowchart import Flowchart
from workbench.picture.scene import Scene
from workbench.picture.sight import Sight
from workbench.picture.theme import seat_colour
from workbench.picture.turns import add_turn_chart, turn_chart
from workbench.rules.drawn import PIECES
from workbench.rules.phrases import phrase
from workbench.rules.stack import StackRules

__all__ = [
    "Box", "Button", "Card", "Circle", "Die", "Flowchart", "Grid", "Image", "Line", "Meter", "Panel", "Pawn",
    "Pile", "PlayingCard", "Polygon", "Region", "Ring", "Scene", "Sight", "Symbol", "Text", "Tile", "Token",
    "Track", "add_board", "phrase", "scene_of", "seat_colour", "spread", "turn_chart",
]  # fmt: skip

if not TYPE_CHECKING:  # see rules/drawn.py
    PIECES.update({kit.Grid: Grid, kit.Track: Track, kit.PlayingCard: PlayingCard})
    Grid, Track, PlayingCard = kit.Grid, kit.Track, kit.PlayingCard


def scene_of(rules: type, sight: Sight) -> Scene:
    """The rules' own picture of `sight`, or the default one if they have none, in the reader's language."""
    with listening() as heard:
        scene = _drawn(rules, sight)
    if sight.observation is None:
        return scene
    words = sight.observation.description.words
    heard += (words.key(str(option), option.action) for option in sight.options)
    heard += (seen.text for seen in sight.moves)
    scene.hearing(heard, words)
    return scene if words.reads_as_written else scene.reworded()


def _drawn(rules: type, sight: Sight) -> Scene:
    if draw := getattr(rules, "picture", None):
        with images_beside(draw.__code__.co_filename if hasattr(draw, "__code__") else ""):
            scene = draw(sight)
        if not isinstance(scene, Scene):
            raise RulesError(f"{rules.__name__}.picture must return a Scene, not {brief(scene)}.")
    elif sight.observation is None:
        scene = Scene(640, 320)
        scene.add(Text(12, 20, describe(sight), width=616, lines=17))
    else:
        scene = default_picture(sight.observation)
        if issubclass(rules, StackRules):
            add_turn_chart(scene, rules.structure, sight.state.step)
    if not scene.description:
        scene.description = describe(sight)
    return scene
