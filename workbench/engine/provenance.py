"""Where the rules took the values in their options from.

The turn is played again, and each value that a component hands out is a marked copy. So "play Estate" names the card
in the hand, and "buy Estate" does not, though the two read alike.
"""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any, NamedTuple

from workbench.engine import header
from workbench.engine.components import Cells, Component, Form
from workbench.engine.description import Description
from workbench.engine.interpreter import Checkpoint, Interpreter
from workbench.errors import WorkbenchError
from workbench.rules.components import READ_ITEM, WRITE_ITEM
from workbench.rules.records import Action, Record, field_names, field_values


class Source(NamedTuple):
    component: Component
    item: Any  # the whole card, though the option may hold only one of its fields


class _Number(int): ...


class _Text(str): ...


def sources(description: Description, point: Checkpoint) -> dict[tuple[Action, str], Source]:
    """By option and field, at the decision that `point` stands at."""
    try:
        return _Tracer(description, point).sources()
    except WorkbenchError:  # rules that insist on `type(card) is int` only lose their clickable cards
        return {}


class _Tracer(Interpreter):
    def __init__(self, description: Description, point: Checkpoint) -> None:
        super().__init__(description.variant)
        self._marked: dict[int, tuple[object, Source]] = {}  # the copy is kept, so that its id stays its own
        self._read: list[Component] = []
        self._arrivals: dict[Enum, Cells] = {}  # the state as each was first laid in a zone
        self._offered: list[Any] = []
        self._point = point
        self._watch(description.root, self.rules)
        self.restore(point)

    def ask(self, seat: int, groups: tuple[Any, ...], skip_forced: bool) -> Any:
        groups = tuple(list(group) if isinstance(group, Iterable) else [group] for group in groups)
        self._offered = [option for group in groups for option in group if option is not None]
        return super().ask(seat, groups, skip_forced)

    def apply(self, index: int) -> None:
        self._read.clear()
        self._arrivals.clear()
        super().apply(index)

    def sources(self) -> dict[tuple[Action, str], Source]:
        found: dict[tuple[Action, str], Source] = {}
        enums: dict[tuple[type, str], list[Action]] = {}
        for option in self._offered:
            for name, value in zip(field_names(type(option)), field_values(option), strict=True):
                if isinstance(value, Enum):
                    enums.setdefault((type(option), name), []).append(option)
                elif id(value) in self._marked:
                    found.setdefault((option, name), self._marked[id(value)][1])
        for (_, name), options in enums.items():
            for zone in self._zones_of_members(options, name):
                found |= {(option, name): Source(zone, getattr(option, name)) for option in options}
        return found

    def _zones_of_members(self, options: list[Action], name: str) -> list[Component]:
        """An enum's member cannot be copied. It comes from the zone last read that holds all those on offer, unless
        playing it shows that it comes from elsewhere. The trial is in a guess at the game, which gives nothing away.
        """
        self.restore(self._point)
        members = {getattr(option, name) for option in options}
        read = [
            zone
            for zone in dict.fromkeys(reversed(self._read))
            if zone.holds_cards and members <= {card for card, _ in zone.cards(self.cells) if isinstance(card, Enum)}
        ]
        if not read:
            return []
        self.resample(self.cells[header.PLAYER], 0)
        before, card = self.cells[:], getattr(options[0], name)
        self.apply(self.options.index(options[0]))
        if (after := self._arrivals.get(card)) is None:
            return read[:1]
        return [zone for zone in read if _count(zone, card, after) < _count(zone, card, before)]

    def _watch(self, component: Component, window: Any) -> None:
        read, write = READ_ITEM.__name__, WRITE_ITEM.__name__
        if component.holds_cards:
            vars(window)[write] = functools.partial(self._write, component, getattr(window, write))
        if component.form in (Form.MOSAIC, Form.CLUES):
            return
        if component.kind is not None:
            vars(window)[read] = functools.partial(self._hand_out, component, getattr(window, read))
            return
        for index, part in enumerate(component.parts):
            if part.form is not Form.VALUE:
                inner = getattr(window, part.name) if component.form is Form.STRUCT else getattr(window, read)(index)
                self._watch(part, inner)

    def _hand_out(self, component: Component, read: Callable[[int], Any], index: int) -> Any:
        self._read.append(component)
        item = read(index)
        if component.holds_cards:
            return self._marked_copy(item[0], Source(component, item[0])), item[1]
        return self._marked_copy(item, Source(component, item))

    def _marked_copy(self, value: Any, source: Source) -> Any:
        if isinstance(value, Record):
            value = copy.copy(value)
            vars(value).update(
                {name: self._marked_copy(getattr(value, name), source) for name in field_names(type(value))}
            )
        elif type(value) is tuple and value:
            value = tuple([self._marked_copy(part, source) for part in value])
        elif type(value) in (int, str):
            value = _Number(value) if type(value) is int else _Text(value)
        else:
            return value
        self._marked[id(value)] = value, source
        return value

    def _write(self, zone: Component, write: Callable[[int, Any], None], index: int, item: Any) -> None:
        if index == self.cells[zone.at] and isinstance(item[0], Enum) and item[0] not in self._arrivals:
            self._arrivals[item[0]] = self.cells[:]
        write(index, item)


def _count(zone: Component, card: Enum, cells: Cells) -> int:
    return sum(held is card for held, _ in zone.cards(cells))
