"""How much skill counts, how much the deal does, and how hard the decisions are."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from workbench.analysis.diagnosis.evidence import Evidence
from workbench.analysis.diagnosis.findings import FIGURE, Finding, Worry
from workbench.analysis.diagnosis.panel import DUEL, SEARCH
from workbench.analysis.effort import searches
from workbench.estimates.intervals import Sample
from workbench.estimates.measures import Estimate, Measure, estimate
from workbench.estimates.summary import best_game
from workbench.messages import _, keyed
from workbench.play.match import Match
from workbench.players.bot import LEARNED, Bot, NothingToGoOn, bot

_TOPIC = _("skill and luck")
_DIFFICULTY = _("difficulty")
_LEAST_SKILL = 0.25  # of the way from an even share to winning every game
_LEAST_SKILL_TOGETHER = 0.05  # likewise, where all play against the game
_MOST_LUCK = 0.8
_MOST_FORCED = 0.5


def skill(evidence: Evidence) -> Iterator[Finding]:
    """The best player against thoughtless ones. What it loses to them is down to luck; a draw settles nothing."""
    arena, panel = evidence.arena, evidence.panel
    player = evidence.bot if evidence.first else panel.expert or evidence.bot
    seconds, bots = (
        SEARCH / 4 if searches(player) else DUEL,
        _("{bot} against {rival}", bot=str(player), rival="random"),
    )
    duel = arena.duel(player, bot("random"), seconds)
    least = duel.even + duel.room * (_LEAST_SKILL_TOGETHER if evidence.together or arena.in_points else _LEAST_SKILL)
    yield Finding(
        _TOPIC,
        replace(duel.steadied, metric="skill", subject=keyed(_("against {bot}", bot="random"))),
        _("Set against random play, the best bot {figure}.", figure=duel.told(FIGURE)),
        Worry(_("give the choices more weight"), 0.75, low=least, needs_good_play=True),
        more=duel.caveat,
        bots=bots,
    )
    if not evidence.has_chance:
        nothing = Estimate("deal_decides", "game", True, Sample(evidence.games, 0, 0, (0, 0), (0, 0)))
        yield Finding(_TOPIC, nothing, _("Nothing is dealt or rolled, so luck settles no game."), bots=bots)
    elif not evidence.together:
        duel = arena.duel(player, bot("random"), seconds, unbeaten=True)
        if duel.gain.sample and duel.room and duel.drawn < 1:
            by_skill = duel.gain.sample.scaled(1 / duel.room).shifted(-duel.drawn)
            luck = by_skill.scaled(-1 / (1 - duel.drawn)).shifted(1).within(0, 1)
            yield Finding(
                _TOPIC,
                Estimate("deal_decides", "game", True, luck),
                _(
                    "Draws aside, luck settles {figure} of games, even for a good player against thoughtless ones.",
                    figure=FIGURE,
                )
                if duel.drawn
                else _(
                    "Luck settles {figure} of games, even between a good player and thoughtless ones.", figure=FIGURE
                ),
                Worry(_("give the players ways to answer a bad deal"), 0.76, high=_MOST_LUCK, needs_good_play=True),
                bots=bots,
            )


def difficulty(evidence: Evidence) -> Iterator[Finding]:
    options = pl.col("options")
    table = evidence.decisions.group_by("game", maintain_order=True).agg(
        options.cast(pl.Int64).sum(), forced=(options == 1).sum(), decisions=pl.len()
    )
    offered, forced = estimate(
        [
            Measure("options", "game", table, options, pl.col("decisions")),
            Measure("forced", "game", table, pl.col("forced"), pl.col("decisions"), share=True),
        ]
    )
    most = evidence.decisions.select(options.max()).collect().item() or 0
    sentence = _("A decision offers {figure} options on average, and at most {most:,}.", figure=FIGURE, most=most)
    yield Finding(_DIFFICULTY, offered, sentence, None, best_game(evidence.decisions, options))
    yield Finding(
        _DIFFICULTY,
        forced,
        _("{figure} of decisions have only one option.", figure=FIGURE),
        Worry(_("add choices, or skip those steps"), 0.3, high=_MOST_FORCED),
    )


def _obvious(player: Bot, match: Match, seed: int) -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", NothingToGoOn)  # with no score, the obvious move is a win or else any
        return player.choose(match, seed=seed)


def obvious_move(evidence: Evidence) -> Iterator[Finding]:
    """One search picks its move and another prices both, since the best of noisy values always looks too good."""
    searcher, rows = evidence.analyst, []
    player = evidence.quick if evidence.bot.kind == LEARNED else bot("greedy")
    for number, match in evidence.crossroads():
        obvious, searched = _obvious(player, match, number), searcher.choose(match, seed=number)
        values = {} if obvious == searched else searcher.values(match, seed=number + 10**9)
        rows.append((number, obvious == searched, values.get(searched, 0.0) - values.get(obvious, 0.0)))
    positions = pl.LazyFrame(rows, schema={"game": pl.Int64, "same": pl.Boolean, "cost": pl.Float64}, orient="row")
    table = positions.group_by("game", maintain_order=True).agg(pl.col("same", "cost").sum(), positions=pl.len())
    same, cost = estimate(
        [
            Measure("obvious_move_agrees", "game", table, pl.col("same"), pl.col("positions"), share=True),
            Measure("obvious_move_cost", "game", table, pl.col("cost"), pl.col("positions")),
        ]
    )
    bots = _("{bot} against {rival}", bot=str(player), rival=str(searcher))
    yield Finding(
        _DIFFICULTY,
        same,
        _("The obvious move is also the searched one in {figure} of real choices.", figure=FIGURE),
        bots=bots,
    )
    in_points = evidence.game.variant.blueprint.plays_for_score
    unit = _("expected score") if in_points else _("chance to win")
    sentence = _("By the search's reckoning, each obvious move costs {figure} in {unit}.", figure=FIGURE, unit=unit)
    cost = replace(cost, share=not in_points)
    yield Finding(_DIFFICULTY, cost, sentence, None, best_game(positions, pl.col("cost")), bots)
