"""`wb.diagnose`: what is wrong with a game, worst first."""

from __future__ import annotations

import html
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import polars as pl

from workbench.analysis import checks_of_play as play
from workbench.analysis import checks_of_rules as rules
from workbench.analysis import checks_of_skill as skill
from workbench.analysis.evidence import Evidence, OneBot, gather, taught_pair
from workbench.analysis.findings import Finding, Verdict
from workbench.analysis.naming import joined
from workbench.analysis.recipes import make_recipe
from workbench.analysis.result import Result, bullets
from workbench.analysis.teaching import caveats_of_one_game
from workbench.analysis.trials import Trials
from workbench.errors import WorkbenchError
from workbench.estimates.display import Chart
from workbench.estimates.measures import Key, to_frame
from workbench.estimates.wording import counted
from workbench.play.game import Game, checked_game
from workbench.play.match import Match
from workbench.runs.plan import DECISION_CAP
from workbench.runs.run import Run
from workbench.seeds import whole_number
from workbench.tracebacks import short_traceback

Check = Callable[[Evidence], Iterable[Finding]]

_CHECKS: tuple[Check, ...] = (
    play.fairness,
    play.length,
    play.tension,
    skill.skill,
    skill.depth,
    skill.luck,
    skill.difficulty,
    skill.obvious_move,
    play.scoring,
    rules.barred,
    rules.actions,
    rules.events,
    rules.cards,
    rules.options,
)
_BY_SUBJECT: dict[Check, Callable[[Evidence, Collection[str]], Iterable[Finding]]] = {
    check: check for check in (rules.barred, rules.cards, rules.options)
}
"""Checks that pick their own subjects, and so must be told which to look at again."""

_MOST_FLAGGED_SHOWN = 10
_ALWAYS_TOLD = ("beaten", "turns", "halfway_leader_wins", "skill", "deal_decides", "options")
_CHARTS = {
    "skill": ("Skill", "Win share of one better player"),
    "barred": ("Doing without an action", "Win share of one player who avoids it"),
    "earned": ("Ways to score", "Share of players who end with points from it"),
    "action_used": ("Actions", "Share of games in which it is taken"),
}


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Diagnosis(Result):
    run: Run
    """The games of equal bots that most findings rest on, and that `replay` points into."""
    _verdicts: list[Verdict]
    _together: bool

    @property
    def findings(self) -> pl.DataFrame:
        """Estimates, worst first, with `flagged`, `text`, `bots`, `games`, `topic`, `holds` and `replay`."""
        return self.frame

    def replay(self, row: int = 0) -> Match:
        """The game that shows a row of `findings`; by default, the worst."""
        finding = self._verdicts[whole_number("row", row, 0, len(self._verdicts) - 1)].finding
        if finding.example is None:
            rows = [str(i) for i, verdict in enumerate(self._verdicts) if verdict.finding.example is not None]
            raise WorkbenchError(f"No single game shows row {row}. Rows that have one: {joined(rows)}.")
        return self.run.replay(finding.example)

    def charts(self) -> list[Chart]:
        from workbench.estimates.charts import run_charts
        from workbench.estimates.marks import interval_chart

        charts = list(run_charts(self.run.frames).values())
        seats = self.games[0].seats
        for metric, (title, note) in _CHARTS.items():
            if found := [each.finding.estimate for each in self._verdicts if each.finding.estimate.metric == metric]:
                found.sort(key=lambda each: -(each.value or 0))
                even = [1 / seats] if metric in ("skill", "barred") and not self._together else []
                charts.append(interval_chart({"": found}, title, f"{note}.{' Dashed: even.' * len(even)}", guides=even))
        return charts

    def _answers_html(self) -> str:
        """The problems in the open, and the rest folded away by topic."""
        shown = _to_tell(self._verdicts)
        folds: dict[str, list[str]] = {}
        for row, each in enumerate(self._verdicts):
            if each not in shown:
                fold = "More to look at" if each.flagged else each.finding.topic.capitalize()
                folds.setdefault(fold, []).append(_cited(row, each))
        problems = bullets([_cited(self._verdicts.index(each), each) for each in shown])
        return f"<p>{html.escape(self.answers[0])}</p>{problems}" + "".join(
            f'<details><summary style="cursor:pointer">{topic} ({len(lines)})</summary>{bullets(lines)}</details>'
            for topic, lines in folds.items()
        )


