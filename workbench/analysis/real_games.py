"""Where games from a score sheet differ from others by more than chance, and how little a few of them can show."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.analysis.naming import phrase
from workbench.analysis.result import Result
from workbench.errors import WorkbenchError
from workbench.estimates.custom import Metrics, custom_measures
from workbench.estimates.display import Chart
from workbench.estimates.frames import Frames
from workbench.estimates.intervals import ALPHA
from workbench.estimates.measures import Measure
from workbench.estimates.standard import by_game, by_role, by_seat, by_table, by_team, known_sum
from workbench.estimates.wording import figure
from workbench.messages import _, capitalised, joined, keyed, ngettext, series
from workbench.runs.run import Run

_DRAWS = 40_000
_MOST_GAMES = 50_000
_MOST_KINDS = 200  # of game, by its figure. More are rounded together
_LEAD, _POWER = 0.1, 0.8
_COLUMNS = ("people", "bots", "chance_low", "chance_high")


class Difference(NamedTuple):
    metric: str
    subject: str
    games: int  # of the people's, in which it is known
    people: float
    bots: float
    chance_low: float
    chance_high: float
    flagged: bool
    is_share: bool


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class RealGames(Result):
    """`frame` has both averages of each figure, the range that chance allows the people's, and `flagged`."""

    runs: dict[str, Run]
    _metrics: Metrics

    def charts(self) -> list[Chart]:
        from workbench.estimates.charts import run_charts

        return list(run_charts({label: run.frames for label, run in self.runs.items()}, self._metrics).values())


