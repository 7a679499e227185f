"""Information-set Monte Carlo tree search: one tree of actions, and a fresh guess at the game for each simulation.

Only arithmetic and square roots are used, which every machine rounds alike.
"""

from __future__ import annotations

import math

from workbench.bots.mind import (
    BOT,
    CAN_DEFEAT,
    CAN_EVALUATE,
    EFFORT,
    FINISHES_TURNS,
    FOR_SCORE,
    HAS_EVALUATE,
    MID_TURN,
    RNG,
    TABLE,
    Mind,
    any_option,
    guess_world,
    next_seed,
    step,
)
from workbench.bots.prospects import (
    AVERAGES,
    CHANCES,
    REWARDS,
    SQUARES,
    URGENCIES,
    forecast,
    gauge,
    gauge_points,
    judge,
    tally,
)
from workbench.bots.tree import NO_RECORDS, SPARE, claim, clear, credit, find, name_of, select, tree_size, visits
from workbench.engine import header, ops
from workbench.engine.ops import Machine
from workbench.rules.chance import mix

DEEPEST = 64
NODE, RECORD, MOVER, STEP_WIDTH = range(4)  # of each step in Mind.path
ROOT, RECORDS = 1 << 40, 1 << 41
EXPLORATION = 2.0  # in standard deviations of the rewards; half that when simulations finish their turns
WELL_TRODDEN = 100  # visits


def search_choice(mind: Mind) -> int:
    """The most visited option. It leaves each option's value and trials, and each seat's chance, in the mind."""
    table, simulations = mind.machines[TABLE], mind.bots[mind.notes[BOT] + EFFORT]
    seats, mover = ops.read(table, header.SEATS), ops.read(table, header.PLAYER)
    clear(mind, tree_size(simulations, mind.notes[CAN_EVALUATE]))
    figures, for_score = mind.figures, mind.notes[FOR_SCORE]
    if mind.notes[CAN_EVALUATE]:
        gauge(mind)
    if for_score and not mind.notes[HAS_EVALUATE]:
        gauge_points(mind)
    for seat in range(seats):
        figures[CHANCES + seat], figures[AVERAGES + seat], figures[SQUARES + seat] = 0.0, 0.0, 0.0
        figures[URGENCIES + seat] = 1.0

    root, luck = mix(ROOT ^ mover), next_seed(mind)
    for done in range(1, simulations + 1):
        if mind.halt[0]:
            break
        option = select(mind, table, root, NO_RECORDS, figures[URGENCIES + mover])
        trial = visits(mind, find(mind, name_of(table, root, option)))
        # The nth trial of every option meets the same cards and rolls, so that luck cancels between them.
        stream, mind.notes[RNG] = mind.notes[RNG], mix(luck ^ trial)
        world = guess_world(mind, next_seed(mind))
        mind.notes[RNG] = stream
        depth = _descend(mind, world, option)
        judge(mind, world)
        for seat in range(seats):
            figures[CHANCES + seat] += (figures[REWARDS + seat] - figures[CHANCES + seat]) * 2 / (done + 1)
        if for_score:
            forecast(mind, world)
        _measure_spread(mind, seats, mover, done)
        if trial == 0:
            mind.values[option] = figures[REWARDS + mover]
        _learn(mind, depth, figures[REWARDS + mover] - mind.values[option])
    return _most_visited(mind, table, root)


def _measure_spread(mind: Mind, seats: int, mover: int, done: int) -> None:
    """Set how boldly each seat explores. Chances all share one scale, but each seat's score may have its own."""
    figures, boldness = mind.figures, EXPLORATION / 2 if mind.notes[FINISHES_TURNS] else EXPLORATION
    if mind.notes[FOR_SCORE]:
        for seat in range(seats):
            tally(mind, AVERAGES + seat, SQUARES + seat, figures[REWARDS + seat], done)
            spread = math.sqrt(figures[SQUARES + seat] / done)
            # While all rewards are equal, any urge will do that is not lost in rounding.
            figures[URGENCIES + seat] = boldness * spread if spread > 0 else 1.0 + abs(figures[AVERAGES + seat])
    else:
        tally(mind, AVERAGES + mover, SQUARES + mover, figures[REWARDS + mover], done)
        exploration = boldness * math.sqrt(figures[SQUARES + mover] / done) + 1e-6
        for seat in range(seats):
            figures[URGENCIES + seat] = exploration


