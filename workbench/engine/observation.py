"""What one seat knows at one moment, as typed values."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.engine import header, provenance
from workbench.engine.components import Component, Fields, Form, is_seat
from workbench.engine.description import Description
from workbench.engine.interpreter import Interpreter
from workbench.engine.kinds import record_kind
from workbench.engine.known import known
from workbench.rules.boards import Cell
from workbench.rules.hex_boards import Corner, Edge
from workbench.rules.networks import Route
from workbench.rules.records import Action, Record, field_values, kind_of_action


@dataclass(frozen=True)
class Seen:
    """An action or event, as far as a seat was told it."""

    step: int
    turn: int
    player: int
    text: str
    is_action: bool
    kind: str = ""  # its name in traces; empty if the seat was not told which it was
    fields: Mapping[str, Any] = field(default_factory=dict)  # those that the seat was told
    record: Any = None  # the whole of it, if the seat was told all

    @property
    def action(self) -> Any:
        return self.record if self.is_action else None


class Named(NamedTuple):
    """Something on the table that one field of an action names."""

    field: str
    value: Any  # the card, place or seat
    component: Component | None  # where it lies; None for a seat, or a cell of no declared board


@dataclass(frozen=True)
class Option:
    """A legal action."""

    action: Any
    _names: Callable[[Action], Iterator[Named]] = field(repr=False, compare=False)

    @property
    def kind(self) -> str:
        return kind_of_action(type(self.action))

    @property
    def id(self) -> str:
        """The same in every process and language, and however the action is worded."""
        kind = record_kind(type(self.action))
        return hashlib.blake2b(repr((str(kind), kind.encode(self.action))).encode(), digest_size=8).hexdigest()

    @property
    def names(self) -> tuple[Named, ...]:
        return tuple(self._names(self.action))

    @functools.cached_property
    def _text(self) -> str:
        return str(self.action)

    def __str__(self) -> str:
        return self._text


class Observation:
    """Made by `match.observe`. The seat None sees everything. It stays as it is when the match goes on."""

    def __init__(
        self, description: Description, machine: Interpreter, seat: int | None, past: Callable[[], Iterator[Seen]]
    ) -> None:
        """`past` tells what the seat saw, the latest first."""
        self.description, self.seat = description, seat
        self._cells, self._point, self._past = machine.cells[:], machine.checkpoint, past
        self.over = bool(self._cells[header.OVER])
        self.player = None if self.over else self._cells[header.PLAYER]
        self.turn = self._cells[header.TURN]
        offered = machine.options if seat in (None, self.player) else ()
        self.options = tuple(Option(action, self._names) for action in offered)

    @functools.cached_property
    def state(self) -> Fields:
        """The rules' fields as the rules read them, with None for each thing unseen."""
        state: Fields = self.read(self.description.root)
        return state

    @functools.cached_property
    def teams(self) -> tuple[str | None, ...]:
        """Each seat's team now; None where it has none, or where this seat cannot know."""
        return tuple(known(self.description.variant, self._cells, self.seat, Interpreter.team))

    @functools.cached_property
    def roles(self) -> tuple[str | None, ...]:
        return tuple(known(self.description.variant, self._cells, self.seat, Interpreter.role))

    def read(self, component: Component) -> Any:
        return component.read(self._cells, self.seat)

    def could_be(self, zone: str, *, told: bool = False) -> tuple[tuple[Any, ...], ...]:
        """For each card of a zone, such as "hands[0]": the cards that fit what the seat has seen or was told of it.

        With `told`, only clues count, so a seat that sees a card learns what the others know of it.
        """
        return self.description.could_be(zone, self._cells, self.seat, told)

    @functools.cached_property
    def log(self) -> tuple[Seen, ...]:
        """The actions and events that the seat saw, in order."""
        return tuple(self._past())[::-1]

    @property
    def events(self) -> tuple[Seen, ...]:
        return tuple(seen for seen in self.log if not seen.is_action)

    @functools.cached_property
    def recent(self) -> tuple[Seen, ...]:
        """The last action, and those before it in the same turn."""
        found: list[Seen] = []
        for seen in self._past():
            if found and seen.turn != found[0].turn:
                break
            found += [seen] * seen.is_action
        return tuple(found[::-1])

    def __repr__(self) -> str:
        who = "everything" if self.seat is None else f"what seat {self.seat} sees"
        return f"<{self.description.title}, {who} in turn {self.turn}: {self.state}>"

    @functools.cached_property
    def _sources(self) -> dict[tuple[Action, str], provenance.Source]:
        return provenance.sources(self.description, self._point)

    def _names(self, action: Action) -> Iterator[Named]:
        for name, kind in record_kind(type(action)).named.items():
            value = getattr(action, name)
            if is_seat(kind) and value is not None:
                yield Named(name, value, None)
            elif places := list(places_in(value)) or [value] * any(board.has(value) for board in self._boards):
                for place in places:
                    boards = [board for board in self._boards if board.has(place)]
                    yield from (Named(name, place, board) for board in boards) if boards else [Named(name, place, None)]
            elif (source := self._sources.get((action, name))) and self._sees(source):
                yield Named(name, source.item, source.component)

    @functools.cached_property
    def _boards(self) -> list[Component]:
        parts = self.description.components.values()
        return [part for part in parts if (part.is_board or part.form is Form.CELL_SET) and part.is_listed]

    def _sees(self, source: provenance.Source) -> bool:
        if not source.component.is_listed:
            return False
        held = self.read(source.component)
        form = source.component.form
        return source.item in ([held] if form is Form.SECRET else held.values() if source.component.is_board else held)


def places_in(value: object) -> Iterator[Cell | Corner | Edge | Route]:
    if isinstance(value, Cell | Corner | Edge | Route):
        yield value
    elif isinstance(value, Record | tuple):
        parts: Sequence[object] = field_values(value) if isinstance(value, Record) else value
        for part in parts:
            yield from places_in(part)
