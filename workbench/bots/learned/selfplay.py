"""A round's games against itself, and what each decision in them turned out to be worth."""

from __future__ import annotations

from workbench.bots.learned.action_values import expect_action_value
from workbench.bots.learned.agent import count_fuel, draw, next_seed, sample, uniform
from workbench.bots.learned.considering import consider
from workbench.bots.learned.features import HALF, OF_OPTION, close_group, open_group
from workbench.bots.learned.history import begin, play, read_option
from workbench.bots.learned.learner import Learner, work_done
from workbench.bots.learned.network import WIN, output
from workbench.bots.learned.observation import add_held_cards, holds_secrets
from workbench.bots.learned.outcomes import final_values, standing, utility
from workbench.bots.learned.player import policy_choice
from workbench.bots.tastes import falls_short, top_rank
from workbench.engine import header, ops

MOST_DECISIONS = 10_000  # a game that gets this long is won by nobody
_ROUND = 2048  # samples
_RANDOM_OPENINGS = 0.35  # of the games, so that it also learns what to do against play unlike its own
_BELIEF_SHARE = 4  # beliefs learn from one decision in so many
_VALUE_TRACE, _POLICY_TRACE, _FAR_TRACE = 0.85, 0.75, 0.97  # the lambdas
_FAR_WEIGHT = 0.5  # of a commitment's advantage, which holds about twice the luck
_RARE = 6  # a kind of decision that is under one in so many


def play_games(learner: Learner) -> None:
    agent, samples = learner.agent, learner.samples
    samples.count = agent.features.count = 0
    enough = work_done(learner) + learner.most_work
    while samples.count < _ROUND and work_done(learner) < enough and _has_room(learner) and not agent.halt[0]:
        first = samples.count
        _play_game(learner)
        _look_back(learner, first)
        _subsidise(learner, first)


def _has_room(learner: Learner) -> bool:
    features = learner.agent.features
    return learner.samples.count < learner.samples.room and features.count < features.room - features.room // 8


def _play_game(learner: Learner) -> None:
    agent, table, history = learner.agent, learner.table, learner.history
    count, decisions = begin(history, agent.schema, table, next_seed(agent) >> 16), 0
    count_fuel(agent, table)
    opening = _random_opening(learner)
    seat, luck = draw(agent, agent.schema.seats) if learner.has_rival else 0, ops.read(table, header.RNG)
    while count and decisions < MOST_DECISIONS and not agent.halt[0]:
        if count == 1 or decisions < opening:
            option = draw(agent, count)
        elif learner.has_rival and ops.read(table, header.PLAYER) != seat:
            option = policy_choice(learner.rival, table, history)
        else:
            option = _decide(learner, count)
        count = play(history, agent.schema, table, option)
        count_fuel(agent, table)
        decisions += 1
    agent.steps += decisions + 1
    learner.tally.lucky_games += ops.read(table, header.RNG) != luck
    final_values(agent, learner.aim, table, learner.final)
    _count_game(learner, decisions)


def _random_opening(learner: Learner) -> int:
    """How many decisions. A deal makes games differ anyway, and moves at random would hide what play tells of it."""
    agent, table = learner.agent, learner.table
    length = learner.random_opening * uniform(agent) * uniform(agent) if uniform(agent) < _RANDOM_OPENINGS else 0.0
    is_read = learner.reads_hands and holds_secrets(agent.schema, table, ops.read(table, header.PLAYER))
    return 0 if is_read else int(length)


def _decide(learner: Learner, count: int) -> int:
    agent, samples, features = learner.agent, learner.samples, learner.agent.features
    start, is_kept = features.count, _has_room(learner)
    consider(agent, learner.table, learner.history)
    count = _keep_wanted(learner, start, count)
    expect_action_value(agent, start, count)
    option, number = sample(agent, agent.chances, count), samples.count
    if not is_kept:
        features.count = start
        return learner.allowed[option]
    open_group(features, OF_OPTION)
    if agent.schema.has_hands and draw(agent, _BELIEF_SHARE) == 0:
        add_held_cards(features, agent.schema, learner.table, HALF)
        add_held_cards(features, agent.schema, agent.guess, -HALF)
    close_group(features)
    samples.starts[number], samples.seats[number], samples.options[number] = start, features.viewer, count
    samples.chosen[number], samples.chances[number] = option, agent.chances[option]
    samples.scores[number], width = agent.scores[features.viewer], 2 * agent.schema.seats
    for place in range(width):
        known = samples.standings[number * width + place] = standing(agent, learner.aim, place)
        samples.values[number * width + place] = output(agent.network, place, known)
    samples.count += 1
    learner.tally.doubt += (1 - agent.chances[option]) * count / max(1, count - 1)
    _note_kind(learner, number, learner.allowed[option])
    return learner.allowed[option]


