"""How the numbers in an option compare with those in its rivals, and with the cards on top of the piles.

A network is slow to learn that 47 follows 45 from the names of the two alone.
"""

from __future__ import annotations

from workbench.bots.learned.features import HALF, ONE, Features, add, add_size, bucket, gap, is_there
from workbench.bots.learned.observation import card_at, is_seen
from workbench.bots.learned.schema import NUMBER, Part, Record, Schema
from workbench.engine import header, ops
from workbench.engine.kernels import Words
from workbench.engine.ops import Machine
from workbench.rules.chance import mix

_LOWER, _HIGHER, _ABOVE, _PILE, _BEATS = (number << 40 for number in range(31, 36))
_MOST_COMPARED = 16  # options
_WIDE_RANGE = 4.0  # the scale from which a number is more likely a size than an index


def add_comparisons(features: Features, schema: Schema, record: Record, fields: Words, machine: Machine) -> None:
    for number in range(record.value.count):
        part = record.value.parts[number]
        if part.sort == NUMBER and part.scale >= _WIDE_RANGE and is_there(part, fields, 0):
            name, value = mix(record.name ^ part.name), fields[part.offset]
            if ops.read(machine, header.COUNT) <= _MOST_COMPARED:
                _add_rank(features, record, part, name, value, machine)
            _add_nearest_top(features, schema, part, name, value, ops.cells(machine))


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
