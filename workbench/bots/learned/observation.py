"""What a seat sees of a state, as features. Only cards that it has seen are ever read."""

from __future__ import annotations

from workbench.bots.learned.boards import add_blocks, add_lines, add_piece, clear_boards, lay_on
from workbench.bots.learned.features import (
    HALF,
    ONE,
    Features,
    add,
    add_number,
    add_value,
    digest_of,
    next_present,
    whose,
)
from workbench.bots.learned.pieces import add_neighbours
from workbench.bots.learned.regions import add_regions
from workbench.bots.learned.schema import Schema, Zone
from workbench.engine import header, ops
from workbench.engine.clues import FACTS, FIRST_ROW, HEARERS
from workbench.engine.hiding import FIRST_CARD, ORDERED
from workbench.engine.kernels import Words
from workbench.engine.ops import Machine
from workbench.rules.chance import mix
from workbench.rules.knowledge import hearer_of
from workbench.rules.zones import ALL_SEATS, NO, YES

_BIAS, _SEAT, _TURN, _OFFERED, _OFFERS, _COUNT, _SEEN, _TOP, _PLACE, _CLUE = (number << 40 for number in range(1, 11))
_FEW_OFFERS = 8
_POOLED = 16  # the weight of one card among a whole deck
USUAL_COUNT = 8.0


def card_at(zone: Zone, place: int) -> int:
    return zone.at + FIRST_CARD + place * zone.stride


def is_seen(zone: Zone, cells: Words, place: int, seat: int) -> bool:
    return cells[card_at(zone, place + 1) - 1] >> seat & 1 != 0


def add_state(features: Features, schema: Schema, machine: Machine) -> None:
    cells = ops.cells(machine)
    add(features, _BIAS, ONE)
    add(features, _SEAT ^ features.viewer, ONE)
    add_number(features, _TURN, cells[header.TURN], 40.0, HALF)
    clear_boards(schema)
    number = -1
    while (number := next_present(schema, cells, number)) < schema.field_count:
        field = schema.fields[number]
        if cells[field.at] or not field.is_mute_at_zero:
            family = whose(features, field.family, field.owner)
            if field.is_placeless:
                add_piece(features, schema, field, cells, family)
            else:
                name = whose(features, field.name, field.owner)
                add_value(features, field.value, field.value.count, cells, field.at, name, ONE)
                if field.name != field.family and field.board < 0:  # what an array holds, wherever it is
                    add_value(features, field.value, field.value.identity, cells, field.at, family, HALF)
            if field.board >= 0:
                lay_on(schema.boards[field.board], field, cells)
    for number in range(schema.board_count):
        if not schema.boards[number].is_placeless:
            add_blocks(features, schema.boards[number])
            add_lines(features, schema.boards[number])
    for number in range(schema.piece_count):
        add_neighbours(features, schema, schema.pieces[number], cells, number, HALF)
    for number in range(schema.tiling_count):
        add_regions(features, schema.tilings[number], cells)
    for number in range(schema.zone_count):
        if cells[schema.zones[number].at]:
            _add_zone(features, schema.zones[number], cells)
            if schema.zones[number].clues:
                _add_clues(features, schema, schema.zones[number], cells)
    _add_offers(features, machine)


def _add_zone(features: Features, zone: Zone, cells: Words) -> None:
    name, card, count = whose(features, zone.name, zone.owner), zone.card, cells[zone.at]
    add_number(features, name ^ _COUNT, count, USUAL_COUNT, ONE)
    for place in range(count):
        at = card_at(zone, place)
        if zone.pool:
            add_value(features, card, card.identity, cells, at, whose(features, zone.pool, zone.owner), _POOLED)
        if is_seen(zone, cells, place, features.viewer):
            add_value(features, card, zone.detail, cells, at, name ^ _SEEN, HALF)
            if zone.has_places:
                add_value(features, card, card.identity, cells, at, name ^ _PLACE ^ place, HALF)
            if zone.has_top and place == count - 1:
                add_value(features, card, card.count, cells, at, name ^ _TOP, HALF)


