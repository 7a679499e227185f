"""Teams and roles: how rules declare them, and what follows. The functions over `rules` serve both speeds."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Protocol, overload

from workbench.errors import RulesError, brief, listing
from workbench.rules.components import F

Label = str | Enum
NO_LABEL = -1
MOST_LABELS = 100


class Declared(Protocol):
    """For type checkers: it goes above a method, or stands for one."""

    @overload
    def __call__(self, seat: int, /) -> Any: ...
    @overload
    def __call__(self, method: F, /) -> F: ...


def teams(*names: str | type[Enum], shared_score: bool = False) -> Declared:
    """Declares the teams, by name or as an enum. A team wins or loses as one, and its score is the sum of its seats'.

    Assigned to a name, it seats them in turn round the table, so one team is full co-operation. Above a method of a
    seat, that method says which team the seat is on now, or None for a seat that plays alone. Say `shared_score` if
    each seat's score is its team's already.
    """
    return Labelling("team", _checked_labels("team", names), bool(shared_score))


def roles(*names: str | type[Enum]) -> Declared:
    """Declares the parts that seats play, in the two ways of `teams`. A role only labels a seat in results."""
    return Labelling("role", _checked_labels("role", names))


@dataclass(frozen=True)
class Labelling:
    noun: str
    labels: tuple[Label, ...]
    shared_score: bool = False
    in_turn: bool = True

    def __call__(self, method: Any) -> Any:
        if not _takes_a_seat(method) or hasattr(method, "labelling"):
            raise RulesError(
                f"@{self.noun}s(...) goes above a plain method of its own, such as `def {self.noun}(self, seat):`."
            )
        method.labelling = replace(self, in_turn=False)
        return method

    def seating(self) -> Callable[..., Label]:
        labels = self.labels

        def in_turn(rules: Any, seat: int) -> Label:
            return labels[seat % len(labels)]

        vars(in_turn)["labelling"] = self
        return in_turn


def _checked_labels(noun: str, names: tuple[Any, ...]) -> tuple[Label, ...]:
    is_enum = len(names) == 1 and isinstance(names[0], type) and issubclass(names[0], Enum)
    labels = tuple(names[0]) if is_enum else names
    if not labels or not (is_enum or all(type(name) is str and name.strip() for name in names)):
        given = "a method" if any(map(inspect.isfunction, names)) else ", ".join(map(brief, names)) or "nothing"
        raise RulesError(f'{noun}s(...) takes their names, as in {noun}s("red", "blue"), or one enum; it got {given}.')
    if len(labels) > MOST_LABELS:
        raise RulesError(f"A game has at most {MOST_LABELS} {noun}s.")
    if repeated := [label for label in labels if labels.count(label) > 1]:
        raise RulesError(f"{noun}s(...) names {repeated[0]!r} twice. Name each once, and let a method give them out.")
    return labels


def _takes_a_seat(method: object) -> bool:
    if not inspect.isfunction(method) or inspect.iscoroutinefunction(method):
        return False
    try:
        inspect.signature(method).bind("self", "seat")
    except TypeError:
        return False
    return True


def adopt_declarations(cls: type) -> None:
    """Gives a rules class the members that the functions below read. One that declares nothing is left as it is."""
    for name, value in inspect.getmembers_static(cls, lambda value: isinstance(value, Labelling)):
        setattr(cls, name, value.seating())
    for noun in ("team", "role"):
        if found := _declaration(cls, noun):
            name, labelling = found
            if not _takes_a_seat(method := inspect.getattr_static(cls, name)):
                raise RulesError(f"{cls.__name__}.{name} gives the {noun}s, so it must be `def {name}(self, seat)`.")
            setattr(cls, f"_declared_{noun}s", labelling.labels)
            setattr(cls, f"_declared_{noun}_of", _numbering(method, name, labelling.labels))
            if noun == "team":
                cls._declared_shared_score = labelling.shared_score  # type: ignore[attr-defined]


def _declaration(cls: type, noun: str) -> tuple[str, Labelling] | None:
    """The nearest class's."""
    for base in cls.__mro__:
        marks = {name: vars(value).get("labelling") for name, value in vars(base).items() if inspect.isfunction(value)}
        found = {name: mark for name, mark in marks.items() if isinstance(mark, Labelling) and mark.noun == noun}
        if len(found) > 1:
            raise RulesError(f"{base.__name__} declares its {noun}s twice, in {' and '.join(found)}. Keep one.")
        if found:
            return found.popitem()
    return None


def _numbering(method: Any, name: str, labels: tuple[Label, ...]) -> Callable[..., int]:
    known = listing(map(str, labels))

    def number(rules: Any, seat: int) -> int:
        label = method(rules, seat)
        if label is None:
            return NO_LABEL
        for place in range(len(labels)):
            if labels[place] == label:
                return place
        raise ValueError(f"{name}({seat}) gave {label!r}, but it must give None or one that it declares: {known}")

    return number


def declared_teams(cls: Any) -> tuple[Label, ...]:
    return tuple(cls._declared_teams)


def declared_roles(cls: Any) -> tuple[Label, ...]:
    return tuple(cls._declared_roles)


def declarations(cls: type) -> list[tuple[object, ...]]:
    """All that a fingerprint must cover."""
    found = filter(None, (_declaration(cls, noun) for noun in ("team", "role")))
    return [(mark.noun, mark.labels, mark.shared_score, getattr(cls, name)) for name, mark in found]


def is_cooperative(cls: type) -> bool:
    """Whether there is one team, and no method that could keep a seat out of it."""
    found = _declaration(cls, "team") if len(declared_teams(cls)) == 1 else None
    return found is not None and found[1].in_turn and hasattr(getattr(cls, found[0]), "labelling")


def team_of(rules: Any, seat: int) -> int:
    """Its place among the declared ones, or NO_LABEL."""
    return rules._declared_team_of(seat)  # type: ignore[no-any-return]


def role_of(rules: Any, seat: int) -> int:
    return rules._declared_role_of(seat)  # type: ignore[no-any-return]


def members(rules: Any, team: int) -> int:
    """A bit for each of its seats."""
    seats = 0
    for seat in range(rules.seats):
        if team_of(rules, seat) == team:
            seats |= 1 << seat
    return seats


def members_named(rules: Any, label: Label) -> int:
    for team in range(len(rules._declared_teams)):
        if rules._declared_teams[team] == label:
            return members(rules, team)
    raise ValueError(f"there is no team {label!r}: the teams are {rules._declared_teams}")


def partners(rules: Any, seat: int) -> int:
    """A bit for the seat, and for each other on its team."""
    team = team_of(rules, seat)
    return 1 << seat if team == NO_LABEL else members(rules, team)


def team_score(rules: Any, seat: int) -> float:
    team = 1 << seat if rules._declared_shared_score else partners(rules, seat)
    return sum(rules.total_score(other) for other in range(rules.seats) if team >> other & 1)


def team_lead(rules: Any, seat: int) -> float:
    """Over the best of its rivals. With none, it is the team's score."""
    counted, best, has_rival = partners(rules, seat), 0.0, False
    for other in range(rules.seats):
        if not counted >> other & 1:
            score = float(team_score(rules, other))
            counted, best, has_rival = counted | partners(rules, other), max(best, score) if has_rival else score, True
    return team_score(rules, seat) - best
