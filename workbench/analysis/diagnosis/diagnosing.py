"""`wb.diagnose`: what is wrong with a game, worst first."""

from __future__ import annotations

import html
from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from workbench.analysis.diagnosis import checks_of_play as play
from workbench.analysis.diagnosis import checks_of_rules as rules
from workbench.analysis.diagnosis import checks_of_skill as skill
from workbench.analysis.diagnosis.checks_of_cards import worths
from workbench.analysis.diagnosis.checks_of_fairness import fairness
from workbench.analysis.diagnosis.evidence import gather
from workbench.analysis.diagnosis.findings import Finding
from workbench.analysis.diagnosis.first_screen import first_screen, to_tell
from workbench.analysis.diagnosis.panel import Panel, play_off
from workbench.analysis.diagnosis.verdicts import BEGINNERS, EXPERTS, Check, Verdict, judge, looks_wrong, questions
from workbench.analysis.duels import Arena
from workbench.analysis.effort import Effort
from workbench.analysis.recipes import make_recipe
from workbench.analysis.result import Result, bullets
from workbench.analysis.teaching import OneBot
from workbench.analysis.trials import Trials
from workbench.errors import WorkbenchError
from workbench.estimates.display import Chart
from workbench.estimates.measures import Key, to_frame
from workbench.estimates.wording import game_count
from workbench.messages import _, as_written, capitalised, joined, series
from workbench.play.game import Game, checked_game
from workbench.play.match import Match
from workbench.progress import interim
from workbench.runs.plan import DECISION_CAP
from workbench.runs.run import Run
from workbench.seeds import whole_number
from workbench.tracebacks import short_traceback