def _add_clues(features: Features, schema: Schema, zone: Zone, cells: Words) -> None:
    """What the viewer was told of each card, even one that it sees, since that is what the others know of it."""
    told, width = 0, zone.stride - 1
    for place in range(cells[zone.at]):
        told |= cells[card_at(zone, place) + width]
    if told <= ALL_SEATS:
        return
    facts, hearers = cells[zone.clues + FACTS], zone.clues + HEARERS
    for fact in range(facts):  # a fact is named for the cards that pass it, since its number differs from game to game
        schema.facts[fact] = 0
    for row in range(zone.clues + FIRST_ROW, zone.clues + FIRST_ROW + cells[zone.clues] * zone.stride, zone.stride):
        card = mix(digest_of(cells, row, width) ^ _CLUE)
        for fact in range(facts):
            schema.facts[fact] ^= card * (cells[row + width] >> fact & 1)
    name = whose(features, zone.name, zone.owner) ^ _CLUE
    for fact in range(facts):
        hearer = hearer_of(cells[hearers], cells[hearers + 1], fact)
        if hearer == 0 or hearer == features.viewer + 1:
            for place in range(cells[zone.at]):
                answer = cells[card_at(zone, place) + width] >> fact & (1 << YES | 1 << NO)
                where = place + 1 if zone.has_places else _TOP if zone.has_top and place == cells[zone.at] - 1 else 0
                if answer:
                    add(features, name ^ schema.facts[fact] ^ answer ^ where, HALF if where else _POOLED)


def _add_offers(features: Features, machine: Machine) -> None:
    """They tell which decision this is, and often what the rules hold in a local variable, such as a roll."""
    count, last = ops.read(machine, header.COUNT), 0
    add_number(features, _OFFERS, count, USUAL_COUNT, HALF)
    for option in range(count):
        tag = ops.option_word(machine, option, 0)
        if tag != last:
            add(features, _OFFERED ^ tag, ONE)
        if count <= _FEW_OFFERS:
            add(features, _OFFERED ^ ops.option_key(machine, option), HALF)
        last = tag


def add_held_cards(features: Features, schema: Schema, machine: Machine, weight: int) -> None:
    """The cards in hands that the viewer has not seen. They are what a belief is about, and never feed a choice."""
    cells = ops.cells(machine)
    for number in range(schema.zone_count):
        zone = schema.zones[number]
        for place in range(cells[zone.at] if zone.is_held else 0):
            if not is_seen(zone, cells, place, features.viewer):
                name = whose(features, zone.name, zone.owner)
                add_value(features, zone.card, zone.card.count, cells, card_at(zone, place), name, weight)


def holds_secrets(schema: Schema, machine: Machine, seat: int) -> bool:
    """Whether the seat has seen a card that another has not."""
    cells, everyone = ops.cells(machine), (1 << schema.seats) - 1
    for number in range(schema.zone_count):
        zone = schema.zones[number]
        for place in range(cells[zone.at]):
            if is_seen(zone, cells, place, seat) and cells[card_at(zone, place + 1) - 1] & everyone != everyone:
                return True
    return False


def view_digest(schema: Schema, machine: Machine, seat: int) -> int:
    """Of all that the seat sees, exactly, with its options."""
    cells, digest, number = ops.cells(machine), mix(seat + 1), -1
    while (number := next_present(schema, cells, number)) < schema.field_count:
        field = schema.fields[number]
        digest ^= mix(digest_of(cells, field.at, field.width) ^ field.at << 40)
    for number in range(schema.zone_count):
        zone = schema.zones[number]
        held = cells[zone.at]
        for place in range(cells[zone.at]):
            if is_seen(zone, cells, place, seat):
                where = place + 1 if cells[zone.at + ORDERED] else 0
                held += mix(digest_of(cells, card_at(zone, place), zone.stride - 1) ^ where << 40 ^ 1 << 61) >> 20
        digest = mix(digest ^ held)
    for option in range(cells[header.COUNT]):
        digest = mix(digest ^ ops.option_key(machine, option))
    return digest