def _descend(mind: Mind, world: Machine, first: int) -> int:
    """Play the option `first` and follow the tree, noting each step in `path`. Returns how many there are.

    It stops at a new node; or, with FINISHES_TURNS, at the end of a turn that opened with one.
    """
    place, opening, picks, depth, turns = ROOT, 0, 0, 0, 0
    evaluating, finishing, leaving = mind.notes[CAN_EVALUATE], mind.notes[FINISHES_TURNS], False
    count, last_seat = ops.read(world, header.COUNT), ops.read(world, header.SEATS) - 1
    for _ in range(DEEPEST):
        mover, turn, option = ops.read(world, header.PLAYER), ops.read(world, header.TURN), 0
        sealed = ops.read(world, header.SEALED)
        if count > 1 or sealed or depth == 0:
            parent = mix(place ^ turns << 8 ^ mover)
            records = mix(RECORDS ^ turns << 8 ^ mover) | 1 if evaluating and depth else NO_RECORDS
            option = select(mind, world, parent, records, mind.figures[URGENCIES + mover]) if depth else first
            name, at = name_of(world, parent, option), depth * STEP_WIDTH
            mind.path[at + NODE], mind.path[at + MOVER] = claim(mind, name), mover
            mind.path[at + RECORD] = claim(mind, name_of(world, records, option)) if records else SPARE
            leaving = leaving or (not (finishing and opening) and visits(mind, mind.path[at + NODE]) == 0)
            depth, picks = depth + 1, picks ^ name
            # Seats that choose together all choose from one place, so none can answer another's pick.
            if not sealed or mover == last_seat:
                place, opening, picks = picks, opening or picks, 0
        ops.set_flag(world, header.STOP_AT_TURN_END, 1 if leaving and finishing and not mind.notes[MID_TURN] else 0)
        count = step(mind, world, option)
        passed = picks == 0 and mind.notes[MID_TURN] and ops.read(world, header.PLAYER) != mover
        new_turn = passed or ops.read(world, header.TURN) != turn
        if count == 0 or (leaving and picks == 0 and (new_turn or not finishing)):
            break
        if new_turn:
            # A turn of many decisions ends in too many ways to answer each. Rare ones share the answers to its opening.
            if evaluating and opening and visits(mind, mind.path[(depth - 1) * STEP_WIDTH + NODE]) < WELL_TRODDEN:
                place = opening
            turns, opening = turns + 1, 0
    return depth


def _learn(mind: Mind, depth: int, gain: float) -> None:
    """A record holds what was gained over the first trial of the same root option, which removes that option's part."""
    for at in range(0, depth * STEP_WIDTH, STEP_WIDTH):
        mover = mind.path[at + MOVER]
        credit(mind, mind.path[at + NODE], mind.figures[REWARDS + mover])
        own_gain = gain
        if mover != mind.path[MOVER]:
            if mind.notes[FOR_SCORE]:  # one seat's gain need not be another's loss
                own_gain = mind.figures[REWARDS + mover] - mind.figures[AVERAGES + mover]
            elif not mind.notes[CAN_DEFEAT]:
                own_gain = -gain
        credit(mind, mind.path[at + RECORD], own_gain)


def _most_visited(mind: Mind, table: Machine, root: int) -> int:
    first, count = any_option(mind, table), ops.read(table, header.COUNT)
    chosen, most, best = first, 0, 0.0
    for turn in range(count):
        option = (first + turn) % count
        node = find(mind, name_of(table, root, option))
        mind.trials[option], mind.values[option] = visits(mind, node), mind.means[node] if visits(mind, node) else 0.0
        trials, value = mind.trials[option], mind.values[option]
        # Values break ties. A chance is at most one visit's worth, but a score could outweigh any number.
        ahead = trials > most or (trials == most and value > best)
        if ahead if mind.notes[FOR_SCORE] else trials + value > most + best:
            chosen, most, best = option, trials, value
    return chosen
