"""`wb.tournament`: every bot against every other, with ratings."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import polars as pl

from workbench.analysis.duels import Arena, Duel
from workbench.analysis.effort import Effort
from workbench.analysis.naming import INTERVALS
from workbench.analysis.recipes import make_recipe
from workbench.analysis.result import Result
from workbench.analysis.teaching import OneBot
from workbench.analysis.trials import Trials
from workbench.errors import WorkbenchError, brief
from workbench.estimates.display import Chart
from workbench.estimates.intervals import Sample
from workbench.estimates.measures import Estimate, to_frame
from workbench.estimates.wording import game_count, with_range
from workbench.messages import _, joined, quoted, series
from workbench.play.game import Game, checked_game
from workbench.players.bot import Bot, as_bot
from workbench.runs.plan import DECISION_CAP, lineup
from workbench.tracebacks import short_traceback

MOST_BOTS = 40
_ELO = 400 / math.log(10)
_TELLING = 0.05  # the least edge that counts as beating another, which is 52.5% in a game for two


@dataclass(frozen=True)
class League:
    """Each bot takes one seat among copies of each other. Between two seats, one duel answers both ways."""

    names: list[str]
    duels: dict[tuple[str, str], Duel]

    @staticmethod
    def played(arena: Arena, bots: Sequence[Bot], seconds: float) -> League:
        duels, is_mutual = {}, arena.effort.game.seats == 2 or arena.together
        pairs = list((combinations if is_mutual else permutations)(bots, 2))
        for one, others in pairs:
            duels[one.label, others.label] = arena.duel(one, others, seconds / len(pairs))
            arena.effort.trials.advance(1 / len(pairs))
        return League([each.label for each in bots], duels)

    @cached_property
    def cells(self) -> dict[tuple[str, str], Estimate]:
        """What the first of each pair gets against the second."""
        cells = {pair: replace(duel.result, subject=pair[0]) for pair, duel in self.duels.items()}
        for (one, other), duel in self.duels.items():
            if (other, one) not in cells:
                cells[other, one] = replace(duel.of_others, subject=other)
        return {
            pair: replace(cells[pair], metric="win" if cells[pair].share else "score")
            for pair in permutations(self.names, 2)
        }

    @cached_property
    def beats(self) -> nx.DiGraph:
        """Where each does well as the odd one out, neither beats the other."""
        among, graph = len(self.duels), nx.DiGraph()
        graph.add_nodes_from(self.names)
        ahead = {pair for pair, duel in self.duels.items() if duel.gains(among=among) and duel.edge > _TELLING}
        ahead |= {pair[::-1] for pair, duel in self.duels.items() if duel.loses(among=among) and duel.edge < -_TELLING}
        graph.add_edges_from(sorted(pair for pair in ahead if pair[::-1] not in ahead))
        return graph

    @cached_property
    def ratings(self) -> list[Estimate]:
        """Least squares on each duel's log odds (Bradley and Terry), or on its points. The best comes first."""
        usable = {pair: _lead(duel) for pair, duel in self.duels.items() if duel.gain.sample}
        design = np.array([[(name == one) - (name == other) for name in self.names] for one, other in usable], float)
        if not usable:
            return [Estimate("rating", name, False, None) for name in self.names]
        leads, variances = np.array(list(usable.values())).T
        solver = np.linalg.pinv(design / np.sqrt(variances)[:, None]) / np.sqrt(variances)
        games = min(self.duels[pair].gain.games for pair in usable)
        found = [
            Estimate("rating", name, False, Sample(games, float(mean), float(variance) * games, (mean, mean)))
            for name, mean, variance in zip(self.names, solver @ leads, solver**2 @ variances, strict=True)
        ]
        return sorted(found, key=lambda each: -(each.value or 0))

    def edge(self, one: str, other: str) -> float:
        return self.duels[one, other].edge if (one, other) in self.duels else -self.duels[other, one].edge

    @property
    def circle(self) -> list[str]:
        cycles: list[list[str]] = list(nx.simple_cycles(self.beats, length_bound=4))
        return min(cycles, key=lambda cycle: (len(cycle), sorted(cycle)), default=[])

    @property
    def unbeaten(self) -> list[str]:
        return [each.subject for each in self.ratings if not self.beats.in_degree(each.subject)]

    @property
    def champion(self) -> str | None:
        return next((name for name in self.names if self.beats.out_degree(name) == len(self.names) - 1), None)

    def circle_told(self) -> str:
        circle = self.circle
        return series(
            [
                _("“{one}” beats “{other}”", one=one, other=other)
                for one, other in zip(circle, [*circle[1:], *circle[:1]], strict=True)
            ]
        )

    def frame(self) -> pl.DataFrame:
        against = pl.Series([None] * len(self.names) + [other for _, other in self.cells], dtype=pl.String)
        rows = [*self.ratings, *self.cells.values()]
        return to_frame(rows).with_columns(against=against, games=pl.Series([each.games for each in rows]))


