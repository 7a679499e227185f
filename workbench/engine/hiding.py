"""Redeals whatever a seat cannot see. The result depends only on what it can see, and on the seed.

`resample` serves both speeds, so it keeps to the compiled subset.
"""

from __future__ import annotations

from collections.abc import Iterable

from workbench.engine import header
from workbench.engine.clues import FACTS, Cells, fitted, heard_by, random_below, retell, truth_of
from workbench.engine.kinds import Kind
from workbench.engine.layout import Place, Shape, size_of
from workbench.errors import RulesError
from workbench.rules.boards import CellSet
from workbench.rules.chance import advance, mix
from workbench.rules.components import Container, Roster, header_of
from workbench.rules.fields import SeenBy
from workbench.rules.knowledge import Clues
from workbench.rules.records import Record
from workbench.rules.zones import Secret, Zone

_MOST_DRAWS = 10_000  # for a face that fits its clues
ORDERED, FIRST_CARD = header_of(Zone).index("_ordered"), len(header_of(Zone))


class Pool(Record):
    """Zones whose unseen cards trade places, or, given `faces`, are drawn afresh from them."""

    width: int
    zones: tuple[int, ...]
    faces: tuple[int, ...]
    clues: int  # where the Clues about such cards lie, or 0


class Span(Record):
    start: int
    end: int


def pools_of(root: Place) -> tuple[Pool, ...]:
    groups: dict[tuple[object, ...], tuple[Kind, list[int], tuple[int, ...]]] = {}
    tables: dict[Kind, int] = {}
    for place in root.walk():
        declared, shape = place.declaration, place.content
        if isinstance(shape, Shape) and place.is_a(Zone) and declared.seen_by is not SeenBy.EVERYONE:
            faces = tuple(word for face in declared.redraw for word in shape.card.encode(face))
            key = (shape.card, faces, declared.pool, place.owner if declared.has_own_pool else None)
            groups.setdefault(key, (shape.card, [], faces))[1].append(place.at)
        elif isinstance(shape, Shape) and place.is_a(Clues):
            if shape.card in tables or place.private or declared.under_way:
                raise RulesError(f"{place.path}: one plain field holds all the Clues about each type of card.")
            tables[shape.card] = place.at
    return tuple(Pool(card.width, tuple(zones), faces, tables.get(card, 0)) for card, zones, faces in groups.values())


def cached_spans(root: Place) -> tuple[Span, ...]:
    """Private values may have been worked out from secrets, so a resampling clears them."""
    private = (place for place in root.walk() if place.private and place.declaration.seen_by is SeenBy.EVERYONE)
    return _spans(private)


def under_way_spans(root: Place) -> tuple[Span, ...]:
    return _spans(place for member in root.members() if member.declaration.under_way for place in member.walk())


def _spans(places: Iterable[Place]) -> tuple[Span, ...]:
    """The cells to copy from the blank state to reset these places."""
    spans: list[Span] = []
    emptied = 0
    for place in places:
        if place.at < emptied:
            continue
        whole = not isinstance(place.content, Shape) or place.is_a(CellSet, Secret)
        first = place.content.first if isinstance(place.content, Shape) and place.is_a(Container) else 0
        end = place.at + (size_of(place.content) if whole else first)
        emptied = place.at + size_of(place.content) if place.is_a(Roster) else 0
        start = spans.pop().start if spans and spans[-1].end == place.at else place.at
        spans.append(Span(start, end))
    return tuple(spans)


def resample(cells: Cells, pools: tuple[Pool, ...], seat: int, seed: int) -> None:
    cells[header.RNG] = mix(advance(seed))
    if seat == header.ALL_SEEING:
        return
    cells[header.GUESSED] |= ~(1 << seat)
    for pool in pools:
        unseen = unseen_slots(cells, pool, seat)
        heard = heard_by(cells, pool.clues, seat) if pool.clues else 0
        if heard:
            _sort_hands(cells, pool, seat, heard)
        if pool.faces:
            for slot in unseen:
                _redraw(cells, pool, slot, cells[slot + pool.width] & heard)
        elif len(unseen) > 1:
            _redeal(cells, unseen, pool, heard)
        if pool.clues and cells[pool.clues + FACTS]:
            for slot in unseen:
                retell(cells, pool.clues, slot, pool.width)


