"""Built code on disk, named by a digest of what it was built from. Damage only costs a rebuild."""

from __future__ import annotations

import atexit
import contextlib
import functools
import hashlib
import os
import shutil
import tempfile
from pathlib import Path

import platformdirs

from workbench.errors import WorkbenchError
from workbench.files import write_whole

MOST_BUILDS = 500  # the least recently used are removed
_DIGEST_BYTES = 32


def cache_folder() -> Path:
    """A folder that can be written to: the user's cache (WORKBENCH_CACHE moves it), or else a temporary one."""
    folder = Path(os.environ.get("WORKBENCH_CACHE") or platformdirs.user_cache_path("tabletop-workbench"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder):
            return folder
    except OSError:
        return _temporary_folder()


@functools.cache
def _temporary_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="workbench-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def fetch(name: str) -> bytes | None:
    path = cache_folder() / f"{name}.code"
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    code = stored[_DIGEST_BYTES:]
    return code if stored[:_DIGEST_BYTES] == hashlib.sha256(code).digest() else None


def keep(name: str, code: bytes) -> bytes:
    folder = cache_folder()
    with contextlib.suppress(OSError, WorkbenchError):  # a full disk must not stop play
        write_whole(folder / f"{name}.code", hashlib.sha256(code).digest() + code)
        for old in sorted(folder.glob("*.code"), key=os.path.getmtime)[:-MOST_BUILDS]:
            old.unlink()
    return code
