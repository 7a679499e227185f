"""How the search ends a simulation: with each seat's chance to win from where it stops.

An evaluation can be on any scale. A few random games measure how far it still tends to move before the end, and a
lead is turned into a chance by comparing it with that. In rules that play for the score, the reward is a forecast
of the final score instead, and the chances are only reported.
"""

from __future__ import annotations

import math

from workbench.bots.mind import (
    AVOIDED,
    BOT,
    CAN_DEFEAT,
    CAN_EVALUATE,
    EFFORT,
    FOR_SCORE,
    HAS_EVALUATE,
    STEPS,
    TABLE,
    Mind,
    any_option,
    draw,
    guess_world,
    next_seed,
    step,
    win_share,
)
from workbench.engine import header, ops
from workbench.engine.ops import Machine
from workbench.rules.zones import MOST_SEATS

# Cells of Mind.figures. From REWARDS on, each holds a number for each seat.
SWING, CENTRE, ODDS, TURNS_LEFT, REWARDS = range(5)
CHANCES, LEADS, TO_COME, AVERAGES, SQUARES, URGENCIES, FIGURES = range(
    REWARDS + MOST_SEATS, REWARDS + 8 * MOST_SEATS, MOST_SEATS
)

LONGEST_PLAYOUT = 400  # decisions
FEWEST_FORECASTS, MOST_FORECASTS = 6, 256  # games


