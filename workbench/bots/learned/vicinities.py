"""What lies at and beside each place of a board of hexes or a network, as a table for kernels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from workbench.bots.learned.features import digest_of
from workbench.bots.learned.schema import SEAT, Board, Field, Vicinities, name_of
from workbench.engine.components import Component, Form
from workbench.engine.kernels import words
from workbench.engine.kinds import Kind, kind_of
from workbench.engine.layout import size_of
from workbench.rules.boards import Cell
from workbench.rules.chance import mix
from workbench.rules.hex_boards import Corner, Edge, cells_at, corners_of, edges_at, edges_of
from workbench.rules.networks import Route

_FORMS = (Form.HEXES, Form.CORNERS, Form.EDGES, Form.PLACES, Form.ROUTES)


def mapped_boards(root: Component) -> list[Component]:
    return [part for part in root.walk() if part.form in _FORMS and not part.place.private]


def place_kinds(boards: Sequence[Component]) -> set[Kind]:
    return {kind_of(type(place)) for board in boards for place in list(board.places)[:1]}


def vicinities_of(boards: Sequence[Component], fields: Sequence[Field], field_at: Sequence[int]) -> Vicinities:
    found: dict[int, list[int]] = {}
    routes = _routes(boards)
    for place in dict.fromkeys(place for board in boards for place in board.places):
        kind = kind_of(type(place))
        entries = found.setdefault(mix(kind.tag ^ digest_of(words(kind.encode(place)), 0, kind.width)) | 1, [])
        for relation, near in dict.fromkeys(_beside(place, routes)):
            for number in _fields_at(near, boards, fields, field_at):
                entries += [number, name_of(relation)]
    mask, items = (1 << (2 * len(found)).bit_length()) - 1, list[int]()
    table = words(3 * (mask + 1))
    for key, entries in found.items():
        slot = next(slot & mask for slot in range(key >> 8, (key >> 8) + mask + 1) if not table[3 * (slot & mask)])
        table[3 * slot : 3 * slot + 3] = words([key, len(items), len(items) + len(entries)])
        items += entries
    return Vicinities(table=table, mask=mask, items=words(items))


def ground_pieces(
    boards: Sequence[Component], fields: Sequence[Field], field_at: Sequence[int], grids: Sequence[Board]
) -> None:
    """Where seats' pieces stand on terrain, what counts is which terrain each has, and not the lie of the land."""
    on_boards = {
        board: {it for place in board.places for it in _fields_at(place, [board], fields, field_at)} for board in boards
    }
    owned = [board for board in boards if any(_names_a_seat(fields[number]) for number in on_boards[board])]
    terrain, routes = [board for board in boards if board not in owned], _routes(boards)
    for board in owned if terrain else ():
        for place in board.places:
            near = [it for relation, it in _beside(place, routes) if relation in ("here", "beside")]
            ground = [number for it in near for number in _fields_at(it, terrain, fields, field_at)]
            others = [it for relation, it in _beside(place, routes) if relation == "next" and it in board.places]
            for number in _fields_at(place, [board], fields, field_at):
                field = fields[number]
                field.ground, field.ground_count = words(ground), len(ground)
                field.neighbours = words([field.at + board.places[it].at - board.places[place].at for it in others])
                field.neighbour_count = len(others)
    if any(each.ground_count for each in fields):
        for number in (number for board in boards for number in on_boards[board]):
            fields[number].is_placeless = 1
            if fields[number].board >= 0:
                grids[fields[number].board].is_placeless = 1


def _names_a_seat(field: Field) -> bool:
    return any(part.sort == SEAT for part in field.value.parts)


def _routes(boards: Sequence[Component]) -> list[Route]:
    return [route for board in boards if board.declaration.network for route in board.declaration.network.routes]


def _fields_at(place: Any, boards: Sequence[Component], fields: Sequence[Field], field_at: Sequence[int]) -> list[int]:
    items = (board.places[place] for board in boards if place in board.places)
    cells = (at for item in items for at in range(item.at, item.at + size_of(item.place.content)))
    return [field_at[at] for at in cells if fields and fields[field_at[at]].at == at]


def _beside(place: Any, routes: Sequence[Route]) -> Iterator[tuple[str, Any]]:
    yield "here", place
    if isinstance(place, Cell):
        yield from (("beside", near) for near in (*corners_of(place), *edges_of(place)))
    elif isinstance(place, Edge | Route):
        for end in (place.start, place.end):
            yield from (("end " + relation, near) for relation, near in _beside(end, routes) if near != place)
    else:
        links = edges_at(place) if isinstance(place, Corner) else (it for it in routes if place in (it.start, it.end))
        for link in links:
            yield from (("beside", link), ("next", link.end if link.start == place else link.start))
        yield from (("beside", cell) for cell in (cells_at(place) if isinstance(place, Corner) else ()))
