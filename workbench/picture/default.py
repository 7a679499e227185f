"""The picture of a game that has none. Every legal action can be played in it by clicking."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from workbench.engine.components import Component, Form
from workbench.engine.glossary import Glossary
from workbench.engine.observation import Observation, Option, places_in
from workbench.errors import WorkbenchError, brief, suggest
from workbench.messages import _, joined, keyed, shown
from workbench.picture.basics import Button, Panel
from workbench.picture.blocks import Block, flow
from workbench.picture.drawers import Drawer
from workbench.picture.maps import by_shape
from workbench.picture.piece import Piece
from workbench.picture.scene import Scene
from workbench.picture.shapes import Area
from workbench.picture.sight import Sight
from workbench.picture.text import text_width
from workbench.picture.theme import seat_colour
from workbench.rules.boards import Cell

_WIDTH, _MARGIN, _GAP, _PADDING = 640, 12, 10, 12
_FULL = _WIDTH - 2 * _MARGIN
_INNER = _FULL - 2 * _PADDING
_MOST_BUTTONS = 24  # for one kind of action. More share a button, after which the table asks which
_MOST_WAYS = 60  # to click one action, through the copies of its cards


def default_picture(seen: Observation) -> Scene:
    drawer = Drawer(seen)
    table = flow(list(_table(seen, drawer)), _FULL, _GAP)
    scene = Scene(_WIDTH, table.height + 2 * _MARGIN)
    _lay(table, scene, _MARGIN, _MARGIN)
    ties = {option: _clicks(option, drawer, scene) for option in seen.options}
    if buttons := _buttons([option for option, ways in ties.items() if not ways], seen.description.words):
        ties |= {option: [(f"do {text}",)] for text, options in buttons.items() for option in options}
        row = flow([_button(text) for text in buttons], _INNER, 6)
        panel = _panel(_("Seat {seat} can", seat=seen.player), row, _FULL)
        _lay(panel, scene, _MARGIN, table.height + _MARGIN + _GAP)
        scene.height = min(round(scene.height + panel.height + _GAP), 10_000)
    for option, ways in ties.items():
        for spots in ways:
            if spots[0] in scene.spots:
                scene.tie(option, *spots)
    if seen.recent:
        cells = places_in(tuple(seen.recent[-1].fields.values()))
        scene.mark(*(str(cell) for cell in cells if str(cell) in scene.spots), arrow=True)
    return scene


def add_board(scene: Scene, sight: Sight, name: str, left: float, top: float, width: float = 400) -> Area:
    """Draw the board in the field `name`, with the others of its shape. Each place is a spot of its own name."""
    parts = sight.observation.description.components if sight.observation else {}
    boards = {path: part for path, part in parts.items() if part.is_board}
    if sight.observation is None or name not in boards:
        raise WorkbenchError(f"The rules have no board {brief(name)}. {suggest(name, boards)}")
    alike = next(group for group in by_shape(boards.values()) if boards[name] in group)
    layers = dict.fromkeys([boards[name], *(part for part in alike if part.is_listed)])
    return _lay(Drawer(sight.observation).board(list(layers), width), scene, left, top)


def _lay(block: Block, scene: Scene, left: float, top: float) -> Area:
    for piece in block.draw(left, top):
        scene.add(piece)
    return Area(left, top, block.width, block.height)


def _table(seen: Observation, drawer: Drawer) -> Iterator[Block]:
    """A panel for the middle of the table, one for each seat, and one for what is under way."""
    seats, listed = seen.description.seats, [part for part in seen.description.root.parts if part.is_listed]
    rows = [part for part in listed if part.is_per_seat and not part.under_way]
    shared = [part for part in listed if not (part.is_per_seat or part.under_way)]
    shared = [part for part in shared if part.name != "player" or seen.read(part) != seen.player]
    middle = [drawer.bare_squares(size, _INNER)] if (size := implied_board(seen)) else []
    if middle := middle + ([drawer.fields(shared, _INNER)] if shared else []):
        yield _panel("", flow(middle, _INNER, 22), _FULL)
    own = [[field for row in rows for field in _unpacked(row.parts[seat])] for seat in range(seats)]
    across = 2 if seats == 4 or any(row.parts[0].form is not Form.VALUE for row in rows) else 3
    for first in range(0, seats, across):
        beside = own[first : first + across]
        width = (_FULL + _GAP) / len(beside) - _GAP
        bodies = [drawer.fields(parts, width - 2 * _PADDING) for parts in beside]
        for seat, body in enumerate(bodies, first):
            even = body._replace(height=max(each.height for each in bodies))
            yield _panel(_("Seat {seat}", seat=seat), even, width, seat, seat == seen.player)
    if not seen.over and (under_way := [part for part in listed if part.under_way]):
        yield _panel(_("This turn"), drawer.fields(under_way, _INNER), _FULL)


def _unpacked(part: Component) -> Sequence[Component]:
    """A seat's struct needs no caption of its own."""
    return part.parts if part.form is Form.STRUCT else [part]


