"""A sheet of scores as a run."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from workbench.errors import WorkbenchError, brief, listing, notify, suggest
from workbench.estimates.frames import NAME_COLUMN
from workbench.estimates.measures import estimate_share
from workbench.estimates.wording import figure
from workbench.messages import _, joined, ngettext
from workbench.play.game import Game
from workbench.play.steps import PERSON
from workbench.rules.cells import folded
from workbench.rules.fields import PLAYERS
from workbench.rules.headings import Headings
from workbench.rules.sheets import find_lines
from workbench.runs.batches import GAMES_SCHEMA, label_schema, score_schema
from workbench.runs.run import Run
from workbench.runs.scoresheets import headings as columns
from workbench.runs.scoresheets.layouts import Layout, Played
from workbench.runs.scoresheets.results import Reader, Result, player_count

_NO_RESULTS = (columns.GAME, columns.DATE, columns.SEAT, columns.NAME, columns.PLAYERS)


def read_scores(
    path: Path, game: Game, headings: Mapping[str, str | None] | None, tab: str | None, encoding: str | None
) -> Run:
    for option, text in {"tab": tab, "encoding": encoding}.items():
        if not isinstance(text, str | None):
            raise WorkbenchError(_("{option} takes a name, not {given}.", option=option, given=brief(text)))
    known = columns.known_headings(game) | _own_headings(game, {} if headings is None else headings)
    sought = Headings(list(dict.fromkeys(filter(None, known.values()))), known, [], call="wb.collect")
    found = find_lines(path, sought, subject="scores", tab=tab, encoding=encoding)
    is_one_side = game.description.is_cooperative or game.seats == 1
    played = _in_use(found.name, Layout(found, known, game.seats, is_one_side).games())
    if not played:
        raise WorkbenchError(_("{file} has no scores or winners under its headings.", file=found.name))
    game, played = _of_one_size(found.name, game, played)
    results = Reader(found.name, game, played, found.decimal_comma).results()
    if not is_one_side and all(player.seat is None for result in results for player in result.players):
        notify(
            _(
                "{file} does not say who sat where, so it tells nothing about seats. A column Turn order, a column "
                "First player, or headings such as Player 1 would.",
                file=found.name,
            )
        )
    return _run(game, results)


def _own_headings(game: Game, headings: object) -> dict[str, str | None]:
    if not isinstance(headings, Mapping) or not all(isinstance(heading, str) for heading in headings):
        raise WorkbenchError(_("headings takes a dict such as {{'Sum': 'total'}}, not {given}.", given=brief(headings)))
    meant: dict[object, str | None] = {None: None, **{column: column for column in columns.COLUMNS}}
    meant |= {"score": columns.TOTAL} | {part: columns.part_column(part) for part in game.description.score_parts}
    for column in headings.values():
        if not isinstance(column, str | None) or column not in meant:
            problem = _("A sheet of scores has no column {column}.", column=brief(column))
            raise WorkbenchError(joined([problem, suggest(column, map(str, filter(None, meant)), most=40)]))
    return {folded(heading): meant[column] for heading, column in headings.items()}


def _in_use(file: str, games: Sequence[Played]) -> list[Played]:
    """A sheet may be ruled for more games than were played, with their numbers and sums filled in."""

    def results(game: Played) -> set[str]:
        rows = [game.cells, *(player.cells for player in game.players)]
        return {it.text or it.fault for row in rows for name, it in row.items() if name not in _NO_RESULTS} - {""}

    used, zeros = [game for game in games if results(game)], []
    while used and results(used[-1]) == {"0"}:
        zeros.append(used.pop().row)
    if zeros:
        problem = _(
            "{file}: from row {row} on there are only zeros, which were left out. If those are games, say who won.",
            file=file,
            row=zeros[-1],
        )
        notify(problem)
    return used


def _of_one_size(file: str, game: Game, played: Sequence[Played]) -> tuple[Game, list[Played]]:
    """A run has one number of players."""
    counts = [player_count(it) or game.seats for it in played]
    if game.seats not in counts:
        usual = Counter(counts).most_common(1)[0][0]
        example = played[counts.index(usual)]
        names = [it.cells[columns.NAME].text for it in example.players if columns.NAME in it.cells]
        problem = _(
            "{file}: the game from row {row} has {found} players ({names}), and {game} is loaded for {seats}.",
            file=file,
            row=example.row,
            found=usual,
            names=listing(names) or "?",
            game=game.title,
            seats=game.seats,
        )
        with contextlib.suppress(WorkbenchError):
            game = game.replace(**{PLAYERS: usual})
        if game.seats != usual:
            advice = _("Give every player a row or a column, and every game its number in a column Game.")
            raise WorkbenchError(joined([problem, advice]))
        notify(joined([problem, _("The run is for players={count}, as its bots should be.", count=usual)]))
    for count in sorted(set(counts) - {game.seats}):
        rows = [it.row for it, each in zip(played, counts, strict=True) if each == count]
        notify(
            _(
                "{file}: the games from row {rows} have {count} players and not {seats}, so they were left out. If "
                "no row is missing, collect them apart, with game.replace(players={count}).",
                file=file,
                rows=listing(rows, 6),
                count=count,
                seats=game.seats,
            )
        )
    return game, [it for it, count in zip(played, counts, strict=True) if count == game.seats]


def _run(game: Game, results: Sequence[Result]) -> Run:
    blueprint = game.variant.blueprint
    scores, labels = score_schema(blueprint), label_schema(blueprint)
    if not all(player.team for result in results for player in result.players):
        labels.pop("team_score", None)  # without it, nothing is worked out by team
    schema = {"game": pl.Int64(), "seat": pl.Int64(), "bot": pl.String(), "score": scores.pop("score")}
    schema |= {"win": pl.Float64(), **scores, **labels}
    if NAME_COLUMN in schema:
        raise WorkbenchError(_("A part of the score is called 'name', as the players' names are. Rename it."))
    rows = []
    for number, result in enumerate(results):
        winners = sum(bool(player.won) for player in result.players)
        for it in sorted(result.players, key=lambda player: game.seats if player.seat is None else player.seat):
            win = None if it.won is None else it.won / max(winners, 1)
            own = {"team": it.team, "role": it.role, "team_score": it.team_total}
            rows.append((number, it.seat, PERSON, it.total, win, *it.parts.values(), *map(own.get, labels), it.name))
    games = [(number, None, result.turns, None, True, None) for number, result in enumerate(results)]
    tables = {
        "games": pl.DataFrame(games, GAMES_SCHEMA, orient="row"),
        "players": pl.DataFrame(rows, {**schema, NAME_COLUMN: pl.String()}, orient="row"),
    }
    run = Run(tables, description=_("people, from a score sheet"), game=game)
    run.caveat = _how_little(len(results))
    return run


def _how_little(games: int) -> str:
    low, high = estimate_share("win", "", games // 2, games).bounds
    return ngettext(
        "One game cannot tell a fair game from an unfair one.",
        "With {count:,} games, whoever wins {half:,} of them may in truth win anything from {low} to {high}.",
        games,
        half=games // 2,
        low=figure(low, share=True),
        high=figure(high, share=True),
    )
