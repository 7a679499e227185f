"""What one run of equal bots shows about fairness, length, tension and scoring."""

from __future__ import annotations

from collections.abc import Iterator

import polars as pl

from workbench.analysis.evidence import Evidence
from workbench.analysis.findings import FIGURE, Ever, Finding, Never, Worry
from workbench.estimates.measures import Estimate, Measure, estimate
from workbench.estimates.standard import outcomes, part_points
from workbench.estimates.summary import best_game
from workbench.estimates.wording import figure

_SEAT_SLACK = 0.02
_MOST_TIES = 0.2
_RUNAWAY = 0.9
_MOST_FROM_ONE_PART = 0.8


def fairness(evidence: Evidence) -> Iterator[Finding]:
    if evidence.together:
        (won,) = estimate([Measure("beaten", "game", evidence.outcomes(evidence.frames), pl.col("win"), share=True)])
        sentence = f"The game is beaten {FIGURE} of the time."
        yield Finding("fairness", won, sentence, None, evidence.examples.get("seat 0 wins"))
        return
    sides = _sides(evidence)
    even = sum(won.value or 0 for won in sides.values()) / len(sides)  # less if the game can beat everyone
    for seats, won in sides.items():
        ahead, side = (won.value or 0) > even, "seat" if len(seats) == 1 else "team"
        advice = (
            f"That {side} has an edge: try a handicap for it, or let the start pass round."
            if ahead
            else f"That {side} starts behind: try giving it something extra."
        )
        name = won.subject.capitalize() if len(seats) == 1 else f"The team of {won.subject}"
        yield Finding(
            "fairness",
            won,
            f"{name} wins {FIGURE} of games, where {figure(even, share=True)} would be even.",
            Worry(advice, 0.8 if ahead else 0.75, even, even, _SEAT_SLACK),
            evidence.examples.get(f"seat {seats[0]} wins") if ahead else None,
        )
    for team in evidence.frames.labels("team") if not evidence.frames.teams else ():
        # Sides that are dealt or that change are often meant to be uneven, so this is no worry.
        sentence, example = f"The team “{team}” wins {FIGURE} of games.", evidence.examples.get(f"team {team} wins")
        yield Finding("fairness", evidence.summary["win", f"team {team}"], sentence, None, example)
    yield Finding(
        "fairness",
        evidence.summary["tie", "game"],
        f"{FIGURE} of games end in a tie or a shared win.",
        Worry("Unless the players are meant to win together, add a tie-break.", 0.5, high=_MOST_TIES),
        best_game(outcomes(evidence.frames).filter("tie"), pl.col("tie")),
    )


def _sides(evidence: Evidence) -> dict[tuple[int, ...], Estimate]:
    """The win share of each team, and of each seat that plays alone."""
    sides: dict[tuple[int, ...], Estimate] = {}
    teams = {seat: team for team in (evidence.first or evidence).frames.teams for seat in team.seats}
    for seat in evidence.frames.seats:
        team = teams.get(seat)
        if evidence.frames.declares_teams:  # a seat's part would make a win with many partners look small
            rows, name = evidence.frames.with_whole_wins.filter(seat=seat), str(team or f"seat {seat}")
            (sides[team.seats if team else (seat,)],) = estimate(
                [Measure("win", name, rows, pl.col("win"), share=True)]
            )
        elif team is None:
            sides[seat,] = evidence.summary["win", f"seat {seat}"]
        elif team.seats not in sides:
            rows = evidence.frames.finished_players.filter(pl.col("seat").is_in(team.seats))
            table = rows.group_by("game", maintain_order=True).agg(pl.sum("win"))
            (sides[team.seats],) = estimate([Measure("win", str(team), table, pl.col("win"), share=True)])
    return sides


def length(evidence: Evidence) -> Iterator[Finding]:
    summary, frames = evidence.summary, evidence.frames
    if frames.unfinished:
        sentence = f"{frames.unfinished:,} of {frames.count:,} games never finished, which is {FIGURE}."
    else:
        sentence = f"Every game finished, so the share that never would is {FIGURE}."
    advice = "The other figures leave them out. Replay one to see whether the players stall or the rules loop."
    yield Finding(
        "length", summary["unfinished", "game"], sentence, Ever(advice, 0.9), evidence.examples.get("unfinished")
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
        f"A game takes {FIGURE} turns on average.{usual}",
        None,
        evidence.examples["longest"],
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
        Worry("The second half rarely matters: shorten the game, or help those behind.", 0.6, high=_RUNAWAY),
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
        sentence = f"{FIGURE} of players end with points from {name}."
        if earned.value == 0:
            sentence = f"Nobody ended with points from {name} in {earned.games:,} games."
        yield Finding("scoring", earned, sentence, Never("Make it easier to reach, or drop it.", 0.4), example)
        if earned.value and len(sizes) > 1:
            lopsided = Worry("The other ways to score hardly count beside it.", 0.35, high=_MOST_FROM_ONE_PART)
            for side in sides:
                sentence = f"{name} makes up {FIGURE} of the points that {side} gain or lose."
                worry = lopsided if side == "winners" and len(sizes) > 2 else None
                yield Finding("scoring", found[f"{side}_share", part], sentence, worry, example if worry else None)
