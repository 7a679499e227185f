"""The greedy bot: it plays each option through to the end of the turn, and takes the best evaluation."""

from __future__ import annotations

import math

from workbench.bots.mind import (
    BOT,
    CAN_DEFEAT,
    CAN_EVALUATE,
    EFFORT,
    FOR_SCORE,
    GAMBLED,
    HAS_SECRETS,
    MACHINES,
    MID_TURN,
    PILES,
    SEAT,
    SHIFT,
    STEPS,
    TABLE,
    UNSURE,
    WORLD,
    Mind,
    any_option,
    draw,
    guess_world,
    is_avoided,
    must_sift,
    next_seed,
    step,
    win_share,
)
from workbench.engine import header, ops
from workbench.engine.ops import Machine
from workbench.rules.chance import advance, below, mix

GUESSES = 12  # at most. They split the next roll evenly, so a coin and dice of 3, 4, 6 or 12 sides come out exact
LONGEST_LINE = 16  # decisions followed without a choice
WIN = 1e9  # outweighs any evaluation


def greedy_choice(mind: Mind) -> int:
    count = ops.read(mind.machines[TABLE], header.COUNT)
    _weigh_options(mind, count)
    chosen, best, ties = 0, -math.inf, 0
    for option in range(count):
        if mind.trials[option]:
            value = mind.values[option] / abs(mind.trials[option])
            if value > best:
                chosen, best, ties = option, value, 1
            elif value == best:
                ties += 1
                if draw(mind, ties) == 0:
                    chosen = option
    return chosen


def _weigh_options(mind: Mind, count: int) -> None:
    """Options that luck touches are tried in further guesses while the effort lasts. The rest get -1 trials."""
    table, notes = mind.machines[TABLE], mind.notes
    effort, sifting = mind.bots[notes[BOT] + EFFORT], must_sift(mind, table)
    enough = notes[STEPS] + effort
    seed = next_seed(mind)
    for option in range(count):
        mind.values[option], mind.trials[option] = 0.0, 0
    for guess in range(GUESSES):
        world = guess_world(mind, seed)
        ops.set_flag(world, header.STOP_AT_TURN_END, 1)
        ops.set_flag(world, header.STOP_UNLESS_SEAT, notes[SEAT] + 1 if notes[MID_TURN] else 0)
        notes[SHIFT] = draw(mind, header.MOST_OPTIONS)  # every option meets the same sample of later ones
        started, unsure = notes[STEPS], False
        for option in range(count):
            if mind.trials[option] == guess and not (sifting and is_avoided(mind, table, option)):
                notes[UNSURE] = 0
                mind.values[option] += _value(mind, WORLD, option, effort // count, False)
                mind.trials[option] = guess + 1 if guess or notes[UNSURE] else -1
                unsure = unsure or mind.trials[option] > 0
        if not unsure or 2 * notes[STEPS] - started > enough or mind.halt[0]:
            return
        wanted = (_next_roll(seed) + 7) % GUESSES
        seed = next_seed(mind)
        while not notes[HAS_SECRETS] and _next_roll(seed) != wanted:
            seed = next_seed(mind)


def _next_roll(seed: int) -> int:
    """Which twelfth the first draw of chance falls in, after a resampling that has nothing to redeal."""
    return below(advance(mix(advance(seed))), GUESSES)


def _value(mind: Mind, level: int, option: int, effort: int, after_luck: bool) -> float:
    """What an option of machine `level` is worth at the end of the turn, trying about `effort` further options."""
    trial, notes = mind.machines[level + 1], mind.notes
    ops.copy(trial, mind.machines[level])
    luck = _luck(mind, trial)
    count = step(mind, trial, option)
    lucky = _luck(mind, trial) != luck
    gambled = after_luck and lucky and count > 0
    may_branch = effort > 1 and level + 2 < MACHINES and not gambled
    for _ in range(0 if gambled else LONGEST_LINE):
        if count == 0 or (count > 1 and may_branch) or (notes[MID_TURN] and not may_branch):
            break
        count = step(mind, trial, _default_option(mind, trial))
        lucky = lucky or _luck(mind, trial) != luck
    notes[UNSURE] |= lucky
    if count < 2 or not may_branch:
        notes[GAMBLED] = gambled
        return _worth(mind, trial)

    # One guess foretells every roll, so pushing its luck would always seem to pay. A second gamble is a last resort.
    own, sifting = ops.read(trial, header.PLAYER) == notes[SEAT], must_sift(mind, trial)
    tries = min(count, effort)
    best, best_gamble, total = -math.inf, -math.inf, 0.0
    for attempt in range(tries):
        option = 1 + (notes[SHIFT] + (attempt - 1) * (count - 1) // (tries - 1)) % (count - 1) if attempt else 0
        if sifting and is_avoided(mind, trial, option):
            option = any_option(mind, trial)
        value = _value(mind, level + 1, option, effort // tries, after_luck or lucky)
        total += value
        if notes[GAMBLED]:
            best_gamble = max(best_gamble, value)
        else:
            best = max(best, value)
    notes[GAMBLED] = 0
    if not own:
        notes[UNSURE] |= notes[HAS_SECRETS] or tries < count
        return total / tries
    return best if best > -math.inf else best_gamble


def _default_option(mind: Mind, machine: Machine) -> int:
    """With no effort left, a line goes on by first options, which rules tend to make the quiet ones."""
    if ops.read(machine, header.SEALED):
        mind.notes[UNSURE] = 1
    elif not (must_sift(mind, machine) and is_avoided(mind, machine, 0)):
        return 0
    return any_option(mind, machine)


def _luck(mind: Mind, machine: Machine) -> int:
    """A number that changes when chance is used, or a face-down pile is drawn from."""
    cards = 0
    for pile in range(mind.notes[PILES]):
        cards += ops.read(machine, mind.piles[pile])
    return ops.read(machine, header.RNG) ^ cards


def _worth(mind: Mind, machine: Machine) -> float:
    seat = mind.notes[SEAT]
    if mind.notes[FOR_SCORE] and ops.read(machine, header.OVER):
        return ops.score(machine, seat)
    value = ops.evaluate(machine, seat) if mind.notes[CAN_EVALUATE] else 0.0
    if ops.read(machine, header.OVER):
        par = 1.0 / max(ops.read(machine, header.SEATS), 1 + mind.notes[CAN_DEFEAT])
        value += WIN * (win_share(mind, machine, seat) - par)
    return value
