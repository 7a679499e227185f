"""The learned search's graph: a node for each view that a seat to choose has, and an edge for each of its options."""

from __future__ import annotations

import math

from workbench.engine import header
from workbench.engine.kernels import Numbers, Words, numbers, words
from workbench.engine.structs import Struct

NO_NODE = -1
DEEPEST = 128  # decisions in one simulation
_MOST_NODES, _EDGES_A_NODE = 1 << 18, 32


class Tree(Struct):
    slots: Words  # a hash table of each node's number, plus 1
    slot_mask: int
    node_count: int = 0
    node_room: int
    names: Words
    first_edges: Words
    visits: Words
    is_solved: Words
    values: Numbers  # the WIN and the POINTS of each seat: the network's, or exact once solved
    edge_count: int = 0
    edge_room: int
    priors: Numbers
    trials: Words
    sums: Numbers  # of the chooser's utility
    wins: Numbers  # of its WIN, or in rules that play for the score its POINTS
    children: Words  # where the option always leads to one node; otherwise NO_NODE
    path_nodes: Words
    path_edges: Words
    path_seats: Words
    path_options: Words


def new_tree(simulations: int, seats: int) -> Tree:
    nodes = min(8 * simulations + 2 * DEEPEST, _MOST_NODES) if simulations else 1
    slots, edges = 1 << (2 * nodes).bit_length(), nodes * _EDGES_A_NODE + header.MOST_OPTIONS if simulations else 1
    return Tree(
        slots=words(slots),
        slot_mask=slots - 1,
        node_room=nodes,
        names=words(nodes),
        first_edges=words(nodes),
        visits=words(nodes),
        is_solved=words(nodes),
        values=numbers(2 * seats * nodes),
        edge_room=edges,
        priors=numbers(edges),
        trials=words(edges),
        sums=numbers(edges),
        wins=numbers(edges),
        children=words(edges),
        path_nodes=words(DEEPEST),
        path_edges=words(DEEPEST),
        path_seats=words(DEEPEST),
        path_options=words(DEEPEST),
    )


def clear(tree: Tree) -> None:
    tree.node_count = tree.edge_count = 0
    for slot in range(tree.slot_mask + 1):
        tree.slots[slot] = 0


def _slot_of(tree: Tree, name: int) -> int:
    slot = name & tree.slot_mask
    while tree.slots[slot] and tree.names[tree.slots[slot] - 1] != name:
        slot = slot + 1 & tree.slot_mask
    return slot


def find(tree: Tree, name: int) -> int:
    return tree.slots[_slot_of(tree, name)] - 1


def add_node(tree: Tree, name: int, options: int, priors: Numbers) -> int:
    """NO_NODE once the tree is full."""
    node, first = tree.node_count, tree.edge_count
    if node == tree.node_room or first + options > tree.edge_room:
        return NO_NODE
    tree.node_count, tree.edge_count = node + 1, first + options
    tree.slots[_slot_of(tree, name)] = node + 1
    tree.names[node], tree.first_edges[node], tree.visits[node] = name, first, 0
    tree.is_solved[node] = 0 if options else 1
    for option in range(options):
        edge = first + option
        tree.priors[edge], tree.trials[edge], tree.children[edge] = priors[option], 0, NO_NODE
        tree.sums[edge] = tree.wins[edge] = 0.0
    return node


def is_settled(tree: Tree, edge: int) -> bool:
    return tree.children[edge] != NO_NODE and tree.is_solved[tree.children[edge]] != 0


def select(tree: Tree, node: int, options: int, expected: float, exploration: float) -> int:
    """PUCT, among the options whose worth is not yet exactly known. An untried one counts as the node's average."""
    first, whole, chosen, best = tree.first_edges[node], expected, -1, -math.inf
    for edge in range(first, first + options):
        whole += tree.sums[edge]
    untried, reach = whole / (1 + tree.visits[node]), exploration * math.sqrt(1 + tree.visits[node])
    for option in range(options):
        edge = first + option
        if tree.priors[edge] > 0 and not is_settled(tree, edge):
            trials = tree.trials[edge]
            bound = (tree.sums[edge] + untried) / (1 + trials) + reach * tree.priors[edge] / (1 + trials)
            if bound > best:
                chosen, best = option, bound
    return chosen
