"""What all pieces share. A piece's annotations are its schema: they check an author's call and a saved file alike."""

from __future__ import annotations

import dataclasses
import inspect
import numbers
import re
import typing
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import msgspec
from msgspec import Meta

from workbench.errors import WorkbenchError, brief, suggest
from workbench.picture.artwork import Artwork
from workbench.picture.colour_words import colour_named
from workbench.picture.shapes import Area, Shape
from workbench.picture.symbols import SYMBOLS
from workbench.picture.theme import COLOURS, INKS, is_own

MOST_LETTERS = 2_000
MOST_ITEMS = 1_000
_LETTERED = ("text", "title", "note", "label", "status", "card", "cost", "attack", "health")


def number(low: float, high: float, kind: str = "number") -> Meta:
    return Meta(ge=low, le=high, description=f"It must be a {kind} from {low:,} to {high:,}.")


def whole(low: int, high: int) -> Meta:
    return number(low, high, "whole number")


def one_of(names: Collection[str]) -> Meta:
    return Meta(pattern=rf"\A(?:{'|'.join(map(re.escape, names))})\Z", examples=list(names))


def paint(roles: Collection[str]) -> Meta:
    """One of the theme's, or a designer's own."""
    return Meta(pattern=rf"\A(?:{'|'.join(roles)}|#(?:[0-9a-fA-F]{{3}}){{1,2}})\Z", examples=[*roles, "#c0ffee"])


Coordinate = Annotated[float, number(-20_000, 20_000)]
Length = Annotated[float, number(0, 20_000)]
Size = Annotated[float, number(1, 20_000)]
Count = Annotated[int, whole(0, 10**9)]
Colour = Annotated[str, paint(COLOURS)]
Ink = Annotated[str, paint(INKS)]
SymbolName = Annotated[str, one_of((*SYMBOLS, ""))]
if TYPE_CHECKING:
    Label = str | int
    Source = Artwork | str | PathLike[str]
else:
    Label = str  # a number is taken as its text
    Source = Artwork  # a path is read before the checks


@cache
def checker(hint: Any) -> Callable[[object], Any]:
    """Gives a value as a piece keeps it, or raises ValueError with what would work."""
    holder: Any = msgspec.defstruct("Holder", [("value", hint)], array_like=True)  # a Struct's types are read once

    def check(value: object) -> Any:
        problem = ""
        for reading in (None, _as_number, _as_text, _as_flag, _as_colour):
            try:
                return _kept(msgspec.convert((_each(value, reading) if reading else value,), holder).value)
            except msgspec.ValidationError as error:
                problem = problem or str(error).partition(" - at ")[0]
        raise ValueError(_advice(hint, value) or f"{problem}.")

    return check


def _each(value: Any, change: Callable[[Any], object], depth: int = 0) -> Any:
    if not isinstance(value, (list, tuple, range)):
        return change(value)
    if len(value) > MOST_ITEMS or depth > 3:
        raise ValueError(f"It must be a list of at most {MOST_ITEMS:,} items.")
    return tuple(_each(item, change, depth + 1) for item in value)


def _kept(value: Any) -> object:
    if isinstance(value, float):
        return int(value) if value.is_integer() or (value := round(value, 1)).is_integer() else value
    if isinstance(value, str) and len(value) > MOST_LETTERS:
        raise ValueError(f"It must be a number or a text of at most {MOST_LETTERS:,} letters.")
    return str(value) if isinstance(value, str) else _each(value, _kept) if isinstance(value, (list, tuple)) else value


def _as_number(value: Any) -> object:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return value
    return int(value) if isinstance(value, numbers.Integral) else float(value)


def _as_text(value: Any) -> object:
    is_vast = isinstance(value, int) and abs(value) > 1e30
    return str(value) if isinstance(value, numbers.Real) and not is_vast else value


def _as_flag(value: Any) -> object:
    return bool(value) if isinstance(value, int) and value in (0, 1) else value


