"""What the table asks of bots: moves, hints and win chances. All of it may be slow, and runs as an errand."""

from __future__ import annotations

import time
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from workbench.errors import WorkbenchError, brief
from workbench.play.bot import Bot, NothingToGoOn, as_bot, bot
from workbench.play.match import Match
from workbench.play.seeds import SEED_LIMIT
from workbench.play.steps import PERSON, Chosen
from workbench.ui.table.branches import length

STAND_IN = bot("greedy")  # plays for a person who asks for a bot's move
HOUSE_BOTS = (bot("random"), STAND_IN, bot("mcts"))
HINT_SIMULATIONS = 2_000
CURVE_SIMULATIONS = 1_000
MOST_POINTS = 128
LEAST_SWING = 0.15  # about seven standard errors of the difference between two points, were playouts independent
_BATCH_SECONDS = 0.3

warnings.filterwarnings("ignore", category=NothingToGoOn, module=__name__)  # the table says so in its own place


class Hint(NamedTuple):
    best: list[tuple[str, float]]
    caption: str


class TurningPoint(NamedTuple):
    step: int
    seat: int
    before: float
    after: float


def sitters(given: object, seats: int) -> list[Bot | None]:
    """A bot for each seat, or None for a person."""
    if not isinstance(given, list | tuple):
        given = [given] * seats
    if len(given) != seats:
        raise WorkbenchError(
            f'seats={brief(given)} must have {seats} entries, each "person" or a bot such as "greedy".'
        )
    try:
        return [None if each in (None, PERSON) else as_bot(each) for each in given]
    except WorkbenchError as error:
        raise WorkbenchError(f'{error} So does "person".') from None


def _seed(match: Match, salt: int = 0) -> int:
    """The same question at the same step gets the same answer."""
    return (match.seed * 1_000_003 + length(match) * 101 + salt) % SEED_LIMIT


def moves(match: Match, sitter: Callable[[int | None], Bot | None], most: int) -> Iterator[tuple[list[str], bool]]:
    """Plays on `match`, and hands over the actions a few times a second, with whether they are the last."""
    batch: list[str] = []
    started = time.monotonic()
    for left in reversed(range(most)):
        if match.over:
            break
        chooser = sitter(match.player) or STAND_IN
        try:
            batch.append(Chosen(chooser.choose(match, _seed(match)), str(chooser)))
            if left:
                match.apply(batch[-1])
        except WorkbenchError:
            yield batch, False  # the game up to the fault is what its author needs to see
            raise
        if left and time.monotonic() - started > _BATCH_SECONDS:
            yield batch, False
            batch, started = [], time.monotonic()
    yield batch, True


def hint(match: Match) -> Hint:
    values = bot("mcts", simulations=HINT_SIMULATIONS).values(match, _seed(match))
    caption = f"Seat {match.player}'s rough chances to win, from a search of {HINT_SIMULATIONS:,} games."
    return Hint(list(values.items())[:3], caption)


def curve(line: Match, viewpoint: int | None, known: Collection[int]) -> Iterator[dict[int, list[float]]]:
    """Win chances by step, in batches: first far apart, then ever closer."""
    end, stride = length(line), 1
    while end > stride * MOST_POINTS:
        stride *= 2
    steps = sorted({*range(0, end, stride), end}, key=lambda step: -(step & -step) if 0 < step < end else -2 * end)
    # A bot knows only what one seat does. Always asking the seat to move would show each change of seat as a swing.
    secrets = bool(line._variant.blueprint.pools)
    onlookers = [viewpoint] if viewpoint is not None or not secrets else list(range(line.game.seats))
    searcher = bot("mcts", simulations=CURVE_SIMULATIONS // len(onlookers))
    batch, started = {}, time.monotonic()
    for step in (step for step in steps if step not in known):
        match = line.at(step)
        guesses = [searcher.win_chances(match, _seed(match, salt), seat=seat) for salt, seat in enumerate(onlookers)]
        batch[step] = [round(fmean(chances), 3) for chances in zip(*guesses, strict=True)]
        if time.monotonic() - started > _BATCH_SECONDS:
            yield batch
            batch, started = {}, time.monotonic()
    yield batch


def turning_points(points: Sequence[tuple[int, Sequence[float]]], most: int = 3) -> list[TurningPoint]:
    """The largest swings between neighbouring points, each named for the seat whose chance moved most."""
    swings = [
        max(
            (TurningPoint(step, seat, *pair) for seat, pair in enumerate(zip(before, after, strict=True))),
            key=lambda point: (round(_size(point), 2), point.after),
        )
        for (_, before), (step, after) in pairwise(points)
    ]
    return sorted(sorted((point for point in swings if _size(point) >= LEAST_SWING), key=_size)[-most:])


def _size(point: TurningPoint) -> float:
    return abs(point.after - point.before)
