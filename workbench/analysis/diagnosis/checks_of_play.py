"""What one run of equal bots shows about length, tension and scoring."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from workbench.analysis.diagnosis.evidence import Evidence
from workbench.analysis.diagnosis.findings import FIGURE, Ever, Finding, Never, Worry
from workbench.estimates.measures import Measure, estimate
from workbench.estimates.standard import part_points
from workbench.estimates.summary import best_game

_RUNAWAY = 0.9
_MOST_FROM_ONE_PART = 0.8
_OFTEN_SCORED, _HARDLY_EVER = 0.2, 0.02  # of the players, and of the games


def length(evidence: Evidence) -> Iterator[Finding]:
    summary, frames = evidence.summary, evidence.frames
    yield Finding(
        "length",
        summary["unfinished", "game"],
        f"{FIGURE} of games never finish.",
        Ever("see whether the players stall or the rules loop", 0.9),
        evidence.examples.get("unfinished"),
        never="No game was left unfinished",
        more=" The other figures leave them out." * bool(frames.unfinished),
    )
    if frames.unfinished == frames.count:
        return
    short, long = (
        frames.finished_games.select(pl.col("turns").quantile(tail).alias(f"{tail}") for tail in (0.05, 0.95))
        .collect()
        .row(0)
    )
    usual = f" Nine in ten take {short:,.0f} to {long:,.0f}." if short < long else ""
    yield Finding(
        "length",
        summary["turns", "game"],
        f"A game takes {FIGURE} turns on average.",
        None,
        evidence.examples["longest"],
        more=usual,
    )
    yield Finding("length", summary["decisions", "game"], f"A game asks for {FIGURE} decisions, all players together.")
    for ending in frames.endings:
        example = best_game(frames.finished_games, pl.col("ending").cast(pl.String) == ending)
        yield Finding("length", summary["ending", ending], f"{FIGURE} of games end by “{ending}”.", None, example)


def tension(evidence: Evidence) -> Iterator[Finding]:
    if not evidence.frames.has_scores or evidence.together:
        return
    sentence = f"The best score beats the next by {FIGURE} points on average."
    yield Finding(
        "tension", evidence.summary["margin", "game"], sentence, None, evidence.examples.get("most one-sided")
    )

    if evidence.frames.declares_teams and not evidence.frames.teams:
        return  # the standings do not say who was on which side at the time
    games = evidence.frames.finished_games.select("game", "turns")
    standings = evidence.standings.filter(evidence.frames.once_a_team(scoring=True))
    partners = {seat: team.seats[0] for team in evidence.frames.teams for seat in team.seats}
    if evidence.frames.declares_teams:
        standings = standings.group_by("game", "turn", pl.col("seat").replace(partners)).agg(pl.sum("score"))
    standings = standings.join(games, on="game")
    wins = evidence.frames.finished_players.select(
        "game", "seat", pl.sum("win").over("game", pl.col("seat").replace(partners))
    )
    leaders = (
        standings.filter(pl.col("score") == pl.col("score").max().over("game", "turn"))
        .filter(pl.len().over("game", "turn") == 1)  # a level score is nobody's lead
        .sort("game", "turn")
        .collect()
        .lazy()
    )
    changes = leaders.group_by("game").agg(changes=(pl.col("seat") != pl.col("seat").shift()).sum())
    changes = standings.select("game").unique().join(changes, on="game", how="left").fill_null(0).sort("game")
    halfway = leaders.filter(pl.col("turn") == pl.col("turns") // 2).join(wins, on=["game", "seat"]).sort("game")
    swings, holds_on = estimate(
        [
            Measure("lead_changes", "game", changes, pl.col("changes")),
            Measure("halfway_leader_wins", "game", halfway, pl.col("win"), share=True),
        ]
    )
    yield Finding(
        "tension", swings, f"The lead changes hands {FIGURE} times a game.", None, best_game(changes, pl.col("changes"))
    )
    yield Finding(
        "tension",
        holds_on,
        f"Whoever leads on points at halfway goes on to win {FIGURE} of the time.",
        Worry("shorten the game, or help those behind", 0.6, high=_RUNAWAY),
        best_game(halfway, pl.col("win")),
    )


def scoring(evidence: Evidence) -> Iterator[Finding]:
    frames = evidence.frames
    sizes = [part_points(frames, part).abs() for part in frames.parts]
    sides = {"winners": pl.col("win") > 0, "losers": pl.col("win") == 0}
    table = frames.finished_players.group_by("game", maintain_order=True).agg(
        *((size > 0).sum().alias(f"earned {i}") for i, size in enumerate(sizes)),
        *(
            (size * on_side).sum().alias(f"{side} {i}")
            for i, size in enumerate(sizes)
            for side, on_side in sides.items()
        ),
        seats=pl.len(),
    )
    measures = []
    for i, part in enumerate(frames.parts):
        measures.append(Measure("earned", part, table, pl.col(f"earned {i}"), pl.col("seats"), share=True))
        for side in sides:
            total = pl.sum_horizontal(f"{side} {j}" for j in range(len(sizes)))
            measures.append(Measure(f"{side}_share", part, table, pl.col(f"{side} {i}"), total, share=True))
    found = {each.key: each for each in estimate(measures)}
    for part in frames.parts:
        earned, name, example = found["earned", part], f"“{part}”", evidence.examples.get(f"most {part}")
        finding = Finding("scoring", earned, f"{FIGURE} of players end with points from {name}.", None, example)
        if _is_a_penalty(evidence, part):
            yield replace(finding, sentence=f"{FIGURE} of players lose points to {name}.")
        else:
            unreached = Never("make it easier to reach, or drop it", 0.4)
            yield replace(finding, worry=unreached, never=f"Nobody ended with points from {name}")
            if (earned.value or 0) >= _OFTEN_SCORED and len(sizes) > 1:
                yield from _sway(evidence, part)
        if earned.value and len(sizes) > 1:
            lopsided = Worry("try raising the other ways to score", 0.35, high=_MOST_FROM_ONE_PART)
            for side in sides:
                sentence = f"{name} makes up {FIGURE} of the points that {side} gain or lose."
                worry = lopsided if side == "winners" and len(sizes) > 2 else None
                yield Finding("scoring", found[f"{side}_share", part], sentence, worry, example if worry else None)


def _is_a_penalty(evidence: Evidence, part: str) -> bool:
    """Good players may never pay one, so beginners are asked too."""
    first = evidence.first or evidence
    for frames in (each.frames for each in (first, first.beginners)):
        points = part_points(frames, part)
        least, most = frames.finished_players.select(least=points.min(), most=points.max()).collect().row(0)
        if least or most:
            return bool(most <= 0)
    return False


def _sway(evidence: Evidence, part: str) -> Iterator[Finding]:
    """In games that the best score wins: how often it would be another seat's without the part."""
    frames = evidence.frames
    if evidence.together or frames.teams or frames.declares_teams:
        return
    score = pl.col("score")
    leads, rest = score == score.max(), score - pl.col("points")
    games = frames.finished_players.select("game", "score", "win", points=part_points(frames, part))
    table = games.group_by("game", maintain_order=True).agg(
        by_score=(leads | (pl.col("win") == 0)).all(),
        swayed=(leads != (rest == rest.max())).any(),
        differs=pl.col("points").n_unique() > 1,
    )
    if table.select(pl.col("by_score").all() & pl.col("differs").any()).collect().item():
        (swayed,) = estimate([Measure("changes_winner", part, table, pl.col("swayed"), share=True)])
        worry = Worry("make it count for more, or drop it", 0.4, low=_HARDLY_EVER)
        sentence = f"Leaving out “{part}” would change the winner of {FIGURE} of games."
        yield Finding("scoring", swayed, sentence, worry, evidence.examples.get(f"most {part}"))