def implied_board(seen: Observation) -> tuple[int, ...]:
    """The size of a board for the sets of cells and the pawns of a game that declares no grid."""
    parts = [part for part in seen.description.components.values() if part.is_listed]
    if any(part.form in (Form.GRID, Form.HEXES, Form.CORNERS, Form.EDGES, Form.MOSAIC) for part in parts):
        return ()
    values = tuple(seen.read(part) for part in parts if part.kind)
    places = places_in((values, *(option.action for option in seen.options)))
    cells = [place for place in places if isinstance(place, Cell)]
    sizes = [part.size for part in parts if part.form is Form.CELL_SET] + [(it.x + 1, it.y + 1) for it in cells]
    size = tuple(map(max, zip(*sizes, strict=True)))
    return size if size and min(size) > 0 and max(size) > 1 else ()


def _panel(title: str, body: Block, width: float, seat: int | None = None, active: bool = False) -> Block:
    top, note = 32 if title else 10, _("to play") if active else ""
    colour, spot = (None, "") if seat is None else (seat_colour(seat), f"seat {seat}")
    height = top + body.height + _PADDING * bool(body.height)

    def draw(x: float, y: float) -> Iterable[Piece]:
        yield Panel(x, y, width, height, title, colour=colour, note=note, active=active, spot=spot)
        yield from body.draw(x + _PADDING, y + top)

    return Block(width, height, draw)


def _clicks(option: Option, drawer: Drawer, scene: Scene) -> list[tuple[str, ...]]:
    """Each way to click the things that an action names, in the order of its fields."""
    steps: dict[tuple[str, Any], list[str]] = defaultdict(list)
    for field, value, part in option.names:
        if part and (part, value) in drawer.spots:
            spots = drawer.spots[part, value]
        elif part is None and type(value) is int:
            spots = [f"seat {value}"]
        else:
            is_place = part is None or part.form is Form.CELL_SET or (part.is_board and part.has(value))
            spots = [f"{drawer.prefixes.get(part, '')}{value}"] * is_place
        steps[field, value] += [spot for spot in spots if spot in scene.spots]
    ways = itertools.product(*(dict.fromkeys(spots) for spots in steps.values() if spots))
    return [way for way in itertools.islice(ways, _MOST_WAYS) if way]


def _buttons(options: Sequence[Option], words: Glossary) -> dict[str, list[Option]]:
    by_kind = defaultdict[str, list[Option]](list)
    for option in options:
        by_kind[option.kind].append(option)
    buttons = defaultdict[str, list[Option]](list)
    for kind, alike in by_kind.items():
        for option in alike:
            is_shared = len(alike) > _MOST_BUTTONS
            text = keyed(joined([words(kind), "…"], "")) if is_shared else words.key(str(option)[:200], option.action)
            buttons[text].append(option)
    return buttons


def _button(text: str) -> Block:
    label = shown(text)[:200]
    width = min(max(text_width(label, 13, bold=True) + 24, 56), 280)
    return Block(width, 32, lambda x, y: [Button(x, y, width, 32, label, spot=f"do {text}")])
