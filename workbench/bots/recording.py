"""What the run loop writes down: how each game ended and, if asked, its events and its scores turn by turn."""

from __future__ import annotations

from workbench.engine import header, ops
from workbench.engine.blueprint import Blueprint, Variant
from workbench.engine.kernels import Numbers, Words, numbers, words
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct
from workbench.rules.chance import mix

LENGTH, NUMBER, IS_ACTION, TAG, FIELDS = range(5)  # the words of a record, which varies in length
ROW = ("game", "step_index", "turn", "player", "options", "record")
INDEX_SIZE = 1 << 16
MOST_INDEXED = INDEX_SIZE // 2


class Results(Struct):
    part_count: int
    has_labels: bool
    turns: Words  # for each game of the batch
    decisions: Words
    finished: Words
    winners: Words
    endings: Words
    scores: Numbers  # for each seat of each game: the total, then the parts
    teams: Words  # for each seat of each game, if the rules declare either
    roles: Words
    team_scores: Numbers


class Events(Struct):
    """A row for each decision and each event."""

    count: int = 0
    room: int = 0
    game: Words
    step_index: Words
    turn: Words
    player: Words
    options: Words
    record: Words  # its number


class Records(Struct):
    """Each distinct action and event, once."""

    count: int = 0
    used: int = 0  # words
    room: int = 0
    words: Words
    index: Words  # a hash table of where they start, plus one


class Standings(Struct):
    """A row for each turn."""

    count: int = 0
    room: int = 0
    game: Words
    turn: Words
    scores: Numbers  # for each seat


class Trace(Struct):
    keeps_events: bool
    keeps_standings: bool
    keeps_offers: bool = False  # in place of events: a row for each option of a real choice, with its index
    action_width: int  # the tag and the fields of the widest action
    rows: Events
    records: Records
    standings: Standings
    last_turn: int = 0  # of this game, that has its standings
    needed: int = 0  # room, in rows and in words of records, to get to the next decision


def new_results(variant: Variant, games: int) -> Results:
    parts, players = len(variant.blueprint.score_parts), games * variant.seats
    labelled = players if variant.blueprint.has_labels else 0
    return Results(
        part_count=parts,
        has_labels=variant.blueprint.has_labels,
        **{name: words(games) for name in ("turns", "decisions", "finished", "winners", "endings")},
        scores=numbers(players * (1 + parts)),
        teams=words(labelled),
        roles=words(labelled),
        team_scores=numbers(labelled),
    )


def new_trace(blueprint: Blueprint, events: bool, standings: bool) -> Trace:
    """It has no room until `make_room`."""
    return Trace(
        keeps_events=events,
        keeps_standings=standings,
        action_width=1 + max((kind.width for kind in blueprint.actions.values()), default=0),
        rows=_new_rows(0),
        records=Records(words=words(0), index=words(INDEX_SIZE if events else 0)),
        standings=Standings(game=words(0), turn=words(0), scores=numbers(0)),
    )


def _new_rows(room: int) -> Events:
    return Events(count=0, room=room, **{name: words(room) for name in ROW})


def make_room(trace: Trace, rows: int, seats: int) -> None:
    """For the next decision, and so many more rows. The rows so far must have been taken away."""
    records, standings = trace.records, trace.standings
    if trace.rows.room < rows + trace.needed:
        trace.rows = _new_rows(rows + trace.needed)
    if records.room < records.used + trace.needed:
        records.words += words(records.room + trace.needed + 4096)
        records.room = len(records.words)
    if standings.count == standings.room:
        more = standings.room + 1024
        standings.game += words(more)
        standings.turn += words(more)
        standings.scores += numbers(more * seats)
        standings.room += more


def note_result(results: Results, table: Machine, row: int, decisions: int) -> None:
    results.turns[row], results.decisions[row] = ops.read(table, header.TURN), decisions
    results.finished[row], results.winners[row] = ops.read(table, header.OVER), ops.read(table, header.WINNERS)
    results.endings[row], seats = ops.read(table, header.ENDING), ops.read(table, header.SEATS)
    for seat in range(seats):
        player = row * seats + seat
        at = player * (1 + results.part_count)
        results.scores[at] = ops.score(table, seat)
        for part in range(results.part_count):
            results.scores[at + 1 + part] = ops.score_part(table, part)
        if results.has_labels:
            results.teams[player], results.roles[player] = ops.team(table, seat), ops.role(table, seat)
            results.team_scores[player] = ops.team_score(table, seat)


