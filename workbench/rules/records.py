"""Small immutable values with a text form: cards, actions, events and scores."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import re
import string
import zlib
from collections.abc import Callable
from enum import Enum
from typing import Any, ClassVar, NamedTuple, Self, dataclass_transform
from weakref import WeakKeyDictionary

from workbench.errors import RulesError, suggest
from workbench.particles import fit_particle

Field = Callable[[str], Any]  # the value for a name in a template
DEFINED_AT: WeakKeyDictionary[type, tuple[str, int]] = WeakKeyDictionary()  # the file and line of each class


def defining_scope(cls: type) -> dict[str, Any]:
    """The classes in reach of the class statement being run, so that annotations written as text can be read."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name in ("defining_scope", "__init_subclass__"):
        frame = frame.f_back
    if frame:
        DEFINED_AT[cls] = frame.f_code.co_filename, frame.f_lineno
    if frame is None or frame.f_locals is frame.f_globals:
        return {}
    return {name: value for name, value in frame.f_locals.items() if isinstance(value, type)}


def words_of(class_name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", class_name).lower().strip("_")


def _steady(value: object) -> object:
    """Python's own hashes of texts, enums and None differ from one process to the next."""
    if isinstance(value, int):
        return value
    if isinstance(value, tuple):
        return tuple(map(_steady, value))
    if isinstance(value, str | Enum):
        return zlib.crc32(str.encode(value if isinstance(value, str) else value.name, errors="surrogatepass"))
    return 0 if value is None else value


@dataclass_transform(frozen_default=True, order_default=True)
class Record:
    """A value with named fields, compared field by field. `text=` is a template for how it reads."""

    _text: ClassVar[str]
    _names: ClassVar[tuple[str, ...]]
    _scope: ClassVar[dict[str, Any]]

    def __init_subclass__(cls, text: str | None = None) -> None:
        cls._scope = defining_scope(cls)
        has_own_hash = vars(cls).get("__hash__") is not None
        try:
            dataclasses.dataclass(frozen=True, order=True)(cls)
        except (TypeError, ValueError) as error:
            raise RulesError(f"{cls.__name__}: {error}.") from None
        fields = dataclasses.fields(cls)  # type: ignore[arg-type]
        is_numbers = all(field.type in (int, "int") for field in fields)
        if not (has_own_hash or is_numbers) and all(field.compare for field in fields):
            cls.__hash__ = Record.__hash__  # type: ignore[method-assign]
        cls._names = tuple(field.name for field in fields)
        cls._text = _checked_template(cls, text) if text is not None else cls._default_text()

    @classmethod
    def _default_text(cls) -> str:
        return " ".join(f"{{{name}}}" for name in cls._names) or words_of(cls.__name__)

    def __str__(self) -> str:
        return fill(self._text, self)

    def __hash__(self) -> int:
        """The same in every process, so that a set of cards has one order and its games replay."""
        return hash(_steady(field_values(self)))

    def replace(self, /, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return dataclasses.replace(self, **changes)  # type: ignore[type-var]


class Action(Record):
    """Something a seat may choose. `secret=` is how it reads to the other seats."""

    _secret: ClassVar[str | None] = None

    def __init_subclass__(cls, text: str | None = None, secret: str | None = None) -> None:
        super().__init_subclass__(text)
        if secret is not None:
            cls._secret = _checked_template(cls, secret)

    @classmethod
    def _default_text(cls) -> str:
        return " ".join([words_of(cls.__name__), *(f"{{{name}}}" for name in cls._names)])


class Event(Record):
    """Something that happened, for the log and the traces.

    `name=` is its name in traces. `secret=` is how it reads to seats other than those in the fields named by
    `seen_by=` (by default its `player`); an empty text hides it from them. `quiet=True` keeps it out of the log.
    """

    _name: ClassVar[str]
    _secret: ClassVar[str | None] = None
    _seen_by: ClassVar[tuple[str, ...]] = ()
    _quiet: ClassVar[bool] = False

    def __init_subclass__(
        cls,
        text: str | None = None,
        name: str | None = None,
        secret: str | None = None,
        seen_by: tuple[str, ...] | None = None,
        quiet: bool = False,
    ) -> None:
        super().__init_subclass__(text)
        cls._name = name or words_of(cls.__name__).replace(" ", "_")
        cls._quiet = quiet
        if secret is not None:
            cls._secret = _checked_template(cls, secret)
            cls._seen_by = seen_by if seen_by is not None else ("player",) if "player" in cls._names else ()
        for field in cls._seen_by:
            if field not in cls._names:
                raise RulesError(f"{cls.__name__}: seen_by names {field!r}. {suggest(field, cls._names)}")

    @classmethod
    def _default_text(cls) -> str:
        details = ", ".join(f"{name.replace('_', ' ')} {{{name}}}" for name in cls._names)
        return words_of(cls.__name__) + (f": {details}" if details else "")


class Score(Record):
    """A score in named parts: each field is a number, and the score is their sum."""


class Wording(NamedTuple):
    """How a class of action or event reads, and to whom."""

    name: str  # in traces
    text: str  # empty if the log leaves it out
    secret: str | None  # how it reads to the seats that are not in on it
    seen_by: tuple[str, ...] = ()  # of an event: the fields that name the seats that are


def wording_of(cls: type[Record]) -> Wording:
    if issubclass(cls, Event):
        return Wording(cls._name, "" if cls._quiet else cls._text, cls._secret, cls._seen_by)
    assert issubclass(cls, Action)
    return Wording(words_of(cls.__name__), cls._text, cls._secret)


def field_names(cls: type[Record]) -> tuple[str, ...]:
    return cls._names


def template_of(cls: type[Record]) -> str:
    return cls._text


def holes_of(template: str) -> list[str]:
    return [hole for _, hole, _, _ in _FORMATTER.parse(template) if hole is not None]


def field_values(record: Record) -> tuple[Any, ...]:
    return tuple(getattr(record, name) for name in record._names)


def kind_of_action(kind: type[Action]) -> str:
    """The name under which traces count an action's class: `ChangeDie` is "change die"."""
    return words_of(kind.__name__)


def show(value: object) -> str:
    """How a field reads inside a text."""
    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str) else value.name.lower().replace("_", " ")
    if isinstance(value, tuple):
        return ", ".join(map(show, value)) if value else "none"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


_FORMATTER = string.Formatter()


def fill(template: str, record: Record) -> str:
    """A template can name properties as well as fields."""
    return filled(template, functools.partial(getattr, record))


def filled(template: str, field: Field, words: Callable[[object], str] = show) -> str:
    parts: list[str] = []
    for literal, hole, form, conversion in _FORMATTER.parse(template):
        parts.append(fit_particle(parts[-1], literal) if parts else literal)
        if hole is not None:
            value = field(hole) if hole.isidentifier() else _FORMATTER.get_field(hole, (), _Fields(field))[0]
            value = _FORMATTER.convert_field(value, conversion) if conversion else value
            parts.append(format(value, filled(form, field)) if form else words(value))
    return "".join(parts)


class _Fields(dict[str, Any]):
    def __init__(self, field: Field) -> None:
        self._field = field

    def __missing__(self, name: str) -> Any:
        return self._field(name)


def _checked_template(cls: type[Record], template: str) -> str:
    try:
        holes = holes_of(template)
    except (TypeError, ValueError) as error:
        raise RulesError(f"{cls.__name__}: the text {template!r} is not a template: {error}.") from None
    for hole in holes:
        name = re.split(r"[.\[]", hole)[0]
        if name not in cls._names and not hasattr(cls, name):
            raise RulesError(f"{cls.__name__}: its text names {{{hole}}}, not a field. {suggest(name, cls._names)}")
    return template
