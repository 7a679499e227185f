"""The playtest file, as types that also check what is read. docs/playtest-format.md explains each key."""

from __future__ import annotations

import functools
import types
import typing
from collections.abc import Callable
from typing import Any, Literal, TypedDict, TypeVar

from workbench.errors import WorkbenchError, brief

FORMAT = "tabletop-workbench playtest"
VERSION = 2
VERSION_WITHOUT_LEARNING = 1  # is written where it will do, so that every release can read the file

Member = str  # the name of another file in the zip
T = TypeVar("T")


class RulesRecord(TypedDict):
    id: str | None
    name: str
    title: str
    fingerprint: str
    seats: int
    params: dict[str, Any]
    changed: list[str]


class NoteRecord(TypedDict):
    id: str
    step: int
    text: str
    author: str | None
    marks: list[Any]
    arrows: list[Any]
    replaces: list[str]


class TextRecord(TypedDict):
    kind: Literal["text"]
    markdown: str


class MatchRecord(TypedDict):
    kind: Literal["match"]
    title: str
    rules: RulesRecord
    seed: int
    position: dict[str, Any] | None
    resampled: bool
    actions: list[str]
    chosen_by: list[str]
    winners: list[int]
    ending: str | None
    last_view: dict[str, Any]
    diverged_at: int | None
    divergence: str
    replay: Member
    notes: list[NoteRecord]
    removed_notes: list[str]


class Figure(TypedDict):
    description: str
    light: Member
    dark: Member | None
    spec: Member | None


class ExhibitRecord(TypedDict):
    kind: Literal["run", "analysis", "chart", "board", "table"]
    title: str
    sentences: list[str]
    method: str
    figures: list[Figure]
    tables: dict[str, Member]
    rules: list[RulesRecord]
    recipe: dict[str, Any] | None


class Contents(TypedDict):
    format: str
    version: int
    written_by: str
    title: str
    items: list[dict[str, Any]]


class LogRecord(TypedDict):
    turn: int
    player: int
    text: str
    is_action: bool


class Standing(TypedDict):
    total: float
    parts: dict[str, float]


class StepRecord(TypedDict):
    turn: int
    player: int | None
    log: list[LogRecord]
    scores: list[Standing | None]
    size: list[float]
    description: str
    pieces: list[int]


class View(TypedDict):
    seat: int | None
    unseen: list[str]
    steps: list[StepRecord]


class Replay(TypedDict):
    pieces: list[Any]
    views: list[View]


class _Misfit(Exception):
    def __init__(self, problem: str) -> None:
        self.problem, self.path = problem, ""


def conforming(value: object, shape: type[T], where: str) -> T:
    """The value, once it is known to have the shape. Keys that the shape does not name are let through."""
    try:
        _checker(typing.cast(Any, shape))(value)
    except _Misfit as misfit:
        raise WorkbenchError(f"{where}{misfit.path} {misfit.problem}.") from None
    return typing.cast(T, value)


def require(condition: object, problem: str) -> None:
    if not condition:
        raise WorkbenchError(f"{problem}.")


class TooLarge(WorkbenchError):
    pass


def limit(what: str, count: int, most: int) -> None:
    """`what` has {} where the count goes."""
    if count > most:
        raise TooLarge(f"{what.replace('{}', f'{count:,}')}, and the limit is {most:,}.")


@functools.cache
def _checker(shape: Any) -> Callable[[Any], None]:
    origin, arguments = typing.get_origin(shape) or shape, typing.get_args(shape)
    if origin is Any:
        return lambda value: None
    if origin in (typing.Union, types.UnionType):
        present = _checker(arguments[0])
        return lambda value: None if value is None else present(value)
    fields = typing.get_type_hints(shape) if typing.is_typeddict(shape) else {}
    kinds = (dict,) if fields else (str,) if origin is Literal else (int, float) if origin is float else (origin,)
    named = {key: _checker(hint) for key, hint in fields.items()}
    each = _checker(arguments[-1]) if origin in (list, dict) else None

    def check(value: Any) -> None:
        kind = type(value)
        if kind not in kinds or (origin is Literal and value not in arguments) or (kind is int and abs(value) >> 64):
            raise _Misfit(f"cannot be {brief(value)}")
        key: object = None
        try:
            for key, check_field in named.items():
                if key not in value:
                    raise _Misfit("is missing")
                check_field(value[key])
            if each:
                for key, item in value.items() if kind is dict else enumerate(value):  # noqa: B007
                    each(item)
        except _Misfit as misfit:
            misfit.path = f"[{brief(key)}]{misfit.path}"
            raise

    return check
