"""A learned bot's file: a zip of one JSON text and three plain arrays. Nothing in it is ever run."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from typing import IO, Annotated, Any

import msgspec
import numpy as np

from workbench.bots.learned.describing import Survey
from workbench.bots.learned.features import ROW
from workbench.bots.learned.model import ARRAYS, MOST_ROWS, STRAIGHT, Goal, Lesson, Model, rows_for
from workbench.bots.learned.network import FIRST_FEATURE
from workbench.engine.vectors import WIDTH
from workbench.errors import WorkbenchError

FORMAT = 1
SUFFIX = ".bot"
MOST_BYTES = 20_000_000  # of the file, and of each thing in it
_HEADER = "bot.json"
_Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError, msgspec.MsgspecError)


class _Version(msgspec.Struct):
    format: int


class _Header(_Version):
    lesson: Lesson
    goal: Goal
    survey: Survey
    purity: float
    calibration: list[float]
    opening: Annotated[int, msgspec.Meta(ge=0, le=1000)] = 0
    curve: Annotated[tuple[_Chance, ...], msgspec.Meta(min_length=2, max_length=101)] = STRAIGHT


def to_bytes(model: Model) -> bytes:
    header = json.dumps({"format": FORMAT, **model.header}, ensure_ascii=False, indent=1).encode()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in {_HEADER: header, **model.arrays}.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


def from_bytes(data: bytes, source: str) -> Model:
    """Machine code will index by what is in it, so all of it is checked."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            header = _header(archive, source)
            keys, levels, scales = (np.frombuffer(_member(archive, name), dtype) for name, dtype in ARRAYS.items())
        rows = FIRST_FEATURE + int(rows_for(keys).sum())
        if not (rows == len(scales) <= MOST_ROWS and (keys > 0).all() and not (keys & ROW).any()):
            raise ValueError("its weights do not fit its features")
        sizes = [header.goal.spread, header.purity, header.calibration[0], *header.survey.scales.values()]
        weights = [header.goal.win_weight, header.goal.points_weight, scales.min(), scales.max(), *header.calibration]
        if not (all(1e-100 < size < 1e101 for size in sizes) and all(abs(weight) < 1e4 for weight in weights)):
            raise ValueError("a number in it is out of range")
        return Model(
            header.survey,
            header.goal,
            header.purity,
            keys,
            levels.reshape(rows, WIDTH),
            scales,
            header.lesson,
            header.calibration,
            header.opening,
            header.curve,
        )
    except _DAMAGE as error:
        raise WorkbenchError(f"{source} is not a bot that bot.save(...) wrote, or is damaged: {error}.") from None


def lesson_in(file: IO[bytes]) -> Lesson | None:
    """Without reading the weights. None if it cannot be read."""
    try:
        with zipfile.ZipFile(file) as archive:
            return _header(archive, "").lesson
    except (*_DAMAGE, WorkbenchError):
        return None


def _header(archive: zipfile.ZipFile, source: str) -> _Header:
    text = _member(archive, _HEADER)
    if msgspec.json.decode(text, type=_Version).format > FORMAT:
        raise WorkbenchError(f"{source} was written by a newer release. Upgrade tabletop-workbench to open it.")
    return msgspec.json.decode(text, type=_Header)


def _member(archive: zipfile.ZipFile, name: str) -> Any:
    with archive.open(name) as member:
        content = member.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise ValueError(f"its {name} are over {MOST_BYTES:,} bytes")
    return content
