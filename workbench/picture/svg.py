"""Shapes as SVG. Only numbers, known colours, checked images and escaped text ever reach the markup."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Mapping

from workbench.errors import WorkbenchError, brief
from workbench.picture.artwork import Artwork
from workbench.picture.fonts import check_fonts
from workbench.picture.shapes import DASH, FONT, KOREAN_FONT, Area, Bitmap, Disc, Polygon, Rect, Shape, Style, Words
from workbench.picture.theme import PALETTES, is_own, palette

MOST_PIXELS = 100_000_000
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
HANGUL = re.compile("[ㄱ-ㆎ가-힣]")
_ANCHORS = {"left": ' text-anchor="start"', "centre": "", "right": ' text-anchor="end"'}


def printable(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def _n(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _paint(style: Style, colours: Mapping[str, str] | None) -> str:
    roles = [(name, role) for name, role in (("fill", style.fill), ("stroke", style.stroke)) if role]
    text = "".join(f' {name}="{(colours or {}).get(role, role)}"' for name, role in roles if colours or is_own(role))
    if not colours:
        text += ' class="{}"'.format(" ".join(f"{name[0]}-{role}" for name, role in roles if not is_own(role)))
    if style.stroke and style.weight != 1:
        text += f' stroke-width="{_n(style.weight)}"'
    if style.dashed:
        text += f' stroke-dasharray="{DASH[0]} {DASH[1]}"'
    return text if style.opacity == 1 else f'{text} opacity="{style.opacity}"'


def _element(shape: Shape, colours: Mapping[str, str] | None) -> str:
    if isinstance(shape, Words):
        look = _paint(Style(shape.colour), colours) + _ANCHORS[shape.align] + ' font-weight="700"' * shape.bold
        if HANGUL.search(shape.text):  # the PNG renderer does not go down the list of fonts letter by letter
            look += f' font-family="{KOREAN_FONT}"'
        place = f'x="{_n(shape.x)}" y="{_n(shape.baseline)}" font-size="{_n(shape.size)}"'
        return f"<text {place}{look}>{html.escape(printable(shape.text))}</text>"
    if isinstance(shape, Bitmap):
        area, artwork = shape
        scale = f"scale({area.width / artwork.width:.6f} {area.height / artwork.height:.6f})"
        return f'<use href="#art-{artwork.name}" transform="translate({_n(area.left)} {_n(area.top)}) {scale}"/>'
    paint = _paint(shape.style, colours)
    if isinstance(shape, Rect):
        x, y, width, height = map(_n, shape.area)
        radius = min(shape.radius, shape.area.width / 2, shape.area.height / 2)
        corner = f' rx="{_n(radius)}"' if radius else ""
        return f'<rect x="{x}" y="{y}" width="{width}" height="{height}"{corner}{paint}/>'
    if isinstance(shape, Disc):
        return f'<circle cx="{_n(shape.x)}" cy="{_n(shape.y)}" r="{_n(shape.radius)}"{paint}/>'
    points = " ".join(f"{_n(x)} {_n(y)}" for x, y in shape.points)
    return f'<path d="M{points}{"z" * isinstance(shape, Polygon)}"{paint}/>'


def fragment(shapes: Iterable[Shape], colours: Mapping[str, str] | None = None) -> str:
    """One piece's markup. Without `colours` it uses the classes of `stylesheet`."""
    return "".join(_element(shape, colours) for shape in shapes)


def image_definitions(images: Iterable[Artwork]) -> str:
    """What the fragments with those images refer to."""
    return "".join(
        f'<image id="art-{it.name}" width="{it.width}" height="{it.height}" '
        f'href="data:image/{it.kind};base64,{it.base64}"/>'
        for it in images
    )


def stylesheet(theme: str, scope: str = ".wb-scene", only: str | None = None) -> str:
    """CSS for the classes in fragments, or for just those that occur in the markup `only`."""
    used = None if only is None else set(re.findall(r"\b[fs]-\w+", only))
    return "".join(
        f"{scope} .{name[0]}-{role}{{{name}:{colour}}}"
        for role, colour in palette(theme).items()
        for name in ("fill", "stroke")
        if used is None or f"{name[0]}-{role}" in used
    )


def document(width: float, height: float, description: str, layers: Iterable[Iterable[Shape]], theme: str) -> str:
    """A whole picture. The theme "page" leaves its colours to a page that holds the `stylesheet`."""
    colours = None if theme in ("auto", "page") else palette(theme)
    cloth = Rect(Area(0, 0, width, height), 10, Style("table"))
    shapes = [cloth, *(shape for layer in layers for shape in layer)]
    body = fragment(shapes, colours)
    if theme == "auto":
        light, dark = (stylesheet(name, only=body) for name in PALETTES)
        body = f"<style>{light}@media(prefers-color-scheme:dark){{{dark}}}</style>{body}"
    if images := dict.fromkeys(shape.artwork for shape in shapes if isinstance(shape, Bitmap)):
        body = f"<defs>{image_definitions(images)}</defs>{body}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="wb-scene" role="img" width="{_n(width)}" '
        f'height="{_n(height)}" viewBox="0 0 {_n(width)} {_n(height)}" font-family="{FONT}" fill="none" '
        f'text-anchor="middle" stroke-linejoin="round" aria-label="{html.escape(printable(description)) or "Board"}">'
        f"{body}</svg>"
    )


def png(markup: str, area: float, scale: float) -> bytes:
    import vl_convert

    if not isinstance(scale, int | float) or not 0.1 <= scale <= 20 or area * scale**2 > MOST_PIXELS:
        raise WorkbenchError(f"scale={brief(scale)} must be from 0.1 to 20, and give at most {MOST_PIXELS:,} pixels.")
    check_fonts(markup)
    return vl_convert.svg_to_png(markup, scale=scale)
