"""The five sentences that a diagnosis opens with."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from workbench.analysis.diagnosis.evidence import Evidence
from workbench.analysis.diagnosis.verdicts import Verdict
from workbench.estimates.wording import figure
from workbench.messages import _, worded

_SENTENCES = 5
_FEW_GAMES = 200
_ALWAYS_TOLD = ("beaten", "turns", "deal_decides")
_ONE_FAULT = {"skill": "deal_decides", "card_used": "ever_taken"}  # metrics that are two views of the same thing


def to_tell(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The worst of each kind before the second of any: one seat's edge leaves all the others behind."""
    kinds: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        metric = verdict.finding.key[0]
        if verdict.flagged:
            kinds.setdefault(_ONE_FAULT.get(metric, metric), []).append(verdict)
    told = [alike[0] for alike in kinds.values()]
    subjects = {each.finding.key[1] for each in told}
    others = (each for kind, alike in kinds.items() for each in alike[1:] if kind not in ("win", "deal_decides"))
    told += [each for each in others if each.finding.key[1] not in subjects]
    return sorted(told[: _SENTENCES - 1], key=verdicts.index)


def first_screen(verdicts: Sequence[Verdict], evidence: Evidence) -> list[str]:
    problems = [_with_replay(each.headline, verdicts.index(each)) for each in to_tell(verdicts)]
    if not problems and evidence.together and not evidence.doubt:
        problems = [_("No fault showed at this level of play, which cannot tell what better players would meet.")]
    if not problems and not evidence.doubt:
        count = len(verdicts)
        problems = [_("Nothing stands out as a problem among {count:,} findings.", count=count)]
        if evidence.frames.count < _FEW_GAMES:
            problems = [
                _(
                    "Nothing stands out as a problem among {count:,} findings, though so few games can show only "
                    "glaring faults.",
                    count=count,
                )
            ]
    facts = [
        each.headline
        for metric in _ALWAYS_TOLD
        for each in verdicts
        if each.finding.key[0] == metric and not each.flagged and not evidence.doubt
    ]
    return [_competence(evidence), *problems, *facts][:_SENTENCES]


@worded
def _with_replay(headline: str, row: int) -> str:
    return _("{finding}; see .replay({row}).", finding=headline.removesuffix("."), row=row)


def _competence(evidence: Evidence) -> str:
    panel, tried = evidence.panel, evidence.panel.standing
    if doubt := evidence.doubt:
        advice = _way_to_better_bots(evidence)
        if evidence.together and not panel.rout:
            return _(
                "These bots may not be able to play it ({doubt}), so this cannot tell whether the game is sound: "
                "{advice}.",
                doubt=doubt,
                advice=advice,
            )
        return _(
            "These bots play badly ({doubt}), so this cannot tell whether the game is sound: {advice}.",
            doubt=doubt,
            advice=advice,
        )
    if evidence.together and evidence.frames.has_scores:
        score = figure(evidence.frames.finished_players.select(pl.mean("score")).collect().item())
        return _(
            "These bots score {score} on average, and may fall well short of people, with no rival to measure "
            "them by: {tried}.",
            score=score,
            tried=tried,
        )
    if evidence.together:
        return _("These bots may fall well short of people, with no rival to measure them by: {tried}.", tried=tried)
    if panel.can_be_bettered:
        return _("These bots play sensibly, but {tried}.", tried=tried)
    return _("These bots play as well as any that we can make: {tried}.", tried=tried)


def _way_to_better_bots(evidence: Evidence) -> str:
    panel = evidence.panel
    if not panel.can_learn:
        return _("mend the rules so that they compile, and a bot can learn them")
    if panel.is_named and panel.main.model is None:
        return _("leave out bots=, for the strongest")
    if evidence.together:
        return _('try bots=wb.bot("learned", effort=10), or change the game\'s goal')
    return _('try bots=wb.bot("learned", effort=10)')
