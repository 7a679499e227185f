"""`wb.balance`: the smallest change to a game that meets the designer's goals.

A search picks whatever got lucky, so it has three stages on separate seeds: the search itself, a
longer retest of its shortlist, and a confirmation that chooses nothing and so flatters nothing.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from workbench.analysis.appraisal.things import CARDS, Catalogue
from workbench.analysis.appraisal.worth import Appraiser, Valuation
from workbench.analysis.effort import Effort
from workbench.analysis.goals import OF_CARDS, Check, Goal, Goals, read_goals
from workbench.analysis.naming import INTERVALS, sentence, title_of
from workbench.analysis.result import Result
from workbench.analysis.search import Dial, Setting, Vary, count_settings, distance, read_dials, search
from workbench.analysis.settings import variant
from workbench.analysis.teaching import chosen, learned_among, retaught, with_learned
from workbench.analysis.trials import Trials, describe_bots
from workbench.errors import WorkbenchError
from workbench.estimates.custom import Metrics
from workbench.estimates.display import Chart
from workbench.estimates.measures import estimate, to_frame
from workbench.estimates.summary import all_measures
from workbench.estimates.wording import game_count
from workbench.messages import _, joined, keyed, ngettext, series
from workbench.play.game import Game, checked_game
from workbench.runs.plan import DECISION_CAP, lineup
from workbench.runs.simulation import Bots
from workbench.seeds import whole_number
from workbench.tracebacks import short_traceback

_SHORTLIST = 6
_RETEST = 4  # times as many games as in the search
_MOST_UNFINISHED = 0.05  # or the search could meet a goal by leaving the awkward games unfinished
_SECONDS_FOR_STRONGER, _SECONDS_FOR_CARDS = 40, 10
_UNPLAYABLE = 1000.0
_NOW, _FRESH, _STRONGER = map(keyed, (_("as it stands"), _("fresh seeds"), _("stronger bots")))


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Balance(Result):
    """`frame` holds the goals' estimates at each `stage`, with `goal_low`, `goal_high` and a `verdict`."""

    game: Game | None
    """The proposal, or None if nothing met the goals on fresh seeds."""
    changes: dict[str, object]
    """The values that the proposal changes."""
    closest: Game
    """The proposal, or else the nearest miss."""
    holds: bool | None
    """Whether the proposal meets the goals with stronger bots too. None if their games cannot tell."""
    trials: pl.DataFrame
    """Each setting searched, with its `distance` from the designer's and its `miss` (0 meets the goals)."""
    _stages: dict[str, list[Check]]

    @property
    def met(self) -> bool:
        return self.game is not None

    def charts(self) -> list[Chart]:
        from workbench.estimates.marks import interval_chart

        goals = dict.fromkeys((c.estimate.metric, c.low, c.high) for c in self._stages[_FRESH])
        charts = []
        for metric, low, high in goals:
            subjects = [
                c.estimate.key
                for c in self._stages[_FRESH]
                if (c.estimate.metric, c.low, c.high) == (metric, low, high)
            ]
            by_stage = {
                stage: list({c.estimate.key: c.estimate for c in checks if c.estimate.key in subjects}.values())
                for stage, checks in self._stages.items()
            }
            charts.append(
                interval_chart(
                    by_stage, title_of(metric), _("With 95% intervals. Dashed: the goal."), guides=(low, high)
                )
            )
        return charts


