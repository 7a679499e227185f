"""Sparse features: each has a name, which the vocabulary turns into a row of the network, and a value.

They are kept in groups. A group is its length, then an item for each feature: its value above its row.
"""

from __future__ import annotations

import math

from workbench.bots.learned.schema import BITS, CATEGORY, REAL, SEAT, Field, Part, Schema, Value
from workbench.engine import ops
from workbench.engine.kernels import Words, prefetch
from workbench.engine.structs import Struct
from workbench.rules.chance import mix

ROW_BITS = 20
ROW = (1 << ROW_BITS) - 1
ONE, HALF = 64, 32  # values are whole numbers, so that opposites cancel exactly
OF_OPTION, OF_STATE = 0, 1 << ROW_BITS  # part of a feature's key
EXACT = 12  # larger numbers share their buckets
QUEUE = 256
DIGESTS = 1 << 60  # how many there are
_FAR = 1 << 60
_SIZE, _BUCKET, _EXACTLY = 1 << 60, 2 << 60, 3 << 60


class Features(Struct):
    vocabulary: Words  # a hash table of each key plus its row
    slot_mask: int
    items: Words
    room: int
    places: Words  # by row: where its item was last put
    queue: Words  # a key and a value for each feature that waits to be looked up
    queued: int = 0
    unknown: Words  # the keys that the vocabulary lacked, while there is room
    unknown_room: int
    unknown_count: int = 0
    count: int = 0
    group: int = 0  # where the open one starts
    side: int = 0  # OF_STATE or OF_OPTION
    viewer: int = 0
    seats: int
    digest: int = 0  # of everything added, known or not
    lookups: int = 0
    list_spans: int = 0  # compared
    pieces_scanned: int = 0


def open_group(features: Features, side: int) -> None:
    features.group, features.side = features.count, side
    features.count += 1


def close_group(features: Features) -> None:
    look_up(features)
    features.items[features.group] = features.count - features.group - 1


def add(features: Features, name: int, value: int) -> None:
    key, queued = (mix(name) >> ROW_BITS + 1 << ROW_BITS + 1) | features.side, features.queued
    features.digest = (features.digest + (key >> 24) * value) & DIGESTS - 1
    prefetch(features.vocabulary, key >> ROW_BITS + 1 & features.slot_mask)
    features.queue[2 * queued], features.queue[2 * queued + 1], features.queued = key, value, queued + 1
    if queued + 1 == QUEUE:
        look_up(features)


def look_up(features: Features) -> None:
    """Many at a time, so that the waits for memory overlap."""
    queue, vocabulary, places, items = features.queue, features.vocabulary, features.places, features.items
    known, count, mask = 0, features.count, features.slot_mask
    for number in range(features.queued):
        key, value = queue[2 * number], queue[2 * number + 1]
        slot = key >> ROW_BITS + 1 & mask
        while vocabulary[slot] ^ key > ROW and vocabulary[slot]:
            slot = slot + 1 & mask
        if vocabulary[slot]:
            prefetch(places, vocabulary[slot] & ROW)
            queue[2 * known], queue[2 * known + 1] = vocabulary[slot] & ROW, value
            known += 1
        elif features.unknown_count < features.unknown_room:
            features.unknown[features.unknown_count] = key
            features.unknown_count += 1
    for number in range(known):
        row, item = queue[2 * number], queue[2 * number + 1] * (ROW + 1)
        if features.group < places[row] < count and items[places[row]] & ROW == row:
            items[places[row]] += item
        elif count < features.room:
            items[count], places[row] = item + row, count
            count += 1
    features.lookups += features.queued
    features.count, features.queued = count, 0


def from_viewer(features: Features, seat: int) -> int:
    """0 for the viewer, 1 for the next seat, and so on. What is no seat stays as it is."""
    if not 0 <= seat < features.seats:
        return seat
    return seat - features.viewer + (features.seats if seat < features.viewer else 0)


def whose(features: Features, name: int, owner: int) -> int:
    return name ^ (from_viewer(features, owner) + 1) << 56


def bucket(number: int) -> int:
    """Small numbers are themselves. Larger ones go four to each doubling."""
    size, doublings = abs(number) if number > -(1 << 62) else 1 << 62, 0
    if size <= EXACT:
        return number
    while size >= 8:
        size, doublings = size >> 1, doublings + 1
    return (EXACT + 4 * doublings + size) * (1 if number > 0 else -1)


def gap(start: int, end: int) -> int:
    """Kept well within 64 bits, so that both speeds agree."""
    return max(-_FAR, min(_FAR, end)) - max(-_FAR, min(_FAR, start))


def add_size(features: Features, name: int, size: float, weight: int) -> None:
    """In proportion up to 1, and ever more slowly beyond, since good play may reach what random play never did."""
    far = abs(size) if abs(size) < 30.0 else 30.0
    value = int(weight * (far if far <= 1.0 else 2.0 * math.sqrt(far) - 1.0))
    add(features, name ^ _SIZE, value if size > 0 else -value)


def add_number(features: Features, name: int, number: int, scale: float, weight: int) -> None:
    if number:
        add_size(features, name, number / scale, weight)
    add(features, name ^ _BUCKET ^ bucket(number) << 8, weight)
    if EXACT < number < 128:
        add(features, name ^ _EXACTLY ^ number << 8, weight // 2)


def digest_of(words: Words, at: int, width: int) -> int:
    """0 if they all are."""
    digest = words[at] if width else 0
    for place in range(at + 1, at + width):
        digest = mix(digest ^ words[place] ^ 1 << 62) if digest or words[place] else 0
    return digest


def is_present(field: Field, cells: Words) -> bool:
    present = True
    for roster in range(field.depth):
        present = present and field.rosters[2 * roster + 1] < cells[field.rosters[2 * roster]]
    return present


def next_present(schema: Schema, cells: Words, number: int) -> int:
    """The first field after that one which is there, or else the number of fields."""
    number += 1
    while number < schema.field_count and not is_present(schema.fields[number], cells):
        number = schema.fields[number].after_roster
    return number


def is_there(part: Part, words: Words, at: int) -> bool:
    return part.guard < 0 or words[at + part.guard] == part.tag


def whole_number(part: Part, words: Words, at: int) -> int:
    """A float is counted in eighths of its usual size."""
    word = words[at + part.offset]
    if part.sort != REAL:
        return word
    eighths = 8.0 * ops.as_float(word) / part.scale
    return int(eighths) if abs(eighths) < 1e9 else 0


def add_part(features: Features, part: Part, words: Words, at: int, context: int, weight: int) -> None:
    word = digest_of(words, at + part.offset, part.width)
    if (part.skips_zero and not word) or not is_there(part, words, at):
        return
    name = mix(context ^ part.name)
    if part.sort == CATEGORY:
        add(features, name ^ word, weight)
    elif part.sort == SEAT:
        add(features, name ^ from_viewer(features, word), weight)
    elif part.sort == BITS:
        while word:
            add(features, name ^ word & -word, weight)
            word &= word - 1
    else:
        add_number(features, name, whole_number(part, words, at), 8.0 if part.sort == REAL else part.scale, weight)


def add_value(features: Features, value: Value, parts: int, words: Words, at: int, context: int, weight: int) -> None:
    """The first so many parts of a value that lies at `at`."""
    for number in range(parts):
        add_part(features, value.parts[number], words, at, context, weight)