def _redraw(cells: Cells, pool: Pool, slot: int, need: int) -> None:
    for _ in range(_MOST_DRAWS):
        face = random_below(cells, len(pool.faces) // pool.width) * pool.width
        for word in range(pool.width):
            cells[slot + word] = pool.faces[face + word]
        if not need or not need & ~truth_of(cells, pool.clues, slot, pool.width):
            return


def _sort_hands(cells: Cells, pool: Pool, seat: int, heard: int) -> None:
    """The unseen cards go by what the seat was told of them, since where they sat was hidden."""
    stride = pool.width + 1
    for zone in pool.zones:
        first = zone + FIRST_CARD
        for slot in range(first + stride, first + cells[zone] * stride * (not cells[zone + ORDERED]), stride):
            at = slot
            while (
                at > first and not cells[at - 1] >> seat & 1 and cells[at - 1] & heard > cells[at + pool.width] & heard
            ):
                _swap(cells, at - stride, at, stride)
                at -= stride


def unseen_slots(cells: Cells, pool: Pool, seat: int) -> list[int]:
    """In a hand the known cards move to the front, because where they sat was hidden too."""
    stride = pool.width + 1
    unseen = []
    for zone in pool.zones:
        first = known = zone + FIRST_CARD
        end = first + cells[zone] * stride
        for slot in range(first, end, stride):
            if cells[slot + pool.width] >> seat & 1:
                if known != slot and not cells[zone + ORDERED]:
                    _swap(cells, known, slot, stride)
                known += stride
            elif cells[zone + ORDERED]:
                unseen.append(slot)
        if not cells[zone + ORDERED]:
            unseen.extend(range(known, end, stride))
    return unseen


def _redeal(cells: Cells, slots: list[int], pool: Pool, heard: int) -> None:
    width = pool.width
    order = _by_content(cells, slots, width)
    for index in range(1, len(order)):
        other = random_below(cells, index + 1)
        order[index], order[other] = order[other], order[index]
    if heard and any(cells[slot + width] & heard for slot in slots):
        truths = [truth_of(cells, pool.clues, slot, width) for slot in order]
        order = [order[card] for card in fitted(cells, [cells[slot + width] & heard for slot in slots], truths)]
    column = [0] * len(slots)
    for word in range(width):
        for index in range(len(slots)):
            column[index] = cells[order[index] + word]
        for index in range(len(slots)):
            cells[slots[index] + word] = column[index]


def _by_content(cells: Cells, slots: list[int], width: int) -> list[int]:
    """The slots in an order that only their cards decide, so that no trace of where each card lay is left.

    This sorts by a digest in one pass: each goes to the place that its top bits name, or just after. The copies of a
    card share one place, and one of their slots stands for them all.
    """
    bits = len(slots).bit_length() + 1
    table = [(0, 0, 0)] * ((1 << bits) + len(slots))
    for slot in slots:
        digest = 1
        for word in range(width):
            digest = mix(digest ^ cells[slot + word]) | 1
        entry, at = (digest, slot, 1), digest >> 63 - bits
        while table[at][0] not in (0, digest):
            if table[at][0] > entry[0]:
                table[at], entry = entry, table[at]
            at += 1
        table[at] = (entry[0], entry[1], entry[2] + table[at][2])
    order, count = [0] * (len(slots) + 1), 0
    for _, slot, copies in table:
        order[count] = slot
        for copy in range(1, copies):
            order[count + copy] = slot
        count += copies
    order.pop()
    return order


def _swap(cells: Cells, one: int, other: int, width: int) -> None:
    for word in range(width):
        cells[one + word], cells[other + word] = cells[other + word], cells[one + word]
