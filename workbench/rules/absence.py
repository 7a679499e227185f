"""Seats that are out: how rules declare them, and what follows. The functions over `rules` serve both speeds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from workbench.rules import sides
from workbench.rules.fields import PLAYERS, Declaration

_FOR_NOW, _FOR_GOOD = "for now", "for good"


def seats_out(*, for_good: bool = False) -> Any:
    """Declares an Array[bool] with a flag for each seat. Turn order passes over a seat while its flag is set.

    `for_good` says that such a seat is eliminated, so that it is not among the `leaders` either.
    """
    return Declaration("per_seat", (PLAYERS,), Declaration(default=False), out=_FOR_GOOD if for_good else _FOR_NOW)


def adopt_declarations(cls: Any) -> None:
    """Gives a rules class the members that turn order reads. One that declares nothing is left as it is."""
    members = (member for base in reversed(cls.__mro__) for member in vars(base).items())
    declarations = {name: value for name, value in members if isinstance(value, Declaration)}
    fields = [(name, declared) for name, declared in declarations.items() if declared.out]
    if fields or cls._declared_absences:
        for_good = [name for name, declared in fields if declared.out == _FOR_GOOD]
        cls._declared_absences, cls._declared_eliminations = bool(fields), bool(for_good)
        cls._declared_out, cls._declared_eliminated = _any_flag([name for name, _ in fields]), _any_flag(for_good)


def _any_flag(names: list[str]) -> Callable[[Any, int], bool]:
    if not names:
        return _never
    name, others = names[0], _any_flag(names[1:])

    def is_flagged(rules: Any, seat: int) -> bool:
        return bool(getattr(rules, name)[seat]) or others(rules, seat)

    return is_flagged


def _never(rules: Any, seat: int) -> bool:
    return False


def contenders(rules: Any) -> int:
    """A bit for each seat that can still win, by itself or through a partner. If none can, for every seat."""
    seats = 0
    for seat in range(rules.seats):
        if not rules._declared_eliminated(seat):
            seats |= sides.partners(rules, seat)
    return seats or (1 << rules.seats) - 1


def lead_among_contenders(rules: Any, seat: int) -> float:
    """A seat's or its team's lead over the rivals that are left. Being eliminated is worse than any such lead."""
    left, own = contenders(rules), sides.partners(rules, seat)
    scores = [float(sides.team_score(rules, other)) for other in range(rules.seats)]
    beyond_any_lead = 1 + max(scores) - min(scores)
    if not left >> seat & 1:
        return -beyond_any_lead
    rivals = [scores[other] for other in range(rules.seats) if (left & ~own) >> other & 1]
    if rivals:
        return scores[seat] - max(rivals)
    return scores[seat] if own == (1 << rules.seats) - 1 else beyond_any_lead
