"""One decision by any bot. It depends on what the seat can see and on the seed, and on nothing else."""

from __future__ import annotations

from workbench.bots.greedy import greedy_choice
from workbench.bots.mind import (
    ALL_SEEING,
    AVOIDED,
    BOT,
    CERTAIN,
    CHOOSE,
    EFFORT,
    FUNCTION,
    GREEDY,
    JUDGE_ALL_SEEING,
    KIND,
    LEARNED,
    MISTAKES,
    RANDOM,
    RNG,
    SEAT,
    TABLE,
    Mind,
    any_option,
    draw,
)
from workbench.bots.search import search_choice
from workbench.engine import header, ops
from workbench.engine.kernels import call_back
from workbench.rules.chance import advance, below, mix

ASK_FUNCTION = -1
_APART = 0x5EED << 48  # above any seed, so that no bot's stream is a game's stream of chance


def stream_of(seed: int) -> int:
    return mix(advance(seed ^ _APART))


def choose(mind: Mind, bot: int, seed: int) -> int:
    """The index of an option at the table, or ASK_FUNCTION. `bot` is where its settings start."""
    if mind.bots[bot + KIND] == RANDOM and mind.bots[bot + AVOIDED] == 0:
        return below(seed, ops.read(mind.machines[TABLE], header.COUNT))
    return think(mind, bot, seed, CHOOSE)


def think(mind: Mind, bot: int, seed: int, question: int) -> int:
    """For any question but CHOOSE it makes no mistakes, and thinks even where there is no choice."""
    table, kind = mind.machines[TABLE], mind.bots[bot + KIND]
    mind.notes[BOT], mind.notes[RNG] = bot, mix(seed)
    mind.notes[SEAT] = ALL_SEEING if question == JUDGE_ALL_SEEING else ops.read(table, header.PLAYER)
    if question == CHOOSE:
        if kind == RANDOM or draw(mind, CERTAIN) < mind.bots[bot + MISTAKES]:
            return any_option(mind, table)
        if kind == FUNCTION:
            return ASK_FUNCTION
        if ops.read(table, header.COUNT) == 1:
            return 0
    if kind == LEARNED:
        return call_back(mind.learned[mind.bots[bot + EFFORT]], question, mind.notes[RNG])
    return greedy_choice(mind) if kind == GREEDY else search_choice(mind)
