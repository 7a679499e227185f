"""Our charts remember how they were drawn, so that a playtest can keep them in every language."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import ParamSpec

from workbench.estimates.display import Chart, plain_spec
from workbench.messages import speaking, spoken

P = ParamSpec("P")


def redrawable(draw: Callable[P, Chart]) -> Callable[P, Chart]:
    @functools.wraps(draw)
    def drawn(*arguments: P.args, **options: P.kwargs) -> Chart:
        chart = draw(*arguments, **options)
        vars(chart)["_drawn"] = spoken(), lambda: drawn(*arguments, **options)  # a designer's copy goes without
        return chart

    return drawn


def redrawn(chart: Chart) -> Chart:
    """In the language now spoken. A chart that the designer made or changed stays as it is."""
    language, draw = vars(chart).get("_drawn", (spoken(), None))
    if language == spoken():
        return chart
    with speaking(language):
        is_untouched = plain_spec(draw()) == plain_spec(chart)
    return draw() if is_untouched else chart
