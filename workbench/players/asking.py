"""Puts one decision of a match to a bot, at whichever speed is to hand. Both give the same answer."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from workbench.bots import choosing
from workbench.bots.lineup import Lineup, Settings
from workbench.engine.kernels import Fault, words
from workbench.engine.kinds import record_kind
from workbench.errors import RulesError
from workbench.play.match import Match
from workbench.play.steps import Decision, Happening
from workbench.players.machine_code import KERNELS, await_learned_play, awaited, is_ready, native_for


def think_about(match: Match, settings: Settings, seed: int, question: int = choosing.CHOOSE) -> tuple[int, Lineup]:
    """The option chosen, and the lineup as the bot left it. Only a search or a learned bot waits for a compile."""
    variant, fault = match.variant, ""
    fast = settings.kind in (choosing.MCTS, choosing.LEARNED) or (
        settings.kind == choosing.GREEDY and is_ready(variant, start=False)
    )
    if native := native_for(variant) if fast else None:
        if settings.model:
            await_learned_play()
        lineup = Lineup(variant, [settings], native, words(1))
        lineup.table.begin(match.checkpoint)
        remind(lineup, match)
        with contextlib.suppress(Fault):
            return _in_thread(lineup, lambda: KERNELS.call(choosing.think, lineup.policies[0], seed, question)), lineup
        fault = lineup.fault()
    try:
        answer = think_interpreted(match, settings, seed, question)  # after a fault, this gives it a traceback
        if fault:
            raise RulesError(fault)
    except RulesError as error:
        error.match = match
        error.add_note("A bot met this while looking ahead from error.match.")
        raise
    return answer


def think_interpreted(
    match: Match, settings: Settings, seed: int, question: int = choosing.CHOOSE
) -> tuple[int, Lineup]:
    lineup = Lineup(match.variant, [settings], None, words(1))
    lineup.table.restore(match.checkpoint)
    remind(lineup, match)
    return choosing.think(lineup.policies[0], seed, question), lineup


def remind(lineup: Lineup, match: Match) -> None:
    """Tells a learned bot what has lately happened, as the run loop does move by move."""
    for player in lineup.players:
        from workbench.bots.learned import history

        schema, steps = player.agent.schema, match.remembered + match.steps
        lately: list[Decision | Happening] = []
        seen_by_all = 0
        while steps and seen_by_all < history.KEPT:
            step = steps.pop()
            lately[:0] = [step.decision, *step.happenings] if step.decision else step.happenings
            seen_by_all += step.decision is not None and not step.decision.sealed
        for entry in lately:
            value = entry.action if isinstance(entry, Decision) else entry.event
            kind = record_kind(type(value))
            player.history.fields[: kind.width] = words(kind.encode(value))
            if isinstance(entry, Decision):
                record = schema.actions[kind.tag % schema.action_slots]
                history.note_action(player.history, schema, record, entry.player, entry.turn, entry.sealed)
            else:
                record = schema.events[kind.tag % schema.event_slots]
                history.note_event(player.history, schema, record, entry.player, entry.turn)


def _in_thread(lineup: Lineup, think: Callable[[], int]) -> int:
    """Machine code does not notice an interrupt."""
    with ThreadPoolExecutor(1, "workbench-bot") as pool:
        answer = pool.submit(think)
        try:
            return awaited(answer)
        finally:
            lineup.halt[0] = 1
