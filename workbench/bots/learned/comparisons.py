"""How the numbers in an option compare with those in its rivals, and how a card goes with the cards about it.

A network is slow to learn that 47 follows 45, or that a card fills a run, from the names of the cards alone.
"""

from __future__ import annotations

from workbench.bots.learned.features import HALF, ONE, Features, add, add_size, bucket, gap, is_there
from workbench.bots.learned.observation import card_at, is_seen
from workbench.bots.learned.schema import CATEGORY, NUMBER, Part, Record, Schema, Zone
from workbench.engine import header, ops
from workbench.engine.kernels import Words
from workbench.engine.ops import Machine
from workbench.rules.chance import mix

_LOWER, _HIGHER, _ABOVE, _PILE, _BEATS, _SAME, _NEAR, _UNSEEN, _BESIDE = (number << 40 for number in range(31, 40))
_MOST_COMPARED = 16  # options
_MOST_KIN, _MOST_PARTS = 32, 4  # cards of a zone, and parts of each, that are gone through
_WIDE_RANGE = 4.0  # the scale from which a number is more likely a size than an index


def add_comparisons(features: Features, schema: Schema, record: Record, fields: Words, machine: Machine) -> None:
    for number in range(record.value.count):
        part = record.value.parts[number]
        if part.sort == NUMBER and part.scale >= _WIDE_RANGE and is_there(part, fields, 0):
            name, value = mix(record.name ^ part.name), fields[part.offset]
            if ops.read(machine, header.COUNT) <= _MOST_COMPARED:
                _add_rank(features, record, part, name, value, machine)
            _add_nearest_top(features, schema, part, name, value, ops.cells(machine))


def add_kinship_of_option(features: Features, schema: Schema, record: Record, fields: Words, cells: Words) -> None:
    """For a card that an option names, where its effects are not worked out."""
    for number in range(schema.zone_count if record.card_kind else 0):
        zone = schema.zones[number]
        if zone.kind == record.card_kind and zone.owner == features.viewer:
            add_kinship(features, zone, cells, fields, record.card_at, record.name ^ zone.family)


def add_kinship(features: Features, zone: Zone, cells: Words, words: Words, at: int, name: int) -> None:
    """How many cards of a zone share each part of the card at `at`, and how many of its suit are near it in number."""
    card, count = zone.card, cells[zone.at]
    parts = min(card.count, _MOST_PARTS) if count <= _MOST_KIN else 0
    for number in range(parts):
        part, same, near, suited = card.parts[number], 0, 0, 0
        if part.width != 1 or part.guard >= 0:
            continue
        for place in range(count):
            if is_seen(zone, cells, place, features.viewer):
                other = card_at(zone, place)
                apart = abs(gap(cells[other + part.offset], words[at + part.offset]))
                same += cells[other + part.offset] == words[at + part.offset]
                if part.sort == NUMBER and 0 < apart <= 2:
                    near += 3 - apart
                    suited += (3 - apart) * _is_suited(zone, parts, cells, other, words, at)
        context = mix(name ^ part.name)
        add(features, context ^ _SAME ^ min(same, 6), ONE)
        if part.sort == NUMBER:
            add(features, context ^ _NEAR ^ min(near, 8), HALF)
            add(features, context ^ _NEAR ^ 1 << 8 ^ min(suited, 6), ONE)


def add_standing(features: Features, schema: Schema, record: Record, fields: Words, cells: Words) -> int:
    """How a card that an option names ranks in its suit, among the unseen cards and the viewer's own.

    Returns the gist of that, with the suit.
    """
    higher = lower = above = below = 0
    at, name = record.card_at, mix(record.name ^ _UNSEEN)
    own = _height(record, fields, at)
    for number in range(schema.zone_count):
        zone = schema.zones[number]
        for place in range(cells[zone.at] if zone.kind == record.card_kind else 0):
            other, parts = card_at(zone, place), min(zone.card.count, _MOST_PARTS)
            is_unseen = not is_seen(zone, cells, place, features.viewer)
            if (is_unseen or zone.owner == features.viewer) and _is_suited(zone, parts, cells, other, fields, at):
                height = _height(record, cells, other)
                higher, lower = higher + (is_unseen and height > own), lower + (is_unseen and height < own)
                above, below = above + (not is_unseen and height > own), below + (not is_unseen and height < own)
    add(features, name ^ _HIGHER ^ min(higher, 7), ONE)
    add_size(features, name ^ _HIGHER, higher / 6, ONE)
    add(features, name ^ _LOWER ^ min(lower, 5), HALF)
    add(features, name ^ _SAME ^ bucket(higher + lower), HALF)
    add(features, name ^ _NEAR ^ min(above, 2) ^ min(below, 2) << 4, ONE)
    return min(higher, 2) | (above == 0) << 2 | (below == 0) << 3 | (mix(fields[at + record.suit_at]) & 0xFFFF) << 4


def add_standing_beside(features: Features, standing: int, change: int) -> None:
    """A card's worth turns on what it does: the lowest that takes a trick is good, as is the lowest that loses."""
    name = mix(change ^ _BESIDE)
    add(features, name ^ standing & 15, ONE)
    add(features, name ^ (standing & ~12) << 8 ^ 16, ONE)


def _height(record: Record, words: Words, at: int) -> int:
    rank = words[at + record.rank_at]
    return 14 if rank == 1 and record.has_aces else rank


def _is_suited(zone: Zone, parts: int, cells: Words, one: int, words: Words, other: int) -> bool:
    alike = True
    for number in range(parts):
        part = zone.card.parts[number]
        if part.sort == CATEGORY and part.width == 1:
            alike = alike and cells[one + part.offset] == words[other + part.offset]
    return alike


def _add_rank(features: Features, record: Record, part: Part, name: int, value: int, machine: Machine) -> None:
    lower = higher = 0
    for option in range(ops.read(machine, header.COUNT)):
        if ops.option_word(machine, option, 0) == record.tag:
            other = ops.option_word(machine, option, 1 + part.offset)
            lower, higher = lower + (other < value), higher + (other > value)
    add(features, name ^ _LOWER ^ min(lower, 3), HALF)
    add(features, name ^ _HIGHER ^ min(higher, 3), HALF)


def _add_nearest_top(features: Features, schema: Schema, part: Part, name: int, value: int, cells: Words) -> None:
    """The shared pile whose top card is the nearest below, among those with a number of the same name."""
    nearest, size, higher = -1, 0, 0
    for number in range(schema.zone_count):
        zone = schema.zones[number]
        count = cells[zone.at]
        if count and zone.has_top and zone.owner < 0 and is_seen(zone, cells, count - 1, features.viewer):
            for place in range(zone.card.count):
                printed = zone.card.parts[place]
                if printed.sort == NUMBER and printed.name == part.name:
                    over = gap(cells[card_at(zone, count - 1) + printed.offset], value)
                    higher += over < 0
                    if over >= 0 and (over < nearest or nearest < 0):
                        nearest, size = over, count
    if nearest >= 0:
        add(features, name ^ _ABOVE ^ bucket(nearest) << 8, ONE)
        add(features, name ^ _PILE ^ bucket(size) << 8, ONE)
        add_size(features, name ^ _PILE ^ bucket(size) << 8, 4.0 * nearest / part.scale, ONE)
    elif higher:
        add(features, name ^ _BEATS, ONE)
