"""Each finding is measured up a ladder of skill and across lessons, and is then flagged or not."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from workbench.analysis.diagnosis.evidence import Evidence
from workbench.analysis.diagnosis.findings import Finding, Never
from workbench.analysis.diagnosis.switches import switched_off
from workbench.estimates.measures import Estimate, Key, pooled
from workbench.estimates.wording import figure
from workbench.messages import _, joined, keyed, worded

BEGINNERS, GOOD, EXPERTS = map(keyed, (_("beginners"), _("good players"), _("experts")))
_THESE_BOTS = keyed(_("these bots"))


@dataclass(frozen=True)
class Check:
    find: Callable[[Evidence], Iterable[Finding]]
    is_dear: bool = False
    """Whether it plays games of its own. Other bots then repeat only what looks wrong."""

    def of(self, evidence: Evidence, suspects: Collection[Key] = ()) -> dict[Key, Finding]:
        if self.is_dear and evidence.first and not suspects:
            return {}
        evidence.suspects[:] = suspects
        found = (each for each in self.find(evidence) if each.estimate.value is not None)
        return {each.key: replace(each, bots=each.bots or str(evidence.bot)) for each in found}


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    ladder: dict[str, Estimate]
    """By rung, from the bottom."""
    flagged: bool = False
    holds: bool | None = None
    second_look: str = ""

    @property
    def severity(self) -> float:
        worry = self.finding.worry
        if not self.flagged or worry is None:
            return 0.0
        size = min(abs(worry.excess(self.finding.estimate)), 1)
        return worry.weight * (1 + size) * (0.6 if self.holds is False else 1)

    @property
    def trend(self) -> str:
        steps = [
            _("among {rung} {value}", rung=rung, value=figure(each.value, each.share))
            for rung, each in self.ladder.items()
        ]
        return joined(steps, ", ") if len({figure(each.value, each.share) for each in self.ladder.values()}) > 1 else ""

    @property
    @worded
    def headline(self) -> str:
        """One sentence, with the next thing to try."""
        claim = self.finding.claim.removesuffix(".")
        claim = _("{claim} ({trend})", claim=claim, trend=self.trend) if self.trend else claim
        return (
            _("{claim}: {advice}.", claim=claim, advice=self.finding.worry.advice)
            if self.flagged and self.finding.worry
            else f"{claim}."
        )

    @property
    def text(self) -> str:
        return joined([self.headline, self.finding.more, self.second_look])


def looks_wrong(found: Collection[Finding], among: int = 1) -> list[Finding]:
    return [each for each in found if each.worry and each.worry.applies(each.estimate, among)]


def questions(found: Iterable[Finding]) -> int:
    return sum(each.worry is not None and each.worry.is_a_test for each in found)


def judge(check: Check, found: dict[Key, Finding], evidence: Evidence, among: int) -> list[Verdict]:
    """`among` is how many findings chance could have flagged."""
    suspects = [each.key for each in looks_wrong(found.values(), among)]
    peers = [check.of(peer, suspects) for peer in evidence.peers]
    beginners = check.of(evidence.beginners, suspects)
    seconds = check.of(evidence.second_level, suspects) if evidence.second_level else {}
    verdicts = [
        _verdict(each, [it[key] for it in peers if key in it], beginners.get(key), seconds.get(key), evidence, among)
        for key, each in found.items()
    ]
    if not (evidence.doubt and evidence.bot.model and any(map(_may_be_a_habit, verdicts))):
        return verdicts
    others = [*peers, *(check.of(each, suspects) for each in evidence.outclassed)]
    return [_unless_a_habit(each, others) if _may_be_a_habit(each) else each for each in verdicts]


def _may_be_a_habit(verdict: Verdict) -> bool:
    return verdict.flagged and verdict.finding.worry is not None and verdict.finding.worry.may_be_a_habit


def _unless_a_habit(verdict: Verdict, lessons: Sequence[dict[Key, Finding]]) -> Verdict:
    """What a bad bot shows counts only if every other lesson leans the same way, however short it was."""
    finding, worry = verdict.finding, verdict.finding.worry
    assert worry
    leaning, found = replace(worry, slack=0), (each[finding.key] for each in lessons if finding.key in each)
    if all(leaning.holds(finding.estimate, each.estimate) for each in found):
        return verdict
    said = _("Bots that play badly cannot tell whether that is the game's fault.")
    return replace(verdict, flagged=False, holds=None, second_look=said)


def _verdict(
    main: Finding,
    peers: Sequence[Finding],
    beginner: Finding | None,
    second: Finding | None,
    evidence: Evidence,
    among: int,
) -> Verdict:
    panel, lessons = evidence.panel, [each.estimate for each in (main, *peers)]
    finding, worry = replace(main, estimate=pooled(lessons)), main.worry
    expert = second if panel.expert else None
    slips_say_nothing = bool(worry and worry.is_about_disuse)
    rungs = {BEGINNERS: None if slips_say_nothing else beginner, GOOD: finding, EXPERTS: expert}
    ladder = {rung: each.estimate for rung, each in rungs.items() if each}
    verdict = Verdict(
        finding, {_THESE_BOTS if rung == GOOD and evidence.doubt else rung: it for rung, it in ladder.items()}
    )
    if worry is None:
        return verdict
    if not worry.applies(finding.estimate, among):
        # Where a stronger bot's games are few, a thing can go unused by chance.
        if expert and not slips_say_nothing and not worry.needs_good_play and looks_wrong([expert], 2 * among):
            finding = replace(expert, example=main.example)
            return replace(
                verdict, finding=finding, flagged=True, second_look=_("It shows only with the stronger bot.")
            )
        return verdict
    if worry.needs_good_play and evidence.doubt:
        return replace(verdict, second_look=_("Bots that play badly cannot tell whether that is the game's fault."))
    if isinstance(worry, Never) and (switch := switched_off(evidence, finding.key)):
        return replace(verdict, second_look=_("It is switched off, and comes into play with {switch}.", switch=switch))
    if second and evidence.second_level and not (slips_say_nothing and evidence.second_level.bot.mistakes):
        holds = worry.holds(finding.estimate, second.estimate)
        if holds is False:
            said = _("It does not hold with {bots}: {claim}", bots=second.bots, claim=second.claim)
            return replace(verdict, flagged=panel.second is not None, holds=False, second_look=said)
        if expert and holds is None:
            return replace(
                verdict,
                flagged=True,
                second_look=_("The stronger {bots} played too few games to say.", bots=expert.bots),
            )
    elif expert:
        expert = None
    if not expert and not _is_the_top_of_a_ladder(evidence, finding, beginner):
        return replace(verdict, flagged=True, second_look=_("No stronger bot was found to try it with."))
    if panel.main.model and not (peers and all(worry.holds(finding.estimate, each) for each in lessons)):
        return replace(verdict, flagged=True, second_look=_("It is not sure to hold with bots that were taught apart."))
    stronger = _("the stronger {bots}", bots=expert.bots) if expert else _("the strongest bot that was found")
    said = _("It holds with {stronger}.", stronger=stronger)
    if peers:
        said = _(
            "It holds with {stronger}, and with {count} that were taught apart.", stronger=stronger, count=len(lessons)
        )
    return replace(verdict, flagged=True, holds=True, second_look=said)


def _is_the_top_of_a_ladder(evidence: Evidence, finding: Finding, beginner: Finding | None) -> bool:
    """With no expert, the main bot is itself the stronger one, if it beats beginners and they show the fault too."""
    if evidence.doubt or evidence.panel.expert or not evidence.panel.over_beginners.gains():
        return False
    worry = finding.worry
    assert worry
    return worry.is_about_disuse or bool(beginner and worry.holds(finding.estimate, beginner.estimate))
