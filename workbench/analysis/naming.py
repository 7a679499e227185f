"""Metrics and settings in a designer's words."""

from __future__ import annotations

from collections.abc import Mapping

import polars as pl

from workbench.errors import brief
from workbench.estimates.measures import Estimate
from workbench.estimates.wording import figure
from workbench.messages import _, as_written, capitalised, keyed, quoted, shown, worded

INTERVALS = _("Ranges are 95% intervals.")
_TITLES = {
    "win": _("Win share"),
    "score": _("Score"),
    "points": _("Points a player"),
    "point_share": _("Share of all points"),
    "margin": _("Winning margin"),
    "tie": _("Tied games"),
    "turns": _("Turns"),
    "decisions": _("Decisions"),
    "ending": _("How games end"),
    "unfinished": _("Unfinished games"),
    "worth": _("Worth"),
    "ever_taken": _("Ever taken"),
    "taken_at_once": _("Taken at the first chance"),
    "taken_over_dearer": _("Taken over a dearer card"),
}


@worded
def phrase(metric: str, subject: str) -> str:
    name = subject.replace("_", " ")
    phrases = {
        "win": _("the win share of {name}", name=name),
        "score": _("the score of {name}", name=name),
        "points": _("the score from {name}", name=name),
        "point_share": _("the share of all points that comes from {name}", name=name),
        "margin": _("the winning margin"),
        "tie": _("the share of tied games"),
        "turns": _("the number of turns"),
        "decisions": _("the number of decisions"),
        "ending": _("the share of games that end by “{ending}”", ending=subject),
        "unfinished": _("the share of games that never finish"),
        "worth": _("the worth of “{name}”", name=name),
        "ever_taken": _("the share of players who ever take “{name}”", name=name),
        "taken_at_once": _("the share of players who take “{name}” at their first chance", name=name),
        "taken_over_dearer": _("the share of players who take “{name}” over a dearer card", name=name),
    }
    return phrases.get(metric) or (
        quoted(metric) if subject == "game" else _("“{metric}” for {subject}", metric=metric, subject=subject)
    )


def metric_names() -> list[str]:
    """As frames name them, in the language now spoken."""
    return [shown(title) if shown(title) != as_written(title) else metric for metric, title in _TITLES.items()]


def title_of(metric: str) -> str:
    return _TITLES.get(metric, metric)


def value_text(value: object) -> str:
    if isinstance(value, pl.DataFrame):
        return keyed(_("a table of {rows} rows", rows=value.height))
    return f"{value:g}" if isinstance(value, float) else brief(value)


def setting_text(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value_text(value)}" for name, value in values.items())


@worded
def shift(before: Estimate, after: Estimate, change: Estimate) -> str:
    """As in "the number of turns rises from 30 to 34 (by between 3.1 and 4.9)"."""
    assert change.value is not None
    sizes = sorted(bound if change.value > 0 else -bound for bound in change.bounds if bound is not None)
    size, *wider = dict.fromkeys([figure(each, change.share).removesuffix("%") for each in sizes] or [""])
    size = _("between {low} and {high}", low=size, high=wider[0]) if wider else size
    size = _("{points} percentage points", points=size) if change.share else size
    what, old, new = phrase(*change.key), figure(before.value, before.share), figure(after.value, after.share)
    if change.value > 0:
        return _("{what} rises from {old} to {new} (by {size})", what=what, old=old, new=new, size=size)
    return _("{what} falls from {old} to {new} (by {size})", what=what, old=old, new=new, size=size)


@worded
def sentence(clause: str) -> str:
    return f"{capitalised(clause)}."
