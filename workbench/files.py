"""Reads a file up to a limit, turns its bytes into text, and writes files whole or not at all."""

from __future__ import annotations

import contextlib
import os
import platform
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from workbench.errors import WorkbenchError, brief, notify
from workbench.messages import _

FileName = str | os.PathLike[str]

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_OLDER = {"cp949": "Korean", "cp1252": "Western"}  # each one more would be mistaken for these in a short file
_COMPUTER = f"{zlib.crc32(platform.node().encode()):08x}"
_DRAFT = re.compile(r"\..*\.([0-9a-f]{8})-(\d{1,9})-[0-9a-f]{8}\.tmp")
_DAY = 24 * 3600


def checked_path(path: object, *suffixes: str) -> Path:
    """The path, which must end in one of the suffixes if any are given."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in str(path):
        raise WorkbenchError(_("Expected the name of a file, but got {path}.", path=brief(path)))
    file = Path(os.path.expanduser(path))
    if suffixes and file.suffix.lower() not in suffixes:
        raise WorkbenchError(
            _("Cannot write {file}: give a name that ends in {suffixes}.", file=file, suffixes=" or ".join(suffixes))
        )
    return file


def read_at_most(path: Path, most_bytes: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise OSError(_("it is not a file"))
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        raise WorkbenchError(
            _("Cannot read {path}: {error}.", path=path, error=getattr(error, "strerror", None) or error)
        ) from None
    if len(data) > most_bytes:
        raise WorkbenchError(
            _("{name} is too large: the limit is {most_bytes:,} bytes.", name=path.name, most_bytes=most_bytes)
        )
    return data


def decoded(name: str, data: bytes, encoding: str | None = None, advice: str = "save it as UTF-8") -> str:
    """An older encoding carries no label, so where none is given, a notice says which one was taken."""
    import chardet

    known = [*_UNICODE, *_OLDER]
    used = (
        encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=known, compat_names=False)["encoding"]
    )
    try:
        text = data.decode(used).removeprefix("\ufeff") if used else "\0"
    except LookupError:
        raise WorkbenchError(f"There is no encoding {brief(used)}. Some are 'utf-8', 'cp949' and 'cp1252'.") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        tried = _("the encoding {encoding}", encoding=encoding) if encoding else _("an encoding that can be told")
        raise WorkbenchError(
            _("{name} is not text in {tried}. To read it, {advice}.", name=name, tried=tried, advice=advice)
        )
    if not encoding and used in _OLDER and (sample := re.search(r"\w{0,12}[^\0-\x7f][^\0-\x1f,;\"]{0,12}", text)):
        notify(
            _(
                "{name} is not Unicode, and was read in the encoding {used} ({older}), which gives {sample!r}. If "
                "that is wrong, {advice}.",
                name=name,
                used=used,
                older=_OLDER[used],
                sample=sample[0],
                advice=advice,
            )
        )
    return text


def write_whole(path: Path, content: bytes) -> Path:
    with replacing(path) as file:
        file.write(content)
    return path


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete and on the disk."""
    with draft_of(path) as draft:
        with _writing(draft, path) as file:
            yield file
        _put_in_place({path: draft})


def write_together(writers: Mapping[Path, Callable[[BinaryIO], object]]) -> None:
    """Writes all of the files, or leaves every one as it was."""
    with contextlib.ExitStack() as stack:
        drafts = {path: stack.enter_context(draft_of(path)) for path in writers}
        for path, write in writers.items():
            with _writing(drafts[path], path) as file:
                write(file)
        _put_in_place(drafts)


@contextlib.contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A hidden name beside the file, for the while. It says whose it is, so that one left by a crash can be told."""
    target = _target(path)
    remove_abandoned_drafts(target.parent)
    draft = target.parent / f".{target.name[:40]}.{_COMPUTER}-{os.getpid()}-{secrets.token_hex(4)}.tmp"
    try:
        yield draft
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def drafts_in(folder: Path) -> list[str]:
    return list(filter(_DRAFT.fullmatch, os.listdir(folder)))


def remove_abandoned_drafts(folder: Path) -> None:
    """Those of a process that has ended, and those from another computer that are a day old."""
    with contextlib.suppress(OSError):
        for draft in filter(None, map(_DRAFT.fullmatch, os.listdir(folder))):
            import psutil

            file, has_ended = folder / draft[0], draft[1] == _COMPUTER and not psutil.pid_exists(int(draft[2]))
            if has_ended or (draft[1] != _COMPUTER and file.stat().st_ctime < time.time() - _DAY):
                file.unlink()


def _target(path: Path) -> Path:
    return Path(os.path.realpath(path))  # so that a link stays a link


@contextlib.contextmanager
def _writing(draft: Path, path: Path) -> Iterator[BinaryIO]:
    with _explained(path):
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(0, _("it is read-only"))
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):  # there may be no old file, or a disk without modes
            shutil.copymode(path, draft)


def _put_in_place(drafts: Mapping[Path, Path]) -> None:
    """Keeps each old file under a second name until the last new one is in place."""
    *earlier, last = drafts
    with contextlib.ExitStack() as backups, contextlib.ExitStack() as undo:
        for path in earlier:
            target, backup = _target(path), backups.enter_context(draft_of(path))
            with _explained(path):
                if existed := target.exists():
                    try:
                        os.link(target, backup)
                    except OSError:  # a disk without links
                        shutil.copy2(target, backup)
                os.replace(drafts[path], target)
            undo.callback(_restore, target, backup if existed else None)
        with _explained(last):
            os.replace(drafts[last], _target(last))
        undo.pop_all()


def _restore(target: Path, backup: Path | None) -> None:
    try:
        os.replace(backup, target) if backup else target.unlink()
    except OSError as error:
        raise WorkbenchError(f"Not every file could be written, and {target} is left new: {error.strerror}.") from None


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        has_folder = os.path.isdir(_target(path).parent)
        reason = (error.strerror or error) if has_folder else _("there is no folder {parent}", parent=path.parent)
        may_be_open = isinstance(error, PermissionError) and error.errno and os.path.isfile(path)
        advice = _(" If another program has it open, close it there.") if may_be_open else ""
        raise WorkbenchError(
            _("Cannot write {path}: {reason}. Nothing was changed.{advice}", path=path, reason=reason, advice=advice)
        ) from None