def against_bots(a: Run, b: Run, metrics: Metrics, labels: tuple[str, str] | None) -> RealGames:
    """The games are no pairs, and there are too few for the usual intervals."""
    people, bots = (a, b) if a.frames.is_typed and (not b.frames.is_typed or len(a) <= len(b)) else (b, a)
    seats = [run.scan("players").select(pl.len()).collect().item() // len(run) for run in (people, bots)]
    if seats[0] != seats[1]:
        raise WorkbenchError(
            _(
                "One run has {people} players and the other {bots}. Let the bots play the score sheet's run.game.",
                people=seats[0],
                bots=seats[1],
            )
        )
    names = keyed(_("people")), keyed(_("the other people") if bots.frames.is_typed else _("bots"))
    if labels:
        names = labels if people is a else labels[::-1]
    theirs = {it.key: it for it in _measures(bots.frames, people.frames, metrics)}
    pairs = [
        (it, _per_game(it), _per_game(theirs[it.key]))
        for it in _measures(people.frames, bots.frames, metrics)
        if it.key in theirs
    ]
    pairs = [(it, ours, other) for it, ours, other in pairs if len(ours) and len(other)]
    found = [_difference(*pair, among=len(pairs)) for pair in pairs]
    schema = {
        "metric": pl.String(),
        "subject": pl.String(),
        "games": pl.Int64(),
        **dict.fromkeys(_COLUMNS, pl.Float64()),
    }
    method = _(
        "{people:,} games from a score sheet, against {bots:,} played by {players}. A difference counts if chance "
        "would give one so large, in any of the {figures} figures, less than one time in twenty. The same few people "
        "at one table are not all players.",
        people=len(people),
        bots=len(bots),
        players=series(bots.frames.bots),
        figures=len(found),
    )
    return RealGames(
        title=_("{game}: {people} and {bots}", game=people.frames.words(people.title), people=names[0], bots=names[1]),
        method=method,
        answers=[*_mismatch(people, bots), *_answers(found, names), *_limits(found, seats[0])],
        frame=pl.DataFrame([it[:-1] for it in found], {**schema, "flagged": pl.Boolean()}, orient="row"),
        games=[run.game for run in (people, bots) if run.game],
        seed=None,
        recipe=None,
        runs=dict(zip(names, (people, bots), strict=True)),
        _metrics=metrics,
    )


def _measures(frames: Frames, other: Frames, metrics: Metrics) -> list[Measure]:
    """Few, since each one more makes all the others harder to tell from chance."""
    is_one_team = all(len(it.labels("team")) == 1 and it.declares_teams for it in (frames, other))
    seats = [] if is_one_team else [it for it in by_seat(frames) if it.metric == "win"]
    scores = frames.per_game(total=known_sum(pl.col("score")), seats=pl.len())
    measures = [*seats, *by_team(frames, [other]), *by_role(frames)]
    if frames.has_scores:
        measures.append(Measure("score", "game", scores, pl.col("total"), pl.col("seats")))
        measures += [it for it in by_table(frames, frames.parts) if it.metric in ("points", "margin")]
    return [*measures, *(it for it in by_game(frames, []) if it.metric == "turns"), *custom_measures(frames, metrics)]


def _per_game(measure: Measure) -> NDArray[np.float64]:
    """A value and a weight for each game that counts."""
    rows = measure.table.head(_MOST_GAMES).select(measure.columns("its")).filter(pl.col("its weight") > 0)
    return rows.collect().to_numpy().astype(np.float64)


def _difference(measure: Measure, few: NDArray[np.float64], many: NDArray[np.float64], among: int) -> Difference:
    """If both played alike, the people's games would be like any handful drawn from all the games together."""
    pool = np.concatenate([few, many])
    kinds, which, times = np.unique(pool, axis=0, return_inverse=True, return_counts=True)
    if len(kinds) > _MOST_KINDS:
        step = np.ptp(pool, axis=0).clip(1e-12) / _MOST_KINDS
        which, times = np.unique((pool / step).round(), axis=0, return_inverse=True, return_counts=True)[1:]
        kinds = np.stack([np.bincount(which.ravel(), column) / times for column in pool.T], axis=1)
    ours = kinds[which.ravel()[: len(few)]].sum(axis=0)
    sums = np.random.default_rng(0).multinomial(len(few), times / times.sum(), _DRAWS) @ kinds
    means, tail = np.sort(sums[:, 0] / sums[:, 1]), int(_DRAWS * ALPHA / 2 / among)
    low, high, slack = float(means[tail]), float(means[-1 - tail]), 1e-9 * float(np.abs(means).max() + 1)
    flagged = not low - slack <= ours[0] / ours[1] <= high + slack
    people, bots = (float(it[:, 0].sum() / it[:, 1].sum()) for it in (few, many))
    return Difference(*measure.key, len(few), people, bots, low, high, flagged, measure.share)


def _what(it: Difference) -> str:
    return _("the average score") if (it.metric, it.subject) == ("score", "game") else phrase(it.metric, it.subject)


def _figures(it: Difference) -> dict[str, str]:
    numbers = {"ours": it.people, "theirs": it.bots, "low": it.chance_low, "high": it.chance_high}
    return {name: figure(number, it.is_share) for name, number in numbers.items()}


def _mismatch(people: Run, bots: Run) -> Iterator[str]:
    if people.game and bots.game and (people.title, people.game.settings) != (bots.title, bots.game.settings):
        yield _("The two runs have different rules or parameters, which may be the cause of any difference.")


def _answers(found: Sequence[Difference], names: tuple[str, str]) -> Iterator[str]:
    for it in (it for it in found if it.flagged):
        sentence = ngettext(
            "{what} is {ours} with {people} and {theirs} with {bots}. Chance would keep it between {low} and {high} "
            "in {count:,} game.",
            "{what} is {ours} with {people} and {theirs} with {bots}. Chance would keep it between {low} and {high} "
            "over {count:,} games.",
            it.games,
            what=_what(it),
            people=names[0],
            bots=names[1],
            **_figures(it),
        )
        doubt = _("Check that turns were counted as the rules count them.") if it.metric == "turns" else ""
        yield joined([capitalised(sentence), doubt])
    if not found:
        yield _("The score sheet has no figure that the other games have too.")
    elif not any(it.flagged for it in found):
        yield _("Nothing differs by more than chance. That does not show that the two play alike.")


def _limits(found: Sequence[Difference], seats: int) -> Iterator[str]:
    quiet = [it for it in found if not it.flagged and it.chance_low < it.chance_high]
    for it in filter(None, (next((it for it in quiet if it.metric == metric), None) for metric in ("win", "score"))):
        yield ngettext(
            "With {count:,} game, {what} could be anything from {low} to {high} by chance alone. It is {ours}.",
            "With {count:,} games, {what} could be anything from {low} to {high} by chance alone. It is {ours}.",
            it.games,
            what=_what(it),
            **_figures(it),
        )
    if win := next((it for it in found if it.metric == "win"), None):
        usual, reach = min(max(win.bots, _LEAD), 1 - 2 * _LEAD), NormalDist().inv_cdf
        spreads = (math.sqrt(share * (1 - share)) for share in (usual, usual + _LEAD))
        sure = (reach(1 - ALPHA / 2 / len(found)), reach(_POWER))
        needed = (sum(z * spread for z, spread in zip(sure, spreads, strict=True)) / _LEAD) ** 2
        if needed > win.games:
            yield _(
                "It takes about {games:,} games to notice, four times in five, that a win share is 10 points off.",
                games=int(round(needed, -1)),
            )
    elif seats > 1:
        yield _("Win shares are not compared, since the sheet does not say both who won and who sat where.")
