"""What all pieces share. A piece's annotations are its schema: they check an author's call and a saved file alike."""

from __future__ import annotations

import dataclasses
import numbers
import typing
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cache
from types import UnionType
from typing import Annotated, Any, ClassVar, TypeGuard

from workbench.errors import WorkbenchError, brief, suggest
from workbench.picture.shapes import Area, Shape
from workbench.picture.symbols import SYMBOLS
from workbench.picture.theme import COLOURS, INKS

Check = Callable[[object], object]

MOST_LETTERS = 2_000
MOST_ITEMS = 1_000


def _within(value: Any, low: float, high: float) -> TypeGuard[float]:
    real = isinstance(value, int | float | numbers.Real) and not isinstance(value, bool)
    return real and low <= value <= high


def number(low: float, high: float) -> Callable[[object], float]:
    def check(value: object) -> float:
        if not _within(value, low, high):
            raise ValueError(f"It must be a number from {low:,} to {high:,}.")
        rounded = round(float(value), 1)
        return int(rounded) if rounded.is_integer() else rounded

    return check


def whole(low: int, high: int) -> Check:
    def check(value: object) -> int:
        if isinstance(value, bool) or not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
            raise ValueError(f"It must be a whole number from {low:,} to {high:,}.")
        return int(value)

    return check


def one_of(names: Collection[str]) -> Check:
    def check(value: object) -> str:
        if not isinstance(value, str) or value not in names:
            raise ValueError(suggest(value if isinstance(value, str) else "", names, most=50))
        return str(value)

    return check


def wording(value: object) -> str:
    if isinstance(value, bool | float) or _within(value, -1e30, 1e30):
        return str(value)
    if not isinstance(value, str) or len(value) > MOST_LETTERS:
        raise ValueError(f"It must be a number or a text of at most {MOST_LETTERS:,} letters.")
    return str(value)


def _flag(value: object) -> bool:
    if not isinstance(value, int) or value not in (0, 1):
        raise ValueError("It must be True or False.")
    return bool(value)


coordinate = number(-20_000, 20_000)
Coordinate = Annotated[float, coordinate]
Length = Annotated[float, number(0, 20_000)]
Size = Annotated[float, number(1, 20_000)]
Count = Annotated[int, whole(0, 10**9)]
Colour = Annotated[str, one_of(COLOURS)]
Ink = Annotated[str, one_of(INKS)]
SymbolName = Annotated[str, one_of((*SYMBOLS, ""))]
Label = Annotated[str | int, wording]


def _sequence(hints: tuple[Any, ...]) -> Check:
    checks = [_check_for(hint) for hint in hints if hint is not ...]
    fixed = len(hints) > 1 and hints[-1] is not ...

    def check(value: object) -> tuple[object, ...]:
        if not isinstance(value, list | tuple | range) or len(value) > MOST_ITEMS:
            raise ValueError(f"It must be a list of at most {MOST_ITEMS:,} items.")
        if fixed and len(value) != len(checks):
            raise ValueError(f"Each entry must have {len(checks)} items.")
        return tuple(checks[index if fixed else 0](item) for index, item in enumerate(value))

    return check


def _check_for(hint: Any) -> Check:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        return typing.cast(Check, arguments[1])
    if origin in (typing.Union, UnionType):
        present = _check_for(arguments[0])
        return lambda value: None if value is None else present(value)
    if origin is not None:
        return _sequence(arguments)
    return _flag if hint is bool else wording


@cache
def _checks(kind: type) -> dict[str, Check]:
    hints = typing.get_type_hints(kind, include_extras=True)
    return {each.name: _check_for(hints[each.name]) for each in dataclasses.fields(kind)}


@dataclass(frozen=True)
class Piece:
    """Something in a scene. Give it a `spot` name to tie actions, marks and notes to it."""

    kinds: ClassVar[dict[str, type[Piece]]] = {}

    spot: str = field(default="", kw_only=True)

    def __init_subclass__(cls) -> None:
        # Only our own finished pieces count, since a saved scene must open without the game's code.
        if cls.__module__.startswith("workbench.picture.") and "shapes" in vars(cls):
            Piece.kinds[cls.__name__] = cls

    def __post_init__(self) -> None:
        for name, check in _checks(typing.cast(type, type(self))).items():
            value = getattr(self, name)
            try:
                object.__setattr__(self, name, check(value))
            except ValueError as error:
                raise WorkbenchError(f"{type(self).__name__} cannot have {name}={brief(value)}. {error}") from None

    def shapes(self) -> Iterator[Shape]:
        raise NotImplementedError

    @property
    def area(self) -> Area:
        raise NotImplementedError

    def spots(self) -> Iterator[tuple[str, Area]]:
        if self.spot:
            yield self.spot, self.area

    def to_json(self) -> list[Any]:
        """The kind, the required values, and last a dict of whatever options differ from their defaults."""
        required, options = [], {}
        for each in dataclasses.fields(self):
            value = getattr(self, each.name)
            if each.default is dataclasses.MISSING:
                required.append(_listed(value))
            elif value != each.default:
                options[each.name] = _listed(value)
        return [type(self).__name__, *required, *([options] if options else [])]

    @staticmethod
    def from_json(data: object) -> Piece:
        if not isinstance(data, list) or not data or not isinstance(data[0], str) or data[0] not in Piece.kinds:
            raise WorkbenchError(f"{brief(data)} is not a piece: a list that starts with its kind, such as 'Die'.")
        values, options = (data[1:-1], data[-1]) if isinstance(data[-1], dict) else (data[1:], {})
        try:
            return Piece.kinds[data[0]](*values, **options)
        except TypeError:
            raise WorkbenchError(f"{brief(data)} does not have the values that a {data[0]} needs.") from None


def _listed(value: object) -> object:
    return [_listed(item) for item in value] if isinstance(value, tuple) else value