_CHECKS = (
    *map(Check, (fairness, play.length, play.tension, play.scoring, skill.difficulty)),
    *map(Check, (rules.actions, rules.events, rules.cards, rules.options)),
    *(Check(find, is_dear=True) for find in (worths, rules.barred, skill.obvious_move, skill.skill)),
)
_GAMES_AT_FULL_EFFORT = 1000
_CHARTS = {
    "skill": (_("Skill"), _("What one other player makes of these bots.")),
    "barred": (_("Doing without an action"), _("What one player who avoids it gets.")),
    "earned": (_("Ways to score"), _("Share of players who end with points from it.")),
    "action_used": (_("Actions"), _("Share of games in which it is taken.")),
}


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Diagnosis(Result):
    run: Run
    """The games of equal bots that most findings rest on, and that `replay` points into."""
    _verdicts: list[Verdict]
    _even: list[float]

    @property
    def findings(self) -> pl.DataFrame:
        """Estimates, worst first, with `flagged`, `text`, `holds`, `replay`, the figure at other levels, and more."""
        return self.frame

    def replay(self, row: int = 0) -> Match:
        """The game that shows a row of `findings`; by default, the worst."""
        finding = self._verdicts[whole_number("row", row, 0, len(self._verdicts) - 1)].finding
        if finding.example is None:
            rows = [str(i) for i, verdict in enumerate(self._verdicts) if verdict.finding.example is not None]
            raise WorkbenchError(
                _("No single game shows row {row}. Rows that have one: {rows}.", row=row, rows=series(rows))
            )
        return self.run.replay(finding.example)

    def frame_texts(self) -> list[str]:
        found = ((it.text, it.finding.topic, it.finding.estimate.subject, it.finding.bots) for it in self._verdicts)
        return [BEGINNERS, EXPERTS, *(text for texts in found for text in texts)]

    def charts(self) -> list[Chart]:
        from workbench.estimates.charts import run_charts
        from workbench.estimates.marks import interval_chart

        charts = [
            interval_chart(
                {"": [replace(it, subject=rung) for rung, it in each.ladder.items()]}, _("By skill"), each.finding.claim
            )
            for each in to_tell(self._verdicts)
            if each.trend
        ]
        charts += run_charts(self.run.frames).values()
        for metric, (title, note) in _CHARTS.items():
            if found := [each.finding.estimate for each in self._verdicts if each.finding.estimate.metric == metric]:
                found.sort(key=lambda each: -(each.value or 0))
                even = self._even if metric in ("skill", "barred") else []
                dashes = _("Dashed: even.") if even else ""
                charts.append(interval_chart({"": found}, title, joined([note, dashes]), guides=even))
        return charts

    def _answers_html(self) -> str:
        """The first screen in the open, and every finding folded away by topic."""
        folds: dict[str, list[str]] = {}
        for row, each in enumerate(self._verdicts):
            fold = _("Everything that is flagged") if each.flagged else capitalised(each.finding.topic)
            folds.setdefault(fold, []).append(_cited(row, each))
        return bullets(self.answers) + "".join(
            f'<details><summary style="cursor:pointer">{html.escape(topic)} ({len(lines)})</summary>'
            f"{bullets(lines)}</details>"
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
    """Look for unfair seats, cards out of line, endless games, runaway leaders, luck, and dead or dominant rules.

    `bots` plays every seat, and whatever is flagged is tried again with the bot `second`. Left out, the strongest
    that can be found are used, and the whole takes under four minutes with their lessons.
    """
    game = checked_game(game)
    trials = Trials(
        1 if games is None else games,
        "random",
        seed,
        None,
        False,
        max_decisions,
        workers,
        executor,
        progress,
    )
    scale = 1 if games is None else max(games / _GAMES_AT_FULL_EFFORT, 0.1)
    arena = Arena(Effort(game, trials, scale), games or _GAMES_AT_FULL_EFFORT)
    rival = None if second is None else trials.one_bot(game, second)
    panel = Panel(arena, play_off(arena) if bots is None else trials.one_bot(game, bots), rival, bots is not None)
    with (
        interim(_("So far, and not yet confirmed:"), progress) as tell,
        trials.showing(_("Diagnosing"), 2 * len(_CHECKS)),
    ):
        evidence, found = gather(panel, games), list[dict[Key, Finding]]()
        for check in _CHECKS:
            found.append(check.of(evidence))
            for finding in looks_wrong(found[-1].values(), among=questions(found[-1].values()))[:1]:
                tell(finding.claim)
            trials.advance()
        among, verdicts = sum(questions(each.values()) for each in found), []
        for check, findings in zip(_CHECKS, found, strict=True):
            verdicts += judge(check, findings, evidence, among)
            trials.advance()
        verdicts += [Verdict(each, {}) for each in panel.findings()]
    verdicts = sorted(map(_with_a_game, verdicts), key=lambda verdict: -verdict.severity)
    return Diagnosis(
        title=_("{game}: diagnosis", game=game.name),
        method=joined([_method(panel, game_count(evidence.frames.count), trials.seed), evidence.run.repetition]),
        answers=first_screen(verdicts, evidence),
        frame=_frame(verdicts),
        games=[game],
        seed=trials.seed,
        recipe=make_recipe(
            "diagnose", games=games, bots=panel.main, second=rival, seed=trials.seed, max_decisions=max_decisions
        ),
        run=evidence.run,
        _bots=(panel.main, rival),
        _verdicts=verdicts,
        _even=[] if arena.together or arena.in_points else [panel.over_beginners.even],
    )


def _method(panel: Panel, games: str, seed: int) -> str:
    bot = str(panel.main)
    played = _(
        "Mostly {games} played by {bot} bots (seed {seed}). Ranges are 95% intervals.", games=games, bot=bot, seed=seed
    )
    if panel.peers:
        played = _(
            "Mostly {games} played by {bot} bots (seed {seed}), and more by {count} that were taught apart. "
            "Ranges are 95% intervals, which allow for their different habits.",
            games=games,
            bot=bot,
            seed=seed,
            count=len(panel.peers),
        )
    return joined([played, _("Bots show how the rules behave, not whether the game is fun.")])


def _with_a_game(verdict: Verdict) -> Verdict:
    """A fault that no one game shows best, such as that something never happens, is there in any."""
    is_wanting = verdict.flagged and verdict.finding.example is None
    return replace(verdict, finding=replace(verdict.finding, example=0)) if is_wanting else verdict


def _cited(row: int, verdict: Verdict) -> str:
    finding = verdict.finding
    example = "" if finding.example is None else _("see .replay({row})", row=row)
    source = joined([joined([finding.bots, game_count(finding.estimate.games)], ", "), example], "; ")
    return f"{verdict.text} [{source}]"


def _frame(verdicts: Sequence[Verdict]) -> pl.DataFrame:
    schema = {
        "flagged": pl.Boolean,
        "text": pl.String,
        "bots": pl.String,
        "games": pl.Int64,
        "topic": pl.String,
        "holds": pl.Boolean,
        "replay": pl.Int64,
        BEGINNERS: pl.Float64,
        EXPERTS: pl.Float64,
    }
    rows = [
        map(
            as_written,
            (each.flagged, each.text, found.bots, found.estimate.games, found.topic, each.holds, found.example, *rungs),
        )
        for each in verdicts
        for found in [each.finding]
        for rungs in [[each.ladder[it].value if it in each.ladder else None for it in (BEGINNERS, EXPERTS)]]
    ]
    return to_frame(each.finding.estimate for each in verdicts).hstack(
        pl.DataFrame(list(map(tuple, rows)), schema=schema, orient="row")
    )