@short_traceback
def balance(
    game: Game,
    *,
    vary: Vary,
    goals: Goals,
    trials: int = 40,
    games: int = 1000,
    bots: Bots | None = None,
    stronger: Bots | None = None,
    stronger_games: int | None = None,
    seed: int | None = None,
    metrics: Metrics | None = None,
    rotate: bool = False,
    max_decisions: int = DECISION_CAP,
    workers: int | None = None,
    executor: object = None,
    progress: bool = True,
) -> Balance:
    """Search `vary` for the smallest change that meets `goals`, then confirm it on fresh seeds and stronger bots."""
    game = checked_game(game)
    dials, aims, most = read_dials(game, vary), read_goals(goals), whole_number("trials", trials, 1, 10_000)
    if stronger is not None:
        lineup(stronger, game.seats)  # refuses a bad one before the search
    if stronger_games is not None:
        whole_number("stronger_games", stronger_games, 1, 10**9)
    lab = Trials(games, chosen(bots, [game]), seed, metrics, rotate, max_decisions, workers, executor, progress)
    settings = min(most, count_settings(dials))
    if learned_among(lab.bots) or (stronger and learned_among(stronger)):
        extremes = _extremes(game, dials)
        lab.check(stronger or lab.bots, [game])
        lab.teach(extremes, settings)
        stronger = stronger and lab.taught(stronger, extremes, settings)
    # The search favours a setting whose lesson was lucky, too.
    fresh = with_learned(lab.bots, retaught) if any(each.adapts for each in learned_among(lab.bots)) else None
    judge = _Judge(game, dials, aims, lab)
    with lab.showing(_("Balancing"), settings + _SHORTLIST + 3):
        misses = search(dials, judge.miss, most, lab.seed)
        best = judge.retest(misses)
        closest = game.replace(**judge.changes(best))
        stages = {_FRESH: judge.play(closest, games * _RETEST, stage=2, bots=fresh)}
        if judge.changes(best):
            stages = {_NOW: judge.play(game, games * _RETEST, stage=2, bots=fresh), **stages}
        met = not any(check.miss for check in stages[_FRESH])
        again = game_count(games * _RETEST)
        again = (
            _("{games} on fresh seeds after a new lesson", games=again)
            if fresh
            else _("{games} on fresh seeds", games=again)
        )
        if met:
            effort = Effort(closest, lab)
            rivals = stronger or effort.stronger_than(fresh or lab.bots, _SECONDS_FOR_STRONGER, games)
            count = stronger_games or effort.games(rivals, _SECONDS_FOR_STRONGER, most=games * _RETEST)
            stages[_STRONGER] = judge.play(closest, count, stage=3, bots=rivals)
            again = _("{again} and {count:,} played by {bots}", again=again, count=count, bots=describe_bots(rivals))
    method = ngettext(
        "{count:,} setting searched with {games} each, played by {players}, then {again}.",
        "{count:,} settings searched with {games} each, played by {players}, then {again}.",
        len(misses),
        games=game_count(games),
        players=lab.players,
        again=again,
    )
    verdicts = {check.verdict for check in stages.get(_STRONGER, [])}
    return Balance(
        title=_("{game}: balancing {names}", game=game.name, names=series(game.words(dial.name) for dial in dials)),
        method=joined([method, INTERVALS]),
        answers=[*_answers(dials, best, misses, stages), *lab.caveats],
        frame=_frame(stages),
        games=[game],
        seed=lab.seed,
        recipe=lab.recipe(
            "balance",
            vary={dial.name: dial.values for dial in dials},
            goals=goals,
            trials=most,
            stronger=stronger,
            stronger_games=stronger_games,
        ),
        game=closest if met else None,
        changes=judge.changes(best) if met else {},
        closest=closest,
        holds=False if "missed" in verdicts else True if verdicts == {"met"} else None,
        trials=_trials_frame(dials, misses),
        _bots=(lab.bots, stronger),
        _stages=stages,
    )


def _extremes(game: Game, dials: Sequence[Dial]) -> list[Game]:
    """The game, and each dial at its ends: enough to show whether the table or the board will change in size."""
    turned = [
        variant(game, {dial.name: value})
        for dial in dials
        for value in ([dial.values[0], dial.values[-1]] if dial.is_numeric else dial.values)
    ]
    return [game, *(each for each in turned if not isinstance(each, str))]


@dataclass(frozen=True)
class _Judge:
    game: Game
    dials: Sequence[Dial]
    goals: Sequence[Goal]
    lab: Trials

    def changes(self, setting: Setting) -> dict[str, object]:
        places = zip(self.dials, setting, strict=True)
        return {dial.name: dial.values[place] for dial, place in places if place != dial.home}

    def play(self, game: Game, games: int, stage: int, bots: Bots | None = None) -> list[Check]:
        frames = self.lab.play(game, games=games, stage=stage, bots=bots).frames
        estimates = estimate(all_measures(frames, self.lab.metrics))
        if game is self.game:  # the search starts here, so a misspelt goal is refused at once
            for goal in self.goals:
                goal.refuse_if_unknown(estimates)
        cards = self._cards(game, games, stage, bots) if any(goal.metric in OF_CARDS for goal in self.goals) else []
        checks = [
            check
            for goal in self.goals
            for check in (goal.worst_card(cards) if goal.metric in OF_CARDS else goal.checks(estimates))
        ]
        if all(goal.metric != "unfinished" for goal in self.goals):
            checks += [check for check in Goal("unfinished", None, 0, _MOST_UNFINISHED).checks(estimates) if check.miss]
        return checks

    def _cards(self, game: Game, games: int, stage: int, bots: Bots | None) -> list[Valuation]:
        player, *others = dict.fromkeys(lineup(bots or self.lab.bots, game.seats))
        if others or player.recipe is None:
            raise WorkbenchError("A goal for the cards takes one bot for all seats, and not one that is a function.")
        catalogue, player = Catalogue(game.description), player.taught(game.variant, self.lab.supervision)
        seconds = _SECONDS_FOR_CARDS * games / 1000
        appraiser = Appraiser(Effort(game, self.lab), player, catalogue, seconds, games, stage=stage)
        wanted = [each for each in appraiser.demands if each.thing.name not in catalogue.basic]
        if not wanted:
            raise WorkbenchError(f"No choice in {game.title} names a card, so there can be no goal for its cards.")
        return appraiser.value([each for each in wanted if each.thing.group == CARDS] or wanted, confirmed=0)

    def miss(self, setting: Setting) -> float:
        changes = self.changes(setting)
        game = variant(self.game, changes) if changes else self.game
        return _UNPLAYABLE if isinstance(game, str) else _miss(self.play(game, self.lab.games, stage=0))

    def retest(self, misses: Mapping[Setting, float]) -> Setting:
        """The nearest setting that surely meets the goals, or failing that the one that does best."""
        playable = [setting for setting, miss in misses.items() if miss < _UNPLAYABLE]
        ranked = sorted(playable, key=lambda each: (misses[each], distance(self.dials, each)))
        passed = [each for each in ranked if not misses[each]]
        # The nearest only scrape in, so some further ones come along, and one that may have missed by bad luck.
        hopefuls = [*passed[:4], *passed[4:8][-1:], *ranked[len(passed) :][:1], *ranked]
        again = {}
        for setting in sorted(list(dict.fromkeys(hopefuls))[:_SHORTLIST], key=lambda each: distance(self.dials, each)):
            checks = self.play(self.game.replace(**self.changes(setting)), self.lab.games * _RETEST, stage=1)
            # The designer's own values need only seem to meet the goals: doubt is no reason to change them.
            if all(check.is_sure for check in checks) or not (self.changes(setting) or _miss(checks)):
                return setting
            again[setting] = _miss(checks), max(check.overshoot for check in checks)
        return min(again, key=lambda each: again[each])


