"""Who sits where in each game of a run. A seating lists, for each seat, the place of its bot in the lineup."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from workbench.errors import RulesError, WorkbenchError, brief
from workbench.play.game import Game
from workbench.rules.chance import advance, mix

Rotate = bool | Literal["neighbours", "seats"]
Teams = tuple[tuple[int, ...], ...]  # the seats of each, all equally many

_ROUNDS = 24  # of balanced orders, each with other bots in the parts, to even out who sits two or more seats away
_DEALS_TRIED = 12  # to tell teams that go with the seats from teams that are dealt


def checked_rotation(rotate: object) -> Rotate:
    if isinstance(rotate, bool):
        return rotate
    if isinstance(rotate, str) and rotate in ("neighbours", "seats"):
        return "seats" if rotate == "seats" else True
    raise WorkbenchError(f'rotate cannot be {brief(rotate)}: it takes True or False, or "seats" to keep neighbours.')


def stored_rotation(rotate: Rotate, seats: int | None = None) -> Rotate:
    """As files hold it. There `true` keeps the meaning that it was first stored with, which is "seats"."""
    return "neighbours" if rotate is True and (seats is None or seats > 2) else rotate


def with_rotation_read(options: dict[str, object]) -> dict[str, object]:
    """A file's options, as `simulate` takes them."""
    return {**options, "rotate": "seats"} if options.get("rotate") is True else options


def seatings(game: Game, lineup: Sequence[object], rotate: Rotate) -> NDArray[np.int64]:
    """A row for each game, after which they repeat. Each run of as many games as seats gives every bot every seat."""
    seats = len(lineup)
    if not rotate:
        return np.arange(seats, dtype=np.int64)[None]
    if rotate == "seats" or seats <= 2 or all(player == lineup[0] for player in lineup):
        return _moved_round(np.arange(seats, dtype=np.int64)[None])
    return _balanced(_fixed_teams(game) or _pattern(lineup))


def _fixed_teams(game: Game) -> Teams | None:
    """The declared teams, if there are several of one size, and the same seats are partners in every game."""
    if not game.variant.blueprint.teams:
        return None
    found = set()
    for seed in range(_DEALS_TRIED):
        try:
            machine = game.new(seed).machine
            labels = [machine.team(seat) or seat for seat in range(game.seats)]
        except RulesError:  # the run itself reports it, with its game
            continue
        partners = (tuple(seat for seat in range(game.seats) if labels[seat] == label) for label in labels)
        found.add(tuple(dict.fromkeys(partners)))
    teams = found.pop() if len(found) == 1 else ()
    return teams if len(teams) > 1 and len(set(map(len, teams))) == 1 else None


def _pattern(lineup: Sequence[object]) -> Teams:
    """A lineup that repeats, as [a, b, a, b] does, may stand for partners that the rules do not declare."""
    seats = len(lineup)
    length = next(n for n in range(2, seats + 1) if seats % n == 0 and list(lineup) == list(lineup[:n]) * (seats // n))
    return tuple(tuple(range(first, seats, length)) for first in range(length))


@functools.lru_cache(maxsize=16)
def _balanced(teams: Teams) -> NDArray[np.int64]:
    """The teams sit in turn round an imagined table, whose places are then matched with their real seats."""
    count, size = len(teams), len(teams[0])
    # Every other team moves its members round, and so does an odd one out: then any two rivals meet equally often.
    shifts = [
        [last if count % 2 and place == count - 1 else shift * (place % 2) for place in range(count)]
        for last, shift in itertools.product(range(size if count % 2 else 1), range(size))
    ]
    circles = [
        [teams[team][(member + by) % size] for member in range(size) for team, by in zip(order, shift, strict=True)]
        for order in _orders(count)
        for shift in shifts
    ]
    return np.ascontiguousarray(_moved_round(np.array(circles, dtype=np.int64))[:, np.argsort(circles[0])])


def _orders(count: int) -> list[list[int]]:
    """Orders round a table, in rounds within which each one follows each other one equally often.

    Number 0 stays put, and the rest take the zigzag 0, 1, -1, 2, -2... of a Williams design, from each start in turn.
    """
    rest = count - 1
    zigzag = [(step + 1) // 2 * (1 if step % 2 else -1) for step in range(rest)]
    ways = [zigzag, zigzag[::-1]] if rest % 2 and rest > 1 else [zigzag]
    places = {offset % rest: place for place, offset in enumerate(zigzag)}  # so that the first order is the lineup's
    orders = []
    for number in range(_ROUNDS if count > 4 else 1):
        parts = sorted(range(1, count), key=lambda part: number and mix(advance(number * count + part)))
        orders += [[0, *(parts[places[(it + start) % rest]] for it in way)] for start in range(rest) for way in ways]
    return orders


def _moved_round(circles: NDArray[np.int64]) -> NDArray[np.int64]:
    seats = circles.shape[1]
    return np.stack([np.roll(circles, by, axis=1) for by in range(seats)], axis=1).reshape(-1, seats)
