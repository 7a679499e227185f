"""A network at a table: it turns the decision in hand into features, and those into a chance for each option."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from workbench.bots.learned.boards import add_surroundings, add_vicinity, square_at
from workbench.bots.learned.comparisons import add_comparisons, add_kinship_of_option
from workbench.bots.learned.effects import add_effects
from workbench.bots.learned.features import (
    HALF,
    OF_OPTION,
    OF_STATE,
    ONE,
    QUEUE,
    Features,
    add,
    add_number,
    add_value,
    close_group,
    digest_of,
    open_group,
    whose,
)
from workbench.bots.learned.history import History, add_history, read_option
from workbench.bots.learned.network import Network, forward, new_network, prefer
from workbench.bots.learned.observation import add_state
from workbench.bots.learned.schema import Record, Schema
from workbench.bots.payoffs import are_partners, points
from workbench.engine import header, ops
from workbench.engine.kernels import Numbers, Words, numbers, untouched_words, words
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct
from workbench.engine.vectors import Rows
from workbench.rules.chance import advance, below, mix

_ITEMS = 1 << 22  # features, in a decision or a round of training
MOST_TRIED = 100  # options in a decision. With more, they go by their names alone
_LARGEST = 1e15  # score. An infinite one counts as this, and one that is no number as 0
_ENDINGS = 8  # guesses that must agree on who wins, for an ending to count as known
_SCORE, _LEAD, _GAIN, _CHANCE, _TEAM, _PARTNER, _GIVEN, _PROSPECT = (number << 40 for number in range(21, 29))
_FEW_FOLLOW = 4


class Agent(Struct):
    schema: Schema
    features: Features
    network: Network
    guess: Machine
    trial: Machine
    sequel: Machine
    preferences: Numbers  # for each option of the decision in hand
    chances: Numbers
    digests: Words  # of each option's effects
    halt: Words
    rng: int = 0
    scores: Numbers  # of each seat, in the guess
    steps: int = 0
    fuel_spent: int = 0
    guesses: int = 0


def new_agent(
    schema: Schema, vocabulary: Words, weights: Rows, machines: Sequence[Any], halt: Words, unknown: int = 0
) -> Agent:
    """With room for the keys of so many features that it does not know."""
    rows, options = len(weights), header.MOST_OPTIONS
    features = Features(
        vocabulary=vocabulary,
        slot_mask=len(vocabulary) - 1,
        items=untouched_words(_ITEMS + 2 * (options + 2)),  # a group has its length even when no feature fits
        room=_ITEMS,
        places=words(rows),
        queue=words(2 * QUEUE),
        unknown=words(unknown),
        unknown_room=unknown,
        seats=schema.seats,
    )
    return Agent(
        schema=schema,
        features=features,
        network=new_network(weights),
        guess=machines[0],
        trial=machines[1],
        sequel=machines[2],
        preferences=numbers(options),
        chances=numbers(options),
        digests=words(options),
        halt=halt,
        scores=numbers(schema.seats),
    )


def next_seed(agent: Agent) -> int:
    agent.rng = advance(agent.rng)
    return mix(agent.rng)


def draw(agent: Agent, count: int) -> int:
    agent.rng = advance(agent.rng)
    return below(agent.rng, count)


def uniform(agent: Agent) -> float:
    return draw(agent, 1 << 40) / (1 << 40)


def sample(agent: Agent, chances: Numbers, count: int) -> int:
    """One of so many, in proportion to their chances, which need not add up to 1."""
    whole, chosen = 0.0, 0
    for option in range(count):
        whole += chances[option]
    left = uniform(agent) * whole
    for option in range(count):
        if chances[option] > 0 and left >= 0:
            chosen, left = option, left - chances[option]
    return chosen


def count_fuel(agent: Agent, machine: Machine) -> None:
    """Weeding equal options out of a long list burns none, but takes time."""
    options = ops.read(machine, header.COUNT)
    agent.fuel_spent += agent.schema.fuel - ops.fuel_left(machine) + (options * options // 32 if options > 100 else 0)


def redeal(agent: Agent, guess: Machine, machine: Machine, seat: int, seed: int) -> None:
    ops.copy(guess, machine)
    ops.resample(guess, seat, seed)
    count_fuel(agent, guess)
    agent.guesses += 1


def consider(agent: Agent, machine: Machine, history: History) -> None:
    """Adds a group of features for the state and one for each option, and runs the network on them.

    They are read from a guess at the game, so nothing that the seat cannot see can reach them.
    """
    features, at = agent.features, agent.features.count
    features.viewer, count = ops.read(machine, header.PLAYER), ops.read(machine, header.COUNT)
    redeal(agent, agent.guess, machine, features.viewer, next_seed(agent))
    open_group(features, OF_STATE)
    add_state(features, agent.schema, agent.guess)
    add_history(features, history, agent.schema, ops.read(machine, header.TURN))
    if agent.schema.has_teams:
        _add_teams(agent)
    if agent.schema.score_scale:
        _add_scores(agent)
    close_group(features)
    may_try = count <= MOST_TRIED and not ops.read(machine, header.SEALED)
    ops.set_flag(agent.guess, header.STOP_AT_TURN_END, 1)
    ops.set_flag(agent.guess, header.STOP_UNLESS_SEAT, features.viewer + 1)
    for option in range(count):
        open_group(features, OF_OPTION)
        record = read_option(history, agent.schema, machine, option)
        _add_option(features, agent.schema, record, history.fields, ops.cells(agent.guess))
        add_comparisons(features, agent.schema, record, history.fields, agent.guess)
        if may_try and record.is_tried:
            features.digest = 0
            _try_option(agent, history, option, 0 if record.cell_count else 1)
            agent.digests[option] = features.digest
        else:
            add_kinship_of_option(features, agent.schema, record, history.fields, ops.cells(agent.guess))
        close_group(features)
    at = forward(agent.network, features.items, at, features.viewer)
    prefer(agent.network, features.items, at, count, agent.preferences)


def _add_teams(agent: Agent) -> None:
    features = agent.features
    add(features, mix(_TEAM + ops.team(agent.guess, features.viewer)), ONE)
    partners = ops.partners(agent.guess, features.viewer)
    for seat in range(agent.schema.seats):
        if partners >> seat & 1 and seat != features.viewer:
            add(features, whose(features, _PARTNER, seat), ONE)


def _add_scores(agent: Agent) -> None:
    features, schema, own, best = agent.features, agent.schema, 0.0, -1e18
    for seat in range(schema.seats):
        score = agent.scores[seat] = score_of(agent, agent.guess, seat)
        _add_points(agent, whose(features, _SCORE, seat), score, schema.score_scale)
        if seat == features.viewer:
            own = score
        elif not are_partners(agent.guess, features.viewer, seat, schema.has_teams):
            best = max(best, score)
    if best > -1e18:
        _add_points(agent, _LEAD, own - best, schema.score_scale)


def score_of(agent: Agent, machine: Machine, seat: int) -> float:
    score = points(machine, seat, agent.schema.has_teams)
    count_fuel(agent, machine)
    return max(-_LARGEST, min(_LARGEST, score)) if score == score else 0.0


def _add_points(agent: Agent, name: int, score: float, scale: float) -> None:
    steps = max(-_LARGEST, min(_LARGEST, score / agent.schema.score_step))
    add_number(agent.features, name, int(steps), scale / agent.schema.score_step, ONE)


def _add_option(features: Features, schema: Schema, record: Record, fields: Words, cells: Words) -> None:
    add(features, record.name, ONE)
    add_value(features, record.value, record.value.count, fields, 0, record.name, ONE)
    for number in range(record.place_count):
        offset, width, tag = record.places[3 * number], record.places[3 * number + 1], record.places[3 * number + 2]
        add_vicinity(features, schema, cells, mix(tag ^ digest_of(fields, offset, width)) | 1, record.name ^ number)
    if schema.board_count:
        board = schema.boards[0]
        for number in range(record.cell_count):
            x, y = fields[record.cells[number]] + board.origin, fields[record.cells[number] + 1] + board.origin
            if 0 <= x < board.width and 0 <= y < board.height:
                add_surroundings(features, board, square_at(board, x, y), mix(record.name ^ number))


def _try_option(agent: Agent, history: History, option: int, squares: int) -> None:
    """As far as the next decision or the end of the turn. The survey has left out what luck mostly decides."""
    features, trial = agent.features, agent.trial
    ops.copy(trial, agent.guess)
    _apply_in_trial(agent, option)
    is_lucky = ops.read(trial, header.RNG) != ops.read(agent.guess, header.RNG)
    may_be_luck = is_lucky or agent.schema.has_secrets != 0
    is_showdown = may_be_luck and ops.read(trial, header.OVER) != 0 and _is_showdown(agent, option)
    if is_lucky or is_showdown:
        add(features, _CHANCE, HALF)
    if is_showdown:
        return
    gains_card = add_effects(features, agent.schema, history, agent.guess, trial, squares)
    is_scored = agent.schema.scores_options or (gains_card and agent.schema.score_scale != 0)
    gain = score_of(agent, trial, features.viewer) - agent.scores[features.viewer] if is_scored else 0.0
    if gain:
        _add_points(agent, _GAIN, gain, agent.schema.score_scale / 4)
    if agent.schema.scores_rivals:
        _add_prospects(agent)


def _add_prospects(agent: Agent) -> None:
    """What an option gives the others, and the most that the seat's next choice adds, if that is among a few."""
    features, trial, scale = agent.features, agent.trial, agent.schema.score_scale / 4
    given, count = 0.0, ops.read(trial, header.COUNT)
    for seat in range(agent.schema.seats):
        if not are_partners(agent.guess, features.viewer, seat, agent.schema.has_teams) and seat != features.viewer:
            given += score_of(agent, trial, seat) - agent.scores[seat]
    if given:
        _add_points(agent, _GIVEN, given, scale)
    goes_on = ops.read(trial, header.PLAYER) == features.viewer and not ops.read(trial, header.OVER)
    if goes_on and 0 < count <= _FEW_FOLLOW and ops.read(trial, header.TURN) == ops.read(agent.guess, header.TURN):
        best = -_LARGEST
        for option in range(count):
            ops.copy(agent.sequel, trial)
            ops.apply(agent.sequel, option)
            count_fuel(agent, agent.sequel)
            agent.steps += 1
            best = max(best, score_of(agent, agent.sequel, features.viewer))
        _add_points(agent, _PROSPECT, best - agent.scores[features.viewer], scale)


def _apply_in_trial(agent: Agent, option: int) -> None:
    ops.set_flag(agent.trial, header.RECORDING, 1)
    ops.apply(agent.trial, option)
    count_fuel(agent, agent.trial)
    agent.steps += 1


def _is_showdown(agent: Agent, option: int) -> bool:
    """Whether luck decides who wins, by an option that ends the game. If not, the trial is as it was."""
    winners = ops.read(agent.trial, header.WINNERS)
    for _ in range(_ENDINGS):
        redeal(agent, agent.trial, agent.guess, agent.features.viewer, next_seed(agent))
        _apply_in_trial(agent, option)
        if ops.read(agent.trial, header.WINNERS) != winners:
            return True
    ops.copy(agent.trial, agent.guess)
    _apply_in_trial(agent, option)
    return False
