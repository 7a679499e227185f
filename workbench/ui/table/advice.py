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
CURVE_SEARCHES, CURVE_SIMULATIONS = 4, 500  # a point is the mean of several, as each search has a slant of its own
MOST_POINTS = 128
LEAST_SWING = 0.15  # well above the noise of a search of this size
_BATCH_SECONDS = 0.3

warnings.filterwarnings("ignore", category=NothingToGoOn, module=__name__)  # the table says so in its own place


class Hint(NamedTuple):
    best: list[tuple[str, float]]
    caption: str
    in_points: bool = False  # whether the figures are expected scores, not chances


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


def _seed(match: Match, repeat: int = 0) -> int:
    """The same question at the same step gets the same answer."""
    return (match.seed * 1_000_003 + length(match) * CURVE_SEARCHES + repeat) % SEED_LIMIT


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
    in_points = match._variant.blueprint.plays_for_score
    figures = "expected final scores" if in_points else "chances to win"
    caption = f"Seat {match.player}'s rough {figures}, from {HINT_SIMULATIONS:,} simulations."
    return Hint(list(values.items())[:3], caption, in_points)


def curve(line: Match, viewpoint: int | None, known: Collection[int]) -> Iterator[dict[int, list[float]]]:
    """Win chances by step, in batches: first far apart, then ever closer."""
    # A seat's knowledge can be searched only at its own decisions, as another's options would not fit the guesses.
    # And asking each seat in turn would show every change of seat as a swing.
    secrets = viewpoint is not None and bool(line._variant.blueprint.pools)
    movers = [step.decision.player for step in line._steps if step.decision] + [line.player]
    steps = [step for step, mover in enumerate(movers) if not secrets or mover in (viewpoint, None)]
    while len(steps) > MOST_POINTS:
        steps = [*steps[:-1:2], steps[-1]]
    order = sorted(range(len(steps)), key=lambda n: -(n & -n) if 0 < n < len(steps) - 1 else -len(steps))
    searcher = bot("mcts", simulations=CURVE_SIMULATIONS)
    batch, started = {}, time.monotonic()
    for step in (steps[n] for n in order if steps[n] not in known):
        match = line.at(step)
        found = [searcher.win_chances(match, _seed(match, n), all_seeing=not secrets) for n in range(CURVE_SEARCHES)]
        batch[step] = [round(fmean(chances), 3) for chances in zip(*found, strict=True)]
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
