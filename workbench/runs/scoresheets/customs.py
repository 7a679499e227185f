"""What a sheet may leave unsaid, because the rules settle it. A few random games show how they do."""

from __future__ import annotations

import random
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from workbench.engine import header
from workbench.engine.interpreter import Interpreter, opening
from workbench.play.game import Game

_FEWEST_GAMES, _MOST_GAMES = 5, 60
_STEPS, _STEPS_A_GAME = 1500, 2000


class _Ending(NamedTuple):
    winners: set[int]
    scores: list[float]
    parts: list[tuple[float, ...]]
    teams: tuple[str | None, ...]
    team_scores: list[float]

    @property
    def leaders(self) -> set[int]:
        return {seat for seat, score in enumerate(self.team_scores) if score == max(self.team_scores)}


class Customs:
    """Each answer errs towards not knowing."""

    def __init__(self, game: Game) -> None:
        self._game = game

    @cached_property
    def highest_score_wins(self) -> bool:
        telling = [it for it in self._endings if len(set(it.team_scores)) > 1]
        return len(telling) >= _FEWEST_GAMES - 1 and all(it.winners and it.winners <= it.leaders for it in telling)

    @cached_property
    def ties_are_shared(self) -> bool:
        def sides(ending: _Ending) -> int:
            return len({ending.teams[seat] or seat for seat in ending.leaders})

        tied = [it for it in self._endings if sides(it) > 1]
        return len(tied) > 1 and all(it.winners == it.leaders for it in tied)

    @cached_property
    def penalties(self) -> set[str]:
        """The parts of the score that only ever take points away."""
        columns = zip(*(parts for it in self._endings for parts in it.parts), strict=True)
        named = zip(self._game.description.score_parts, columns, strict=False)
        return {part for part, points in named if max(points) <= 0 and min(points) < 0}

    @cached_property
    def teams_by_seat(self) -> tuple[str | None, ...] | None:
        teams = {it.teams for it in self._endings}
        return teams.pop() if len(teams) == 1 else None

    @cached_property
    def team_sizes(self) -> Counter[str | None] | None:
        sizes = [Counter(it.teams) for it in self._endings]
        return sizes[0] if sizes and all(it == sizes[0] for it in sizes) else None

    @cached_property
    def partners_share_a_score(self) -> bool:
        return all(it.scores == it.team_scores for it in self._endings)

    @cached_property
    def _endings(self) -> list[_Ending]:
        endings, steps, seats = [], 0, range(self._game.seats)
        for seed in range(_MOST_GAMES):
            if seed >= _FEWEST_GAMES and steps > _STEPS:
                break
            machine, choices, limit = Interpreter(self._game.variant), random.Random(seed), steps + _STEPS_A_GAME
            machine.begin(opening(machine.cells, seed))
            while not machine.cells[header.OVER] and (steps := steps + 1) < limit:
                machine.apply(choices.randrange(len(machine.options)))
            if machine.cells[header.OVER]:
                winners = {seat for seat in seats if machine.cells[header.WINNERS] >> seat & 1}
                scores, parts = map(list, zip(*map(machine.score, seats), strict=True))
                has_teams = bool(self._game.description.teams)
                teams = tuple(machine.team(seat) if has_teams else None for seat in seats)
                totals = list(map(machine.team_score, seats)) if has_teams else scores
                endings.append(_Ending(winners, scores, parts, teams, totals))
        return endings
