"""Show any altair chart with no internet, and save it as a picture.

Altair's default renderer fetches its scripts from the web, and JupyterLab hides scripts and inline
SVG in a notebook that it does not trust yet. An <img> that holds the SVG shows everywhere.
`import workbench` loads this module, so it imports nothing heavy until a chart is drawn.
"""

from __future__ import annotations

import base64
import contextlib
import functools
import html
import json
import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from workbench.errors import WorkbenchError
from workbench.interrupts import uninterrupted
from workbench.messages import _

if TYPE_CHECKING:
    import altair as alt

Chart: TypeAlias = "alt.Chart | alt.LayerChart | alt.FacetChart | alt.ConcatChart | alt.HConcatChart | alt.VConcatChart"
Spec = Mapping[str, Any]

PALETTE = ("#3b82c4", "#d1691f", "#2a9470", "#b565a7", "#8f8420", "#7d8590", "#d6556a", "#7c72d8")
"""Each has a contrast of at least 3:1 with both backgrounds."""

_FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_RENDERER = "workbench"
MOST_ROWS = 1_000_000
_MOST_REMEMBERED = 30_000  # characters of a spec
_MOST_SVG = 1_000_000  # characters; a chart of more marks than that holds is shown as a bitmap


def theme(dark: bool = False) -> dict[str, Any]:
    """A Vega-Lite config. Charts carry their own background, so they are legible on any page."""
    paper, ink, soft, grid = (
        ("#1b1e23", "#eceff3", "#b9c0ca", "#363b44") if dark else ("#ffffff", "#1f2328", "#505862", "#e4e7eb")
    )
    labels = {"labelColor": ink, "labelFontSize": 12, "titleColor": soft, "titleFontSize": 12, "titleFontWeight": 400}
    return {
        "background": paper,
        "padding": 12,
        "font": _FONT,
        "view": {"stroke": None},
        "title": {"color": ink, "subtitleColor": soft, "fontSize": 14, "anchor": "start", "offset": 8},
        "axis": {**labels, "gridColor": grid, "domainColor": soft, "tickColor": soft},
        "legend": labels,
        "header": labels,
        "mark": {"color": PALETTE[0]},
        "text": {"color": ink, "fontSize": 12},
        "rule": {"color": ink},
        "range": {"category": list(PALETTE)},
    }


@contextlib.contextmanager
def _many_rows() -> Iterator[None]:
    """Altair stops at 5,000 rows because it would put them all in the notebook. Only our picture goes there."""
    import altair as alt

    is_untouched = alt.data_transformers.active == "default" and not alt.data_transformers.options
    try:
        with alt.data_transformers.enable(max_rows=MOST_ROWS) if is_untouched else contextlib.nullcontext():
            yield
    except alt.MaxRowsError:
        most = alt.data_transformers.options.get("max_rows", MOST_ROWS)
        raise WorkbenchError(
            _("The chart has over {most:,} rows. Group or sample its frame first.", most=most)
        ) from None


def plain_spec(chart: Chart | Spec) -> dict[str, Any]:
    if isinstance(chart, Mapping):
        return dict(chart)
    with _many_rows():
        return chart.to_dict(validate=False)


def to_spec(chart: Chart | Spec, *, dark: bool = False) -> dict[str, Any]:
    """The chart as Vega-Lite, themed wherever it has no settings of its own."""
    spec = plain_spec(chart)
    config = theme(dark)
    for key, own in spec.get("config", {}).items():
        config[key] = {**config[key], **own} if isinstance(config.get(key), dict) else own
    return {**spec, "config": config}


def to_svg(chart: Chart | Spec, *, dark: bool = False) -> str:
    """Drawn from the data inside the chart: nothing is fetched."""
    return str(_convert("svg", to_spec(chart, dark=dark)))


def to_png(chart: Chart | Spec, *, dark: bool = False, scale: float = 2) -> bytes:
    return bytes(_convert("png", to_spec(chart, dark=dark), scale=scale))


def _convert(kind: str, spec: dict[str, Any], **options: float) -> Any:
    text = json.dumps(spec, default=str) if kind == "svg" else ""
    return _small_svg(text) if 0 < len(text) < _MOST_REMEMBERED else _converted(kind, spec, **options)


@functools.lru_cache(maxsize=128)
def _small_svg(spec: str) -> Any:
    """A cell that is run again, and a playtest of what a cell has shown, draw the same charts."""
    return _converted("svg", json.loads(spec))


def _converted(kind: str, spec: dict[str, Any], **options: float) -> Any:
    with uninterrupted():
        import vl_convert

    try:
        return getattr(vl_convert, f"vegalite_to_{kind}")(spec, allowed_base_urls=[], **options)
    except ValueError as error:
        reason = " ".join(line.strip() for line in str(error).splitlines()[:2])
        raise WorkbenchError(f"This chart cannot be drawn offline: {reason}") from error


def describe(chart: Chart | Spec) -> str:
    """The words that stand in for a chart where it cannot be seen."""
    spec = plain_spec(chart)
    title = spec.get("title")
    text = spec.get("description") or (title.get("text") if isinstance(title, Mapping) else title) or _("A chart")
    return " ".join(text) if isinstance(text, list) else str(text)


def to_html(chart: Chart | Spec, *, dark: bool = False) -> str:
    """An <img> with the picture inside it and its description as alt text."""
    spec = to_spec(chart, dark=dark)
    kind, picture = "svg+xml", str(_convert("svg", spec)).encode()
    if len(picture) > _MOST_SVG:
        kind, picture = "png", bytes(_convert("png", spec, scale=1.5))
    data = base64.b64encode(picture).decode()
    return (
        f'<img src="data:image/{kind};base64,{data}" alt="{html.escape(describe(spec))}" '
        'style="max-width:100%;height:auto;border-radius:6px">'
    )


def use_offline_renderer() -> None:
    """Draw charts here rather than with scripts from the web, unless the designer chose a renderer."""
    import altair as alt

    if _RENDERER not in alt.renderers.names():  # only once, so that going back to "default" is a choice too
        alt.renderers.register(_RENDERER, _render)
        if alt.renderers.active == "default" and not alt.renderers.options:
            alt.renderers.enable(_RENDERER)


def _render(spec: dict[str, Any], **_options: object) -> dict[str, Any]:
    return {"text/html": to_html(spec), "text/plain": describe(spec)}


def draw_charts_offline() -> None:
    """In a notebook, switch the renderer when the first chart is shown, without importing altair now."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return

    def show(chart: Any) -> Any:
        import altair as alt

        use_offline_renderer()
        with _many_rows() if alt.renderers.active == _RENDERER else contextlib.nullcontext():
            return chart._repr_mimebundle_()

    shell.display_formatter.mimebundle_formatter.for_type_by_name("altair.vegalite.v6.api", "TopLevelMixin", show)
