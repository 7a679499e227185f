"""A playtest as one HTML page, and as the output of a cell."""

from __future__ import annotations

import base64
import functools
import hashlib
from collections.abc import Sequence
from typing import Any

import jinja2
from markupsafe import Markup

from workbench.assets import WIDGETS
from workbench.messages import _, for_scripts, spoken
from workbench.picture import reflow, svg
from workbench.picture.shapes import FONT
from workbench.picture.theme import PALETTES
from workbench.sharing.film import Stencils, as_changes
from workbench.sharing.items import Item
from workbench.sharing.sections import Replay, score_text, sections
from workbench.sharing.viewpoint import Viewpoint

_FOLDER = WIDGETS / "report"
_ROLES = ("table", "panel", "ink", "muted", "accent", "line", "faint", "note", "blue_tint", "pink_tint")
_STILLS_IN_A_CELL = 3


def report_html(title: str, viewpoint: Viewpoint) -> str:
    title, stencils = viewpoint.words(title, "the title"), Stencils()
    parts = list(sections(viewpoint))
    films = {id(part): _film(part, stencils) for part in parts if isinstance(part, Replay)}
    definitions, script = stencils.definitions(), _asset("report.js")
    page = _templates().get_template("report.html")
    return svg.printable(
        page.render(
            title=title,
            viewpoint=viewpoint,
            parts=[(part, films.get(id(part))) for part in parts],
            stencils=stencils,
            definitions=definitions,
            font=FONT,
            language=spoken(),
            words=for_scripts("report.js"),
            style=Markup(_colours(definitions) + _asset("report.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def cell_html(title: str, items: Sequence[Item]) -> str:
    """Pictures go in <img> tags, which a notebook shows even before it is trusted."""
    parts = sections(Viewpoint(items, None))
    return _templates().get_template("cell.html").render(title=title, parts=parts, most=_STILLS_IN_A_CELL)


def _film(replay: Replay, stencils: Stencils) -> dict[str, Any]:
    """All that the report's script knows of a match."""
    phone = None
    if not all(map(stencils.reflow.is_legible, replay.scenes)):
        heights, pieces = zip(*map(stencils.on_a_phone, replay.scenes), strict=True)
        phone = {"width": reflow.WIDTH, "heights": heights, "pieces": as_changes(pieces)}
    return {
        "phone": phone,
        "first": replay.first,
        "size": [max(scene.width for scene in replay.scenes), max(scene.height for scene in replay.scenes)],
        "pieces": as_changes(stencils.placements(scene.stack()) for scene in replay.scenes),
        "descriptions": as_changes(scene.description.split(" ") for scene in replay.scenes),
        "scores": as_changes([text for it in step["scores"] for text in score_text(it)] for step in replay.steps),
        "turns": [step["turn"] for step in replay.steps],
        "players": [step["player"] for step in replay.steps],
    }


def _colours(markup: str) -> str:
    def theme(name: str) -> str:
        variables = "".join(f"--{role}:{PALETTES[name][role]};" for role in _ROLES)
        return f":root{{{variables}color-scheme:{name}}}{svg.stylesheet(name, scope='', only=markup)}"

    return f"{theme('light')}@media screen and (prefers-color-scheme:dark){{{theme('dark')}}}"


def _asset(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    templates.globals["_"] = _
    templates.filters["score"] = score_text
    templates.filters["image"] = lambda scene: Markup(scene._repr_mimebundle_()["text/html"])
    templates.tests["korean"] = svg.HANGUL.search
    return templates
