"""The worst cases of an appraisal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from workbench.analysis.appraisal.things import CARDS, Catalogue
from workbench.analysis.appraisal.worth import RARELY, Appraiser, Standing, Valuation
from workbench.analysis.appraisal.worth_wording import gain
from workbench.analysis.diagnosis.evidence import Evidence
from workbench.analysis.diagnosis.findings import FIGURE, Confirmed, Finding
from workbench.estimates.summary import best_game
from workbench.estimates.wording import figure
from workbench.messages import _, pgettext, quoted

_TOPIC = _("cards")
_SECONDS, _AGAIN = 20, 3  # nominal, of one core
_CONFIRMED = 2
_STAGES_APART = 20


def worths(evidence: Evidence) -> Iterator[Finding]:
    if evidence.bot.recipe is None or evidence.frames.unfinished == evidence.frames.count:
        return
    seconds, stage = _AGAIN if evidence.first else _SECONDS, _STAGES_APART + 2 * evidence.arena.stage
    catalogue = Catalogue(evidence.game.description)
    appraiser = Appraiser(evidence.effort, evidence.quick, catalogue, seconds, evidence.arena.most_games, stage=stage)
    if not evidence.first:
        found = appraiser.value(appraiser.demands, _CONFIRMED) if appraiser.spread else []
        best = max(found, key=lambda each: each.worth.value or 0, default=None)
        for each in found:
            if each is best or each.flagged or each.standing is Standing.OVERLOOKED:
                yield _finding(evidence, appraiser, each)
        return
    strong, dead = evidence.suspected("worth"), evidence.suspected("ever_taken")
    for each in appraiser.value([it for it in appraiser.demands if it.thing.name in strong], confirmed=0):
        yield Finding(_TOPIC, each.worth, _("“{name}” is worth {figure}.", name=each.thing.name, figure=FIGURE))
    for demand in appraiser.demands:
        if demand.thing.name in dead:
            yield Finding(
                _TOPIC, demand.ever, _("{figure} of players take “{name}”.", figure=FIGURE, name=demand.thing.name)
            )


def _finding(evidence: Evidence, appraiser: Appraiser, card: Valuation) -> Finding:
    name = quoted(card.thing.name)
    texts = [str(it) for it in appraiser.laboratory.actions if card.thing in appraiser.catalogue.things_in(it)]
    takers = evidence.decisions.filter(pl.col("action").cast(pl.String).is_in(texts))
    example = best_game(takers.join(evidence.frames.finished_players, on=["game", "seat"]), pl.col("win"))
    is_card = card.thing.group == CARDS
    worth = (
        _("{figure} to a player's chance to win", figure=FIGURE)
        if card.worth.share
        else pgettext("added", "{figure} points", figure=FIGURE)
    )
    if card.standing is Standing.DEAD:
        # The ends of a scale, such as the highest bid, are meant to be poor choices.
        advice = _("make it better or cheaper, or take it out")
        worry = (
            Confirmed(advice, 0.55, low=RARELY, needs_good_play=True, is_about_disuse=True)
            if card.thing.is_named
            else None
        )
        sentence = _("{name} is dead, taken by {figure} of the players who are offered it.", name=name, figure=FIGURE)
        offer = next((it.game for it in evidence.offers if not it.options.keys().isdisjoint(texts)), None)
        return Finding(
            _TOPIC,
            card.demand.ever,
            sentence,
            worry,
            offer,
            more=_("Taking it is worth {gain}.", gain=gain(card.worth)),
        )
    finding = Finding(_TOPIC, card.worth, _("{name} adds {worth}.", name=name, worth=worth), None, example)
    if card.standing is Standing.OVERLOOKED:
        return replace(finding, more=_("The bots overlook it."))
    if card.standing is not Standing.MUST_HAVE:
        return replace(finding, more=_("Nothing else was found to be worth more."))
    advice = (
        _("weaken it, or let wb.appraise(game).reprice({name!r}) find its price", name=str(card.thing.name))
        if is_card
        else _("weaken it, or give the other choices more")
    )
    sentence = _(
        "{name} is a must-have, adding {worth} where its like add {usual}.",
        name=name,
        worth=worth,
        usual=figure(card.usual, card.worth.share),
    )
    high = (card.usual + card.ceiling) / 2
    return replace(finding, sentence=sentence, worry=Confirmed(advice, 1 if is_card else 0.6, high=high))
