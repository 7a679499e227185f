"""What each seat has lately seen happen: the actions and events, as that seat's log words them.

After the seats' own logs come their open ones, which have no secrets. Those stand in for them in another seat's guess.
"""

from __future__ import annotations

from workbench.bots.learned.features import HALF, Features, add, bucket, digest_of
from workbench.bots.learned.schema import NOBODY, NUMBER, SEAT, SEATS, Record, Schema
from workbench.engine import header, ops
from workbench.engine.kernels import Words, words
from workbench.engine.kinds import CollectionKind
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct
from workbench.rules.chance import mix

KEPT = 24  # entries for each seat
_RECENT = 6  # of those, the ones whose order and details are noted
ACTOR, TURN, KIND, WHOLE, PATH, DETAILS = range(6)  # the words of an entry. PATH is a digest of its turn so far
ENTRY = 9
_LENGTH = CollectionKind.LENGTH
SEAT_WORDS = 1 + KEPT * ENTRY  # how many it has seen in all, then the latest


class History(Struct):
    entries: Words
    fields: Words  # of the action or event being noted
    entered: int = 0  # entries and their parts, in all games so far


def new_history(schema: Schema) -> History:
    widest = max((record.width for record in (*schema.actions, *schema.events)), default=0)
    return History(entries=words(2 * schema.seats * SEAT_WORDS), fields=words(widest + 1))


def begin(history: History, schema: Schema, machine: Machine, seed: int) -> int:
    """Start a game. Returns the number of options."""
    ops.set_flag(machine, header.RECORDING, 1)
    count = ops.start(machine, seed)
    note_start(history, schema, machine)
    return count


def note_start(history: History, schema: Schema, machine: Machine) -> None:
    for log in range(2 * schema.seats):
        history.entries[log * SEAT_WORDS] = 0
    note_events(history, schema, machine)


def entries_seen(history: History, seat: int) -> int:
    return history.entries[seat * SEAT_WORDS]


def copy_history(target: History, source: History, schema: Schema, viewer: int) -> None:
    """As far as the viewer knows it, or all of it for NOBODY."""
    for log in range(2 * schema.seats):
        is_secret = log < schema.seats and log != viewer and viewer != NOBODY
        first, start = log * SEAT_WORDS, (log + schema.seats * is_secret) * SEAT_WORDS
        for word in range(1 + min(source.entries[start], KEPT) * ENTRY):
            target.entries[first + word] = source.entries[start + word]


def read_option(history: History, schema: Schema, machine: Machine, option: int) -> Record:
    """Its class. Its fields are put in `history.fields`."""
    record = schema.actions[ops.option_word(machine, option, 0) % schema.action_slots]
    for word in range(record.width):
        history.fields[word] = ops.option_word(machine, option, 1 + word)
    return record


def read_event(history: History, schema: Schema, machine: Machine, at: int) -> Record:
    record = schema.events[ops.log_word(machine, at + 1) % schema.event_slots]
    for word in range(record.width if record.wording else 0):
        history.fields[word] = ops.log_word(machine, at + header.LOG_PREFIX + word)
    return record


def play(history: History, schema: Schema, machine: Machine, option: int) -> int:
    """Apply an option to a machine that is recording, and note all that is seen of it."""
    note_option(history, schema, machine, option)
    count = ops.apply(machine, option)
    note_events(history, schema, machine)
    return count


def note_option(history: History, schema: Schema, machine: Machine, option: int) -> None:
    record, actor = read_option(history, schema, machine, option), ops.read(machine, header.PLAYER)
    note_action(history, schema, record, actor, ops.read(machine, header.TURN), ops.read(machine, header.SEALED))


def note_events(history: History, schema: Schema, machine: Machine) -> None:
    at = 0
    while at < ops.log_length(machine):
        record = read_event(history, schema, machine, at)
        note_event(history, schema, record, ops.log_word(machine, at + 2), ops.log_word(machine, at + 3))
        at += ops.log_word(machine, at)


