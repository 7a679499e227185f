"""What an option changes, as features: the difference between a guess at the game before it and after."""

from __future__ import annotations

from workbench.bots.learned.boards import add_surroundings, square_of
from workbench.bots.learned.comparisons import add_kinship
from workbench.bots.learned.features import (
    HALF,
    ONE,
    Features,
    add,
    add_number,
    add_part,
    add_size,
    add_value,
    bucket,
    digest_of,
    gap,
    is_present,
    is_there,
    whole_number,
    whose,
)
from workbench.bots.learned.history import History, read_event
from workbench.bots.learned.observation import USUAL_COUNT, card_at, is_seen
from workbench.bots.learned.pieces import add_neighbours
from workbench.bots.learned.regions import add_changed_regions
from workbench.bots.learned.schema import BITS, NUMBER, REAL, Field, Schema, Zone
from workbench.engine import header, ops
from workbench.engine.kernels import Words
from workbench.engine.ops import Machine
from workbench.rules.chance import mix

_CHANGE, _BECOMES, _WAS, _AROUND, _COMES, _GOES, _COVERS, _ENDS, _GOES_ON = (number << 40 for number in range(11, 20))
_MOST_EVENTS = 16


def add_changes(features: Features, schema: Schema, before: Machine, after: Machine, squares: int) -> None:
    """To the public fields. Patterns are noted around the first so many `squares` that change."""
    old, new, number = ops.cells(before), ops.cells(after), 0
    while number < schema.span_count:
        span = schema.spans[number]
        features.list_spans += span.is_in_list
        if span.index >= min(old[span.size_at], new[span.size_at]):
            number = span.after_roster
            continue
        number, end = number + 1, span.end
        at = ops.first_difference(before, after, span.start, end)
        while at < end:
            field = schema.fields[schema.field_at[at]]
            if is_present(field, old) and is_present(field, new):
                _add_change(features, field, old, new)
                if field.piece >= 0:
                    add_neighbours(features, schema, schema.pieces[field.piece], old, schema.piece_count, -HALF)
                    add_neighbours(features, schema, schema.pieces[field.piece], new, schema.piece_count, HALF)
                if field.board >= 0 and squares:
                    board, squares = schema.boards[field.board], squares - 1
                    add_surroundings(
                        features, board, square_of(board, field, new, old[at] ^ new[at]), board.name ^ _AROUND
                    )
            at = ops.first_difference(before, after, field.at + field.width, end)
    for number in range(schema.tiling_count):
        add_changed_regions(features, schema.tilings[number], old, new)


def add_effects(features: Features, schema: Schema, history: History, before: Machine, after: Machine) -> bool:
    """On the cards, the log and who chooses next. Returns whether the viewer gains a card."""
    new, gains = ops.cells(after), _add_moved_cards(features, schema, before, after)
    _add_events(features, schema, history, after)
    if new[header.OVER]:
        add(features, _ENDS ^ new[header.WINNERS] >> features.viewer & 1, 2 * ONE)
    elif new[header.COUNT] and new[header.PLAYER] == features.viewer:
        add_number(features, _GOES_ON ^ ops.option_word(after, 0, 0), new[header.COUNT], USUAL_COUNT, HALF)
    return gains


def _add_events(features: Features, schema: Schema, history: History, after: Machine) -> None:
    at, count = 0, 0
    while at < ops.log_length(after) and count < _MOST_EVENTS:
        record = read_event(history, schema, after, at)
        if record.secret_wording:
            add(features, whose(features, record.secret_wording, ops.log_word(after, at + 2)), HALF)
            count += 1
        at += ops.log_word(after, at)


def _add_change(features: Features, field: Field, old: Words, new: Words) -> None:
    """By the field's family, a change is the same wherever in an array it happens."""
    family = whose(features, field.family, field.owner)
    name = family if field.is_placeless else whose(features, field.name, field.owner)
    for number in range(field.value.count):
        part, at = field.value.parts[number], field.at
        was, now = digest_of(old, at + part.offset, part.width), digest_of(new, at + part.offset, part.width)
        stays = is_there(part, old, at) == is_there(part, new, at)
        if was == now and stays:
            continue
        if part.sort == BITS:
            changed = was ^ now
            while changed:
                bit = changed & -changed
                add(features, mix(name ^ part.name) ^ bit, HALF if now & bit else -HALF)
                add(features, family ^ _CHANGE, HALF if now & bit else -HALF)
                changed ^= bit
        elif part.sort <= REAL and stays:
            reached = whole_number(part, new, at)
            change = gap(whole_number(part, old, at), reached)
            scale = 8.0 if part.sort == REAL else part.scale
            add_size(features, mix(family ^ part.name) ^ _CHANGE, 2.0 * change / scale, HALF)
            add(features, mix(family ^ part.name) ^ _CHANGE ^ bucket(change) << 8, HALF)
            add(features, mix(name ^ part.name) ^ _BECOMES ^ bucket(reached) << 8, HALF)
            if name != family:
                add_size(features, mix(name ^ part.name) ^ _CHANGE, 2.0 * change / scale, HALF)
                add(features, mix(name ^ part.name) ^ _CHANGE ^ bucket(change) << 8, HALF)
        else:
            add_part(features, part, old, at, family ^ _WAS, HALF)
            add_part(features, part, new, at, family ^ _BECOMES, HALF)
            if name != family:
                add_part(features, part, new, at, name ^ _BECOMES, HALF)


