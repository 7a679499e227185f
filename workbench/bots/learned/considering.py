"""Turns the decision in hand into features, and those into a preference for each option."""

from __future__ import annotations

from workbench.bots.learned.agent import Agent, add_points, count_fuel, next_seed, redeal, score_after, score_of
from workbench.bots.learned.boards import add_surroundings, add_vicinity, square_at
from workbench.bots.learned.comparisons import add_comparisons, add_kinship_of_option, add_standing
from workbench.bots.learned.effects import add_effects
from workbench.bots.learned.features import (
    HALF,
    OF_OPTION,
    OF_STATE,
    ONE,
    Features,
    add,
    add_value,
    close_group,
    digest_of,
    open_group,
    whose,
)
from workbench.bots.learned.gambles import add_odds, add_tips, weigh_gambles
from workbench.bots.learned.history import History, add_history, read_option
from workbench.bots.learned.network import forward, prefer
from workbench.bots.learned.observation import add_state
from workbench.bots.learned.schema import Record, Schema
from workbench.bots.payoffs import are_partners
from workbench.engine import header, ops
from workbench.engine.kernels import Words
from workbench.engine.ops import Machine
from workbench.rules.chance import mix

MOST_TRIED = 100  # options in a decision. With more, they go by their names alone
_ENDINGS = 8  # guesses that must agree on who wins, for an ending to count as known
_SCORE, _LEAD, _GAIN, _CHANCE, _TEAM, _PARTNER, _GIVEN, _PROSPECT = (number << 40 for number in range(21, 29))
_FEW_FOLLOW = 4  # options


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
    if may_try and agent.schema.has_gambles:
        weigh_gambles(agent, history)
    for option in range(count):
        open_group(features, OF_OPTION)
        record = read_option(history, agent.schema, machine, option)
        _add_option(features, agent.schema, record, history.fields, ops.cells(agent.guess))
        add_comparisons(features, agent.schema, record, history.fields, agent.guess)
        if record.rank_at >= 0:
            add_standing(features, agent.schema, record, history.fields, ops.cells(agent.guess))
        if may_try and record.is_tried:
            features.digest = 0
            _try_option(agent, history, option, 0 if record.cell_count else 1)
            agent.digests[option] = features.digest
        elif may_try and record.is_gamble:
            add_odds(agent, record.name, option)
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
        add_points(agent, whose(features, _SCORE, seat), score, schema.score_scale)
        if seat == features.viewer:
            own = score
        elif not are_partners(agent.guess, features.viewer, seat, schema.has_teams):
            best = max(best, score)
    if best > -1e18:
        add_points(agent, _LEAD, own - best, schema.score_scale)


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
        add_points(agent, _GAIN, gain, agent.schema.score_scale / 4)
    if agent.schema.scores_rivals:
        _add_prospects(agent)
    if agent.schema.has_gambles:
        add_tips(agent, history, option)


def _add_prospects(agent: Agent) -> None:
    """What an option gives the others, and the most that the seat's next choice adds, if that is among a few."""
    features, trial, scale = agent.features, agent.trial, agent.schema.score_scale / 4
    given, count = 0.0, ops.read(trial, header.COUNT)
    for seat in range(agent.schema.seats):
        if not are_partners(agent.guess, features.viewer, seat, agent.schema.has_teams) and seat != features.viewer:
            given += score_of(agent, trial, seat) - agent.scores[seat]
    if given:
        add_points(agent, _GIVEN, given, scale)
    goes_on = ops.read(trial, header.PLAYER) == features.viewer and not ops.read(trial, header.OVER)
    if goes_on and 0 < count <= _FEW_FOLLOW and ops.read(trial, header.TURN) == ops.read(agent.guess, header.TURN):
        best = 0.0
        for option in range(count):
            score = score_after(agent, option, features.viewer)
            best = max(best, score) if option else score
        add_points(agent, _PROSPECT, best - agent.scores[features.viewer], scale)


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
