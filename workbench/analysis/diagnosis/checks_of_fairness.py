"""Whether every seat, side and role has its chance."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from workbench.analysis.diagnosis.evidence import Evidence
from workbench.analysis.diagnosis.findings import FIGURE, Finding, Worry
from workbench.estimates.measures import Estimate, Measure, estimate
from workbench.estimates.standard import outcomes
from workbench.estimates.summary import best_game
from workbench.estimates.wording import figure, seat_name
from workbench.messages import _, capitalised, keyed

_TOPIC = _("fairness")
_SEAT_SLACK, _ROLE_SLACK = 0.02, 0.05
_SLACK_IN_DOUBT = 0.2  # a bad bot may simply have learned one seat better than another
_LOPSIDED = 0.3  # of the way from even to every win. Sides that are dealt are often meant to be a little uneven
_MOST_TIES = 0.2
_NEARLY_ALL = 0.95


def fairness(evidence: Evidence) -> Iterator[Finding]:
    if evidence.together:
        rows = evidence.arena.outcomes(evidence.frames)
        (won,) = estimate([Measure("beaten", "game", rows, pl.col("win"), share=True)])
        yield Finding(
            _TOPIC,
            won,
            _("The game is beaten {figure} of the time.", figure=FIGURE),
            None,
            evidence.examples.get("seat 0 wins"),
        )
        return
    yield from _seats(evidence)
    yield from _dealt_sides(evidence)
    sides = list(_undeclared_sides(evidence))
    yield from sides
    yield Finding(
        _TOPIC,
        evidence.summary["tie", "game"],
        _("{figure} of games end in a tie or a shared win.", figure=FIGURE),
        None if sides else Worry(_("unless they are meant to win together, add a tie-break"), 0.5, high=_MOST_TIES),
        best_game(outcomes(evidence.frames).filter("tie"), pl.col("tie")),
    )


def _seats(evidence: Evidence) -> Iterator[Finding]:
    sides = _seated_sides(evidence)
    even = _even(_seated_sides(evidence.first) if evidence.first else sides)
    apart = even - _even(sides)
    slack = _SLACK_IN_DOUBT if evidence.doubt else _SEAT_SLACK
    behind = 0.75 if len(sides) > 2 else 0.1  # of two sides, that only repeats the other's edge
    for seats, won in sides.items():
        if won.sample and apart:
            won = replace(won, sample=replace(won.sample, mean=won.sample.mean + apart).within(0, 1))
        ahead = (won.value or 0) > even
        advice = (
            _("try a handicap for it, or let the start pass round") if ahead else _("try giving it something extra")
        )
        name = capitalised(won.subject) if len(seats) == 1 else _("The team of {subject}", subject=won.subject)
        lost = evidence.frames.finished_players.filter(seat=seats[0], win=0)
        yield Finding(
            _TOPIC,
            won,
            _(
                "{name} wins {figure} of games, where {even} would be even.",
                name=name,
                figure=FIGURE,
                even=figure(even, share=True),
            ),
            Worry(advice, 0.8 if ahead else behind, even, even, slack, may_be_a_habit=True),
            evidence.examples.get(f"seat {seats[0]} wins") if ahead else best_game(lost, pl.col("win")),
        )


def _even(sides: dict[tuple[int, ...], Estimate]) -> float:
    """It differs between bots where the game can beat everyone, or where dealt sides differ in size."""
    return round(sum(won.value or 0 for won in sides.values()) / len(sides), 9)


def _seated_sides(evidence: Evidence) -> dict[tuple[int, ...], Estimate]:
    """The win share of each fixed team, and of each other seat."""
    sides: dict[tuple[int, ...], Estimate] = {}
    teams = {seat: team for team in (evidence.first or evidence).frames.teams for seat in team.seats}
    for seat in evidence.frames.seats:
        team = teams.get(seat)
        if evidence.frames.declares_teams:  # a seat's part would make a win with many partners look small
            rows, name = evidence.frames.with_whole_wins.filter(seat=seat), team.name if team else seat_name(seat)
            (sides[team.seats if team else (seat,)],) = estimate(
                [Measure("win", name, rows, pl.col("win"), share=True)]
            )
        elif team is None:
            sides[seat,] = evidence.summary["win", f"seat {seat}"]
        elif team.seats not in sides:
            rows = evidence.frames.finished_players.filter(pl.col("seat").is_in(team.seats))
            table = rows.group_by("game", maintain_order=True).agg(pl.sum("win"))
            (sides[team.seats],) = estimate([Measure("win", team.name, table, pl.col("win"), share=True)])
    return sides


def _dealt_sides(evidence: Evidence) -> Iterator[Finding]:
    frames = evidence.frames
    teams = frames.labels("team") if not frames.teams else []
    sides = max(len(teams), 2)
    for team in teams:
        sentence, example = (
            _("The team “{team}” wins {figure} of games.", team=team, figure=FIGURE),
            evidence.examples.get(f"team {team} wins"),
        )
        yield Finding(_TOPIC, evidence.summary["win", f"team {team}"], sentence, _lopsided(sides), example)
    for role in frames.labels("role"):
        won, even = evidence.summary["win", f"role {role}"], 1 / len(frames.seats)
        ahead = (won.value or 0) > even
        advice = _("try making that role weaker") if ahead else _("try making that role stronger")
        # Within a team, a role only shares its side's fortune.
        worry = None if frames.declares_teams else Worry(advice, 0.8 if ahead else 0.7, even, even, _ROLE_SLACK)
        shown = frames.finished_players.filter((pl.col("win") > 0) == ahead, role=role)
        yield Finding(
            _TOPIC,
            won,
            _("The role “{role}” wins {figure} of its games.", role=role, figure=FIGURE),
            worry,
            best_game(shown, pl.col("win")),
        )


def _undeclared_sides(evidence: Evidence) -> Iterator[Finding]:
    """Where a changing group of one size always shares the win, or else all the rest do, those are two sides."""
    first, seats = (evidence.first or evidence).frames, evidence.game.seats
    if first.declares_teams or first.teams or seats < 3:
        return
    columns = {"winners": (pl.col("win") > 0).sum(), "scores": pl.col("score").n_unique()}
    games = first.per_game(**columns).collect()
    if games.is_empty():
        return
    size = games["winners"].mode().min()
    assert isinstance(size, int)
    fits = games.select(pl.col("winners").is_in([size, seats - size]).mean(), rival=(pl.col("winners") > 1).any())
    is_sided = fits["winners"][0] >= _NEARLY_ALL and fits["rival"][0] and (games["scores"] <= 2).all()
    if not is_sided or size in (0, seats) or (size == 1 and (seats == 3 or fits["winners"][0] < 1)):
        return
    rows = evidence.frames.per_game(**columns).join(evidence.frames.finished_games, on="game", maintain_order="left")
    sides = {keyed(_("the side of {size}", size=size)): pl.col("winners") == size}
    if 2 * size == seats:
        sides = {
            keyed(_("the side that wins by “{ending}”", ending=it)): pl.col("ending").cast(pl.String) == it
            for it in first.endings
        }
    more = _("The rules declare no teams, so bots do not help their partners. Declare them for a truer figure.")
    for name, won in sides.items():
        (share,) = estimate([Measure("win", name, rows, won, share=True)])
        sentence = _("{name} wins {figure} of games.", name=capitalised(name), figure=FIGURE)
        worry = _lopsided(2) if 2 * size != seats or len(sides) == 2 else None
        yield Finding(_TOPIC, share, sentence, worry, best_game(rows.filter(won), won), more=more)


def _lopsided(sides: int) -> Worry:
    return Worry(_("try giving the other side more to work with"), 0.85, high=1 / sides + _LOPSIDED * (1 - 1 / sides))
