"""Metrics and settings in a designer's words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import polars as pl

from workbench.errors import brief
from workbench.estimates.measures import Estimate
from workbench.estimates.wording import figure

_PHRASES = {
    "win": "the win share of {}",
    "score": "the score of {}",
    "points": "the score from {}",
    "point_share": "the share of all points that comes from {}",
    "margin": "the winning margin",
    "tie": "the share of tied games",
    "turns": "the number of turns",
    "decisions": "the number of decisions",
    "ending": "the share of games that end by “{}”",
    "unfinished": "the share of games that never finish",
    "worth": "the worth of “{}”",
    "ever_taken": "the share of players who ever take “{}”",
    "taken_at_once": "the share of players who take “{}” at their first chance",
    "taken_over_dearer": "the share of players who take “{}” over a dearer card",
}
_TITLES = {
    "win": "Win share",
    "score": "Score",
    "points": "Points a player",
    "point_share": "Share of all points",
    "margin": "Winning margin",
    "tie": "Tied games",
    "turns": "Turns",
    "decisions": "Decisions",
    "ending": "How games end",
    "unfinished": "Unfinished games",
    "worth": "Worth",
    "ever_taken": "Ever taken",
    "taken_at_once": "Taken at the first chance",
    "taken_over_dearer": "Taken over a dearer card",
}


def phrase(metric: str, subject: str) -> str:
    if metric in _PHRASES:
        return _PHRASES[metric].format(subject if metric == "ending" else subject.replace("_", " "))
    return f"“{metric}”" + ("" if subject == "game" else f" for {subject}")


def title_of(metric: str) -> str:
    return _TITLES.get(metric, metric)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def joined(items: Sequence[str], most: int = 8, last: str = "and") -> str:
    """As in "a, b and c"."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def value_text(value: object) -> str:
    if isinstance(value, pl.DataFrame):
        return f"a table of {value.height} rows"
    return f"{value:g}" if isinstance(value, float) else brief(value)


def setting_text(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value_text(value)}" for name, value in values.items())


def shift(before: Estimate, after: Estimate, change: Estimate) -> str:
    """As in "the number of turns rises from 30 to 34 (by between 3.1 and 4.9)"."""
    assert change.value is not None
    sizes = sorted(bound if change.value > 0 else -bound for bound in change.bounds if bound is not None)
    size = " and ".join(dict.fromkeys(figure(each, change.share).removesuffix("%") for each in sizes))
    size = f"between {size}" if " and " in size else size
    return (
        f"{phrase(*change.key)} {'rises' if change.value > 0 else 'falls'} from {figure(before.value, before.share)} "
        f"to {figure(after.value, after.share)} (by {size}{' percentage points' if change.share else ''})"
    )