def _note_kind(learner: Learner, number: int, option: int) -> None:
    schema, table = learner.agent.schema, learner.table
    chosen = read_option(learner.history, schema, table, option)
    learner.tally.blind_choices += ops.read(table, header.SEALED) != 0 or not chosen.is_public
    kind = ops.option_word(table, 0, 0) % schema.action_slots
    learner.decided, learner.offered[kind] = learner.decided + 1, learner.offered[kind] + 1
    is_rare = _RARE * learner.offered[kind] < learner.decided
    learner.samples.is_commitment[number] = is_rare and not schema.actions[kind].is_tried


def _keep_wanted(learner: Learner, start: int, count: int) -> int:
    """Drops the groups of the options that go against its tastes, as if they were not on offer."""
    agent, items, wanted = learner.agent, learner.agent.features.items, top_rank(learner.tastes, learner.table)
    at = end = start + 1 + items[start]
    kept = 0
    for option in range(count):
        length = 1 + items[at]
        if not falls_short(learner.tastes, learner.table, option, wanted):
            for word in range(length if end < at else 0):
                items[end + word] = items[at + word]
            agent.preferences[kept], learner.allowed[kept] = agent.preferences[option], option
            end, kept = end + length, kept + 1
        at += length
    agent.features.count = end
    return kept


def _count_game(learner: Learner, decisions: int) -> None:
    tally = learner.tally
    tally.games, tally.decisions = tally.games + 1, tally.decisions + decisions
    for seat in range(learner.agent.schema.seats):
        win, points = learner.final[2 * seat + WIN], learner.aim.scores[seat]
        tally.points, tally.squares = tally.points + points, tally.squares + points * points
        tally.points_won += points * win
        tally.wins[2 * seat] += win
        tally.wins[2 * seat + 1] += win * win


def _look_back(learner: Learner, first: int) -> None:
    """Lambda-returns. Each seat's run through its own decisions, since another's view lacks what this one knows."""
    samples, seats, returns = learner.samples, learner.agent.schema.seats, learner.returns
    width = 2 * seats
    for seat in range(seats):
        for place in range(width):
            returns[seat * width + place] = learner.final[(2 * seat + place) % width]
        learner.utilities[seat] = learner.far_utilities[seat] = utility(learner.aim, learner.final, 2 * seat)
    for number in range(samples.count - 1, first - 1, -1):
        at, seat = number * width, samples.seats[number]
        expected = utility(learner.aim, samples.values, at)
        near, far = learner.utilities[seat] - expected, learner.far_utilities[seat] - expected
        samples.advantages[number] = _FAR_WEIGHT * far if samples.is_commitment[number] else near
        learner.utilities[seat] = expected + _POLICY_TRACE * near
        learner.far_utilities[seat] = expected + _FAR_TRACE * far
        for place in range(width):
            value, target = samples.values[at + place], returns[seat * width + place]
            samples.values[at + place], returns[seat * width + place] = target, value + _VALUE_TRACE * (target - value)


def _subsidise(learner: Learner, first: int) -> None:
    samples, seen = learner.samples, 0
    for number in range(samples.count - 1, first - 1, -1):
        seat = samples.seats[number]
        gain = learner.next_scores[seat] - samples.scores[number] if seen >> seat & 1 else 0.0
        learner.next_scores[seat], seen = samples.scores[number], seen | 1 << seat
        learner.tally.earnings += max(gain, 0.0)
        samples.advantages[number] += learner.subsidy * max(-gain, 0.0)
