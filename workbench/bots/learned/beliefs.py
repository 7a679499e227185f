"""Guesses at the hidden cards that fit how the others have played, and the chances to win that follow from them."""

from __future__ import annotations

from workbench.bots.learned.action_values import expect_action_value
from workbench.bots.learned.agent import next_seed, redeal
from workbench.bots.learned.features import HALF, OF_OPTION, close_group, open_group
from workbench.bots.learned.history import copy_history, play
from workbench.bots.learned.network import WIN, logistic, preference, softmax
from workbench.bots.learned.observation import add_held_cards
from workbench.bots.learned.outcomes import final_values
from workbench.bots.learned.player import Player, calibrated_odds, policy, policy_choice
from workbench.bots.learned.schema import NOBODY, Schema
from workbench.engine import header, ops

_LINES = 32
_LONGEST_LINE = 2000  # decisions


def weigh_worlds(player: Player, count: int) -> None:
    """After `policy` at the table. The network has learned to tell the true hands from evenly redealt ones."""
    agent, features = player.agent, player.agent.features
    for number in range(count):
        player.worlds[number], player.beliefs[number] = next_seed(agent) | 1, 0.0
        if agent.schema.has_hands:
            redeal(agent, player.world, player.table, features.viewer, player.worlds[number])
            features.count = 0
            open_group(features, OF_OPTION)
            add_held_cards(features, agent.schema, player.world, HALF)
            close_group(features)
            player.beliefs[number] = preference(agent.network, features.items, 0)
    softmax(player.beliefs, count, 1.0, player.beliefs)


def believed_world(player: Player, count: int, quantile: float) -> int:
    """The seed of a guess."""
    number = 0
    while number < count - 1 and quantile >= player.beliefs[number]:
        quantile -= player.beliefs[number]
        number += 1
    return player.worlds[number]


def enter_world(player: Player, deal: int, luck: int) -> None:
    """With no deal (0), the cards stay as they really lie, and each seat remembers its secrets."""
    viewer = ops.read(player.table, header.PLAYER) if deal else NOBODY
    if deal:
        redeal(player.agent, player.world, player.table, viewer, deal)
    else:
        ops.copy(player.world, player.table)
    ops.set_flag(player.world, header.RNG, luck)
    ops.set_flag(player.world, header.RECORDING, 1)
    copy_history(player.line, player.history, player.agent.schema, viewer)


def judge(player: Player, all_seeing: bool) -> None:
    """Each seat's chance to win. The network knows only real choices, so from anywhere else some lines are played on.

    Seeing all cards, the lines go on until every seat has had a say, so that each hand has told on the game.
    """
    agent, world, seats = player.agent, player.world, player.agent.schema.seats
    viewer, all_seeing = ops.read(player.table, header.PLAYER), all_seeing and agent.schema.has_secrets != 0
    lines = _LINES if all_seeing or ops.read(player.table, header.COUNT) == 1 else 1
    for seat in range(seats):
        player.win_chances[seat] = 0.0
    for _ in range(lines):
        enter_world(player, 0 if all_seeing or lines == 1 else next_seed(agent) | 1, next_seed(agent))
        count, choices = ops.read(world, header.COUNT), 0
        for _ in range(_LONGEST_LINE):
            if count == 0 or agent.halt[0]:
                break
            if count > 1 and (choices >= 4 * seats if all_seeing else ops.read(world, header.PLAYER) == viewer):
                break
            choices += count > 1
            count = play(
                player.line, agent.schema, world, policy_choice(player, world, player.line) if count > 1 else 0
            )
        if count:
            policy(player, world, player.line, 1.0)
            _read_chances(player, count)
        else:
            final_values(agent, player.aim, world, player.outcome)
        whole = _whole_win(player)
        for seat in range(seats):
            player.win_chances[seat] += player.outcome[2 * seat + WIN] / lines / whole


def _whole_win(player: Player) -> float:
    """What the outcome's chances are divided by, so that they add up to 1 where the seats share one win."""
    whole = 0.0
    for seat in range(player.agent.schema.seats):
        whole += player.outcome[2 * seat + WIN]
    return whole if shares_one_win(player.agent.schema) else 1.0


def shares_one_win(schema: Schema) -> bool:
    return not (schema.can_defeat or schema.has_teams)


def rivalry(seats: int) -> float:
    """The power of its odds by which a seat shares in one win. It leaves chances that add up about as they are.

    To go by the chances themselves would let each rival's faint hope drag a clear leader down.
    """
    return (seats - 1) / seats


def _read_chances(player: Player, options: int) -> None:
    """Into the outcome, after `policy`."""
    agent, seats, curve = player.agent, player.agent.schema.seats, player.curve
    expect_action_value(agent, 0, options)
    for seat in range(seats):
        agent.preferences[seat] = calibrated_odds(player, seat)
        agent.chances[seat] = logistic(agent.preferences[seat])
    if shares_one_win(agent.schema):
        softmax(agent.preferences, seats, rivalry(seats), agent.chances)
    for seat in range(seats):
        along = agent.chances[seat] * player.curve_pieces
        piece = min(int(along), player.curve_pieces - 1)
        player.outcome[2 * seat + WIN] = curve[piece] + (curve[piece + 1] - curve[piece]) * (along - piece)
