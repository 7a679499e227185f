"""A state as JSON, whole or as one seat sees it, and a position read back into cells."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from typing import Any

from workbench.engine import header
from workbench.engine.blueprint import Variant
from workbench.engine.components import Component, Form, is_seat
from workbench.engine.description import description_of
from workbench.engine.interpreter import Checkpoint, Interpreter, Stage, opening
from workbench.engine.kinds import Kind, TupleKind, record_kind
from workbench.engine.layout import Place, Shape
from workbench.engine.notation import from_json, tidy, to_json
from workbench.engine.windows import bind
from workbench.errors import RulesError, WorkbenchError, brief, listing, suggest
from workbench.rules.base import Rules
from workbench.rules.boards import Cell, CellSet, Grid
from workbench.rules.components import Roster, Struct
from workbench.rules.hex_boards import Hexes
from workbench.rules.knowledge import Clues
from workbench.rules.mosaics import Mosaic
from workbench.rules.paths import Board, slots_of
from workbench.rules.zones import Secret, Zone

UNDER_WAY, OVER = "under_way", "over"


def _listed(place: Place) -> dict[str, Place]:
    assert isinstance(place.content, Shape)
    fields = place.content.fields
    members = {name: place.member(entry) for name, entry in fields.items() if not entry.private and not entry.read_only}
    return {name: member for name, member in members.items() if not member.is_a(Clues)}


def _json(component: Component, value: Any, loadable: bool = True) -> Any:
    """Of what `component.read` gave."""
    kind, parts = component.kind, component.parts
    if component.form is Form.STRUCT:
        return {part.name: _json(part, value[part.name], loadable) for part in parts if part.is_listed}
    if component.form is Form.CELL_SET:
        return list(map(str, value))
    if kind is not None and component.form in (Form.VALUE, Form.SECRET):
        return None if value is None else to_json(kind, value, loadable)
    if kind is not None and component.form is Form.ZONE:
        cards = [None if card is None else to_json(kind, card, loadable) for card in value]
        return cards[::-1] if component.declaration.top_first else cards
    if kind is not None and component.form is Form.MOSAIC:
        return {str(cell): to_json(kind, tile, loadable) for cell, tile in value.items()}
    if component.is_board and component.form is not Form.GRID:
        return {str(place): _json(part, value[place], loadable) for place, part in component.places.items()}
    items = value.values() if component.form is Form.GRID else value
    written = [_json(part, item, loadable) for part, item in zip(parts, items, strict=False)]
    if component.form is Form.GRID:
        width, height = component.size
        return [written[y * width : (y + 1) * width] for y in reversed(range(height))]
    return written


def describe(
    variant: Variant, cells: array[int], seat: int | None = None, mid_turn: bool = False, loadable: bool = True
) -> dict[str, Any]:
    """`under_way` is present when something is, and always `mid_turn`, where it marks what cannot load back."""
    fields: dict[str, Any] = {}
    under_way: dict[str, Any] = {}
    busy = mid_turn
    for part in description_of(variant).root.parts:
        if part.is_listed:
            (under_way if part.under_way else fields)[part.name] = _json(part, part.read(cells, seat), loadable)
            busy = busy or (part.under_way and part.read(cells, None) != part.blank)
    if busy and not cells[header.OVER]:
        fields[UNDER_WAY] = under_way
    try:
        position = variant.blueprint.rules.write_position(fields, variant.params)
        if busy and not cells[header.OVER]:
            position.setdefault(UNDER_WAY, under_way)
    except Exception as error:
        raise RulesError(f"write_position failed with {type(error).__name__}: {error}") from error
    return {**position, OVER: True} if cells[header.OVER] else position


def zone_contents(variant: Variant, cells: array[int]) -> dict[str, Any]:
    """What each zone holds, the unlisted ones too, by its path."""
    return {zone.path: _json(zone, zone.read(cells, None)) for zone in description_of(variant).zones}


def load(variant: Variant, position: Mapping[str, Any], seed: int) -> Checkpoint:
    given = dict(position)
    over = given.pop(OVER, False)
    if not isinstance(over, bool):
        raise WorkbenchError(f'In the position, "over" must be true or false, not {brief(over)}.')
    if UNDER_WAY in given:
        raise WorkbenchError(
            'This position is from the middle of a turn (it has "under_way"), and only a turn\'s start loads. '
            "Take match.position() at the first decision of a turn."
        )
    try:
        fields = variant.blueprint.rules.read_position(given, variant.params)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        problem = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise WorkbenchError(f"The position is malformed: {problem}. match.position() shows the form.") from error
    machine = Interpreter(variant)
    _Reader(machine.cells, variant.seats).read(variant.blueprint.root, fields)
    machine.inspect(machine.rules.loaded)
    return opening(machine.cells, seed, Stage.CONCLUDE if over else Stage.TURN)


class _Reader:
    def __init__(self, cells: array[int], seats: int) -> None:
        self._cells, self._seats = cells, seats

    def read(self, place: Place, data: Any) -> None:
        shape, size = place.content, self._cells[place.at] if place.at < len(self._cells) else 0
        if isinstance(shape, Kind):
            self._write(place.at, shape.encode(self._parse(place, shape, data)))
        elif place.is_a(Struct, Rules):
            self._read_fields(place, data)
        elif place.is_a(Zone):
            self._read_zone(place, shape, [data] if place.is_a(Secret) else data)
        elif place.is_a(CellSet):
            marks = bind(shape, self._cells, self._cells, place.at)
            for text in _sequence(place, data, 0, marks.width * marks.height):
                if not marks.inside(cell := self._parse(place, record_kind(Cell), text)):
                    raise _refusal(place, f"{cell} is off the board.")
                marks.add(cell)
        elif place.is_a(Hexes) or (place.is_a(Board) and not place.is_a(Grid)):
            self._read_board(place, shape, data)
        elif place.is_a(Grid):
            height = self._cells[place.at + 1]
            for y, row in enumerate(reversed(_sequence(place, data, height, height))):
                for x, item in enumerate(_sequence(place, row, size, size)):
                    self.read(place.item(y * size + x), item)
        else:
            most = self._cells[place.at + 1] if place.is_a(Roster) else size
            items = _sequence(place, data, size, most)
            self._cells[place.at] = len(items)
            for index, item in enumerate(items):
                self.read(place.item(index), item)

    def _read_fields(self, place: Place, data: Any) -> None:
        members = {name: member for name, member in _listed(place).items() if not member.declaration.under_way}
        if not isinstance(data, Mapping):
            raise _refusal(place, f"{brief(data)} is not an object with {listing(members)}.")
        for name in data:
            if name not in members:
                raise _refusal(place, f"{brief(name)} is unknown. {suggest(name, members)}")
        if missing := [name for name in members if name not in data]:
            raise _refusal(place, f"{listing(missing)} must be given too.")
        for name, member in members.items():
            self.read(member, data[name])

    def _read_board(self, place: Place, shape: Shape, data: Any) -> None:
        """A place that is left out stays as it is before setup."""
        if not isinstance(data, Mapping):
            raise _refusal(place, f"{brief(data)} is not an object with an item for each place.")
        board = bind(shape, self._cells, self._cells, place.at)
        slots = {tidy(str(each)): slot for each, slot in slots_of(board).items()}
        for name, item in data.items():
            if isinstance(board, Mosaic) and isinstance(shape.item, TupleKind):
                cell, tile = self._parse(place, shape.item, [name, item])
                try:
                    board[cell] = tile
                except IndexError as error:
                    raise _refusal(place, f"{error}.") from None
            elif tidy(str(name)) in slots:
                self.read(place.item(slots[tidy(str(name))]), item)
            else:
                raise _refusal(place, f"{brief(name)} is not on the board. {suggest(name, slots)}")

    def _read_zone(self, place: Place, shape: Shape, data: Any) -> None:
        cards = [self._parse(place, shape.card, card) for card in _sequence(place, data, 0, shape.capacity)]
        faces = place.declaration.redraw
        if strange := [card for card in cards if faces and card not in faces]:
            raise _refusal(place, f"{strange[0]} is not one of {listing(to_json(shape.card, face) for face in faces)}.")
        zone = bind(shape, self._cells, self._cells, place.at)
        zone.clear()
        zone.extend(cards[::-1] if place.declaration.top_first else cards)

    def _parse(self, place: Place, kind: Kind, data: Any) -> Any:
        try:
            value = from_json(kind, data)
        except WorkbenchError as error:
            unseen = " A view cannot be loaded: it has None for each unseen thing." if data is None else ""
            raise _refusal(place, f"{error}{unseen}") from None
        bounds = (0, self._seats - 1) if is_seat(kind) else place.declaration.bounds
        if bounds and isinstance(value, int) and not bounds[0] <= value <= bounds[1]:
            raise _refusal(place, f"{value} is outside {bounds[0]} to {bounds[1]}.")
        return value

    def _write(self, at: int, words: list[int]) -> None:
        self._cells[at : at + len(words)] = array("q", words)


def _sequence(place: Place, data: Any, fewest: int, most: int) -> Sequence[Any]:
    if not isinstance(data, list | tuple):
        raise _refusal(place, f"{brief(data)} is not a list.")
    if not fewest <= len(data) <= most:
        why = ", one for each player (see the parameter `players`)" if place.declaration.maker == "per_seat" else ""
        if not why and (named := [size for size in place.declaration.sizes if isinstance(size, str)]):
            why = f" (see the parameter `{named[0]}`)"
        raise _refusal(
            place, f"it lists {len(data)} items, but takes {'' if fewest == most else 'at most '}{most}{why}."
        )
    return data


def _refusal(place: Place, problem: str) -> WorkbenchError:
    return WorkbenchError(f"In the position{f', at {place.path}' if place.path else ''}: {problem}")