def has_room(trace: Trace, table: Machine) -> bool:
    """For the events in the log, the standings, and the next decision."""
    trace.needed = 2 * ops.log_length(table) + TAG + trace.action_width
    if trace.keeps_offers:
        trace.needed += ops.read(table, header.COUNT) * (TAG + trace.action_width)
    spare = min(trace.rows.room - trace.rows.count, trace.records.room - trace.records.used)
    return trace.needed <= spare and trace.standings.count < trace.standings.room


def note_events(trace: Trace, table: Machine, game: int, step: int) -> None:
    records, at, end = trace.records, 0, ops.log_length(table) if trace.keeps_events else 0
    while at < end:
        draft, fields = records.used, ops.log_word(table, at) - header.LOG_PREFIX
        digest, player, turn = ops.log_word(table, at + 1), ops.log_word(table, at + 2), ops.log_word(table, at + 3)
        records.words[draft + IS_ACTION], records.words[draft + TAG] = 0, digest
        for field in range(fields):
            word = records.words[draft + FIELDS + field] = ops.log_word(table, at + header.LOG_PREFIX + field)
            digest = ((digest & 0xFFFFFFFFFF) * 1_000_003) ^ word ^ word >> 32
        _add_row(trace.rows, game, step, turn, player, 0, _intern(records, digest, FIELDS + fields))
        at += header.LOG_PREFIX + fields


def note_offers(trace: Trace, table: Machine, game: int, step: int) -> None:
    count = ops.read(table, header.COUNT)
    for option in range(count if count > 1 and trace.keeps_offers else 0):
        note_decision(trace, table, game, step, option)
        trace.rows.options[trace.rows.count - 1] = option


def note_decision(trace: Trace, table: Machine, game: int, step: int, option: int) -> None:
    records, draft = trace.records, trace.records.used
    records.words[draft + IS_ACTION] = 1
    for place in range(trace.action_width):
        records.words[draft + TAG + place] = ops.option_word(table, option, place)
    record = _intern(records, ops.option_key(table, option), TAG + trace.action_width)
    turn, player, options = ops.read(table, header.TURN), ops.read(table, header.PLAYER), ops.read(table, header.COUNT)
    _add_row(trace.rows, game, step, turn, player, options, record)


def _add_row(rows: Events, game: int, step: int, turn: int, player: int, options: int, record: int) -> None:
    at, rows.count = rows.count, rows.count + 1
    rows.game[at], rows.step_index[at], rows.turn[at] = game, step, turn
    rows.player[at], rows.options[at], rows.record[at] = player, options, record


def _intern(records: Records, digest: int, length: int) -> int:
    """The number of the record that has been drafted after the last one. It is kept if it is new."""
    stored, draft, slot = records.words, records.used, mix(digest) & INDEX_SIZE - 1
    while records.index[slot]:
        old, unlike = records.index[slot] - 1, 0
        for word in range(IS_ACTION, length):  # all of them, since a loop that can stop early takes longer
            unlike |= stored[old + word] ^ stored[draft + word]
        if not unlike:  # the kind and the tag are alike, so the lengths are too
            return stored[old + NUMBER]
        slot = slot + 1 & INDEX_SIZE - 1
    if records.count < MOST_INDEXED:  # past that, a rare record is simply stored each time
        records.index[slot] = draft + 1
    stored[draft + LENGTH], stored[draft + NUMBER] = length, records.count
    records.used, records.count = draft + length, records.count + 1
    return stored[draft + NUMBER]


def note_standings(trace: Trace, table: Machine, game: int) -> None:
    """A turn's scores are read at the next turn's first decision, or at the end of the game."""
    ended = ops.read(table, header.TURN) - 1 + ops.read(table, header.OVER)
    if trace.keeps_standings and ended > trace.last_turn:
        standings, row, seats = trace.standings, trace.standings.count, ops.read(table, header.SEATS)
        standings.game[row], standings.turn[row] = game, ended
        for seat in range(seats):
            standings.scores[row * seats + seat] = ops.score(table, seat)
        standings.count, trace.last_turn = row + 1, ended
