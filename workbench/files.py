"""Reads a file up to a limit, and writes one whole or not at all."""

from __future__ import annotations

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from workbench.errors import WorkbenchError, brief

FileName = str | os.PathLike[str]


def checked_path(path: object, *suffixes: str) -> Path:
    """The path, which must end in one of the suffixes if any are given."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in str(path):
        raise WorkbenchError(f"Expected the name of a file, but got {brief(path)}.")
    file = Path(os.path.expanduser(path))
    if suffixes and file.suffix.lower() not in suffixes:
        raise WorkbenchError(f"Cannot write {file}: give a name that ends in {' or '.join(suffixes)}.")
    return file


def read_at_most(path: Path, most_bytes: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise OSError("it is not a file")
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        raise WorkbenchError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
    if len(data) > most_bytes:
        raise WorkbenchError(f"{path.name} is too large: the limit is {most_bytes:,} bytes.")
    return data


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete and on the disk."""
    target = Path(os.path.realpath(path))  # so that a link stays a link
    draft = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.tmp"
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, "it is read-only")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):  # there may be no old file, or a disk without modes
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        reason = (error.strerror or error) if os.path.isdir(target.parent) else f"there is no folder {path.parent}"
        raise WorkbenchError(f"Cannot write {path}: {reason}. Nothing was changed.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_whole(path: Path, content: bytes) -> Path:
    with replacing(path) as file:
        file.write(content)
    return path
