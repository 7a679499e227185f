"""The five sentences that a diagnosis opens with."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from workbench.analysis.diagnosis.evidence import Evidence
from workbench.analysis.diagnosis.verdicts import Verdict
from workbench.estimates.wording import counted, figure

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
    problems = [
        f"{each.headline.removesuffix('.')}; see .replay({verdicts.index(each)})." for each in to_tell(verdicts)
    ]
    if not problems and evidence.together and not evidence.doubt:
        problems = ["No fault showed at this level of play, which cannot tell what better players would meet."]
    if not problems and not evidence.doubt:
        few = ", though so few games can show only glaring faults" * (evidence.frames.count < _FEW_GAMES)
        problems = [f"Nothing stands out as a problem among {counted(len(verdicts), 'finding')}{few}."]
    facts = [
        each.headline
        for metric in _ALWAYS_TOLD
        for each in verdicts
        if each.finding.key[0] == metric and not each.flagged and not evidence.doubt
    ]
    return [_competence(evidence), *problems, *facts][:_SENTENCES]


def _competence(evidence: Evidence) -> str:
    panel = evidence.panel
    if evidence.doubt:
        advice = "leave out bots=, for the strongest" if panel.main.model is None and panel.can_learn else ""
        if panel.main.model:
            advice = 'try bots=wb.bot("learned", effort=10)' + ", or change the game's goal" * evidence.together
        advice = advice or "mend the rules so that they compile, and a bot can learn them"
        verdict = "may not be able to play it" if evidence.together and not panel.rout else "play badly"
        return f"These bots {verdict} ({evidence.doubt}), so this cannot tell whether the game is sound: {advice}."
    if evidence.together:
        score = evidence.frames.finished_players.select(pl.mean("score")).collect().item()
        scoring = f"score {figure(score)} on average, and " * evidence.frames.has_scores
        return f"These bots {scoring}may fall well short of people, with no rival to measure them by: {panel.standing}."
    level = "sensibly, but" if panel.can_be_bettered else "as well as any that we can make:"
    return f"These bots play {level} {panel.standing}."
