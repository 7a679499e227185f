"""A card's worth in a designer's words."""

from __future__ import annotations

from workbench.analysis.appraisal.worth import Standing, Valuation
from workbench.estimates.measures import Estimate
from workbench.estimates.wording import figure
from workbench.messages import _, keyed, quoted


def gain(worth: Estimate) -> str:
    """As in "+12 (+9 to +15) percentage points of chance to win"."""
    value, low, high = (figure(it, worth.share, signed=True).removesuffix("%") for it in (worth.value, *worth.bounds))
    amount = value if low == high else _("{value} ({low} to {high})", value=value, low=low, high=high)
    return (
        _("{amount} percentage points of chance to win", amount=amount)
        if worth.share
        else _("{amount} points", amount=amount)
    )


def standing_of(valuation: Valuation) -> str:
    names = {
        Standing.MUST_HAVE: _("must-have"),
        Standing.DEAD: _("dead"),
        Standing.OVERLOOKED: _("overlooked"),
        Standing.IN_LINE: _("in line"),
        Standing.UNUSED: _("unused"),
    }
    return keyed(names[valuation.standing], str(valuation.standing))


def sentence_on(valuation: Valuation) -> str:
    name, demand, worth = quoted(valuation.thing.name), valuation.demand, gain(valuation.worth)
    taken, ever = (figure(each.value, share=True) for each in (demand.taken, demand.ever))
    if valuation.standing is Standing.MUST_HAVE:
        usual = figure(valuation.usual, valuation.worth.share, signed=True).removesuffix("%")
        assert valuation.want
        wanted = figure(valuation.want.value, share=True)
        if valuation.want is demand.over_dearer:
            return _(
                "{name} is a must-have: it is worth {worth}, against {usual} for its cost, and {wanted} of "
                "players take it over a dearer card.",
                name=name,
                worth=worth,
                usual=usual,
                wanted=wanted,
            )
        return _(
            "{name} is a must-have: it is worth {worth}, against {usual} for its like, and {wanted} of "
            "players take it at their first chance.",
            name=name,
            worth=worth,
            usual=usual,
            wanted=wanted,
        )
    if valuation.standing is Standing.DEAD:
        return _(
            "{name} is dead: {ever} of the players who are offered it ever take it, and taking it is worth {worth}.",
            name=name,
            ever=ever,
            worth=worth,
        )
    if valuation.standing is Standing.OVERLOOKED:
        return _(
            "The bots overlook {name}: only {ever} of them ever take it, yet taking it is worth {worth}.",
            name=name,
            ever=ever,
            worth=worth,
        )
    if valuation.is_forced:
        return _(
            "{name} is taken by {ever} of the players who are offered it. Taking it at once is worth {worth}.",
            name=name,
            ever=ever,
            worth=worth,
        )
    return _(
        "{name} is taken in {taken} of the turns that offer it, first around turn {turn:.0f}, and is worth {worth}.",
        name=name,
        taken=taken,
        turn=demand.turn or 0,
        worth=worth,
    )
