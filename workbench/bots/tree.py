"""The search's tree: a hash table of nodes, each keyed by a digest of the seats and actions that lead to it.

The same table holds each action's *history*: how it has done in that turn of any line, whatever came before.
"""

from __future__ import annotations

import functools
import math

from workbench.bots.simulator import Simulator, draw, wanted_rank
from workbench.bots.tastes import falls_short
from workbench.engine import header, ops
from workbench.engine.kernels import Numbers, Words, numbers, words
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct
from workbench.rules.chance import mix

OVERFLOW = 0  # the node that stands in for new ones once the table is full
NO_HISTORY = 0
WIDENING = 4  # after n visits, a node has tried the square root of this times n options


class Tree(Struct):
    slot_mask: int
    node_count: int = 0
    keys: Words  # for each node; 0 where there is none
    visits: Words
    availability: Words  # the simulations in which its action was legal
    means: Numbers
    root_log: Numbers  # sqrt(ln n), for each n
    inverse_root: Numbers  # 1 / sqrt(n)


def new_tree(simulations: int, can_evaluate: bool) -> Tree:
    slots = max(256, 1 << (min(simulations * (16 if can_evaluate else 3), 1 << 22) - 1).bit_length())
    root_log, inverse_root = _ucb_tables(simulations)
    return Tree(
        slot_mask=slots - 1,
        keys=words(slots + 1),
        visits=words(slots + 1),
        availability=words(slots + 1),
        means=numbers(slots + 1),
        root_log=root_log,
        inverse_root=inverse_root,
    )


@functools.lru_cache(maxsize=4)
def _ucb_tables(simulations: int) -> tuple[Numbers, Numbers]:
    root_log, inverse_root = numbers(simulations + 1), numbers(simulations + 1)
    for count in range(1, simulations + 1):
        # Rounded, because logarithms differ in the last digit from one system to another.
        root_log[count], inverse_root[count] = round(math.sqrt(math.log(count)), 4), 1 / math.sqrt(count)
    return root_log, inverse_root


def clear(tree: Tree) -> None:
    tree.node_count, keys, visits = 0, tree.keys, tree.visits
    for node in range(tree.slot_mask + 2):
        keys[node] = visits[node] = 0


def child_key(machine: Machine, parent: int, option: int) -> int:
    return mix(parent ^ ops.option_key(machine, option)) | 1


def find(tree: Tree, key: int) -> int:
    """The node with that key, or the empty one where it belongs."""
    slot = key >> 1 & tree.slot_mask
    while True:
        if tree.keys[slot + 1] == key or tree.keys[slot + 1] == 0:
            return slot + 1
        slot = slot + 1 & tree.slot_mask


def expand(tree: Tree, key: int) -> int:
    """The node with that key, which is added if it is new."""
    node = find(tree, key)
    if tree.keys[node] == 0:
        if 4 * tree.node_count > 3 * tree.slot_mask:
            return OVERFLOW
        tree.keys[node], tree.availability[node], tree.means[node] = key, 1, 0.0
        tree.node_count += 1
    return node


def update(tree: Tree, node: int, reward: float) -> None:
    """Later rewards follow better play, so the nth has weight n."""
    if node != OVERFLOW:
        tree.visits[node] += 1
        tree.means[node] += (reward - tree.means[node]) * 2 / (tree.visits[node] + 1)


def select(tree: Tree, sim: Simulator, machine: Machine, parent: int, history: int, exploration: float) -> int:
    """UCB1: the option with the highest upper bound, or an untried one.

    With NO_HISTORY, all are tried before any is repeated. Otherwise the node widens progressively.
    """
    count, wanted, sealed = ops.read(machine, header.COUNT), wanted_rank(sim, machine), ops.read(machine, header.SEALED)
    option, tried, untried, total, chosen, best = draw(sim, count), 0, 0, 0, -1, -math.inf
    # More than rewards tend to differ by: a whole win, or several standard deviations of the score.
    bonus = 4 * exploration if sim.plays_for_score else 1.0
    # At the root, no option is dropped on its first few trials: its worth may lie later in the turn.
    patient = history == NO_HISTORY and sim.can_evaluate
    for _ in range(count):
        option = option + 1 if option + 1 < count else 0
        if falls_short(sim.tastes, machine, option, wanted):
            continue
        node = find(tree, child_key(machine, parent, option))
        visits = tree.visits[node]
        if visits:
            available = tree.availability[node] = tree.availability[node] + 1
            radius = exploration * tree.root_log[available] * tree.inverse_root[visits]
            if sealed:  # by a fixed rule, seats that choose together would fall into step, as if they saw each other
                radius *= draw(sim, 1024) / 256
            bound = tree.means[node] + radius
            if patient and visits * visits * count < 2 * available:
                bound += bonus
            tried, total = tried + 1, total + visits
            if bound > best or chosen < 0:
                chosen, best = option, bound
        elif history == NO_HISTORY:
            return option
        else:
            untried += 1
    if untried and tried * tried <= WIDENING * total:
        return _widen(tree, sim, machine, parent, history, tried > 0, bonus)
    return chosen


def _widen(tree: Tree, sim: Simulator, machine: Machine, parent: int, history: int, curious: bool, bonus: float) -> int:
    """The untried option with the best history.

    One with no history comes first when `curious`. At a new node it comes last, so that a line is first played
    soundly; but the first option, which rules tend to make the quiet one, is always given its chance.
    """
    count, wanted = ops.read(machine, header.COUNT), wanted_rank(sim, machine)
    option, chosen, best = draw(sim, count), -1, -math.inf
    for _ in range(count):
        option = option + 1 if option + 1 < count else 0
        if falls_short(sim.tastes, machine, option, wanted):
            continue
        if tree.visits[find(tree, child_key(machine, parent, option))] == 0:
            past = find(tree, child_key(machine, history, option))
            prior = tree.means[past] if tree.visits[past] else bonus if curious or option == 0 else -bonus
            if prior > best or chosen < 0:
                chosen, best = option, prior
    return chosen
