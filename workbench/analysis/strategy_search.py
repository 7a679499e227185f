"""`wb.strategies`: distinct ways to play well, and how they fare against each other."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import polars as pl

from workbench.analysis.appraisal.things import CARDS, Catalogue
from workbench.analysis.appraisal.worth import Appraiser
from workbench.analysis.duels import Arena, Duel
from workbench.analysis.effort import Effort
from workbench.analysis.habits import Habit, are_alike, habits, is_unusual, marked
from workbench.analysis.naming import INTERVALS
from workbench.analysis.recipes import make_recipe
from workbench.analysis.teaching import PEERS, SPARRING, OneBot, lesson_effort, taught_apart
from workbench.analysis.tournaments import League, Tournament
from workbench.analysis.trials import Trials
from workbench.errors import WorkbenchError
from workbench.estimates.frames import Frames
from workbench.estimates.measures import Key, to_frame
from workbench.estimates.wording import with_range
from workbench.messages import _, joined, keyed, quoted, series
from workbench.play.game import Game, checked_game
from workbench.players.bot import LEARNED, Bot
from workbench.players.learning import sparred
from workbench.rules.records import field_values, kind_of_action
from workbench.runs.plan import DECISION_CAP
from workbench.tracebacks import short_traceback

USUAL = keyed(_("the usual way"))
_WATCHING, _SCREENING, _LEAGUE = 8, 1, 40  # nominal seconds of one core: in all, for each way, and in all
_MOST_IDEAS, _MOST_TRIED, _MOST_LABELS = 24, 6, 60
_GAMES_WATCHED = 300
_SCALE = 5  # the fewest numbered options that make one
_VIABLE = 0.2  # the most edge that a good way may give up, which leaves it 40% in a game for two


@dataclass(frozen=True)
class _Way:
    player: Bot
    duel: Duel  # in one seat among the usual bots
    habits: dict[Key, Habit]

    @property
    def is_viable(self) -> bool:
        return self.duel.edge > -_VIABLE

    @property
    def told(self) -> str:
        differences = series(habit.told for habit in marked(self.habits)[:3])
        outcome = self.duel.told(with_range(self.duel.result))
        return _(
            "“{way}” has {differences}, and {outcome}.", way=self.player.label, differences=differences, outcome=outcome
        )


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Strategies(Tournament):
    bots: dict[str, Bot]
    """By name, each way that was found, ready for a table or a run."""
    habits: pl.DataFrame
    """What each `strategy` does more and less: its estimate of each habit, beside the `usual` one."""


@dataclass(frozen=True)
class _Scout:
    arena: Arena
    usual: Bot

    def ways(self) -> list[_Way]:
        """Many ideas get a glance. The least harmful that change play, and the most telling, then get a lesson."""
        glanced = [way for way in map(self._way, self._ideas()) if is_unusual(way.habits)]
        bars = [way for way in glanced if way.player.avoid]
        picked = self._distinct([*bars[:1], *sorted(glanced, key=lambda way: -way.duel.edge)])[:_MOST_TRIED]
        players = [way.player for way in picked]
        if self.usual.kind == LEARNED:
            game, supervision = self.arena.effort.game, self.arena.effort.trials.supervision
            players = [sparred(player, game, SPARRING * lesson_effort(self.usual), supervision) for player in players]
            for number, peer in enumerate(taught_apart(self.usual, game, supervision), 1):
                players.append(peer.replace(name=keyed(_("another lesson ({number})", number=number))))
        fresh = replace(self, arena=replace(self.arena, stage=1))
        found = (fresh._way(player, 3 * _SCREENING) for player in players)
        return self._distinct(sorted((way for way in found if is_unusual(way.habits)), key=lambda way: -way.duel.edge))

    def _ideas(self) -> Iterator[Bot]:
        """To do without what the usual bot relies on, or to go for what it often passes by. Cards come first."""
        demands = sorted(
            self._appraiser.demands, key=lambda it: (it.thing.group != CARDS, -it.offered * (it.ever.value or 0))
        )
        words, ends = self.arena.effort.game.words, self._ends
        things = (each.thing for each in demands if each.thing.name not in self._appraiser.catalogue.basic)
        texts = list(dict.fromkeys(ends.get(thing.text, thing.text) for thing in things))
        kinds = sorted({words.key(kind_of_action(type(action))) for action in self._appraiser.laboratory.actions})
        kinds = kinds if kinds[1:] else []
        room = max(_MOST_IDEAS // 2 - len(kinds), _MOST_IDEAS // 3)
        usual = self.usual
        for text in dict.fromkeys([*texts[:room], *kinds[: _MOST_IDEAS // 2]]):
            options = [str(option) for option, end in ends.items() if end == text] or [str(text)]
            if {*usual.avoid, *usual.prefer}.isdisjoint(options):
                yield usual.replace(avoid=(*usual.avoid, *options), name=keyed(_("without {text}", text=text)))
                yield usual.replace(prefer=(*usual.prefer, *options), name=keyed(_("always {text}", text=text)))

    def _way(self, player: Bot, seconds: float = _SCREENING) -> _Way:
        duel = self.arena.duel(player, self.usual, seconds)
        self.arena.effort.trials.advance(1 / (_MOST_IDEAS + _MOST_TRIED + PEERS))
        return _Way(player, duel, habits(self._watched(player), self._usual_games, self._labels))

    def _distinct(self, ways: Sequence[_Way]) -> list[_Way]:
        kept: list[_Way] = []
        for way in ways:
            if not any(are_alike(way.habits, other.habits) for other in kept):
                kept.append(way)
        return kept

    def _watched(self, player: Bot) -> Frames:
        effort, table = self.arena.effort, self.arena.table(player, self.usual)
        return effort.trials.run(
            effort.game, table, self._games, stage=self.arena.stage, rotate=True, events=True
        ).frames

    @cached_property
    def _games(self) -> int:
        return self.arena.effort.games(self.usual, _SCREENING / 2, most=min(self.arena.most_games, _GAMES_WATCHED))

    @cached_property
    def _usual_games(self) -> Frames:
        return self._watched(self.usual)

    @cached_property
    def _appraiser(self) -> Appraiser:
        effort = self.arena.effort
        return Appraiser(effort, self.usual, Catalogue(effort.game.description), _WATCHING, _GAMES_WATCHED)

    @cached_property
    def _ends(self) -> dict[str, str]:
        """For each step of a scale, such as a bid, the half that it is in. To skip one step is no new way to play."""
        appraiser, scales, ends = self._appraiser, defaultdict[str, dict[int, str]](dict), dict[str, str]()
        use = {each.thing.text: each.offered * (each.ever.value or 0) for each in appraiser.demands}
        for action in appraiser.laboratory.actions:
            for thing in appraiser.catalogue.things_in(action):
                if not thing.is_named and type(number := field_values(action)[0]) is int:
                    scales[thing.kind][number] = thing.text
        for scale in (each for each in scales.values() if len(each) >= _SCALE):
            steps = [scale[number] for number in sorted(scale)]
            so_far = list(accumulate(use.get(step, 0) for step in steps))
            middle = min(bisect_left(so_far, so_far[-1] / 2), len(steps) - 2)
            ends |= dict.fromkeys(steps[: middle + 1], keyed(_("{option} or less", option=steps[middle])))
            ends |= dict.fromkeys(steps[middle + 1 :], keyed(_("{option} or more", option=steps[middle + 1])))
        return ends

    @cached_property
    def _labels(self) -> dict[str, list[str]]:
        catalogue, actions = self._appraiser.catalogue, self._appraiser.laboratory.actions
        offered = Counter(
            {each.thing.text: each.offered + (each.thing.group == CARDS) for each in self._appraiser.demands}
        )
        common = {text for text, _ in offered.most_common(_MOST_LABELS)} | self._ends.keys()
        return {
            str(action): sorted(
                {catalogue.words.key(kind_of_action(type(action)))}
                | {self._ends.get(it.text, it.text) for it in catalogue.things_in(action) if it.text in common}
            )
            for action in actions
        }


@short_traceback
def strategies(
    game: Game,
    *,
    games: int = 1000,
    bots: OneBot | None = None,
    seed: int | None = None,
    max_decisions: int = DECISION_CAP,
    workers: int | None = None,
    progress: bool = True,
) -> Strategies:
    """Is there only one way to win? Finds distinct ways to play well, and plays them against each other."""
    game = checked_game(game)
    trials = Trials(games, "random", seed, None, False, max_decisions, workers, None, progress)
    player = trials.one_bot(game, bots)
    if player.recipe is None:
        raise WorkbenchError(_('strategies cannot use a bot that is a function. Leave out bots=, and "learned" plays.'))
    arena, usual = Arena(Effort(game, trials), trials.games), player.replace(name=USUAL)
    with trials.showing(_("Looking for ways to play"), 2):
        ways = _Scout(arena, usual).ways()
        league = League.played(replace(arena, stage=2), [usual, *(way.player for way in ways)], _LEAGUE)
    method = [
        _("The usual way is that of {bot} bots (seed {seed}).", bot=str(player), seed=trials.seed),
        _("Each other way was tried in one seat among them, after a lesson in it.")
        if player.kind == LEARNED
        else _("Each other way was tried in one seat among them."),
        _("A plan that needs several things at once may have been missed."),
    ]
    found = [(str(way.player), habit) for way in ways for habit in marked(way.habits)]
    return Strategies(
        title=_("{game}: ways to play", game=game.name),
        method=joined([*method, INTERVALS]),
        answers=[*_verdicts(league, ways), *(way.told for way in ways)],
        frame=league.frame(),
        games=[game],
        seed=trials.seed,
        recipe=make_recipe("strategies", games=games, bots=player, seed=trials.seed, max_decisions=max_decisions),
        bots={USUAL: usual} | {str(way.player): way.player for way in ways},
        habits=to_frame(habit.own for _, habit in found).with_columns(
            usual=pl.Series([habit.usual.value for _, habit in found], dtype=pl.Float64),
            strategy=pl.Series([name for name, _ in found], dtype=pl.String),
        ),
        _bots=player,
        _league=league,
    )


def _verdicts(league: League, ways: Sequence[_Way]) -> list[str]:
    if not ways:
        return [
            _("No other way to play was found: nothing that was tried made a marked difference to what a bot does.")
        ]
    viable = [USUAL, *(way.player.label for way in ways if way.is_viable)]
    if league.circle and set(league.circle) <= set(viable):
        return [_("Good ways to play beat each other in a circle: {circle_told}.", circle_told=league.circle_told())]
    best = next(each.subject for each in league.ratings if each.subject in viable)
    good = [name for name in viable if name == best or league.edge(name, best) > -_VIABLE]
    if good[1:]:
        return [_("{count} ways to play are viable: {names}.", count=len(good), names=series(map(quoted, good)))]
    return [_("One way to play dominates: “{best}” is well ahead of all the others that were found.", best=best)]
