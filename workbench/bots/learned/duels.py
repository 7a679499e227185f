"""Games between a bot as it once was and as it is now, which show how it improved."""

from __future__ import annotations

from workbench.bots.learned.agent import score_of
from workbench.bots.learned.history import begin, play
from workbench.bots.learned.network import WIN
from workbench.bots.learned.outcomes import final_values
from workbench.bots.learned.player import Player, policy_choice
from workbench.bots.learned.selfplay import MOST_DECISIONS
from workbench.engine import header, ops
from workbench.engine.structs import Struct
from workbench.rules.chance import mix


class Duel(Struct):
    """The two share one table."""

    earlier: Player
    final: Player
    together: int  # whether the earlier one takes every seat, rather than each in turn
    in_points: int
    unfinished: int = 0
    total: float = 0.0
    squares: float = 0.0


def play_duel(duel: Duel, games: int) -> int:
    """Returns how many were played."""
    agent, table, history, schema = duel.final.agent, duel.final.table, duel.final.history, duel.final.agent.schema
    for game in range(games):
        seat = game % schema.seats
        count = begin(history, schema, table, mix(game // schema.seats + 1) >> 16)
        for _ in range(MOST_DECISIONS):
            if agent.halt[0]:
                return game
            if count == 0:
                break
            player = duel.earlier if duel.together or ops.read(table, header.PLAYER) == seat else duel.final
            count = play(history, schema, table, policy_choice(player, table, history) if count > 1 else 0)
        if count:
            duel.unfinished += 1
            continue
        final_values(agent, duel.final.aim, table, duel.final.outcome)
        result = score_of(agent, table, seat) if duel.in_points else duel.final.outcome[2 * seat + WIN]
        duel.total, duel.squares = duel.total + result, duel.squares + result * result
    return games
