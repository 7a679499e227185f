"""How the search ends a simulation: with each seat's chance to win from where it stops.

An evaluation can be on any scale. A few random games measure how far it still tends to move before the end, and a
lead is turned into a chance by comparing it with that.
"""

from __future__ import annotations

import math

from workbench.bots.mind import (
    AVOIDED,
    BOT,
    CAN_DEFEAT,
    CAN_EVALUATE,
    EFFORT,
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

# Cells of Mind.figures. The last three hold a number for each seat.
SWING, CENTRE, ODDS, REWARDS = range(4)
CHANCES = REWARDS + MOST_SEATS
LEADS = CHANCES + MOST_SEATS
FIGURES = LEADS + MOST_SEATS

LONGEST_PLAYOUT = 400  # decisions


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


def judge(mind: Mind, world: Machine) -> None:
    """Put each seat's chance to win in REWARDS. Without an evaluation, only the end of the game can tell."""
    if not mind.notes[CAN_EVALUATE]:
        _play_randomly(mind, world, LONGEST_PLAYOUT)
    figures, seats = mind.figures, ops.read(world, header.SEATS)
    only_score_counts = seats == 1 and mind.notes[CAN_EVALUATE] and not mind.notes[CAN_DEFEAT]
    if ops.read(world, header.OVER) and not only_score_counts:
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
