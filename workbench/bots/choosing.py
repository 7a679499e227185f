"""One decision by any bot. It depends on what the seat can see and on the seed, and on nothing else."""

from __future__ import annotations

from workbench.bots.greedy import Greedy, greedy_choice
from workbench.bots.search import Search, search_choice
from workbench.bots.simulator import Simulator, draw, random_option
from workbench.engine import header, ops
from workbench.engine.kernels import Callback, call_back
from workbench.engine.structs import UNUSED, Struct
from workbench.rules.chance import advance, mix

RANDOM, GREEDY, MCTS, FUNCTION, LEARNED = range(5)
# What a learned bot is told of the game at the table, and what any bot may be asked.
STARTED, APPLIED, APPLYING, CHOOSE, ADVISE, JUDGE, JUDGE_ALL_SEEING = range(7)
CERTAIN = 10**9
ASK_FUNCTION = -1
_APART = 0x5EED << 48  # above any seed, so that no bot's stream is a game's stream of chance


class Policy(Struct):
    """Of the last three fields, it has the one that its kind needs."""

    kind: int
    mistakes: int  # a chance out of CERTAIN
    sim: Simulator
    greedy: Greedy = UNUSED
    search: Search = UNUSED
    learned: Callback = UNUSED


def stream_of(seed: int) -> int:
    return mix(advance(seed ^ _APART))


def think(policy: Policy, seed: int, question: int) -> int:
    """The index of an option, or ASK_FUNCTION. For any question but CHOOSE it never errs, and always thinks."""
    sim = policy.sim
    sim.rng = mix(seed)
    sim.seat = header.ALL_SEEING if question == JUDGE_ALL_SEEING else ops.read(sim.table, header.PLAYER)
    if question == CHOOSE:
        if policy.kind == RANDOM or draw(sim, CERTAIN) < policy.mistakes:
            return random_option(sim, sim.table)
        if policy.kind == FUNCTION:
            return ASK_FUNCTION
        if ops.read(sim.table, header.COUNT) == 1:
            return 0
    if policy.kind == LEARNED:
        return call_back(policy.learned, question, sim.rng)
    return greedy_choice(policy.greedy) if policy.kind == GREEDY else search_choice(policy.search)
