"""The greedy bot: it plays each option through to the end of the turn, and takes the best evaluation."""

from __future__ import annotations

import math

from workbench.bots.payoffs import are_partners, count_sides, points, win_share
from workbench.bots.simulator import Simulator, determinize, draw, next_seed, random_option, step, wanted_rank
from workbench.bots.tastes import falls_short
from workbench.engine import header, ops
from workbench.engine.kernels import Machines, Numbers, Words
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct
from workbench.rules.chance import advance, below, mix

DEEPEST = 6  # decisions at which a line may branch
GUESSES = 12  # at most. They split the next roll evenly, so a coin and dice of 3, 4, 6 or 12 sides come out exact
LONGEST_LINE = 16  # decisions followed without a choice
WIN = 1e9  # outweighs any evaluation


class Greedy(Struct):
    sim: Simulator
    lookahead: int
    line: Machines  # the guess, then a machine for each depth
    piles: Words  # the cells that hold the sizes of the face-down piles
    pile_count: int
    totals: Numbers  # for each option: the sum of its values,
    trials: Words  # over so many guesses, or -1 where one was enough
    shift: int = 0  # of the sample of later options, which is the same for every option
    is_unsure: bool = False  # whether the latest value depends on the guess
    is_gamble: bool = False  # whether it comes from a second gamble in one turn


def greedy_choice(bot: Greedy) -> int:
    count = ops.read(bot.sim.table, header.COUNT)
    _try_options(bot, count)
    chosen, best, ties = 0, -math.inf, 0
    for option in range(count):
        if bot.trials[option]:
            value = bot.totals[option] / abs(bot.trials[option])
            if value > best:
                chosen, best, ties = option, value, 1
            elif value == best:
                ties += 1
                if draw(bot.sim, ties) == 0:
                    chosen = option
    return chosen


def _try_options(bot: Greedy, count: int) -> None:
    """Options that luck touches are tried in further guesses while the effort lasts."""
    sim = bot.sim
    wanted, budget, seed = wanted_rank(sim, sim.table), sim.steps + bot.lookahead, next_seed(sim)
    for option in range(count):
        bot.totals[option], bot.trials[option] = 0.0, 0
    for guess in range(GUESSES):
        world = determinize(sim, seed)
        ops.set_flag(world, header.STOP_AT_TURN_END, 1)
        ops.set_flag(world, header.STOP_UNLESS_SEAT, sim.seat + 1 if sim.evaluates_mid_turn else 0)
        bot.shift = draw(sim, header.MOST_OPTIONS)
        started, any_unsure = sim.steps, False
        for option in range(count):
            if bot.trials[option] == guess and not falls_short(sim.tastes, sim.table, option, wanted):
                bot.is_unsure = sim.has_teams and sim.has_secrets  # who its partners are may be a guess
                bot.totals[option] += _value(bot, 0, option, bot.lookahead // count, False)
                bot.trials[option] = guess + 1 if guess or bot.is_unsure else -1
                any_unsure = any_unsure or bot.trials[option] > 0
        if not any_unsure or 2 * sim.steps - started > budget or sim.halt[0]:
            return
        roll = (_next_roll(seed) + 7) % GUESSES
        seed = next_seed(sim)
        while not sim.has_secrets and _next_roll(seed) != roll:
            seed = next_seed(sim)


def _next_roll(seed: int) -> int:
    """Which twelfth the first draw of chance falls in, after a resampling that has nothing to redeal."""
    return below(advance(mix(advance(seed))), GUESSES)


def _value(bot: Greedy, depth: int, option: int, effort: int, after_luck: bool) -> float:
    """What an option at that depth of the line is worth at the end of the turn, trying about `effort` more."""
    sim, trial = bot.sim, bot.line[depth + 1]
    ops.copy(trial, bot.line[depth])
    luck = _luck(bot, trial)
    count = step(sim, trial, option)
    lucky = _luck(bot, trial) != luck
    gambled = after_luck and lucky and count > 0
    may_branch = effort > 1 and depth + 1 < DEEPEST and not gambled
    for _ in range(0 if gambled else LONGEST_LINE):
        if count == 0 or (count > 1 and may_branch) or (sim.evaluates_mid_turn and not may_branch):
            break
        count = step(sim, trial, _default_option(bot, trial))
        lucky = lucky or _luck(bot, trial) != luck
    bot.is_unsure |= lucky
    if count < 2 or not may_branch:
        bot.is_gamble = gambled
        return _evaluation(sim, trial)

    # One guess foretells every roll, so pushing its luck would always seem to pay. A second gamble is a last resort.
    mover, wanted, tries = ops.read(trial, header.PLAYER), wanted_rank(sim, trial), min(count, effort)
    best, best_gamble, total = -math.inf, -math.inf, 0.0
    for attempt in range(tries):
        option = 1 + (bot.shift + (attempt - 1) * (count - 1) // (tries - 1)) % (count - 1) if attempt else 0
        if falls_short(sim.tastes, trial, option, wanted):
            option = random_option(sim, trial)
        value = _value(bot, depth + 1, option, effort // tries, after_luck or lucky)
        total += value
        if bot.is_gamble:
            best_gamble = max(best_gamble, value)
        else:
            best = max(best, value)
    bot.is_gamble = False
    if mover != sim.seat:
        bot.is_unsure |= sim.has_secrets or tries < count
        if ops.read(trial, header.SEALED) or not are_partners(trial, sim.seat, mover, sim.has_teams):
            return total / tries
    return best if best > -math.inf else best_gamble


def _default_option(bot: Greedy, machine: Machine) -> int:
    """With no effort left, a line goes on by first options, which rules tend to make the quiet ones."""
    if ops.read(machine, header.SEALED):
        bot.is_unsure = True
    elif not falls_short(bot.sim.tastes, machine, 0, wanted_rank(bot.sim, machine)):
        return 0
    return random_option(bot.sim, machine)


def _luck(bot: Greedy, machine: Machine) -> int:
    """A number that changes when chance is used, or a face-down pile is drawn from."""
    cards = 0
    for pile in range(bot.pile_count):
        cards += ops.read(machine, bot.piles[pile])
    return ops.read(machine, header.RNG) ^ cards


def _evaluation(sim: Simulator, machine: Machine) -> float:
    if sim.plays_for_score and ops.read(machine, header.OVER):
        return points(machine, sim.seat, sim.has_teams)
    value = ops.evaluate(machine, sim.seat) if sim.can_evaluate else 0.0
    if ops.read(machine, header.OVER):
        par = 1.0 / max(count_sides(machine, -1, sim.has_teams), 2 if sim.can_defeat or sim.has_teams else 1)
        value += WIN * (win_share(machine, sim.seat, sim.can_defeat, sim.has_teams) - par)
    return value
