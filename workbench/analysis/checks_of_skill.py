"""How much skill counts, how much the deal does, and how hard the decisions are."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from workbench.analysis.evidence import Duel, Evidence
from workbench.analysis.findings import FIGURE, Finding, Worry
from workbench.estimates.measures import Measure, estimate
from workbench.estimates.summary import best_game
from workbench.estimates.wording import figure
from workbench.play.match import Match
from workbench.players.bot import Bot, NothingToGoOn, bot

_LEAST_SKILL = 0.25  # of the way from an even share to winning every game
_LEAST_SKILL_TOGETHER = 0.05  # more games won, where all play against the game
_MOST_FROM_THE_DEAL = 0.8
_MOST_FORCED = 0.5


def skill(evidence: Evidence) -> Iterator[Finding]:
    """The first rung of the ladder: thinking against not thinking."""
    player = evidence.thinker or (evidence.searcher if evidence.bot.kind == "random" else evidence.bot)
    duel = evidence.duel(player, bot("random"))
    best = evidence.frames.finished_players.select(pl.max("win")).collect().item() or 1.0  # a half, in teams of two
    least = duel.even + (_LEAST_SKILL_TOGETHER if evidence.together else _LEAST_SKILL * (best - duel.even))
    yield Finding(
        "skill and luck",
        replace(duel.won, metric="skill", subject="against random"),
        _rung(evidence, player, bot("random"), duel),
        Worry("Thinking barely changes who wins. Give the choices more weight.", 0.75, low=least),
        bots=f"{player} against random",
    )


def depth(evidence: Evidence) -> Iterator[Finding]:
    """The second rung: looking ahead against taking the obvious move."""
    searcher, obvious = evidence.searcher, evidence.obvious
    duel = evidence.duel(searcher, obvious)
    if duel.gains():
        meaning = "Looking ahead pays."
    elif duel.loses():
        meaning = "A search this short is no match for the obvious move."
    else:
        meaning = "These games cannot tell whether looking ahead pays."
    won = replace(duel.won, metric="skill", subject=f"against {obvious.kind}")
    sentence = f"{_rung(evidence, searcher, obvious, duel)} {meaning}"
    yield Finding("skill and luck", won, sentence, bots=f"{searcher} against {obvious}")


def _rung(evidence: Evidence, player: Bot, others: Bot, duel: Duel) -> str:
    usual = figure(duel.even, share=True)
    if evidence.together:
        return f"With {player} play, {FIGURE} of games are won; with {others} play, {usual}.{duel.caveat}"
    return f"One {player} player against {others} play wins {FIGURE} of games, where {usual} is even.{duel.caveat}"


def luck(evidence: Evidence) -> Iterator[Finding]:
    """Play each seed twice, with other slips. The correlation between the two outcomes is the seed's part."""
    player, first, second = evidence.same_deals()
    outcomes = first.finished_players.select("game", "seat", a="win").join(
        second.finished_players.select("game", "seat", b="win"), on=["game", "seat"], maintain_order="left"
    )
    usual = ((pl.col("a") + pl.col("b")) / 2).mean().over("seat")
    a, b = pl.col("a"), pl.col("b")
    table = (
        outcomes.with_columns(a - usual, b - usual)
        .group_by("game", maintain_order=True)
        .agg(together=(a * b).sum(), apart=((a * a + b * b) / 2).sum().round(12))
    )
    (found,) = estimate([Measure("deal_decides", "game", table, pl.col("together"), pl.col("apart"))])
    if found.sample:
        sample = replace(found.sample, mean=min(max(found.sample.mean, 0), 1), extremes=(-1, 1), limits=(0, 1))
        yield Finding(
            "skill and luck",
            replace(found, share=True, sample=sample),
            f"The deal and the dice alone settle {FIGURE} of who wins, among players who sometimes slip.",
            Worry("How they play hardly matters. Give them ways to answer a bad deal.", 0.7, high=_MOST_FROM_THE_DEAL),
            bots=str(player),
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
    sentence = f"A decision offers {FIGURE} options on average, and at most {most:,}."
    yield Finding("difficulty", offered, sentence, None, best_game(evidence.decisions, options))
    yield Finding(
        "difficulty",
        forced,
        f"{FIGURE} of decisions have only one option.",
        Worry("Players mostly go through the motions: add choices, or skip those steps.", 0.3, high=_MOST_FORCED),
    )


def _obvious(player: Bot, match: Match, seed: int) -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", NothingToGoOn)  # with no score, the obvious move is a win or else any
        return player.choose(match, seed=seed)


def obvious_move(evidence: Evidence) -> Iterator[Finding]:
    """One search picks its move and another prices both, since the best of noisy values always looks too good."""
    searcher, rows = evidence.analyst, []
    for number, match in evidence.crossroads():
        obvious, searched = _obvious(evidence.obvious, match, number), searcher.choose(match, seed=number)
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
    bots = f"{evidence.obvious} against {searcher}"
    yield Finding(
        "difficulty", same, f"The obvious move is also the searched one in {FIGURE} of real choices.", bots=bots
    )
    in_points = evidence.game.variant.blueprint.plays_for_score
    unit = "expected score" if in_points else "chance to win"
    sentence = f"By the search's reckoning, each obvious move costs {FIGURE} in {unit}."
    cost = replace(cost, share=not in_points)
    yield Finding("difficulty", cost, sentence, None, best_game(positions, pl.col("cost")), bots)