@short_traceback
def diagnose(
    game: Game,
    *,
    games: int | None = None,
    bots: OneBot | None = None,
    second: OneBot | None = None,
    seed: int | None = None,
    max_decisions: int = DECISION_CAP,
    workers: int | None = None,
    executor: object = None,
    progress: bool = True,
) -> Diagnosis:
    """Look for unfair seats, endless games, runaway leaders, luck, and dead or dominant rules.

    `bots` plays every seat. Whatever is flagged is tried again with the bot `second`. Left out, both and the
    number of games are chosen to suit the game, so that it takes under a minute. Rules with no `evaluate` are played
    by "learned", which first needs its lesson.
    """
    game = checked_game(game)
    trials = Trials(
        1 if games is None else games, "random", seed, None, False, max_decisions, workers, executor, progress
    )
    bots, second = taught_pair(game, trials, bots, second)
    with trials.showing("Diagnosing", len(_CHECKS) + 1):
        evidence = gather(game, trials, games, bots, second)
        found: list[tuple[Check, Finding]] = []
        for check in _CHECKS:
            found += [(check, finding) for finding in _run(check, evidence)]
            trials.advance()
        verdicts = _judge(found, evidence)
        trials.advance()
    verdicts.sort(key=lambda verdict: -verdict.severity)
    return Diagnosis(
        title=f"{game.title}: diagnosis",
        method=f"Mostly {counted(evidence.frames.count, 'game')} played by {evidence.bot} bots (seed {trials.seed}). "
        "Ranges are 95% intervals. Bots show how the rules behave, not whether the game is fun."
        + "".join(f" {caveat}" for caveat in caveats_of_one_game(evidence.bot)),
        answers=_answers(verdicts, evidence),
        frame=_frame(verdicts),
        games=[game],
        seed=trials.seed,
        recipe=make_recipe(
            "diagnose", games=games, bots=bots, second=second, seed=trials.seed, max_decisions=max_decisions
        ),
        run=evidence.run,
        _bots=(bots, second),
        _verdicts=verdicts,
        _together=evidence.together,
    )


def _run(check: Check, evidence: Evidence, subjects: Collection[str] = ()) -> list[Finding]:
    findings = _BY_SUBJECT[check](evidence, subjects) if check in _BY_SUBJECT else check(evidence)
    return [replace(each, bots=each.bots or str(evidence.bot)) for each in findings if each.estimate.value is not None]


def _judge(found: Sequence[tuple[Check, Finding]], evidence: Evidence) -> list[Verdict]:
    """Flag findings, allowing for how many could have been, and look again at those with another bot."""
    among = sum(finding.worry is not None and finding.worry.is_a_test for _, finding in found)
    flagged = [(check, each) for check, each in found if each.worry and each.worry.applies(each.estimate, among)]
    again: dict[Key, Finding] = {}
    for check in dict.fromkeys(check for check, _ in flagged):
        subjects = [finding.estimate.subject for its_check, finding in flagged if its_check is check]
        again |= {finding.key: finding for finding in _run(check, evidence.second_level, subjects)}
    keys = {finding.key for _, finding in flagged}
    return [Verdict(each, True, again.get(each.key)) if each.key in keys else Verdict(each, False) for _, each in found]


def _headline(verdicts: Sequence[Verdict], evidence: Evidence) -> str:
    problems = sum(verdict.flagged for verdict in verdicts)
    verdict = f"{counted(problems, 'thing')} to look at, worst first" if problems else "Nothing stands out as a problem"
    few = " So few games can show only glaring faults." if evidence.frames.count < 200 else ""
    return f"{verdict}, among {len(verdicts)} findings.{few}"


def _to_tell(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The worst problems, at most two of a kind: one seat's edge leaves all the others behind."""
    told: list[Verdict] = []
    for verdict in verdicts:
        if verdict.flagged and sum(each.finding.key[0] == verdict.finding.key[0] for each in told) < 2:
            told.append(verdict)
    return told[:_MOST_FLAGGED_SHOWN]


def _answers(verdicts: Sequence[Verdict], evidence: Evidence) -> list[str]:
    told = _to_tell(verdicts)
    answers = [_headline(verdicts, evidence), *(verdict.text for verdict in told)]
    if rest := [verdict.finding.text for verdict in verdicts if verdict.flagged and verdict not in told]:
        answers.append(f"Also flagged: {' '.join(rest[:3])}{' The findings have more.' * (len(rest) > 3)}")
    return answers + [each.text for each in verdicts if not each.flagged and each.finding.key[0] in _ALWAYS_TOLD]


def _cited(row: int, verdict: Verdict) -> str:
    finding = verdict.finding
    example = "" if finding.example is None else f"; see .replay({row})"
    return f"{verdict.text} [{finding.bots}, {counted(finding.estimate.games, 'game')}{example}]"


def _frame(verdicts: Sequence[Verdict]) -> pl.DataFrame:
    schema = {
        "flagged": pl.Boolean,
        "text": pl.String,
        "bots": pl.String,
        "games": pl.Int64,
        "topic": pl.String,
        "holds": pl.Boolean,
        "replay": pl.Int64,
    }
    rows = [
        (each.flagged, each.text, found.bots, found.estimate.games, found.topic, each.holds, found.example)
        for each in verdicts
        for found in [each.finding]
    ]
    return to_frame(each.finding.estimate for each in verdicts).hstack(pl.DataFrame(rows, schema=schema, orient="row"))
