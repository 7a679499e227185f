"""A chart's spec, changed so that it fits a phone with its lettering at full size."""

from __future__ import annotations

import copy
from typing import Any

ROOM = 362  # pixels, between a report's margins on a screen of 390
WIDEST = ROOM * 12 / 11  # a chart that shrinks from this width keeps 12-pixel lettering at 11
_LEAST_PLOT = 120
_DEFAULT_PLOT = 300


def can_narrow(spec: dict[str, Any]) -> bool:
    """One plot can, unless it is a grid whose cells must hold their figures."""
    marks = [layer.get("mark") for layer in _layers(spec)]
    is_lettered_grid = {"rect", "text"} <= {mark.get("type") if isinstance(mark, dict) else mark for mark in marks}
    is_faceted = {"row", "column", "facet"} & spec.get("encoding", {}).keys()
    return ("mark" in spec or "layer" in spec) and not (is_faceted or is_lettered_grid)


def with_legend_below(spec: dict[str, Any]) -> dict[str, Any]:
    """The title starts at the left edge too, so that neither sticks out past a narrow plot."""
    spec = {name: part if name == "datasets" else copy.deepcopy(part) for name, part in spec.items()}
    below = {"orient": "bottom", "columns": 1, "labelLimit": 220}
    spec.setdefault("config", {}).setdefault("legend", {}).update(below)
    for layer in _layers(spec):
        for channel in layer.get("encoding", {}).values():
            if isinstance(channel, dict) and isinstance(channel.get("legend"), dict):
                channel["legend"].update(below)
    if isinstance(spec.get("title"), dict):
        spec["title"].update(frame="bounds", anchor="start")
    return spec


def narrow_by(spec: dict[str, Any], pixels: float) -> None:
    """Marks that are placed past the plot's right edge come along."""
    widths = [layer["width"] for layer in _layers(spec) if isinstance(layer.get("width"), int | float)]
    old = widths[0] if widths else _DEFAULT_PLOT
    new = min(old, max(_LEAST_PLOT, int(old - pixels)))
    for layer in _layers(spec):
        layer.pop("width", None)
        mark = layer.get("mark")
        if isinstance(mark, dict) and isinstance(mark.get("x"), int | float) and mark["x"] >= old:
            mark["x"] -= old - new
    spec["width"] = new


def _layers(spec: dict[str, Any]) -> list[dict[str, Any]]:
    return [spec, *(inner for layer in spec.get("layer", ()) for inner in _layers(layer))]
