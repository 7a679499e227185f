"""Draws a scene on ipycanvas."""

from __future__ import annotations

import math
import threading

from ipycanvas import Canvas, hold_canvas
from ipywidgets import Image
from traitlets import Unicode

from workbench.picture import Scene
from workbench.picture.artwork import Artwork
from workbench.picture.shapes import DASH, FONT, Area, Bitmap, Disc, Polygon, Rect, Shape, Words
from workbench.picture.theme import palette
from workbench.ui.dirty_regions import Layer, patches, touches

_MOST_PIXELS = 16_000_000  # the largest canvas that Safari on a tablet will draw
_ALIGN = {"left": "left", "centre": "center", "right": "right"}
_drawing = threading.Lock()  # ipycanvas batches the commands of all canvases in one global list


class _Canvas(Canvas):  # type: ignore[misc]
    """Scenes have checked their colours, and to do so again takes a quarter of a drawing's time."""

    fill_style, stroke_style = Unicode(), Unicode()


class Board:
    """A canvas that takes no input: its own handlers would stop the page from scrolling, and ignore the keyboard."""

    def __init__(self) -> None:
        self.canvas = _Canvas(width=1, height=1)
        self.canvas.add_class("wb-canvas")
        self._frame: tuple[object, ...] = ()
        self._layers: list[Layer] = []
        self._pen: dict[str, object] = {}
        self._images: dict[Artwork, Image] = {}  # each is sent to the page once

    def close(self) -> None:
        for image in self._images.values():
            image.layout.close()
            image.close()
        self._images.clear()

    def forget(self) -> None:
        """Make the next drawing a whole one, as a new page needs."""
        self._frame = ()

    def draw(self, scene: Scene, theme: str, pixels: int) -> None:
        """Draw `scene` across as many pixels as the screen gives it, which keeps it sharp at any zoom."""
        known = {layer.piece: layer for layer in self._layers}
        layers = [known.get(piece) or Layer.of(piece) for piece in scene.stack()]
        frame = (scene.width, scene.height, theme, pixels)
        changed = patches(self._layers, layers) if frame == self._frame else None
        if changed == []:
            return
        scale = min(pixels / scene.width, math.sqrt(_MOST_PIXELS / (scene.width * scene.height)))
        size = max(round(scene.width * scale), 1), math.ceil(scene.height * scale)
        clips = [_whole_pixels(area, scale) for area in changed] if changed else [Area(0, 0, *size)]
        areas = [Area(*(side / scale for side in clip)) for clip in clips]
        near = (layer for layer in layers if touches(layer.reach, areas))
        shapes = [shape for layer in near for shape, reach in layer.shapes if touches(reach, areas)]
        for artwork in scene.images.values():
            if artwork not in self._images:
                self._images[artwork] = Image(value=artwork.content, format=artwork.kind)
        with _drawing:
            with self.canvas.hold_sync():
                self.canvas.width, self.canvas.height = size
            self.canvas._canvas_manager._current_canvas = None  # a reloaded page has forgotten which canvas is in use
            with hold_canvas():
                self._repaint(clips, scale, shapes, palette(theme))
        self._frame, self._layers = frame, layers

    def _repaint(self, clips: list[Area], scale: float, shapes: list[Shape], colours: dict[str, str]) -> None:
        canvas, self._pen = self.canvas, {}
        canvas.save()
        canvas.begin_path()
        for clip in clips:
            canvas.rect(*clip)
        canvas.clip()
        self._set(fill_style=colours["table"], line_join="round")
        canvas.fill()
        canvas.scale(scale)
        for shape in shapes:
            self._paint(shape, colours)
        canvas.restore()

    def _set(self, **settings: object) -> None:
        for name, value in settings.items():
            if self._pen.get(name) != value:
                self._pen[name] = value
                if name == "dashed":
                    self.canvas.set_line_dash(list(DASH) if value else [])
                else:
                    setattr(self.canvas, name, value)

    def _paint(self, shape: Shape, colours: dict[str, str]) -> None:
        canvas = self.canvas
        if isinstance(shape, Words):
            if shape.text:
                font = f"{'bold ' * shape.bold}{shape.size:.1f}px {FONT}"
                self._set(
                    fill_style=colours.get(shape.colour, shape.colour),
                    global_alpha=1,
                    font=font,
                    text_align=_ALIGN[shape.align],
                )
                canvas.fill_text(shape.text, shape.x, shape.baseline)
            return
        if isinstance(shape, Bitmap):
            self._set(global_alpha=1)
            canvas.draw_image(self._images[shape.artwork], *shape.area)
            return
        canvas.begin_path()
        if isinstance(shape, Rect):
            self._trace_rect(shape.area, shape.radius)
        elif isinstance(shape, Disc):
            canvas.arc(shape.x, shape.y, shape.radius, 0, 6.284)
        else:
            for x, y in shape.points:
                canvas.line_to(round(x, 1), round(y, 1))
            if isinstance(shape, Polygon):
                canvas.close_path()
        style = shape.style
        if style.fill:
            self._set(fill_style=colours.get(style.fill, style.fill), global_alpha=style.opacity)
            canvas.fill()
        if style.stroke and style.weight:
            self._set(stroke_style=colours.get(style.stroke, style.stroke), global_alpha=style.opacity)
            self._set(line_width=style.weight, dashed=style.dashed)
            canvas.stroke()

    def _trace_rect(self, area: Area, radius: float) -> None:
        left, top, width, height = (round(value, 1) for value in area)
        if not (radius := round(min(radius, width / 2, height / 2), 1)):
            self.canvas.rect(left, top, width, height)
            return
        right, bottom = left + width, top + height
        self.canvas.move_to(left + radius, top)
        self.canvas.arc_to(right, top, right, bottom, radius)
        self.canvas.arc_to(right, bottom, left, bottom, radius)
        self.canvas.arc_to(left, bottom, left, top, radius)
        self.canvas.arc_to(left, top, right, top, radius)
        self.canvas.close_path()


def _whole_pixels(area: Area, scale: float) -> Area:
    """A clip that cut through pixels would leave a seam."""
    left, top, width, height = (math.floor(side * scale) for side in area)
    return Area(left, top, width + 2, height + 2)
