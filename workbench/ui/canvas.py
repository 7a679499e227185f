"""Draws a scene on ipycanvas."""

from __future__ import annotations

import math
import threading

from ipycanvas import Canvas, hold_canvas

from workbench.picture import Scene
from workbench.picture.shapes import DASH, FONT, Area, Disc, Polygon, Rect, Shape, Words
from workbench.picture.theme import palette

_MOST_PIXELS = 16_000_000  # the largest canvas that Safari on a tablet will draw
_ALIGN = {"left": "left", "centre": "center", "right": "right"}
_drawing = threading.Lock()  # ipycanvas batches the commands of all canvases in one global list


class Board:
    """A canvas that takes no input: its own handlers would stop the page from scrolling, and ignore the keyboard."""

    def __init__(self) -> None:
        self.canvas = Canvas(width=1, height=1)
        self.canvas.add_class("wb-canvas")
        self._drawn: tuple[object, ...] = ()
        self._pen: dict[str, object] = {}

    def forget(self) -> None:
        """The page has a new, blank canvas."""
        self._drawn = ()

    def draw(self, scene: Scene, theme: str, pixels: int) -> None:
        """Draw `scene` across as many pixels as the screen gives it, which keeps it sharp at any zoom."""
        wanted = (scene.width, scene.height, scene.pieces, scene.marks, theme, pixels)
        if wanted == self._drawn:
            return
        colours, canvas = palette(theme), self.canvas
        shapes = [shape for layer in scene.layers() for shape in layer]
        scale = min(pixels / scene.width, math.sqrt(_MOST_PIXELS / (scene.width * scene.height)))
        with _drawing:
            with canvas.hold_sync():
                canvas.width, canvas.height = round(scene.width * scale), math.ceil(scene.height * scale)
            canvas._canvas_manager._current_canvas = None  # a reloaded page has forgotten which canvas is in use
            self._pen = {}
            with hold_canvas():
                canvas.reset_transform()
                self._set(fill_style=colours["table"], global_alpha=1, line_join="round")
                canvas.fill_rect(0, 0, canvas.width, canvas.height)
                canvas.scale(scale)
                for shape in shapes:
                    self._paint(shape, colours)
        self._drawn = wanted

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
                self._set(fill_style=colours[shape.colour], global_alpha=1, font=font, text_align=_ALIGN[shape.align])
                canvas.fill_text(shape.text, shape.x, shape.baseline)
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
            self._set(fill_style=colours[style.fill], global_alpha=style.opacity)
            canvas.fill()
        if style.stroke and style.weight:
            self._set(stroke_style=colours[style.stroke], global_alpha=style.opacity)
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
