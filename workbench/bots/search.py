"""Information-set Monte Carlo tree search: one tree of actions, and a fresh guess at the game for each simulation.

Only arithmetic and square roots are used, which every machine rounds alike.
"""

from __future__ import annotations

import math

from workbench.bots.leaf_values import Evaluator, Moments, add_sample, calibrate, final_scores, win_chances
from workbench.bots.payoffs import are_partners
from workbench.bots.simulator import Simulator, determinize, next_seed, random_option, step
from workbench.bots.tree import NO_HISTORY, OVERFLOW, Tree, child_key, clear, expand, find, select, update
from workbench.engine import header, ops
from workbench.engine.kernels import Numbers, Words
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct
from workbench.rules.chance import mix

DEEPEST = 64
ROOT, HISTORY = 1 << 40, 1 << 41
EXPLORATION = 2.0  # in standard deviations of the rewards; half that when simulations finish their turns
WELL_VISITED = 100


class Search(Struct):
    sim: Simulator
    tree: Tree
    leaf: Evaluator
    simulations: int
    finishes_turns: bool
    path_nodes: Words  # for each step of the simulation under way
    path_histories: Words
    path_movers: Words
    rewards: list[Moments]  # for each seat
    exploration: Numbers
    win_chances: Numbers
    values: Numbers  # for each option at the root: its first reward, and in the end its mean
    trials: Words


def search_choice(search: Search) -> int:
    """The most visited option. It leaves each option's value and trials, and each seat's chance, in the search."""
    sim, tree, rewards = search.sim, search.tree, search.leaf.rewards
    searcher = ops.read(sim.table, header.PLAYER)
    clear(tree)
    calibrate(search.leaf, search.simulations)
    for seat in range(sim.seats):
        search.win_chances[seat], search.exploration[seat] = 0.0, 1.0

    root, luck = mix(ROOT ^ searcher), next_seed(sim)
    for done in range(1, search.simulations + 1):
        if sim.halt[0]:
            break
        option = select(tree, sim, sim.table, root, NO_HISTORY, search.exploration[searcher])
        trial = tree.visits[find(tree, child_key(sim.table, root, option))]
        # The nth trial of every option meets the same cards and rolls, so that luck cancels between them.
        stream, sim.rng = sim.rng, mix(luck ^ trial)
        world = determinize(sim, next_seed(sim))
        sim.rng = stream
        depth = _descend(search, world, option)
        win_chances(search.leaf, world)
        for seat in range(sim.seats):
            search.win_chances[seat] += (rewards[seat] - search.win_chances[seat]) * 2 / (done + 1)
        if sim.plays_for_score:
            final_scores(search.leaf, world)
        _scale_exploration(search, searcher, done)
        if trial == 0:
            search.values[option] = rewards[searcher]
        _back_up(search, world, depth, rewards[searcher] - search.values[option])
    return _most_visited(search, root)


def _scale_exploration(search: Search, searcher: int, done: int) -> None:
    """To the spread of the rewards. Chances all share one scale, but each seat's score may have its own."""
    constant = EXPLORATION / 2 if search.finishes_turns else EXPLORATION
    if search.sim.plays_for_score:
        for seat in range(search.sim.seats):
            add_sample(search.rewards[seat], search.leaf.rewards[seat], done)
            spread = math.sqrt(search.rewards[seat].squares / done)
            # While all rewards are equal, any scale will do that is not lost in rounding.
            search.exploration[seat] = constant * spread if spread > 0 else 1.0 + abs(search.rewards[seat].mean)
    else:
        add_sample(search.rewards[searcher], search.leaf.rewards[searcher], done)
        exploration = constant * math.sqrt(search.rewards[searcher].squares / done) + 1e-6
        for seat in range(search.sim.seats):
            search.exploration[seat] = exploration


def _descend(search: Search, world: Machine, first: int) -> int:
    """Play the option `first` and follow the tree. Returns the length of the path.

    It stops at a new node; or, if it `finishes_turns`, at the end of a turn that opened with one.
    """
    sim, tree, finishing, leaving = search.sim, search.tree, search.finishes_turns, False
    line, opening, picks, depth, turns, count = ROOT, 0, 0, 0, 0, ops.read(world, header.COUNT)
    for _ in range(DEEPEST):
        mover, turn, option = ops.read(world, header.PLAYER), ops.read(world, header.TURN), 0
        sealed = ops.read(world, header.SEALED)
        if count > 1 or sealed or depth == 0:
            # Another seat plays for the team that it has in this guess, but the line does not give that away.
            team = ops.team(world, mover) + 1 << 48 if sim.has_teams and depth and mover != sim.seat else 0
            parent = mix(line ^ turns << 8 ^ mover)
            history = mix(HISTORY ^ team ^ turns << 8 ^ mover) | 1 if sim.can_evaluate and depth else NO_HISTORY
            option = select(tree, sim, world, parent ^ team, history, search.exploration[mover]) if depth else first
            node = search.path_nodes[depth] = expand(tree, child_key(world, parent ^ team, option))
            search.path_histories[depth] = expand(tree, child_key(world, history, option)) if history else OVERFLOW
            search.path_movers[depth] = mover
            leaving = leaving or (not (finishing and opening) and tree.visits[node] == 0)
            depth, picks = depth + 1, picks ^ child_key(world, parent, option)
            # Seats that choose together all choose from one node, so none can answer another's pick.
            if not sealed or mover == sim.seats - 1:
                line, opening, picks = picks, opening or picks, 0
        ops.set_flag(world, header.STOP_AT_TURN_END, 1 if leaving and finishing and not sim.evaluates_mid_turn else 0)
        count = step(sim, world, option)
        passed = picks == 0 and sim.evaluates_mid_turn and ops.read(world, header.PLAYER) != mover
        new_turn = passed or ops.read(world, header.TURN) != turn
        if count == 0 or (leaving and picks == 0 and (new_turn or not finishing)):
            break
        if new_turn:
            # A turn of many decisions ends in too many ways to answer each. Rare ones share the answers to its opening.
            if sim.can_evaluate and opening and tree.visits[search.path_nodes[depth - 1]] < WELL_VISITED:
                line = opening
            turns, opening = turns + 1, 0
    return depth


def _back_up(search: Search, world: Machine, depth: int, gain: float) -> None:
    """A history holds what was gained over the first trial of the same root option, which removes that one's part."""
    sim, rewards, searcher = search.sim, search.leaf.rewards, search.path_movers[0]
    for at in range(depth):
        mover, own_gain = search.path_movers[at], gain
        if not are_partners(world, searcher, mover, sim.has_teams):
            if sim.plays_for_score:  # one seat's gain need not be another's loss
                own_gain = rewards[mover] - search.rewards[mover].mean
            elif not sim.can_defeat:
                own_gain = -gain
        update(search.tree, search.path_nodes[at], rewards[mover])
        update(search.tree, search.path_histories[at], own_gain)


def _most_visited(search: Search, root: int) -> int:
    sim, tree = search.sim, search.tree
    first, count = random_option(sim, sim.table), ops.read(sim.table, header.COUNT)
    chosen, most, best = first, 0, 0.0
    for offset in range(count):
        option = (first + offset) % count
        node = find(tree, child_key(sim.table, root, option))
        trials = search.trials[option] = tree.visits[node]
        value = search.values[option] = tree.means[node] if trials else 0.0
        # Values break ties. A chance is at most one visit's worth, but a score could outweigh any number.
        ahead = trials > most or (trials == most and value > best)
        if ahead if sim.plays_for_score else trials + value > most + best:
            chosen, most, best = option, trials, value
    return chosen
