"""A figure for each cell or place, drawn on the game's own board."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

import polars as pl

from workbench.errors import WorkbenchError, brief, listing, suggest
from workbench.estimates.frames import Frames
from workbench.estimates.wording import figure
from workbench.messages import _, joined, ngettext
from workbench.picture import Box, Scene, Text
from workbench.play.match import Match
from workbench.play.traces import columns_of
from workbench.rules.records import show

_COLD, _HOT = (255, 247, 214), (160, 24, 36)
_FEWEST = 20  # rows behind an average, or else it is shown as "?"
_MOMENTS_SEARCHED = 40
_LARGEST, _CAPTION = 44, 48  # pixels


class Figures(NamedTuple):
    by_place: dict[str, float | None]
    meaning: str = ""
    noise: float = 0.0  # how far a usual one may be off by chance, at 95%


def figures_by_place(frames: Frames, column: str, value: object, where: object) -> Figures:
    events = frames.events.lazy()
    if column not in (names := events.collect_schema().names()):
        raise WorkbenchError(
            _("run.events has no column {column}. {advice}", column=brief(column), advice=suggest(column, names))
        )
    if not all(each is None or isinstance(each, pl.Expr) for each in (value, where)):
        raise WorkbenchError('value= and where= take polars expressions, such as pl.col("win").')
    players = frames.players.lazy().select("game", "score", "win", player="seat")
    rows = events.filter(pl.col(column).is_not_null()).join(players, on=["game", "player"], how="left", suffix="_final")
    place, number = pl.col(column).cast(pl.String).alias("place"), pl.col("number")
    try:
        rows = rows.filter(where) if isinstance(where, pl.Expr) else rows
        if isinstance(value, pl.Expr):
            places = rows.select(place, number=value.cast(pl.Float64)).drop_nulls().group_by("place")
            mean, count, meaning = number.mean(), pl.len(), _("average {name}", name=value.meta.output_name())
        else:
            places = rows.group_by(place, "game").agg(number=pl.len().cast(pl.Float64)).group_by("place")
            mean, count, meaning = number.sum() / frames.count, pl.lit(frames.count), _("times a game")
        error = (((number**2).sum() / count - mean**2).clip(0) / count).sqrt()
        is_known = count >= _FEWEST if value is not None else pl.lit(True)
        found = places.agg(mean=pl.when(is_known).then(mean), error=pl.when(is_known).then(error)).collect()
        noise = 1.96 * (found.select(pl.median("error")).item() or 0)
        return Figures(dict(found.select("place", "mean").sort("place").iter_rows()), meaning, noise)
    except pl.exceptions.PolarsError as error:
        raise WorkbenchError(f"That cannot be worked out from run.events: {str(error).splitlines()[0]}") from None


def checked_figures(given: Mapping[object, object]) -> Figures:
    for place, value in given.items():
        if value is not None and not (isinstance(value, int | float) and math.isfinite(value)):
            raise WorkbenchError(f"The figure for {brief(place)} is {brief(value)}, but a heat map takes numbers.")
    return Figures({str(place): value for place, value in given.items()})  # type: ignore[misc]


def heat_map(match: Match, found: Figures, column: str = "") -> Scene:
    """On the board as that game began or, where boards grow, as it ended."""
    figures, meaning, noise = found
    spots = {place: place for place in figures} | _clicked_for(match, column)
    scene = max((match.at(0).scene(), match.scene()), key=lambda it: sum(spots[place] in it.spots for place in figures))
    drawn = {place: value for place, value in figures.items() if spots[place] in scene.spots}
    if not drawn:
        problem = f"None of {listing(list(figures), most=4)} is a spot in the picture" if figures else "No row fits"
        raise WorkbenchError(
            f"{problem}, so there is nothing to draw. Its spots are {listing(list(scene.spots), most=8)}."
        )
    known = [value for value in drawn.values() if value is not None] or [0.0]
    least, most = min(known), max(known)
    span = max(most - least, 6 * noise) or 1  # or chance alone would paint a vivid pattern
    scene.marks, scene.ties, scene.height = [], [], scene.height + _CAPTION
    for place, value in drawn.items():
        area = scene.spots[spots[place]]
        (x, y), width, height = area.centre, min(0.9 * area.width, _LARGEST), min(0.9 * area.height, _LARGEST)
        fill = "panel" if value is None else _colour(0.5 + (value - (least + most) / 2) / span)
        scene.add(Box(x - width / 2, y - height / 2, width, height, fill=fill, stroke="line"))
        label = "?" if value is None else figure(float(f"{value:.2g}"))
        scene.add(Text(x, y, label, on=fill, align="centre", width=width))
    scale = _("From {least} (pale) to {most} (dark)", least=figure(least), most=figure(most))
    notes = [joined([joined([scale, meaning], ": "), "."], "")]
    notes += [_("Each is good to about ±{noise}.", noise=figure(float(f"{noise:.1g}")))] * bool(noise)
    notes += [_("? is too rare to say.")] * (None in drawn.values())
    if absent := len(figures) - len(drawn):
        notes.append(ngettext("{count:,} place not on this board.", "{count:,} places not on this board.", absent))
    caption = joined(notes)
    scene.add(Text(12, scene.height - _CAPTION + 12, caption, colour="muted", width=scene.width - 24, lines=2))
    hottest = sorted((it for it in drawn if drawn[it] is not None), key=lambda place: -(drawn[place] or 0))
    scene.description = _(
        "A heat map. {caption} Highest: {hottest}.", caption=caption, hottest=listing(hottest, most=5)
    )
    return scene.hearing([caption, scene.description])


def _clicked_for(match: Match, column: str) -> dict[str, str]:
    """Where a picture names its spots in its own way, the spot that is clicked for each value of an action's field."""
    blueprint, found = match.variant.blueprint, dict[str, set[str]]()
    for moment in islice(match.moments(), _MOMENTS_SEARCHED if column else 0):
        scene = moment.scene()
        ties = dict(scene.ties)
        for option in moment.observe(None).options:
            for field, name in columns_of(blueprint, type(option.action)).items():
                place = show(getattr(option.action, field))
                if name == column and place not in scene.spots and str(option) in ties:
                    found.setdefault(place, set(ties[str(option)])).intersection_update(ties[str(option)])
    return {place: min(spots) for place, spots in found.items() if len(spots) == 1}


def _colour(heat: float) -> str:
    return "#" + "".join(f"{round(cold + (hot - cold) * heat):02x}" for cold, hot in zip(_COLD, _HOT, strict=True))
