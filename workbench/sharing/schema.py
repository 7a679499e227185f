"""The playtest file, as types that also check what is read. docs/playtest-format.md explains each key."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict, TypeVar, cast

import msgspec

from workbench.errors import WorkbenchError

FORMAT = "tabletop-workbench playtest"
VERSION = 2
VERSION_WITHOUT_LEARNING = 1  # is written where it will do, so that every release can read the file
MOST_IN_A_NAME = 30  # letters in a player's

Member = str  # the name of another file in the zip
Whole = Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)]
T = TypeVar("T")


class RulesRecord(TypedDict):
    id: str | None
    name: str
    title: str
    fingerprint: str
    seats: Whole
    params: dict[str, Any]
    changed: list[str]


class NoteRecord(TypedDict):
    id: str
    step: Whole
    text: str
    author: str | None
    marks: list[Any]
    arrows: list[Any]
    replaces: list[str]


class TextRecord(TypedDict):
    kind: Literal["text"]
    markdown: str
    caption: NotRequired[bool]


class MatchRecord(TypedDict):
    kind: Literal["match"]
    title: str
    rules: RulesRecord
    seed: int
    position: dict[str, Any] | None
    resampled: bool
    actions: list[str]
    chosen_by: list[str]
    winners: list[Whole]
    ending: str | None
    last_view: dict[str, Any]
    diverged_at: Whole | None
    divergence: str
    replay: Member
    notes: list[NoteRecord]
    removed_notes: list[str]
    branch_of: NotRequired[str]
    names: NotRequired[list[Annotated[str, msgspec.Meta(max_length=MOST_IN_A_NAME)] | None]]


class Figure(TypedDict):
    description: str
    light: Member
    dark: Member | None
    spec: Member | None
    narrow: NotRequired[list[Member]]


Phrasebook = dict[str, str]  # from a text as it is recorded to how it reads in one language


class Translation(TypedDict):
    texts: Phrasebook
    figures: list[Figure]


class ExhibitRecord(TypedDict):
    kind: Literal["run", "analysis", "chart", "board", "table"]
    title: str
    sentences: list[str]
    method: str
    figures: list[Figure]
    tables: dict[str, Member]
    rules: list[RulesRecord]
    recipe: dict[str, Any] | None
    notes: NotRequired[list[NoteRecord]]
    removed_notes: NotRequired[list[str]]
    translations: NotRequired[dict[str, Translation]]


class Contents(TypedDict):
    format: str
    version: Whole
    written_by: str
    title: str
    items: list[dict[str, Any]]
    removed_items: NotRequired[list[str]]
    replaced_items: NotRequired[list[str]]
    later_notes: NotRequired[list[str]]


class LogRecord(TypedDict):
    turn: Whole
    player: Whole
    text: str
    is_action: bool
    whose: NotRequired[Whole]
    during: NotRequired[Whole]


class Standing(TypedDict):
    total: float
    parts: dict[str, float]


class StepRecord(TypedDict):
    turn: Whole
    player: Whole | None
    log: list[LogRecord]
    scores: list[Standing | None]
    size: list[float]
    description: str
    pieces: list[Whole]


class View(TypedDict):
    seat: Whole | None
    unseen: list[str]
    steps: list[StepRecord]


class Replay(TypedDict):
    pieces: list[Any]
    views: list[View]
    images: NotRequired[dict[str, Member]]
    translations: NotRequired[dict[str, Phrasebook]]


def conforming(value: object, shape: type[T], where: str) -> T:
    """The value, once it is known to have the shape. Keys that the shape does not name are let through."""
    try:
        msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        problem, _, path = str(error).rpartition(" - at ") if " - at " in str(error) else (str(error), "", "")
        raise WorkbenchError(f"{where}{path.strip('`$')} is wrong. {problem[:200]}.") from None
    return cast(T, value)


def require(condition: object, problem: str) -> None:
    if not condition:
        raise WorkbenchError(f"{problem}.")


class TooLarge(WorkbenchError):
    pass


def limit(what: str, count: int, most: int) -> None:
    """`what` has {} where the count goes."""
    if count > most:
        raise TooLarge(f"{what.replace('{}', f'{count:,}')}, and the limit is {most:,}.")
