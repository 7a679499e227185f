"""`wb.compare`: what changes between two versions of a game."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from workbench.analysis.contrast import Contrast, contrasts
from workbench.analysis.naming import INTERVALS, phrase, sentence, setting_text, shift, title_of
from workbench.analysis.real_games import RealGames, against_bots
from workbench.analysis.result import Result
from workbench.analysis.teaching import caveats, caveats_of_runs, chosen
from workbench.analysis.trials import Trials
from workbench.errors import WorkbenchError, brief
from workbench.estimates.custom import Metrics, check_metrics
from workbench.estimates.display import Chart
from workbench.estimates.frames import Frames
from workbench.estimates.measures import to_frame
from workbench.estimates.summary import flag_changes
from workbench.estimates.wording import figure, game_count
from workbench.messages import _, joined, keyed, series, shown, worded
from workbench.play.game import Game, checked_game
from workbench.players.stored_bots import files_named_in
from workbench.runs.plan import DECISION_CAP
from workbench.runs.run import Run
from workbench.runs.simulation import Bots, simulate
from workbench.tracebacks import short_traceback

_MOST_SENTENCES = 8


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Comparison(Result):
    """`frame` holds estimates of b minus a, with `flagged`."""

    runs: dict[str, Run]
    """Both runs by label, a first."""
    _frames: dict[str, Frames]
    _contrasts: list[Contrast]
    _metrics: Metrics

    def charts(self) -> list[Chart]:
        from workbench.estimates.charts import run_charts
        from workbench.estimates.marks import interval_chart

        first, second = self.runs
        changes = [
            interval_chart(
                {"": [each.change for each in self._contrasts if each.change.metric == metric]},
                _("Change: {what}", what=metric if metric in self._metrics else _lower_title(metric)),
                _("{second} minus {first}, with 95% intervals.", second=second, first=first),
                guides=[0],
                signed=True,
            )
            for metric in ("win", "points" if "points" in self.frame["metric"] else "score")
        ]
        return [*changes, *run_charts(self._frames, self._metrics).values()]


@short_traceback
def compare(
    a: Game | Run,
    b: Game | Run,
    *,
    games: int = 2000,
    bots: Bots | None = None,
    seed: int | None = None,
    metrics: Metrics | None = None,
    labels: tuple[str, str] | None = None,
    rotate: bool = False,
    max_decisions: int = DECISION_CAP,
    workers: int | None = None,
    executor: object = None,
    progress: bool = True,
) -> Comparison | RealGames:
    """Play two games on the same seeds and say what changes. Two finished runs are compared as they are.

    With no `bots`, "greedy" plays; or "learned", with equal teaching on both sides, if either has no `evaluate`.
    Games from a score sheet are compared with a run, or with a game, which bots then play.
    """
    metrics = check_metrics(metrics)
    if labels is not None and not _are_labels(labels):
        raise WorkbenchError(
            _('labels must be two different texts, such as ("old", "new"), not {labels}.', labels=brief(labels))
        )
    if any(isinstance(it, Run) and it.frames.is_typed for it in (a, b)):
        options = {"workers": workers, "rotate": rotate, "max_decisions": max_decisions, "progress": progress}
        play: Any = functools.partial(simulate, games=games, bots=bots, seed=seed, executor=executor, events=False)
        a, b = (it if isinstance(it, Run) else play(checked_game(it), **options) for it in (a, b))
        return against_bots(a, b, metrics, labels)
    if isinstance(a, Run) != isinstance(b, Run):
        raise WorkbenchError(_("Compare two games or two runs, not one of each. A run's game is run.game."))
    if isinstance(a, Run) and isinstance(b, Run):
        runs, given, recipe, seed = (a, b), [game for game in (a.game, b.game) if game], None, None
        frames = [a.frames.shared_with(b.frames), b.frames.shared_with(a.frames)]
        players = [keyed(series(each.bots)) for each in frames]
        who = joined(dict.fromkeys(players), _(", and by "))
        method = _("The first {games} of each run, played by {who}.", games=game_count(frames[0].count), who=who)
        if len(given) == 2 and _differ(*given):
            models = (set(files_named_in((run.recipe or {}).get("bots"))) for run in runs)
            method = joined([method, *caveats_of_runs(*models)])
        labels, warnings = labels or _labels(given, players), []
    else:
        given = [checked_game(a), checked_game(b)]
        trials = Trials(games, chosen(bots, given), seed, metrics, rotate, max_decisions, workers, executor, progress)
        trials.teach(given)
        bots, labels = trials.bots, labels or _labels(given)
        warnings = caveats(trials.bots) if _differ(*given) else []
        runs = trials.play(given[0]), trials.play(given[1])
        frames, seed = [run.frames for run in runs], trials.seed
        method = _(
            "{games} each on the same seeds, played by {players}.", games=game_count(games), players=trials.players
        )
        recipe = trials.recipe("compare", labels=tuple(map(str, labels)))
    warnings += [run.repetition for run in runs if run.repetition][:1]
    found = contrasts(frames[0], frames[1], metrics)
    flags = flag_changes([each.change for each in found])
    sides = dict(zip(labels, frames, strict=True))
    return Comparison(
        title=_("{game}: from {old} to {new}", game=runs[0].frames.words(runs[0].title), old=labels[0], new=labels[1]),
        method=joined([method, INTERVALS]),
        answers=[*_answers(found, flags, sides), *warnings],
        frame=to_frame(each.change for each in found).with_columns(flagged=pl.Series(flags, dtype=pl.Boolean)),
        games=given,
        seed=seed,
        recipe=recipe,
        runs=dict(zip(labels, runs, strict=True)),
        _bots=bots,
        _frames=sides,
        _contrasts=found,
        _metrics=metrics,
    )


@worded
def _lower_title(metric: str) -> str:
    return shown(title_of(metric)).lower()


def _are_labels(labels: object) -> bool:
    return (
        isinstance(labels, tuple | list)
        and [isinstance(it, str) for it in labels] == [True, True]
        and labels[0] != labels[1]
    )


def _changed(a: Game, b: Game) -> list[str]:
    if a.parameters.keys() != b.parameters.keys():
        return []
    return [name for name, declared in a.parameters.items() if not declared.same(a.params[name], b.params[name])]


def _differ(a: Game, b: Game) -> bool:
    return a.variant.blueprint.fingerprint != b.variant.blueprint.fingerprint or bool(_changed(a, b))


def _labels(games: Sequence[Game], players: Sequence[str] = ("", "")) -> tuple[str, str]:
    """The first thing that tells the two apart."""
    if len(games) < 2:  # a run that was opened without its rules
        return (players[0], players[1]) if players[0] != players[1] else ("a", "b")
    a, b = games
    changed = _changed(a, b)
    settings = [setting_text({name: game.params[name] for name in changed}) for game in (a, b)]
    names = series(changed)
    ages = [keyed(_("old {names}", names=names)), keyed(_("new {names}", names=names))]
    choices = [(a.title, b.title), settings, players, ages if changed else []]
    return next(((pair[0], pair[1]) for pair in choices if len(set(pair)) == 2 and len("".join(pair)) < 90), ("a", "b"))


def _answers(found: Sequence[Contrast], flags: Sequence[bool], sides: dict[str, Frames]) -> list[str]:
    answers = [
        _(
            "With {label}, {unfinished:,} of {games} never finished. The other figures leave those out.",
            label=label,
            unfinished=side.unfinished,
            games=game_count(side.count),
        )
        for label, side in sides.items()
        if side.unfinished
    ]
    if any(side.unfinished == side.count for side in sides.values()):
        return [*answers, _("With no finished games on one side, there is nothing else to compare.")]
    before, after = (len(side.seats) for side in sides.values())
    if before != after:
        even = [figure(1 / seats, share=True) for seats in (before, after)]
        answers.append(
            _(
                "An even share of the wins is {even} with {before} playing and {other_even} with {after}, so win "
                "shares are not compared here. The chart shows each against its own.",
                even=even[0],
                before=before,
                other_even=even[1],
                after=after,
            )
        )
        comparable = [(each, flag) for each, flag in zip(found, flags, strict=True) if each.change.metric != "win"]
        found, flags = zip(*comparable, strict=True)
    elif all(each.is_nil for each in found):
        return [*answers, _("Nothing changed: every pair of games had the same length, scores and winners.")]
    clear = [each for each, flagged in zip(found, flags, strict=True) if flagged]
    told = _worth_telling(clear)
    answers += [sentence(shift(each.before, each.after, each.change)) for each in told]
    if rest := [phrase(*each.change.key) for each in clear if each not in told]:
        answers.append(_("Also changed: {rest}. All are in the frame.", rest=series(rest, 4)))
    if not clear:
        answers.append(_("No change stands out from chance. More games would show smaller ones."))
    wins = [each for each in found if each.change.metric == "win"]
    if wins and not any(each in clear for each in wins):
        reach = figure(max(abs(bound or 0) for each in wins for bound in each.change.bounds), share=True)
        answers.append(
            _(
                "No win share clearly changes; a shift of up to {reach} percentage points could be hiding.",
                reach=reach[:-1],
            )
        )
    return answers


def _worth_telling(clear: Sequence[Contrast]) -> list[Contrast]:
    """The largest changes, without those that only repeat another."""
    room = {"score": 1, "point_share": 0, "decisions": int(all(each.change.metric != "turns" for each in clear))}
    told: list[Contrast] = []
    for each in sorted(clear, key=lambda each: (each.change.metric not in ("win", "unfinished"), -each.size)):
        metric = each.change.metric
        if sum(other.change.metric == metric for other in told) < room.get(metric, 3):
            told.append(each)
    return told[:_MOST_SENTENCES]
