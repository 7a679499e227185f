"""Learned models on disk, beside the built code. Damage or loss only costs a lesson."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import weakref
from pathlib import Path

from workbench.bots.learned.model import Lesson, Model
from workbench.bots.learned.model_file import MOST_BYTES, SUFFIX, from_bytes, lesson_in, to_bytes
from workbench.cache import cache_folder
from workbench.errors import WorkbenchError, brief
from workbench.files import read_at_most, write_whole

ASIDE = "aside"  # in place of a fingerprint, for a model that the name "learned" should never come to mean
_MOST_KEPT = 10**9  # bytes. The least recently used are removed
_MOST_UNWRITTEN = 16
_unwritten: dict[Path, Model] = {}
_in_memory: weakref.WeakValueDictionary[str, Model] = weakref.WeakValueDictionary()


def keep(model: Model, shelf: str = ASIDE, key: str = "") -> Model:
    """`shelf` is a fingerprint or ASIDE, and `key` names the lesson that gave it."""
    folder, size = _folder(), 0
    target = folder / f"{shelf}-{key}-{model.digest}{SUFFIX}"
    try:
        folder.mkdir(exist_ok=True)
        write_whole(target, to_bytes(model))
    except (OSError, WorkbenchError):  # a full disk must not cost a lesson at every move
        _unwritten[target] = model
        if len(_unwritten) > _MOST_UNWRITTEN:
            del _unwritten[next(iter(_unwritten))]
    with contextlib.suppress(OSError):
        for path in sorted(folder.glob(f"*{SUFFIX}"), key=os.path.getmtime, reverse=True):
            if (size := size + path.stat().st_size) > _MOST_KEPT:
                path.unlink()
    return _in_memory.setdefault(model.digest, model)


def adopt(data: bytes, source: str) -> Model:
    """A model from someone's file. While it is in use, and for as long as it is kept, its digest finds it."""
    model = from_bytes(data, source)
    return _first(f"*-{model.digest}") or keep(model)


def by_digest(digest: object) -> Model:
    is_valid = isinstance(digest, str) and re.fullmatch("[0-9a-f]{20}", digest)
    if model := is_valid and (_in_memory.get(str(digest)) or _first(f"*-{digest}")):
        return model
    raise WorkbenchError(f"The learned bot {brief(digest)} is not on this computer.")


def by_key(shelf: str, key: str) -> Model | None:
    return _first(f"{shelf}-{key}-*")


def lessons_of(fingerprint: str) -> dict[Path, Lesson]:
    found = {
        path: _unwritten[path].lesson if path in _unwritten else _lesson_at(path) for path in _paths(f"{fingerprint}-*")
    }
    return {path: lesson for path, lesson in found.items() if lesson}


def at(path: Path) -> Model | None:
    with contextlib.suppress(OSError):
        os.utime(path)
    digest = path.stem.rpartition("-")[2]
    with contextlib.suppress(WorkbenchError):
        model = _in_memory.get(digest) or from_bytes(read_at_most(path, MOST_BYTES), "")
        if model.digest == digest:  # or else nothing could find it again by its digest
            return _in_memory.setdefault(digest, model)
    with contextlib.suppress(OSError):
        path.unlink()
    return None


def _first(pattern: str) -> Model | None:
    return next(filter(None, map(at, _paths(pattern))), None)


def _paths(pattern: str) -> list[Path]:
    folder = _folder()
    return sorted(
        {
            *folder.glob(pattern + SUFFIX),
            *(path for path in _unwritten if path.parent == folder and path.match(pattern + SUFFIX)),
        }
    )


@functools.lru_cache(maxsize=4096)  # a file's name says what is in it
def _lesson_at(path: Path) -> Lesson | None:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return lesson_in(file)
    return None


def _folder() -> Path:
    return cache_folder() / "bots"
