"""The kernel that plays games and writes them down. It can pause at any decision, and goes on when called again."""

from __future__ import annotations

from typing import NamedTuple

from workbench.bots.choosing import ASK_FUNCTION, choose, stream_of
from workbench.bots.mind import APPLIED, APPLYING, LEARNED_COUNT, STARTED, STEPS, TABLE, Mind, tell_learned
from workbench.engine import header, ops
from workbench.engine.kernels import Numbers, Words
from workbench.engine.ops import Machine
from workbench.rules.chance import advance, mix
from workbench.rules.zones import MOST_SEATS
from workbench.seeds import SEED_LIMIT

# Cells of Ledger.state: what is asked for,
FIRST, END, FIRST_SEED, BOT_SEED, ROTATE, MOST_DECISIONS, PARTS, ACTION_WORDS, EVENTS, STANDINGS = range(10)
# where play stands,
GAME, STAGE, DECISIONS, OPTION, THOUGHT_SEED, LAST_TURN = range(10, 16)
# how much of each growing buffer is used, and how large it is,
ROWS_USED, ROWS_ROOM, RECORDS_USED, RECORDS_ROOM, STANDINGS_USED, STANDINGS_ROOM, RECORD_COUNT, NEEDED = range(16, 24)
# and, for each seat, where its bot's settings start before and after rotation, and its random stream.
LINEUP, SEATED, STREAMS, STATE = range(24, 25 + 3 * MOST_SEATS, MOST_SEATS)

NEW, NOTING, CHOOSING, CHOSEN = range(4)  # stages
DONE, HALTED, FULL, ASKING = range(4)  # why play_games returned

OUTCOME = ("turns", "decisions", "finished", "winners", "ending")
ROW = ("game", "step_index", "turn", "player", "options", "record")
OUTCOME_WIDTH, ROW_WIDTH = len(OUTCOME), len(ROW)
RECORD_PREFIX = 3  # a record is: its length, its number, 1 for an action or 0 for an event, its tag, then its fields
INDEX_SIZE = 1 << 16
MOST_KNOWN = INDEX_SIZE // 2


class Ledger(NamedTuple):
    state: Words
    moves: Words  # the options taken in the game under way
    outcomes: Words  # OUTCOME for each game
    scores: Numbers  # the total and the parts, for each seat of each game
    rows: Words  # a column of ROWS_ROOM words for each name in ROW, with a place for each decision and event
    records: Words  # each distinct action and event, once
    known: Words  # a hash table of where they start, plus one
    standings: Numbers  # the game, the turn and each seat's score, for each turn


def play_games(mind: Mind, ledger: Ledger) -> int:
    state, table = ledger.state, mind.machines[TABLE]
    noting = state[EVENTS] or state[STANDINGS]
    while state[GAME] < state[END]:
        if state[STAGE] == NEW:
            ops.set_flag(table, header.RECORDING, 1 if state[EVENTS] or mind.notes[LEARNED_COUNT] else 0)
            _start(ledger, table)
            tell_learned(mind, STARTED, 0)
        while True:
            if noting and state[STAGE] == NOTING:
                if not _has_room(ledger, table):
                    return FULL
                _note_events(ledger, table)
                _note_standings(ledger, table)
            if mind.halt[0]:
                return HALTED
            if ops.read(table, header.COUNT) == 0 or state[DECISIONS] == state[MOST_DECISIONS]:
                break
            if state[STAGE] != CHOSEN:
                seat = ops.read(table, header.PLAYER)
                state[STAGE] = CHOOSING
                state[THOUGHT_SEED] = state[STREAMS + seat] = advance(state[STREAMS + seat])
                state[OPTION] = choose(mind, state[SEATED + seat], state[THOUGHT_SEED])
                if state[OPTION] == ASK_FUNCTION:
                    return ASKING
            ledger.moves[state[DECISIONS]] = state[OPTION]
            state[DECISIONS] += 1
            state[STAGE] = NOTING
            if state[EVENTS]:
                _note_decision(ledger, table)
            tell_learned(mind, APPLYING, state[OPTION])
            ops.apply(table, state[OPTION])
            tell_learned(mind, APPLIED, 0)
        mind.notes[STEPS] += state[DECISIONS]
        _close(ledger, table)
    return DONE


def _start(ledger: Ledger, table: Machine) -> None:
    state = ledger.state
    state[STAGE], state[DECISIONS], state[LAST_TURN] = NOTING, 0, 0
    seed = (state[FIRST_SEED] + state[GAME]) % SEED_LIMIT
    ops.start(table, seed)
    seats, stream = ops.read(table, header.SEATS), stream_of(seed) ^ state[BOT_SEED]
    place = (seats - state[GAME] % seats) % seats if state[ROTATE] else 0
    for seat in range(seats):
        state[SEATED + seat], state[STREAMS + seat] = state[LINEUP + place], mix(stream ^ seat)
        place = place + 1 if place + 1 < seats else 0


