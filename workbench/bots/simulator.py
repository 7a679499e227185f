"""A bot's forward model: guesses at the game to play on in, and the small steps that every kind of bot takes."""

from __future__ import annotations

from workbench.engine import header, ops
from workbench.engine.kernels import Words
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct
from workbench.rules.chance import advance, below, mix

ALL_SEEING = 1000  # as the seat: a commentator, who sees every card but not the rolls to come


class Simulator(Struct):
    table: Machine  # the real game
    world: Machine  # a guess at it
    halt: Words  # another thread sets its one word to stop the work
    avoided: Words  # the tags of the actions that the bot takes only if it must
    avoided_count: int

    # What the Blueprint says of the game.
    seats: int
    can_evaluate: bool
    has_evaluate: bool
    evaluates_mid_turn: bool
    plays_for_score: bool
    can_defeat: bool
    has_secrets: bool
    has_teams: bool

    seat: int = 0  # whose decision it is
    rng: int = 0
    steps: int = 0  # actions played in thought


def next_seed(sim: Simulator) -> int:
    sim.rng = advance(sim.rng)
    return mix(sim.rng)


def draw(sim: Simulator, count: int) -> int:
    """One of 0 to count - 1, from the bot's own stream."""
    sim.rng = advance(sim.rng)
    return below(sim.rng, count)


def determinize(sim: Simulator, seed: int) -> Machine:
    """A game that looks the same to the bot's seat. Bots play on in nothing else, so they cannot peek."""
    ops.copy(sim.world, sim.table)
    if sim.seat == ALL_SEEING:
        ops.set_flag(sim.world, header.RNG, seed)
    else:
        ops.resample(sim.world, sim.seat, seed)
    return sim.world


def step(sim: Simulator, machine: Machine, option: int) -> int:
    sim.steps += 1
    return ops.apply(machine, option)


def is_avoided(sim: Simulator, machine: Machine, option: int) -> bool:
    found = False
    for number in range(sim.avoided_count):
        found = found or sim.avoided[number] == ops.option_word(machine, option, 0)
    return found


def can_avoid(sim: Simulator, machine: Machine) -> bool:
    """Whether this decision is the bot's own, it avoids something, and it has something else to choose."""
    if sim.avoided_count == 0 or ops.read(machine, header.PLAYER) != sim.seat:
        return False
    option, count = 0, ops.read(machine, header.COUNT)
    while option < count and is_avoided(sim, machine, option):
        option += 1
    return option < count


def random_option(sim: Simulator, machine: Machine) -> int:
    count, avoiding = ops.read(machine, header.COUNT), can_avoid(sim, machine)
    while True:
        option = draw(sim, count)
        if not (avoiding and is_avoided(sim, machine, option)):
            return option
