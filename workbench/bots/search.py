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
    MID_TURN,
    RNG,
    TABLE,
    Mind,
    any_option,
    guess_world,
    next_seed,
    step,
)
from workbench.bots.prospects import CHANCES, REWARDS, gauge, judge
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
    for seat in range(seats):
        mind.figures[CHANCES + seat] = 0.0
    if mind.notes[CAN_EVALUATE]:
        gauge(mind)

    root, luck, mean, squares, exploration = mix(ROOT ^ mover), next_seed(mind), 0.0, 0.0, 1.0
    boldness = EXPLORATION / 2 if mind.notes[FINISHES_TURNS] else EXPLORATION
    for done in range(1, simulations + 1):
        if mind.halt[0]:
            break
        option = select(mind, table, root, NO_RECORDS, exploration)
        trial = visits(mind, find(mind, name_of(table, root, option)))
        # The nth trial of every option meets the same cards and rolls, so that luck cancels between them.
        stream, mind.notes[RNG] = mind.notes[RNG], mix(luck ^ trial)
        world = guess_world(mind, next_seed(mind))
        mind.notes[RNG] = stream
        depth = _descend(mind, world, option, exploration)
        judge(mind, world)
        reward = mind.figures[REWARDS + mover]
        if trial == 0:
            mind.values[option] = reward
        _learn(mind, depth, reward - mind.values[option])
        for seat in range(seats):
            mind.figures[CHANCES + seat] += (
                (mind.figures[REWARDS + seat] - mind.figures[CHANCES + seat]) * 2 / (done + 1)
            )
        surprise = reward - mean
        mean += surprise / done
        squares += surprise * (reward - mean)
        exploration = boldness * math.sqrt(squares / done) + 1e-6
    return _most_visited(mind, table, root)


def _descend(mind: Mind, world: Machine, first: int, exploration: float) -> int:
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
            option = select(mind, world, parent, records, exploration) if depth else first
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
        credit(mind, mind.path[at + RECORD], gain if mover == mind.path[MOVER] or mind.notes[CAN_DEFEAT] else -gain)


def _most_visited(mind: Mind, table: Machine, root: int) -> int:
    first, count = any_option(mind, table), ops.read(table, header.COUNT)
    chosen, best = first, 0.0
    for turn in range(count):
        option = (first + turn) % count
        node = find(mind, name_of(table, root, option))
        mind.trials[option], mind.values[option] = visits(mind, node), mind.means[node] if visits(mind, node) else 0.0
        if mind.trials[option] + mind.values[option] > best:
            chosen, best = option, mind.trials[option] + mind.values[option]
    return chosen
