"""What the table asks of bots: moves, hints and win chances. All of it may be slow, and runs as a task."""

from __future__ import annotations

import dataclasses
import time
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from workbench.errors import WorkbenchError, brief
from workbench.messages import _
from workbench.play.match import Match
from workbench.play.steps import PERSON, Chosen
from workbench.players.bot import LEARNED, Bot, NothingToGoOn, as_bot, bot
from workbench.players.lessons import known_model, was_taught
from workbench.seeds import SEED_LIMIT
from workbench.ui.table.viewer import keeps_secrets

STAND_IN = bot("greedy")  # plays for a person who asks for a bot's move, unless a learned bot would do better
HOUSE_BOTS = (bot("random"), STAND_IN, bot("mcts"), bot(LEARNED))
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


class Expert(NamedTuple):
    """A learned bot that is there to be asked."""

    bot: Bot
    is_at_home: bool  # whether it learned these very rules and parameters

    @property
    def name(self) -> str:
        return _("the learned bot") if self.is_at_home else _("a bot that learned another version")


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
            _(
                'seats={given} must have {seats} entries, each "person" or a bot such as "greedy".',
                given=brief(given),
                seats=seats,
            )
        )
    try:
        return [None if each in (None, PERSON) else as_bot(each) for each in given]
    except WorkbenchError as error:
        raise WorkbenchError(_('{error} So does "person".', error=error)) from None


def expert_for(match: Match, seated: Iterable[Bot]) -> Expert | None:
    """One at the table, or one that is kept for this game. It never takes a lesson."""
    variant = match.variant
    models = [player.model for player in seated if player.model]
    at_home = next((model for model in models if was_taught(model, variant)), None) or known_model(variant)
    model = at_home or next(iter(models), None)
    return Expert(dataclasses.replace(bot(LEARNED), model=model), model is at_home) if model else None


def _seed(match: Match, repeat: int = 0) -> int:
    """The same question at the same step gets the same answer."""
    return (match.seed * 1_000_003 + match.step * CURVE_SEARCHES + repeat) % SEED_LIMIT


def moves(match: Match, seated: Mapping[int, Bot], most: int) -> Iterator[tuple[list[str], bool]]:
    """Plays on `match`, and hands over the actions a few times a second, with whether they are the last."""
    batch: list[str] = []
    expert = None if match.variant.blueprint.has_evaluate else expert_for(match, seated.values())
    started = time.monotonic()
    for left in reversed(range(most)):
        if match.player is None:
            break
        chooser = seated.get(match.player) or (expert.bot if expert else STAND_IN)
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


def hint(match: Match, expert: Expert | None = None) -> Hint:
    values = (expert.bot if expert else bot("mcts", simulations=HINT_SIMULATIONS)).values(match, _seed(match))
    in_points = match.variant.blueprint.plays_for_score
    figures = _("expected final scores") if in_points else _("chances to win")
    figures = figures if expert and expert.is_at_home else _("rough {figures}", figures=figures)
    source = (
        _("from a short search by {bot}", bot=expert.name)
        if expert
        else _("from {count:,} simulations by mcts", count=HINT_SIMULATIONS)
    )
    caption = _("Seat {seat}'s {figures}, {source}.", seat=match.player, figures=figures, source=source)
    return Hint(list(values.items())[:3], caption, in_points)


def curve(
    line: Match, viewpoint: int | None, known: Collection[int], expert: Expert | None
) -> Iterator[dict[int, list[float]]]:
    """Win chances by step, in batches: first far apart, then ever closer."""
    # A seat's knowledge can be searched only at its own decisions, as another's options would not fit the guesses.
    # And asking each seat in turn would show every change of seat as a swing.
    secrets = viewpoint is not None and keeps_secrets(line)
    movers = [step.decision.player for step in line.steps if step.decision] + [line.player]
    steps = [step for step, mover in enumerate(movers) if not secrets or mover in (viewpoint, None)]
    while len(steps) > MOST_POINTS:
        steps = [*steps[:-1:2], steps[-1]]
    order = sorted(range(len(steps)), key=lambda n: -(n & -n) if 0 < n < len(steps) - 1 else -len(steps))
    judge, repeats = (expert.bot, 1) if expert else (bot("mcts", simulations=CURVE_SIMULATIONS), CURVE_SEARCHES)
    batch, started = {}, time.monotonic()
    for step in (steps[n] for n in order if steps[n] not in known):
        match = line.at(step)
        found = [judge.win_chances(match, _seed(match, n), all_seeing=not secrets) for n in range(repeats)]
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
