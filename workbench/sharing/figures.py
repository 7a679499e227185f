"""Charts and boards as a playtest keeps them: already drawn, so that no chart spec from a file is ever evaluated."""

from __future__ import annotations

import base64
import json
import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple
from xml.etree import ElementTree

from workbench.errors import WorkbenchError
from workbench.estimates import display
from workbench.picture import Scene
from workbench.picture.reflow import WIDTH, Reflow
from workbench.picture.shapes import KOREAN_FONT
from workbench.picture.svg import HANGUL, document, printable
from workbench.sharing import narrow_charts
from workbench.sharing.archive import Members
from workbench.sharing.schema import Figure, Member, require

_SVG = "http://www.w3.org/2000/svg"
_SHAPES = "svg g path rect circle line text tspan image defs clipPath linearGradient radialGradient stop pattern"
_LOOKS = re.compile(
    r"(stroke|fill|font|stop|text|clip)(-[a-z]+)?|[cdfr]?[xy][12]?|f?r|d|id|width|height|viewBox|transform|opacity"
    r"|display|offset|gradientUnits|preserveAspectRatio|version"
)
_PLAIN = re.compile(
    r"url\(#[\w-]+\)|(?:[^\\(]|(?<=translate)\(|(?<=rotate)\(|(?<=scale)\(|(?<=rgb)\(|(?<=rgba)\(|(?<=hsl)\()*+"
)
_BITMAP = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]*")
_ARTWORK = re.compile(r"#art-[0-9a-f]+")
_COLOUR = re.compile(r'(?:fill|stroke|stop-color)="([^"]+)"')


class Drawing(NamedTuple):
    markup: str
    width: float
    height: float

    @property
    def source(self) -> str:
        """For an <img>, where a browser runs no script and fetches nothing."""
        return "data:image/svg+xml;base64," + base64.b64encode(self.markup.encode()).decode()


def is_chart(thing: object) -> bool:
    altair: Any = sys.modules.get("altair")  # slow to import, and already there if this is a chart
    return altair is not None and isinstance(thing, altair.TopLevelMixin)


def spec_of(chart: Any) -> dict[str, Any]:
    try:
        return display.plain_spec(chart)
    except Exception as error:  # altair raises many kinds
        raise WorkbenchError(f"This chart cannot be drawn: {str(error).strip().partition(chr(10))[0]}") from error


def panels_of(grid: dict[str, Any]) -> list[dict[str, Any]]:
    """The charts in one of the workbench's own grids, which can then flow down a phone's screen."""
    shared = {key: grid[key] for key in ("$schema", "config", "data") if key in grid}
    panels = [{**shared, **panel} for panel in grid["concat"]]
    datasets = grid.get("datasets", {}).items()
    return [{**it, "datasets": {name: rows for name, rows in datasets if name in json.dumps(it)}} for it in panels]


def chart_figure(spec: dict[str, Any], members: Members, *, ours: bool = False) -> Figure:
    """A designer's chart with colours of its own stays on the light paper that they were chosen for."""
    wide = _drawn(spec)
    light, dark = wide.markup, _drawn(spec, dark=True).markup
    themed = {"none", "transparent", *re.findall(r"#\w+", json.dumps(display.theme(dark=True)))}
    suits_dark = ours or themed.issuperset(_COLOUR.findall(dark))
    numbers = json.loads(json.dumps(spec, default=str), parse_constant=lambda _: None)
    figure: Figure = {
        "description": display.describe(spec),
        "light": members.put("figures", "svg", light.encode()),
        "dark": members.put("figures", "svg", dark.encode()) if suits_dark else None,
        "spec": members.put_json("figures", numbers),
    }
    if wide.width > narrow_charts.WIDEST and narrow_charts.can_narrow(spec):
        fitted = narrow_charts.with_legend_below(spec)
        narrow = _drawn(fitted)
        for _ in range(2):  # the first cut is a guess where the spec gives no width
            if narrow.width > narrow_charts.ROOM:
                narrow_charts.narrow_by(fitted, narrow.width - narrow_charts.ROOM)
                narrow = _drawn(fitted)
        drawings = narrow, _drawn(fitted, dark=True) if suits_dark else narrow
        figure["narrow"] = [members.put("figures", "svg", it.markup.encode()) for it in drawings]
    return figure


def _drawn(spec: dict[str, Any], *, dark: bool = False) -> Drawing:
    return cleaned(display.to_svg(spec, dark=dark))


def board_figure(scene: Scene, members: Members) -> Figure:
    def stored(draw: Callable[[str], str]) -> list[Member]:
        return [members.put("figures", "svg", cleaned(draw(theme)).markup.encode()) for theme in ("light", "dark")]

    light, dark = stored(scene.to_svg)
    figure: Figure = {"description": str(scene.description) or "A board", "light": light, "dark": dark, "spec": None}
    if not (reflow := Reflow()).is_legible(scene):
        height, pieces = reflow(scene)
        figure["narrow"] = stored(lambda theme: document(WIDTH, height, "", (it.shapes() for it in pieces), theme))
    return figure


def cleaned(markup: str | bytes) -> Drawing:
    """Only shapes, text and paint: no script, link, style sheet or address outside the picture."""
    text = markup.decode(errors="replace") if isinstance(markup, bytes) else markup
    require("<!DOCTYPE" not in text, "A figure has a DOCTYPE, which the format does not allow")
    try:
        root = ElementTree.fromstring(printable(text))
        require(root.tag == f"{{{_SVG}}}svg", "A figure is not SVG")
        (clean,) = _kept(root)
        clean.set("xmlns", _SVG)
        width, height = float(clean.get("width", "")), float(clean.get("height", ""))
        require(0 < width < 1e6 and 0 < height < 1e6, "A figure has no size that can be shown")
        return Drawing(ElementTree.tostring(clean, encoding="unicode"), width, height)
    except (ElementTree.ParseError, ValueError, RecursionError) as error:
        raise WorkbenchError(f"A figure is not valid SVG: {error}.") from None


def _kept(element: ElementTree.Element) -> list[ElementTree.Element]:
    tag = element.tag.removeprefix(f"{{{_SVG}}}")
    if tag not in (*_SHAPES.split(), "a", "use"):
        return []
    looks = {name: value for name, value in element.items() if _LOOKS.fullmatch(name) and _PLAIN.fullmatch(value)}
    kept = ElementTree.Element("g" if tag == "a" else tag, looks)
    kept.text, kept.tail = element.text, element.tail
    kept.extend([clean for child in element for clean in _kept(child)])
    if HANGUL.search(kept.text or ""):  # else the PNG renderer takes any font that has the letters
        kept.set("font-family", KOREAN_FONT)
    if tag == "image":
        del kept[:]
        source = element.get("href") or element.get("{http://www.w3.org/1999/xlink}href", "")
        if not _BITMAP.fullmatch(source):
            return []
        kept.set("href", source)
    elif _ARTWORK.fullmatch(f"#{kept.get('id')}"):  # only an image is used again, or copies could multiply
        del kept.attrib["id"]
    if tag == "use":
        if not _ARTWORK.fullmatch(source := element.get("href", "")):
            return []
        kept.set("href", source)
    return [kept]
