"""What a bot thinks with, and the small steps that every kind of bot takes."""

from __future__ import annotations

from typing import NamedTuple

from workbench.engine import header, ops
from workbench.engine.kernels import Callback, Machines, Numbers, Words, call_back
from workbench.engine.ops import Machine
from workbench.rules.chance import advance, below, mix

RANDOM, GREEDY, MCTS, FUNCTION, LEARNED = range(5)

# A bot's settings are a run of words in Mind.bots. The tags of the actions that it avoids follow AVOIDED.
# For a learned bot, EFFORT is its place in Mind.learned.
KIND, EFFORT, MISTAKES, AVOIDED = range(4)
CERTAIN = 10**9  # MISTAKES is a chance out of this

# Cells of Mind.notes: facts about the game,
CAN_EVALUATE, HAS_SECRETS, CAN_DEFEAT, MID_TURN, FINISHES_TURNS, PILES, FOR_SCORE, HAS_EVALUATE = range(8)
# the decision in hand,
BOT, SEAT, RNG = range(8, 11)
# a count of the actions played in thought, and what each kind of bot keeps between its functions.
STEPS, UNSURE, GAMBLED, SHIFT, NODES, NODE_MASK = range(11, 17)
LEARNED_COUNT = 17
NOTES = 18
ALL_SEEING = 1000  # as the SEAT: a commentator, who sees every card but not the rolls to come

# What a learned bot is told of the game at the table, and what any bot may be asked.
STARTED, APPLIED, APPLYING, CHOOSE, ADVISE, JUDGE, JUDGE_ALL_SEEING = range(7)

TABLE, WORLD = 0, 1  # among Mind.machines: the real game, and a guess at it. The rest are for trying actions
MACHINES = 8


class Mind(NamedTuple):
    machines: Machines
    notes: Words
    bots: Words
    piles: Words  # the cells that hold the sizes of the face-down piles
    halt: Words  # another thread sets its one word to stop the work
    values: Numbers  # for each option of the decision in hand
    trials: Words  # how many trials each of those values rests on
    tree: Words
    means: Numbers  # for each node of the tree
    path: Words
    figures: Numbers
    urges: Numbers  # sqrt(ln n) and 1 / sqrt(n), for each number of visits
    learned: list[Callback]  # or, compiled, the Words that hold their addresses


def tell_learned(mind: Mind, news: int, option: int) -> None:
    for number in range(mind.notes[LEARNED_COUNT]):
        call_back(mind.learned[number], news, option)


def next_seed(mind: Mind) -> int:
    mind.notes[RNG] = advance(mind.notes[RNG])
    return mix(mind.notes[RNG])


def draw(mind: Mind, count: int) -> int:
    """One of 0 to count - 1, from the bot's own stream."""
    mind.notes[RNG] = advance(mind.notes[RNG])
    return below(mind.notes[RNG], count)


def guess_world(mind: Mind, seed: int) -> Machine:
    """A game that looks the same to the bot's seat. Bots play on in nothing else, so they cannot peek."""
    world = mind.machines[WORLD]
    ops.copy(world, mind.machines[TABLE])
    if mind.notes[SEAT] == ALL_SEEING:
        ops.set_flag(world, header.RNG, seed)
    else:
        ops.resample(world, mind.notes[SEAT], seed)
    return world


def step(mind: Mind, machine: Machine, option: int) -> int:
    mind.notes[STEPS] += 1
    return ops.apply(machine, option)


def is_avoided(mind: Mind, machine: Machine, option: int) -> bool:
    avoided, tag = mind.notes[BOT] + AVOIDED, ops.option_word(machine, option, 0)
    found = False
    for place in range(avoided + 1, avoided + 1 + mind.bots[avoided]):
        found = found or mind.bots[place] == tag
    return found


def must_sift(mind: Mind, machine: Machine) -> bool:
    """Whether this decision is the bot's own, it avoids something, and it has something else to choose."""
    if mind.bots[mind.notes[BOT] + AVOIDED] == 0 or ops.read(machine, header.PLAYER) != mind.notes[SEAT]:
        return False
    option, count = 0, ops.read(machine, header.COUNT)
    while option < count and is_avoided(mind, machine, option):
        option += 1
    return option < count


def any_option(mind: Mind, machine: Machine) -> int:
    count, sifting = ops.read(machine, header.COUNT), must_sift(mind, machine)
    while True:
        option = draw(mind, count)
        if not (sifting and is_avoided(mind, machine, option)):
            return option


def win_share(mind: Mind, machine: Machine, seat: int) -> float:
    return share_of_win(machine, seat, mind.notes[CAN_DEFEAT])


def share_of_win(machine: Machine, seat: int, can_defeat: int) -> float:
    """A seat's share of a finished game. Where the game can beat everyone, a win for all is no mere draw."""
    winners = ops.read(machine, header.WINNERS)
    if not winners >> seat & 1:
        return 0.0
    sharers = 0
    while winners:
        winners &= winners - 1
        sharers += 1
    return 1.0 if can_defeat and sharers == ops.read(machine, header.SEATS) else 1.0 / sharers
