"""The three frames that record a set of games, whoever played them."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import polars as pl

from workbench.engine.glossary import Glossary
from workbench.errors import WorkbenchError
from workbench.estimates.teams import Team, declared_teams, inferred_teams
from workbench.messages import _, keyed

Frame = pl.DataFrame | pl.LazyFrame

PLAYER_COLUMNS = ("game", "seat", "bot", "score", "win")
LABEL_COLUMNS = ("team", "role", "team_score")  # where the rules declare teams or roles
SIDE = pl.coalesce("team", pl.format(" {}", "seat"))  # with declared teams: a seat's team, or itself if it plays alone
NAME_COLUMN = "name"  # of games from a score sheet
MANY_GAMES = 100_000


class EventsNotRecorded(WorkbenchError):
    """Something asked for the events of games that were played without them."""


class Frames:
    """`games`, `players` and perhaps `events`, eager or lazy, and what can be read off them."""

    def __init__(
        self, games: Frame, players: Frame, events: Frame | None = None, words: Glossary | None = None
    ) -> None:
        self.words = words or Glossary()
        self.games = games
        self.players = players
        self._events = events

    @property
    def has_events(self) -> bool:
        return self._events is not None

    @property
    def events(self) -> Frame:
        if self._events is None:
            raise EventsNotRecorded(_("These games have no events. Play them again with events=True."))
        return self._events

    @cached_property
    def count(self) -> int:
        return int(self.games.lazy().select(pl.len()).collect().item())

    @cached_property
    def unfinished(self) -> int:
        return int(self.games.lazy().select((~pl.col("finished")).sum()).collect().item())

    @cached_property
    def finished_games(self) -> pl.LazyFrame:
        return self.games.lazy().filter("finished")

    @cached_property
    def finished_players(self) -> pl.LazyFrame:
        return self.players.lazy().filter(pl.col("win").is_not_null())

    @cached_property
    def is_typed(self) -> bool:
        """Whether they come from a score sheet, where any seat, score or win may be unknown."""
        return self.players.collect_schema().get(NAME_COLUMN) == pl.String

    @cached_property
    def scored_players(self) -> pl.LazyFrame:
        """The finished games' players, also where it is not known who won."""
        return self.players.lazy() if self.is_typed else self.finished_players

    def per_game(self, *sums: pl.Expr, **named: pl.Expr) -> pl.LazyFrame:
        """Aggregates of each finished game's players. Many games are done a slice at a time, to spare memory."""
        game = pl.col("game")
        if self.count <= MANY_GAMES:
            return self.scored_players.group_by(game, maintain_order=True).agg(*sums, **named)
        starts = self.games.lazy().select(game.sort().gather_every(MANY_GAMES // 2)).collect()["game"].to_list()
        slices = []
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            players = self.finished_players.filter(game >= start, True if end is None else game < end)
            table = players.group_by(game, maintain_order=True).agg(*sums, **named).collect()
            slices.append(pl.DataFrame(map(_narrowed, table)))
        return pl.concat(slices, how="vertical_relaxed", rechunk=False).lazy()

    @cached_property
    def has_scores(self) -> bool:
        """False for a game that is only won or lost."""
        return bool(self.players.lazy().select((pl.col("score") != 0).any()).collect().item())

    @cached_property
    def parts(self) -> list[str]:
        """The names of the score parts."""
        others = PLAYER_COLUMNS + LABEL_COLUMNS * self.has_labels + (NAME_COLUMN,) * self.is_typed
        return [self.words.key(name) for name in self.players.collect_schema() if name not in others]

    @cached_property
    def has_labels(self) -> bool:
        """Other rules may have a score part named `team`, but that is a number."""
        return self.players.collect_schema().get("team") == pl.String

    @cached_property
    def declares_teams(self) -> bool:
        return self.has_labels and "team_score" in self.players.collect_schema()

    def labels(self, column: str) -> list[str]:
        """The teams or the roles that any game ended with."""
        return list(map(self.words.key, distinct(self.finished_players, pl.col(column)))) if self.has_labels else []

    @cached_property
    def sides(self) -> pl.LazyFrame:
        """With declared teams: a row for each team and each lone player of each finished game, with its `win`."""
        won = pl.col("won")
        rows = self.finished_players.group_by("game", side=SIDE, maintain_order=True)
        sides = rows.agg(won=pl.max("win") > 0, score=pl.first("team_score"))
        return sides.with_columns(win=won / won.sum().over("game").clip(1)).collect().lazy()

    @cached_property
    def with_whole_wins(self) -> pl.LazyFrame:
        """The finished games' players, each with the `win` of its declared team rather than its own part of that."""
        if not self.declares_teams:
            return self.finished_players
        rows = self.finished_players.select("game", "seat", "role", side=SIDE)
        return rows.join(self.sides, on=["game", "side"], maintain_order="left")

    @cached_property
    def seats(self) -> list[int]:
        return distinct(self.players, pl.col("seat"))

    @cached_property
    def teams(self) -> list[Team]:
        return (declared_teams if self.declares_teams else inferred_teams)(self.finished_players, len(self.seats))

    def once_a_team(self, *, scoring: bool = False) -> pl.Expr:
        """Leaves out all but a team's first seat. For `scoring`, partners with scores of their own all stay."""
        partners = [seat for team in self.teams if team.shares_score or not scoring for seat in team.seats[1:]]
        return ~pl.col("seat").is_in(partners).fill_null(False)

    @cached_property
    def bots(self) -> list[str]:
        person = keyed(_("person"))
        return [person if it == person else it for it in distinct(self.players, pl.col("bot").cast(pl.String))]

    @cached_property
    def endings(self) -> list[str]:
        """The reasons that the rules gave for ending games."""
        return [self.words.key(it) for it in distinct(self.finished_games, pl.col("ending").cast(pl.String)) if it]

    def shared_with(self, other: Frames) -> Frames:
        """Only the games whose numbers `other` has too."""
        numbers = other.games.lazy().select(pl.col("game").cast(self.games.collect_schema()["game"]))

        def keep(frame: Frame) -> Frame:
            kept = frame.lazy().join(numbers, on="game", how="semi", maintain_order="left")
            return kept.collect() if isinstance(frame, pl.DataFrame) else kept

        return Frames(keep(self.games), keep(self.players), keep(self.events) if self.has_events else None, self.words)


def _narrowed(column: pl.Series) -> pl.Series:
    """Small whole numbers take a quarter of the room. Cast them before doing sums."""
    if column.dtype != pl.Float64:
        return column
    small = column.cast(pl.Int16, strict=False)
    return small if small.cast(pl.Float64).equals(column) else column


def distinct(frame: Frame, column: pl.Expr) -> list[Any]:
    """The sorted values of a column, without null."""
    return frame.lazy().select(column.drop_nulls().unique().sort()).collect().to_series().to_list()
