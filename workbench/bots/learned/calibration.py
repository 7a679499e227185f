"""Fits the network's chances to win to the way that it really plays, which is surer than the way that it explores."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.bots.learned.action_values import expect_action_value
from workbench.bots.learned.agent import draw
from workbench.bots.learned.beliefs import rivalry, shares_one_win
from workbench.bots.learned.history import begin, play
from workbench.bots.learned.model import STRAIGHT, Model
from workbench.bots.learned.network import WIN, decay, log_odds, logistic
from workbench.bots.learned.outcomes import final_values
from workbench.bots.learned.player import Player, policy_choice
from workbench.bots.learned.selfplay import MOST_DECISIONS
from workbench.engine.kernels import Numbers, numbers
from workbench.engine.structs import Struct
from workbench.rules.chance import mix

_ROOM, _ASKED = 60_000, 12  # forecasts, and about how many of them in a game
_TRUST = 30.0  # the weight of the network's own word, in forecasts
_STEPS = 30
_CURVE_POINTS, _CURVE_TRUST, _CURVE_STEPS = 11, 100.0, 12
_LEVELS = np.arange(-32, 33) / 4  # of the log odds

Floats = NDArray[np.float64]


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
                expect_action_value(agent, 0, count)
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


def calibrated(model: Model, batches: Sequence[Forecasts]) -> Model:
    """It goes by sums and plain arithmetic, which every machine rounds alike."""
    schema = batches[0].player.agent.schema
    odds, wins = (
        np.concatenate([np.frombuffer(getattr(each, name)).reshape(-1, schema.seats)[: each.count] for each in batches])
        for name in ("odds", "wins")
    )
    factor, *shifts = calibration = _factor_and_shifts(odds, wins)
    table, add_up = factor * _LEVELS[:, None] + shifts, shares_one_win(schema)
    table = _each(decay, rivalry(schema.seats) * (table.max() - table)) if add_up else _each(logistic, table)
    chances = np.stack([np.interp(odds[:, seat], _LEVELS, table[:, seat]) for seat in range(schema.seats)], axis=1)
    # Few forecasts lie near the ends, so the fine curve is held near to a rough one.
    rough = np.interp(_evenly(_CURVE_POINTS), STRAIGHT, fitted_curve(chances, wins, add_up)).tolist()
    return dataclasses.replace(model, calibration=calibration, curve=fitted_curve(chances, wins, add_up, rough))


def _evenly(points: int) -> Floats:
    return np.arange(points) / (points - 1)


def _each(function: Callable[[float], float], numbers: Floats) -> Floats:
    return np.asarray(np.frompyfunc(function, 1, 1)(numbers), float)


def _factor_and_shifts(odds: Floats, wins: Floats) -> list[float]:
    """For the log odds, and for each seat: logistic regression, held near to no change."""
    factor, seats, levels = 1.0, odds.shape[1], _LEVELS[:, None]
    shifts = np.zeros(seats)
    # Forecasts are pooled by their odds, so that the fit takes no time.
    places = np.clip(np.rint(odds * 4), -32, 32).astype(int) + 32
    counts, won = (
        np.stack([np.bincount(places[:, seat], weights[:, seat], len(levels)) for seat in range(seats)], axis=1)
        for weights in (np.ones_like(wins), wins)
    )
    for _ in range(_STEPS):  # Newton's, for the factor and the shifts in turn
        for is_factor in (True, False):
            chances = _each(logistic, factor * levels + shifts)
            errors, spreads = counts * chances - won, counts * chances * (1 - chances)
            if is_factor:
                slope = math.fsum((errors * levels).flat) + _TRUST * (factor - 1)
                factor -= max(-0.5, min(0.5, slope / (math.fsum((spreads * levels**2).flat) + _TRUST)))
            else:
                for seat in range(seats):
                    slope = math.fsum(errors[:, seat]) + _TRUST * shifts[seat]
                    shifts[seat] -= max(-1.0, min(1.0, slope / (math.fsum(spreads[:, seat]) + _TRUST)))
    return [round(number, 3) for number in (max(factor, 0.1), *shifts.tolist())]


def fitted_curve(chances: Floats, wins: Floats, add_up: bool, prior: Sequence[float] = STRAIGHT) -> tuple[float, ...]:
    """For what is still amiss, such as too much faith in a slight lead alone. It always rises, from 0 to 1."""

    def shares(each: Floats) -> Floats:
        return each / each.sum(axis=1, keepdims=True) if add_up else each

    def by_point(amounts: Floats) -> Floats:
        """Each forecast counts towards the points on either side of it, and more towards the nearer."""
        below = np.bincount(piece, amounts.ravel() * (1 - beyond), len(curve))
        return np.add(below, np.bincount(piece + 1, amounts.ravel() * beyond, len(curve)), dtype=float)

    chances, curve = shares(chances), np.array(prior)
    along = chances.ravel() * (len(curve) - 1)
    piece = np.minimum(along.astype(int), len(curve) - 2)
    beyond = along - piece
    weights = by_point(np.ones_like(wins)) + _CURVE_TRUST
    for _ in range(_CURVE_STEPS):
        said = shares(np.interp(chances, _evenly(len(curve)), curve))
        errors = by_point(said - wins) + _CURVE_TRUST * (curve - prior)
        curve[1:-1] = np.maximum.accumulate(np.clip(curve - errors / weights, 0.01, 0.99)[1:-1])
    return tuple(curve.round(3).tolist())
