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
from workbench.messages import _, quoted

_LENGTH, _TENSION, _SCORING = _("length"), _("tension"), _("scoring")
_FAIR_RACE = -0.415  # the halfway leader of a race by even steps wins about the number of sides to this power
_RUNAWAY = 0.4  # of the way from there to every game
_MOST_FROM_ONE_PART = 0.8
_OFTEN_SCORED, _HARDLY_EVER = 0.2, 0.02  # of the players, and of the games


def length(evidence: Evidence) -> Iterator[Finding]:
    summary, frames = evidence.summary, evidence.frames
    yield Finding(
        _LENGTH,
        summary["unfinished", "game"],
        _("{figure} of games never finish.", figure=FIGURE),
        Ever(_("see whether the players stall or the rules loop"), 0.9),
        evidence.examples.get("unfinished"),
        never=_("No game was left unfinished in {games}.", games=FIGURE),
        more=_("The other figures leave them out.") if frames.unfinished else "",
    )
    if frames.unfinished == frames.count:
        return
    short, long = (
        frames.finished_games.select(pl.col("turns").quantile(tail).alias(f"{tail}") for tail in (0.05, 0.95))
        .collect()
        .row(0)
    )
    usual = _("Nine in ten take {short:,.0f} to {long:,.0f}.", short=short, long=long) if short < long else ""
    yield Finding(
        _LENGTH,
        summary["turns", "game"],
        _("A game takes {figure} turns on average.", figure=FIGURE),
        None,
        evidence.examples["longest"],
        more=usual,
    )
    yield Finding(
        _LENGTH,
        summary["decisions", "game"],
        _("A game asks for {figure} decisions, all players together.", figure=FIGURE),
    )
    for ending in frames.endings:
        example = best_game(frames.finished_games, pl.col("ending").cast(pl.String) == ending)
        yield Finding(
            _LENGTH,
            summary["ending", ending],
            _("{figure} of games end by “{ending}”.", figure=FIGURE, ending=ending),
            None,
            example,
        )


def tension(evidence: Evidence) -> Iterator[Finding]:
    if not evidence.frames.has_scores or evidence.together:
        return
    sentence = _("The best score beats the next by {figure} points on average.", figure=FIGURE)
    yield Finding(_TENSION, evidence.summary["margin", "game"], sentence, None, evidence.examples.get("most one-sided"))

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
    fair = (len(evidence.frames.seats) - len(partners) + len(evidence.frames.teams)) ** _FAIR_RACE
    yield Finding(
        _TENSION,
        swings,
        _("The lead changes hands {figure} times a game.", figure=FIGURE),
        None,
        best_game(changes, pl.col("changes")),
    )
    yield Finding(
        _TENSION,
        holds_on,
        _("Whoever leads on points at halfway goes on to win {figure} of the time.", figure=FIGURE),
        Worry(_("shorten the game, or help those behind"), 0.6, high=fair + _RUNAWAY * (1 - fair)),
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
        earned, name, example = found["earned", part], quoted(part), evidence.examples.get(f"most {part}")
        finding = Finding(
            _SCORING,
            earned,
            _("{figure} of players end with points from {name}.", figure=FIGURE, name=name),
            None,
            example,
        )
        if _is_a_penalty(evidence, part):
            yield replace(finding, sentence=_("{figure} of players lose points to {name}.", figure=FIGURE, name=name))
        else:
            unreached = Never(_("make it easier to reach, or drop it"), 0.4)
            yield replace(
                finding,
                worry=unreached,
                never=_("Nobody ended with points from {name} in {games}.", name=name, games=FIGURE),
            )
            if (earned.value or 0) >= _OFTEN_SCORED and len(sizes) > 1:
                yield from _sway(evidence, part)
        if earned.value and len(sizes) > 1:
            lopsided = Worry(_("try raising the other ways to score"), 0.35, high=_MOST_FROM_ONE_PART)
            for side in sides:
                who = _("winners") if side == "winners" else _("losers")
                sentence = _(
                    "{name} makes up {figure} of the points that {who} gain or lose.", name=name, figure=FIGURE, who=who
                )
                worry = lopsided if side == "winners" and len(sizes) > 2 else None
                yield Finding(_SCORING, found[f"{side}_share", part], sentence, worry, example if worry else None)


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
        worry = Worry(_("make it count for more, or drop it"), 0.4, low=_HARDLY_EVER)
        sentence = _("Leaving out “{part}” would change the winner of {figure} of games.", part=part, figure=FIGURE)
        yield Finding(_SCORING, swayed, sentence, worry, evidence.examples.get(f"most {part}"))
