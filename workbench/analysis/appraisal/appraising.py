"""`wb.appraise`: what each card and option is worth, and which are out of line."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from workbench.analysis.appraisal.repricing import Repricing, reprice
from workbench.analysis.appraisal.things import CARDS, Catalogue
from workbench.analysis.appraisal.worth import Appraiser, Standing, Valuation, never_offered
from workbench.analysis.appraisal.worth_wording import sentence_on, standing_of
from workbench.analysis.effort import Effort
from workbench.analysis.recipes import make_recipe
from workbench.analysis.result import Result
from workbench.analysis.teaching import OneBot, caveats_of_one_game
from workbench.analysis.trials import Trials
from workbench.errors import WorkbenchError, brief, suggest
from workbench.estimates.display import Chart
from workbench.estimates.measures import to_frame
from workbench.estimates.wording import figure, game_count
from workbench.messages import _, as_written, joined, ngettext, quoted, series, shown
from workbench.play.game import Game, checked_game
from workbench.play.match import Match
from workbench.runs.plan import DECISION_CAP
from workbench.tracebacks import short_traceback

_SECONDS = 400  # nominal, of one core
_CONFIRMED, _MOST_TOLD = 4, 6
NEVER_OFFERED = "never on offer"
_COLUMNS = {
    "verdict": pl.String,
    "flagged": pl.Boolean,
    "action": pl.String,
    "cost": pl.Float64,
    "offered": pl.Float64,
    "taken": pl.Float64,
    "taken_low": pl.Float64,
    "taken_high": pl.Float64,
    "ever_taken": pl.Float64,
    "turn": pl.Float64,
    "usual": pl.Float64,
    "measured": pl.String,
    "games": pl.Int64,
    "text": pl.String,
}


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Appraisal(Result):
    """`frame` has a row for each card or option, with its worth as the `estimate`. The flagged ones come first."""

    _appraiser: Appraiser
    _valuations: list[Valuation]

    def replay(self, subject: str) -> Match:
        """A game at the moment when a player is about to take that card, or to pass it by if nobody takes it."""
        valuation = self._valuation(subject)
        fork = (valuation.demand.first_takes or valuation.demand.first_offers)[0]
        return self._appraiser.laboratory.replay(fork.game).at(fork.step)

    @short_traceback
    def reprice(self, subject: str, by: str | None = None) -> Repricing:
        """Search for the value that brings a flagged card into line. `by` is a column of its sheet, or a parameter."""
        return reprice(self._appraiser, self._valuations, self._valuation(subject), by)

    def frame_texts(self) -> list[str]:
        return [text for it in self._valuations for text in (sentence_on(it), standing_of(it), it.thing.name)]

    def charts(self) -> list[Chart]:
        from workbench.analysis.appraisal.worth_charts import worth_charts

        catalogue = self._appraiser.catalogue
        return worth_charts(self._valuations, catalogue.cost and catalogue.words.key(catalogue.cost))

    def _valuation(self, subject: str) -> Valuation:
        by_name = {name: each for each in self._valuations for name in (shown(each.thing.name), each.thing.name)}
        if not isinstance(subject, str) or subject not in by_name:
            raise WorkbenchError(
                _(
                    "Nothing called {subject} was on offer. {advice}",
                    subject=brief(subject),
                    advice=suggest(subject, by_name),
                )
            )
        return by_name[subject]


@short_traceback
def appraise(
    game: Game,
    *,
    games: int = 2000,
    bots: OneBot | None = None,
    actions: str | Iterable[str] = (),
    cost: str | None = None,
    seed: int | None = None,
    max_decisions: int = DECISION_CAP,
    workers: int | None = None,
    progress: bool = True,
) -> Appraisal:
    """For every card, and every option that names a thing: how often good players take it, when, and what it is worth.

    Each is tried in up to so many `games`, played once with it and once without. `actions` keeps to some kinds of
    action, such as "play". `cost` names the column that holds a card's cost, if that is not "cost" or "price".
    """
    game = checked_game(game)
    trials = Trials(games, "random", seed, None, False, max_decisions, workers, None, progress)
    kinds, catalogue = _kinds(game, actions), Catalogue(game.description, cost)
    player = trials.one_bot(game, bots)
    if player.recipe is None:
        raise WorkbenchError(_('appraise cannot use a bot that is a function. Leave out bots=, and "learned" plays.'))
    appraiser = Appraiser(Effort(game, trials), player, catalogue, _SECONDS, trials.games, kinds)
    with trials.showing(_("Appraising"), 1):
        found = appraiser.value(appraiser.demands, _CONFIRMED, trials.advance)
    found.sort(key=lambda each: (-each.severity, each.thing.group != CARDS, -(each.worth.value or 0)))
    missing = [] if kinds else list(map(game.words.key, never_offered(catalogue, appraiser.demands)))
    method = _(
        "{games} played by {bot} bots (seed {seed}). Worth is what one seat gains by having a thing, set "
        "against the same games without it. Ranges are 95% intervals.",
        games=game_count(appraiser.laboratory.games),
        bot=str(player),
        seed=trials.seed,
    )
    options = {"games": games, "bots": player, "actions": kinds, "cost": cost, "max_decisions": max_decisions}
    return Appraisal(
        title=_("{game}: what each card and option is worth", game=game.name),
        method=joined([method, *caveats_of_one_game(player)]),
        answers=_answers(appraiser, found, missing),
        frame=_frame(found, missing, catalogue),
        games=[game],
        seed=trials.seed,
        recipe=make_recipe("appraise", **options, seed=trials.seed),
        _bots=player,
        _appraiser=appraiser,
        _valuations=found,
    )


def _kinds(game: Game, actions: object) -> list[str]:
    known = [action.name for action in game.description.actions]
    kinds = list(actions) if isinstance(actions, Iterable) and not isinstance(actions, str) else [actions]
    for kind in kinds:
        if kind not in known:
            raise WorkbenchError(
                _(
                    "{title} has no kind of action {kind}. {advice}",
                    title=game.title,
                    kind=brief(kind),
                    advice=suggest(kind, known),
                )
            )
    return list(map(str, kinds))


def _answers(appraiser: Appraiser, found: Sequence[Valuation], missing: Sequence[str]) -> list[str]:
    if not found:
        return [
            _(
                "No choice in this game names a card or another thing, so there is nothing to appraise. An action "
                "that holds the card itself, such as Buy(card), gives it one. wb.diagnose prices whole kinds of "
                "action."
            )
        ]
    if not appraiser.spread:
        return [
            _(
                "Every game came out the same for every seat, so these bots cannot tell what anything is worth. "
                'If the game has a score, try plays_for = "score" in its rules.'
            )
        ]
    told = [each for each in found if each.flagged or each.standing is Standing.OVERLOOKED]
    flagged = sum(each.flagged for each in found) + len(missing)
    answers = [
        ngettext(
            "{count:,} of {total:,} is out of line.",
            "{count:,} of {total:,} are out of line.",
            flagged,
            total=len(found) + len(missing),
        )
    ]
    if not flagged:
        reach = max(
            (high - low) / 2
            for low, high in (each.worth.bounds for each in found)
            if low is not None and high is not None
        )
        answers = [
            _(
                "None of the {count:,} is surely a must-have or dead. Each worth is known to within {reach}.",
                count=len(found),
                reach=figure(reach, found[0].worth.share),
            )
        ]
    answers += [sentence_on(each) for each in told[:_MOST_TOLD]]
    if rest := [
        _("“{name}” ({standing})", name=each.thing.name, standing=standing_of(each)) for each in told[_MOST_TOLD:]
    ]:
        answers.append(_("Also: {rest}.", rest=series(rest)))
    if {Standing.MUST_HAVE, Standing.DEAD} <= {each.standing for each in found}:
        answers.append(_("Mend a must-have first. The cards that it crowds out may then come back to life."))
    if missing:
        answers.append(_("Never on offer: {quoted}. Check what they take to get.", quoted=series(map(quoted, missing))))
    if not any(each.standing is Standing.MUST_HAVE for each in found):
        answers.append(
            _("The most valuable: {sentence}", sentence=sentence_on(max(found, key=lambda each: each.worth.value or 0)))
        )
    if not any(each.thing.group == CARDS for each in found) and appraiser.catalogue.cards and not appraiser.kinds:
        answers.append(
            _("No choice names a card itself. Write Buy(card) in place of Buy(place), and cards get rows too.")
        )
    return answers


def _frame(found: Sequence[Valuation], missing: Sequence[str], catalogue: Catalogue) -> pl.DataFrame:
    rows = [
        (
            *(str(each.standing), each.flagged, each.thing.kind, each.cost, demand.offered),
            *(demand.taken.value, *demand.taken.bounds, demand.ever.value, demand.turn, each.usual),
            "made to take it" if each.is_forced else "adapted to do without" if each.has_adapted else "doing without",
            *(each.worth.games, as_written(sentence_on(each))),
        )
        for each in found
        for demand in [each.demand]
    ]
    frame = to_frame(each.worth for each in found).hstack(pl.DataFrame(rows, _COLUMNS, orient="row"))
    unseen = [
        {"metric": "worth", "subject": name, "verdict": NEVER_OFFERED, "flagged": True, "offered": 0.0}
        | {"cost": catalogue.costs.get(name), "text": f"“{name}” was never on offer."}
        for name in missing
    ]
    return pl.concat([frame, pl.DataFrame(unseen, frame.schema)]).sort("flagged", descending=True, maintain_order=True)
