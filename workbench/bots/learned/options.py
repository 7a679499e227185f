"""An option's features: what can be told from its fields, and what comes of trying it in a guess."""

from __future__ import annotations

from workbench.bots.learned.agent import Agent, add_points, count_fuel, next_seed, redeal, score_of
from workbench.bots.learned.boards import add_surroundings, add_vicinity, square_at
from workbench.bots.learned.comparisons import add_comparisons, add_kinship_of_option, add_standing, add_standing_beside
from workbench.bots.learned.effects import add_changes, add_effects
from workbench.bots.learned.features import DIGESTS, HALF, ONE, add, add_value, digest_of
from workbench.bots.learned.history import History, read_option
from workbench.bots.learned.schema import Record
from workbench.bots.payoffs import are_partners
from workbench.engine import header, ops
from workbench.engine.kernels import Numbers
from workbench.engine.ops import Machine
from workbench.rules.chance import mix

_ENDINGS = 8  # guesses that must agree on who wins, for an ending to count as known
_GAIN, _CHANCE, _GIVEN = 23 << 40, 24 << 40, 27 << 40


def add_option(agent: Agent, history: History, machine: Machine, option: int, may_try: bool) -> Record:
    features, schema, fields, cells = agent.features, agent.schema, history.fields, ops.cells(machine)
    record = read_option(history, schema, machine, option)
    add(features, record.name, ONE)
    add_value(features, record.value, record.value.count, fields, 0, record.name, ONE)
    for number in range(record.tuple_count):
        members = record.tuples[number]
        for place in range(fields[members.at]):
            at = members.at + 1 + place * members.stride
            add_value(features, members.value, members.value.count, fields, at, members.name, ONE)
    for number in range(record.place_count):
        offset, width, tag = record.places[3 * number], record.places[3 * number + 1], record.places[3 * number + 2]
        add_vicinity(features, schema, cells, mix(tag ^ digest_of(fields, offset, width)) | 1, record.name ^ number)
    if schema.board_count:
        board = schema.boards[0]
        for number in range(record.cell_count):
            x, y = fields[record.cells[number]] + board.origin, fields[record.cells[number] + 1] + board.origin
            if 0 <= x < board.width and 0 <= y < board.height:
                add_surroundings(features, board, square_at(board, x, y), mix(record.name ^ number))
    add_comparisons(features, schema, record, fields, machine)
    if record.rank_at >= 0:
        agent.card_standing = add_standing(features, schema, record, fields, cells)
    if not (may_try and (record.is_tried or record.is_gamble)):
        add_kinship_of_option(features, schema, record, fields, cells)
    return record


def try_out(agent: Agent, before: Machine, after: Machine, option: int) -> None:
    """As far as the next decision or the end of the turn."""
    ops.copy(after, before)
    _apply(agent, after, option)


def add_outcome(
    agent: Agent, history: History, record: Record, before: Machine, after: Machine, option: int, scores: Numbers
) -> None:
    """After `try_out`. `scores` are those before. The survey has left out what luck mostly decides."""
    features, schema = agent.features, agent.schema
    is_lucky = ops.read(after, header.RNG) != ops.read(before, header.RNG)
    may_be_luck = is_lucky or schema.has_secrets != 0
    is_showdown = may_be_luck and ops.read(after, header.OVER) != 0 and _is_showdown(agent, before, after, option)
    if is_lucky or is_showdown:
        add(features, _CHANCE, HALF)
    if is_showdown:
        return
    digest = features.digest
    add_changes(features, schema, before, after, 0 if record.cell_count else 1)
    if record.rank_at >= 0:
        add_standing_beside(features, agent.card_standing, features.digest - digest & DIGESTS - 1)
    gains_card = add_effects(features, schema, history, before, after)
    is_scored = schema.scores_options or (gains_card and schema.score_scale != 0)
    gain = score_of(agent, after, features.viewer) - scores[features.viewer] if is_scored else 0.0
    if gain:
        add_points(agent, _GAIN, gain, schema.score_scale / 4)
    given = 0.0
    for seat in range(schema.seats if schema.scores_rivals else 0):
        if not are_partners(before, features.viewer, seat, schema.has_teams) and seat != features.viewer:
            given += score_of(agent, after, seat) - scores[seat]
    if given:
        add_points(agent, _GIVEN, given, schema.score_scale / 4)


def _apply(agent: Agent, machine: Machine, option: int) -> None:
    ops.set_flag(machine, header.RECORDING, 1)
    ops.apply(machine, option)
    count_fuel(agent, machine)
    agent.steps += 1


def _is_showdown(agent: Agent, before: Machine, after: Machine, option: int) -> bool:
    """Whether luck decides who wins, by an option that ends the game. If not, `after` is as it was."""
    winners = ops.read(after, header.WINNERS)
    for _ in range(_ENDINGS):
        redeal(agent, after, before, agent.features.viewer, next_seed(agent))
        _apply(agent, after, option)
        if ops.read(after, header.WINNERS) != winners:
            return True
    try_out(agent, before, after, option)
    return False
