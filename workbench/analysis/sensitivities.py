"""`wb.sensitivity`: which parameters and rulings matter."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from workbench.analysis.contrast import Contrast, contrasts
from workbench.analysis.naming import shift, value_text
from workbench.analysis.nudges import nudges
from workbench.analysis.result import Result
from workbench.analysis.settings import declaration, labelled_values, variant
from workbench.analysis.teaching import chosen
from workbench.analysis.trials import Trials
from workbench.errors import WorkbenchError, brief
from workbench.estimates.custom import Metrics
from workbench.estimates.display import Chart
from workbench.estimates.measures import ESTIMATES, Estimate, to_frame
from workbench.estimates.wording import game_count
from workbench.messages import _, keyed, ngettext, series
from workbench.play.game import Game, checked_game
from workbench.runs.plan import DECISION_CAP
from workbench.runs.simulation import Bots
from workbench.tracebacks import short_traceback

_MOST_SENTENCES = 8
_UNRANKED = ("points", "point_share")  # a point value trivially moves its own part; the score shows if that matters
_TRIED = {"parameter": pl.String, "value": pl.String, "ruling": pl.Boolean}


@dataclass(frozen=True)
class Effect:
    """What one new value of a parameter does to one metric."""

    parameter: str
    value: str
    ruling: bool
    contrast: Contrast
    ranked: bool
    flagged: bool = False

    @property
    def name(self) -> str:
        return keyed(_("{parameter} (ruling)", parameter=self.parameter)) if self.ruling else self.parameter

    @property
    def rank(self) -> tuple[bool, bool, float]:
        return self.ranked and self.flagged, self.ranked, self.contrast.size


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Sensitivity(Result):
    """`frame` holds estimates of each change, with `parameter`, `value`, `ruling`, `flagged` and `size`."""

    ranking: pl.DataFrame
    """Each parameter's largest effect, the largest first."""
    _top: list[Effect]

    def charts(self) -> list[Chart]:
        from workbench.estimates.marks import interval_chart

        note = _(
            "Its largest clear effect on any metric, with a 95% interval. 1 is as much as that metric varies "
            "from game to game."
        )
        sizes = [_size(effect) for effect in self._top if effect.flagged]
        title = _("How much each parameter matters")
        return [interval_chart({"": sizes}, title, note, if_empty=_("None has a clear effect"))]


@short_traceback
def sensitivity(
    game: Game,
    *,
    vary: Iterable[str] | Mapping[str, Iterable[object]] | None = None,
    games: int = 500,
    bots: Bots | None = None,
    seed: int | None = None,
    metrics: Metrics | None = None,
    rotate: bool = False,
    max_decisions: int = DECISION_CAP,
    workers: int | None = None,
    executor: object = None,
    progress: bool = True,
) -> Sensitivity:
    """Change each parameter a little, one at a time, and rank them by how far the metrics move."""
    game = checked_game(game)
    wanted = values_to_try(game, vary)
    trials = Trials(games, chosen(bots, [game]), seed, metrics, rotate, max_decisions, workers, executor, progress)
    plan = [
        (name, label, changed)
        for name, values in wanted.items()
        for label, value in values.items()
        if not isinstance(changed := variant(game, {name: value}), str)
    ]
    trials.teach([game, *(changed for _, _, changed in plan)])
    effects = []
    with trials.showing(_("Trying each parameter"), len(plan) + 1):
        baseline = trials.play(game).frames
        for name, label, changed in plan:
            frames = trials.play(changed).frames
            unranked = _UNRANKED if frames.seats == baseline.seats else (*_UNRANKED, "win")
            effects += [
                Effect(
                    game.words.key(name),
                    label,
                    game.parameters[name].ruling,
                    each,
                    ranked=each.change.metric not in unranked,
                )
                for each in contrasts(baseline, frames, trials.metrics)
            ]
    effects = [replace(each, flagged=each.contrast.change.surely_outside(0, 0, among=len(effects))) for each in effects]
    effects.sort(key=lambda effect: effect.rank, reverse=True)
    top: dict[str, Effect] = {}
    for effect in effects:
        top.setdefault(effect.parameter, effect)

    answers = _answers(game, list(top.values()), effects)
    if baseline.unfinished:
        answers.insert(
            0,
            _(
                "{unfinished:,} of the games as they stand never finished, and are left out.",
                unfinished=baseline.unfinished,
            ),
        )
    if untried := [name for name in wanted if name not in top]:
        answers.append(
            _(
                "Not tried, for want of a nearby value that can be played: {untried}. Give some in vary=.",
                untried=series(untried),
            )
        )
    return Sensitivity(
        title=_("{game}: which parameters matter", game=game.name),
        method=ngettext(
            "{count:,} change, one at a time, {games} each on the same seeds, played by {players}. Ranges are "
            "95% intervals.",
            "{count:,} changes, one at a time, {games} each on the same seeds, played by {players}. Ranges "
            "are 95% intervals.",
            len(plan),
            games=game_count(games),
            players=trials.players,
        ),
        answers=[*answers, *trials.caveats],
        frame=_frame(effects),
        games=[game],
        seed=trials.seed,
        recipe=trials.recipe("sensitivity", vary=wanted if isinstance(vary, Mapping) else list(wanted)),
        ranking=_frame(list(top.values())),
        _bots=trials.bots,
        _top=list(top.values()),
    )