def _lead(duel: Duel) -> tuple[float, float]:
    """In rating points, with its variance."""
    sample = duel.gain.sample
    assert sample
    if not duel.result.share:
        return sample.mean, max(sample.variance, 1e-9) / sample.games
    won, even = (
        min(max(it, 0.5 / sample.games), 1 - 0.5 / sample.games) for it in (duel.even + sample.mean, duel.even)
    )
    variance = (sample.variance + 1 / sample.games) / sample.games / (won * (1 - won)) ** 2
    return _ELO * math.log(won / (1 - won) * (1 - even) / even), _ELO**2 * variance


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Tournament(Result):
    """`frame` has each bot's `rating`, and what it gets `against` each other."""

    _league: League

    @property
    def ratings(self) -> pl.DataFrame:
        """Best first: bot, rating, low and high."""
        return self.frame.filter(metric="rating").select(bot="subject", rating="estimate", low="low", high="high")

    @property
    def matrix(self) -> pl.DataFrame:
        """What each row's bot gets in one seat among the column's."""
        names, cells = [each.subject for each in self._league.ratings], self._league.cells
        columns = {other: [None if one == other else cells[one, other].value for one in names] for other in names}
        return pl.DataFrame(columns, dict.fromkeys(names, pl.Float64)).insert_column(0, pl.Series("", names))

    def charts(self) -> list[Chart]:
        from workbench.analysis.league_charts import league_charts

        return league_charts(self._league.ratings, self._league.cells)


@short_traceback
def tournament(
    game: Game,
    bots: Sequence[OneBot] | Mapping[str, OneBot],
    *,
    games: int = 400,
    seed: int | None = None,
    max_decisions: int = DECISION_CAP,
    workers: int | None = None,
    executor: object = None,
    progress: bool = True,
) -> Tournament:
    """Play every bot against every other, `games` times a pair. There may be more bots than seats, or fewer."""
    game = checked_game(game)
    trials = Trials(games, "random", seed, None, False, max_decisions, workers, executor, progress)
    if isinstance(bots, Mapping):
        bots = [as_bot(each).replace(name=name) for name, each in bots.items()]
    if isinstance(bots, str) or not isinstance(bots, Sequence) or not 2 <= len(set(map(as_bot, bots))) <= MOST_BOTS:
        raise WorkbenchError(
            _(
                "A tournament takes a list of 2 to {most_bots} different bots, not {bots}.",
                most_bots=MOST_BOTS,
                bots=brief(bots),
            )
        )
    players = list(dict.fromkeys(lineup(bots, len(bots))))
    for player in players:
        player.check_fit(game.variant)
    players = [trials.one_bot(game, player) for player in players]
    with trials.showing(_("Playing the tournament"), 1):
        league = League.played(Arena(Effort(game, trials), trials.games), players, math.inf)
    answers = []
    if league.champion:
        answers.append(_("“{champion}” beats every other bot.", champion=league.champion))
    elif league.unbeaten:
        answers.append(_("No bot surely beats {names}.", names=series(map(quoted, league.unbeaten))))
    ratings = [joined([quoted(it.subject), with_range(it, signed=True)]) for it in league.ratings]
    if league.circle:
        answers.append(
            _(
                "Some beat each other in a circle, which ratings cannot show: {circle_told}.",
                circle_told=league.circle_told(),
            )
        )
    answers.append(_("Ratings: {ratings}.", ratings=series(ratings, MOST_BOTS)))
    if unfinished := sum(duel.unfinished for duel in league.duels.values()):
        answers.append(_("{games} never finished, and are left out.", games=game_count(unfinished)))
    in_points = game.variant.blueprint.plays_for_score
    scale = (
        _("Ratings are points a game.")
        if in_points
        else _("Ratings are such that a lead of 100 wins 64% of games for two.")
    )
    method = _(
        "About {games} for each pairing, with one bot taking each seat in turn among copies of the other "
        "(seed {seed}).",
        games=game_count(trials.games),
        seed=trials.seed,
    )
    return Tournament(
        title=_("{game}: a tournament of {count} bots", game=game.name, count=len(players)),
        method=joined([method, scale, INTERVALS]),
        answers=[*answers, *filter(None, [trials.repetition])],
        frame=league.frame(),
        games=[game],
        seed=trials.seed,
        recipe=make_recipe("tournament", bots=players, games=games, seed=trials.seed, max_decisions=max_decisions),
        _bots=players,
        _league=league,
    )