def gauge(mind: Mind) -> None:
    """Measure the SWING of a lead; and, for play against the game, the evaluation now and the odds it gives."""
    games = min(2 + mind.bots[mind.notes[BOT] + EFFORT] // 250, 32)
    figures, squares, centre, wins = mind.figures, 0.0, 0.0, 0
    for _ in range(games):
        world = guess_world(mind, next_seed(mind))
        seats = ops.read(world, header.SEATS)
        before = _evaluate_all(mind, world)
        for seat in range(seats):
            figures[LEADS + seat] = figures[REWARDS + seat]
        _play_randomly(mind, world, LONGEST_PLAYOUT)
        after = _evaluate_all(mind, world)
        for seat in range(seats):
            moved = (
                figures[REWARDS + seat] - figures[LEADS + seat] + (after - before if _one_side(mind, world) else 0.0)
            )
            squares += moved * moved / seats
        centre += before
        wins += ops.read(world, header.WINNERS) != 0
    figures[SWING] = math.sqrt(squares / games) if squares > 0 else 1.0
    figures[CENTRE], figures[ODDS] = centre / games, (wins + 0.5) / (games - wins + 0.5)


def gauge_points(mind: Mind) -> None:
    """Measure the points that each seat has still TO_COME in random play, and the TURNS_LEFT to score them in."""
    figures, seats = mind.figures, ops.read(mind.machines[TABLE], header.SEATS)
    for seat in range(seats):
        figures[TO_COME + seat], figures[SQUARES + seat] = 0.0, 0.0
    games, turns, enough = 0, 0, mind.notes[STEPS] + 2 * mind.bots[mind.notes[BOT] + EFFORT]
    while games < FEWEST_FORECASTS or (games < MOST_FORECASTS and mind.notes[STEPS] < enough):
        world = guess_world(mind, next_seed(mind))
        games, turns = games + 1, turns + 1 - ops.read(world, header.TURN)
        for seat in range(seats):
            figures[LEADS + seat] = ops.score(world, seat)
        _play_randomly(mind, world, LONGEST_PLAYOUT)
        turns += ops.read(world, header.TURN)
        for seat in range(seats):
            tally(mind, TO_COME + seat, SQUARES + seat, ops.score(world, seat) - figures[LEADS + seat], games)
    figures[TURNS_LEFT] = turns / games
    for seat in range(seats):
        # Within two standard errors of nothing it is taken for luck, as it is in a fair game for stakes.
        size, doubt = figures[TO_COME + seat] * figures[TO_COME + seat], figures[SQUARES + seat] / games / (games - 1)
        figures[TO_COME + seat] *= 1.0 - 4 * doubt / size if size > 4 * doubt else 0.0


def tally(mind: Mind, mean: int, squares: int, value: float, count: int) -> None:
    """Add the `count`th value to a mean and a sum of squared deviations, which are in those cells of the figures."""
    surprise = value - mind.figures[mean]
    mind.figures[mean] += surprise / count
    mind.figures[squares] += surprise * (value - mind.figures[mean])


def forecast(mind: Mind, world: Machine) -> None:
    """Put each seat's expected final score in REWARDS.

    A score so far gets its part of the points to come. Otherwise a line would seem better merely for being longer.
    """
    figures, over, part = mind.figures, ops.read(world, header.OVER), 0.0
    if not over and not mind.notes[HAS_EVALUATE]:
        played = ops.read(world, header.TURN) - ops.read(mind.machines[TABLE], header.TURN)
        played += 0 if ops.read(world, header.COUNT) else 1  # it has stopped at the end of that turn
        part = max(0.0, 1.0 - played / figures[TURNS_LEFT])
    for seat in range(ops.read(world, header.SEATS)):
        worth = ops.score(world, seat) if over else ops.evaluate(world, seat)
        figures[REWARDS + seat] = worth + part * figures[TO_COME + seat]


def judge(mind: Mind, world: Machine) -> None:
    """Put each seat's chance to win in REWARDS. Without an evaluation, only the end of the game can tell."""
    if not mind.notes[CAN_EVALUATE]:
        _play_randomly(mind, world, LONGEST_PLAYOUT)
    figures, seats = mind.figures, ops.read(world, header.SEATS)
    only_score_counts = seats == 1 and mind.notes[CAN_EVALUATE] and not mind.notes[CAN_DEFEAT]
    if only_score_counts and mind.notes[FOR_SCORE]:
        figures[REWARDS] = 1.0  # it cannot lose, and here the chance need not stand in for the score
    elif ops.read(world, header.OVER) and not only_score_counts:
        for seat in range(seats):
            figures[REWARDS + seat] = win_share(mind, world, seat)
    elif not mind.notes[CAN_EVALUATE]:
        for seat in range(seats):
            figures[REWARDS + seat] = 1.0 / max(seats, 2)
    else:
        average, total = _evaluate_all(mind, world), 0.0
        for seat in range(seats):
            figures[REWARDS + seat] = _odds(figures[REWARDS + seat] / figures[SWING])
            total += figures[REWARDS + seat]
        if _one_side(mind, world):
            odds = _odds((average - figures[CENTRE]) / figures[SWING]) * (1.0 if only_score_counts else figures[ODDS])
            total *= (1.0 + odds) / odds / (seats if total == seats else 1)
        for seat in range(seats):
            figures[REWARDS + seat] /= total


def _one_side(mind: Mind, world: Machine) -> bool:
    """Whether the players also play against the game, so that how well they do together matters."""
    return mind.notes[CAN_DEFEAT] != 0 or ops.read(world, header.SEATS) == 1


def _evaluate_all(mind: Mind, world: Machine) -> float:
    """The seats' average evaluation. How far each is above it goes in REWARDS."""
    seats, total = ops.read(world, header.SEATS), 0.0
    for seat in range(seats):
        mind.figures[REWARDS + seat] = ops.evaluate(world, seat)
        total += mind.figures[REWARDS + seat]
    for seat in range(seats):
        mind.figures[REWARDS + seat] -= total / seats
    return total / seats


def _odds(lead: float) -> float:
    """Like exp(lead) near 0, but slower to be sure."""
    far = abs(lead) + math.sqrt(1.0 + lead * lead)
    return far if lead > 0 else 1.0 / far


def _play_randomly(mind: Mind, world: Machine, decisions: int) -> None:
    count, choosy = ops.read(world, header.COUNT), mind.bots[mind.notes[BOT] + AVOIDED]
    while count and decisions:
        count = step(mind, world, any_option(mind, world) if choosy else draw(mind, count))
        decisions -= 1
