"""Fits the network's chances to win to the way that it really plays, which is surer than the way that it explores."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from workbench.bots.learned.agent import draw
from workbench.bots.learned.history import begin, play
from workbench.bots.learned.network import WIN, log_odds, logistic
from workbench.bots.learned.outcomes import final_values
from workbench.bots.learned.player import Player, policy_choice
from workbench.bots.learned.selfplay import MOST_DECISIONS
from workbench.engine.kernels import Numbers, numbers
from workbench.engine.structs import Struct
from workbench.rules.chance import mix

_ROOM, _ASKED = 60_000, 6  # forecasts, and about how many of them in a game
_TRUST = 30.0  # the weight of the network's own word, in forecasts
_STEPS = 30


class Forecasts(Struct):
    player: Player
    first_game: int
    spacing: int  # one decision in so many is noted
    count: int = 0
    odds: Numbers  # for each forecast and seat: the network's, as a logarithm,
    wins: Numbers  # and the seat's share of the win


def new_forecasts(player: Player, first_game: int, choices_a_game: float) -> Forecasts:
    room, spacing = _ROOM * player.agent.schema.seats, 1 + int(choices_a_game / _ASKED)
    return Forecasts(player=player, first_game=first_game, spacing=spacing, odds=numbers(room), wins=numbers(room))


def play_forecasts(forecasts: Forecasts, games: int) -> int:
    player = forecasts.player
    agent, table, history, seats = player.agent, player.table, player.history, player.agent.schema.seats
    for game in range(forecasts.first_game, forecasts.first_game + games):
        first, agent.rng = forecasts.count, mix(game)
        count = begin(history, agent.schema, table, mix(~game) >> 16)
        for _ in range(MOST_DECISIONS):
            if count == 0 or agent.halt[0]:
                break
            option = policy_choice(player, table, history) if count > 1 else 0
            if count > 1 and draw(agent, forecasts.spacing) == 0 and forecasts.count < _ROOM:
                for place in range(seats):
                    at = forecasts.count * seats + (agent.features.viewer + place) % seats
                    forecasts.odds[at] = log_odds(agent.network, 2 * place + WIN)
                forecasts.count += 1
            count = play(history, agent.schema, table, option)
        if agent.halt[0]:
            forecasts.count = first
            break
        final_values(agent, player.aim, table, player.outcome)
        for at in range(first * seats, forecasts.count * seats):
            forecasts.wins[at] = player.outcome[2 * (at % seats) + WIN]
    return 0


def fitted(batches: Sequence[Forecasts], seats: int) -> list[float]:
    """A factor for the log odds, then a shift for each seat: logistic regression, held near to no change.

    It goes by sums and plain arithmetic, which every machine rounds alike.
    """
    odds, wins = (
        np.concatenate([np.frombuffer(getattr(each, name))[: each.count * seats] for each in batches]).reshape(
            -1, seats
        )
        for name in ("odds", "wins")
    )
    factor, shifts, chance_of = 1.0, np.zeros(seats), np.frompyfunc(logistic, 1, 1)
    # Forecasts are pooled by their odds, so that the fit takes no time.
    levels = np.arange(-32, 33) / 4
    places = np.clip(np.rint(odds * 4), -32, 32).astype(int) + 32
    counts, won = (
        np.stack([np.bincount(places[:, seat], weights[:, seat], len(levels)) for seat in range(seats)], axis=1)
        for weights in (np.ones_like(wins), wins)
    )
    for _ in range(_STEPS):  # Newton's, for the factor and the shifts in turn
        for is_factor in (True, False):
            chances = np.asarray(chance_of(factor * levels[:, None] + shifts), float)
            errors, spreads = counts * chances - won, counts * chances * (1 - chances)
            if is_factor:
                slope = math.fsum((errors * levels[:, None]).flat) + _TRUST * (factor - 1)
                factor -= max(-0.5, min(0.5, slope / (math.fsum((spreads * levels[:, None] ** 2).flat) + _TRUST)))
            else:
                for seat in range(seats):
                    slope = math.fsum(errors[:, seat]) + _TRUST * shifts[seat]
                    shifts[seat] -= max(-1.0, min(1.0, slope / (math.fsum(spreads[:, seat]) + _TRUST)))
    return [round(number, 3) for number in (max(factor, 0.1), *shifts.tolist())]