def _add_moved_cards(features: Features, schema: Schema, before: Machine, after: Machine) -> bool:
    """Once an unseen card has moved, those that arrive are only the guess's, but for one that was seen to leave."""
    old, new, is_blind, gains, known = ops.cells(before), ops.cells(after), False, False, -1
    changed = _find_changed_zones(schema, before, after)
    for arriving in range(2):
        for number in range(changed):
            zone = schema.zones[schema.changed_zones[number]]
            was, now = old[zone.at], new[zone.at]
            first, name = count_alike(zone, before, after, min(was, now)), whose(features, zone.family, zone.owner)
            while was > first and now > first and _card_digest(zone, old, was - 1) == _card_digest(zone, new, now - 1):
                was, now = was - 1, now - 1
            gone, come = was, first  # the cards from `first` up to `gone` leave, and those from `come` on arrive
            if was > first + 1 and now >= was - 1 and _have_closed_up(zone, old, new, first, was - 1):
                gone, come = first + 1, was - 1
            if not arriving:
                is_blind = _add_cards(features, zone, old, first, gone, name ^ _GOES) or is_blind
                if gone > first and is_seen(zone, old, first, features.viewer):
                    known = _card_digest(zone, old, first)
                elif gone > first and zone.is_held and zone.owner == features.viewer:
                    features.digest ^= mix(_card_digest(zone, old, first)) >> 4  # so the survey sees it as a gamble
                add(features, name ^ _CHANGE ^ bucket(now - was) << 8, HALF)
                add(features, whose(features, zone.name, zone.owner) ^ _BECOMES ^ bucket(new[zone.at]) << 8, HALF)
            elif not is_blind or (now == come + 1 and _card_digest(zone, new, come) == known):
                _add_cards(features, zone, new, come, now, name ^ _COMES)
                gains = gains or (now > come and zone.owner == features.viewer)
                if zone.has_top and 0 < first == old[zone.at] == new[zone.at] - 1:
                    _add_cover(features, zone, new, first, name ^ _COVERS)
    return gains


def _find_changed_zones(schema: Schema, before: Machine, after: Machine) -> int:
    """Returns how many. A pile that keeps its size was at most shuffled."""
    old, new, count = ops.cells(before), ops.cells(after), 0
    for number in range(schema.zone_count):
        zone = schema.zones[number]
        was, is_pile = old[zone.at], zone.has_top and not zone.has_places
        schema.changed_zones[count] = number
        count += was != new[zone.at] or (was != 0 and not is_pile and count_alike(zone, before, after, was) < was)
    return count


def count_alike(zone: Zone, before: Machine, after: Machine, count: int) -> int:
    """How many of the first `count` cards are as they were."""
    start = card_at(zone, 0)
    same = ops.first_difference(before, after, start, card_at(zone, count))
    return count if same == card_at(zone, count) else (same - start) // zone.stride


def _have_closed_up(zone: Zone, old: Words, new: Words, first: int, end: int) -> bool:
    """Whether these places hold the cards that lay one further on, as when one is played and another drawn."""
    place = first
    while place < end and _card_digest(zone, new, place) == _card_digest(zone, old, place + 1):
        place += 1
    return place == end


def _card_digest(zone: Zone, cells: Words, place: int) -> int:
    return digest_of(cells, card_at(zone, place), zone.stride - 1)


def _add_cards(features: Features, zone: Zone, cells: Words, first: int, end: int, name: int) -> bool:
    """Returns whether any of them is unseen. A whole pile that moves is not spelt out."""
    unseen = False
    for place in range(first, end):
        if not is_seen(zone, cells, place, features.viewer):
            unseen = True
        elif end - first <= 4:
            add_value(features, zone.card, zone.card.count, cells, card_at(zone, place), name, HALF)
            if end - first == 1 and zone.owner == features.viewer:
                add_kinship(features, zone, cells, cells, card_at(zone, place), name)
    return unseen


def _add_cover(features: Features, zone: Zone, cells: Words, place: int, name: int) -> None:
    """How a card compares with the one that it is laid on."""
    if is_seen(zone, cells, place, features.viewer) and is_seen(zone, cells, place - 1, features.viewer):
        for number in range(zone.card.count):
            part = zone.card.parts[number]
            top, under = cells[card_at(zone, place) + part.offset], cells[card_at(zone, place - 1) + part.offset]
            if part.sort == NUMBER:
                add_number(features, mix(name ^ part.name), gap(under, top), part.scale, HALF)
                add_size(features, mix(name ^ part.name) ^ _AROUND, 4.0 * abs(gap(under, top)) / part.scale, ONE)
            elif part.width == 1:
                add(features, mix(name ^ part.name) ^ (top == under), HALF)
