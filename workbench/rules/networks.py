"""Boards of named places, and the routes between them."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from workbench.errors import RulesError, brief, suggest
from workbench.rules.components import T
from workbench.rules.fields import UNSET, Declaration, declaration_of
from workbench.rules.paths import Board, Links
from workbench.rules.records import Record

MOST_ROUTES = 2_000


class Route(Record):
    """It can be travelled both ways. `label` tells apart two routes between the same places, such as by colour."""

    start: str
    end: str
    length: int = 1
    label: str = ""

    def __str__(self) -> str:
        return f"{self.start}-{self.end} {self.label}".strip()


@dataclass(frozen=True)
class Network:
    names: tuple[str, ...]
    routes: tuple[Route, ...]
    points: tuple[tuple[float, float], ...]  # where each place is drawn; empty if that is left to the picture


def network(
    routes: Iterable[Route | Sequence[Any]], item: Any = UNSET, *, at: Mapping[str, Sequence[float]] | None = None
) -> Any:
    """The map of a `Places` or `Routes`. A route is (start, end), and may go on with its length and a label.

    `at` gives each place an x and a y for pictures, with y going down.
    """
    known = tuple(map(_route, routes))
    if len(known) > MOST_ROUTES:
        raise RulesError(f"A network has at most {MOST_ROUTES:,} routes, not {len(known):,}.")
    met = set()
    for route in known:
        if (key := (frozenset((route.start, route.end)), route.label)) in met:
            raise RulesError(f"The route {route} is listed twice. Give the two different labels, or list it once.")
        met.add(key)
    names = tuple(dict.fromkeys([*(at or ()), *(name for route in known for name in (route.start, route.end))]))
    if not known or not all(isinstance(name, str) for name in names):
        raise RulesError('A network needs routes between named places, as in network([("Ash", "Birch")]).')
    return Declaration("network", item=declaration_of(item), network=Network(names, known, _points(names, at)))


def _route(given: Route | Sequence[Any]) -> Route:
    match given:
        case Route(str(start), str(end), int(length), str()) if start != end and length >= 0:
            return given
        case [str(), str(), *rest] if len(rest) <= 2:
            return _route(Route(*given))
    raise RulesError(
        f'{brief(given)} is not a route. Write two places, then any length and label: ("Ash", "Birch", 3).'
    )


def _points(names: Sequence[str], at: Mapping[str, Sequence[float]] | None) -> tuple[tuple[float, float], ...]:
    points = []
    for name in names if at else ():
        match at and at.get(name):
            case [int() | float() as x, int() | float() as y] if math.isfinite(x + y):
                points.append((x, y))
            case None:
                raise RulesError(f"A route leads to {name!r}, which `at` does not place. {suggest(name, at or ())}")
            case other:
                raise RulesError(f"`at` places {name!r} at {brief(other)}. Give it an x and a y.")
    return tuple(points)


class _Mapped:
    """Each network has a subclass of its own, in which these are constants."""

    _header: ClassVar[tuple[str, ...]] = ("_size",)
    _size: int
    _names: ClassVar[tuple[str, ...]]
    _routes: ClassVar[tuple[Route, ...]]
    _numbers: ClassVar[dict[str, int]]
    _meeting: ClassVar[tuple[int, ...]]  # the routes at each place, one place after another
    _firsts: ClassVar[tuple[int, ...]]  # where each place's are in that

    def __len__(self) -> int:
        return self._size

    def _slots(self) -> int:
        return self._size

    def _routes_at(self, name: str) -> Iterator[int]:
        if name not in self._numbers:
            raise IndexError(f"{name!r} is not on the board")
        number = self._numbers[name]
        for index in range(self._firsts[number], self._firsts[number + 1]):
            yield self._meeting[index]


@functools.lru_cache(maxsize=256)
def class_for(cls: type, graph: Network) -> type:
    """For the engine."""
    meeting = [[n for n, route in enumerate(graph.routes) if name in (route.start, route.end)] for name in graph.names]
    constants = {
        "_names": graph.names,
        "_routes": graph.routes,
        "_numbers": {name: number for number, name in enumerate(graph.names)},
        "_meeting": tuple(number for numbers in meeting for number in numbers),
        "_firsts": tuple(sum(map(len, meeting[:number])) for number in range(len(meeting) + 1)),
    }
    return type(cls.__name__, (cls,), {**constants, "__module__": cls.__module__})


class Places(_Mapped, Board[str, T]):
    """An item on each place of a network: `armies["Ash"]`. Distances add up the routes' lengths."""

    @staticmethod
    def _first_cells(declared: Declaration, sizes: Sequence[int]) -> list[int]:
        return [len(declared.network.names)]

    def places(self) -> Iterator[str]:
        yield from self._names

    def inside(self, name: str) -> bool:
        return name in self._numbers

    def neighbours(self, name: str) -> Iterator[str]:
        met: list[str] = []
        for number in self._routes_at(name):
            route = self._routes[number]
            near = route.end if route.start == name else route.start
            if near not in met:
                met.append(near)
                yield near

    def _slot(self, name: str) -> int:
        return self._numbers[name]

    def _length(self, start: str, end: str) -> int:
        routes = (self._routes[number] for number in self._routes_at(start))
        return min(route.length for route in routes if end in (route.start, route.end))


class Routes(_Mapped, Links[str, Route, T]):
    """An item on each route of a network: `owners[route]`."""

    @staticmethod
    def _first_cells(declared: Declaration, sizes: Sequence[int]) -> list[int]:
        return [len(declared.network.routes)]

    def places(self) -> Iterator[Route]:
        yield from self._routes

    def inside(self, route: Route) -> bool:
        return route.start in self._numbers and self._slot(route) >= 0

    def ends(self, route: Route) -> tuple[str, str]:
        return route.start, route.end

    def at(self, name: str) -> Iterator[Route]:
        for number in self._routes_at(name):
            yield self._routes[number]

    def _slot(self, route: Route) -> int:
        for number in self._routes_at(route.start):
            if self._routes[number] == route:
                return number
        return -1

    def _span(self, route: Route) -> int:
        return route.length
