"""`wb.collect`: matches that were played by hand, or the scores of real games, as a run."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl

from workbench.errors import WorkbenchError, brief, listing
from workbench.files import FileName, checked_path
from workbench.messages import _
from workbench.play.game import Game, checked_game
from workbench.play.match import Match
from workbench.play.steps import PERSON, Chosen, choosers
from workbench.runs.batches import GAMES_SCHEMA, label_schema, score_schema
from workbench.runs.run import Run
from workbench.runs.scoresheets.reading import read_scores

MOST_MATCHES = 100_000


def collect(
    matches: Iterable[Any] | Match | FileName,
    game: Game | None = None,
    *,
    headings: Mapping[str, str | None] | None = None,
    tab: str | None = None,
    encoding: str | None = None,
) -> Run:
    """People's games as a run, with the label "person" in `players.bot` wherever no bot chose the actions.

    It takes matches, tables and the matches of a playtest, all of one game with the same parameters. A table counts
    once, by its main line, since its branches are not games of their own.

    Or it takes a spreadsheet of scores and its `game`. `headings` maps the sheet's own headings to "total", "name", a
    part of the score and so on, or to None. `wb.compare(people, bots)` then says what differs by more than chance.
    """
    if isinstance(matches, str | os.PathLike):
        if game is None:
            problem = _(
                "wb.collect takes a list of matches, not {given} alone. A sheet needs its game, as in "
                'wb.collect("scores.xlsx", game).',
                given=brief(matches),
            )
            raise WorkbenchError(problem)
        return read_scores(checked_path(matches), checked_game(game), headings, tab, encoding)
    if (game, headings, tab, encoding) != (None,) * 4:
        raise WorkbenchError(_("A game, headings, tab and encoding go with the path of a sheet. Matches need none."))
    given = matches if isinstance(matches, Iterable) else [matches]
    played = [_as_match(match) for match in itertools.islice(given, MOST_MATCHES + 1)]
    if not 1 <= len(played) <= MOST_MATCHES:
        raise WorkbenchError(f"wb.collect takes 1 to {MOST_MATCHES:,} matches, as in wb.collect([table.match]).")
    for number, match in enumerate(played):
        _check_alike(played[0], match, number)
    games = [
        (number, match.seed, match.turn, len(match.history), match.over, match.ending)
        for number, match in enumerate(played)
    ]
    schema = {"game": pl.Int64(), "seat": pl.Int64(), "bot": pl.String()}
    scores = score_schema(played[0].variant.blueprint)
    schema |= {"score": scores.pop("score"), "win": pl.Float64(), **scores, **label_schema(played[0].variant.blueprint)}
    players = pl.DataFrame([row for it in enumerate(played) for row in _players(*it)], schema, orient="row")
    events = pl.concat(match.events.with_columns(game=pl.lit(number, pl.Int64)) for number, match in enumerate(played))
    return Run(
        {"games": pl.DataFrame(games, GAMES_SCHEMA, orient="row"), "players": players, "events": events},
        description=" and ".join(map(_plural, players["bot"].unique(maintain_order=True))) + ", at the table",
        game=played[0].game,
        recipe=None if any(match.is_resampled for match in played) else {"matches": list(map(_recipe, played))},
        replayer=lambda number: played[number].at(len(played[number].history)),
    )


def match_from(recipe: Mapping[str, Any], game: Game) -> Match:
    """One of the matches in a collected run's recipe, played again."""
    match = game.new(recipe["seed"], position=recipe["position"] and dict(recipe["position"]))
    match.apply_all(map(Chosen, recipe["actions"], recipe["chosen_by"]))
    return match


def _recipe(match: Match) -> dict[str, Any]:
    chosen_by = [action.by for action in match.played]
    return {"seed": match.seed, "position": match.start_position, "actions": match.history, "chosen_by": chosen_by}


def _as_match(thing: Any) -> Match:
    """A copy, so that the run stays as it is when play goes on."""
    if hasattr(type(thing), "branches"):
        thing = thing.branches[0]
    elif hasattr(type(thing), "resume"):
        thing = thing.resume()
    if not isinstance(thing, Match):
        raise WorkbenchError(f"wb.collect takes a list of matches, tables or playtest.matches, not {brief(thing)}.")
    return thing.at(len(thing.history))


def _check_alike(first: Match, match: Match, number: int) -> None:
    one, other = first.variant, match.variant
    if one.blueprint.fingerprint != other.blueprint.fingerprint:
        raise WorkbenchError(
            f"Match {number} ({match.game.title}) was played by other rules than match 0 ({first.game.title}). "
            "Collect each version's matches by themselves."
        )
    declared = one.blueprint.parameters
    if differing := [name for name in declared if not declared[name].same(one.values[name], other.values[name])]:
        raise WorkbenchError(
            f"Match {number} differs from match 0 in {listing(differing)}, and a run has one set of parameters. "
            "Collect each set by itself, and chart them together with one.chart(beside=other)."
        )


def _players(number: int, match: Match) -> list[Sequence[object]]:
    decisions = [(step.decision.player, step.decision.by) for step in match.steps if step.decision]
    by_seat, winners = choosers(decisions, match.game.seats), match.winners
    everyone = sorted({by for seat, by in decisions}) or [PERSON]  # for a seat that never came to choose
    rows: list[Sequence[object]] = []
    for seat, (score, parts) in enumerate(zip(match.scores, match.score_parts, strict=True)):
        win = None if not match.over else 1 / len(winners) if seat in winners else 0.0
        label = " + ".join(by_seat[seat] or (everyone if len(everyone) == 1 else ["never chose"]))
        rows.append((number, seat, label, score, win, *parts.values(), *_labels(match, seat)))
    return rows


def _labels(match: Match, seat: int) -> list[object]:
    machine = match.machine
    answers = {"team": machine.team, "role": machine.role, "team_score": machine.team_score}
    return [answers[name](seat) for name in label_schema(match.variant.blueprint)]


def _plural(label: str) -> str:
    return "people" if label == PERSON else label if " + " in label or label == "never chose" else f"{label} bots"