def _close(ledger: Ledger, table: Machine) -> None:
    state, seats = ledger.state, ops.read(table, header.SEATS)
    at = (state[GAME] - state[FIRST]) * OUTCOME_WIDTH
    ledger.outcomes[at], ledger.outcomes[at + 1] = ops.read(table, header.TURN), state[DECISIONS]
    ledger.outcomes[at + 2], ledger.outcomes[at + 3] = ops.read(table, header.OVER), ops.read(table, header.WINNERS)
    ledger.outcomes[at + 4] = ops.read(table, header.ENDING)
    for seat in range(seats):
        at = ((state[GAME] - state[FIRST]) * seats + seat) * (1 + state[PARTS])
        ledger.scores[at] = ops.score(table, seat)
        for part in range(state[PARTS]):
            ledger.scores[at + 1 + part] = ops.score_part(table, part)
    state[GAME] += 1
    state[STAGE] = NEW


def _has_room(ledger: Ledger, table: Machine) -> bool:
    """For the events in the log, the standings, and the next decision."""
    state = ledger.state
    state[NEEDED] = 2 * ops.log_length(table) + RECORD_PREFIX + state[ACTION_WORDS] + 2 + MOST_SEATS
    spare = min(state[ROWS_ROOM] - state[ROWS_USED], state[RECORDS_ROOM] - state[RECORDS_USED])
    return state[NEEDED] <= min(spare, state[STANDINGS_ROOM] - state[STANDINGS_USED])


def _note_events(ledger: Ledger, table: Machine) -> None:
    at, end = 0, ops.log_length(table) if ledger.state[EVENTS] else 0
    while at < end:
        draft, fields = ledger.state[RECORDS_USED] + RECORD_PREFIX, ops.log_word(table, at) - header.LOG_PREFIX
        digest = ops.log_word(table, at + 1)
        ledger.records[draft - 1], ledger.records[draft] = 0, digest
        for place in range(fields):
            word = ledger.records[draft + 1 + place] = ops.log_word(table, at + header.LOG_PREFIX + place)
            digest = ((digest & 0xFFFFFFFFFF) * 1_000_003) ^ word ^ word >> 32
        number = _record_number(ledger, digest, RECORD_PREFIX + 1 + fields)
        _add_row(ledger, ops.log_word(table, at + 3), ops.log_word(table, at + 2), 0, number)
        at += header.LOG_PREFIX + fields


def _note_decision(ledger: Ledger, table: Machine) -> None:
    state, draft = ledger.state, ledger.state[RECORDS_USED] + RECORD_PREFIX
    option, width = state[OPTION], state[ACTION_WORDS]
    ledger.records[draft - 1] = 1
    for place in range(width):
        ledger.records[draft + place] = ops.option_word(table, option, place)
    number = _record_number(ledger, ops.option_key(table, option), RECORD_PREFIX + width)
    turn, player, options = ops.read(table, header.TURN), ops.read(table, header.PLAYER), ops.read(table, header.COUNT)
    _add_row(ledger, turn, player, options, number)


def _add_row(ledger: Ledger, turn: int, player: int, options: int, record: int) -> None:
    state, rows = ledger.state, ledger.rows
    at, room = state[ROWS_USED], state[ROWS_ROOM]
    rows[at], rows[at + room], rows[at + 2 * room] = state[GAME], state[DECISIONS], turn
    rows[at + 3 * room], rows[at + 4 * room], rows[at + 5 * room] = player, options, record
    state[ROWS_USED] = at + 1


def _record_number(ledger: Ledger, digest: int, length: int) -> int:
    """Of the record of `length` words that has been drafted after the last one."""
    state, records, draft = ledger.state, ledger.records, ledger.state[RECORDS_USED]
    slot = mix(digest) & INDEX_SIZE - 1
    while ledger.known[slot]:
        old, unlike = ledger.known[slot] - 1, 0
        for word in range(2, length):  # all of them, since a loop that can stop early takes longer
            unlike |= records[old + word] ^ records[draft + word]
        if not unlike:  # the kind and the tag are alike, so the lengths are too
            return records[old + 1]
        slot = slot + 1 & INDEX_SIZE - 1
    if state[RECORD_COUNT] < MOST_KNOWN:  # past that, a rare record is simply stored each time
        ledger.known[slot] = draft + 1
    records[draft], records[draft + 1] = length, state[RECORD_COUNT]
    state[RECORDS_USED] += length
    state[RECORD_COUNT] += 1
    return records[draft + 1]


def _note_standings(ledger: Ledger, table: Machine) -> None:
    """A turn's scores are read at the next turn's first decision, or at the end of the game."""
    state, seats = ledger.state, ops.read(table, header.SEATS)
    ended = ops.read(table, header.TURN) - 1 + ops.read(table, header.OVER)
    if state[STANDINGS] and ended > state[LAST_TURN]:
        at, state[LAST_TURN] = state[STANDINGS_USED], ended
        ledger.standings[at], ledger.standings[at + 1] = state[GAME], ended
        for seat in range(seats):
            ledger.standings[at + 2 + seat] = ops.score(table, seat)
        state[STANDINGS_USED] = at + 2 + seats
