"""Information-set Monte Carlo tree search: one tree of actions, and a fresh guess at the game for each simulation.

A node is named by a digest of the seats and actions that lead to it, and the tree is a hash table of those names.
Only arithmetic and square roots are used, which every machine rounds alike.
"""

from __future__ import annotations

import math

from workbench.bots.mind import (
    BOT,
    CAN_EVALUATE,
    CHOSEN,
    EFFORT,
    NODE_MASK,
    NODES,
    TABLE,
    Mind,
    any_option,
    draw,
    guess_world,
    is_avoided,
    must_sift,
    next_seed,
    step,
)
from workbench.bots.prospects import CHANCES, REWARDS, gauge, judge, play_out
from workbench.engine import header, ops
from workbench.engine.ops import Machine
from workbench.rules.chance import mix

NAME, VISITS, OFFERS, NODE_WIDTH = range(4)  # OFFERS counts the simulations in which the action was legal
DEEPEST = 64
ROOT = 1 << 20
EXPLORATION = 2.0  # in standard deviations of the rewards


def tree_size(simulations: int) -> int:
    size = 64
    while size < 3 * simulations:
        size *= 2
    return size


def search_choice(mind: Mind) -> int:
    """The most visited option. It leaves each option's value and trials, and each seat's chance, in the mind."""
    table, simulations = mind.machines[TABLE], mind.bots[mind.notes[BOT] + EFFORT]
    seats, mover = ops.read(table, header.SEATS), ops.read(table, header.PLAYER)
    mind.notes[NODES], mind.notes[NODE_MASK] = 0, tree_size(simulations) - 1
    for node in range(mind.notes[NODE_MASK] + 1):
        mind.tree[node * NODE_WIDTH + NAME] = 0
    for seat in range(seats):
        mind.figures[CHANCES + seat] = 0.0
    if mind.notes[CAN_EVALUATE]:
        gauge(mind)

    mean, squares, exploration, weights = 0.0, 0.0, 1.0, 0.0
    for done in range(1, simulations + 1):
        if mind.halt[0]:
            break
        world = guess_world(mind, next_seed(mind))
        depth = _descend(mind, world, exploration)
        play_out(mind, world)
        judge(mind, world)
        for level in range(depth):
            node, reward = mind.path[2 * level], mind.figures[REWARDS + mind.path[2 * level + 1]]
            mind.tree[node * NODE_WIDTH + VISITS] += 1
            mind.means[node] += (reward - mind.means[node]) / mind.tree[node * NODE_WIDTH + VISITS]
        # Later simulations follow better play, so they count for more in the chances.
        weights += done
        for seat in range(seats):
            chance = mind.figures[CHANCES + seat]
            mind.figures[CHANCES + seat] += (mind.figures[REWARDS + seat] - chance) * (done / weights)
        surprise = mind.figures[REWARDS + mover] - mean
        mean += surprise / done
        squares += surprise * (mind.figures[REWARDS + mover] - mean)
        exploration = EXPLORATION * math.sqrt(squares / done) + 1e-6
    return _most_visited(mind, table)


def _descend(mind: Mind, world: Machine, exploration: float) -> int:
    """Follow the tree to a new node, noting each node and its seat in `path`. Returns how many there are.

    While seats choose together, all of them choose from the same place, so none can answer another's pick.
    """
    place, picks, depth, nodes = ROOT, 0, 0, mind.notes[NODES]
    count, last_seat = ops.read(world, header.COUNT), ops.read(world, header.SEATS) - 1
    for _ in range(DEEPEST):
        mover, sealed = ops.read(world, header.PLAYER), ops.read(world, header.SEALED)
        option = 0
        if count > 1 or sealed or depth == 0:
            node = _select(mind, world, mix(place ^ mover), exploration)
            if node < 0:
                break
            option = mind.notes[CHOSEN]
            mind.path[2 * depth], mind.path[2 * depth + 1] = node, mover
            depth += 1
            picks ^= mind.tree[node * NODE_WIDTH + NAME]
            if not sealed or mover == last_seat:
                place, picks = picks, 0
        count = step(mind, world, option)
        if count == 0 or (mind.notes[NODES] > nodes and picks == 0):
            break
    return depth


def _select(mind: Mind, world: Machine, parent: int, exploration: float) -> int:
    """The node of an untried option, or else of the highest upper bound; -1 if the tree is full. Sets CHOSEN."""
    count, sifting = ops.read(world, header.COUNT), must_sift(mind, world)
    option, chosen, best = draw(mind, count), -1, -math.inf
    for _ in range(count):
        option = option + 1 if option + 1 < count else 0
        if sifting and is_avoided(mind, world, option):
            continue
        name = mix(parent ^ ops.option_key(world, option)) | 1
        node = _find(mind, name)
        at = node * NODE_WIDTH
        if mind.tree[at + NAME] == 0:
            if 4 * mind.notes[NODES] > 3 * mind.notes[NODE_MASK]:
                continue
            mind.tree[at + NAME], mind.tree[at + VISITS], mind.tree[at + OFFERS], mind.means[node] = name, 0, 1, 0.0
            mind.notes[NODES] += 1
            mind.notes[CHOSEN] = option
            return node
        mind.tree[at + OFFERS] += 1
        urge = mind.urges[2 * mind.tree[at + OFFERS]] * mind.urges[2 * mind.tree[at + VISITS] + 1]
        bound = mind.means[node] + exploration * urge
        if bound > best:
            chosen, best, mind.notes[CHOSEN] = node, bound, option
    return chosen


def _find(mind: Mind, name: int) -> int:
    """The node of that name, or the empty one where it belongs."""
    node = name >> 1 & mind.notes[NODE_MASK]
    while mind.tree[node * NODE_WIDTH + NAME] != name and mind.tree[node * NODE_WIDTH + NAME] != 0:
        node = node + 1 & mind.notes[NODE_MASK]
    return node


def _most_visited(mind: Mind, table: Machine) -> int:
    parent, count = mix(ROOT ^ ops.read(table, header.PLAYER)), ops.read(table, header.COUNT)
    first = any_option(mind, table)
    chosen, best = first, 0.0
    for turn in range(count):
        option = (first + turn) % count
        node = _find(mind, mix(parent ^ ops.option_key(table, option)) | 1)
        tried = mind.tree[node * NODE_WIDTH + NAME] != 0
        mind.trials[option] = mind.tree[node * NODE_WIDTH + VISITS] if tried else 0
        mind.values[option] = mind.means[node] if tried else 0.0
        if mind.trials[option] + mind.values[option] > best:
            chosen, best = option, mind.trials[option] + mind.values[option]
    return chosen
