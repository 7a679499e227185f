"""Turns a game that went wrong in a run into an error with a traceback, by playing it again interpreted."""

from __future__ import annotations

import copy

from workbench.errors import RulesError
from workbench.messages import _
from workbench.play.match import Match
from workbench.players.asking import think_interpreted
from workbench.runs.plan import Plan
from workbench.runs.worker import Failure, replayed
from workbench.tracebacks import caused_by


def explained(plan: Plan, failure: Failure) -> RulesError:
    where = _(
        "In game {game:,} of the run (its seed is {other_game})",
        game=failure.game,
        other_game=plan.seed_of(failure.game),
    )
    match, advice, error = None, "", RulesError(failure.problem)
    try:
        match = replayed(plan, failure.game, failure.moves[:-1])
        if failure.moves:
            advice = _advice(match, failure.moves[-1])
            later = copy.copy(match)
            later.apply_index(failure.moves[-1], str(plan.bot_at(failure.game, match.player or 0)))
            if failure.thought_seed is not None or later.over:
                match, advice = later, ""
        if failure.thought_seed is None:
            for seat in range(plan.variant.seats):
                machine = (later if failure.moves else match).machine
                for question in (machine.score, machine.team, machine.role):
                    question(seat)
        else:
            player = plan.bot_at(failure.game, match.player or 0)
            where += _(", while the bot {player} was looking ahead", player=player)
            for option in range(len(match.machine.options)):
                advice = _advice(match, option)
                copy.copy(match).apply_index(option)
            advice = ""
            think_interpreted(match, player.settings(plan.variant), failure.thought_seed)
    except RulesError as found:
        error = found
    held = f" error.match (after an error in a notebook: sys.last_value.match) is that game up to there{advice}."
    told = RulesError(f"{where}: {str(error)[:1].lower()}{str(error)[1:]}{held if match else ''}")
    told.match = match
    return caused_by(told, error.__cause__, error.__traceback__)


def _advice(match: Match, option: int) -> str:
    return f", and applying {str(match.machine.options[option])!r} to it comes next"
