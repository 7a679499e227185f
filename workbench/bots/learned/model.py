"""What a bot has learned, and where it learned it."""

from __future__ import annotations

import functools
import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.bots.learned.describing import Survey
from workbench.bots.learned.features import OF_STATE, ROW_BITS
from workbench.bots.learned.network import BLOCKS, FIRST_FEATURE
from workbench.engine.kernels import Words, words
from workbench.engine.vectors import Rows, zero_rows

MOST_ROWS = 1 << 16
STRAIGHT = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
ARRAYS = {"keys": "<i8", "levels": "i1", "scales": "<f4"}


@dataclass(frozen=True)
class Goal:
    """As in Aim."""

    is_lead: bool
    centre: float
    spread: float
    win_weight: float
    points_weight: float


@dataclass(frozen=True)
class Milestone:
    """How the bot did at some point of its lesson, in games beside its final self."""

    games_learned: int
    games: int
    mean: float  # its share of the wins, or its score
    variance: float


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    rules: str = ""  # the name of the class
    fingerprint: str = ""
    params: dict[str, Any] = field(default_factory=dict)  # a table as a digest for each of its rows
    sizes: list[int] = field(default_factory=list)  # the seats, then the sides of each board
    seed: int = 0
    effort: float = 0.0  # spent on these very parameters
    total_effort: float = 0.0  # with that of the bots that it went on from
    games: int = 0
    is_finished: bool = True
    unfinished: float = 0.0  # the share of its own games that were stopped for their length
    in_points: bool = False  # whether the milestones are scores
    par: float | None = None  # what a milestone would be if there were no progress, where that is known
    milestones: list[Milestone] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Model:
    """Each row of weights is kept as small whole numbers and one scale."""

    survey: Survey
    goal: Goal
    purity: float  # in play, it drops options that are less likely than this share of the likeliest
    keys: NDArray[np.int64]  # of the features, in the order of their rows
    levels: NDArray[np.int8]
    scales: NDArray[np.float32]
    lesson: Lesson = field(default_factory=Lesson)
    calibration: Sequence[float] = (1.0,)  # a factor for its log odds of winning, then a shift for each seat
    opening: int = 0  # it plays more loosely until its log has so many entries
    curve: Sequence[float] = STRAIGHT  # what it says in place of evenly spaced chances, with straight lines between

    @classmethod
    def of(cls, survey: Survey, goal: Goal, purity: float, keys: NDArray[np.int64], weights: Rows) -> Model:
        scales = np.abs(weights).max(axis=1) / np.float32(127)
        levels = np.rint(weights / np.maximum(scales, np.float32(1e-20))[:, None]).astype(np.int8)
        return cls(survey, goal, purity, keys, levels, scales)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, tuple(getattr(self, each.name) for each in fields(self))

    @property
    def header(self) -> dict[str, Any]:
        parts: dict[str, Any] = {name: asdict(getattr(self, name)) for name in ("lesson", "goal", "survey")}
        parts |= {"purity": self.purity, "calibration": list(self.calibration)}
        unusual = {"opening": self.opening, "curve": list(self.curve) * (tuple(self.curve) != STRAIGHT)}
        return parts | {name: value for name, value in unusual.items() if value}

    @property
    def arrays(self) -> dict[str, bytes]:
        return {name: getattr(self, name).astype(dtype).tobytes() for name, dtype in ARRAYS.items()}

    @functools.cached_property
    def digest(self) -> str:
        content = [json.dumps(self.header, sort_keys=True).encode(), *self.arrays.values()]
        return hashlib.sha256(b"".join(content)).hexdigest()[:20]

    @functools.cached_property
    def weights(self) -> Rows:
        weights = zero_rows(len(self.levels))
        np.multiply(self.levels, self.scales[:, None], out=weights)
        return weights

    @functools.cached_property
    def vocabulary(self) -> Words:
        table = words(4 << len(self.keys).bit_length())
        enter(table, self.keys, FIRST_FEATURE)
        return table


def rows_for(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.where(keys & OF_STATE, BLOCKS, 1)


def enter(vocabulary: Words, keys: NDArray[np.int64], first_row: int) -> None:
    """Gives each key the next rows."""
    sizes, mask = rows_for(keys), len(vocabulary) - 1
    for entry in (keys + first_row + np.cumsum(sizes) - sizes).tolist():
        slot = entry >> ROW_BITS + 1 & mask
        while vocabulary[slot]:
            slot = slot + 1 & mask
        vocabulary[slot] = entry
