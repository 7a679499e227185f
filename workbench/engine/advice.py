"""Says what to write instead, where Python's own error about a call to the kit would leave an author guessing.

It reads the failed call from the traceback, so calls that work pay nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from types import FrameType
from typing import Any

from workbench.errors import suggest
from workbench.rules.base import Rules
from workbench.rules.components import Container
from workbench.rules.sides import Label, declared_teams
from workbench.rules.zones import Zone

_INSTEAD_OF_ZONE_METHOD = {
    "shuffle": "Write `self.shuffle(self.deck)`",
    "draw": "Write `self.deck.deal(to)` to move the top card, or `self.deck.top` to look at it",
    "add": "Use `append` for a new card, or `give` for one from another zone",
}


def _no_zone(given: Mapping[str, Any]) -> bool:
    return not isinstance(given["to"], Zone)


def _no_seats(given: Mapping[str, Any]) -> bool:
    others = [each for each in given["winners"] if not (declared_teams(given["self"]) and isinstance(each, Label))]
    return any(isinstance(each, str) or not isinstance(each, Integral | Iterable) for each in others)


# For each call: whether its arguments show the usual slip, and what would work.
_SLIPS: dict[Callable[..., Any], tuple[Callable[[Mapping[str, Any]], bool], str]] = {
    Zone.deal: (_no_zone, "deal takes the zone to deal to, then how many, as in `self.deck.deal(self.hands[seat], 5)`"),
    Zone.give: (_no_zone, "give takes a card, then the zone it goes to, as in `give(card, self.hands[seat])`"),
    Zone.give_at: (_no_zone, "give_at takes an index, then a zone, as in `give_at(0, self.hands[seat])`"),
    Zone.give_all: (_no_zone, "give_all takes the zone that the cards go to, as in `give_all(self.discards)`"),
    Rules.choose: (
        lambda given: not isinstance(given["seat"], Integral),
        "choose takes the number of the seat first, as in `self.choose(seat, options)`",
    ),
    Rules.choose_together: (
        lambda given: not callable(given["options"]),
        "choose_together takes a function from a seat to its options, as in `self.choose_together(lambda seat: ...)`",
    ),
    Rules.end: (
        _no_seats,
        "end takes the numbers of the winning seats, as in `self.end(0, 2)` or `self.end(self.leaders())`",
    ),
}


def explained(error: Exception, call: FrameType | None) -> str:
    """The problem in words. `call` is the frame that the author's own line called, if any."""
    for function, (slipped, usage) in _SLIPS.items():
        if call and call.f_code is function.__code__ and slipped(call.f_locals):
            return usage
    problem = f"{type(error).__name__}: {error}"
    if isinstance(error, AttributeError) and isinstance(error.obj, Container) and error.name:
        return f"{problem}. {_instead_of(error.obj, error.name)}"
    return problem


def _instead_of(container: Container[Any], name: str) -> str:
    if isinstance(container, Zone) and name in _INSTEAD_OF_ZONE_METHOD:
        return _INSTEAD_OF_ZONE_METHOD[name]
    return suggest(name, (known for known in dir(container) if not known.startswith("_")), most=20)
