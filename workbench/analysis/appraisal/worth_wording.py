"""A card's worth in a designer's words."""

from __future__ import annotations

from workbench.analysis.appraisal.worth import Standing, Valuation
from workbench.estimates.measures import Estimate
from workbench.estimates.wording import figure


def gain(worth: Estimate) -> str:
    """As in "+12 (+9 to +15) percentage points of chance to win"."""
    value, low, high = (figure(it, worth.share, signed=True).removesuffix("%") for it in (worth.value, *worth.bounds))
    unit = "percentage points of chance to win" if worth.share else "points"
    return f"{value} {unit}" if low == high else f"{value} ({low} to {high}) {unit}"


def sentence_on(valuation: Valuation) -> str:
    name, demand, worth = f"“{valuation.thing.name}”", valuation.demand, gain(valuation.worth)
    taken, ever = (figure(each.value, share=True) for each in (demand.taken, demand.ever))
    if valuation.standing is Standing.MUST_HAVE:
        usual = figure(valuation.usual, valuation.worth.share, signed=True).removesuffix("%")
        assert valuation.want
        wanted = figure(valuation.want.value, share=True)
        if valuation.want is demand.over_dearer:
            return (
                f"{name} is a must-have: it is worth {worth}, against {usual} for its cost, and {wanted} of players "
                "take it over a dearer card."
            )
        return (
            f"{name} is a must-have: it is worth {worth}, against {usual} for its like, and {wanted} of players take "
            "it at their first chance."
        )
    if valuation.standing is Standing.DEAD:
        return f"{name} is dead: {ever} of the players who are offered it ever take it, and taking it is worth {worth}."
    if valuation.standing is Standing.OVERLOOKED:
        return f"The bots overlook {name}: only {ever} of them ever take it, yet taking it is worth {worth}."
    if valuation.is_forced:
        return f"{name} is taken by {ever} of the players who are offered it. Taking it at once is worth {worth}."
    return (
        f"{name} is taken in {taken} of the turns that offer it, first around turn {demand.turn or 0:.0f}, and is "
        f"worth {worth}."
    )
