"""The search's tree: a hash table of nodes, each named by a digest of the seats and actions that lead to it.

The same table holds each action's *record*: how it has done in that turn of any line, whatever came before.
"""

from __future__ import annotations

import math

from workbench.bots.mind import CAN_EVALUATE, FOR_SCORE, NODE_MASK, NODES, Mind, draw, is_avoided, must_sift
from workbench.engine import header, ops
from workbench.engine.ops import Machine
from workbench.rules.chance import mix

NAME, VISITS, OFFERS, NODE_WIDTH = range(4)  # OFFERS counts the simulations in which the action was legal
SPARE = 0  # the node that stands in for new ones once the table is full
NO_RECORDS = 0
WIDENING = 4  # after n visits, a place has tried the square root of this times n options


def tree_size(simulations: int, can_evaluate: int) -> int:
    size = 256
    while size < min(simulations * (16 if can_evaluate else 3), 1 << 22):
        size *= 2
    return size


def clear(mind: Mind, size: int) -> None:
    mind.notes[NODES], mind.notes[NODE_MASK] = 0, size - 1
    for node in range(size + 1):
        mind.tree[node * NODE_WIDTH + NAME], mind.tree[node * NODE_WIDTH + VISITS] = 0, 0


def visits(mind: Mind, node: int) -> int:
    return mind.tree[node * NODE_WIDTH + VISITS]


def name_of(machine: Machine, parent: int, option: int) -> int:
    return mix(parent ^ ops.option_key(machine, option)) | 1


def find(mind: Mind, name: int) -> int:
    """The node of that name, or the empty one where it belongs."""
    slot = name >> 1 & mind.notes[NODE_MASK]
    while True:
        found = mind.tree[(slot + 1) * NODE_WIDTH + NAME]
        if found == name or found == 0:
            return slot + 1
        slot = slot + 1 & mind.notes[NODE_MASK]


def claim(mind: Mind, name: int) -> int:
    node = find(mind, name)
    if mind.tree[node * NODE_WIDTH + NAME] == 0:
        if 4 * mind.notes[NODES] > 3 * mind.notes[NODE_MASK]:
            return SPARE
        mind.tree[node * NODE_WIDTH + NAME], mind.tree[node * NODE_WIDTH + OFFERS], mind.means[node] = name, 1, 0.0
        mind.notes[NODES] += 1
    return node


def credit(mind: Mind, node: int, reward: float) -> None:
    """Later rewards follow better play, so the nth has weight n."""
    if node != SPARE:
        mind.tree[node * NODE_WIDTH + VISITS] += 1
        mind.means[node] += (reward - mind.means[node]) * 2 / (visits(mind, node) + 1)


def select(mind: Mind, machine: Machine, parent: int, records: int, exploration: float) -> int:
    """The option with the highest upper bound, or an untried one.

    With NO_RECORDS, all are tried before any is repeated. Otherwise they come in slowly, by their records.
    """
    count, sifting = ops.read(machine, header.COUNT), must_sift(mind, machine)
    sealed = ops.read(machine, header.SEALED)
    option, tried, untried, total = draw(mind, count), 0, 0, 0
    chosen, best = -1, -math.inf
    # At the root, no option is dropped on its first few trials: its worth may lie later in the turn.
    patient = records == NO_RECORDS and mind.notes[CAN_EVALUATE] != 0
    for _ in range(count):
        option = option + 1 if option + 1 < count else 0
        if sifting and is_avoided(mind, machine, option):
            continue
        node = find(mind, name_of(machine, parent, option))
        if visits(mind, node):
            offers = mind.tree[node * NODE_WIDTH + OFFERS] = mind.tree[node * NODE_WIDTH + OFFERS] + 1
            urge = exploration * mind.urges[2 * offers] * mind.urges[2 * visits(mind, node) + 1]
            if sealed:  # by a fixed rule, seats that choose together would fall into step, as if they saw each other
                urge *= draw(mind, 1024) / 256
            bound = mind.means[node] + urge
            if patient and visits(mind, node) * visits(mind, node) * count < 2 * offers:
                bound += _plenty(mind, exploration)
            tried, total = tried + 1, total + visits(mind, node)
            if bound > best or chosen < 0:
                chosen, best = option, bound
        elif records == NO_RECORDS:
            return option
        else:
            untried += 1
    if untried and tried * tried <= WIDENING * total:
        return _newcomer(mind, machine, parent, records, tried > 0, _plenty(mind, exploration))
    return chosen


def _plenty(mind: Mind, exploration: float) -> float:
    """More than rewards tend to differ by: a whole win, or several standard deviations of the score."""
    return 4 * exploration if mind.notes[FOR_SCORE] else 1.0


def _newcomer(mind: Mind, machine: Machine, parent: int, records: int, curious: bool, plenty: float) -> int:
    """The untried option with the best record.

    One with no record comes first when `curious`. At a new place it comes last, so that a line is first played
    soundly; but the first option, which rules tend to make the quiet one, is always given its chance.
    """
    count, sifting = ops.read(machine, header.COUNT), must_sift(mind, machine)
    option, chosen, best = draw(mind, count), -1, -math.inf
    for _ in range(count):
        option = option + 1 if option + 1 < count else 0
        if (sifting and is_avoided(mind, machine, option)) or visits(
            mind, find(mind, name_of(machine, parent, option))
        ):
            continue
        record = find(mind, name_of(machine, records, option))
        promise = mind.means[record] if visits(mind, record) else plenty if curious or option == 0 else -plenty
        if promise > best or chosen < 0:
            chosen, best = option, promise
    return chosen
