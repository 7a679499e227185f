"""The kernel that plays a batch of games. It can pause at any decision, and goes on when called again."""

from __future__ import annotations

from workbench.bots.choosing import APPLIED, APPLYING, ASK_FUNCTION, CHOOSE, RANDOM, STARTED, Policy, stream_of, think
from workbench.bots.recording import (
    Results,
    Trace,
    has_room,
    note_decision,
    note_events,
    note_offers,
    note_result,
    note_standings,
)
from workbench.engine import header, ops
from workbench.engine.kernels import Callback, Words, call_back
from workbench.engine.ops import Machine
from workbench.engine.structs import UNUSED, Struct
from workbench.rules.chance import advance, below, mix
from workbench.seeds import SEED_LIMIT

NEW, NOTING, CHOOSING, CHOSEN = range(4)  # stages
DONE, HALTED, FULL, ASKING, SETTING_UP = range(5)  # why play_games returned


class Loop(Struct):
    table: Machine
    policies: list[Policy]  # by seat, before any rotation
    listeners: list[Callback]  # the learned bots, which are told of every move
    listener_count: int
    halt: Words
    results: Results = UNUSED  # each batch brings its own
    trace: Trace

    first_seed: int
    bot_seed: int
    seatings: Words  # for each game of a period, and each seat: the number of its policy
    period: int
    most_decisions: int
    starts_midway: bool  # then the caller lays out each game
    first: int = 0  # the batch's first game,
    end: int = 0  # and the one to stop before

    game: int = 0
    stage: int = NEW
    seated: Words  # for each seat: the number of its policy,
    streams: Words  # and that bot's random stream
    at_random: int = 0  # a bit for each seat that takes any option, so that its policy need not be read
    moves: Words  # the options taken so far,
    decisions: int = 0  # and how many
    scripted: int = 0  # the moves that are there already, and are taken as they stand
    thought_seed: int = 0  # of the decision in hand
    option: int = 0


def play_games(loop: Loop) -> int:
    table, trace = loop.table, loop.trace
    tracing = trace.keeps_events or trace.keeps_standings or trace.keeps_offers
    while loop.game < loop.end:
        if loop.stage == NEW:
            _start(loop)
            if loop.starts_midway:
                return SETTING_UP
        while True:
            if tracing and loop.stage == NOTING:
                if not has_room(trace, table):
                    return FULL
                note_events(trace, table, loop.game, loop.decisions)
                note_standings(trace, table, loop.game)
                note_offers(trace, table, loop.game, loop.decisions)
            if loop.halt[0]:
                return HALTED
            if ops.read(table, header.COUNT) == 0 or loop.decisions == loop.most_decisions:
                break
            if loop.stage != CHOSEN:
                seat = ops.read(table, header.PLAYER)
                loop.stage = CHOOSING
                loop.thought_seed = loop.streams[seat] = advance(loop.streams[seat])
                if loop.decisions < loop.scripted:
                    loop.option = loop.moves[loop.decisions]
                elif loop.at_random >> seat & 1:
                    loop.option = below(loop.thought_seed, ops.read(table, header.COUNT))
                else:
                    loop.option = think(loop.policies[loop.seated[seat]], loop.thought_seed, CHOOSE)
                if loop.option == ASK_FUNCTION:
                    return ASKING
            option = loop.moves[loop.decisions] = loop.option
            loop.stage, loop.decisions = NOTING, loop.decisions + 1
            if trace.keeps_events:
                note_decision(trace, table, loop.game, loop.decisions, option)
            _announce(loop, APPLYING, option)
            ops.apply(table, option)
            _announce(loop, APPLIED, 0)
        note_result(loop.results, table, loop.game - loop.first, loop.decisions)
        loop.stage, loop.game = NEW, loop.game + 1
    return DONE


def _start(loop: Loop) -> None:
    loop.stage, loop.decisions, loop.at_random, loop.trace.last_turn = NOTING, 0, 0, 0
    seed = (loop.first_seed + loop.game) % SEED_LIMIT
    ops.set_flag(loop.table, header.RECORDING, 1 if loop.trace.keeps_events or loop.listener_count else 0)
    ops.start(loop.table, seed)
    seats, stream = ops.read(loop.table, header.SEATS), stream_of(seed) ^ loop.bot_seed
    seating = loop.game % loop.period * seats if loop.period > 1 else 0
    for seat in range(seats):
        loop.seated[seat], loop.streams[seat] = loop.seatings[seating + seat], mix(stream ^ seat)
        policy = loop.policies[loop.seated[seat]]
        loop.at_random |= (policy.kind == RANDOM and not policy.sim.tastes.length) << seat
    _announce(loop, STARTED, 0)


def _announce(loop: Loop, news: int, option: int) -> None:
    for number in range(loop.listener_count):
        call_back(loop.listeners[number], news, option)