def values_to_try(game: Game, vary: object) -> dict[str, dict[str, object]]:
    if isinstance(vary, Mapping):
        wanted = {name: labelled_values(game, name, values) for name, values in vary.items()}
    else:
        names = game.parameters if vary is None else [vary] if isinstance(vary, str) else vary
        if not isinstance(names, Iterable):
            raise WorkbenchError(f"vary takes parameter names, or a mapping from names to values, not {brief(vary)}.")
        wanted = {name: nudges(declaration(game, name), game.params[name]) for name in names}
    if not wanted:
        raise WorkbenchError(
            _("There is no parameter of {title} to vary. Declare some in its Params class.", title=game.title)
        )
    return wanted


def _frame(effects: Sequence[Effect]) -> pl.DataFrame:
    rows = [(each.parameter, each.value, each.ruling, each.flagged, each.contrast.size) for each in effects]
    extra = pl.DataFrame(rows, schema={**_TRIED, "flagged": pl.Boolean, "size": pl.Float64}, orient="row")
    return (
        to_frame(each.contrast.change for each in effects).hstack(extra).select(*_TRIED, *ESTIMATES, "flagged", "size")
    )


def _size(effect: Effect) -> Estimate:
    sample = effect.contrast.change.sample
    assert sample is not None
    return Estimate("size", effect.name, False, sample.scaled((1 if sample.mean > 0 else -1) / effect.contrast.scale))


def _answers(game: Game, top: Sequence[Effect], effects: Sequence[Effect]) -> list[str]:
    clear = [effect for effect in top if effect.flagged and effect.ranked]
    answers = []
    for effect in clear[:_MOST_SENTENCES]:
        now, found = game.params[effect.parameter], effect.contrast
        name, new, result = effect.name, effect.value, shift(found.before, found.after, found.change)
        if isinstance(now, pl.DataFrame):
            answers.append(_("{name} with {change}: {result}.", name=name, change=new, result=result))
        else:
            answers.append(
                _("{name} from {old} to {new}: {result}.", name=name, old=value_text(now), new=new, result=result)
            )
    active = {effect.parameter for effect in effects if not effect.contrast.is_nil}
    if names := series((each.name for each in clear[_MOST_SENTENCES:]), 30):
        answers.append(_("Smaller effects, but clear ones: {names}.", names=names))
    if names := series((each.name for each in top if each not in clear and each.parameter in active), 30):
        answers.append(_("No effect on the game as a whole that these games can show: {names}.", names=names))
    if names := series((each.name for each in top if each.parameter not in active), 30):
        answers.append(
            _("Changed nothing in any game: {names}. These bots never meet that rule, or it is dead.", names=names)
        )
    return answers
