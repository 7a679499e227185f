"""The seat's next choice in the turn, for a first step that shows little by itself, such as a card to move by later."""

from __future__ import annotations

from workbench.bots.learned.agent import Agent, count_fuel, score_of
from workbench.bots.learned.features import OF_OPTION, close_group, look_up, open_group
from workbench.bots.learned.history import History
from workbench.bots.learned.network import preference
from workbench.bots.learned.options import add_option, add_outcome, try_out
from workbench.bots.learned.schema import Record
from workbench.engine import header, ops
from workbench.rules.chance import below, mix

_FEW, _MOST_PAIRS = 8, 150  # a sequel may have more than a few options if they are of one kind, such as places
_LONGEST_WAIT = 40  # decisions of others


def comes_round(agent: Agent, record: Record) -> bool:
    """Plays the trial on to the seat's next choice in the turn. Returns whether that is worth working out.

    The others choose by lot, and by the same lots after each option.
    """
    trial, viewer = agent.trial, agent.features.viewer
    count, steps = ops.read(trial, header.COUNT), 0
    ops.set_flag(trial, header.RECORDING, 0)
    while count and ops.read(trial, header.PLAYER) != viewer and steps < _LONGEST_WAIT:
        count = ops.apply(trial, below(mix(ops.read(trial, header.TURN) << 8 ^ steps), count))
        count_fuel(agent, trial)
        steps += 1
    agent.steps += steps
    if count == 0 or ops.read(trial, header.PLAYER) != viewer or ops.read(trial, header.SEALED):
        return False
    first, last = ops.option_word(trial, 0, 0), ops.option_word(trial, count - 1, 0)
    is_affordable = count <= _FEW or (first == last and count * ops.read(agent.guess, header.COUNT) <= _MOST_PAIRS)
    return is_affordable and first != record.tag


def add_sequel(agent: Agent, history: History) -> None:
    """The open group takes in the features of the trial's option that the network likes best."""
    features, schema, trial, best = agent.features, agent.schema, agent.trial, 0.0
    look_up(features)
    group, end, items = features.group, features.count, features.items
    ops.set_flag(trial, header.STOP_UNLESS_SEAT, features.viewer + 1)
    for seat in range(schema.seats):
        is_scored = schema.scores_rivals or (schema.scores_options and seat == features.viewer)
        agent.later_scores[seat] = score_of(agent, trial, seat) if is_scored else agent.scores[seat]
    for option in range(ops.read(trial, header.COUNT)):
        open_group(features, OF_OPTION)
        record = add_option(agent, history, trial, option, True)
        if record.is_tried:
            try_out(agent, trial, agent.sequel, option)
            add_outcome(agent, history, record, trial, agent.sequel, option, agent.later_scores)
        close_group(features)
        first, liking = features.group, preference(agent.network, items, features.group)
        features.count = first
        if option == 0 or liking > best:
            best, features.count = liking, end + items[first]
            for place in range(end, features.count):
                items[place] = items[first + 1 + place - end]
    features.group = group
