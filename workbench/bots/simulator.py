"""A bot's forward model: guesses at the game to play on in, and the small steps that every kind of bot takes."""

from __future__ import annotations

from workbench.bots.payoffs import points, win_share
from workbench.bots.tastes import AVOIDED, Tastes, falls_short, top_rank
from workbench.engine import header, ops
from workbench.engine.kernels import Numbers, Words
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct
from workbench.rules.chance import advance, below, mix


class Simulator(Struct):
    table: Machine  # the real game
    world: Machine  # a guess at it
    halt: Words  # another thread sets its one word to stop the work
    tastes: Tastes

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
    if sim.seat == header.ALL_SEEING:
        ops.set_flag(sim.world, header.RNG, seed)
    else:
        ops.resample(sim.world, sim.seat, seed)
    return sim.world


def step(sim: Simulator, machine: Machine, option: int) -> int:
    sim.steps += 1
    return ops.apply(machine, option)


def note_payoffs(sim: Simulator, payoffs: Numbers) -> int:
    """What the game at the table has come to for each seat. One that was stopped is won by nobody."""
    for seat in range(sim.seats):
        if sim.plays_for_score:
            payoffs[seat] = points(sim.table, seat, sim.has_teams)
        else:
            payoffs[seat] = win_share(sim.table, seat, sim.can_defeat, sim.has_teams)
    return 0


def wanted_rank(sim: Simulator, machine: Machine) -> int:
    """That an option must have. The bot's tastes hold only at its own decisions."""
    return top_rank(sim.tastes, machine) if ops.read(machine, header.PLAYER) == sim.seat else AVOIDED


def random_option(sim: Simulator, machine: Machine) -> int:
    count, wanted = ops.read(machine, header.COUNT), wanted_rank(sim, machine)
    while True:
        option = draw(sim, count)
        if not falls_short(sim.tastes, machine, option, wanted):
            return option
