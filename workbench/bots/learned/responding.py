"""The one door through which the run loop and a match reach a learned bot."""

from __future__ import annotations

from workbench.bots.choosing import ADVISE, APPLIED, APPLYING, JUDGE, JUDGE_ALL_SEEING, STARTED
from workbench.bots.learned.beliefs import judge
from workbench.bots.learned.history import note_events, note_option, note_start
from workbench.bots.learned.player import Player, policy_choice
from workbench.bots.learned.search import search_choice
from workbench.engine import header, ops
from workbench.engine.compiler import Kernels


def respond(player: Player, request: int, value: int) -> int:
    """`value` is the option for APPLYING, and a seed for a question. A choice is answered with its option."""
    agent, table, history = player.agent, player.table, player.history
    if request == STARTED:
        note_start(history, agent.schema, table)
    elif request == APPLYING:
        note_option(history, agent.schema, table, value)
    elif request == APPLIED:
        note_events(history, agent.schema, table)
    else:
        agent.rng = value
        if request >= JUDGE:
            judge(player, request == JUDGE_ALL_SEEING)
        # Picks already sealed can only be guessed evenly, and a search would answer that guess, not the players.
        elif request == ADVISE or (player.simulations and not ops.read(table, header.SEALED)):
            return search_choice(player, request == ADVISE)
        else:
            return policy_choice(player, table, history)
    return 0


KERNELS = Kernels(respond)