def note_action(history: History, schema: Schema, record: Record, actor: int, turn: int, sealed: int) -> None:
    for log in range(2 * schema.seats):
        if log == actor or not sealed:
            _enter(history, schema, record, log, actor, turn, log == actor)


def note_event(history: History, schema: Schema, record: Record, actor: int, turn: int) -> None:
    for log in range(2 * schema.seats if record.wording else 0):
        _enter(history, schema, record, log, actor, turn, log < schema.seats and is_witness(history, record, log))


def is_witness(history: History, record: Record, seat: int) -> bool:
    found = False
    for number in range(record.witness_count):
        found = found or history.fields[record.witnesses[number]] == seat
    return found


def _enter(history: History, schema: Schema, record: Record, log: int, actor: int, turn: int, knows: bool) -> None:
    """`knows` says whether the seat is in on any secret."""
    entries, first, seat = history.entries, log * SEAT_WORDS, log if log < schema.seats else log - schema.seats
    kind, told = record.wording if knows else record.secret_wording, record.told if knows else record.secret_told
    if not kind:
        return
    at, path, whole = first + 1 + entries[first] % KEPT * ENTRY, latest_of_turn(history, log, turn, PATH), kind
    entries[first], history.entered = entries[first] + 1, history.entered + 1 + told.count
    for number in range(ENTRY - DETAILS):
        entries[at + DETAILS + number] = 0
    for number in range(told.count):
        part = told.parts[number]
        word = digest_of(history.fields, part.offset, part.width)
        if part.sort == SEAT:
            word = _counted_from(seat, word, schema.seats)
        elif part.sort == SEATS:
            word = _seat_bits(history.fields, part.offset + _LENGTH, seat, schema.seats)
        whole = mix(whole ^ word)
        if number < ENTRY - DETAILS and (told.count > 1 or (part.sort == NUMBER and bucket(word) != word)):
            entries[at + DETAILS + number] = mix(kind ^ part.name ^ (bucket(word) if part.sort == NUMBER else word))
    entries[at + ACTOR], entries[at + TURN] = _counted_from(seat, actor, schema.seats), turn
    entries[at + KIND], entries[at + WHOLE] = kind, whole
    # A text may leave out what tells two actions apart, and the search must not take them for one.
    exact = mix(record.name ^ digest_of(history.fields, 0, record.width)) if knows or record.is_public else whole
    entries[at + PATH] = mix(path ^ exact ^ actor << 56)


def _counted_from(viewer: int, seat: int, seats: int) -> int:
    return seat - viewer + (seats if seat < viewer else 0) if 0 <= seat < seats else seats


def _seat_bits(fields: Words, at: int, viewer: int, seats: int) -> int:
    """Of the tuple whose length lies at `at`."""
    bits = 0
    for place in range(at + 1, at + 1 + fields[at]):
        bits |= 1 << _counted_from(viewer, fields[place], seats)
    return bits


def add_history(features: Features, history: History, schema: Schema, turn: int) -> None:
    """This turn's doings stand in for the rules' local variables. Earlier ones matter only as hints about hands."""
    entries, first = history.entries, features.viewer * SEAT_WORDS
    for back in range(min(entries[first], KEPT)):
        at = first + 1 + (entries[first] - 1 - back) % KEPT * ENTRY
        if entries[at + TURN] != turn and not schema.has_hands:
            return
        context = mix(min(back, _RECENT) << 8 ^ entries[at + ACTOR] ^ 1 << 20)
        add(features, context ^ entries[at + WHOLE], HALF)
        if back < _RECENT:
            if entries[at + WHOLE] != entries[at + KIND]:
                add(features, context ^ entries[at + KIND], HALF)
            for word in range(at + DETAILS, at + ENTRY):
                if entries[word]:
                    add(features, context ^ entries[word], HALF)


def latest_of_turn(history: History, seat: int, turn: int, word: int) -> int:
    """That word of the seat's latest entry, or 0 if it has none in this turn."""
    entries, first = history.entries, seat * SEAT_WORDS
    at = first + 1 + (entries[first] - 1) % KEPT * ENTRY
    return entries[at + word] if entries[first] and entries[at + TURN] == turn else 0