def _as_colour(value: Any) -> object:
    word, underscore, shade = value.partition("_") if isinstance(value, str) else (value, "", "")
    return colour + underscore + shade if (colour := colour_named(word)) else value


def _advice(hint: Any, value: object) -> str | None:
    if isinstance(hint, Meta):
        return hint.description or suggest(value if isinstance(value, str) else "", hint.examples or (), most=50)
    if hint in (str, bool):
        return "It must be a number or a text." if hint is str else "It must be True or False."
    is_list = typing.get_origin(hint) in (tuple, Sequence)
    return None if is_list else next(filter(None, (_advice(part, value) for part in typing.get_args(hint)[::-1])), None)


@cache
def _checks(kind: type) -> dict[str, Callable[[object], Any]]:
    hints = typing.get_type_hints(kind, include_extras=True)
    return {each.name: checker(hints[each.name]) for each in dataclasses.fields(kind)}


class _Interned(type):
    """A replay draws the same few pieces thousands of times, and checking one costs far more than finding it again."""

    if not TYPE_CHECKING:

        def __call__(cls, *arguments, **options):
            if cls.image_field and (cls.image_field in options or cls.image_field in cls.__match_args__):
                return super().__call__(*arguments, **options)  # its file may have changed
            try:
                return _piece(cls, *arguments, **options)
            except TypeError:  # a list cannot be a key, or else the call is wrong and fails again below
                pass
            return super().__call__(*arguments, **options)

        @property
        def __signature__(cls):
            return inspect.signature(cls.__init__.__get__(cls))


@lru_cache(maxsize=8192, typed=True)
def _piece(kind: type, /, *arguments: object, **options: object) -> Any:
    return type.__call__(kind, *arguments, **options)


@dataclass(frozen=True)
class Piece(metaclass=_Interned):
    """Something in a scene. Give it a `spot` name to tie actions, marks and notes to it."""

    kinds: ClassVar[dict[str, type[Piece]]] = {}
    image_field: ClassVar[str] = ""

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

    @property
    def artwork(self) -> Artwork | None:
        return None

    def spots(self) -> Iterator[tuple[str, Area]]:
        if self.spot:
            yield self.spot, self.area

    @cached_property
    def spot_areas(self) -> Mapping[str, Area]:
        return dict(self.spots())

    def reworded(self, words: Callable[[str], str]) -> Piece:
        """With each text that it shows put through `words`."""
        texts = ((name, text) for name in _LETTERED if (text := getattr(self, name, "")))
        changes: dict[str, Any] = {name: new[:MOST_LETTERS] for name, text in texts if (new := words(text)) != text}
        return dataclasses.replace(self, **changes) if changes else self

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
    def from_json(data: object, images: Mapping[str, Artwork] | None = None) -> Piece:
        """An image is one of `images`, and never a path: a stranger's piece must not read this computer's files."""
        if not isinstance(data, list) or not data or not isinstance(data[0], str) or data[0] not in Piece.kinds:
            raise WorkbenchError(f"{brief(data)} is not a piece: a list that starts with its kind, such as 'Die'.")
        values, options = (data[1:-1], data[-1]) if isinstance(data[-1], dict) else (data[1:], {})
        kind = Piece.kinds[data[0]]
        try:
            given = inspect.signature(kind).bind(*values, **options).arguments if kind.image_field else {}
            if (name := given.get(kind.image_field)) is None:
                return kind(*values, **options)
            if not images or name not in images:
                raise WorkbenchError(f"A {data[0]} shows the image {brief(name)}, which is not stored with it.")
            return kind(**{**given, kind.image_field: images[name]})
        except TypeError:
            raise WorkbenchError(f"{brief(data)} does not have the values that a {data[0]} needs.") from None


def has_own_colour(piece: Piece) -> bool:
    return any(is_own(getattr(piece, name, None) or "") for name in ("colour", "fill", "stroke", "on"))


def _listed(value: object) -> object:
    if isinstance(value, Artwork):
        return value.name
    return [_listed(item) for item in value] if isinstance(value, tuple) else value
