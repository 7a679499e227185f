"""The zip that a playtest is kept in, and the limits on it. Nothing is ever unpacked to the disk."""

from __future__ import annotations

import contextlib
import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from workbench.errors import WorkbenchError, brief
from workbench.files import replacing
from workbench.sharing.schema import FORMAT, VERSION, Member, limit, require

CONTENTS = "playtest.json"
MOST_BYTES = 256_000_000  # of the file, and of all that is in it once unpacked
MOST_TEXT_BYTES = 64_000_000  # of one JSON or SVG member
MOST_MEMBERS = 20_000
MOST_VALUES = 200_000_000  # rows times columns, over all tables

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)
_NOT_DATA = (pl.Object, pl.Binary, pl.Unknown)


class Unreadable(WorkbenchError):
    """Its message is complete, and names the file."""


class Members(dict[Member, bytes]):
    """The files that items refer to. Each is named after its content, so that equal ones are kept once."""

    def put(self, folder: str, suffix: str, content: bytes) -> Member:
        name = f"{folder}/{hashlib.sha256(content).hexdigest()[:20]}.{suffix}"
        self[name] = content
        return name

    def put_json(self, folder: str, value: object) -> Member:
        return self.put(folder, "json", to_json(value))

    def put_table(self, frame: pl.DataFrame) -> Member:
        for name, kind in frame.schema.items():
            require(kind not in _NOT_DATA, f"The column {brief(name)} holds {kind}, not numbers or text")
        frame.rechunk().write_parquet(buffer := io.BytesIO(), statistics=False)
        return self.put("tables", "parquet", buffer.getvalue())

    def __missing__(self, name: Member) -> bytes:
        raise WorkbenchError(f"{brief(name)} is missing.")

    def json(self, name: Member) -> Any:
        try:
            return json.loads(self[name], parse_constant=_not_a_number)
        except (ValueError, RecursionError) as error:
            raise WorkbenchError(f"{brief(name)} is not valid JSON: {error}.") from None

    def table(self, name: Member) -> pl.DataFrame:
        with _parquet(name):
            return pl.read_parquet(self[name])

    def outline(self, name: Member) -> tuple[int, pl.Schema]:
        """A table's rows and columns, from its footer alone: a small file can stand for a huge table."""
        with _parquet(name):
            table = pl.scan_parquet(self[name])
            return table.select(pl.len()).collect().item(), table.collect_schema()

    def check_limits(self) -> None:
        _check_sizes({name: len(content) for name, content in self.items()})
        outlines = [self.outline(name) for name in self if name.endswith(".parquet")]
        limit("Its tables hold {} values", sum(rows * len(schema) for rows, schema in outlines), MOST_VALUES)


@contextlib.contextmanager
def _parquet(name: Member) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise WorkbenchError(f"{brief(name)} is not valid Parquet.") from None


def to_json(value: object, indent: int | None = None) -> bytes:
    gaps = (",", ": " if indent else ":")
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent, separators=gaps)
    except (TypeError, ValueError) as error:
        raise WorkbenchError(f"A playtest holds plain data only: {error}.") from None
    return text.encode(errors="replace")


def write(path: Path, members: Members) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name in sorted(members, key=lambda name: (name != CONTENTS, name)):
            entry = zipfile.ZipInfo(name)  # undated, so that the same playtest is the same bytes
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, members[name], zipfile.ZIP_DEFLATED)


def read(path: Path) -> Members:
    """Every member, each checked against its checksum."""
    try:
        if path.exists() and not path.is_file():
            raise Unreadable(f"{path} is not a file.")
        if (size := path.stat().st_size) > MOST_BYTES:
            raise Unreadable(f"{path} is too large: it has {size:,} bytes, and the limit is {MOST_BYTES:,}.")
        content = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"Cannot read {path}: {error.strerror}.") from None
    if not content.startswith(b"PK\x03\x04"[: len(content)]):
        hint = " It looks like a report: open it in a browser." if content[:9].lower() == b"<!doctype" else ""
        raise Unreadable(f"{path} is not a playtest file, which is a zip made by playtest.save().{hint}")
    if b"PK\x05\x06" not in content[-66_000:]:
        raise Unreadable(f"{path} is {'cut short' if content else 'empty'}. Copy or download it again.")
    if content.count(b"PK\x01\x02") > 2 * MOST_MEMBERS:  # before zipfile spends minutes on listing them
        raise Unreadable(f"{path} is too large: it holds over {MOST_MEMBERS:,} files.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _unpack(path, archive)
    except (*_ZIP_ERRORS, OSError) as error:
        raise Unreadable(f"{path} is damaged or cut short: {error}. Copy or download it again.") from None


def _unpack(path: Path, archive: zipfile.ZipFile) -> Members:
    sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    if CONTENTS not in sizes:
        raise Unreadable(f"{path} is not a playtest file, or is damaged: it is a zip with no {CONTENTS} at its top.")

    def unpacked(name: Member) -> bytes:
        if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{brief(name)} is packed by a method other than deflate")
        with archive.open(name) as member:
            return member.read(sizes[name] + 1)  # with no count, zipfile inflates past the stated size

    if sizes[CONTENTS] <= MOST_TEXT_BYTES:  # a newer format may have other limits, so its version speaks first
        _check_version(path, Members({CONTENTS: unpacked(CONTENTS)}).json(CONTENTS))
    _check_sizes(sizes)
    return Members({name: unpacked(name) for name in sizes})


def _check_version(path: Path, contents: object) -> None:
    if not isinstance(contents, dict) or contents.get("format") != FORMAT:
        raise Unreadable(f"{path} is not a playtest file: its {CONTENTS} does not give the format {FORMAT!r}.")
    version = contents.get("version")
    if isinstance(version, int) and version > VERSION:
        raise Unreadable(
            f"{path} is in a newer format, version {brief(version)}, and this workbench reads up to version "
            f"{VERSION}. Upgrade tabletop-workbench, or ask for the HTML report."
        )
    require(version in range(1, VERSION + 1), f"Its version cannot be {brief(version)}")


def _check_sizes(sizes: Mapping[Member, int]) -> None:
    limit("It holds {} files", len(sizes), MOST_MEMBERS)
    limit("It unpacks to {} bytes", sum(sizes.values()), MOST_BYTES)
    for name, size in sizes.items():
        if not name.endswith(".parquet"):
            limit(f"{brief(name)} unpacks to {{}} bytes", size, MOST_TEXT_BYTES)


def _not_a_number(word: str) -> None:
    raise ValueError(f"{word} is not a number")