def _miss(checks: Sequence[Check]) -> float:
    return sum(check.miss for check in checks)


def _answers(
    dials: Sequence[Dial], best: Setting, misses: Mapping[Setting, float], stages: Mapping[str, Sequence[Check]]
) -> list[str]:
    steps = series(
        [
            _(
                "{name} from {labels} to {other_labels}",
                name=dial.name,
                labels=dial.labels[dial.home],
                other_labels=dial.labels[place],
            )
            for dial, place in zip(dials, best, strict=True)
            if place != dial.home
        ]
    )
    fresh = stages[_FRESH]
    if _STRONGER not in stages:
        total = count_settings(dials)
        scope = _("Nothing in range meets the goals: every setting was tried.")
        if len(misses) < total:
            scope = _(
                "Nothing found meets the goals: {count:,} of the {total:,} settings in range were tried.",
                count=len(misses),
                total=total,
            )
        if all(check.verdict != "missed" for check in fresh):
            scope = _("No setting could be confirmed to meet the goals, but the miss is small enough to be chance.")
        return [
            scope,
            _("The closest is to change {steps}.", steps=steps)
            if steps
            else _("The closest is the game as it stands."),
            *(_("There, {told}.", told=check.told) for check in fresh if check.miss),
            _("Try wider ranges, other parameters or looser goals, or more trials and games."),
        ]
    answers = [
        _("Change {steps}.", steps=steps) if steps else _("Change nothing: the game meets the goals as it stands.")
    ]
    answers += [_("As it stands, {told}.", told=check.told) for check in _worst(stages.get(_NOW, [])) if check.miss]
    answers += [
        _("On fresh seeds, {told}: {verdict}.", told=check.told, verdict=check.verdict) for check in _worst(fresh)
    ]
    if not all(check.is_sure for check in fresh):
        answers.append(_("“Probably” means that the interval reaches past the goal. More games would settle it."))
    doubts = _worst([check for check in stages[_STRONGER] if not check.is_sure])
    if missed := [check for check in doubts if check.verdict == "missed"]:
        answers += [_("It does not hold with stronger bots: {told}.", told=check.told) for check in missed]
    elif doubts:
        answers.append(
            _(
                "Stronger bots neither confirm nor contradict it. {told} Raise stronger_games.",
                told=sentence(doubts[0].told),
            )
        )
    else:
        answers.append(_("It holds with stronger bots too."))
    return answers


def _worst(checks: Sequence[Check]) -> list[Check]:
    """Of checks against one range (the seats, say), the one that is furthest out."""
    worst = {
        (c.estimate.metric, c.low, c.high): c
        for c in sorted(checks, key=lambda c: (c.verdict == "missed", c.overshoot))
    }
    return [check for check in checks if check in worst.values()]


def _frame(stages: Mapping[str, Sequence[Check]]) -> pl.DataFrame:
    rows = [(stage, c.low, c.high, c.verdict, c.estimate.games) for stage, checks in stages.items() for c in checks]
    schema = {
        "stage": pl.String,
        "goal_low": pl.Float64,
        "goal_high": pl.Float64,
        "verdict": pl.String,
        "games": pl.Int64,
    }
    estimates = to_frame(check.estimate for checks in stages.values() for check in checks)
    return estimates.hstack(pl.DataFrame(rows, schema=schema, orient="row"))


def _trials_frame(dials: Sequence[Dial], misses: Mapping[Setting, float]) -> pl.DataFrame:
    outcome = {
        "distance": pl.Series([distance(dials, setting) for setting in misses], dtype=pl.Float64),
        "miss": pl.Series([None if miss == _UNPLAYABLE else miss for miss in misses.values()], dtype=pl.Float64),
    }
    settings = {
        f"{dial.name} (parameter)" if dial.name in outcome else dial.name: [
            (dial.values if dial.is_numeric else dial.labels)[setting[i]] for setting in misses
        ]
        for i, dial in enumerate(dials)
    }
    return pl.DataFrame({**settings, **outcome})
